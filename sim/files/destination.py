"""Checking where a result is to go, before the time is spent on it."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from sim.errors import BadInput
from sim.files.reading import exists, holds
from sim.wording import joined

if TYPE_CHECKING:
    from sim.files.scenario import Opened


def kind_of(path: Path, kinds: Collection[str]) -> str:
    """Which of these kinds of file the name asks for."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in kinds:
        raise BadInput(f"{path}: end the name in {joined((f'.{each}' for each in kinds), 'or')}")
    if not path.parent.is_dir():
        raise BadInput(f"{path}: cannot be written: there is no folder {path.parent}; create it first")
    return kind


def check_vacant(path: Path, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise BadInput(f"{path}: this file exists; choose another name, or replace it with --force")


def check_not_read(path: Path, opened: "Opened") -> None:
    """A result must not replace what it was made from: the picture of crypt.toml is called crypt.png."""
    artwork = opened.scenario.board.artwork
    if exists(path) and (any(map(path.samefile, opened.files)) or (artwork and holds(path, artwork.picture))):
        raise BadInput(f"{path}: this file is part of the map, and would be lost; choose another name")
