"""The kinds of turn, and what the words that open one leave for moving."""

from typing import Any

from sim.model.movement import Pace, units_of_feet
from sim.model.risks import Risk, Stop
from sim.model.rules import UNLIMITED, Refused, TurnKind, Words
from sim.model.state import Stance
from sim.rules.d20 import bonds, checks
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.attacks import STANDING_UP
from sim.rules.d20.guards import BOUND, freed, guard_in, holds_in, is_rooted
from sim.rules.d20.modes import Mode

FIRST_WORDS = ("stand", "stand:free", "escape")
MANNERS = ("run", "charge", "crawl", "crawl:tumble", "open", "squeeze", "squeeze:take-20")
HALVED, DEFEND = "tumbling", "defend"
WORDS = (*FIRST_WORDS, DEFEND, *MANNERS, HALVED)

NO_FREE_STAND, NO_SECOND_TRY = "failed a free stand", "failed to escape"  # conditions


def turn_kinds(acrobat: Acrobat, pace: Pace, words: Words, stance: Stance, attacks_next: bool) -> list[TurnKind]:
    first, manner = _only(words, FIRST_WORDS), _only(words, MANNERS)
    if attacks_next and not words and is_rooted(stance):
        return [_held_in_place(acrobat, stance)]
    start, defends = _start(acrobat, stance, first, attacks_next), DEFEND in words
    escape = bonds.escape_from(acrobat.house, holds_in(stance)[0].bond) if first == "escape" else None
    if escape and (escape.rounds or is_rooted(start.stance)):
        if words != (first,):
            raise Refused("this escape takes the whole turn")
        return [_kind(start, "escape", steps=0)._replace(hint="the escape takes the whole turn, so add a /")]
    standard_actions = attacks_next + defends + bool(escape and not escape.is_move_action)
    if standard_actions > 1:
        raise Refused(f"{DEFEND} takes the standard action, which leaves none for an attack or an escape")
    if defends:
        if not acrobat.mover.total_defense:
            raise Refused(f"{DEFEND} needs a mover with total_defense = true")
        guard = start.mode.guard._replace(moving="defending")
        start = start._replace(mode=start.mode._replace(guard=guard), needs_step=False)
    whole_turn = first in (None, "stand:free")
    moves = (1 if pace == "move" or attacks_next or defends else 2) - (not whole_turn)
    if start.stance.posture == "prone":
        kinds = [_on_the_ground(acrobat, start, manner, moves)]
    elif manner in (None, "open"):
        kinds = _walking(acrobat, start, moves, opens_door=manner == "open")
    elif manner in ("crawl", "crawl:tumble"):
        raise Refused("only a prone mover crawls")
    elif defends or not whole_turn:
        raise Refused(f"{manner} takes the whole turn, so it cannot follow {DEFEND if defends else first}")
    elif manner in ("run", "charge") and BOUND in stance.conditions:
        raise Refused(f"a mover in a net cannot {manner}")
    else:
        kinds = _whole_turn(acrobat, start, pace, manner or "", attacks_next)
    halves = acrobat.house.tumbling_halves == "move"
    halved = [kind._replace(mode=kind.mode._replace(halved=True)) for kind in kinds if halves and kind.mode.can_leap]
    if HALVED in words and not halved:
        raise Refused(f'{HALVED} opens only a move or a double, where [house] has tumbling_halves = "move"')
    # A tumble mark implies the word.
    return halved if HALVED in words else kinds + [kind._replace(searched=False) for kind in halved]


def _held_in_place(acrobat: Acrobat, stance: Stance) -> TurnKind:
    """The turn of a mover that attacks without getting free."""
    if why := bonds.why_no_attack(acrobat.mover, acrobat.house, holds_in(stance)):
        raise Refused(f"{why}; open with escape")
    start = TurnKind("", Mode("", guard_in(stance)), needs_step=False, stance=stance.losing(NO_FREE_STAND))
    return _kind(start, "5-foot step", steps=0)._replace(hint=f"{acrobat.mover.name} is bound; open with escape")


def _only(words: Words, choices: Words) -> str | None:
    chosen = [word for word in words if word in choices]
    if len(chosen) > 1:
        raise Refused(f"a turn cannot be both {chosen[0]} and {chosen[1]}")
    return chosen[0] if chosen else None


