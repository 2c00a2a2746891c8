"""Reading the tables of another tool's file, of which only a few keys matter here."""

import json
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from sim.errors import BadInput
from sim.files.importers.limits import check_markup

Item = TypeVar("Item")
Many = Annotated[list[Item], Field(fail_fast=True)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
Length = Annotated[float, Field(ge=1e-3, le=1e7)]
Whole = Annotated[int, Field(ge=-10_000_000, le=10_000_000)]


class Foreign(BaseModel):
    """A table in which unknown keys are ignored, and null is as good as a missing key."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, table: Any) -> Any:
        return {key: value for key, value in table.items() if value is not None} if isinstance(table, dict) else table


class Point(Foreign):
    x: Coordinate
    y: Coordinate

    def __complex__(self) -> complex:
        return complex(self.x, self.y)


Model = TypeVar("Model", bound=Foreign)


def validated(model: type[Model], table: Any) -> Model:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"][:12]).lstrip(".")
        raise BadInput(f"{place or 'the top level'!r}: {first['msg'].lower()}; export the file again") from None


def parse_json(text: str) -> Any:
    check_markup(text, "[{")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        if error.msg == "Extra data":
            raise BadInput(f"{place}: more follows the map; export one map or scene to a file of its own") from None
        raise BadInput(f"{place}: the JSON is cut off or damaged; export or download the file again") from None
    except (RecursionError, ValueError):
        raise BadInput("the JSON is nested too deeply, or holds a number too long, to be a map") from None
