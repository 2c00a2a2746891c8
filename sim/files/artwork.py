"""Pictures that lie under a map."""

import io
import warnings
from contextlib import suppress

from sim.errors import BadInput
from sim.files.limits import MOST_IMAGE_PIXELS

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
