"""One step: whether it may be taken, what it costs, and what the ground risks."""

from sim.model.check import Part
from sim.model.events import Gait
from sim.model.movement import units_of_feet
from sim.model.risks import STALL, Risk
from sim.model.rules import HIGHEST_STEP, Entry, Refused, Way, Words
from sim.rules.d20 import checks
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.modes import Flight, Mode
from sim.rules.d20.underfoot import Underfoot

MARKS = ("tumble", "fast-tumble", "fast-balance", "jump", "bounce", "drop")
WALKING, TUMBLING = "walking", "tumbling"  # ways of meeting foes


def _leap_of(mode: Mode, entry: Entry) -> str:
    """The mark that a step needs if it leaves the ground."""
    if entry.ground.is_gap:
        return "jump"
    return "" if mode.flight or not entry.rise else "bounce" if entry.rise > 0 else "drop"


def marks_for(acrobat: Acrobat, mode: Mode, entry: Entry) -> list[Words]:
    leap = _leap_of(mode, entry)
    choices: list[Words] = [(leap,) if leap else ()]
    if mode.tumbles and not acrobat.cannot_tumble:
        choices += [("tumble", *choices[0]), ("fast-tumble", *choices[0])]
    if _may_balance_slowly(mode, entry.ground):
        choices += [(*marks, "fast-balance") for marks in choices]
    return choices


def take_step(acrobat: Acrobat, mode: Mode, entry: Entry, marks: Words) -> Way:
    ground: Underfoot = entry.ground
    slow, fast = "tumble" in marks, "fast-tumble" in marks
    tumbles = slow or fast
    _require_open(mode, entry)
    _require_action_allows(mode, entry, slow)
    if tumbles:
        _require_tumbling(acrobat, mode, entry, slow, fast)

    leap = _leap_of(mode, entry)
    _require_leap_allowed(acrobat, mode, entry, leap, marks)
    risks, run_up, flight = _leaping(acrobat, mode, entry, leap)
    if ground.tight:
        risks += _squeezing(acrobat, mode)
    may_go_slowly = _may_balance_slowly(mode, ground)
    hurries = may_go_slowly and "fast-balance" in marks
    balances = bool(ground.footing if mode.is_straight else ground.narrow)
    if balances:
        risks += (_balancing(acrobat, mode, ground, hurries, on_liquid=entry.leaving.liquid),)

    factor = ground.cost * (1 + (mode.halved or slow)) * (1 + (may_go_slowly and not hurries))
    # This spares the search a second copy of each step that a double move pays for, even as a diagonal.
    if mode.action == "smallest move" and 5 * factor <= acrobat.mover.speed:
        raise Refused("a double pays for this step")
    used = {"tumble": slow, "fast-tumble": fast, "fast-balance": hurries, leap: True}
    return Way(
        factor,
        mode._replace(sheltered=False, must_open=mode.must_open and not entry.door, run_up=run_up, flight=flight),
        tuple(filter(used.get, marks)),
        _gaits(mode, ground, tumbles, balances, leap),
        risks,
        TUMBLING if tumbles else WALKING,
        mode.sheltered,
        _tumble_modifiers(acrobat, mode, ground, fast) if tumbles else (),
        releases="jump" if mode.flight and not flight else None,
    )


def _may_balance_slowly(mode: Mode, ground: Underfoot) -> bool:
    """Liquid has no slow way across, so its DC is that of full speed already."""
    return bool(ground.narrow) and not (ground.liquid or mode.is_straight)


def _gaits(mode: Mode, ground: Underfoot, tumbles: bool, balances: bool, leap: str) -> tuple[Gait, ...]:
    gaits: dict[Gait, bool] = {"run": mode.is_straight, "crawl": mode.action == "crawl", "tumble": tumbles}
    gaits |= {"balance": balances, "squeeze": ground.exposure.squeezed}
    gaits |= {"jump": leap == "jump", "climb": leap == "bounce", "drop": leap == "drop"}
    return tuple(filter(gaits.get, gaits))


def _require_open(mode: Mode, entry: Entry) -> None:
    if entry.ground.closed:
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
    lasts = units_of_feet(mover.speed) * house.balance_renews
    return Risk(check, STALL, acrobat.landing(ground.drop), keeps_feet, slot="balance", lasts=lasts)


def _squeezing(acrobat: Acrobat, mode: Mode) -> tuple[Risk, ...]:
    check = checks.tight_space(acrobat.house, acrobat.mover.escape_bonus)
    if mode.takes_20 and not check.odds:
        raise Refused(f"even a 20 does not pass DC {check.dc} for the tight space at {{there}}")
    return () if mode.takes_20 else (Risk(check, STALL),)


def _require_leap_allowed(acrobat: Acrobat, mode: Mode, entry: Entry, leap: str, marks: Words) -> None:
    if mode.flight and entry.bend != 0:
        raise Refused("a jump goes in a straight line, and the step to {there} turns in the air")
    if leap == "jump" and acrobat.jump_bonus is None:
        raise Refused("{there} is a chasm, which can only be jumped; the mover has no jump bonus")
    if leap == "bounce":
        _require_bounce(acrobat, entry)
    if leap and leap not in marks:
        what = "a chasm, which can only be jumped" if leap == "jump" else _ledge(entry.rise)
        raise Refused(f"{{there}} is {what}; write {{there}}:{leap}")
    if leap and not mode.can_leap:
        raise Refused(f"the step to {{there}} is a {leap}, which a {mode.action} cannot make")


def _leaping(acrobat: Acrobat, mode: Mode, entry: Entry, leap: str) -> tuple[tuple[Risk, ...], int, Flight | None]:
    """What leaving the ground risks, and the run-up and the flight after this step."""
    house, ground, flight = acrobat.house, entry.ground, mode.flight
    run_up = mode.run_up if entry.bend == 0 else 0
    if leap == "jump" and acrobat.jump_bonus is not None:
        flight = flight or Flight(0, run_up >= house.run_up_squares, ground.elevation - entry.rise)
        # Where length adds nothing to the DC, counting it would give the search no end of modes.
        flight = flight._replace(squares=flight.squares + 1 if house.jump_per_square else 1)
        check = checks.jump(house, acrobat.jump_bonus, flight.squares, flight.had_run_up, ground.drop)
        return (Risk(check, acrobat.landing(ground.drop), slot="jump"),), 0, flight
    if flight and abs(ground.elevation - flight.take_off) > HIGHEST_STEP:
        raise Refused(f"a jump lands within {HIGHEST_STEP} ft of its own height, and {{there}} is not")
    run_up = min(run_up + 1, house.run_up_squares) if entry.gap_ahead and mode.can_leap else 0
    if leap == "drop":
        landing = acrobat.landing(-entry.rise, on_purpose=True)
        return (Risk(drop=landing, warning=f"drop {landing.feet} ft: {landing}"),), run_up, None
    if leap and house.wall_bounce is not None:
        return (Risk(checks.bounce(house.wall_bounce, acrobat.mover.bonus), STALL),), run_up, None
    return (), run_up, None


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
            raise Refused(f"the ledge at {{there}} is {_ledge(entry.rise)}, and cannot be bounced to: {why}")
