"""A route on the map: each gait has its own line, each turn ends in a number, and each check has a badge."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from pygame import Rect, Surface, Vector2

from sim.board.square import Square
from sim.briefing.turns import check_notes
from sim.draw.palette import AMBER, BAD, FOE, GOLD, GOOD, INK, SKY, VIOLET, WHITE, Colour
from sim.draw.scaling import scalable, text_size
from sim.draw.sketch import Point, Sketch, canvas, put, regular_polygon
from sim.draw.spaces import Spaces
from sim.draw.text import label, tag
from sim.draw.view import View
from sim.model.check import Check
from sim.model.events import FoeMoved, Stepped
from sim.search.answers import Plan
from sim.wording import sentence

Lines = list[list[Point]]  # each point is (share of the way along a step, squares to its side)
_FINE = [each / 40 for each in range(41)]
_STRAIGHT: Lines = [[(0, 0), (1, 0)]]
_MIN_CELL_FOR_BADGES = 16  # pixels to a square


class Style(NamedTuple):
    colour: Colour
    width: float
    lines: Lines


def _curve(along: Callable[[float], float], aside: Callable[[float], float]) -> Lines:
    return [[(along(t), aside(t)) for t in _FINE]]


def _each(places: Iterable[float], mark: list[Point]) -> Lines:
    return [[(place + along, aside) for along, aside in mark] for place in places]


_THIRDS = (1 / 6, 1 / 2, 5 / 6)
_LOOP = _curve(lambda t: t + 0.3 * math.sin(math.tau * t), lambda t: -0.15 * (1 - math.cos(math.tau * t)))
_WINGS = [(-0.14, -0.3), (0.1, -0.16), (0.02, 0), (0.1, 0.16), (-0.14, 0.3)]
STYLES = {
    "walk": Style(WHITE, 0.085, _STRAIGHT),
    "tumble": Style(GOLD, 0.07, _LOOP),
    "balance": Style(SKY, 0.06, _STRAIGHT + _each(_THIRDS, [(0, -0.1), (0, 0.1)])),
    "run": Style(GOOD, 0.065, _each(_THIRDS, [(-0.06, -0.11), (0.06, 0), (-0.06, 0.11)])),
    "jump": Style(VIOLET, 0.07, _curve(lambda t: t, lambda t: -1.2 * t * (1 - t))),
    "vault": Style(VIOLET, 0.07, [[(0, 0), (0.25, 0), (0.3, -0.24), (0.7, -0.24), (0.75, 0), (1, 0)]]),
    "climb": Style(VIOLET, 0.06, [[(0, 0), *((0.125 + i / 4, 0.11 * (-1) ** i) for i in range(4)), (1, 0)]]),
    "swim": Style("#c9f4ff", 0.065, _curve(lambda t: t, lambda t: 0.2 * abs(math.sin(2 * math.pi * t)) - 0.07)),
    "fly": Style(SKY, 0.055, _each((0.5,), _WINGS) + _each((0.5,), [(-0.25, 0), (0.22, 0)])),
    "drop": Style(VIOLET, 0.08, _each((0.25, 0.75), [(-0.12, 0), (0.12, 0)])),
    "crawl": Style(WHITE, 0.11, _each(_THIRDS, [(0, 0)])),
    "squeeze": Style(WHITE, 0.045, [[(0, 0.13 * side), (0.5, 0.04 * side), (1, 0.13 * side)] for side in (1, -1)]),
    "foe moves": Style(BAD, 0.07, _each((0.5,), [(-0.22, 0), (0.22, 0)])),
    "foe charges": Style(BAD, 0.09, _each((0.25, 0.75), [(-0.1, -0.2), (0.1, 0), (-0.1, 0.2)])),
}


class Badge(NamedTuple):
    """A DC or a warning on the map, with the tooltip that the window shows for it."""

    sprite: Surface
    rect: Rect
    title: str
    text: str


@lru_cache(maxsize=1024)
def _step(gait: str, across: float, down: float, cell: int, rim: bool) -> Surface:
    """One step, with a square's width of room around the line."""
    colour, width, lines = STYLES[gait]
    way = Vector2(across, down)
    aside = (way or Vector2(1, 0)).normalize().rotate(90 if across >= 0 else -90)
    start = Vector2(0.5 + max(0, -across), 0.5 + max(0, -down))
    sketch = Sketch(cell, abs(across) + 1, abs(down) + 1)
    width = max(width, 1.6 / cell) + rim * max(0.06, 2 / cell)
    for line in lines:
        points = [start + way * along + aside * off for along, off in line]
        sketch.line([(point.x, point.y) for point in points], INK if rim else colour, width)
    return sketch.surface()


@scalable("cell")
def sample(gait: str, cell: int) -> Surface:
    """A step in that gait, for a legend."""
    surface = canvas(cell * 1.2, cell)
    put(surface, _step(gait, 1, 0, cell, False), center=(cell * 0.6, cell * 0.55))
    return surface


def gaits_of(step: Stepped) -> tuple[str, ...]:
    return step.gaits or ("walk",)


