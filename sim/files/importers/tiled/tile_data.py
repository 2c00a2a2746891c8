"""The tiles of a layer, out of each of Tiled's encodings."""

import base64
import importlib
import zlib

import numpy as np
from numpy.typing import NDArray

from sim.errors import BadInput
from sim.files.importers.tiled.document import Chunk, Layer
from sim.files.importers.wording import quoted

WITHOUT_FLIPS = 0x0FFF_FFFF
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_WAY_OUT = "in Tiled's Map Properties set Tile Layer Format to CSV, and save again"


def tile_numbers(chunk: Chunk, layer: Layer) -> NDArray[np.int64]:
    """As [row, column]; 0 is no tile."""
    try:
        numbers = _decoded(chunk.data or [], layer, chunk.width * chunk.height)
        return numbers.reshape(chunk.height, chunk.width) & WITHOUT_FLIPS
    except BadInput:
        raise
    except (ValueError, OverflowError, zlib.error):
        size = f"{chunk.width} × {chunk.height}"
        raise BadInput(
            f"layer {quoted(layer.name)} does not hold {size} tiles; save the map from Tiled again"
        ) from None


def _decoded(data: str | list[int], layer: Layer, count: int) -> NDArray[np.int64]:
    if isinstance(data, list):
        return np.array(data, np.int64)
    if layer.encoding != "base64":
        return np.array([int(each) for each in data.replace(",", " ").split(maxsplit=count)], np.int64)
    return np.frombuffer(_unpacked(base64.b64decode(data), layer, 4 * count + 1), "<u4").astype(np.int64)


def _unpacked(packed: bytes, layer: Layer, most: int) -> bytes:
    """At most so many bytes, however many the data would swell to."""
    if not layer.compression:
        return packed
    if layer.compression in ("zlib", "gzip"):
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, most)
    if layer.compression != "zstd":
        raise BadInput(
            f"layer {quoted(layer.name)} has the unknown compression {quoted(layer.compression)}; {_WAY_OUT}"
        )
    try:
        zstd = importlib.import_module("compression.zstd")
    except ImportError:
        raise BadInput(f"layer {quoted(layer.name)} is packed with zstd, which needs Python 3.14; {_WAY_OUT}") from None
    try:
        return bytes(zstd.ZstdDecompressor().decompress(packed, most))
    except zstd.ZstdError as error:
        raise ValueError from error
