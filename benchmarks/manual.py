"""`python -m benchmarks.manual` prints the table of docs/performance.md."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import sim
from benchmarks import commands, games, rounds, search, studies, window
from benchmarks.measure import TUMBLEGRID, beside_peer, peak_megabytes


def figures(folder: Path) -> Iterator[tuple[str, object]]:
    yield "the first search, which compiles", commands.first_search()[0]
    yield "`turn flanking`", studies.timed("turn", "flanking")
    megabytes = peak_megabytes(*TUMBLEGRID, "plan", "ice_bridge")
    yield "`plan ice_bridge`", f"{studies.timed('plan', 'ice_bridge')}, {megabytes:.0f} MB"
    yield "`sim.plan`, ice_bridge", rounds.planned(sim.load("ice_bridge"), repeats=15)[0]
    yield "`sim.turn`, melee", f"foes holding {rounds.menu('hold')}, moving {rounds.menu('chase')}"
    yield "`sim.plan`, cavern", rounds.planned(rounds.chased("cavern"), repeats=1)[0]
    skirmish = sim.load(search.SPEED / "skirmish.toml")
    fields = []
    for game, each in {"d20": skirmish, **{game: games.under(game, skirmish) for game in ("5e", "pf2")}}.items():
        sim.field(each)
        fields.append(f"{game} {beside_peer(lambda each=each: sim.field(replace(each, board=replace(each.board))))}")
    yield "`sim.field`, skirmish, foes holding", ", ".join(fields)
    yield "`sim.field`, underworld, foes holding", search.timed("underworld", 1)
    _, hovering, edited, *_ = window.run()
    yield "the window, a frame while hovering on skirmish", hovering.measured
    yield "the window, new odds after an edit there, foes holding", edited.measured
    slowest = studies.SLOWEST_REPORTS[0]
    yield f"`report {slowest}`", studies.timed("report", slowest, "-o", str(folder / "report.html"), repeats=1)
    rows = studies.timed("batch", *studies.THOUSAND, "--jobs", "1", "-o", str(folder / "rows.csv"), repeats=1)
    yield "`batch`, 1,000 variations of ice_bridge on one core", rows


if __name__ == "__main__":
    print("| what | takes |\n|---|---|")
    with TemporaryDirectory() as name:
        for what, measured in figures(Path(name)):
            print(f"| {what} | {measured} |", flush=True)
