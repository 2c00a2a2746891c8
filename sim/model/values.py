"""The values of a scenario, read as people type them: `"+9"`, `"30 ft"`, `c4`, `Large`."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from sim.board.ground import HazardName
from sim.board.square import Square
from sim.chance.dice import Dice
from sim.errors import BadInput
from sim.model.validation import validated
from sim.wording import counted

LONGEST_NAME = 80
LONGEST_PROSE = 5_000
SPELLINGS = {"armour": "armor", "defence": "defense"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

T = TypeVar("T")


def plain_key(key: str) -> str:
    """
    >>> plain_key("Armour-Points")
    'armor_points'
    """
    return "_".join(SPELLINGS.get(word, word) for word in re.split(r"[\s_-]+", key.strip().lower()))


class Record(BaseModel):
    """A table of a file. It never changes, and an unknown key in it is an error."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False, use_attribute_docstrings=False
    )

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, table: Any) -> Any:
        return cls.normalized(table) if isinstance(table, dict) else table

    @classmethod
    def normalized(cls, table: dict[str, Any]) -> dict[str, Any]:
        """The table with each key in its usual spelling, so that it can be laid over another."""
        spelled: dict[str, str] = {}
        for key in table:
            if (other := spelled.setdefault(plain_key(key), key)) != key:
                raise BadInput(f"{other!r} and {key!r} are the same key; keep one")
        return {plain: table[key] for plain, key in spelled.items()}

    def given(self) -> dict[str, Any]:
        """The keys that were set, and not left to their defaults."""
        return {key: getattr(self, key) for key in self.model_fields_set}

    def with_keys(self, /, **changes: Any) -> Self:
        """A copy with some keys changed, which are read and checked as in a file."""
        return validated(type(self), self.given() | self.normalized(changes))


def number_in(*units: str) -> BeforeValidator:
    """Accept a number written as text, with a sign or one of the units."""
    pattern = re.compile(rf"([+-]?) ?([0-9.]+) ?(?:{'|'.join(map(re.escape, units))})?")

    def read(value: Any) -> Any:
        if isinstance(value, bool):
            raise BadInput("this is a number, not true or false")
        if not isinstance(value, str):
            return value
        if match := pattern.fullmatch(" ".join(value.lower().replace("−", "-").replace("–", "-").split())):
            return match[1] + match[2]
        raise BadInput(f"{value!r} is not a number" + (f" of {units[0]}" if units else ""))

    return BeforeValidator(read)


def _not_squares(feet: Any) -> Any:
    if re.fullmatch(r"\+?[1-4](\.0*)?", str(feet)):
        squares = int(float(feet))
        raise BadInput(f"this is in feet, and a square is 5 ft; for {counted(squares, 'square')}, write {5 * squares}")
    return feet


def _plain_word(value: Any) -> Any:
    return " ".join(value.lower().replace("_", " ").split()) if isinstance(value, str) else value


def _printable(name: str) -> str:
    name = " ".join(name.split())
    if not name or _CONTROL.search(name):
        raise BadInput(f"{name!r} is not a name: it is empty or holds a control character")
    return name


def _plain_prose(text: str) -> str:
    if _CONTROL.search(" ".join(text.split())):
        raise BadInput("this holds a control character; remove it")
    return "\n".join(" ".join(line.split()) for line in text.strip().splitlines())


def _parsed(kind: type[T], parse: Callable[[str], T]) -> PlainValidator:
    return PlainValidator(lambda value: value if isinstance(value, kind) else parse(str(value)))


_AS_TEXT = PlainSerializer(str, return_type=str)

IN_FEET = number_in("feet", "ft", "ft.", "foot", "'", "′")
NOT_SQUARES = BeforeValidator(_not_squares)  # put it before IN_FEET, as pydantic runs them from the last
Word = Annotated[T, BeforeValidator(_plain_word)]
Name = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(_printable)]
Prose = Annotated[str, Field(max_length=LONGEST_PROSE), AfterValidator(_plain_prose)]
Bonus = Annotated[int, Field(ge=-200, le=200), number_in()]
Score = Annotated[int, Field(ge=0, le=200), number_in()]
HitPoints = Annotated[int, Field(ge=1, le=10_000), number_in("hp")]
Speed = Annotated[int, Field(ge=5, le=100_000), NOT_SQUARES, IN_FEET]
Reach = Annotated[int, Field(ge=0, le=60), NOT_SQUARES, IN_FEET]
Hazards = Annotated[
    tuple[Word[HazardName], ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]
Place = Annotated[Square, _parsed(Square, Square.parse), _AS_TEXT, WithJsonSchema({"type": "string"})]
Damage = Annotated[Dice, _parsed(Dice, Dice.parse), _AS_TEXT, WithJsonSchema({"type": ["string", "integer"]})]
