"""The questions that a game answers. Pricing a route, the search, a foe's walk and `check` all ask these.

An answer depends on its arguments alone, and never on the dice, so the search can keep it in a table.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from sim.board.ground import Ground
from sim.errors import IllegalRoute
from sim.model.check import Part
from sim.model.events import Gait
from sim.model.movement import Pace
from sim.model.risks import Attack, Risk
from sim.model.state import STANDING, Stance

HIGHEST_STEP = 5  # feet of elevation that a step takes in its stride
UNLIMITED = 1 << 50  # movement
WAIT = "wait"  # a word of every game

Words = tuple[str, ...]
Relation = Literal["past", "aside", "through", "within"]


class Refused(IllegalRoute):
    """Why the rules forbid something. In the message, {here} and {there} stand for the two squares of the step."""


class Setting(NamedTuple):
    """What rules need to know of a scenario."""

    options: Any  # the game's own table, such as [house]
    pace: Pace = "double"
    grounds: tuple[Ground, ...] = ()  # the kinds on the map
    has_doors: bool = False  # that are closed, but not locked


@dataclass(frozen=True)
class Underfoot:
    """What the ground under a creature means to it. A game adds what its own rules read."""

    name: str
    elevation: int
    is_gap: bool  # it can only be jumped
    can_stop: bool
    is_firm: bool  # a foe can charge over it
    leaving: Any  # all that a step from here depends on
    exposure: Any  # all that an attack on a mover here depends on


class Mode(Protocol):
    """A game's own immutable record of how far a turn has got. Keep it small: the search tries each value."""

    @property
    def guard(self) -> Hashable:
        """All that an attack depends on, of how the mover is moving."""

    @property
    def watched_bends(self) -> tuple[int, ...]:
        """The values of `Entry.bend` that the next step tells from None."""


class TurnKind(NamedTuple):
    name: str
    mode: Any  # before the first step
    budget: int = UNLIMITED
    most_steps: int | None = None
    needs_step: bool = True
    stance: Stance = STANDING  # once it has begun
    opening: tuple[Risk, ...] = ()  # before the first step
    passing: Hashable = None  # if it meets the foes at hand before the first step, as a `Way` does
    line: Literal["", "any", "nearest"] = ""  # straight and past no creature; "nearest" the foe of the goal
    ends_on_goal: bool = False
    rounds: int = 1  # the foes have their turns in all but the last...
    waiting_guard: Hashable = None  # ...against this
    unopposed: bool = False  # it may neither start nor end where a foe can attack
    searched: bool = True  # false if another kind does all that it does, as well
    hint: str = ""  # for a route with a step too many


class Entry(NamedTuple):
    """A step, as far as the ground decides it."""

    leaving: Any  # `Underfoot.leaving` of the square left
    ground: Any  # the `Underfoot` entered
    rise: int = 0  # feet up a ledge, or any change of height to or from a gap
    door: bool = False  # a closed one, which is not locked
    second_wall: bool = False  # a ledge is straight ahead, with a wall beside or `Rules.wall_gap` squares behind
    gap_ahead: bool = False  # straight on, within `Rules.run_up` squares
    bend: int | None = None  # 0 straight on from the last step, ±1 an eighth of a turn; None if more, or the first


class Way(NamedTuple):
    """How a step is made."""

    factor: int  # its cost in squares, were it straight
    mode: Any  # after it
    marks: Words = ()  # those of its marks that do something
    gaits: tuple[Gait, ...] = ()
    risks: tuple[Risk, ...] = ()  # of the ground, which come after the foes
    passing: Hashable = None  # the game's own word for how it meets foes
    sheltered: bool = False  # it meets only the foes whose space it enters
    modifiers: tuple[Part, ...] = ()  # to the DC of each check against a foe
    releases: str | None = None  # a slot whose roll is over


class Meeting(NamedTuple):
    """A step meets a foe: through it from outside, within its space, past it, or aside of it to go through another."""

    foe: Any
    passing: Hashable
    relation: Relation = "past"
    flat_footed: bool = False
    others: tuple[str, ...] = ()  # with `Rules.counts_foes`: who else threatens the square left, or if through, entered


class Target(NamedTuple):
    """The mover, as an attacker finds it."""

    guard: Any
    exposure: Any
    flanked: bool = False
    cover: bool = False


class Rules(ABC):
    """A game, as it applies to one mover. Each method raises `Refused` for what the rules forbid."""

    words: Words  # that may open a turn
    marks: Words  # that a step may have
    tallies: Words = ("opportunity_attacks",)
    run_up = 0
    wall_gap = 0
    counts_foes = False
    flanking_and_cover = False  # whether foes gain by the one, and attack past the other

    def __init__(self, mover: Any, setting: Setting) -> None:
        self.mover, self.setting = mover, setting

    @abstractmethod
    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> Underfoot:
        """For a creature with these kinds of ground under its space."""

    @abstractmethod
    def openers(self, stance: Stance) -> Iterable[Words]:
        """The words that are worth trying at the start of a turn. Some may be refused."""

    @abstractmethod
    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        """What a turn that opens so can be. It is the first of them that allows its steps.

        `attacks_next` is true for the last turn on the way to a foe, and `engaged` if a foe threatens the mover.
        """

    @abstractmethod
    def marks_for(self, mode: Any, entry: Entry) -> Iterable[Words]:
        """The marks that are worth trying on a step, the plainest first. Some may be refused."""

    @abstractmethod
    def step(self, mode: Any, entry: Entry, marks: Words) -> Way: ...

    def stop(self, mode: Any) -> None:  # noqa: B027
        """Refuse to end a turn in this mode, if it is unfinished."""

    @abstractmethod
    def meet(self, meeting: Meeting) -> Risk | None:
        """A foe that a step has provoked outright and `once` is not met again in that turn, except to go through."""

    @abstractmethod
    def attacks(self, foe: Any, kind: str, target: Target) -> tuple[Attack, ...]:
        """None if the foe has no attack of that kind."""

    @abstractmethod
    def guard(self, stance: Stance) -> Hashable:
        """`Mode.guard` for a mover that is not moving."""

    def hardness(self, foe: Any) -> tuple[int, ...]:
        """A step meets foes from the hardest down, and equals in listed order."""
        return ()

    def blocks(self, foe: Any) -> bool:
        """False for a foe whose space can be crossed like an ally's."""
        return True
