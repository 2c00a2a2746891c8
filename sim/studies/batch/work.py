"""The rows that a batch is made of, in parcels that can be worked out anywhere."""

import hashlib
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from itertools import islice
from typing import NamedTuple

from sim.errors import BadInput
from sim.model.scenario import Scenario
from sim.studies.batch import figures
from sim.studies.batch.figures import Row, Sampling
from sim.studies.batch.sources import Source, unpack
from sim.studies.batch.sweep import Sweep, Variation

_LARGEST_PARCEL = 32  # rows
_FEWEST_PARCELS = 64  # of one file, before a parcel holds more than a row
_SEEDS = 10**9
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Cell(NamedTuple):
    id: str  # stands for all that decides the row
    mover: str | None
    variation: Variation


class Parcel(NamedTuple):
    source: Source
    cells: list[Cell]
    sampling: Sampling
    release: str


@dataclass(frozen=True)
class Batch:
    sources: list[Source]
    sweep: Sweep
    sampling: Sampling

    def __post_init__(self) -> None:
        for key in self.keys:
            if self.columns.count(key) > 1:
                raise BadInput(f"--vary {key}: this is a result; vary a mover's or a foe's key, such as acrobatics")

    def __len__(self) -> int:
        return sum(1 if source.error else len(source.movers) * len(self.sweep) for source in self.sources)

    @property
    def keys(self) -> list[str]:
        """The varied keys, as the rows name them."""
        return [one_line(key) for key in self.sweep.values]

    @property
    def columns(self) -> list[str]:
        return ["scenario", "mover", *self.keys, *self._results]

    @cached_property
    def _results(self) -> list[str]:
        sound = [source for source in self.sources if not source.error]
        units = sorted({source.unit for source in sound if source.unit}) or ["feet"]
        turns = "turns_taken" if "turns" in self.sweep.values else "turns"
        results = ["reachable", "unhurt", turns, "route", *units, *figures.PLAN_COLUMNS]
        if not all(source.unit for source in sound):
            results += [*figures.PURSUIT_COLUMNS, "trials", *figures.sampled_columns("escaped", "rounds")]
        if self.sampling.trials:
            results += figures.trial_columns()
        return [*dict.fromkeys(results), "why_not", "missed", "error", "file", "id"]

    def cells(self, source: Source) -> Iterator[Cell]:
        if source.error:
            yield Cell(_fingerprint(source.file, source.error), None, {})
        for mover in source.movers:
            for variation in self.sweep:
                decisive = (release(), source.file, source.digest, mover, variation, self.sampling)
                yield Cell(_fingerprint(*decisive), mover, variation)

    def parcels(self, done: Container[str], single: bool) -> Iterator[Parcel]:
        """Rows that take a few milliseconds travel together, unless `single`."""
        for source in self.sources:
            size = min(_LARGEST_PARCEL, len(source.movers) * len(self.sweep) // _FEWEST_PARCELS)
            cells = (cell for cell in self.cells(source) if cell.id not in done)
            while some := list(islice(cells, 1 if single or self.sampling.trials else max(size, 1))):
                yield Parcel(source, some, self.sampling, release())


@cache
def release() -> str:
    return version("tumblegrid")


def work_out(parcel: Parcel) -> list[Row]:
    if parcel.release != release():
        raise BadInput(f"a worker has tumblegrid {release()}, and this is {parcel.release}; install the same on each")
    return [_row(parcel.source, cell, parcel.sampling) for cell in parcel.cells]


def _row(source: Source, cell: Cell, sampling: Sampling) -> Row:
    row: Row = {"scenario": source.name, "mover": cell.mover, **cell.variation, "file": source.file, "id": cell.id}
    try:
        row |= _figures(source, cell.mover, cell.variation, sampling) if cell.mover else {"error": source.error}
    except BadInput as error:
        row["error"] = str(error) if source.unit is None else f"{source.file}: {error}"
    return {one_line(key): one_line(value) if isinstance(value, str) else value for key, value in row.items()}


def _figures(source: Source, mover: str, variation: Variation, sampling: Sampling) -> Row:
    # A row's dice depend on nothing but the row, so it is the same in any batch and on any worker.
    seed = int(_fingerprint(sampling.seed, source.name, mover, sorted(variation.items())), 16) % _SEEDS
    subject = unpack(source.packed)
    if isinstance(subject, Scenario):
        return figures.plan_figures(subject, mover, variation, sampling, seed)
    return figures.pursuit_figures(subject, variation, sampling, seed)


def _fingerprint(*values: object) -> str:
    """It starts with a letter, so that a spreadsheet leaves it as text."""
    return "f" + hashlib.sha256(ascii(values).encode()).hexdigest()[:15]


def one_line(text: str) -> str:
    """So that a row is a line of its file, and holds nothing that a terminal would act on."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\n", "; "))
