"""The report's outline, which the page, the terminal and the JSON share."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.studies.report import sentences, suggestions
from sim.studies.report.findings import Findings

# Each section's studies, and what a caveat calls them.
# `sentences`, `suggestions` and `pictures` have a function named for each.
_OUTLINE = {
    "The party": {"party": "the party"},
    "Who can cross": {"crossings": "the crossings"},
    "What does the work": {"contributions": "contributions"},
    "Bypasses": {"bypasses": "bypasses"},
    "Chokepoints": {"chokepoints": "chokepoints", "unreached": "unreached parts"},
    "Skill": {"skill": "skill"},
    "One more guard": {"added_guard": "an added guard", "moved_guard": "a moved guard"},
}


class Section(NamedTuple):
    title: str
    studies: tuple[str, ...]
    sentences: list[str]
    caveats: list[str]
    suggestions: Sequence[str] = ()

    @property
    def lines(self) -> list[str]:
        return [*self.sentences, *self.suggestions, *self.caveats]


def sections(findings: Findings) -> list[Section]:
    return [
        Section(
            title,
            tuple(studies),
            [sentence for name in studies for sentence in getattr(sentences, name)(findings)],
            [caveat for name in studies for caveat in sentences.caveats(findings, name, studies[name])],
            [sentence for name in studies for sentence in getattr(suggestions, name)(findings)],
        )
        for title, studies in _OUTLINE.items()
        if "party" not in studies or findings.together
    ]
