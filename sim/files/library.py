"""The user's own creatures: those in stat blocks and exports, and those that are kept in the user's folder."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim import rules
from sim.errors import BadInput
from sim.files.atomic import write_atomically
from sim.files.document import Document
from sim.files.map_writer import value_text
from sim.files.mistakes import Mistakes
from sim.files.reading import holds
from sim.files.statblocks.block import StatBlock
from sim.model.creatures import Ally, Creature
from sim.model.ruleset import Ruleset
from sim.model.validation import InvalidKeys, validated
from sim.model.values import Name, Prose, Record
from sim.wording import joined

FOLDER_VARIABLE = "TUMBLEGRID_CREATURES"
NO_NUMBERS = " (no numbers)"  # ends the name of an ally that stands in for a foe
_USES_BLOCKS_OF = {"d20": "srd35"}
_LONGEST_STEM = 60  # characters, which at four bytes each still fit in a file's name


class Creatures(NamedTuple):
    """What `creature --json` prints."""

    rules: str
    creatures: list[dict[str, Any]]
    notes: list[dict[str, Any]]  # one for each creature: its `rules`, `asks` and `not_understood`

    @classmethod
    def of(cls, blocks: Sequence[StatBlock]) -> "Creatures":
        notes = [{key: value for key, value in vars(block).items() if key != "keys"} for block in blocks]
        return cls(blocks[0].rules, [block.keys for block in blocks], notes)


class AlreadyKept(BadInput):
    """Another creature is kept under that name."""


class _Kept(Record):
    rules: Name
    not_understood: tuple[Prose, ...] = ()
    creature: dict[str, Any]
    asks: dict[Name, Prose] = {}  # noqa: RUF012


def creatures(file: Path | str, rules: str | None = None) -> Creatures:
    """The creatures in a stat block or an export. `rules` names the game, if the content leaves it open."""
    return Creatures.of(read_file(Path(file), rules))


def read_file(path: Path, game: str | None = None) -> list[StatBlock]:
    """A stat block, an export, or a creature as it is kept."""
    from sim.files.statblocks import reading  # only a scenario that names a file pays for loading the readers

    if path.suffix.lower() != ".toml":
        return reading.read_file(path, game and blocks_game(game))
    mistakes = Mistakes(document := Document.read(path))
    if not is_kept(document):
        raise BadInput(f"{path}: this is not a kept creature: it has no table called creature")
    kept = mistakes.validate(_Kept, document.data)
    mistakes.raise_any()
    assert kept
    keys = {"name": path.stem} | Record.normalized(kept.creature)
    asks = {key: why for key, why in kept.asks.items() if key not in keys}
    return [StatBlock(kept.rules.lower(), keys, asks, list(kept.not_understood))]


def read_text(text: str, game: str | None = None) -> list[StatBlock]:
    from sim.files.statblocks import reading

    return reading.read(text, game and blocks_game(game))


def is_kept(document: Document) -> bool:
    return "creature" in document and "map" not in document


def blocks_game(game: str) -> str:
    """The game whose stat blocks this one takes."""
    return _USES_BLOCKS_OF.get(plain := game.strip().lower(), plain)


def name_of(block: StatBlock) -> str:
    return str(block.keys.get("name") or "Creature")


def why_not_under(block: StatBlock, ruleset: Ruleset) -> str:
    """Empty if the block serves that game."""
    if blocks_game(block.rules) == blocks_game(ruleset.name):
        return ""
    return f"{name_of(block)} is a {block.rules} creature, and its numbers do not carry over to {ruleset.name}"


def model_of(ruleset: Ruleset, role: str) -> type[Creature]:
    return ruleset.mover if role == "mover" else ruleset.foe if role == "foe" else Ally


def for_role(block: StatBlock, ruleset: Ruleset, role: str) -> StatBlock:
    """With only the keys and questions of a "mover", "foe" or "ally"."""
    fields = model_of(ruleset, role).model_fields
    asks = {key: why for key, why in block.asks.items() if key in fields}
    keys = {key: value for key, value in block.keys.items() if key in fields and key not in asks}
    return StatBlock(block.rules, keys, asks, block.not_understood if role != "ally" else [])


def questions(block: StatBlock, ruleset: Ruleset, role: str) -> dict[str, str]:
    """Each key that has to be given for this role, with why."""
    block, fields = for_role(block, ruleset, role), model_of(ruleset, role).model_fields
    return {key: why for key, why in mistakes_in(block.keys, ruleset, role).items() if key in fields} | block.asks


def mistakes_in(keys: dict[str, Any], ruleset: Ruleset, role: str) -> dict[str, str]:
    """By key. One that is about the whole creature begins with the key that it lacks."""
    anywhere = {"at": "A1", "goal": "away"} if role == "mover" else {"at": "A1"}
    try:
        validated(model_of(ruleset, role), keys | anywhere)
    except InvalidKeys as error:
        return {str(place[0]) if place else cause.split()[0]: cause for place, cause, _ in error.mistakes}
    return {}


def not_played_note(block: StatBlock) -> list[str]:
    abilities = "; ".join(each.rstrip(".") for each in block.not_understood)
    return [f"{name_of(block)}: not understood, so not played: {abilities}."] if abilities else []


def without_numbers_note(allies: Sequence[Ally]) -> list[str]:
    names = [ally.name.removesuffix(NO_NUMBERS) for ally in allies if ally.name.endswith(NO_NUMBERS)]
    advice = "make each a [[foe]], with like or its own numbers"
    return [f"Foes with no numbers yet, which neither attack nor bar the way: {joined(names)}; {advice}."] * bool(names)


def plain_name(name: str) -> str:
    """
    >>> plain_name("Devil, Bearded (Barbazu)")
    'devil bearded barbazu'
    """
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def without_number(name: str) -> str:
    """
    >>> without_number("Orc 2"), without_number("Orc (12)")
    ('orc', 'orc')
    """
    return re.sub(r" \d+$", "", plain_name(name))


def picked(blocks: Sequence[StatBlock], name: str) -> StatBlock:
    """The only one, or the one of that name. "Orc 2" is an Orc."""
    if len(blocks) == 1:
        return blocks[0]
    for wanted in (plain_name(name), without_number(name)):
        found = [block for block in blocks if plain_name(name_of(block)) == wanted]
        if any(block != found[0] for block in found):
            raise BadInput(f"the file has several creatures called {name!r}; give each a file of its own")
        if found:
            return found[0]
    names = joined((value_text(name_of(block)) for block in blocks), "or")
    raise BadInput(f"the file has {len(blocks)} creatures; say which, with name = {names}")


def folder() -> Path:
    """Where creatures are kept, in a folder for each game."""
    if named := os.environ.get(FOLDER_VARIABLE):
        return Path(named).expanduser()
    usual = {"win32": "~/AppData/Roaming", "darwin": "~/Library/Application Support"}.get(sys.platform)
    data = os.environ.get("APPDATA" if usual else "XDG_DATA_HOME") or usual or "~/.local/share"
    return Path(data, "tumblegrid", "creatures").expanduser()


def kept_games() -> list[str]:
    return sorted({path.parent.name for path in folder().glob("*/*.toml")})


def kept(game: str) -> dict[str, Path]:
    """The files of the kept creatures that serve a game, by plain name."""
    paths = sorted((folder() / blocks_game(game)).glob("*.toml"))
    return {plain_name(path.stem): path for path in paths if not path.name.startswith(".")}


def keep(block: StatBlock, replace: bool = False) -> Path:
    """Raises AlreadyKept rather than write over another creature."""
    path = place_for(block, replace)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{path.parent}: cannot be made: {error.strerror}; name another in {FOLDER_VARIABLE}") from None
    write_atomically(path, _kept_text(block))
    return path


def place_for(block: StatBlock, replace: bool = False) -> Path:
    """Where `keep` would write."""
    name = plain_name(name_of(block))[:_LONGEST_STEM].strip() or "creature"
    game = plain_name(blocks_game(block.rules))
    path = kept(game).get(name) or folder() / game / f"{name.replace(' ', '-')}.toml"
    if os.path.lexists(path) and not (replace or holds(path, _kept_text(block).encode())):
        raise AlreadyKept(f"another {name_of(block)} is kept already, in {path}")
    return path


def _kept_text(block: StatBlock) -> str:
    lines = key_lines({"rules": block.rules, "not_understood": block.not_understood})
    lines += ["", "[creature]", *key_lines(block.keys)]
    if block.asks:
        lines += ["", "[asks]  # give these under [creature], or beside `like`", *key_lines(block.asks)]
    return "\n".join([*lines, ""])


def key_lines(keys: Mapping[str, Any]) -> list[str]:
    """As TOML, with a line for each of a full attack's tables."""
    lines = []
    for key, value in keys.items():
        key = key if key.isascii() and key.isidentifier() else value_text(key)
        if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
            lines += [f"{key} = [", *(f"    {value_text(each)}," for each in value), "]"]
        else:
            lines.append(f"{key} = {value_text(value)}")
    return lines


def ruleset_of(block: StatBlock) -> Ruleset | None:
    """None if its game cannot be played."""
    return rules.ruleset(block.rules) if block.rules in rules.FOLDERS else None
