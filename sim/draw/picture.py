"""Finished pictures, as the bytes of a PNG or a GIF."""

import io
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import pygame
from PIL import Image
from pygame import Rect, Surface

from sim.board.square import Square
from sim.draw import caption, party, trail
from sim.draw.animation import Animation, Clips, Moment
from sim.draw.frame import draw_frame
from sim.draw.header import header
from sim.draw.legend import legend
from sim.draw.overlays import Figure
from sim.draw.palette import BACKDROP, EDGE, GOLD, THREAT, WHITE, mix
from sim.draw.party import PartyAnimation
from sim.draw.scaling import Sheet
from sim.draw.scene import RULER, Scene, draw_rulers
from sim.draw.sketch import put
from sim.draw.spaces import Spaces
from sim.draw.terrain import draw_ground
from sim.draw.text import tag
from sim.draw.view import View
from sim.model.events import Event
from sim.model.scenario import Scenario
from sim.search.answers import Drawable, Field, Plan

_MARGIN = 20
_NOTEBOOK_WIDTH = 760
_NARROWEST = 720  # that leaves room for the words
_FRAMES_PER_SECOND = 20
_MOST_GIF_PIXELS = 200_000_000  # Pillow holds every frame until it saves, so a long animation gets fewer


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
    scene = replace(scene.with_plan(plan), heat=heat, figure=figure, highlight=highlight)
    surface, view, _ = _page(scene, width, longest=1200, bare=bare)
    scene.draw(surface, view)
    return _as_png(surface)


def tally_png(scenario: Scenario, counts: Mapping[Square, int], width: int) -> bytes:
    """A bare map with a count on some of its squares, the highest the reddest."""
    scene, most = Scene.of(scenario), max(counts.values())
    surface, view, _ = _page(scene, width, longest=1200, bare=True)
    scene.draw(surface, view)
    for square, count in sorted(counts.items(), key=lambda each: each[1]):
        share = (count / most) ** 0.5
        size = max(10, round(view.cell * (0.2 + 0.16 * share)))
        put(surface, tag(str(count), size, mix(GOLD, THREAT, share), WHITE), center=view.centre(square))
    return _as_png(surface)


def _as_png(surface: Surface) -> bytes:
    file = io.BytesIO()
    _image(surface).save(file, "PNG", compress_level=4)
    return file.getvalue()


def notebook_png(answer: Drawable) -> bytes:
    assert isinstance(answer, Plan | Field)
    return png(answer, width=_NOTEBOOK_WIDTH)


def gif(
    subject: Scenario | Plan, events: Sequence[Event], *, mover: str | None = None, width: int | None = None
) -> bytes:
    """An attempt or a crossing, on a loop. With a plan, the header has its odds and the first frame its route."""
    plan = subject if isinstance(subject, Plan) else None
    scenario, mover = (subject, mover) if isinstance(subject, Scenario) else (subject.scenario, subject.mover)
    animation = Animation(scenario, events, mover)
    start = Scene.of(scenario, animation.mover.name)
    opening = start.with_plan(plan)
    page, view, strip = _page(opening, width, longest=780, caption_height=caption.HEIGHT)
    draw_ground(page, view, start.board)
    shaded = lru_cache(maxsize=1)(partial(_shaded, page, view))

    def frame(moment: Moment | None) -> Surface:
        scene = start.after(moment.snapshot) if moment else opening
        surface = shaded(scene).copy()
        caption.draw_caption(surface, strip, animation, moment or animation.at(0))
        if moment:
            draw_frame(surface, view, scene, animation, moment)
        else:
            opening.draw_route_and_tokens(surface, view)
        return surface

    return _as_gif(animation, frame, page.width * page.height)


class _PartyPage:
    """The map of a party's crossing, over its cards and its caption."""

    def __init__(self, crossing: PartyAnimation, seed: int, width: int | None, longest: int) -> None:
        self.crossing, movers = crossing, len(crossing.scenario.movers)
        about, start = f"The party crosses together · one rolled crossing, seed {seed}", crossing.scene(0)
        inner = _page(start, width, longest, about=about)[2].width
        height = party.cards_height(inner, movers) + 8 + caption.HEIGHT
        self.page, self.view, self.band = _page(start, width, longest, caption_height=height, about=about)
        draw_ground(self.page, self.view, start.board)
        self._shaded = lru_cache(maxsize=1)(partial(_shaded, self.page, self.view))

    def frame(self, moment: Moment | None) -> Surface:
        """At that moment, or at the start. The last shows every step that was made."""
        crossing, moment = self.crossing, moment or Moment(self.crossing.clips[0], 0)
        part, scene = crossing.parts[moment.clip.part], crossing.scene(moment.clip.part).after(moment.snapshot)
        surface = self._shaded(scene).copy()
        for number, each in enumerate(crossing.parts) if moment.clip is crossing.clips[-1] else ():
            spaces = crossing.scene(number).spaces if each.mover.side > 1 else Spaces()
            trail.draw_steps(surface, self.view, each.steps, spaces)
        draw_frame(surface, self.view, scene, part, moment)
        party.draw_cards_at(Sheet(surface, 1), self.band, crossing, moment)
        strip = self.band.move_to(height=caption.HEIGHT).move_to(bottom=self.band.bottom)
        caption.draw_caption(surface, strip, part, moment, status=False)
        return surface


