"""Small files in other tools' formats."""

import base64
import io
import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from PIL import Image

from sim.board.square import DIRECTIONS, Square
from sim.files.document import Document
from sim.files.importers.formats import import_map
from sim.files.map_table import ImportOptions
from sim.files.maps import map_of_document

REAL_MAPS = Path(__file__).parents[3] / "shared" / "maps"
needs_real_maps = pytest.mark.skipif(not REAL_MAPS.is_dir(), reason="other people's maps are not in the repository")


def imported(path, contents, **options):
    if not isinstance(contents, str | bytes):
        contents = json.dumps(contents)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return import_map(path, ImportOptions(**options))


def reopened(path):
    return map_of_document(Document.read(path)).board


def picture(width=8, height=8, kind="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(file, kind)
    return file.getvalue()


def encoded(contents):
    return base64.b64encode(contents).decode()


def points(*places):
    return [{"x": x, "y": y} for x, y in places]


def universal_vtt(walls=(), doors=(), size=(6, 4), origin=(0, 0), **more):
    return {
        "resolution": dict(zip(("map_origin", "map_size"), points(origin, size), strict=True)),
        "line_of_sight": [points(line[:2], line[2:]) for line in walls],
        "portals": [{"bounds": points(line[:2], line[2:]), "closed": True} for line in doors],
        **more,
    }


def sketch(board):
    """Each square as the first letter of its terrain, but for floor and walls."""
    signs = board.table(lambda ground: {"floor": ".", "wall": "#"}.get(ground.terrain, ground.terrain[0]))
    return " ".join("".join(row) for row in signs)


def step_graph(board):
    steps = (
        (Square(row, column), Square(row, column).shifted(*DIRECTIONS[direction]))
        for row, column, direction in np.argwhere(board.steps[..., :4]).tolist()
    )
    graph = nx.Graph(step for step in steps if all(map(board.can_enter, step)))
    graph.add_nodes_from(Square(*at) for at in np.ndindex(board.shape))
    return graph
