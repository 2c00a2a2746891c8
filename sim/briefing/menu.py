"""What the mover can do in this turn, in a player's words."""

from collections import Counter
from typing import NamedTuple

from sim.briefing.lines import Tone
from sim.chance.percent import percent
from sim.model.check import Check
from sim.model.rules import WAIT
from sim.search.answers import Exposure
from sim.search.menu import Menu, Option
from sim.wording import counted, joined, sentence

_KINDS = {"double": "double move", "smallest move": "full-round step", "step through a door": "move", "": "move"}
_MOST_NAMED = 3
_SAFE, _RISKY = 0.75, 0.25  # chances of coming through the whole round unhurt


class Entry(NamedTuple):
    """One option. A text with nothing to say is empty."""

    option: Option
    title: str  # "Flank Troll"
    how: str  # "by a 5-foot step"
    end: str  # the square where the turn ends
    squares: str  # the route, as `odds` takes it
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
    """The best first."""
    return [entry(option) for option in menu.options]


def entry(option: Option) -> Entry:
    plan, whole = option.plan, option.whole_round
    return Entry(
        option,
        _title(option),
        _how(option),
        str(option.end),
        str(option.route),
        "; ".join(dict.fromkeys(map(_roll, plan.risks))),
        option.left,
        percent(option.unhurt),
        percent(plan.deadly) if plan.deadly else "",
        _threats(option.afterwards.attacks),
        percent(whole),
        "good" if whole >= _SAFE else "warning" if whole >= _RISKY else "bad",
    )


def no_way(menu: Menu) -> str:
    """Why no option leads to the mover's own goal."""
    return f"No way to the goal: {menu.why_not_goal}." if menu.why_not_goal else ""


def _title(option: Option) -> str:
    goal = option.towards if option.towards and option.then.turns else option.aim
    name = goal.foe or goal.reach
    place = name or (str(goal.squares[0]) if len(goal.squares) == 1 else "the goal")
    if option.then.turns:
        return f"Towards {place}"
    if goal.away:
        return "Get away" if option.route.steps else "Stay put"
    return sentence(f"{goal.verb or 'reach'} {place}") + " and act" * goal.act


def _how(option: Option) -> str:
    if not option.route.steps:
        words = [word for turn in option.route.turns for word in turn.words if word != WAIT]
        return f"{joined(words)}, " * bool(words) + "without moving"
    return f"by a {_KINDS.get(option.kind, option.kind)}"


def _roll(risk: Check | Exposure) -> str:
    if isinstance(risk, Check):
        return f"{risk.title}, {risk.ask}"
    return f"{risk.foe} attacks" if risk.foe else risk.warning


def _threats(attacks: tuple[Exposure, ...]) -> str:
    counts = Counter(attack.foe or "the ground" for attack in attacks)
    if len(counts) > _MOST_NAMED:
        return f"{counted(len(attacks), 'attack')} from {joined(counts, most=_MOST_NAMED)}"
    return joined(name + f" ×{count}" * (count > 1) for name, count in counts.items())
