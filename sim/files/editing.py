"""Changing a hand-written TOML file as little as possible: its comments, order and spellings stay."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.container import OutOfOrderTableProxy
from tomlkit.items import AoT, Array, InlineTable

from sim.errors import BadInput
from sim.files.lines import headers
from sim.files.map_writer import value_text
from sim.model.validation import validated
from sim.model.values import Record, plain_key

Table = Any  # tomlkit's tables, inline tables and documents are all mutable mappings
Filler = Callable[[Any], Any]  # adds the keys that a table inherits through `like`

_TAG = " #tumblegrid-comment-"
_TAGGED = re.compile(rf"(.*){_TAG}(\d+)")


def edited(text: str, edit: Callable[[Table], None]) -> str:
    """The text after `edit` has changed its tables.

    tomlkit files a comment above a [header] under the table before, so an edit would part it from its own table. Such
    comments are therefore taken out while tomlkit works.
    """
    tagged, comments = _lift_comments(text.replace("\r\n", "\n").removesuffix("\n") + "\n" if text else "")
    document = tomlkit.parse(tagged)
    edit(document)
    return _restore_comments(tomlkit.dumps(document), comments).replace("\n", "\r\n" if "\r\n" in text else "\n")


def _lift_comments(toml: str) -> tuple[str, list[list[str]]]:
    """The text with a numbered tag on each [header], and the comments and blank lines taken from above each."""
    lines = toml.split("\n")
    comments = []
    for number, (before, header) in reversed(list(enumerate(headers(toml)))):
        first = before or header - 1  # what opens the file stays there
        comments.append(lines[first : header - 1])
        lines[first:header] = [f"{lines[header - 1]}{_TAG}{number}"]
    return "\n".join(lines), comments[::-1]


def _restore_comments(toml: str, comments: list[list[str]]) -> str:
    """A comment whose table is gone stays too, above the next one: it may be about more than that table."""
    lines = toml.rstrip("\n").split("\n")
    places = [(before, header, _TAGGED.fullmatch(lines[header - 1])) for before, header in headers(toml)]
    kept = {int(tagged[2]) for _, _, tagged in places if tagged}
    above: dict[int, list[str]] = {}
    orphans: list[str] = []
    for number, comment in enumerate(comments):
        if number in kept:
            above[number], orphans = orphans + comment, []
        elif any(map(str.strip, comment)):
            orphans += comment
    for before, header, tagged in reversed(places):
        gap = lines[before : header - 1]
        own = gap if any(map(str.strip, gap)) else []
        comment = above[int(tagged[2])] if tagged else [""] * (before > 0 and not own)
        lines[before:header] = [*own, *comment, tagged[1] if tagged else lines[header - 1]]
    return "\n".join([*lines, *orphans, ""])


def spelling(table: Table, key: str) -> str:
    """The key as the table has it: `Armour` for `armor`."""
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
        # Among dotted keys such as map.grid, a [header] would take in the keys that follow.
        dotted = isinstance(table, OutOfOrderTableProxy) or (
            hasattr(table, "is_super_table") and table.is_super_table()
        )
        table[key] = tomlkit.inline_table() if dotted or isinstance(table, InlineTable) else tomlkit.table()
    return fetch(table, key)


def update_table(table: Table, record: Record, fill: Filler = dict, other_keys: Collection[str] = ()) -> None:
    """Make the table read as the record. Keys that already do, and `other_keys`, are left alone."""
    wanted = record.model_dump(mode="json")
    brief = wanted | record.model_dump(mode="json", exclude_defaults=True)  # an attack's table leaves out its defaults
    for typed in [typed for typed in table if plain_key(typed) not in (*wanted, *other_keys, "like")]:
        del table[typed]
    for _ in range(2):  # writing one key can change what is inherited
        current = _meaning(table, type(record), fill, other_keys) or wanted
        for key in [key for key in wanted if wanted[key] != current[key]]:
            put(table, key, brief[key])
    # What is inherited cannot be unset, so a table that still differs is spelled out.
    for keys in (record.model_dump(exclude_defaults=True), record.model_fields_set):
        if _meaning(table, type(record), fill, other_keys) != wanted:
            put(table, "like", None)
            for key in [key for key in wanted if key in keys or fetch(table, key) is not None]:
                put(table, key, brief[key])


def _meaning(
    table: Table, model: type[Record], fill: Filler, other_keys: Collection[str] = ()
) -> dict[str, Any] | None:
    """The values that the table gives when it is read, or None if it is not valid."""
    with suppress(BadInput):
        keys = {
            key: value for key, value in fill(table.unwrap()).items() if plain_key(key) not in (*other_keys, "like")
        }
        return validated(model, keys).model_dump(mode="json")
    return None


def update_tables(
    document: Table, key: str, old: Sequence[Record], new: Sequence[Record], fill: Filler, check_all: bool = False
) -> None:
    """Bring a list such as [[foe]] from `old` to `new`. A creature keeps its table, even under a new name.

    `check_all` is for when `like` may have come to mean something else.
    """
    if old == new and not (check_all and new):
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
                update_table(table, record)
                tables.insert(start + offset, table)
            elif check_all or record != old[start + offset]:
                update_table(tables[start + offset], record, fill)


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


def update_array(table: Table, key: str, old: Sequence[Any], new: Sequence[Any]) -> None:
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
