"""The numbers of a 5e mover and its foes, and the scenario's [5e] table."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from sim.errors import BadInput
from sim.model import creatures
from sim.model.movement import units_of_feet
from sim.model.values import Bonus, Damage, Hazards, HitPoints, Reach, Record, Score, Speed, number_in

TINY, GARGANTUAN = map(creatures.SIZES.index, ("tiny", "gargantuan"))
FARTHEST_SHOT = 600  # feet

Strength = Annotated[int, Field(ge=1, le=30), number_in()]


class _Creature(creatures.Creature):
    reach: Reach | None = Field(None, description="in feet; 5 at any size if left out")
    climb_speed: Speed | None = Field(None, description="in feet")
    swim_speed: Speed | None = Field(None, description="in feet")
    fly_speed: Speed | None = Field(None, description="in feet")
    athletics: Bonus | None = Field(None, description="the Strength modifier if left out, or else 0")
    dex_save: Bonus | None = Field(None, title="Dex save", description="acrobatics if left out")
    ignores: Hazards = Field((), description="hazards that are plain floor to it, as a web is to a spider")

    @property
    def reach_band(self) -> tuple[int, int]:
        return 1, (5 if self.reach is None else self.reach) // 5

    @property
    def size_class(self) -> int:
        """This game has no size under tiny or over gargantuan."""
        return min(max(super().size_class, TINY), GARGANTUAN)

    @property
    def other_speeds(self) -> dict[str, int]:
        """By the word that opens a turn at each."""
        speeds = {"climb": self.climb_speed, "swim": self.swim_speed, "fly": self.fly_speed}
        return {word: feet for word, feet in speeds.items() if feet}


class Mover(_Creature, creatures.Mover):
    speed: Speed = Field(30, description="in feet")
    acrobatics: Bonus
    strength: Strength | None = Field(None, description="the score; without it the mover does not jump")
    str_save: Bonus | None = Field(None, title="Str save", description="the Strength modifier if left out, or else 0")
    con_save: Bonus = Field(0, title="Con save")
    wis_save: Bonus = Field(0, title="Wis save")
    ac: Score = Field(title="AC")
    hp: HitPoints | None = Field(None, title="HP", description="never downed if left out")
    cunning_action: bool = Field(False, description="Dash or Disengage as a bonus action")
    focus: Annotated[int, Field(ge=0, le=20), number_in()] | None = Field(
        None, description="for a monk: the Focus Points that it may spend"
    )
    prone: bool = False

    @property
    def has_bonus_action(self) -> bool:
        """To Dash or Disengage with, which a monk does for no Focus Point."""
        return self.cunning_action or self.focus is not None

    @property
    def str_modifier(self) -> int:
        return (self.strength or 10) // 2 - 5

    @property
    def athletics_bonus(self) -> int:
        return self.str_modifier if self.athletics is None else self.athletics

    @property
    def str_save_bonus(self) -> int:
        return self.str_modifier if self.str_save is None else self.str_save

    @property
    def dex_save_bonus(self) -> int:
        return self.acrobatics if self.dex_save is None else self.dex_save


class Weapon(Record):
    attack: Bonus
    damage: Damage
    extra_damage: Damage | None = Field(None, description="further dice, which a critical hit also doubles")
    trip: bool = Field(False, description="a hit knocks the mover prone")
    grab: bool = Field(False, description="a hit grapples the mover")
    dc: Score | None = Field(None, title="DC", description="to escape the grab, or of a Strength save against the trip")

    @model_validator(mode="after")
    def _grab_has_dc(self) -> "Weapon":
        if self.grab and self.dc is None:
            raise BadInput("dc is missing: a grab needs its escape DC")
        return self


class Ranged(Weapon):
    range: Speed = Field(80, description="its normal range, in feet")
    long_range: Speed | None = Field(None, description="in feet; shots past range have disadvantage")

    @model_validator(mode="after")
    def _ranges_in_order(self) -> "Ranged":
        if self.long_range and self.long_range < self.range:
            raise BadInput(f"long_range is {self.long_range} ft, which is less than range, {self.range} ft")
        return self


class Foe(Weapon, _Creature, creatures.Foe):
    attacks: tuple[Weapon, ...] = Field((), max_length=12, description="its Multiattack")
    ranged: Ranged | None = Field(None, description="made on its turn, at a mover that it does not threaten")
    acrobatics: Bonus = Field(0, description="against a tumble, and on narrow ground")

    @property
    def trips(self) -> bool:
        return any(weapon and weapon.trip for weapon in (self, self.ranged, *self.attacks))

    @property
    def top_speed(self) -> int:
        return max([self.speed, *self.other_speeds.values()])

    @property
    def flies(self) -> bool:
        return bool(self.fly_speed)

    @property
    def movement(self) -> creatures.FoeMovement:
        move = units_of_feet(self.top_speed)
        return creatures.FoeMovement(move, 2 * move, door=0)

    @property
    def shot_range(self) -> int:
        return min(self.ranged.long_range or self.ranged.range, FARTHEST_SHOT) // 5 if self.ranged else 0

    @property
    def shot_increment(self) -> int:
        return self.ranged.range // 5 if self.ranged else 0

    @property
    def as_mover(self) -> dict[str, Any]:
        speeds = ("speed", "climb_speed", "swim_speed", "fly_speed") if self.other_speeds else ()
        return {key: getattr(self, key) for key in ("acrobatics", "athletics", "dex_save", "ignores", *speeds)}


class Options(Record):
    allies_are_difficult: bool = Field(False, description="as in 2014, any creature's space is difficult")
    careful_marbles: bool = Field(False, description="as in 2014, half speed avoids ball bearings and caltrops")
    ice_by_acrobatics: bool = Field(False, description="as in 2014, ice takes Acrobatics, and only on entering")
    squeezing: bool = Field(False, description="as in 2014, a tight space costs extra and gives attackers advantage")
    tumble: bool = Field(False, description="an action or a bonus action can tumble through a foe")
    cover: bool = Field(False, description="foes attack past a corner, at +2 AC")
    drop_prone: bool = Field(False, description="the mover may end a turn by dropping prone")
    dodge_in_place: bool = Field(False, description="a turn that dodges needs no step")
