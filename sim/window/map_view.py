"""The map in the window, with pan and zoom. Ground and shading are cached, so a frame draws only what lies on top."""

from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any

import pygame
from pygame import Rect, Surface

from sim.board.square import Square
from sim.board.straight import grid_distance
from sim.draw import overlays, trail
from sim.draw.animation import Animation
from sim.draw.frame import draw_frame, mover_at
from sim.draw.palette import BACKDROP, EDGE, GOLD, SKY, WHITE
from sim.draw.scene import RULER, Scene, draw_rulers
from sim.draw.sketch import canvas, translucent
from sim.draw.terrain import draw_ground, draw_walls
from sim.draw.tokens import Token
from sim.draw.view import View
from sim.model.creatures import Foe
from sim.search.menu import Option
from sim.window import hover, marks
from sim.window.hover import Hover
from sim.window.state import gestures, tools
from sim.window.state.own_route import OwnRoute
from sim.window.state.table_play import TablePlay
from sim.window.state.window_state import WindowState

_SMALLEST, _LARGEST, _LARGEST_FITTED = 1, 120, 84  # pixels to a square
_ZOOM_STEP = 1.2
_KEPT_IN_SIGHT = 60  # pixels of the map


class Camera:
    """Fits the whole map into its area until the user moves it."""

    def __init__(self) -> None:
        self.area, self.shape = Rect(0, 0, 1, 1), (1, 1)
        self.scale = 1.0  # of the window
        self._moved: View | None = None

    def frame(self, area: Rect, shape: tuple[int, int]) -> None:
        if shape != self.shape:
            self.fit()
        self.area, self.shape = area, shape

    def fit(self) -> None:
        self._moved = None

    @property
    def view(self) -> View:
        rows, columns = self.shape
        cell = max(
            _SMALLEST, min(round(_LARGEST_FITTED * self.scale), self.area.width // columns, self.area.height // rows)
        )
        return self._moved or View(self.area.centerx - columns * cell // 2, self.area.centery - rows * cell // 2, cell)

    def pan(self, across: int, down: int) -> None:
        left, top, cell = self.view
        self._show(View(left + across, top + down, cell))

    def zoom(self, notches: int, about: tuple[int, int]) -> None:
        """What is under `about` stays there."""
        view = self.view
        cell = round(view.cell * _ZOOM_STEP**notches)
        cell = max(_SMALLEST, min(round(_LARGEST * self.scale), cell if cell != view.cell else cell + notches))
        x, y = view.in_squares(about)
        self._show(View(round(about[0] - x * cell), round(about[1] - y * cell), cell))

    def _show(self, view: View) -> None:
        bounds = view.bounds(self.shape)
        slack = (max(0, 2 * (length - _KEPT_IN_SIGHT)) for length in bounds.size)
        self._moved = View(*bounds.clamp(self.area.inflate(*slack)).topleft, view.cell)


@lru_cache(maxsize=4)
def _bounds(post: Square, side: int, feet: int, shape: tuple[int, int]) -> set[Square]:
    """The squares that a guard's space can cover."""
    squares = feet // 5
    rows, columns = (
        range(max(0, at - squares), min(size, at + squares + 1)) for at, size in zip(post, shape, strict=True)
    )
    return {
        square
        for row, column in product(rows, columns)
        if grid_distance(column - post.column, row - post.row) <= squares
        for square in Square(row, column).space(side)
    }


class MapView:
    def __init__(self, state: WindowState) -> None:
        self.state, self.camera = state, Camera()
        self.area = Rect()
        self._ground = self._shaded = Surface((0, 0))
        self._ground_of: tuple[Any, ...] = ()
        self._shaded_of: tuple[Any, ...] = ()

    def place(self, area: Rect, scale: float = 1) -> None:
        self.area, self.camera.scale, ruler = area, scale, round(RULER * scale)
        inside = Rect(area.left + ruler + 6, area.top + ruler, area.width - ruler - 20, area.height - ruler - 8)
        self.camera.frame(inside, self.state.scenario.board.shape)

    def square_at(self, pixel: tuple[int, int] | None) -> Square | None:
        if pixel is None or not self.camera.area.collidepoint(pixel):
            return None
        square = self.camera.view.square_at(pixel)
        return square if square in self.state.scenario.board else None

    def draw(self, screen: Surface, mouse: tuple[int, int] | None, gesture: gestures.Gesture | None) -> None:
        state, view = self.state, self.camera.view
        scene, playback = state.scene, state.playback
        if isinstance(state.choice, Option) and state.mover and state.choice.aim != state.mover.goal:
            scene = replace(scene, goal=None)  # this turn is for something else
        under = state.scene_after(playback.moment.snapshot) if playback else scene
        screen.blit(self._base(screen, view, under), self.area, self.area)
        whole = self.camera.area.contains(view.bounds(state.scenario.board.shape))
        screen.set_clip(self.area if whole else self.camera.area)  # zoomed in, nothing may cover the rulers
        tooltip = self.hover_at(mouse) if not (gesture or playback) else None
        if not playback:
            self._draw_cursor(screen, view, mouse, gesture)
        if playback:
            draw_frame(screen, view, under, playback.animation, playback.moment)
        elif state.at_table and state.at_table.animation:
            self._draw_table(screen, view, scene, state.at_table, state.at_table.animation)
        else:
            self._draw_plan(screen, view, scene, tooltip)
        if tooltip and mouse:
            screen.set_clip(self.area)
            self._draw_card(screen, tooltip, mouse)
        screen.set_clip(None)

    def _base(self, screen: Surface, view: View, scene: Scene) -> Surface:
        board, inside = scene.scenario.board, self.camera.area
        if self._ground_of != (ground_of := (board, view, tuple(self.area))):
            self._ground, self._ground_of = Surface(self.area.bottomright, 0, screen), ground_of
            self._ground.fill(BACKDROP)
            seen = view.bounds(board.shape).clip(inside)
            self._ground.fill(EDGE, seen.inflate(2, 2))
            draw_rulers(self._ground, view, board.shape, seen, self.camera.scale)
            self._ground.set_clip(inside)
            draw_ground(self._ground, view, board)
        parts = (self._ground, scene.threats, scene.goal, scene.heat, scene.figure, scene.plan)
        if list(map(id, parts)) != list(map(id, self._shaded_of)):
            self._shaded, self._shaded_of = self._ground.copy(), parts
            self._shaded.set_clip(inside)
            scene.draw_shading(self._shaded, view)
        return self._shaded

    def hover_at(self, mouse: tuple[int, int] | None) -> Hover | None:
        if mouse is None or self.state.tool is not tools.POINTER:
            return None
        plan = self.state.plan
        for badge in trail.badges_of(self.camera.view, plan, self.state.scene.spaces) if plan else ():
            if badge.rect.collidepoint(mouse):
                return Hover(badge.title, badge.text, GOLD)
        square = self.square_at(mouse)
        return hover.over_square(self.state, square) if square else None

    def _draw_table(self, screen: Surface, view: View, scene: Scene, table: TablePlay, animation: Animation) -> None:
        """The steps made are faint, and the way on is bright."""
        made = canvas(*self.area.bottomright)
        trail.draw_steps(made, view, animation.steps, scene.spaces)
        screen.blit(translucent(made, 0.4))
        scene.draw_route_and_tokens(
            screen, view, table.waiting_steps, mover_at(animation, animation.at(animation.duration))
        )

    def _draw_plan(self, screen: Surface, view: View, scene: Scene, tooltip: Hover | None) -> None:
        if selected := self.state.selected_creature:
            if isinstance(selected, Foe) and selected.guards is not None:
                bounds = _bounds(selected.at, selected.side, selected.guards, scene.scenario.board.shape)
                overlays.draw_zone(screen, view, scene.scenario.board, bounds, SKY, 0.14)
            overlays.draw_zone(screen, view, scene.scenario.board, selected.space, SKY, 0.5)
        if tooltip and tooltip.threatened:
            overlays.draw_zone(screen, view, scene.scenario.board, tooltip.threatened, WHITE, 0.25)
        own = self.state.choice if isinstance(self.state.choice, OwnRoute) else None
        if own and self.state.settled and (best := self.state.answers.plan("best", "extras").result):
            marks.draw_best(screen, view, best, scene.plan, scene.spaces)
        if tooltip and tooltip.steps is not None and not own:
            replace(scene, plan=tooltip.plan).draw_route_and_tokens(screen, view, tooltip.steps)
        else:
            scene.draw_route_and_tokens(screen, view)
        if own:
            marks.draw_waypoints(screen, view, own)

    def _draw_cursor(
        self, screen: Surface, view: View, mouse: tuple[int, int] | None, gesture: gestures.Gesture | None
    ) -> None:
        state = self.state
        if gesture and gesture.squares:
            overlays.draw_zone(screen, view, state.scenario.board, gesture.squares, SKY, 0.3)
        if gesture and gesture.wall:
            draw_walls(screen, view, (gesture.wall,))
        square = self.square_at(mouse)
        if state.tool.across:
            is_guess = state.editor.needs_grid and not state.editor.can_undo  # and would only hide the picture's lines
            bounds = view.bounds(state.scenario.board.shape)
            if not is_guess or (gesture and gesture.grid):
                marks.draw_grid(screen, view, bounds, gesture)
            if square and mouse and not gesture:
                marks.draw_crosshair(screen, bounds, mouse)
        elif square and mouse and state.tool.snaps:
            corner = view.point(*(round(each) for each in view.in_squares(mouse)))
            pygame.draw.aacircle(screen, SKY, corner, 5)
        elif square and not (state.tool is tools.POINTER and state.creature_at(square)):
            pygame.draw.rect(screen, WHITE, view.rect(square), 2 if view.cell > 12 else 1, 3)

    def _draw_card(self, screen: Surface, tooltip: Hover, mouse: tuple[int, int]) -> None:
        """On the side away from the mover, where it hides least of the route."""
        sprite = hover.card(tooltip.title, tooltip.text, tooltip.colour, scale=self.camera.scale)
        (x, y), mover = mouse, self.state.mover
        start = Token.of(mover).centre(self.camera.view) if mover else mouse
        left = x + 20 if x >= start[0] else x - 20 - sprite.width
        top = y + 26 if y >= start[1] else y - 26 - sprite.height
        screen.blit(sprite, sprite.get_rect(topleft=(left, top)).clamp(self.area))
