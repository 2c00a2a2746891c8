"""The questions that a game answers. Pricing a route, the search, a foe's walk and `check` all ask these.

An answer depends on its arguments alone, and never on the dice, so the search can keep it in a table.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from sim.board.ground import Ground
from sim.errors import IllegalRoute
from sim.model.check import Part
from sim.model.events import Gait
from sim.model.hazards import Hazard
from sim.model.movement import Pace
from sim.model.risks import CHARGE, FULL_ATTACK, ONE_ATTACK, SHOT, Attack, Risk
from sim.model.state import STANDING, Stance

HIGHEST_STEP = 5  # feet of elevation that a step takes in its stride
UNLIMITED = 1 << 50  # a budget of movement
WAIT = "wait"  # a word of every game
NO_OPENING_DOORS = "the step from {here} to {there} meets a closed door, which only [doors] opens in this game"
SECOND_DIAGONAL = 2  # a bend, for a mode that watches for it: straight on, by a diagonal that costs two squares

Occupant = Literal["", "ally", "passable foe", "same foe", "foe"]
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
    foes: tuple[Any, ...] = ()


class Melee(NamedTuple):
    """How foes threaten, and what provokes them."""

    flanking: Literal["none", "by squares", "by centres"] = "none"  # of the two foes' spaces
    past_cover: bool = False  # they attack past cover on their own turns, and `Target` says all that it can
    creatures_cover: bool = True
    even_diagonals: bool = False  # reach and range count every diagonal as one square
    leaving_reach: bool = False  # a step meets only the foes that do not threaten the square entered
    strikes_first: bool = False  # a step meets each foe as "past" before it meets any as "through" or "within"


class AtStart(NamedTuple):
    """What the ground does to a turn that begins on it."""

    hazards: tuple[Hazard, ...] = ()
    start: Any = None


@dataclass(frozen=True)
class Underfoot:
    """What the ground under a creature means to it. A game adds what its own rules read."""

    name: str
    elevation: int
    is_gap: bool  # it can only be jumped
    can_stop: bool
    is_firm: bool  # a foe can charge over it
    leaving: Any = None  # all that a step from here depends on
    exposure: Any = None  # all that an attack on a mover here depends on
    brink: Any = None  # all that a jump or a ledge from here depends on
    worth_jumping: bool = False  # the search tries to; steps onto it then have `Entry.left`
    start: Any = None  # all that `Rules.on_starting` depends on; None if a turn that begins here risks nothing
    hazards: tuple[Hazard, ...] = ()  # filled in by the engine

    @property
    def at_start(self) -> "AtStart":
        return AtStart(self.hazards, self.start)


class Mode(Protocol):
    """A game's own immutable record of how far a turn has got. Keep it small: the search tries each value."""

    @property
    def guard(self) -> Hashable:
        """All that an attack depends on, of how the mover is moving."""

    @property
    def watched_bends(self) -> tuple[int, ...]:
        """The values of `Entry.bend` that the next step tells from None."""


class Spring(NamedTuple):
    """An attack in the middle of a turn's movement, at a foe that the movement does not provoke."""

    foe: int  # its place in `Setting.foes`
    after: int  # at least so much movement; one step more follows it
    from_afar: bool = False  # the turn may not begin with the foe in reach


class TurnKind(NamedTuple):
    """One thing that a turn can be, such as a double move or a charge."""

    name: str
    mode: Any  # before the first step
    budget: int = UNLIMITED  # in the units of `movement`
    most_steps: int | None = None
    needs_step: bool = True
    stance: Stance = STANDING  # once it has begun
    on_the_way: str = ""  # its posture until the steps are done, if it takes that of `stance` only then
    opening: tuple[Risk, ...] = ()  # before the first step
    passing: Hashable = None  # if set, it meets the foes at hand before the first step, with this as `Meeting.passing`
    line: Literal["", "any", "nearest"] = ""  # straight and past no creature: anywhere, or to the nearest goal square
    ends_on_goal: bool = False
    spring: Spring | None = None  # as the last turn to a foe, it is at that foe, and may end anywhere
    rounds: int = 1  # that it takes; its steps are made in the last
    waiting_guard: Hashable = None  # `Mode.guard` in the rounds before that
    unopposed: bool = False  # it may neither start nor end where a foe can attack
    searched: bool = True  # false if the search need not try it, since another kind is always as good
    reserve: int = 0  # of `budget`, what only a new action can spend
    hint: str = ""  # added to the error for a route with a step too many

    @property
    def is_attack(self) -> bool:
        """Whether the attack is part of the move, so that no other action could take its place."""
        return self.line == "nearest" or self.ends_on_goal or bool(self.spring)


