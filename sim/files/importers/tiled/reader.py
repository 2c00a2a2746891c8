"""From a Tiled map to a board."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board.ground import FLOOR, WALL, Ground
from sim.board.walls import Points
from sim.errors import BadInput
from sim.files.importers.imported import Imported, count_note, listed, locked_note, quoted
from sim.files.importers.parsing import MOST_TILES, check_size, validated
from sim.files.importers.thin_walls import with_thin_walls
from sim.files.importers.tiled import shapes
from sim.files.importers.tiled.canvas import Canvas
from sim.files.importers.tiled.document import WITHOUT_FLIPS, Chunk, Labelled, Layer, Map, Shape, tile_numbers
from sim.files.importers.tiled.linked import Linked, TileInUse
from sim.files.importers.tiled.meanings import COLLISION_WORDS, DOORS, WALL_WORDS, Meaning, Meanings, has_word, names_of
from sim.files.map_table import ImportOptions
from sim.model.values import plain_key

_MOST_KINDS = 200_000  # of tile
_DOORS_IN_WALLS = "Tiles marked as doors in a wall layer, taken as walls (--tile door=door makes them doors)"
_LARGE_TILES = "Tiles larger than a square, taken to fill the squares under their picture or collision shape"
_HIDDEN = "Hidden tiles and objects of terrain, left out (hidden walls and doors count)"


def read_tiled(table: dict[str, Any], path: Path, options: ImportOptions) -> Imported:
    document = validated(Map, table)
    if document.orientation != "orthogonal":
        shape = "isometric (staggered)" if document.orientation == "staggered" else quoted(document.orientation)[1:-1]
        raise BadInput(f"this map is {shape}, but only square grids can be played; redraw it as an orthogonal map")
    linked = Linked(document.tilesets, path.parent)
    return replace(_Reader(document, linked, options).read(), files=linked.files, options=("wall_layers", "tiles"))


@dataclass(frozen=True, eq=False)
class FlatLayer:
    """A layer of tiles or objects, taken out of its groups."""

    with_groups: tuple[Layer, ...]  # the layer, and then the groups that hold it, innermost first

    @property
    def layer(self) -> Layer:
        return self.with_groups[0]

    @property
    def offset(self) -> complex:
        """In pixels."""
        return sum((complex(layer.offsetx, layer.offsety) for layer in self.with_groups), 0j)

    @property
    def names(self) -> list[str]:
        """Its own, its groups', and its path, such as upstairs/walls."""
        own = [layer.name for layer in self.with_groups]
        return [*own, "/".join(reversed(own))]

    @property
    def chunks(self) -> list[Chunk]:
        return [chunk for chunk in self.layer.chunks or [self.layer] if chunk.data and chunk.width]

    @cached_property
    def tiles(self) -> dict[int, NDArray[np.int32]]:
        """For each tile number, the rows and the columns where it lies."""
        found = [np.zeros((3, 0), np.int64)]
        for chunk in self.chunks:
            numbers = tile_numbers(chunk, self.layer)
            rows, columns = np.nonzero(numbers & WITHOUT_FLIPS)
            found.append(np.stack([numbers[rows, columns], rows + chunk.y, columns + chunk.x]))
        tiles = np.hstack(found)
        tiles = tiles[:, tiles[0].argsort()]
        gids, starts = np.unique(tiles[0], return_index=True)
        return dict(zip(gids.tolist(), np.hsplit(tiles[1:].astype(np.int32), starts[1:]), strict=False))


def _flat(layers: list[Layer], groups: tuple[Layer, ...] = ()) -> Iterator[FlatLayer]:
    for layer in layers:
        if layer.layers:
            yield from _flat(layer.layers, (layer, *groups))
        elif layer.type not in ("imagelayer", "group"):
            yield FlatLayer((layer, *groups))


def _names(layers: Sequence[FlatLayer]) -> str:
    return listed((quoted(flat.layer.name) for flat in layers), most=60) or "none"


