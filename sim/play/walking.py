"""Asking a game's rules how a creature walks. The foes walk by the mover's own rules, asked with their numbers."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from sim.board.distances import offsets
from sim.model.creatures import Foe
from sim.model.movement import DIAGONALS, Diagonals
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
    return [TurnKind(WAIT, Waiting(rules.guard(stance)), most_steps=0, needs_step=False, stance=stance)]


def turn_kinds(rules: Rules, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
    """`kinds_of`, or none if the words are refused."""
    try:
        return kinds_of(rules, words, stance, attacks_next, engaged)
    except Refused:
        return []


def require_finished(rules: Rules, mode: Any) -> None:
    if not isinstance(mode, Waiting):
        rules.stop(mode)


def walks(rules: Rules, entry: Entry) -> list[Way]:
    """`ways`, in an ordinary turn."""
    with suppress(StopIteration):
        return ways(
            rules, next(kind for kind in rules.turn((), STANDING, False, False) if kind.most_steps is None).mode, entry
        )
    return []


def walker_of(foe: Foe) -> Hashable:
    """Foes with the same value walk alike."""
    return foe.size, *foe.as_mover.items()


def walking_of(scenario: Scenario, setting: Setting, walkers: Sequence[Foe]) -> floods.Walking:
    board, diagonals, size = scenario.board, DIAGONALS[scenario.diagonals], scenario.board.kinds.size
    step_at, steps = np.empty((len(walkers), size, 8), np.int32), list[tuple[object, ...]]()
    sides, stops = np.zeros((2, len(walkers), size), np.int8)
    for number, foe in enumerate(walkers):
        body = scenario.ruleset.mover.model_construct(name=foe.name, size=foe.size, **foe.as_mover)
        rules = scenario.ruleset.rules(body, setting)
        rules.run_up = 0  # no foe jumps
        layout = Layout(board, foe.side, rules)
        step_at[number] = np.where(layout.entry_at == NO_STEP, NO_STEP, layout.entry_at + len(steps))
        steps += [_foe_step(rules, diagonals, entry) for entry in layout.entries]
        is_safe_ground = np.array([bool(_safe(walks(rules, Entry(each.leaving, each)))) for each in layout.grounds])
        sides[number] = layout.sides.ravel()
        stops[number] = (
            layout.can_stop * np.where(is_safe_ground[layout.ground_at], floods.SAFE, floods.NARROW)
        ).ravel()
    tables = step_at, sides, stops, np.array(steps, floods.FOE_STEP), offsets(board.width)
    return floods.Walking(
        *tables,
        board.width,
        diagonals.cost(1, diagonal=True),
        diagonals.grain,
        diagonals.bias,
        *floods.room_for_floods(size),
    )


def _safe(candidates: list[Way]) -> list[Way]:
    return [way for way in candidates if all(map(is_safe, way.risks))]


def _foe_step(rules: Rules, diagonals: Diagonals, entry: Entry) -> tuple[object, ...]:
    every = [] if entry.ground.is_gap else walks(rules, entry._replace(door=False))
    safe = _safe(every)
    # A foe risks a balance check to get off a beam, but takes no other chance.
    balancing = [way for way in every if all(risk.check and risk.check.kind == "balance" for risk in way.risks)]
    balancing *= entry.ground.can_stop
    factors = (min((way.factor for way in each), default=0) for each in (safe or balancing[:1], safe + balancing))
    costs = [[diagonals.cost(factor, diagonal) for diagonal in (False, True)] for factor in factors]
    return *costs, not safe, entry.ground.is_firm and not entry.rise, entry.door
