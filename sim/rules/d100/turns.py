"""The kinds of turn."""

from typing import NamedTuple

from sim.errors import IllegalRoute
from sim.model.movement import SQUARE, Pace
from sim.rules.d100.creatures import Mover

MANNERS = {"": 2, "disengage": 1, "evade": 2, "run": 6, "charge": 3}  # the budget, in Agility bonuses
WORDS = (*filter(None, MANNERS), "sure")
LAST_STRAIGHT = 4  # steps of a charge


class TurnKind(NamedTuple):
    manner: str
    sure: bool
    budget: int
    somersaults: bool

    @property
    def hurries(self) -> bool:
        return self.manner in ("run", "charge")

    @property
    def flees(self) -> bool:
        return self.manner in ("", "run")


def turn_kind(mover: Mover, pace: Pace, words: tuple[str, ...], engaged: bool, attacks_next: bool) -> TurnKind:
    """`attacks_next` is true for the last turn on the way to a foe, which has to leave a half action."""
    manners, sure = [word for word in words if word != "sure"], "sure" in words
    if len(manners) > 1 or len(words) > len(manners) + 1:
        raise IllegalRoute(f"a turn takes sure and one other word at most, not {' '.join(words)}")
    manner = manners[0] if manners else ""
    halved = MANNERS[manner] == 2 and (pace == "move" or attacks_next)
    budget = (1 if halved else MANNERS[manner]) * mover.agility_bonus * SQUARE
    skilled = mover.acrobatics is not None
    kind = TurnKind(manner, sure, budget, skilled and manner != "run" and not attacks_next)
    refusals = (
        (not skilled and (sure or manner == "evade"), f"{mover.name} has no acrobatics, which evade and sure need"),
        (sure and kind.hurries, f"sure does not combine with a {manner}"),
        (manner in ("disengage", "evade") and not engaged, f"there is no foe at hand to {manner}"),
        (manner == "run" and pace != "run", 'a run needs pace = "run"'),
        (manner == "charge" and not attacks_next, "a charge is the last turn of a route to an attack or flank goal"),
        (manner == "charge" and engaged, "an engaged mover cannot charge"),
        (manner in ("disengage", "run") and attacks_next, f"{manner} leaves the last turn no action for the attack"),
    )
    for applies, refusal in refusals:
        if applies:
            raise IllegalRoute(refusal)
    return kind
