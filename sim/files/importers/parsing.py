"""Parsing another tool's file: the limits on its size, and models that read only the keys we need."""

import json
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from sim.errors import BadInput
from sim.files.limits import MEGABYTE, check_map_size

LARGEST_FILE = 150 * MEGABYTE  # room for the largest picture in base64
LARGEST_GRID_FILE = 10 * MEGABYTE
# Once parsed, a table or a value takes far more memory than it did as text.
MOST_TABLES = 1_000_000
MOST_VALUES = 10_000_000
MOST_TILES = 25_000_000  # over all layers and objects

Item = TypeVar("Item")
ListOf = Annotated[list[Item], Field(fail_fast=True)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
Length = Annotated[float, Field(ge=1e-3, le=1e7)]
Whole = Annotated[int, Field(ge=-10_000_000, le=10_000_000)]


class LooseModel(BaseModel):
    """Ignores unknown keys, and takes null for a missing key."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, table: Any) -> Any:
        return {key: value for key, value in table.items() if value is not None} if isinstance(table, dict) else table


class Point(LooseModel):
    x: Coordinate
    y: Coordinate

    def __complex__(self) -> complex:
        return complex(self.x, self.y)


Model = TypeVar("Model", bound=LooseModel)


def validated(model: type[Model], table: Any) -> Model:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"][:12]).lstrip(".")
        raise BadInput(f"{place or 'the top level'!r}: {first['msg'].lower()}; export the file again") from None


def parse_json(text: str) -> Any:
    check_item_count(text, "[{")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        if error.msg == "Extra data":
            raise BadInput(f"{place}: more follows the map; export one map or scene to a file of its own") from None
        raise BadInput(f"{place}: the JSON is cut off or damaged; export or download the file again") from None
    except (RecursionError, ValueError):
        raise BadInput("the JSON is nested too deeply, or holds a number too long, to be a map") from None


def check_size(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise BadInput("the map has no squares; draw something, and export it again")
    check_map_size(width, height)


def check_item_count(text: str, openers: str) -> None:
    """Refuse JSON or XML that would take too much memory to parse. Each of `openers` starts a table."""
    if sum(map(text.count, openers)) > MOST_TABLES or text.count(",") > MOST_VALUES:
        raise BadInput(f"this is past the limit of {MOST_TABLES:,} tables and {MOST_VALUES:,} values; export a part")
