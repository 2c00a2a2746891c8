"""Where a command may write its result.

A picture, chart or page carries a signature: a checksum of its contents and of the command that made it. So a command
can replace its own earlier result unasked, and no other file, not even a result that has been edited since.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sim.errors import BadInput
from sim.files.atomic import write_atomically
from sim.files.limits import LARGEST_IMAGE_FILE, LARGEST_TOML_FILE
from sim.files.reading import exists, read_bytes
from sim.wording import joined


def kind_of(path: Path, kinds: Collection[str]) -> str:
    """Which of these kinds of file the name asks for."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in kinds:
        raise BadInput(f"{path}: end the name in {joined((f'.{each}' for each in kinds), 'or')}")
    if not path.parent.is_dir():
        raise BadInput(f"{path}: cannot be written: there is no folder {path.parent}; create it first")
    return kind


def check_vacant(path: Path, force: bool) -> None:
    """For a file that people go on to edit, which is never replaced unasked."""
    if os.path.lexists(path) and not force:
        raise BadInput(f"{path}: this file exists; choose another name, or replace it with --force")


def why_keep(path: Path, command: str) -> str:
    """Why `command` must not replace this file without asking; empty if nothing would be lost."""
    if not exists(path) or (path.is_file() and not path.stat().st_size):
        return ""
    if user := _named_by(path):
        return f"this file is part of the map in {user.name}"
    with suppress(BadInput):
        contents = read_bytes(path, LARGEST_IMAGE_FILE)
        comment, tail = _comment(path, _signature(b"", command))
        end = len(contents) - tail
        if contents == _signed(path, contents[: end - len(comment)] + contents[end:], command):
            return ""
    return f"this file exists, and is not as `tumblegrid {command}` wrote it"


def check_replaceable(path: Path, command: str, force: bool) -> None:
    """Call this before the work, so that a refusal is quick."""
    if not force and (reason := why_keep(path, command)):
        raise BadInput(f"{path}: {reason}; choose another name, or replace it with --force")


def write_result(path: Path, contents: bytes, command: str, force: bool = False) -> None:
    """Sign and write a .png, .gif, .pdf, .svg or .html file."""
    check_replaceable(path, command, force)
    write_atomically(path, _signed(path, contents, command))


def _named_by(path: Path) -> Path | None:
    """A map or scenario beside this file that uses it. Its text is searched, since it may have mistakes."""
    name = re.compile(rf"""^[^#\n]*["'/\\]{re.escape(path.name)}["']""", re.MULTILINE)
    for file in sorted(path.parent.glob("*.toml")):
        with suppress(BadInput):
            if name.search(read_bytes(file, LARGEST_TOML_FILE).decode(errors="replace")):
                return file
    return None


def _signed(path: Path, contents: bytes, command: str) -> bytes:
    comment, tail = _comment(path, _signature(contents, command))
    end = len(contents) - tail
    return contents[:end] + comment + contents[end:]


def _signature(contents: bytes, command: str) -> bytes:
    return f"tumblegrid {command} {hashlib.sha256(contents).hexdigest()[:16]}".encode()


def _comment(path: Path, text: bytes) -> tuple[bytes, int]:
    """The text as a comment in this file's format, and how many bytes before the file's end it goes."""
    match path.suffix.lower():
        case ".png":
            chunk = b"tEXtSoftware\0" + text
            return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4), 12  # before the IEND chunk
        case ".gif":
            return b"\x21\xfe" + bytes([len(text)]) + text + b"\0", 1  # before the trailer
        case ".pdf":
            return b"% " + text + b"\n%%EOF\n", 0
    return b"<!-- " + text + b" -->\n", 0
