"""A 5e stat block, from a web page or a PDF."""

import re
from dataclasses import replace
from itertools import pairwise

from sim.errors import BadInput
from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.dnd5e.actions import add_riders, give_multiattack, matters
from sim.files.statblocks.figures import (
    SIZE,
    Attack,
    check_count,
    give,
    give_attacks,
    give_speeds,
    modifier,
    note,
    switch_on,
)
from sim.files.statblocks.squeezed import BONUS, DICE, NUMBER, Squeezed, squeeze
from sim.files.statblocks.text import one_line

MOST_ENTRIES = 100  # traits and actions of one creature

_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_TYPES = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead|swarm"
)
_SIZE_LINE = (
    rf"(?<!swarmof)({SIZE})(?:or({SIZE}))?(?={_TYPES})(?:(?!(?<!swarmof)(?:{SIZE})(?:{_TYPES}))[^.]){{0,120}}?"
    r"(?=(?:armou?rclass|ac|hitpoints|hp|speed)[0-9])"
)
_SCORES_2014 = "".join(rf"(?:{name}[a-z]{{0,9}})?([0-9]{{1,2}})\(?[+-]?[0-9]{{1,2}}\),?" for name in _ABILITIES)
_SCORES_2024 = "".join(
    rf"(?:modsave)?{name}([0-9]{{1,2}})[+ -][0-9]{{1,2}}([+ -][0-9]{{1,2}})(?:scoremodsave)?" for name in _ABILITIES
)
_OLDER_GAMES = r"baseatk|baseattack|(?:bab|cmd|flatfooted)\+?[0-9]"
_ATTACK = r"(?<!meleeor)(meleeorranged|melee|ranged)(?:weapon|spell)?attack(?:roll)?(?=[+-]|bonus|your)"
_HEAD = re.compile(
    rf"{BONUS}(?:tohit)?(?:\((?P<when>[^)]{{0,120}})\))?,{{0,2}}"
    r"(?:reach(?P<reach>[0-9]{1,3})(?:ft|feet)\.?,?(?:or|and)?)?"
    r"(?:ranged?(?P<range>[0-9]{1,4})(?:(?:ft\.?)?/(?P<long_range>[0-9]{1,4}))?(?:ft|feet)\.?)?"
    r"(?:[^.]{0,200}?\.?hit(?=[0-9]|the|if))?"
)
_DAMAGE = rf"(?:[0-9]{{1,3}}\(({DICE})\)|({DICE})(?![0-9]))[a-z,]{{0,40}}?damage"
_OTHERWISE = re.compile(
    rf"(?:inmelee)?,?(?:or)?{_DAMAGE}((?:if|wh|in|with|at)[^.,]{{0,120}}?)(?=[.,]|plus[0-9]|or[0-9]|$)"
)
_PLUS = re.compile(rf",?(?:plus|and){_DAMAGE}(?!if|when|while|against|toa|atthe)")
# The name of a trait or an action is a sentence of a few capitalized words.
_WORD = r"[A-Z][A-Za-z'/-]{0,30}"
_ENTRY = re.compile(
    rf"(?:^|(?<=[.)] ))({_WORD}(?:\s(?:{_WORD}|of|the|and|or|in|to|from|with|on)){{0,5}}"
    r"(?:\s?\([^()]{0,90}\))?)\s?\.",
    re.MULTILINE,
)
_SECTION = re.compile(
    r"^(?:(?:bonus|legendary|lair|mythic)\s)?(?:traits|actions|reactions)$", re.IGNORECASE | re.MULTILINE
)


def read(text: Squeezed) -> list[StatBlock]:
    """Empty if the text is of another game."""
    # The sheets of older games may give their scores in the same way.
    has_scores = re.search(f"{_SCORES_2014}|{_SCORES_2024}", text.letters) and not text.entry(_OLDER_GAMES)
    if not (has_scores or re.search(f"{_ATTACK}[+-][0-9]{{1,2}}(?:tohit|,reach|,range)", text.letters)):
        return []
    lines = [match for match in text.matches(_SIZE_LINE) if not _is_second(text, match)]
    check_count(len(lines))
    starts = [text.line_before(line.start()) for line in lines] or [0]
    return [_creature(Squeezed(text.part(start, end))) for start, end in pairwise([*starts, len(text.letters)])]


