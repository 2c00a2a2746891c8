"""Reading files that a stranger may have written or named."""

import os
import stat
from pathlib import Path

from sim.errors import BadInput
from sim.files.limits import MEGABYTE

_ESCAPES = dict(zip("\b\t\n\f\r\x1b", "btnfre", strict=True))  # what TOML makes of "maps\new.toml"


def read_bytes(path: Path, limit: int) -> bytes:
    """The contents of an ordinary file of at most `limit` bytes. A device or a pipe is never opened."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadInput(f"{path}: this is {'a folder' if path.is_dir() else 'a device or a pipe'}, not a file")
        if status.st_size > limit:
            raise BadInput(f"{path}: the file is past the limit of {limit // MEGABYTE} MB")
        with path.open("rb") as file:
            return file.read(status.st_size)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None


def read_text(path: Path, limit: int) -> str:
    return decoded(read_bytes(path, limit), path)


def decoded(contents: bytes, source: Path | str) -> str:
    try:
        return contents.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = contents.count(b"\n", 0, error.start) + 1
        raise BadInput(
            f"{source}, line {line}: this is not UTF-8 text; save the file with the encoding UTF-8"
        ) from None


def named_from(folder: Path, name: str) -> Path:
    """The path that a file in `folder` means by `name`."""
    if escape := next((letter for sign, letter in _ESCAPES.items() if sign in name), None):
        raise BadInput(
            f"between double quotes, the backslash in \\{escape} is not a part of the path; write / instead,"
            " or put the path between single quotes"
        )
    name = name.replace("\\", "/")
    # On Windows, merely looking up //host/share would reach the network.
    if name.startswith("//") or not name.replace("\xa0", " ").replace("\u3000", " ").isprintable():
        raise _out_of_bounds(name)
    return folder / name


def is_within(folder: Path, path: Path) -> bool:
    """Whether, links followed, it lies in that folder or below it, and is not hidden."""
    home, target = Path(os.path.realpath(folder)), Path(os.path.realpath(path))
    return target.is_relative_to(home) and not any(part.startswith(".") for part in target.relative_to(home).parts)


def within(folder: Path, name: str) -> Path:
    """`named_from`, for a file that has to lie within the folder."""
    if not is_within(folder, path := named_from(folder, name)):
        raise _out_of_bounds(name)
    return path


def _out_of_bounds(name: str) -> BadInput:
    return BadInput(f"{name!r} is hidden or outside this file's folder; put it beside this file, or below it")


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, this takes any name, however long or odd."""
    return os.path.exists(path)  # noqa: PTH110


def holds(path: Path, contents: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(contents) and path.read_bytes() == contents
