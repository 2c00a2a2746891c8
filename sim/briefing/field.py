"""A field in words: what its figures are, and what it says of one square."""

from sim.board.square import Square
from sim.briefing import summary, unproven
from sim.chance.percent import percent
from sim.search.answers import Field, Plan
from sim.wording import counted

KEY = f"A square without a number is one where no route ends. {summary.HOLDING}"
_FIGURES = {"odds": "the best chance in 100 of reaching each square unhurt", "turns": "the turns to each square"}


def heading(field: Field, figure: str = "odds") -> str:
    limit = field.scenario.turns
    within = f" within {counted(limit, 'turn')}" if limit else ""
    return f"{field.mover}: {_FIGURES[figure]}{within}"


def at_square(field: Field, square: Square, plan: Plan | None = None) -> tuple[str, str]:
    """A title and its text. `plan` is that of the field's route to the square, once it is known."""
    if field.turns[square] < 0:
        return f"{square}: no route {'ends here' if field.optimal else 'found'}", ""
    length = summary.subtitle(plan) if plan else counted(int(field.turns[square]), "turn")
    bound = unproven.bound(None if field.upper_bound is None else float(field.upper_bound[square]))
    return f"{square}: {percent(float(field.unhurt[square]))} unhurt", f"{length}\n{bound}".strip()
