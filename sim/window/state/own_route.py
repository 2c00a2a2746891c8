"""A route of the user's own: waypoints, with the safest way between them, and steps marked by hand."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import sim
from sim.board.square import Square
from sim.engine.script import Script
from sim.errors import BadInput, IllegalRoute
from sim.model.answers import Plan
from sim.model.route import Route, Step, Turn
from sim.model.ruleset import Encounter
from sim.model.scenario import Scenario
from sim.window.state.answers import Answers
from sim.window.state.worker import Job

_GOALS_TRIED = 8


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
        for mark in plan.scenario.encounter(plan.mover).marks:
            # "tumble" and "fast-tumble" are two ways of doing one thing.
            others = tuple(each for each in step.marks if each.split("-")[-1] != mark.split("-")[-1])
            name = mark.replace("-", " ").capitalize()
            ways |= {f"✓ {name}": others} if mark in step.marks else {name: (*others, mark)}
        kept, base = [each for each in self.marked if each.square != square], self.base or plan.route
        return {name: replace(self, marked=(*kept, Step(square, marks)), base=base) for name, marks in ways.items()}

    def odds_job(self, answers: Answers) -> Job[Plan]:
        return answers.ask(self, "odds", partial(self.price, answers.scenario, answers.mover))

    def price(self, scenario: Scenario, mover: str | None) -> Plan:
        encounter, marks = scenario.encounter(mover), dict(self.marked)
        plans, errors = [], []
        for route in [self.base] if self.base else self._through_waypoints(encounter):
            turns = [
                Turn(words, tuple(Step(at, marks.get(at, own)) for at, own in steps)) for words, steps in route.turns
            ]
            try:
                plans.append(sim.odds(scenario, split_into_turns(encounter, turns), mover))
            except IllegalRoute as error:
                errors.append(error)
        if not plans:
            raise errors[0] if errors else BadInput("No route goes on from your last waypoint to the goal.")
        return max(plans, key=lambda plan: (round(plan.unhurt, 12), -plan.turns, -plan.distance))

    def _through_waypoints(self, encounter: Encounter) -> list[Route]:
        """A route to each of the goal's squares that lie nearest the last waypoint."""
        scenario, name, route = encounter.scenario, encounter.mover.name, Route()
        for square in self.waypoints:
            if (longer := sim.extend(scenario, route, square, name)) is None:
                raise BadInput(f"No route reaches your waypoint at {square}. Click it to remove it.")
            route = longer
        last = self.waypoints[-1] if self.waypoints else encounter.mover.at
        goals = np.argwhere(encounter.layout.goal)
        nearest = goals[np.hypot(*(goals - last).T).argsort(kind="stable")[:_GOALS_TRIED]].tolist()
        return [each for goal in nearest if (each := sim.extend(scenario, route, Square(*goal), name)) is not None]


def split_into_turns(encounter: Encounter, turns: list[Turn]) -> Route:
    """The same steps, with those that no longer fit in their turn carried into the next."""
    fitted: list[Turn] = []
    stance, waiting = encounter.start, list(turns)
    while waiting:
        words, steps = waiting.pop(0)
        for kept in range(len(steps), -1, -1):
            script, turn, last = (
                Script(encounter, stance, len(fitted)),
                Turn(words, steps[:kept]),
                not (waiting or steps[kept:]),
            )
            try:
                script.open(turn, last)
                script.take(turn.steps)
                script.close(last)
                break
            except IllegalRoute:
                if kept <= 1:
                    raise
        fitted.append(turn)
        stance = script.stance
        if steps[kept:]:
            following = waiting.pop(0).steps if waiting and not waiting[0].words else ()
            waiting.insert(0, Turn((), steps[kept:] + following))
    return Route(tuple(fitted))
