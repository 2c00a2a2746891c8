"""Reading a line of attacks, such as `bite +8 (1d8+5 plus grab), 2 claws +8 (1d6+5) or club +9/+4 (1d8+7)`."""

import re
from dataclasses import dataclass, field
from typing import Any

from sim.files.statblocks.d20.passage import Passage

MOST_WEAPONS = 13  # already more attacks than a foe may have

_BRACKETS = r"\((?P<inside>(?:[^()]|\([^()]{0,80}\)){0,200})\)(?P<late>/x[2-5])?"
_KIND = "(?:melee|ranged|incorporeal|touch|attack|each)"
_ATTACK = re.compile(
    rf"(?P<bonuses>[-+][0-9]{{1,3}}(?:/[-+]?[0-9]{{1,3}}){{0,11}})(?={_KIND}|\()(?P<kind>{_KIND}{{0,3}})(?:,?{_BRACKETS})?"
)
_JOINT = re.compile(r"[,;.]{0,3}(?:(?P<or>or(?!cdouble|cskull|nate))|and|plus)?")
_UNREAD = re.compile(r"\([0-9]{1,3}d[0-9]|[a-z][-+][0-9]{1,3}(?:or|and|,)|[0-9]\?")
_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "eight": 8}
_COUNT = re.compile(rf"[0-9]{{1,3}}(?:d[0-9])?|(?:{'|'.join(_NUMBERS)})(?!bladed|handed|weapon|section)")
_DICE = r"(?:[0-9]{1,3}d[0-9]{1,3}|[0-9]{1,3})(?:[-+](?:[0-9]{1,3}d[0-9]{1,3}|[0-9]{1,3})){0,4}(?![0-9?])"
_HURTS = "(?:acid|cold|electricity|electrical|fire|sonic|force|negative|positive|energy|nonlethal|vicious|bludgeoning"
_HURTS += "|piercing|slashing|pointsof|damage|[bps](?![a-z])){0,4}"
_DAMAGE = re.compile(rf"(?P<dice>{_DICE}){_HURTS}(?=$|[,;/(]|plus|and)")
_MORE_DICE = re.compile(r"\+([0-9]{1,3}d[0-9]{1,3})")  # Hero Lab writes a flaming sword as 1d8+4+1d6 fire
_CRITICAL = re.compile(r"[/, ]{1,2}(?P<range>1[0-9])-20|[/, ]{0,2}x(?P<times>[2-6])|/20|/(?P<bare>[2-5])(?![0-9d])")
_RIDERS = re.compile(r"\([^()]{0,80}\)|(?P<joint>plus|and|[,;/])")
# With no mark before it, a threat range that begins a line would be taken for more of the damage.
_WRAPPED_RANGE = re.compile(r"(?<=[0-9])\s{1,2}(?=1\s?[0-9]\s?-\s?2\s?0)")


@dataclass
class Attack:
    """One weapon of a routine. If it could not be read, it has no `bonuses`."""

    written: Passage
    name: str = ""  # without spaces
    count: int | None = 1  # None if it is rolled
    bonuses: list[int] = field(default_factory=list)
    is_ranged: bool = False
    keys: dict[str, Any] = field(default_factory=dict)  # all but `attack`
    off_hand: str | None = None  # the damage of each weapon after the first
    unplayed: list[str] = field(default_factory=list)

    @property
    def first(self) -> dict[str, Any]:
        return ({"attack": self.bonuses[0]} if self.bonuses else {}) | self.keys

    @property
    def swings(self) -> list[dict[str, Any]]:
        return [
            {"attack": bonus} | self.keys | ({"damage": self.off_hand} if weapon and self.off_hand else {})
            for weapon in range(min(self.count or 0, MOST_WEAPONS))
            for bonus in self.bonuses
        ]

    def is_named_in(self, words: str) -> bool:
        """Whether words such as "with bite or tail" speak of this weapon."""
        names = re.split(r"\b(?:with|or|and|its|an?)\b|w/|[^a-z\s'-]", words.lower())
        stems = [Passage(each).letters.removesuffix("attack").removesuffix("s") for each in names]
        own = re.sub("[^a-z]", "", self.name).removesuffix("s")
        return any(len(stem) > 2 and (stem in own or (len(own) > 2 and own in stem)) for stem in stems)


