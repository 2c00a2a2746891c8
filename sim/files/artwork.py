"""Pictures that lie under a map or on a token."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from sim.errors import BadInput
from sim.files.atomic import write_atomically
from sim.files.limits import MOST_IMAGE_PIXELS
from sim.files.reading import exists, holds

_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp", "GIF": ".gif", "BMP": ".bmp"}
_QUARTER_TURNS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height


def picture_suffix(picture: bytes) -> str:
    """The usual ending of this picture's file name. Raises BadInput if it is no picture, or too large a one."""
    from PIL import Image  # most maps have no picture

    too_large = BadInput(f"the picture is past the limit of {MOST_IMAGE_PIXELS:,} pixels; scale it down")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(picture), formats=[*_SUFFIXES]) as image:
            pixels, suffix = image.width * image.height, _SUFFIXES.get(image.format or "", ".jpg")
            image.verify()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError, IndexError):
        raise BadInput(f"this is not a whole picture; save it as one of {', '.join(_SUFFIXES)}") from None
    if pixels > MOST_IMAGE_PIXELS:
        raise too_large
    return suffix


def picture_size(picture: bytes) -> tuple[int, int]:
    """The width and height in pixels as a viewer shows them, turned by any EXIF orientation."""
    from PIL import ExifTags, Image

    picture_suffix(picture)
    with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(picture)) as image:
        with suppress(OSError, SyntaxError, ValueError):
            if image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS:
                return image.height, image.width
        return image.size


@contextmanager
def picture_beside(picture: bytes, path: Path) -> Iterator[str]:
    """Put a picture beside `path`, named after it and over no other file, and give its name. It goes on a failure."""
    stem, suffix = path.stem.lstrip(".").replace("\\", "_"), picture_suffix(picture)
    for number in count(1):
        image = path.with_name(f"{stem}{f'-{number}' if number > 1 else ''}{suffix}")
        if not image.is_symlink() and (not exists(image) or holds(image, picture)):
            break
    is_new = not exists(image)
    if is_new:
        write_atomically(image, picture)
    try:
        yield image.name
    except BaseException:
        if is_new:
            image.unlink()
        raise
