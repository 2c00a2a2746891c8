"""What is always in sight: the file buttons, the controls above the map, the odds and the tabs."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, get_args

from pygame import Rect

from sim.draw.header import headline, summary
from sim.draw.palette import BAD, EDGE, GOLD, MUTED, TEXT
from sim.draw.text import label, sentence, wrapped
from sim.draw.tokens import initials, token
from sim.window.dialogs import Action
from sim.window.keys import HELP
from sim.window.sheet import MARGIN, ROW, Press, Sheet
from sim.window.state.bench import Overlay, Tab

if TYPE_CHECKING:
    from sim.window.app import App


def _menu(app: "App", sheet: Sheet, text: str, choices: Callable[[], dict[str, Action]]) -> Press:
    return Press(f"{text} ▾", lambda: app.dialogs.menu(sheet.place_of(text), choices()), key=text)


def toolbar(app: "App", sheet: Sheet) -> None:
    editor, filing, area = app.bench.editor, app.filing, sheet.area
    top = (area.height - ROW) // 2
    more: dict[str, Action] = {
        "Save as…": filing.save_as,
        "Picture (PNG)…": filing.export_png,
        "Attempt (GIF)…": filing.export_gif,
    }
    files = [
        Press("New", partial(filing.open, None), tip="Start on a blank map (Ctrl+N)"),
        Press("Open", filing.browse, tip="A scenario or any map file; or drop one on the window (Ctrl+O)"),
        _menu(app, sheet, "Examples", filing.examples),
        Press("Save", filing.save, tip="Ctrl+S"),
        _menu(app, sheet, "Export", lambda: more),
    ]
    history = [
        Press("Undo", editor.undo if editor.can_undo else None, tip="Ctrl+Z"),
        Press("Redo", editor.redo if editor.can_redo else None, tip="Ctrl+Y"),
    ]
    right = area.width - MARGIN
    sheet.buttons([Press("Help", partial(app.dialogs.help, HELP), tip="F1")], Rect(right - 58, top, 58, ROW))
    sheet.buttons(history, Rect(right - 192, top, 120, ROW))
    sheet.buttons(files, Rect(right - 566, top, 360, ROW))
    title = label(app.bench.scenario.title or filing.name, 19, TEXT, True, right - 660)
    title_place = sheet.show(title, midleft=(MARGIN, area.height // 2))
    if editor.unsaved:
        sheet.show(label("unsaved", 12, GOLD), midleft=(title_place.right + 10, area.height // 2 + 2))
    sheet.block(Rect(0, area.height - 1, area.width, 1), EDGE)


def map_controls(app: "App", sheet: Sheet) -> None:
    bench, playback, right = app.bench, app.bench.projector.playback, sheet.area.width - MARGIN
    tips = ("The squares that foes threaten (1)", "The best odds to every square (2)", "The turns to every square (3)")
    overlays = zip(get_args(Overlay), tips, strict=True)
    presses = [Press(name, partial(bench.lay, name), name == bench.overlay, tip) for name, tip in overlays]
    sheet.buttons(presses, Rect(MARGIN, 10, 190, ROW), gap=2)
    sheet.buttons([Press("Fit", app.map.camera.fit, tip="Show the whole map (0)")], Rect(MARGIN + 198, 10, 44, ROW))
    playing = bool(playback and playback.playing)

    def if_playable(action: Action) -> Action | None:
        return action if playback or bench.projector.can_play else None

    play = Press(
        "Pause" if playing else "▶ Play", if_playable(bench.projector.play_or_pause), False, "Space", "@primary", "Play"
    )
    sheet.button(Rect(right - 316, 10, 80, ROW), play)
    others = [
        Press("Step", if_playable(bench.projector.step), tip="One event at a time (full stop; comma goes back)"),
        Press("Reroll", if_playable(partial(bench.projector.play, reroll=True)), tip="A new attempt (R)"),
        Press("Stop", bench.back_out if playback else None, tip="Back to the plan (Esc)"),
    ]
    sheet.buttons(others, Rect(right - 230, 10, 230, ROW))
    if playback and playback.seed is not None:
        sheet.show(label(f"seed {playback.seed}", 12, MUTED, width=right - 590), midright=(right - 326, 25))


def odds(app: "App", sheet: Sheet) -> None:
    bench = app.bench
    if bench.mover:
        _mover(app, sheet, bench.mover.name, str(bench.mover.goal))
    job, top = bench.shown, 50
    if job and job.result:
        figure, caption, colour = headline(job.result)
        caption = caption.replace("unhurt", "no further damage") if bench.at_table else caption
        big = sheet.show(label(figure, 40 if job.result.reachable else 24, colour, True), topleft=(MARGIN, top - 7))
        sheet.show(
            label(caption, 14, TEXT, width=sheet.width - big.width - 8), bottomleft=(big.right + 8, big.bottom - 7)
        )
        detail, top = summary(job.result), big.bottom - 4
    elif bench.at_table and bench.at_table.missing:
        sheet.show(label("Your roll", 24, GOLD, True), topleft=(MARGIN, top - 7))
        detail, top = f"{sentence(bench.at_table.missing.dice)}: type it in below.", top + 28
    elif job and job.error:
        detail = job.error
    else:
        sheet.show(label("Working…" if job else "No mover yet", 24, MUTED, True), topleft=(MARGIN, top - 7))
        waiting = "The first search compiles, which takes some seconds. This happens only once." * app.compiling
        detail, top = waiting if job else "Place one from the Creatures tab.", top + 28
    for place, line in enumerate(wrapped(detail, 13, sheet.width)[: (sheet.area.height - 40 - top) // 17]):
        sheet.show(label(line, 13, BAD if job and job.error else MUTED), topleft=(MARGIN, top + 17 * place))
    tabs = [Press(tab, partial(bench.show, tab), tab == bench.tab) for tab in get_args(Tab)]
    sheet.buttons(tabs, Rect(MARGIN, sheet.area.height - ROW - 8, sheet.width, ROW), gap=2)
    sheet.block(Rect(0, sheet.area.height - 1, sheet.area.width, 1), EDGE)


def _mover(app: "App", sheet: Sheet, name: str, goal: str) -> None:
    bench = app.bench
    face = sheet.show(token("mover", initials(name), 32), topleft=(MARGIN - 2, 9))
    place = Rect(face.right + 6, 10, sheet.width - 36, ROW)
    text = f"{name}  →  {goal}"
    if len(bench.scenario.movers) == 1:
        sheet.show(label(text, 15, TEXT, True, place.width), midleft=place.midleft)
        return
    movers: dict[str, Action] = {
        mover.name: partial(setattr, bench, "mover_number", number)
        for number, mover in enumerate(bench.scenario.movers)
    }
    sheet.button(place, _menu(app, sheet, "Mover", lambda: movers)._replace(text=f"▾  {text}", style="@choice"))
