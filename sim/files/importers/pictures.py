"""Pictures: one that is imported by itself, and one that a map holds or links to."""

import base64
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from sim.board.board import Artwork
from sim.errors import BadInput
from sim.files.artwork import picture_size, picture_suffix
from sim.files.importers.imported import Imported, quoted
from sim.files.importers.thin_walls import Box, open_floor
from sim.files.limits import LARGEST_IMAGE_FILE, MEGABYTE
from sim.files.map_table import ImportOptions
from sim.files.reading import exists, read_bytes, within

_DEEPEST = 12  # folders


def read_picture(picture: bytes, name: str, options: ImportOptions) -> Imported:
    across, down = picture_size(picture)
    notes = ["A picture says nothing of walls or terrain, so every square is floor; paint the rest."]
    if (side := options.square_pixels) is None:
        side = _side_from_name(name, across, down)
        notes.append(f"A square is taken as {side:g} pixels, from the file's name; --square-pixels says otherwise.")
    floor = open_floor(math.ceil(across / side - 1e-3), math.ceil(down / side - 1e-3))
    board = replace(floor, artwork=Artwork(picture, (0, 0, across / side, down / side)))
    return Imported("picture", board, notes=tuple(notes), options=("square_pixels",))


def _side_from_name(name: str, across: int, down: int) -> float:
    """Map makers put the size in squares in the name, as in crypt_30x20.jpg."""
    for size in re.findall(r"(?<!\d)([1-9]\d{0,2}) ?[x×] ?([1-9]\d{0,2})(?!\d)", name.lower()):
        columns, rows = map(int, size)
        if across * rows == down * columns and across >= 10 * columns:
            return across / columns
    raise BadInput(
        f"a picture ({across} × {down} pixels) does not say how large a square is; give `import` --square-pixels 70, "
        f"say, or write square_pixels = 70 beside the file's name in a [map] table"
    )


def with_embedded_picture(imported: Imported, encoded: str, box: Box) -> Imported:
    """Add a picture given in base64, bare or in a data URL. One that cannot be used is left out, with a note."""
    if not encoded:
        return imported
    try:
        return _with_picture(imported, base64.b64decode(encoded[encoded.find(",", 0, 100) + 1 :]), box)
    except ValueError:
        return imported.with_notes("The picture is left out: it is damaged.")


def with_linked_picture(imported: Imported, link: str, map_path: Path, box: Box) -> Imported:
    """Add a picture from the map's folder or below it, whatever the link says. A URL is never fetched."""
    if not link or link.startswith("data:"):
        return with_embedded_picture(imported, link, box)
    parts = unquote(link.partition("?")[0]).replace("\\", "/").split("/")[-_DEEPEST:]
    for path in _places(parts, map_path.parent):
        with suppress(BadInput):
            return _with_picture(imported, read_bytes(path, LARGEST_IMAGE_FILE), box)
    return imported.with_notes(
        f"The picture was not found; to keep it, put {quoted(parts[-1])} beside {map_path.name}."
    )


def _places(parts: list[str], folder: Path) -> Iterator[Path]:
    """A link starts from the other tool's own folder, so ever shorter ends of it are tried."""
    for first in range(len(parts)):
        with suppress(BadInput):
            if exists(path := within(folder, "/".join(parts[first:]))):
                yield path


def _with_picture(imported: Imported, picture: bytes, box: Box) -> Imported:
    if len(picture) > LARGEST_IMAGE_FILE:
        return imported.with_notes(
            f"The picture is left out: it is past the limit of {LARGEST_IMAGE_FILE // MEGABYTE} MB."
        )
    try:
        picture_suffix(picture)
    except BadInput as error:
        return imported.with_notes(f"The picture is left out: {error}.")
    return replace(imported, board=replace(imported.board, artwork=Artwork(picture, box)))
