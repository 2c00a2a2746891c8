"""`sim.field`, whole, on the speed maps."""

import sys
from dataclasses import replace
from pathlib import Path

import sim
from benchmarks.measure import Row, Timing, beside_peer, peak_megabytes

SPEED = Path(__file__).parents[1] / "tests" / "cases" / "speed"
TARGETS = {"pitch": (1, 101), "skirmish": (15, 31), "melee": (30, 31), "cavern": (300, 9)}  # in Y, and repeats


def timed(name: str, repeats: int) -> Timing:
    scenario = sim.load(SPEED / f"{name}.toml")
    sim.field(scenario)  # loads the compiled search
    # A new Board has none of the tables that an earlier call worked out.
    return beside_peer(lambda: sim.field(replace(scenario, board=replace(scenario.board))), repeats)


def run() -> list[Row]:
    timings = {name: timed(name, repeats) for name, (_, repeats) in TARGETS.items()}
    rows = [
        Row(f"field, {name}", str(timings[name]), f"{most} Y", timings[name].ratio <= most)
        for name, (most, _) in TARGETS.items()
    ]
    underworld, horde = timed("underworld", 3), timed("horde", 3)
    growth = underworld.seconds / timings["cavern"].seconds
    code = f"import sim; sim.field(sim.load({str(SPEED / 'underworld.toml')!r}))"
    megabytes = peak_megabytes(sys.executable, "-c", code)
    return [
        *rows,
        Row("field, underworld", f"{underworld}, {growth:.1f} × cavern", "15 × cavern", growth <= 15),
        Row("field, underworld, memory", f"{megabytes:.0f} MB", "1 GB", megabytes <= 1000),
        Row("field, horde", str(horde), "seconds", horde.seconds <= 10),
    ]
