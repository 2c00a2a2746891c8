"""Stat blocks of 3.5 and Pathfinder 1e, as text."""

from sim.files.statblocks.block import StatBlock


def read(text: str, rules: str | None) -> list[StatBlock]:
    """Every creature in the text; none if it is not of these games."""
    return []
