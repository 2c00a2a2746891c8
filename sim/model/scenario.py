"""A map, the creatures on it, and the rules of the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from sim.board.board import Board
from sim.board.square import Square
from sim.errors import BadInput, suggest
from sim.model.creatures import Ally, Creature, Foe, Mover
from sim.model.expect import Expect
from sim.model.movement import DiagonalRule, Pace
from sim.model.ruleset import Ruleset
from sim.model.state import DOWNED, Stance
from sim.model.values import Record
from sim.wording import naming

Foes = Literal["chase", "hold"]
Named = TypeVar("Named", bound=Creature)


@dataclass(frozen=True)
class Progress:
    """What a fight has done to creatures that their own keys cannot say, by name."""

    stances: Mapping[str, Stance] = field(default_factory=dict, hash=False)  # of movers
    damage: Mapping[str, int] = field(default_factory=dict, hash=False)  # that movers have taken
    posts: Mapping[str, Square] = field(default_factory=dict, hash=False)  # where foes began
    climbs: Mapping[str, frozenset[str]] = field(
        default_factory=dict, hash=False
    )  # foes' conditions: climbing, reacted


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
    progress: Progress | None = None  # once a fight has begun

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

    def stance_of(self, mover: Mover) -> Stance:
        return self.progress.stances.get(mover.name, mover.stance) if self.progress else mover.stance

    def damage_to(self, mover: Mover) -> int:
        return self.progress.damage.get(mover.name, 0) if self.progress else 0

    def is_down(self, mover: Mover) -> bool:
        return self.stance_of(mover) == DOWNED

    def post_of(self, foe: Foe) -> Square:
        return self.progress.posts.get(foe.name, foe.at) if self.progress else foe.at

    def alone(self, name: str | None = None) -> "Scenario":
        """With that mover alone, and the rest of its party as allies. Movers that share a square are alternatives.

        Any damage that the mover has taken comes off its hit points.
        """
        mover, progress = self.mover(name), self.progress
        if progress and progress.damage:
            mover, progress = mover.wounded(self.damage_to(mover)), replace(progress, damage={})
        elif len(self.movers) == 1:
            return self
        party, taken = list(self.allies), set(mover.space)
        for other in self.movers:
            if taken.isdisjoint(other.space) and all(square in self.board for square in other.space):
                helpless = {"reach": 0, "reach_weapon": False} if self.is_down(other) else {}
                party.append(other.as_ally.model_copy(update=helpless))
                taken.update(other.space)
        return replace(self, movers=(mover,), allies=tuple(party), progress=progress)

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
