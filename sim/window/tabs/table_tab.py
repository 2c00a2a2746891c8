"""The Table tab: the round and the party, the next thing to do, the foes, and what has happened."""

import math
import re
from collections.abc import Callable
from functools import partial
from itertools import groupby

from pygame import Rect

from sim.briefing import menu
from sim.briefing.actions import going_on
from sim.briefing.plan import brief
from sim.briefing.turns import way_on
from sim.draw.palette import BAD, GOLD, GOOD, MUTED, RAISED, TEXT, Colour, odds_colour
from sim.draw.party import Member
from sim.draw.text import label
from sim.errors import BadInput
from sim.model.creatures import Foe, Goal
from sim.model.events import FoeMoved
from sim.model.risks import CHARGE, SHOT, SHOTS
from sim.model.route import Route
from sim.model.state import DOWNED, FLAT_FOOTED, REACTED
from sim.play import corrections
from sim.play.fight import FOES, Fight
from sim.play.party import NO_ATTACK, FoeTurn, Order
from sim.search.menu import Option
from sim.window.panel import Action, Button, Panel
from sim.window.rewording import reworded
from sim.window.state.table_play import TablePlay
from sim.window.tabs import briefing
from sim.window.ui import Ui
from sim.wording import joined, sentence

_MOST_TOLD, _MOST_FOES, _MOST_OPTIONS = 30, 40, 12
_NAME, _HP, _OF = 104, 46, 40  # widths in a creature's row
_HP_TIP = "Type the hit points, or a change such as -5 or +8"


def lay_out(ui: Ui, panel: Panel) -> None:
    state = ui.state
    if not state.mover:
        panel.text("A fight can be run here once there is a mover on the map.")
        return
    table = state.table_or_new
    fight = table.fight
    _round(ui, panel, fight)
    for member in table.party:
        _member(ui, panel, fight, member)
    panel.y += 6
    if fight.is_lost:
        panel.text("Every mover is down. Give one hit points to play on.", BAD, 14)
    elif table.missing:
        _ask(ui, panel, table)
    elif fight.offer:
        _offer(ui, panel, fight)
    else:
        _choices(ui, panel, fight)
    _foes(ui, panel, fight)
    if state.table:
        panel.y += 6
        save = Button("Save the fight", ui.files.save, tip="To resume it later (Ctrl+S)")
        panel.buttons([save, Button("End the fight", state.leave_table, tip="Back to the scenario; Undo resumes it")])
    _so_far(panel, table)
    if (plan := state.plan) and plan.route:
        briefing.lay_out(panel, plan, brief(plan, detail=True), with_route=False)
    if table.missing and not (panel.typing or ui.dialogs.open):
        panel.focus_on("Die")


def _round(ui: Ui, panel: Panel, fight: Fight) -> None:
    row = panel.row(26, 4)
    panel.show(label(f"Round {fight.round}", 17, TEXT, True), midleft=row.midleft)
    if fight.scenario.foes:
        go = partial(ui.state.correct, corrections.with_turn_of, FOES)
        text = "✓ " * (FOES in fight.acted) + "Foes' turns"
        button = Button(text, go, fight.is_foes_turn, "Let the foes go now", key="Foes' turns")
        panel.button(row.move_to(width=row.width - _NAME - _HP - _OF, right=row.right), button)


def _member(ui: Ui, panel: Panel, fight: Fight, member: Member) -> None:
    state, (name, hp, most, conditions), row = ui.state, member, panel.row(26, 1)
    go, tip = partial(state.correct, corrections.with_turn_of, name), f"Let {name} go now"
    text = "✓ " * (name in fight.acted) + name
    panel.button(row.move_to(width=_NAME - 4), Button(text, go, fight.waiting[0] == name, tip, key=f"Turn of {name}"))
    track = panel.row(3, 3)
    if hp is None or most is None:
        taken = fight.damage_to(name)
        panel.show(label(f"{taken} damage" if taken else "", 13, BAD), midleft=(row.left + _NAME, row.centery))
    else:

        def set_hp(typed: str) -> None:
            left = _read_hp(typed, hp)
            state.correct(corrections.with_damage, name, most - left, note=f"{name} has {left} hp")

        _hp_line(panel, f"HP of {name}", row, str(hp).replace("-", "−"), set_hp)
        panel.show(label(f"/ {most}", 13, MUTED), midleft=(row.left + _NAME + _HP + 3, row.centery))
        share = min(1, max(0, hp) / max(most, 1))
        panel.block(track, RAISED, 1)
        panel.block(track.move_to(width=round(track.width * share)), odds_colour(share), 1)
    _dropdown(ui, panel, row, f"State of {name}", conditions or "standing", partial(_stances, ui, fight, name))


