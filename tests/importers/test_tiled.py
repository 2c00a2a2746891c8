import gzip
import json
import struct
import sys
import zlib

import pytest

from sim.board.ground import Ground
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput
from tests.support.foreign_maps import encoded, imported, points, sketch

TILES = """<tile id="0" type="Wall"/><tile id="1" class="ice"/>
<tile id="2"><properties><property name="collides" type="bool" value="false"/></properties></tile>"""
EMBEDDED = f'<tileset firstgid="1" name="cave">{TILES}</tileset>'
NUMBERS = [1, 2, 3, 0xA000_0001, 0x1000_0002, 0]
PACKED = struct.pack("<6I", *NUMBERS)
CSV = f'<data encoding="csv">{",".join(map(str, NUMBERS))}</data>'


def tmx(data=CSV, tileset=EMBEDDED):
    layer = f'<layer name="ground" width="3" height="2">{data}</layer>'
    return f'<map width="3" height="2" tilewidth="10" tileheight="10">{tileset}<group name="g">{layer}</group></map>'


def packed(compression, contents):
    return f'<data encoding="base64" compression="{compression}">\n {encoded(contents)}\n</data>'


def tmj(*layers, tiles=(), **more):
    tilesets = [{"firstgid": 1, "name": "cave", "tiles": tiles}]
    return {"width": 3, "height": 2, "tilewidth": 10, "tileheight": 10, "layers": layers, "tilesets": tilesets} | more


def layer(name, *numbers):
    return {"name": name, "width": 3, "height": 2, "data": [*numbers, *[0] * 6][:6]}


@pytest.fixture
def load(tmp_path):
    def load(contents, **options):
        return imported(tmp_path / ("map.tmx" if isinstance(contents, str) else "map.json"), contents, **options)

    return load


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        packed("", PACKED),
        packed("zlib", zlib.compress(PACKED)),
        packed("gzip", gzip.compress(PACKED)),
        "<data>" + "".join(f'<tile gid="{number}"/>' if number else "<tile/>" for number in NUMBERS) + "</data>",
    ],
    ids=["csv", "base64", "zlib", "gzip", "elements"],
)
def test_every_encoding_with_flips(load, data):
    assert sketch(load(tmx(data)).board) == "#i. #i."


def test_zstd_is_read_where_python_has_it(load):
    if sys.version_info < (3, 14):
        with pytest.raises(BadInput, match=r"zstd.*set Tile Layer Format to CSV"):
            load(tmx(packed("zstd", PACKED)))
    else:
        from compression import zstd

        assert sketch(load(tmx(packed("zstd", zstd.compress(PACKED)))).board) == "#i. #i."


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("cave.tsx", f'<tileset tilewidth="10">{TILES}</tileset>'),
        ("cave.tsj", json.dumps({"tiles": [{"id": 0, "type": "wall"}, {"id": 1, "class": "Ice"}]})),
        ("old.json", json.dumps({"tiles": {"1": {"type": "ice"}}, "tileproperties": {"0": {"solid": True}}})),
    ],
)
def test_a_tileset_in_a_neighbouring_folder(tmp_path, name, contents):
    for folder in ("maps", "tile sets"):
        (tmp_path / folder).mkdir()
    (tmp_path / "tile sets" / name).write_text(contents)
    found = imported(tmp_path / "maps/map.tmx", tmx(tileset=f'<tileset firstgid="1" source="../tile sets/{name}"/>'))
    assert sketch(found.board) == "#i. #i."


def test_a_file_that_is_no_tileset_is_not_quoted(load, tmp_path):
    (tmp_path / "keys.json").write_text('{"tiles": {"hunter2": {}}}')
    with pytest.raises(BadInput, match="not a tileset") as refusal:
        load(tmx(tileset='<tileset source="keys.json"/>'))
    assert "hunter2" not in str(refusal.value)


def test_an_infinite_map_reaches_as_far_as_its_tiles(load):
    chunks = '<chunk x="-2" y="-1" width="2" height="1">0,1</chunk><chunk x="2" y="0" width="2" height="1">2,0</chunk>'
    text = tmx(f'<data encoding="csv">{chunks}</data>').replace("<map", '<map infinite="1"')
    assert sketch(load(text).board) == "#... ...i"


