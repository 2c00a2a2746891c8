"""What every importer is told, and what it gives back."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from sim.board.board import Board
from sim.board.ground import Size
from sim.board.square import Square
from sim.model.values import Record, number_in

Attitude = Literal["hostile", "neutral", "friendly"]


class ImportOptions(Record):
    """What a foreign file leaves unsaid."""

    wall_layers: tuple[str, ...] = Field((), description="Tiled: the layers that are walls")
    tiles: dict[str, str] = Field(
        {}, description="the terrain or mark for a Tiled tile, class or layer, or for a cell of a grid"
    )
    square_pixels: Annotated[float, Field(ge=1, le=10_000), number_in("pixels", "px")] | None = Field(
        None, description="a bare picture: the side of one square"
    )
    level: str | None = Field(None, description="Foundry: the level to take from a scene that has several")


@dataclass(frozen=True)
class Token:
    """A creature that the file places, whose numbers the user has still to fill in."""

    name: str
    square: Square
    size: Size
    attitude: Attitude


@dataclass(frozen=True)
class Imported:
    """A foreign map. `walls` and `doors` count the file's own that lie on the map; windows count as doors."""

    kind: str  # the format, as its users call it
    board: Board
    walls: int = 0
    doors: int = 0
    notes: tuple[str, ...] = ()  # sentences: what was assumed, and what could not be used
    tokens: tuple[Token, ...] = ()
    files: tuple[Path, ...] = ()  # the others that shape the board, such as tilesets

    @property
    def counts(self) -> dict[str, int]:
        """What `import --json` prints."""
        return {"width": self.board.width, "height": self.board.height, "walls": self.walls, "doors": self.doors}

    def noting(self, *notes: str) -> "Imported":
        return replace(self, notes=(*self.notes, *notes))
