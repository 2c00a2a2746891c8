"""From a scenario file to a Scenario."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field

from sim import rules
from sim.board.board import Board
from sim.errors import BadInput, suggest
from sim.files import bundled, library
from sim.files.document import Document
from sim.files.like import LikeReader
from sim.files.limits import MOST_CREATURES, MOST_TURNS
from sim.files.map_table import Overlays
from sim.files.maps import Map, is_map, map_of_document, map_of_scenario
from sim.files.mistakes import Mistakes
from sim.files.reading import exists, holds
from sim.files.token_pictures import AnyCreature, PictureReader, with_picture
from sim.model.creatures import Ally
from sim.model.expect import Expect
from sim.model.movement import DiagonalRule, Pace
from sim.model.placement import misplacements
from sim.model.ruleset import Ruleset
from sim.model.scenario import Foes, Progress, Scenario
from sim.model.values import Prose, Record, Word, number_in, plain_key

Entry = TypeVar("Entry", bound=Record)

DEFAULT_RULES = "d20"
LISTS = ("mover", "foe", "ally", "expect")


class Settings(Record):
    """The top-level keys that are single values."""

    title: Prose = ""
    description: Prose = ""
    pace: Word[Pace] = "double"
    foes: Word[Foes] = Field("chase", description="whether they take their turns, or all hold their places")
    turns: Annotated[int, Field(ge=1, le=MOST_TURNS), number_in("turns", "turn")] | None = Field(
        None, description="at most; no limit if left out"
    )
    diagonals: Annotated[DiagonalRule, BeforeValidator(lambda rule: str(rule).strip().lower().replace("/", "-"))] = (
        "5-10-5"
    )

    @staticmethod
    def keys_of(scenario: Scenario) -> dict[str, Any]:
        return {key: getattr(scenario, _ATTRIBUTES.get(key, key)) for key in Settings.model_fields}

    def attributes(self, *keys: str) -> dict[str, Any]:
        """These keys, or all, as a `Scenario` names them."""
        return {_ATTRIBUTES.get(key, key): getattr(self, key) for key in keys or Settings.model_fields}


_ATTRIBUTES = {"foes": "foes_do"}  # `Scenario.foes` is the creatures


_MISPLACED = {
    **dict.fromkeys(("rules", "map", *Settings.model_fields), "move this key above the file's first [table]"),
    **dict.fromkeys(("grid", "walls", "image"), "this key belongs directly under [map]"),
    "legend": "in a scenario this table is called [map.legend]",
}


@dataclass(frozen=True)
class Opened:
    """A scenario, with what was learnt in reading it."""

    scenario: Scenario
    notes: tuple[str, ...]  # on an imported map, and on how a creature was read
    files: tuple[Path, ...]  # that it was read from, its own first

    def check_output(self, output: Path) -> None:
        """Refuse an output that the scenario is read from, even under --force."""
        artwork = self.scenario.board.artwork
        if exists(output) and (any(map(output.samefile, self.files)) or (artwork and holds(output, artwork.picture))):
            raise BadInput(f"{output}: this file is part of the map, and would be lost; choose another name")


class IsAFight(BadInput):
    def __init__(self, document: Document) -> None:
        super().__init__(f"{document.path}: this is a saved fight; resume it with `tumblegrid show {document.path}`")
        self.document = document

    def __reduce__(self) -> tuple[Any, ...]:
        return BadInput, self.args


def load(source: Path | str) -> Scenario:
    """The scenario in a file, or the bundled one of that name."""
    return open_scenario(source).scenario


def open_scenario(source: Path | str) -> Opened:
    """The scenario in a file or of a bundled name, with any notes on its map."""
    return open_document(read(source))


def open_file(source: Path | str) -> Opened:
    """A scenario, which may lack movers, or any map file as a scenario with no creatures but its tokens."""
    path = locate(source, "scenarios", "maps")
    if path.suffix.lower() not in (".toml", ""):
        return _open_foreign(path)
    document = Document.read(path)
    return (
        _without_creatures(map_of_document(document), path)
        if is_map(document)
        else open_document(document, need_mover=False)
    )


def read(source: Path | str) -> Document:
    """A scenario file as plain data, not yet checked."""
    path = locate(source, "scenarios")
    try:
        return Document.read(path)
    except BadInput as error:
        if path.suffix.lower() in (".toml", ""):
            raise
        raise BadInput(f'{error}\nIf this is a map, name it in a scenario: map = "{path.name}"') from None


def from_document(document: Document, need_mover: bool = True) -> Scenario:
    """The scenario that a file's data describes."""
    return open_document(document, need_mover).scenario


def locate(source: Path | str, *kinds: bundled.Kind) -> Path:
    """The file at a path, or else the bundled one of that name."""
    path, name = Path(source), str(source)
    for candidate in (path, Path(f"{name}.toml"), *(bundled.find(kind, name) for kind in kinds)):
        if candidate and exists(candidate) and not candidate.is_dir():
            return candidate
    if exists(path):
        return path
    if path.name != name:
        raise BadInput(f"{source}: there is no such file")
    hint = suggest(path.stem, [known for kind in kinds for known in bundled.listing(kind)])
    raise BadInput(f"{source}: there is no such file, nor a bundled one; {hint}")


