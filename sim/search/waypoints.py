"""Lengthening a route that a player is drawing."""

from collections.abc import Sequence
from dataclasses import replace

from sim.board.square import Square
from sim.errors import BadInput, IllegalRoute
from sim.model.route import Route, Turn
from sim.model.scenario import Scenario
from sim.play.encounter import NO_LIMIT, Encounter
from sim.play.exact import Harmless, moments_of
from sim.play.start import Start
from sim.play.timeline import Timeline
from sim.search.objective import UNHURT, Objective
from sim.search.routes import BUDGET, Routes


def extend(scenario: Scenario, route: Route, square: Square, mover: str | None = None) -> Route | None:
    """`route`, followed by the way on to `square`; None if there is none.

    A turn need not end on a waypoint, so this is the first part of the safest way through it to the mover's goal. If
    there is none, it is the safest way there. The rolls so far are taken to have gone the likeliest harmless way.
    """
    stops_there = scenario.with_mover(mover, goal=square)
    if square not in scenario.mover(mover).goal.squares and (whole := through(scenario, route, [square], mover)):
        begun = _up_to(whole, square, len(route.steps))
        try:
            Timeline.of(Encounter(stops_there), begun)
        except IllegalRoute:
            pass  # such as half of a charge
        else:
            return begun
    return through(stops_there, route, [])


def through(scenario: Scenario, route: Route, via: Sequence[Square], mover: str | None = None) -> Route | None:
    """`route`, then the safest way to the goal that passes these squares in order; within `turns`, if it can be."""
    encounter = Encounter(replace(scenario, turns=None), mover)
    starts = _starts(encounter, route)
    downed_at = encounter.mover.downed_at
    for objective in (UNHURT, Objective("survive", 0.99, downed_at, 1 / downed_at if downed_at else 1e-4)):
        routes = Routes(encounter, objective, via)
        for limit in dict.fromkeys((scenario.turns or NO_LIMIT, NO_LIMIT)):
            if top := routes.best(starts, limit, BUDGET / 4).top:
                if (begun := starts[0].begun) is None:
                    return top.route
                joined = Turn(begun.words, begun.steps + top.route.turns[0].steps)
                return Route((*route.turns[:-1], joined, *top.route.turns[1:]))
        if not routes.search.tables.met_certain_harm:
            break
    return None


def _starts(encounter: Encounter, route: Route) -> list[Start]:
    earlier = Timeline(encounter)
    earlier.add(route.turns[:-1], ends_route=False)
    start = Start(encounter, earlier.state, earlier.turns)
    if not route.turns:
        return [start]
    starts, errors = [], []
    for reading in start.readings(route.turns[-1]):
        try:
            beliefs = Harmless(moments_of(reading.move().lines), {}).beliefs
        except BadInput as error:
            errors.append(error)
            continue
        # Another reading of the same steps may have risked less, so only those that agree can be compared.
        starts.append(
            replace(reading, memories={group: max(belief, key=belief.__getitem__) for group, belief in beliefs.items()})
        )
    if not starts:
        raise errors[0]
    return [each for each in starts if each.memories == starts[0].memories]


def _up_to(route: Route, square: Square, after: int) -> Route:
    """As far as its first step onto the square, not counting so many steps."""
    count = next(place for place, step in enumerate(route.steps, 1) if place > after and step.square == square)
    turns = []
    for words, steps in route.turns:
        turns.append(Turn(words, steps[:count]))
        if (count := count - len(steps)) <= 0:
            break
    return Route(tuple(turns))
