"""A map, the creatures on it, and the rules of the table."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from sim.board.board import Board
from sim.errors import BadInput, suggest
from sim.model.creatures import Ally, Creature, Foe, Mover
from sim.model.expect import Expect
from sim.model.movement import DiagonalRule, Pace
from sim.model.values import Record
from sim.wording import naming

if TYPE_CHECKING:
    from sim.model.ruleset import Encounter, Ruleset

Named = TypeVar("Named", bound=Creature)


@dataclass(frozen=True)
class Scenario:
    ruleset: "Ruleset"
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

    def mover(self, name: str | None = None) -> Mover:
        """The mover of that name, or the first."""
        if not self.movers:
            raise BadInput("there is no [[mover]] to plan for")
        return self.movers[0] if name is None else _named(self.movers, name, "mover")

    def foe(self, name: str) -> Foe:
        return _named(self.foes, name, "foe")

    def encounter(self, mover: str | None = None) -> "Encounter":
        return self.ruleset.encounter(self, self.mover(mover))

    def with_mover(self, name: str | None = None, /, **changes: Any) -> "Scenario":
        """This scenario with that mover alone, and any of its keys changed: `with_mover("Lidda", goal="K3")`."""
        mover = self.mover(name)
        with naming(mover.name):
            changed = mover.with_keys(**changes)
        for square in (changed.at, *changed.goal.squares):
            if square not in self.board:
                raise BadInput(f"{square} is off the map, which ends at {self.board.last_square}")
        return replace(self, movers=(changed,))


def _named(creatures: tuple[Named, ...], name: str, role: str) -> Named:
    for creature in creatures:
        if creature.name.casefold() == name.strip().casefold():
            return creature
    raise BadInput(f"there is no {role} named {name!r}; {suggest(name, (each.name for each in creatures))}")
