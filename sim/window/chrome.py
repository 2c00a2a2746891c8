"""Where everything goes in a window of some size."""

from typing import TYPE_CHECKING

from pygame import Rect, Surface

from sim.draw import caption
from sim.draw.header import doubts
from sim.draw.legend import legend
from sim.draw.palette import BACKDROP, BAD, GOLD, MUTED, PANEL, TEXT
from sim.draw.sketch import put
from sim.draw.text import label, width_of
from sim.draw.tiles import describe
from sim.window import hover
from sim.window.panels import bars, creatures_tab, map_tab, routes_tab, rules_tab, table_tab
from sim.window.sheet import MARGIN, Sheet

if TYPE_CHECKING:
    from sim.window.app import App

_TOOLBAR, _CONTROLS, _FOOTER, _STATUS = 48, 44, 88, 26  # heights
_SIDEBAR, _ODDS = 340, 176
_TABS = {"Routes": routes_tab, "Table": table_tab, "Map": map_tab, "Creatures": creatures_tab, "Rules": rules_tab}


class Chrome:
    def __init__(self, app: "App", size: tuple[int, int]) -> None:
        self.app, (width, height), manager = app, size, app.manager
        left, foot = width - _SIDEBAR, height - _STATUS
        self.toolbar = Sheet(manager, Rect(0, 0, width, _TOOLBAR))
        self.controls = Sheet(manager, Rect(0, _TOOLBAR, left, _CONTROLS), BACKDROP)
        self.odds = Sheet(manager, Rect(left, _TOOLBAR, _SIDEBAR, _ODDS))
        self.tab = Sheet(manager, Rect(left, _TOOLBAR + _ODDS, _SIDEBAR, foot - _TOOLBAR - _ODDS))
        self.legend = Sheet(manager, Rect(0, foot - _FOOTER, left, _FOOTER), BACKDROP)
        self.sheets = (self.toolbar, self.controls, self.odds, self.tab, self.legend)
        self.map = Rect(0, self.controls.area.bottom, left, self.legend.area.top - self.controls.area.bottom)
        self.status = Rect(0, foot, width, _STATUS)
        self._subject: object = None

    def lay_out(self) -> None:
        app, bench = self.app, self.app.bench
        for sheet, fill in ((self.toolbar, bars.toolbar), (self.controls, bars.map_controls), (self.odds, bars.odds)):
            with sheet.laid_out():
                fill(app, sheet)
        if self._subject != (subject := (bench.tab, bench.selected)):
            self._subject = subject
            self.tab.scroll_to_top()
        with self.tab.laid_out(top=8, scrolls=True) as sheet:
            _TABS[bench.tab].lay_out(app, sheet)
        if self.legend.box.visible == bool(bench.projector.playback):
            self.legend.box.hide() if bench.projector.playback else self.legend.box.show()
        with self.legend.laid_out(scrolls=True) as sheet:
            if warning := doubts(bench.scene):
                sheet.text(warning, GOLD)
            sheet.y = sheet.show(legend(bench.scene, sheet.width), topleft=(MARGIN, sheet.y)).bottom - 4

    def draw(self, screen: Surface) -> None:
        """What changes from frame to frame, over the sheets."""
        bench = self.app.bench
        acting = (bench.projector.playback.film, bench.projector.playback.moment) if bench.projector.playback else None
        if acting:
            screen.fill(BACKDROP, self.legend.area)
            caption.draw_caption(screen, self.legend.area.inflate(-2 * MARGIN, caption.HEIGHT - _FOOTER), *acting)
        self._draw_status(screen)

    def _draw_status(self, screen: Surface) -> None:
        app, bench, mouse = self.app, self.app.bench, self.app.mouse.at
        screen.fill(PANEL, self.status)
        square = app.map.square_at(mouse)
        place = f"{square} · {describe(bench.scenario.board[square])}" if square else ""
        right = put(
            screen, label(place, 13, TEXT, width=320), midright=(self.status.right - MARGIN, self.status.centery)
        )
        tip = next((tip for sheet in self.sheets if mouse and (tip := sheet.tip_at(mouse))), "")
        (notice, bad), room = bench.notice, self.status.width - 360
        banner = bad or width_of(notice, 13) > room
        text, colour = (tip, TEXT) if tip else (notice, TEXT) if notice and not banner else (bench.tool.hint, MUTED)
        put(screen, label(text, 13, colour, width=right.left - 2 * MARGIN), midleft=(MARGIN, self.status.centery))
        if banner and not app.dialogs.open:
            title = "That did not work" if bad else "Note"
            sprite = hover.card(f"{title} (Esc hides this)", notice, BAD if bad else TEXT, self.map.width - 80)
            put(screen, sprite, midbottom=(self.map.centerx, self.map.bottom - 12))
