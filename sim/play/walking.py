"""Asking a game's rules how a creature walks. The foes walk by the mover's own rules, asked with their numbers."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from sim.board.distances import offsets
from sim.model.creatures import Foe
from sim.model.movement import DIAGONALS, SQUARE, Diagonals
from sim.model.rules import WAIT, Entry, Refused, Rules, Setting, TurnKind, Way, Words
from sim.model.scenario import Scenario
from sim.model.state import STANDING, Stance
from sim.play import floods
from sim.play.layout import NO_STEP, Layout
from sim.play.moments import is_safe
from sim.play.steps import Waiting, ways


def kinds_of(rules: Rules, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
    """`Rules.turn`, with the word that every game has."""
    if WAIT not in words:
        return rules.turn(words, stance, attacks_next, engaged)
    if words != (WAIT,):
        raise Refused(f"{WAIT} is a whole turn, so it takes no other word")
    return [TurnKind(WAIT, Waiting(rules.guard(stance)), most_steps=0, needs_step=False, stance=stance.settled)]


def turn_kinds(rules: Rules, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
    """`kinds_of`, or none if the words are refused."""
    try:
        return kinds_of(rules, words, stance, attacks_next, engaged)
    except Refused:
        return []


def require_finished(rules: Rules, mode: Any) -> None:
    if not isinstance(mode, Waiting):
        rules.stop(mode)


def _ordinary_turn(rules: Rules, words: Words = ()) -> TurnKind | None:
    return next((kind for kind in rules.turn(words, STANDING, False, False) if kind.most_steps is None), None)


def walks(rules: Rules, entry: Entry) -> list[Way]:
    """`ways`, in an ordinary turn."""
    return ways(rules, kind.mode, entry) if (kind := _ordinary_turn(rules)) else []


def walker_of(foe: Foe) -> Hashable:
    """Foes with the same value walk alike."""
    return foe.size, *foe.as_mover.items()


def walking_of(scenario: Scenario, setting: Setting, walkers: Sequence[Foe]) -> floods.Walking:
    board, diagonals, size = scenario.board, DIAGONALS[scenario.diagonals], scenario.board.kinds.size
    step_at, steps = np.empty((len(walkers), size, 8), np.int32), list[tuple[object, ...]]()
    sides, stops = np.zeros((2, len(walkers), size), np.int8)
    diagonal = diagonals.cost(1, diagonal=True)
    for number, foe in enumerate(walkers):
        body = scenario.ruleset.mover.model_construct(name=foe.name, size=foe.size, **foe.as_mover)
        rules = scenario.ruleset.rules(body, setting)
        rules.minds_occupants = False
        rules.run_up = 0  # no foe jumps
        layout = Layout(board, foe.side, rules, overhangs=rules.is_airborne(rules.guard(STANDING)))
        kinds = [kind for words in rules.gaits if (kind := _ordinary_turn(rules, words))]
        step_at[number] = np.where(layout.entry_at == NO_STEP, NO_STEP, layout.entry_at + len(steps))
        diagonal = SQUARE if any(entry.lines_up for entry in layout.entries) else diagonal
        steps += [_foe_step(rules, kinds, diagonals, entry) for entry in layout.entries]
        in_place = (_foe_ways(rules, kinds, Entry(each.leaving, each, left=each.brink)) for each in layout.grounds)
        is_safe_ground = np.array([any(_is_safe(rules, way) for way, _ in each) for each in in_place])
        sides[number] = layout.sides.ravel()
        stops[number] = (
            layout.can_stop * np.where(is_safe_ground[layout.ground_at], floods.SAFE, floods.NARROW)
        ).ravel()
    tables = step_at, sides, stops, np.array(steps, floods.FOE_STEP), offsets(board.width)
    return floods.Walking(
        *tables,
        board.width,
        diagonal,
        diagonals.grain,
        diagonals.bias,
        *floods.room_for_floods(size),
    )


def _foe_ways(rules: Rules, kinds: list[TurnKind], entry: Entry) -> Iterator[tuple[Way, int]]:
    """Each way but a jump, at any of its speeds, with the budget of a turn at that speed."""
    for kind in kinds:
        yield from ((way, kind.budget) for way in ways(rules, kind.mode, entry) if "jump" not in way.gaits)


def _is_safe(rules: Rules, way: Way) -> bool:
    return all(is_safe(risk) or rules.is_routine(risk) for risk in way.risks)


def _foe_step(rules: Rules, kinds: list[TurnKind], diagonals: Diagonals, entry: Entry) -> tuple[object, ...]:
    """Its movement is that of its best speed, so a step at a lower one costs more of it."""
    most = max(kind.budget for kind in kinds)
    safe, balancing, is_firm = [], [], False
    for way, budget in _foe_ways(rules, kinds, entry._replace(door=False)):
        costs = [diagonals.cost(way.factor, diagonal) + way.extra * SQUARE for diagonal in (False, True)]
        costs = [cost * most // budget for cost in costs] if budget else []
        if not costs:
            continue
        if _is_safe(rules, way):
            safe.append(costs)
            is_firm |= costs[0] == SQUARE and not way.risks and bool({"fly", "swim"} & {*way.gaits})
        # A foe risks a balance check to get off a beam, but takes no other chance.
        if entry.ground.can_stop and all(risk.check and risk.check.kind == "balance" for risk in way.risks):
            balancing.append(costs)
    if entry.lines_up and not safe:  # so that it waits in line with a beam that it will not cross
        return _foe_step(rules, kinds, diagonals, entry._replace(lines_up=False))
    is_firm |= entry.ground.is_firm and (len(kinds) == 1 or min(safe, default=[0])[0] == SQUARE)
    least = (min(each, default=[0, 0]) for each in (safe or balancing[:1], safe + balancing))
    return *least, not safe, is_firm and not entry.rise, entry.door, bool(entry.rise)