def _hp_line(panel: Panel, key: str, row: Rect, text: str, commit: Callable[[str], None]) -> None:
    panel.entry(key, row.move_to(left=row.left + _NAME, width=_HP), text, commit, _HP_TIP)


def _read_hp(typed: str, now: int | None) -> int:
    """
    >>> _read_hp("7", 12), _read_hp("-5", 12), _read_hp("12+3", 12)
    (7, 7, 15)
    """
    found = re.fullmatch(
        r"(-?[0-9]{1,5}(?=[+-])|[0-9]{1,5})?([+-][0-9]{1,5})?", "".join(typed.replace("−", "-").split())
    )
    if not (found and found[0]):
        raise BadInput(f"{_HP_TIP}.")
    if found[1] is None and now is None:
        raise BadInput("Type the hit points that it has, before any change to them.")
    return int(found[1] or now or 0) + int(found[2] or 0)


def _dropdown(ui: Ui, panel: Panel, row: Rect, key: str, text: str, choices: Callable[[], dict[str, Action]]) -> None:
    place = row.move_to(width=row.width - _NAME - _HP - _OF, right=row.right)
    panel.button(
        place,
        Button(
            f"▾ {text}", lambda: ui.dialogs.menu(panel.place_of(key), choices()), False, sentence(text), "@choice", key
        ),
    )


def _stances(ui: Ui, fight: Fight, name: str) -> dict[str, Action]:
    now = fight.scenario.stance_of(fight.scenario.mover(name))
    stances = {"standing": now._replace(posture="standing"), "prone": now._replace(posture="prone"), "down": DOWNED}
    if now != DOWNED:
        stances["free of all conditions"] = now.losing(*now.settled.conditions)
        for told, conditions in fight.party.encounter(name).rules.conditions().items():
            stances[told] = now._replace(conditions=now.conditions.union(conditions))
    return {
        sentence(told): partial(ui.state.correct, corrections.with_stance, name, stance, note=f"{name} is {told}")
        for told, stance in stances.items()
        if stance != now
    }


def _ask(ui: Ui, panel: Panel, table: TablePlay) -> None:
    assert table.missing
    state, fight = ui.state, table.fight
    panel.heading(f"{fight.strikes[0].foe} against {fight.mover}" if fight.strikes else f"{fight.mover}'s turn")
    panel.text(sentence(fight.asked), TEXT, 14)
    row = panel.row(34)
    tip = f"{table.missing.low} to {table.missing.high}, with no bonus; then Enter"
    if table.missing.dice.startswith("the "):  # which of two dice
        tip = f"{table.missing.dice}, with no bonus; then Enter"
    panel.entry("Die", row.move_to(width=70), "", state.type_roll, tip)
    throws = [
        Button("Throw", state.throw, tip="Throw this die for me"),
        Button("Throw the rest", partial(state.throw, rest=True), tip="Throw every die up to the next choice"),
    ]
    panel.buttons(throws, row.move_to(width=row.width - 76, right=row.right))
    panel.text(f"Type {tip}.", size=12)
    for line in table.lines[-1:]:
        panel.text(line.text, BAD if line.bad else MUTED, 12)


