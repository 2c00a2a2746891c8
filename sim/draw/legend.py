"""The key to a picture, listing only what is in it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pygame import Surface

from sim.board.board import Board
from sim.draw import overlays, trail
from sim.draw.palette import BACKDROP, GOLD, MUTED, VIOLET, heat
from sim.draw.scene import Scene
from sim.draw.sketch import canvas, put
from sim.draw.terrain import describe_wall, draw_walls
from sim.draw.text import label, tag
from sim.draw.textures import FLOOR
from sim.draw.tiles import describe, swatch
from sim.draw.tokens import role_of, snore, token_sprite
from sim.draw.view import View
from sim.search.answers import Field, Plan

ICON = 22
_ROW, _GAP, _TEXT = 28, 16, 13
_MOST_GROUNDS = 32


class Entry(NamedTuple):
    icon: Surface
    text: str


def entries(scene: Scene) -> list[Entry]:
    scenario, on_artwork = scene.scenario, bool(scene.board.artwork)
    found = _field_entries(scene.heat, scene.figure) if scene.heat else []
    if scene.plan:
        found += _route_entries(scene.plan)
    roles = dict.fromkeys(map(role_of, scenario.creatures))
    found += [Entry(token_sprite(role, "", ICON), role) for role in roles]
    if scene.asleep:
        found.append(Entry(snore(ICON * 2), "not yet alerted"))
    if scene.threat_counts.any():
        shading = overlays.threat_edge(ICON) if scene.heat else overlays.threat(ICON, on_artwork=on_artwork)
        found.append(Entry(_on_floor(shading), "threatened"))
    if not scene.heat and scene.threatened_later.any():
        found.append(Entry(_on_floor(overlays.later_threat(ICON, on_artwork)), "threatened later"))
    if (goal := scene.shown_goal) is not None and goal.any():
        found.append(Entry(overlays.goal(ICON, flag=False), "goal"))
    if scene.highlight:
        found.append(Entry(overlays.zone(ICON, VIOLET, tint=0.55), "marked"))
    return found + _board_entries(scene.board)


def _on_floor(sprite: Surface) -> Surface:
    surface = canvas(ICON, ICON)
    surface.fill(FLOOR)
    surface.blit(sprite)
    return surface


def _field_entries(field: Field, figure: overlays.Figure) -> list[Entry]:
    most = int(field.turns.max())
    ends = ("0", "100%") if figure == "odds" else ("0", str(most))
    low, high = (label(end, _TEXT - 1, MUTED) for end in ends)
    scale = canvas(low.width + 108 + high.width, ICON)
    for x in range(100):
        colour = heat(x / 99) if figure == "odds" else overlays.turns_colour(x * (most + 1) // 100, most)
        scale.fill(colour, (low.width + 4 + x, 4, 1, ICON - 8))
    put(scale, low, midleft=(0, ICON / 2))
    put(scale, high, midright=(scale.width, ICON / 2))
    found = [Entry(scale, "arrive unhurt" if figure == "odds" else "turns by the safest route")]
    if figure == "odds":
        found.append(Entry(_on_floor(overlays.certain(ICON)), "certain"))
    if ((field.turns < 0) & field.scenario.board.enterable).any():
        found.append(Entry(_on_floor(overlays.zone(ICON, BACKDROP, 0, 0.55)), "no route ends here"))
    return found


def _route_entries(plan: Plan) -> list[Entry]:
    gaits = {gait for step in plan.steps for gait in trail.gaits_of(step)}
    gaits |= {trail.gait_of_foe(move) for _, move in plan.foe_moves}
    found = [Entry(trail.sample(gait, ICON + 4), gait) for gait in trail.STYLES if gait in gaits]
    if len({step.turn for step in plan.steps}) > 1:
        found.append(Entry(trail.turn_end(plan.steps[0].turn, 44), "turn ends"))
    if plan.foe_moves:
        found.append(Entry(trail.foes_turn(plan.foe_moves[0][0], 44), "foe after that turn"))
    if plan.checks:
        found.append(Entry(tag(plan.checks[0].dc_name, 11, GOLD), "check"))
    if plan.exposures:
        found.append(Entry(trail.warning(44), "harm risked"))
    return found


def _board_entries(board: Board) -> list[Entry]:
    counts = np.bincount(board.kinds.ravel(), minlength=len(board.grounds))
    grounds = [*dict.fromkeys(board.grounds[kind] for kind in np.argsort(-counts, kind="stable") if counts[kind])]
    grounds = [ground for ground in grounds if not (board.artwork and describe(ground) == "floor")]
    found = [Entry(swatch(ground, ICON), describe(ground)) for ground in grounds[:_MOST_GROUNDS]]
    if len(grounds) > _MOST_GROUNDS:
        found.append(Entry(canvas(0, ICON), f"and {len(grounds) - _MOST_GROUNDS} more"))
    for name, wall in {describe_wall(wall): wall for wall in (*board.walls, *board.doors)}.items():
        icon = canvas(ICON + 14, ICON + 6)
        y = 0.8 if name == "open door" else 0.48
        draw_walls(icon, View(0, 0, 30), (replace(wall, line=(0.18, y, 1.02, y)),))
        found.append(Entry(icon, name))
    return found


def placed_entries(scene: Scene, width: int) -> tuple[list[tuple[Surface, int, int]], int]:
    """Each icon and text with its left edge and its middle, and the height of them all."""
    placed, x, y = [], 0, _ROW // 2
    for icon, text in entries(scene):
        words = label(text, _TEXT, MUTED, width=width - icon.width - 6)
        if x and x + icon.width + 6 + words.width > width:
            x, y = 0, y + _ROW
        placed += [(icon, x, y), (words, x + icon.width + 6, y)]
        x += icon.width + 6 + words.width + _GAP
    return placed, y + _ROW // 2


def legend(scene: Scene, width: int) -> Surface:
    placed, height = placed_entries(scene, width)
    surface = canvas(width, height)
    for sprite, left, middle in placed:
        put(surface, sprite, midleft=(left, middle))
    return surface
