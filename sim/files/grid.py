"""A grid of marks as people type it: indented, spaced out, under a title, between row and column labels."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sim.board.square import Square, column_name
from sim.errors import BadInput
from sim.files.limits import LONGEST_MAP_SIDE, check_map_size

_ROW_LABELS = (r"0*{n}\s*\|\s*(.*?)\|?(?:\s?{n})?", r"0*{n}[:.)]\s+(.*)", r"0*{n}\s+(.*)\s{n}", r"0*{n}\s*(.*)")


class Row(NamedTuple):
    line: int  # of the grid's text, from 0
    text: str


class BadGrid(BadInput):
    """`flaws` holds each cause, with its line."""

    def __init__(self, *flaws: Row) -> None:
        super().__init__(*flaws)
        self.flaws = flaws

    def __str__(self) -> str:
        return "\n".join(f"line {line + 1}: {cause}" for line, cause in self.flaws)


def read_grid(text: str, marks: Collection[str]) -> list[str]:
    """The rows of a grid, all of one length and all of known marks.

    >>> read_grid("The cellar\\n  A B C\\n1 . . #\\n\\n2 . # #", ".#")
    ['..#', '.##']
    """
    return ["".join(row.text.split()) for row in _typed_rows(text, set(marks))]


def repaint(text: str, marks: Collection[str], rows: Sequence[str]) -> str:
    """A grid with other rows of the same size, and with its spacing and labels as they were."""
    lines = text.split("\n")
    for (line, typed), row in zip(_typed_rows(text, set(marks)), rows, strict=True):
        before, _, after = lines[line].rpartition(typed)
        signs = iter(row)
        lines[line] = before + "".join(sign if sign.isspace() else next(signs) for sign in typed) + after
    return "\n".join(lines)


def _typed_rows(text: str, known: set[str]) -> list[Row]:
    rows = [Row(number, line.strip()) for number, line in enumerate(text.split("\n")) if line.strip()]
    if len(rows) > 2 * LONGEST_MAP_SIDE or any(len(row.text) > 8 * LONGEST_MAP_SIDE for row in rows):
        check_map_size(max(len("".join(row.text.split())) for row in rows), len(rows))
    headings = []
    while rows and (_column_count(rows[0], known) or (len(rows) > 1 and _is_title(rows[0], known))):
        headings.append(rows.pop(0))
    if rows and _column_count(rows[-1], known):
        headings.append(rows.pop())
    if not rows:
        raise BadGrid(Row(0, "the grid is empty; draw rows of marks, such as ..#.."))
    bare = _without_row_labels(rows, known)
    width = Counter(len("".join(row.text.split())) for row in bare).most_common(1)[0][0]
    check_map_size(width, len(bare))
    labelled = bare != rows or any(_column_count(row, known) for row in headings[-1:])
    flaws = [Row(row.line, cause) for row in headings if (cause := _heading_flaw(row, width, known, labelled))]
    if flaws := flaws + _row_flaws(bare, width, known):
        raise BadGrid(*flaws)
    return bare


def _column_count(row: Row, known: set[str]) -> int:
    """How many columns a row of labels names: A B C, ABC or 1 2 3. It is 0 for any other row."""
    typed = "".join(row.text.replace("|", " ").split())
    if set(typed) <= known:
        return 0
    for label in (column_name, lambda column: str(column + 1)):
        whole, last_signs = "", ""
        for column in range(len(typed)):
            whole, last_signs = whole + label(column), last_signs + label(column)[-1]
            if typed.upper() in (whole, last_signs):
                return column + 1 if column else 0
    return 0


def _is_title(row: Row, known: set[str]) -> bool:
    """Mostly letters, and several different ones that are not marks: a slip in the first row is not a title."""
    signs = "".join(row.text.split())
    strange = {sign for sign in signs if sign.isalpha()} - known
    return len(strange) > 1 and 2 * sum(map(str.isalnum, signs)) > len(signs)


def _heading_flaw(row: Row, width: int, known: set[str], labelled: bool) -> str:
    if count := _column_count(row, known):
        return "" if count == width else f"these labels name {count} columns, but the rows have {width} marks"
    if labelled or len("".join(row.text.split())) != width:
        return ""
    return "this could be a title or a row of unknown marks; move a title out of the grid, or add marks to the legend"


def _without_row_labels(rows: list[Row], known: set[str]) -> list[Row]:
    for pattern in _ROW_LABELS if rows[0].text[0] in "01" else ():
        found = [re.fullmatch(pattern.format(n=number), row.text) for number, row in enumerate(rows, 1)]
        bare = [Row(row.line, match[1].strip()) for row, match in zip(rows, found, strict=True) if match and match[1]]
        if len(bare) < len(rows):
            continue
        if not set("".join(map(str, range(1, len(rows) + 1)))) <= known:
            return bare
        if any(len(row.text.split()) > 1 for row in rows):
            raise BadGrid(
                Row(rows[0].line, "the numbers could be row labels or marks of the legend; remove labels and spaces")
            )
    return rows


def _row_flaws(rows: list[Row], width: int, known: set[str]) -> list[Row]:
    flaws = []
    reported = set(known)
    for number, (line, text) in enumerate(rows):
        groups = text.split()
        signs = "".join(groups)
        if 1 < len(groups) < len(signs):
            advice = "put spaces between all marks or none, write floor as '.', and count any row labels from 1"
            flaws.append(Row(line, f"row {number + 1} has a gap, which could be a square or just a space; {advice}"))
            continue
        if len(signs) != width:
            flaws.append(Row(line, f"row {number + 1} has {len(signs)} marks where others have {width}; even them up"))
        for sign in sorted(set(signs) - reported, key=signs.index):
            flaws.append(Row(line, f"{Square(number, signs.index(sign))} has {unknown_mark(sign, known)}"))
        reported.update(signs)
    return flaws


def unknown_mark(mark: str, known: Collection[str]) -> str:
    if mark.swapcase() in known:
        return f"the unknown mark {mark!r}; did you mean {mark.swapcase()!r}?"
    return f"the unknown mark {mark!r}; add it to the legend, or use one of {' '.join(sorted(known)[:60])}"
