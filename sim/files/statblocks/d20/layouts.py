"""Parting a text into creatures, and each creature into its labelled entries."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from sim.errors import BadInput
from sim.files.statblocks.d20.passage import Passage
from sim.files.statblocks.figures import MOST_CREATURES
from sim.files.statblocks.text import one_line
from sim.model.creatures import SIZES
from sim.model.values import LONGEST_NAME

LONGEST_ENTRY = 1500  # characters; what runs on past this is prose
LONGEST_HEADING = 600

_SIZE = f"({'|'.join(SIZES)})"
_TYPES = "aberration|animal|construct|deathless|dragon|elemental|fey|giant|humanoid|magical|monstrous|ooze|outsider"
_CASTERS = "adept|alchemist|bard|cleric|druid|inquisitor|magus|oracle|paladin|ranger|sorcerer|witch|wizard"
_SIZE_AND_TYPE = re.compile(rf"{_SIZE}(?:sized?)?(?={_TYPES}|plant|undead|vermin)")
_ALIGNMENT_AND_SIZE = re.compile(rf"(?:good|evil|neutral|[lnc][gne]|n){_SIZE}")
_CHALLENGE = re.compile(r"\(?cr(?:[0-9]|(?=xp))")
_HIT_POINTS = re.compile(r"[0-9]hp\)")


def _labels(**patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items()))


_ROWS = _labels(
    hp="hitdice(?=[0-9(])",
    speed="speed",
    ac="armou?rclass|ac(?=[0-9])",
    bab="base(?:attack|atk)/(?:grapple|grp)",
    full_attack="fullattack",
    special_attacks="specialattacks?",
    melee="attack",
    reach="space/reach",
    qualities="specialqualit(?:ies|i?y)",
    saves="saves",
    scores="abilities",
    skills="skills",
    feats="feats",
    gear="treasure|possessions",
    other="initiative(?=[-+0-9])|environment|organization|challengerating|alignment|advancement|leveladjustment",
)
_LINES = _labels(
    senses="init(?:iative)?(?=[-+]{0,2}[0-9])",
    aura="aura",
    ac="(?:ac|armou?rclass)(?=[0-9])",
    hp="(?:hp|hitpoints)(?=[0-9])",
    saves="(?=fort(?:itude)?[-+0-9])f",
    qualities="defensiveabilities|sq(?!uare)|specialqualities|immune|(?=dr[0-9])|(?=misschance)",
    speed="(?:speed|spd)(?=[0-9]|fly|swim|climb|burrow|none)",
    melee=r"melee(?!(?:touch)?\([0-9])",
    ranged=r"ranged(?!(?:touch)?\([0-9])",
    reach="reach(?=[0-9])",
    special_attacks="(?:specialattacks?|atkoptions|attackoptions|specialactions|offensiveabilities)",
    tactics="tactics|beforecombat|duringcombat|basestatistics",
    scores="(?:statistics|abilities|abilityscores)?(?=str[0-9]{0,3}[,;]?dex)s",
    bab=r"(?:baseatk|baseattack(?:bonus)?|bab)\.?(?=[-+0-9])",
    cmb="cmb",
    cmd="cmd",
    grapple="(?:grp|grapple)(?=[-+0-9])",
    feats="feats",
    skills="skills",
    gear="(?:combat|other)?gear|equipment|possessions|treasure",
    spells=f"(?:{_CASTERS})?(?:spelllikeabilities|(?:spells|extracts)(?:known|prepared))|psychicmagic",
    afterword="ecology|environment|organization|specialabilities|advancement",
    other="offen[sc]e|defen[sc]e(?=ac)|space(?=[0-9])|racialmodifiers?|languages?|weakness|traits|xp(?=[0-9])",
)
_REPEATED = {"melee": " or ", "ranged": " or ", "qualities": ";", "special_attacks": ";", "gear": ";"}


@dataclass
class Entries:
    """What a block says of one creature, by label. An entry that it lacks is empty."""

    name: str = ""
    size: str | None = None
    is_table: bool = False
    said: dict[str, Passage] = field(default_factory=dict)

    def __getitem__(self, label: str) -> Passage:
        return self.said.get(label) or Passage()


def creatures_in(text: Passage) -> list[Entries]:
    creatures: list[Entries] = []
    for layout in (_in_tables, _in_lines):
        for creature in layout(text):
            creatures.append(creature)
            if len(creatures) > MOST_CREATURES:
                raise BadInput(f"this is past the limit of {MOST_CREATURES} creatures; paste fewer")
    return creatures


def _found(labels: re.Pattern[str], text: Passage) -> list[re.Match[str]]:
    """The labels that are not words of prose: they have a capital, unless none has."""
    found, start = [], 0
    while match := labels.search(text.letters, start):
        start = match.start() + 1
        if text.starts_word(match.start()):
            found.append(match)
            start = max(start, match.end())
    if any(text.is_capital(each.start()) for each in found if each.lastgroup in ("speed", "saves")):
        return [each for each in found if text.is_capital(each.start()) or each[0].startswith("hp")]
    return [each for each in found if text.starts_entry(each.start()) or text.follows(":", each.end())]


def _in_tables(text: Passage) -> Iterator[Entries]:
    """The SRD's layout: a row for each label, and a column for each creature."""
    found = _found(_ROWS, text)
    has_colons = any(each.lastgroup == "ac" and text.follows(":", each.end()) for each in found)
    rows = [
        each
        for each in found
        if text.follows(":", each.end())
        or (text.starts_entry(each.start()) and (not has_colons or text.follows("\t", each.end())))
    ]
    ends = [each.start() for each in rows[1:]] + [len(text.letters)]
    firsts = [index for index, row in enumerate(rows) if row.lastgroup == "hp"]
    for first, last in pairwise([*firsts, len(rows)]):
        table: dict[str, str] = {}
        for row, end in zip(rows[first:last], ends[first:last], strict=True):
            table.setdefault(str(row.lastgroup), text.after(row, end))
        if "ac" not in table or not table.keys() & {"bab", "saves", "full_attack"}:
            continue
        count = max(len(_HIT_POINTS.findall(Passage(table["hp"][:LONGEST_ENTRY]).letters)), 1)
        cells = {label: _cells(row, count) for label, row in table.items()}
        if not cells["ac"] or not cells["hp"]:
            raise BadInput(
                f"this table has {count} creatures, and no tabs between its columns; copy it from a web page, or"
                " copy one column"
            )
        start = rows[first].start()
        prose = text[start : rows[last].start() if last < len(rows) else None]
        for column, (name, size, kind) in enumerate(_headings(text[max(start - LONGEST_HEADING, 0) : start], count)):
            said = {label: Passage(row[column][:LONGEST_ENTRY]) for label, row in cells.items() if row}
            yield Entries(name, size, is_table=True, said=said | {"heading": kind, "prose": prose})


