"""Creatures: a round blue mover, eight-sided red foes and square green allies."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import pygame
from pygame import Rect, Surface, Vector2

from sim.briefing.initials import initials
from sim.draw import palette
from sim.draw.palette import INK, SKY, WHITE, Colour, faded, shade
from sim.draw.scaling import scalable, text_size
from sim.draw.sketch import Sketch, canvas, decoded, put, regular_polygon, translucent
from sim.draw.text import label, outlined, tag
from sim.draw.view import View
from sim.model.creatures import Ally, Creature, Foe, Mover, Picture
from sim.model.scenario import Scenario
from sim.model.state import ASLEEP

Role = Literal["mover", "foe", "ally"]
COLOURS: dict[Role, Colour] = {"mover": palette.MOVER, "foe": palette.FOE, "ally": palette.ALLY}
_SMALL_SIZES = {"fine": 0.5, "diminutive": 0.6, "tiny": 0.7, "small": 0.86}  # share of a square
_MIN_CELL_FOR_NAMES = 30  # pixels to a square
_MIN_CELL_FOR_SNORES = 14
_MIN_SIZE_FOR_PICTURES = 24  # below which letters say more
_PICTURE_PIXELS = 512  # kept of a picture's longer side
_DEEPEST_STACK = 3
LYING = 70  # degrees
_ASLEEP_TINT = "#9aa8d8"


class Token(NamedTuple):
    """A creature as it stands in one picture. `x` and `y` are its top-left corner, in squares."""

    creature: Creature
    x: float
    y: float
    posture: str = "standing"
    scale: float = 1
    spin: float = 0  # degrees
    opacity: float = 1
    named: bool = True
    lift: float = 0  # from 0 on the ground to 1 in flight
    swims: bool = False
    stacked: int = 1  # how many movers start on this square

    @classmethod
    def of(cls, creature: Creature) -> "Token":
        posture = str(creature.stance) if isinstance(creature, Mover) else "standing"
        return cls(creature, creature.at.column, creature.at.row, posture)

    def centre(self, view: View) -> Vector2:
        return view.point(self.x + self.creature.side / 2, self.y + self.creature.side / 2)


def role_of(creature: Creature) -> Role:
    return "foe" if isinstance(creature, Foe) else "ally" if isinstance(creature, Ally) else "mover"


def letters_of(scenario: Scenario) -> dict[str, str]:
    return initials(tuple(creature.name for creature in scenario.creatures))


def face_of(scenario: Scenario, name: str, size: int) -> Surface:
    """A creature's token, for a panel or a caption."""
    creature = next(each for each in scenario.creatures if each.name == name)
    return token_sprite(role_of(creature), letters_of(scenario)[name], size, creature.picture)


def _shape(sketch: Sketch, role: Role, radius: float, fill: Colour, y: float = 0.48) -> None:
    if role == "mover":
        sketch.disc(0.5, y, radius, fill)
    elif role == "foe":
        sketch.polygon(regular_polygon(0.5, y, radius * 1.07, 8, 0.5), fill)
    else:
        sketch.box(0.5 - radius * 0.94, y - radius * 0.94, radius * 1.88, radius * 1.88, fill, radius * 0.4)


@lru_cache(maxsize=512)
@scalable("size")
def token_sprite(role: Role, letters: str, size: int, picture: Picture | None = None) -> Surface:
    """With a picture, the rim still tells the side, and the letters move to the top."""
    sketch, colour = Sketch(size), COLOURS[role]
    _shape(sketch, role, 0.43, faded(INK, 0.55), 0.54)
    sketch.blur(0.025)
    _shape(sketch, role, 0.425, INK)
    _shape(sketch, role, 0.395, shade(colour, 0.55 if role == "foe" else 0.9))
    _shape(sketch, role, 0.355, shade(colour, -0.35))
    _shape(sketch, role, 0.325, colour, 0.46)
    if picture and picture.contents and size >= _MIN_SIZE_FOR_PICTURES:
        _shape(sketch, role, 0.38, colour)
        surface = sketch.surface()
        surface.blit(_cut_out(picture, role, size))
        put(surface, tag(letters, max(8, round(size * 0.17)), colour), topleft=(0, 0))
        return surface
    surface = sketch.surface()
    if size >= 12 and letters:
        height = round(size * (0.42, 0.35, 0.28, 0.21)[min(4, len(letters)) - 1])
        put(surface, label(letters, height, WHITE, True), center=(size / 2, size * 0.455))
    return surface


@lru_cache(maxsize=256)
def _middle_of(picture: Picture) -> Surface:
    whole = decoded(picture.contents, _PICTURE_PIXELS, picture.name)
    side = min(whole.size)
    return whole.subsurface(Rect(0, 0, side, side).move_to(center=whole.get_rect().center))


def _cut_out(picture: Picture, role: Role, size: int) -> Surface:
    mask, surface, across = Sketch(size), canvas(size, size), round(size * 0.7)
    _shape(mask, role, 0.335, WHITE)
    put(surface, pygame.transform.smoothscale(_middle_of(picture), (across, across)), center=(size / 2, size * 0.48))
    surface.blit(mask.surface(), special_flags=pygame.BLEND_RGBA_MULT)
    return surface


