"""What a designer might change. Each function gives that for one study."""

from collections.abc import Iterator

from sim.studies.report.findings import Findings
from sim.wording import counted, joined

_EASY, _HARD = 0.1, 0.5  # a difficulty, and a chance of getting through
_FAR_BEHIND = 0.15


def party(findings: Findings) -> Iterator[str]:
    if not (figures := findings.together):
        return
    behind = {name: mover.left_behind.value for name, mover in figures.movers.items()}
    last = max(behind, key=behind.__getitem__)
    if behind[last] - min(behind.values()) >= _FAR_BEHIND:
        yield f"To keep the party together, give {last} a way across: cover, a handhold or a longer, safer path."
    elif figures.all_through.value < _HARD:
        yield "This is a fight more than a crossing. If they are meant to get past, take a foe away."
    else:
        yield "To put the party at more risk, add a guard where the last section says, or allow fewer turns."


def crossings(findings: Findings) -> Iterator[str]:
    results = [each.result for each in findings.crossings]
    if barred := [each.plan.mover for each in results if not each.plan.reachable]:
        yield f"Open a way for {joined(barred)}, or move the goal."
    crossing = [each for each in results if each.plan.reachable]
    hard = [each.plan.mover for each in crossing if each.arrived + each.unknown < _HARD]
    easy = [each.plan.mover for each in crossing if each.difficulty < _EASY and not each.unknown]
    if hard:
        yield f"It is too much for {joined(hard)} more often than not: ease whatever does most of the work."
    if easy:
        yield f"It costs {joined(easy)} little. If it should cost more, add a guard or allow fewer turns."
    if crossing and not (hard or easy):
        yield "The cost is real, but most get through. To shift it, start with whatever does most of the work."


def bypasses(findings: Findings) -> Iterator[str]:
    if found := [each for each in findings.bypasses if each.plan.reachable and each.in_time]:
        shortest = min(each.plan.turns for each in found)
        needed = max(each.direct.turns if each.direct else shortest for each in found)
        limit = f", or allow only {counted(shortest - 1, 'turn')}" * (needed < shortest)
        yield f"Unless it is a reward for a clever player, block it or post an archer over it{limit}."
    elif late := [each.plan.turns for each in findings.bypasses if each.plan.reachable]:
        yield f"The limit on turns closes it. To reward a clever player, allow {counted(min(late), 'turn')}."
    elif findings.bypasses:
        yield "To reward a clever player, add a long way round."


def chokepoints(findings: Findings) -> Iterator[str]:
    if any(each.squares and not each.surrounds for each in findings.chokepoints):
        yield "A guard or a trap there cannot be walked round; a second way through gives the players a choice."
    elif any(each.squares for each in findings.chokepoints):
        yield "To force a meeting, narrow the ground with walls or a chasm."


def unreached(findings: Findings) -> Iterator[str]:
    if findings.unreached:
        yield "If the unreached parts are meant for play, look for a missing door, ladder or bridge."


def contributions(findings: Findings) -> Iterator[str]:
    easings = [
        f"{'shrink' if each.obstacle.kind == 'terrain' else 'weaken'} {each.obstacle}"
        for each in findings.greatest_contributions
        if each.eases(each.affected[0]) > 0
    ]
    if easings:
        yield f"To ease the crossing, {joined(easings, 'or')}."
    if idle := findings.idle_foes:
        yield f"Move {joined(idle)} nearer the route, or into sight of it."


def skill(findings: Findings) -> Iterator[str]:
    if not findings.curves:
        return
    difficulties = [[each.difficulty for each in curve.results.values()] for curve in findings.curves]
    if all(max(each) - min(each) < _EASY for each in difficulties):
        yield "To make the skill count, add a beam, ice, or a gap that a foe guards."
    else:
        yield "Compare this with your players' sheets, and raise or lower the DCs by the difference."


def added_guard(findings: Findings) -> Iterator[str]:
    study = findings.added_guard
    if best := study.passable:
        yield f"To make it harder, post the new guard at {best.guard.at}."
    elif study.tried:
        more = "give more --seconds to try other squares, " * (not findings.budgets["added_guard"].complete)
        ground = "add bad footing" if study.bar else "narrow the ground"
        yield f"To make it harder, {more}try a foe that shoots, or {ground}."
    if bar := study.bar:
        remedy = "open a second way past" + " or allow more turns" * bool(findings.scenario.turns)
        yield f"Post it at {bar.guard.at} only if it is meant to be fought; or else {remedy}."


def moved_guard(findings: Findings) -> Iterator[str]:
    if best := findings.moved_guard.passable:
        yield f"To make it harder with the foes that you have, move {best.like} to {best.guard.at}."
