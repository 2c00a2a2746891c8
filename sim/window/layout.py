"""Where everything goes in a window of some size."""

from pygame import Rect, Surface

from sim.briefing import unproven
from sim.draw import caption, party
from sim.draw.legend import placed_entries
from sim.draw.palette import BACKDROP, BAD, GOLD, MUTED, PANEL, TEXT
from sim.draw.scaling import Sheet
from sim.draw.sketch import put
from sim.draw.text import label, width_of
from sim.draw.tiles import describe
from sim.window import bars, hover
from sim.window.panel import MARGIN, Panel
from sim.window.tabs import creatures_tab, map_tab, routes_tab, rules_tab, table_tab, turn_menu
from sim.window.theme import Manager
from sim.window.ui import Ui

_TOOLBAR, _CONTROLS, _FOOTER, _STATUS = 48, 44, 88, 26  # heights
_SIDEBAR, _ODDS = 340, 176
_TABS = {"Routes": routes_tab, "Table": table_tab, "Map": map_tab, "Creatures": creatures_tab, "Rules": rules_tab}


class WindowLayout:
    def __init__(self, ui: Ui, manager: Manager) -> None:
        self.ui, self.manager, (width, height) = ui, manager, manager.area.size
        left, foot = width - _SIDEBAR, height - _STATUS
        self.toolbar = Panel(manager, Rect(0, 0, width, _TOOLBAR))
        self.controls = Panel(manager, Rect(0, _TOOLBAR, left, _CONTROLS), BACKDROP)
        self.odds = Panel(manager, Rect(left, _TOOLBAR, _SIDEBAR, _ODDS))
        self.tab = Panel(manager, Rect(left, _TOOLBAR + _ODDS, _SIDEBAR, foot - _TOOLBAR - _ODDS))
        self.legend = Panel(manager, Rect(0, foot - _FOOTER, left, _FOOTER), BACKDROP)
        self.panels = (self.toolbar, self.controls, self.odds, self.tab, self.legend)
        self.status = Rect(0, foot, width, _STATUS)
        self._subject: object = None

    @property
    def _cards(self) -> Rect:
        """Above the map, while the party's crossing plays."""
        playback, area = self.ui.state.playback, self.controls.area.inflate(-2 * MARGIN, 0)
        height = party.cards_height(area.width, len(self.ui.state.scenario.movers)) + 8
        return area.move_to(top=area.bottom, height=height if playback and playback.party else 0)

    @property
    def map(self) -> Rect:
        top, below = self._cards.bottom, self.legend.area
        return self.manager.pixels(Rect(0, top, below.width, below.top - top))

    def lay_out(self) -> None:
        ui, state = self.ui, self.ui.state
        for panel, fill in ((self.toolbar, bars.toolbar), (self.controls, bars.map_controls), (self.odds, bars.odds)):
            with panel.laid_out():
                fill(ui, panel)
        if self._subject != (subject := (state.tab, state.selected, state.menu_about)):
            self._subject = subject
            self.tab.scroll_to_top()
        with self.tab.laid_out(top=8, scrolls=True) as panel:
            (turn_menu if state.menu_about else _TABS[state.tab]).lay_out(ui, panel)
        if self.legend.box.visible == bool(state.playback):
            self.legend.box.hide() if state.playback else self.legend.box.show()
        with self.legend.laid_out(scrolls=True) as panel:
            if (field := state.scene.heat) and (warning := unproven.in_field(field)):
                panel.text(warning, GOLD)
            placed, height = placed_entries(state.scene, panel.width)
            for sprite, left, middle in placed:
                panel.show(sprite, midleft=(MARGIN + left, panel.y + middle))
            panel.y += height - 4

    def draw(self, screen: Surface, mouse: tuple[int, int] | None) -> None:
        """What changes from frame to frame, over the panels."""
        if playback := self.ui.state.playback:
            screen.fill(BACKDROP, self.manager.pixels(self.legend.area))
            area = self.legend.area.inflate(-2 * MARGIN, caption.HEIGHT - _FOOTER)
            caption.draw_caption(
                screen, area, playback.animation, playback.moment, self.manager.scale, not playback.party
            )
            if crossing := playback.party:
                screen.fill(BACKDROP, self.manager.pixels(self._cards.inflate(2 * MARGIN, 0)))
                party.draw_cards_at(
                    Sheet(screen, self.manager.scale), self._cards.move(0, 4), crossing, playback.moment
                )
        self._draw_status(screen, mouse)

    def _draw_status(self, screen: Surface, mouse: tuple[int, int] | None) -> None:
        ui, state = self.ui, self.ui.state
        sheet = Sheet(screen, self.manager.scale)
        sheet.fill(PANEL, self.status)
        square = ui.map.square_at(mouse)
        place = f"{square} · {describe(state.scenario.board[square])}" if square else ""
        right = sheet.put(label(place, 13, TEXT, width=320), midright=(self.status.right - MARGIN, self.status.centery))
        tip = next((tip for panel in self.panels if mouse and (tip := panel.tip_at(mouse))), "")
        (notice, bad), room = state.notice, self.status.width - 360
        banner = bad or width_of(notice, 13) > room
        text, colour = (tip, TEXT) if tip else (notice, TEXT) if notice and not banner else (state.tool.hint, MUTED)
        sheet.put(label(text, 13, colour, width=right.left - 2 * MARGIN), midleft=(MARGIN, self.status.centery))
        if banner and not ui.dialogs.open:
            title = "That did not work" if bad else "Note"
            sprite = hover.card(
                f"{title} (Esc hides this)", notice, BAD if bad else TEXT, self.controls.area.width - 80, sheet.scale
            )
            put(screen, sprite, midbottom=(self.map.centerx, self.map.bottom - 12))
