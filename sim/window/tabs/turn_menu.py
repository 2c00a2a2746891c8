"""What the mover can do in this turn. A click on a creature puts it in the place of the tab."""

from functools import partial

from sim.briefing.menu import Entry, entries, notes
from sim.draw.palette import BAD, MUTED, TEXT
from sim.draw.text import label, wrapped
from sim.model.creatures import Creature
from sim.search.menu import Option
from sim.window.panel import Button, Panel
from sim.window.rewording import reworded
from sim.window.state.creature_edits import CreatureRef
from sim.window.state.gestures import close_menu, follow
from sim.window.state.window_state import WindowState
from sim.window.tabs.briefing import COLOURS
from sim.window.ui import Ui
from sim.wording import sentence

_PAD, _LINE = 8, 16  # pixels
_FIGURE = "The chance of coming through this turn and the foes' turns unhurt"


def lay_out(ui: Ui, panel: Panel) -> None:
    state, who = ui.state, ui.state.menu_about
    creature = who and who.within(state.scenario)
    buttons = [Button("‹ Back", partial(close_menu, state), tip="Esc")]
    if who and creature and creature is not state.mover and who.role == "mover":
        switch = partial(setattr, state, "mover_number", who.number)
        buttons.append(Button(f"Plan for {creature.name}", switch, key="Plan for"))
    if who and creature:
        buttons.append(Button(f"Edit {creature.name}", partial(edit, state, who), key="Edit"))
    panel.buttons(buttons, panel.row(26, 2))
    job = state.answers.menu()
    if not job.result:
        panel.heading("This turn")
        panel.text(job.error or "Working…", BAD if job.error else MUTED)
        return
    listed = list(enumerate(entries(job.result)))
    if creature and creature is not state.mover:
        first = [(number, entry) for number, entry in listed if _is_about(entry.option, creature)]
        _section(state, panel, f"This turn: {creature.name}", first)
        if not first:
            panel.text(f"{job.result.mover} cannot get to {creature.name} in this turn.", TEXT)
        if who and not any(entry.option.towards for _, entry in first):
            text = f"Make {creature.name} the goal"
            panel.buttons([Button(text, partial(_head_for, state, who), key="Head for")], panel.row(26))
        _section(state, panel, "Or else", [each for each in listed if each not in first])
    else:
        _section(state, panel, "This turn", listed)
    for note in notes(job.result):
        panel.text(reworded(note), TEXT)


def edit(state: WindowState, who: CreatureRef) -> None:
    close_menu(state)
    state.select(who)
    state.show_tab("Creatures")


def _head_for(state: WindowState, who: CreatureRef) -> None:
    close_menu(state)
    state.set_goal(who.as_goal(state.scenario))


def _is_about(option: Option, creature: Creature) -> bool:
    goal = option.towards or option.aim
    return (goal.foe or goal.reach or "").casefold() == creature.name.casefold()


def _section(state: WindowState, panel: Panel, heading: str, listed: list[tuple[int, Entry]]) -> None:
    panel.heading(heading)
    for number, entry in listed:
        _entry(state, panel, entry, f"Option {number}")


def _entry(state: WindowState, panel: Panel, entry: Entry, key: str) -> None:
    option, chosen = entry.option, state.choice is entry.option
    lines = [
        (f"{sentence(entry.how)}, {'to' if option.route.steps else 'on'} {entry.end}", MUTED),
        (entry.path if chosen and len(option.route.steps) > 1 else "", TEXT),
        (entry.rolls and f"{sentence(entry.rolls)}: unhurt {entry.unhurt}", TEXT),
        (entry.danger and f"A fall or downed on the way: {entry.danger}", BAD),
        (entry.left and f"Leaves {entry.left}", MUTED),
        (f"Then {entry.afterwards}", MUTED),
    ]
    parts = [
        label(part, 12, colour) for text, colour in lines if text for part in wrapped(text, 12, panel.width - 2 * _PAD)
    ]
    frame = panel.row(30 + _LINE * len(parts), 4)
    left, right, middle = frame.left + _PAD, frame.right - _PAD, frame.top + 14
    odds = panel.show(label(entry.whole_round, 15, COLOURS[entry.tone], True), midright=(right, middle))
    unit = panel.show(label("unhurt this round", 10, MUTED), midright=(odds.left - 5, middle + 1))
    panel.show(label(entry.title, 14, TEXT, True, unit.left - left - 6), midleft=(left, middle))
    for place, part in enumerate(parts):
        panel.show(part, topleft=(left, frame.top + 24 + _LINE * place))
    panel.button(frame, Button("", partial(state.choose, option), chosen, _FIGURE, "@frame", key))
    if chosen:
        panel.button(
            panel.row(), Button("Do it at the Table", partial(follow, state), False, "Enter", "@primary", "Follow")
        )
