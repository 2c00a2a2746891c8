"""The starts and ends of the runs and charges that are worth trying."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sim.model.movement import SQUARE, Diagonals
from sim.rules.d20.arena import Arena

Pairs = tuple[NDArray[np.intp], NDArray[np.intp]]  # which start, and the position of the end
_STEPS_AT_ONCE = 400_000  # well within the search's budget of labels


def runs(arena: Arena, diagonals: Diagonals, starts: NDArray[np.intp], left: int) -> Iterator[Pairs]:
    """In batches, so that the answers of the best starts rule out most lines from the rest."""
    height, width = arena.board.shape
    tall, wide = min(left // SQUARE, height - 1), min(left // SQUARE, width - 1)
    down, across = np.mgrid[-tall : tall + 1, -wide : wide + 1].reshape(2, -1)
    slant, steps = np.minimum(abs(down), abs(across)), np.maximum(abs(down), abs(across))
    near = (steps > 0) & ((steps - slant) * SQUARE + slant * diagonals.cost(1, diagonal=True) <= left)
    down, across = down[near], across[near]
    may_end = arena.layout.free & arena.table("can_run").astype(np.bool_)
    lines_at_once = max(1, _STEPS_AT_ONCE // max(tall, wide, 1))
    for first in range(0, len(starts) * len(down), lines_at_once):
        which, line = np.divmod(np.arange(first, min(first + lines_at_once, len(starts) * len(down))), len(down))
        rows, columns = starts[which] // width + down[line], starts[which] % width + across[line]
        kept = np.flatnonzero((rows >= 0) & (rows < height) & (columns >= 0) & (columns < width))
        kept = kept[may_end[rows[kept], columns[kept]]]
        yield which[kept], rows[kept] * width + columns[kept]


def charges(arena: Arena, starts: NDArray[np.intp], left: int) -> Iterator[Pairs]:
    board = arena.board
    rows, columns = np.nonzero(arena.layout.goal)
    reach = left // SQUARE
    if len(rows):
        row, column = np.divmod(starts, board.width)
        near = (row >= rows.min() - reach) & (row <= rows.max() + reach)
        near &= (column >= columns.min() - reach) & (column <= columns.max() + reach)
        pairs = [
            (which, board.number(end))
            for which in np.flatnonzero(near)
            for end in arena.charge_ends(board.square(starts[which]))
        ]
        which, ends = np.array(pairs, np.intp).reshape(-1, 2).T
        yield which, ends
