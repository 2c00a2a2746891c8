"""A route of the user's own: waypoints, with the safest way between them, and steps marked by hand."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

import sim
from sim.board.square import Square
from sim.errors import BadInput, IllegalRoute
from sim.model.hazards import CAREFUL
from sim.model.route import PARTWAY, Route, Step, Turn
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.play.move import Move
from sim.play.timeline import Timeline
from sim.search.answers import Plan
from sim.search.waypoints import through
from sim.window.rewording import label_of
from sim.window.state.answers import Answers
from sim.window.state.worker import Job


@dataclass(frozen=True)
class OwnRoute:
    waypoints: tuple[Square, ...] = ()
    marked: tuple[Step, ...] = ()
    base: Route | None = None  # the route that was marked, until a waypoint changes it
    stops: frozenset[Square] = frozenset()  # the waypoints on which a turn ends
    earlier: "OwnRoute | None" = field(default=None, compare=False, repr=False)  # before the last change

    def _with_waypoints(self, waypoints: Sequence[Square], stops: frozenset[Square]) -> "OwnRoute | None":
        """None if nothing is then left."""
        changed = OwnRoute(tuple(waypoints), self.marked, None, stops.intersection(waypoints), self._or_none)
        return changed._or_none

    @property
    def _or_none(self) -> "OwnRoute | None":
        return self if self.waypoints or self.marked else None

    def toggling(self, waypoint: Square) -> "OwnRoute | None":
        """With the waypoint added, or taken away."""
        others = [square for square in self.waypoints if square != waypoint]
        return self._with_waypoints(others if waypoint in self.waypoints else [*others, waypoint], self.stops)

    def toggling_stop(self, square: Square, plan: Plan | None) -> "OwnRoute | None":
        """With a turn ending on the square, or no longer. A step of the plan keeps its place among the waypoints."""
        waypoints, passed = list(self.waypoints), [step.square for step in plan.steps] if plan else []
        if square not in waypoints:
            before = passed[: passed.index(square)] if square in passed else waypoints
            waypoints.insert(len(list(takewhile(before.__contains__, waypoints))), square)
        return self._with_waypoints(waypoints, self.stops ^ {square})

    def ways_to_enter(self, square: Square, plan: Plan) -> dict[str, "OwnRoute"]:
        """If the plan steps into the square: this route with each of the game's marks put on that step or taken off.

        In a game of several actions, the step can also begin each of those.
        """
        step = next((step for step in plan.route.entered if step.square == square), None) if plan.route else None
        if step is None:
            return {}
        rules, ways = plan.scenario.ruleset.rules, {f"Walk into {square}": Step(square)}
        for mark in (*rules.marks, *[CAREFUL] * plan.scenario.board[square].is_hazard):
            # "tumble" and "fast-tumble" are two ways of doing one thing.
            others = tuple(each for each in step.marks if each.split("-")[-1] != mark.split("-")[-1])
            name = label_of(mark)
            ways |= {f"✓ {name}": Step(square, others)} if mark in step.marks else {name: Step(square, (*others, mark))}
        ways |= {f"Begin a {rules.name_of(action)}": step._replace(action=action) for action in rules.actions}
        kept, base = [each for each in self.marked if each.square != square], self.base or plan.route
        return {
            name: replace(self, marked=(*kept, way), base=base, earlier=self._or_none) for name, way in ways.items()
        }

    def odds_job(self, answers: Answers) -> Job[Plan]:
        def work() -> Plan:
            if answers.after.turns:
                raise BadInput("A route of your own starts with a turn. Finish this one at the Table, or press Esc.")
            return self.price(answers.scenario, answers.mover)

        return answers.played(self, "odds", work)

    def price(self, scenario: Scenario, mover: str | None) -> Plan:
        encounter, marked = Encounter(scenario, mover), {step.square: step for step in self.marked}
        route = self.base or self._route(scenario, mover)
        turns = [
            Turn(words, tuple(step if PARTWAY in step.marks else marked.get(step.square, step) for step in steps))
            for words, steps in (_action_on_its_step(encounter, turn) for turn in route.turns)
        ]
        chosen = [step.square for step in self.marked if step.action]
        return sim.odds(scenario, split_into_turns(encounter, turns, self.stops, chosen), mover)

    def _route(self, scenario: Scenario, mover: str | None) -> Route:
        """Found from one end of a turn to the next, since the foes answer each."""
        route = Route()
        via: list[Square] = []
        for square in self.waypoints:
            if square in self.stops:
                # Where it is the goal too, that turn is the last, and may be a charge or have to leave an action.
                whole = through(scenario, route, [*via, square], mover) if square == self.waypoints[-1] else None
                if whole and whole.entered and whole.entered[-1].square == square:
                    return whole
                leg = through(scenario.with_mover(mover, goal=square), route, via)
                if leg is None:
                    raise _stranded(scenario, mover, via, f"No turn can end on {square}. Click it to remove it.")
                route, via = Route((*leg.turns, Turn())), []
            else:
                via.append(square)
        if (whole := through(scenario, route, via, mover)) is None:
            raise _stranded(scenario, mover, via, "No route goes on from your last waypoint to the goal.")
        return whole


def _stranded(scenario: Scenario, mover: str | None, via: list[Square], otherwise: str) -> BadInput:
    for square in via:
        if not through(scenario.with_mover(mover, goal=square), Route(), []):
            return BadInput(f"No route reaches your waypoint at {square}. Click it to remove it.")
    return BadInput(otherwise)


def _action_on_its_step(encounter: Encounter, turn: Turn) -> Turn:
    """A turn's first action is written among its words, where it would not follow its step into another turn."""
    words, steps = turn
    if not (steps and words and words[-1] in encounter.rules.actions):
        return turn
    return Turn(words[:-1], (steps[0]._replace(action=words[-1]), *steps[1:]))


