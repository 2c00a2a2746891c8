"""The four degrees of success, which every roll has."""

from functools import cache

from sim.model.check import Check, Part, total

CRITICAL_FAILURE, FAILURE, SUCCESS, CRITICAL_SUCCESS = range(4)
NAMES = ("critical failure", "failure", "success", "critical success")
_FACES = range(1, 21)


def degree(roll: int, needs: int) -> int:
    """`needs` is the DC less the modifier.

    >>> [NAMES[degree(roll, 11)] for roll in (1, 2, 11, 20)]
    ['critical failure', 'failure', 'success', 'critical success']
    """
    by_total = (roll > needs - 10) + (roll >= needs) + (roll >= needs + 10)
    return min(max(by_total + (roll == 20) - (roll == 1), CRITICAL_FAILURE), CRITICAL_SUCCESS)


@cache
def _degrees(needs: int) -> tuple[str, ...]:
    return tuple(NAMES[degree(roll, needs)] for roll in _FACES)


@cache
def _lowest(degrees: tuple[str, ...], wanted: int) -> int:
    return 1 + sum(map(degrees.count, NAMES[:wanted]))


def lowest_roll(check: Check, wanted: int) -> int:
    """For that degree or a better; 21 if no roll gives it."""
    return _lowest(check.degrees, wanted)


def check(
    kind: str,
    title: str,
    parts: tuple[Part, ...],
    bonus: int,
    failure: str = "",
    needs: int = SUCCESS,
    foe: str | None = None,
) -> Check:
    degrees = _degrees(total(parts) - bonus)
    return Check(kind, title, parts, bonus, failure, foe, lowest=_lowest(degrees, needs), degrees=degrees)


def results(rolled: Check, *names: str) -> dict[str, float]:
    """The chance of what each degree brings. `names` go from the worst degree to the best, and may repeat."""
    brought = [names[NAMES.index(each)] for each in rolled.degrees]
    return {name: brought.count(name) / len(_FACES) for name in reversed(names)}
