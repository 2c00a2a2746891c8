"""A Pathfinder 2e stat block, from a web page or a PDF."""

import re
from itertools import pairwise

from sim.errors import BadInput
from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.figures import SIZE, Attack, check_count, give, give_speeds, note
from sim.files.statblocks.pf2.abilities import REACTION, add_effect, give_abilities, give_strikes, strike
from sim.files.statblocks.squeezed import BONUS, DICE, NUMBER, Squeezed, squeeze
from sim.files.statblocks.text import one_line

_HEADING = r"(?:creature|npc)-?[0-9]{1,2}(?=.{0,400}?perception[+-][0-9])"
_MODIFIERS = rf"(?<!savingthrows)(?<!saves)str{BONUS},?dex{BONUS},?con[+-][0-9]{{1,2}},?int"
_STRIKE = (
    r"(?P<kind>melee|ranged)(?P<name>(?:(?!melee|ranged|damage)[^.;]){1,80}?)(?P<bonus>[+-][0-9]{1,2})"
    r"(?:[\[(]?/?[+-][0-9]{1,2}/[+-][0-9]{1,2}[\])]?)?"  # its second and third attack
    r"(?:\((?P<traits>(?:[^()]|\([^()]{0,40}\)){0,250})\))?[,;]?(?P<does>damage|effect)"
)
_GLYPH = re.compile(r"\[[^\]]{0,20}\]|^(?:single|one)[ -]action|^[^\w+]+", re.IGNORECASE)
_KINDS = (
    "bludgeoning|piercing|slashing|acid|cold|electricity|fire|sonic|force|mental|poison|spirit|vitality|void"
    "|positive|negative|good|evil|lawful|chaotic|holy|unholy|precision"
)
_LAST_WORDS = (*_KINDS.split("|"), "grab", "knockdown")
_JOIN = re.compile(r"plus|,(?:and|plus)?|and(?=[0-9]|grab|knockdown|improved|push)")
_ABILITY = re.compile(
    r"^((?:[A-Z][a-z'-]{1,20} ?(?:(?:of|the) ){0,2}){1,4})(\[[a-z -]{1,20}\]|\([a-z, \n]{1,80}\)|$)?", re.MULTILINE
)


def read(text: Squeezed) -> list[StatBlock]:
    """Empty if the text is of another game."""
    if not (text.entry(_MODIFIERS) or (text.entry(_STRIKE) and text.entry(r"fort(?:itude)?[+-][0-9]"))):
        return []
    headings = [match for match in text.matches(_HEADING) if text.is_capital(match.start()) or text.text.islower()]
    check_count(len(headings))
    starts = [text.line_before(heading.start()) for heading in headings] or [0]
    return [_creature(Squeezed(text.part(start, end))) for start, end in pairwise([*starts, len(text.letters)])]


def _creature(text: Squeezed) -> StatBlock:
    if len(list(text.matches(_MODIFIERS))) > 1:
        raise BadInput("two stat blocks run together; copy each with its heading, such as Orc Warrior Creature 1")
    block = StatBlock("pf2")
    heading, senses = text.entry(_HEADING), next(text.matches("perception[+-]"), None)
    give(block, "name", heading and one_line(text.words(0, heading.start()), 80))
    traits = text.matches(SIZE, heading.end() if heading else 0, senses.start() if senses else 0)
    sizes = {match[0] for match in traits}
    give(block, "size", sizes.pop() if len(sizes) == 1 else None, "the traits do not name one size")

    found = list(text.matches(_STRIKE))[:50]
    starts = [match.start() for match in found] + [len(text.letters)]
    defenses = _defenses(block, text)
    _speeds(block, text, defenses, starts[0])
    modifiers = text.entry(_MODIFIERS)
    skills = text.entry("skills", 0, modifiers.start() if modifiers else defenses)
    for skill, group in (("acrobatics", 2), ("athletics", 1)):
        listed = skills and text.entry(skill + BONUS, skills.end(), modifiers.start() if modifiers else defenses)
        # A skill that is not listed is the bare modifier.
        is_bare = modifiers and skill not in text.letters[: modifiers.start()]
        give(block, skill, int(listed[1]) if listed else int(modifiers[group]) if modifiers and is_bare else None)

    give_strikes(block, [_strike(text, match, end) for match, end in zip(found, starts[1:], strict=True)])
    _doubt_strike(block, text, next((match.start() for match in found if match["kind"] == "melee"), None))
    give_abilities(block, _abilities(text, defenses))
    return block


def _doubt_strike(block: StatBlock, text: Squeezed, end: int | None) -> None:
    """A Strike that could not be read must not let the second pass for the first."""
    if any(text.is_capital(m.start()) and text.starts_line(m.start()) for m in text.matches("melee", 0, end)):
        for key in ("attack", "damage", "extra_damage", "reach", "agile", "grab", "trip", "improved"):
            block.keys.pop(key, None)
        block.asks |= dict.fromkeys(("attack", "damage"), "its first Strike could not be read")


