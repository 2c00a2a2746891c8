"""The kinds of turn, and what the words that open one leave for moving."""

from dataclasses import dataclass, replace

from sim.errors import IllegalRoute
from sim.model.movement import Pace, units_of_feet
from sim.rules.d20.acrobat import Acrobat, Guard
from sim.rules.d20.checks import ESCAPES

FIRST_WORDS = ("stand", "stand:free", "escape")
MANNERS = ("run", "charge", "crawl", "crawl:tumble", "open", "squeeze", "squeeze:take-20")
HALVED = "tumbling"
WORDS = (*FIRST_WORDS, *MANNERS, HALVED)

# Besides standing, prone and bound: after a failed free stand, and after a failed escape that has no second try.
FLOUNDERING, STUCK = "floundering", "stuck"
GUARDS = {
    "standing": Guard.READY,
    "prone": Guard.PRONE,
    FLOUNDERING: Guard.PRONE,
    "bound": Guard.BOUND,
    STUCK: Guard.BOUND,
}

UNLIMITED = 1 << 50


@dataclass(frozen=True)
class TurnKind:
    name: str
    budget: int = UNLIMITED
    most_steps: int | None = None
    sheltered: bool = False  # its first step
    tumbles: bool = False
    halved: bool = False  # every step costs double, and a slow tumble no more
    only_plain: bool = False
    opens_door: bool = False
    squeezes: bool = False
    guard: Guard = Guard.READY
    posture: str = "standing"  # once its first word has had its effect

    @property
    def is_straight(self) -> bool:
        return self.guard in (Guard.RUNNING, Guard.CHARGING)

    @property
    def is_nimble(self) -> bool:
        """Whether it can jump, bounce and drop."""
        return self.name in ("move", "double")


FIVE_FOOT_STEP = TurnKind("5-foot step", most_steps=1, sheltered=True, only_plain=True)
SMALLEST_MOVE = TurnKind("smallest move", most_steps=1)


def one_step_form(kind: TurnKind) -> TurnKind | None:
    """What a turn of this kind may become if it has a single step."""
    if kind.opens_door or kind.halved:
        return None
    return {"move": FIVE_FOOT_STEP, "double": SMALLEST_MOVE}.get(kind.name)


def turn_kind(acrobat: Acrobat, pace: Pace, posture: str, words: tuple[str, ...], attacks_next: bool) -> TurnKind:
    """`attacks_next` is true for the last turn on the way to a foe, which has to leave an action."""
    first, manner = _only(words, FIRST_WORDS), _only(words, MANNERS)
    moves = 1 if pace == "move" or attacks_next else 2
    posture = _posture_after(acrobat, posture, first, attacks_next)
    if first == "escape" and ESCAPES[acrobat.mover.bound or "ropes"].rounds:
        if words != (first,):
            raise IllegalRoute("this escape takes the whole turn")
        return TurnKind("escape", most_steps=0, guard=GUARDS[posture], posture=posture)
    whole_turn = first in (None, "stand:free")
    moves -= not whole_turn
    if posture != "standing":
        kind = _on_the_ground(acrobat, posture, manner, moves)
    elif manner in (None, "open"):
        kind = _walking(acrobat, moves, opens_door=manner == "open")
    elif manner in ("crawl", "crawl:tumble"):
        raise IllegalRoute("only a prone mover crawls")
    elif not whole_turn:
        raise IllegalRoute(f"{manner} takes the whole turn, so it cannot follow {first}")
    else:
        kind = _whole_turn(acrobat, pace, manner or "", attacks_next)
    if HALVED in words:
        if acrobat.house.tumbling_halves != "move" or not kind.is_nimble:
            raise IllegalRoute(f'{HALVED} opens only a move or a double, where [house] has tumbling_halves = "move"')
        return replace(kind, halved=True)
    return kind


def _only(words: tuple[str, ...], choices: tuple[str, ...]) -> str | None:
    chosen = [word for word in words if word in choices]
    if len(chosen) > 1:
        raise IllegalRoute(f"a turn cannot be both {chosen[0]} and {chosen[1]}")
    return chosen[0] if chosen else None


def _posture_after(acrobat: Acrobat, posture: str, first: str | None, attacks_next: bool) -> str:
    name = acrobat.mover.name
    if posture == STUCK:
        raise IllegalRoute(f"{name} has failed to escape, and has no second try")
    if (posture == "bound") != (first == "escape"):
        raise IllegalRoute(f"{name} is bound; open with escape" if posture == "bound" else f"{name} is not bound")
    if first == "escape":
        if attacks_next:
            raise IllegalRoute("an escape leaves no action for the attack; add a turn with /")
        return "prone" if acrobat.mover.prone else "standing"
    if first and posture == "standing":
        raise IllegalRoute(f"{name} is not prone")
    if first == "stand:free" and (acrobat.house.free_stand is None or acrobat.cannot_tumble or posture == FLOUNDERING):
        raise IllegalRoute(acrobat.cannot_tumble or "there is no free stand to be had; use stand")
    return "standing" if first or posture == "standing" else "prone"


def _on_the_ground(acrobat: Acrobat, posture: str, manner: str | None, moves: int) -> TurnKind:
    prone = TurnKind("crawl", most_steps=moves, guard=Guard.PRONE, posture=posture)
    if manner == "crawl:tumble":
        if acrobat.house.prone_tumble is None or moves < 2:
            raise IllegalRoute("a prone tumble takes a double move, under rules that have it (pf1)")
        return replace(prone, most_steps=1, tumbles=True)
    if manner not in (None, "crawl"):
        raise IllegalRoute(f"a prone mover cannot {manner}")
    return prone if manner else replace(prone, name="prone", most_steps=0)


def _walking(acrobat: Acrobat, moves: int, opens_door: bool) -> TurnKind:
    moves -= opens_door
    if moves < 0:
        raise IllegalRoute("no action is left to open a door")
    if moves == 0:
        return TurnKind("step through a door", most_steps=1, opens_door=True) if opens_door else FIVE_FOOT_STEP
    budget = units_of_feet(moves * acrobat.mover.speed)
    return TurnKind(
        "move" if moves == 1 else "double", budget, sheltered=moves == 2, tumbles=True, opens_door=opens_door
    )


def _whole_turn(acrobat: Acrobat, pace: Pace, manner: str, attacks_next: bool) -> TurnKind:
    speed = acrobat.mover.speed
    if manner == "charge":
        if not attacks_next:
            raise IllegalRoute("a charge is the last turn of a route to an attack or flank goal")
        return TurnKind("charge", units_of_feet(2 * speed), guard=Guard.CHARGING)
    if attacks_next:
        raise IllegalRoute(f"the last turn has to leave an action for the attack, so it cannot be a {manner}")
    if manner == "run":
        if pace != "run":
            raise IllegalRoute('a run needs pace = "run"')
        return TurnKind("run", units_of_feet(acrobat.run_multiple * speed), guard=Guard.RUNNING)
    return TurnKind("squeeze", most_steps=1, squeezes=True)
