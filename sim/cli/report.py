"""The `report` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sim.cli.options import Foes, Force, Json, Mover, OptionalOutput, ScenarioName, Set, opened
from sim.errors import BadInput
from sim.wording import naming

if TYPE_CHECKING:
    from sim.model.scenario import Scenario
    from sim.studies.tuning import Tuning

SECONDS, SECONDS_TO_TUNE = 10, 30


def report(
    scenario: ScenarioName,
    /,
    *,
    output: OptionalOutput = None,
    mover: Mover = None,
    foes: Foes = None,
    set: Set = None,
    target: str | None = None,
    write: Path | None = None,
    seconds: float | None = None,
    json: Json = False,
    force: Force = False,
) -> None:
    """Find out whether a map works: bypasses, chokepoints, what each foe adds, and where a guard would do most.

    Parameters
    ----------
    output
        The .html page to write. Without it, the findings are only printed.
    target
        A range such as 60..80: find the smallest change that brings the chance of all getting through into it.
    write
        The .toml file for the scenario with that change.
    seconds
        About how long to search: 10, or 30 with --target. On a large map, the report says which studies this cut short.
    """
    from sim.cli.console import print_json, say
    from sim.files.destination import check_replaceable, kind_of, write_result
    from sim.studies.report.findings import study
    from sim.studies.report.sections import Section, sections
    from sim.studies.tuning import Target, tune

    seconds = seconds if seconds is not None else SECONDS if target is None else SECONDS_TO_TUNE
    if not 0 < seconds < float("inf"):
        raise BadInput(f"--seconds {seconds:g}: give a time over 0")
    if output:
        kind_of(output, ("html", "htm"))
        check_replaceable(output, "report", force)
    with naming(f"--target {target}"):
        wanted = None if target is None else Target.parse(target)
    if write and not wanted:
        raise BadInput("--write is for a tuned scenario; name a range too, as in --target 60..80")
    party = opened(scenario, mover, foes=foes, settings=set, keep="party")
    if write:
        _check_writable(party, scenario, write, force)
    with naming(scenario):
        findings = study(party.alone(mover) if mover else party, seconds / 3 if wanted else seconds)
        tuning = wanted and tune(party, wanted, seconds * 2 / 3, mover)
    tuned = Section("Tuning", (), list(tuning.sentences()), list(tuning.caveats())) if tuning else None
    if output:
        from sim.studies.report.page import html

        write_result(output, html(findings, tuned).encode(errors="replace"), "report", force)
    by_title = {section.title: section.lines for section in (*sections(findings), tuned) if section}
    written = _write(tuning, scenario, write, force) if tuning and write else None
    if json:
        more = {"tuning": tuning.as_json() | {"written": written and str(written)}} if tuning else {}
        print_json({"findings": [line for lines in by_title.values() for line in lines], **findings.as_json(), **more})
        return
    for title, lines in by_title.items():
        say(title, *(f"  {line}" for line in lines))
    say("", f"Wrote {output}." if output else "For the pictures, add -o FILE.html.")
    if write:
        say(f"Wrote {write}." if written else f"{write} was not written, since no change reaches the target.")


def _check_writable(scenario: "Scenario", origin: str, path: Path, force: bool) -> None:
    from sim.files.destination import check_vacant, kind_of
    from sim.files.saving import why_not_over
    from sim.files.scenario import open_scenario

    kind_of(path, ("toml",))
    open_scenario(origin).check_output(path)
    if reason := why_not_over(scenario, path):
        raise BadInput(f"{path}: {reason}")
    check_vacant(path, force)


def _write(tuning: "Tuning", origin: str, path: Path, force: bool) -> Path | None:
    from sim.cli.console import warn
    from sim.files.destination import check_vacant
    from sim.files.saving import save
    from sim.files.scenario import load

    if not tuning.in_range:
        return None
    expectations = load(origin).expectations  # which --set and --foes set aside
    check_vacant(path, force)
    save(replace(tuning.scenario, expectations=expectations), path, origin)
    if expectations and tuning.change:
        warn([f"{path} keeps its [[expect]], which may no longer hold; `tumblegrid batch` checks that."])
    return path
