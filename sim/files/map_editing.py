"""Making a hand-written file describe an edited board. A map that lives in another file is never written to."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit

from sim.board.board import Board, Mask
from sim.board.ground import MARKS, Ground
from sim.board.square import Square
from sim.board.walls import Door
from sim.errors import BadInput
from sim.files.document import Document
from sim.files.editing import Table, fetch, item, put, spelling, subtable, update_array
from sim.files.grid import read_grid, repaint
from sim.files.limits import MOST_RANGES
from sim.files.map_table import ImportOptions, MapTable
from sim.files.map_writer import grid_text, image_keys, legend_entry, marked_rows, wall_entry
from sim.files.maps import map_of_scenario
from sim.files.mistakes import Mistakes
from sim.files.overlays import DoorFinder, squares_in
from sim.model.values import plain_key


def same_board(one: Board, other: Board) -> bool:
    alike = (one.shape, one.walls, one.doors, one.artwork) == (other.shape, other.walls, other.doors, other.artwork)
    return alike and not _repainted(one, other).any()


@dataclass(frozen=True)
class MapEditor:
    """Brings a document to show `board` once it is saved at `path`."""

    board: Board
    path: Path
    save_image: Callable[[], str | None]  # puts the board's picture beside the file, and gives its name

    def edit_scenario(self, document: Table) -> None:
        """Edits to a map in another file become [terrain] and [doors]. If that is not enough, the map is copied in."""
        shown = self._shown(document.unwrap())
        if shown and same_board(shown, self.board):
            return
        value = fetch(document, "map")
        if not (isinstance(value, dict) and fetch(value, "grid") is not None):
            if shown and self._lay_over(document, shown):
                return
            for key in ("map", "terrain", "doors"):
                put(document, key, None)
        elif not shown or shown.doors != self.board.doors:
            put(document, "doors", None)
        self.edit_map(subtable(document, "map"), document)

    def edit_map(self, table: Table, scenario: Table = None) -> None:
        """Make the table a whole map, with a grid of its own. `scenario` is the document around it, if any."""
        typed = MapTable.model_validate(table.unwrap()) if table else MapTable(file="")
        for key in ("file", *ImportOptions.model_fields):
            put(table, key, None)
        around = [table] if scenario is None else [table, scenario]
        self._edit_grid(table, typed, around)
        self._edit_walls(table, typed, self.board, doors=fetch(scenario or {}, "doors") is None)
        shown = self._shown({"map": table.unwrap()})
        if not shown or shown.artwork != self.board.artwork:
            keys = image_keys(self.board, self.save_image())
            for key in ("image", "image_box"):
                put(table, key, keys.get(key))

    def _shown(self, data: dict[str, Any]) -> Board | None:
        """The board that a scenario's data would give, or None if it would not open."""
        mistakes = Mistakes(Document(data, self.path))
        with suppress(BadInput):
            found = map_of_scenario(mistakes)
            return found.board if found and not mistakes.found else None
        return None

    def _edit_grid(self, table: Table, typed: MapTable, around: list[Table]) -> None:
        """`around` are the tables whose [terrain] lies over the grid, the lowest first."""
        legend = MARKS | {mark: entry.ground for mark, entry in typed.legend.items()}
        rows, added = marked_rows(self.board, legend)
        old_rows = read_grid(typed.grid, legend) if typed.grid else [""]
        if typed.grid and (len(old_rows), len(old_rows[0])) == self.board.shape:
            kept = ~_repainted(self._ground_shown(around), self.board)
            old_marks, new_marks = (np.array([list(row) for row in each]) for each in (old_rows, rows))
            grid = repaint(typed.grid, legend, ["".join(row) for row in np.where(kept, old_marks, new_marks).tolist()])
        else:
            grid = "\n".join(rows)
            for each in around:
                put(each, "terrain", None)
        if grid != typed.grid:
            table[spelling(table, "grid")] = tomlkit.value(grid_text(grid))
        for mark in [mark for mark in added if mark in grid]:
            subtable(table, "legend")[mark] = item(legend_entry(added[mark]))
        if any(fetch(each, "terrain") for each in around):
            self._add_ranges(around[-1], self._ground_shown(around))

    def _ground_shown(self, around: list[Table]) -> Board:
        table, *outer = ({plain_key(key): value for key, value in each.unwrap().items()} for each in around)
        ground = {key: table[key] for key in ("grid", "legend", "terrain") if key in table}
        shown = self._shown({"map": ground, "terrain": outer[0].get("terrain", {}) if outer else {}})
        assert shown  # these keys were read before, and they name no file
        return shown

    def _edit_walls(self, table: Table, typed: MapTable, own: Board, doors: bool = True) -> None:
        """`own` holds the walls and doors that this table should list."""
        for key in ("walls", "doors") if doors else ("walls",):
            old = [wall_entry(entry.wall) for entry in getattr(typed, key)]
            update_array(table, key, old, [wall_entry(wall) for wall in getattr(own, key)])

    def _lay_over(self, document: Table, shown: Board) -> bool:
        """Whether the edits could be laid over the map's file. If not, the document may be left half changed."""
        board, value = self.board, fetch(document, "map")
        typed = MapTable.model_validate(value.unwrap())
        walls, doors = len(shown.walls) - len(typed.walls), len(shown.doors) - len(typed.doors)  # the file's own
        if (shown.shape, shown.artwork, shown.walls[:walls]) != (board.shape, board.artwork, board.walls[:walls]):
            return False
        if list(map(_frame, shown.doors[:doors])) != list(map(_frame, board.doors[:doors])):
            return False
        if (shown.walls, shown.doors[doors:]) != (board.walls, board.doors[doors:]):
            if isinstance(value, str):
                put(document, "map", None)
                put(subtable(document, "map"), "file", str(value))
            own = replace(board, walls=board.walls[walls:], doors=board.doors[doors:])
            self._edit_walls(fetch(document, "map"), typed, own)
        finder = DoorFinder(board)
        for number in [number for number in range(doors) if shown.doors[number] != board.doors[number]]:
            if name := finder.name(number):
                door = board.doors[number]
                _put_last(document, "doors", name, "open" if door.open else "locked" if door.locked else "closed")
        self._add_ranges(document, shown)
        result = self._shown(document.unwrap())
        return result is not None and same_board(result, board)

    def _add_ranges(self, owner: Table, shown: Board) -> None:
        ranges = list(_rectangles(self.board, _repainted(shown, self.board)))
        if len(ranges) > MOST_RANGES:
            return
        covered = np.zeros(self.board.shape, np.bool_)
        for name, _ in ranges:
            covered[squares_in(name, self.board)] = True
        old = fetch(owner, "terrain") or {}
        for name in [name for name in old if covered[squares_in(name, self.board)].all()]:
            del old[name]
        for name, ground in ranges:
            entry = legend_entry(ground)
            _put_last(owner, "terrain", name, ground.terrain if list(entry) == ["terrain"] else entry)


