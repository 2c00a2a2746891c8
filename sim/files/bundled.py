"""The maps and scenarios that come with the product."""

from pathlib import Path
from typing import Literal

Kind = Literal["maps", "scenarios", "chases"]

DEFAULT_SCENARIO = "ice_bridge"
_PACKAGE = Path(__file__).resolve().parents[1]


def folder(kind: Kind) -> Path:
    """Inside the package when it is installed, and beside it in a checkout."""
    name = "maps" if kind == "maps" else "scenarios"
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent / name


def listing(kind: Kind) -> dict[str, Path]:
    """The bundled files by name, in alphabetical order. Chases share the scenarios' folder, but not their list."""
    files = _files(kind).items()
    return {name: path for name, path in files if (b"[quarry]" in path.read_bytes()) == (kind == "chases")}


def _files(kind: Kind) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder(kind).glob("*.toml"))}


def find(kind: Kind, name: str) -> Path | None:
    """The bundled file of that name, typed in any case, with or without `.toml`."""
    return _files(kind).get(name.strip().lower().removesuffix(".toml").replace("-", "_").replace(" ", "_"))


def is_bundled(path: Path) -> bool:
    return path.resolve().parent in (folder("maps"), folder("scenarios"))
