"""The kinds of turn."""

from functools import cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from sim.board.ground import Ground
from sim.board.square import DIRECTIONS, Square
from sim.board.straight import leads_straight
from sim.model.check import Part
from sim.model.movement import SQUARE, Pace
from sim.model.risks import STALL, Risk
from sim.model.rules import Refused, Setting, TurnKind, Words
from sim.model.state import Stance
from sim.rules.d100 import ground
from sim.rules.d100.agile import Agile
from sim.rules.d100.creatures import LAST_STRAIGHT, Mover

MANNERS = {"": 2, "disengage": 1, "evade": 2, "run": 6, "charge": 3, "stand": 1}  # the budget, in Agility bonuses
WORDS = (*filter(None, MANNERS), "sure")
FLEEING, EVADING = "fleeing", "evading"  # ways of breaking off


class Flight(NamedTuple):
    metres: int
    take_off: int  # its elevation


class Mode(NamedTuple):
    manner: str
    sure: bool
    somersaults: bool  # it may
    worst: Part | None = None  # the difficulty of the turn's one test for treacherous ground
    has_tested: bool = False
    flight: Flight | None = None
    bends: tuple[int, ...] = ()  # between those latest steps of a charge that could be part of its straight end
    guard: str = "standing"

    @property
    def hurries(self) -> bool:
        return self.manner in ("run", "charge")

    @property
    def watched_bends(self) -> tuple[int, ...]:
        return (0, 1, -1) if self.manner == "charge" else (0,) if self.flight else ()


def turn_kinds(
    mover: Mover, setting: Setting, words: Words, stance: Stance, attacks_next: bool, engaged: bool
) -> list[TurnKind]:
    manners, sure = [word for word in words if word != "sure"], "sure" in words
    if len(manners) > 1 or words.count("sure") > 1:
        raise Refused(f"a turn takes sure and one other word at most, not {' '.join(words)}")
    manner, pace = manners[0] if manners else "", setting.pace
    mode = Mode(manner, sure, mover.acrobatics is not None and manner not in ("run", "stand") and not attacks_next)
    prone = stance.posture == "prone"
    if prone != (manner == "stand"):
        raise Refused(f"{mover.name} is prone; open with stand" if prone else f"{mover.name} is not prone")
    _require_allowed(mover, mode, pace, attacks_next, engaged)
    one_action = pace == "move" or attacks_next
    bonuses = MANNERS[manner] - (one_action and manner in ("", "evade", "stand"))
    passing = EVADING if manner == "evade" else FLEEING if manner in ("", "run", "stand") else None
    kind = TurnKind("charge" * (manner == "charge"), mode, bonuses * mover.agility_bonus * SQUARE, passing=passing)
    kind = kind._replace(ends_on_goal=manner == "charge")
    # Only a turn with no step breaks off from nobody.
    still = [TurnKind("", mode, most_steps=0, needs_step=False)] if prone or (attacks_next and not words) else []
    return [*still, kind, *_with_footing_tests(kind, Agile(mover.agility, mover.acrobatics), setting)]


def _require_allowed(mover: Mover, mode: Mode, pace: Pace, attacks_next: bool, engaged: bool) -> None:
    manner, untrained = mode.manner, mover.acrobatics is None
    refusals = (
        (untrained and (mode.sure or manner == "evade"), f"{mover.name} has no acrobatics, which evade and sure need"),
        (mode.sure and mode.hurries, f"sure does not combine with a {manner}"),
        (manner in ("disengage", "evade") and not engaged, f"there is no foe at hand to {manner}"),
        (manner == "run" and pace != "run", 'a run needs pace = "run"'),
        (manner == "charge" and not attacks_next, "a charge is the last turn of a route to an attack or flank goal"),
        (manner == "charge" and engaged, "an engaged mover cannot charge"),
        (manner in ("disengage", "run") and attacks_next, f"{manner} leaves the last turn no action for the attack"),
    )
    for applies, refusal in refusals:
        if applies:
            raise Refused(refusal)


def _with_footing_tests(kind: TurnKind, agile: Agile, setting: Setting) -> list[TurnKind]:
    """One test is made at the worst difficulty that the turn enters, so there is a kind for each, the easiest first."""
    mode = kind.mode
    difficulties = sorted({each for each in (tested(mode, square) for square in setting.grounds) if each}, reverse=True)
    on_the_way = [
        kind._replace(mode=mode._replace(worst=worst), searched=not harder or harder.amount != worst.amount)
        for worst, harder in pairwise([*difficulties, None])
        if worst
    ]
    if not mode.sure:
        return on_the_way
    # Sure footing is tested before the first step. A player who is asked mid-turn may not have rolled yet.
    at_once = [
        each._replace(mode=each.mode._replace(has_tested=True), opening=(Risk(agile.sure(each.mode.worst), STALL),))
        for each in on_the_way
    ]
    return at_once + [each._replace(searched=False) for each in on_the_way]


def tested(mode: Mode, square: Ground) -> Part | None:
    """The difficulty of a square, if this turn's test counts it."""
    return ground.sure_treachery(square) if mode.sure else ground.treachery(square) if mode.hurries else None


def bends_after(bends: tuple[int, ...], bend: int | None) -> tuple[int, ...]:
    """The longest run of the latest bends that could begin the straight end of a charge."""
    latest = () if bend is None else (*bends, bend)
    while latest not in _straight_beginnings():
        latest = latest[1:]
    return latest


@cache
def _straight_beginnings() -> set[tuple[int, ...]]:
    """The bends of each straight line, and of each first part of one. They are the same whichever way it sets out."""
    found = set()
    for bends in product((-1, 0, 1), repeat=LAST_STRAIGHT - 1):
        offsets = (DIRECTIONS[heading] for heading in accumulate(bends, initial=0))
        start, *squares = accumulate(offsets, lambda square, offset: square.shifted(*offset), initial=Square(0, 0))
        if leads_straight(start, squares, squares[-1]):
            found |= {bends[:count] for count in range(LAST_STRAIGHT)}
    return found
