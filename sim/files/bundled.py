"""The maps and scenarios that come with the product."""

from pathlib import Path
from typing import Literal

Shelf = Literal["maps", "scenarios"]

DEFAULT_SCENARIO = "ice_bridge"
_PACKAGE = Path(__file__).resolve().parents[1]


def folder(shelf: Shelf) -> Path:
    """Inside the package when it is installed, and beside it in a checkout."""
    return _PACKAGE / shelf if (_PACKAGE / shelf).is_dir() else _PACKAGE.parent / shelf


def listing(shelf: Shelf) -> dict[str, Path]:
    """The bundled files by name, in alphabetical order."""
    return {path.stem: path for path in sorted(folder(shelf).glob("*.toml"))}


def find(shelf: Shelf, name: str) -> Path | None:
    """The bundled file of that name, typed in any case, with or without `.toml`."""
    return listing(shelf).get(name.strip().lower().removesuffix(".toml").replace("-", "_").replace(" ", "_"))


def is_bundled(path: Path) -> bool:
    return path.resolve().parent in (folder("maps"), folder("scenarios"))
