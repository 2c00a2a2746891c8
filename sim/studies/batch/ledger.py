"""The output file. It only ever grows by whole rows, each on a line, so a run can stop at any moment."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sim.errors import BadInput
from sim.files.atomic import write_atomically
from sim.studies.batch.figures import Row
from sim.studies.batch.formats import format_of
from sim.studies.batch.work import Batch


class Ledger:
    """Making one checks the file and changes nothing."""

    def __init__(self, path: Path, batch: Batch, resume: bool, force: bool) -> None:
        self.path, self.format = path, format_of(path, batch.columns)
        self.done: set[str] = set()  # the ids of the rows that are kept
        self._length = 0  # in bytes, of the whole lines
        self._outdated: set[int] = set()  # the lines that report a mistake which has been put right since
        if os.path.exists(path):  # noqa: PTH110 (unlike Path, this takes any name)
            if not path.is_file():
                raise BadInput(f"{path}: this is not an ordinary file; choose another name")
            if resume:
                self._take_stock(batch)
            elif path.stat().st_size and not force:
                raise BadInput(f"{path}: this file exists; go on with it by --resume, or replace it by --force")

    def _take_stock(self, batch: Batch) -> None:
        lines: dict[str, int] = {}
        errors = set()
        for number, row in self._rows():
            if lines.setdefault(str(row["id"]), number) != number:
                raise self._refusal(number, "this row is there twice")
            if row["error"]:
                errors.add(number)
        self.done = {cell.id for source in batch.sources for cell in batch.cells(source) if cell.id in lines}
        self._outdated = {number for row_id, number in lines.items() if row_id not in self.done}
        if foreign := self._outdated - errors:
            raise self._refusal(min(foreign), "this row was made with other arguments, or its scenario has changed")

    def _rows(self) -> Iterator[tuple[int, Row]]:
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

    def kept_rows(self) -> Iterator[Row]:
        return (row for number, row in self._rows() if number not in self._outdated) if self.done else iter(())

    @contextmanager
    def writing(self) -> Iterator[Callable[[list[Row]], None]]:
        if self._outdated:
            lines = enumerate(self.path.read_bytes()[: self._length].split(b"\n"), 1)
            contents = b"\n".join(line for number, line in lines if number not in self._outdated)
            write_atomically(self.path, contents)
            self._length = len(contents)
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.truncate(self._length)

            def write(rows: list[Row]) -> None:
                file.write("".join(map(self.format.line, rows)))
                file.flush()

            file.write("" if self._length else self.format.header)
            write([])
            yield write
