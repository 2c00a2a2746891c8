"""What the window draws over the map to show what the mouse is making: a route of one's own, and a picture's grid."""

from math import ceil

import pygame
from pygame import Rect, Surface, Vector2

from sim.draw import trail
from sim.draw.palette import GOLD, INK, SKY, WHITE, faded
from sim.draw.sketch import canvas, put, translucent
from sim.draw.spaces import Spaces
from sim.draw.text import tag
from sim.draw.view import View
from sim.search.answers import Plan
from sim.window.state.gestures import Gesture
from sim.window.state.own_route import OwnRoute
from sim.window.state.picture_grid import Grid

_CLOSEST_LINES = 4  # pixels


def _text_size(view: View) -> int:
    return max(10, view.cell // 6)


def draw_best(screen: Surface, view: View, best: Plan, own: Plan | None, spaces: Spaces) -> None:
    """Faint, and named where it parts from the user's route."""
    faint = canvas(*screen.get_clip().bottomright)
    trail.draw_route(faint, view, best.steps, spaces)
    screen.blit(translucent(faint, 0.5))
    shared = {step.square for step in own.steps} if own else set()
    if apart := [step.square for step in best.steps if step.square not in shared]:
        put(
            screen,
            tag("Best", _text_size(view), WHITE),
            midbottom=spaces.centre(view, apart[len(apart) // 2]) - Vector2(0, 6),
        )


def draw_waypoints(screen: Surface, view: View, own: OwnRoute) -> None:
    for number, square in enumerate(own.waypoints, 1):
        text = "end" if square in own.stops else f"◆ {number}"
        put(screen, tag(text, _text_size(view), SKY), bottomright=view.rect(square).bottomright)


def draw_crosshair(screen: Surface, area: Rect, mouse: tuple[int, int]) -> None:
    """Long lines, to be laid along the picture's own."""
    pygame.draw.line(screen, GOLD, (area.left, mouse[1]), (area.right, mouse[1]))
    pygame.draw.line(screen, GOLD, (mouse[0], area.top), (mouse[0], area.bottom))


def draw_grid(screen: Surface, view: View, area: Rect, gesture: Gesture | None) -> None:
    """The map's grid, or the one that is being dragged."""
    dragged = gesture and gesture.grid
    corner, side = dragged or Grid((0, 0), 1)
    area, origin, step = area.clip(screen.get_clip()), view.point(*corner), side * view.cell
    lines = canvas(*area.size)
    for colour, width in ((faded(INK, 0.45), 3), (SKY, 1)) if step >= _CLOSEST_LINES else ():
        x, y = (origin.x - area.left) % step, (origin.y - area.top) % step
        for at in (round(x + step * count) for count in range(ceil(area.width / step))):
            pygame.draw.line(lines, colour, (at, 0), (at, area.height), width)
        for at in (round(y + step * count) for count in range(ceil(area.height / step))):
            pygame.draw.line(lines, colour, (0, at), (area.width, at), width)
    screen.blit(lines, area)
    if gesture and dragged:
        box = Rect(origin, view.point(*gesture.point) - origin)
        box.normalize()
        pygame.draw.rect(screen, GOLD, box.inflate(4, 4), 2)
