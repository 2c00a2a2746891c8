"""How far a turn has got."""

from typing import NamedTuple

from sim.rules.d20.guards import READY, Guard


class Flight(NamedTuple):
    """A jump so far."""

    squares: int
    had_run_up: bool
    take_off: int  # its elevation


class Mode(NamedTuple):
    action: str
    guard: Guard = READY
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

    @property
    def watched_bends(self) -> tuple[int, ...]:
        return (0,) if self.run_up or self.flight else ()

    @property
    def is_straight(self) -> bool:
        return self.action in ("run", "charge")

    @property
    def can_leap(self) -> bool:
        """Whether it can jump, bounce and drop."""
        return self.action in ("move", "double")