class Entry(NamedTuple):
    """A step, as far as the ground decides it."""

    leaving: Any  # `Underfoot.leaving` of the square left
    ground: Any  # the `Underfoot` entered
    rise: int = 0  # feet up a ledge, or any change of height to or from a gap
    door: bool = False  # a closed one, which is not locked
    second_wall: bool = False  # a ledge is straight ahead, with a wall beside or `Rules.wall_gap` squares behind
    gap_ahead: bool = False  # straight on, within `Rules.run_up` squares
    crossing: tuple[Hazard, ...] = ()  # the hazards of that kind on the square left
    lines_up: bool = False  # a diagonal step into or out of a squeeze, which is straight for the body as a whole
    # These three are sure to be filled in only for a ledge, and for ground that is worth jumping.
    left: Any = None  # `Underfoot.brink` of the square left
    diagonal: bool = False
    edge_ahead: bool = False  # a turn could end on the next square straight on, which is no gap
    longest_jump: int = UNLIMITED  # no line on the map has more squares in a row that are gaps or worth jumping
    longest_bent_jump: int = UNLIMITED  # the same for a line at any angle, as a run takes
    occupant: Occupant = ""  # of the square entered, for rules with `minds_occupants`
    bend: int | None = None  # 0 straight on from the last step, ±1 an eighth of a turn; None if more, or the first


class Way(NamedTuple):
    """One way to make a step: what it costs and risks."""

    factor: int  # its cost in squares, were it straight
    mode: Any  # after it
    marks: Words = ()  # those of its marks that do something
    gaits: tuple[Gait, ...] = ()
    risks: tuple[Risk, ...] = ()  # of the ground, which come after the foes
    passing: Hashable = None  # the game's own word for how it meets foes, such as "tumbling"
    sheltered: bool = False  # it meets only the foes whose space it enters
    modifiers: tuple[Part, ...] = ()  # to the DC of each check against a foe
    releases: str | None = None  # a slot whose held roll is dropped before this step's risks
    extra: int = 0  # squares that are added to its cost, whatever its direction
    action: str = ""  # the one that it begins, if a route has to say so. It is asked for as the first of the marks.
    renews: int = 0  # if set, the movement that its new action has; what the last had over is lost
    spends: int = 0  # of `TurnKind.reserve`, on that action
    # When the search can pass it over: where the step meets no foe, or where the action under way, which
    # has the mode that this one leads to, can pay for the step.
    needless: Literal["", "without foes", "while the last will do"] = ""


class Meeting(NamedTuple):
    """A foe that a step has to reckon with.

    The `relation` is "through" if the step enters the foe's space, and "within" if it moves inside it. If it only
    leaves a square that the foe threatens, it is "past", or "aside" if the same step goes through another foe.
    """

    foe: Any
    passing: Hashable
    relation: Relation = "past"
    flat_footed: bool = False
    others: tuple[str, ...] = ()  # with `Rules.counts_foes`: who else threatens the square left, or if through, entered


class Target(NamedTuple):
    """The mover, as an attacker finds it."""

    guard: Any
    exposure: Any
    flanked: bool = False  # or, to a shot, in melee with another foe
    cover: bool = False
    below: bool = False  # the attacker has the higher ground
    increments: int = 0  # of a shot's range, after the first
    unseen: bool = False  # it is struck at through a curtain
    afar: bool = False  # for a foe that `Rules.minds_distance`: they are not adjacent


