"""The report's outline, which the page, the terminal and the JSON share."""

from typing import NamedTuple

from sim.studies.report import sentences
from sim.studies.report.findings import Findings

# Each section's studies, and what a caveat calls them. `sentences` and `pictures` have a function named for each.
_OUTLINE = {
    "Who can cross": {"crossings": "the crossings"},
    "Bypasses": {"bypasses": "bypasses"},
    "Chokepoints": {"chokepoints": "chokepoints", "unreached": "unreached parts"},
    "What does the work": {"contributions": "contributions"},
    "Skill": {"skill": "skill"},
    "One more guard": {"added_guard": "an added guard", "moved_guard": "a moved guard"},
}


class Section(NamedTuple):
    title: str
    studies: tuple[str, ...]
    sentences: list[str]
    caveats: list[str]


def sections(findings: Findings) -> list[Section]:
    """Each heading says if it is of foes that hold, since a reader may skip to it."""
    held = ", if foes held" * findings.foes_chase
    return [
        Section(
            title + held * ("crossings" not in studies),
            tuple(studies),
            [sentence for name in studies for sentence in getattr(sentences, name)(findings)],
            [caveat for name in studies for caveat in sentences.caveats(findings.budgets[name], studies[name])],
        )
        for title, studies in _OUTLINE.items()
    ]
