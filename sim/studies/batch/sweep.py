"""Reading the --vary options."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

from sim.errors import BadInput
from sim.studies.changes import Changes, Value, read_changes, read_value, split_option
from sim.wording import naming

MOST_VARIATIONS = 100_000
_WHOLE = r"[+-]?[0-9]{1,9}"
_RANGE = re.compile(rf"({_WHOLE}) *\.\. *({_WHOLE})(?: *(?::|\.\.) *({_WHOLE}))?")


@dataclass(frozen=True)
class Sweep:
    """Every combination of some keys' values, the last key changing fastest.

    >>> list(Sweep.parse(["Ogre.Attack=4..8:4", "armor=light"]))
    [{'Ogre.attack': 4, 'armor': 'light'}, {'Ogre.attack': 8, 'armor': 'light'}]
    """

    values: dict[str, list[Value]] = field(default_factory=dict)
    fixed: Changes = field(default_factory=dict)  # by --set, in every row

    @classmethod
    def parse(cls, options: Iterable[str], settings: Iterable[str] = ()) -> "Sweep":
        sweep = cls(fixed=read_changes(settings))
        for option in options:
            with naming(f"--vary {option!r}"):
                sweep._add(option)
        return sweep

    def _add(self, option: str) -> None:
        key, listed = split_option(option, "its values, as in acrobatics=0..20 or armor=none,light")
        if key.casefold() in map(str.casefold, self.fixed):
            raise BadInput(f"{key} is in --set too; leave out one of them")
        if key.casefold() in map(str.casefold, self.values):
            raise BadInput(f"{key} is varied twice; give all its values at once, as in 1..5,10")
        room = MOST_VARIATIONS // len(self)
        values: dict[str, Value] = {}
        for part in listed.split(","):
            more = _values(part.strip())
            if len(values) + len(more) > room:
                raise BadInput(f"the sweep is past the limit of {MOST_VARIATIONS:,} variations; take fewer values")
            values |= {repr(value): value for value in more}
        self.values[key] = list(values.values())

    def __len__(self) -> int:
        return math.prod(map(len, self.values.values()))

    def __iter__(self) -> Iterator[Changes]:
        return (dict(zip(self.values, each, strict=True)) for each in product(*self.values.values()))


def _values(part: str) -> range | list[Value]:
    if ".." not in part:
        return [read_value(part)]
    if not (match := _RANGE.fullmatch(part)) or not (step := abs(int(match[3] or 1))):
        raise BadInput(f"{part!r} is not a range; write whole numbers, as in 0..20, or 0..20:5 for every fifth")
    first, last = int(match[1]), int(match[2])
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
