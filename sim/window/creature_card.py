"""The card that shows what was read of a pasted, dropped or kept creature, and asks for the rest."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pygame
from pygame import Rect

from sim.draw.palette import AMBER, BAD, GOOD, MUTED, TEXT, Colour
from sim.draw.text import label, wrapped
from sim.errors import BadInput
from sim.files import library
from sim.files.document import Document
from sim.files.importers.formats import import_map
from sim.files.like import kept_as
from sim.files.statblocks.block import StatBlock
from sim.window.panel import MARGIN, Action, Button, Panel
from sim.window.rewording import reworded
from sim.window.state import tools
from sim.window.state.new_creature import NewCreature
from sim.window.ui import Ui
from sim.wording import sentence

_WIDTH, _TALLEST, _ACROSS = 600, 660, 3
_MAY_BE_CREATURES = (".txt", ".text", ".md", ".json", "")


def paste(ui: Ui) -> None:
    if not (text := pygame.scrap.get_text()).strip():
        raise BadInput("There is no text to paste. Copy a creature's stat block first.")
    CreatureCard(ui, library.read_text(text, ui.state.scenario.ruleset.name)).show()


def open_file(ui: Ui, path: Path) -> None:
    CreatureCard(ui, library.read_file(path, ui.state.scenario.ruleset.name)).show()


def drop(ui: Ui, path: Path) -> None:
    """A creature, or else a scenario or a map."""
    suffix = path.suffix.lower()
    if suffix == ".toml" and library.is_kept(Document.read(path)):
        open_file(ui, path)
    elif suffix in _MAY_BE_CREATURES:
        try:
            open_file(ui, path)
        except BadInput as as_creature:
            _check_is_map(path, as_creature)
            ui.files.open(path)
    else:
        ui.files.open(path)


def _check_is_map(path: Path, as_creature: BadInput) -> None:
    try:
        import_map(path)
    except BadInput as as_map:
        creature, board = (str(each).removeprefix(str(path)).lstrip(":, ") for each in (as_creature, as_map))
        raise BadInput(f"{path.name}\nAs a creature: {creature}\nAs a map: {board}") from None


def keep(ui: Ui, block: StatBlock, then: Callable[[str], object]) -> None:
    """`then` is told where it is kept, or nothing if the user would rather not replace another."""
    try:
        then(kept_as(block, library.keep(block)))
    except library.AlreadyKept as error:
        answers: dict[str, Action] = {
            "Leave it": partial(then, ""),
            "Replace": lambda: then(kept_as(block, library.keep(block, replace=True))),
        }
        ui.dialogs.ask("Replace the kept creature?", f"{sentence(str(error))}.", answers, cancel=False)


class CreatureCard:
    def __init__(self, ui: Ui, blocks: list[StatBlock]) -> None:
        self.ui, scenario = ui, ui.state.scenario
        self.new = NewCreature(blocks, scenario.ruleset)
        self._message: tuple[str, Colour] = "", TEXT
        self._panel: Panel | None = None

    def show(self, message: str = "", colour: Colour = GOOD) -> None:
        """It is laid out twice, the first time to learn its height."""
        self._message, height = (message, colour), _TALLEST
        for _ in range(2):
            self._panel = self.ui.dialogs.card(_WIDTH, min(height, _TALLEST), self._handle, self._reopen)
            with self._panel.laid_out(MARGIN, scrolls=height > _TALLEST) as panel:
                self._lay_out(panel)
            height = panel.y + MARGIN - 6
        if questions := self.new.questions:
            panel.focus_on(min(questions, key=lambda key: bool(self.new.typed.get(key))))

    def _reopen(self) -> None:
        self.show(*self._message)

    def _handle(self, event: pygame.Event) -> None:
        assert self._panel
        self.new.typed.update(self._panel.typed)
        try:
            self._panel.handle(event)
            if event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
                self._place()
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB and self.new.questions:
                self._panel.focus_next(event)
        except BadInput as error:
            self.show(reworded(str(error)), BAD)

    def _lay_out(self, panel: Panel) -> None:
        new, row = self.new, panel.row()
        title = panel.show(label(library.name_of(new.block), 19, TEXT, True, 330), midleft=row.midleft)
        count = f" · {new.number + 1} of {len(new.blocks)}" * (len(new.blocks) > 1)
        panel.show(label(new.block.rules + count, 13, MUTED), midleft=(title.right + 10, row.centery + 2))
        if not new.refusal:
            roles = [Button(each.title(), partial(self._set_role, each), each == new.role) for each in ("foe", "mover")]
            panel.buttons(roles, Rect(row.right - 140, row.top, 140, row.height))
        panel.heading("Read")
        self._figures(panel)
        if new.block.not_understood:
            panel.heading("Not understood, so not played")
            panel.text("; ".join(new.block.not_understood), AMBER)
        if questions := new.questions:
            panel.heading("Needed")
            for key, why in questions.items():
                self._question(panel, key, why)
        panel.y += 6
        if new.refusal:
            panel.text(f"{new.refusal}.", AMBER)
        if self._message[0]:
            panel.text(*self._message)
        panel.buttons(self._buttons(), gap=8)

    def _figures(self, panel: Panel) -> None:
        keys = {key: value for key, value in self.new.read.keys.items() if key != "name"}
        short = {key: value for key, value in keys.items() if not isinstance(value, dict | list | tuple)}
        for key, cell in panel.grid(short, _ACROSS, 19, gap=2):
            name = panel.show(label(self.new.label(key), 13, MUTED), midleft=cell.midleft)
            panel.show(
                label(_worded(short[key], key), 13, TEXT, True, 76),
                midleft=(max(name.right + 8, cell.left + 104), cell.centery),
            )
        for key in [key for key in keys if key not in short]:
            entries = keys[key] if isinstance(keys[key], list | tuple) else [keys[key]]
            lines = [line for each in entries for line in wrapped(_worded(each), 13, panel.width - 104)]
            for number, line in enumerate(lines):
                row = panel.row(19, 2)
                panel.show(label(self.new.label(key) * (number == 0), 13, MUTED), midleft=row.midleft)
                panel.show(label(line, 13), midleft=(row.left + 104, row.centery))

    def _question(self, panel: Panel, key: str, why: str) -> None:
        lines = wrapped(reworded(why), 12, panel.width - 244)
        row = panel.row(max(28, 15 * len(lines)), 4)
        panel.show(label(self.new.label(key), 13, TEXT, width=100), midleft=row.midleft)
        panel.entry(key, Rect(row.left + 104, row.centery - 14, 130, 28), self.new.typed.get(key, ""), str)
        for number, line in enumerate(lines):
            middle = row.centery + (2 * number + 1 - len(lines)) * 7
            panel.show(label(line, 12, MUTED), midleft=(row.left + 244, middle))

    def _buttons(self) -> list[Button]:
        new = self.new
        if not new.refusal:
            first = Button(f"Place as a {new.role}", self._place, style="@primary", key="Place")
        else:
            can_switch = library.ruleset_of(new.block) is not None
            first = Button(f"Switch the scenario to {new.block.rules}", self._switch if can_switch else None)
        others = [Button("Next creature", self._next)] * (len(new.blocks) > 1)
        return [first, *others, Button("Keep", self._keep), Button("Close", self.ui.dialogs.close)]

    def _set_role(self, role: str) -> None:
        self.new.role = role
        self.show()

    def _next(self) -> None:
        self.new.number = (self.new.number + 1) % len(self.new.blocks)
        self.show()

    def _switch(self) -> None:
        self.ui.state.change_rules(self.new.block.rules)
        self.new.ruleset = self.ui.state.scenario.ruleset
        self.show(self.ui.state.notice.text * bool(self.ui.state.scenario.creatures), AMBER)

    def _keep(self) -> None:
        keep(self.ui, self.new.to_keep(), self.show)

    def _place(self) -> None:
        state, keys = self.ui.state, self.new.keys()
        self.ui.dialogs.close()
        state.select(None)
        state.show_tab("Creatures")
        state.set_tool(tools.placing(self.new.role, keys))
        state.notify("")


def _worded(value: Any, key: str = "") -> str:
    """
    >>> _worded({"attack": 7, "damage": "1d6+2", "crit_range": 19, "trip": True})
    '+7, 1d6+2, crit range 19, trip'
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, dict):
        return f"{value:+}" if key == "attack" and isinstance(value, int) else str(value)
    parts = (
        f"{name.replace('_', ' ') * (name not in ('attack', 'damage'))} {_worded(each, name) * (each is not True)}"
        for name, each in value.items()
    )
    return ", ".join(map(str.strip, parts))
