"""One step: whether it may be taken, what it costs, and what the ground risks."""

from sim.model.check import Part
from sim.model.events import Gait
from sim.model.movement import units_of_feet
from sim.model.risks import STALL, Risk
from sim.model.rules import Entry, Refused, Way, Words
from sim.rules.d20 import checks, climbing, jumps, swimming
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.modes import Flight, Mode
from sim.rules.d20.underfoot import Underfoot

TUMBLES = ("tumble", "fast-tumble")
MARKS = (*TUMBLES, "fast-balance", "jump", "bounce", "drop", *climbing.MARKS)
WALKING, TUMBLING = "walking", "tumbling"  # ways of meeting foes
_GAITS: dict[str, Gait] = {"jump": "jump", "drop": "drop", "bounce": "climb", "climb": "climb", "fast-climb": "climb"}


def _leap_of(acrobat: Acrobat, mode: Mode, entry: Entry, marks: Words) -> str:
    """The mark by which a step leaves the ground: one that it has, or else the one that it needs."""
    if entry.ground.is_gap or ("jump" in marks and acrobat.jump_bonus is not None):
        return "jump"
    if mode.flight or not entry.rise:
        return ""
    usual = "bounce" if entry.rise > 0 else "drop"
    return next((mark for mark in (*climbing.MARKS, usual) if mark in marks), usual)


def marks_for(acrobat: Acrobat, mode: Mode, entry: Entry) -> list[Words]:
    leap = _leap_of(acrobat, mode, entry, ())
    choices: list[Words] = [(leap,) if leap else ()]
    if (mode.flight and entry.bend != 0 and not mode.is_straight) or (mode.grip and not entry.rise):
        return choices  # any marks would be refused
    if leap in ("bounce", "drop") and not _why_no_climb(acrobat, entry):
        choices = [("climb",), ("fast-climb",), *choices]
    if not jumps.may_go_on(acrobat, mode, entry):
        choices = [marks for marks in choices if "jump" not in marks]
    elif entry.ground.worth_jumping and leap != "jump":
        choices.append(("jump",))
    choices = with_tumbling(acrobat, mode, choices)
    if _may_balance_slowly(mode, entry.ground):
        choices += [(*marks, "fast-balance") for marks in choices if "jump" not in marks]
    return choices


def with_tumbling(acrobat: Acrobat, mode: Mode, choices: list[Words]) -> list[Words]:
    if acrobat.cannot_tumble or not mode.tumbles:
        return choices
    return choices + [(tumble, *marks) for tumble in TUMBLES for marks in choices]


def take_step(acrobat: Acrobat, mode: Mode, entry: Entry, marks: Words) -> Way:
    ground: Underfoot = entry.ground
    slow, fast = "tumble" in marks, "fast-tumble" in marks
    tumbles, leap = slow or fast, _leap_of(acrobat, mode, entry, marks)
    lands = leap != "jump"
    swims = lands and bool(ground.current or (entry.leaving.current and not mode.flight))
    _require_open(mode, entry, lands)
    if lands:
        _require_action_allows(mode, entry, slow)
    if tumbles:
        _require_tumbling(acrobat, mode, entry, slow, fast)
        if leap in climbing.MARKS or (swims and not acrobat.mover.swim_speed):
            raise Refused(f"there is no tumbling while {'swimming' if swims else 'climbing'}")
    if mode.flight:
        jumps.require_flight_kept(mode, entry, not lands)
    if leap or mode.grip:
        _require_leap_allowed(acrobat, mode, entry, leap, marks)

    risks, height, flight = _leaping(acrobat, mode, entry, leap) if leap else ((), 0, None)
    if swims:
        stroke = swimming.swim(acrobat, mode, entry)
        risks = stroke + risks if entry.leaving.current else risks + stroke
    if ground.tight:
        risks += _squeezing(acrobat, mode)
    may_go_slowly = lands and _may_balance_slowly(mode, ground)
    hurries = may_go_slowly and "fast-balance" in marks
    balances = lands and bool(ground.footing if mode.is_straight else ground.narrow)
    if balances:
        risks += (_balancing(acrobat, mode, ground, hurries, on_liquid=entry.leaving.liquid),)

    cost = ground.cost if lands else 1 + ground.exposure.squeezed
    if mode.gait == "swim" or (lands and ground.current):
        cost *= swimming.slowing(acrobat, mode, bool(ground.current))
    factor = (cost * (1 + (may_go_slowly and not hurries)) + height) * (1 + (mode.halved or slow))
    # This spares the search a second copy of each step that a double move pays for, even as a diagonal.
    if mode.action == "smallest move" and 5 * factor <= mode.speed:
        raise Refused("a double pays for this step")
    run_up = 0 if flight or height or swims else jumps.run_up_after(acrobat, mode, entry)
    # Nobody withdraws by a kind of movement for which it has no speed. With a grip, it is on the wall already.
    sets_out_climbing = height and not (mode.grip or acrobat.mover.climb_speed)
    lacks_the_speed = sets_out_climbing or (swims and not acrobat.mover.swim_speed)
    used = {"tumble": slow, "fast-tumble": fast, "fast-balance": hurries, leap: True}
    return Way(
        factor,
        mode._replace(sheltered=False, must_open=mode.must_open and not entry.door, run_up=run_up, flight=flight),
        tuple(filter(used.get, marks)),
        _gaits(mode, ground, tumbles, balances, leap),
        risks,
        TUMBLING if tumbles else WALKING,
        mode.sheltered and not lacks_the_speed,
        _tumble_modifiers(acrobat, mode, ground, fast) if tumbles else (),
        releases="jump" if mode.flight and not flight else None,
    )


