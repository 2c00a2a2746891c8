"""`field` with the foes holding, beside release 0.1.0, which is taken from git and has the same maps."""

import io
import statistics
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Row

HERE = Path(__file__).parents[1]
RELEASE = "d0e3257"
REPEATS = {"pitch": 51, "skirmish": 15, "melee": 15, "cavern": 5, "underworld": 1, "horde": 1}
_TIMER = """
import statistics, sys, timeit
from dataclasses import replace
import sim
scenario = sim.load(f"tests/cases/speed/{sys.argv[1]}.toml")
def field():
    sim.field(replace(scenario, board=replace(scenario.board)))
field()
print(statistics.median(timeit.repeat(field, number=1, repeat=int(sys.argv[2]))))
"""


def seconds(checkout: Path | str, name: str) -> float:
    return float(subprocess.check_output((sys.executable, "-c", _TIMER, name, str(REPEATS[name])), cwd=checkout))


def run() -> list[Row]:
    rows = []
    with TemporaryDirectory() as release:
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(("git", "archive", RELEASE), cwd=HERE))) as files:
            files.extractall(release, filter="data")
        for name in REPEATS:
            ratio = statistics.median(seconds(HERE, name) / seconds(release, name) for _ in range(3))
            rows.append(Row(f"field, {name}, beside 0.1.0", f"{ratio:.2f} times as long", "1.15 times", ratio <= 1.15))
    return rows
