"""A field in words: what its figures are, and what it says of one square."""

from sim.board.square import Square
from sim.briefing import summary, unproven
from sim.chance.percent import percent
from sim.search.answers import Field, Plan
from sim.wording import counted

_FIGURES = {
    "odds": "the best chance in 100 of reaching each square unhurt at the first try",
    "turns": "the turns to each square",
}


def heading(field: Field, figure: str = "odds") -> str:
    limit = field.scenario.turns
    within = f" within {counted(limit, 'turn')}" if limit else ""
    return f"{field.mover}: {_FIGURES[figure]}{within}"


def key(field: Field) -> str:
    lacking = "no route ends" if field.optimal else "no route was found"
    return f"A square without a number is one where {lacking}. {summary.holding(field.scenario)}".strip()


def at_square(field: Field, square: Square, plan: Plan | None = None, searched: bool = False) -> tuple[str, str]:
    """A title and its text. `plan` is a route to the square: the field's, or that which was `searched` for."""
    if plan and searched:
        unhurt, turns, upper_bound = plan.unhurt, plan.turns if plan.reachable else -1, plan.upper_bound
    else:
        unhurt, turns, upper_bound = float(field.unhurt[square]), int(field.turns[square]), bound_at(field, square)
    if turns < 0:
        return f"{square}: no route {'ends here' if upper_bound is None else 'found'}", unproven.bound(upper_bound)
    mark = unproven.MARK * (upper_bound is not None)
    length = summary.subtitle(summary.first_try(plan)) if plan else counted(turns, "turn")
    lines = (f"At the first try · {length}", f"{mark} {unproven.bound(upper_bound)}")
    return f"{square}: {percent(unhurt)}{mark} unhurt", "\n".join(lines).strip()


def bound_at(field: Field, square: Square) -> float | None:
    """None where the square's figure is proven, as it can be though others are not."""
    if field.upper_bound is None or field.upper_bound[square] <= field.unhurt[square]:
        return None
    return float(field.upper_bound[square])
