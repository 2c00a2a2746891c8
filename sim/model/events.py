"""What happens in an attempt, as plain data. Each event prints as a line of a transcript."""

from dataclasses import dataclass
from typing import Literal, get_args

from sim.board.square import Square
from sim.chance.dice import Dice
from sim.chance.die import Die, Roll
from sim.model.check import Check
from sim.wording import joined

Outcome = Literal["arrived", "blocked", "stalled", "fell", "downed"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

Gait = Literal["tumble", "balance", "run", "jump", "climb", "drop", "crawl", "squeeze", "vault", "swim", "fly"]


@dataclass(frozen=True)
class TurnBegan:
    turn: int
    words: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((f"turn {self.turn}", *self.words))


@dataclass(frozen=True)
class Stepped:
    """The mover went from `origin` to `square`. With no gait, it walked."""

    turn: int
    origin: Square
    square: Square
    gaits: tuple[Gait, ...] = ()

    def __str__(self) -> str:
        return f"{' and '.join(self.gaits) or 'walk'} from {self.origin} to {self.square}"


@dataclass(frozen=True)
class PostureChanged:
    posture: str

    def __str__(self) -> str:
        return f"now {self.posture}"


@dataclass(frozen=True)
class Checked:
    check: Check
    roll: Roll
    held: bool = False  # an earlier roll met a new DC, so no die was thrown
    foe_rolls: bool = False  # against the mover, as for a trip

    @property
    def passed(self) -> bool:
        return self.check.passes(self.roll)

    @property
    def went_well(self) -> bool:
        """For the mover."""
        return self.passed != self.foe_rolls

    @property
    def degree(self) -> str:
        """Empty in a game that has no degrees of success."""
        name = self.check.degrees[self.roll.low - 1] if self.check.degrees else ""
        return name + ", but not enough" * (name.endswith("success") and not self.passed)

    def __str__(self) -> str:
        check = self.check
        total = f"{self.roll.low}{check.bonus:+} = {self.roll.low + check.bonus}" if check.bonus else self.roll.low
        verdict = self.degree or ("passed" if self.passed else "failed")
        return f"{check.title}: {'held ' * self.held}{total} against {check.dc_name} {check.dc}, {verdict}"


@dataclass(frozen=True)
class Attacked:
    """One roll of a foe's attack on the mover in `square`. `check` is the foe's."""

    foe: str
    square: Square
    check: Check
    roll: Roll
    result: Literal["miss", "hit", "threat", "critical"]  # a threat is followed by the roll that confirms it

    def __str__(self) -> str:
        check = self.check
        total = f"{self.roll.low}{check.bonus:+}" if check.bonus else self.roll.low
        return f"{check.title}: {total} against {check.dc_name} {check.dc}, {self.result}"


@dataclass(frozen=True)
class Rolled:
    """A roll that is read off a table, such as a soft landing, or that is neither a check nor an attack."""

    title: str
    die: Die
    roll: Roll
    result: str

    def __str__(self) -> str:
        return f"{self.title}: {self.roll.low}, {self.result}"


@dataclass(frozen=True)
class Damaged:
    source: str
    dice: Dice
    shown: int  # what the dice showed together
    amount: int
    total: int  # all damage so far

    def __str__(self) -> str:
        rolled = f" ({self.dice}, rolled {self.shown})" if self.dice.sides else ""
        return f"{self.amount} damage from {self.source}{rolled}"


@dataclass(frozen=True)
class FoeMoved:
    foe: str
    path: tuple[Square, ...]  # from where it stood
    charges: bool = False

    def __str__(self) -> str:
        return f"{self.foe} {'charges' if self.charges else 'moves'} to {self.path[-1]}"


@dataclass(frozen=True)
class DoorOpened:
    door: int  # its place in `Board.doors`
    by: str | None = None  # a foe, or else the mover

    def __str__(self) -> str:
        return f"{self.by} opens a door" if self.by else "open the door"


@dataclass(frozen=True)
class FoesWoke:
    """As their round begins. One that the mover passes within reach wakes with no event."""

    foes: tuple[str, ...]

    def __str__(self) -> str:
        return f"{joined(self.foes)} {'is' if len(self.foes) == 1 else 'are'} alerted"


@dataclass(frozen=True)
class Ended:
    """The route is over. `square` is where the mover is, or the one that it fell from."""

    outcome: Outcome
    square: Square
    damage: int

    def __str__(self) -> str:
        return f"{self.outcome} at {self.square}, {f'{self.damage} damage taken' if self.damage else 'unhurt'}"


Event = (
    TurnBegan
    | Stepped
    | PostureChanged
    | Checked
    | Attacked
    | Rolled
    | Damaged
    | DoorOpened
    | FoeMoved
    | FoesWoke
    | Ended
)
