"""The pictures that foreign maps hold or name. One that cannot be used costs a note, not the map."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from sim.board.board import Artwork
from sim.errors import BadInput
from sim.files.artwork import picture_suffix
from sim.files.importers.wording import quoted
from sim.files.limits import LARGEST_IMAGE_FILE, LONGEST_MAP_SIDE, MEGABYTE
from sim.files.reading import exists, read_bytes, within

Box = tuple[float, float, float, float]
Found = tuple[Artwork | None, list[str]]
_DEEPEST = 12  # folders


def embedded_artwork(encoded: str, box: Box) -> Found:
    """From base64, bare or in a data URL."""
    if not encoded:
        return None, []
    try:
        return _checked(base64.b64decode(encoded[encoded.find(",", 0, 100) + 1 :]), box)
    except ValueError:
        return None, ["The picture is left out: it is damaged."]


def linked_artwork(link: str, map_path: Path, box: Box) -> Found:
    """From the map's folder or below it, whatever the link says: a URL is never fetched."""
    if not link or link.startswith("data:"):
        return embedded_artwork(link, box)
    parts = unquote(link.partition("?")[0]).replace("\\", "/").split("/")[-_DEEPEST:]
    for path in _places(parts, map_path.parent):
        with suppress(BadInput):
            return _checked(read_bytes(path, LARGEST_IMAGE_FILE), box)
    return None, [f"The picture was not found; to keep it, put {quoted(parts[-1])} beside {map_path.name}."]


def _places(parts: list[str], folder: Path) -> Iterator[Path]:
    """A link starts from the other tool's own folder, so ever shorter ends of it are tried."""
    for first in range(len(parts)):
        with suppress(BadInput):
            if exists(path := within(folder, "/".join(parts[first:]))):
                yield path


def _checked(picture: bytes, box: Box) -> Found:
    if len(picture) > LARGEST_IMAGE_FILE:
        return None, [f"The picture is left out: it is past the limit of {LARGEST_IMAGE_FILE // MEGABYTE} MB."]
    if max(map(abs, box[:2])) > LONGEST_MAP_SIDE:
        return None, ["The picture is left out: it is shifted off the map."]
    try:
        picture_suffix(picture)
    except BadInput as error:
        return None, [f"The picture is left out: {error}."]
    return Artwork(picture, box), []
