"""A solved chase as a GM reads it."""

from collections.abc import Iterator, Sequence

import numpy as np
from rich.columns import Columns
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from sim.chance.percent import percent
from sim.rules.d100.chase.obstacles import Choices
from sim.rules.d100.chase.opposed import opposed_test
from sim.rules.d100.chase.rolled import Played, Sprint
from sim.rules.d100.chase.runners import QUARRY, Chase
from sim.rules.d100.chase.scoring import OUT, WON
from sim.rules.d100.chase.solve import Solution
from sim.rules.d100.percentile import Result, bonus
from sim.wording import counted

MOST_CHARTS = 6
THROW, DEPENDS, KEEP = ("T", "bold green"), ("?", "yellow"), (".", "dim")


def answer(solution: Solution, score: Sequence[int] | None, played: Played | None) -> Iterator[RenderableType]:
    yield from (*_headline(solution), "", _runners(solution.chase))
    if score:
        yield from ("", *_advice(solution, score))
    elif solution.chase.course.obstacles and not played:
        yield from ("", *_when_to_throw(solution))
    if played:
        yield from ("", *_transcript(solution.chase, played))


def _table(*headers: str | Column) -> Table:
    return Table(*headers, box=None, pad_edge=False, header_style="dim")


def _headline(solution: Solution) -> Iterator[RenderableType]:
    name, sample = solution.chase.quarry.name, solution.sample
    about = "about " if sample else ""
    escaped, caught = percent(solution.escaped), percent(solution.caught)
    yield Text(f"{name} escapes {about}{escaped} of the time, and is caught {about}{caught}", "bold")
    if sample:
        interval = f"{sample.escaped.low:.1%} to {sample.escaped.high:.1%}"
        yield f"Sampled from {sample.trials:,} chases, for over three pursuers: escapes {interval} (95% interval)."
    yield f"Expect {solution.expected_rounds:.1f} rounds, in which {name} runs {solution.expected_metres:.0f} m."


def _runners(chase: Chase) -> Table:
    table = _table("runner", "rolls", Column("a round", justify="right"), "one opposed test instead")
    for number, (runner, target) in enumerate(zip(chase.runners, chase.targets, strict=True)):
        opposed = ""
        if number != QUARRY:
            chance = opposed_test(chase, number)
            opposed = "neither can succeed" if chance is None else f"{chase.quarry.name} wins {percent(chance)}"
        table.add_row(runner.name, f"{target} or under", f"{runner.metres_a_round} m", opposed)
    return table


def _when_to_throw(solution: Solution) -> Iterator[RenderableType]:
    chase, choices = solution.chase, solution.choices
    if not isinstance(choices, Choices):
        yield "Obstacles are thrown as against the three leading pursuers alone; a cleverer quarry may gain a little."
        yield "Ask about any score with --points."
        return
    if not np.any(choices.throws):
        yield f"An obstacle never helps {chase.quarry.name}."
        return
    alone = len(chase.pursuers) == 1
    across = f"{chase.pursuers[0].name}'s" if alone else "the leading pursuer's"
    yield Text(f"When to throw an obstacle: {chase.quarry.name}'s points down, {across} across", "bold")
    spans = choices.spans()
    shown = spans[-1:] + spans[:-1][: MOST_CHARTS - 1][::-1]
    yield Columns([_chart(choices, span) for span in shown], padding=(1, 4))
    depends = () if alone else (DEPENDS, " it depends on the others   ")
    yield Text.assemble(THROW, " throw   ", KEEP, " keep   ", *depends, ("--points settles any score", "dim"))


def _chart(choices: Choices, span: range) -> Text:
    throws, leader = choices.throws[span[0]], choices.scores.leader
    heading = f"{span[0]} left" if len(span) == 1 else f"{span[0]} to {span[-1]} left"
    chart = Text.assemble(heading, ("\n  " + " ".join(map(str, range(WON))), "dim"))
    for quarry_points in range(WON):
        chart.append(f"\n{quarry_points}", "dim")
        for pursuer_points in range(WON):
            cases = throws[quarry_points - OUT][leader == pursuer_points]
            chart.append(" ").append(*(THROW if cases.all() else DEPENDS if cases.any() else KEEP))
    return chart


def _points(points: int) -> str:
    return "out" if points == OUT else str(points)


def _advice(solution: Solution, score: Sequence[int]) -> Iterator[RenderableType]:
    chase, choices = solution.chase, solution.choices
    standing = ", ".join(f"{runner.name} {_points(each)}" for runner, each in zip(chase.runners, score, strict=True))
    yield Text(f"On {chase.quarry.name}'s turn, at {standing}", "bold")
    odds_headers = ("escapes keeping", "escapes throwing") if isinstance(choices, Choices) else ()
    table = _table("obstacles left", "choice", *odds_headers)
    for left in range(chase.course.obstacles, -1, -1):
        choice = "throw" if choices.should_throw(score, left) else "keep" if left else "run"
        odds = choices.at(score, left)[: 2 if left else 1] if isinstance(choices, Choices) else ()
        table.add_row(str(left), choice, *map(percent, odds))
    yield table


def _transcript(chase: Chase, played: Played) -> Iterator[RenderableType]:
    runners = chase.runners
    totals = [
        f" {die + bonus(each.agility)} (rolled {die})" for die, each in zip(played.initiative, runners, strict=False)
    ]
    order = ", ".join(runners[number].name + (totals[number] if totals else "") for number in played.order)
    yield f"{'Initiative' if totals else 'Order'}: {order}. {runners[played.order[0]].name} starts with 1 point."
    table = _table("round", "runner", "roll", "target", "result", "change", "points")
    for sprint in played.sprints:
        test = (sprint.round, runners[sprint.runner].name, sprint.roll, sprint.target)
        table.add_row(*map(str, test), _result(sprint), f"{sprint.change:+}", _points(sprint.points))
    yield table
    metres = played.rounds * chase.quarry.metres_a_round
    ending = "escapes" if played.escaped else "is caught"
    yield Text(f"{chase.quarry.name} {ending} after {counted(played.rounds, 'round')} and {metres} m.", "bold")


def _result(sprint: Sprint) -> str:
    return "obstacle, " * sprint.throws + str(Result.of(sprint.roll, sprint.target))
