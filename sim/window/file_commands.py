"""New, open, save, export and quit, with the questions that they ask."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from sim.draw import picture
from sim.files import bundled
from sim.files.atomic import write_atomically
from sim.files.document import Document
from sim.window.dialogs import Dialogs
from sim.window.panel import Action
from sim.window.state.window_state import WindowState


class FileCommands:
    def __init__(self, state: WindowState, dialogs: Dialogs, stop: Action) -> None:
        self.state, self.dialogs, self._stop = state, dialogs, stop

    @property
    def name(self) -> str:
        path = self.state.editor.path
        return path.stem if path else self.state.scenario.name

    @property
    def _folder(self) -> Path:
        path = self.state.editor.path
        return path.absolute().parent if path and not bundled.is_bundled(path) else Path.cwd()

    def _when_work_is_safe(self, action: Action) -> None:
        if not self.state.editor.unsaved:
            action()
            return
        answers: dict[str, Action] = {"Save": partial(self.save, action), "Discard": action}
        self.dialogs.ask(
            "Save your changes?", f"The changes to {self.name} will be lost unless you save them.", answers
        )

    def open(self, source: Path | None) -> None:
        """None is a blank map."""
        self._when_work_is_safe(partial(self.state.open, source))

    def browse(self) -> None:
        self.dialogs.file("Open a scenario, or a map from any tool", self._folder, self.open, existing=True)

    def examples(self) -> dict[str, Action]:
        listed = [(name, path) for name, path in bundled.listing("scenarios").items() if "map" in Document.read(path)]
        return {name.replace("_", " ").capitalize(): partial(self.open, path) for name, path in listed}

    def quit(self) -> None:
        self._when_work_is_safe(self._stop)

    def save(self, then: Action | None = None) -> None:
        editor = self.state.editor
        if editor.path and editor.saves_in_place:
            self._save_to(then, editor.path)
        else:
            self.save_as(then)

    def save_as(self, then: Action | None = None) -> None:
        self._choose("Save the scenario", ".toml", partial(self._save_to, then))

    def _save_to(self, then: Action | None, path: Path) -> None:
        self.state.editor.save(path)
        self.state.notify(f"Saved {path}")
        if then:
            then()

    def _choose(self, title: str, suffix: str, write: Callable[[Path], object]) -> None:
        def chosen(path: Path) -> None:
            path = path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)
            if path.exists():
                self.dialogs.ask("Replace this file?", f"{path} is already there.", {"Replace": partial(write, path)})
            else:
                write(path)

        self.dialogs.file(title, self._folder / f"{self.name}{suffix}", chosen)

    def export_png(self) -> None:
        scene = self.state.scene
        subject = scene.heat or scene.plan or scene.scenario
        draw = partial(picture.png, subject, mover=scene.mover, plan=scene.plan, figure=scene.figure)
        self._choose("Export the picture", ".png", partial(self._export, draw))

    def export_gif(self) -> None:
        events, _, plan = self.state.attempt()
        draw = partial(picture.gif, plan or self.state.scenario, events, mover=self.state.scene.mover)
        self._choose("Export the attempt", ".gif", partial(self._export, draw))

    def _export(self, draw: Callable[[], bytes], path: Path) -> None:
        self.state.start_export(path, lambda: write_atomically(path, draw()))