class Rules(ABC):
    """A game, as it applies to one mover. Each method raises `Refused` for what the rules forbid."""

    words: Words  # that may open a turn
    marks: Words  # that a step may have
    tallies: Words = ("opportunity_attacks",)  # what `Roller.tally` counts
    run_up = 0  # how many squares ahead `Entry.gap_ahead` looks
    wall_gap = 0  # how many squares behind `Entry.second_wall` looks
    counts_foes = False  # whether `Meeting.others` is filled in
    actions: Words = ()  # that may begin in the middle of a turn
    melee = Melee()
    minds_brinks = True  # whether `Entry.left`, `diagonal`, `edge_ahead` and the longest jumps are filled in
    minds_occupants = False  # whether `Entry.occupant` is filled in
    goes_on = False  # whether any stop `is_mid_turn`. A foe that has reacted is then met as flat-footed.
    gaits: tuple[Words, ...] = ((),)  # what may open an ordinary turn, at each of the mover's speeds
    leaves_ground = False  # whether a stance can be better than standing on the same square
    trips_the_still = False  # whether a hazard that trips or stops is rolled even by a mover that stays put
    hazards: Mapping[str, Hazard] = {}  # its numbers for each of `ground.HAZARDS`
    reaction = ""  # its name, in a game where only some foes have one
    # What the table calls each kind of attack that a foe makes on its own turn. {} is the target.
    attack_verbs: Mapping[str, str] = {
        FULL_ATTACK: "attacks {} in full",
        ONE_ATTACK: "attacks {}",
        CHARGE: "charges {}",
        SHOT: "shoots at {}",
    }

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
    def step(self, mode: Any, entry: Entry, marks: Words) -> Way:
        """The step with these marks. One that does nothing here is left out of `Way.marks`."""

    def stop(self, mode: Any) -> None:  # noqa: B027
        """Refuse to end a turn in this mode, if it is unfinished."""

    @abstractmethod
    def meet(self, meeting: Meeting) -> Risk | None:
        """What the foe does about the step; None if nothing.

        After a risk that has `once` and no check, that foe is not met again in the turn, except to go through it.
        """

    @abstractmethod
    def attacks(self, foe: Any, kind: str, target: Target) -> tuple[Attack, ...]:
        """Empty if the foe has no attack of that kind."""

    @abstractmethod
    def guard(self, stance: Stance) -> Hashable:
        """`Mode.guard` for a mover that is not moving."""

    def between_actions(self, mode: Any) -> Any:
        """If the action under way could end here: the mode for which `marks_for` gives the ways to begin another."""
        return None

    def gist(self, mode: Any) -> Callable[[Entry], Hashable] | None:
        """A function for all that a step's ways depend on in this mode, in `step`, so that fewer are asked about.

        Modes should share these functions.
        """
        return None

    def plainest(self, mode: Any) -> Any:
        """A mode with the same ways and odds, for the search to use in its place."""
        return mode

    def partway(self, mode: Any) -> tuple[str, ...]:
        """If a step marked `PARTWAY` leads to this mode: the conditions that the mover has, should its turn end so."""
        return ()

    def on_starting(self, stance: Stance, start: Any) -> tuple[Risk, ...]:
        """What a turn that begins in that stance risks before all else, for an `Underfoot.start`."""
        return ()

    def risk_of(self, hazard: Hazard) -> Risk:
        """Most games need only make the check and the fall for `Hazard.risk`."""
        raise Refused(f"this game has no rule for the {hazard.name} at {{there}}")

    def risks_of(self, met: Sequence[Hazard], mode: Any) -> Iterable[Risk]:
        """For the hazards that a step meets, in a game where they depend on the mode that it leads to."""
        return map(self.risk_of, met)

    def is_airborne(self, guard: Any, mode: Any = None) -> bool:
        """Whether the mover is clear of hazards. One that is not moving has no mode."""
        return False

    def lacks(self) -> Mapping[str, Any]:
        """The keys that the mover has not and this map has a use for, each with a value that would do."""
        return {}

    def conditions(self) -> Mapping[str, tuple[str, ...]]:
        """Those that a GM can put the mover in, by what the table would call each."""
        return {}

    def is_routine(self, risk: Risk) -> bool:
        """Whether a foe passes this without a roll, although the mover could fail it."""
        return False

    def actions_left(self, words: Words, kind: TurnKind, steps: int) -> str:
        """In a player's words, after so many steps of a turn that was to leave an action, and left `kind.reserve`."""
        return "an action"

    def left_of_turn(self, stance: Stance) -> str:
        """In a player's words, for a stance that `is_mid_turn`."""
        return "all of its movement" if stance.squares_left is None else f"{5 * stance.squares_left} ft of movement"

    @staticmethod
    def name_of(word: str) -> str:
        """What the advice calls a word or an action of a route. Nothing, if the kind of turn says enough."""
        return ""

    @staticmethod
    def has_reaction(foe: Any) -> bool:
        return True

    def singles_out(self, foe: Any) -> bool:
        """Whether any answer depends on this foe's name."""
        return False

    def minds_distance(self, foe: Any) -> bool:
        """Whether this foe's attacks depend on `Target.afar`."""
        return False

    def hardness(self, foe: Any) -> tuple[int, ...]:
        """A key to sort by: a step meets the highest first, and equals in listed order."""
        return ()

    def blocks(self, foe: Any) -> bool:
        """False for a foe whose space can be crossed like an ally's."""
        return True