def _may_balance_slowly(mode: Mode, ground: Underfoot) -> bool:
    """Liquid has no slow way across, so its DC is that of full speed already."""
    return bool(ground.narrow) and not (ground.liquid or mode.is_straight)


def _gaits(mode: Mode, ground: Underfoot, tumbles: bool, balances: bool, leap: str) -> tuple[Gait, ...]:
    gaits: dict[Gait, bool] = {"run": mode.is_straight, "crawl": mode.action == "crawl", "tumble": tumbles}
    gaits |= {"balance": balances, "squeeze": ground.exposure.squeezed}
    gaits["swim"] = bool(ground.current) and leap != "jump"
    return (*filter(gaits.get, gaits), *([_GAITS[leap]] if leap else ()))


def _require_open(mode: Mode, entry: Entry, lands: bool) -> None:
    if entry.leaving.hovers and not mode.flight:
        raise Refused("there is nothing to walk on at {here}; open the turn with fly")
    if entry.ground.closed and (lands or not entry.ground.worth_jumping):
        raise Refused(f"{{there}} {entry.ground.closed}")
    if entry.door and not mode.must_open:
        raise Refused("a closed door parts {here} from {there}; a turn that starts with open passes one")


def _require_action_allows(mode: Mode, entry: Entry, slow_tumble: bool) -> None:
    ground: Underfoot = entry.ground
    if mode.action == "5-foot step" and (ground.cost > 1 or ground.narrow or ground.tight):
        raise Refused("only a 5-foot step is left, and it cannot enter {there}")
    if ground.tight != (mode.action == "squeeze"):
        raise Refused(
            f"{{there}} is {'tight: enter it in a turn that starts with squeeze' if ground.tight else 'not tight'}"
        )
    if mode.action == "squeeze" and mode.from_tight != entry.leaving.tight:
        raise Refused("the first tight square takes a minute, and each further one a round")
    if mode.is_straight and ground.current and mode.gait != "swim":
        raise Refused(f"a {mode.action} cannot enter the water at {{there}}, unless the turn opens with swim")
    if mode.is_straight and (not ground.can_run or (ground.narrow and mode.action == "run")):
        why = "narrow; a charge can" if ground.can_run else "hard going"
        raise Refused(f"a {mode.action} cannot enter {{there}}, which is {why}")
    if ground.liquid and (mode.halved or slow_tumble or mode.action == "crawl"):
        raise Refused("the liquid at {there} is crossed at full speed")


def _require_tumbling(acrobat: Acrobat, mode: Mode, entry: Entry, slow: bool, fast: bool) -> None:
    if acrobat.cannot_tumble:
        raise Refused(acrobat.cannot_tumble)
    if not mode.tumbles:
        raise Refused(f"a {mode.action} cannot tumble")
    if entry.ground.bog or entry.leaving.bog:
        raise Refused("there is no tumbling into or out of deep bog")
    if slow and fast:
        raise Refused("a step is tumble or fast-tumble, not both")
    if slow and acrobat.house.tumbling_halves == "move" and mode.can_leap and not mode.halved:
        raise Refused("tumbling halves the whole move, and this one began at full speed")


def _tumble_modifiers(acrobat: Acrobat, mode: Mode, ground: Underfoot, fast: bool) -> tuple[Part, ...]:
    house = acrobat.house
    prone = (house.prone_tumble or 0) * (mode.action == "crawl")
    return (*ground.surface, Part(house.fast_tumble * fast, "full speed"), Part(prone, "prone"))