def _start(acrobat: Acrobat, stance: Stance, first: str | None, attacks_next: bool) -> TurnKind:
    """What the first word does, as a turn that has yet to be given its movement."""
    mover, house, holds = acrobat.mover, acrobat.house, holds_in(stance)
    if NO_SECOND_TRY in stance.conditions and len(holds) == 1 and (first == "escape" or is_rooted(stance)):
        raise Refused(f"{mover.name} has failed to escape, and has no second try")
    if not holds if first == "escape" else is_rooted(stance):
        raise Refused(f"{mover.name} is bound; open with escape" if holds else f"{mover.name} is not bound")
    after = stance.losing(NO_FREE_STAND)
    after = freed(after, holds[0]) if first == "escape" else after._replace(posture="standing") if first else after
    start = TurnKind("", Mode("", guard_in(after)), needs_step=not (first or attacks_next), stance=after)
    if first == "escape":
        rounds, may_retry, is_move_action = bonds.escape_from(house, holds[0].bond)
        if attacks_next and (is_rooted(after) or not is_move_action):
            raise Refused("an escape leaves no action for the attack; add a turn with /")
        failure = Stop(stance=stance if may_retry else stance.gaining(NO_SECOND_TRY))
        escape = bonds.escape_risk(mover, house, holds[0], failure)
        return start._replace(opening=(escape,), rounds=max(rounds, 1), waiting_guard=guard_in(stance))
    if first and stance.posture == "standing":
        raise Refused(f"{mover.name} is not prone")
    if first == "stand:free":
        if house.free_stand is None or acrobat.cannot_tumble or NO_FREE_STAND in stance.conditions:
            raise Refused(acrobat.cannot_tumble or "there is no free stand to be had; use stand")
        failure = Stop(stance=stance.gaining(NO_FREE_STAND), ends_turn=False)
        return start._replace(opening=(Risk(checks.free_stand(house.free_stand, mover.bonus), failure),))
    return start._replace(passing=STANDING_UP) if first else start


def _kind(start: TurnKind, action: str, budget: int = UNLIMITED, steps: int | None = None, **mode: Any) -> TurnKind:
    """`start`, as an action with so much movement, or so many steps at most."""
    return start._replace(name=action, mode=start.mode._replace(action=action, **mode), budget=budget, most_steps=steps)


def _on_the_ground(acrobat: Acrobat, start: TurnKind, manner: str | None, moves: int) -> TurnKind:
    if manner == "crawl:tumble":
        if acrobat.house.prone_tumble is None or moves < 2:
            raise Refused("a prone tumble takes a double move, under rules that have it (pf1)")
        return _kind(start, "crawl", steps=1, tumbles=True)
    if manner == "crawl":
        return _kind(start, "crawl", steps=moves)
    if manner:
        raise Refused(f"a prone mover cannot {manner}")
    return _kind(start, "prone", steps=0)._replace(hint="open with stand or crawl")


def _walking(acrobat: Acrobat, start: TurnKind, moves: int, opens_door: bool) -> list[TurnKind]:
    moves -= opens_door
    if moves < 0:
        raise Refused("no action is left to open a door")
    speed = acrobat.speed_in(start.stance)
    five_foot_step = _kind(start, "5-foot step", steps=int(speed > 5), sheltered=True)
    budget = units_of_feet(moves * speed)
    if opens_door and moves:
        return [_kind(start, "move", budget, tumbles=True, must_open=True)]
    if opens_door:
        return [_kind(start, "step through a door", steps=1, must_open=True)]
    if moves == 2:
        double = _kind(start, "double", budget, tumbles=True, sheltered=True)
        return [double, _kind(start, "smallest move", steps=1)._replace(needs_step=True)]
    return [five_foot_step, _kind(start, "move", budget, tumbles=True)] if moves else [five_foot_step]


def _whole_turn(acrobat: Acrobat, start: TurnKind, pace: Pace, manner: str, attacks_next: bool) -> list[TurnKind]:
    speed, start = acrobat.speed_in(start.stance), start._replace(needs_step=True)
    if manner == "charge":
        if not attacks_next:
            raise Refused("a charge is the last turn of a route to an attack or flank goal")
        return [
            _kind(
                start, "charge", units_of_feet(2 * speed), guard=start.mode.guard._replace(moving="charging")
            )._replace(line="nearest")
        ]
    if attacks_next:
        raise Refused(f"the last turn has to leave an action for the attack, so it cannot be a {manner}")
    if manner == "run":
        if pace != "run":
            raise Refused('a run needs pace = "run"')
        budget = units_of_feet(acrobat.run_multiple * speed)
        return [_kind(start, "run", budget, guard=start.mode.guard._replace(moving="running"))._replace(line="any")]
    # A tight space takes a minute to get into, and a round for each further square.
    takes_20 = manner == "squeeze:take-20"
    slow = start._replace(waiting_guard=start.mode.guard, unopposed=takes_20)
    times = checks.TAKE_20_TIMES if takes_20 else 1
    return [
        _kind(slow, "squeeze", steps=1, from_tight=inside, takes_20=takes_20)._replace(rounds=rounds * times)
        for inside, rounds in ((False, checks.MINUTE), (True, 1))
    ]
