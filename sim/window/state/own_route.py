"""A route of the user's own: waypoints, with the safest way between them, and steps marked by hand."""

from dataclasses import dataclass, replace
from functools import partial

import sim
from sim.board.square import Square
from sim.errors import BadInput, IllegalRoute
from sim.model.hazards import CAREFUL
from sim.model.route import Route, Step, Turn
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.play.timeline import Timeline
from sim.search.answers import Plan
from sim.search.waypoints import through
from sim.window.state.answers import Answers
from sim.window.state.worker import Job


@dataclass(frozen=True)
class OwnRoute:
    waypoints: tuple[Square, ...] = ()
    marked: tuple[Step, ...] = ()
    base: Route | None = None  # the route that was marked, until a waypoint changes it

    def toggling(self, waypoint: Square) -> "OwnRoute | None":
        """With the waypoint added, or taken away. None if nothing is then left."""
        others = tuple(square for square in self.waypoints if square != waypoint)
        waypoints = others if waypoint in self.waypoints else (*others, waypoint)
        return OwnRoute(waypoints, self.marked) if waypoints or self.marked else None

    def ways_to_enter(self, square: Square, plan: Plan) -> dict[str, "OwnRoute"]:
        """If the plan steps into the square: this route with each of the game's marks put on that step or taken off."""
        step = next((step for step in plan.route.steps if step.square == square), None) if plan.route else None
        if step is None:
            return {}
        ways: dict[str, tuple[str, ...]] = {f"Walk into {square}": ()}
        for mark in (*plan.scenario.ruleset.rules.marks, *[CAREFUL] * plan.scenario.board[square].is_hazard):
            # "tumble" and "fast-tumble" are two ways of doing one thing.
            others = tuple(each for each in step.marks if each.split("-")[-1] != mark.split("-")[-1])
            name = mark.replace("-", " ").capitalize()
            ways |= {f"✓ {name}": others} if mark in step.marks else {name: (*others, mark)}
        kept, base = [each for each in self.marked if each.square != square], self.base or plan.route
        return {name: replace(self, marked=(*kept, Step(square, marks)), base=base) for name, marks in ways.items()}

    def odds_job(self, answers: Answers) -> Job[Plan]:
        return answers.played(self, "odds", partial(self.price, answers.scenario, answers.mover))

    def price(self, scenario: Scenario, mover: str | None) -> Plan:
        encounter, marks = Encounter(scenario, mover), dict(self.marked)
        route = self.base or through(scenario, Route(), self.waypoints, mover)
        if route is None:
            stranded = (
                square for square in self.waypoints if not through(scenario.with_mover(mover, goal=square), Route(), [])
            )
            if square := next(stranded, None):
                raise BadInput(f"No route reaches your waypoint at {square}. Click it to remove it.")
            raise BadInput("No route goes on from your last waypoint to the goal.")
        turns = [Turn(words, tuple(Step(at, marks.get(at, own)) for at, own in steps)) for words, steps in route.turns]
        return sim.odds(scenario, split_into_turns(encounter, turns), mover)


def split_into_turns(encounter: Encounter, turns: list[Turn]) -> Route:
    """The same steps, with those that no longer fit in their turn carried into the next."""
    timeline, waiting = Timeline(encounter), list(turns)
    while waiting:
        words, steps = waiting.pop(0)
        for kept in range(len(steps), -1, -1):
            try:
                timeline.add([Turn(words, steps[:kept])], ends_route=not (waiting or steps[kept:]))
                break
            except IllegalRoute:
                if kept <= 1:
                    raise
        if steps[kept:]:
            following = waiting.pop(0).steps if waiting and not waiting[0].words else ()
            waiting.insert(0, Turn((), steps[kept:] + following))
    return Route(tuple(timeline.played))
