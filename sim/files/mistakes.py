"""Collecting all that is wrong with a file, to report it at once with line numbers."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sim.errors import BadInput
from sim.files.document import Document
from sim.model.validation import InvalidKeys, KeyPath, Mistake, Model, validated
from sim.model.values import plain_key

MOST_SHOWN = 25
_LONGEST_WORD = 200


class Mistakes:
    """What is wrong with one document. Check every part of it, then call `raise_any`.

    >>> from pathlib import Path
    >>> from sim.model.creatures import Ally
    >>> mistakes = Mistakes(Document.parse("name = 'Tordek'\\nat = 'D4'\\nsise = 'small'", Path("ally.toml")))
    >>> mistakes.validate(Ally, mistakes.document.data)
    >>> print(mistakes)
    ally.toml, line 3, sise: unknown key; did you mean 'size'?
    """

    def __init__(self, document: Document, misplaced: Mapping[str, str] | None = None) -> None:
        """`misplaced` says, for keys that people put in the wrong table, where they belong."""
        self.document = document
        self.found: list[Mistake] = []
        self._misplaced = misplaced or {}

    def add(self, place: KeyPath, cause: str, row: int | None = None) -> None:
        """Raises BadInput once there are more than can be shown, so that a hopeless file is refused quickly."""
        self.found.append(Mistake(place, cause, row))
        if len(self.found) > MOST_SHOWN:
            self.raise_any()

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Note any BadInput of the block as a mistake at this place, and go on."""
        try:
            yield
        except BadInput as error:
            self.add(place, str(error))

    def validate(
        self, model: type[Model], table: Any, place: KeyPath = (), other_keys: Collection[str] = ()
    ) -> Model | None:
        """The table as a `model`, or None with its mistakes noted. The caller reads the keys in `other_keys` itself."""
        if isinstance(table, dict) and other_keys:
            spellings = Counter(map(plain_key, table))
            for key in [key for key in other_keys if spellings[key] > 1]:
                self.add((*place, key), "this key is given twice, in different spellings; keep one")
            table = {key: value for key, value in table.items() if plain_key(key) not in other_keys}
        try:
            return validated(model, table, other_keys)
        except InvalidKeys as error:
            for at, cause, _ in error.mistakes:
                misplaced = cause.startswith("unknown key") and self._misplaced.get(str(at[-1]))
                self.add((*place, *at), misplaced or cause)
        return None

    def raise_any(self) -> None:
        if self.found:
            raise BadInput(str(self))

    def __str__(self) -> str:
        outline = self.document.outline
        placed = [(outline.line_of(each.place, each.row), each) for each in self.found[:MOST_SHOWN]]
        lines = [self._sentence(line, mistake) for line, mistake in sorted(placed, key=lambda pair: pair[0] or 0)]
        return "\n".join(lines + ["… and more"] * (len(self.found) > MOST_SHOWN))

    def _sentence(self, line: int | None, mistake: Mistake) -> str:
        where = [f"line {line}"] * bool(line) + _place_in_words(self.document.data, mistake.place)
        words = f"{', '.join(['', *where])}: {mistake.cause}".split(" ")
        short = " ".join(word if len(word) <= _LONGEST_WORD else f"{word[:_LONGEST_WORD]}…" for word in words)
        return f"{self.document.path}{short}"


def _place_in_words(value: Any, place: KeyPath) -> list[str]:
    """
    >>> _place_in_words({"foe": [{"name": "Ogre"}]}, ("foe", 0, "attacks", 1))
    ["foe 'Ogre'", 'attacks 2']
    """
    words: list[str] = []
    for key in place:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else value
            name = value.get("name") if isinstance(value, dict) else None
            words[-1:] = [" ".join([*words[-1:], repr(name) if isinstance(name, str) else str(key + 1)])]
        else:
            value = value.get(key) if isinstance(value, dict) else None
            words.append(key if key.isidentifier() else repr(key))
    return words