@pytest.mark.parametrize(
    ("layers", "options", "expected"),
    [
        ([layer("innerWalls", 5), layer("wallpaper", 0, 5), layer("no collision", 0, 0, 5)], {}, "#.. ..."),
        ([{"name": "Walls", "layers": [layer("north", 5)]}, layer("rug", 5)], {}, "#.. ..."),
        ([layer("walls", 5, 5), layer("collisions", 5)], {}, "#.. ..."),
        ([layer("walls", 5, 5), layer("collisions")], {}, "##. ..."),
        ([layer("x", 5) | {"properties": [{"name": "collides", "value": True}]}], {}, "#.. ..."),
        ([layer("walls", 5), layer("Trees", 0, 5)], {"wall_layers": ["trees"]}, ".#. ..."),
        ([layer("Chasm", 5, 5), layer("floor", 5), layer("bridge", 0, 5)], {"tiles": {"bridge": "."}}, "c.. ..."),
        ([layer("x", 5, 6, 7)], {"tiles": {"5": "oil", "cave:5": "#"}}, "o#. ..."),
    ],
)
def test_what_layers_mean(load, layers, options, expected):
    assert sketch(load(tmj(*layers), **options).board) == expected


def test_the_layers_are_listed_when_none_fits(load):
    assert "'grass', 'trees'" in load(tmj(layer("grass", 1), layer("trees", 1))).notes[0]
    with pytest.raises(BadInput, match="the layers are 'grass'"):
        load(tmj(layer("grass", 1)), wall_layers=["rocks"])


def test_a_tiles_properties_describe_its_ground(load):
    tiles = [
        {"id": 0, "properties": {"terrain": "floor", "width": 6, "drop": "20 ft"}},
        {"id": 1, "properties": {"terrain": "lava"}},
        {"id": 2, "objectgroup": {"objects": [{"width": 9}]}},
    ]
    found = load(tmj(layer("x", 1, 2, 3), tiles=tiles))
    assert (found.board[Square(0, 0)], sketch(found.board)) == (Ground(width=6, drop=20), "..# ...")
    assert "tile 2" in found.notes[0]


def test_a_door_tile_in_a_wall_layer_is_a_wall_until_the_user_says_otherwise(load):
    table = tmj(layer("walls", 0, 0, 0, 1, 2, 1), tiles=[{"id": 1, "properties": {"door": "true"}}])
    assert sketch(load(table).board) == "... ###"
    assert load(table, tiles={"door": "door"}).board.doors == (Door((1, 1, 2, 1)),)


def test_objects(load):
    objects = [
        {"x": 0, "y": 0, "width": 10, "height": 10},
        {"x": 20, "y": 20, "width": 10, "height": 10, "gid": 9},
        {"x": 20, "y": 0, "polyline": points((0, 0), (10, 0)), "rotation": 90},
        {"x": 9, "y": 10, "width": 2, "height": 10, "type": "door"},
    ]
    pond = {"objects": [{"width": 10, "height": 10, "ellipse": True, "class": "ice"}], "offsetx": 10}
    board = load(tmj({"name": "Collision", "objects": objects}, pond)).board
    assert (sketch(board), board.walls, board.doors) == ("#i. ..#", (Wall((2, 0, 2, 1)),), (Door((1, 1, 1, 2)),))


def test_objects_take_what_they_leave_out_from_their_templates(load, tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "cave.tsx").write_text(f'<tileset tilewidth="10">{TILES}</tileset>')
    (tmp_path / "kit/floe.tx").write_text(
        '<template><tileset firstgid="1" source="../cave.tsx"/><object gid="2" width="10" height="10"/></template>'
    )
    crate = {"width": 10, "height": 10, "properties": [{"name": "solid", "value": True}]}
    (tmp_path / "kit/crate.tj").write_text(json.dumps({"type": "template", "object": crate}))
    objects = [
        {"template": "kit/crate.tj", "width": 20, "properties": {"loot": 3}},
        {"template": "kit/crate.tj", "y": 10, "properties": {"solid": False}},
        {"template": "kit/floe.tx", "x": 20, "y": 20},
    ]
    found = load(tmj({"objects": objects}, tilesets=[{"firstgid": 40, "source": "cave.tsx"}]))
    assert sketch(found.board) == "##. ..i"
    for name in ("kit/gone.tx", "cave.tsx"):
        with pytest.raises(BadInput, match=f"template '{name}' is missing or damaged"):
            load(tmj({"objects": [{"template": name}]}))


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (tmx()[:-20], "cut off"),
        (tmx(tileset='<tileset source="gone.tsx"/>'), "'gone.tsx' is missing; put it beside"),
        (tmx('<data encoding="csv">1,2</data>'), "does not hold 3 × 2 tiles"),
        (tmx(packed("zlib", zlib.compress(bytes(10**7)))), "does not hold 3 × 2 tiles"),
        ('<!DOCTYPE map [<!ENTITY a "aaaa">]>' + tmx(), "entities"),
        (tmj(orientation="isometric"), "isometric"),
        (tmj(width=9000, height=9000), "limit of 512"),
        (tmj(layer("x") | {"width": 10**6, "height": 10**6}), "past the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(load, contents, cause):
    with pytest.raises(BadInput, match=cause):
        load(contents)
