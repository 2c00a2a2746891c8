"""Finding the doorways that have no door: the gaps of about a square between walls."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.board.walls import Line, Points
from sim.files.importers.fitting.segments import Numbers, ends_of, line_between, near, nearest_on

NARROWEST, WIDEST = 0.7, 1.6  # a wider gap always holds a step
_BLOCK = 4  # jambs are looked at a block of this many squares at a time
_THICKET = 400  # more walls than this round one block are scenery, and would take long to search
_SHARP = 0.5  # the length of the summed directions of two walls that bend by 30 degrees


def find_gaps(lines: Sequence[Line]) -> list[Line]:
    """The lines from a jamb across open floor to the nearest wall.

    >>> find_gaps([(0, 0, 2, 0), (3, 0, 5, 0)])
    [(2.0, 0.0, 3.0, 0.0)]
    """
    starts, ends = ends_of(lines)
    jambs, backs = _jambs(starts, ends)
    by_middle: dict[complex, Line] = {}
    for here, around in _blocks(jambs, starts, ends):
        if len(around) <= _THICKET:
            for jamb, across in _gaps_from(jambs[here], backs[here], starts[around], ends[around]):
                by_middle.setdefault(complex(np.round(2 * (jamb + across))), line_between(jamb, across))
    return list(by_middle.values())


def _blocks(jambs: Points, starts: Points, ends: Points) -> Iterator[tuple[Numbers, Numbers]]:
    """The jambs of each block, and the walls that a gap from them could end on."""
    blocks, reach = np.round(jambs / _BLOCK) * _BLOCK, _BLOCK * 0.71 + WIDEST
    tops, bottoms = np.minimum(starts.imag, ends.imag), np.maximum(starts.imag, ends.imag)
    for level in np.unique(blocks.imag):
        row = np.flatnonzero(blocks.imag == level)
        band = np.flatnonzero((tops <= level + reach) & (bottoms >= level - reach))
        for block in np.unique(blocks[row]):
            yield row[blocks[row] == block], band[near(starts[band], ends[band], block, reach)]


def _jambs(starts: Points, ends: Points) -> tuple[Points, Points]:
    """The ends and sharp corners of walls, and the direction in which the walls run back from each."""
    directions = (ends - starts) / np.maximum(abs(ends - starts), 1e-12)
    points, which = np.unique(np.concatenate([starts, ends]), return_inverse=True)
    backs = np.zeros(len(points), np.complex128)
    np.add.at(backs, which, np.concatenate([directions, -directions]))
    sharp = abs(backs) > _SHARP
    return points[sharp], backs[sharp]


def _gaps_from(jambs: Points, backs: Points, starts: Points, ends: Points) -> Iterator[tuple[complex, complex]]:
    spans = nearest_on(starts, ends, jambs[:, None]) - jambs[:, None]
    ahead = (backs[:, None].conj() * spans).real < 0.1
    which, wall = np.nonzero(ahead & (abs(spans) >= NARROWEST) & (abs(spans) <= WIDEST))
    jambs, spans = jambs[which[: 4 * _THICKET]], spans[which, wall][: 4 * _THICKET]
    middles = (jambs + spans / 2)[:, None]
    # A gap is the narrowest place: no wall is nearer to its middle than its own ends are.
    clear = abs(nearest_on(starts, ends, middles) - middles).min(axis=1) >= 0.48 * abs(spans)
    return zip(jambs[clear], (jambs + spans)[clear], strict=True)
