"""The attributes of Tiled's format reference that change a map. Each map is 4 × 3 squares of 10 pixels."""

import pytest

from sim.board.square import Square
from tests.support.foreign_maps import imported, sketch

EMPTY = ".... .... ...."
FLIPPED_ACROSS, TRANSPOSED = 1 << 31, 1 << 29


@pytest.fixture
def load(tmp_path):
    def load(body, tileset="", inside="", more="", **options):
        tiles = f'<tileset firstgid="1" name="t" {tileset}>{inside}</tileset>'
        text = f'<map width="4" height="3" tilewidth="10" tileheight="10" {more}>{tiles}{body}</map>'
        return imported(tmp_path / "map.tmx", text, **options).board

    return load


def layer(name, more="", gid=1):
    """One tile, on B3."""
    data = ",".join(["0"] * 9 + [str(gid), "0", "0"])
    return f'<layer name="{name}" width="4" height="3" {more}><data encoding="csv">{data}</data></layer>'


def objects(*shapes, more=""):
    return f"<objectgroup {more}>{''.join(shapes)}</objectgroup>"


def box(more="", inside="", x=10, y=20):
    return f'<object x="{x}" y="{y}" width="10" height="10" {more}>{inside}</object>'


def properties(*attributes):
    return f"<properties>{''.join(f'<property {each}/>' for each in attributes)}</properties>"


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        (layer("flagstone"), "flagstone"),
        (layer("flagstone", 'visible="0"'), "chasm"),
        (layer("flagstone", 'opacity="0"'), "chasm"),
        (f'<group visible="0">{layer("flagstone")}</group>', "chasm"),
        (objects(box('type="flagstone" visible="0"')), "chasm"),
        (objects(box('type="flagstone"'), more='visible="0"'), "chasm"),
        (layer("collision", 'visible="0"'), "wall"),
        (objects(box('type="wall" visible="0"')), "wall"),
    ],
)
def test_hidden_terrain_covers_nothing_but_hidden_walls_count(load, above, expected):
    assert load(layer("chasm") + above)[Square(2, 1)].terrain == expected


def test_a_hidden_layer_counts_if_the_user_names_it(load):
    assert sketch(load(layer("pond", 'visible="0"'), tiles={"pond": "ice"})) == ".... .... .i.."


BIG = 'tilewidth="20" tileheight="20"'
TRUNK = f'<tile id="0">{objects(box(x=0, y=10))}</tile>'


@pytest.mark.parametrize(
    ("tileset", "inside", "gid", "expected"),
    [
        (BIG, "", 1, ".... .##. .##."),
        ('tilewidth="4" tileheight="4"', "", 1, ".... .... .#.."),
        ('tilewidth="10" tileheight="30"', "", 1, ".#.. .#.. .#.."),
        ('tilewidth="10" tileheight="30"', "", 1 | TRANSPOSED, ".... .... .###"),
        (BIG + ' tilerendersize="grid"', "", 1, ".... .... .#.."),
        (BIG, '<tile id="0"><image width="20" height="10"/></tile>', 1, ".... .... .##."),
        (BIG, '<tile id="0" width="10" height="20"><image width="90" height="90"/></tile>', 1, ".... .#.. .#.."),
        ("", '<tileoffset x="10" y="-20"/>', 1, "..#. .... ...."),
        (BIG, '<tileoffset x="-10"/>', 1, ".... ##.. ##.."),
        (BIG, '<tileoffset x="-5"/>', 1, ".... .... .#.."),  # a tree, centred on its square
        (BIG, TRUNK, 1, ".... .... .#.."),
        (BIG, TRUNK, 1 | FLIPPED_ACROSS, ".... .... ..#."),
    ],
)
def test_tile_sizes_and_offsets(load, tileset, inside, gid, expected):
    assert sketch(load(layer("walls", gid=gid), tileset, inside)) == expected


@pytest.mark.parametrize(
    ("tileset", "inside", "size", "expected"),
    [
        (BIG, "", "", ".##. .##. ...."),
        (BIG + ' objectalignment="center"', "", "", ".... ##.. ##.."),
        (BIG, '<tileoffset x="20"/>', 'width="10" height="10"', ".... ..#. ...."),
        (BIG, TRUNK, "", ".... .#.. ...."),
    ],
)
def test_tile_objects(load, tileset, inside, size, expected):
    assert sketch(load(objects(f'<object type="wall" gid="1" x="10" y="20" {size}/>'), tileset, inside)) == expected


@pytest.mark.parametrize(
    ("tile", "expected"),
    [
        ('<tile id="0">' + properties('name="cost" value="1"') + objects(box()) + "</tile>", "wall"),
        (f'<tile id="0" type="flagstone">{objects(box())}</tile>', "wall"),
        (f'<tile id="0" type="chasm">{objects(box())}</tile>', "chasm"),
        ('<tile id="0"><objectgroup><object x="3"><point/></object></objectgroup></tile>', "floor"),
        (properties('name="solid" value="true"'), "wall"),
    ],
)
def test_a_collision_shape_is_a_wall_unless_the_ground_cannot_be_entered_anyway(load, tile, expected):
    assert load(layer("x"), inside=tile)[Square(2, 1)].terrain == expected


