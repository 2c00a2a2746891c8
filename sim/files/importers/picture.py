"""A bare picture, as open floor that is ready to be painted."""

import io
import re
import warnings
from dataclasses import replace

from sim.board.board import Artwork
from sim.errors import BadInput
from sim.files.artwork import picture_suffix
from sim.files.importers.imported import Imported, ImportOptions
from sim.files.importers.thin_walls import bare_floor


def read_picture(picture: bytes, name: str, options: ImportOptions) -> Imported:
    from PIL import Image  # no other importer needs it at once

    picture_suffix(picture)
    with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(picture)) as image:
        across, down = image.size
    notes = ["A picture says nothing of walls or terrain, so every square is floor; paint the rest."]
    if (side := options.square_pixels) is None:
        side = _side_from_name(name, across, down)
        notes.append(f"A square is taken as {side:g} pixels, from the file's name; --square-pixels says otherwise.")
    box = (0, 0, across / side, down / side)
    return Imported("picture", replace(bare_floor(*box[2:]), artwork=Artwork(picture, box)), notes=tuple(notes))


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
