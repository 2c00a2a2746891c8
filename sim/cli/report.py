"""The `report` command."""

from sim.cli.options import Foes, Force, Json, Mover, OptionalOutput, ScenarioName, Set, opened
from sim.errors import BadInput
from sim.wording import naming


def report(
    scenario: ScenarioName,
    /,
    *,
    output: OptionalOutput = None,
    mover: Mover = None,
    foes: Foes = None,
    set: Set = None,
    seconds: float = 30,
    json: Json = False,
    force: Force = False,
) -> None:
    """Find out whether a map works: bypasses, chokepoints, what each foe adds, and where a guard would do most.

    Parameters
    ----------
    output
        The .html page to write. Without it, the findings are only printed.
    seconds
        About how long to search. On a large map, the report says which studies this cut short.
    """
    from sim.cli.console import print_json, say
    from sim.files.destination import check_replaceable, kind_of, write_result
    from sim.studies.report.findings import study
    from sim.studies.report.sections import sections

    if not 0 < seconds < float("inf"):
        raise BadInput(f"--seconds {seconds:g}: give a time over 0")
    if output:
        kind_of(output, ("html", "htm"))
        check_replaceable(output, "report", force)
    loaded = opened(scenario, mover, foes=foes, settings=set)
    with naming(scenario):
        findings = study(loaded, seconds)
    if output:
        from sim.studies.report.page import html

        write_result(output, html(findings).encode(errors="replace"), "report", force)
    by_title = {section.title: section.sentences + section.caveats for section in sections(findings)}
    if json:
        print_json({"findings": [line for lines in by_title.values() for line in lines], **findings.as_json()})
        return
    for title, lines in by_title.items():
        say(title, *(f"  {line}" for line in lines))
    say("", f"Wrote {output}." if output else "For the pictures, add -o FILE.html.")
