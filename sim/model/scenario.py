"""A map, the creatures on it, and the rules of the table."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from sim.board.board import Board
from sim.errors import BadInput, suggest
from sim.model.creatures import Ally, Creature, Foe, Mover
from sim.model.expect import Expect
from sim.model.movement import DiagonalRule, Pace
from sim.model.ruleset import Ruleset
from sim.model.values import Record
from sim.wording import naming

Foes = Literal["chase", "hold"]
Named = TypeVar("Named", bound=Creature)


@dataclass(frozen=True)
class Scenario:
    ruleset: Ruleset
    options: Record  # the ruleset's own table, such as [house]
    board: Board
    movers: tuple[Mover, ...] = ()
    foes: tuple[Foe, ...] = ()
    allies: tuple[Ally, ...] = ()
    pace: Pace = "double"
    turns: int | None = None
    diagonals: DiagonalRule = "5-10-5"
    expectations: tuple[Expect, ...] = ()
    name: str = "scenario"  # of its file
    title: str = ""
    description: str = ""
    foes_do: Foes = "chase"  # the file's key `foes`

    @property
    def creatures(self) -> tuple[Creature, ...]:
        return (*self.movers, *self.foes, *self.allies)

    def mover(self, name: str | None = None) -> Mover:
        """The mover of that name, or the first."""
        if not self.movers:
            raise BadInput("there is no [[mover]] to plan for")
        return self.movers[0] if name is None else _named(self.movers, name, "mover")

    def foe(self, name: str) -> Foe:
        return _named(self.foes, name, "foe")

    def friend(self, name: str) -> Ally:
        """An ally, or a mover as one."""
        return _named((*self.allies, *(mover.as_ally for mover in self.movers)), name, "ally or mover")

    def alone(self, name: str | None = None) -> "Scenario":
        """With that mover alone, and the rest of its party as allies. Movers that share a square are alternatives."""
        mover = self.mover(name)
        if len(self.movers) == 1:
            return self
        party, taken = list(self.allies), set(mover.space)
        for other in self.movers:
            if taken.isdisjoint(other.space) and all(square in self.board for square in other.space):
                party.append(other.as_ally)
                taken.update(other.space)
        return replace(self, movers=(mover,), allies=tuple(party))

    def with_foes(self, foes_do: Foes | None) -> "Scenario":
        """With the foes told to chase or to hold. If that is a change, what the file expects no longer applies."""
        return (
            self if foes_do in (None, self.foes_do) else replace(self, foes_do=foes_do or self.foes_do, expectations=())
        )

    def with_mover(self, name: str | None = None, /, **changes: Any) -> "Scenario":
        """This scenario with that mover `alone`, and any of its keys changed: `with_mover("Lidda", goal="K3")`."""
        mover = self.mover(name)
        with naming(mover.name):
            changed = mover.with_keys(**changes)
        for square in (changed.at, *changed.goal.squares):
            if square not in self.board:
                raise BadInput(f"{square} is off the map, which ends at {self.board.last_square}")
        return replace(self, movers=tuple(changed if each is mover else each for each in self.movers)).alone(
            changed.name
        )


def _named(creatures: tuple[Named, ...], name: str, role: str) -> Named:
    for creature in creatures:
        if creature.name.casefold() == name.strip().casefold():
            return creature
    raise BadInput(f"there is no {role} named {name!r}; {suggest(name, (each.name for each in creatures))}")
