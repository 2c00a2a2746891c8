"""What a step can risk, as plain data. The dice, the exact odds and the search all read the same `Risk`."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from sim.chance.dice import Dice
from sim.chance.percent import percent
from sim.model.check import Check, Part
from sim.model.roller import Harm, Roller
from sim.model.state import THIS_TURN, Stance
from sim.wording import counted, joined

# Kinds of attack. A game may provoke further kinds of its own.
OPPORTUNITY, FULL_ATTACK, ONE_ATTACK, CHARGE, SHOT = "opportunity", "full attack", "one attack", "charge", "shot"
TWO_ATTACKS = "after one move"  # for a foe with `FoeMovement.briskly`
TWO_SHOTS = "shots after one move"  # likewise
SHOTS = SHOT, TWO_SHOTS

# Slots for a roll that is held against one foe all turn, and for one that all the foes of a step share.
EACH_FOE, THIS_STEP = "each foe", "this step"


class Stop(NamedTuple):
    """A failure that only stops the mover, on the last square where its turn could have ended."""

    outcome: Literal["stalled", "blocked"] = "stalled"
    stance: Stance | None = None  # if the failure changes it
    ends_turn: bool = True  # false where the mover may do something else at once
    gains: tuple[str, ...] = ()  # conditions
    enters: bool = False  # it is left on the square that it was entering, if a turn could end there
    keeps_movement: bool = False  # the stance then has `squares_left`, after the failed step; of the reserve, if any

    @property
    def is_mid_turn(self) -> bool:
        """Whether the mover goes on with what the turn has left. Foes that have reacted then do not again."""
        return not self.ends_turn and (self.keeps_movement or any(each.startswith(THIS_TURN) for each in self.gains))

    def after(self, stance: Stance, squares_left: int = 0) -> Stance | None:
        """The stance that it leaves a mover in; None if it changes nothing."""
        if not (self.gains or self.keeps_movement):
            return self.stance
        posture, conditions = self.stance or stance
        changed = Stance(posture, conditions.union(self.gains))
        return changed.with_squares_left(squares_left) if self.keeps_movement else changed


STALL, BLOCK = Stop("stalled"), Stop("blocked")


class Fall(ABC):
    """A fall of some height, with whatever the game lets the mover do about it."""

    feet: int
    knocks_prone: bool = False  # if it was made on purpose and does damage

    @abstractmethod
    def play(self, roller: Roller) -> Harm: ...


class Critical(NamedTuple):
    threatens_from: int
    multiplier: int
    confirms: bool = True  # it takes a second hit
    doubles_total: bool = False  # the dice are rolled once, and all of the damage is doubled


class Attack(NamedTuple):
    """One attack on the mover where it stands."""

    check: Check  # the foe's
    cut: int  # as `Check.cut`, but allowing for rolls that always hit or miss
    damage: Dice
    least_damage: int = 0
    critical: Critical | None = None
    miss_chance: int = 0  # percent of hits
    soaked: int = 0  # already taken off `damage`
    dodge: Check | None = None  # the mover's, against the first hit of a turn
    extra: Dice = Dice()  # that a critical hit does not multiply
    only_stops: bool = False  # it does no damage, and has one rider, whose failure is BLOCK
    # What follows a hit that does damage, or any hit if it `only_stops`. Each one's `warning` names it.
    riders: tuple["Risk", ...] = ()
    # Set where a rider of the foe's turn `takes_action`. It then has time for one such, in place of its last attack.
    place: Literal["", "first", "between", "last"] = ""

    @property
    def after_follow_up(self) -> "Attack | None":
        """What is left of it, once the foe has spent an action on a rider."""
        riders = tuple(rider for rider in self.riders if not rider.takes_action)
        return None if self.place == "last" else self._replace(riders=riders)

    def dice(self, times: int = 1) -> Dice:
        if times > 1 and self.critical and self.critical.doubles_total:
            return (self.damage + self.extra).doubled
        return self.damage * times + self.extra

    def least(self, times: int = 1) -> int:
        return self.least_damage * (2 if self.dice(times).is_doubled else 1)

    @property
    def hits(self) -> float:
        return self.check.chance_at(self.cut) * (1 - self.miss_chance / 100)

    @property
    def stakes(self) -> str:
        check = self.check
        words = "" if check.roll_under else f"{check.bonus:+} against {check.dc_name} {check.dc}, "
        words += f"hits {percent(self.hits)}" + f" for {self.dice()}" * (not self.only_stops)
        words += f" ({self.soaked} soaked)" * bool(self.soaked)
        words += ", if it has an action left" * (self.place == "last")
        if self.dodge:
            words += f", unless the turn's one Dodge passes on {self.dodge.needs} or under"
        return words + f", and a hit means {joined(each.warning for each in self.riders)}" if self.riders else words

    def __str__(self) -> str:
        return f"{self.check.title}: {self.stakes}"


class Risk(NamedTuple):
    """A check and what failing it brings. With no check, that simply happens."""

    check: Check | None = None
    failure: Stop | Fall | None = None  # with none, the step goes on
    bad_failure: Stop | Fall | None = None  # in place of `failure`, for the rolls on the failing side of...
    bad_cut: int = 0  # ...this, which parts the rolls as `Check.cut` does
    # It has to pass too, or `failure` is `bad_failure`. A stop that `enters` then leaves the mover one square farther.
    save: Check | None = None

    resumes: Stop | None = None  # how the turn goes on, if the failure is a fall that only leaves the mover prone
    # A risk of the ground that comes before the foes. If it `provokes`, a stop draws the step's attacks.
    first: bool = False

    # A roll is thrown afresh, unless it has a slot. Then one roll meets every DC of that slot in the turn.
    slot: str | None = None
    lasts: int = 0  # if set, a new roll is thrown each time that the steps with this risk have spent so much movement
    same_dc_only: bool = False  # any other DC or die takes a new roll

    provokes: str = ""  # the kind of attack that the foe makes on a failure
    once: bool = False  # not if it has been provoked already in this turn
    per_earlier_foe: int = 0  # added to the DC for each foe that was rolled against before this one, in this turn

    # A risk with any of these has no slot, and provokes nothing.
    damage: Dice | None = None  # on a failure...
    half: bool = False  # ...and half of it on a pass
    source: str = ""  # of the damage
    foe_rolls: bool = False  # the check is made against the mover, so that passing it is the failure
    opposed: Dice | None = None  # thrown first, and added to the DC
    then: "Risk | None" = None  # follows a `failure` that is a stop, and may make it worse
    hidden: bool = False  # the mover does not know of it, so the search leaves it out
    drop: Fall | None = None  # taken on purpose, and the route goes on. It makes any `check` itself.
    takes_action: bool = False  # of the foe whose hit it follows
    warning: str = ""  # harm that is risked whatever the player rolls

    @property
    def is_plain(self) -> bool:
        """Whether its check alone says how often the mover goes on unhurt."""
        return not (
            self.drop or self.damage or self.foe_rolls or self.opposed or self.then or (self.failure and not self.check)
        )

    def check_after(self, earlier_foes: int, modifiers: tuple[Part, ...] = ()) -> Check:
        """The check against a foe, with all that adds to its DC."""
        assert self.check
        earlier = Part(self.per_earlier_foe * earlier_foes, f"for {counted(earlier_foes, 'earlier foe')}")
        return self.check._replace(parts=(*self.check.parts, *(part for part in (earlier, *modifiers) if part.amount)))
