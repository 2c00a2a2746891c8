"""Writing a file so that it is either whole or untouched."""

import os
import secrets
import stat
from pathlib import Path

from sim.errors import BadInput


def write_atomically(path: Path | str, contents: str | bytes) -> None:
    """Replace a file in one step, keeping its permissions. Text is written as UTF-8, its line ends as they are.

    A symbolic link is followed. Raises BadInput if the file cannot be written, and then leaves nothing behind.
    """
    try:
        _replace(Path(os.path.realpath(path)), contents.encode() if isinstance(contents, str) else contents)
    except FileNotFoundError:
        raise BadInput(f"{path}: cannot be written: there is no folder {Path(path).parent}; create it first") from None
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror or error}; choose another place") from None


def _replace(target: Path, contents: bytes) -> None:
    permissions = _permissions(target)
    draft = target.with_name(f".tumblegrid-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if permissions is not None:
                draft.chmod(permissions)
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()


def _permissions(target: Path) -> int | None:
    """Those of the file that is about to be replaced, if there is one."""
    if not target.exists():
        return None
    mode = target.stat().st_mode
    if not stat.S_ISREG(mode):
        raise OSError("it is not an ordinary file")
    if not os.access(target, os.W_OK):
        raise OSError("it is read-only")
    return stat.S_IMODE(mode)
