"""Grids that people make themselves: a text file of marks, or a spreadsheet of marks or terrains' names."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from sim.board.board import Board
from sim.board.ground import MARKS, TERRAINS, Ground
from sim.board.square import Square, column_name
from sim.errors import BadInput, suggest
from sim.files.grid import read_grid
from sim.files.importers.imported import Imported, quoted
from sim.files.importers.parsing import check_size
from sim.files.limits import LONGEST_MAP_SIDE
from sim.files.map_table import ImportOptions, MapTable
from sim.model.values import plain_key

Meaning = Callable[[str], Ground | None]
BLANK = "blank"  # how --tile names an empty cell
_SEPARATORS = ",;\t"
_SAMPLE = 20_000  # characters that decide the separator
_WITH_LABELS = LONGEST_MAP_SIDE + 20  # the most rows or columns, with room for titles and labels
_MOST_MISTAKES = 10
_TERRAINS = {plain_key(name): ground for name, ground in TERRAINS.items()}


class Row(NamedTuple):
    line: int
    cells: list[str]


def terrain_named(name: str) -> Ground | None:
    """
    >>> terrain_named("Hewn_Stone").terrain
    'hewn stone'
    """
    return _TERRAINS.get(plain_key(name))


def marks_of(options: ImportOptions) -> dict[str, Ground]:
    """The usual marks, and those of the legend if the file is named in a map's table."""
    legend = options.legend if isinstance(options, MapTable) else {}
    return MARKS | {mark: entry.ground for mark, entry in legend.items()}


def ground_from_option(key: str, options: ImportOptions) -> Ground:
    """The ground that the `tiles` option gives one of its keys."""
    meaning = options.tiles[key].strip()
    if ground := marks_of(options).get(meaning) or terrain_named(meaning):
        return ground
    raise BadInput(f"tile {key!r}: {meaning!r} is neither a terrain nor a mark; {suggest(meaning, TERRAINS)}")


def read_text_grid(text: str, options: ImportOptions) -> Imported:
    marks = marks_of(options) | {key: ground_from_option(key, options) for key in options.tiles}
    rows = read_grid("\n".join(text.splitlines()), marks)
    return Imported("text grid", Board.parse("\n".join(rows), marks), options=("tiles",))


def read_spreadsheet(text: str, options: ImportOptions) -> Imported:
    meaning = _meaning(options)
    text = re.sub(r"\Asep=.(?=\s)", "", text)  # a line that Excel reads

    def fit(separator: str) -> tuple[int, int]:
        cells = [cell for row in _rows(text[:_SAMPLE], separator) for cell in row.cells]
        return sum(bool(cell and meaning(cell)) for cell in cells), len(cells)

    # Commas and semicolons are marks too, so the separator is the one that leaves most cells with a meaning.
    rows, notes = _rows(text, max(_SEPARATORS, key=fit)), []
    filled = [row for row in rows if any(row.cells)]
    width = max((len(row.cells) if meaning("") else sum(map(bool, row.cells)) for row in filled), default=0)
    if max(width, len(filled)) > _WITH_LABELS:
        check_size(width, len(filled))
    while len(filled) > 1 and _is_title(filled[0].cells, width, meaning):
        title = filled.pop(0).line
        notes.append(f"Line {title} is taken as a title.")
        rows = [row for row in rows if row.line > title + 1 or (row.line > title and any(row.cells))]
    grid = _without_labels(rows, meaning)
    return Imported(
        "spreadsheet grid", Board.from_rows(_grounds(grid, meaning)), notes=tuple(notes), options=("tiles",)
    )


def _meaning(options: ImportOptions) -> Meaning:
    marks = marks_of(options)
    own = {key.strip().casefold(): ground_from_option(key, options) for key in options.tiles}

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
    if meaning("") and not cells[0] and " " not in words[0]:
        return False  # more likely a misspelt terrain among blank squares
    unknown = not any(map(meaning, words)) or (len(words) == 1 and width > 2 and not meaning(""))
    return (
        len(words) < width
        and unknown
        and any(len(word) > 1 for word in words)
        and not _labelled_columns(cells, meaning)
    )


def _are_labels(cells: Sequence[str], meaning: Meaning) -> bool:
    """A, B, C or 1, 2, 3 or 0, 1, 2, unless --tile gives those a meaning."""
    typed, places = [cell.upper() for cell in cells], range(len(cells))
    series = ([column_name(n) for n in places], [str(n + 1) for n in places], [str(n) for n in places])
    return typed in series and not all(map(meaning, cells))


def _without_labels(rows: list[Row], meaning: Meaning) -> list[Row]:
    """The squares of a sheet. Blank edges count if labels name them, or if blank cells have a meaning."""
    filled = [row for row in rows if any(row.cells)]
    labelled: list[int] = []  # columns
    for end in (0, -1):
        if len(rows) > 1 and filled and (columns := _labelled_columns(filled[end].cells, meaning)):
            labelled, line = columns, filled.pop(end).line
            rows = [row for row in rows if (row.line > line if end == 0 else row.line < line)]
    used = sorted({column for row in filled for column, cell in enumerate(row.cells) if cell})
    left, right = 0, max((len(row.cells) for row in rows), default=0)
    for end in (0, -1):
        if used and right - left > 1 and _are_labels([_cell(row, used[end]) for row in filled], meaning):
            left, right = (used.pop(0) + 1, right) if end == 0 else (left, used.pop())
            rows = filled
    if labelled or not meaning(""):
        left, right = max(left, min(labelled + used, default=0)), max(labelled + used, default=-1) + 1
    # A blank row is saved with its separators. An empty line stands for one only inside a sheet that has none such.
    if any(len(row.cells) > 1 and not any(row.cells) for row in rows):
        rows = [row for row in rows if len(row.cells) > 1 or any(row.cells)]
    lines = [row.line for row in rows if len(row.cells) > 1 or any(row.cells)]
    rows = [row for row in rows if lines and lines[0] <= row.line <= lines[-1]] if meaning("") else filled
    check_size(right - left, len(rows))
    return [Row(row.line, [_cell(row, column) for column in range(left, right)]) for row in rows]


def _labelled_columns(cells: list[str], meaning: Meaning) -> list[int]:
    """The columns that a row of labels names, perhaps after a word in the corner. Empty for any other row."""
    columns = [column for column, cell in enumerate(cells) if cell]
    if len(columns) == 1 and len(cells) > 2:  # the label of a blank row
        return []
    return next((each for each in (columns, columns[1:]) if _are_labels([cells[n] for n in each], meaning)), [])


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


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
