"""How far a turn has got, and what a stance remembers when a failure cuts an action short."""

from typing import NamedTuple

from sim.model.risks import Stop
from sim.model.rules import SECOND_DIAGONAL
from sim.model.state import CLIMBING, THIS_TURN, Stance

STRIDE, STEP, BALANCE, FAST_BALANCE, LEAP, LONG_JUMP, HALF_STRIDE, CRAWL, CLIMB, SWIM, FLY = ACTIONS = (
    *("stride", "step", "balance", "balance:fast", "leap", "long-jump", "stride:half", "crawl", "climb", "swim", "fly"),
)
SQUEEZE = "squeeze"
MOVING = "moving"  # how it meets foes, unless it tumbles
READY, PRONE, AIRBORNE, FLYING, HELD, SLOWED = "ready", "prone", "in the air", "flying", "bound", "slowed"
RUN_UP = 2  # steps
OUTSIDE, INSIDE, BEYOND = range(3)  # a foe's space, in this action

# Conditions. All but the first are followed by a number.
SHIELD_RAISED = THIS_TURN + "shield raised"
UNSPENT, ESCAPES = THIS_TURN + "actions kept back ", THIS_TURN + "escapes tried "
ESCAPE_DC, LEDGE, CLIMB_DC, CLIMBED = "escape DC ", "ledge ", "climb DC ", "climbed "


def number_in(stance: Stance, condition: str) -> int:
    """0 if it has no such condition."""
    found = (int(each.removeprefix(condition)) for each in stance.conditions if each.startswith(condition))
    return max(found, default=0)


def held_at(dc: int) -> tuple[str, ...]:
    return HELD, f"{ESCAPE_DC}{dc}"


class Grip(NamedTuple):
    """How far the mover has got over a ledge."""

    rise: int
    dc: int
    climbed: int = 0  # feet

    @classmethod
    def of(cls, stance: Stance) -> "Grip | None":
        numbers = (number_in(stance, each) for each in (LEDGE, CLIMB_DC, CLIMBED))
        return cls(*numbers) if CLIMBING in stance.conditions else None

    @property
    def conditions(self) -> tuple[str, ...]:
        found = CLIMBING, f"{LEDGE}{self.rise}", f"{CLIMB_DC}{self.dc}", f"{CLIMBED}{self.climbed}"
        return found if self.climbed else ()

    @property
    def height(self) -> int:
        """In feet above the foot of the ledge."""
        return self.climbed if self.rise > 0 else -self.rise - self.climbed


class Guard(NamedTuple):
    pose: str = READY
    shield: bool = False  # is raised
    takes_cover: bool = False  # with the turn's last action
    grip: Grip | None = None

    @property
    def is_airborne(self) -> bool:
        return self.pose in (AIRBORNE, FLYING)


class Mode(NamedTuple):
    kept: int  # actions, for after the turn's steps
    guard: Guard
    slowed: bool = False
    action: str = ""  # under way; none after one that has no more steps
    opens: bool = False  # the turn's first step begins `action`
    dc: int = 0  # that its Balance or Swim has passed
    foe: int = OUTSIDE
    run_up: int = 0  # steps in a row of a Long Jump's Stride
    flown: int = 0  # squares
    take_off: int = 0  # the elevation that a jump began at
    grip: Grip | None = None

    @property
    def is_jumping(self) -> bool:
        return self.guard.pose == AIRBORNE

    @property
    def watched_bends(self) -> tuple[int, ...]:
        if self.action == LONG_JUMP and (self.is_jumping or self.run_up == RUN_UP):
            return 0, SECOND_DIAGONAL
        return (0,) if self.run_up or self.is_jumping else ()

    @property
    def unfinished(self) -> str:
        """Why its action cannot end here; nothing if it can."""
        if self.foe == INSIDE:
            return "an action cannot end in a foe's space"
        if self.is_jumping:
            return "a jump needs a landing: a last square with no jump mark"
        return "a long-jump needs squares marked jump" if self.action == LONG_JUMP and not self.opens else ""

    def ended(self) -> "Mode":
        """Between this action and the next."""
        guard = self.guard._replace(pose=READY) if self.guard.pose in (AIRBORNE, CLIMBING) else self.guard
        return Mode(self.kept, guard._replace(grip=None), self.slowed)

    def going_on(self, *gains: str, blocked: bool = False, unspent: int = 0) -> Stop:
        """A failure spends only its own action. `unspent` are those that its step has paid for in advance."""
        if kept := self.kept + unspent:
            gains += (f"{UNSPENT}{kept}",)
        gains += (SHIELD_RAISED,) * self.guard.shield
        return Stop("blocked" if blocked else "stalled", ends_turn=False, gains=gains, keeps_movement=True)