def _offer(ui: Ui, panel: Panel, fight: Fight) -> None:
    assert fight.offer
    panel.button(panel.row(34), Button("Accept the foes' moves", ui.state.go_on, False, "Enter", "@primary", "Go on"))
    if woke := fight.offer.woke:
        panel.text(f"{joined(woke)} will be alerted.", GOLD)
    for turn in fight.offer.turns[:_MOST_FOES]:
        key, text = f"Turn of foe {turn.foe}", _foes_turn(fight, turn)

        def choose(key: str = key, foe: str = turn.foe) -> None:
            ui.dialogs.menu(panel.place_of(key), _orders(ui, fight, foe))

        panel.button(panel.row(26, 3), Button(f"▾ {text}", choose, False, text, "@choice", key))
    panel.text("Or drag a foe to where it really went." if fight.offer.turns else "No foe is awake.", size=12)


def _foes_turn(fight: Fight, turn: FoeTurn) -> str:
    ends = [event.path[-1] for event in turn.events if isinstance(event, FoeMoved)]
    at = fight.scenario.foe(turn.foe).at
    move = f"to {ends[-1]}" if ends else f"at {at}"
    deed = (
        fight.scenario.ruleset.rules.attack_verbs[turn.strike.kind].format(turn.strike.target)
        if turn.strike
        else NO_ATTACK
    )
    return f"{turn.foe} {move}: {deed}"


def _orders(ui: Ui, fight: Fight, name: str) -> dict[str, Action]:
    now, at = fight.orders.get(name, Order()), fight.scenario.foe(name).at
    orders = {} if now.came_from else {f"Go for {each}": Order(target=each) for each in fight.party.standing}
    verbs = fight.scenario.ruleset.rules.attack_verbs
    in_melee = [kind for kind in verbs if kind not in SHOTS and (kind != CHARGE or now.came_from)]
    for strike in fight.party.strikes_in_place(name):
        for kind in (SHOT,) if strike.kind == SHOT else in_melee:
            orders[f"At {at}: {verbs[kind].format(strike.target)}"] = Order(now.came_from or at, strike.target, kind)
    orders[f"At {at}: {NO_ATTACK}"] = Order(now.came_from or at, kind=NO_ATTACK)
    return {text: partial(ui.state.correct, corrections.with_order, name, order) for text, order in orders.items()}


def _choices(ui: Ui, panel: Panel, fight: Fight) -> None:
    state, plan, begun = ui.state, ui.state.plan, fight.begun is not None
    ready = bool(plan and plan.route is not None)
    go = Button("Go on", state.go_on if ready else None, False, "Play this turn of the route (Enter)", "@primary")
    left = f"{sentence(going_on(plan))}." if plan and plan.cut_short else ""
    if left:
        panel.text(left, GOLD)
    stop = Button(
        "Stop here" if begun or fight.is_mid_turn else "Stay put",
        partial(state.follow, Route()),
        tip="End the turn on this square",
    )
    named = go._replace(text=f"Go on with {fight.mover}", key="Go on")
    panel.buttons([named if panel.fit([named, stop]) else go, stop], panel.row(34))
    if not begun and (turns := fight.turns_on_the_spot):
        here = Goal(squares=(fight.scenario.mover(fight.mover).at,))
        panel.buttons(
            [
                Button(sentence(str(turn).replace(":", ", ")), partial(state.follow, Route((turn,)), here))
                for turn in turns
            ]
        )
    _row(panel, "The plan", "", "", Button("", partial(state.choose, None), state.choice is None, "Go for the goal"))
    own = fight.routes.get(fight.mover) if not begun else None
    if state.choice is not None and not isinstance(state.choice, Option):
        _row(panel, "Your route", "", "", Button("", partial(state.choose, state.choice), True))
    elif own and own.turns and state.answers.odds(own).result:
        _row(panel, "Your route", "", "", Button("", partial(state.choose, own)))
    job = state.answers.menu() if state.settled else None
    for place, entry in enumerate(menu.entries(job.result)[:_MOST_OPTIONS] if job and job.result else ()):
        chosen, tip = (
            state.choice is entry.option,
            f"{entry.whole_round} to come through this turn and the foes' unhurt",
        )
        button = Button("", partial(state.choose, entry.option), chosen, tip, key=f"Option {place}")
        _row(panel, entry.title, entry.how, entry.whole_round, button, briefing.COLOURS[entry.tone])
        if chosen:
            told = {"On the way:": entry.rolls, "Leaves": entry.left, "Then": entry.afterwards}
            panel.text("\n".join(f"{name} {text}" for name, text in told.items() if text), TEXT, 12)
    if job and job.result:
        alone = f"Unhurt this round, were every foe to go for {fight.mover}." * bool(fight.scenario.foes)
        notes = (reworded(note) for note in menu.notes(job.result) if note != left)
        panel.text(" ".join((alone, *notes)).strip(), size=12)
    else:
        panel.text(job.error if job and job.error else "Listing what else can be done…", size=12)
    if plan and str(plan.route or ""):
        panel.text(way_on(plan, begun or fight.is_mid_turn)[:600], size=12)
    elif plan and plan.reachable:
        panel.text(f"{plan.mover} need not move.", GOOD, 12)


