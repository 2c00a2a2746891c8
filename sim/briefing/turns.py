"""What has happened on a route and what is still to come, in the order of play."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from sim.briefing.lines import Line
from sim.model.check import Check
from sim.model.events import Attacked, Checked, Damaged, Ended, Event, Stepped, TurnBegan
from sim.search.answers import Exposure, Plan

NO_RISKS = "No rolls, and no attacks."


class Risk(NamedTuple):
    """A roll to make or, with no `check`, harm that is risked whatever the player rolls."""

    square: str
    text: str
    notes: tuple[str, ...] = ()
    check: Check | None = None


def risks_by_turn(plan: Plan) -> dict[str, list[Risk]]:
    """Under each turn's heading. A turn that risks nothing is left out."""
    turns: dict[str, list[Risk]] = {}
    for risk, repeats in groupby(plan.risks):
        listed, times = turns.setdefault(f"Turn {risk.turn}", []), len(list(repeats))
        if isinstance(risk, Exposure):
            listed.append(Risk(str(risk.square), f"{times} × {risk.warning}" if times > 1 else risk.warning))
        else:
            listed += [Risk(str(risk.square), str(risk), check_notes(risk), risk)] * times
    return turns


def check_notes(check: Check) -> tuple[str, ...]:
    where = [f"roll it at {check.rolled_at}, where it is easier, and hold it"] if check.rolled_at else []
    failure = [f"on a failure: {check.failure}"] if check.failure and check.odds < 1 else []
    return *where, *failure


def so_far(events: Iterable[Event]) -> list[Line]:
    """The dice and what came of them. The steps are left to the map."""
    told = (event for event in events if not isinstance(event, Stepped | TurnBegan))
    return [Line("So far", str(event), "bad" if _went_badly(event) else "muted") for event in told]


def _went_badly(event: Event) -> bool:
    if isinstance(event, Checked):
        return not event.passed
    return event.result != "miss" if isinstance(event, Attacked) else isinstance(event, Damaged | Ended)


def way_on(plan: Plan, begun: bool) -> str:
    """The route, for a player who is following it at the table."""
    way = str(plan.route)
    way = f"end this turn, then {way[1:].strip()}" if way.startswith("/") else way
    return f"{'The best way on' if begun else 'The route'}: {way}"