def party_png(crossing: PartyAnimation, seed: int, width: int | None = None) -> bytes:
    """How it ended, with every step that was made."""
    return _as_png(_PartyPage(crossing, seed, width, longest=1200).frame(Moment(crossing.clips[-1], 1)))


def party_gif(crossing: PartyAnimation, seed: int, width: int | None = None) -> bytes:
    drawn = _PartyPage(crossing, seed, width, longest=780)
    return _as_gif(crossing, drawn.frame, drawn.page.width * drawn.page.height)


def _shaded(page: Surface, view: View, scene: Scene) -> Surface:
    surface = page.copy()
    scene.draw_shading(surface, view)
    return surface


def _as_gif(animation: Clips, frame: Callable[[Moment | None], Surface], pixels: int) -> bytes:
    """`frame` draws a moment, or for None the opening picture."""
    timed = [(None, 1.6), *_timed_frames(animation, _MOST_GIF_PIXELS // pixels)]
    longest = sorted(timed, key=lambda each: -each[1])[:12]
    colours = _palette([_image(frame(moment)) for moment, _ in (timed[0], *longest)])
    frames: Iterator[Image.Image] = (
        _image(frame(moment)).quantize(palette=colours, dither=Image.Dither.NONE) for moment, _ in timed
    )
    file = io.BytesIO()
    durations = [max(20, round(seconds * 100) * 10) for _, seconds in timed]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


def _timed_frames(animation: Clips, most: int) -> list[tuple[Moment, float]]:
    timed = animation.frames(_FRAMES_PER_SECOND)
    if len(timed) > most:
        timed = animation.frames(min(_FRAMES_PER_SECOND, max(0, most - len(animation.clips)) / animation.duration))
    return timed[:: -(len(timed) // most + 1)][::-1]  # counted from the end, which must be kept


def _palette(frames: list[Image.Image]) -> Image.Image:
    """One palette for all frames, so that each stores only what changed. The 256th colour marks the rest."""
    width, height = frames[0].size
    stacked = Image.new("RGB", (width, height * len(frames)))
    for place, frame in enumerate(frames):
        stacked.paste(frame, (0, place * height))
    return stacked.resize((width // 2, stacked.height // 2), Image.Resampling.NEAREST).quantize(
        255, Image.Quantize.MAXCOVERAGE, 2
    )


def _image(surface: Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _page(
    scene: Scene, width: int | None, longest: int, bare: bool = False, caption_height: int = 0, about: str = ""
) -> tuple[Surface, View, Rect]:
    """A surface with the header, rulers and legend; where the map goes on it; and the place for a caption."""
    rows, columns = shape = scene.scenario.board.shape
    margin = 6 if bare else _MARGIN
    frame = 2 * margin + RULER
    if width:
        cell = max(1, min(96, (width - frame) // columns, max(2 * width // rows, 4)))
    else:
        cell = min(64, max(longest // max(shape), min(20, 2 * longest // max(shape)), 2))
    width = max(width or (0 if bare else _NARROWEST), columns * cell + frame, 0 if bare else 360)
    inner = width - 2 * margin
    above, below = (Surface((0, 0)),) * 2 if bare else (header(scene, inner, about), legend(scene, inner))
    view = View((width + RULER - columns * cell) // 2, margin + above.height + RULER, cell)
    bounds = view.bounds(shape)
    band = Rect(margin, bounds.bottom + 14, inner, caption_height)
    legend_top = bounds.bottom if bare else band.bottom + 10 * bool(caption_height)
    surface = Surface((width, legend_top + below.height + max(8, margin - 6)), depth=32)
    surface.fill(BACKDROP)
    surface.fblits([(above, (margin, margin)), (below, (margin, legend_top))])
    surface.fill(EDGE, bounds.inflate(2, 2))
    draw_rulers(surface, view, shape, bounds)
    return surface, view, band
