"""All that changes during a fight, damage aside."""

from typing import NamedTuple

from sim.board.square import Square

ASLEEP, FLAT_FOOTED = "asleep", "flat-footed"  # the conditions of a foe that every game has
CLIMBING = "climbing"
SEEN = ("bound", CLIMBING, "slowed")  # the conditions that an onlooker can tell
REACTED = "has reacted"  # a foe's, while the mover goes on with a turn that was cut short
THIS_TURN = "this turn: "  # the mover's conditions that start so say what it has used of such a turn
_LEFT = THIS_TURN + "squares left "


class Stance(NamedTuple):
    """A creature's posture and conditions. A game names its own."""

    posture: str = "standing"
    conditions: frozenset[str] = frozenset()

    def gaining(self, *conditions: str) -> "Stance":
        return Stance(self.posture, self.conditions.union(conditions))

    def losing(self, *conditions: str) -> "Stance":
        return Stance(self.posture, self.conditions.difference(conditions))

    @property
    def is_mid_turn(self) -> bool:
        return any(each.startswith(THIS_TURN) for each in self.conditions)

    @property
    def settled(self) -> "Stance":
        """Without what lasts only for this turn."""
        return self.losing(*(each for each in self.conditions if each.startswith(THIS_TURN)))

    @property
    def squares_left(self) -> int | None:
        """Of this turn's movement, after a stop that `keeps_movement`."""
        return next((int(each.removeprefix(_LEFT)) for each in self.conditions if each.startswith(_LEFT)), None)

    def with_squares_left(self, squares: int) -> "Stance":
        return self.gaining(f"{_LEFT}{squares}")

    def __str__(self) -> str:
        """What an onlooker would see."""
        seen = SEEN if self.posture == "standing" else SEEN[:-1]
        return next((each for each in seen if each in self.conditions), self.posture)


STANDING, PRONE = Stance(), Stance("prone")
DOWNED = Stance("downed")  # of a mover that is out of a fight


class Token(NamedTuple):
    """A creature on the map. `square` is the top-left one of its space."""

    square: Square
    stance: Stance = STANDING


class State(NamedTuple):
    """Foes and allies are in the order of the scenario, and doors are numbered as on the board."""

    mover: Token
    foes: tuple[Token, ...] = ()
    allies: tuple[Token, ...] = ()
    open_doors: frozenset[int] = frozenset()

    def with_mover(self, square: Square, stance: Stance) -> "State":
        return State(Token(square, stance), self.foes, self.allies, self.open_doors)
