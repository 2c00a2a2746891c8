"""What a turn's words risk before its first step: standing up, escaping, and the rounds that slow work takes."""

from functools import partial

from sim.board.square import Square
from sim.model.check import Check
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.d20 import checks
from sim.rules.d20.acrobat import Acrobat, Guard
from sim.rules.d20.arena import Arena
from sim.rules.d20.meetings import Meetings
from sim.rules.d20.turns import FLOUNDERING, STUCK


def rounds_taken(acrobat: Acrobat, words: tuple[str, ...], from_tight: bool) -> int:
    if "escape" in words:
        return max(1, checks.ESCAPES[acrobat.mover.bound or "ropes"].rounds)
    # A tight space takes a minute to get into, and a round for each further square.
    squeezing = 1 if from_tight else checks.MINUTE
    if "squeeze:take-20" in words:
        return squeezing * checks.TAKE_20_TIMES
    return squeezing if "squeeze" in words else 1


def opening_check(acrobat: Acrobat, words: tuple[str, ...]) -> tuple[Check, RouteEnds] | None:
    """The check that the first word takes, and how failing it ends the route."""
    mover = acrobat.mover
    if "stand:free" in words:
        return checks.free_stand(acrobat.house, mover.bonus), RouteEnds("stalled", posture=FLOUNDERING, ends_turn=False)
    if "escape" in words and mover.bound:
        check = checks.escape(acrobat.house, mover.escape_bonus, mover.bound, mover.binder)
        return check, RouteEnds("stalled", posture="bound" if checks.ESCAPES[mover.bound].may_retry else STUCK)
    return None


def closing_attacks(arena: Arena, square: Square, guard: Guard) -> list[Beat]:
    return [Beat.once(blow.play, warning=str(blow), foe=blow.foe) for blow in arena.closing_blows(square, guard)]


def opening(arena: Arena, meetings: Meetings, square: Square, words: tuple[str, ...], rounds: int) -> list[Beat]:
    beats = []
    if opener := opening_check(arena.acrobat, words):
        beats.append(Beat.once(partial(_pass_or_end, *opener), check=opener[0]))
    if rounds > 1:
        # An escape is rolled when its work is done; a free stand comes before the squeeze that follows it.
        escapes = "escape" in words
        waiting = closing_attacks(arena, square, Guard.BOUND if escapes else Guard.READY) * (rounds - 1)
        beats = waiting + beats if escapes else beats + waiting
    for number in arena.passed.at(arena.board.number(square)) if "stand" in words else ():
        foe = arena.foes[number]
        beats.append(meetings.stand_beside(number, foe, arena.blow(foe, foe, square, Guard.PRONE, opportunity=True)))
    return beats


def _pass_or_end(check: Check, ending: RouteEnds, table: Table) -> None:
    if not check.passes(table.test(check)):
        raise ending
