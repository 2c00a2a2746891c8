"""Telling the formats apart."""

from pathlib import Path

from sim.errors import BadInput
from sim.files.importers.imported import Imported, ImportOptions


def read_any(path: Path, options: ImportOptions) -> Imported:
    raise BadInput(f"{path}: this is not a map of any known format")
