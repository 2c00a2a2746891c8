"""The findings as one HTML page that needs no other file."""

from base64 import b64encode
from typing import NamedTuple

import jinja2

from sim.chance.estimate import mean
from sim.chance.percent import percent
from sim.draw import palette
from sim.studies.report import pictures, sentences
from sim.studies.report.contributions import Contribution
from sim.studies.report.findings import Findings
from sim.studies.report.sections import Section, sections

_MOST_ROWS = 40


class Bar(NamedTuple):
    """What taking one thing away does for one mover."""

    mover: str
    share: float  # of the greatest change in difficulty; below 0 if the crossing gets harder
    text: str


def html(findings: Findings, tuning: Section | None = None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda contents: b64encode(contents).decode()
    environment.globals.update(percent=percent, tenths=sentences.tenths, interval=sentences.interval, mean=mean)
    greatest = max((abs(each.eases(mover)) for each in findings.contributions for mover in each.before), default=0)
    listed = [each for each in findings.contributions if not each.is_idle or each.obstacle.kind == "foe"][:_MOST_ROWS]
    parts = [
        (section, [picture for study in section.studies for picture in getattr(pictures, study)(findings)])
        for section in sections(findings)
    ]
    return environment.get_template("page.html").render(
        scenario=findings.scenario,
        findings=findings,
        palette=palette,
        parts=parts,
        tuning=tuning,
        rows=[(each.obstacle, _bars(each, greatest or 1)) for each in listed],
        unlisted=len(findings.contributions) - len(listed),
    )


def _bars(found: Contribution, greatest: float) -> list[Bar]:
    return [
        Bar(mover, found.eases(mover) / greatest, " · ".join(changes))
        for mover in found.affected
        if (changes := sentences.changes(found.before[mover], found.after[mover]))
    ]
