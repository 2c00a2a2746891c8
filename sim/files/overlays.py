"""What a scenario lays over a map: ground by ranges, and the state of its doors."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from sim.board.board import Board
from sim.board.ground import Ground
from sim.board.square import DIRECTIONS, Square
from sim.board.walls import Door, come_close
from sim.errors import BadInput, suggest
from sim.files.grid import unknown_mark
from sim.files.lines import KeyPath
from sim.files.map_table import DoorState, LegendEntry
from sim.files.mistakes import Mistakes
from sim.model.placement import off_the_map

_THICKET = 100  # doors near one square


def lay_terrain(
    board: Board, ranges: Mapping[str, Any], legend: Mapping[str, Ground], mistakes: Mistakes, place: KeyPath
) -> Board:
    """Later ranges cover earlier ones."""
    if not ranges:
        return board
    kinds = board.kinds.copy()
    numbers = {ground: number for number, ground in enumerate(board.grounds)}
    grounds = list(board.grounds)
    for name, value in ranges.items():
        with mistakes.at(*place, name):
            if ground := _ground(value, legend, mistakes, (*place, name)):
                if numbers.setdefault(ground, len(grounds)) == len(grounds):
                    grounds.append(ground)
                kinds[squares_in(name, board)] = numbers[ground]
    return replace(board, kinds=kinds, grounds=tuple(grounds))


def _ground(value: Any, legend: Mapping[str, Ground], mistakes: Mistakes, place: KeyPath) -> Ground | None:
    if isinstance(value, str) and len(value) == 1:
        if value not in legend:
            raise BadInput(f"this has {unknown_mark(value, legend)}")
        return legend[value]
    entry = mistakes.validate(LegendEntry, value, place)
    return entry.ground if entry else None


def _squares(name: str, board: Board, separators: str) -> list[Square]:
    squares = [Square.parse(part) for part in re.split(separators, name, maxsplit=1)]
    for square in squares:
        if square not in board:
            raise BadInput(off_the_map(square, board))
    return squares


def squares_in(name: str, board: Board) -> tuple[slice, slice]:
    """The rows and columns of a range such as "C3:F7"."""
    rows, columns = zip(*_squares(name, board, r"[:–-]|\.\."), strict=True)
    return slice(min(rows), max(rows) + 1), slice(min(columns), max(columns) + 1)


def set_doors(board: Board, states: Mapping[str, str], mistakes: Mistakes, place: KeyPath) -> Board:
    if not states:
        return board
    doors = list(board.doors)
    finder = DoorFinder(board)
    for name, typed in states.items():
        with mistakes.at(*place, name):
            state = typed.strip().lower()
            if state not in get_args(DoorState):
                raise BadInput(f"a door cannot be {typed!r}; {suggest(typed, get_args(DoorState))}")
            for number in finder.named(name):
                doors[number] = replace(doors[number], open=state == "open", locked=state == "locked")
    return replace(board, doors=tuple(doors))


class DoorFinder:
    """A door is named by two squares that it parts, as in "C3|D3", which outlasts exporting the map again."""

    def __init__(self, board: Board) -> None:
        self._board = board
        lines = np.array([door.line for door in board.doors], np.float64).reshape(-1, 4)
        self._starts, self._ends = lines.view(np.complex128).T
        self._middles, self._radii = (self._starts + self._ends) / 2, abs(self._ends - self._starts) / 2

    def named(self, name: str) -> list[int]:
        """The numbers of the doors that a name stands for."""
        first, *rest = _squares(name.strip(), self._board, r"[|/,:–-]" if re.search(r"[|/,:–-]", name) else r"\s")
        direction = first.direction_to(rest[0]) if rest else None
        if direction is None:
            raise BadInput('name a door by the two neighbouring squares that it parts, as in "C3|D3"')
        if numbers := self._across(first, direction):
            return numbers
        nearest = np.argsort(abs(self._middles - complex(first.column + 0.5, first.row + 0.5)))[:3]
        names = list(filter(None, map(self.name, nearest.tolist())))
        way_out = f"the nearest are {', '.join(names)}" if names else "the map has no doors"
        raise BadInput(f"no door parts {first} from {rest[0]}; {way_out}")

    def name(self, number: int) -> str | None:
        """A name for this door alone. None if it stops no step that others do not."""
        for square, direction in self._steps_near(self._board.doors[number]):
            if self._across(square, direction) == [number]:
                return f"{square}|{square.shifted(*DIRECTIONS[direction])}"
        return None

    def _steps_near(self, door: Door) -> Iterator[tuple[Square, int]]:
        x1, y1, x2, y2 = door.line
        middle = Square(int((y1 + y2) / 2), int((x1 + x2) / 2))
        for directions in ((0, 2), (1, 3)):
            for square in (middle.shifted(columns, rows) for rows in (0, -1) for columns in (0, -1, 1)):
                for direction in directions:
                    if square in self._board and square.shifted(*DIRECTIONS[direction]) in self._board:
                        yield square, direction

    def _across(self, square: Square, direction: int) -> list[int]:
        start = complex(square.column + 0.5, square.row + 0.5)
        end = start + complex(*DIRECTIONS[direction])
        nearby = np.flatnonzero(abs(self._middles - start) <= self._radii + 2)
        if len(nearby) > _THICKET:
            raise BadInput(f"more than {_THICKET} doors lie near {square}, too many to tell apart")
        stops = come_close(np.array([start]), np.array([end]), self._starts[nearby], self._ends[nearby])
        return [int(number) for number in nearby[stops]]
