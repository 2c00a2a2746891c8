"""The findings in plain sentences. Each function gives those of one study."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from sim.board.square import Square
from sim.briefing import summary, unproven
from sim.chance.estimate import Estimate, mean
from sim.chance.percent import percent
from sim.studies.report.budget import SAME_ODDS, Result, Results
from sim.studies.report.bypasses import Bypass
from sim.studies.report.chokepoints import Chokepoint
from sim.studies.report.contributions import Contribution
from sim.studies.report.crossings import MoverCrossing
from sim.studies.report.findings import Findings
from sim.studies.report.guards import GuardPlacement, GuardStudy
from sim.studies.report.patches import extent
from sim.studies.report.skill import FIGURES, TARGET_ODDS, Curve
from sim.wording import counted, joined, sentence

_MOST_MOVERS_NAMED = 2  # in one sentence about a change


def tenths(figure: float) -> str:
    """
    >>> tenths(2), tenths(2.46), tenths(0.004)
    ('2', '2.5', '0')
    """
    return f"{round(figure, 1):g}"


def interval(estimate: Estimate, written: Callable[[float], str] = tenths) -> str:
    """Empty if there is none, or it is too narrow to show."""
    if estimate.low is None or estimate.high is None or written(estimate.low) == written(estimate.high):
        return ""
    return f"{written(estimate.low)} to {written(estimate.high)}"


def _sampled(estimate: Estimate, unit: str, written: Callable[[float], str] = tenths) -> str:
    bounds = interval(estimate, written)
    return f"{written(estimate.value)} {unit}" + f" ({bounds})" * bool(bounds)


def _mostly_at(went_down: Counter[Square]) -> str:
    return joined(square for square, count in went_down.most_common(3) if count >= went_down.total() / 10)


def party(findings: Findings) -> Iterator[str]:
    if not (figures := findings.together):
        return
    through, rounds = _sampled(figures.all_through, "of the time", percent), mean(figures.rounds)
    taking = f", in {_sampled(rounds, 'rounds')}" if rounds else ""
    who = "Both" if len(figures.movers) == 2 else f"All {len(figures.movers)}"
    yield f"{who} get through {through}{taking}."
    ranked = sorted(figures.movers.items(), key=lambda each: -each[1].left_behind.value)
    if behind := [
        f"{name} {_sampled(mover.left_behind, 'of the time', percent)}"
        for name, mover in ranked
        if mover.left_behind.value
    ]:
        yield f"Left behind: {joined(behind)}."
    if damage := mean(figures.damage):
        yield f"The crossing costs the party {_sampled(damage, 'damage')} on average."
    yield f"Sampled from {counted(figures.trials, 'crossing')}, with 95% intervals. Nobody strikes back."


def crossings(findings: Findings) -> Iterator[str]:
    for each in findings.crossings:
        yield " ".join((summary.finding(each.plan), *_arrival(each)))
    yield from (f"An expectation is missed. {miss}." for miss in findings.misses)
    if findings.left_out:
        yield f"This report leaves out {joined(findings.left_out)}; ask for one with --mover."
    if holding := summary.holding(findings.scenario):
        yield holding


def _arrival(crossing: MoverCrossing) -> Iterator[str]:
    plan, left = crossing.plan, crossing.hp_left
    mover = plan.scenario.mover(plan.mover)
    if crossing.result.arrived and not mover.goal.away:
        rounds = f"{tenths(crossing.result.rounds)} round{'s' * (tenths(crossing.result.rounds) != '1')}"
        unit = f"of {mover.hit_points} {'hit points' if mover.hit_points_key == 'hp' else mover.hit_points_key}"
        yield f"The crossing takes {rounds}{'' if left is None else f' and leaves {tenths(left)} {unit}'}."
    if (played := plan.played_out) and played.stuck > SAME_ODDS:
        often = unproven.least(played.stuck, "at least " * bool(played.unknown))
        yield f"{plan.mover} is left with no way on{' in time' * bool(plan.scenario.turns)} {often} of the time."
    if squares := _mostly_at(crossing.went_down):
        yield f"In {counted(crossing.trials, 'sampled crossing')}, {plan.mover} went down most at {squares}."


def changes(before: Result, after: Result) -> list[str]:
    """Those figures that differ enough to show."""
    if before.plan.reachable != after.plan.reachable:
        return [f"a way opens, and it arrives {percent(after.arrived)}" if after.plan.reachable else "no route is left"]
    old, new = _figures(before), _figures(after)
    found = {name: f"{name} {old[name]} → {new[name]}" for name in old if old[name] != new[name]}
    odds = [text for name, text in found.items() if name not in ("rounds", "distance")]
    return odds or list(found.values())


def _figures(result: Result) -> dict[str, str]:
    sign = unproven.AT_LEAST * (result.unknown > SAME_ODDS)
    return {
        "arrives": unproven.least(result.arrived, sign),
        "unhurt": unproven.least(result.unhurt, sign),
        "damage": sign + tenths(result.damage),
        "rounds": tenths(result.rounds),
        "distance": summary.distance(result.plan),
    }


def _changes_for(before: Results, after: Results) -> str:
    movers = sorted(before, key=lambda mover: -abs(before[mover].difficulty - after[mover].difficulty))
    told = [f"for {mover}: {', '.join(found)}" for mover in movers if (found := changes(before[mover], after[mover]))]
    return "; ".join(told[:_MOST_MOVERS_NAMED]) or "the change is too small to show"


def bypasses(findings: Findings) -> Iterator[str]:
    yield from (_bypass(each) for each in findings.bypasses if each.plan.reachable)
    if lacking := [each.plan.mover for each in findings.bypasses if not each.plan.reachable]:
        known = "" if findings.budgets["bypasses"].optimal else "known "
        yield f"There is no {known}bypass for {joined(lacking, 'or')}: no {known}way is free of rolls and attacks."
    for mover in findings.scenario.movers:
        if mover.goal.away:
            goal = findings.at_posts.mover(mover.name).goal
            yield f"Bypasses and chokepoints take {mover.name}'s goal to be {goal}."


def _bypass(found: Bypass) -> str:
    plan, unit = found.plan, found.plan.scenario.ruleset.unit.short
    extras = [f"{found.extra_distance:g} {unit}"] * (found.extra_distance > 0)
    extras += [counted(found.extra_turns, "turn")] * (found.extra_turns > 0)
    length = f"{summary.distance(plan)} in {counted(plan.turns, 'turn')}"
    longer = f", which is {joined(extras) or 'no'} longer than the fastest way with no foes" if found.direct else ""
    late = "" if found.in_time else " That is past the limit on turns."
    return f"{plan.mover} can reach the goal with no roll and no attack: {length}{longer}.{late}"


def chokepoints(findings: Findings) -> Iterator[str]:
    yield from (_chokepoint(each, movers, findings.foes_chase) for each, movers in shared_chokepoints(findings))
    if lacking := [each.mover for each in findings.chokepoints if not each.squares]:
        yield f"There is no chokepoint for {joined(lacking, 'or')}: the goal is a step away, or out of reach."


def shared_chokepoints(findings: Findings) -> list[tuple[Chokepoint, list[str]]]:
    groups = defaultdict(list)
    for each in findings.chokepoints:
        groups[tuple(each.squares)].append(each)
    return [(group[0], [each.mover for each in group]) for squares, group in groups.items() if squares]


def _chokepoint(found: Chokepoint, movers: list[str], foes_chase: bool) -> str:
    if found.surrounds:
        ring = f"the {len(found.squares)} squares next to the {found.surrounds}"
        return f"The ground is open for {joined(movers)}: nothing is narrower than {ring}."
    at_posts = "With the foes at their posts, " * foes_chase
    return sentence(f"{at_posts}every route for {joined(movers)} crosses {joined(found.squares, 'or')}.")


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
    for found in findings.contributions:
        if found.obstacle.is_goal and not found.affected:
            yield f"{found.obstacle} is the goal. It does no harm on the way; the fight after that is not counted."
    if idle := findings.idle_foes:
        verb, whom = ("contributes", "it") if len(idle) == 1 else ("contribute", "any one of them")
        yield f"{joined(idle)} {verb} nothing: without {whom}, the odds, damage and rounds are the same."
    elif complete and findings.scenario.foes:
        yield "No foe is idle."
    elif complete and all(each.is_idle for each in findings.contributions):
        yield "There are no foes, and no one patch of terrain makes a difference."


def _contribution(found: Contribution) -> str:
    without = found.obstacle.without("it").capitalize()
    return f"{found.obstacle}. {without}, {_changes_for(found.before, found.after)}."


def skill(findings: Findings) -> Iterator[str]:
    key, values = findings.scenario.ruleset.skill
    for curve in findings.curves:
        first, last = curve.results[min(curve.results)], curve.results[max(curve.results)]
        least, most = f"{key.title()} {min(curve.results):+}", f"{max(curve.results):+}"
        if not (found := changes(first, last)):
            yield f"For {curve.mover}, the figures are the same at {least} and {most}."
            continue
        yield " ".join((f"For {curve.mover}, from {least} to {most}: {', '.join(found)}.", *_marks(curve, values[0])))


def _marks(curve: Curve, least: int) -> Iterator[str]:
    for figure, name in zip(FIGURES, ("Arriving", "Arriving unhurt"), strict=True):
        # Where one value passes both targets, the higher is told.
        targets = {curve.passes.get((figure, target)): target for target in TARGET_ODDS}
        marks = [f"{percent(target)} at {value:+}" for value, target in targets.items() if value not in (None, least)]
        if marks:
            yield f"{name} passes {joined(marks)}."


def added_guard(findings: Findings) -> Iterator[str]:
    study = findings.added_guard
    if bar := study.bar:
        alike = (each.guard.at for each in study.barring if each.barred(study.before) == bar.barred(study.before))
        squares = joined(dict.fromkeys([bar.guard.at, *alike]), "or", most=5)
        yield f"One more guard like {bar.like} at {squares} {_no_route(study, bar)}"
    if best := study.passable:
        purpose = "that leaves a route" if bar else f"for one more guard like {best.like}"
        where = f"the best {purpose} is {best.guard.at}"
        yield f"Of {_tried(study, 'square')}, {where}. With it, {_changes_for(study.before, best.after)}."
    elif study.tried:
        none = "no other" if study.best else "none"
        yield f"Of {_tried(study, 'square')}, there is {none} where one more guard makes it harder."
    elif not study.choices:
        yield "There is no crossing to guard, or no square for a guard."


def moved_guard(findings: Findings) -> Iterator[str]:
    study = findings.moved_guard
    if bar := study.bar:
        yield f"Moving {bar.like} from {bar.origin} to {bar.guard.at} {_no_route(study, bar)}"
    if best := study.passable:
        move = f"{' that leaves a route' * bool(bar)} is {best.like} from {best.origin} to {best.guard.at}"
        yield f"Of {_tried(study, 'move')}, the best{move}. Then, {_changes_for(study.before, best.after)}."
    elif study.tried:
        yield f"Of {_tried(study, 'move')} of one foe, {'no other' if study.best else 'none'} makes it harder."


def _no_route(study: GuardStudy, placement: GuardPlacement) -> str:
    barred = placement.barred(study.before)
    why = placement.after[barred[0]].plan.why_not
    return f"would leave {joined(barred)} no route at all: {why.rstrip('.')}."


def _tried(study: GuardStudy, noun: str) -> str:
    if len(study.tried) == study.choices:
        return f"all {counted(study.choices, noun)}"
    return f"the {counted(len(study.tried), noun)} tried ({study.choices:,} are possible)"


def caveats(findings: Findings, name: str, topic: str) -> Iterator[str]:
    budget = findings.budgets[name]
    # These say for themselves what was tried.
    told = {"added_guard": findings.added_guard.tried, "moved_guard": findings.moved_guard.tried}.get(name)
    if not (budget.complete or told or (name == "skill" and len(findings.curves) == len(findings.crossings))):
        yield f"The study of {topic} was cut short, so it covers only what was tried; --seconds gives more."
    if not budget.optimal:
        yield unproven.in_study(topic)