def _put_last(owner: Table, key: str, name: str, value: Any) -> None:
    """Later entries of an overlay win."""
    table = subtable(owner, key)
    table.pop(name, None)
    table[name] = item(value)


def _frame(door: Door) -> Door:
    return replace(door, open=False, locked=False)


def _numbered(board: Board, numbers: dict[Ground, int]) -> Any:
    """Each square's ground as a number that equal grounds share, even between boards."""
    return board.table(lambda ground: numbers.setdefault(ground, len(numbers)))


def _repainted(one: Board, other: Board) -> Mask:
    numbers: dict[Ground, int] = {}
    return np.asarray(_numbered(one, numbers) != _numbered(other, numbers))


def _rectangles(board: Board, wanted: Mask) -> Iterator[tuple[str, Ground]]:
    """Ranges, each of one ground, that cover just the wanted squares."""
    left = np.where(wanted, _numbered(board, {}), -1)
    for top, first in np.argwhere(wanted).tolist():
        if (kind := left[top, first]) < 0:
            continue
        last, bottom = first, top
        while last + 1 < board.width and left[top, last + 1] == kind:
            last += 1
        while bottom + 1 < board.height and (left[bottom + 1, first : last + 1] == kind).all():
            bottom += 1
        left[top : bottom + 1, first : last + 1] = -1
        start, end = Square(top, first), Square(bottom, last)
        yield str(start) if start == end else f"{start}:{end}", board[start]
