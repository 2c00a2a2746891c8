"""The skill checks, which routes and the `check` command share."""

from sim.model.check import Check, Part
from sim.rules.pf2 import degrees
from sim.rules.pf2.ground import Fall

LONG_JUMP_DC = 15
ATTACK_PENALTY = 5  # for each earlier attack of the turn, up to two


def balance(bonus: int, dc: int, fast: bool, fall: Fall) -> Check:
    title, needs = ("balance at full speed", degrees.CRITICAL_SUCCESS) if fast else ("balance", degrees.SUCCESS)
    return degrees.check("balance", title, (Part(dc),), bonus, f"stall; on a critical failure, {fall}", needs)


def tumble(bonus: int, foe: str, reflex: int) -> Check:
    parts = Part(10), Part(reflex, "Reflex")
    return degrees.check("tumble", f"tumble through {foe}", parts, bonus, "blocked", foe=foe)


def long_jump(bonus: int, feet: int, failure: str) -> Check:
    """It takes a success, and a total of as many feet. The degrees stay those of DC 15."""
    check = degrees.check("jump", f"long jump of {feet} ft", (Part(LONG_JUMP_DC),), bonus, failure)
    return check._replace(parts=(Part(max(feet, LONG_JUMP_DC)),), lowest=max(check.needs, feet - bonus))


def climb(bonus: int, dc: int, fall: Fall, climbed: int = 0) -> Check:
    title = f"climb on from {climbed} ft" if climbed else "climb"
    return degrees.check("climb", title, (Part(dc),), bonus, f"no progress; on a critical failure, {fall}")


def swim(bonus: int, dc: int) -> Check:
    return degrees.check("swim", "swim", (Part(dc),), bonus, "no progress")


def squeeze(bonus: int, dc: int) -> Check:
    return degrees.check("squeeze", "squeeze through", (Part(dc),), bonus, "stall")


def escape(bonus: int, dc: int, earlier: int) -> Check:
    failure = "still held; on a critical failure, until the next turn"
    return degrees.check("escape", "escape", (Part(dc),), bonus - ATTACK_PENALTY * min(earlier, 2), failure)
