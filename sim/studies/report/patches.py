"""Connected areas of a map."""

from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.square import Square

_DOWNWARD = slice(1, 4)  # of the directions


def patches(among: Mask, kinds: NDArray[Any]) -> list[list[Square]]:
    """The areas of like squares that touch, corners included, the largest first.

    >>> among = np.array([[1, 0, 1], [0, 1, 1], [0, 0, 1]], bool)
    >>> [len(patch) for patch in patches(among, np.array([[0, 0, 1], [0, 0, 1], [0, 0, 1]]))]
    [3, 2]
    """
    joined = among[..., None] & neighbours(among) & (neighbours(kinds) == kinds[..., None])
    # Each run along a row is one node, which keeps the graph small on a large map.
    runs = np.cumsum(among & ~joined[..., 4]).reshape(among.shape)
    rows, columns, ways = np.nonzero(joined[..., _DOWNWARD])
    links = runs[rows, columns] * among.size + neighbours(runs)[..., _DOWNWARD][rows, columns, ways] - 1
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(range(1, int(runs.max()) + 1))
    graph.add_edges_from((link // among.size, link % among.size + 1) for link in np.unique(links).tolist())
    patch_of = {run: number for number, part in enumerate(nx.connected_components(graph)) for run in part}
    found: dict[int, list[Square]] = {}
    for (row, column), run in zip(np.argwhere(among).tolist(), runs[among].tolist(), strict=True):
        found.setdefault(patch_of[run], []).append(Square(row, column))
    return sorted(found.values(), key=len, reverse=True)


def extent(squares: list[Square]) -> str:
    """The rectangle round some squares.

    >>> extent([Square(2, 1), Square(0, 3)]), extent([Square(0, 0)])
    ('B1:D3', 'A1')
    """
    rows, columns = zip(*squares, strict=True)
    corners = Square(min(rows), min(columns)), Square(max(rows), max(columns))
    return ":".join(map(str, dict.fromkeys(corners)))
