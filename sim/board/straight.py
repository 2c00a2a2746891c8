"""Distances and straight lines on the grid."""

from collections.abc import Sequence

from sim.board.square import Square


def grid_distance(across: int, down: int) -> int:
    """Squares between two that are offset so, every second diagonal counting twice."""
    return max(abs(across), abs(down)) + min(abs(across), abs(down)) // 2


def on_line(across: int, down: int, end_across: int, end_down: int, steps: int) -> bool:
    """Whether a straight move to the end's offset can be at this offset after so many steps.

    Each step advances along the longer axis, and stays within half a square of the line along the other.
    """
    if abs(end_down) > abs(end_across):
        across, down, end_across, end_down = down, across, end_down, end_across
    advanced = across * end_across == steps * abs(end_across) and steps <= abs(end_across)
    return advanced and 2 * abs(down * end_across - across * end_down) <= abs(end_across)


def leads_straight(start: Square, squares: Sequence[Square], end: Square) -> bool:
    """Whether the squares are the first steps of a straight move from `start` to `end`.

    >>> a1, b1, b2, c2 = map(Square.parse, ["A1", "B1", "B2", "C2"])
    >>> leads_straight(a1, [b1, c2], c2), leads_straight(a1, [b1, b2], b2)
    (True, False)
    """
    rows, columns = end.row - start.row, end.column - start.column
    return all(
        on_line(square.column - start.column, square.row - start.row, columns, rows, steps)
        for steps, square in enumerate(squares, 1)
    )
