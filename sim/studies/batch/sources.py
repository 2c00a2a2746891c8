"""The files of a batch, each read once and packed so that a worker needs no disk."""

import hashlib
import io
import os
import pickle
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from sim import rules
from sim.errors import BadInput
from sim.files.chase import chase_of, is_chase
from sim.files.document import Document
from sim.files.library import is_kept
from sim.files.maps import is_map
from sim.files.scenario import locate, open_document, read
from sim.model.ruleset import Ruleset
from sim.model.scenario import Scenario
from sim.studies.batch.sweep import Sweep
from sim.studies.changes import check_keys
from sim.wording import naming


@dataclass(frozen=True)
class Source:
    """A scenario or chase of a batch, or the reason why it cannot be run."""

    file: str  # as it was named or found
    digest: str = ""  # of all that it was read from
    movers: tuple[str, ...] = ()
    unit: str | None = None  # of distance; a chase has none
    packed: bytes = b""  # for `unpack`
    error: str | None = None
    is_broken: bool = False  # the error is in the file, and not in the command

    @property
    def name(self) -> str:
        return Path(self.file).stem or self.file


def read_sources(
    paths: Iterable[str], sweep: Sweep, warn: Callable[[str], None], outputs: Collection[Path]
) -> list[Source]:
    """Each scenario and chase once, in the order given. Maps are passed over, with a warning if one was named.

    Raises BadInput if one of the `outputs` is a file that a scenario needs.
    """
    sources: dict[str, Source | None] = {}
    for typed in paths:
        is_folder = os.path.isdir(typed)  # noqa: PTH112 (unlike Path, this takes any name)
        files = list(_files_below(typed)) if is_folder else [typed]
        for file in files:
            if (identity := _identity(file)) not in sources:
                sources[identity] = _source(file, sweep, warn, outputs)
        if any(sources[_identity(file)] for file in files):
            continue
        if is_folder:
            sources[typed] = Source(typed, error=f"{typed}: this folder holds no scenario or chase")
        else:
            warn(f"{typed} is a map, so it has no row.")
    if not any(sources.values()):
        raise BadInput("there is no scenario to run; name a scenario, a chase or a folder of them")
    return [source for source in sources.values() if source]


def _files_below(folder: str) -> Iterator[str]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (str(Path(parent, name)) for name in sorted(names) if _is_wanted(name))
    yield from (error.filename for error in unreadable)


def _is_wanted(name: str) -> bool:
    return name.lower().endswith(".toml") and not name.startswith(".")


def _identity(file: str) -> str:
    try:
        return os.path.realpath(locate(file, "scenarios", "chases"))
    except BadInput:
        return file


def _source(file: str, sweep: Sweep, warn: Callable[[str], None], outputs: Collection[Path]) -> Source | None:
    path = opened = None
    try:
        document = read(path := locate(file, "scenarios", "chases"))
        if is_chase(document):
            return Source(file, _digest([path]), (chase_of(document).quarry.name,), None, _pack(document))
        if is_map(document) or is_kept(document):
            return None
        opened = open_document(document)
        scenario = replace(opened.scenario, board=replace(opened.scenario.board, artwork=None))
        with naming(file):
            check_keys(scenario, sweep.fixed, "--set")
            check_keys(scenario, sweep.values, "--vary")
    except BadInput as error:
        return Source(file, error=str(error), is_broken=bool(path and not opened))
    for output in outputs:
        opened.check_output(output)
    for note in opened.notes:
        warn(f"{file}: {note}")
    movers = tuple(mover.name for mover in scenario.movers)
    return Source(file, _digest(opened.files), movers, scenario.ruleset.unit.name, _pack(scenario))


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A ruleset is code, which the worker has too."""
        return (rules.ruleset, (value.name,)) if isinstance(value, Ruleset) else NotImplemented


def _pack(subject: Scenario | Document) -> bytes:
    file = io.BytesIO()
    _Packer(file).dump(subject)
    return zlib.compress(file.getvalue(), 1)


@lru_cache(maxsize=2)
def unpack(packed: bytes) -> Scenario | Document:
    """Cached, so that the rows of one file share its board's lines of sight and other tables."""
    subject: Scenario | Document = pickle.loads(zlib.decompress(packed))
    return subject
