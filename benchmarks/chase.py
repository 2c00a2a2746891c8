"""`tumblegrid chase`, as a whole process, with rolled initiative and runners so well matched that it goes on long."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import TUMBLEGRID, Row, beside_peer

MOST_SECONDS = 2
SIZES = ((1, 3), (2, 3), (3, 0), (3, 3), (3, 10), (6, 3))  # pursuers and obstacles


def _text(pursuers: int, obstacles: int) -> str:
    tables = [f'[[pursuer]]\nname = "Pursuer {number}"\nagility = {43 + number}' for number in range(pursuers)]
    return "\n".join([f'[chase]\nobstacles = {obstacles}\n[quarry]\nname = "Thief"\nagility = 45', *tables])


def run() -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "chase.toml"
        for pursuers, obstacles in SIZES:
            path.write_text(_text(pursuers, obstacles))
            command = partial(subprocess.run, [*TUMBLEGRID, "chase", str(path)], check=True, capture_output=True)
            timing = beside_peer(command, repeats=3)
            what = f"`chase`, {pursuers} pursuing, {obstacles} obstacles{', sampled' * (pursuers > 3)}"
            rows.append(Row(what, str(timing), f"{MOST_SECONDS} s", timing.seconds <= MOST_SECONDS))
    return rows
