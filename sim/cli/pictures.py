"""The `show` and `render` commands."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from sim.cli.options import Foes, Force, Goal, Mover, Output, Prefer, Set, opened
from sim.errors import BadInput
from sim.wording import naming

if TYPE_CHECKING:
    from sim.model.scenario import Scenario
    from sim.search.answers import Plan

Source = Annotated[str, Parameter(help="A scenario or any map: a file, or the name of a bundled one.")]
Seed = Annotated[int | None, Parameter(help="The same seed rolls the same attempt.")]
Vary = Annotated[list[str] | None, Parameter(help="A value of a batch's row: acrobatics=5. May be repeated.")]


def show(
    scenario: Source = "ice_bridge",
    /,
    *,
    prefer: Prefer = "best",
    mover: Mover = None,
    set: Set = None,
    vary: Vary = None,
    seed: Seed = None,
    foes: Foes = None,
) -> None:
    """Open the window, to play or to design."""
    from sim.window.app import show

    edited = opened(scenario, mover, None, foes, set, vary, keep="party") if set or vary or foes else None
    show(scenario, mover=mover, seed=seed, prefer=prefer, edited=edited)


def render(
    scenario: Source,
    /,
    *,
    output: Annotated[Output, Parameter(help="A .png of the plan, or a .gif of one rolled crossing.")],
    party: Annotated[bool, Parameter(help="Roll one crossing by all the movers together.")] = False,
    field: Annotated[bool, Parameter(help="Draw the best odds to every square.")] = False,
    route: Annotated[str | None, Parameter(help="Draw this route instead of the planned one.")] = None,
    prefer: Prefer = "best",
    mover: Mover = None,
    goal: Goal = None,
    set: Set = None,
    vary: Vary = None,
    seed: Seed = 0,
    foes: Foes = None,
    width: Annotated[int | None, Parameter(help="In pixels.", validator=validators.Number(gte=100, lte=8000))] = None,
    force: Force = False,
) -> None:
    """Draw the plan or an attempt to a file, with no display."""
    from sim.cli.console import say
    from sim.files.destination import check_replaceable, kind_of, write_result

    kind = kind_of(output, ("png", "gif"))
    if field and kind == "gif":
        raise BadInput(f"{output}: --field draws a .png")
    if party and (field or route is not None or prefer != "best"):
        raise BadInput("--party: each mover follows its best plan; leave out --field, --route and --prefer")
    loaded = opened(scenario, mover, goal, foes, set, vary, drawn_to=output, keep="party" if party else "chosen")
    check_replaceable(output, "render", force)
    with naming(scenario):
        if party:
            picture = _party(loaded, kind, seed or 0, width)
        elif kind == "png":
            picture = _still(loaded, route, prefer, field, width)
        else:
            picture = _attempt(loaded, route, prefer, seed or 0, width)
    write_result(output, picture, "render", force)
    say(f"Wrote {output}.")


def _plan(scenario: "Scenario", route: str | None, prefer: Prefer) -> "Plan":
    import sim
    from sim.briefing.summary import first_try

    return sim.plan(scenario, prefer=prefer) if route is None else first_try(sim.odds(scenario, route))


def _still(scenario: "Scenario", route: str | None, prefer: Prefer, field: bool, width: int | None) -> bytes:
    import sim
    from sim.draw.picture import png

    if field:
        return png(sim.field(scenario), plan=None if route is None else _plan(scenario, route, prefer), width=width)
    return png(_plan(scenario, route, prefer) if scenario.movers or route else scenario, width=width)


def _party(scenario: "Scenario", kind: str, seed: int, width: int | None) -> bytes:
    from sim.draw.party import PartyAnimation
    from sim.draw.picture import party_gif, party_png
    from sim.studies.party import PartyCrossing

    crossing = PartyAnimation(scenario, PartyCrossing(scenario).roll(seed, keep=True))
    return (party_png if kind == "png" else party_gif)(crossing, seed, width)


def _attempt(scenario: "Scenario", route: str | None, prefer: Prefer, seed: int, width: int | None) -> bytes:
    from sim.draw.picture import gif
    from sim.studies.trials import as_rolled, trial

    plan = _plan(scenario, route, prefer)
    if plan.route is None:
        return gif(plan, [], width=width)  # an unreachable goal is an answer too: the picture says why
    return gif(as_rolled(plan), trial(plan)(seed)[0], width=width)
