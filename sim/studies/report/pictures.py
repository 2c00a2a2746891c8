"""The pictures that back the findings. Each function gives those of one study."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import matplotlib

from sim.board.square import Square
from sim.briefing.plan import Briefing, brief
from sim.draw.palette import EDGE, MUTED, TEXT
from sim.draw.picture import png, tally_png
from sim.model.scenario import Scenario
from sim.search.answers import Plan
from sim.studies import charts
from sim.studies.report import sentences
from sim.studies.report.findings import Findings
from sim.studies.report.guards import GuardStudy
from sim.studies.report.skill import FIGURES, TARGET_ODDS
from sim.wording import counted, joined

_WIDTH = 760  # pixels, unless the map needs more
_WIDEST = 1600
_SMALLEST_CELL = 16
_ON_DARK: dict[Any, Any] = {"text.color": TEXT, "axes.edgecolor": EDGE, "font.size": 11} | dict.fromkeys(
    ("axes.labelcolor", "xtick.color", "ytick.color", "grid.color"), MUTED
)


class Picture(NamedTuple):
    contents: bytes
    caption: str
    route: str = ""
    kind: str = "png"
    briefing: Briefing | None = None


def party(findings: Findings) -> Iterator[Picture]:
    if figures := findings.together:
        went_down = sum((mover.went_down for mover in figures.movers.values()), Counter[Square]())
        yield from _went_down(findings.scenario, went_down, "Where people go down", figures.trials)


def crossings(findings: Findings) -> Iterator[Picture]:
    for each in findings.crossings:
        plan = each.plan
        drawn = png(plan, width=_width(plan.scenario))
        yield Picture(drawn, f"{plan.mover}'s plan.", briefing=brief(plan) if plan.reachable else None)
        alone = findings.scenario.alone(plan.mover)
        yield from _went_down(alone, each.went_down, f"Where {plan.mover} goes down", each.trials)


def _went_down(scenario: Scenario, counts: Counter[Square], what: str, trials: int) -> Iterator[Picture]:
    if counts:
        caption = f"{what}: how many times on each square, in {counted(trials, 'sampled crossing')}."
        yield Picture(tally_png(scenario, counts, _width(scenario)), caption)


def bypasses(findings: Findings) -> Iterator[Picture]:
    for found in findings.bypasses:
        if found.plan.reachable:
            yield Picture(_map(found.plan), f"{found.plan.mover}'s bypass.", str(found.plan.route))


def chokepoints(findings: Findings) -> Iterator[Picture]:
    for found, movers in sentences.shared_chokepoints(findings):
        drawn = _map(findings.at_posts.with_mover(found.mover), found.squares)
        yield Picture(drawn, f"In violet, the fewest squares that cut off {joined(movers)}.")


def unreached(findings: Findings) -> Iterator[Picture]:
    if squares := [square for part in findings.unreached for square in part]:
        yield Picture(_map(findings.scenario, squares), "In violet, the squares that nobody can reach.")


def contributions(findings: Findings) -> Iterator[Picture]:
    for found in findings.greatest_contributions:
        mover, obstacle = found.affected[0], found.obstacle
        drawn = _map(found.after[mover].plan, obstacle.squares)
        yield Picture(drawn, f"{mover}'s plan {obstacle.without(str(obstacle))}, whose place is in violet.")
    if idle := findings.idle_foes:
        drawn = _map(findings.crossings[0].plan, [square for each in idle for square in each.squares])
        yield Picture(drawn, "In violet, the foes that contribute nothing from their places.")


def skill(findings: Findings) -> Iterator[Picture]:
    if not findings.curves:
        return
    name = findings.scenario.ruleset.skill.key.title()
    with matplotlib.rc_context(_ON_DARK):
        arrived, unhurt = ({curve.mover: curve.of(figure) for curve in findings.curves} for figure in FIGURES)
        chart = charts.lines(arrived, name, "of crossings", size=(5.6, 3.9), behind=unhurt, pale=0.8)
        axes = chart.axes[0]
        for mark in TARGET_ODDS:
            axes.axhline(mark, color=MUTED, linestyle=":", linewidth=1)
        for curve, colour in zip(findings.curves, charts.COLOURS, strict=False):
            if curve.own is not None and (own := curve.results.get(curve.own)):
                for chance in (own.arrived, own.unhurt):
                    axes.plot(curve.own, chance, "o", c=colour, ms=13, fillstyle="none", clip_on=False)
        drawn = charts.saved(chart, "svg", transparent=True)
    caption = f"Solid: arrives. Dashed: arrives unhurt. Each point was played out; a ring is the mover's own {name}."
    yield Picture(drawn, caption, kind="svg+xml")


def added_guard(findings: Findings) -> Iterator[Picture]:
    return _placement(findings.added_guard, "the new guard")


def moved_guard(findings: Findings) -> Iterator[Picture]:
    return _placement(findings.moved_guard, "the guard's old and new places")


def _placement(study: GuardStudy, marked: str) -> Iterator[Picture]:
    if shown := study.passable or study.best:
        guard, origin, _, after = shown
        plan = after[max(after, key=lambda mover: after[mover].difficulty - study.before[mover].difficulty)].plan
        drawn = _map(plan, [*guard.space, *(origin.space(guard.side) if origin else ())])
        answer = f", and {plan.mover}'s best answer" if plan.reachable else f", which leaves {plan.mover} no route"
        yield Picture(drawn, f"In violet, {marked}{answer}.", str(plan.route or ""))


def _map(subject: Scenario | Plan, marked: Collection[Square] = ()) -> bytes:
    width = _width(subject if isinstance(subject, Scenario) else subject.scenario)
    return png(subject, highlight=marked, bare=True, width=width)


def _width(scenario: Scenario) -> int:
    return min(_WIDEST, max(_WIDTH, _SMALLEST_CELL * scenario.board.width))