def _cells(row: str, count: int) -> list[str]:
    """None, if it cannot be told whose each is."""
    if count == 1:
        return [row]
    cells = row.strip(" \n").removeprefix("\t").split("\t")
    cells = cells[:-1] if len(cells) > count and not cells[-1].strip() else cells
    return cells if len(cells) == count else []


def _headings(heading: Passage, count: int) -> list[tuple[str, str | None, Passage]]:
    """The name, the size and the line with the type, of each column."""
    sizes = list(_SIZE_AND_TYPE.finditer(heading.letters))[-count:]
    if len(sizes) < count:
        return [("", None, Passage())] * count
    above = re.sub(r"(?i)size\s*/\s*type\s*$", "", heading[: sizes[0].start()].text[-LONGEST_HEADING:]).rstrip()
    names = above.split("\t")[-count:]
    if count == 1 or above.count("\t") < count:
        names[0] = names[0].rpartition("\n")[2]
    if len(names) < count:
        names = [""] * count
    ends = [each.start() for each in sizes[1:]] + [len(heading.letters)]
    return [
        (_name(name), size[1], heading[size.start() : end]) for name, size, end in zip(names, sizes, ends, strict=True)
    ]


def _in_lines(text: Passage) -> Iterator[Entries]:
    """The layout of 3.5's later books, which Pathfinder kept."""
    labels = list(_in_place(_found(_LINES, text), text))
    ends = [each.start() for each in labels[1:]] + [len(text.letters)]
    firsts = [index for index, label in enumerate(labels) if label.lastgroup == "senses"]
    firsts = firsts or [index for index, label in enumerate(labels) if label.lastgroup == "ac"]
    taken = 0  # how much of the text is surely that of earlier creatures
    for first, last in pairwise([*firsts, len(labels)]):
        start = labels[first].start()
        if "hitdice" in text.letters[max(start - 200, 0) : start] and labels[first][0].startswith("initiative"):
            continue  # a row of a table
        entries = Entries(said=_entries(text, zip(labels[first:last], ends[first:last], strict=True)))
        if _is_of_these_games(entries):
            _read_heading(entries, text[max(start - LONGEST_HEADING, taken) : start], is_first=not taken)
            taken = next((each.end() for each in labels[first:last] if each.lastgroup == "bab"), start)
            entries.said["prose"] = text[start : ends[last - 1]]
            yield entries


