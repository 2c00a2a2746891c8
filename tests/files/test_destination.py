"""A command replaces its own earlier result, and no other file."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.support.scenario_files import picture, write
from tests.support.studies import command, hall, text_of

WRITERS = [
    ("render", "hall.toml", "--width", 200, "-o", "out.png"),
    ("render", "step.toml", "--width", 200, "-o", "out.gif"),
    ("report", "step.toml", "-o", "out.html"),
    *(("batch", "hall.toml", "--plot", f"out.{kind}") for kind in ("png", "svg", "pdf")),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, hall(), "hall.toml")
    write(tmp_path, text_of("..", "A1", "B1"), "step.toml")
    return tmp_path


@pytest.mark.parametrize("arguments", WRITERS, ids=lambda arguments: f"{arguments[0]} {arguments[-1]}")
def test_only_an_unedited_result_is_replaced_unasked(arguments, capsys):
    output = Path(arguments[-1])
    output.write_bytes(b"mine")
    assert (command(*arguments), output.read_bytes()) == (2, b"mine")
    assert "--force" in capsys.readouterr().err
    assert command(*arguments, "--force") == command(*arguments) == 0
    if output.suffix == ".svg":
        assert ElementTree.parse(output).getroot().tag.endswith("svg")
    elif output.suffix in (".png", ".gif"):
        with Image.open(output) as image:
            image.verify()
    edited = bytearray(output.read_bytes())
    edited[len(edited) // 2] ^= 1
    output.write_bytes(edited)
    assert (command(*arguments), output.read_bytes()) == (2, edited)


def test_an_empty_file_is_no_loss_and_another_commands_result_is():
    Path("out.png").touch()
    assert command(*WRITERS[0]) == 0
    assert command("batch", "hall.toml", "--plot", "out.png") == 2


@pytest.mark.parametrize("rendered", [False, True])
def test_artwork_is_kept_though_its_scenario_is_broken_or_not_named(folder, rendered, capsys):
    if rendered:
        command(*WRITERS[0])
    else:
        write(folder, picture(), "out.png")
    write(folder, hall(mover="acc = 3") + 'image = "out.png"', "cave.toml")
    before = Path("out.png").read_bytes()
    for arguments in (WRITERS[0], ("batch", ".", "--plot", "out.png")):
        assert command(*arguments) == 2
        assert "part of the map in cave.toml" in capsys.readouterr().err
    assert Path("out.png").read_bytes() == before
