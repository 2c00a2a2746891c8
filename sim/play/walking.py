"""Asking a game's rules how a creature walks. The foes walk by the mover's own rules, asked with their numbers."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board
from sim.board.distances import offsets
from sim.model.creatures import Foe
from sim.model.movement import DIAGONALS, SQUARE, Diagonals
from sim.model.rules import WAIT, Entry, Refused, Rules, Setting, TurnKind, Way, Words
from sim.model.ruleset import Ruleset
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


Walker = tuple[int, tuple[tuple[str, Any], ...]]  # how many squares across it is, and its keys as a mover


def walker_of(foe: Foe) -> Walker:
    """Foes with the same value walk alike."""
    return foe.side, (("size", foe.size), *foe.as_mover.items())


class _Walk(NamedTuple):
    """One walker's part of `floods.Walking`."""

    step_at: NDArray[np.int32]
    steps: list[tuple[object, ...]]
    sides: NDArray[np.int8]
    stops: NDArray[np.int8]
    lines_up: bool


def walking_of(scenario: Scenario, setting: Setting, walkers: Sequence[Walker]) -> floods.Walking:
    board, diagonals, size = scenario.board, DIAGONALS[scenario.diagonals], scenario.board.kinds.size
    step_at, steps = np.empty((len(walkers), size, 8), np.int32), list[tuple[object, ...]]()
    sides, stops = np.zeros((2, len(walkers), size), np.int8)
    diagonal = diagonals.cost(1, diagonal=True)
    for number, walker in enumerate(walkers):
        its = _walk(board, scenario.ruleset, setting._replace(foes=()), diagonals, walker)
        step_at[number] = np.where(its.step_at == NO_STEP, NO_STEP, its.step_at + len(steps))
        sides[number], stops[number], diagonal = its.sides, its.stops, SQUARE if its.lines_up else diagonal
        steps += its.steps
    tables = step_at, sides, stops, np.array(steps, floods.FOE_STEP), offsets(board.width)
    return floods.Walking(
        *tables,
        board.width,
        diagonal,
        diagonals.grain,
        diagonals.bias,
        *floods.room_for_floods(size),
    )


@lru_cache(16)  # a study asks again for every change that it tries
def _walk(board: Board, ruleset: Ruleset, setting: Setting, diagonals: Diagonals, walker: Walker) -> _Walk:
    body = ruleset.mover.model_construct(name="foe", **dict(walker[1]))
    rules = ruleset.rules(body, setting)
    rules.minds_occupants = False
    rules.run_up = 0  # no foe jumps
    layout = Layout(board, walker[0], rules, overhangs=rules.is_airborne(rules.guard(STANDING)))
    kinds = [kind for words in rules.gaits if (kind := _ordinary_turn(rules, words))]
    in_place = (_foe_ways(rules, kinds, Entry(each.leaving, each, left=each.brink)) for each in layout.grounds)
    is_safe_ground = np.array([any(_is_safe(rules, way) for way, _ in each) for each in in_place])
    stops = layout.can_stop * np.where(is_safe_ground[layout.ground_at], floods.SAFE, floods.NARROW)
    return _Walk(
        layout.entry_at,
        [_foe_step(rules, kinds, diagonals, entry) for entry in layout.entries],
        layout.sides.ravel().astype(np.int8),
        stops.ravel().astype(np.int8),
        any(entry.lines_up for entry in layout.entries),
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
