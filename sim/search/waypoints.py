"""Lengthening a route that a player is drawing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sim.board.square import Square
from sim.errors import BadInput, IllegalRoute
from sim.model.route import PARTWAY, Route, Turn
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.play.exact import Harmless, moments_of
from sim.play.stage import NO_LIMIT
from sim.play.start import Start
from sim.play.timeline import Timeline
from sim.search.objective import UNHURT, survival
from sim.search.routes import Routes


def extend(scenario: Scenario, route: Route, square: Square, mover: str | None = None) -> Route | None:
    """`route`, followed by the way on to `square`; None if there is none.

    A turn need not end on a waypoint, so this is the first part of the safest way through it to the mover's goal. If
    there is none, it is the safest way there. The rolls so far are taken to have gone the likeliest harmless way.
    """
    if scenario.mover(mover).side > 1 and square in scenario.board:
        square = Encounter(scenario, mover).layout.position_for(square)
    stops_there = scenario.with_mover(mover, goal=square)
    if square not in scenario.mover(mover).goal.squares and (whole := through(scenario, route, [square], mover)):
        first_part = _cut_at(whole, square, after=len(route.steps))
        with suppress(IllegalRoute):  # half of a charge, say, is no route
            Timeline.of(Encounter(stops_there), first_part)
            return first_part
    return through(stops_there, route, [])


def through(scenario: Scenario, route: Route, via: Sequence[Square], mover: str | None = None) -> Route | None:
    """`route`, then the safest way to the goal that passes these squares in order; within `turns`, if it can be."""
    encounter = Encounter(replace(scenario, turns=None), mover)
    starts = _starts(encounter, route)
    for objective in (UNHURT, survival(encounter.mover.downed_at)):
        routes = Routes(encounter, objective, via)
        for limit in dict.fromkeys((scenario.turns or NO_LIMIT, NO_LIMIT)):
            if top := routes.best(starts, limit).top:
                return _joined(route, starts[0].begun, top.route)
        if not routes.search.tables.met_certain_harm:
            break
    return None


def _joined(route: Route, begun: Turn | None, way_on: Route) -> Route:
    """The first turn of `way_on` finishes the turn that was begun."""
    if begun is None:
        return Route((*route.turns[:-1], *way_on.turns))
    first, *later = way_on.turns
    return Route((*route.turns[:-1], Turn(begun.words, begun.steps + first.steps), *later))


def _starts(encounter: Encounter, route: Route) -> list[Start]:
    """One for each kind of turn that the last turn of the route may yet become."""
    earlier = Timeline(encounter)
    earlier.add(route.turns[:-1], ends_route=False)
    start = Start(encounter, earlier.state, earlier.turns)
    if not route.turns or route.turns[-1] == Turn():  # an empty last turn says that the one before is over
        return [start]
    starts, errors = [], []
    for reading in start.readings(route.turns[-1]):
        try:
            beliefs = Harmless(moments_of(reading.move().lines), {}).beliefs
        except BadInput as error:
            errors.append(error)
            continue
        likeliest = {group: max(belief, key=belief.__getitem__) for group, belief in beliefs.items()}
        starts.append(replace(reading, memories=likeliest))
    if not starts:
        raise errors[0]
    # Another kind of turn may have risked less on the same steps, so only those that agree can be compared.
    return [each for each in starts if each.memories == starts[0].memories]


def _cut_at(route: Route, square: Square, after: int) -> Route:
    """The route as far as the first step onto the square that follows step number `after`."""
    onto = (place for place, step in enumerate(route.steps, 1) if step.square == square and PARTWAY not in step.marks)
    count = next(place for place in onto if place > after)
    turns = []
    for words, steps in route.turns:
        turns.append(Turn(words, steps[:count]))
        if (count := count - len(steps)) <= 0:
            break
    return Route(tuple(turns))
