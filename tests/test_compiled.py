"""The compile cache, on a small kernel that is loaded afresh from its files for each run."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

FILES = {
    "toy_records": """
from enum import IntEnum
from typing import NamedTuple
import numpy as np

class Pair(NamedTuple):
    a: int; b: int
class Job(NamedTuple):
    pair: Pair
    cells: np.ndarray
class Made(NamedTuple):
    c: int; d: int
class Kind(IntEnum):
    HARD = 1000

EXTRA = 100
TABLE = np.zeros(2000, np.int64)
TABLE[1000] = 10_000
""",
    "toy_helpers": """
import toy_records
from toy_records import TABLE, Kind, Made
from sim.compiled import inlined

@inlined
def helper(job, scale=10):
    return job.pair.a * scale + toy_records.EXTRA + Kind.HARD + TABLE[1000] + Made(0, 100_000).d
""",
    "toy_kernel": """
from toy_helpers import helper
from toy_records import TABLE, Job, Pair
from sim.compiled import compiled, inlined

@compiled
def kernel(job):
    return helper(job) + defined_later()

@inlined
def defined_later():
    return 1

def run():
    return kernel(Job(Pair(a=1, b=2), TABLE)), "cached" if kernel.stats.cache_hits else "compiled"
""",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    for name, text in FILES.items():
        (tmp_path / f"{name}.py").write_text(text)

    def run():
        try:
            return importlib.import_module("toy_kernel").run()
        finally:
            for name in FILES:
                sys.modules.pop(name)

    assert run() == (111_111, "compiled")
    return run


def test_another_process_uses_the_cache(run, tmp_path):
    code = f"import sys; sys.path.append({str(tmp_path)!r}); import toy_kernel; print(*toy_kernel.run())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "111111 cached\n"


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        ("a: int; b: int", "b: int; a: int", 111_111),
        ("c: int; d: int", "d: int; c: int", 11_111),
        ("HARD = 1000", "HARD = 2000", 112_111),
        ("EXTRA = 100", "EXTRA = 200", 111_211),
        ("= 10_000", "= 20_000", 121_111),
        ("scale=10", "scale=20", 111_121),
        ("pair.a", "pair.b", 111_121),
        ("return 1\n", "return 2\n", 111_112),
    ],
)
def test_a_change_to_anything_that_it_reads_compiles_again(run, tmp_path, old, new, answer):
    for path in tmp_path.glob("*.py"):
        path.write_text(path.read_text().replace(old, new))
    assert [run(), run()] == [(answer, "compiled"), (answer, "cached")]
    assert len(list(tmp_path.rglob("*.nbc"))) == 1


@pytest.mark.parametrize("damage", [lambda _: b"", lambda code: code[:-99], lambda code: code.replace(b"ELF", b"ELK")])
def test_a_damaged_cache_is_rebuilt(run, tmp_path, damage):
    (file,) = tmp_path.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()) + b"?")
    assert [run(), run()] == [(111_111, "compiled"), (111_111, "cached")]


def test_a_cache_that_cannot_be_read_or_written_is_done_without(run, tmp_path, monkeypatch):
    (file,) = tmp_path.rglob("*.nbc")
    file.unlink()
    file.mkdir()
    assert run() == (111_111, "compiled")
    file.rmdir()
    file.parent.rmdir()
    file.parent.touch()
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(Path(file.parent, "home")))
    assert run() == (111_111, "compiled")
