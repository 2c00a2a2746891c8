import json

import pytest

from sim.cli.importing import import_map
from sim.errors import BadInput
from sim.files.scenario import open_file
from tests.support.foreign_maps import encoded, picture, reopened, sketch, universal_vtt


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "the crypt.dd2vtt"
    path.write_text(json.dumps(universal_vtt([(2, 0, 2, 1)], [(2, 1, 2, 2)], image=encoded(picture()))))
    return path


def test_json_holds_the_counts_and_nothing_else_is_printed(source, tmp_path, capsys):
    import_map(source, output=tmp_path / "map.toml", json=True)
    assert json.loads(capsys.readouterr().out).items() >= {"width": 6, "height": 4, "walls": 1, "doors": 1}.items()
    assert reopened(tmp_path / "map.toml").artwork.picture == picture()


def test_without_an_output_it_only_reports(source, tmp_path, capsys):
    import_map(source)
    assert "Universal VTT, 6 × 4 squares, 1 thin wall, 1 door" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == [source]


def test_a_map_is_replaced_only_by_force_and_a_picture_never(source, tmp_path):
    output, own_picture = tmp_path / "map.toml", tmp_path / "map.png"
    for path in (output, own_picture):
        path.write_text("mine")
    with pytest.raises(BadInput, match="--force"):
        import_map(source, output=output)
    assert output.read_text() == "mine"
    import_map(source, output=output, force=True)
    assert (reopened(output).artwork.picture, own_picture.read_text()) == (picture(), "mine")


def test_tiles_are_given_as_pairs(tmp_path):
    (tmp_path / "a.csv").write_text("X,=,b\n")
    import_map(tmp_path / "a.csv", output=tmp_path / "map.toml", tile=["X=Wall", "==ice", "b=="])
    assert sketch(reopened(tmp_path / "map.toml")) == "#i."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tile": ["water"]}, "--tile 'water'"),
        ({"square_pixels": 0}, "--square-pixels"),
        ({"square_pixels": 70}, "--square-pixels is for pictures"),
        ({"level": "Cellar"}, "--level is for Foundry"),
        ({"wall_layer": ["trees"]}, "--wall-layer is for Tiled"),
        ({"tile": ["a=ice"]}, "--tile is for .* Universal VTT"),
    ],
)
def test_bad_options(source, options, cause):
    with pytest.raises(BadInput, match=cause):
        import_map(source, output=source.with_name("map.toml"), **options)
    assert list(source.parent.iterdir()) == [source]


def test_notes_come_with_the_foreign_file_but_not_with_a_scenario_that_names_it(tmp_path):
    (tmp_path / "a.dd2vtt").write_text(json.dumps(universal_vtt()))
    (tmp_path / "a.toml").write_text('map = "a.dd2vtt"')
    assert open_file(tmp_path / "a.dd2vtt").notes and not open_file(tmp_path / "a.toml").notes
