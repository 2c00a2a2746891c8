"""Stat blocks of 3.5 and Pathfinder 1e, as text."""

import re

from sim.errors import BadInput
from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.d20.figures import stat_block
from sim.files.statblocks.d20.layouts import Entries, creatures_in
from sim.files.statblocks.d20.passage import Passage
from sim.files.statblocks.text import tidy

# Ruled lines, footnote marks, and a line end inside a number: not one before a page number or a threat range.
_NOISE = re.compile(r"[-_=]{4,}|†|(?<=[0-9])\n{1,2}(?=[0-9])(?![0-9]{2,4}$|1\n?[0-9]\n?-\n?2\n?0)", re.MULTILINE)


def read(text: str, rules: str | None) -> list[StatBlock]:
    """Every creature in the text; none if it is not of these games."""
    return [stat_block(entries, _game(entries, rules)) for entries in creatures_in(Passage(_NOISE.sub("", tidy(text))))]


def _game(entries: Entries, rules: str | None) -> str:
    skills = Passage(entries["senses"].text + entries["skills"].text)
    signs = (
        (entries["cmd"] or entries["cmb"], entries["grapple"] or entries.is_table),
        (skills.find("perception|acrobatics|stealth"), skills.find("listen|spot|tumble|movesilently")),
        (rules == "pf1", rules in ("srd35", "d20")),
    )
    for pathfinder, older in signs:
        if bool(pathfinder) != bool(older):
            return "pf1" if pathfinder else "srd35"
    raise BadInput("this stat block could be of 3.5 or of Pathfinder 1e; give the rules, srd35 or pf1")
