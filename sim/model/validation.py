"""Checking keys against a pydantic model. This is the one place that turns pydantic's errors into sentences."""

from collections.abc import Collection
from typing import Any, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sim.errors import BadInput, suggest

Model = TypeVar("Model", bound=BaseModel)
KeyPath = tuple[str | int, ...]  # from a table down to a value: ("foe", 0, "damage")

_MOST_MISTAKES = 100
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text between quotes",
    "tuple": "a list, in [ ]",
    "list": "a list, in [ ]",
    "dict": "a table of keys",
    "model": "a table of keys",
}
_SENTENCES = {
    "value_error": "{error}",
    "missing": "this is missing; it needs a value",
    "greater_than": "{typed} is too low; it must be over {gt}",
    "greater_than_equal": "{typed} is too low; the least is {ge}",
    "less_than": "{typed} is too high; it must be under {lt}",
    "less_than_equal": "{typed} is too high; the limit is {le}",
    "too_long": "this has too many entries, {count:,}; the limit is {max_length}",
    "too_short": "this has too few entries, {count:,}; it needs {min_length}",
    "string_too_long": "this is past the limit of {max_length} characters",
}


class Mistake(NamedTuple):
    place: KeyPath
    cause: str
    row: int | None = None  # within a text of several lines

    def __str__(self) -> str:
        place = " ".join(str(key + 1) if isinstance(key, int) else key for key in self.place)
        return f"{place}: {self.cause}" if place else self.cause


class InvalidKeys(BadInput):
    """What is wrong with a table, a line for each mistake."""

    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


def validated(model: type[Model], table: Any, other_keys: Collection[str] = ()) -> Model:
    """The table as a `model`, or else InvalidKeys. A misspelt key may also have been meant as one of `other_keys`.

    >>> from sim.model.creatures import Ally
    >>> validated(Ally, {"name": "Tordek", "at": "D4", "sise": "small"})
    Traceback (most recent call last):
    sim.model.validation.InvalidKeys: sise: unknown key; did you mean 'size'?
    """
    try:
        return model.model_validate(table)
    except ValidationError as error:
        errors = error.errors(include_url=False)[:_MOST_MISTAKES]
    found = [Mistake(each["loc"], _cause(each, model, other_keys)) for each in errors]
    # A misspelt key is one mistake, though its right spelling is missing too.
    meant = {(*at[:-1], cause.split("'")[-2]) for at, cause, _ in found if cause.startswith("unknown key; did")}
    # So is a bad entry, though its list is too short without it.
    around = {at[:-1] for at, _, _ in found if at and isinstance(at[-1], int)}
    raise InvalidKeys(*(mistake for mistake in found if mistake.place not in meant | around))


def _cause(error: ErrorDetails, model: type[BaseModel], other_keys: Collection[str]) -> str:
    kind, context, value = error["type"], error.get("ctx", {}), error["input"]
    if kind == "extra_forbidden":
        *table, key = error["loc"]
        return f"unknown key; {suggest(str(key), [*_keys_at(model, table), *(() if table else other_keys)])}"
    typed = {dict: "a table", list: "a list", bool: str(value).lower()}.get(type(value)) or repr(value)[:80]
    if kind == "literal_error":
        choices = [choice.strip("'") for choice in context["expected"].replace(" or ", ", ").split(", ")]
        return f"{typed} is not known; {suggest(typed.strip(chr(39)), choices)}"
    if kind in _SENTENCES:
        return _SENTENCES[kind].format(typed=typed, count=len(value) if isinstance(value, Collection) else 0, **context)
    expected = _EXPECTED.get(kind.split("_")[0])
    return f"this should be {expected}, not {typed}" if expected else error["msg"]


def _keys_at(model: type[BaseModel], place: list[str | int]) -> list[str]:
    """The keys that the table at a place in a model may have."""
    for key in place:
        if isinstance(key, str) and key in model.model_fields:
            model = _model_in(model.model_fields[key].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
