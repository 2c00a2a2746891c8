"""A part of a stat block, which can be cut into smaller ones."""

import re
from collections.abc import Iterator

from sim.files.statblocks.squeezed import Squeezed


class Passage(Squeezed):
    r"""
    >>> [str(item) for item in Passage("Rend (2 claws, 1d6), Tail\nSlap;").items()]
    ['Rend (2 claws, 1d6)', 'Tail Slap']
    """

    def __init__(self, text: str = "") -> None:
        super().__init__(text)

    def __bool__(self) -> bool:
        return bool(self.letters)

    def __str__(self) -> str:
        return self.words(0, len(self.letters))

    def __getitem__(self, part: slice) -> "Passage":
        start, stop, _ = part.indices(len(self.letters))
        return Passage(self.part(start, stop))

    def find(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.letters)

    def figure(self, pattern: str) -> int | None:
        """The first group of the first match."""
        match = self.find(pattern)
        return int(match[1].replace(",", "")) if match else None

    def starts_entry(self, at: int) -> bool:
        return self.starts_line(at) or self.letters[at - 1] == ";"

    def follows(self, mark: str, at: int) -> bool:
        """Whether a mark that `letters` leaves out, such as a colon or a tab, stands before this position."""
        return mark in self._gap(at)

    def after(self, label: re.Match[str], end: int) -> str:
        """As it was written, with the tabs that follow the label."""
        return self._gap(label.end()).rpartition(":")[2] + self.part(label.end(), end)

    def items(self) -> Iterator["Passage"]:
        """The parts of a list. A comma inside brackets parts nothing."""
        depth = start = 0
        for at, sign in enumerate(self.letters + ";"):
            depth = max(depth + (sign in "([") - (sign in ")]"), 0)
            if (sign in ",;" and not depth) or at == len(self.letters):
                if self.letters[start:at].strip("."):
                    yield self[start:at]
                start = at + 1
