"""Commands as whole processes, start-up included."""

from tempfile import TemporaryDirectory

from benchmarks.measure import TUMBLEGRID, Row, Timing, beside_peer, peak_megabytes
from sim.files import bundled


def first_search() -> tuple[Timing, float]:
    """With nothing compiled yet. The second figure is its memory."""
    megabytes = []
    with TemporaryDirectory() as empty:
        timing = beside_peer(
            lambda: megabytes.append(peak_megabytes(*TUMBLEGRID, "plan", "ice_bridge", NUMBA_CACHE_DIR=empty)), 1
        )
    return timing, megabytes[0]


def run() -> list[Row]:
    names = list(bundled.listing("scenarios"))
    megabytes = max(peak_megabytes(*TUMBLEGRID, "plan", name) for name in names)
    plans = {name: beside_peer(lambda name=name: peak_megabytes(*TUMBLEGRID, "plan", name), 3) for name in names}
    slowest = max(plans, key=lambda name: plans[name].seconds)
    helping = beside_peer(lambda: peak_megabytes(*TUMBLEGRID, "--help"))
    first, first_megabytes = first_search()
    megabytes = max(megabytes, first_megabytes)
    return [
        Row("plan ice_bridge", str(plans["ice_bridge"]), "1.5 s", plans["ice_bridge"].seconds <= 1.5),
        Row(f"plan, slowest bundled ({slowest})", str(plans[slowest]), "1.5 s", plans[slowest].seconds <= 1.5),
        Row("plan, the first time", str(first), "15 s", first.seconds <= 15),
        Row("plan, most memory", f"{megabytes:.0f} MB", "500 MB", megabytes <= 500),
        Row("--help", str(helping), "0.4 s", helping.seconds <= 0.4),
    ]