def routines(line: Passage, commas_part: bool = False) -> list[list[Attack]]:
    """The alternatives, each a list of the attacks that are made together."""
    found: list[list[Attack]] = []
    start = 0
    for match in [*_ATTACK.finditer(line.letters), None]:
        end = match.start() if match else len(line.letters)
        joint = _JOINT.match(line.letters, start, end)
        assert joint
        lead = line[joint.end() : end]
        if _UNREAD.search(lead.letters):
            attack = Attack(lead)
        elif match:
            attack = _attack(line, joint.end(), match)
        else:
            break
        if not found or commas_part or joint["or"] or joint[0] == ";":
            found.append([])
        found[-1].append(attack)
        start = match.end() if match else end
    return found


def _attack(line: Passage, start: int, match: re.Match[str]) -> Attack:
    name = line.letters[start : match.start()]
    bonuses = [int(each) for each in match["bonuses"].split("/")]
    attack = Attack(line[start : match.end()], name, bonuses=bonuses, is_ranged="ranged" in match["kind"])
    if count := _COUNT.match(name):
        attack.count = _NUMBERS.get(count[0]) or (int(count[0]) if count[0].isdigit() else None)
    if "touch" in match["kind"] or re.search("touch(?:es|attack)?$", name):
        attack.keys["touch"] = True
    if match["inside"]:
        inside = line.part(*match.span("inside")) + (match["late"] or "")
        _read_brackets(attack, Passage(_WRAPPED_RANGE.sub("/", inside)))
    return attack


def _read_brackets(attack: Attack, inside: Passage) -> None:
    """The damage, the critical, which may stand anywhere after it, and what else a hit does."""
    critical: dict[str, int] = {}
    for match in reversed(list(_CRITICAL.finditer(inside.letters))):
        if match["range"]:
            critical["crit_range"] = int(match["range"])
        elif times := match["times"] or match["bare"]:
            critical["crit_multiplier"] = int(times)
        inside = Passage(f"{inside.part(0, match.start())} {inside.part(match.end())}")
    damage = _DAMAGE.match(inside.letters)
    extra: list[str] = []
    if damage:
        extra += _MORE_DICE.findall(damage["dice"])
        attack.keys = (
            {"damage": _MORE_DICE.sub("", damage["dice"])} | dict(sorted(critical.items(), reverse=True)) | attack.keys
        )
        attack.unplayed += ["nonlethal damage"] * ("nonlethal" in damage[0])
    for joint, rider in _riders(inside[damage.end() if damage else 0 :]):
        dice = _DAMAGE.fullmatch(rider.letters)
        if rider.letters in ("trip", "grab", "improvedgrab"):
            attack.keys[rider.letters.removeprefix("improved")] = True
        elif dice and damage and joint in ",/" and rider.letters == dice["dice"] and not extra:
            attack.off_hand = dice["dice"]
        elif dice and damage:
            extra.append(dice["dice"])
        else:
            attack.unplayed.append(str(rider))
    if extra:
        attack.keys["extra_damage"] = "+".join(extra)


def _riders(rest: Passage) -> list[tuple[str, Passage]]:
    """Each with the word or mark before it."""
    found, start, before = [], 0, ""
    for match in _RIDERS.finditer(rest.letters):
        if match["joint"] and (match[0] != "and" or rest.starts_word(match.start())):
            found.append((before, rest[start : match.start()]))
            start, before = match.end(), match[0]
    return [(joint, rider) for joint, rider in [*found, (before, rest[start:])] if rider]
