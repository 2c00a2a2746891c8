"""What a turn remembers as it goes, and the conditions that carry it over a slip, or into the next turn."""

from typing import NamedTuple

from sim.model.risks import Stop
from sim.model.state import THIS_TURN, Stance

BOUND, SLOWED = "bound", "slowed"  # conditions
GRAPPLE = "grapple"
_HELD, _SPENT = "held by ", "focus spent "
# These two are at the very start of a turn, so all of it is left.
HAS_SLIPPED = Stop(ends_turn=False, gains=(THIS_TURN + "rolled 1",))
HAS_FALLEN = Stop(ends_turn=False, gains=(THIS_TURN + "rolled 0",))
_BOUGHT = ("dodges", "disengages", "keeps_action", "tumbles", "speed", "flies", "leaps")
_KEPT = (*_BOUGHT, "rolled", "balanced", "swum", "opened")


class Hold(NamedTuple):
    """A grapple, or a hazard that restrains. It is carried as a condition, beside BOUND."""

    bond: str
    dc: int

    @property
    def conditions(self) -> tuple[str, str]:
        return f"{_HELD}{self.bond}:{self.dc}", BOUND


class Guard(NamedTuple):
    dodges: bool = False
    prone: bool = False
    drops: bool = False  # it will be prone by the foes' own turns
    grappled: bool = False
    restrained: bool = False
    climbed: int = 0  # feet, in the first turn of a long climb


class Mode(NamedTuple):
    dodges: bool = False
    prone: bool = False
    drops: bool = False
    disengages: bool = False
    keeps_action: bool = False
    tumbles: int = 0  # that its action and bonus action are still free for
    speed: int = 0  # in feet, if the turn is not made at its walking speed
    flies: bool = False
    leaps: bool = False  # twice as far
    scales: bool = False  # it spends several turns on one ledge
    is_first: bool = False  # it has yet to step, and rolled at the turn's start if its square calls for that
    rolled: bool = False  # not to slip
    balanced: int = 0  # the highest DC passed
    swum: bool = False  # it has passed the check for rough water
    opened: bool = False  # a door
    squeezes: bool = False  # by the rule of 2014, on the square that it is on
    run_up: int = 0  # steps
    can_clear: int | None = None  # further squares, in the air
    took_off_at: int | None = None  # an elevation
    held: Guard | None = None  # if it has escaped one hold, and is in another

    @property
    def guard(self) -> Guard:
        return self.held or Guard(self.dodges, self.prone, self.drops)

    @property
    def watched_bends(self) -> tuple[int, ...]:
        return () if self.can_clear is None else (0,)

    def going_on(self, blocked: bool = False) -> Stop:
        """The mover keeps its movement, and what its words have bought."""
        if self.scales:
            return Stop()
        gains = tuple(f"{THIS_TURN}{name} {int(getattr(self, name))}" for name in _KEPT if getattr(self, name))
        return Stop("blocked" if blocked else "stalled", ends_turn=False, gains=gains, keeps_movement=True)


def _after(prefix: str, stance: Stance) -> list[str]:
    return sorted(each.removeprefix(prefix) for each in stance.conditions if each.startswith(prefix))


def kept_in(stance: Stance) -> dict[str, int]:
    """The fields of the mode that a turn was cut short in."""
    pairs = (each.rpartition(" ") for each in _after(THIS_TURN, stance))
    return {name: int(value) for name, _, value in pairs if name in _KEPT}


def holds_in(stance: Stance) -> list[Hold]:
    return [Hold(bond, int(dc)) for bond, _, dc in (each.rpartition(":") for each in _after(_HELD, stance))]


def freed(stance: Stance, hold: Hold) -> Stance:
    after = stance.losing(*hold.conditions)
    return after.gaining(BOUND) if holds_in(after) else after


def focus_spent(stance: Stance) -> int:
    return sum(map(int, _after(_SPENT, stance)))


def spending_focus(stance: Stance) -> Stance:
    spent = focus_spent(stance)
    return stance.losing(f"{_SPENT}{spent}").gaining(f"{_SPENT}{spent + 1}")


def guard_in(stance: Stance) -> Guard:
    """A mover with no speed gains nothing by Dodge."""
    bonds = {hold.bond for hold in holds_in(stance)}
    dodges = bool(kept_in(stance).get("dodges")) and not bonds
    return Guard(dodges, stance.posture == "prone", grappled=GRAPPLE in bonds, restrained=bool(bonds - {GRAPPLE}))
