"""How a turn's actions are spent and who can react, in games that name those."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.briefing.lines import Line
from sim.model.events import Attacked, TurnBegan
from sim.model.route import Step, Turn
from sim.model.rules import WAIT, Setting
from sim.model.scenario import Scenario
from sim.model.state import REACTED, Stance
from sim.search.answers import Plan
from sim.wording import counted, joined


class Action(NamedTuple):
    name: str  # empty for steps that take no action of their own, or go on with one that has begun
    steps: tuple[Step, ...] = ()


def actions_of(plan: Plan, turn: Turn) -> list[Action]:
    """In the order of play."""
    rules = plan.scenario.ruleset.rules
    found = [Action(name) for word in turn.words if word != WAIT and (name := rules.name_of(word))]
    for place, step in enumerate(turn.steps):
        if step.action:
            found.append(Action(rules.name_of(step.action)))
        elif not place and set(turn.words).isdisjoint(rules.actions):
            has_begun = plan.route is not None and turn is plan.route.turns[0] and _has_begun(plan)
            found.append(Action(rules.name_of(rules.actions[0]) if rules.actions and not has_begun else ""))
        found[-1] = found[-1]._replace(steps=(*found[-1].steps, step))
    return found


def _has_begun(plan: Plan) -> bool:
    """Whether the route's first steps follow others with no break."""
    begun = [event.turn for event in plan.so_far if isinstance(event, TurnBegan)]
    return bool(begun and plan.steps) and begun[-1] == plan.steps[0].turn and not plan.cut_short


def left_of_turn(scenario: Scenario, mover: str, stance: Stance) -> str:
    return scenario.ruleset.rules(scenario.mover(mover), Setting(scenario.options)).left_of_turn(stance)


def going_on(plan: Plan) -> str:
    """What a failure has left of the turn, if the plan begins with that."""
    if not plan.cut_short:
        return ""
    left = left_of_turn(plan.scenario, plan.mover, plan.cut_short.mover.stance)
    if left == counted(0, "action"):
        return "no action is left, but the foes have yet to act"
    return f"the turn goes on, with {left} left"


def reactions(plan: Plan) -> str:
    """Nothing, if every foe can react as usual."""
    rules, spent = plan.scenario.ruleset.rules, _have_reacted(plan)
    told = [f"{joined(spent)} {'has' if len(spent) == 1 else 'have'} reacted in this turn"] * bool(spent)
    if rules.reaction and (foes := [foe for foe in plan.scenario.foes if foe.threatens and foe.name not in spent]):
        able = [foe.name for foe in foes if rules.has_reaction(foe)]
        if able:
            told.append(f"{joined(able)} can make a {rules.reaction}")
        if len(able) < len(foes):
            told.append(f"no {'other ' * bool(told)}foe can" + f" make a {rules.reaction}" * (not able))
    return "; ".join(told)


def _have_reacted(plan: Plan) -> list[str]:
    if plan.cut_short:
        tokens = zip(plan.scenario.foes, plan.cut_short.foes, strict=True)
        return [foe.name for foe, token in tokens if REACTED in token.stance.conditions]
    if not (plan.scenario.ruleset.rules.goes_on and _has_begun(plan)):
        return []
    turn, progress = plan.steps[0].turn, plan.scenario.progress
    began = next(
        place for place, event in enumerate(plan.so_far) if isinstance(event, TurnBegan) and event.turn == turn
    )
    earlier = [name for name, its in progress.climbs.items() if REACTED in its] if progress and turn == 1 else []
    return list(dict.fromkeys((*earlier, *(each.foe for each in plan.so_far[began:] if isinstance(each, Attacked)))))


def lines(plan: Plan) -> Iterator[Line]:
    if text := going_on(plan):
        yield Line("Not over", text)
    if text := reactions(plan):
        yield Line("Reactions", text)
