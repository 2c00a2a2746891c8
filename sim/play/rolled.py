"""Real dice: thrown from a seed, or typed in from the table."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

from sim.board.square import Square
from sim.chance.dice import Dice
from sim.chance.die import Die, Roll
from sim.errors import BadInput, MissingRoll
from sim.model.events import Checked, Damaged, Ended, Event
from sim.model.roller import Harm, Roller
from sim.play.encounter import Encounter
from sim.play.moments import BLANK, Ending, Line, Memory, Moment
from sim.play.stage import NO_LIMIT
from sim.play.timeline import Aftermath, Timeline, aftermath, ended


class RealDice(Roller):
    """Each roll has one value, and what happened is kept."""

    def __init__(self, downed_at: int | None) -> None:
        self.downed_at = downed_at
        self.damage = 0
        self.events: list[Event] = []
        self.rolling_for: Square | None = None
        self.memories: dict[Hashable, Memory] = {}

    @abstractmethod
    def throw(self, die: Die, purpose: str) -> Roll: ...

    @abstractmethod
    def throw_damage(self, dice: Dice, purpose: str) -> int:
        """What the dice show together."""

    @property
    def is_down(self) -> bool:
        return self.downed_at is not None and self.damage >= self.downed_at

    def draw(self, die: Die, purpose: str, cuts: Iterable[int], held: Roll | None = None) -> Roll:
        return held or self.throw(die, purpose)

    def hurt(self, source: str, dice: Dice, at_least: int = 0) -> Harm:
        shown = self.throw_damage(dice, f"damage from {source}") if dice.sides else 0
        amount = max(dice.total(shown), at_least)
        self.damage += amount
        self.report(Damaged(source, dice, shown, amount, self.damage))
        return "unharmed" if not amount else "downed" if self.is_down else "hurt"

    def report(self, event: Event) -> None:
        if isinstance(event, Checked):
            event = replace(event, check=event.check._replace(square=self.rolling_for))
        self.events.append(event)

    def tally(self, name: str, amount: float = 1) -> None:
        pass

    def play(self, lines: Iterable[Line]) -> tuple[Moment, Ending] | None:
        """Play lines to their end, or to the moment that cuts the route short, which is reported."""
        for line in lines:
            if not isinstance(line, Moment):
                self.report(line)
                continue
            self.rolling_for = line.square
            memory, ending = line.trial.play(self, self.memories.get(line.group, BLANK), line.standing)
            if line.group is not None:
                self.memories[line.group] = memory
            if ending:
                self.report(ended(line, ending, self.damage))
                return line, ending
        return None

    def play_on(self, encounter: Encounter, planned: Aftermath, limit: int = NO_LIMIT) -> Aftermath | None:
        """Play to the start of the mover's next turn, whatever goes wrong. None if it cannot go on."""
        while stop := self.play(planned.lines):
            if self.is_down or not (instead := aftermath(encounter, *stop, limit)):
                return None
            planned = instead
        return planned

    def attempt(self, timeline: Timeline) -> list[Event]:
        if not self.play(timeline.lines):
            self.report(Ended("arrived", timeline.state.mover.square, self.damage))
        return self.events


class SeededDice(RealDice):
    def __init__(self, downed_at: int | None, random: Random) -> None:
        super().__init__(downed_at)
        self.random = random

    def throw(self, die: Die, purpose: str) -> Roll:
        return die.draw(self.random)

    def throw_damage(self, dice: Dice, purpose: str) -> int:
        return dice.roll(self.random)


class TypedDice(RealDice):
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
