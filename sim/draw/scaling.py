"""Sprites for a large screen. Layouts are measured at the usual size, and what they show is drawn again, larger."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, NamedTuple, ParamSpec
from weakref import WeakKeyDictionary

import pygame
from pygame import Rect, Surface

Arguments = ParamSpec("Arguments")
_REDRAWS: WeakKeyDictionary[Surface, Callable[[float], Surface]] = WeakKeyDictionary()
_ENLARGED: WeakKeyDictionary[Surface, Surface] = WeakKeyDictionary()


def _times(length: Any, scale: float) -> Any:
    return tuple(round(each * scale) for each in length) if isinstance(length, tuple) else round(length * scale)


def scalable(*lengths: str) -> Callable[[Callable[Arguments, Surface]], Callable[Arguments, Surface]]:
    """Lets `enlarged` draw a function's sprites sharp. `lengths` names its parameters that are in pixels."""

    def decorate(draw: Callable[Arguments, Surface]) -> Callable[Arguments, Surface]:
        @wraps(draw)
        def remembering(*args: Arguments.args, **keywords: Arguments.kwargs) -> Surface:
            def redraw(scale: float) -> Surface:
                call = signature(draw).bind(*args, **keywords)
                call.apply_defaults()
                call.arguments.update({name: _times(call.arguments[name], scale) for name in lengths})
                return draw(*call.args, **call.kwargs)

            _REDRAWS[sprite := draw(*args, **keywords)] = redraw
            return sprite

        return remembering

    return decorate


def enlarged(sprite: Surface, scale: float) -> Surface:
    """Exactly `scale` times as large, though the width of text is not quite in step with its size."""
    if scale == 1:
        return sprite
    size = _times(sprite.size, scale)
    if sprite not in _ENLARGED or _ENLARGED[sprite].size != size:
        sharp = _REDRAWS[sprite](scale) if sprite in _REDRAWS else sprite
        _ENLARGED[sprite] = pygame.transform.smoothscale(sharp, size) if all(sharp.size) else Surface(size)
    return _ENLARGED[sprite]


def scaled(place: Rect, scale: float) -> Rect:
    """Places that touch still do.

    >>> scaled(Rect(1, 1, 1, 1), 1.25), scaled(Rect(2, 1, 2, 1), 1.25)
    (Rect(1, 1, 1, 1), Rect(2, 1, 3, 1))
    """
    left, top, right, bottom = _times((*place.topleft, *place.bottomright), scale)
    return Rect(left, top, right - left, bottom - top)


class Sheet(NamedTuple):
    """A surface that is drawn on in the measures of the usual size."""

    surface: Surface
    scale: float

    def put(self, sprite: Surface, **anchor: tuple[float, float]) -> Rect:
        place = sprite.get_rect(**anchor)
        self.surface.blit(enlarged(sprite, self.scale), scaled(place, self.scale))
        return place

    def fill(self, colour: str, place: Rect) -> None:
        self.surface.fill(colour, scaled(place, self.scale))


def text_size(cell: int, share: float, least: int, most: int) -> int:
    """For text on a map: a share of a square, within bounds that rise once squares are larger than usual."""
    return max(least, min(round(cell * share), round(most * max(1, cell / 72))))
