"""Every check of the page, and how its DC adds up."""

import math

from sim.board.ground import Current
from sim.chance.dice import Dice
from sim.errors import BadInput
from sim.model.check import Check, Part
from sim.model.risks import Fall, Risk, Stop
from sim.rules.d20.creatures import Foe
from sim.rules.d20.falls import FEET_PER_DIE
from sim.rules.d20.house import House
from sim.rules.d20.underfoot import Exposure, Parts, Underfoot

MINUTE = 10  # rounds
TAKE_20_TIMES = 20
FAST_CLIMB = 5


def _check(kind: str, title: str, parts: Parts, bonus: int, failure: str, foe: str | None = None) -> Check:
    return Check(kind, title, (parts[0], *[part for part in parts[1:] if part.amount]), bonus, failure, foe)


def tumble_base(house: House, foe: Foe, through: bool) -> Parts:
    base = Part(house.tumble_through if through else house.tumble_past)
    if house.tumble_adds == "cmd":
        if foe.cmd is None:
            raise BadInput(f"{foe.name} needs cmd, since tumble_adds is 'cmd'")
        return Part(foe.cmd, "CMD"), Part(base.amount, "through" if through else "past")
    return base, Part(foe.bab if house.tumble_adds == "bab" else 0, "BAB")


def tumble(house: House, bonus: int, foe: Foe, through: bool, attacks: bool) -> Check:
    failure = ", and ".join(["blocked"] * through + [f"{foe.name} attacks"] * attacks)
    title = f"tumble {'through' if through else 'past'} {foe.name}"
    return _check("tumble", title, tumble_base(house, foe, through), bonus, failure, foe.name)


def balance(house: House, bonus: int, ground: Underfoot, fast: bool) -> Check:
    parts = (*ground.narrow, *ground.surface, Part(house.fast_balance * fast, "full speed"))
    return _check("balance", "balance", parts, bonus, _slip(house, ground))


def footing(house: House, bonus: int, ground: Underfoot) -> Check:
    return _check("balance", "keep footing", (*ground.footing, *ground.surface), bonus, _slip(house, ground))


def stay_up(bonus: int, exposure: Exposure) -> Check:
    return _check("balance", "stay up after the hit", exposure.balance, bonus, fall_of(exposure.drop))


def _slip(house: House, ground: Underfoot) -> str:
    return f"stall; by {house.fall_margin} or more, {fall_of(ground.drop)}"


def fall_of(feet: int) -> str:
    return f"fall {feet} ft" if feet else "fall prone"


def soft_landing(house: House, bonus: int, feet_off: int) -> Check:
    steps, dcs = math.ceil(feet_off / FEET_PER_DIE), sorted(house.soft_landings)
    dc = dcs[steps - 1] if steps <= len(dcs) else house.harmless_landing
    if dc is None:
        raise BadInput(f"these rules take at most {FEET_PER_DIE * len(dcs)} ft off a fall")
    return _check("landing", f"take {feet_off} ft off a fall", (Part(dc),), bonus, "more damage")


def jump(house: House, bonus: int, squares: int, run_up: bool, surface: int = 0) -> Check:
    dc = house.jump_per_square * squares
    parts = (Part(dc, f"for {5 * squares} ft"), Part(dc * (not run_up), "no run-up"), Part(surface, "footing"))
    return _check("jump", "jump", parts, bonus, "fall")


def climb(bonus: int, dc: int, fast: bool, failure: str) -> Check:
    return _check("climb", "climb", (Part(dc), Part(FAST_CLIMB * fast, "accelerated")), bonus, failure)


def swim(house: House, bonus: int, current: Current) -> Check:
    dc = {"calm": house.swim_calm, "rough": house.swim_rough, "stormy": house.swim_stormy}[current]
    return _check("swim", f"swim in {current} water", (Part(dc),), bonus, "no progress")


def bounce(dc: int, bonus: int) -> Check:
    return _check("bounce", "bounce up the walls", (Part(dc),), bonus, "stall")


def free_stand(dc: int, bonus: int) -> Check:
    return _check("stand", "free stand", (Part(dc),), bonus, "stand the ordinary way instead")


def tight_space(house: House, bonus: int) -> Check:
    return _check("squeeze", "squeeze through", (Part(house.tight_space),), bonus, "stall")


def contest(check: Check, against: int, failure: Stop | Fall) -> Risk:
    """An opposed check. A tie goes to the higher bonus, and between equals it is rolled again: an even chance."""
    if check.bonus == against:
        return Risk(check._replace(parts=(Part(11, "for an even contest"),), bonus=0), failure)
    tie = Part(int(check.bonus < against), "to break a tie")
    return Risk(check._replace(parts=(tie,)), failure, opposed=Dice((20,), against))
