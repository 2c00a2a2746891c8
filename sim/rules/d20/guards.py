"""How the mover meets attacks."""

from typing import Literal

from sim.model.state import Stance
from sim.rules.d20.creatures import BOUND

Guard = Literal["ready", "running", "charging", "prone", "bound"]


def guard_in(stance: Stance) -> Guard:
    return "bound" if BOUND in stance.conditions else "prone" if stance.posture == "prone" else "ready"
