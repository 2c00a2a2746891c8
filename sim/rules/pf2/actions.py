"""The steps of each action that moves."""

from dataclasses import replace
from functools import cache

from sim.model.check import Check
from sim.model.events import Gait
from sim.model.movement import SQUARE
from sim.model.risks import OPPORTUNITY, STALL, Risk, Stop
from sim.model.route import PARTWAY
from sim.model.rules import HIGHEST_STEP, SECOND_DIAGONAL, Entry, Refused, Setting, Way, Words
from sim.model.state import CLIMBING
from sim.rules.pf2 import checks, degrees, modes
from sim.rules.pf2.creatures import Mover, Options
from sim.rules.pf2.ground import DIFFICULT, INTO_WATER, Fall, Footing, Underfoot
from sim.rules.pf2.modes import (
    ACTIONS,
    BALANCE,
    CLIMB,
    CRAWL,
    FAST_BALANCE,
    FLY,
    HALF_STRIDE,
    LEAP,
    LONG_JUMP,
    MOVING,
    RUN_UP,
    SQUEEZE,
    STEP,
    STRIDE,
    SWIM,
    Grip,
    Mode,
)

MARKS = "tumble", "jump", "drop", "open", PARTWAY
_LEAST_SPEED = {LEAP: 15, LONG_JUMP: 15, STEP: 10, CRAWL: 10, HALF_STRIDE: 10, CLIMB: 0, SWIM: 0, FLY: 0}
_FOES = "foe", "same foe"


