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
    str | None,
    Parameter(
        help='In place of the mover\'s own: K3, "K3 K4", "attack Ogre", "flank Ogre", "reach Jozan",'
        ' "reach Jozan and act" or away.'
    ),
]
Set = Annotated[
    list[str] | None,
    Parameter(help="Change a key for this run: Ogre.at=J3, hp=7, turns=1. May be repeated."),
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
    source: str,
    mover: str | None = None,
    goal: str | None = None,
    foes: Foes = None,
    settings: list[str] | None = None,
    vary: list[str] | None = None,
    drawn_to: Path | None = None,
    keep: Literal["chosen", "one", "party"] = "chosen",
) -> "Scenario":
    """The scenario as the options change it. If it is only to be drawn, any map will do.

    Of its movers it will `keep` the "chosen" one or else all, that "one" or else the first, or the whole "party".
    """
    from sim.cli.console import explain_compiling, warn
    from sim.files.scenario import open_file, open_scenario
    from sim.studies.batch.sweep import Sweep
    from sim.studies.changes import Changes, changed

    sweep = Sweep.parse(vary or [], settings or [])
    if len(sweep) > 1:
        raise BadInput("--vary: a picture shows one row; give each key one value, as in acrobatics=5")
    found = open_file(source) if drawn_to else open_scenario(source)
    if drawn_to:
        found.check_output(drawn_to)
    warn(found.notes)
    explain_compiling()
    scenario = found.scenario.with_foes(foes)
    with naming(source):
        mover = scenario.mover(mover).name if mover or vary or keep == "one" else None
        aim: Changes = {"goal": goal} if goal else {}
        options = {"--set": sweep.fixed, "--vary": next(iter(sweep)), "--goal": aim}
        scenario = changed(scenario, mover, options)
        return scenario.alone(mover) if mover and keep != "party" else scenario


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