def _with_actions(timeline: Timeline, turn: Turn, chosen: Collection[Square]) -> Turn:
    """With a new action wherever a step needs one. A step keeps its own if that will do, or if it is `chosen`."""
    encounter, state, steps = timeline.encounter, timeline.state, list(turn.steps)
    if not (encounter.rules.actions and steps):
        return turn
    for place, step in enumerate(turn.steps):
        for action in (step.action,) if step.square in chosen else (step.action, "", *encounter.rules.actions):
            with suppress(IllegalRoute):
                kind = Move.kinds(encounter, state, Turn(turn.words), last=False)[0]
                tried = step._replace(action=action)
                Move(encounter, state, timeline.turns, turn.words, kind, last=False).take([*steps[:place], tried])
                steps[place] = tried
                break
        else:
            break
    return turn._replace(steps=tuple(steps))


def _as_written(words: tuple[str, ...], steps: tuple[Step, ...]) -> Turn:
    if not (steps and steps[0].action):
        return Turn(words, steps)
    return Turn((*words, steps[0].action), (steps[0]._replace(action=""), *steps[1:]))


def split_into_turns(
    encounter: Encounter, turns: list[Turn], stops: Collection[Square] = (), chosen: Collection[Square] = ()
) -> Route:
    """The same steps, with those that no longer fit in their turn carried into the next."""
    timeline, waiting = Timeline(encounter), list(turns)
    while waiting:
        words, steps = _with_actions(timeline, waiting.pop(0), chosen)
        for kept in range(len(steps), -1, -1):
            try:
                timeline.add([_as_written(words, steps[:kept])], ends_route=not (waiting or steps[kept:]))
                break
            except IllegalRoute:
                if kept <= 1:
                    raise
        if steps[kept:]:
            joins = waiting and not waiting[0].words and steps[-1].square not in stops
            following = waiting.pop(0).steps if joins else ()
            # The carried steps begin a plain move only where they now have to.
            plain = encounter.rules.actions[:1]
            carried = (
                step._replace(action="") if step.action in plain and step.square not in chosen else step
                for step in steps[kept:] + following
            )
            waiting.insert(0, Turn((), tuple(carried)))
    return Route(tuple(timeline.played))
