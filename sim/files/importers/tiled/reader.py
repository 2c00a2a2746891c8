"""From a Tiled map to a board."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board.ground import FLOOR, WALL
from sim.errors import BadInput
from sim.files.importers.foreign import validated
from sim.files.importers.imported import Imported, ImportOptions
from sim.files.importers.limits import MOST_TILES, check_size
from sim.files.importers.thin_walls import with_thin_walls
from sim.files.importers.tiled import shapes
from sim.files.importers.tiled.canvas import Canvas
from sim.files.importers.tiled.document import Map, Shape, Tile, Tileset
from sim.files.importers.tiled.labels import DOORS, Labels, Meaning, names_of
from sim.files.importers.tiled.layers import Leaf, leaves, named_layers, names_listed, usual_wall_layers
from sim.files.importers.tiled.linked import Linked
from sim.files.importers.tiled.tile_data import WITHOUT_FLIPS, tile_numbers
from sim.files.importers.wording import listed, locked_note, quoted, tally

Patch = tuple[int, int, NDArray[np.int64]]  # the row and column of its corner, and its tiles
Verdict = tuple[Meaning | None, Meaning | None]  # the user's, and the file's own
_MOST_KINDS = 200_000  # of tile
_NO_TEMPLATE = "Objects left out, as their template or its tileset is missing or damaged (Tiled's Detach keeps them)"
_DOORS_IN_WALLS = "Tiles marked as doors in a wall layer, taken as walls (--tile door=door makes them doors)"


def read_tiled(table: dict[str, Any], path: Path, options: ImportOptions) -> Imported:
    document = validated(Map, table)
    if document.orientation != "orthogonal":
        shape = "isometric (staggered)" if document.orientation == "staggered" else quoted(document.orientation)[1:-1]
        raise BadInput(f"this map is {shape}, but only square grids can be played; redraw it as an orthogonal map")
    linked = Linked(document.tilesets, path.parent)
    return replace(_Reader(document, linked, options).read(), files=linked.files)


class _Reader:
    def __init__(self, document: Map, linked: Linked, options: ImportOptions) -> None:
        self._document, self._options, self._labels = document, options, Labels(options)
        self._linked = linked
        self._tilesets = sorted([Tileset(firstgid=0), *linked.tilesets], key=lambda tileset: tileset.firstgid)
        self._firsts = [tileset.firstgid for tileset in self._tilesets]
        self._tiles = [{tile.id: tile for tile in tileset.tiles} for tileset in self._tilesets]
        self._verdicts: dict[int, Verdict] = {}
        self._passed_over: Counter[str] = Counter()
        self._layers = list(leaves(document.layers))
        if sum(chunk.width * chunk.height for leaf in self._layers for chunk in leaf.chunks) > MOST_TILES:
            check_size(document.width, document.height)
            raise BadInput(f"the layers are past the limit of {MOST_TILES:,} tiles in all; delete some")
        self._patches = {leaf: self._decode(leaf) for leaf in self._layers}
        self._top, self._left, height, width = self._extent()
        self._canvas = Canvas(width, height)

    def read(self) -> Imported:
        used = [leaf for leaf in self._layers if self._patches[leaf] or leaf.layer.objects]
        named = named_layers(self._layers, self._options.wall_layers)
        walls, pictures = (named, []) if named else usual_wall_layers(used)
        is_wall = set(walls)
        for leaf in used:
            self._paint(leaf, leaf in is_wall)
        board, doors = self._canvas.finished()
        imported = with_thin_walls("Tiled map", board, self._canvas.walls, doors)
        notes = [f"Layers taken as walls: {names_listed(walls)}."] if walls else []
        if pictures:
            notes.append(f"Layers taken only to picture walls, as others say what collides: {names_listed(pictures)}.")
        if not (board.solid.any() or imported.walls):
            layers = names_listed(self._layers)
            why = ": those layers are empty" if named else ""
            notes.append(f"No walls were found{why}. Name their layers with --wall-layer; the layers are {layers}.")
        return imported.noting(*notes, *locked_note("Locked doors", imported.board), *self._leftovers())

    def _decode(self, leaf: Leaf) -> list[Patch]:
        shift = complex(np.round(self._in_squares(np.array(leaf.offset))))
        patches = [
            (chunk.y + int(shift.imag), chunk.x + int(shift.real), tile_numbers(chunk, leaf.layer))
            for chunk in leaf.chunks
        ]
        return [patch for patch in patches if patch[2].any()]

    def _extent(self) -> tuple[int, int, int, int]:
        """Top, left, height and width. An infinite map reaches as far as its tiles do, whatever its header says."""
        patches = [patch for each in self._patches.values() for patch in each]
        if not (self._document.infinite and patches):
            return 0, 0, self._document.height, self._document.width
        corners = [
            (top + edge(rows), left + edge(columns))
            for top, left, tiles in patches
            for rows, columns in [np.nonzero(tiles)]
            for edge in (np.min, np.max)
        ]
        (top, left), (bottom, right) = np.min(corners, axis=0).tolist(), np.max(corners, axis=0).tolist()
        return top, left, bottom - top + 1, right - left + 1

    def _in_squares(self, pixels: NDArray[np.complex128]) -> NDArray[np.complex128]:
        return np.asarray(pixels.real / self._document.tilewidth + 1j * pixels.imag / self._document.tileheight)

    def _paint(self, leaf: Leaf, is_wall: bool) -> None:
        chosen = self._labels.chosen(*leaf.names, *(layer.class_ for layer in leaf.lineage))
        owns = [self._labels.own(layer, f"layer {quoted(layer.name)}") for layer in leaf.lineage]
        # A layer named "floor" is scenery, and must not cover the ice below it.
        inherited = WALL if is_wall else next((own for own in owns if own not in (None, FLOOR)), None)

        def meaning(verdict: Verdict) -> Meaning | None:
            return verdict[0] or chosen or (WALL if inherited == WALL else verdict[1] or inherited)

        for top, left, tiles in self._patches[leaf]:
            numbers, counts = np.unique(tiles[tiles > 0], return_counts=True)
            self._canvas.spend(tiles.size + 10 * len(numbers))
            groups: dict[Meaning, list[int]] = {}
            for number, count in zip(numbers.tolist(), counts.tolist(), strict=True):
                if found := meaning(verdict := self._tile(number)):
                    groups.setdefault(found, []).append(number)
                    self._passed_over[_DOORS_IN_WALLS] += count * (found == WALL and verdict[1] in DOORS.values())
            for found, members in groups.items():
                self._canvas.paint(top - self._top, left - self._left, np.isin(tiles, members), found)
        for shape in map(self._whole, leaf.layer.objects):
            verdict = self._object(shape)
            self._draw(shape, leaf, verdict[0] or verdict[1] if verdict[1] in DOORS.values() else meaning(verdict))

    def _whole(self, shape: Shape) -> Shape:
        if shape.template:
            shape = self._linked.filled_in(shape)
            self._canvas.spend(10 * len(shape.properties))
        return shape

    def _tile(self, number: int) -> Verdict:
        if number not in self._verdicts:
            if len(self._verdicts) > _MOST_KINDS:
                raise BadInput(f"this is past the limit of {_MOST_KINDS:,} different tiles; export a part of the map")
            which = bisect_right(self._firsts, number) - 1
            own_number = number - self._firsts[which]
            tile: Tile | None = self._tiles[which].get(own_number)
            keys = [str(number), f"{self._tilesets[which].name}:{own_number}", *(names_of(tile) if tile else ())]
            chosen = self._labels.chosen(*keys, self._tilesets[which].name)
            self._verdicts[number] = chosen, self._labels.own(tile, f"tile {number}") if tile and not chosen else None
        return self._verdicts[number]

    def _object(self, shape: Shape) -> Verdict:
        chosen, own = self._tile(shape.gid & WITHOUT_FLIPS) if shape.gid else (None, None)
        place = f"object {quoted(shape.name)}"
        return self._labels.chosen(*names_of(shape)) or chosen, self._labels.own(shape, place) or own

    def _draw(self, shape: Shape, leaf: Leaf, meaning: Meaning | None) -> None:
        tileset = self._tilesets[bisect_right(self._firsts, shape.gid & WITHOUT_FLIPS) - 1]
        if shape.gid and not shape.width:  # old files leave a tile object's size out
            shape = shape.model_copy(update={"width": self._document.tilewidth, "height": self._document.tileheight})
        if meaning and len(points := shapes.outline(shape, tileset.objectalignment)) > 1:
            self._canvas.draw(self._in_squares(points + leaf.offset) - complex(self._left, self._top), meaning)
        elif shape.template:
            self._passed_over[_NO_TEMPLATE] += 1
        else:
            self._passed_over["Objects that are no wall, door or terrain, left out"] += 1

    def _leftovers(self) -> list[str]:
        notes = [note for what, count in self._passed_over.items() for note in tally(what, count)]
        if unknown := self._labels.unknown:
            notes.append(f"Terrain properties that were not understood (--tile says what they are): {listed(unknown)}.")
        if unused := self._labels.unused.values():
            notes.append(f"No tile, class or layer of the map is called {listed(map(quoted, unused))}.")
        if self._top or self._left:
            notes.append(f"A1 is Tiled's tile {self._left}, {self._top}.")
        if self._document.tilewidth != self._document.tileheight:
            notes.append("The tiles are not square, but each is played as one square.")
        return notes