def draw_tokens(surface: Surface, view: View, tokens: Sequence[Token], letters: Mapping[str, str]) -> None:
    """Later tokens lie on top."""
    sight = surface.get_clip().inflate(6 * view.cell, 6 * view.cell)
    tokens = [token for token in tokens if sight.collidepoint(token.centre(view))]
    for token in tokens:
        sprite, across = _sprite(token, letters[token.creature.name], view.cell), view.cell * token.creature.side
        centre = token.centre(view)
        if token.swims or token.lift:
            put(surface, (_ripples if token.swims else _shadow)(across), center=centre)
        for depth in range(min(token.stacked, _DEEPEST_STACK), 1, -1):
            below = token_sprite(role_of(token.creature), "", _size(token, view.cell))
            put(surface, below, center=centre - Vector2(0.1, 0.07) * (depth - 1) * view.cell)
        put(surface, sprite, center=centre - Vector2(0.1, 0.34) * token.lift * view.cell)
        if view.cell >= _MIN_CELL_FOR_SNORES and (token.posture == ASLEEP or token.stacked > 1):
            count = tag(f"×{token.stacked}", text_size(view.cell, 0.2, 9, 14), shade(palette.MOVER, 0.8))
            put(surface, count if token.stacked > 1 else snore(view.cell), center=centre + Vector2(0.3, -0.36) * across)
    if view.cell >= _MIN_CELL_FOR_NAMES:
        for token in tokens:
            if token.named and token.scale * token.creature.side > 0.9:
                _draw_name(surface, view, token, tokens)


@lru_cache(maxsize=8)
def _ripples(size: int) -> Surface:
    sketch = Sketch(size * 1.3)
    for radius, opacity in ((0.49, 0.45), (0.46, 0), (0.41, 0.85), (0.375, 0)):
        sketch.disc(0.5, 0.5, radius, faded(WHITE, opacity))
    return sketch.surface()


@lru_cache(maxsize=8)
def _shadow(size: int) -> Surface:
    sketch = Sketch(size)
    sketch.disc(0.5, 0.66, 0.34, faded(INK, 0.55), 0.5)
    sketch.blur(0.04)
    return sketch.surface()


@lru_cache(maxsize=8)
def _bonds(size: int) -> Surface:
    sketch = Sketch(size)
    for colour, width in ((INK, 0.09), ("#f0e6c8", 0.05)):
        for left, right in ((0.2, 0.34), (0.7, 0.56), (0.62, 0.78)):
            sketch.line([(0.1, left), (0.9, right)], colour, width)
    return sketch.surface()


@lru_cache(maxsize=16)
def snore(cell: int) -> Surface:
    small, large = (outlined("z", text_size(cell, share, 9, round(64 * share)), SKY) for share in (0.26, 0.38))
    surface = canvas(small.width + large.width - 2, large.height + small.height // 4)
    put(surface, small, bottomleft=(0, surface.height))
    put(surface, large, topright=(surface.width, 0))
    return surface


def _size(token: Token, cell: int) -> int:
    creature = token.creature
    return max(
        12 if role_of(creature) == "mover" else 7,
        round(cell * creature.side * _SMALL_SIZES.get(creature.size, 1) * token.scale),
    )


def _sprite(token: Token, letters: str, cell: int) -> Surface:
    creature, size = token.creature, _size(token, cell)
    sprite = token_sprite(role_of(creature), letters, size, creature.picture)
    if token.posture == ASLEEP:
        sprite = pygame.transform.rotozoom(sprite, 24, 1)
        sprite.fill(_ASLEEP_TINT, special_flags=pygame.BLEND_RGB_MULT)
    if token.posture == "bound":
        sprite = sprite.copy()
        sprite.blit(_bonds(size))
    if spin := token.spin or LYING * (token.posture in ("prone", "downed")):
        sprite = pygame.transform.rotozoom(sprite, -spin, 1)
    opacity = token.opacity * (0.7 if isinstance(creature, Foe) and not creature.threatens else 1)
    return sprite if opacity == 1 else translucent(sprite, opacity)


def _draw_name(surface: Surface, view: View, token: Token, tokens: Sequence[Token]) -> None:
    side = token.creature.side
    crowded = any(
        abs(other.y + other.creature.side - token.y - side) < 0.5
        and abs(other.centre(view).x - token.centre(view).x) < ((side + other.creature.side) / 2 + 1) * view.cell
        for other in tokens
        if other is not token
    )
    name = token.creature.name + f" ({token.posture})" * (token.posture not in ("standing", ASLEEP))
    size, width = text_size(view.cell, 0.21, 9, 14), view.cell * (side + 1 - crowded) - 9
    sprite = tag(name, size, shade(COLOURS[role_of(token.creature)], -0.68), INK, width)
    place = token.centre(view) + Vector2(0, side * min(token.scale, 1) / 2 - 0.07) * view.cell
    put(surface, sprite if token.opacity == 1 else translucent(sprite, token.opacity), center=place)
