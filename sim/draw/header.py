"""The words above a picture: what it is, and the odds."""

from pygame import Surface

from sim.briefing import unproven
from sim.briefing.field import heading
from sim.briefing.summary import big_figure, figures, subtitle
from sim.draw.palette import MUTED, TEXT, odds_colour
from sim.draw.scene import Scene
from sim.draw.sketch import canvas, put
from sim.draw.text import label, wrapped
from sim.wording import sentence


def _subtitle(scene: Scene) -> str:
    if scene.plan:
        return f"{scene.plan.mover} · {subtitle(scene.plan)}"
    if scene.heat:
        return heading(scene.heat, scene.figure)
    return f"{scene.scenario.board.width} × {scene.scenario.board.height} squares"


def header(scene: Scene, width: int, about: str = "") -> Surface:
    figure, caption = big_figure(scene.plan) if scene.plan else ("", "")
    colour = odds_colour(figures(scene.plan).unhurt) if scene.plan else TEXT
    warning = unproven.in_field(scene.heat) if scene.heat else ""
    big, small = label(figure, 34, colour, True), label(caption, 13, MUTED)
    room = width - max(big.width, small.width) - 16
    lines = wrapped(f"{about or _subtitle(scene)}\n{warning}", 14, room)[:5]
    surface = canvas(width, 40 + 19 * len(lines))
    title = scene.scenario.title or sentence(scene.scenario.name.replace("_", " "))
    surface.blit(label(title, 24, TEXT, True, room))
    for place, line in enumerate(lines):
        surface.blit(label(line, 14, MUTED), (0, 35 + 19 * place))
    put(surface, big, topright=(width, -7))
    put(surface, small, topright=(width, 36))
    return surface
