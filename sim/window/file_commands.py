"""New, open, save, export and quit, and the questions that keep them from losing work or replacing a file."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from sim.draw import picture
from sim.draw.party import PartyAnimation
from sim.errors import BadInput
from sim.files import bundled, destination
from sim.files.document import Document
from sim.files.fight import SUFFIX as FIGHT_SUFFIX
from sim.files.reading import holds
from sim.window.dialogs import Dialogs
from sim.window.panel import Action, Panel
from sim.window.state.drafts import Draft, Drafts
from sim.window.state.editor import Editor
from sim.window.state.window_state import WindowState
from sim.window.state.worker import Job


def _nothing() -> None:
    pass


class FileCommands:
    """`form` gives the panel in which the user may be typing, and `stop` closes the window."""

    def __init__(
        self, state: WindowState, dialogs: Dialogs, drafts: Drafts, form: Callable[[], Panel], stop: Action
    ) -> None:
        self.state, self.dialogs, self._drafts, self._form, self._stop = state, dialogs, drafts, form, stop

    @property
    def _folder(self) -> Path:
        path = self.state.editor.fights.path or self.state.editor.path
        return path.absolute().parent if path and not bundled.is_bundled(path) else Path.cwd()

    def _when_typing_is_taken(self, action: Action) -> None:
        try:
            self._form().commit()
        except BadInput as error:

            def drop() -> None:
                self._form().revert()
                self.state.notify("")
                action()

            answers: dict[str, Action] = {"Correct it": _nothing, "Drop it": drop}
            self.dialogs.ask("What you typed cannot be used", str(error).splitlines()[0], answers, cancel=False)
        else:
            action()

    def _when_work_is_safe(self, action: Action) -> None:
        def ask_about_fight() -> None:
            if not self.state.editor.fights.unsaved:
                ask()
                return
            text = "The fight at the Table will be lost unless you save it. A saved fight opens where it left off."
            self.dialogs.ask("Save the fight?", text, {"Save": partial(self._save_fight, ask), "Discard": ask})

        def ask() -> None:
            if not self.state.editor.unsaved:
                action()
                return
            text = f"The changes to “{self.state.editor.name}” will be lost unless you save them."
            self.dialogs.ask(
                "Save your changes?", text, {"Save": partial(self._save_scenario, action), "Discard": action}
            )

        self._when_typing_is_taken(ask_about_fight)

    def open(self, source: Path | None) -> None:
        """None is a blank map."""
        self._when_work_is_safe(lambda: self.state.set_editor(Editor(source)))

    def browse(self) -> None:
        self.dialogs.file("Open a scenario, or a map from any tool", self._folder, self.open, existing=True)

    def browse_creatures(self, chosen: Callable[[Path], object]) -> None:
        self.dialogs.file("Open a stat block or an export", self._folder, chosen, existing=True)

    def examples(self) -> dict[str, Action]:
        listed = [(name, path) for name, path in bundled.listing("scenarios").items() if "map" in Document.read(path)]
        return {name.replace("_", " ").capitalize(): partial(self.open, path) for name, path in listed}

    def quit(self) -> None:
        self._when_work_is_safe(self._stop)

    def offer_draft(self) -> None:
        """Ask about the latest work that a crash left unsaved. Putting it off keeps it for the next start."""
        if not (draft := self._drafts.abandoned()):
            return

        def discard() -> None:
            draft.delete()
            self.offer_draft()

        work = f"fight in “{draft.name}” was" if draft.has_fight else f"changes to “{draft.name}” were"
        text = f"tumblegrid stopped before your {work} saved ({draft.written:%d %b, %H:%M})."
        restore = partial(self._when_work_is_safe, partial(self._restore, draft))
        answers: dict[str, Action] = {"Restore": restore, "Discard": discard, "Not now": draft.release}
        self.dialogs.ask("Restore your unsaved work?", text, answers, cancel=False)

    def _restore(self, draft: Draft) -> None:
        self.state.set_editor(draft.restored())
        self._drafts.adopt(draft)
        self.state.notify("Your work is restored, and is not saved yet.")

    def check_disk(self) -> None:
        """Follow a change to the open file, but ask first if there are unsaved edits, or a half-typed one."""
        editor = self.state.editor
        if not editor.read_if_changed():
            return
        if not editor.on_disk:
            self.state.notify("")  # an error in the file may have been mended
        elif editor.unsaved or self._form().pending:
            text = f"Another program has changed “{editor.name}”, and you have unsaved edits here."
            answers: dict[str, Action] = {"Keep my edits": _nothing, "Load the file": self._load_from_disk}
            self.dialogs.ask("The file changed on disk", text, answers, cancel=False)
        else:
            self._load_from_disk()

    def _load_from_disk(self) -> None:
        editor = self.state.editor
        self._form().revert()
        self.state.notify(
            "The file changed on disk and was reloaded." + " Undo brings back your edits." * editor.unsaved
        )
        editor.load_from_disk()

    def save(self) -> None:
        """The fight, if one is on."""
        (self._save_fight if self.state.table else self._save_scenario)(_nothing)

    def save_as(self) -> None:
        (self._save_fight_as if self.state.table else self._save_scenario_as)(_nothing)

    def _save_fight(self, then: Action) -> None:
        if path := self.state.editor.fights.path:
            self._save_fight_to(then, path)
        else:
            self._save_fight_as(then)

    def _save_fight_as(self, then: Action) -> None:
        self._choose("Save the fight", FIGHT_SUFFIX, partial(self._save_fight_to, then))

    def _save_fight_to(self, then: Action, path: Path) -> None:
        self.state.editor.fights.save(path)
        self._saved(path, then)

    def _save_scenario(self, then: Action) -> None:
        editor = self.state.editor
        if not (editor.path and editor.saves_in_place):
            self._save_scenario_as(then)
            return
        with suppress(BadInput):  # a file that is gone is written again, and saving refuses a broken one
            editor.read_if_changed()
        write = partial(self._save_to, then, editor.path)
        if editor.on_disk:
            text = f"Another program has changed “{editor.name}”. Saving over it loses those changes."
            self._ask_to_replace(text, write, partial(self._save_scenario_as, then))
        else:
            write()

    def _save_scenario_as(self, then: Action) -> None:
        self._choose("Save the scenario", ".toml", partial(self._save_to, then))

    def _save_to(self, then: Action, path: Path) -> None:
        self.state.editor.save(path)
        self._saved(path, then)

    def _saved(self, path: Path, then: Action) -> None:
        if not self.state.unsaved:
            self._drafts.discard()
        self.state.notify(f"Saved {path}")
        then()

    def _ask_to_replace(self, text: str, replace: Action, rename: Action) -> None:
        self.dialogs.ask("Replace this file?", text, {"Choose another name": rename, "Replace": replace})

    def _choose(self, title: str, suffix: str, write: Callable[[Path], object]) -> None:
        """Ask for a file's name, and suggest one that is free."""
        editor = self.state.editor

        def chosen(path: Path) -> None:
            if not path.name.lower().endswith(suffix):
                path = path.with_name((path.stem if suffix.endswith(path.suffix) else path.name) + suffix)
            if os.path.lexists(path):
                again = partial(self._choose, title, suffix, write)
                self._ask_to_replace(f"{path}: {self._what_is_at(path)}.", partial(write, path), again)
            else:
                write(path)

        paths = (self._folder / f"{editor.name}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
        self.dialogs.file(title, next(path for path in paths if not os.path.lexists(path)), chosen)

    def _what_is_at(self, path: Path) -> str:
        artwork = self.state.scenario.board.artwork
        if artwork and holds(path, artwork.picture):
            return "this file is the artwork of this map"
        if any(each.picture and holds(path, each.picture.contents) for each in self.state.scenario.creatures):
            return "this file is the picture of a creature"
        return (path.suffix.lower() != ".toml" and destination.why_keep(path, "show")) or "this file exists"

    def export_png(self) -> None:
        scene = self.state.scene
        subject = scene.heat or scene.plan or scene.scenario
        draw = partial(picture.png, subject, mover=scene.mover, plan=scene.plan, figure=scene.figure)
        self._choose("Export the picture", ".png", partial(self._export, draw))

    def export_gif(self) -> None:
        if (seed := self.state.party_seed) is not None:
            draw = partial(_party_gif, self.state.answers.party(seed), seed)
        else:
            events, _, plan = self.state.attempt()
            draw = partial(picture.gif, plan, events)
        self._choose("Export the attempt", ".gif", partial(self._export, draw))

    def _export(self, draw: Callable[[], bytes], path: Path) -> None:
        agreed = os.path.lexists(path)  # a file that appears while the picture is drawn was not asked about
        self.state.start_export(path, lambda: destination.write_result(path, draw(), "show", force=agreed))


def _party_gif(rolling: Job[PartyAnimation], seed: int) -> bytes:
    rolling.done.wait()
    if rolling.result is None:
        raise BadInput(rolling.error or "The scenario changed before the party's crossing was rolled.")
    return picture.party_gif(rolling.result, seed)
