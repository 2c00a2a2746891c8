"""What creatures have in every game. A ruleset adds its own numbers."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple, Self, get_args

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema, model_serializer, model_validator

from sim.board.ground import Size
from sim.board.square import Square
from sim.errors import BadInput
from sim.model.movement import units_of_feet
from sim.model.state import PRONE, STANDING, Stance
from sim.model.values import IN_FEET, NOT_SQUARES, Name, Place, Reach, Record, Word

SIZES: tuple[Size, ...] = get_args(Size)
_SIDES = dict(zip(SIZES, (1, 1, 1, 1, 1, 2, 3, 4, 6), strict=True))
_VERBS, _AND_ACT = ("attack", "flank", "reach"), " and act"
REACHES = dict(zip(SIZES, (0, 0, 0, 5, 5, 10, 15, 20, 30), strict=True))


class Goal(Record):
    """Any of some squares; a square from which to attack or flank a foe; one beside a friend; or away from harm."""

    squares: tuple[Place, ...] = ()
    attack: Name | None = None
    flank: Name | None = None
    reach: Name | None = None
    away: bool = False  # the end of one turn with the best chance of coming through the whole round unhurt
    act: bool = False  # the last turn leaves an action, as it does for an attack

    @model_validator(mode="before")
    @classmethod
    def _from_squares(cls, value: Any) -> Any:
        value = typed_goal(value) if isinstance(value, str) else [value] if isinstance(value, Square) else value
        return {"squares": value} if isinstance(value, list | tuple) else value

    @model_validator(mode="after")
    def _one_kind(self) -> "Goal":
        if sum(map(bool, (self.squares, self.attack, self.flank, self.reach, self.away))) != 1:
            raise BadInput(
                'a goal is a square, a list of squares, "away", or a table with one of attack, flank and reach,'
                ' as in { attack = "Name" }'
            )
        return self

    @model_serializer
    def _as_typed(self) -> str | list[str] | dict[str, str | None]:
        if self.away or self.act:
            return str(self)
        if self.verb:
            return {self.verb: self.foe or self.reach}
        names = [str(square) for square in self.squares]
        return names[0] if len(names) == 1 else names

    @property
    def foe(self) -> str | None:
        return self.attack or self.flank

    @property
    def verb(self) -> str:
        """Nothing, unless it names a creature."""
        return next((verb for verb in _VERBS if getattr(self, verb)), "")

    @property
    def keeps_action(self) -> bool:
        return bool(self.foe) or self.act

    def __str__(self) -> str:
        aim = f"{self.verb} {self.foe or self.reach}" if self.verb else " or ".join(map(str, self.squares)) or "away"
        return aim + _AND_ACT * self.act


def typed_goal(text: str) -> list[str] | dict[str, Any]:
    """A goal as it is printed, turned into what a file would hold.

    >>> typed_goal("K3 or K4"), typed_goal("Attack Ogre"), typed_goal("reach Jozan and act")
    (['K3', 'K4'], {'attack': 'Ogre'}, {'reach': 'Jozan', 'act': True})
    """
    text = " ".join(text.split())
    if text.lower().endswith(_AND_ACT):
        rest = typed_goal(text[: -len(_AND_ACT)])
        return (rest if isinstance(rest, dict) else {"squares": rest}) | {"act": True}
    word, _, name = text.partition(" ")
    if word.lower() in _VERBS:
        return {word.lower(): name}
    if text.lower() == "away":
        return {"away": True}
    return [each for each in text.replace(",", " ").split() if each.lower() != "or"]


@dataclass(frozen=True)
class Picture:
    """A file as the scenario names it. It has no contents until it has been read."""

    name: str
    contents: bytes = field(default=b"", repr=False)

    @classmethod
    def named(cls, value: Any) -> "Picture":
        if not isinstance(value, str | Picture) or not value:
            raise BadInput('this is the name of a file, as in "tokens/orc.png"')
        return cls(value.strip()) if isinstance(value, str) else value


PictureFile = Annotated[
    Picture,
    PlainValidator(Picture.named),
    PlainSerializer(lambda picture: picture.name, return_type=str),
    WithJsonSchema({"type": "string"}),
]


class Creature(Record):
    name: Name
    at: Place = Field(description="its top-left square")
    size: Word[Size] = "medium"
    reach: Reach | None = Field(None, description="in feet; by size if left out")
    reach_weapon: bool = Field(False, description="threatens beyond its reach and out to twice that")
    picture: PictureFile | None = Field(None, description="for its token: a file in the scenario's folder or below it")

    @property
    def side(self) -> int:
        """How many squares its space is across."""
        return _SIDES[self.size]

    @property
    def size_class(self) -> int:
        return SIZES.index(self.size)

    @property
    def space(self) -> list[Square]:
        return self.at.space(self.side)

    @property
    def reach_band(self) -> tuple[int, int]:
        """The nearest and farthest distance that it threatens outside its space, in squares."""
        feet = REACHES[self.size] if self.reach is None else self.reach
        return (feet // 5 + 1, 2 * feet // 5) if self.reach_weapon else (1, feet // 5)

    @property
    def attacks_from_within(self) -> bool:
        """Whether it is so small that it has to enter a space to attack it."""
        return not (self.reach_band[1] or REACHES[self.size])

    @property
    def stance(self) -> Stance:
        """How it starts."""
        return STANDING


class Ally(Creature):
    """A friend, whose space can be crossed but not stopped in."""


class FoeMovement(NamedTuple):
    """How far a foe gets in a turn, in units of movement."""

    attacking: int  # with an action left to attack
    at_most: int
    charging: int = 0
    charge_steps: int = 2  # at least
    briskly: int = 0  # with actions left for `TWO_ATTACKS`
    door: int | None = None  # what opening one costs of it; half of `at_most` if None


class Foe(Creature):
    threatens: bool = Field(True, description="false for a foe that never attacks")
    speed: Annotated[int, Field(ge=0, le=1000), NOT_SQUARES, IN_FEET] = Field(
        30, description="in feet, when foes chase"
    )
    holds: bool = Field(False, description="stays put when foes chase")
    alert: bool = Field(False, description="awake from the start, without having seen the mover")
    guards: Annotated[int, Field(ge=0, le=3000), NOT_SQUARES, IN_FEET] | None = Field(
        None, description="goes no farther from its post than this many feet"
    )
    opens_doors: bool = True

    @property
    def top_speed(self) -> int:
        """In feet, by its quickest way of moving."""
        return self.speed

    @property
    def flies(self) -> bool:
        return False

    @property
    def clearance(self) -> int:
        """The height in feet at which, from the ground, it can neither reach the mover nor block it."""
        return 5 * (self.side + self.reach_band[1] * self.threatens)

    def cannot_reach(self, height: int) -> bool:
        return not self.flies and height >= self.clearance

    @property
    def darts(self) -> bool:
        """Whether, having no reach, it attacks by stepping in from the next square and back."""
        return self.top_speed > 0 and not self.reach_band[1]

    @property
    def movement(self) -> FoeMovement:
        move = units_of_feet(self.top_speed)
        return FoeMovement(move, 2 * move, 2 * move)

    @property
    def shot_range(self) -> int:
        """In squares; 0 if it has no ranged attack."""
        return 0

    @property
    def shot_increment(self) -> int:
        """In squares: each further such distance makes a shot harder. 0 if distance makes no difference."""
        return 0

    @property
    def steps_to_full_attack(self) -> bool:
        """Whether it still makes its full attack after moving one square."""
        return False

    @property
    def as_mover(self) -> dict[str, Any]:
        """The keys of a mover that would walk as this foe does."""
        raise NotImplementedError


class Mover(Creature):
    goal: Goal
    hit_points_key: ClassVar[str] = "hp"

    @property
    def hit_points(self) -> int | None:
        return getattr(self, self.hit_points_key, None)

    def wounded(self, damage: int) -> Self:
        """With that much less to lose. One that it would down is left the least that it can have."""
        if self.hit_points is None or self.downed_at is None:
            return self
        return self.model_copy(update={self.hit_points_key: self.hit_points - min(damage, self.downed_at - 1)})

    @property
    def as_ally(self) -> Ally:
        size = self.size if self.side == _SIDES[self.size] else "medium"
        near, far = self.reach_band
        return Ally.model_construct(
            name=self.name,
            at=self.at,
            size=size,
            reach=5 * (near - 1 or far),
            reach_weapon=near > 1,
            picture=self.picture,
        )

    @property
    def foes_named(self) -> dict[str, str]:
        """The names of foes in its keys other than `goal`, by key."""
        return {}

    @property
    def downed_at(self) -> int | None:
        """The damage that downs it; None if none does."""
        return self.hit_points

    @property
    def stance(self) -> Stance:
        return PRONE if getattr(self, "prone", False) else STANDING
