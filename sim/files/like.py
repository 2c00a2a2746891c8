"""What `like` names: a creature of the roster, a file, or a kept creature, in that order."""

import os
from pathlib import Path
from typing import Any

from sim import rules
from sim.errors import BadInput, suggest
from sim.files import library, roster
from sim.files.reading import exists, is_within, named_from
from sim.files.statblocks.block import StatBlock
from sim.model.ruleset import Ruleset
from sim.model.values import plain_key

_OWN = "my "  # before the name of a kept creature, where the roster has one of that name


def kept_names(game: str) -> dict[str, Path]:
    """The kept creatures, by the name that `like` takes. None hides one of the roster, which scenarios rely on."""
    ready = roster.listing(rules.ruleset(game), "ally") if game in rules.FOLDERS else {}
    return {_OWN * (name in ready) + name: path for name, path in library.kept(game).items()}


def kept_as(block: StatBlock, path: Path) -> str:
    """What to tell whoever has just kept a creature."""
    name = next(name for name, each in kept_names(block.rules).items() if each == path)
    return f'{library.name_of(block)} is kept in {path}. A scenario names it with like = "{name}".'


def _overridden(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Another attack or damage does away with the full attack, which would go on using the old figures."""
    if any(key in own and key in inherited and str(own[key]) != str(inherited[key]) for key in ("attack", "damage")):
        inherited = {key: value for key, value in inherited.items() if key != "attacks"}
    return inherited | own


class LikeReader:
    """For the scenario in one folder. It reads each file once, however many creatures name it."""

    def __init__(self, folder: Path, ruleset: Ruleset) -> None:
        self._folder, self._ruleset = folder, ruleset
        self._blocks: dict[str, list[StatBlock]] = {}
        self.files: list[Path] = []
        self.notes: dict[str, None] = {}  # in order, and each once

    def filled_in(self, table: Any, role: str) -> Any:
        """A creature's table, with the keys that it leaves out taken from the one that it is `like`."""
        if not (isinstance(table, dict) and "like" in map(plain_key, table)):
            return table
        own = library.model_of(self._ruleset, role).normalized(table)
        like = str(own["like"]).strip()
        if ready := self._ready(like, role):
            return _overridden(ready, own)
        path = self.file_named(like, role) or self._kept(like, role)
        block = library.picked(self._read(path, like), str(own.get("name", "")))
        if cause := library.why_not_under(block, self._ruleset):
            switch = f', or set rules = "{block.rules}"' * bool(library.ruleset_of(block))
            raise BadInput(f"{cause}; use a stat block of this game{switch}")
        block = library.for_role(block, self._ruleset, role)
        if asked := [f"{key} ({why})" for key, why in block.asks.items() if key not in own]:
            raise BadInput(f"{like!r} leaves open {', '.join(asked)}; give {'each' if asked[1:] else 'it'} beside like")
        self.notes |= dict.fromkeys(library.not_played_note(block))
        return _overridden(block.keys, own)

    def _ready(self, like: str, role: str) -> dict[str, Any] | None:
        return roster.listing(self._ruleset, role).get(plain_key(like).replace("_", " "))

    def file_named(self, like: str, role: str) -> Path | None:
        """The file that `like` names by its path, if it does."""
        if self._ready(like, role):
            return None
        path = named_from(self._folder, like)
        return path if exists(path) and not path.is_dir() else None

    def _kept(self, like: str, role: str) -> Path:
        game, name = self._ruleset.name, library.plain_name(like)
        is_path = any(sign in like for sign in "/\\") or Path(like).suffix[1:].isalpha()
        kept = {} if is_path else library.kept(game)
        if path := kept.get(name) or kept.get(name.removeprefix(_OWN)):
            return path
        if is_path:
            raise BadInput(f"there is no file {named_from(self._folder, like)}; put it back, or say where it is now")
        if others := [other for other in library.kept_games() if name in library.kept(other)]:
            raise BadInput(f"{like!r} is kept as a {others[0]} creature, and its numbers do not carry over to {game}")
        hint = suggest(name, [*roster.listing(self._ruleset, role), *kept_names(game)])
        raise BadInput(f"the {game} roster has no {role} called {name!r}, nor is one kept; {hint}")

    def _read(self, path: Path, like: str) -> list[StatBlock]:
        if (real := os.path.realpath(path)) not in self._blocks:
            try:
                self._blocks[real] = library.read_file(path, self._ruleset.name)
            except BadInput:
                if is_within(self._folder, path) or is_within(library.folder(), path):
                    raise
                # A stranger's scenario may name any file, so one from elsewhere is never quoted.
                advice = "`tumblegrid creature` on that file says why"
                raise BadInput(f"{like!r} cannot be read as a creature; {advice}") from None
            self.files.append(path)
        return self._blocks[real]
