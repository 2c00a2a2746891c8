"""A text file that holds a grid of marks and nothing else."""

from sim.board.board import Board
from sim.files.grid import read_grid
from sim.files.importers.imported import Imported, ImportOptions
from sim.files.importers.meanings import marks_of, users_ground


def read_text_grid(text: str, options: ImportOptions) -> Imported:
    marks = marks_of(options) | {key: users_ground(key, options) for key in options.tiles}
    rows = read_grid("\n".join(text.splitlines()), marks)
    return Imported("text grid", Board.parse("\n".join(rows), marks))
