"""Timing beside a peer, so that figures can be compared between machines."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import networkx as nx

TUMBLEGRID = (sys.executable, "-m", "sim")
# A child's peak starts at its parent's size, so it is started from a process that holds next to nothing.
_LAUNCHER = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_maxrss)
sys.exit(status != 0)
"""


class Timing(NamedTuple):
    seconds: float
    peer_seconds: float

    @property
    def ratio(self) -> float:
        return self.seconds / self.peer_seconds

    def __str__(self) -> str:
        amount = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.3g} ms"
        return f"{amount} ({self.ratio:,.1f} Y)"


class Row(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


@cache
def _peer_grid() -> nx.Graph:
    grid = nx.grid_2d_graph(30, 30)
    grid.add_edges_from(((x, y), (x + 1, y + 1)) for x in range(29) for y in range(29))
    grid.add_edges_from(((x + 1, y), (x, y + 1)) for x in range(29) for y in range(29))
    weights = random.Random(0)
    for *_, edge in grid.edges(data=True):
        edge["weight"] = weights.random()
    return grid


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def beside_peer(work: Callable[[], object], repeats: int = 5) -> Timing:
    """Medians of `work` and of Y, networkx's Dijkstra over an 8-connected 30×30 grid, run turn about."""
    grid = _peer_grid()
    ours, theirs = [], []
    for _ in range(repeats):
        theirs += [_seconds(lambda: nx.single_source_dijkstra_path_length(grid, (0, 0))) for _ in range(3)]
        ours.append(_seconds(work))
    return Timing(statistics.median(ours), statistics.median(theirs))


def peak_megabytes(*command: str, **environment: str) -> float:
    """Run a command to its end, and give the most memory that it held."""
    launcher = (sys.executable, "-S", "-c", _LAUNCHER, *command)
    peak = subprocess.check_output(launcher, stderr=subprocess.DEVNULL, env=os.environ | environment)
    return int(peak) / (2**20 if sys.platform == "darwin" else 2**10)
