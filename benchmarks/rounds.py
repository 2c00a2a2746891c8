"""Plans and fields against foes that take their turns."""

import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import sim
from benchmarks.measure import TUMBLEGRID, Row, Timing, beside_peer, peak_megabytes
from benchmarks.search import SPEED
from sim.files import bundled
from sim.files.document import Document
from sim.files.scenario import from_document
from sim.model.scenario import Foes, Scenario
from sim.search.answers import Plan
from sim.search.planner import Planner
from sim.search.routes import BUDGET

SLOW = Path(__file__).parents[1] / "tests" / "cases" / "slow"


def planned(scenario: Scenario, prefer: str = "best", repeats: int = 3) -> tuple[Timing, Plan]:
    plan = sim.plan(scenario, prefer=prefer)
    # A new Board has none of the tables that an earlier call worked out.
    return beside_peer(lambda: sim.plan(replace(scenario, board=replace(scenario.board)), prefer=prefer), repeats), plan


def proof(plan: Plan) -> str:
    return "proven" if plan.optimal else f"{plan.chosen_for * 100:.2g}%, bound {plan.upper_bound:.0%}"


def chased(name: str) -> Scenario:
    return sim.load(SPEED / f"{name}.toml").with_foes("chase")


def plans() -> list[Row]:
    timing, _ = planned(sim.load("ice_bridge"), repeats=15)
    rows = [Row("`sim.plan`, ice_bridge", str(timing), "50 Y", timing.ratio <= 50)]
    for prefer, most in (("safest", 300), ("best", 1000)):
        for name in ("skirmish", "melee"):
            timing, plan = planned(chased(name), prefer)
            is_met = timing.ratio <= most and plan.optimal
            rows.append(Row(f"`sim.plan`, {prefer}, {name}", f"{timing}, {proof(plan)}", f"{most:,} Y, proven", is_met))
    timing, plan = planned(chased("cavern"))
    is_met = timing.seconds <= 3 and plan.reachable
    return [*rows, Row("`sim.plan`, best, cavern", f"{timing}, {proof(plan)}", "3 s, with a bound", is_met)]


def menu(foes: Foes) -> Timing:
    melee = sim.load(SPEED / "melee.toml").with_foes(foes)
    sim.turn(melee)
    return beside_peer(lambda: sim.turn(replace(melee, board=replace(melee.board))), 9)


def turns() -> list[Row]:
    timings = {foes: menu(foes) for foes in ("hold", "chase")}
    return [Row(f"`sim.turn`, melee, foes {foes}", str(its), "20 Y", its.ratio <= 20) for foes, its in timings.items()]


def fields() -> Row:
    movers = [(sim.load(name), name) for name in bundled.listing("scenarios")]
    movers = [(scenario, name, mover.name) for scenario, name in movers for mover in scenario.movers]
    proven = all(sim.field(scenario, mover).optimal for scenario, _, mover in movers)
    timings = {each[1:]: beside_peer(lambda each=each: sim.field(each[0], each[2]), 1) for each in movers}
    (name, _), timing = max(timings.items(), key=lambda each: each[1].seconds)
    measured = f"{timing}, {'all proven' if proven else 'not all proven'}"
    return Row(f"field, slowest bundled ({name})", measured, "3 s, proven", proven and timing.seconds <= 3)


def hard_files() -> list[Row]:
    paths = sorted(SLOW.glob("*.toml"))
    timings = {path: beside_peer(lambda path=path: peak_megabytes(*TUMBLEGRID, "plan", str(path)), 3) for path in paths}
    return [Row(f"plan {path.stem}", str(timing), "4 s", timing.seconds <= 4) for path, timing in timings.items()]


def longer_beam() -> Row:
    def beam(length: int) -> Scenario:
        grid = "\n".join(("_" * (length + 2), f".{'=' * length}.", "_" * (length + 2)))
        mover = {"like": "rogue 5", "at": "A2", "goal": str(sim.Square(1, length + 1))}
        return from_document(Document({"map": {"grid": grid}, "mover": [mover]}, SLOW / "beam.toml"))

    beams = beam(49), beam(490)
    short, long = (beside_peer(lambda each=each: Planner(each).best_odds("best", BUDGET)).seconds for each in beams)
    whole = planned(beams[1])[0].seconds / planned(beams[0])[0].seconds
    measured = f"{long / short:.0f} times the search; {whole:.0f} times with playing out"
    return Row("ten times the beam", measured, "about 10", long / short <= 12)


def interrupted() -> Row:
    waits = []
    for delay in (1.2, 1.6, 2.0):
        command = (*TUMBLEGRID, "plan", str(SLOW / "gives_up_25_foes.toml"))
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            time.sleep(delay)
            process.send_signal(signal.SIGINT)
            start = time.perf_counter()
        waits.append(time.perf_counter() - start)
    return Row("Ctrl-C in a search, longest of 3", f"{max(waits) * 1000:.0f} ms", "1 s", max(waits) <= 1)


def run() -> list[Row]:
    return [*plans(), *turns(), fields(), *hard_files(), longer_beam(), interrupted()]
