"""What the mover can do in this turn, in a player's words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from sim.briefing import unproven
from sim.briefing.actions import Action, actions_of, going_on, left_of_turn, reactions
from sim.briefing.lines import Tone
from sim.chance.percent import percent
from sim.model.check import Check
from sim.model.route import Step
from sim.model.rules import WAIT
from sim.search.answers import Exposure
from sim.search.menu import Menu, Option
from sim.wording import counted, joined, sentence

_KINDS = {"double": "double move", "smallest move": "full-round step", "step through a door": "move", "": "move"}
_MANNERS = ("run", "evade", "disengage")  # words that name a turn where its kind has no name
_MOST_NAMED = 3
_SAFE, _RISKY = 0.75, 0.25  # chances of coming through the whole round unhurt


class Entry(NamedTuple):
    """One option. A text with nothing to say is empty."""

    option: Option
    title: str  # "Flank Troll"
    how: str  # "by a 5-foot step"
    by: str  # "5-foot step", or the actions as the game names them: "Dash, Disengage"
    end: str  # the square where the turn ends
    squares: str  # the route, as `odds` takes it
    path: str  # and as it is read out: "I6, tumble J5 K4, then L3"
    rolls: str  # "tumble past Worg, roll 7+"
    left: str  # "a standard action"
    unhurt: str  # the chance, in this turn
    danger: str  # of a fall or of being downed, in this turn
    threats: str  # who can attack once the foes have moved: "Troll ×3 and Worg"
    whole_round: str  # the chance of coming through both unhurt
    tone: Tone

    @property
    def afterwards(self) -> str:
        """The foes' round, for a mover that ended its turn unhurt."""
        if not self.threats:
            return "nothing can attack"
        unhurt, downed, fell, _ = self.option.afterwards
        ends = {"downed": downed, "falls": fell}
        odds = (f"unhurt {percent(unhurt)}", *(f"{name} {percent(chance)}" for name, chance in ends.items() if chance))
        return f"{self.threats}: {', '.join(odds)}"


def entries(menu: Menu) -> list[Entry]:
    """The best first, with a charge after the move that it could replace.

    A flank speaks for an attack by the same route, and a mover that is safe where it stands need not get away.
    """
    flanks = {(each.aim.flank, each.route) for each in menu.options if each.aim.flank}
    options = (each for option in menu.options for each in (option, option.charge) if each)
    needed = (each for each in options if each.towards or not (each.aim.away and menu.is_safe))
    return [entry(each) for each in needed if (each.aim.attack, each.route) not in flanks]


def entry(option: Option) -> Entry:
    plan, whole = option.plan, option.whole_round
    actions = [action for turn in option.route.turns for action in actions_of(plan, turn)]
    names = [action.name for action in actions if action.name]
    return Entry(
        option,
        _title(option) + unproven.MARK * (not option.optimal),
        _how(option, names),
        ", ".join(_runs(names)) or _kind(option),
        str(option.end),
        str(option.route),
        _path(option, actions),
        "; ".join(_tallied(filter(None, map(_roll, plan.risks)))),
        _left(option),
        percent(option.unhurt),
        percent(plan.deadly) if plan.deadly else "",
        _threats(option.afterwards.attacks),
        percent(whole),
        "good" if whole >= _SAFE else "warning" if whole >= _RISKY else "bad",
    )


def no_way(menu: Menu) -> str:
    """Why no option leads to the mover's own goal."""
    return f"No way to the goal: {menu.why_not_goal}." if menu.why_not_goal else ""


def notes(menu: Menu) -> list[str]:
    """All that is said under the options."""
    is_proven = all(option.optimal for option in menu.options)
    doubt = f"{unproven.MARK} The search had to stop, so a better way there may exist." * (not is_proven)
    safe = f"{menu.mover} is safe for this round by staying put." * menu.is_safe
    facts = [tell(option.plan) for option in menu.options[:1] for tell in (going_on, reactions)]
    return list(filter(None, (*(f"{sentence(fact)}." for fact in facts if fact), no_way(menu), doubt, safe)))


def _title(option: Option) -> str:
    goal = option.towards if option.towards and option.then.turns else option.aim
    name = goal.foe or goal.reach
    place = name or (str(goal.squares[0]) if len(goal.squares) == 1 else "the goal")
    if option.then.turns:
        is_waiting = not option.route.steps and all(turn.words in ((), (WAIT,)) for turn in option.route.turns)
        return f"Towards {place}" if not is_waiting else f"Wait for {place}" if goal.foe else f"Wait, then {place}"
    if goal.away:
        return "Get away" if option.route.steps else "Stay put"
    if option.is_there and not goal.foe:
        return f"Stay {'beside' if name else 'at'} {place}"
    return sentence(f"{goal.verb or 'reach'} {place}") + " and act" * goal.act


def _how(option: Option, actions: list[str]) -> str:
    if not option.route.steps:
        words = actions or [word for turn in option.route.turns for word in turn.words if word != WAIT]
        return f"{joined(words)}, " * bool(words) + "without moving"
    if actions:
        return f"with {joined(_runs(actions))}"
    kind = _kind(option)
    return f"by {'an' if kind[0] in 'aeiou' else 'a'} {kind}"


def _kind(option: Option) -> str:
    named = next((word for turn in option.route.turns for word in turn.words if word in _MANNERS), "")
    return _KINDS.get(option.kind or named, option.kind or named)


def _left(option: Option) -> str:
    """A mover that waits after a failure has only the actions that the failure left it."""
    plan = option.plan
    if option.left and option.kind == WAIT and plan.cut_short and plan.scenario.ruleset.rules.actions:
        return left_of_turn(plan.scenario, plan.mover, plan.cut_short.mover.stance)
    return option.left


def _path(option: Option, actions: list[Action]) -> str:
    if any(name and steps for name, steps in actions):
        return "; ".join(f"{name} {', '.join(_marked(steps))}".strip() for name, steps in actions)
    words = (word for turn in option.route.turns for word in turn.words if word not in (WAIT, "charge"))
    return ", ".join((*([name for name, _ in actions if name] or words), *_marked(option.route.steps)))


def _marked(steps: Iterable[Step]) -> Iterator[str]:
    marked = False
    for marks, alike in groupby(steps, lambda step: step.marks):
        yield " ".join((joined(marks) or "then" * marked, *(str(step.square) for step in alike))).strip()
        marked = bool(marks)


def _runs(names: list[str]) -> list[str]:
    """In their order, with repeats counted."""
    return [text for _, run in groupby(names) for text in _tallied(run)]


def _roll(risk: Check | Exposure) -> str:
    if isinstance(risk, Check):
        return f"{risk.title}, {risk.ask}" * (risk.odds < 1)
    return f"{risk.foe} attacks" if risk.foe else risk.warning


def _threats(attacks: tuple[Exposure, ...]) -> str:
    foes = [attack.foe or "the ground" for attack in attacks]
    if len(set(foes)) > _MOST_NAMED:
        return f"{counted(len(attacks), 'attack')} from {joined(dict.fromkeys(foes), most=_MOST_NAMED)}"
    return joined(_tallied(foes))


def _tallied(texts: Iterable[str]) -> list[str]:
    return [text + f" ×{count}" * (count > 1) for text, count in Counter(texts).items()]
