"""What one step costs and risks: on foot, in water, over a ledge, in a jump or in flight."""

from collections.abc import Iterator
from functools import cache
from math import ceil

from sim.model.events import Gait
from sim.model.hazards import CAREFUL
from sim.model.risks import Risk
from sim.model.rules import HIGHEST_STEP, Entry, Refused, Way, Words
from sim.rules.fifth import checks
from sim.rules.fifth.checks import Fall
from sim.rules.fifth.creatures import Mover, Options
from sim.rules.fifth.ground import SMOOTH, Underfoot, ledge_dc
from sim.rules.fifth.modes import Mode

MARKS = ("jump", "tumble", CAREFUL, "climb", "drop")
RUN_UP = 2  # steps
ARMS_UP = {"tiny": 2, "small": 5, "medium": 8}  # feet: half as much again as its height, and so for each square of side
MOVING = "moving"  # how it meets foes, if none of them can cut the turn short


def _per_square(mover: Mover, mode: Mode, own_speed: int | None = None, extra: int = 0) -> int:
    """The turn's squares of movement that 5 ft take: at walking speed with so much extra, or by a speed of its own."""
    of_turn = mode.speed or mover.speed
    by_speed = ((mover.speed, 1 + extra), (own_speed, 1))
    costs = [max(ceil(of_turn / speed), 1) * times for speed, times in by_speed if speed]
    if not costs:
        raise Refused(f"{mover.name} has no speed for the step to {{there}}")
    return min(costs)


def climbing_cost(mover: Mover, mode: Mode, feet: int) -> int:
    return ceil(feet * _per_square(mover, mode, mover.climb_speed, extra=1) / 5)


