"""What `--vary` asks for."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

from sim.errors import BadInput
from sim.model.values import plain_key
from sim.wording import naming

Value = bool | int | float | str
Variation = dict[str, Value]  # by key

MOST_VARIATIONS = 100_000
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
    """Whose key it is, if that is said, and its name."""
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
