"""A field as a coloured grid of percentages."""

from rich.text import Text

from sim.board.square import Square
from sim.chance.percent import percent
from sim.cli.briefing import HOLDING
from sim.cli.console import console, say
from sim.cli.sketch import creature_cells, grid, ground_cell
from sim.model.answers import Field
from sim.wording import counted

_CELL = 4
# From 0 to 100%, dark to light, so that the order does not rest on hue.
_SHADES = ("white on #440154", "white on #3b528b", "white on #21918c", "black on #5ec962", "black on #fde725")


def short_percent(chance: float) -> str:
    """
    >>> [short_percent(chance) for chance in (1, 0.999, 0.5, 0.001, 0)]
    ['100', '>99', '50', '<1', '0']
    """
    if 0 < chance < 0.01:
        return "<1"
    return ">99" if 0.99 < chance < 1 else percent(chance).removesuffix("%")


def print_field(field: Field) -> None:
    scenario, board = field.scenario, field.scenario.board
    creatures = creature_cells(scenario) | {scenario.mover(field.mover).at: ("●", "bold green")}

    def cell(square: Square) -> Text:
        if square in creatures or field.turns[square] < 0:
            mark, style = creatures.get(square) or ground_cell(board[square])
            return Text(mark.rjust(_CELL), style)
        chance = float(field.unhurt[square])
        return Text(short_percent(chance).rjust(_CELL), _SHADES[int(chance * (len(_SHADES) - 1))])

    within = f" within {counted(scenario.turns, 'turn')}" if scenario.turns else ""
    say(Text(f"{field.mover}: the best chance in 100 of reaching each square unhurt{within}", "bold"))
    band = max(1, (console().width - 3) // _CELL) if console().is_terminal else board.width
    for first in range(0, board.width, band):
        say("", Text("\n").join(grid(range(board.height), range(first, min(first + band, board.width)), cell, _CELL)))
    if field.upper_bound is not None:
        bound = percent(float(field.upper_bound[field.upper_bound > field.unhurt].max()))
        say(f"The search had to stop. Under {bound}, a figure is the best found, and no route there beats {bound}.")
    say(Text(f"A square without a number is one where no route ends. {HOLDING}", "dim"), "")