def _in_place(labels: list[re.Match[str]], text: Passage) -> Iterator[re.Match[str]]:
    """Without those in the tactics, which quote other figures, and words that only look like labels."""
    in_tactics = in_statistics = False
    for label in labels:
        name, start = label.lastgroup, label.start()
        if name == "bab" or label[0].startswith(("statistics", "xp")):
            in_tactics = False
        if name in ("senses", "ac", "speed", "bab"):
            in_statistics = name == "bab"
        is_word = (
            (in_statistics and name in ("melee", "ranged", "aura", "tactics"))  # in the name of a feat
            or (label[0] == "sq" and text.is_capital(start) and not text.is_capital(start + 1))
            or (
                name == "aura"
                and text.letters[label.end() : label.end() + 1] == "n"
                and not text.starts_word(label.end())
            )
        )
        if not is_word and not in_tactics:
            in_tactics = name == "tactics"
            yield label


def _entries(text: Passage, lines: Iterable[tuple[re.Match[str], int]]) -> dict[str, Passage]:
    """The first entry with a label counts, since prose may repeat the label with another number."""
    said: dict[str, list[str]] = {}
    is_over = False
    for label, end in lines:
        name = str(label.lastgroup)
        is_over = is_over or (name == "afterword" and "bab" in said)
        if (name not in said or name in _REPEATED) and (not is_over or name == "gear"):
            start = label.start() if name in ("saves", "scores") else label.end()
            said.setdefault(name, []).append(text.part(start, end))
    return {name: Passage(_REPEATED.get(name, "").join(parts)[:LONGEST_ENTRY]) for name, parts in said.items()}


def _is_of_these_games(entries: Entries) -> bool:
    has_figures = sum(bool(entries[label]) for label in ("ac", "hp", "saves", "speed", "melee")) >= 2
    return has_figures and bool(
        entries["ac"].find("touch-?[0-9]") or entries["bab"] or (entries["senses"] and entries["saves"])
    )


def _read_heading(entries: Entries, heading: Passage, is_first: bool) -> None:
    """The name comes before the CR, or else above the line with the size."""
    challenges = [each for each in _CHALLENGE.finditer(heading.letters) if heading.starts_word(each.start())]
    start = challenges[-1].start() if challenges else 0
    sizes = list(_SIZE_AND_TYPE.finditer(heading.letters, start)) or [
        each for each in _ALIGNMENT_AND_SIZE.finditer(heading.letters, start) if heading.starts_word(each.start())
    ]
    entries.size = sizes[-1][1] if sizes else None
    entries.said["heading"] = heading[start:]
    if challenges:
        above = heading[:start].text
    else:
        above = heading[: sizes[-1].start(1)].text.rpartition("\n")[0] if sizes else heading.text
    lines = [line for line in above.splitlines() if any(map(str.isalpha, line))]
    if is_first and not challenges and len(lines) <= 4:
        del lines[1:]
    elif not challenges and lines and re.match(r"(?i)(?:fe)?male |.*[0-9]$", lines[-1]):
        lines.pop()  # its race and class
    if lines:
        entries.name = _name(lines[-1])


def _name(line: str) -> str:
    return one_line(str(Passage(line)), LONGEST_NAME)