def _balancing(acrobat: Acrobat, mode: Mode, ground: Underfoot, fast: bool, on_liquid: bool) -> Risk:
    house, mover = acrobat.house, acrobat.mover
    if mode.is_straight:
        check = checks.footing(house, mover.balance_bonus, ground)
    else:
        check = checks.balance(house, mover.balance_bonus, ground, fast)
    # There is no stopping on liquid, so there a stall is a fall.
    keeps_feet = check.needs if on_liquid else check.needs - house.fall_margin + 1
    lasts = units_of_feet(mode.speed) * house.balance_renews
    return Risk(check, STALL, acrobat.landing(ground.drop), keeps_feet, slot="balance", lasts=lasts)


def _squeezing(acrobat: Acrobat, mode: Mode) -> tuple[Risk, ...]:
    check = checks.tight_space(acrobat.house, acrobat.mover.escape_bonus)
    if mode.takes_20 and not check.odds:
        raise Refused(f"even a 20 does not pass DC {check.dc} for the tight space at {{there}}")
    return () if mode.takes_20 else (Risk(check, STALL),)


def _require_leap_allowed(acrobat: Acrobat, mode: Mode, entry: Entry, leap: str, marks: Words) -> None:
    if mode.action == climbing.WORD and mode.gait != "fly":
        if leap not in climbing.MARKS:
            raise Refused("a turn that opens with climb has one step, over a ledge, marked climb or fast-climb")
        return
    if leap == "jump" and acrobat.jump_bonus is None:
        raise Refused("{there} is a chasm, which can only be jumped; the mover has no jump bonus")
    if leap == "bounce" and (leap in marks or _why_no_climb(acrobat, entry)):
        _require_bounce(acrobat, entry)
    if leap and leap not in marks:
        what = "a chasm, which can only be jumped" if leap == "jump" else _ledge(entry.rise)
        mark = "climb" if leap == "bounce" and not _why_no_climb(acrobat, entry) else leap
        raise Refused(f"{{there}} is {what}; write {{there}}:{mark}")
    if leap and not (mode.can_leap or (mode.is_straight and leap == "jump")):
        raise Refused(f"the step to {{there}} is a {leap}, which a {mode.action} cannot make")
    if leap and leap != "drop" and mode.gait == "swim":
        raise Refused(f"the step to {{there}} is a {leap}, which a turn that opens with swim cannot make")


def _leaping(acrobat: Acrobat, mode: Mode, entry: Entry, leap: str) -> tuple[tuple[Risk, ...], int, Flight | None]:
    """What leaving the ground risks, the squares of movement that its height takes, and the flight after this step."""
    if leap == "jump":
        risk, flight = jumps.jump(acrobat, mode, entry)
        return (risk,), 0, flight
    if leap == "drop":
        landing = jumps.jumping_down(acrobat, mode.speed, -entry.rise)
        return (Risk(drop=landing, warning=f"drop {landing.feet} ft: {landing}"),), 0, None
    if leap == "bounce":
        return (Risk(checks.bounce(acrobat.house.wall_bounce or 0, acrobat.mover.bonus), STALL),), 0, None
    height, risks = climbing.climb(acrobat, mode, entry, fast=leap == "fast-climb")
    return risks, height, None


def _why_no_climb(acrobat: Acrobat, entry: Entry) -> str:
    return climbing.why_not(acrobat, climbing.dc_of(acrobat, entry.left, entry.ground.brink))


def _ledge(rise: int) -> str:
    return f"{abs(rise)} ft {'up' if rise > 0 else 'down'}"


def _require_bounce(acrobat: Acrobat, entry: Entry) -> None:
    house = acrobat.house
    obstacles = (
        (house.wall_bounce is None, "these rules have no wall bounce"),
        (acrobat.cannot_tumble, acrobat.cannot_tumble),
        (entry.rise > house.bounce_height, f"a bounce climbs {house.bounce_height} ft at most"),
        (not entry.second_wall, "that takes a straight step, with a second wall at hand"),
    )
    for applies, why in obstacles:
        if applies:
            no_climb = _why_no_climb(acrobat, entry)
            ways = f"cannot be climbed: {no_climb}; nor" if no_climb else "cannot be"
            raise Refused(f"the ledge at {{there}} is {_ledge(entry.rise)}, and {ways} bounced to: {why}")
