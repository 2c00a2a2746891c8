"""Maps from other tools, one format a file."""

from pathlib import Path

from sim.files.importers.imported import Imported, ImportOptions, Token

__all__ = ["ImportOptions", "Imported", "Token", "import_map"]


def import_map(path: Path | str, options: ImportOptions | None = None) -> Imported:
    """Read a map of any foreign format. Raises BadInput, naming the file, if it cannot be used."""
    from sim.files.importers.formats import read_any  # only a foreign map pays for loading the importers

    return read_any(Path(path), options or ImportOptions())
