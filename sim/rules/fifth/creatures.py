"""The numbers of a 5e mover and its foes, and the scenario's [5e] table."""

from typing import Annotated, Any

from pydantic import Field

from sim.model import creatures
from sim.model.movement import units_of_feet
from sim.model.state import PRONE, STANDING, Stance
from sim.model.values import Bonus, Damage, HitPoints, Reach, Record, Score, Speed, number_in


class _ArmsLength(creatures.Creature):
    reach: Reach | None = Field(None, description="in feet; 5 at any size if left out")

    @property
    def reach_band(self) -> tuple[int, int]:
        return 1, (5 if self.reach is None else self.reach) // 5


class Mover(_ArmsLength, creatures.Mover):
    speed: Speed = Field(30, description="in feet")
    acrobatics: Bonus
    dex_save: Bonus | None = Field(None, title="Dex save", description="acrobatics if left out")
    strength: Annotated[int, Field(ge=1, le=30), number_in()] | None = Field(
        None, description="the score; without it the mover does not jump"
    )
    ac: Score = Field(title="AC")
    hp: HitPoints | None = Field(None, title="HP", description="never downed if left out")
    cunning_action: bool = Field(False, description="Dash or Disengage as a bonus action")
    prone: bool = False

    @property
    def dex_save_bonus(self) -> int:
        return self.acrobatics if self.dex_save is None else self.dex_save

    @property
    def downed_at(self) -> int | None:
        return self.hp

    @property
    def stance(self) -> Stance:
        return PRONE if self.prone else STANDING


class Weapon(Record):
    attack: Bonus
    damage: Damage


class Foe(Weapon, _ArmsLength, creatures.Foe):
    attacks: tuple[Weapon, ...] = Field((), max_length=12, description="its Multiattack")
    acrobatics: Bonus = Field(0, description="against a tumble, and on narrow ground")

    @property
    def movement(self) -> creatures.FoeMovement:
        move = units_of_feet(self.speed)
        return creatures.FoeMovement(move, 2 * move)

    @property
    def as_mover(self) -> dict[str, Any]:
        return {"acrobatics": self.acrobatics}


class Options(Record):
    allies_are_difficult: bool = Field(False, description="as in 2014, an ally's space is difficult")
    careful_marbles: bool = Field(False, description="as in 2014, half speed over ball bearings takes no save")
    ice_by_acrobatics: bool = Field(False, description="as in 2014, ice takes Acrobatics, and only on entering")
    tumble: bool = Field(False, description="an action or a bonus action can tumble through a foe")
