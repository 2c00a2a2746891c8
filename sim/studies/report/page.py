"""The findings as one HTML page that needs no other file."""

from base64 import b64encode
from typing import NamedTuple

import jinja2

from sim.chance.percent import percent
from sim.draw import palette
from sim.studies.report import pictures
from sim.studies.report.contributions import Contribution
from sim.studies.report.findings import Findings
from sim.studies.report.sections import sections
from sim.studies.report.time_budget import SafestRoute

_MOST_ROWS = 40


class Bar(NamedTuple):
    """What taking one thing away does for one mover."""

    mover: str
    before: float
    gain: float
    text: str


def html(findings: Findings) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda contents: b64encode(contents).decode()
    listed = [each for each in findings.contributions if not each.is_idle or each.obstacle.kind == "foe"][:_MOST_ROWS]
    parts = [
        (section, [picture for study in section.studies for picture in getattr(pictures, study)(findings)])
        for section in sections(findings)
    ]
    return environment.get_template("page.html").render(
        scenario=findings.scenario,
        foes_chase=findings.foes_chase,
        palette=palette,
        parts=parts,
        rows=[(each.obstacle, _bars(each, findings.scenario.ruleset.unit.short)) for each in listed],
        unlisted=len(findings.contributions) - len(listed),
    )


def _bars(found: Contribution, unit: str) -> list[Bar]:
    bars = []
    for mover, before in found.before.items():
        after = found.after[mover]
        if gain := found.gain(mover):
            bars.append(Bar(mover, before.unhurt, gain, f"{percent(before.unhurt)} → {percent(after.unhurt)}"))
        elif found.delays(mover):
            bars.append(Bar(mover, before.unhurt, 0, f"same odds; {_delay(before, after, unit)}"))
    return bars


def _delay(before: SafestRoute, after: SafestRoute, unit: str) -> str:
    if before.route is None or after.route is None:
        return "a way opens" if after.route else "the way closes"
    figures = ((before.turns, after.turns, "turns"), (before.distance, after.distance, unit))
    return ", ".join(f"{old:g} → {new:g} {name}" for old, new, name in figures if old != new)
