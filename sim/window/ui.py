"""What buttons, keys and the mouse can act on."""

from typing import NamedTuple

from sim.window.dialogs import Dialogs
from sim.window.file_commands import FileCommands
from sim.window.map_view import MapView
from sim.window.players_window import PlayersWindow
from sim.window.state.playback import Speed
from sim.window.state.window_state import WindowState


class Ui(NamedTuple):
    state: WindowState
    dialogs: Dialogs
    files: FileCommands
    map: MapView
    players: PlayersWindow
    speed: Speed
