"""The report's outline, which the page, the terminal and the JSON share."""

from typing import NamedTuple

from sim.studies.report import sentences
from sim.studies.report.findings import Findings

_STUDIES = {
    "crossings": (sentences.crossings, "the crossings"),
    "bypasses": (sentences.bypasses, "bypasses"),
    "chokepoints": (sentences.chokepoints, "chokepoints"),
    "unreached": (sentences.unreached, "unreached parts"),
    "contributions": (sentences.contributions, "contributions"),
    "skill": (sentences.skill, "skill"),
    "added_guard": (sentences.added_guard, "an added guard"),
    "moved_guard": (sentences.moved_guard, "a moved guard"),
}
_OUTLINE = {
    "Who can cross": ("crossings",),
    "Bypasses": ("bypasses",),
    "Chokepoints": ("chokepoints", "unreached"),
    "What does the work": ("contributions",),
    "Skill": ("skill",),
    "One more guard": ("added_guard", "moved_guard"),
}


class Section(NamedTuple):
    title: str
    studies: tuple[str, ...]
    sentences: list[str]
    caveats: list[str]


def sections(findings: Findings) -> list[Section]:
    return [
        Section(
            title,
            studies,
            [sentence for name in studies for sentence in _STUDIES[name][0](findings)],
            [caveat for name in studies for caveat in sentences.caveats(findings.efforts[name], _STUDIES[name][1])],
        )
        for title, studies in _OUTLINE.items()
    ]
