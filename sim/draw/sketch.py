"""Smooth shapes: small sprites drawn large and shrunk, and a few that go straight onto a surface."""

import io
import math
from collections.abc import Iterable
from functools import lru_cache

import pygame
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from pygame import Rect, Surface, Vector2

from sim.draw.palette import Colour
from sim.draw.scaling import scalable
from sim.errors import BadInput

Point = tuple[float, float]


class Sketch:
    """A sprite, measured in units of `unit` pixels. On a background colours blend; without one they replace."""

    def __init__(self, unit: float, width: float = 1, height: float = 1, background: Colour | None = None) -> None:
        self._detail = 4 if unit * max(width, height) < 160 else 2
        self._scale = unit * self._detail
        size = max(1, round(unit * width)) * self._detail, max(1, round(unit * height)) * self._detail
        self._image = Image.new("RGB" if background else "RGBA", size, background or 0)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def _scaled(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]

    def polygon(self, points: Iterable[Point], colour: Colour) -> None:
        self._draw.polygon(self._scaled(points), colour)

    def line(self, points: Iterable[Point], colour: Colour, width: float) -> None:
        """A line with round ends and bends."""
        points = list(points)
        self._draw.line(self._scaled(points), colour, max(1, round(width * self._scale)))
        for x, y in points:
            self.disc(x, y, max(0, width / 2 - 1.25 / self._scale), colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour, flattened: float = 1) -> None:
        corners = (x - radius, y - radius * flattened), (x + radius, y + radius * flattened)
        self._draw.ellipse(self._scaled(corners), colour)

    def box(self, x: float, y: float, width: float, height: float, colour: Colour, radius: float = 0) -> None:
        corners = self._scaled([(x, y), (x + width, y + height)])
        self._draw.rounded_rectangle(corners, int(radius * self._scale), colour)

    def blur(self, radius: float) -> None:
        """Soften all that is drawn so far."""
        self._image.paste(self._image.filter(ImageFilter.BoxBlur(radius * self._scale)))

    def surface(self) -> Surface:
        image = self._image.reduce(self._detail).convert("RGBA")
        return pygame.image.frombytes(image.tobytes("raw", "BGRA"), image.size, "BGRA")


def regular_polygon(x: float, y: float, radius: float, corners: int, turned: float = 0) -> list[Point]:
    """Its corners: the first is at the top, unless it is `turned` by a share of a side."""
    angles = [math.tau * (corner + turned) / corners for corner in range(corners)]
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]


def star(x: float, y: float, outer: float, inner: float, rays: int) -> list[Point]:
    pairs = zip(regular_polygon(x, y, outer, rays), regular_polygon(x, y, inner, rays, 0.5), strict=True)
    return [point for pair in pairs for point in pair]


def stroke(surface: Surface, start: Vector2, end: Vector2, colour: Colour, width: float) -> None:
    """A smooth, opaque line with round ends."""
    if width <= 1.5:
        pygame.draw.aaline(surface, colour, start, end)
        return
    if start != end:
        across = (end - start).normalize().rotate(90) * (width - 1) / 2
        corners = [start + across, end + across, end - across, start - across]
        pygame.draw.aalines(surface, colour, True, corners)
        pygame.draw.polygon(surface, colour, [round(corner) for corner in corners])
    for tip in (start, end):
        pygame.draw.aacircle(surface, colour, round(tip), int(width / 2))


@lru_cache(maxsize=256)
@scalable("size", "radius")
def rounded_box(size: tuple[int, int], colour: Colour, radius: int = 8, border: Colour | None = None) -> Surface:
    width, height = size
    sketch = Sketch(1, width, height)
    sketch.box(0, 0, width, height, border or colour, radius)
    if border and min(size) > 2:
        sketch.box(1, 1, width - 2.3, height - 2.3, colour, radius - 1)
    return sketch.surface()


def put(surface: Surface, sprite: Surface, **anchor: Point | Vector2) -> Rect:
    """Draw a sprite by one of a Rect's anchors, as in `center=(5, 5)`, and give its place."""
    place = sprite.get_rect(**{name: round(Vector2(point)) for name, point in anchor.items()})
    surface.blit(sprite, place)
    return place


def decoded(picture: bytes, longest: int, name: str) -> Surface:
    """A picture file, upright, and shrunk to at most `longest` pixels a side."""
    try:
        image = Image.open(io.BytesIO(picture))
        image.thumbnail((longest, longest), reducing_gap=1)
        ImageOps.exif_transpose(image, in_place=True)
        return pygame.image.frombytes(image.convert("RGBA").tobytes("raw", "BGRA"), image.size, "BGRA")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise BadInput(f"{name} cannot be read; export it again as PNG, JPEG or WebP") from error


def canvas(width: float, height: float) -> Surface:
    """A transparent surface."""
    return Surface((math.ceil(width), math.ceil(height)), pygame.SRCALPHA)


def translucent(sprite: Surface, opacity: float) -> Surface:
    copy = sprite.copy()
    copy.set_alpha(round(255 * opacity))
    return copy
