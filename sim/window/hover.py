"""What the window says about the place under the mouse."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pygame import Surface

from sim.board.ground import Ground
from sim.board.square import Square
from sim.briefing.field import at_square, bound_at
from sim.briefing.turns import check_notes
from sim.draw.palette import BAD, EDGE, INK, MUTED, TEXT, Colour, odds_colour
from sim.draw.scaling import enlarged
from sim.draw.sketch import rounded_box
from sim.draw.text import label, wrapped
from sim.draw.tiles import describe
from sim.model.creatures import Foe
from sim.model.events import Stepped
from sim.model.hazards import hazard_of
from sim.play.encounter import Encounter
from sim.search.answers import Plan
from sim.window.state.gestures import click_opens_menu
from sim.window.state.window_state import WindowState
from sim.wording import counted, sentence

_CHECKS_WAIT = 0.008  # seconds that a frame waits for a route's checks, so that they seldom arrive a frame late
_WIDEST = 340


class Hover(NamedTuple):
    title: str
    text: str = ""
    colour: Colour = TEXT
    steps: Sequence[Stepped] | None = None  # a route to draw instead of the plan...
    plan: Plan | None = None  # ...and its checks, once they are known
    threatened: Sequence[Square] = ()


def over_square(state: WindowState, square: Square) -> Hover | None:
    who = state.creature_at(square)
    creature = who.within(state.scenario) if who else None
    if isinstance(creature, Foe):
        return _over_foe(state, creature)
    if creature:
        return Hover(creature.name, _what_a_click_does(state))
    ground = state.scenario.board[square]
    found = _route_to(state, square) if state.tab == "Routes" and ground.can_enter and not state.menu_about else None
    if not (ground.is_hazard or ground.elevation or ground.face or ground.ceiling or ground.is_wet):
        return found
    name, stakes = sentence(describe(ground)), hazard_words(state, ground)
    return found._replace(text=f"{found.text}\n{stakes or name}".strip()) if found else Hover(name, stakes)


def _what_a_click_does(state: WindowState) -> str:
    return f"Drag to move, click {'for what to do this turn' if click_opens_menu(state) else 'to edit'}."


def hazard_words(state: WindowState, ground: Ground) -> str:
    """What a hazard asks of the mover, in this game's numbers."""
    scene = state.answers.scene().result
    if not (ground.is_hazard and scene and scene.encounter):
        return ""
    rules = scene.encounter.rules
    risk = rules.risk_of(hazard_of(ground, rules.hazards))
    return sentence("; ".join((str(risk.check), *check_notes(risk.check))) if risk.check else risk.warning)


def _over_foe(state: WindowState, foe: Foe) -> Hover | None:
    scene = state.answers.scene().result
    if scene is None:
        return None
    squares = list(scene.threats[foe.name])
    checks = Encounter(state.scenario, scene.mover).checks_set_by(foe) if scene.mover else []
    lines = [f"{foe.size}, threatens {counted(len(set(squares) - set(foe.space)), 'square')}", *map(str, checks)]
    lines.append(_what_a_click_does(state))
    return Hover(foe.name, "\n".join(lines), BAD, threatened=squares)


def _route_to(state: WindowState, square: Square) -> Hover | None:
    field = state.field
    if field is None or state.mover is None:
        return None
    found = state.answers.proof(square).result if bound_at(field, square) is not None else None
    if found and (found.optimal or found.unhurt > field.unhurt[square]):
        words = at_square(field, square, found, searched=True)
        return Hover(*words, odds_colour(found.unhurt), found.steps, found) if found.reachable else Hover(*words, MUTED)
    route = field.route(square, checked=False)  # the preview does that, without holding up the frame
    if route is None:
        return Hover(*at_square(field, square), MUTED)
    job = state.answers.preview(field, square, route)
    job.done.wait(_CHECKS_WAIT * (state.scenario.foes_do == "hold"))  # with the foes' turns they take longer
    plan = job.result
    squares = [state.mover.at, *(step.square for step in route.entered)]
    steps = plan.steps if plan else [Stepped(1, *pair) for pair in pairwise(squares)]
    return Hover(*at_square(field, square, plan), odds_colour(field.unhurt[square]), steps, plan)


def card(title: str, text: str, colour: Colour = TEXT, widest: int = _WIDEST, scale: float = 1) -> Surface:
    lines = [label(title, 15, colour, True, widest)] + [label(line, 13) for line in wrapped(text, 13, widest)[:16]]
    lines = [enlarged(line, scale) for line in lines]
    size = max(line.width for line in lines) + 22, sum(line.height for line in lines) + 14
    surface, y = rounded_box(size, INK + "ee", 8, EDGE).copy(), 6
    for line in lines:
        surface.blit(line, (11, y))
        y += line.height
    return surface
