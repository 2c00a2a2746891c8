"""A game's steps, with the hazards that every game has."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from sim.model.hazards import CAREFUL
from sim.model.risks import Risk, Stop
from sim.model.route import PARTWAY
from sim.model.rules import AtStart, Entry, Refused, Rules, TurnKind, Way, Words
from sim.model.state import Stance


class Waiting(NamedTuple):
    """The mode of a turn in which the mover does nothing."""

    guard: Hashable
    watched_bends: tuple[int, ...] = ()


def ways(rules: Rules, mode: Any, entry: Entry) -> list[Way]:
    """Every way of making a step that is worth trying, the plainest first."""
    found, choices = [], list(rules.marks_for(mode, entry))
    if any(hazard.careful and not hazard.hidden for hazard in entry.ground.hazards):
        choices += [(*marks, CAREFUL) for marks in choices]
    for marks in choices:
        try:
            found.append(take_step(rules, mode, entry, marks))
        except Refused:
            continue
    return found


def whole_gist(gist: Hashable, entry: Entry) -> Hashable:
    """A game's `Rules.gist` of a step, with all that `take_step` adds."""
    return gist, entry.ground.hazards, entry.crossing, entry.lines_up


def take_step(rules: Rules, mode: Any, entry: Entry, marks: Words) -> Way:
    way = _with_hazards(rules, mode, entry, marks)
    if entry.lines_up and "run" not in way.gaits:
        return way._replace(factor=0, extra=way.extra + way.factor)
    return way


def _with_hazards(rules: Rules, mode: Any, entry: Entry, marks: Words) -> Way:
    way, hazards = rules.step(mode, entry, marks), entry.ground.hazards
    if not hazards or PARTWAY in way.marks or rules.is_airborne(way.mode.guard, way.mode):
        return way
    already_in = () if rules.is_airborne(mode.guard, mode) else entry.crossing
    met = [hazard for hazard in hazards if hazard.when != "ending" and hazard not in already_in]
    if CAREFUL in marks and any(hazard.careful for hazard in hazards):
        if "run" in way.gaits:
            raise Refused("there is no going carefully into {there} in a run or a charge")
        way = way._replace(factor=2 * way.factor, marks=(*way.marks, CAREFUL))
        met = [hazard for hazard in met if not hazard.careful]
    return way._replace(risks=(*way.risks, *rules.risks_of(met, way.mode)))


def opening_risks(rules: Rules, kind: TurnKind, stance: Stance, ground: AtStart) -> tuple[Risk, ...]:
    """What comes before the first step of a turn that begins in that stance, on such ground."""
    if stance.is_mid_turn or rules.is_airborne(rules.guard(stance)):
        return kind.opening
    lingering = [] if ground.start is None else list(rules.on_starting(stance, ground.start))
    for hazard in ground.hazards:
        trips_walkers = hazard.when == "crossing" and not hazard.damage and hazard.effect in ("fall", "stop")
        is_prone = (kind.on_the_way or kind.stance.posture) == "prone"
        is_still = is_prone or (kind.most_steps == 0 and not rules.trips_the_still)
        if hazard.when == "entering" or (trips_walkers and is_still):
            continue
        risk = rules.risk_of(hazard)
        if isinstance(stop := risk.failure, Stop):
            # A mover that gains a condition still has its turn, to do what it can about that.
            has_it = bool(stop.gains) and stop.gains[0] in stance.conditions
            stop = Stop(stop.outcome, stance, not stop.gains or bool(hazard.damage), stop.gains)
            risk = risk._replace(failure=None if has_it else stop)
        lingering += [risk] * bool(risk.failure or risk.damage)
    # After a failure that leaves the turn to be chosen again, no hazard must have been met yet.
    first = [risk for risk in kind.opening if isinstance(risk.failure, Stop) and not risk.failure.ends_turn]
    return *first, *lingering, *(risk for risk in kind.opening if risk not in first)
