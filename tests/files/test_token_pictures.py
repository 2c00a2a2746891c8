"""The `picture` of a creature."""

import pytest
from PIL import Image

import sim
from sim.errors import BadInput
from sim.files import saving, token_pictures
from sim.files.scenario import open_file

CAMP = """
map = { grid = "....." }
mover = [{ name = "Lidda", at = "A1", goal = "E1", acrobatics = 4, ac = 12, picture = "NAME" }]
foe = [{ like = "orc", at = "D1", picture = "NAME" }]
ally = [{ name = "Jozan", at = "B1", picture = "NAME" }]
"""


def camp(folder, name="tokens/face.png", colour="green"):
    (folder / "tokens").mkdir(parents=True)
    Image.new("RGB", (30, 20), colour).save(folder / "tokens/face.png")
    (folder / "camp.toml").write_text(CAMP.replace("NAME", name))
    return folder / "camp.toml"


def pictures(path):
    return {(each.picture.name, each.picture.contents) for each in sim.load(path).creatures}


def test_every_kind_of_creature_has_its_picture_and_no_output_may_replace_it(tmp_path):
    path, face = camp(tmp_path), tmp_path / "tokens/face.png"
    assert pictures(path) == {("tokens/face.png", face.read_bytes())}
    with pytest.raises(BadInput, match="would be lost"):
        open_file(path).check_output(face)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("../face.png", "outside"), ("gone.png", "cannot be read"), ("camp.toml", "not a whole picture"), ("", "name of")],
)
def test_a_picture_that_cannot_be_used_is_refused(tmp_path, name, cause):
    with pytest.raises(BadInput, match=cause):
        sim.load(camp(tmp_path, name))


def test_the_limit_is_on_all_pictures_together_and_counts_a_file_once(tmp_path, monkeypatch):
    path, face = camp(tmp_path), (tmp_path / "tokens/face.png")
    monkeypatch.setattr(token_pictures, "LARGEST_IMAGE_FILE", face.stat().st_size + 1)
    assert len(pictures(path)) == 1
    (tmp_path / "other.png").write_bytes(face.read_bytes())
    path.write_text(path.read_text().replace("tokens/face.png", "other.png", 1))
    with pytest.raises(BadInput, match="together"):
        sim.load(path)


def test_saving_in_place_changes_nothing(tmp_path):
    path = camp(tmp_path)
    before = path.read_text(), sorted(tmp_path.rglob("*"))
    saving.save(sim.load(path), path, path)
    assert (path.read_text(), sorted(tmp_path.rglob("*"))) == before


def test_saving_elsewhere_takes_the_picture_along(tmp_path):
    path = camp(tmp_path / "here")
    (tmp_path / "there").mkdir()
    saving.save(sim.load(path), tmp_path / "there/copy.toml", path)
    assert pictures(tmp_path / "there/copy.toml") == pictures(path)


def test_saving_replaces_no_other_picture_and_makes_one_copy(tmp_path):
    path, other = camp(tmp_path / "here"), camp(tmp_path / "there", colour="red")
    theirs, copy = pictures(other), other.with_name("copy.toml")
    for origin in (path, copy):
        saving.save(sim.load(path), copy, origin)
    assert pictures(other) == theirs
    assert pictures(copy) == {("tokens/face-2.png", (tmp_path / "here/tokens/face.png").read_bytes())}


def test_a_failed_save_leaves_no_picture_behind(tmp_path):
    path = camp(tmp_path / "here")
    (tmp_path / "there/copy.toml").mkdir(parents=True)
    with pytest.raises(BadInput):
        saving.save(sim.load(path), tmp_path / "there/copy.toml", path)
    assert [each.name for each in (tmp_path / "there").iterdir()] == ["copy.toml"]
