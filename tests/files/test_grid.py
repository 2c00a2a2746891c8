import pytest

from sim.board.ground import MARKS
from sim.files.grid import BadGrid, read_grid

CLEAN = ["#..:", ":~..", "..#."]


@pytest.mark.parametrize(
    "typed",
    [
        "\n\n#..:\n\n:~..\n..#.\n\n",
        "    #..:  \r\n\t:~..\r\n    ..#.",
        "# . . :\n: ~ . .\n. . # .",
        "#\t.\t.\t:\n:\t~\t.\t.\n.\t.\t#\t.",
        "Room of doom\nLevel 2\n#..:\n:~..\n..#.",
        "冰桥\n#..:\n:~..\n..#.",
        "ABCD\n#..:\n:~..\n..#.",
        "  a b c d\n1 # . . :\n2 : ~ . .\n3 . . # .",
        "Cave\n  1234\n1 #..: 1\n2 :~.. 2\n3 ..#. 3\n  ABCD",
        "1#..:\n2:~..\n3..#.",
        "01: #..:\n02: :~..\n03: ..#.",
        "1 |#..:|\n2 |:~..|\n3 |..#.|",
    ],
)
def test_typed_grids_read_as_the_clean_one(typed):
    assert read_grid(typed, MARKS) == CLEAN


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Cave\n#..:\n:~..", "line 1: this could be a title or a row of unknown marks"),
        ("#x.:\n:~..\n..#.", "line 1: B1 has the unknown mark 'x'"),
        ("xxxxxx\n:~..\n..#.", "line 1: row 1 has 6 marks"),
        ("####\n#  ##\n####", "line 2: row 2 has a gap"),
        ("ABC\n#..:\n:~..", "these labels name 3 columns"),
        ("0 #..:\n1 :~..", "count any row labels from 1"),
        ("1 #..:\n3 :~..", "count any row labels from 1"),
        ("..O.", "did you mean 'o'?"),
        (" \n", "empty"),
    ],
)
def test_what_is_ambiguous_is_refused(typed, cause):
    with pytest.raises(BadGrid) as caught:
        read_grid(typed, MARKS)
    assert cause in str(caught.value)


def test_marks_of_the_legend_are_never_taken_for_labels():
    marks = [*MARKS, *"abc123"]
    assert read_grid("abc\n...", marks) == ["abc", "..."]
    assert read_grid("1..\n2..", marks) == ["1..", "2.."]
    with pytest.raises(BadGrid, match="row labels or marks"):
        read_grid("1 ..\n2 ..", marks)
