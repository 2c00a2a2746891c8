"""The rows of a batch, split into tasks that any process or machine can run."""

import hashlib
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib.metadata import version
from itertools import groupby, islice
from typing import NamedTuple

from sim.errors import BadInput
from sim.model.scenario import Scenario
from sim.studies.batch import figures
from sim.studies.batch.figures import Row, Sampling
from sim.studies.batch.sources import Source, unpack
from sim.studies.batch.sweep import Sweep
from sim.studies.changes import Changes

_MOST_ROWS_A_TASK = 32
_FEWEST_TASKS = 64  # for one file, before a task takes more than one row
_SEEDS = 10**9
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class RowSpec(NamedTuple):
    """Which row is wanted. A file that cannot be read has one row, with no mover."""

    id: str  # a hash of all that the row depends on
    mover: str | None
    variation: Changes
    fixed: Changes

    @property
    def options(self) -> dict[str, Changes]:
        return {"--set": self.fixed, "--vary": self.variation}


class Task(NamedTuple):
    source: Source
    specs: list[RowSpec]
    sampling: Sampling
    release: str


Runner = Callable[[Iterable[Task]], Iterator[list[Row]]]  # gives each task's rows, in the order of the tasks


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
        readable = [source for source in self.sources if not source.error]
        units = sorted({source.unit for source in readable if source.unit}) or ["feet"]
        turns = "turns_taken" if "turns" in self.sweep.values else "turns"
        results = ["reachable", "unhurt", turns, "route", *units, *figures.PLAN_COLUMNS]
        if not all(source.unit for source in readable):
            results += [*figures.PURSUIT_COLUMNS, "trials", *figures.sampled_columns("escaped", "rounds")]
        if self.sampling.trials:
            results += figures.trial_columns()
        if self.sampling.party_trials:
            results += figures.party_columns()
        return [*dict.fromkeys(results), "why_not", "missed", "error", "file", "id"]

    def specs(self, source: Source) -> Iterator[RowSpec]:
        if source.error:
            yield RowSpec(_fingerprint(source.file, source.error), None, {}, {})
        pairs = ((mover, variation) for mover in source.movers for variation in self.sweep)
        if self.sampling.party_trials:  # a party's rows stay together, since they share its trials
            pairs = ((mover, variation) for variation in self.sweep for mover in source.movers)
        for mover, variation in pairs:
            inputs = (source.file, source.digest, mover, variation, self.sampling, *self.sweep.fixed.items())
            yield RowSpec(_fingerprint(release(), *inputs), mover, variation, self.sweep.fixed)

    def tasks(self, done: Container[str], single: bool) -> Iterator[Task]:
        """The rows whose ids are not in `done`. Quick rows share a task, unless `single`."""
        for source in self.sources:
            size = min(_MOST_ROWS_A_TASK, len(source.movers) * len(self.sweep) // _FEWEST_TASKS)
            specs = (spec for spec in self.specs(source) if spec.id not in done)
            if self.sampling.party_trials:
                for _, party in groupby(specs, lambda spec: repr(spec.variation)):
                    yield Task(source, list(party), self.sampling, release())
                continue
            while some := list(islice(specs, 1 if single or self.sampling.trials else max(size, 1))):
                yield Task(source, some, self.sampling, release())


@cache
def release() -> str:
    return version("tumblegrid")


def run_task(task: Task) -> list[Row]:
    """This is what a worker runs."""
    if task.release != release():
        raise BadInput(f"a worker has tumblegrid {release()}, and this is {task.release}; install the same on each")
    party = cache(partial(_party, task.source, task.specs[0], task.sampling))
    return [_row(task.source, spec, task.sampling, party) for spec in task.specs]


def _row(source: Source, spec: RowSpec, sampling: Sampling, party: Callable[[], dict[str, Row]]) -> Row:
    row: Row = {"scenario": source.name, "mover": spec.mover, **spec.variation, "file": source.file, "id": spec.id}
    try:
        row |= _figures(source, spec.mover, spec, sampling) if spec.mover else {"error": source.error}
        if spec.mover and sampling.party_trials:
            row |= party().get(spec.mover, {})
    except BadInput as error:
        row["error"] = str(error) if source.unit is None else f"{source.file}: {error}"
    return {one_line(key): one_line(value) if isinstance(value, str) else value for key, value in row.items()}


def _figures(source: Source, mover: str, spec: RowSpec, sampling: Sampling) -> Row:
    subject, options, seed = unpack(source.packed), spec.options, _seed(source, mover, spec, sampling)
    if isinstance(subject, Scenario):
        return figures.plan_figures(subject, mover, options, sampling, seed)
    return figures.pursuit_figures(subject, options, sampling, seed)


def _party(source: Source, spec: RowSpec, sampling: Sampling) -> dict[str, Row]:
    """A chase has none."""
    subject, seed = unpack(source.packed), _seed(source, None, spec, sampling)
    return figures.party_figures(subject, spec.options, sampling, seed) if isinstance(subject, Scenario) else {}


def _seed(source: Source, mover: str | None, spec: RowSpec, sampling: Sampling) -> int:
    """A row's dice depend on nothing but the row, so it is the same in any batch and on any worker."""
    return int(_fingerprint(sampling.seed, source.name, mover, sorted(spec.variation.items())), 16) % _SEEDS


def _fingerprint(*values: object) -> str:
    """It starts with a letter, so that a spreadsheet leaves it as text."""
    return "f" + hashlib.sha256(ascii(values).encode()).hexdigest()[:15]


def one_line(text: str) -> str:
    """So that a row is a line of its file, and holds nothing that a terminal would act on."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\n", "; "))
