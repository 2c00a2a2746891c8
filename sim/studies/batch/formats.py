"""A row as one line of CSV or JSON Lines, and back."""

import csv
import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sim.files.destination import kind_of
from sim.studies.batch.figures import Row
from sim.studies.batch.sweep import read_value

_FORMULA = r"\s*[=+\-@＝＋－＠]"
_TEXT = ("scenario", "mover", "route", "file", "id")
_COUNTS = ("went_down", "seeds")


class JsonLines:
    header = ""

    def __init__(self, columns: list[str]) -> None:
        self.columns = columns

    def line(self, row: Row) -> str:
        return json.dumps({column: row.get(column) for column in self.columns}, ensure_ascii=False) + "\n"

    def row(self, line: str) -> Row:
        """Raises ValueError if the line is not one of ours."""
        row = json.loads(line)
        if not isinstance(row, dict) or list(row) != self.columns:
            raise ValueError
        return row

    def could_begin(self, text: str) -> bool:
        """Whether a file that holds just this might have been cut short in its first line."""
        opening = '{"scenario": '
        return opening.startswith(text[: len(opening)])


class Csv:
    def __init__(self, columns: list[str]) -> None:
        self.columns = columns
        self.header = _csv_line(columns)

    def line(self, row: Row) -> str:
        return _csv_line(map(row.get, self.columns))

    def row(self, line: str) -> Row:
        try:
            cells = next(csv.reader([line], strict=True))
        except csv.Error:
            raise ValueError from None
        return {column: _read(column, cell) for column, cell in zip(self.columns, cells, strict=True)}

    def could_begin(self, text: str) -> bool:
        return self.header.startswith(text)


def format_of(path: Path, columns: list[str]) -> Csv | JsonLines:
    return Csv(columns) if kind_of(path, ("csv", "jsonl")) == "csv" else JsonLines(columns)


def _csv_line(values: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.

    >>> _cell("=1+1"), _cell(-2), _cell(True), _cell({"C4": 2, "D4": 1})
    ("'=1+1", -2, 'true', 'C4:2 D4:1')
    """
    if isinstance(value, dict):
        return " ".join(f"{key}:{count}" for key, count in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and re.match(_FORMULA, value) else value


def _read(column: str, cell: str) -> Any:
    if not cell:
        return None
    if column in _COUNTS:
        return {key: int(count) for key, count in (pair.split(":") for pair in cell.split())}
    cell = re.sub(f"^'(?={_FORMULA})", "", cell)
    return cell if column in _TEXT else read_value(cell)
