"""The keyboard, and the help that lists it."""

from functools import partial
from typing import get_args

import pygame

from sim.window.panel import Action
from sim.window.state.window_state import Overlay
from sim.window.ui import Ui

_PAN = 80  # pixels

HELP = {
    "On the map": (
        ("Hover", "the best route to a square, a foe's threat, or how a DC adds up"),
        ("Click", "add or remove a waypoint; edit a creature; open a door"),
        ("Drag", "move a creature or the goal"),
        ("Right-click", "walk or tumble this step; under Map, pick up this ground"),
        ("Wheel, + and −", "zoom; 0 fits the whole map"),
        ("Right-drag, arrows", "pan"),
        ("1, 2, 3", "show threat, odds or turns"),
    ),
    "An attempt": (
        ("Space", "play or pause"),
        ("Full stop, comma", "step on, step back"),
        ("R", "roll a new attempt"),
        ("Enter", "under Table, go on to the next roll"),
        ("Esc", "stop playing, put the tool down, or drop your own route"),
    ),
    "Editing": (
        ("Ctrl+Z, Ctrl+Y", "undo, redo"),
        ("Delete", "remove the selected creature"),
        ("Tab, Enter", "take what you typed; Tab goes on to the next line; Esc drops it"),
        ("Ctrl+N, Ctrl+O", "new, open; or drop a file on the window"),
        ("Ctrl+S, Ctrl+Shift+S", "save, save as"),
        ("Ctrl+Q", "quit"),
        ("F1 or H", "this help"),
    ),
}


def action_of(ui: Ui, event: pygame.Event, typing: bool) -> Action | None:
    """While a line is being typed in, it gets all keys but those for files."""
    state, files, camera = ui.state, ui.files, ui.map.camera
    shift = event.mod & pygame.KMOD_SHIFT
    keys: dict[int, Action]
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
        keys = {
            pygame.K_z: state.editor.redo if shift else state.editor.undo,
            pygame.K_y: state.editor.redo,
            pygame.K_n: partial(files.open, None),
            pygame.K_o: files.browse,
            pygame.K_s: files.save_as if shift else files.save,
            pygame.K_q: files.quit,
        }
        return keys.get(event.key)
    keys = {
        pygame.K_SPACE: state.play_or_pause,
        pygame.K_PERIOD: state.step,
        pygame.K_COMMA: state.step_back,
        pygame.K_r: partial(state.play, reroll=True),
        **dict.fromkeys((pygame.K_RETURN, pygame.K_KP_ENTER), state.go_on),
        pygame.K_ESCAPE: state.cancel,
        pygame.K_DELETE: state.remove_selected,
        **dict.fromkeys((pygame.K_F1, pygame.K_h), partial(ui.dialogs.help, HELP)),
        **dict.fromkeys(
            (pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS), partial(camera.zoom, 1, camera.area.center)
        ),
        **dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), partial(camera.zoom, -1, camera.area.center)),
        pygame.K_0: camera.fit,
        pygame.K_LEFT: partial(camera.pan, _PAN, 0),
        pygame.K_RIGHT: partial(camera.pan, -_PAN, 0),
        pygame.K_UP: partial(camera.pan, 0, _PAN),
        pygame.K_DOWN: partial(camera.pan, 0, -_PAN),
        **{pygame.K_1 + place: partial(state.set_overlay, overlay) for place, overlay in enumerate(get_args(Overlay))},
    }
    return None if typing else keys.get(event.key)
