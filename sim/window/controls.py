"""The keyboard, the mouse on the map, and the help that lists what they do."""

from contextlib import suppress
from functools import partial
from typing import get_args

import pygame
from pygame import Rect, Vector2

from sim.board.square import Square
from sim.errors import BadInput
from sim.window import creature_card
from sim.window.panel import Action
from sim.window.state import gestures
from sim.window.state.own_route import OwnRoute
from sim.window.state.window_state import Overlay, WindowState
from sim.window.tabs import turn_menu
from sim.window.ui import Ui

_PAN = 80  # pixels
_CLICK_SLACK = 5  # pixels that a press can move and still be a click

HELP = {
    "On the map": (
        ("Hover", "the best route to a square, a foe's threat, or how a DC adds up"),
        ("Click a creature", "what the mover can do this turn; under Creatures, edit it"),
        ("Click", "add or remove a waypoint (Backspace undoes it); open a door"),
        ("Drag", "move a creature, or the goal: onto a foe to attack, an ally to reach"),
        ("Right-click", "end a turn here, or tumble; under Map, pick up this ground"),
        ("Wheel, + and −", "zoom; 0 fits the whole map"),
        ("Right-drag, arrows", "pan"),
        ("1, 2, 3", "show threat, odds or turns"),
    ),
    "An attempt": (
        ("Space", "play or pause"),
        ("Full stop, comma", "step on, step back"),
        ("[ and ], F11", "slower, faster; open or close the players' screen"),
        ("R", "roll a new attempt"),
        ("Enter", "follow the route at the Table; there, go on to the next roll"),
        ("Esc", "stop playing, put the tool down, or drop your own route"),
    ),
    "Editing": (
        ("Ctrl+Z, Ctrl+Y", "undo, redo"),
        ("Ctrl+V", "paste a stat block; or drop its file on the window"),
        ("Delete", "remove the selected creature"),
        ("Tab, Enter", "take what you typed; Tab goes on to the next line; Esc drops it"),
        ("Ctrl+N, Ctrl+O", "new, open; or drop a file on the window"),
        ("Ctrl+S, Ctrl+Shift+S", "save, save as"),
        ("Ctrl+Q", "quit"),
        ("F1 or H", "this help"),
    ),
}


def key_action(ui: Ui, event: pygame.Event, typing: bool) -> Action | None:
    """While a line is being typed in, it gets all keys but those for files."""
    state, files, camera = ui.state, ui.files, ui.map.camera
    shift = event.mod & pygame.KMOD_SHIFT
    keys: dict[int, Action]
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
        keys = {
            pygame.K_z: state.redo if shift else state.undo,
            pygame.K_y: state.redo,
            pygame.K_n: partial(files.open, None),
            pygame.K_o: files.browse,
            pygame.K_s: files.save_as if shift else files.save,
            pygame.K_q: files.quit,
        }
        return partial(creature_card.paste, ui) if event.key == pygame.K_v and not typing else keys.get(event.key)
    keys = {
        pygame.K_SPACE: state.play_or_pause,
        pygame.K_PERIOD: state.step,
        pygame.K_COMMA: state.step_back,
        pygame.K_r: partial(state.play, reroll=True),
        **dict.fromkeys((pygame.K_RETURN, pygame.K_KP_ENTER), partial(_enter, state)),
        pygame.K_ESCAPE: partial(_escape, state),
        pygame.K_BACKSPACE: partial(_undo_waypoint, state),
        pygame.K_DELETE: state.remove_selected,
        **dict.fromkeys((pygame.K_F1, pygame.K_h), partial(ui.dialogs.help, HELP)),
        **dict.fromkeys(
            (pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS), partial(camera.zoom, 1, camera.area.center)
        ),
        **dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), partial(camera.zoom, -1, camera.area.center)),
        pygame.K_LEFTBRACKET: partial(ui.speed.change, -1),
        pygame.K_RIGHTBRACKET: partial(ui.speed.change, 1),
        pygame.K_0: camera.fit,
        pygame.K_LEFT: partial(camera.pan, _PAN, 0),
        pygame.K_RIGHT: partial(camera.pan, -_PAN, 0),
        pygame.K_UP: partial(camera.pan, 0, _PAN),
        pygame.K_DOWN: partial(camera.pan, 0, -_PAN),
        **{pygame.K_1 + place: partial(state.set_overlay, overlay) for place, overlay in enumerate(get_args(Overlay))},
    }
    return None if typing else keys.get(event.key)


def _enter(state: WindowState) -> None:
    if state.tab == "Routes" or state.menu_about:
        gestures.follow(state)
    else:
        state.go_on()


def _escape(state: WindowState) -> None:
    if state.menu_about and not (state.notice.text or state.playback):
        gestures.close_menu(state)
    else:
        state.cancel()


def _undo_waypoint(state: WindowState) -> None:
    if state.tab == "Routes" and isinstance(state.choice, OwnRoute):
        state.choose(state.choice.earlier)


class Mouse:
    """The left button works the tool, the others pan, and the wheel zooms."""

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
        is_click = Vector2(event.pos).distance_to(self._pressed or event.pos) <= _CLICK_SLACK
        if self.gesture and self.state.tool.across and is_click:
            self.gesture.drag(self.gesture.start)
        elif self.gesture and not self.gesture.pans:
            with suppress(BadInput):  # a dragged creature waits at the last place where it could stand
                self.gesture.drag(self.camera.view.in_squares(event.pos))
        elif self._panned or not is_click:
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
        own, who = state.own_route, state.creature_at(square)
        creature = who and who.within(state.scenario)
        if state.mover and state.tab == "Routes" and not state.menu_about:
            if state.scenario.board.can_enter(square) and square != state.mover.at:
                name = f"{'✓ ' * (square in own.stops)}End a turn on {square}"
                choices[name] = partial(state.choose, own.toggling_stop(square, plan))
            for name, edited in own.ways_to_enter(square, plan).items() if plan else ():
                choices[name] = partial(state.choose, edited)
        if state.mover:
            goal = gestures.goal_at(state, square)
            choices[f"Goal: {goal}" if goal.verb else f"Make {square} the goal"] = partial(state.set_goal, goal)
            if creature is state.mover:
                choices["Goal: get away"] = partial(state.set_goal, "away")
        if who and creature:
            choices[f"Edit {creature.name}"] = partial(turn_menu.edit, state, who)
        return choices
