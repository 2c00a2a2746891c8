"""Plans and fields, laid out and coloured for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from sim.board.square import Square
from sim.briefing import unproven
from sim.briefing.field import heading, key
from sim.briefing.lines import Line, Tone
from sim.briefing.plan import brief
from sim.briefing.summary import holding
from sim.briefing.turns import NO_RISKS, Turn
from sim.chance.percent import percent
from sim.cli.console import console, say
from sim.cli.text_map import creature_cells, creature_legend, grid, ground_cell, ground_legend, text_map
from sim.search.advice import Advice
from sim.search.answers import Field

_LABEL, _BAR, _CELL = 13, 30, 4  # widths
STYLES: dict[Tone, str] = {"plain": "", "good": "green", "warning": "yellow", "bad": "red", "muted": "dim"}
# From 0 to 100%, dark to light, so that the order does not rest on hue.
_SHADES = ("white on #440154", "white on #3b528b", "white on #21918c", "black on #5ec962", "black on #fde725")


def print_plans(advice: Sequence[Advice], detail: bool) -> None:
    for number, each in enumerate(advice):
        plan, briefing = each.plan, brief(each, detail)
        if number:
            say("")
        for place, line in enumerate(briefing.so_far):
            say(Text(f"{'' if place else line.label:{_LABEL}}{line.text}", "dim"))
        say(Text(briefing.headline, "bold" if plan.reachable else "bold red"), *_lines(briefing.lead))
        say("", *text_map(plan, console().width), "")
        if plan.reachable:
            say(*_turns(briefing.turns), *_lines(briefing.closing))
    if advice and (note := holding(advice[0].plan.scenario)):
        say(Text(note, "dim"))


def _lines(lines: Iterable[Line]) -> Iterator[Text]:
    for line in lines:
        rows, style = [line.text], STYLES[line.tone]
        if line.chart and not line.text:
            rows = [f"{bar.name:>7} {bar.figure:>6} {'█' * round(bar.length * _BAR)}" for bar in line.chart.bars]
        for place, row in enumerate((*rows, *line.notes)):
            label = "" if place else f"{line.label} "
            yield Text.assemble((label.ljust(_LABEL), f"bold {style}"), (row, style))


def _turns(turns: list[Turn]) -> Iterator[Text]:
    for turn in turns:
        foes = Text(f"; then {turn.foes}" * bool(turn.foes), "red")
        yield Text.assemble((turn.heading.ljust(_LABEL), "bold"), turn.move, foes)
        for risk in turn.risks:
            yield Text.assemble((f"  {risk.square:5}", "cyan"), (risk.text, "" if risk.check else "yellow"))
            yield from (Text(f"       {note}", "dim") for note in risk.notes)
    if not any(turn.risks for turn in turns):
        yield Text(" " * _LABEL + NO_RISKS)


def print_field(field: Field) -> None:
    scenario, board = field.scenario.alone(field.mover), field.scenario.board
    creatures = creature_cells(scenario) | {scenario.mover(field.mover).at: ("●", "bold green")}

    def cell(square: Square) -> Text:
        if square in creatures or field.turns[square] < 0:
            mark, style = creatures.get(square) or ground_cell(board[square])
            return Text(mark.rjust(_CELL), style)
        chance = float(field.unhurt[square])
        return Text(short_percent(chance).rjust(_CELL), _SHADES[int(chance * (len(_SHADES) - 1))])

    say(Text(heading(field), "bold"))
    band = max(1, (console().width - 3) // _CELL) if console().is_terminal else board.width
    for first in range(0, board.width, band):
        say("", Text("\n").join(grid(range(board.height), range(first, min(first + band, board.width)), cell, _CELL)))
    if warning := unproven.in_field(field):
        say(warning)
    unreached = (board[Square(*each)] for each in zip(*(field.turns < 0).nonzero(), strict=True))
    say(*filter(None, (Text(key(field), "dim"), creature_legend(scenario), ground_legend(unreached))), "")


def short_percent(chance: float) -> str:
    """
    >>> [short_percent(chance) for chance in (1, 0.999, 0.5, 0.001, 0)]
    ['100', '>99', '50', '<1', '0']
    """
    if 0 < chance < 0.01:
        return "<1"
    return ">99" if 0.99 < chance < 1 else percent(chance).removesuffix("%")
