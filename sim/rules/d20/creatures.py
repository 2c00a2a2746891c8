"""The numbers of a d20 mover and its foes."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from sim.board.ground import Size
from sim.errors import BadInput
from sim.model import creatures
from sim.model.state import FLAT_FOOTED, STANDING, Stance
from sim.model.values import (
    IN_FEET,
    NOT_SQUARES,
    Bonus,
    Damage,
    Hazards,
    HitPoints,
    Name,
    Record,
    Score,
    Speed,
    Word,
    number_in,
)
from sim.rules.d20.guards import Hold
from sim.rules.d20.house import Percent

FARTHEST_SHOT = 600  # feet
LONGBOW = 100  # feet in its increment
FARTHEST_THROW = 30  # feet in an increment: a javelin's

Armor = Literal["none", "light", "medium", "heavy"]
Load = Literal["light", "medium", "heavy"]
Bond = Literal["ropes", "net", "spell", "entangle", "web", "snare", "manacles", "masterwork manacles", "grapple"]
Distance = Annotated[int, Field(ge=5, le=FARTHEST_SHOT), NOT_SQUARES, IN_FEET]
SIZE_TO_AC = dict(zip(creatures.SIZES, (8, 4, 2, 1, 0, -1, -2, -4, -8), strict=True))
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
    str_modifier: Bonus | None = Field(None, description="against a trip under d20 and srd35, and to tear free")
    armor_check_penalty: Bonus = Field(0, description="taken off a bonus made from its parts, whatever its sign")
    balance: Bonus | None = Field(None, description="acrobatics if left out")
    escape_artist: Bonus | None = Field(None, description="acrobatics if left out")
    jump: Bonus | None = Field(None, description="before speed is counted; without it only a pf1 mover jumps")
    climb: Bonus | None = Field(None, description="without it or a climb speed, the mover climbs only ladders")
    swim: Bonus | None = Field(None, description="without it or a swim speed, the mover keeps out of water")
    climb_speed: Speed | None = Field(None, description="in feet")
    swim_speed: Speed | None = Field(None, description="in feet")
    fly_speed: Speed | None = Field(None, description="in feet")
    fort: Bonus = Field(0, description="its Fortitude save")
    reflex: Bonus | None = Field(None, description="its Reflex save; dex_modifier if left out")
    will: Bonus = Field(0, description="its Will save")
    ac: Score = Field(title="AC")
    touch_ac: Score | None = Field(None, title="Touch AC", description="from dex_modifier and size if left out")
    flat_footed_ac: Score | None = Field(None, title="Flat-footed AC", description="ac if left out")
    cmb: Bonus | None = Field(None, title="CMB", description="under pf1, to break a grapple or a web")
    cmd: Score | None = Field(None, title="CMD", description="needed under pf1 against trip, grab and Stand Still")
    grapple: Bonus | None = Field(None, description="needed under d20 and srd35 against a grab")
    stability: Bonus = Field(0, description="against a trip: 4 for a dwarf")
    hp: HitPoints | None = Field(None, title="HP", description="never downed if left out")
    armor: Word[Armor] = "none"
    load: Word[Load] = "light"
    slow_and_steady: bool = Field(False, description="armor and load do not lower its speed, as for a dwarf")
    mobility: bool = False
    nimble_moves: bool = Field(False, description="5 ft of difficult ground a round counts as normal")
    spring_attack: bool = Field(False, description="attacks in the middle of a move, and its target makes no attack")
    run_feat: bool = Field(False, description="runs five times its speed, keeps its AC, and has +4 on a running jump")
    haste: bool = Field(False, description="+30 ft of speed, at most double; +1 AC and Reflex. Leave it out of those")
    dodge: bool = Field(False, description="+1 AC against one foe; under pf1 it is in ac already")
    dodge_against: Name | None = Field(None, description="that foe; the goal's, or the likeliest to hit, if left out")
    uncanny_dodge: bool = Field(False, description="not flat-footed while balancing")
    improved_uncanny_dodge: bool = Field(False, description="nor can it be flanked")
    concealment: Percent = Field(0, description="the percent of hits that miss it: 20 for blur, 50 for displacement")
    ignores: Hazards = Field((), description="hazards that are plain floor to it, as a web is to a spider")
    evasion: bool = Field(False, description="a Reflex save for half takes no damage")
    total_defense: bool = Field(False, description="the planner may spend a standard action on +4 AC")
    prone: bool = False
    bound: Word[Bond] | None = None
    binder: Bonus | None = Field(None, description="the grappler's check or CMD, or the binder's Use Rope check or CMB")

    @classmethod
    def normalized(cls, table: dict[str, Any]) -> dict[str, Any]:
        return _switched_on(super().normalized(table), "dodge", "dodge_against")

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
    def dexterity(self) -> int:
        """Its modifier. If that is not given, it is what the mover loses when flat-footed."""
        if self.dex_modifier is not None:
            return self.dex_modifier
        return 0 if self.flat_footed_ac is None else max(self.ac - self.flat_footed_ac, 0)

    @property
    def reflex_bonus(self) -> int:
        return (self.dexterity if self.reflex is None else self.reflex) + self.haste

    @property
    def ac_to_touch(self) -> int:
        return 10 + self.dexterity + SIZE_TO_AC[self.size] if self.touch_ac is None else self.touch_ac

    @property
    def foes_named(self) -> dict[str, str]:
        return {"dodge_against": self.dodge_against} if self.dodge_against else {}

    @property
    def stance(self) -> Stance:
        posture = super().stance
        return posture._replace(conditions=frozenset(Hold(self.bound).conditions)) if self.bound else posture


def _switched_on(table: dict[str, Any], switch: str, detail: str) -> dict[str, Any]:
    """`trip = 3` is short for `trip = true` and `trip_bonus = 3`."""
    value = table.get(switch, False)
    if isinstance(value, bool) or str(value).lower() in ("true", "false", "yes", "no"):
        return table
    if str(table.get(detail, value)) != str(value):
        raise BadInput(f"{detail} is given twice, as {table[detail]} and in {switch} = {value}; keep one")
    return table | {switch: True, detail: value}


class Attack(Record):
    attack: Bonus
    damage: Damage
    crit_range: CritRange = Field(20, description="the lowest roll that threatens a critical")
    crit_multiplier: CritMultiplier = 2
    extra_damage: Damage | None = Field(None, description="dice that a critical hit does not multiply")
    touch: bool = Field(False, description="against touch AC")
    trip: bool = Field(False, description="a hit is followed by a trip; a number here is trip_bonus")
    trip_bonus: Bonus | None = Field(None, description="its check modifier; under pf1, cmb if left out")
    grab: bool = Field(False, description="a hit is followed by a grapple; a number here is grapple")
    grapple: Bonus | None = Field(None, description="its bonus; under pf1, cmb + 4 if left out")
    dc: Score | None = Field(None, title="DC", description="of a save that a hit calls for")
    save: Word[Literal["fort", "reflex", "will"]] | None = Field(None, description="which; fort if left out")
    effect: Word[Literal["stop", "fall", "held", "slowed"]] = Field("stop", description="of failing it")

    @model_validator(mode="after")
    def _save_has_dc(self) -> "Attack":
        if self.dc is None and (self.save or self.effect != "stop"):
            raise BadInput("dc is missing: a save against a hit needs it")
        return self

    @classmethod
    def normalized(cls, table: dict[str, Any]) -> dict[str, Any]:
        """A critical such as 19–20/×2 is split into its two keys. It may stand in either, or after the damage."""
        table = _split_plus(super().normalized(table))
        table = _switched_on(_switched_on(table, "trip", "trip_bonus"), "grab", "grapple")
        found: dict[str, Any] = {}
        for key in ("damage", "crit_range", "crit_multiplier"):
            if key in table:
                for name, value in _split_critical(key, table[key]).items():
                    if str(found.setdefault(name, value)) != str(value):
                        raise BadInput(f"{name} is given twice, as {found[name]} and as {value}; keep one")
                del table[key]
        return table | found


def _split_plus(table: dict[str, Any]) -> dict[str, Any]:
    """As in a stat block: 1d6+1 plus trip, or 1d8 plus 1d6 fire."""
    damage, *more = re.split(r"\s+(?:plus|and)\s+", str(table.get("damage")).strip(), flags=re.IGNORECASE)
    found: dict[str, Any] = {"damage": damage} if more else {}
    extra = [str(table["extra_damage"])] if more and table.get("extra_damage") else []
    for each in map(str.lower, more):
        if each in ("trip", "grab"):
            found[each] = table.get(each, True)
        elif dice := re.fullmatch(r"(\d[\dd+ -]*?)(?: (?:acid|cold|electricity|fire|sonic|sneak attack))?", each):
            extra.append(dice[1])
        else:
            raise BadInput(f"damage takes plus trip, plus grab or plus some dice, and not plus {each!r}")
    return table | found | ({"extra_damage": "+".join(extra)} if extra else {})


def _split_critical(key: str, value: Any) -> dict[str, Any]:
    dice, _, critical = str(value).partition("/") if key == "damage" else ("", "", str(value))
    match = _CRITICAL.fullmatch("".join(critical.lower().split()))
    parts = {name: number for name, number in match.groupdict().items() if number} if match else {}
    return parts | ({key: dice} if dice else {}) if parts else {key: value}


class Ranged(Attack):
    range: Distance | None = Field(None, description="its farthest shot, in feet; from increment, or else 300")
    increment: Distance | None = Field(None, description="in feet; each one after the first is -2 to hit")
    precise: bool = Field(False, description="Precise Shot: no -4 for shooting into melee")

    @property
    def farthest(self) -> int:
        """In feet. A thrown weapon carries five increments, and a bow ten."""
        if self.range or not self.increment:
            return self.range or 300
        return min(self.increment * (5 if self.increment <= FARTHEST_THROW else 10), FARTHEST_SHOT)

    @property
    def increment_feet(self) -> int:
        return self.increment or self.range or LONGBOW


class Foe(Attack, creatures.Foe):
    bab: Score = Field(title="BAB", description="base attack bonus")
    cmd: Score | None = Field(None, title="CMD", description="needed under pf1")
    cmb: Bonus | None = Field(None, title="CMB", description="needed under pf1 for trip, grab and Stand Still")
    grabs_up_to: Word[Size] | None = Field(None, description="a size under its own if left out; under pf1, its own")
    attacks: tuple[Attack, ...] = Field((), max_length=12, description="its full attack, made at the end of a turn")
    ranged: Ranged | None = Field(None, description="made at the end of a turn, at a mover that it does not threaten")
    combat_reflexes: bool = False
    stand_still: bool = Field(False, description="its attack of opportunity stops the mover, and does no damage")
    ignores: Hazards = Field((), description="hazards that are plain floor to it, as a web is to a spider")
    step_up: bool = Field(False, description="follows a step away, and still makes its full attack")
    flat_footed: bool = Field(False, description="makes no attacks of opportunity, unless it has Combat Reflexes")
    balance: Bonus = Field(0, description="it takes a narrow square only where this cannot fail")
    climb: Bonus | None = Field(None, description="it climbs where taking 10 passes")
    swim: Bonus | None = Field(None, description="it swims where taking 10 passes")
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
    def top_speed(self) -> int:
        return max(self.speed, self.swim_speed or 0, self.fly_speed or 0)

    @property
    def flies(self) -> bool:
        return bool(self.fly_speed)

    @property
    def steps_to_full_attack(self) -> bool:
        return self.step_up

    @property
    def as_mover(self) -> dict[str, Any]:
        keys = ("speed", "climb", "swim", "climb_speed", "swim_speed", "fly_speed")
        gets_about = (
            {key: getattr(self, key) for key in keys} if any(getattr(self, key) is not None for key in keys[1:]) else {}
        )
        return {"acrobatics": self.balance, "jump": None, "ignores": self.ignores, **gets_about}

    @property
    def full_attack(self) -> tuple[Attack, ...]:
        return self.attacks or (self,)


class PathfinderFoe(Foe):
    cmd: Score = Field(title="CMD")
    bab: Score = Field(0, title="BAB")
