"""The functions behind `sim.plan` and its kin."""

from collections.abc import Sequence
from random import Random

from sim.board.square import Square
from sim.errors import BadInput
from sim.model.events import Event
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.play.rolled import SeededDice
from sim.play.timeline import Timeline
from sim.search import advice, waypoints
from sim.search.answers import Plan
from sim.search.field import field
from sim.search.menu import Menu, menu
from sim.search.planner import DEFAULT, Planner, Preference

__all__ = ["advise", "extend", "field", "odds", "plan", "roll", "turn"]


def plan(
    scenario: Scenario,
    mover: str | None = None,
    prefer: Preference = DEFAULT,
    *,
    after: Route | str = "",
    rolls: Sequence[int] = (),
) -> Plan:
    """The best route for a mover (by default the first), with its exact figures.

    Given the steps already made and the dice that fell on them, it is the best way on, and `unhurt` means no further
    damage. If the dice do not go far enough, `MissingRoll` names the next one.
    """
    return Planner(scenario, mover, _route(after), rolls).plan(prefer)


def advise(
    scenario: Scenario,
    mover: str | None = None,
    prefer: Preference = DEFAULT,
    *,
    after: Route | str = "",
    rolls: Sequence[int] = (),
) -> advice.Advice:
    """`plan`, with the alternatives that are worth hearing and what would help."""
    return advice.advise(scenario, mover, prefer, _route(after), rolls)


def odds(
    scenario: Scenario,
    route: Route | str,
    mover: str | None = None,
    *,
    after: Route | str = "",
    rolls: Sequence[int] = (),
) -> Plan:
    """The exact figures of a route, wherever it ends and whatever `turns` says."""
    return Planner(scenario, mover, _route(after), rolls).odds(_route(route))


def turn(scenario: Scenario, mover: str | None = None, *, after: Route | str = "", rolls: Sequence[int] = ()) -> Menu:
    """What the mover can do in this turn, the best first: attack, flank, reach an ally, get away, go for the goal."""
    return menu(scenario, mover, _route(after), rolls)


def roll(
    scenario: Scenario, route: Route | str | None, mover: str | None = None, *, seed: int | None = None
) -> list[Event]:
    """One attempt at a route, as the list of what happened. The same seed gives the same attempt."""
    if route is None:
        raise BadInput("there is no route to attempt: the goal cannot be reached")
    encounter = Encounter(scenario, mover)
    return SeededDice(encounter.mover.downed_at, Random(seed)).attempt(Timeline.of(encounter, _route(route)))


def extend(scenario: Scenario, route: Route | str, square: Square | str, mover: str | None = None) -> Route | None:
    """A route, lengthened by the safest way on to a waypoint; None if there is none."""
    return waypoints.extend(scenario, _route(route), Square.parse(str(square)), mover)


def _route(route: Route | str) -> Route:
    return Route.parse(route) if isinstance(route, str) else route
