"""Climbing a ledge: what it costs, its checks, and the turns that a high one takes."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import ceil

from sim.model.check import Check
from sim.model.risks import STALL, Risk, Stop
from sim.model.rules import HIGHEST_STEP, Entry, Refused, TurnKind
from sim.model.state import CLIMBING, Stance
from sim.rules.d20 import checks
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.falls import FEET_PER_DIE
from sim.rules.d20.guards import Guard
from sim.rules.d20.modes import Aloft, Grip, Mode
from sim.rules.d20.underfoot import SMOOTH, Brink, Underfoot

WORD = "climb"
MARKS = ("climb", "fast-climb")
WITH_A_CLIMB_SPEED = 8
SLIPPERY = 5
PULLING_UP = 15
_GRIP = "grip "  # a condition that starts so has the numbers of a `Grip`


def climbs(acrobat: Acrobat) -> bool:
    return acrobat.mover.climb is not None or bool(acrobat.mover.climb_speed)


def dc_of(acrobat: Acrobat, one: Brink, other: Brink) -> int:
    """The easier of the faces that the two squares name."""
    face = min((each.face for each in (one, other) if each.face is not None), default=acrobat.house.bare_ledge)
    top = max(one, other, key=lambda each: each.elevation)
    return face + SLIPPERY * (top.slippery and face > 0)


def why_not(acrobat: Acrobat, dc: int) -> str:
    """Nothing if it may try. A ladder asks for no skill."""
    if dc >= SMOOTH:
        return "it is too smooth to climb"
    return "" if dc <= 0 or climbs(acrobat) else f"{acrobat.mover.name} has no climb bonus"


def share_of_speed(acrobat: Acrobat, fast: bool) -> Fraction:
    if not (own := acrobat.mover.climb_speed):
        return Fraction(1, 2 if fast else 4)
    share = Fraction(acrobat.hasted(own), acrobat.speed or own)
    return max(share, min(2 * share, Fraction(1))) if fast else share


def check_of(acrobat: Acrobat, dc: int, fast: bool = False, failure: str = "") -> Check:
    mover = acrobat.mover
    bonus = WITH_A_CLIMB_SPEED * bool(mover.climb_speed) if mover.climb is None else mover.climb
    return checks.climb(bonus, dc, fast, failure)


def _takes_10(acrobat: Acrobat, check: Check) -> bool:
    return bool(acrobat.mover.climb_speed) and check.needs <= 10


def clinging(grip: Grip) -> Stop:
    return Stop(gains=(CLIMBING, _GRIP + " ".join(map(str, grip))))


def grip_in(stance: Stance) -> Grip | None:
    return next((Grip(*map(int, each.split()[1:])) for each in stance.conditions if each.startswith(_GRIP)), None)


def off_the_wall(stance: Stance) -> Stance:
    return stance.losing(CLIMBING, *(each for each in stance.conditions if each.startswith(_GRIP)))


def climb(acrobat: Acrobat, mode: Mode, entry: Entry, fast: bool) -> tuple[int, tuple[Risk, ...]]:
    """The squares of movement that the height takes, and a check for each move action of it."""
    grip = Grip(entry.rise, dc_of(acrobat, entry.left, entry.ground.brink))
    if reason := why_not(acrobat, grip.dc) or "a climb is a straight step" * entry.diagonal:
        raise Refused(f"the ledge at {{there}} cannot be climbed: {reason}")
    if mode.grip and (mode.grip[:2], mode.hurries) != (grip[:2], fast):
        raise Refused("the ledge at {there} is not the one that is being climbed")
    grip, share = mode.grip or grip, share_of_speed(acrobat, fast)
    cost = ceil((abs(grip.rise) - grip.done) / share / 5)
    if _takes_10(acrobat, check_of(acrobat, grip.dc, fast)):
        return cost, ()
    each_move = share * max(mode.speed, 5)
    moves = range(ceil((abs(grip.rise) - grip.done) / each_move))
    return cost, tuple(_move(acrobat, grip._replace(done=grip.done + int(n * each_move)), fast) for n in moves)


def _move(acrobat: Acrobat, grip: Grip, fast: bool) -> Risk:
    """One move action of climbing, from that grip."""
    margin, stays = acrobat.house.fall_margin, clinging(grip) if grip.done or not grip.rise else STALL
    if grip.rise > 0 and grip.fall < FEET_PER_DIE:
        # So short a fall does no harm, and leaves the mover at the foot to start again.
        slip, fall = f"; by {margin} or more, slip back down" * bool(grip.done), None
    else:
        slip, fall = f"; by {margin} or more, {checks.fall_of(grip.fall)}", acrobat.landing(grip.fall)
    check = check_of(acrobat, grip.dc, fast, f"no progress{slip}")
    if grip.done and grip.rise:
        check = check._replace(title=f"climb on from {grip.done} ft {'up' if grip.rise > 0 else 'down'}")
    return Risk(check, stays, (fall or STALL) if slip else None, check.needs - margin + 1)


def when_hurt(acrobat: Acrobat, grip: Grip) -> tuple[Risk, ...]:
    check = check_of(acrobat, grip.dc, failure=checks.fall_of(grip.fall))._replace(title="hold on after the hit")
    return () if _takes_10(acrobat, check) else (Risk(check, acrobat.landing(grip.fall), warning="a Climb check"),)


def guard_on(acrobat: Acrobat, grip: Grip) -> Aloft:
    return Aloft(Guard("ready" if acrobat.mover.climb_speed else "climbing"), grip.done * bool(grip.rise), grip)


def rises_between(grounds: Iterable[Underfoot]) -> list[int]:
    levels = {ground.elevation for ground in grounds if not ground.is_gap}
    return sorted({high - low for high in levels for low in levels if abs(high - low) > HIGHEST_STEP})


def grips_between(acrobat: Acrobat, grounds: list[Underfoot]) -> list[Grip]:
    """The start of each climb that a map of these grounds could have."""
    brinks = [ground.brink for ground in grounds]
    faces = {acrobat.house.bare_ledge, *(brink.face for brink in brinks if brink.face is not None)}
    faces |= {face + SLIPPERY for face in faces if face > 0 and any(brink.slippery for brink in brinks)}
    dcs = [dc for dc in sorted(faces) if not why_not(acrobat, dc)]
    return [Grip(rise, dc) for rise in rises_between(grounds) for dc in dcs] if dcs else []


def long_turns(acrobat: Acrobat, plain: TurnKind, moves: int, grips: Iterable[Grip]) -> Iterator[TurnKind]:
    """One step over a ledge, in as many turns of so many move actions as it takes."""
    feet = moves * max(plain.mode.speed, 5)
    for grip in grips:
        for fast in (False, True):
            share = share_of_speed(acrobat, fast)
            rounds = ceil(((abs(grip.rise) - grip.done) / share + 5) / feet)
            # Foes find it where the first of these turns leaves it.
            reached = grip._replace(done=min(grip.done + int(feet * share), abs(grip.rise)))
            mode = Mode(WORD, plain.mode.guard, rounds > 1 or bool(grip.done), speed=plain.mode.speed)
            yield TurnKind(
                WORD,
                mode._replace(grip=grip, hurries=fast),
                most_steps=1,
                stance=plain.stance,
                rounds=rounds,
                waiting_guard=guard_on(acrobat, reached) if rounds > 1 else None,
                hint="a turn that opens with climb has only the step over the ledge",
            )


def pulling_up(acrobat: Acrobat, grip: Grip) -> tuple[Risk, ...]:
    """Out of a gap, by the edge that was caught."""
    risk = _move(acrobat, grip, fast=False)
    assert risk.check
    return () if _takes_10(acrobat, risk.check) else (risk._replace(check=risk.check._replace(title="pull itself up")),)
