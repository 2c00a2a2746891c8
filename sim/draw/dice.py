"""A roll as it lies on the table: a d20, a pair of percentile dice, or cards."""

from functools import lru_cache

import pygame
from pygame import Surface

from sim.chance.die import Die, Roll
from sim.draw.palette import GOLD, INK, Colour, shade, text_colour_on
from sim.draw.sketch import Sketch, canvas, put, regular_polygon, star, translucent
from sim.draw.text import label

_MOST_CARDS = 5


@lru_cache(maxsize=256)
def _die(face: str, size: int, colour: Colour, corners: int) -> Surface:
    sketch = Sketch(size)
    outline = regular_polygon(0.5, 0.5, 0.47, corners)
    sketch.polygon(regular_polygon(0.5, 0.5, 0.5, corners), INK)
    for place, corner in enumerate(outline):
        light = (-0.12, -0.3, -0.42, -0.34, -0.18, 0.1)[place * 6 // corners]
        sketch.polygon([(0.5, 0.5), corner, outline[(place + 1) % corners]], shade(colour, light))
    sketch.polygon(
        regular_polygon(0.5, 0.52, 0.43, 3) if corners == 6 else [(0.5, 0.04), (0.82, 0.6), (0.5, 0.82), (0.18, 0.6)],
        colour,
    )
    surface = sketch.surface()
    put(surface, label(face, round(size * 0.32), text_colour_on(colour), True), center=(size / 2, size * 0.53))
    return surface


@lru_cache(maxsize=128)
def _card(face: str, size: int, rim: Colour) -> Surface:
    """Face down if `face` is empty."""
    sketch = Sketch(size, 0.7, 1)
    sketch.box(0, 0.02, 0.7, 0.96, rim, 0.09)
    sketch.box(0.04, 0.06, 0.61, 0.87, "#f6f1e4" if face else "#37507e", 0.06)
    for x, y in ((0.15, 0.18), (0.55, 0.82)) if face else ((0.35, 0.5),):
        sketch.polygon(star(x, y, 0.07 if face else 0.2, 0.04, 4), INK if face else GOLD)
    surface = sketch.surface()
    put(surface, label(face, round(size * 0.38), INK, True), center=(size * 0.35, size * 0.49))
    return surface


def _row(sprites: list[Surface], gap: int) -> Surface:
    surface = canvas(sum(sprite.width + gap for sprite in sprites) - gap, sprites[0].height)
    surface.fblits((sprite, (place * (sprite.width + gap), 0)) for place, sprite in enumerate(sprites))
    return surface


def percentile_faces(value: int) -> tuple[str, str]:
    """
    >>> percentile_faces(7), percentile_faces(40), percentile_faces(100)
    (('00', '7'), ('40', '0'), ('00', '0'))
    """
    return f"{value // 10 % 10}0", str(value % 10)


def roll_sprite(die: Die, roll: Roll, size: int, colour: Colour, settled: float = 1) -> Surface:
    """The roll; until `settled` reaches 1 the dice still tumble, and the cards turn over."""
    if die.look == "cards":
        return _cards(roll, size, settled)
    value = roll.low if settled >= 1 else (roll.low + 7 * (1 + int(settled * 6))) % die.sides + 1
    faces, corners = (percentile_faces(value), 4) if die.sides == 100 else ((str(value),), 6)
    dice = [_die(face, size, colour, corners) for face in faces]
    return _row([_turned(each, 300 * (1 - settled) ** 2) for each in dice] if settled < 1 else dice, 0)


def _turned(sprite: Surface, degrees: float) -> Surface:
    surface = canvas(*sprite.size)
    put(surface, pygame.transform.rotozoom(sprite, degrees, 1), center=sprite.get_rect().center)
    return surface


def _cards(roll: Roll, size: int, settled: float) -> Surface:
    others = list(roll.shown)
    if roll.low in others:
        others.remove(roll.low)
    up = settled >= 0.6
    cards = [translucent(_card(str(card) * up, size, INK), 0.55 if up else 1) for card in others[: _MOST_CARDS - 1]]
    cards.append(_card(str(roll.low) * up, size, GOLD if up and others else INK))
    if settled < 1:
        narrow = max(2, round(cards[0].width * abs(settled - 0.6) / (0.4 if up else 0.6)))
        for place, card in enumerate(cards):
            cards[place] = canvas(*card.size)
            put(cards[place], pygame.transform.smoothscale(card, (narrow, size)), center=card.get_rect().center)
    return _row(cards, 2)
