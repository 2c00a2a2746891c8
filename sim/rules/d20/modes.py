"""How far a turn has got."""

from typing import Literal, NamedTuple

from sim.rules.d20.guards import READY, Guard


class Flight(NamedTuple):
    """A jump so far."""

    halves: int  # its length, in half squares
    had_run_up: bool
    take_off: int  # its elevation
    surface: int = 0  # what the ground there adds to the DC
    diagonal: bool = False  # not kept in a run or a charge, whose line may bend
    over_floor: bool = False  # it has crossed ground that only a typed route jumps


class Grip(NamedTuple):
    """A place on a wall. With no `rise`, it is the far edge of a gap that is `done` feet deep."""

    rise: int  # feet; negative on the way down
    dc: int
    done: int = 0  # feet

    @property
    def fall(self) -> int:
        return self.done if self.rise >= 0 else -self.rise - self.done


class Aloft(NamedTuple):
    """The guard of a mover that flies, or that clings to a wall."""

    guard: Guard
    height: int = 0  # feet from the ground of its square
    grip: Grip | None = None


class Mode(NamedTuple):
    action: str
    guard: Guard | Aloft = READY
    sheltered: bool = False  # the next step provokes nothing
    tumbles: bool = False  # it may
    halved: bool = False  # every step costs double, and a slow tumble no more
    must_open: bool = False  # it has still to pass a closed door
    from_tight: bool = False  # a squeeze that starts in a tight square
    takes_20: bool = False
    run_up: int = 0  # steps in a row towards a gap
    flight: Flight | None = None
    squares_of_web: int = 0  # entered so far
    feats_used: tuple[str, ...] = ()  # of those that work once a turn
    speed: int = 30  # feet in a move action
    gait: Literal["walk", "swim", "fly"] = "walk"  # whose speed that is
    may_jump: bool = False  # a run or a charge, on a map with something to jump
    grip: Grip | None = None  # where a climb that takes whole turns begins
    hurries: bool = False  # that climb is accelerated
    height: int = 0  # feet that a flier is above the ground...
    ends_at: int = 0  # ...and will be when the turn ends

    @property
    def watched_bends(self) -> tuple[int, ...]:
        return (0,) if (self.run_up or self.flight) and not self.is_straight else ()

    @property
    def is_straight(self) -> bool:
        return self.action in ("run", "charge")

    @property
    def can_leap(self) -> bool:
        """Whether it can jump, bounce, drop and climb."""
        return self.action in ("move", "double")
