"""All that is said of an answer that is not proven best. For a plan or a field that is, each gives an empty text."""

from sim.chance.percent import percent
from sim.search.answers import Field, Plan
from sim.wording import counted

LABEL = "Not proven"
MARK = "*"  # after a figure, where there is no room for words


def bound(upper_bound: float | None) -> str:
    """
    >>> bound(0.64), bound(None)
    ('no route beats 64%', '')
    """
    return "" if upper_bound is None else f"no route beats {percent(upper_bound)}"


def in_short(plan: Plan) -> str:
    return "" if plan.optimal else bound(plan.upper_bound) or "not proven best"


def reason(plan: Plan) -> str:
    if plan.optimal:
        return ""
    if plan.upper_bound is None:
        return "it is the least deadly of the routes that were tried; its own figures are exact"
    return "the search had to stop; its own figures are exact"


def safer_route(plan: Plan) -> str:
    return "" if plan.upper_bound is None else f"A safer route may exist, but none above {percent(plan.upper_bound)}."


def in_field(field: Field) -> str:
    if field.upper_bound is None:
        return ""
    most = percent(float(field.upper_bound[field.upper_bound > field.unhurt].max()))
    return f"The search had to stop. Under {most}, a figure is the best found, and no route there beats {most}."


def in_study(topic: str) -> str:
    return f"A search for {topic} had to stop, so this rests on the best routes found; safer ones may exist."


def in_rows(count: int) -> str:
    return f"In {counted(count, 'row')} a search had to stop, so a safer route may exist."
