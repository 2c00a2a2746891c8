"""A batch's .csv or .jsonl file. It only ever grows by whole rows, each on a line, so a run can stop at any moment."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TextIO

from filelock import FileLock, Timeout

from sim.errors import BadInput
from sim.files.atomic import write_atomically
from sim.files.destination import kind_of
from sim.files.reading import exists
from sim.studies.batch.figures import Row
from sim.studies.batch.tasks import Batch
from sim.studies.changes import read_value

_FORMULA = r"\s*[=+\-@＝＋－＠]"
_TEXT = ("scenario", "mover", "route", "file", "id")
_COUNTS = ("went_down", "seeds")


class OutputFile(ExitStack):
    """Enter it to lock and check the file. Nothing in the file changes until there is a row with figures."""

    def __init__(self, path: Path, batch: Batch, resume: bool, force: bool) -> None:
        super().__init__()
        self.path, self.batch, self.resume, self.force = path, batch, resume, force
        self.format = (Csv if kind_of(path, ("csv", "jsonl")) == "csv" else JsonLines)(batch.columns)
        self.done: set[str] = set()  # the ids of the rows that --resume keeps
        self._length = 0  # in bytes, of the whole lines
        self._outdated: set[int] = set()  # the lines that report a mistake which has been put right since
        self._waiting: list[Row] = []
        self._file: TextIO | None = None

    def __enter__(self) -> Self:
        with ExitStack() as lock:
            lock.enter_context(_locked(self.path))
            self._check()
            self.push(lock.pop_all())
        return self

    @property
    def has_rows(self) -> bool:
        """Whether the file holds rows of this batch."""
        return bool(self._file or self.done)

    def kept_rows(self) -> Iterator[Row]:
        return (row for number, row in self._rows() if number not in self._outdated) if self.done else iter(())

    def write(self, rows: list[Row]) -> None:
        self._waiting += rows
        if self.has_rows or not all(row.get("error") for row in rows):
            self._flush()

    def finish(self) -> None:
        """Errors alone are written only if broken files are the cause, and then over nothing."""
        if self.has_rows or (not exists(self.path) and all(source.is_broken for source in self.batch.sources)):
            self._flush()

    def _flush(self) -> None:
        self._file = self._file or self._open()
        self._file.write("".join(map(self.format.line, self._waiting)))
        self._file.flush()
        self._waiting.clear()

    def _open(self) -> TextIO:
        if self._outdated:
            lines = enumerate(self.path.read_bytes()[: self._length].split(b"\n"), 1)
            contents = b"\n".join(line for number, line in lines if number not in self._outdated)
            write_atomically(self.path, contents)
            self._length = len(contents)
        file = self.enter_context(self.path.open("a", encoding="utf-8", newline=""))
        file.truncate(self._length)
        file.write("" if self._length else self.format.header)
        return file

    def _check(self) -> None:
        if not exists(self.path):
            return
        if not self.path.is_file():
            raise BadInput(f"{self.path}: this is not an ordinary file; choose another name")
        if self.resume:
            self._find_done()
        elif self.path.stat().st_size and not self.force:
            raise BadInput(f"{self.path}: this file exists; go on with it by --resume, or replace it by --force")

    def _find_done(self) -> None:
        lines: dict[str, int] = {}
        errors = set()
        for number, row in self._rows():
            if lines.setdefault(str(row["id"]), number) != number:
                raise self._refusal(number, "this row is there twice")
            if row["error"]:
                errors.add(number)
        self.done = {spec.id for source in self.batch.sources for spec in self.batch.specs(source) if spec.id in lines}
        self._outdated = {number for row_id, number in lines.items() if row_id not in self.done}
        if foreign := self._outdated - errors:
            raise self._refusal(min(foreign), "this row was made with other arguments, or its scenario has changed")

    def _rows(self) -> Iterator[tuple[int, Row]]:
        """Each row of the file with its line number, up to any last line that was cut short."""
        self._length = 0
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                text = line.decode("utf-8-sig", "replace").replace("\r\n", "\n")
                if not text.endswith("\n") and (number > 1 or self.format.could_begin(text)):
                    return
                self._length += len(line)
                if text == "\n" or (number == 1 and text == self.format.header):
                    continue
                try:
                    if number == 1 and self.format.header:
                        raise ValueError
                    yield number, self.format.row(text)
                except (ValueError, RecursionError):
                    raise self._refusal(number, "these are not the columns that these arguments give") from None

    def _refusal(self, line: int, cause: str) -> BadInput:
        return BadInput(
            f"{self.path}, line {line}: cannot resume: {cause}; repeat the first command exactly, or start afresh with"
            " --force"
        )


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The system drops the lock when its process ends, so one that a killed batch left behind stops nobody."""
    target = Path(os.path.realpath(path))
    lock = target.with_name(f".{target.name[-50:]}.lock")
    try:
        held = FileLock(lock).acquire(timeout=0)
    except Timeout:
        raise BadInput(f"{path}: another batch is writing this file; wait for it, or choose another name") from None
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror or error}; choose another place") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # on Windows, filelock removes it
                lock.unlink()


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