def test_a_cost_changes_the_terrain_of_its_layer(load):
    tile = '<tile id="0">' + properties('name="cost" value="3"') + "</tile>"
    ground = load(layer("ice"), inside=tile)[Square(2, 1)]
    assert (ground.terrain, ground.cost) == ("ice", 3)


@pytest.mark.parametrize(
    ("own", "expected"), [('name="cost" value="1"', "wall"), ('name="solid" value="false"', "floor")]
)
def test_a_tile_object_inherits_the_properties_that_it_does_not_set(load, own, expected):
    tile = '<tile id="0">' + properties('name="solid" value="true"') + "</tile>"
    assert load(objects(box('gid="1"', properties(own))), inside=tile)[Square(1, 1)].terrain == expected


def as_xml(name, kind, value):
    if kind != "class":
        return f'<property name="{name}" type="{kind}" value="{str(value).lower()}"/>'
    kinds = {bool: "bool", dict: "class", str: "string"}
    members = "".join(as_xml(key, kinds[type(each)], each) for key, each in value.items())
    return f'<property name="{name}" type="class">{members and f"<properties>{members}</properties>"}</property>'


@pytest.mark.parametrize(
    ("name", "kind", "value", "expected"),
    [
        ("collision", "class", {"enabled": False}, "floor"),
        ("collision", "class", {"enabled": True}, "wall"),
        ("collision", "class", {}, "wall"),
        ("physics", "class", {"body": {"isSolid": True}}, "wall"),
        ("physics", "class", {"solid": False}, "floor"),
        ("physics", "class", {"enabled": False, "solid": True}, "floor"),
        ("ground", "class", {"terrain": "ice"}, "ice"),
        ("wall", "object", 1, "floor"),
        ("wall", "file", "", "floor"),
    ],
)
def test_xml_and_json_agree_on_every_type_of_property(load, tmp_path, name, kind, value, expected):
    tile = f'<tile id="0"><properties>{as_xml(name, kind, value)}</properties></tile>'
    tileset = {"tiles": [{"id": 0, "properties": [{"name": name, "type": kind, "value": value}]}]}
    size = {"width": 1, "height": 1}
    table = size | {"tilewidth": 1, "tileheight": 1, "tilesets": [tileset], "layers": [size | {"data": [1]}]}
    assert load(layer("x"), inside=tile)[Square(2, 1)].terrain == expected
    assert imported(tmp_path / "map.tmj", table).board[Square(0, 0)].terrain == expected


@pytest.mark.parametrize("shape", ["<text>A wall</text>", "<point/>"])
def test_texts_and_points_cover_no_square(load, shape):
    assert sketch(load(objects(box(inside=shape), more='name="walls"'))) == EMPTY


@pytest.mark.parametrize(("shape", "expected"), [("", "ii"), ("<capsule/>", ".i"), ("<ellipse/>", "..")])
def test_round_shapes(load, shape, expected):
    # The centres of A1 and D1 are 5 pixels down. There the capsule starts at x = 13, and the ellipse at x = 45.
    row = sketch(load(objects(f'<object type="ice" width="200" height="60">{shape}</object>')))
    assert row[0] + row[3] == expected


@pytest.mark.parametrize(("order", "expected"), [("topdown", "chasm"), ("index", "ice")])
def test_objects_cover_one_another_in_the_order_drawn(load, order, expected):
    body = objects(box('type="chasm"'), box('type="ice"', y=19), more=f'draworder="{order}"')
    assert load(body)[Square(2, 1)].terrain == expected


def test_a_template_brings_its_own_tileset(load, tmp_path):
    (tmp_path / "rock.tsx").write_text('<tileset tilewidth="10" tileheight="20"><tile id="0" type="wall"/></tileset>')
    (tmp_path / "rock.tx").write_text('<template><tileset firstgid="1" source="rock.tsx"/><object gid="1"/></template>')
    assert sketch(load(objects('<object template="rock.tx" x="10" y="20"/>'))) == ".#.. .#.. ...."


@pytest.mark.parametrize("data", ['<data encoding="csv"/>', '<data encoding="base64" compression="zlib">\n</data>', ""])
def test_an_empty_layer(load, data):
    chunk = '<layer><data encoding="csv"><chunk x="-3" width="2" height="1">1,1</chunk></data></layer>'
    assert sketch(load(f'{chunk}<layer width="4" height="3">{data}</layer>', more='infinite="1"')) == ".."


def test_an_infinite_map_holds_all_of_a_large_tile_and_with_no_tiles_all_its_objects(load):
    assert sketch(load(layer("walls"), BIG, more='infinite="1"')) == "## ##"
    assert sketch(load(objects(box('type="wall"', x=-10)), more='infinite="1"')) == "..... ..... #...."
