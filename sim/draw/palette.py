"""Colours. Those that carry meaning differ in lightness too, and each comes with a shape or a word."""

from pygame import Color

Colour = str  # "#rrggbb" or "#rrggbbaa", which pygame and Pillow both read

BACKDROP = "#12151d"
PANEL = "#1b202c"
RAISED = "#283042"
EDGE = "#3a445a"
INK = "#0c0e14"
WHITE = "#ffffff"
TEXT = "#eef0f5"
MUTED = "#9aa4b8"

MOVER = "#2f8fe8"
ALLY = "#2fae8f"
FOE = "#d6452b"
THREAT = "#e8391d"
GOLD = "#ffd24a"
AMBER = "#ffa94d"
SKY = "#6fd8ff"
VIOLET = "#d9a6ff"
GOOD = "#6fe3c1"
BAD = "#ff7f5c"

# Lightness rises all the way, so the order reads in any kind of colour vision.
_HEAT = ("#2a1048", "#64196b", "#a52c5c", "#d4543f", "#ec913f", "#edcb6c", "#d3f0c8")


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """
    >>> mix("#000000", "#ffffff", 0.2)
    '#333333'
    """
    return "#" + bytes(Color(colour).lerp(other, share))[:3].hex()


def faded(colour: Colour, opacity: float) -> Colour:
    return f"{colour[:7]}{round(opacity * 255):02x}"


def shade(colour: Colour, light: float) -> Colour:
    """Lighter, or for a negative `light` darker."""
    return mix(colour, WHITE if light > 0 else INK, abs(light))


def heat(share: float) -> Colour:
    """From dark at 0 to bright at 1."""
    place = share * (len(_HEAT) - 1)
    below = min(int(place), len(_HEAT) - 2)
    return mix(_HEAT[below], _HEAT[below + 1], place - below)


def odds_colour(chance: float) -> Colour:
    return GOOD if chance >= 0.75 else GOLD if chance >= 0.4 else BAD


def text_colour_on(colour: Colour) -> Colour:
    return INK if Color(colour).grayscale().r > 135 else WHITE
