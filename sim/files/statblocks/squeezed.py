"""Searching text whose lines may end anywhere, even inside a word or a number."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from sim.files.statblocks.text import one_line

# Spaces, Markdown's marks, colons, and every hyphen that is not a minus.
_KEPT = re.compile(r"[^\s*_#|:-]|-(?=\s{0,2}[0-9])|(?<=[0-9])\s(?=\s{0,2}[0-9])")
_PAGE_NUMBER = re.compile(r"\n{1,3}[0-9]{1,4}(?:\n|$)")
_MARKS = str.maketrans("", "", "*_#|")

NUMBER = r"([0-9]{1,5})(?![0-9?])"
BONUS = r"([+-][0-9]{1,3})(?![0-9?])"
DICE = r"[0-9]{1,3}(?:d[0-9]{1,3})?(?:[+-][0-9]{1,3}(?:d[0-9]{1,3})?){0,3}"


class Squeezed:
    r"""`letters` is the text in lower case and without its spaces. Every position is one in `letters`.

    A space stays between two numbers. Digits on a line of their own may be a page number, so `?` parts them from
    digits before.

    >>> Squeezed("**Hit Points:** 1\n5 (es-\ncape) 2 3\n44").letters
    'hitpoints15(escape)2 3?44'
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._places: list[int] = []
        letters = []
        for match in _KEPT.finditer(text):
            sign = match[0]
            if sign == "\n":
                if not _PAGE_NUMBER.match(text, match.start()):
                    continue
                sign = "?"
            letters.append(" " if sign == "\t" else sign.lower()[0])
            self._places.append(match.start())
        self.letters = "".join(letters)
        self._places.append(len(text))

    def position(self, place: int) -> int:
        """Of a place in `text`."""
        return bisect_left(self._places, place)

    def part(self, start: int, end: int | None = None) -> str:
        """As it was written."""
        return self.text[self._places[start] : self._places[-1 if end is None else min(end, len(self.letters))]]

    def words(self, start: int, end: int) -> str:
        return one_line(self.part(start, end).translate(_MARKS), 120).strip(" ,;.-")

    def _gap(self, at: int) -> str:
        return self.text[self._places[at - 1] + 1 : self._places[at]] if at else "\n"

    def starts_line(self, at: int) -> bool:
        return "\n" in self._gap(at)

    def starts_word(self, at: int) -> bool:
        return bool(self._gap(at)) or not self.letters[at - 1].isalpha() or self.is_capital(at)

    def is_capital(self, at: int) -> bool:
        return self.text[self._places[at]].isupper()

    def matches(self, pattern: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
        """Those that start a word. They may overlap."""
        compiled = re.compile(pattern)
        while match := compiled.search(self.letters, start, len(self.letters) if end is None else end):
            if self.starts_word(match.start()):
                yield match
            start = match.start() + 1

    def entry(self, pattern: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        """Prose may repeat a label, so this is the first match that starts a line, if any does."""
        return min(self.matches(pattern, start, end), key=lambda m: not self.starts_line(m.start()), default=None)

    def number(self, pattern: str, start: int = 0, end: int | None = None) -> int | None:
        match = self.entry(pattern, start, end)
        return int(match[1]) if match else None

    def line_before(self, at: int) -> int:
        """Where the last line that has anything before `at` starts."""
        return next((start for start in range(at - 1, max(at - 200, -1), -1) if self.starts_line(start)), at)


def squeeze(text: str) -> str:
    return Squeezed(text).letters