def _wall_layers(layers: list[FlatLayer], named: Sequence[str]) -> tuple[list[FlatLayer], list[FlatLayer]]:
    """The layers that are walls, and those that only picture walls because others say what collides."""
    for name in named:
        if not any(plain_key(name) in map(plain_key, flat.names) for flat in layers):
            raise BadInput(f"there is no layer named {name!r}; the layers are {_names(layers)}")
    if named:
        return [flat for flat in layers if set(map(plain_key, named)) & set(map(plain_key, flat.names))], []

    def called(words: set[str]) -> list[FlatLayer]:
        used = (flat for flat in layers if flat.tiles or flat.layer.objects)
        return [flat for flat in used if any(has_word(layer.name, words) for layer in flat.with_groups)]

    walls, collisions = called(WALL_WORDS), set(called(COLLISION_WORDS))
    pictures = set(called({"wall", "walls"})) - collisions if collisions else set()
    return [flat for flat in walls if flat not in pictures], [flat for flat in walls if flat in pictures]


@dataclass(frozen=True)
class LayerMeaning:
    """What a layer says of everything on it."""

    from_option: Meaning | None
    from_file: Meaning | None
    hidden: bool


class _Reader:
    def __init__(self, document: Map, linked: Linked, options: ImportOptions) -> None:
        self._document, self._linked, self._options, self._meanings = document, linked, options, Meanings(options)
        self._grid = complex(document.tilewidth, document.tileheight)
        self._counts: Counter[str] = Counter()  # for the notes
        self._layers = list(_flat(document.layers))
        tiles = sum(chunk.width * chunk.height for flat in self._layers for chunk in flat.chunks)
        if tiles > MOST_TILES:
            check_size(document.width, document.height)
            raise BadInput(f"the layers are past the limit of {MOST_TILES:,} tiles in all; delete some")
        if len(set().union(*(flat.tiles for flat in self._layers))) > _MOST_KINDS:
            raise BadInput(f"this is past the limit of {_MOST_KINDS:,} different tiles; export a part of the map")
        self._top, self._left, height, width = self._extent()
        self._canvas = Canvas(width, height)

    def read(self) -> Imported:
        walls, pictures = _wall_layers(self._layers, self._options.wall_layers)
        is_wall = set(walls)
        for flat in self._layers:
            meaning = self._layer_meaning(flat, flat in is_wall)
            self._paint_tiles(flat, meaning)
            objects = flat.layer.objects
            for shape in objects if flat.layer.draworder == "index" else sorted(objects, key=lambda shape: shape.y):
                self._draw_object(shape, flat, meaning)
        board, doors = self._canvas.finished()
        imported = with_thin_walls("Tiled map", board, self._canvas.walls, doors)
        notes = [f"Layers taken as walls: {_names(walls)}."] if walls else []
        if pictures:
            notes.append(f"Layers taken only to picture walls, as others say what collides: {_names(pictures)}.")
        if not (board.solid.any() or imported.walls):
            notes.append(f"Name the layers that hold walls with --wall-layer; the layers are {_names(self._layers)}.")
        return imported.with_notes(*notes, *locked_note("Locked doors", imported.board), *self._other_notes())

    def _extent(self) -> tuple[int, int, int, int]:
        """Top, left, height and width. An infinite map reaches as far as its tiles do, or with none, its objects."""
        header = complex(self._document.width, self._document.height)
        layers = self._layers if self._document.infinite else []
        corners: list[complex] = []
        for flat in layers:
            for gid, (rows, columns) in flat.tiles.items():
                (block,) = shapes.tile_blocks(self._linked.tile(gid), self._grid, flat.offset, is_wall=False)
                first, last = (
                    complex(int(edge(columns)) + block.left, int(edge(rows)) + block.top) for edge in (np.min, np.max)
                )
                corners += [first, last + complex(block.width, block.height)]
        if not corners:
            objects = ((*self._linked.resolve(shape), flat) for flat in layers for shape in flat.layer.objects)
            corners = [0, header, *(point for each in objects for point in self._outlines(*each, is_wall=False)[0])]
        across, down = np.real(corners), np.imag(corners)
        top, left = math.floor(down.min()), math.floor(across.min())
        return top, left, math.ceil(down.max()) - top, math.ceil(across.max()) - left

    def _layer_meaning(self, flat: FlatLayer, is_wall: bool) -> LayerMeaning:
        from_option = self._meanings.from_option(*flat.names, *(layer.class_ for layer in flat.with_groups))
        own = [self._meanings.from_file(layer, f"layer {quoted(layer.name)}") for layer in flat.with_groups]
        # A layer named "floor" is scenery, and must not cover the ice below it.
        from_file = WALL if is_wall or WALL in own else next((each for each in own if each not in (None, FLOOR)), None)
        # A hidden layer that the user names is wanted.
        return LayerMeaning(from_option, from_file, not from_option and any(each.hidden for each in flat.with_groups))

    def _meaning(
        self, layer: LayerMeaning, tile: TileInUse | None, shape: Shape | None, count: int = 1
    ) -> Meaning | None:
        """What a tile or an object is. --tile comes first, then a wall layer, the thing itself, and its layer."""
        thing, keys = shape or Labelled.model_validate({}), names_of(shape) if shape else []
        place = f"object {quoted(thing.name)}"
        if tile:
            own, tileset, number = tile.tile, tile.tileset, self._linked.number(tile)
            keys += [str(number or ""), f"{tileset.name}:{own.id}", *names_of(own), tileset.name, tileset.class_]
            place = place if shape else f"tile {number}"
            classes = {"type": own.type or own.class_ or tileset.class_, "class_": thing.type or thing.class_}
            properties = tileset.properties | own.properties | thing.properties
            thing = thing.model_copy(update=classes | {"properties": properties})
        colliders = shapes.collision_shapes(tile) if tile else []
        self._canvas.spend(20 * len(thing.properties) + 50 * sum(map(len, colliders)), least=50)
        given = self._meanings.from_option(*keys)
        base = layer.from_file if isinstance(layer.from_file, Ground) else FLOOR
        found = given or self._meanings.from_file(thing, place, base, bool(colliders))
        is_door = found in DOORS.values()
        if not (given or (shape and is_door)):
            found = layer.from_option or (WALL if layer.from_file == WALL else found or layer.from_file)
            self._counts[_DOORS_IN_WALLS] += count * (is_door and found == WALL)
        # Collision layers are often hidden, to keep them out of the game's picture.
        if (layer.hidden or (shape and shape.hidden)) and isinstance(found, Ground) and found != WALL:
            self._counts[_HIDDEN] += count
            return None
        self._counts["Objects that are no wall, door or terrain, left out"] += bool(shape and not found)
        return found

    def _paint_tiles(self, flat: FlatLayer, layer: LayerMeaning) -> None:
        alike: dict[tuple[shapes.Block, Meaning], list[NDArray[np.int32]]] = defaultdict(list)
        for gid, squares in flat.tiles.items():
            tile = self._linked.tile(gid)
            if meaning := self._meaning(layer, tile, None, squares.shape[1]):
                blocks = shapes.tile_blocks(tile, self._grid, flat.offset, meaning == WALL)
                self._counts[_LARGE_TILES] += squares.shape[1] * any(block.height * block.width > 1 for block in blocks)
                for block in blocks:
                    alike[block, meaning].append(squares)
        for (block, meaning), places in alike.items():
            rows, columns = np.hstack(places).astype(np.int64)
            self._canvas.fill(rows - self._top, columns - self._left, block, meaning)

    def _draw_object(self, shape: Shape, flat: FlatLayer, layer: LayerMeaning) -> None:
        shape, tile = self._linked.resolve(shape)
        if not (meaning := self._meaning(layer, tile, shape)):
            return
        for points in self._outlines(shape, tile, flat, meaning == WALL):
            if len(points) > 1:
                self._canvas.draw(points - complex(self._left, self._top), meaning)
            else:
                self._counts["Points and texts, left out as they cover no square"] += 1

    def _outlines(self, shape: Shape, tile: TileInUse | None, flat: FlatLayer, is_wall: bool) -> list[Points]:
        """In squares."""
        pixels = shapes.tile_object(shape, tile, self._grid, is_wall) if tile else [shapes.outline(shape)]
        return [shapes.scaled(points + flat.offset, shapes.per(self._grid)).round(6) for points in pixels]

    def _other_notes(self) -> list[str]:
        notes = [note for what, count in self._counts.items() for note in count_note(what, count)]
        if places := self._meanings.not_understood:
            notes.append(f"Terrain properties that were not understood (--tile says what they are): {listed(places)}.")
        if unused := self._meanings.unused.values():
            notes.append(f"No tile, class or layer of the map is called {listed(map(quoted, unused))}.")
        if self._top or self._left:
            notes.append(f"A1 is Tiled's tile {self._left}, {self._top}.")
        if self._document.tilewidth != self._document.tileheight:
            notes.append("The tiles are not square, but each is played as one square.")
        return notes
