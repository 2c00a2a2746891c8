"""The scenario being worked on: its history, and the file that it belongs to."""

from dataclasses import replace
from pathlib import Path

from sim.errors import BadInput
from sim.files import saving
from sim.files.scenario import blank, open_file
from sim.model.placement import misplacements
from sim.model.scenario import Scenario
from sim.window.state.map_edits import blank_board

_BLANK_SIZE = 16, 10
_UNDO_STEPS = 500


class Editor:
    def __init__(self, source: Path | str | None = None) -> None:
        """Open a file or a bundled name; with neither, start on a blank map."""
        opened = open_file(source) if source else None
        self.scenario = opened.scenario if opened else replace(blank(blank_board(*_BLANK_SIZE)), name="untitled")
        self.notes = opened.notes if opened else ()
        self._saved = self.scenario
        self._past: list[Scenario] = []
        self._future: list[Scenario] = []
        self._gesture: object = None
        self._watch(opened.files if opened else ())

    @property
    def path(self) -> Path | None:
        return self._files[0] if self._files else None

    @property
    def unsaved(self) -> bool:
        return self.scenario is not self._saved

    def apply(self, scenario: Scenario, gesture: object = None) -> None:
        """Make a change, unless it leaves someone where they cannot be. Those of one gesture are undone together."""
        if scenario == self.scenario:
            return
        for problem in misplacements(scenario):
            raise BadInput(problem.cause)
        if gesture is None or gesture is not self._gesture:
            self._past = [*self._past[1 - _UNDO_STEPS :], self.scenario]
        self.scenario, self._future, self._gesture = scenario, [], gesture

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, towards: list[Scenario], behind: list[Scenario]) -> None:
        if towards:
            behind.append(self.scenario)
            self.scenario, self._gesture = towards.pop(), None

    @property
    def saves_in_place(self) -> bool:
        """False for a new, bundled or imported scenario, which needs a name of its own."""
        return self.path is not None and not saving.why_not_over(self.scenario, self.path, self.path)

    def save(self, path: Path) -> None:
        saving.save(self.scenario, path, self.path)
        self._saved, self._gesture = self.scenario, None
        self._watch(open_file(path).files)

    def _watch(self, files: tuple[Path, ...]) -> None:
        self._files = files
        self._stamps = [_stamp(file) for file in files]

    def reload_if_changed(self) -> bool:
        """Take up a change on disk, as a step that can be undone. A broken file raises BadInput, once."""
        if self.path is None or self._stamps == [_stamp(file) for file in self._files]:
            return False
        self._watch(self._files)
        opened = open_file(self.path.absolute())
        self._watch(opened.files)
        self.apply(opened.scenario)
        self._saved, self.notes = self.scenario, opened.notes
        return True


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
