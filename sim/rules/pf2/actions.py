"""A turn's actions, and the steps of each."""

from typing import NamedTuple

from sim.model.check import Part
from sim.model.events import Gait
from sim.model.movement import SQUARE
from sim.model.risks import OPPORTUNITY, Risk, Stop
from sim.model.rules import NO_OPENING_DOORS, SECOND_DIAGONAL, Entry, Refused, TurnKind, Way, Words
from sim.model.state import STANDING, THIS_TURN, Stance
from sim.rules.pf2 import degrees
from sim.rules.pf2.creatures import Mover
from sim.rules.pf2.ground import DIFFICULT, Fall, Footing, Underfoot

STRIDE, STEP, BALANCE, FAST_BALANCE, LEAP, LONG_JUMP = ACTIONS = (
    *("stride", "step", "balance", "balance:fast", "leap", "long-jump"),
)
STAND = "stand"
MOVING = "moving"  # how it meets foes, unless it tumbles
READY, PRONE, AIRBORNE = "ready", "prone", "in the air"  # guards
LONG_JUMP_DC, RUN_UP = 15, 2  # steps
_KEPT = THIS_TURN + "an action kept back"
_OUTSIDE, _INSIDE, _BEYOND = range(3)  # a foe's space, in this action


class Mode(NamedTuple):
    keeps_action: bool  # for after the turn's steps
    action: str = ""  # under way; none after one that has no more steps
    opens: bool = False  # the turn's first step begins `action`
    guard: str = READY
    dc: int = 0  # that its Balance has passed
    foe: int = _OUTSIDE
    run_up: int = 0  # steps in a row of a Long Jump's Stride
    flown: int = 0  # squares

    @property
    def watched_bends(self) -> tuple[int, ...]:
        if self.action == LONG_JUMP and (self.guard == AIRBORNE or self.run_up == RUN_UP):
            return 0, SECOND_DIAGONAL
        return (0,) if self.run_up or self.guard == AIRBORNE else ()

    @property
    def unfinished(self) -> str:
        """Why its action cannot end here; nothing if it can."""
        if self.foe == _INSIDE:
            return "an action cannot end in a foe's space"
        if self.guard == AIRBORNE:
            return "a jump needs a landing: a last square with no jump mark"
        return "a long-jump needs squares marked jump" if self.action == LONG_JUMP and not self.opens else ""


