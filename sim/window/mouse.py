"""The mouse on the map: the left button works the tool, the others pan, and the wheel zooms."""

from contextlib import suppress
from functools import partial

import pygame
from pygame import Rect, Vector2

from sim.board.square import Square
from sim.errors import BadInput
from sim.window.panel import Action
from sim.window.state import gestures
from sim.window.state.own_route import OwnRoute
from sim.window.ui import Ui

_CLICK_SLACK = 5  # pixels that a press can move and still be a click


class Mouse:
    def __init__(self, ui: Ui) -> None:
        self.ui, self.state, self.camera = ui, ui.state, ui.map.camera
        self.at: tuple[int, int] | None = None
        self.gesture: gestures.Gesture | None = None
        self._pressed: tuple[int, int] | None = None
        self._panned = False

    def handle(self, event: pygame.Event) -> None:
        on_map = self.at is not None and self.ui.map.area.collidepoint(self.at)
        if event.type == pygame.MOUSEWHEEL and on_map and self.at:
            self.camera.zoom(event.y, self.at)
        elif event.type == pygame.MOUSEBUTTONDOWN and on_map and event.button <= pygame.BUTTON_RIGHT:
            self._press(event)
        elif event.type == pygame.MOUSEMOTION and self._pressed:
            self._drag(event)
        elif event.type == pygame.MOUSEBUTTONUP and self._pressed and event.button <= pygame.BUTTON_RIGHT:
            self._release(event)

    def _press(self, event: pygame.Event) -> None:
        self._pressed, self._panned, self.gesture = event.pos, False, None
        if self.state.playback and event.button == pygame.BUTTON_LEFT:
            self.state.stop_playing()
        elif event.button == pygame.BUTTON_LEFT:
            point = self.camera.view.in_squares(event.pos)
            self.gesture = gestures.begin(self.state, point)
            self.gesture.drag(point)

    def _drag(self, event: pygame.Event) -> None:
        if self.gesture and not self.gesture.pans:
            with suppress(BadInput):  # a dragged creature waits at the last place where it could stand
                self.gesture.drag(self.camera.view.in_squares(event.pos))
        elif self._panned or Vector2(event.pos).distance_to(self._pressed or event.pos) > _CLICK_SLACK:
            self._panned = True
            self.camera.pan(*event.rel)

    def _release(self, event: pygame.Event) -> None:
        gesture, self.gesture, self._pressed = self.gesture, None, None
        square = self.ui.map.square_at(event.pos)
        if self._panned:
            return
        if gesture:
            gesture.release()
        elif event.button == pygame.BUTTON_RIGHT and square and not self.state.playback:
            if self.state.tab == "Map":
                self.state.set_brush(self.state.scenario.board[square])
            elif choices := self._choices(square):
                self.ui.dialogs.menu(Rect(event.pos, (0, 0)), choices)

    def _choices(self, square: Square) -> dict[str, Action]:
        state, plan = self.state, self.state.plan
        choices: dict[str, Action] = {}
        if plan and plan.route and state.tab == "Routes":
            own = state.choice if isinstance(state.choice, OwnRoute) else OwnRoute()
            for name, edited in own.ways_to_enter(square, plan).items():
                choices[name] = partial(state.choose, edited)
        if state.mover:
            choices[f"Make {square} the goal"] = partial(state.set_goal, square)
        return choices
