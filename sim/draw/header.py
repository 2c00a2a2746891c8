"""The words above a picture: what it is, and the odds."""

from typing import NamedTuple

from pygame import Surface

from sim.chance.percent import percent
from sim.draw.palette import BAD, GOLD, GOOD, MUTED, TEXT, Colour
from sim.draw.scene import Scene
from sim.draw.sketch import canvas, put
from sim.draw.text import label, sentence, wrapped
from sim.model.answers import Plan
from sim.model.scenario import Scenario
from sim.wording import counted


class Headline(NamedTuple):
    figure: str
    caption: str
    colour: Colour


def title_of(scenario: Scenario) -> str:
    return scenario.title or sentence(scenario.name.replace("_", " "))


def odds_colour(chance: float) -> Colour:
    return GOOD if chance >= 0.75 else GOLD if chance >= 0.4 else BAD


def headline(plan: Plan) -> Headline:
    doubt = "not proven best" if plan.upper_bound is None else f"no route beats {percent(plan.upper_bound)}"
    if not plan.reachable:
        return Headline("No route", "" if plan.optimal else f"found; {doubt}", BAD)
    return Headline(percent(plan.unhurt), "unhurt" if plan.optimal else f"unhurt; {doubt}", odds_colour(plan.unhurt))


def summary(plan: Plan) -> str:
    """The route's length and its worst outcomes, or why there is none."""
    if not plan.reachable:
        return plan.why_not
    facts = [counted(plan.turns, "turn"), f"{round(plan.distance, 1):g} {plan.scenario.ruleset.unit.short}"]
    risks = (("fall", plan.outcomes.get("fell")), ("downed", plan.outcomes.get("downed")))
    return " · ".join(facts + [f"{percent(chance)} {name}" for name, chance in risks if chance])


def _subtitle(scene: Scene) -> str:
    scenario = scene.scenario
    if scene.plan:
        return f"{scene.plan.mover} · {summary(scene.plan)}"
    if scene.heat:
        what = "best odds of arriving unhurt on each square" if scene.figure == "odds" else "turns to each square"
        within = f", within {counted(scenario.turns, 'turn')}" if scenario.turns else ""
        return f"{scene.heat.mover} · {what}{within}"
    return f"{scenario.board.width} × {scenario.board.height} squares"


def early_stop_warning(scene: Scene) -> str:
    """A warning if the heat map's search stopped before it had proven its routes best; otherwise empty."""
    field = scene.heat
    if field is None or field.upper_bound is None:
        return ""
    gap = percent(float((field.upper_bound - field.unhurt).max()))
    return f"The search stopped early: these are the best routes found, and none is beaten by more than {gap}."


def header(scene: Scene, width: int) -> Surface:
    figure, caption, colour = headline(scene.plan) if scene.plan else ("", "", TEXT)
    big, small = label(figure, 34, colour, True), label(caption, 13, MUTED)
    room = width - max(big.width, small.width) - 16
    lines = wrapped(f"{_subtitle(scene)}\n{early_stop_warning(scene)}", 14, room)[:5]
    surface = canvas(width, 40 + 19 * len(lines))
    surface.blit(label(title_of(scene.scenario), 24, TEXT, True, room))
    for place, line in enumerate(lines):
        surface.blit(label(line, 14, MUTED), (0, 35 + 19 * place))
    put(surface, big, topright=(width, -7))
    put(surface, small, topright=(width, 36))
    return surface
