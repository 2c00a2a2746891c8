"""Water: what a square of it costs, and the check that each turn in it takes."""

from sim.model.risks import STALL, Risk
from sim.model.rules import Entry, Refused
from sim.rules.d20 import checks
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.modes import Mode

WORD = "swim"
QUARTER_SPEED = 4


def swims(acrobat: Acrobat) -> bool:
    return acrobat.mover.swim is not None or bool(acrobat.mover.swim_speed)


def slowing(acrobat: Acrobat, mode: Mode, in_water: bool) -> int:
    """What a step's cost is multiplied by, for being made at another speed than that of the turn."""
    if not (own := acrobat.mover.swim_speed):
        return QUARTER_SPEED if in_water else 1
    on_land, swum = acrobat.speed, acrobat.hasted(own)
    of_turn, of_step = swum if mode.gait == "swim" else on_land, swum if in_water else on_land
    if not of_step:
        raise Refused(f"{acrobat.mover.name} cannot leave the water")
    return max(-(-of_turn // of_step), 1)


def swim(acrobat: Acrobat, mode: Mode, entry: Entry) -> tuple[Risk, ...]:
    """For a step into water, through it or out of it."""
    mover = acrobat.mover
    if mover.swim_speed:
        return ()
    if mode.action in ("5-foot step", "crawl", "run", "charge"):
        raise Refused(f"a {mode.action} cannot be made in water without a swim speed")
    currents = filter(None, (entry.leaving.current, entry.ground.current))
    hardest = max((checks.swim(acrobat.house, mover.swim or 0, each) for each in currents), key=lambda each: each.dc)
    return (Risk(hardest, STALL, slot="swim"),)
