"""Forms made from a record's pydantic fields, so that the window needs no knowledge of any game's keys."""

import tomllib
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin

import tomlkit

from sim.errors import BadInput
from sim.model.creatures import Goal, typed_goal
from sim.model.validation import InvalidKeys, validated
from sim.model.values import Record
from sim.window.rewording import label_of

AnyRecord = TypeVar("AnyRecord", bound=Record)
YES_NO = ("yes", "no")


class FormField(NamedTuple):
    """One line of a form. Without `choices` it is typed in; the choice "" leaves the key out."""

    key: str
    label: str
    text: str
    choices: tuple[str, ...]
    hint: str


def fields_of(record: Record) -> list[FormField]:
    values, found = record.model_dump(mode="json", exclude_none=True), []
    for key, field in type(record).model_fields.items():
        value = getattr(record, key)
        label = field.title or label_of(key)
        text = str(value) if isinstance(value, Goal) else _as_text(values.get(key))
        listed: Any = field.json_schema_extra or {}
        choices = _choices(field.annotation) or tuple(listed.get("examples", ()))
        optional = ("",) if choices and field.default is None else ()
        found.append(FormField(key, label, text, optional + choices, field.description or ""))
    return found


def _choices(annotation: Any) -> tuple[str, ...]:
    if annotation is bool:
        return YES_NO
    if get_origin(annotation) is Literal:
        return tuple(map(str, get_args(annotation)))
    if get_origin(annotation) in (tuple, list, dict):
        return ()
    return tuple(choice for part in get_args(annotation) for choice in _choices(part))


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return YES_NO[not value]
    if value in (None, [], {}):
        return ""
    if isinstance(value, list | dict):
        holder = tomlkit.array()
        holder.append(value)
        return holder.as_string()[1:-1]
    return f"{value:g}" if isinstance(value, float) else str(value)


def from_text(text: str, old: Any = None) -> Any:
    if isinstance(old, Goal):
        return typed_goal(text)
    if text[0] in "[{" and not isinstance(old, str):
        try:
            return tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            raise BadInput('this cannot be read; write it like [1, 2] or { attack = 5, damage = "1d8" }') from None
    return text


def with_typed(record: AnyRecord, key: str, text: str) -> AnyRecord:
    """The record with one key as typed. Nothing typed restores its default."""
    keys = {name: value for name, value in record.given().items() if name != key}
    if text := text.strip():
        keys[key] = from_text(text, getattr(record, key))
    try:
        return validated(type(record), keys)
    except InvalidKeys as error:
        labels = {field.key: field.label for field in fields_of(record)}
        named = (each._replace(place=tuple(labels.get(str(at), at) for at in each.place)) for each in error.mistakes)
        raise InvalidKeys(*named) from None
