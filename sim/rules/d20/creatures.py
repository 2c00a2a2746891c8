"""The numbers of a d20 mover and its foes."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from sim.errors import BadInput
from sim.model import creatures
from sim.model.state import FLAT_FOOTED, PRONE, STANDING, Stance
from sim.model.values import IN_FEET, NOT_SQUARES, Bonus, Damage, HitPoints, Record, Score, Speed, Word, number_in

BOUND, SLOWED = "bound", "slowed"
FARTHEST_SHOT = 600  # feet
FARTHEST_THROW = 30  # feet in an increment: a javelin's

Armor = Literal["none", "light", "medium", "heavy"]
Load = Literal["light", "medium", "heavy"]
Bond = Literal["ropes", "net", "spell", "snare", "manacles", "masterwork manacles", "grapple"]
Distance = Annotated[int, Field(ge=5, le=FARTHEST_SHOT), NOT_SQUARES, IN_FEET]
CritRange = Annotated[int, Field(ge=2, le=20), number_in()]
CritMultiplier = Annotated[int, Field(ge=1, le=5), number_in("x", "×")]
# As a stat block has it, with any spaces taken out: 19-20/x2, 19-20, x3.
_CRITICAL = re.compile(
    r"(?:(?P<crit_range>[0-9]+)(?:[-–—−]20|(?=[/,(x×*])))?[/,]?(?:\(?[x×*](?P<crit_multiplier>[0-9]+)\)?)?"
)


class Mover(creatures.Mover):
    speed: Speed = Field(30, description="in feet")
    acrobatics: Bonus | None = Field(None, description="the whole bonus; Tumble under srd35")
    ranks: Score = 0
    dex_modifier: Bonus | None = Field(None, description="with ranks, makes up a missing acrobatics")
    armor_check_penalty: Bonus = Field(0, description="taken off a bonus made from its parts, whatever its sign")
    balance: Bonus | None = Field(None, description="acrobatics if left out")
    escape_artist: Bonus | None = Field(None, description="acrobatics if left out")
    jump: Bonus | None = Field(None, description="without it the mover does not jump, except under pf1")
    climb: Bonus | None = Field(None, description="without it or a climb speed, the mover does not climb")
    swim: Bonus | None = Field(None, description="without it or a swim speed, the mover keeps out of water")
    climb_speed: Speed | None = Field(None, description="in feet")
    swim_speed: Speed | None = Field(None, description="in feet")
    fly_speed: Speed | None = Field(None, description="in feet")
    fort: Bonus = Field(0, description="its Fortitude save")
    reflex: Bonus | None = Field(None, description="its Reflex save; dex_modifier if left out")
    will: Bonus = Field(0, description="its Will save")
    ac: Score = Field(title="AC")
    touch_ac: Score | None = Field(None, title="Touch AC", description="10 + dex_modifier if left out")
    flat_footed_ac: Score | None = Field(None, title="Flat-footed AC", description="ac if left out")
    hp: HitPoints | None = Field(None, title="HP", description="never downed if left out")
    armor: Word[Armor] = "none"
    load: Word[Load] = "light"
    slow_and_steady: bool = Field(False, description="armor and load do not lower its speed, as for a dwarf")
    mobility: bool = False
    nimble_moves: bool = Field(False, description="5 ft of difficult ground a round counts as normal")
    spring_attack: bool = Field(False, description="attacks in the middle of a move, and its target makes no attack")
    run_feat: bool = Field(False, description="runs five times its speed, keeps its AC, and has +4 on a running jump")
    haste: bool = Field(False, description="+30 ft of speed, at most double; +1 AC and Reflex. Leave it out of those")
    prone: bool = False
    bound: Word[Bond] | None = None
    binder: Bonus | None = Field(None, description="the grappler's check or CMD, or the binder's Use Rope check or CMB")

    @model_validator(mode="after")
    def _is_whole(self) -> "Mover":
        if self.acrobatics is None and self.dex_modifier is None and "ranks" not in self.model_fields_set:
            raise BadInput("acrobatics is missing; give it, or its parts: ranks, dex_modifier and armor_check_penalty")
        if self.bound == "grapple" and self.binder is None:
            raise BadInput("a grappled mover needs binder: the grappler's check, or under pf1 its CMD")
        return self

    @property
    def bonus(self) -> int:
        if self.acrobatics is not None:
            return self.acrobatics
        return self.ranks + (self.dex_modifier or 0) - abs(self.armor_check_penalty)

    @property
    def balance_bonus(self) -> int:
        return self.bonus if self.balance is None else self.balance

    @property
    def escape_bonus(self) -> int:
        return self.bonus if self.escape_artist is None else self.escape_artist

    @property
    def downed_at(self) -> int | None:
        return self.hp

    @property
    def stance(self) -> Stance:
        posture = PRONE if self.prone else STANDING
        return posture.gaining(BOUND) if self.bound else posture


class Attack(Record):
    attack: Bonus
    damage: Damage
    crit_range: CritRange = Field(20, description="the lowest roll that threatens a critical")
    crit_multiplier: CritMultiplier = 2

    @classmethod
    def normalized(cls, table: dict[str, Any]) -> dict[str, Any]:
        """A critical such as 19–20/×2 is split into its two keys. It may stand in either, or after the damage."""
        table = super().normalized(table)
        found: dict[str, Any] = {}
        for key in ("damage", "crit_range", "crit_multiplier"):
            if key in table:
                for name, value in _split_critical(key, table[key]).items():
                    if str(found.setdefault(name, value)) != str(value):
                        raise BadInput(f"{name} is given twice, as {found[name]} and as {value}; keep one")
                del table[key]
        return table | found


def _split_critical(key: str, value: Any) -> dict[str, Any]:
    dice, _, critical = str(value).partition("/") if key == "damage" else ("", "", str(value))
    match = _CRITICAL.fullmatch("".join(critical.lower().split()))
    parts = {name: number for name, number in match.groupdict().items() if number} if match else {}
    return parts | ({key: dice} if dice else {}) if parts else {key: value}


class Ranged(Attack):
    range: Distance | None = Field(None, description="its farthest shot, in feet; from increment, or else 300")
    increment: Distance | None = Field(None, description="in feet; each one after the first is -2 to hit")

    @property
    def farthest(self) -> int:
        """In feet. A thrown weapon carries five increments, and a bow ten."""
        if self.range or not self.increment:
            return self.range or 300
        return min(self.increment * (5 if self.increment <= FARTHEST_THROW else 10), FARTHEST_SHOT)

    @property
    def increment_feet(self) -> int:
        return self.increment or max(self.farthest // 5, FARTHEST_THROW)


class Foe(Attack, creatures.Foe):
    bab: Score = Field(title="BAB", description="base attack bonus")
    cmd: Score | None = Field(None, title="CMD", description="needed under pf1")
    attacks: tuple[Attack, ...] = Field((), max_length=12, description="its full attack, made at the end of a turn")
    ranged: Ranged | None = Field(None, description="made at the end of a turn, at a mover that it does not threaten")
    combat_reflexes: bool = False
    step_up: bool = Field(False, description="follows a step away, and still makes its full attack")
    flat_footed: bool = Field(False, description="makes no attacks of opportunity, unless it has Combat Reflexes")
    balance: Bonus = Field(0, description="it takes a narrow square only where this cannot fail")
    climb: Bonus | None = Field(None, description="it climbs only where this cannot fail")
    swim: Bonus | None = Field(None, description="it swims only where this cannot fail")
    climb_speed: Speed | None = Field(None, description="in feet")
    swim_speed: Speed | None = Field(None, description="in feet")
    fly_speed: Speed | None = Field(None, description="in feet")

    @property
    def stance(self) -> Stance:
        return STANDING.gaining(FLAT_FOOTED) if self.flat_footed else STANDING

    @property
    def shot_range(self) -> int:
        return self.ranged.farthest // 5 if self.ranged else 0

    @property
    def shot_increment(self) -> int:
        return self.ranged.increment_feet // 5 if self.ranged else 0

    @property
    def steps_to_full_attack(self) -> bool:
        return self.step_up

    @property
    def as_mover(self) -> dict[str, Any]:
        keys = ("speed", "climb", "swim", "climb_speed", "swim_speed", "fly_speed")
        gets_about = (
            {key: getattr(self, key) for key in keys} if any(getattr(self, key) is not None for key in keys[1:]) else {}
        )
        return {"acrobatics": self.balance, "jump": None, **gets_about}

    @property
    def full_attack(self) -> tuple[Attack, ...]:
        return self.attacks or (self,)


class PathfinderFoe(Foe):
    cmd: Score = Field(title="CMD")
    bab: Score = Field(0, title="BAB")
