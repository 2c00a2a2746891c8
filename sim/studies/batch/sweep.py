"""Reading the --vary options, and applying their values to a scenario."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, TypeVar

from sim.errors import BadInput, suggest
from sim.files.scenario import Settings
from sim.model.creatures import Creature
from sim.model.placement import misplacements
from sim.model.scenario import Scenario
from sim.model.values import Record, plain_key
from sim.wording import naming

Value = bool | int | float | str
Variation = dict[str, Value]  # one value for each varied key
Table = TypeVar("Table", bound=Record)

MOST_VARIATIONS = 100_000
SETTINGS = ("turns", "pace", "diagonals", "foes")
NOTHING = "none"  # leaves out a key that may be left out
_WORDS: dict[str, Value] = {"true": True, "false": False, NOTHING: NOTHING}
_WHOLE = r"[+-]?[0-9]{1,9}"
_RANGE = re.compile(rf"({_WHOLE}) *\.\. *({_WHOLE})(?: *(?::|\.\.) *({_WHOLE}))?")


@dataclass(frozen=True)
class Sweep:
    """Every combination of some keys' values, the last key changing fastest.

    >>> list(Sweep.parse(["Ogre.Attack=4..8:4", "armor=light"]))
    [{'Ogre.attack': 4, 'armor': 'light'}, {'Ogre.attack': 8, 'armor': 'light'}]
    """

    values: dict[str, list[Value]] = field(default_factory=dict)

    @classmethod
    def parse(cls, options: Iterable[str]) -> "Sweep":
        sweep = cls()
        for option in options:
            with naming(f"--vary {option!r}"):
                sweep._add(option)
        return sweep

    def _add(self, option: str) -> None:
        typed, _, listed = option.rpartition("=")
        owner, name = split_key(typed)
        if not name:
            raise BadInput("write a key, =, and its values, as in acrobatics=0..20 or armor=none,light")
        key = f"{owner}.{name}" if owner else name
        if key.casefold() in map(str.casefold, self.values):
            raise BadInput(f"{key} is varied twice; give all its values at once, as in 1..5,10")
        room = MOST_VARIATIONS // len(self)
        values: dict[str, Value] = {}
        for part in listed.replace("−", "-").split(","):
            more = _values(part.strip())
            if len(values) + len(more) > room:
                raise BadInput(f"the sweep is past the limit of {MOST_VARIATIONS:,} variations; take fewer values")
            values |= {repr(value): value for value in more}
        self.values[key] = list(values.values())

    def __len__(self) -> int:
        return math.prod(map(len, self.values.values()))

    def __iter__(self) -> Iterator[Variation]:
        return (dict(zip(self.values, each, strict=True)) for each in product(*self.values.values()))


def split_key(key: str) -> tuple[str, str]:
    """
    >>> split_key("Ogre.Attack"), split_key("ac")
    (('Ogre', 'attack'), ('', 'ac'))
    """
    owner, _, name = key.rpartition(".")
    return " ".join(owner.split()), plain_key(name)


def read_value(text: str) -> Value:
    """
    >>> [read_value(text) for text in ("+3", "0.5", "1e-05", "True", "2d6+1")]
    [3, 0.5, 1e-05, True, '2d6+1']
    """
    if re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"[+-]?[0-9]{1,18}(\.[0-9]+)?(e-[0-9]+)?", text):
        return float(text)
    return _WORDS.get(text.lower(), text)


def _values(part: str) -> range | list[Value]:
    if not part:
        raise BadInput("a value is missing")
    if ".." not in part:
        return [read_value(part)]
    if not (match := _RANGE.fullmatch(part)) or not (step := abs(int(match[3] or 1))):
        raise BadInput(f"{part!r} is not a range; write whole numbers, as in 0..20, or 0..20:5 for every fifth")
    first, last = int(match[1]), int(match[2])
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def check_keys(scenario: Scenario, keys: Iterable[str]) -> None:
    for key in keys:
        with naming(f"--vary {key}"):
            _owners(scenario, key)


def _owners(scenario: Scenario, key: str) -> list[Creature]:
    """The creatures whose key this is; none if it is the scenario's. A bare key is the movers' if they have it."""
    owner, name = split_key(key)
    if not owner and name in SETTINGS:
        return []
    roles: dict[str, tuple[Creature, ...]] = {"mover": scenario.movers, "foe": scenario.foes}
    groups = _named(roles, owner) if owner else list(roles.values())
    for group in groups:
        if group and name in _keys(group):
            return list(group)
    if not owner and name in scenario.ruleset.foe.model_fields:
        raise BadInput("there are no foes")
    known = [*(() if owner else SETTINGS), *(each for group in groups for each in _keys(group))]
    raise BadInput(f"there is no such key to vary; {suggest(name, known)}")


def _named(roles: dict[str, tuple[Creature, ...]], owner: str) -> list[tuple[Creature, ...]]:
    """`mover`, `foe`, a name, or where a mover and a foe share it, `foe.NAME`."""
    folded = owner.casefold()
    if folded in roles:
        if not roles[folded]:
            raise BadInput("there are no foes")
        return [roles[folded]]
    everyone = [(role, each) for role, group in roles.items() for each in group]
    found = [each for role, each in everyone if folded in (each.name.casefold(), f"{role}.{each.name.casefold()}")]
    if not found:
        raise BadInput(f"nobody is named {owner!r}; {suggest(owner, [*roles, *(each.name for _, each in everyone)])}")
    return [(each,) for each in found]


def _keys(group: Iterable[Creature]) -> list[str]:
    return [key for each in list(group)[:1] for key in type(each).model_fields if key != "name"]


def varied(scenario: Scenario, mover: str, variation: Variation) -> Scenario:
    """The scenario with that mover alone. It keeps its expectations only if the values are those that it had."""
    changes: dict[int, Variation] = {}
    settings = Settings.model_validate({key: Settings.keys_of(scenario)[key] for key in SETTINGS})
    for key, value in variation.items():
        for owner in tuple(_owners(scenario, key)) or (settings,):
            changes.setdefault(id(owner), {})[split_key(key)[1]] = value
    before = (settings, *scenario.movers, *scenario.foes)
    after: list[Any] = [_changed(each, changes[id(each)]) if id(each) in changes else each for each in before]
    party = 1 + len(scenario.movers)
    own = after[0].attributes(*SETTINGS)
    changed = replace(scenario, movers=tuple(after[1:party]), foes=tuple(after[party:]), expectations=(), **own).alone(
        mover
    )
    if all(old is new or vars(old) == vars(new) for old, new in zip(before, after, strict=True)):
        return replace(changed, expectations=scenario.expectations)
    for problem in misplacements(changed):
        raise BadInput(f"--vary: {problem.cause}")
    return changed


def _changed(table: Table, changes: Variation) -> Table:
    fields = type(table).model_fields
    unset = {key: None for key, value in changes.items() if value == NOTHING and fields[key].default is None}
    with naming("--vary"):
        return table.with_keys(**changes | unset)