def gait_of_foe(move: FoeMoved) -> str:
    return "foe charges" if move.charges else "foe moves"


def _draw_lines(surface: Surface, view: View, lines: Sequence[tuple[Square, Square, str]], spaces: Spaces) -> None:
    for rim in (True, False):
        for origin, square, gait in lines:
            middle = (spaces.centre(view, origin) + spaces.centre(view, square)) / 2
            across, down = spaces.middle(square) - spaces.middle(origin)
            put(surface, _step(gait, across, down, view.cell, rim), center=middle)


def draw_steps(surface: Surface, view: View, steps: Sequence[Stepped], spaces: Spaces) -> None:
    lines = [(step.origin, step.square, gait) for step in steps for gait in reversed(gaits_of(step))]
    _draw_lines(surface, view, lines, spaces)


def draw_foes_path(surface: Surface, view: View, move: FoeMoved, spaces: Spaces, steps: int | None = None) -> None:
    """Its first so many steps, or all."""
    _draw_lines(surface, view, [(*pair, gait_of_foe(move)) for pair in pairwise(move.path)][:steps], spaces)


@lru_cache(maxsize=64)
def _arrowhead(angle: int, size: int) -> Surface:
    sketch = Sketch(size)
    for colour, radius in ((INK, 0.5), (WHITE, 0.34)):
        sketch.polygon(regular_polygon(0.5, 0.5, radius, 3, (angle + 90) / 120), colour)
    return sketch.surface()


def _text_size(cell: int) -> int:
    return text_size(cell, 0.24, 9, 14)


def turn_end(turn: int, cell: int) -> Surface:
    return tag(str(turn), _text_size(cell) + 1, WHITE)


@lru_cache(maxsize=64)
def foes_turn(turn: int, cell: int) -> Surface:
    """The number of the turn after which a foe stands there, with eight sides like the foe."""
    size = _text_size(cell)
    sketch = Sketch(size * 1.75)
    for colour, radius in ((INK, 0.53), (BAD, 0.46)):
        sketch.polygon(regular_polygon(0.5, 0.5, radius, 8, 0.5), colour)
    surface = sketch.surface()
    put(surface, label(str(turn), size, INK, True), center=surface.get_rect().center)
    return surface


def draw_route(surface: Surface, view: View, steps: Sequence[Stepped], spaces: Spaces) -> None:
    if not steps:
        return
    draw_steps(surface, view, steps, spaces)
    last = steps[-1]
    angle = round((spaces.middle(last.square) - spaces.middle(last.origin)).as_polar()[1])
    put(surface, _arrowhead(angle, max(9, round(view.cell * 0.5))), center=spaces.centre(view, last.square))
    for step, following in pairwise(steps):
        if following.turn != step.turn and view.cell >= _MIN_CELL_FOR_BADGES // 2:
            put(surface, turn_end(step.turn, view.cell), center=spaces.centre(view, step.square))


def check_colour(kind: str) -> Colour:
    return STYLES[kind].colour if kind in STYLES else AMBER if kind == "hazard" else VIOLET


def _explained(check: Check) -> str:
    return "\n".join((str(check).removeprefix(f"{check.title}: "), *map(sentence, check_notes(check))))


def warning(cell: int) -> Surface:
    return tag("!", _text_size(cell), FOE, WHITE)


def badges_of(view: View, plan: Plan, spaces: Spaces) -> list[Badge]:
    """Each check's DC, and a warning wherever harm is risked without one."""
    if view.cell < _MIN_CELL_FOR_BADGES:
        return []
    size = _text_size(view.cell)
    notes: list[tuple[Square, Surface, str, str]] = []
    # A long climb takes the same check many times.
    for _, (check, *repeats) in groupby(plan.checks, lambda each: (each.square, each.kind, each.dc, each.foe)):
        if check.square:
            short = "vs" if check.opposed else str(check.dc)
            text = check.target if view.cell >= 36 and len(check.dc_name) < 4 else short
            text += f" ×{len(repeats) + 1}" * bool(repeats)
            notes.append(
                (check.square, tag(text, size, check_colour(check.kind)), sentence(check.title), _explained(check))
            )
    for square in dict.fromkeys(each.square for each in plan.exposures):
        warnings = [sentence(each.warning) for each in plan.exposures if each.square == square]
        notes.append((square, warning(view.cell), f"Harm risked at {square}", "\n".join(warnings)))
    badges, stacked = [], Counter[Square]()
    # A badge goes above its square, unless the route is there.
    lower_ends = {max(step.origin, step.square) for step in plan.steps if step.origin.row != step.square.row}
    start = plan.start or plan.scenario.mover(plan.mover).at
    lower_ends.discard(start)  # the mover's name is below it
    for square, sprite, title, text in notes:
        rise = 0.46 * view.cell + stacked[square] * (sprite.height - 1)
        place = spaces.centre(view, square) + Vector2(0, rise if square in lower_ends else -rise)
        badges.append(Badge(sprite, sprite.get_rect(center=round(place)), title, text))
        stacked[square] += 1
    return badges
