"""A plan's briefing, laid out in a tab."""

import numpy as np
from pygame import Rect

from sim.briefing.lines import Line, Tone
from sim.briefing.plan import BY_TURNS, DAMAGE, DANGER, ROUTE, Briefing
from sim.briefing.turns import NO_RISKS, Risk, Turn
from sim.chance.percent import percent
from sim.draw.palette import BAD, GOLD, GOOD, MUTED, RAISED, TEXT, Colour
from sim.draw.text import label, tag
from sim.draw.trail import check_colour
from sim.search.answers import Plan
from sim.window.panel import Panel
from sim.wording import sentence

_LONGEST_MOVE = 24  # characters that fit in a heading
COLOURS: dict[Tone, Colour] = {"plain": TEXT, "good": GOOD, "warning": GOLD, "bad": BAD, "muted": MUTED}
_LONGEST_TEXT = 2000  # characters
_SHOWN_ABOVE = (DANGER, BY_TURNS)  # beside the odds, or in the list of routes
_MOST_RISKS = 30
_MOST_COLUMNS = 30
_NAMES, _FIGURES = 104, 56  # widths, either side of a bar


def lay_out(panel: Panel, plan: Plan, briefing: Briefing, with_route: bool = True) -> None:
    """The turns come first, since they are what a player acts on."""
    _turns(panel, briefing.turns)
    for line in (*briefing.lead, *briefing.closing):
        if line.label == DAMAGE and line.chart:
            _damage(panel, plan, line.chart.title)
        elif line.label not in _SHOWN_ABOVE and (with_route or line.label != ROUTE):
            _line(panel, line)


def _line(panel: Panel, line: Line) -> None:
    panel.heading(line.chart.title if line.chart else line.label)
    if line.chart:
        for each in line.chart.bars:
            bar(panel, each.name, each.length, each.figure, COLOURS[each.tone])
    else:
        panel.text(line.text[:_LONGEST_TEXT], COLOURS[line.tone])
    for note in line.notes:
        panel.text(note[:_LONGEST_TEXT])


def _turns(panel: Panel, turns: list[Turn]) -> None:
    room = _MOST_RISKS
    for turn in turns:
        if room > 0:
            fits = len(turn.move) <= _LONGEST_MOVE
            panel.heading(f"{turn.heading}: {turn.move}" if fits else turn.heading)
            if not fits:
                panel.text(f"{sentence(turn.move)}.", TEXT)
            risks = turn.risks[:room]
            # The foes move before they attack the mover on its last square.
            own = max(
                (place for place, risk in enumerate(risks, 1) if risk.check or risk.square != turn.end), default=0
            )
            for risk in risks[:own]:
                _risk(panel, risk)
            if turn.foes:
                panel.text(f"Then {turn.foes}.", TEXT)
            for risk in risks[own:]:
                _risk(panel, risk)
        room -= len(turn.risks) or 1
    if turns and not any(turn.risks for turn in turns):
        panel.text(f"{sentence(NO_RISKS)}.")
    if room < 0:
        panel.text(f"and {-room} more")


def _risk(panel: Panel, risk: Risk) -> None:
    if not (check := risk.check):
        panel.text(f"{risk.square}: {risk.text}", BAD)
        return
    row = panel.row(22, 0)
    badge = panel.show(tag(check.target, 11, check_colour(check.kind)), midleft=row.midleft)
    odds = panel.show(label(percent(float(check.odds)), 13, TEXT, True), midright=row.midright)
    panel.show(label(check.title, 13, TEXT, width=odds.left - badge.right - 12), midleft=(badge.right + 6, row.centery))
    working = f" · {check.working}" * (check.working != str(check.dc) and not check.opposed)
    panel.text("\n".join((f"{risk.square} · {check.ask}{working}", *map(sentence, risk.notes))), size=12)


def bar(panel: Panel, name: str, share: float, figure: str, colour: Colour, row: Rect | None = None) -> None:
    row = row or panel.row(20, 1)
    track = Rect(row.left + _NAMES, row.centery - 4, row.width - _NAMES - _FIGURES, 8)
    panel.show(label(name, 13, TEXT, width=_NAMES - 6), midleft=row.midleft)
    panel.block(track, RAISED, 4)
    panel.block(Rect(track.topleft, (max(3 * (share > 0), round(track.width * share)), 8)), colour, 4)
    panel.show(label(figure, 13, TEXT, True), midright=row.midright)


def _damage(panel: Panel, plan: Plan, title: str) -> None:
    """The chance of each amount above none. The last column holds the long tail."""
    chances = np.array(plan.damage[1:])
    top = int(np.searchsorted(chances.cumsum(), 0.995 * chances.sum())) + 1
    step = -(-top // _MOST_COLUMNS)
    columns = np.bincount(np.minimum(np.arange(len(chances)), top - 1) // step, chances)
    downed_at = plan.scenario.alone(plan.mover).mover().downed_at
    panel.heading(title)
    any_damage = float(chances.sum())
    bar(panel, "any damage", any_damage, percent(any_damage), GOLD)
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
