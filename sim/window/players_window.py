"""The players' screen as a window of its own: full screen on a second display, or else over the GM's window."""

import time
from collections.abc import Callable
from functools import partial

import pygame

from sim.window.players_screen import Follower, PlayersScreen
from sim.window.state.playback import Speed
from sim.window.state.window_state import WindowState

_HINT = "F11 closes this · Space plays · Enter goes on · [ ] speed · + − zoom · W whole map"
_HINT_SECONDS = 3


class PlayersWindow:
    def __init__(self, state: WindowState, speed: Speed) -> None:
        self.screen, self._speed = PlayersScreen(state), speed
        self.window: pygame.Window | None = None
        self.covers_gm = False
        self._hint, self._hint_until = "", 0.0

    def toggle(self) -> None:
        self.close() if self.window else self._open()

    def close(self) -> None:
        if self.window:
            self.window.destroy()
        self.window, self.covers_gm = None, False

    def _open(self) -> None:
        sizes = pygame.display.get_desktop_sizes()
        # The first display's corner is the origin of them all.
        gm_is_on_first = (
            pygame.Rect((0, 0), sizes[0]).inflate(40, 40).collidepoint(pygame.display.get_window_position())
        )
        display = int(len(sizes) > 1 and gm_is_on_first)
        place = pygame.WINDOWPOS_CENTERED | display
        self.window = pygame.Window("tumblegrid: players", sizes[display], (place, place), fullscreen_desktop=True)
        self.screen.camera, self.covers_gm = Follower(), len(sizes) == 1
        self.say(_HINT)

    def say(self, hint: str) -> None:
        self._hint, self._hint_until = hint, time.monotonic() + _HINT_SECONDS

    @property
    def is_changing(self) -> bool:
        """Whether it needs frames though nothing happens in the fight."""
        hint_is_over = bool(self._hint) and time.monotonic() > self._hint_until
        return bool(self.window) and (self.screen.camera.moving or hint_is_over)

    @property
    def is_in_front(self) -> bool:
        """Of the GM's window, which then need not be drawn."""
        return self.window is not None and self.covers_gm and self.window.focused

    def takes(self, event: pygame.Event, is_asking: bool) -> bool:
        """Act on an event that is for this window. Other keys go on to the GM's, unless it has a question open."""
        if event.type == pygame.KEYUP and event.key == pygame.K_F11:  # a key that is held repeats its KEYDOWN
            self.toggle()
            return True
        if not self.window or getattr(event, "window", None) is not self.window:
            return False
        if event.type == pygame.WINDOWCLOSE:
            self.close()
        elif event.type == pygame.MOUSEWHEEL:
            self.screen.camera.zoom_by(event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self.say(_HINT)
        elif event.type == pygame.KEYDOWN:
            return self._takes_key(event) or is_asking
        # All that can be typed here is a roll.
        is_digit = event.type == pygame.TEXTINPUT and event.text.isdigit()
        return is_asking or not (is_digit or event.type == pygame.KEYUP)

    def _takes_key(self, event: pygame.Event) -> bool:
        camera = self.screen.camera
        keys: dict[int, Callable[[], object]] = {
            **dict.fromkeys((pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS), partial(camera.zoom_by, 1)),
            **dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), partial(camera.zoom_by, -1)),
            **dict.fromkeys((pygame.K_F1, pygame.K_h, pygame.K_ESCAPE), partial(self.say, _HINT)),
            pygame.K_LEFTBRACKET: partial(self._change_speed, -1),
            pygame.K_RIGHTBRACKET: partial(self._change_speed, 1),
            pygame.K_w: camera.toggle_whole,
        }
        if action := keys.get(event.key):
            action()
        return bool(action) and event.key != pygame.K_ESCAPE  # which also stops an animation

    def _change_speed(self, notches: int) -> None:
        self._speed.change(notches)
        self.say(f"Speed {self._speed.factor:g}×")

    def draw(self, seconds: float, typed: str, is_asking: bool) -> None:
        """A message or question of the GM's window could name what is hidden, so only its presence is told."""
        if not self.window:
            return
        if time.monotonic() > self._hint_until:
            self._hint = ""
        waits = self.covers_gm and (is_asking or self.screen.state.notice.bad)
        hint = "There is a message in the GM's window: F11" if waits else self._hint
        self.screen.draw(self.window.get_surface(), seconds, typed, hint)
        self.window.flip()
