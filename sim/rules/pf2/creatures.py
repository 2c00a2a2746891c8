"""The numbers of a Pathfinder 2e mover and its foes, and the scenario's [pf2] table."""

from typing import Annotated, Any

from pydantic import Field

from sim.model import creatures
from sim.model.movement import SQUARE
from sim.model.state import PRONE, STANDING, Stance
from sim.model.values import IN_FEET, NOT_SQUARES, Bonus, Damage, HitPoints, Record, Score, Speed, number_in

ACTIONS = 3


class Mover(creatures.Mover):
    speed: Speed = Field(25, description="in feet")
    acrobatics: Bonus
    athletics: Bonus | None = Field(None, description="without it there is no Long Jump")
    reflex: Bonus | None = Field(None, description="its Reflex save; acrobatics if left out")
    ac: Score = Field(title="AC")
    hp: HitPoints | None = Field(None, title="HP", description="never downed if left out")
    actions: Annotated[int, Field(ge=1, le=ACTIONS), number_in()] = Field(ACTIONS, description="fewer keeps some back")
    prone: bool = False

    @property
    def reflex_bonus(self) -> int:
        return self.acrobatics if self.reflex is None else self.reflex

    @property
    def downed_at(self) -> int | None:
        return self.hp

    @property
    def stance(self) -> Stance:
        return PRONE if self.prone else STANDING


class Strike(Record):
    attack: Bonus
    damage: Damage


class Foe(Strike, creatures.Foe):
    speed: Annotated[int, Field(ge=0, le=1000), NOT_SQUARES, IN_FEET] = Field(25, description="in feet")
    reflex: Bonus = Field(description="its Reflex save, which sets the DC to Tumble Through")
    reactive_strike: bool = False
    agile: bool = Field(False, description="its later Strikes are at -4 and -8")
    attacks: tuple[Strike, ...] = Field((), max_length=12, description="its turn's Strikes, with any penalty counted")
    acrobatics: Bonus = Field(0, description="it takes a precarious square only where this cannot fail")

    @property
    def strikes(self) -> tuple[Strike, ...]:
        """Those of a turn in which it does nothing else."""
        penalty = 4 if self.agile else 5
        usual = (Strike.model_construct(attack=self.attack - penalty * n, damage=self.damage) for n in range(ACTIONS))
        return self.attacks or tuple(usual)

    @property
    def movement(self) -> creatures.FoeMovement:
        stride = self.speed // 5 * SQUARE
        return creatures.FoeMovement(2 * stride, ACTIONS * stride, briskly=stride, door=stride)

    @property
    def as_mover(self) -> dict[str, Any]:
        return {"acrobatics": self.acrobatics}


class Options(Record):
    pass
