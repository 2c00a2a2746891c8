"""Telling what kind of stat block or export a text is, and reading it."""

from pathlib import Path
from typing import Any

from sim.errors import BadInput
from sim.files.limits import MEGABYTE
from sim.files.reading import read_text
from sim.files.statblocks import d20
from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.text import tidy

LARGEST_EXPORT = 10 * MEGABYTE
LONGEST_TEXT = 200_000  # characters


def read_file(path: Path, rules: str | None = None) -> list[StatBlock]:
    text = read_text(path, LARGEST_EXPORT)
    try:
        return read(text, rules)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def read(text: str, rules: str | None = None) -> list[StatBlock]:
    """One creature or more. The content tells the game; `rules` settles it only where the content leaves it open."""
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"this is past the limit of {LONGEST_TEXT:,} characters; paste only the stat block")
    if blocks := d20.read(tidy(text), rules):
        return blocks
    raise BadInput("no stat block was found; copy the whole of one, from its name to its attacks")


def read_actor(data: dict[str, Any]) -> StatBlock:
    """One Foundry actor."""
    raise BadInput("this Foundry actor cannot be read; paste its stat block as text instead")
