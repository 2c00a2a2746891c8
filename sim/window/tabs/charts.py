"""Small charts of a plan's figures."""

from collections.abc import Mapping

import numpy as np
from pygame import Rect

from sim.chance.percent import percent
from sim.draw.palette import BAD, GOLD, GOOD, MUTED, RAISED, TEXT, Colour
from sim.draw.text import label
from sim.model.answers import Plan
from sim.window.panel import Panel

_MOST_COLUMNS = 30
_NAMES, _FIGURES = 104, 56  # widths, either side of a bar


def bar(panel: Panel, name: str, share: float, figure: str, colour: Colour, row: Rect | None = None) -> None:
    row = row or panel.row(20, 1)
    track = Rect(row.left + _NAMES, row.centery - 4, row.width - _NAMES - _FIGURES, 8)
    panel.show(label(name, 13, TEXT, width=_NAMES - 6), midleft=row.midleft)
    panel.block(track, RAISED, 4)
    panel.block(Rect(track.topleft, (max(3 * (share > 0), round(track.width * share)), 8)), colour, 4)
    panel.show(label(figure, 13, TEXT, True), midright=row.midright)


def outcomes(panel: Panel, plan: Plan) -> None:
    hurt = plan.outcomes.get("arrived", 0) - plan.unhurt
    bar(panel, "arrives unhurt", plan.unhurt, percent(plan.unhurt), GOOD)
    if hurt > 1e-12:
        bar(panel, "arrives hurt", hurt, percent(hurt), GOLD)
    for outcome, chance in plan.outcomes.items():
        if chance and outcome != "arrived":
            bar(panel, outcome, chance, percent(chance), BAD if outcome in ("fell", "downed") else MUTED)


def gains(panel: Panel, by_name: Mapping[str, float]) -> None:
    most = max(by_name.values())
    for name, gain in by_name.items():
        bar(panel, name, gain / most, f"+{percent(gain)}", GOLD)


def damage(panel: Panel, plan: Plan) -> None:
    """The chance of each amount above none. The last column holds the long tail."""
    chances = np.array(plan.damage[1:])
    top = int(np.searchsorted(chances.cumsum(), 0.995 * chances.sum())) + 1
    step = -(-top // _MOST_COLUMNS)
    columns = np.bincount(np.minimum(np.arange(len(chances)), top - 1) // step, chances)
    downed_at = plan.scenario.mover(plan.mover).downed_at
    panel.pair(f"any damage: {percent(float(chances.sum()))}", f"{plan.expected_damage:.1f} on average")
    area = panel.row(46, 1)
    width = area.width / len(columns)
    for place, chance in enumerate(columns):
        height = max(1, round(area.height * chance / columns.max()))
        deadly = downed_at is not None and place * step + 1 >= downed_at
        column = Rect(area.left + place * width, area.bottom - height, max(1, width - 2), height)
        panel.block(column, RAISED if not chance else BAD if deadly else GOLD)
    axis = panel.row(16)
    panel.show(label("1", 11, MUTED), midleft=axis.midleft)
    panel.show(label(f"{top}{'+' * (top < len(chances))}", 11, MUTED), midright=axis.midright)
    if downed_at is not None and downed_at <= top:
        x = area.left + -((1 - downed_at) // step) * width
        panel.block(Rect(x - 1, area.top, 1, area.height + 3), TEXT)
        words = label(f"{downed_at} downs", 11, TEXT)
        panel.show(words, midtop=(min(max(x, axis.left + 44), axis.right - 56), axis.top))
