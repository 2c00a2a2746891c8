"""Formats that are rows of squares: spreadsheets, text, donjon, One Page Dungeon and MovingAI."""

import pytest

from sim.board.walls import Door
from sim.errors import BadInput
from tests.support.foreign_maps import imported, reopened, sketch


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", '#,",",~\n.,;,o'),
        ("a.csv", '\ufeff#;,;~\r\n\r\n.;";";O\r\n;;\r\n'),
        ("a.csv", "Ice,,,\n,,,\n,A,B,C\n1,Wall,Hewn Stone,ICE\n,,,\n2, floor ,flagstone,marbles\n"),
        ("a.csv", "The crypt, level 2\nrow,1,2,3\nA,#,hewn_stone,~\nB,.,;,o\n"),
        ("a.csv", "sep=;\n;;;\n;wall;hewn stone;ice\n;floor;flagstone;marbles\n"),
        ("a.csv", ",a,b,c,\n1,#,hewn stone,'~,1\n2,.,;,o,2\n,a,b,c,\n"),
        ("a.tsv", "\tA\tB\tC\n1\t#\t,\t~\n2\t.\t;\to\n"),
        ("a.txt", "wall\thewn stone\tice\nfloor\tflagstone\tmarbles\n"),
        ("a.txt", "The crypt\r\n\t# , ~\r\n\r\n\t. ; o\r\n"),
        ("a.map", "#,~\n.;o"),
    ],
)
def test_a_grid_as_people_save_it_is_the_same_as_a_clean_one(tmp_path, name, text):
    assert sketch(imported(tmp_path / name, text).board) == "#hi .fm"


def test_the_users_table_gives_cells_a_meaning(tmp_path):
    tiles = {"X": "wall", "blank": "floor", "1": "~"}
    assert sketch(imported(tmp_path / "a.csv", "1,x,\n,,\nX,,x\n\n", tiles=tiles).board) == "i#. ... #.#"


def test_a_maps_legend_serves_the_grid_that_it_names(tmp_path):
    (tmp_path / "a.txt").write_text("x.\n")
    (tmp_path / "map.toml").write_text('file = "a.txt"\n[legend]\nx = "oil"\n')
    assert sketch(reopened(tmp_path / "map.toml")) == "o."


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "#,#,#\n#,,#\n", "a.csv, line 2: B2 is blank"),
        ("a.csv", "#,#,#\n#,#\n", "line 2: C2 is blank"),
        ("a.csv", "rock,rock\n.,.\n", "line 1: A1 holds 'rock'"),
        ("a.csv", ".,flor\nQ,.\n", "did you mean 'floor'.*\n.*line 2: A2 holds 'Q'"),
        ("a.csv", ",,\n", "no squares"),
        ("a.csv", ",A,B,C\n1,#,#,\n2,#,#,\n", "line 2: C1 is blank"),
        ("a.txt", "The Dark Crypt\n\t\t\nF\tF\tDR\n", "line 1: 'The Dark Crypt' is a title above a donjon map"),
        ("a.tsv", "F\tF\tF\n\ttrap\tF\n", "line 2: B2 holds 'trap', which is not a donjon code"),
        ("a.csv", ".," * 513, "limit of 512"),
        ("a.txt", "..\n.?\n", "a.txt, line 2: B2"),
        ("a.xlsx", "PK", "save its sheet as CSV"),
        ("a.map", "type octile\nheight 3\nwidth 2\nmap\n..\n..\n", "cut off"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(tmp_path, name, text, cause):
    with pytest.raises(BadInput, match=cause):
        imported(tmp_path / name, text)


def test_movingai(tmp_path):
    text = "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.GS\r\n@TW\r\n"
    assert sketch(imported(tmp_path / "a.map", text).board) == "... ###"


def test_donjon_text_keeps_blank_rows_and_locks_what_cannot_simply_be_opened(tmp_path):
    board = imported(tmp_path / "a (tsv).txt", "\nF\tDR\tF\tDPL\tSU\n\t\tDSB\n\t\tSDD\n").board
    assert sketch(board) == "##### ..... ##.## ##.##"
    assert board.doors == (
        Door((2, 1, 2, 2)),
        Door((3, 1, 3, 2), stops_sight=False, locked=True),
        Door((2, 3, 3, 3), locked=True),
    )


def test_donjon_json_reads_bits_and_turns_doors_by_their_neighbours(tmp_path):
    bits = {"room": 2, "corridor": 4, "perimeter": 16, "door": 64, "secret": 128}
    board = imported(tmp_path / "a.json", {"cell_bit": bits, "cells": [[258, 68, 2], [16, 0, 132], [0, 0, 4]]}).board
    assert (sketch(board), board.doors) == ("... ##. ##.", (Door((1, 0, 1, 1)), Door((2, 1, 3, 1), locked=True)))


@pytest.mark.parametrize(
    ("kind", "state"),
    [
        (0, {"open": True}),
        (1, {}),
        (4, {"locked": True, "stops_sight": False}),
        (6, {"locked": True}),
        (7, {"locked": True}),
    ],
)
def test_one_page_dungeon(tmp_path, kind, state):
    table = {
        "rects": [{"x": -2, "y": -5, "w": 3, "h": 1}, {"x": 0, "y": -4, "w": 1, "h": 1}],
        "doors": [{"x": -1, "y": -5, "dir": {"x": 1, "y": 0}, "type": kind}],
        "water": [{"x": 0, "y": -4}, {"x": -1, "y": -4}],
    }
    board = imported(tmp_path / "a.json", table).board
    assert (sketch(board), board.doors) == ("... ##s", (Door((2, 0, 2, 1), **state),))


@pytest.mark.parametrize(
    ("notes", "locked"),
    [(["A gate with two keyholes to the east."], True), (["A battered gate to the east."], False), ([], True)],
)
def test_one_page_dungeons_gate_is_locked_if_it_may_have_keyholes(tmp_path, notes, locked):
    table = {"rects": [{"x": 0, "y": 0, "w": 3, "h": 1}], "doors": [{"x": 1, "y": 0, "type": 5}]}
    (gate,) = imported(tmp_path / "a.json", table | {"notes": [{"text": text} for text in notes]}).board.doors
    assert gate.locked == locked


@pytest.mark.parametrize(
    "text",
    [
        ",,\n,#,\n,,\n",
        ";;\r\n;#;\r\n;;\r\n\r\n",
        ",A,B,C\n1,,,\n2,,#,\n3,,,\n",
        ",A,B,C,,\n1\n2,,#\n3\n,,,,,\n",
        ",,\n\n,#,\n  \n,,\n",
        "A,B,C\n,,\n,#,\n,,\n",
        "1,,,\n2,,#,\n3,,,\n",
        "The crypt,,\n,,\n,,\n,#,\n,,\n",
        ",,,,\n,,A,B,C\n,1,,,\n,2,,#,\n,3,,,\n",
    ],
)
def test_a_sheet_keeps_its_blank_edges(tmp_path, text):
    assert sketch(imported(tmp_path / "a.csv", text, tiles={"blank": "floor"}).board) == "... .#. ..."


def test_the_largest_movingai_maps_fit(tmp_path):
    text = "type octile\nheight 512\nwidth 512\nmap\n" + f"{'.' * 512}\n" * 512
    assert imported(tmp_path / "a.map", text).board.shape == (512, 512)