def _row(panel: Panel, title: str, how: str, odds: str, button: Button, colour: Colour = TEXT) -> None:
    row = panel.row(24, 2)
    figure = panel.show(label(odds, 13, colour, True), midright=(row.right - 8, row.centery))
    name = panel.show(label(title, 13, TEXT, True, row.width - 70), midleft=(row.left + 8, row.centery))
    if (room := figure.left - name.right - 12) > 30:
        panel.show(label(how, 12, MUTED, width=room), midleft=(name.right + 6, row.centery))
    panel.button(row, button._replace(style="@frame", key=button.key or title))


def _foes(ui: Ui, panel: Panel, fight: Fight) -> None:
    foes, at = fight.scenario.foes, fight.scenario.mover(fight.mover).at
    if foes:
        panel.heading("Foes" if len(foes) <= _MOST_FOES else f"The nearest {_MOST_FOES} foes")
    if len(foes) > _MOST_FOES:
        foes = tuple(sorted(foes, key=lambda foe: math.dist(foe.at, at))[:_MOST_FOES])
    asleep = ui.state.scene.asleep
    for foe in foes:
        row, hp = panel.row(26, 3), fight.foes_hp.get(foe.name)
        panel.show(label(foe.name, 13, TEXT, True, _NAME - 6), midleft=row.midleft)
        _hp_line(panel, f"HP of foe {foe.name}", row, str(hp or ""), partial(_set_foes_hp, ui, foe.name, hp))
        panel.show(label("hp", 13, MUTED), midleft=(row.left + _NAME + _HP + 3, row.centery))
        told = "asleep" if foe.name in asleep else FLAT_FOOTED if FLAT_FOOTED in foe.stance.conditions else ""
        told = REACTED if REACTED in fight.progress.climbs.get(foe.name, ()) else told
        told = "helpless" if not foe.threatens else told or "fighting"
        _dropdown(ui, panel, row, f"State of foe {foe.name}", told, partial(_foes_states, ui, foe))


def _set_foes_hp(ui: Ui, name: str, now: int | None, typed: str) -> None:
    hp = _read_hp(typed, now)
    note = f"{name} has {hp} hp" if hp > 0 else f"{name} is out of the fight"
    ui.state.correct(corrections.with_foes_hp, name, hp, note=note)


def _foes_states(ui: Ui, foe: Foe) -> dict[str, Action]:
    name, correct = foe.name, ui.state.correct
    switches = {"alert": ("alerted", "not alerted"), "threatens": ("fighting", "helpless")}
    switches |= {"holds": ("holding its place", "free to move"), "flat_footed": (FLAT_FOOTED, f"not {FLAT_FOOTED}")}
    choices: dict[str, Action] = {
        "Take out of the fight": partial(correct, corrections.without_foe, name, note=f"{name} is out of the fight")
    }
    for key, words in switches.items():
        if (is_on := getattr(foe, key, None)) is not None:
            change = partial(correct, corrections.with_foe_key, name, key, not is_on)
            choices[sentence(words[is_on])] = partial(change, note=f"{name} is {words[is_on]}")
    return choices


def _so_far(panel: Panel, table: TablePlay) -> None:
    for number, lines in groupby(table.lines[: -_MOST_TOLD - 1 : -1], lambda line: line.round):
        panel.heading(f"Round {number}, latest first")
        for line in lines:
            panel.text(line.text, BAD if line.bad else MUTED, 12)
