"""The numbers of a Pathfinder 2e mover and its foes, and the scenario's [pf2] table."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from sim.errors import BadInput
from sim.model import creatures
from sim.model.movement import SQUARE
from sim.model.values import IN_FEET, NOT_SQUARES, Bonus, Damage, HitPoints, Record, Score, Speed, Word, number_in

ACTIONS = 3
MOST_INCREMENTS, FARTHEST_SHOT = 6, 600  # feet

Distance = Annotated[int, Field(ge=0, le=1000), NOT_SQUARES, IN_FEET]
Rank = Word[Literal["trained", "expert", "master", "legendary"]]


class OtherSpeeds(Record):
    climb_speed: Distance = Field(0, description="in feet")
    swim_speed: Distance = Field(0, description="in feet")
    fly_speed: Distance = Field(0, description="in feet")


class Mover(OtherSpeeds, creatures.Mover):
    speed: Speed = Field(25, description="in feet")
    acrobatics: Bonus
    athletics: Bonus | None = Field(None, description="for a Long Jump, and a Climb or Swim that takes a check")
    reflex: Bonus | None = Field(None, description="its Reflex save; acrobatics if left out")
    fort: Bonus = Field(0, description="its Fortitude save, against Grab and hazards")
    will: Bonus = Field(0, description="its Will save, against hazards")
    ac: Score = Field(title="AC")
    hp: HitPoints | None = Field(None, title="HP", description="never downed if left out")
    actions: Annotated[int, Field(ge=1, le=ACTIONS), number_in()] = Field(ACTIONS, description="fewer keeps some back")
    prone: bool = False
    shield: Annotated[int, Field(ge=0, le=10), number_in()] = Field(0, description="what raising it adds to AC")
    mobility: bool = Field(False, description="a Stride at half speed triggers no reaction")
    cat_fall: bool = Field(False, description="falls count as 10 ft shorter, or more by acrobatics_rank")
    acrobatics_rank: Rank = Field("trained", description="for Cat Fall")
    grab_an_edge: bool = Field(False, description="it has a hand and its reaction free to stop a fall")

    @property
    def reflex_bonus(self) -> int:
        return self.acrobatics if self.reflex is None else self.reflex

    @property
    def escape_bonus(self) -> int:
        return self.acrobatics if self.athletics is None else max(self.acrobatics, self.athletics)


class Strike(Record):
    attack: Bonus
    damage: Damage
    extra_damage: Damage | None = Field(None, description="of another type; a critical hit doubles it too")
    trip: bool = Field(False, description="Knockdown: a hit is followed by a Trip")
    grab: bool = Field(False, description="Grab: a hit is followed by a Grapple")
    improved: bool = Field(False, description="its Knockdown or Grab takes no action")


class Ranged(Strike):
    increment: Annotated[Distance, Field(ge=5)] | None = Field(None, description="in feet; -2 for each after the first")
    range: Annotated[Distance, Field(ge=5)] | None = Field(None, description="in feet; six increments if left out")

    @model_validator(mode="after")
    def _has_a_range(self) -> "Ranged":
        if not (self.increment or self.range):
            raise BadInput("a ranged Strike needs increment or range, in feet")
        return self


class Foe(OtherSpeeds, Strike, creatures.Foe):
    speed: Distance = Field(25, description="in feet")
    reflex: Bonus = Field(description="its Reflex save, which sets the DC to Tumble Through")
    reactive_strike: bool = False
    agile: bool = Field(False, description="its later Strikes are at -4 and -8")
    attacks: tuple[Strike, ...] = Field((), max_length=12, description="its turn's Strikes, with any penalty counted")
    ranged: Ranged | None = None
    acrobatics: Bonus = Field(0, description="it takes a precarious square only where this cannot fail")
    athletics: Bonus | None = Field(None, description="to Climb and Swim; to Trip and Grapple, attack if left out")

    @property
    def grip(self) -> int:
        """Its modifier to Trip and to Grapple."""
        return self.attack if self.athletics is None else self.athletics

    @property
    def top_speed(self) -> int:
        return max(self.speed, self.climb_speed, self.swim_speed, self.fly_speed)

    @property
    def flies(self) -> bool:
        return bool(self.fly_speed)

    @property
    def movement(self) -> creatures.FoeMovement:
        stride = self.top_speed // 5 * SQUARE
        return creatures.FoeMovement(2 * stride, ACTIONS * stride, briskly=stride, door=stride)

    @property
    def shot_increment(self) -> int:
        return (self.ranged.increment or 0) // 5 if self.ranged else 0

    @property
    def shot_range(self) -> int:
        feet = self.ranged and (self.ranged.range or MOST_INCREMENTS * 5 * self.shot_increment)
        return min(feet or 0, FARTHEST_SHOT) // 5

    @property
    def as_mover(self) -> dict[str, Any]:
        keys = {key: getattr(self, key) for key in ("acrobatics", "athletics", *OtherSpeeds.model_fields)}
        return keys | {"speed": self.speed if self.top_speed >= 5 else 5}


class Options(Record):
    cover: bool = Field(False, description="foes Strike past walls' corners, at +2 AC, or +4 after Take Cover")
    crawl: bool = Field(False, description="the planner may have a prone mover Crawl")
    ledge_dc: Score = Field(20, title="ledge DC", description="to Climb a ledge with no face, and to Grab an Edge")
    squeeze_dc: Score = Field(15, title="Squeeze DC", description="to enter a tight square")
