"""A route's exact figures, and what it has in store as that is read out to the player."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from sim.errors import MissingRoll
from sim.model.check import Check
from sim.model.events import OUTCOMES, Checked, FoeMoved, Stepped, TurnBegan
from sim.model.route import Route, Turn
from sim.model.rules import WAIT
from sim.play.exact import Attempts, Harmless, Memories, added, moments_of
from sim.play.moments import DODGE, Memory, Moment
from sim.play.move import Move
from sim.play.rolled import TypedDice
from sim.play.start import Start
from sim.play.timeline import Timeline
from sim.search.answers import Afterwards, Exposure, Plan


def priced(blank: Plan, start: Start, timeline: Timeline) -> Plan:
    encounter, moments = start.encounter, timeline.moments
    attempts, harmless = Attempts(start.downed_at, start.memories), Harmless(moments, start.memories)
    outcomes, damage = dict.fromkeys(OUTCOMES, 0.0), np.zeros(1)
    for _, ending, stopped in attempts.play(moments):
        outcomes[ending.outcome] += float((taken := stopped.damage).sum())
        damage = added(damage, taken)
    # Exactly 1 only if it is certain.
    outcomes["arrived"] = (
        min(float(attempts.damage.sum()), float(np.nextafter(1, 0))) if any(outcomes.values()) else 1.0
    )
    damage = added(damage, attempts.damage)
    names = [foe.name for foe in encounter.foes]
    return replace(
        blank,
        route=Route(tuple(timeline.played)),
        idle_marks=tuple(timeline.idle_marks),
        unhurt=harmless.unhurt,
        turns=timeline.turns,
        distance=timeline.distance,
        outcomes=outcomes,
        damage=tuple(damage.tolist()),
        expected={"damage": float(damage @ np.arange(len(damage)))}
        | {name: attempts.tallies[name] for name in encounter.rules.tallies},
        risks=_risks(moments, start.memories),
        steps=tuple(line for line in timeline.lines if isinstance(line, Stepped)),
        costs=harmless.costs,
        cut_short=start.state if start.state.mover.stance.is_mid_turn and not start.begun else None,
        foes_before=dict(zip(names, (token.square for token in start.state.foes), strict=True)),
        foes_after=tuple(
            dict(zip(names, (token.square for token in state.foes), strict=True)) for state in timeline.states
        ),
        doors_after=tuple(state.open_doors for state in timeline.states),
        foe_moves=tuple(_foe_moves(timeline, start.turns + 1)),
        afterwards=_afterwards(start, timeline, harmless),
    )


def _foe_moves(timeline: Timeline, turn: int) -> Iterator[tuple[int, FoeMoved]]:
    for line in timeline.lines:
        if isinstance(line, TurnBegan | Stepped):
            turn = line.turn
        elif isinstance(line, FoeMoved):
            yield turn, line


def _afterwards(start: Start, timeline: Timeline, harmless: Harmless) -> Afterwards:
    moments = moments_of(start.encounter.foes_round(timeline.state, timeline.guard, timeline.turns)[1])
    moments += _lingering(start, timeline)
    attempts, ended = Attempts(start.downed_at, {}), dict.fromkeys(OUTCOMES, 0.0)
    if dodge := harmless.beliefs.get((timeline.turns, DODGE)):
        attempts.groups[timeline.turns, DODGE] = {memory: np.array([chance]) for memory, chance in dodge.items()}
    for _, ending, stopped in attempts.play(moments):
        ended[ending.outcome] += float(stopped.damage.sum())
    attacks = tuple(Exposure(moment.turn, moment.standing, moment.warning, moment.foe) for moment in moments)
    return Afterwards(float(attempts.damage[0]) if moments else 1.0, ended["downed"], ended["fell"], attacks)


def _lingering(start: Start, timeline: Timeline) -> list[Moment]:
    """What a hazard does to a mover that has ended its turn there."""
    encounter = start.encounter
    if not encounter.layout.underfoot(timeline.state.mover.square).hazards:
        return []
    waiting = Move.whole(encounter, timeline.state, timeline.turns, Turn((WAIT,)), last=False)
    return [each._replace(warning=each.warning or str(each.check)) for each in moments_of(waiting.lines)]


def _risks(moments: Sequence[Moment], memories: Memories) -> tuple[Check | Exposure, ...]:
    """The rolls to make and the certain risks, less what the dice in `memories` have settled already.

    A roll that is held comes where it is first made, as the hardest check that it meets.
    """
    found: dict[Hashable, Check | Exposure] = {}
    known = dict(memories)
    for place, moment in enumerate(moments):
        if moment.group in known and (settled := _settled(moment, known)) is not None:
            if settled:
                found[place] = Exposure(moment.turn, moment.square, settled, moment.foe)
            continue
        if moment.warning:
            found[place, "risk"] = Exposure(moment.turn, moment.standing, moment.warning, moment.foe)
        if moment.check:
            check, slot = moment.check._replace(turn=moment.turn, square=moment.square), moment.trial.slot
            rival = found.get(key := (moment.turn, place if slot is None else slot, check.kind))
            if not isinstance(rival, Check):
                found[key] = check
            elif check.is_harder_than(rival):
                found[key] = check._replace(rolled_at=rival.rolled_at or rival.square)
    return tuple(found.values())


def _settled(moment: Moment, known: dict[Hashable, Memory]) -> str | None:
    """Play the moment with no new dice. None if it calls for one; otherwise what goes wrong, if anything does."""
    dice = TypedDice(None, ())
    dice.memories = known
    try:
        stop = dice.play([moment])
    except MissingRoll:
        stop = None
        del known[moment.group]
    failed = [event for event in dice.events if isinstance(event, Checked) and not event.passed]
    if moment.check and (failed or stop):
        return f"{failed[0] if failed else f'{moment.check.title}: the roll has failed'}: {moment.check.failure}"
    return "" if moment.group in known else None
