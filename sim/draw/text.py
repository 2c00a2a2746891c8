"""Text in any script: each run of a text is set in the first font that has it."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby, pairwise
from pathlib import Path

import pygame
import pygame.freetype
from pygame import Font, Surface

from sim.draw import palette
from sim.draw.palette import Colour
from sim.draw.scaling import scalable
from sim.draw.sketch import canvas, put, rounded_box

MIN_CELL_FOR_TEXT = 22  # pixels to a square, below which figures cannot be read
_RIGHT_TO_LEFT = {"AL": "Arab", "R": "Hebr"}
_JOINED_SCRIPTS = {
    "DEVANAGARI": "Deva",
    "BENGALI": "Beng",
    "GURMUKHI": "Guru",
    "GUJARATI": "Gujr",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "KANNADA": "Knda",
    "MALAYALAM": "Mlym",
    "THAI": "Thai",
    "KHMER": "Khmr",
}


def _folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


def _font_files(bold: bool) -> Iterator[Path]:
    """Those that our libraries bring, which look the same on every machine, and then the machine's own."""
    for script in ("", "Arabic", "Hebrew", "Georgian", "JP", "SC", "KR"):
        yield from (_folder("pygame_gui") / "data").glob(f"NotoSans{script}-{'Bold' if bold else 'Regular'}.*")
    yield _folder("matplotlib") / "mpl-data/fonts/ttf" / f"DejaVuSans{'-Bold' * bold}.ttf"
    yield from (Path(path) for name in sorted(pygame.font.get_fonts()) if (path := pygame.font.match_font(name, bold)))


@cache
def _glyphs(path: Path) -> pygame.freetype.Font | None:
    pygame.freetype.init()
    try:
        font = pygame.freetype.Font(path, 12)
    except (OSError, pygame.error):
        return None
    return font if font.scalable else None


@cache
def font_file(letter: str = "a", bold: bool = False) -> Path:
    """The first font that has the letter; failing that, the usual one."""
    having = (path for path in _font_files(bold) if (font := _glyphs(path)) and any(font.get_metrics(letter)))
    return next(having, next(_font_files(bold)))


@lru_cache(maxsize=128)
def _font(path: Path, size: int, script: str) -> Font:
    pygame.font.init()
    font = Font(path, size)
    if script:
        font.set_script(script)
    if script in _RIGHT_TO_LEFT.values():
        font.set_direction(pygame.DIRECTION_RTL)
    return font


@cache
def _script(letter: str) -> str:
    first_word = unicodedata.name(letter, "").partition(" ")[0]
    return _RIGHT_TO_LEFT.get(unicodedata.bidirectional(letter)) or _JOINED_SCRIPTS.get(first_word, "")


@lru_cache(maxsize=4096)
def _runs(text: str, size: int, bold: bool) -> list[tuple[Font, str]]:
    styles: list[tuple[Path, str]] = []
    for letter, following in pairwise(text + " "):
        # A space within a phrase that runs from right to left belongs to it, or its words would swap places.
        joins = styles and (
            unicodedata.combining(letter) or (letter == " " and _script(following) == styles[-1][1] != "")
        )
        styles.append(styles[-1] if joins else (font_file(letter, bold), _script(letter)))
    runs = groupby(zip(styles, text, strict=True), lambda pair: pair[0])
    joined = [(path, script, "".join(letter for _, letter in run)) for (path, script), run in runs]
    # At small sizes the usual space rounds down until words run together.
    return [(_font(path, size, script), run if script else run.replace(" ", "\u2004")) for path, script, run in joined]


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


@lru_cache(maxsize=4096)
def width_of(text: str, size: int, bold: bool = False) -> int:
    return sum(font.size(run)[0] for font, run in _runs(_one_line(text), size, bold))


def shortened(text: str, size: int, width: float, bold: bool = False) -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    if width_of(text, size, bold) <= width:
        return text
    text = text[: int(width) // 2]
    while text and width_of(text + "…", size, bold) > width:
        text = text[:-1]
    return text.rstrip() + "…"


@lru_cache(maxsize=2048)
def label(text: str, size: int, colour: Colour = palette.TEXT, bold: bool = False, width: float = 4000) -> Surface:
    """One line of text, at most `width` across. Its height and baseline depend only on `size`."""
    return _line(shortened(_one_line(text), size, width, bold), size, colour, bold)


@scalable("size")
def _line(text: str, size: int, colour: Colour, bold: bool) -> Surface:
    usual = _font(font_file("a", bold), size, "")
    surface, left = canvas(width_of(text, size, bold), usual.get_height()), 0
    for font, run in _runs(text, size, bold):
        if across := font.size(run)[0]:
            surface.blit(font.render(run, True, colour), (left, usual.get_ascent() - font.get_ascent()))
            left += across
    return surface


def wrapped(text: str, size: int, width: float) -> list[str]:
    """The text in lines that fit, broken between words, or within one that is longer than a line."""
    lines = []
    for paragraph in text.splitlines():
        lines.append("")
        for word in paragraph.split():
            for piece in [f" {word}"] if width_of(word, size) <= width else f" {word}":
                if lines[-1] and width_of(lines[-1] + piece, size) > width:
                    lines.append("")
                lines[-1] = (lines[-1] + piece).lstrip()
    return lines


@lru_cache(maxsize=512)
@scalable("size", "width")
def tag(text: str, size: int, colour: Colour, border: Colour = palette.INK, width: float = 4000) -> Surface:
    """Bold text on a pill."""
    words = label(text, size, palette.text_colour_on(colour), True, width)
    height = round(size * 1.25) + 3
    surface = rounded_box((max(height, words.width + round(size * 0.8)), height), colour, height // 2, border).copy()
    put(surface, words, center=(surface.width / 2, height / 2 - 0.5))
    return surface


@lru_cache(maxsize=128)
@scalable("size")
def outlined(text: str, size: int, colour: Colour) -> Surface:
    """Bold text that reads on any ground."""
    edge, rim = label(text, size, palette.INK, True), max(1, size // 10)
    surface = canvas(edge.width + 2 * rim, edge.height + 2 * rim)
    surface.fblits((edge, (x, y)) for x in range(2 * rim + 1) for y in range(2 * rim + 1))
    surface.blit(label(text, size, colour, True), (rim, rim))
    return surface
