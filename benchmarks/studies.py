"""Reports, sweeps and trials, each as a whole process."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.measure import TUMBLEGRID, Row, Timing, beside_peer, peak_megabytes

SLOWEST_REPORTS = ("flooded_crypt", "5e_spider_cellar", "gatehouse_run")  # of the bundled scenarios
THOUSAND = ("ice_bridge", "--vary", "acrobatics=-4..20", "--vary", "Ogre.attack=0..39")
FIRST_TRY = ("--foes", "hold", "--prefer", "safest")


def timed(*arguments: str, repeats: int = 3) -> Timing:
    return beside_peer(lambda: subprocess.run((*TUMBLEGRID, *arguments), check=True, capture_output=True), repeats)


def within(seconds: float, what: str, timing: Timing) -> Row:
    return Row(what, str(timing), f"{seconds} s", timing.seconds <= seconds)


def two_cores(batch: tuple[str, ...], thousand: Timing) -> Row:
    """As many thousands of rows as take one core about a minute."""
    thousands = round(75 / thousand.seconds)  # the timing includes start-up, which is paid only once here
    sweep = (*batch, "--vary", f"hp=1..{thousands}")
    one, two = (timed(*sweep, "--jobs", jobs, repeats=1) for jobs in "12")
    gain = one.seconds / two.seconds
    measured = f"{gain:.2f} times as fast: {one}, then {two}"
    return Row(f"`batch --jobs 2`: {thousands * 1000:,} variations", measured, "1.7 times", gain >= 1.7)


def flat_memory(batch: tuple[str, ...]) -> Row:
    few, many = (peak_megabytes(*TUMBLEGRID, *batch, "--vary", f"hp=1..{thousands}") for thousands in (1, 10))
    measured = f"{few:.0f} MB, then {many:.0f} MB"
    return Row("`batch`: memory at 1,000 rows and at 10,000", measured, "within 5%", many <= 1.05 * few)


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        page = str(Path(folder, "report.html"))
        batch = ("batch", *THOUSAND, *FIRST_TRY, "-o", str(Path(folder, "rows.csv")), "--force")
        thousand = timed(*batch)
        moving = timed("batch", *THOUSAND, "--jobs", "1", *batch[-3:], repeats=1)
        return [
            *(within(15, f"`report {name}`", timed("report", name, "-o", page)) for name in SLOWEST_REPORTS),
            within(15, "`batch`: 1,000 variations of `ice_bridge`, one core, foes holding", thousand),
            within(60, "`batch`: the same with the best play, foes moving", moving),
            two_cores(batch, thousand),
            within(5, "`batch ice_bridge --trials 10000`", timed("batch", "ice_bridge", "--trials", "10000")),
            flat_memory(batch),
        ]
