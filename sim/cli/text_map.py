"""The map and a route on it, in characters."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from rich.text import Text

from sim.board.ground import HAZARDS, MARKS, Ground
from sim.board.square import Square, column_name
from sim.briefing.initials import single_letters
from sim.model.creatures import Creature, Foe
from sim.model.events import DoorOpened, Gait
from sim.model.scenario import Scenario
from sim.model.state import Token
from sim.play.encounter import Encounter
from sim.play.surroundings import Surroundings
from sim.play.threats import THREATENS
from sim.search.answers import Plan
from sim.wording import joined

Cell = tuple[str, str]  # characters and style

_ARROWS = "→↘↓↙←↖↑↗"
_GAITS: dict[Gait, str] = {
    gait: gait[0] for gait in ("jump", "climb", "drop", "vault", "tumble", "balance", "swim", "fly")
}
_MARK_OF = {ground.terrain: mark for mark, ground in reversed(MARKS.items())}
_COLOURS = {"wall": "white", "chasm": "bright_black", "ice": "cyan", "oil": "magenta", "liquid": "blue"}
_SIGNS: dict[str, Cell] = {
    "water": ("≈", "bright_blue"),
    "ladder": ("‡", "yellow"),
    "rope": ("¦", "yellow"),
    "grease": ("°", "yellow"),
    "web": ("¤", "white"),
    "entangle": ("§", "green"),
    "caltrops": ("∴", "white"),
    "fire": ("▲", "bright_red"),
    "pit trap": ("□", "magenta"),
}
_HEIGHTS = "▁▂▃▄▅▆▇"  # 5 ft each
_MOST_ROWS = 24


def _sign(ground: Ground) -> tuple[Cell, str] | None:
    """For ground that has no mark in a map file, with its name in the legend."""
    if not ground.can_enter:
        return None
    if ground.is_hazard:
        name = ground.hazard_name
        if ground.hidden:
            return ("?", "magenta"), f"hidden {name}"
        return (_SIGNS[name], name) if name in HAZARDS else (("!", "bright_red"), "hazard")
    if (name := (ground.face or ground.terrain).removeprefix("knotted ")) in _SIGNS:
        return _SIGNS[name], name
    if ground.elevation > 0 and ground.width is None:
        return (_HEIGHTS[min((ground.elevation - 1) // 5, len(_HEIGHTS) - 1)], "dim"), f"{ground.elevation} ft up"
    return (("▽", "dim"), f"{-ground.elevation} ft down") if ground.elevation < 0 and ground.width is None else None


def ground_cell(ground: Ground) -> Cell:
    if sign := _sign(ground):
        return sign[0]
    if ground.width is not None:
        return "=", _COLOURS.get(ground.terrain, "yellow")
    if ground.slope > 15 and not ground.is_wall:
        return "^" if ground.slope > 30 else "/", _COLOURS.get(ground.terrain, "dim")
    lookalike = "~" if ground.terrain in ("oil", "liquid") else ":"
    return _MARK_OF.get(ground.terrain, lookalike), _COLOURS.get(ground.terrain, "dim")


def _letters(scenario: Scenario) -> dict[str, str]:
    return single_letters([creature.name for creature in (*scenario.foes, *scenario.allies)])


def _later_mark(letter: str, used: set[str]) -> str:
    """For where a foe will stand. A troll cannot have `t` on a map where that is a tumble."""
    small = letter.lower()[0]
    return "+" if small in used or small == letter else small


def _creature_cells(spaces: Iterable[tuple[Creature, Square]], letters: Mapping[str, str]) -> dict[Square, Cell]:
    return {at: (letters[each.name], "bold red" if isinstance(each, Foe) else "bold blue") for each, at in spaces}


def creature_cells(scenario: Scenario) -> dict[Square, Cell]:
    spaces = ((each, square) for each in (*scenario.foes, *scenario.allies) for square in each.space)
    return _creature_cells(spaces, _letters(scenario))


def creature_legend(scenario: Scenario) -> Text:
    return Text("   ".join(f"{letter} {name}" for name, letter in _letters(scenario).items()), "dim")


def _around(encounter: Encounter, squares: Mapping[str, Square], doors: Iterable[int]) -> Surroundings:
    """With the foes on those squares, and those doors opened."""
    foes = tuple(Token(squares.get(foe.name, foe.at)) for foe in encounter.foes)
    return encounter.around(encounter.start._replace(foes=foes, open_doors=encounter.start.open_doors.union(doors)))


def _spaces(around: Surroundings) -> Iterator[tuple[Creature, Square]]:
    """Each square of each foe and ally. One that squeezes takes up fewer."""
    encounter = around.stage
    for creature, (position, side, _) in zip(
        (*encounter.foes, *encounter.scenario.allies), around.places.tolist(), strict=True
    ):
        yield from ((creature, square) for square in encounter.board.square(position).space(side))


def grid(rows: range, columns: range, cell: Callable[[Square], Text], width: int) -> Iterator[Text]:
    """Labelled rows of cells, each `width` characters wide."""
    indent = len(str(rows[-1] + 1))
    names = [column_name(column) for column in columns]
    # Where names are too long for a cell, their letters are stacked.
    depth = 1 if len(names[-1]) < width else len(names[-1])
    for level in range(depth):
        labels = names if depth == 1 else [name.rjust(depth)[level] for name in names]
        yield Text(" " * indent + "".join(label.rjust(width) for label in labels), "dim")
    for row in rows:
        yield Text.assemble((str(row + 1).rjust(indent), "dim"), *(cell(Square(row, column)) for column in columns))


def text_map(plan: Plan, screen_width: int) -> list[Text]:
    """A large map is cut down to the part around the route."""
    scenario, board = plan.scenario, plan.scenario.board
    encounter = Encounter(scenario, plan.mover)
    start = plan.start or scenario.mover(plan.mover).at
    now = _around(encounter, plan.foes_before, (each.door for each in plan.so_far if isinstance(each, DoorOpened)))
    later = [_around(encounter, *each) for each in zip(plan.foes_after, plan.doors_after, strict=True)]
    # Any square would do to get away to, and the route shows the best.
    goal = () if encounter.mover.goal.away else [now, *later][-1].goal.nonzero()[0]
    cells = {board.square(number): ("×", "green") for number in goal}
    spaces = list(_spaces(now))
    # The route and the foes as they stand now lie over the places that foes will take.
    route = {**_route_cells(plan), start: ("●", "bold green")}
    taken = {*route, *(square for _, square in spaces)}
    to_come = [(foe, square) for around in later for foe, square in _spaces(around) if square not in taken]
    used = {mark for mark, _ in route.values()}
    letters = _letters(encounter.scenario)
    cells |= {square: (_later_mark(letters[foe.name], used), "bold red") for foe, square in to_come}
    cells |= _creature_cells(spaces, letters)
    cells |= route
    threatened = now.threats.any(THREATENS).reshape(board.shape)

    def cell(square: Square) -> Text:
        mark, style = cells.get(square) or ground_cell(board[square])
        wall_at_left = square.column > 0 and not board.steps[square][4]
        wall_below = square.row < board.height - 1 and not board.steps[square][2]
        style = "red" if threatened[square] and square not in cells and board[square].can_enter else style
        return Text.assemble("|" if wall_at_left else " ", (mark, style + " underline" * wall_below))

    rows = _range_around([square.row for square in route], board.height, _MOST_ROWS)
    columns = _range_around([square.column for square in route], board.width, (screen_width - 4) // 2)
    if 2 * len(columns) + 4 > screen_width or len(rows) > 2 * _MOST_ROWS:
        return [Text("The route is too long to draw here; `tumblegrid render` draws it.", "dim")]
    shown, moving = (
        {each.name: each for each, square in found if square.row in rows and square.column in columns}.values()
        for found in (spaces, to_come)
    )
    grounds = (board[square] for row in rows for column in columns if (square := Square(row, column)) not in cells)
    legends = _legend(plan, used, letters, list(shown), list(moving)), ground_legend(grounds)
    return [*grid(rows, columns, cell, 2), *filter(None, legends)]


def ground_legend(grounds: Iterable[Ground]) -> Text:
    names: dict[Cell, list[str]] = {}
    for cell, name in dict.fromkeys(filter(None, map(_sign, dict.fromkeys(grounds)))):
        names.setdefault(cell, []).append(name)
    entries = (Text.assemble(cell, (f" {joined(each, most=3)}", "dim")) for cell, each in names.items())
    return Text("   ").join(entries)


def _route_cells(plan: Plan) -> dict[Square, Cell]:
    cells = {}
    for step in plan.steps:
        arrow = _ARROWS[step.origin.direction_to(step.square) or 0]
        mark = next((letter for gait, letter in _GAITS.items() if gait in step.gaits), arrow)
        cells[step.square] = (mark, "bold green" if mark == arrow else "bold yellow")
    ends = {step.turn: step.square for step in plan.steps}
    return cells | {square: (str(turn % 10), "bold green reverse") for turn, square in ends.items()}


def _range_around(needed: list[int], size: int, room: int) -> range:
    """All of 0 to `size` if there is room, or else what is needed and as much around it as fits."""
    first, last = min(needed), max(needed)
    spare = max(room - (last - first + 1), 0)
    first = max(0, min(first - spare // 2, size - room))
    return range(first, min(size, max(last + 1, first + room)))


def _legend(
    plan: Plan, used: set[str], letters: Mapping[str, str], shown: list[Creature], moving: list[Creature]
) -> Text:
    entries = [f"● {plan.mover}", *(f"{letter} {gait}" for gait, letter in _GAITS.items() if letter in used)]
    entries += [f"{plan.steps[0].turn % 10} end of turn {plan.steps[0].turn}"] if plan.steps else ["× goal"]
    entries += sorted(f"{letters[creature.name]} {creature.name}" for creature in shown)
    if marks := sorted({_later_mark(letters[foe.name], used) for foe in moving}):
        entries.append(f"{' '.join(marks)} where {'it' if len(moving) == 1 else 'they'} will stand")
    return Text("   ".join(entries), "dim")
