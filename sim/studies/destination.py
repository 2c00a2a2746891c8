"""Checking where a result is to go, before the time is spent on it."""

from collections.abc import Collection
from pathlib import Path

from sim.errors import BadInput


def kind_of(path: Path, kinds: Collection[str]) -> str:
    """Which of these kinds of file the name asks for."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in kinds:
        raise BadInput(f"{path}: end this name in {' or '.join(f'.{each}' for each in kinds)}")
    if not path.parent.is_dir():
        raise BadInput(f"{path}: cannot be written: there is no folder {path.parent}; create it first")
    return kind