class Actions:
    def __init__(self, mover: Mover) -> None:
        self.mover, self.squares = mover, mover.speed // 5
        self.leap = 3 if mover.speed >= 30 else 2

    def left(self, stance: Stance) -> int:
        squares = stance.squares_left
        return self.mover.actions if squares is None else squares // self.squares + (_KEPT in stance.conditions)

    def turn(self, words: Words, stance: Stance, attacks_next: bool) -> list[TurnKind]:
        """The engine counts actions as movement in reserve, a Stride's worth for each."""
        stands, name = words[:1] == (STAND,), self.mover.name
        if stands != (stance.posture == "prone"):
            raise Refused(f"{name} is not prone" if stands else f"{name} is prone; open with stand")
        first, *more = words[stands:] or (STRIDE,)
        if more or first == STAND:
            raise Refused(f"{first} needs a square" if first != STAND else "stand can only be the first action")
        if (actions := self.left(stance) - stands - attacks_next) < 0:
            raise Refused("no action is left" + " for the attack" * attacks_next)
        typed = TurnKind(
            "",
            Mode(attacks_next, first, opens=True),
            actions * self.squares * SQUARE,
            needs_step=len(words) > stands or not (stands or attacks_next),
            stance=STANDING._replace(conditions=stance.settled.conditions),
            passing=MOVING if stands else None,
            searched=False,
            reserve=actions * self.squares * SQUARE,
        )
        # The search has each step name its action, the first too.
        return [typed] + [typed._replace(mode=Mode(attacks_next), searched=True)] * (len(words) == stands)

    def marks_for(self, mode: Mode, entry: Entry) -> list[Words]:
        """For the action under way or, between actions, to begin one."""
        ground, tumbles = entry.ground, entry.occupant in ("foe", "same foe")
        mark: Words = ("tumble",) * tumbles
        if mode.guard == AIRBORNE:
            return [] if entry.occupant or entry.bend is None else [("jump",), ()]
        leaps: list[Words] = [()] * bool(ground.extra) + [("jump",)] * (ground.worth_jumping or entry.gap_ahead)
        if mode.action == LEAP:
            return leaps
        if mode.action:
            walks = not ground.is_gap and (entry.leaving.dc <= mode.dc or mode.opens)
            return [mark] * walks + [("jump",)] * (mode.run_up == RUN_UP and entry.bend is not None)
        balances: list[Words] = [(BALANCE, *mark), (FAST_BALANCE, *mark)]
        if entry.leaving.dc:
            return balances
        if tumbles:
            return [(STRIDE, *mark), *balances * bool(ground.leaving.dc)]
        walks_in = [STRIDE, *[STEP] * (not ground.extra), *[LONG_JUMP] * (self.mover.athletics is not None)]
        return [(action,) for action in walks_in if not ground.is_gap] + [(LEAP, *each) for each in leaps]

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        ground: Underfoot = entry.ground
        if ground.closed:
            raise Refused(f"{{there}} {ground.closed}")
        if entry.door:
            raise Refused(NO_OPENING_DOORS)
        if entry.rise:
            raise Refused(f"the ledge at {{there}} is {abs(entry.rise)} ft {'up' if entry.rise > 0 else 'down'}")
        named = marks[0] if marks and marks[0] in ACTIONS else ""
        begins = named or (mode.action if mode.opens else "")
        if begins:
            mode = self._begin(mode, begins)
        elif not mode.action:
            raise Refused("the step to {there} begins a new action; name it first, as in stride {there}")
        if mode.action == LEAP or mode.guard == AIRBORNE or "jump" in marks:
            way = self._in_the_air(mode, entry, "jump" in marks)
            squares = self.leap if begins else self.squares * (mode.guard != AIRBORNE)  # a Long Jump's second action
        else:
            way = self._on_foot(mode, entry, "tumble" in marks, bool(begins))
            squares = (1 if begins == STEP else self.squares) * bool(begins)
        if not squares:
            return way
        way = way._replace(action=named, renews=squares * SQUARE, spends=self.squares * SQUARE)
        if begins in (STEP, STRIDE):
            return way._replace(needless="without foes" if begins == STEP else "while the last will do")
        return way

    def _begin(self, mode: Mode, action: str) -> Mode:
        if mode.unfinished:
            raise Refused(mode.unfinished)
        if self.mover.speed < (least := 15 if action in (LEAP, LONG_JUMP) else 10 if action == STEP else 5):
            raise Refused(f"a {action} needs a speed of {least} ft")
        if action == LONG_JUMP and self.mover.athletics is None:
            raise Refused("a long-jump needs athletics")
        return Mode(mode.keeps_action, action)

    def going_on(self, mode: Mode, blocked: bool = False) -> Stop:
        """A failure spends only its own action."""
        kept = (_KEPT,) * mode.keeps_action
        return Stop("blocked" if blocked else "stalled", ends_turn=False, gains=kept, keeps_movement=True)

    def _on_foot(self, mode: Mode, entry: Entry, tumbles: bool, begins: bool) -> Way:
        ground, in_foe = entry.ground, entry.occupant in ("foe", "same foe")
        balances, risks = mode.action in (BALANCE, FAST_BALANCE), tuple[Risk, ...]()
        if ground.is_gap:
            raise Refused("{there} is a chasm, which can only be jumped; write leap {there}:jump")
        if in_foe:
            _require_tumble(mode, entry, tumbles)
        if balances and begins:
            footing = entry.leaving if entry.leaving.dc or not in_foe else ground.leaving
            if not footing.dc:
                raise Refused("a balance begins on a precarious square, and {here} is firm")
            mode, risks = mode._replace(dc=footing.dc), (self._balance(mode, footing),)
        if entry.leaving.dc > mode.dc:
            raise Refused(f"{{here}} is precarious, so it takes {'a new' if balances else 'a'} balance to leave it")
        run_up = 0 if mode.action != LONG_JUMP else 1 if begins or entry.bend is None else RUN_UP
        foe = _INSIDE if in_foe else _BEYOND if mode.foe else _OUTSIDE
        gaits: dict[Gait, object] = {"tumble": in_foe, "balance": balances}
        return Way(
            1,
            Mode(mode.keeps_action) if mode.action == STEP else mode._replace(foe=foe, run_up=run_up),
            ("tumble",) * in_foe,
            tuple(filter(gaits.get, gaits)),
            risks,
            self.going_on(mode, blocked=True) if in_foe else MOVING,
            sheltered=mode.action == STEP,
            extra=max(ground.extra, DIFFICULT * (in_foe or (mode.action == BALANCE and ground.leaving.dc > 0))),
        )

    def _balance(self, mode: Mode, footing: Footing) -> Risk:
        fast, fall = mode.action == FAST_BALANCE, Fall(footing.drop)
        title, needs = ("balance at full speed", degrees.CRITICAL_SUCCESS) if fast else ("balance", degrees.SUCCESS)
        failure = f"stall; on a critical failure, {fall}"
        check = degrees.check("balance", title, (Part(footing.dc),), self.mover.acrobatics, failure, needs)
        return self._risk(
            mode, Risk(check, self.going_on(mode), fall, degrees.lowest_roll(check, degrees.FAILURE))
        )._replace(provokes=OPPORTUNITY)

    def _risk(self, mode: Mode, risk: Risk) -> Risk:
        """It is rolled before the step is taken."""
        return risk._replace(first=True, resumes=self.going_on(mode))

    def _in_the_air(self, mode: Mode, entry: Entry, stays_up: bool) -> Way:
        aloft, is_long = mode.guard == AIRBORNE, mode.action == LONG_JUMP
        if mode.action not in (LEAP, LONG_JUMP):
            raise Refused("only a leap or a long-jump has squares marked jump")
        if entry.occupant:
            raise Refused("a jump neither crosses nor lands on a creature, and one is at {there}")
        if entry.ground.is_gap and not stays_up:
            raise Refused("{there} is a chasm; write {there}:jump")
        if not aloft and entry.leaving.dc:
            raise Refused("a jump takes off from firm ground, and {here} is precarious")
        if entry.bend not in (0, SECOND_DIAGONAL) and (aloft or is_long):
            raise Refused("a jump goes in a straight line, and the step to {there} turns")
        if is_long and not aloft and mode.run_up < RUN_UP:
            raise Refused("a long-jump takes off after two steps in its own direction")
        flown = (mode.flown + 1 + (entry.bend == SECOND_DIAGONAL)) * is_long
        if flown > self.squares:
            raise Refused(f"a long-jump carries at most {self.mover.speed} ft")
        if is_long and not stays_up and flown <= self.leap:
            raise Refused("a long-jump has to be longer than a leap")
        after = mode._replace(guard=AIRBORNE, run_up=0, flown=flown) if stays_up else Mode(mode.keeps_action)
        risks = (self._carrying(mode, entry.leaving, flown),) if flown > self.leap else ()
        return Way(1, after, ("jump",) * stays_up, ("jump",) if stays_up else (), risks, MOVING)

    def _carrying(self, mode: Mode, short: Footing, squares: int) -> Risk:
        """That a Long Jump carries so far. If not, the mover comes down on the square before."""
        bonus, fall = self.mover.athletics or 0, Fall(short.drop)
        check = degrees.check("jump", f"long jump of {5 * squares} ft", (Part(LONG_JUMP_DC),), bonus)
        falls, keeps_feet = short.is_chasm or short.dc, degrees.lowest_roll(check, degrees.FAILURE)
        check = check._replace(
            parts=(Part(max(5 * squares, LONG_JUMP_DC)),),
            lowest=max(check.needs, 5 * squares - bonus),
            failure=str(fall) if falls else "come down short",
        )
        risk = Risk(check, fall) if falls else Risk(check, self.going_on(mode), fall, keeps_feet)
        return self._risk(mode, risk._replace(slot="jump"))


def _require_tumble(mode: Mode, entry: Entry, tumbles: bool) -> None:
    if mode.action not in (STRIDE, BALANCE, FAST_BALANCE):
        raise Refused(f"a {mode.action} cannot enter the foe's space at {{there}}")
    if not tumbles:
        raise Refused("a foe holds {there}; write {there}:tumble")
    if entry.occupant == "foe" and mode.foe:
        raise Refused("an action tumbles through one foe, once; begin another before {there}")
