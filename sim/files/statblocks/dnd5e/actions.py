"""The prose of a 5e creature's actions: Multiattack, what else a hit does, and what is not played."""

import re
from collections.abc import Sequence

from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.figures import Attack, give_routine, note
from sim.files.statblocks.squeezed import Squeezed, squeeze

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = "|".join(_COUNTS)
# In these patterns an attack's name has been replaced by its index, as in <0>.
_WITH = "(?:with(?:its|his|her|their|an?)?|to|using)"
_CHOICE = rf"<[0-9]+>(?:(?:,|,?or){_WITH}?(?:its)?<[0-9]+>|,?and<[0-9]+>(?=inany)){{0,5}}"
_LISTED = re.compile(rf",?(?:and)?({_COUNT}){_WITH}({_CHOICE})")
_ATTACKS = re.compile(
    rf"(?:,?(?:and)?(?:it)?uses[a-z<>0-9]{{1,40}}?(?=,|and))?,?(?:and)?(?:makes)?(?:either)?({_COUNT})({_CHOICE})?"
    rf"(?:other|melee|weapon){{0,2}}attacks?(?:,?(?:either)?{_WITH}({_CHOICE})(?:inanycombination)?)?"
)
_ENDING = re.compile(r"$|\.|,?or|,?and(?:it)?(?:can)?(?:uses?|casts?)|,?and,if|,eachofwhich|\([a-z]{1,30}form\)")

# A size that takes in a medium mover is no condition.
_IF = r"(?:if(?:the)?targetis(?:an?)?(?:(?:medium|large|huge|gargantuan)orsmaller)?(?:creature)?,)?"
_TARGET = rf"(?:^|\.|,?and){_IF}(?:it|thetarget|thecreature)"
_GRAB = re.compile(rf"{_TARGET}(?:isgrappled|hasthegrappledcondition)\(escapedc([0-9]{{1,2}})\)")
_TRIP = re.compile(
    rf"{_TARGET}(?:hasthepronecondition|mustsucceedonadc([0-9]{{1,2}})strengthsavingthroworbeknockedprone)"
)
_HINDERS = "prone|restrain|paralyz|petrif|stunned|unconscious|push|pull|speed"
_MATTERS = (
    f"{_HINDERS}|grappl|opportunityattack|disengage|dash|difficultterrain|jump|climb|teleport|invisible|movethrough|reaction"
    r"|tak(?:es|ing)[0-9]|failure[0-9]|extra[0-9d]|advantageon[a-z]{0,12}attack|spellcast|breath(?!e|for|ing)|aura"
    "|frightful|evasion|parry|uncannydodge|sneakattack|extraattack"
)


def add_riders(attack: Attack, prose: str) -> None:
    """`prose` is what follows the damage."""
    text = Squeezed(prose)
    rest = text.letters
    if match := _GRAB.search(rest) or _TRIP.search(rest):
        attack.more["grab" if match.re is _GRAB else "trip"] = True
        if match[1]:
            attack.more["dc"] = int(match[1])
    unplayed = f"{_HINDERS}|savingthrow|damage|attach|poisoned|frightened|incapacitated" + ("" if match else "|grappl")
    # The sentences before the one that is played, and those after it.
    for start, end in ((0, match.start()), (match.end(), len(rest))) if match else ((0, len(rest)),):
        if text.entry(unplayed, start, end):
            attack.notes.append(text.words(start, end))


def matters(name: str, prose: str) -> bool:
    """Whether a trait or an action bears on a crossing."""
    return squeeze(name) not in ("cunningaction", "holdbreath") and bool(Squeezed(f"{name}. {prose}").entry(_MATTERS))


def give_multiattack(block: StatBlock, prose: str, attacks: Sequence[Attack]) -> None:
    letters = squeeze(re.sub(r"(?<=makes )[2-9](?= )", lambda digit: _COUNTS[int(digit[0]) - 1], prose))
    routine = _routine(letters, attacks)
    if routine and not all(attack.is_melee for attack in routine):
        note(block, "Multiattack: its ranged attacks")
        if not (routine := [attack for attack in routine if attack.is_melee]):
            return
    give_routine(block, routine, f"Multiattack could not be read: {Squeezed(prose).words(0, 100)}")
    if re.search("uses|canuse|canalso|ifthat|ifboth|can'tmake", letters):
        note(block, f"Multiattack: {' '.join(prose.split())}")


def _routine(letters: str, attacks: Sequence[Attack]) -> list[Attack] | None:
    """The first that Multiattack offers. Where it leaves a choice, the first melee attack is taken."""
    stems: dict[str, int] = {}
    for index, attack in enumerate(attacks):
        stems.setdefault(squeeze(attack.name.partition("(")[0]).removesuffix("s"), index)
    for index, attack in enumerate(attacks):  # a Tail Stinger may be called its stinger
        if len(last := squeeze(attack.name.partition("(")[0].strip().rpartition(" ")[2])) > 3 and "attack" not in last:
            stems.setdefault(last.removesuffix("s"), index)
    stems.pop("", None)
    if not stems or not (start := re.search(f"makes?(?=either|{_COUNT})", letters)):
        return None
    names = "|".join(map(re.escape, sorted(stems, key=len, reverse=True)))
    text = re.sub(f"({names})(?:s(?!even|ix))?", lambda match: f"<{stems[match[1]]}>", letters[start.end() :])
    melee = [attack for attack in attacks if attack.is_melee]

    def chosen(count: str, choice: str | None) -> list[Attack]:
        options = [attacks[int(i)] for i in re.findall("[0-9]+", choice) if int(i) < len(attacks)] if choice else melee
        return sorted(options, key=lambda attack: not attack.is_melee)[:1] * (_COUNTS.index(count) + 1)

    routine: list[Attack] = []
    at = 0
    while match := _ATTACKS.match(text, at):
        group, at = chosen(match[1], match[2] or match[3]), match.end()
        listed: list[Attack] = []
        while each := _LISTED.match(text, at):
            listed, at = listed + chosen(each[1], each[2]), each.end()
        if not group or (listed and len(listed) != len(group)):
            return None
        routine += listed or group
    if routine and (once := re.match(rf",onlyoneofwhichcanbe(?:an?|{_WITH})<([0-9]+)>", text[at:])):
        others = [attack for index, attack in enumerate(attacks) if attack.is_melee and index != int(once[1])]
        return routine[:1] + others[:1] * (len(routine) - 1) if others else None
    if text.startswith(",eachonewithadifferentweapon", at):
        return melee[: len(routine)] if len(melee) >= len(routine) else None
    return routine if _ENDING.match(text, at) else None
