"""From a chase file to a Chase."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from sim.errors import BadInput, suggest
from sim.files.document import Document
from sim.files.mistakes import Mistakes
from sim.files.scenario import locate
from sim.model.values import Prose, Record, Word, plain_key
from sim.rules.d100.chase.runners import MOST_PURSUERS, Chase, Course, Runner

TABLES = ("chase", "quarry", "pursuer")


class Heading(Record):
    rules: Word[Literal["d100"]] = "d100"
    title: Prose = ""
    description: Prose = ""


_MISPLACED = {
    **dict.fromkeys(Heading.model_fields, "move this key above the file's first [table]"),
    **dict.fromkeys(Course.model_fields, "this key belongs under [chase]"),
}


def is_chase(document: Document) -> bool:
    return any(table in document for table in TABLES)


def load_chase(source: Path | str) -> Chase:
    """The chase in a file, or the bundled one of that name."""
    return chase_of(Document.read(locate(source, "chases")))


def chase_of(document: Document) -> Chase:
    if not is_chase(document):
        raise BadInput(f"{document.path}: this is not a chase, which has a [quarry] and a [[pursuer]]; try `plan`")
    mistakes = Mistakes(document, _MISPLACED)
    heading = mistakes.validate(Heading, document.data, other_keys=TABLES) or Heading()
    course = mistakes.validate(Course, document.get("chase", {}), ("chase",)) or Course()
    runners = _runners(mistakes)
    mistakes.raise_any()
    if course.order is not None:
        with mistakes.at("chase", "order"):
            _check_order(course.order, [runner.name for runner in runners])
    mistakes.raise_any()
    return Chase(course, runners, document.path.stem, heading.title, heading.description)


def _runners(mistakes: Mistakes) -> tuple[Runner, ...]:
    quarries, pursuers = map(mistakes.document.tables, ("quarry", "pursuer"))
    if len(quarries) != 1:
        mistakes.add((), f"a chase has one [quarry], and this has {len(quarries)}")
    if not 1 <= len(pursuers) <= MOST_PURSUERS:
        mistakes.add((), f"a chase has from 1 to {MOST_PURSUERS} [[pursuer]] tables, and this has {len(pursuers):,}")
    mistakes.raise_any()
    places = [("quarry",), *(("pursuer", number) for number in range(len(pursuers)))]
    named: dict[str, Runner] = {}
    for place, table in zip(places, quarries + pursuers, strict=True):
        runner = mistakes.validate(Runner, table, place)
        if runner and named.setdefault(runner.name.casefold(), runner) is not runner:
            mistakes.add((*place, "name"), f"another runner is called {runner.name!r}; give each a name of its own")
    return tuple(named.values())


def _check_order(order: tuple[str, ...], names: list[str]) -> None:
    typed = [name.casefold() for name in order]
    for name in order:
        if name.casefold() not in map(str.casefold, names):
            raise BadInput(f"no runner is called {name!r}; {suggest(name, names)}")
    for name in names:
        if (count := typed.count(name.casefold())) != 1:
            raise BadInput(f"{name!r} is {'repeated' if count else 'missing'}; list every runner once")


def varied(document: Document, key: str, value: Any) -> Document:
    """A chase file that `chase_of` accepts, with one key changed.

    A bare key is that of [chase], or else the quarry's. `pursuer.agility` is every pursuer's, and `Warden.agility` one
    runner's.
    """
    owner, _, name = key.rpartition(".")
    owner, name = owner.strip().casefold(), plain_key(name)
    data = Record.normalized(document.data)
    copies = {role: [Record.normalized(table) for table in document.tables(role) or [{}]] for role in TABLES}
    owners = {table["name"].strip().casefold(): [table] for table in copies["quarry"] + copies["pursuer"]} | copies
    owner = owner or ("chase" if name in Course.model_fields else "quarry")
    if owner not in owners:
        raise BadInput(f"{document.path}: {key!r} names no table or runner; {suggest(owner, owners)}")
    for table in owners[owner]:
        table[name] = value
    return replace(document, data=data | copies | {"chase": copies["chase"][0], "quarry": copies["quarry"][0]})
