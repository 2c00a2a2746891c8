"""The numbers of a d100 mover and its foes, and the scenario's [d100] table."""

from typing import Any, ClassVar

from pydantic import Field

from sim.model import creatures
from sim.model.movement import SQUARE
from sim.model.values import Damage, Reach, Record, Score
from sim.rules.d100.percentile import Characteristic, Difficulty, Training, bonus

LAST_STRAIGHT = 4  # steps of a charge


class _ArmsLength(creatures.Creature):
    reach: Reach | None = Field(None, description="has no effect in this game")
    reach_weapon: bool = Field(False, description="has no effect in this game")

    @property
    def reach_band(self) -> tuple[int, int]:
        return 1, 1


class Mover(_ArmsLength, creatures.Mover):
    agility: Characteristic
    acrobatics: Training | None = Field(None, description="0, 10 or 20; untrained if left out")
    somersaults: bool = Field(False, description="the planner may take it over foes")
    strength: Characteristic | None = Field(None, description="without it the mover does not leap")
    toughness: Characteristic = 0
    armor_points: Score = 0
    dodge: Characteristic | None = Field(None, description="the whole target; no dodge if left out")
    wounds: Score | None = Field(None, description="never downed if left out")
    hit_points_key: ClassVar[str] = "wounds"

    @property
    def side(self) -> int:
        return 1

    @property
    def agility_bonus(self) -> int:
        return bonus(self.agility)

    @property
    def downed_at(self) -> int | None:
        return None if self.wounds is None else self.wounds + 1


class Foe(_ArmsLength, creatures.Foe):
    weapon_skill: Characteristic
    damage: Damage
    penetration: Score = 0
    agility: Characteristic = Field(30, description="it takes a narrow square only where this cannot fail")

    @property
    def movement(self) -> creatures.FoeMovement:
        """A half move is a metre for each 10 ft of speed, so the usual 30 is an Agility bonus of 3."""
        half = -(-self.speed // 10) * SQUARE
        return creatures.FoeMovement(half, 2 * half, 3 * half, LAST_STRAIGHT)

    @property
    def as_mover(self) -> dict[str, Any]:
        return {"agility": self.agility}


class Options(Record):
    somersault: Difficulty = Field(-10, description="the difficulty of somersaulting over one foe")
