"""Text that is searched without its spaces, since a line may end anywhere, even inside dice or a word."""

import re
from collections.abc import Iterator

from sim.files.statblocks.text import one_line

# What is left out: footnote marks, hyphens inside words, and white space other than a space between two numbers.
_SKIPPED = re.compile(r"(?<=[a-z])\s?-\s{0,2}(?=[a-z])|(?<![0-9]) | (?![0-9])|[^\S ]|[*†]", re.IGNORECASE)


class Passage:
    r"""Patterns are matched against `plain`, and what is shown comes from `written`.

    >>> passage = Passage("Flat-\nfooted 1\n7, Tail Slap")
    >>> passage.plain, str(passage[13:])
    ('flatfooted17,tailslap', 'Tail Slap')
    """

    def __init__(self, written: str = "") -> None:
        self.written = written
        skipped = {place for match in _SKIPPED.finditer(written) for place in range(*match.span())}
        self.places = [place for place in range(len(written)) if place not in skipped]
        self.plain = "".join(written[place].lower()[0] for place in self.places)
        self.places.append(len(written))

    def __bool__(self) -> bool:
        return bool(self.plain)

    def __str__(self) -> str:
        return one_line(self.written, 80).strip(" ,;")

    def __add__(self, other: "Passage") -> "Passage":
        return Passage(f"{self.written};{other.written}")

    def __getitem__(self, part: slice) -> "Passage":
        start, stop, _ = part.indices(len(self.plain))
        return Passage(self.written[self.places[start] : self.places[stop]])

    def find(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.plain)

    def number(self, pattern: str) -> int | None:
        """The first group of the first match."""
        match = self.find(pattern)
        return int(match[1].replace(",", "")) if match else None

    def starts_word(self, index: int) -> bool:
        """A page may run one entry into the next, as in "magical beastInit +1"."""
        before = self.written[max(self.places[index] - 1, 0) : self.places[index]]
        return not before.isalpha() or (before.islower() and self.is_capital(index))

    def starts_entry(self, index: int) -> bool:
        """Whether a line begins here, or a semicolon comes before."""
        return not index or self.plain[index - 1] == ";" or "\n" in self.gap_before(index)

    def gap_before(self, index: int) -> str:
        return self.written[self.places[index - 1] + 1 : self.places[index]]

    def is_capital(self, index: int) -> bool:
        return self.written[self.places[index] : self.places[index] + 1].isupper()

    def items(self) -> Iterator["Passage"]:
        """The parts of a list. A comma inside brackets parts nothing."""
        depth = start = 0
        for index, sign in enumerate(self.plain + ";"):
            depth = max(depth + (sign in "([") - (sign in ")]"), 0)
            if (sign in ",;" and not depth) or index == len(self.plain):
                if self.plain[start:index].strip("-._"):
                    yield self[start:index]
                start = index + 1
