"""What the mover can do in this turn: the best way to each thing that a player might want."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sim.board.square import Square
from sim.errors import BadInput, IllegalRoute
from sim.model.creatures import Goal
from sim.model.route import Route, Turn
from sim.model.rules import WAIT
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.play.exact import Harmless
from sim.play.start import Start, starts_after
from sim.play.timeline import Timeline
from sim.search.answers import Afterwards, Plan
from sim.search.figures import priced
from sim.search.objective import UNHURT, survival
from sim.search.one_turn import Choice, OneTurn
from sim.search.planner import Planner
from sim.search.routes import BUDGET, SAME_ODDS, timeline_of, verify
from sim.search.turns import TurnSearch

_FOR_THE_GOAL = BUDGET * 0.4  # a player is waiting


@dataclass(frozen=True)
class Option:
    """One turn. Its `plan` has the figures that `odds` gives for that route, with `aim` as the goal."""

    aim: Goal
    plan: Plan
    kind: str = ""  # of turn, as the game names it: "5-foot step", "double", "charge"...
    left: str = ""  # of the turn's actions
    towards: Goal | None = None  # the mover's own goal, if this is its way there...
    then: Route = field(default_factory=Route)  # ...and the turns that follow, if all goes well
    is_there: bool = False  # the mover begins the turn where `aim` would have it
    optimal: bool = True  # false if that way is not proven best
    charge: "Option | None" = None  # to the same end, where this is not one

    @property
    def route(self) -> Route:
        return self.plan.route or Route()

    @property
    def unhurt(self) -> float:
        return self.plan.unhurt

    @property
    def afterwards(self) -> Afterwards:
        return self.plan.afterwards

    @property
    def whole_round(self) -> float:
        """The chance of coming through this turn and the foes' turns unhurt."""
        return self.unhurt * self.afterwards.unhurt

    @property
    def end(self) -> Square | None:
        return self.plan.steps[-1].square if self.plan.steps else self.plan.start

    def as_json(self) -> dict[str, Any]:
        figures = self.plan.as_json()
        return {
            "aim": str(self.aim),
            **{key: figures[key] for key in ("route", "unhurt", "afterwards", "checks", "outcomes")},
            "left": self.left,
            **({"towards": str(self.towards), "then": str(self.then)} if self.towards else {}),
            **({} if self.optimal else {"optimal": False}),
            **({"charge": self.charge.as_json()} if self.charge else {}),
        }


@dataclass(frozen=True)
class Menu:
    mover: str
    options: tuple[Option, ...]  # the best first
    why_not_goal: str = ""  # if none of them leads to the mover's own goal
    is_safe: bool = False  # nothing can hurt the mover in this round if it stays put

    def as_json(self) -> dict[str, Any]:
        why_not = {"why_not_goal": self.why_not_goal} if self.why_not_goal else {}
        return {"mover": self.mover, "options": [option.as_json() for option in self.options], **why_not}


def menu(scenario: Scenario, mover: str | None, after: Route, rolls: Sequence[int]) -> Menu:
    planner = Planner(scenario, mover, after, rolls, budget=_FOR_THE_GOAL)
    if ending := planner.starts[0].ending:
        return Menu(planner.encounter.mover.name, (), f"the attempt is over: {ending}")
    maker = _Maker(planner, after, rolls)
    options, (own, why_not) = list(maker.options()), maker.for_the_goal()
    if own:
        # A goal that the plan gains in this turn is listed once, by the safest way.
        same = next((each for each in options if not own.then.turns and _gains(each, own.aim)), None)
        options = [replace(same, towards=own.towards) if same else own, *(each for each in options if each is not same)]
    options.sort(key=lambda option: (-round(option.whole_round, 9), -round(option.unhurt, 9)))
    return Menu(planner.encounter.mover.name, tuple(options), why_not, maker.is_safe)


def _gains(option: Option, goal: Goal) -> bool:
    aim = option.aim.model_copy(update={"act": goal.act and bool(option.left or option.aim.foe)})
    return str(aim).casefold() == str(goal).casefold()