def _defenses(block: StatBlock, text: Squeezed) -> int:
    """Returns where they end."""
    ac = text.entry(rf"ac{NUMBER}(?=([^.]{{0,200}}?)fort)")
    give(block, "ac", ac and int(ac[1]))
    if ac and (raised := re.search(rf"{NUMBER}with(?:[a-z]{{0,12}}(?:shield|buckler)raised|raisedshield)", ac[2])):
        give(block, "shield", int(raised[1]) - int(ac[1]))
    elif ac and re.search("[0-9]", ac[2]):
        note(block, f"AC {text.words(ac.start(1), ac.end(2))}")
    at = ac.end() if ac else 0
    for key, label in (("fort", "fort(?:itude)?"), ("reflex", "ref(?:lex)?"), ("will", "will")):
        save = next(text.matches(label + BONUS, at), None)
        give(block, key, save and int(save[1]))
        at = save.end() if save else at
    # A shield's HP stands after its Hardness, and before its Broken Threshold.
    hp = text.entry(rf"hp(?:\([a-z]{{1,12}}\))?{NUMBER}(?![,;]?\(?bt[0-9])", at)
    give(block, "hp", hp and int(hp[1]))
    return hp.end() if hp else at


def _speeds(block: StatBlock, text: Squeezed, start: int, end: int) -> None:
    # Speed stands just before the Strikes, and after any ability that speaks of one.
    label = "speed(?=(?:fly|swim|climb|burrow)?[0-9])"
    last = text.entry(label + "(?=(?:[^.]|(?<=ft)\\.){0,200}$)", start, end) or text.entry(label, start, end)
    at = give_speeds(block, text, last and last.end())
    if last and text.letters[at : at + 1] in (";", ","):
        note(block, _rest_of_entry(text, at + 1, end))


def _rest_of_entry(text: Squeezed, start: int, end: int) -> str:
    """It runs on to a capital that starts a line or follows a kind of damage, unless it is plainly unfinished."""
    end = min(end, start + 200)
    for at in range(start + 1, end):
        is_open = text.letters.endswith(("plus", "and", ",", "improved", "(", "or"), start, at)
        is_whole = text.letters.endswith(_LAST_WORDS, start, at) and not _JOIN.match(text.letters, at)
        if text.is_capital(at) and (is_whole or (text.starts_line(at) and not is_open)):
            return text.part(start, at)
    return text.part(start, end)


def _strike(text: Squeezed, match: re.Match[str], end: int) -> Attack:
    name = _GLYPH.sub("", text.words(*match.span("name"))).strip()
    traits = text.part(*match.span("traits")).split(",") if match["traits"] else []
    attack = strike(name, int(match["bonus"]), map(str.strip, traits), match["kind"] == "melee")
    rest = Squeezed(_rest_of_entry(text, match.end(), end))
    edges = [0, *(at for join in _JOIN.finditer(rest.letters) for at in join.span()), len(rest.letters)]
    extra = []
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        part = rest.letters[start:stop]
        dice = re.match(rf"({DICE})(?![0-9]|d[0-9])(?=[a-z(]|$)", part.removesuffix("."))
        kind = part[dice.end() :] if dice else ""
        is_cut_off = kind in ("", "d") and match.end() + stop >= len(text.letters)
        if start == 0 and dice and not is_cut_off and not kind.startswith("persistent"):
            attack.damage = dice[1]
            if re.search("[0-9]", kind):
                attack.notes.append(rest.words(start, stop))
        elif dice and re.fullmatch(rf"(?:{_KINDS})(?:or(?:{_KINDS}))?(?:damage)?\.?", kind):
            extra.append(dice[1])
        else:
            add_effect(attack, rest.words(start, stop))
            if start == 0 and match["does"] == "effect":
                attack.damage = "0"
    attack.extra = extra
    return attack


def _abilities(text: Squeezed, start: int) -> list[str]:
    names = []
    for match in text.matches(REACTION, start):
        at = match.start()
        # In prose it follows a word, or a mark other than a full stop.
        before = text.letters[max(at - 12, 0) : at]
        is_prose = re.search(r"(?:trigger|provoke|makes?|uses?|as|an|the|its|their|foran?|with|[,(])$", before)
        rest = text.letters[match.end() : match.end() + 80]
        is_plural = rest.startswith("s") and not text.starts_word(match.end())
        if text.is_capital(at) and not (is_prose or is_plural or rest.startswith((",", ".", ")"))):
            limit = re.match(r"(?:\[[a-z]{1,12}\]|reaction|[^a-z])?\(?([a-z]{1,30}only)", rest)
            names.append(text.words(at, match.end() + (limit.end() if limit else 0)))
    for match in _ABILITY.finditer(text.part(start)):
        name, tag = match[1].strip(), squeeze(match[2] or "")
        name = re.sub(" (?:An?|The|When|While|If|Any|Trigger|Frequency|Requirements?)$", "", name)
        if not re.match(REACTION, squeeze(name)):
            names.append(f"{name} (aura)" if "aura" in tag else f"{name} (reaction)" if "reaction" in tag else name)
    return names
