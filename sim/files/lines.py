"""The line on which each key of a TOML text stands, which tomllib does not report."""

import re
import tomllib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from sim.model.values import plain_key

KeyPath = tuple[str | int, ...]

# A text that is never closed runs to the end, so that no input takes more than one pass.
STRING = r"""(?:"{3}(?:\\[\s\S]|[^\\"]|"(?!""))*+"{0,5}|'{3}(?:[^']|'(?!''))*+'{0,5}|"(?:\\.|[^"\\])*+"?|'[^']*+'?)"""
_TOKEN = re.compile(rf"""(?P<gap>\s+|#.*)|{STRING}|[][{{}},=]|[^][{{}},=\s"'#]+""")


@dataclass
class Outline:
    """Where a value starts, and the outlines of the values in it.

    >>> Outline.of("turns = 2\\n[[foe]]\\n[[foe]]\\nAt = 'C4'").line_of(("foe", 1, "at"))
    4
    """

    line: int | None = None
    parts: dict[str | int, "Outline"] = field(default_factory=dict)
    text_line: int | None = None  # of a text written between triple quotes: the line on which its first row stands

    @classmethod
    def of(cls, toml: str) -> "Outline":
        """`toml` must be valid."""
        root = table = cls()
        tokens = deque(_tokens(toml))
        while tokens:
            if tokens[0][1] == "[":
                table = _header(root, tokens)
            else:
                _entry(table, tokens)
        return root

    def line_of(self, place: KeyPath, row: int | None = None) -> int | None:
        """The line of a key, or of the nearest table around it; with `row`, of that row of its text."""
        outline = self
        for key in place:
            alike = (part for name, part in outline.parts.items() if plain_key(str(name)) == key)
            outline = outline.parts.get(key) or next(alike, outline)
        return outline.line if row is None or outline.text_line is None else outline.text_line + row


Tokens = deque[tuple[int, str]]


def headers(toml: str) -> Iterator[tuple[int, int]]:
    """For each [header]: the last line before it that is neither blank nor a comment, or 0, and its own line."""
    depth = before = 0
    for line, token in _tokens(toml):
        if token == "[" and not depth and line > before:
            yield before, line
        depth += (token in "[{") - (token in "]}")
        before = line + token.count("\n")


def _tokens(toml: str) -> Iterator[tuple[int, str]]:
    line = 1
    for token in _TOKEN.finditer(toml):
        if not token["gap"]:
            yield line, token[0]
        line += token[0].count("\n")


def _key(table: Outline, tokens: Tokens, end: str) -> Outline:
    """Read a dotted key and the token that ends it."""
    line, spelled = tokens[0][0], ""
    while (token := tokens.popleft()[1]) != end:
        spelled += token
    nest = tomllib.loads(f"{spelled} = 0")
    while nest:
        [(name, nest)] = nest.items()
        table = table.parts.get(len(table.parts) - 1, table).parts.setdefault(name, Outline(line))
    return table


def _header(root: Outline, tokens: Tokens) -> Outline:
    line, _ = tokens.popleft()
    if tokens[0][1] != "[":
        return _key(root, tokens, "]")
    tokens.popleft()
    tables = _key(root, tokens, "]")
    tokens.popleft()
    return tables.parts.setdefault(len(tables.parts), Outline(line))


def _entry(table: Outline, tokens: Tokens) -> None:
    _value(_key(table, tokens, "="), tokens)


def _value(outline: Outline, tokens: Tokens) -> None:
    line, token = tokens.popleft()
    if token in "[{":
        while tokens[0][1] not in "]}":
            if tokens[0][1] == ",":
                tokens.popleft()
            elif token == "{":
                _entry(outline, tokens)
            else:
                _value(outline.parts.setdefault(len(outline.parts), Outline(tokens[0][0])), tokens)
        tokens.popleft()
    elif token[:3] in ('"""', "'''"):
        outline.text_line = line + (token[3] in "\r\n")
    elif tokens and tokens[0][0] == line and tokens[0][1] not in ",]}":
        tokens.popleft()  # the time of a date
