"""Working the window without a display."""

import time

import pygame

from sim.board.square import Square
from sim.window.state import gestures


def settle(state):
    """Wait for every search that has been asked for."""
    state.wait_for_odds(120)
    while state.answers.busy:
        time.sleep(0.002)
    return state.plan


def middle(name):
    square = Square.parse(name)
    return square.column + 0.5, square.row + 0.5


def stroke(state, start, *points):
    """Button, drag and release, through squares or points."""
    start, *points = (middle(each) if isinstance(each, str) else each for each in (start, *points))
    gesture = gestures.begin(state, start)
    for point in (start, *points):
        gesture.drag(point)
    gesture.release()


def run_until(app, condition):
    """With no input at all."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, app.state.notice.text
        time.sleep(0.01)
        app.tick()


def send(app, kind, **details):
    """Widgets answer with events of their own, which take further passes of the loop."""
    pygame.event.post(pygame.Event(kind, **details))
    for _ in range(3):
        app.tick()


def click(app, at, button=pygame.BUTTON_LEFT):
    pygame.mouse.set_pos(at)
    send(app, pygame.MOUSEMOTION, pos=at, rel=(0, 0), buttons=(0, 0, 0))
    send(app, pygame.MOUSEBUTTONDOWN, pos=at, button=button)
    send(app, pygame.MOUSEBUTTONUP, pos=at, button=button)


def drag(app, start, *pixels, release=True):
    send(app, pygame.MOUSEMOTION, pos=start, rel=(0, 0), buttons=(0, 0, 0))
    send(app, pygame.MOUSEBUTTONDOWN, pos=start, button=pygame.BUTTON_LEFT)
    for at in pixels:
        send(app, pygame.MOUSEMOTION, pos=at, rel=(0, 0), buttons=(1, 0, 0))
    if release:
        send(app, pygame.MOUSEBUTTONUP, pos=pixels[-1], button=pygame.BUTTON_LEFT)


def pick(app, square, text):
    """From the menu of a right-click."""
    click(app, pixel(app, square), pygame.BUTTON_RIGHT)
    (item,) = (each for each in app.dialogs._parts[-1].item_list if each["text"] == text)
    click(app, item["button_element"].rect.center)


def pixel(app, name):
    return tuple(map(int, app.map.camera.view.centre(Square.parse(name))))


def key(app, code, mod=0):
    send(app, pygame.KEYDOWN, key=code, mod=mod, unicode="")


def panel_with(app, name):
    return next(panel for panel in (app.dialogs.panel, *app.layout.panels) if panel and name in panel.widgets)


def press(app, name):
    click(app, panel_with(app, name).place_of(name).center)


def edit(app, square):
    """Open the form of whoever stands there."""
    click(app, pixel(app, square))
    if app.state.menu_about:
        press(app, "Edit")


def half_type(app, name, text):
    press(app, name)
    key(app, pygame.K_a, pygame.KMOD_CTRL)
    send(app, pygame.TEXTINPUT, text=text)


def type_in(app, name, text):
    half_type(app, name, text)
    key(app, pygame.K_RETURN)
