"""The numbers of a flip mover and its foes, and the scenario's [flip] table."""

from typing import Annotated, Any

from pydantic import Field

from sim.model import creatures
from sim.model.movement import units_of_feet
from sim.model.values import Bonus, Damage, HitPoints, Record, Score, Speed

MOST_CARDS = 200
FallDamage = Annotated[Score, Field(le=100)]


class Mover(creatures.Mover):
    speed: Speed = Field(30, description="in feet")
    acrobatics: Bonus = 0
    defense: Score
    resilience: Score = Field(0, description="taken off each hit, and off a fall")
    hp: HitPoints | None = Field(None, title="HP", description="never downed if left out")
    prone: bool = False

    @property
    def side(self) -> int:
        """Its size changes its checks, but not the room that it takes."""
        return 1


class Foe(creatures.Foe):
    attack: Bonus = 0
    damage: Damage
    acrobatics: Bonus = Field(0, description="it takes a square with a check only where this cannot fail")

    @property
    def movement(self) -> creatures.FoeMovement:
        """A turn is one move, and there is no charge."""
        return creatures.FoeMovement(units_of_feet(self.speed), units_of_feet(self.speed))

    @property
    def as_mover(self) -> dict[str, Any]:
        return {"acrobatics": self.acrobatics}


class Options(Record):
    deck: tuple[Score, ...] = Field(
        tuple(sorted([*range(1, 14)] * 4)), min_length=1, max_length=MOST_CARDS, description="every card"
    )
    fall_stun: FallDamage = Field(4, description="per full 10 ft")
    fall_lethal: FallDamage = Field(4, description="per full 10 ft")
