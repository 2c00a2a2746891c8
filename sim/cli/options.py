"""The options that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from cyclopts import Parameter

from sim.errors import BadInput
from sim.wording import naming

if TYPE_CHECKING:
    from sim.model.scenario import Scenario
    from sim.model.values import Record

AnyRecord = TypeVar("AnyRecord", bound="Record")

ScenarioName = Annotated[str, Parameter(help="A scenario file, or the name of a bundled one.")]
Mover = Annotated[str | None, Parameter(help="The mover's name.")]
Goal = Annotated[
    str | None, Parameter(help='In place of the mover\'s own: K3, "K3 K4", "attack Ogre" or "flank Ogre".')
]
Prefer = Annotated[
    Literal["best", "safest", "survive", "fastest", "no-rolls"],
    Parameter(
        help="The best strategy, second tries included; the route with the best odds of no damage at the first try;"
        " the least chance of a fall or of being downed; the fewest turns; no risk."
    ),
]
Foes = Annotated[
    Literal["chase", "hold"] | None,
    Parameter(help="In place of the scenario's own: the foes take their turns, or all hold their places."),
]
After = Annotated[str, Parameter(help='The steps already made, as in "B3 C3:tumble". End with / if the turn is over.')]
Rolls = Annotated[
    str,
    Parameter(help="The dice that fell on those steps, in order, as in 4,17,6. Damage is the dice alone, added up."),
]
Json = Annotated[bool, Parameter(help="Print JSON and nothing else.")]
Force = Annotated[bool, Parameter(help="Replace the output even if this command did not write it.")]
_OUTPUT = Parameter(name=["--output", "-o"])
Output = Annotated[Path, _OUTPUT]
OptionalOutput = Annotated[Path | None, _OUTPUT]


def opened(
    source: str, mover: str | None = None, goal: str | None = None, foes: Foes = None, drawn_to: Path | None = None
) -> "Scenario":
    """The scenario, narrowed to the chosen mover and goal. If it is only to be drawn, any map will do."""
    from dataclasses import replace

    from sim.cli.console import explain_compiling, warn
    from sim.files.scenario import open_file, open_scenario
    from sim.model.creatures import typed_goal

    found = open_file(source) if drawn_to else open_scenario(source)
    if drawn_to:
        found.check_output(drawn_to)
    warn(found.notes)
    explain_compiling()
    scenario = found.scenario.with_foes(foes)
    with naming(source):
        scenario = scenario.alone(mover) if mover else scenario
        if goal:
            parsed = typed_goal(goal)
            if isinstance(parsed, dict):
                finders = {"attack": scenario.foe, "flank": scenario.foe, "reach": scenario.friend}
                parsed |= {verb: find(parsed[verb]).name for verb, find in finders.items() if verb in parsed}
            movers = (scenario.with_mover(each.name, goal=parsed).mover() for each in scenario.movers)
            scenario = replace(scenario, movers=tuple(movers), expectations=())
    return scenario


def validated_options(model: type[AnyRecord], values: dict[str, Any], dashes: str = "--") -> AnyRecord:
    """A mistake is named by its option, as it was typed."""
    from sim.model.validation import InvalidKeys, validated

    try:
        return validated(model, values)
    except InvalidKeys as error:
        lines = []
        for place, cause, _ in error.mistakes:
            name = "".join(map(str, place[:1]))
            lines.append(f"{dashes}{name.replace('_', '-') if dashes else name}: {cause}" if name else cause)
        raise BadInput("\n".join(lines)) from None


def read_rolls(text: str) -> list[int]:
    """
    >>> read_rolls("4, 17 6")
    [4, 17, 6]
    """
    from sim.chance.die import read_roll

    with naming("--rolls"):
        return [read_roll(roll) for roll in re.findall(r"[^\s,;]+", text)]