def _is_second(text: Squeezed, line: re.Match[str]) -> bool:
    """The Small of `Medium or Small`."""
    return bool(re.search(f"(?:{SIZE})or$", text.letters[max(line.start() - 12, 0) : line.start()]))


def _creature(text: Squeezed) -> StatBlock:
    block = StatBlock("5e")
    tables = list(re.finditer(f"{_SCORES_2014}|{_SCORES_2024}", text.letters))
    if len(tables) > 1:
        raise BadInput("two stat blocks run together; copy each with its name and the line that gives its size")
    line = next(text.matches(_SIZE_LINE), None)
    give(block, "name", line and one_line(text.words(0, line.start()), 80))
    if line and line[2] and {line[1], line[2]} != {"medium", "small"}:
        block.asks["size"] = f"it is {line[1]} or {line[2]}"
    else:
        give(block, "size", line and line[1])
        note(block, f"it may be {line[2]} instead, in the same space" if line and line[2] else "")
    first_attack = next(text.matches(_ATTACK), None)
    end = tables[0].start() if tables else first_attack.start() if first_attack else len(text.letters)
    _defenses(block, text, line.end() if line else 0, end)
    _abilities(block, text, end)
    _actions(block, text.part(tables[0].end() if tables else 0))
    return block


def _defenses(block: StatBlock, text: Squeezed, start: int, end: int) -> None:
    ac = text.entry(rf"(?:armou?rclass|ac){NUMBER}(?=(.{{0,120}}?)(?:hitpoints|hp|initiative|speed|$))", start, end)
    if ac and (re.match(r"\+|or[0-9]", ac[2]) or re.search("form.{0,40}form", ac[2])):
        block.asks["ac"] = f"it is {text.words(ac.start(1), ac.end(2))}"
    else:
        give(block, "ac", ac and int(ac[1]))
        if ac and re.search("[0-9]{2}", ac[2]):
            note(block, f"AC {text.words(ac.start(1), ac.end(2))}")
    give(block, "hp", text.number(rf"(?:hitpoints|hp){NUMBER}(?![+d/]|or[0-9]|\([a-z]{{1,20}}only)", start, end))
    speed = text.entry("speed", start, end)
    give_speeds(block, text, speed and speed.end())


def _abilities(block: StatBlock, text: Squeezed, start: int) -> None:
    scores: dict[str, int] = {}
    saves: dict[str, int | None] = {}
    # The lines of saves and skills lie between the scores and the challenge rating.
    rating = text.entry(r"(?:challenge|cr)(?:rating)?[0-9]", start)
    end = rating.start() if rating else min(start + 500, len(text.letters))
    if table := re.search(_SCORES_2024, text.letters):
        scores = dict(zip(_ABILITIES, map(int, table.groups()[::2]), strict=True))
        # A save that has lost its sign could have had either.
        signed = [None if save[0] == " " and int(save) else int(save) for save in table.groups()[1::2]]
        saves = dict(zip(_ABILITIES, signed, strict=True))
    elif table := re.search(_SCORES_2014, text.letters):
        scores = dict(zip(_ABILITIES, map(int, table.groups()), strict=True))
        saves = {name: modifier(score) for name, score in scores.items()}
    if listed := text.entry(r"(?:savingthrows|saves)((?:[a-z]{3,12}[+-][0-9]{1,2}[,;]?){1,6})", start, end):
        saves |= {name[:3]: int(bonus) for name, bonus in re.findall("([a-z]+)([+-][0-9]+)", listed[1])}
    give(block, "strength", scores.get("str"))
    for name in ("str", "dex", "con", "wis"):
        give(block, f"{name}_save", saves.get(name))
    for skill, name in (("acrobatics", "dex"), ("athletics", "str")):
        is_bare = scores and skill not in text.letters[start:end]
        give(block, skill, modifier(scores[name]) if is_bare else text.number(skill + BONUS, start, end))


