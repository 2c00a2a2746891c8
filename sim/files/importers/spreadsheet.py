"""A grid saved from a spreadsheet: a mark or a terrain's name in each cell, perhaps under a title and labels."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from sim.board.board import Board
from sim.board.ground import TERRAINS, Ground
from sim.board.square import Square, column_name
from sim.errors import BadInput, suggest
from sim.files.importers.imported import Imported, ImportOptions
from sim.files.importers.limits import check_size
from sim.files.importers.meanings import marks_of, terrain_named, users_ground
from sim.files.importers.wording import quoted
from sim.files.limits import LONGEST_MAP_SIDE

Meaning = Callable[[str], Ground | None]
BLANK = "blank"  # the key of an empty cell in the user's table
_SEPARATORS = ",;\t"
_SAMPLE = 20_000  # characters that decide the separator
_WITH_LABELS = LONGEST_MAP_SIDE + 20  # no title and labels make up for more
_MOST_MISTAKES = 10


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_spreadsheet(text: str, options: ImportOptions) -> Imported:
    meaning = _meaning(options)
    text = re.sub(r"\Asep=.(?=\s)", "", text)  # a hint for Excel
    # Commas and semicolons are marks too, so the separator is the one that leaves most cells with a meaning.
    separator = max(
        _SEPARATORS,
        key=lambda each: sum(bool(cell and meaning(cell)) for row in _rows(text[:_SAMPLE], each) for cell in row.cells),
    )
    rows, notes = _rows(text, separator), []
    filled = [row for row in rows if any(row.cells)]
    width = max((sum(map(bool, row.cells)) for row in filled), default=0)
    if not filled or max(width, len(filled)) > _WITH_LABELS:
        check_size(width, len(filled))
    while len(filled) > 1 and _is_title(filled[0].cells, width, meaning):
        notes.append(f"Line {filled.pop(0).line} is taken as a title.")
    if meaning(""):  # then a blank row between others is a row of squares
        filled = [row for row in rows if filled[0].line <= row.line <= filled[-1].line]
    grid = _without_labels(filled, meaning)
    check_size(len(grid[0].cells), len(grid))
    return Imported("spreadsheet grid", Board.from_rows(_grounds(grid, meaning)), notes=tuple(notes))


def _meaning(options: ImportOptions) -> Meaning:
    marks = marks_of(options)
    own = {key.strip().casefold(): users_ground(key, options) for key in options.tiles}

    @cache
    def meaning(cell: str) -> Ground | None:
        return own.get(cell.casefold() or BLANK) or marks.get(cell) or marks.get(cell.lower()) or terrain_named(cell)

    return meaning


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    try:
        for cells in reader:
            # An apostrophe is how = and - are kept from being read as formulas.
            rows.append(Row(reader.line_num, [cell.strip().removeprefix("'") for cell in cells]))
            if len(rows) > _SAMPLE:
                raise BadInput(f"this is past the limit of {_SAMPLE:,} lines; keep only the grid")
    except csv.Error:
        raise BadInput(f"line {reader.line_num}: a quotation mark is never closed; save the sheet as CSV") from None
    return rows


def _is_title(cells: list[str], width: int, meaning: Meaning) -> bool:
    """Words in fewer cells than a row of squares has. One cell may even be a terrain's name, if blanks mean nothing."""
    words = [cell for cell in cells if cell]
    unknown = not any(map(meaning, words)) or (len(words) == 1 and width > 2 and not meaning(""))
    return len(words) < width and unknown and any(len(word) > 1 for word in words) and not _are_labels(words, meaning)


def _are_labels(cells: Sequence[str], meaning: Meaning) -> bool:
    """A, B, C or 1, 2, 3 or 0, 1, 2, unless the user's table gives those a meaning."""
    typed, places = [cell.upper() for cell in cells], range(len(cells))
    series = ([column_name(n) for n in places], [str(n + 1) for n in places], [str(n) for n in places])
    return typed in series and not all(map(meaning, cells))


def _without_labels(rows: list[Row], meaning: Meaning) -> list[Row]:
    for end in (0, -1):
        words = [cell for cell in rows[end].cells if cell]
        if len(rows) > 1 and (_are_labels(words, meaning) or _are_labels(words[1:], meaning)):
            rows = rows[1:] if end == 0 else rows[:-1]
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    first, last = min(used, default=0), max(used, default=0)
    if max(width := last - first + 1, len(rows)) > _WITH_LABELS:
        check_size(width, len(rows))
    rows = [Row(line, (cells[first:] + [""] * width)[:width]) for line, cells in rows]
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        if len(rows[0].cells) > 1 and _are_labels([row.cells[end] for row in rows], meaning):
            rows = [Row(line, cells[rest]) for line, cells in rows]
    return rows


def _grounds(rows: list[Row], meaning: Meaning) -> list[list[Ground]]:
    mistakes: dict[str, str] = {}
    for number, (line, cells) in enumerate(rows):
        for column, cell in enumerate(cells):
            if meaning(cell) is None and cell not in mistakes and len(mistakes) < _MOST_MISTAKES:
                mistakes[cell] = f"line {line}: {Square(number, column)} {_unknown(cell)}"
    if mistakes:
        raise BadInput("\n".join(mistakes.values()))
    return [[ground for cell in row.cells if (ground := meaning(cell))] for row in rows]


def _unknown(cell: str) -> str:
    if not cell:
        return f"is blank, which could be floor or rock; fill in every square, or say which: --tile {BLANK}=floor"
    way_out = "say what it is with --tile CELL=TERRAIN" if len(cell) < 3 else suggest(cell[:80], TERRAINS)
    return f"holds {quoted(cell)}, which is neither a mark nor a terrain; {way_out}"
