"""Finished pictures, as the bytes of a PNG or a GIF."""

import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import pygame
from PIL import Image
from pygame import Rect, Surface

from sim.board.square import Square
from sim.draw import caption
from sim.draw.action import draw_moment, scene_at
from sim.draw.film import Film, Moment
from sim.draw.header import header
from sim.draw.legend import legend
from sim.draw.overlays import Figure
from sim.draw.palette import BACKDROP, EDGE
from sim.draw.scene import RULER, Scene, draw_rulers
from sim.draw.terrain import draw_board
from sim.draw.view import View
from sim.model.answers import Field, Plan
from sim.model.events import Event
from sim.model.scenario import Scenario

_MARGIN = 20
_NARROWEST = 720  # that leaves room for the words
_FRAMES_PER_SECOND = 20
_MOST_GIF_PIXELS = 200_000_000  # Pillow holds every frame until it saves, so a long film gets fewer


def png(
    subject: Scenario | Plan | Field,
    *,
    mover: str | None = None,
    plan: Plan | None = None,
    figure: Figure = "odds",
    highlight: Collection[Square] = (),
    bare: bool = False,
    width: int | None = None,
) -> bytes:
    """A scenario or bare map, a plan's route, or a field's odds or turns.

    `mover` picks whose goal a scenario shows, `plan` lays a route over it or over a field, and `highlight` marks
    squares. `bare` leaves out the header and legend. `width` is in pixels, and grows only if the map cannot fit.
    """
    scene = Scene.of(subject, mover) if isinstance(subject, Scenario) else Scene.of(subject.scenario, subject.mover)
    plan = subject if isinstance(subject, Plan) else plan
    heat = subject if isinstance(subject, Field) else None
    scene = replace(scene, plan=plan, heat=heat, figure=figure, highlight=highlight)
    surface, view, _ = _page(scene, width, longest=1200, bare=bare)
    scene.draw(surface, view)
    file = io.BytesIO()
    _image(surface).save(file, "PNG", compress_level=4)
    return file.getvalue()


def gif(
    subject: Scenario | Plan, events: Sequence[Event], *, mover: str | None = None, width: int | None = None
) -> bytes:
    """An attempt, on a loop. With a plan, the header has its odds and the first frame its route."""
    plan = subject if isinstance(subject, Plan) else None
    film = (
        Film(subject, events, mover) if isinstance(subject, Scenario) else Film(subject.scenario, events, subject.mover)
    )
    opening = replace(scene_at(film, film.shots[0].before), plan=plan)
    page, view, strip = _page(opening, width, longest=780, strip=caption.HEIGHT)
    draw_board(page, view, film.scenario.board)

    @lru_cache(maxsize=1)
    def shaded(scene: Scene) -> Surface:
        surface = page.copy()
        scene.draw_shading(surface, view)
        return surface

    def frame(moment: Moment | None) -> Image.Image:
        surface = shaded(scene_at(film, moment.shot.before) if moment else opening).copy()
        caption.draw_caption(surface, strip, film, moment or film.at(0))
        if moment:
            draw_moment(surface, view, film, moment)
        else:
            opening.draw_figures(surface, view)
        return _image(surface)

    stills = [(None, 1.6), *_stills(film, _MOST_GIF_PIXELS // (page.width * page.height))]
    longest = sorted(stills, key=lambda still: -still[1])[:12]
    colours = _palette([frame(moment) for moment, _ in (stills[0], *longest)])
    frames: Iterator[Image.Image] = (
        frame(moment).quantize(palette=colours, dither=Image.Dither.NONE) for moment, _ in stills
    )
    file = io.BytesIO()
    durations = [max(20, round(seconds * 100) * 10) for _, seconds in stills]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


def _stills(film: Film, most: int) -> list[tuple[Moment, float]]:
    stills = film.stills(_FRAMES_PER_SECOND)
    if len(stills) > most:
        stills = film.stills(min(_FRAMES_PER_SECOND, max(0, most - len(film.shots)) / film.duration))
    return stills[:: -(len(stills) // most + 1)][::-1]  # counted from the end, which must be kept


def _palette(frames: list[Image.Image]) -> Image.Image:
    """One set of colours for every frame, so that a frame need hold only what has changed. One is kept to say so."""
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(frames)))
    for place, frame in enumerate(frames):
        sheet.paste(frame, (0, place * height))
    return sheet.resize((width // 2, sheet.height // 2), Image.Resampling.NEAREST).quantize(
        255, Image.Quantize.MAXCOVERAGE, 2
    )


def _image(surface: Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _page(
    scene: Scene, width: int | None, longest: int, bare: bool = False, strip: int = 0
) -> tuple[Surface, View, Rect]:
    """All that surrounds the map, where the map goes, and a strip of that height below it."""
    rows, columns = shape = scene.scenario.board.shape
    margin = 6 if bare else _MARGIN
    frame = 2 * margin + RULER
    if width:
        cell = max(1, min(96, (width - frame) // columns, max(2 * width // rows, 4)))
    else:
        cell = min(64, max(longest // max(shape), min(20, 2 * longest // max(shape)), 2))
    width = max(width or (0 if bare else _NARROWEST), columns * cell + frame, 0 if bare else 360)
    inner = width - 2 * margin
    above, below = (Surface((0, 0)),) * 2 if bare else (header(scene, inner), legend(scene, inner))
    view = View((width + RULER - columns * cell) // 2, margin + above.height + RULER, cell)
    bounds = view.bounds(shape)
    band = Rect(margin, bounds.bottom + 14, inner, strip)
    legend_top = bounds.bottom if bare else band.bottom + 10 * bool(strip)
    surface = Surface((width, legend_top + below.height + max(8, margin - 6)), depth=32)
    surface.fill(BACKDROP)
    surface.fblits([(above, (margin, margin)), (below, (margin, legend_top))])
    surface.fill(EDGE, bounds.inflate(2, 2))
    draw_rulers(surface, view, shape, bounds)
    return surface, view, band
