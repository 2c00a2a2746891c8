"""A damaged file gives a board that can be saved and opened, or BadInput, and never anything else."""

import json
import random
import re
import zlib

import pytest

from sim.errors import BadInput
from sim.files.importers.imported import map_heading
from sim.files.map_writer import save_map
from tests.support.foreign_maps import encoded, imported, picture, points, reopened, universal_vtt

ROUNDS = 120
ODD_VALUES = [None, True, -1, 0, 1, 0.5, 1e-9, 499, 9e6, 1e300, 10**30, float("nan"), "", "x", "\0", "\ud800", [], {}]
ODD_TEXT = ['"', "\n", "\r", "\t", ",", ";", "-", "0", "99999999999999999999", "<", "\0", "é", " ", "A", "1", "F", "#"]
WALLS = [(2, 0, 2, 1.55), (2, 1.9, 2, 4), (3.5, 0, 3.5, 1.5), (3.5, 2.5, 4, 4)]
SHAPES = [
    {"x": 5, "y": 5, "width": 9, "height": 4, "rotation": 9, "gid": 2, "name": "a"},
    {"polygon": points((0, 0), (9, 9), (0, 9)), "type": "door"},
]
SAMPLES = {
    "a.dd2vtt": universal_vtt(WALLS, [(2, 1.55, 2, 1.9)], image=encoded(picture())),
    "foundry.json": {
        "width": 600,
        "height": 400,
        "padding": 0,
        "grid": {"size": 100, "units": "m"},
        "img": "a/b.png",
        "levels": [{"_id": "a", "name": "A", "background": {"src": "c.png"}}, "b"],
        "walls": [{"c": [100, 0, 100, 90], "door": 2, "ds": 0, "levels": ["a"]}, {"c": [0, 0, 50, 50], "move": 1}],
        "tokens": [{"name": "Orc", "x": 100, "y": 100, "width": 1}],
    },
    "a.tmj": {
        "width": 2,
        "height": 2,
        "tilewidth": 8,
        "tileheight": 8,
        "infinite": True,
        "tilesets": [{"firstgid": 1, "source": "", "tiles": [{"id": 0, "properties": {"terrain": "ice", "cost": 2}}]}],
        "layers": [
            {"name": "g", "offsetx": 0, "layers": [{"chunks": [{"x": 0, "width": 2, "height": 1, "data": [1, 2]}]}]},
            {"name": "walls", "objects": SHAPES, "properties": [{"name": "a", "value": 1}]},
        ],
    },
    "a.tmx": '<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1"><tile id="0" type="door"/>'
    '</tileset><layer width="2" height="1"><data encoding="base64" compression="zlib">'
    f'{encoded(zlib.compress(bytes([1, 0, 0, 0] * 2)))}</data></layer><objectgroup name="walls"><object x="1" y="2">'
    '<polyline points="0,0 8,3"/></object></objectgroup></map>',
    "donjon.json": {"cell_bit": {"room": 2, "corridor": 4, "locked": 8}, "cells": [[2, 12, 2], [0, 0, 4]]},
    "watabou.json": {
        "rects": [{"x": -1, "y": 0, "w": 3, "h": 1}],
        "doors": [{"x": 0, "y": 0, "dir": {"x": 1, "y": 0}, "type": 6}],
        "water": [{"x": 1, "y": 0}],
    },
    "donjon.txt": "\nF\tDSL\tF\n\t\tSU\n",
    "a.map": "type octile\nheight 2\nwidth 2\nmap\n.T\n@.\n",
    "a.txt": "Cellar\n  A B\n1 . #\n2 ~ .\n",
    "a.csv": "Cellar\n,A,B\n1,.,wall\n2,~,.\n",
    "a.png": picture(),
}


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def damaged(sample, luck):
    if isinstance(sample, dict):
        sample = json.loads(json.dumps(sample))
        for holder, key in luck.sample(list(slots(sample)), luck.choice([1, 1, 2])):
            holder[key] = luck.choice(ODD_VALUES)
        return sample
    parts = re.findall(rb"(?s)\w+|.", sample.encode() if isinstance(sample, str) else sample)
    for _ in range(luck.choice([1, 1, 2, 4])):
        at = luck.randrange(len(parts) + 1)
        parts[at : at + luck.choice([0, 1, 1, 1, 3, 999])] = [luck.choice(ODD_TEXT).encode()] * luck.randrange(3)
    return b"".join(parts)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.filterwarnings("error")
def test_damaged_files(tmp_path, name):
    assert imported(tmp_path / name, SAMPLES[name], square_pixels=4).board.enterable.any()
    luck, refused = random.Random(name), 0
    for _ in range(ROUNDS):
        try:
            found = imported(tmp_path / name, damaged(SAMPLES[name], luck), square_pixels=4)
        except BadInput as error:
            assert str(error).startswith(str(tmp_path / name)) and str(error).replace("\n", "").isprintable()
            refused += 1
        else:
            assert all(map(str.isprintable, found.notes))
            save_map(found.board, tmp_path / "map.toml", map_heading(found, name))
            assert reopened(tmp_path / "map.toml").shape == found.board.shape
    assert refused
