"""What the words that open a turn do, and what is left of a turn that a slip or a stall has cut short."""

from typing import NamedTuple

from sim.model.movement import SQUARE
from sim.model.risks import Stop
from sim.model.rules import Refused, TurnKind, Words
from sim.model.state import THIS_TURN, Stance
from sim.rules.fifth.creatures import Mover

STAND, DASH, DISENGAGE, DODGE = WORDS = ("stand", "dash", "disengage", "dodge")
HAS_SLIPPED = Stop(ends_turn=False, gains=(THIS_TURN + "rolled 1",))  # at its very start, so all of the turn is left
_KEPT = ("dodges", "disengages", "tumbles", "rolled", "balanced", "keeps_action")


class Guard(NamedTuple):
    dodges: bool = False
    prone: bool = False


class Mode(NamedTuple):
    dodges: bool = False
    prone: bool = False
    disengages: bool = False
    keeps_action: bool = False
    tumbles: int = 0  # that its action and bonus action are still free for
    is_first: bool = False  # it has yet to step, and rolled at the turn's start if its square calls for that
    rolled: bool = False  # not to slip
    balanced: int = 0  # the highest DC passed
    run_up: int = 0  # steps
    can_clear: int | None = None  # further squares, in the air

    @property
    def guard(self) -> Guard:
        return Guard(self.dodges, self.prone)

    @property
    def watched_bends(self) -> tuple[int, ...]:
        return () if self.can_clear is None else (0,)

    def going_on(self, blocked: bool = False) -> Stop:
        """The mover keeps its movement, and what its words have bought."""
        gains = tuple(f"{THIS_TURN}{name} {int(getattr(self, name))}" for name in _KEPT if getattr(self, name))
        return Stop("blocked" if blocked else "stalled", ends_turn=False, gains=gains, keeps_movement=True)


def kept_in(stance: Stance) -> dict[str, int]:
    """The fields of the mode that a turn was cut short in."""
    pairs = (each.removeprefix(THIS_TURN).rpartition(" ") for each in stance.conditions if each.startswith(THIS_TURN))
    return {name: int(value) for name, _, value in pairs if name in _KEPT}


def turn(mover: Mover, words: Words, stance: Stance, attacks_next: bool, may_tumble: bool) -> TurnKind:
    stands, taken, kept = STAND in words, [word for word in words if word != STAND], kept_in(stance)
    if words.count(STAND) > (stance.posture == "prone"):
        raise Refused(f"{mover.name} is not prone")
    prone, free = stance.posture == "prone" and not stands, 2 - attacks_next - len(taken)
    if stance.squares_left is None:
        _require_actions(mover, taken, attacks_next)
        feet = mover.speed * (1 + taken.count(DASH))
        is_first = stance.posture != "prone" and not kept
        mode = Mode(DODGE in taken, prone, DISENGAGE in taken, attacks_next, free * may_tumble, is_first, bool(kept))
    elif taken or (attacks_next and not kept.get("keeps_action")):
        raise Refused("a turn that was cut short goes on only with its movement")
    else:
        feet, mode = 5 * stance.squares_left, Mode(prone=prone)._replace(**kept)  # type: ignore[arg-type]
    if stands and (feet := feet - mover.speed // 2) < 0:
        raise Refused("too little movement is left to stand")
    after = stance.settled._replace(posture="prone" if prone else "standing")
    return TurnKind("", mode, feet // 5 * SQUARE, needs_step=not (stands or attacks_next), stance=after)


def _require_actions(mover: Mover, taken: list[str], attacks_next: bool) -> None:
    bonus_action = mover.cunning_action and any(word != DODGE for word in taken)
    if len(taken) > (not attacks_next) + bonus_action:
        held_back = "the attack takes the action" if attacks_next else "a turn has one action"
        raise Refused(f"{held_back}, and only cunning_action gives a bonus action, for dash or disengage")