def _entries(prose: str) -> list[tuple[str, str]]:
    """Each trait and action, as its name and its text."""
    prose = re.sub(r" ?[*_#]+(?= |$)|[*_#]+", "", prose, flags=re.MULTILINE)
    prose = _SECTION.sub(".", re.sub(r"^ +", "", prose, flags=re.MULTILINE))
    text = Squeezed(prose)
    starts = {}  # where each name starts and ends
    for match in _ENTRY.finditer(prose):
        at = text.position(match.start())
        # A line of a paragraph may also start with a capital and end a sentence.
        if at == 0 or text.letters[at - 1] in ".)" or prose.endswith("\n\n", 0, match.start()):
            starts[text.position(match.end())] = at
    for match in text.matches(_ATTACK):
        starts.setdefault(match.start(), _name_before(text, match.start()))
    for match in text.matches(r"multiattack(?:\([^)]{0,60}\))?\.|cunningaction\."):
        if text.is_capital(match.start()):
            starts[match.end()] = match.start()
    names = sorted((start, end) for end, start in starts.items())
    if len(names) > MOST_ENTRIES:
        raise BadInput(f"this is past the limit of {MOST_ENTRIES} traits and actions; paste only the stat block")
    ends = [start for start, _ in names[1:]] + [len(text.letters)]
    return [(text.words(start, end), text.part(end, stop)) for (start, end), stop in zip(names, ends, strict=False)]


def _name_before(text: Squeezed, at: int) -> int:
    name = re.search(r"(?:^|[.)]|actions)([^.(),]{1,40}(?:\([^()]{0,90}\))?)\.?$", text.letters[max(at - 140, 0) : at])
    if not name or len(text.part(at - len(name[0]), at).partition("(")[0].split()) > 6:
        return text.line_before(at)
    return at - len(name.string) + name.start(1) + len(name[1]) - len(name[1].removeprefix("actions"))


def _actions(block: StatBlock, prose: str) -> None:
    attacks: list[Attack] = []
    multiattack = None
    for name, body in _entries(prose):
        text = Squeezed(body)
        if match := re.match(_ATTACK, text.letters):
            attacks += _attack(name, text, match)
        elif squeeze(name).startswith("multiattack"):
            multiattack = multiattack or body
        elif matters(name, body):
            note(block, name)
        switch_on(block, cunning_action=squeeze(name) == "cunningaction")
    if multiattack is not None:
        give_multiattack(block, multiattack, attacks)
    give_attacks(block, attacks)
    if attacks and "attack" in block.keys and "reach" not in block.keys:
        block.asks.setdefault("reach", "it is not stated in feet")
    if "legendaryactions" in squeeze(prose):
        note(block, "Legendary Actions")


def _attack(name: str, text: Squeezed, label: re.Match[str]) -> list[Attack]:
    """Two, if it can be made in melee or at range."""
    attack = Attack(name, None, None)
    at_range = None
    if head := _HEAD.match(text.letters, label.end()):
        attack.bonus, attack.reach = int(head[1]), int(head["reach"]) if head["reach"] else None
        attack.ranges = {key: int(head[key]) for key in ("range", "long_range") if head[key]}
        if head["when"]:
            attack.notes.append(text.words(*head.span("when")))
        at_range = _hit(attack, text, head.end())
    shot = replace(attack, is_melee=False, damage=at_range or attack.damage)
    return {"melee": [attack], "ranged": [shot]}.get(label[1], [attack, shot])


def _hit(attack: Attack, text: Squeezed, at: int) -> str | None:
    """Returns the damage at range, if that differs."""
    at_range, extra = None, []
    if damage := re.compile(_DAMAGE).match(text.letters, at):
        attack.damage, at = damage[1] or damage[2], damage.end()
        while more := _PLUS.match(text.letters, at) or _OTHERWISE.match(text.letters, at):
            if more.re is _PLUS:
                extra.append(more[1] or more[2])
            elif more[3] == "atrange":
                at_range = more[1] or more[2]
            else:
                attack.notes.append(text.words(at, more.end()))
            at = more.end()
        is_cut_off = re.match(rf",?plus(?!{_DAMAGE})", text.letters[at:])
        attack.extra = None if is_cut_off else extra
    elif re.match(r"(?:if)?the(?:target|creature)(?![^.]{0,20}takes)", text.letters[at:]):
        attack.damage = "0"
    add_riders(attack, text.part(at))
    return at_range
