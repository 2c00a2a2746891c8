"""How a notebook shows an answer."""

from sim.draw import picture
from sim.model.answers import Drawable, Field, Plan

_WIDTH = 760


def png(answer: Drawable) -> bytes:
    assert isinstance(answer, Plan | Field)
    return picture.png(answer, width=_WIDTH)
