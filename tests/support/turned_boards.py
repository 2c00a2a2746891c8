"""Random dungeons for big creatures, each in all 8 mirrorings and rotations."""

from itertools import product

import numpy as np

from sim.board.square import Square
from tests.support.boards import scenario

SIDES = {"medium": 1, "large": 2, "huge": 3, "gargantuan": 4}


def rooms(random, side, partitions=2):
    """Four rooms or two, with gaps in the walls between them. Gives the grid, walls and doors."""
    thick, half = random.choice([0, 1, 1, 2]), (side + 1) // 2
    has_doors = random.random() < 0.3
    top, left, bottom, right = (random.randint(side, side + 3) for _ in range(4))
    grid, walls, doors = np.full((top + thick + bottom, left + thick + right), "."), [], []
    for cells, at, first, turn in ((grid, left, top, 1), (grid.T, top, left, -1))[:partitions]:
        gaps = set()
        for low, high in ((0, first), (first + thick, len(cells))):
            start = random.randint(low, high - half)
            gaps.update(range(start, min(start + random.choice([half, half, side]), high)))
        for along in range(len(cells)):
            line = [*(at, along)[::turn], *(at, along + 1)[::turn]]
            if along in gaps:
                doors += [line] * has_doors
            else:
                cells[along, at : at + thick] = "#"
                walls += [line] * (not thick)
    return grid, walls, doors


def two_rooms(random, side):
    return rooms(random, side, partitions=1)


def cave(random, side):
    """Scattered rock, with every kind of pinch."""
    shape = (3 * side + 2, 3 * side + 4)
    rock = [random.random() < 0.3 / side for _ in range(shape[0] * shape[1])]
    return np.where(rock, "#", ".").reshape(shape), [], []


def _place(random, grid, walls, side):
    """A space with room for the creature, which is then marked as taken."""
    for _ in range(200):
        row, column = (random.randint(0, each - side) for each in grid.shape)
        middles = (((x1 + x2) / 2, (y1 + y2) / 2) for x1, y1, x2, y2 in walls)
        parted = any(column < x < column + side and row < y < row + side for x, y in middles)
        if (grid[row : row + side, column : column + side] == ".").all() and not parted:
            grid[row : row + side, column : column + side] = "!"
            return row, column, side
    return None


def orientations(random, shape, size, foe_sizes, mover, marks="", **keys):
    """The same crossing 8 times. Everyone starts, and the mover ends, where there is room."""
    spaces = [None]
    while None in spaces:
        grid, walls, doors = shape(random, max(SIDES[each] for each in (size, *foe_sizes)))
        spaces = [_place(random, grid, walls + doors, SIDES[each]) for each in (size, size, *foe_sizes)]
    for square in np.argwhere(grid == "."):
        grid[tuple(square)] = random.choice(marks) if marks and random.random() < 0.1 else "."
    grid[grid == "!"] = "."
    height, width = grid.shape
    for down, across, turn in product((1, -1), repeat=3):

        def point(x, y, down=down, across=across, turn=turn):
            return (x if across > 0 else width - x, y if down > 0 else height - y)[::turn]

        corners = (zip(point(x, y), point(x + side, y + side), strict=True) for y, x, side in spaces)
        start, goal, *posts = (str(Square(min(ys), min(xs))) for xs, ys in corners)
        rows = grid[::down, ::across] if turn > 0 else grid[::down, ::across].T
        lines = [[*point(*wall[:2]), *point(*wall[2:])] for wall in walls + doors]
        thin = {"walls": lines[: len(walls)], "doors": [{"line": line} for line in lines[len(walls) :]]}
        foes = [
            {"name": f"Foe {number}", "at": at, "size": its, "bab": 2, "attack": 4, "damage": "1d6"}
            for number, (at, its) in enumerate(zip(posts, foe_sizes, strict=True))
        ]
        yield scenario(
            map={"grid": "\n".join(map("".join, rows)), "legend": {"w": "water"}} | thin,
            mover=[{"name": "Horse", "at": start, "goal": goal, "size": size, "ac": 15, "acrobatics": 5} | mover],
            foe=foes,
            **keys,
        )
