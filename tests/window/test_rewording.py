"""Messages in the window speak of the window."""

import ast
import re
from pathlib import Path

import pygame
import pytest
from PIL import Image

import sim
from sim.window.rewording import reworded
from sim.window.state.editor import Editor
from sim.window.state.window_state import WindowState
from tests.support.window import click, pixel, press, send, settle, stroke, type_in

FOREIGN = re.compile(r"(?<![\w-])--[a-z]|\[\[?[a-z_.]+\]|(?<!\{ )(?<!, )\b\w+ = |TOML|`|write \S+:\w|add a /|with /")
SOURCE = Path(sim.__file__).parent
NEVER_IN_THE_WINDOW = ("cli/", "studies/", "files/chase", "rules/d20/questions", "files/schema", "window/rewording")
ABOUT_A_FILES_OWN_TEXT = ("files/document", "files/map_writer", "files/maps", "files/scenario", "files/editing")
UNSEEN = (
    "this should be four numbers",  # a wall in a file
    "does not say how large a square is",  # the window asks for a drag
    "use `tumblegrid render SCENARIO",  # there is no window
    "[asks]",  # this and the next are written to a kept creature's file
    "word = [",
)


def messages(path):
    """Each text in a source file, other than docstrings, with a word for what is filled in."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
    skipped |= {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in (node for node in nodes if node not in skipped):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "word" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def test_no_message_that_can_reach_the_window_speaks_of_toml_or_options():
    left = [
        (name, reworded(text))
        for path in SOURCE.rglob("*.py")
        if not (name := path.relative_to(SOURCE).as_posix()).startswith(NEVER_IN_THE_WINDOW + ABOUT_A_FILES_OWN_TEXT)
        for text in messages(path)
        if " " in text and FOREIGN.search(reworded(text)) and not any(each in text for each in UNSEEN)
    ]
    assert left == []


def test_a_locked_door_is_to_be_clicked(tmp_path):
    path = tmp_path / "vault.toml"
    path.write_text(
        '[map]\ngrid = "...."\ndoors = [{ line = [2, 0, 2, 1], locked = true }]\n'
        '[[mover]]\nname = "Lidda"\nat = "A1"\ngoal = "D1"\nacrobatics = 0\nac = 10\nhp = 5\n'
    )
    state = WindowState(Editor(path))
    assert settle(state).why_not == "walled off by a locked door; click the door between B1 and C1 to open it"
    stroke(state, (2, 0.5))
    assert settle(state).reachable


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("cave.csv", "wall,zz\nwall,wall\n", "write a terrain's name there"),
        ("run.toml", "[chase]\n", "has no map to show"),
        ("broken.toml", 'map = "arena"\npace = run\n', 'as in damage = "2d6+4"'),  # it is mended in the file
    ],
)
def test_a_file_that_cannot_be_opened_says_why(app, tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    send(app, pygame.DROPFILE, file=str(tmp_path / name))
    assert words in app.state.notice.text


def test_an_importers_notes_name_the_tool(tmp_path):
    Image.new("RGB", (300, 200)).save(tmp_path / "crypt_6x4.png")
    assert "Grid, under Map, changes that" in " ".join(Editor(tmp_path / "crypt_6x4.png").notes)


def test_a_refused_value_is_named_by_its_label(app):
    click(app, pixel(app, "A2"))
    press(app, "Edit")
    type_in(app, "Mover.at", "nowhere")
    assert app.state.notice.text.startswith("At: 'nowhere' is not a square")
