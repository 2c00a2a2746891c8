"""One attempt, with real dice: thrown from a seed, or typed in from the table."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, Literal, NamedTuple

from sim.chance.dice import Dice
from sim.chance.die import Die, Roll
from sim.engine.script import Cue, Script
from sim.errors import BadInput
from sim.model.events import Damaged, Ended, Event
from sim.model.table import RouteEnds, Table


class Stop(NamedTuple):
    """How and where a route ended short."""

    cue: Cue
    ending: RouteEnds


class RealTable(Table):
    """A table on which each roll has one value, and which keeps what happened."""

    def __init__(self, downed_at: int | None) -> None:
        self.downed_at = downed_at
        self.damage = 0
        self.events: list[Event] = []
        self.memory: dict[Hashable, Any] = {}

    @abstractmethod
    def throw(self, die: Die, purpose: str) -> Roll: ...

    @abstractmethod
    def throw_damage(self, dice: Dice, purpose: str) -> int:
        """What the dice show together."""

    def draw(self, die: Die, purpose: str, cuts: Iterable[int], held: Roll | None = None) -> Roll:
        return held or self.throw(die, purpose)

    def hurt(self, source: str, dice: Dice, at_least: int = 0) -> Literal["unharmed", "hurt", "downed"]:
        shown = self.throw_damage(dice, f"damage from {source}") if dice.sides else 0
        amount = max(shown + dice.bonus, at_least)
        self.damage += amount
        self.report(Damaged(source, dice, shown, amount, self.damage))
        if not amount:
            return "unharmed"
        return "downed" if self.downed_at is not None and self.damage >= self.downed_at else "hurt"

    def report(self, event: Event) -> None:
        self.events.append(event)

    def tally(self, name: str, amount: float = 1) -> None:
        pass

    def play(self, lines: Iterable[Cue | Event]) -> Stop | None:
        """Play lines of a script, to their end or to the beat that ends the route, which is reported."""
        for line in lines:
            if not isinstance(line, Cue):
                self.report(line)
                continue
            try:
                self.memory[line.slot] = line.beat.play(self, self.memory.get(line.slot))
            except RouteEnds as ending:
                where = line.refuge.square if ending.is_setback else line.standing
                self.report(Ended(ending.outcome, ending.square or where, self.damage))
                return Stop(line, ending)
        return None

    def play_on(self, lines: Iterable[Cue | Event]) -> Stop | None:
        """As `play`, but after a stall or a block the foes attack as they do at any turn's end."""
        stop = self.play(lines)
        if stop and stop.ending.is_setback:
            return self.play(stop.cue.aftermath(stop.ending)) or stop
        return stop

    def attempt(self, script: Script) -> list[Event]:
        if not self.play(script.lines):
            self.report(Ended("arrived", script.stance.square, self.damage))
        return self.events


class SeededTable(RealTable):
    def __init__(self, downed_at: int | None, random: Random) -> None:
        super().__init__(downed_at)
        self.random = random

    def throw(self, die: Die, purpose: str) -> Roll:
        return die.draw(self.random)

    def throw_damage(self, dice: Dice, purpose: str) -> int:
        return dice.roll(self.random)


class MissingRoll(BadInput):
    """The dice typed in do not go far enough. `purpose` and `dice` name the next roll, and `chances` has its values."""

    def __init__(self, place: int, purpose: str, dice: str, chances: Mapping[int, float]) -> None:
        super().__init__(f"rolls: roll {place} is missing: {purpose} ({dice})")
        self.purpose, self.dice, self.chances = purpose, dice, chances
        self.low, self.high = min(chances), max(chances)


class TypedTable(RealTable):
    """Takes the dice that really fell. Damage dice are typed as their sum, without the bonus."""

    def __init__(self, downed_at: int | None, rolls: Sequence[int]) -> None:
        super().__init__(downed_at)
        self.rolls = rolls
        self.used = 0

    def _next(self, purpose: str, dice: str, chances: Mapping[int, float]) -> int:
        if self.used == len(self.rolls):
            raise MissingRoll(self.used + 1, purpose, dice, chances)
        value = self.rolls[self.used]
        self.used += 1
        if value not in chances:
            has_gaps = len(chances) <= max(chances) - min(chances)
            values = ", ".join(map(str, chances)) if has_gaps else f"{min(chances)} to {max(chances)}"
            raise BadInput(
                f"rolls: roll {self.used} is for {purpose} ({dice}), which cannot show {value}, only {values}"
            )
        return value

    def throw(self, die: Die, purpose: str) -> Roll:
        total = sum(die.weights.values())
        value = self._next(purpose, str(die), {face: ways / total for face, ways in die.weights.items()})
        return Roll(value, value, (value,))

    def throw_damage(self, dice: Dice, purpose: str) -> int:
        name = f"{Dice(dice.sides)}, without the {dice.bonus:+}" if dice.bonus else str(dice)
        chances = enumerate(Dice(dice.sides).distribution().tolist())
        return self._next(purpose, name, {total: chance for total, chance in chances if chance})
