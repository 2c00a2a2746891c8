"""Standing up, and what it leaves of a turn."""

from sim.errors import IllegalRoute
from sim.model.check import Check
from sim.model.movement import SQUARE, units_of_feet
from sim.model.table import RouteEnds, Table
from sim.rules.flip import checks
from sim.rules.flip.creatures import Mover

WORDS = ("stand", *checks.STANDS)
RISING = "rising"  # the posture after a failed stand:free that still stands in half the time


def budget(mover: Mover, posture: str, words: tuple[str, ...]) -> int:
    """The movement of a turn that opens so."""
    if posture == "prone" and len(words) != 1:
        raise IllegalRoute(f"{mover.name} is prone; open with one of {', '.join(WORDS)}")
    if posture != "prone" and words:
        raise IllegalRoute(f"{mover.name} is not prone, so it cannot {words[0]}")
    whole = units_of_feet(mover.speed)
    if posture == RISING or "stand:quick" in words:
        return whole - (whole // SQUARE + 1) // 2 * SQUARE
    return 0 if "stand" in words else whole


def stand_up(check: Check, table: Table) -> None:
    in_half_the_time = checks.stands_in_half_the_time(check)
    roll = table.test(check, cuts=(in_half_the_time,))
    if check.passes(roll):
        return
    if roll.low >= in_half_the_time:
        raise RouteEnds("stalled", posture=RISING, ends_turn=False)
    raise RouteEnds("stalled", posture="standing")
