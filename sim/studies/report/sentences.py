"""The findings in plain sentences. Each function gives those of one study."""

from collections import defaultdict
from collections.abc import Iterator

from sim.briefing import summary, unproven
from sim.chance.percent import percent
from sim.studies.report.bypasses import Bypass
from sim.studies.report.chokepoints import Chokepoint
from sim.studies.report.contributions import Contribution
from sim.studies.report.findings import Findings
from sim.studies.report.guards import GuardPlacement
from sim.studies.report.patches import extent
from sim.studies.report.skill import TARGET_ODDS, Curve
from sim.studies.report.time_budget import SAME_ODDS, TimeBudget
from sim.wording import counted, joined


def crossings(findings: Findings) -> Iterator[str]:
    yield from map(summary.finding, findings.strategies)
    yield from (f"An expectation is missed. {miss}." for miss in findings.misses)
    if findings.left_out:
        yield f"This report leaves out {joined(findings.left_out)}; ask for one with --mover."
    yield _basis(findings)
    for plan in findings.strategies:
        if plan.scenario.mover(plan.mover).goal.away:
            yield f"They take {plan.mover}'s goal to be {findings.scenario.mover(plan.mover).goal}."


def _basis(findings: Findings) -> str:
    """What the other studies rest on, which is not what the report opens with."""
    foes = "take the foes to hold their places, and " * bool(findings.scenario.foes)
    odds = joined(f"{plan.mover} {percent(plan.unhurt)}" for plan in findings.plans)
    chasing = "That is with the foes taking their turns. " * findings.foes_chase
    return f"{chasing}The studies below {foes}count only arriving unhurt at the first try: {odds}."


def _if_held(findings: Findings) -> str:
    """Goes after a verdict that foes who move may overturn."""
    return " while the foes hold" * findings.foes_chase


def bypasses(findings: Findings) -> Iterator[str]:
    yield from (_bypass(each, _if_held(findings)) for each in findings.bypasses if each.plan.reachable)
    if lacking := [each.plan.mover for each in findings.bypasses if not each.plan.reachable]:
        known = "" if findings.budgets["bypasses"].optimal else "known "
        whom = joined(lacking, "or") + _if_held(findings)
        yield f"There is no {known}bypass for {whom}: no {known}way is free of rolls and attacks."


def _bypass(found: Bypass, if_held: str) -> str:
    plan, unit = found.plan, found.plan.scenario.ruleset.unit.short
    extras = [f"{found.extra_distance:g} {unit}"] * (found.extra_distance > 0)
    extras += [counted(found.extra_turns, "turn")] * (found.extra_turns > 0)
    length = f"{summary.distance(plan)} in {counted(plan.turns, 'turn')}"
    longer = f", which is {joined(extras) or 'no'} longer than the fastest way with no foes" if found.direct else ""
    late = "" if found.in_time else " That is past the limit on turns."
    return f"{plan.mover} can reach the goal with no roll and no attack{if_held}: {length}{longer}.{late}"


def chokepoints(findings: Findings) -> Iterator[str]:
    yield from (_chokepoint(each, movers) for each, movers in shared_chokepoints(findings))
    if lacking := [each.mover for each in findings.chokepoints if not each.squares]:
        yield f"There is no chokepoint for {joined(lacking, 'or')}: the goal is a step away, or out of reach."


def shared_chokepoints(findings: Findings) -> list[tuple[Chokepoint, list[str]]]:
    groups = defaultdict(list)
    for each in findings.chokepoints:
        groups[tuple(each.squares)].append(each)
    return [(group[0], [each.mover for each in group]) for squares, group in groups.items() if squares]


def _chokepoint(found: Chokepoint, movers: list[str]) -> str:
    if found.surrounds:
        ring = f"the {len(found.squares)} squares next to the {found.surrounds}"
        return f"The ground is open for {joined(movers)}: nothing is narrower than {ring}."
    return f"Every route for {joined(movers)} crosses {joined(found.squares, 'or')}."


def unreached(findings: Findings) -> Iterator[str]:
    if parts := findings.unreached:
        squares = counted(sum(map(len, parts)), "square")
        yield f"Nobody can reach {squares}, in {joined(map(extent, parts), most=5)}."
    elif findings.budgets["unreached"].complete:
        yield "Every part of the map can be reached."


def contributions(findings: Findings) -> Iterator[str]:
    complete = findings.budgets["contributions"].complete
    for found in findings.greatest_contributions:
        noun = "foe" if found.obstacle.kind == "foe" else "patch of terrain"
        yield f"The {noun} that matters most{'' if complete else ' of those tried'} is {_contribution(found)}"
    if idle := findings.idle_foes:
        verb, whom = ("contributes", "it") if len(idle) == 1 else ("contribute", "any one of them")
        reason = f"without {whom}, the odds, turns and distance are the same"
        yield f"{joined(idle)} {verb} nothing{_if_held(findings)}: {reason}."
    elif complete and findings.scenario.foes:
        yield "No foe is idle."
    elif complete and all(each.is_idle for each in findings.contributions):
        yield "There are no foes, and no one patch of terrain makes a difference."


def _contribution(found: Contribution) -> str:
    mover = found.most_affected
    before, after = found.before[mover], found.after[mover]
    if found.gain(mover):
        change = f"{mover}'s odds go from {percent(before.unhurt)} to {percent(after.unhurt)}"
    else:
        change = f"{mover}'s odds are the same, but the route is not"
    return f"{found.obstacle}: without it, {change}."


def skill(findings: Findings) -> Iterator[str]:
    values = findings.scenario.ruleset.skill.values
    yield from (_curve(curve, values[0], values[-1]) for curve in findings.curves if curve.passes)


def _curve(curve: Curve, least: int, most: int) -> str:
    if curve.passes.get(TARGET_ODDS[-1]) == least:
        return f"{curve.mover} passes {percent(TARGET_ODDS[-1])} even with Acrobatics {least:+}."
    clauses = []
    for mark, value in curve.passes.items():
        if value is None:
            clauses.append(f"stays under {percent(mark)} even at Acrobatics {most:+}")
            break
        clauses.append(f"passes {percent(mark)} {'even ' * (value == least)}at Acrobatics {value:+}")
    return f"{curve.mover} {', and '.join(clauses)}."


def added_guard(findings: Findings) -> Iterator[str]:
    if found := findings.added_guard:
        where = f"The best square for one more guard like {found.like} is {found.guard.at}"
        yield f"{where}: {_change(findings, found)}."
    elif findings.budgets["added_guard"].complete:
        yield "One more guard would not lower the odds, wherever it stood."


def moved_guard(findings: Findings) -> Iterator[str]:
    if found := findings.moved_guard:
        yield f"The best move is {found.like} from {found.origin} to {found.guard.at}: {_change(findings, found)}."
    elif findings.budgets["moved_guard"].complete and findings.scenario.foes:
        yield "Moving one guard would not lower the odds."


def _change(findings: Findings, placement: GuardPlacement) -> str:
    changes = []
    for plan in findings.plans:
        after = placement.after[plan.mover]
        if plan.reachable and after.route is None:
            changes.append(f"{plan.mover} has no route left")
        elif abs(after.unhurt - plan.unhurt) > SAME_ODDS:
            changes.append(f"{plan.mover} goes from {percent(plan.unhurt)} to {percent(after.unhurt)}")
    return joined(changes)


def caveats(budget: TimeBudget, topic: str) -> Iterator[str]:
    if not budget.complete:
        yield f"The study of {topic} was cut short, so it covers only what was tried; --seconds gives more time."
    if not budget.optimal:
        yield unproven.in_study(topic)
