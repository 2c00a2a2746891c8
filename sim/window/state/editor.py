"""The scenario being worked on: its history, any fight on it, and the file that it belongs to."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sim.errors import BadInput
from sim.files import bundled, saving
from sim.files import fight as fight_file
from sim.files.scenario import IsAFight, Opened, blank, open_file
from sim.files.token_pictures import PictureReader, with_pictures
from sim.model.creatures import Picture
from sim.model.placement import misplacements
from sim.model.scenario import Scenario
from sim.window.rewording import reworded
from sim.window.state import game_switch
from sim.window.state.game_switch import Remembered
from sim.window.state.map_edits import blank_board
from sim.window.state.picture_grid import with_guessed_grid
from sim.window.state.table_play import FightHistory, TablePlay

_BLANK_SIZE = 16, 10
_UNDO_STEPS = 500


class Version(NamedTuple):
    """One step of the undo history."""

    scenario: Scenario
    remembered: Remembered


class Editor:
    def __init__(self, source: Path | str | None = None) -> None:
        """Open a file or a bundled name; with neither, start on a blank map. A saved fight is resumed."""
        self.fights = FightHistory()
        try:
            opened, self.needs_grid = _open(source) if source else (None, False)
        except IsAFight as found:
            self.fights = FightHistory(resumed := TablePlay(*fight_file.read(found.document)), found.document.path)
            opened, self.needs_grid = Opened(replace(resumed.fight.scenario, progress=None), (), ()), False
        scenario = opened.scenario if opened else replace(blank(blank_board(*_BLANK_SIZE)), name="untitled")
        self.notes = opened.notes if opened else ()
        self.on_disk: Opened | None = None  # what the file now holds, if it has changed and has not been loaded
        self._saved = scenario
        self._now = Version(scenario, {})
        self._past: list[Version] = []
        self._future: list[Version] = []
        self._gesture: object = None
        self._watch(opened.files if opened else ())

    @property
    def scenario(self) -> Scenario:
        return self._now.scenario

    @property
    def path(self) -> Path | None:
        return self._files[0] if self._files else None

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.scenario.name

    @property
    def unsaved(self) -> bool:
        return self.scenario is not self._saved

    def apply(self, scenario: Scenario, gesture: object = None) -> None:
        """Make a change, unless it leaves someone where they cannot be. Those of one gesture are undone together."""
        scenario = with_pictures(scenario, self._read_picture)
        if scenario != self.scenario:
            remembered = game_switch.after_edit(self._now.remembered, self.scenario, scenario)
            self._push(Version(scenario, remembered), gesture)

    def _read_picture(self, picture: Picture) -> Picture:
        if picture.contents:
            return picture
        if self.path is None or bundled.is_bundled(self.path):
            raise BadInput("Save the scenario first: a picture is looked for in its folder.")
        return PictureReader(self.path.parent).read(picture)

    def switch_game(self, name: str) -> None:
        self._push(Version(*game_switch.switched(self.scenario, name, self._now.remembered)))

    def _push(self, version: Version, gesture: object = None) -> None:
        for problem in misplacements(version.scenario):
            raise BadInput(problem.cause)
        if gesture is None or gesture is not self._gesture:
            self._past = [*self._past[1 - _UNDO_STEPS :], self._now]
        self._now, self._future, self._gesture = version, [], gesture

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._move(self._past, self._future)

    def redo(self) -> None:
        self._move(self._future, self._past)

    def _move(self, source: list[Version], target: list[Version]) -> None:
        if source:
            target.append(self._now)
            self._now, self._gesture = source.pop(), None

    @property
    def saves_in_place(self) -> bool:
        """False for a new, bundled or imported scenario, which needs a name of its own."""
        return self.path is not None and not saving.why_not_over(self.scenario, self.path, self.path)

    def save(self, path: Path) -> None:
        saving.save(self.scenario, path, self.path)
        self._saved, self._gesture, self.on_disk = self.scenario, None, None
        self._watch(open_file(path).files)

    def _watch(self, files: tuple[Path, ...]) -> None:
        self._files = files
        self._stamps = [_stamp(file) for file in files]

    def read_if_changed(self) -> bool:
        """Whether the files have been written to since the last call. A broken one raises BadInput, once.

        A change to the scenario itself, not only to its comments, waits in `on_disk`.
        """
        if self.path is None or self._stamps == [_stamp(file) for file in self._files]:
            return False
        self._watch(self._files)
        self.on_disk = None
        opened, _ = _open(self.path.absolute())
        if list(map(Path.absolute, opened.files)) != list(map(Path.absolute, self._files)):
            self._watch(opened.files)
        if not saving.same_scenario(opened.scenario, self._saved):
            self.on_disk = opened
        return True

    def load_from_disk(self) -> None:
        """Take the scenario in `on_disk`, as a step that can be undone."""
        if opened := self.on_disk:
            self._push(Version(opened.scenario, {}))
            self._saved, self.notes, self.on_disk = opened.scenario, opened.notes, None

    @property
    def fingerprint(self) -> str:
        """Tells this state of the files from any other. Empty while there is a change that has not been loaded."""
        return "" if self.on_disk else repr(self._stamps)

    def restore(self, scenario: Scenario, fingerprint: str) -> None:
        """Take a draft's scenario as an unsaved edit. `fingerprint` is that of the files when the draft was made."""
        if self.path and fingerprint != self.fingerprint:
            self.on_disk = Opened(self.scenario, self.notes, self._files)
            self._saved = replace(scenario)  # what the edits began from is not known, but it is not this file
        self._push(Version(scenario, {}))


def _open(source: Path | str) -> tuple[Opened, bool]:
    """What the file holds, and whether it is a picture whose grid is only a guess."""
    try:
        opened = open_file(source)
    except BadInput:
        if guessed := with_guessed_grid(Path(source)):
            return guessed, True
        raise
    return replace(opened, notes=tuple(map(reworded, opened.notes))), False


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
