"""All that is said of an answer that is not proven best. For a plan or a field that is, each gives an empty text."""

from sim.chance.percent import percent
from sim.search.answers import Field, Plan
from sim.wording import counted

LABEL = "Not proven"
MARK = "*"  # after a figure, where there is no room for words
AT_LEAST = "≥"  # and before one


def least(chance: float, sign: str) -> str:
    """With a `sign` that says it may be higher, a chance near 0 or 1 is rounded down, and needs no second sign.

    >>> least(0.5, "≥"), least(1e-9, "at least "), least(1e-9, "")
    ('≥50%', 'at least 0%', '<0.1%')
    """
    return sign + percent(chance).replace("<0.1", "0").replace(">", "") if sign else percent(chance)


def bound(upper_bound: float | None) -> str:
    """
    >>> bound(0.64), bound(1), bound(None)
    ('no route beats 64%', 'a better route may exist', '')
    """
    if upper_bound is not None and upper_bound >= 1:
        return "a better route may exist"
    return "" if upper_bound is None else f"no route beats {percent(upper_bound)}"


def _plans_bound(plan: Plan) -> str:
    """A bound is of the odds that the plan was chosen for."""
    if plan.upper_bound is None or (plan.crossing and plan.is_strategy):
        return bound(plan.upper_bound).replace("route", "strategy")
    return bound(plan.upper_bound) + " at the first try" * bool(plan.crossing)


def in_short(plan: Plan) -> str:
    return "" if plan.optimal else _plans_bound(plan) or "not proven best"


def reason(plan: Plan) -> str:
    if plan.optimal:
        return ""
    if plan.upper_bound is None:
        return "it is the least deadly of the routes that were tried"
    return f"the search had to stop; for arriving unhurt, {_plans_bound(plan)}"


def unfollowed(plan: Plan) -> str:
    played = plan.played_out
    return f"there was no time to follow {percent(played.unknown)} of crossings" if played and played.unknown else ""


def in_field(field: Field) -> str:
    if field.upper_bound is None:
        return ""
    most = percent(float(field.upper_bound[field.upper_bound > field.unhurt].max()))
    if most == percent(1):
        return f"The search had to stop. Under {most}, a figure is the best found, and {bound(1)}."
    return f"The search had to stop. Under {most}, a figure is the best found, and no route there beats {most}."


def in_study(topic: str) -> str:
    return f"A search for {topic} had to stop, so this rests on the best routes found; safer ones may exist."


def in_rows(count: int) -> str:
    return f"In {counted(count, 'row')} the plan is not proven best, so a safer one may exist."


def in_chart() -> str:
    return f"{MARK} not proven: the odds may be higher"