class Steps:
    def __init__(self, mover: Mover, options: Options, trips: bool, passes_only_tiny: bool) -> None:
        """`trips` is whether any foe does."""
        self.mover, self.options, self._trips = mover, options, trips
        self._on_the_level = cache(self._on_foot)  # such a step is alike from any square
        self._no_hindrance = {""} if options.allies_are_difficult else {"", "ally"}
        self._no_hindrance |= {"passable foe"} if passes_only_tiny and not options.allies_are_difficult else set()

    def marks_for(self, mode: Mode, entry: Entry) -> list[Words]:
        mark: Words = ("tumble",) if entry.occupant in ("foe", "same foe") else ()
        if mode.flies:
            return [mark]
        choices = [mark]
        if mode.can_clear is None and abs(entry.rise) > HIGHEST_STEP:
            choices = [(*mark, "climb"), *[(*mark, "drop")] * (entry.rise < 0)]
        if self.options.careful_marbles and entry.ground.slippery == "light":
            choices += [(*marks, CAREFUL) for marks in choices]
        may_jump = self.mover.strength and not (entry.occupant or mode.prone or mode.can_clear == 0)
        return [*choices, *[("jump",)] * bool(may_jump)]

    def plainest(self, mode: Mode) -> Mode:
        """A check that cannot be failed might as well be made again."""
        mover = self.mover
        on_ice = mover.acrobatics if self.options.ice_by_acrobatics else mover.dex_save_bonus
        if mode.rolled and min(mover.dex_save_bonus, on_ice) + 1 >= checks.SLIPPING:
            mode = mode._replace(rolled=False)
        return mode._replace(balanced=0) if 0 < mode.balanced <= mover.acrobatics + 1 else mode

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        under: Underfoot = entry.ground
        jumps, in_air = "jump" in marks and not mode.flies, mode.can_clear is not None
        if under.closed:
            raise Refused(f"{{there}} {under.closed}")
        if mode.scales and (jumps or abs(entry.rise) <= HIGHEST_STEP or "climb" not in marks):
            raise Refused("a climb of several turns is one step over a ledge, marked climb")
        if entry.door and (mode.opened or jumps or in_air):
            raise Refused("the door before {there} is closed: a turn opens one, and not in a jump")
        if mode.is_first or entry.door:
            rolled = mode.rolled or (mode.is_first and entry.leaving.slips)
            mode = mode._replace(is_first=False, rolled=rolled, opened=mode.opened or entry.door)
        if (jumps or in_air) and entry.occupant:
            raise Refused("a jump neither crosses nor lands on a creature, and one is at {there}")
        if jumps and not in_air and (entry.leaving.is_water or entry.leaving.elevation is None):
            raise Refused("there is no jumping out of water or thin air, as at {here}")
        if in_air and entry.bend != 0:
            raise Refused("a jump goes in a straight line, and the step to {there} turns in the air")
        if jumps and (in_air or under.is_gap or entry.rise <= HIGHEST_STEP):
            return self._long_jump(mode, entry)
        if under.is_gap and not mode.flies:
            raise Refused("{there} is a chasm, which can only be jumped; write {there}:jump")
        return self._among_creatures(mode, entry, marks)

    def _way(self, mode: Mode, factor: int) -> Way:
        return Way(factor, mode, passing=mode.going_on() if self._trips else MOVING, sheltered=mode.disengages)

    def _strength(self, mode: Mode) -> int:
        if not self.mover.strength or mode.prone:
            raise Refused("a prone mover cannot jump" if mode.prone else "a mover without strength does not jump")
        return self.mover.strength

    def _long_jump(self, mode: Mode, entry: Entry) -> Way:
        strength, times = self._strength(mode), 1 + mode.leaps
        if (can_clear := mode.can_clear) is None:
            can_clear = times * checks.long_jump(strength, mode.run_up == RUN_UP) // 5
            mode = mode._replace(took_off_at=entry.leaving.elevation)
        if not can_clear:
            reach = f"{times * strength} ft after a run-up of 10, and half that without"
            raise Refused(f"the jump cannot clear {{there}}: it clears {reach}")
        _require_low_enough(_rise_in_air(mode, entry))
        way = self._way(mode._replace(run_up=0, can_clear=can_clear - 1), _per_square(self.mover, mode))
        return way._replace(marks=("jump",), gaits=("jump",))

    def _among_creatures(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        in_foe = entry.occupant in ("foe", "same foe")
        mode = self._tumbling(mode, entry, "tumble" in marks) if in_foe else mode
        is_crowded = entry.occupant not in self._no_hindrance
        if mode.flies:
            way = self._flight(mode, entry, is_crowded)
        elif entry.rise:
            way = self._on_foot(mode, entry, marks, is_crowded)
        else:
            way = self._on_the_level(mode, Entry(None, entry.ground), marks, is_crowded)
        if not in_foe:
            return way
        passing = mode.going_on(blocked=True)
        return way._replace(marks=("tumble", *way.marks), gaits=("tumble", *way.gaits), passing=passing)

    def _tumbling(self, mode: Mode, entry: Entry, tumbles: bool) -> Mode:
        if not self.options.tumble or mode.scales:
            raise Refused("a foe holds {there}, and only [5e] tumble = true gives a way through one")
        if mode.prone or not tumbles:
            raise Refused("a prone mover cannot tumble" if tumbles else "a foe holds {there}; write {there}:tumble")
        if entry.occupant == "foe" and not mode.tumbles:
            raise Refused("neither the action nor the bonus action is left for the tumble into {there}")
        return mode._replace(tumbles=mode.tumbles - (entry.occupant == "foe"))

    def _flight(self, mode: Mode, entry: Entry, is_crowded: bool) -> Way:
        """It keeps close to the ground, and holds its height over a gap."""
        if entry.leaving.elevation is not None:
            mode = mode._replace(took_off_at=entry.leaving.elevation)
        feet = abs(_rise_in_air(mode, entry))
        extra = is_crowded + entry.ground.exposure.is_squeezing + ceil(feet / 5) * (feet > HIGHEST_STEP)
        mode = mode if entry.ground.is_gap else mode._replace(took_off_at=None)
        return self._way(mode, 1)._replace(gaits=("fly",), extra=extra)

    def _on_foot(self, mode: Mode, entry: Entry, marks: Words, is_crowded: bool) -> Way:
        mover, under, lands = self.mover, entry.ground, mode.can_clear is not None
        careful = CAREFUL in marks and self.options.careful_marbles and under.slippery == "light"
        rise = _rise_in_air(mode, entry) if lands else entry.rise
        ledge = self._ledge(mode, entry, rise, marks) if abs(rise) > HIGHEST_STEP else Way(0, mode)
        has_walked = mover.strength and not (lands or ledge.gaits or under.is_water)
        run_up = min(mode.run_up + 1, RUN_UP) if has_walked else 0
        mode = mode._replace(run_up=run_up, can_clear=None, took_off_at=None, squeezes=under.exposure.is_squeezing)
        way, (mode, risks) = self._way(mode, 1), self._footing(mode, under, lands, careful)
        factor = _per_square(mover, mode, *((mover.swim_speed, 0) if under.is_water else ()))
        swimming = _per_square(mover, mode, mover.swim_speed, extra=1) - factor if under.is_water else 0
        extra = (under.is_difficult or is_crowded) + mode.prone + careful + under.exposure.is_squeezing
        gaits: dict[Gait, object] = {
            "crawl": mode.prone,
            "balance": under.balance_dc,
            "swim": under.is_water,
            "squeeze": under.exposure.is_squeezing,
        }
        return Way(
            factor,
            mode,
            ledge.marks + (CAREFUL,) * careful,
            (*ledge.gaits, *filter(gaits.get, gaits)),
            (*ledge.risks, *risks),
            way.passing,
            way.sheltered,
            extra=factor * extra + swimming + ledge.extra,
        )

    def _footing(self, mode: Mode, under: Underfoot, lands: bool, careful: bool) -> tuple[Mode, list[Risk]]:
        mover, fall, risks = self.mover, Fall(under.drop), []
        if lands and under.is_difficult:
            risks.append(Risk(checks.landing(mover.acrobatics, fall), fall, resumes=mode.going_on()))
        if under.slippery != "none" and not (mode.rolled or mode.prone or careful):
            mode = mode._replace(rolled=True)
            check = checks.rolled_with(
                checks.slip(mover.dex_save_bonus, fall), mode.dodges, under.exposure.is_squeezing
            )
            if self.options.ice_by_acrobatics and under.slippery == "severe":
                check = checks.slip(mover.acrobatics, fall, by="Acrobatics")
            risks.append(Risk(check, fall, resumes=mode.going_on()))
        if under.balance_dc > mode.balanced:
            check = checks.balance(mover.acrobatics, under.balance_dc, fall)
            risks.append(Risk(check, mode.going_on(), fall, checks.stays_up_on(check), resumes=mode.going_on()))
            mode = mode._replace(balanced=under.balance_dc)
        if under.is_rough_water and not (mode.swum or mover.swim_speed):
            risks.append(Risk(checks.athletics("swim", mover.athletics_bonus), mode.going_on()))
            mode = mode._replace(swum=True)
        return mode, risks

    def _ledge(self, mode: Mode, entry: Entry, rise: int, marks: Words) -> Way:
        """What the height adds to the step."""
        if mode.can_clear is not None:
            _require_low_enough(rise)
            return self._drop(mode, -rise)._replace(marks=())
        if "jump" in marks:
            return self._high_jump(mode, rise)
        if "climb" in marks:
            risks = tuple(self._climbing(mode, entry))
            return Way(0, mode, ("climb",), ("climb",), risks, extra=climbing_cost(self.mover, mode, abs(rise)))
        if "drop" in marks and rise < 0:
            return self._drop(mode, -rise)
        remedy = "up; write {there}:climb" if rise > 0 else "down; write {there}:climb or {there}:drop"
        raise Refused(f"the ledge at {{there}} is {abs(rise)} ft {remedy}")

    def _climbing(self, mode: Mode, entry: Entry) -> Iterator[Risk]:
        dc = ledge_dc(*(entry.left, entry.ground.brink)[:: 1 if entry.rise > 0 else -1])
        hindrances = {"it is too smooth": dc >= SMOOTH, "the mover is prone": mode.prone}
        if reason := next(filter(hindrances.get, hindrances), "a climb is a straight step" * entry.diagonal):
            raise Refused(f"the ledge at {{there}} cannot be climbed: {reason}")
        if dc > 0 and not self.mover.climb_speed:
            yield Risk(checks.athletics("climb", self.mover.athletics_bonus, dc), mode.going_on())

    def _drop(self, mode: Mode, feet: int) -> Way:
        """A fall that hurts leaves the mover prone, so the step pays for getting up."""
        way, fall = Way(0, mode, ("drop",), ("drop",)), Fall(feet)
        if not fall.dice.sides:
            return way
        risk = Risk(drop=fall, warning=f"drop {feet} ft: {fall.dice} damage")
        return way._replace(risks=(risk,), extra=0 if mode.prone else ceil(self.mover.speed // 2 / 5))

    def _high_jump(self, mode: Mode, rise: int) -> Way:
        """It catches the top if it can reach that, and hauls itself up the rest with no check."""
        mover = self.mover
        feet = min((1 + mode.leaps) * checks.high_jump(self._strength(mode), mode.run_up == RUN_UP), rise)
        if (reach := feet + ARMS_UP.get(mover.size, ARMS_UP["medium"] * mover.side)) < rise:
            raise Refused(f"the ledge at {{there}} is {rise} ft up, and this jump reaches {reach} ft")
        cost = feet * _per_square(mover, mode) + (rise - feet) * _per_square(mover, mode, mover.climb_speed, extra=1)
        return Way(0, mode, ("jump",), ("jump",), extra=ceil(cost / 5))


def _rise_in_air(mode: Mode, entry: Entry) -> int:
    under: Underfoot = entry.ground
    return 0 if under.is_gap or mode.took_off_at is None else under.elevation - mode.took_off_at


def _require_low_enough(rise: int) -> None:
    if rise > HIGHEST_STEP:
        raise Refused(f"{{there}} is {rise} ft above where the jump began, which is too high")