class Actions:
    def __init__(self, mover: Mover, setting: Setting) -> None:
        self.mover = mover
        self.options: Options = setting.options
        # The engine counts actions as movement in reserve, so many squares for each.
        self.worth = max(mover.speed, mover.climb_speed, mover.swim_speed, mover.fly_speed) // 5
        self._is_wary = mover.mobility and any(foe.reactive_strike for foe in setting.foes)
        self._begun, self._balance = cache(self._begin), cache(self._balancing)

    def speed(self, mode: Mode) -> int:
        return max(self.mover.speed - 5, 5) if mode.slowed else self.mover.speed

    def squares(self, mode: Mode, action: str, unrolled: bool = False) -> int:
        """How far one such action goes. A Climb or Swim that is `unrolled` is a critical success."""
        mover, speed = self.mover, self.speed(mode)
        if action in (CLIMB, SWIM):
            own, usual = (mover.climb_speed, 1) if action == CLIMB else (mover.swim_speed, 2)
            return own // 5 or max(min(usual + unrolled + max(speed - 20, 0) // 20, speed // 5), 1)
        if action == LEAP:
            return 3 if speed >= 30 else 2
        return {STEP: 1, CRAWL: 1, HALF_STRIDE: speed // 10, FLY: mover.fly_speed // 5}.get(action, speed // 5)

    def marks_for(self, mode: Mode, entry: Entry) -> list[Words]:
        """For the action under way or, between actions, to begin one."""
        ground, tumbles = entry.ground, entry.occupant in _FOES
        if mode.grip and not mode.action:
            ends_in_time = len(self._heights(mode, mode.grip)) <= self.mover.actions
            return [(CLIMB,)] * ends_in_time + [(CLIMB, PARTWAY)] if entry.rise == mode.grip.rise else []
        if mode.is_jumping:
            return [] if entry.occupant or entry.bend is None else [("jump",), ()]
        mark: Words = ("tumble",) * tumbles + ("drop",) * (entry.rise < 0 and not ground.is_gap)
        lands = ground.extra or entry.rise < 0
        leaps: list[Words] = [()] * bool(lands) + [("jump",)] * (ground.worth_jumping or entry.gap_ahead)
        if mode.action in (FLY, CLIMB, SQUEEZE):
            return [("tumble",) * tumbles]
        if mode.action == LEAP:
            return leaps
        if mode.action:
            walks = not ground.is_gap and (entry.leaving.dc <= mode.dc or mode.opens)
            return [mark] * walks + [("jump",)] * (mode.run_up == RUN_UP and entry.bend is not None)
        if mode.guard.pose == modes.PRONE:
            return [(CRAWL,)]
        if self.mover.fly_speed:
            return [(STRIDE, *mark), (STEP,), *[(HALF_STRIDE,)] * self._is_wary, (FLY, *mark[:tumbles])]
        climbs: list[Words] = [(CLIMB,), (CLIMB, PARTWAY)] * bool(entry.rise)
        balances: list[Words] = [(BALANCE, *mark), (FAST_BALANCE, *mark)]
        if entry.leaving.dc or entry.leaving.is_water:
            return (balances if entry.leaving.dc else [(SWIM, *mark)]) + climbs
        if tumbles:
            return [(STRIDE, *mark), *balances * bool(ground.leaving.dc)]
        walks_in = [STRIDE, *[STEP] * (not ground.extra), *[HALF_STRIDE] * self._is_wary]
        walks_in += [LONG_JUMP] * (self.mover.athletics is not None)
        return [(each, *mark) for each in walks_in if not ground.is_gap] + [(LEAP, *each) for each in leaps] + climbs

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        named = marks[0] if marks and marks[0] in ACTIONS else ""
        begins = named or (mode.action if mode.opens else "")
        if begins:
            mode = self._begun(mode, begins)
        elif not mode.action:
            raise Refused("the step to {there} begins a new action; name it first, as in stride {there}")
        self._require_room(mode, entry, bool(begins))
        actions, squares = int(bool(begins)), self.squares(mode, mode.action, unrolled=not entry.leaving.swim_dc)
        if mode.action == SQUEEZE:
            return self._squeeze(mode, entry)
        if mode.action == CLIMB:
            way, actions = self._climb(mode, entry, PARTWAY in marks)
            squares = min(way.extra + 2, actions * self.worth)
        elif mode.action == FLY:
            way = self._fly(mode, entry, "tumble" in marks)
            actions *= -(-(1 + way.extra) // squares)  # a high ledge takes several
            squares *= actions
        elif mode.action == LEAP or mode.is_jumping or "jump" in marks:
            way, actions = self._jump(mode, entry, "jump" in marks), int(not mode.is_jumping)
        else:
            way = self._on_foot(mode, entry, marks, bool(begins))
        if not actions:
            return way
        way = way._replace(action=named, renews=squares * SQUARE, spends=(actions + entry.door) * self.worth * SQUARE)
        if entry.door:  # Interact triggers reactions, whatever follows it
            return way._replace(marks=(*way.marks, "open"), sheltered=False)
        if begins in (STEP, STRIDE):
            return way._replace(needless="without foes" if begins == STEP else "while the last will do")
        return way

    def _begin(self, mode: Mode, action: str) -> Mode:
        mover = self.mover
        if mode.unfinished:
            raise Refused(mode.unfinished)
        if self.speed(mode) < (least := _LEAST_SPEED.get(action, 5)):
            raise Refused(f"a {action} needs a speed of {least} ft")
        if (action == CRAWL) != (mode.guard.pose == modes.PRONE):
            raise Refused(f"{mover.name} is " + ("not prone" if action == CRAWL else "prone; open with stand"))
        needs = {LONG_JUMP: "athletics" * (mover.athletics is None), FLY: "fly_speed" * (mover.fly_speed < 5)}
        if key := (needs | {HALF_STRIDE: "mobility" * (not mover.mobility)}).get(action):
            raise Refused(f"a {action} needs {key}")
        if mover.fly_speed and action not in (FLY, STRIDE, HALF_STRIDE, STEP, CRAWL, SQUEEZE, SWIM):
            raise Refused(f"{mover.name} has no need to {action}; write fly")
        if mode.grip and action != CLIMB:
            raise Refused(f"{mover.name} is on the face of a ledge, and has to climb on")
        return mode.ended()._replace(action=action, grip=mode.grip)

    def _require_room(self, mode: Mode, entry: Entry, begins: bool) -> None:
        ground: Underfoot = entry.ground
        if ground.closed and not (mode.action == FLY and ground.can_stop):
            raise Refused(f"{{there}} {ground.closed}")
        if entry.door and (not begins or mode.action == SQUEEZE):
            raise Refused("opening the door to {there} is an action, and a new one follows: stride {there}:open")
        if entry.door and self.mover.actions < 2:
            raise Refused("opening the door to {there} and going through it takes two actions in one turn")
        if ground.tight != (mode.action == SQUEEZE):
            raise Refused("{there} is tight; write squeeze {there}" if ground.tight else "{there} is not tight")
        if self.mover.fly_speed and mode.action not in (FLY, CRAWL, SQUEEZE):
            if entry.leaving.is_chasm or entry.leaving.dc or ground.leaving.dc or ground.hazards:
                raise Refused("one that flies keeps off such ground; write fly {there}")
        elif entry.leaving.is_water and mode.action not in (SWIM, CLIMB, FLY, SQUEEZE) and not mode.is_jumping:
            raise Refused("{here} is water, so it takes a swim to leave it")

    def _fall(self, footing: Footing, feet: int | None = None) -> Fall:
        edge_dc = self.options.ledge_dc if footing.climb_dc is None else footing.climb_dc
        return Fall.of(self.mover, footing.drop if feet is None else feet, edge_dc)

    def _landing(self, mode: Mode, feet: int, ground: Underfoot) -> tuple[Risk, ...]:
        """Of a drop that is made on purpose. Damage leaves the mover prone."""
        fall = Fall.of(self.mover, feet)
        fall = replace(fall, softened=fall.softened + INTO_WATER * ground.leaving.is_water, knocks_prone=True)
        warning = f"a drop of {feet} ft: {fall.damage} damage, and prone"
        return (Risk(drop=fall, resumes=mode.going_on(), warning=warning),) if fall.damage else ()

    def _on_foot(self, mode: Mode, entry: Entry, marks: Words, begins: bool) -> Way:
        ground, in_foe, drops = entry.ground, entry.occupant in _FOES, entry.rise < 0
        balances, risks = mode.action in (BALANCE, FAST_BALANCE), tuple[Risk, ...]()
        if ground.is_gap:
            raise Refused("{there} is a chasm, which can only be jumped; write leap {there}:jump")
        if entry.rise > 0 or (drops and ("drop" not in marks or mode.action in (STEP, LONG_JUMP))):
            way_over = "up; write climb {there}" if entry.rise > 0 else "down; climb it, or write stride {there}:drop"
            raise Refused(f"the ledge at {{there}} is {abs(entry.rise)} ft {way_over}")
        if balances and begins:
            footing = entry.leaving if entry.leaving.dc or not in_foe else ground.leaving
            mode, risks = self._balance(mode, footing)
        if mode.action == SWIM:
            mode, risks = self._swim(mode, entry, begins)
        foe = _tumbling(mode, entry, "tumble" in marks)
        if entry.leaving.dc > mode.dc:
            raise Refused(f"{{here}} is precarious, so it takes {'a new' if balances else 'a'} balance to leave it")
        run_up = 0 if mode.action != LONG_JUMP else 1 if begins or entry.bend is None else RUN_UP
        gaits: dict[Gait, object] = {"tumble": in_foe, "balance": balances, "drop": drops}
        gaits |= {"swim": mode.action == SWIM or ground.leaving.is_water, "crawl": mode.action == CRAWL}
        return Way(
            1,
            mode.ended() if mode.action in (STEP, CRAWL) else mode._replace(foe=foe, run_up=run_up),
            ("tumble",) * in_foe + ("drop",) * drops,
            tuple(filter(gaits.get, gaits)),
            risks + (self._landing(mode, -entry.rise, ground) if drops else ()),
            mode.going_on(blocked=True) if in_foe else MOVING,
            sheltered=mode.action in (STEP, HALF_STRIDE),
            extra=max(ground.extra, DIFFICULT * (in_foe or (mode.action == BALANCE and ground.leaving.dc > 0))),
        )

    def _balancing(self, mode: Mode, footing: Footing) -> tuple[Mode, tuple[Risk, ...]]:
        if not footing.dc:
            raise Refused("a balance begins on a precarious square, and {here} is firm")
        fall = self._fall(footing)
        check = checks.balance(self.mover.acrobatics, footing.dc, mode.action == FAST_BALANCE, fall)
        return mode._replace(dc=footing.dc), (_attempt(check, mode.going_on(), fall),)

    def _athletics(self, task: str) -> int:
        if self.mover.athletics is None:
            raise Refused(f"{task} needs athletics")
        return self.mover.athletics

    def _swim(self, mode: Mode, entry: Entry, begins: bool) -> tuple[Mode, tuple[Risk, ...]]:
        if not entry.leaving.is_water:
            raise Refused("a swim goes from water, and {here} is land")
        if not (self.mover.speed or entry.ground.leaving.is_water):
            raise Refused(f"{self.mover.name} cannot leave the water")
        if (dc := 0 if self.mover.swim_speed else entry.leaving.swim_dc) <= mode.dc:
            return mode, ()
        if not begins:
            raise Refused("the water at {here} is rougher, so it takes a new swim to leave it")
        check = checks.swim(self._athletics("the water at {here}"), dc)
        return mode._replace(dc=dc), (_attempt(check, mode.going_on()),)

    def _fly(self, mode: Mode, entry: Entry, tumbles: bool) -> Way:
        """Going up is difficult, and going down costs half."""
        in_foe, foe = entry.occupant in _FOES, _tumbling(mode, entry, tumbles)
        rise = 0 if entry.ground.is_gap or entry.leaving.is_chasm else entry.rise
        extra = DIFFICULT * in_foe + (2 * (rise // 5) if rise > 0 else -rise // 10)
        passing = mode.going_on(blocked=True) if in_foe else MOVING
        return Way(1, mode._replace(foe=foe), ("tumble",) * in_foe, ("fly",), (), passing, extra=extra)

    def _squeeze(self, mode: Mode, entry: Entry) -> Way:
        if entry.rise or entry.ground.is_gap or entry.leaving.dc or entry.occupant:
            raise Refused("a squeeze goes from firm ground to an empty square on the same level")
        risk = _attempt(checks.squeeze(self.mover.acrobatics, self.options.squeeze_dc), STALL)
        return Way(1, mode.ended(), (), ("squeeze",), (risk,), MOVING)

    def _heights(self, mode: Mode, grip: Grip) -> range:
        """The feet that are behind the mover as each of its Climbs begins."""
        return range(grip.climbed, abs(grip.rise), 5 * self.squares(mode, CLIMB, unrolled=not grip.dc))

    def _climb(self, mode: Mode, entry: Entry, partway: bool) -> tuple[Way, int]:
        """The step over a ledge, or one Climb of it, and the actions that it takes."""
        rise, sides = entry.rise, (entry.leaving, entry.ground.leaving)
        if not rise or any(side.is_chasm for side in sides):
            raise Refused("there is no ledge between {here} and {there}")
        dc = min((side.climb_dc for side in sides if side.climb_dc is not None), default=self.options.ledge_dc)
        grip = mode.grip or Grip(rise, dc)
        if (grip.rise, grip.dc) != (rise, dc):
            raise Refused("the ledge at {there} is not the one that is being climbed")
        if entry.occupant in _FOES:
            raise Refused("a climb cannot enter the foe's space at {there}")
        heights, after, feet = self._heights(mode, grip), mode.ended(), abs(rise) - grip.climbed
        if partway and (entry.door or len(heights) < 2):
            raise Refused("a climb partway cannot open a door" if entry.door else "one climb gets to {there}")
        if partway:
            later = grip._replace(climbed=heights[1])
            guard = after.guard._replace(pose=after.guard.pose if self.mover.climb_speed else CLIMBING, grip=later)
            heights, after = heights[:1], after._replace(guard=guard, grip=later)
        risks = tuple(
            self._climbing(mode, grip._replace(climbed=climbed), unspent=len(heights) - number)
            for number, climbed in enumerate(heights if dc and not self.mover.climb_speed else (), 1)
        )
        factor, extra = (0, heights.step // 5) if partway else (1, max(feet // 5 - 1, 0))
        way = Way(factor, after, (PARTWAY,) * partway, ("climb",), risks, mode.grip or MOVING, extra=extra)
        return way, len(heights)

    def _climbing(self, mode: Mode, grip: Grip, unspent: int) -> Risk:
        fall = Fall.off_face(self.mover, grip)
        check = checks.climb(self._athletics("the ledge at {there}"), grip.dc, fall, grip.climbed)
        stall = mode.going_on(*grip.conditions, unspent=unspent)
        return _attempt(check, stall, fall)._replace(resumes=mode.going_on(unspent=unspent))

    def _jump(self, mode: Mode, entry: Entry, stays_up: bool) -> Way:
        aloft, is_long, ground = mode.is_jumping, mode.action == LONG_JUMP, entry.ground
        take_off, leap = mode.take_off if aloft else entry.leaving.elevation, self.squares(mode, LEAP)
        if mode.action not in (LEAP, LONG_JUMP):
            raise Refused("only a leap or a long-jump has squares marked jump")
        if entry.occupant:
            raise Refused("a jump neither crosses nor lands on a creature, and one is at {there}")
        if ground.is_gap and not stays_up:
            raise Refused("{there} is a chasm; write {there}:jump")
        if not ground.is_gap and ground.elevation - take_off > HIGHEST_STEP:
            raise Refused(f"{{there}} is {ground.elevation - take_off} ft up, which no jump reaches")
        if not aloft and entry.leaving.dc:
            raise Refused("a jump takes off from firm ground, and {here} is precarious")
        if entry.bend not in (0, SECOND_DIAGONAL) and (aloft or is_long):
            raise Refused("a jump goes in a straight line, and the step to {there} turns")
        if is_long and not aloft and mode.run_up < RUN_UP:
            raise Refused("a long-jump takes off after two steps in its own direction")
        flown = (mode.flown + 1 + (entry.bend == SECOND_DIAGONAL)) * is_long
        if 5 * flown > self.speed(mode):
            raise Refused(f"a long-jump carries at most {self.speed(mode)} ft")
        if is_long and not stays_up and flown <= leap:
            raise Refused("a long-jump has to be longer than a leap")
        risks: tuple[Risk, ...] = (self._carrying(mode, entry.leaving, flown),) if flown > leap else ()
        if not stays_up:
            risks += self._landing(mode, take_off - ground.elevation, ground)
            return Way(1, mode.ended(), risks=risks, passing=MOVING)
        after = mode._replace(guard=mode.guard._replace(pose=modes.AIRBORNE), run_up=0, flown=flown, take_off=take_off)
        return Way(1, after, ("jump",), ("jump",), risks, MOVING)

    def _carrying(self, mode: Mode, short: Footing, squares: int) -> Risk:
        """That a Long Jump carries so far. If not, the mover comes down on the square before."""
        below = mode.take_off - short.elevation
        is_low = below > HIGHEST_STEP and not short.is_chasm
        fall, stall = self._fall(short, below if is_low else None), mode.going_on()
        falls = short.is_chasm or short.dc or is_low
        check = checks.long_jump(self.mover.athletics or 0, 5 * squares, str(fall) if falls else "come down short")
        risk = Risk(check, fall) if falls else Risk(check, stall, fall, degrees.lowest_roll(check, degrees.FAILURE))
        return risk._replace(slot="jump", first=True, resumes=stall)


def _attempt(check: Check, stall: Stop, fall: Fall | None = None) -> Risk:
    """It is rolled before the step. An action that goes nowhere still triggers reactions, and a fall ends the turn."""
    bad_cut = degrees.lowest_roll(check, degrees.FAILURE) if fall else 0
    return Risk(check, stall, fall, bad_cut, first=True, provokes=OPPORTUNITY)


def _tumbling(mode: Mode, entry: Entry, tumbles: bool) -> int:
    """`Mode.foe` after the step."""
    if entry.occupant not in _FOES:
        return modes.BEYOND if mode.foe else modes.OUTSIDE
    if mode.action not in (STRIDE, BALANCE, FAST_BALANCE, SWIM, FLY):
        raise Refused(f"a {mode.action} cannot enter the foe's space at {{there}}")
    if not tumbles:
        raise Refused("a foe holds {there}; write {there}:tumble")
    if entry.occupant == "foe" and mode.foe:
        raise Refused("an action tumbles through one foe, once; begin another before {there}")
    return modes.INSIDE
