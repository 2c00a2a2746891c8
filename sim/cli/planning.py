"""The `turn`, `plan`, `odds` and `field` commands."""

from typing import Annotated

from cyclopts import Parameter

from sim.cli.options import After, Foes, Goal, Json, Mover, Prefer, Rolls, ScenarioName, Set, opened, read_rolls
from sim.errors import MISSED_EXPECTATION
from sim.wording import naming

Detail = Annotated[bool, Parameter(help="Also print the damage, every cost, and the routes of the alternatives.")]


def turn(
    scenario: ScenarioName,
    /,
    *,
    mover: Mover = None,
    goal: Goal = None,
    foes: Foes = None,
    set: Set = None,
    after: After = "",
    rolls: Rolls = "",
    detail: Annotated[bool, Parameter(help="Print every option in full, however long that is.")] = False,
    json: Json = False,
) -> None:
    """List what the mover can do in this turn, the best first."""
    import sim
    from sim.cli.console import print_json
    from sim.cli.menu import print_menu

    loaded = opened(scenario, mover, goal, foes, set, keep="one")
    with naming(scenario):
        menu = sim.turn(loaded, after=after, rolls=read_rolls(rolls))
    if json:
        print_json(menu.as_json())
    else:
        print_menu(menu, detail)


def plan(
    scenario: ScenarioName,
    /,
    *,
    prefer: Prefer = "best",
    mover: Mover = None,
    goal: Goal = None,
    foes: Foes = None,
    set: Set = None,
    after: After = "",
    rolls: Rolls = "",
    detail: Detail = False,
    json: Json = False,
) -> int:
    """Find the best way across, and say what to roll."""
    import sim
    from sim.cli.briefing import print_plans
    from sim.cli.console import print_json, warn

    loaded = opened(scenario, mover, goal, foes, set)
    with naming(scenario):
        movers = loaded.movers[:1] if after or rolls else loaded.movers
        advice = [sim.advise(loaded, each.name, prefer, after=after, rolls=read_rolls(rolls)) for each in movers]
    if json:
        print_json({"plans": [each.as_json() for each in advice]})
    else:
        print_plans(advice, detail)
    misses = [miss for each in advice for miss in each.misses]
    warn(f"{scenario}: expectation missed: {miss}" for miss in misses)
    return MISSED_EXPECTATION if misses else 0


def odds(
    scenario: ScenarioName,
    /,
    *,
    route: Annotated[str, Parameter(help='The squares entered, with / between turns: "C3 D3:tumble / E3".')],
    mover: Mover = None,
    goal: Goal = None,
    foes: Foes = None,
    set: Set = None,
    after: After = "",
    rolls: Rolls = "",
    detail: Detail = False,
    json: Json = False,
) -> None:
    """Give the exact odds of a route of your own."""
    import sim
    from sim.briefing.summary import first_try
    from sim.cli.briefing import print_plans
    from sim.cli.console import print_json
    from sim.search.advice import Advice

    loaded = opened(scenario, mover, goal, foes, set, keep="one")
    with naming(scenario):
        priced = sim.odds(loaded, route, after=after, rolls=read_rolls(rolls))
    if json:
        print_json({"plans": [priced.as_json()]})
    else:
        print_plans([Advice(first_try(priced))], detail)


def field(
    scenario: ScenarioName, /, *, mover: Mover = None, foes: Foes = None, set: Set = None, json: Json = False
) -> None:
    """Give the best odds to every square."""
    import sim
    from sim.cli.briefing import print_field
    from sim.cli.console import print_json
    from sim.play.surroundings import threatened_squares

    loaded = opened(scenario, mover, foes=foes, settings=set)
    with naming(scenario):
        fields = [sim.field(loaded, each.name) for each in loaded.movers]
    if json:
        squares = {
            foe: [str(square) for square in threatened] for foe, threatened in threatened_squares(loaded).items()
        }
        print_json({"fields": [each.as_json() for each in fields], "threats": squares})
    else:
        for each in fields:
            print_field(each)
