"""A Tiled map's layers out of their groups, and which of them are walls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sim.errors import BadInput
from sim.files.importers.tiled.document import Chunk, Layer
from sim.files.importers.tiled.labels import COLLISION_WORDS, WALL_WORDS, says
from sim.files.importers.wording import listed, quoted
from sim.model.values import plain_key


@dataclass(frozen=True, eq=False)
class Leaf:
    """A layer of tiles or of objects."""

    lineage: tuple[Layer, ...]  # itself, and then the groups that hold it

    @property
    def layer(self) -> Layer:
        return self.lineage[0]

    @property
    def offset(self) -> complex:
        """In pixels."""
        return sum((complex(layer.offsetx, layer.offsety) for layer in self.lineage), 0j)

    @property
    def chunks(self) -> Sequence[Chunk]:
        return self.layer.chunks or ([] if self.layer.data is None or not self.layer.width else [self.layer])

    @property
    def names(self) -> list[str]:
        """Its own, its groups', and its path, such as upstairs/walls."""
        own = [layer.name for layer in self.lineage]
        return [*own, "/".join(reversed(own))]


def leaves(layers: list[Layer], groups: tuple[Layer, ...] = ()) -> Iterator[Leaf]:
    for layer in layers:
        if layer.layers:
            yield from leaves(layer.layers, (layer, *groups))
        elif layer.type not in ("imagelayer", "group"):
            yield Leaf((layer, *groups))


def names_listed(layers: Sequence[Leaf]) -> str:
    return listed((quoted(leaf.layer.name) for leaf in layers), most=60) or "none"


def named_layers(layers: Sequence[Leaf], names: Sequence[str]) -> list[Leaf]:
    found = []
    for name in names:
        if not (matches := [leaf for leaf in layers if plain_key(name) in map(plain_key, leaf.names)]):
            raise BadInput(f"there is no layer named {name!r}; the layers are {names_listed(layers)}")
        found += matches
    return found


def usual_wall_layers(layers: Sequence[Leaf]) -> tuple[list[Leaf], list[Leaf]]:
    """The layers that are walls, and those that only picture them because others say what collides."""

    def called(words: set[str]) -> list[Leaf]:
        return [leaf for leaf in layers if any(says(layer.name, words) for layer in leaf.lineage)]

    walls, collisions = called(WALL_WORDS), set(called(COLLISION_WORDS))
    pictures = set(called({"wall", "walls"})) - collisions if collisions else set()
    return [leaf for leaf in walls if leaf not in pictures], [leaf for leaf in walls if leaf in pictures]
