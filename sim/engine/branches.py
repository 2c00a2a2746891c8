"""Every way that one beat can go."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from sim.chance.dice import Dice
from sim.chance.die import Die, Roll
from sim.engine.script import Cue
from sim.model.events import Event
from sim.model.table import RouteEnds, Table

T = TypeVar("T")


class Wound(NamedTuple):
    """Damage above 0, still to be rolled, and whether this is the branch in which it downs the mover."""

    dice: Dice
    at_least: int
    downs: bool


class Branch(NamedTuple):
    wounds: tuple[Wound, ...]
    tallies: tuple[tuple[str, float], ...]
    result: Any  # the slot's new memory, or a RouteEnds


def branches(cue: Cue, memory: Any) -> dict[Branch, float]:
    """Play the beat again and again, choosing differently each time. A wound's own chances are left to the caller."""
    if memory not in cue.branches:
        chances: dict[Branch, float] = defaultdict(float)
        unexplored: list[tuple[int, ...]] = [()]
        while unexplored:
            table = _Chooser(unexplored.pop(), unexplored)
            try:
                result = cue.beat.play(table, memory)
            except RouteEnds as ending:
                result = ending.with_traceback(None)
            chances[Branch(table.wounds, table.tallies, result)] += table.chance
        cue.branches[memory] = chances
    return cue.branches[memory]  # type: ignore[no-any-return]


class _Chooser(Table):
    """Follows `choices`, then takes each first option and notes the others as unexplored."""

    def __init__(self, choices: tuple[int, ...], unexplored: list[tuple[int, ...]]) -> None:
        self.choices, self.unexplored = choices, unexplored
        self.made = 0
        self.chance = 1.0
        self.wounds: tuple[Wound, ...] = ()
        self.tallies: tuple[tuple[str, float], ...] = ()

    def _choose(self, options: Sequence[tuple[T, float]]) -> T:
        if self.made == len(self.choices):
            self.unexplored += [(*self.choices, other) for other in range(1, len(options))]
            self.choices += (0,)
        option, chance = options[self.choices[self.made]]
        self.made += 1
        self.chance *= chance
        return option

    def draw(self, die: Die, purpose: str, cuts: Iterable[int], held: Roll | None = None) -> Roll:
        return self._choose(die.split(held or die.anything, cuts))

    def hurt(self, source: str, dice: Dice, at_least: int = 0) -> Literal["unharmed", "hurt", "downed"]:
        chances = dice.distribution(at_least)
        options: list[tuple[Literal["unharmed", "hurt", "downed"], float]] = []
        if chances[0]:
            options.append(("unharmed", float(chances[0])))
        if len(chances) > 1:
            options += [("hurt", 1.0), ("downed", 1.0)]
        result = self._choose(options)
        if result != "unharmed":
            self.wounds += (Wound(dice, at_least, result == "downed"),)
        return result

    def report(self, event: Event) -> None:
        pass

    def tally(self, name: str, amount: float = 1) -> None:
        self.tallies += ((name, amount),)
