"""What is always in sight: the file buttons, the controls above the map, the odds and the tabs."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from pygame import Rect

from sim.briefing.summary import big_figure, figures, subtitle
from sim.draw.palette import BAD, EDGE, GOLD, MUTED, TEXT, odds_colour
from sim.draw.text import label, wrapped
from sim.draw.tokens import face_of
from sim.search.menu import Option
from sim.window.controls import HELP
from sim.window.panel import MARGIN, ROW, Action, Button, Panel
from sim.window.state.window_state import Overlay, Tab
from sim.window.ui import Ui
from sim.wording import sentence


def _menu(ui: Ui, panel: Panel, text: str, choices: Callable[[], dict[str, Action]]) -> Button:
    return Button(f"{text} ▾", lambda: ui.dialogs.menu(panel.place_of(text), choices()), key=text)


def toolbar(ui: Ui, panel: Panel) -> None:
    editor, files, area = ui.state.editor, ui.files, panel.area
    top = (area.height - ROW) // 2
    more: dict[str, Action] = {
        "Save as…": files.save_as,
        "Picture (PNG)…": files.export_png,
        "Attempt (GIF)…": files.export_gif,
    }
    commands = [
        Button("New", partial(files.open, None), tip="Start on a blank map (Ctrl+N)"),
        Button("Open", files.browse, tip="A scenario or any map file; or drop one on the window (Ctrl+O)"),
        _menu(ui, panel, "Examples", files.examples),
        Button("Save", files.save, tip="Ctrl+S"),
        _menu(ui, panel, "Export", lambda: more),
    ]
    history = [
        Button("Undo", ui.state.undo if ui.state.can_undo else None, tip="Ctrl+Z"),
        Button("Redo", ui.state.redo if ui.state.can_redo else None, tip="Ctrl+Y"),
    ]
    right = area.width - MARGIN
    panel.buttons([Button("Help", partial(ui.dialogs.help, HELP), tip="F1")], Rect(right - 58, top, 58, ROW))
    panel.buttons(history, Rect(right - 192, top, 120, ROW))
    panel.buttons(commands, Rect(right - 566, top, 360, ROW))
    title = label(ui.state.scenario.title or editor.name, 19, TEXT, True, right - 660)
    title_place = panel.show(title, midleft=(MARGIN, area.height // 2))
    if ui.state.unsaved:
        panel.show(label("unsaved", 12, GOLD), midleft=(title_place.right + 10, area.height // 2 + 2))
    panel.block(Rect(0, area.height - 1, area.width, 1), EDGE)


def map_controls(ui: Ui, panel: Panel) -> None:
    state, playback, right = ui.state, ui.state.playback, panel.area.width - MARGIN
    tips = ("The squares that foes threaten (1)", "The best odds to every square (2)", "The turns to every square (3)")
    overlays = zip(get_args(Overlay), tips, strict=True)
    buttons = [Button(name, partial(state.set_overlay, name), name == state.overlay, tip) for name, tip in overlays]
    panel.buttons(buttons, Rect(MARGIN, 10, 190, ROW), gap=2)
    players = Button("Players", ui.players.toggle, bool(ui.players.window), "A full screen with no secrets on it (F11)")
    panel.buttons(
        [Button("Fit", ui.map.camera.fit, tip="Show the whole map (0)"), players], Rect(MARGIN + 198, 10, 116, ROW)
    )

    def if_playable(action: Action) -> Action | None:
        return action if playback or state.can_play else None

    play = Button(
        "Pause" if state.playing else "▶ Play", if_playable(state.play_or_pause), False, "Space", "@primary", "Play"
    )
    speeds: dict[str, Action] = {f"{each:g}×": partial(setattr, ui.speed, "factor", each) for each in ui.speed.CHOICES}
    others = [
        Button("Step", if_playable(state.step), tip="One event at a time (full stop; comma goes back)"),
        Button("Reroll", if_playable(partial(state.play, reroll=True)), tip="A new attempt (R)"),
        Button("Stop", state.cancel if playback else None, tip="Back to the plan (Esc)"),
        _menu(ui, panel, "Speed", lambda: speeds)._replace(text=f"{ui.speed.factor:g}×", tip="Speed ([ and ])"),
    ]
    left = right - 320
    if state.can_play_party:
        party = Button(
            "Party", state.toggle_party, state.party_seed is not None, "Play all the movers, crossing together"
        )
        others, left = [party, *others], max(left - 56, MARGIN + 320)
    panel.button(Rect(left, 10, 70, ROW), play)
    panel.buttons(others, Rect(left + 74, 10, right - left - 74, ROW))
    if playback and playback.seed is not None and left > 410:
        panel.show(label(f"seed {playback.seed}", 12, MUTED, width=left - 346), midright=(left - 8, 25))


def odds(ui: Ui, panel: Panel) -> None:
    state = ui.state
    if state.mover:
        option = state.choice if isinstance(state.choice, Option) else None
        aim = (option.end if option.then.turns else option.aim) if option else state.mover.goal
        _mover(ui, panel, state.mover.name, str(aim))
    job, top = state.shown, 50
    if job and job.result:
        (figure, caption), colour = big_figure(job.result), odds_colour(figures(job.result).unhurt)
        big = panel.show(label(figure, 40 if job.result.reachable else 24, colour, True), topleft=(MARGIN, top - 7))
        panel.show(
            label(caption, 14, TEXT, width=panel.width - big.width - 8), bottomleft=(big.right + 8, big.bottom - 7)
        )
        detail, top = subtitle(job.result, "\n"), big.bottom - 4
    elif state.at_table and state.at_table.missing:
        panel.show(label("Your roll", 24, GOLD, True), topleft=(MARGIN, top - 7))
        detail, top = f"{sentence(state.at_table.missing.dice)}: type it in below.", top + 28
    elif state.table and not job:
        lost = state.table.fight.is_lost
        panel.show(label("All are down" if lost else "The foes' turns", 24, BAD, True), topleft=(MARGIN, top - 7))
        detail, top = "" if lost else "Each goes for the nearest mover that it can strike.", top + 28
    elif job and job.error:
        detail = job.error
    else:
        panel.show(label("Working…" if job else "No mover yet", 24, MUTED, True), topleft=(MARGIN, top - 7))
        waiting = "The first search compiles, which takes some seconds. This happens only once." * ui.state.compiling
        detail, top = waiting if job else "Place one from the Creatures tab.", top + 28
    for place, line in enumerate(wrapped(detail, 13, panel.width)[: (panel.area.height - 40 - top) // 17]):
        panel.show(label(line, 13, BAD if job and job.error else MUTED), topleft=(MARGIN, top + 17 * place))
    tabs = [Button(tab, partial(state.show_tab, tab), tab == state.tab) for tab in get_args(Tab)]
    panel.buttons(tabs, Rect(MARGIN, panel.area.height - ROW - 8, panel.width, ROW), gap=2)
    panel.block(Rect(0, panel.area.height - 1, panel.area.width, 1), EDGE)


def _mover(ui: Ui, panel: Panel, name: str, goal: str) -> None:
    state = ui.state
    face = panel.show(face_of(state.scenario, name, 32), topleft=(MARGIN - 2, 9))
    place = Rect(face.right + 6, 10, panel.width - 36, ROW)
    text = f"{name}  →  {goal}"
    if len(state.scenario.movers) == 1:
        panel.show(label(text, 15, TEXT, True, place.width), midleft=place.midleft)
        return
    movers: dict[str, Action] = {
        mover.name: partial(setattr, state, "mover_number", number)
        for number, mover in enumerate(state.scenario.movers)
    }
    panel.button(place, _menu(ui, panel, "Mover", lambda: movers)._replace(text=f"▾  {text}", style="@choice"))
