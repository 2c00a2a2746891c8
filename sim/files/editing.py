"""Changing the tables of a hand-written file as little as possible."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.items import AoT, Array, InlineTable

from sim.errors import BadInput
from sim.files.map_writer import value_text
from sim.model.values import Record, plain_key

Table = Any  # tomlkit's tables, inline tables and documents are all mutable mappings
Filler = Callable[[Any], Any]  # gives a table the keys that it inherits


def spelling(table: Table, key: str) -> str:
    return next((str(typed) for typed in table if plain_key(typed) == key), key)


def fetch(table: Table, key: str) -> Any:
    return table.get(spelling(table, key))


def item(value: Any) -> Any:
    return tomlkit.value(value_text(value))


def put(table: Table, key: str, value: Any) -> None:
    """Set a key under the spelling that it has. None removes it."""
    if value is None:
        table.pop(spelling(table, key), None)
    else:
        table[spelling(table, key)] = item(value)


def subtable(table: Table, key: str) -> Table:
    """The table under a key, which is made if it is not there."""
    if fetch(table, key) is None:
        table[key] = tomlkit.inline_table() if isinstance(table, InlineTable) else tomlkit.table()
    return fetch(table, key)


def make_table_say(table: Table, record: Record, fill: Filler = dict, apart: Collection[str] = ()) -> None:
    """Change the keys whose meaning differs from the record's. Those in `apart` are not the record's business."""
    wanted = record.model_dump(mode="json")
    for typed in [typed for typed in table if plain_key(typed) not in (*wanted, *apart, "like")]:
        del table[typed]
    if (said := _meaning(table, type(record), fill, apart)) is not None:
        for key in [key for key in wanted if wanted[key] != said[key]]:
            put(table, key, wanted[key])
    # What is inherited cannot be unset, so a table that still differs is spelled out.
    for keys in (record.model_dump(exclude_defaults=True), record.model_fields_set):
        if _meaning(table, type(record), fill, apart) != wanted:
            put(table, "like", None)
            for key in [key for key in wanted if key in keys or fetch(table, key) is not None]:
                put(table, key, wanted[key])


def _meaning(table: Table, model: type[Record], fill: Filler, apart: Collection[str] = ()) -> dict[str, Any] | None:
    with suppress(ValidationError, BadInput):
        keys = {key: value for key, value in fill(table.unwrap()).items() if plain_key(key) not in (*apart, "like")}
        return model.model_validate(keys).model_dump(mode="json")
    return None


def make_tables_say(document: Table, key: str, old: Sequence[Record], new: Sequence[Record], fill: Filler) -> None:
    """Bring a list such as [[foe]] from `old` to `new`. A creature keeps its table, even under a new name."""
    if old == new:
        return
    tables = _as_list(document, key)
    was, now = ([getattr(record, "name", record) for record in records] for records in (old, new))
    for _, start, end, first, last in reversed(SequenceMatcher(None, was, now, autojunk=False).get_opcodes()):
        paired = min(end - start, last - first)
        for number in reversed(range(start + paired, end)):
            del tables[number]
        for offset, record in enumerate(new[first:last]):
            if offset >= paired:
                table = tomlkit.table() if isinstance(tables, AoT) else tomlkit.inline_table()
                make_table_say(table, record)
                tables.insert(start + offset, table)
            elif record != old[start + offset]:
                make_table_say(tables[start + offset], record, fill)


def _as_list(document: Table, key: str) -> AoT | Array:
    found = fetch(document, key)
    if isinstance(found, AoT | Array):
        return found
    tables = tomlkit.aot()
    if found is not None:
        tables.append(found if isinstance(found, tomlkit.items.Table) else tomlkit.item(found.unwrap()))
    put(document, key, None)
    document[key] = tables
    return tables


def make_array_say(table: Table, key: str, old: Sequence[Any], new: Sequence[Any]) -> None:
    """Bring a list of plain values from `old` to `new`, leaving those that stay as they were typed."""
    if old == new:
        return
    if not isinstance(fetch(table, key), Array) or not new:
        put(table, key, None)
        if new:
            table[key] = tomlkit.value("[\n" + "".join(f"    {value_text(each)},\n" for each in new) + "]")
        return
    array = fetch(table, key)
    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)))
    for tag, start, end, first, last in reversed(matcher.get_opcodes()):
        if tag != "equal":
            for number in reversed(range(start, end)):
                del array[number]
            for offset, value in enumerate(new[first:last]):
                array.insert(start + offset, item(value))