class _Maker:
    def __init__(self, planner: Planner, after: Route, rolls: Sequence[int]) -> None:
        self.planner, self.encounter, self.after, self.rolls = planner, planner.encounter, after, rolls
        foes, at = self.encounter.foes, (self.encounter.mover.at,)
        # A mover with no reach attacks from inside a foe's space, where no other turn may end.
        self.has_reach = not self.encounter.mover.attacks_from_within
        acting = Goal(attack=foes[0].name) if foes and self.has_reach else Goal(squares=at, act=True)
        self.turns = self._turns(self.encounter.with_goal(acting))
        self.is_safe = self.turns[0].is_safe_here()

    def _turns(self, acting: Encounter) -> list[OneTurn]:
        tables = self.planner.routes().search.tables
        turns = [OneTurn(TurnSearch(acting, UNHURT, tables=tables), self._starts(acting))]
        if tables.met_certain_harm:  # what cannot be done unhurt is done at the least risk
            turns.append(OneTurn(TurnSearch(acting, survival(self.planner.starts[0].downed_at)), self._starts(acting)))
        return turns

    def _starts(self, aiming: Encounter) -> list[Start]:
        first = self.planner.starts[0]
        if first.begun is None:
            return [replace(first, encounter=aiming)]
        return starts_after(aiming, self.after, self.rolls)

    def options(self) -> Iterator[Option]:
        encounter = self.encounter
        for verb in ("flank", "attack") if encounter.scenario.allies else ("attack",):
            for foe in encounter.foes:
                yield from self._to(Goal.model_validate({verb: foe.name}))
        for ally in encounter.scenario.allies:
            plain = list(self._to(Goal(reach=ally.name)))
            yield from plain
            if plain and not plain[0].left:
                yield from self._to(Goal(reach=ally.name, act=True))
        own = encounter.mover.goal
        if own.squares:  # in this turn, though the plan may take longer
            yield from self._to(own)
        choice = next(filter(None, (each.away() for each in self.turns)), None)
        if choice and (own.away or encounter.foes or not self.is_safe):
            # A turn with no word and no step is legal only before an attack.
            waits = choice.route.turns == (Turn(),) and self.planner.starts[0].begun is None
            route = Route((Turn((WAIT,)),)) if waits else choice.route
            yield replace(self._option(Goal(away=True), route, choice), towards=own if own.away else None)

    def _to(self, goal: Goal) -> Iterator[Option]:
        aiming = self.encounter.with_goal(goal)
        is_held = bool(self.planner.starts[0].state.mover.stance.conditions)  # so perhaps it can attack only one foe
        turns = self._turns(aiming) if goal.foe and (is_held or not self.has_reach) else self.turns
        if choices := next(filter(None, (each.to_goal(aiming) for each in turns)), None):
            best, *charges = (self._option(goal, choice.route, choice, aiming) for choice in choices)
            yield replace(best, charge=charges[0]) if charges else best

    def for_the_goal(self) -> tuple[Option | None, str]:
        """The first turn of the plan."""
        planner, goal = self.planner, self.encounter.mover.goal
        if goal.away:
            return None, ""
        best = planner.best_odds("best", _FOR_THE_GOAL, patient=False)
        top, upper_bound = best.top, best.upper_bound
        if not top and upper_bound is not None:
            return None, "the short search had to stop, though a whole plan may find one"
        plan = None if top else planner.plan()  # there may be a way that is sure to hurt
        route = top.route if top else plan and plan.route
        if not route or not route.turns:
            return None, plan.why_not if plan else ""
        first, then = Route(route.turns[:1]), Route(route.turns[1:])
        aim = goal
        if then.turns and goal.keeps_action:  # under that goal, a route of this one turn would be read as its last
            aim = Goal(squares=(first.entered[-1].square if first.entered else planner.starts[0].square,))
        return replace(self._option(aim, first), towards=goal, then=then, optimal=upper_bound is None), ""

    def _option(self, aim: Goal, route: Route, choice: Choice | None = None, aiming: Encounter | None = None) -> Option:
        aiming = aiming or self.encounter.with_goal(aim)
        try:
            start, timeline = timeline_of(starts := self._starts(aiming), route)
        except BadInput:  # the turn, or what the dice show of it, is legal only if it leaves an action
            aim = aim.model_copy(update={"act": True})
            aiming = self.encounter.with_goal(aim)
            start, timeline = timeline_of(starts := self._starts(aiming), route)
        blank = Plan(aiming.scenario, aiming.mover.name, None, start=start.square, so_far=start.events)
        plan = priced(blank, start, timeline)
        if choice and len(self.turns) == 1 and abs(plan.unhurt - choice.unhurt) > SAME_ODDS:
            verify(starts, route, choice.unhurt)
        acting = (
            timeline if aim.keeps_action else None if choice and not choice.keeps_action else self._acting(aim, plan)
        )
        move = (acting or timeline).last_move
        assert move
        keeps = acting and not move.kind.is_attack
        unspent = move.kind._replace(reserve=move.reserve)
        left = self.encounter.rules.actions_left(move.words, unspent, len(move.steps)) if keeps else ""
        is_there = bool(aiming.around(start.state).goal[aiming.board.number(start.square)])
        return Option(aim, plan, move.kind.name, left, is_there=is_there)

    def _acting(self, aim: Goal, plan: Plan) -> Timeline | None:
        """The route, made so as to leave an action, if that is just as safe."""
        acting = self.encounter.with_goal(aim.model_copy(update={"act": True}))
        try:
            start, timeline = timeline_of(self._starts(acting), plan.route or Route())
        except IllegalRoute:
            return None
        return timeline if Harmless(timeline.moments, start.memories).unhurt > plan.unhurt - SAME_ODDS else None