def open_document(document: Document, need_mover: bool = True, progress: Progress | None = None) -> Opened:
    """Check all of a file's data, and raise its mistakes together. A saved fight has to be given its `progress`."""
    if progress:
        document = replace(
            document, data={key: each for key, each in document.data.items() if plain_key(key) != "fight"}
        )
    _refuse_other_kinds(document)
    mistakes = Mistakes(document, _MISPLACED)
    ruleset = _ruleset(mistakes)
    settings = mistakes.validate(Settings, document.data, other_keys=keys_beside_settings(ruleset)) or Settings()
    if "diagonals" not in settings.model_fields_set:
        settings = settings.model_copy(update={"diagonals": ruleset.diagonals})
    options = mistakes.validate(ruleset.options, document.get(ruleset.options_key, {}), (ruleset.options_key,))
    found = map_of_scenario(mistakes)
    tables = _listed_tables(mistakes)
    if need_mover and not tables["mover"]:
        mistakes.add((), "there is no [[mover]] to plan for; add one")
    pictures, likes = PictureReader(document.path.parent), LikeReader(document.path.parent, ruleset)
    movers = _creatures(ruleset.mover, "mover", tables, likes, pictures, mistakes)
    foes = _creatures(ruleset.foe, "foe", tables, likes, pictures, mistakes)
    allies = _creatures(Ally, "ally", tables, likes, pictures, mistakes)
    expected = [mistakes.validate(Expect, table, ("expect", number)) for number, table in enumerate(tables["expect"])]
    if found is None:
        raise BadInput(str(mistakes))
    scenario = Scenario(
        ruleset,
        options or Record(),
        found.board,
        _valid(movers),
        _valid(foes),
        _valid(allies),
        expectations=_valid(expected),
        name=document.path.stem,
        progress=progress,
        **settings.attributes(),
    )
    _check_placement(scenario, {"mover": movers, "foe": foes, "ally": allies, "expect": expected}, mistakes)
    mistakes.raise_any()
    notes = (*likes.notes, *library.without_numbers_note(scenario.allies))
    return Opened(scenario, notes, (document.path, *found.files, *pictures.files, *likes.files))


def keys_beside_settings(ruleset: Ruleset) -> tuple[str, ...]:
    """The top-level keys that `Settings` does not hold."""
    return ("rules", "map", *Overlays.model_fields, *LISTS, ruleset.options_key)


def blank(board: Board, rules_name: str = DEFAULT_RULES) -> Scenario:
    """A scenario with no creatures."""
    ruleset = rules.ruleset(rules_name)
    return Scenario(ruleset, ruleset.options(), board, diagonals=ruleset.diagonals)


def _without_creatures(found: Map, path: Path) -> Opened:
    scenario = replace(blank(found.board), name=path.stem, title=found.title, description=found.description)
    return Opened(scenario, (), found.files)


def _open_foreign(path: Path) -> Opened:
    from sim.files.importers.formats import import_map  # only a foreign map pays for loading the importers
    from sim.files.tokens import with_tokens

    imported = import_map(path)
    scenario, notes = with_tokens(replace(blank(imported.board), name=path.stem), imported.tokens)
    return Opened(scenario, (*notes, *imported.notes), (path, *imported.files))


def _refuse_other_kinds(document: Document) -> None:
    path = document.path
    if "chase" in document or "quarry" in document:
        raise BadInput(f"{path}: this is a chase, not a scenario; run `tumblegrid chase {path}`")
    if "fight" in document:
        raise IsAFight(document)
    if library.is_kept(document):
        raise BadInput(f'{path}: this is a creature; name it in a scenario: like = "{path.name}"')
    if is_map(document):
        raise BadInput(f'{path}: this is a map, with no [[mover]]; name it in a scenario: map = "{path.name}"')


def _ruleset(mistakes: Mistakes) -> Ruleset:
    """Nothing else can be checked without it."""
    with mistakes.at("rules"):
        return rules.ruleset(str(mistakes.document.get("rules", DEFAULT_RULES)))
    raise BadInput(str(mistakes))


def _listed_tables(mistakes: Mistakes) -> dict[str, list[Any]]:
    tables = {key: mistakes.document.tables(key) for key in LISTS}
    expectations = len(tables["expect"])
    if max(sum(map(len, tables.values())) - expectations, expectations) > MOST_CREATURES:
        raise BadInput(
            f"{mistakes.document.path}: this is past the limit of {MOST_CREATURES:,} creatures or [[expect]]"
        )
    return tables


def _creatures(
    model: type[AnyCreature],
    role: str,
    tables: dict[str, list[Any]],
    likes: LikeReader,
    pictures: PictureReader,
    mistakes: Mistakes,
) -> list[AnyCreature | None]:
    creatures: list[AnyCreature | None] = [None] * len(tables[role])
    for number, table in enumerate(tables[role]):
        with mistakes.at(role, number, "like"):
            filled = likes.filled_in(table, role)
            creatures[number] = mistakes.validate(model, filled, (role, number), other_keys=("like",))
        if creature := creatures[number]:
            with mistakes.at(role, number, "picture"):
                creatures[number] = with_picture(creature, pictures.read)
    return creatures


def _valid(entries: list[Entry | None]) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if entry is not None)


def _check_placement(scenario: Scenario, entries: dict[str, list[Any]], mistakes: Mistakes) -> None:
    """`entries` holds None for each table that could not be read, which the scenario therefore lacks."""
    numbers = {role: [number for number, entry in enumerate(listed) if entry] for role, listed in entries.items()}
    for problem in misplacements(scenario):
        if not (problem.lacks and None in entries[problem.lacks]):
            mistakes.add((problem.role, numbers[problem.role][problem.number], problem.key), problem.cause)
