"""What a Strike's traits and effects, and a creature's abilities, come to in a scenario."""

import re
from collections.abc import Iterable, Sequence

from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.figures import Attack, first_melee, give_attacks, note, switch_on
from sim.files.statblocks.squeezed import Squeezed, squeeze

REACTION = r"attackofopportunity|reactivestrike(?!s(?:$|[(\[]))"  # in the plural it is another ability
# An ability that bears on a crossing, by its name or its traits.
MATTERS = (
    "aura|breath|gaze|pounce|charge|rush|trample|constrict|engulf|swallow|rend|sneakattack|packattack|web|stench"
    "|nimbledodge|shieldblock|reactions?|reactive|opportun|standstill|noescape|disrupt|frightful|swoop|flyby|leap"
    "|jump|stride|passage|step|balance|evasion|denyadvantage|allaround|tumbl|unfettered|freedomofmovement"
    "|(?:innate|prepared|spontaneous)spells"
)


def strike(name: str, bonus: int | None, traits: Iterable[str], is_melee: bool) -> Attack:
    """Its damage is still to come."""
    attack = Attack(name, bonus, None, is_melee=is_melee)
    for trait in traits:
        letters = squeeze(re.sub("-(?=[0-9])", "", trait))
        if match := re.fullmatch(r"(reach|thrown|rangeincrement|range)([0-9]{1,4})(?:feet|ft\.?)?", letters):
            if match[1] == "reach":
                attack.reach = int(match[2])
            elif not is_melee:
                attack.ranges = {"range" if match[1] == "range" else "increment": int(match[2])}
        elif letters == "agile" and is_melee:
            attack.more["agile"] = True
        elif letters.startswith(("deadly", "fatal", "forceful", "backswing", "backstabber", "volley", "reach")):
            attack.notes.append(trait)
    return attack


def add_effect(attack: Attack, effect: str) -> None:
    """What follows `plus` and is not dice."""
    if match := re.fullmatch(r"(improved)?(grab|knockdown)(?:\(page[0-9]{1,3}\))?", squeeze(effect)):
        attack.more["grab" if match[2] == "grab" else "trip"] = True
        attack.more |= {"improved": True} if match[1] else {}
    elif effect:
        attack.notes.append(effect)


def give_strikes(block: StatBlock, strikes: Sequence[Attack]) -> None:
    # The reach that goes with a size is not a Strike's: without the trait, a large creature has 5 ft too.
    if (first := first_melee(strikes)) and first.reach is None and block.keys.get("size") != "tiny":
        first.reach = 5
    give_attacks(block, strikes)


def give_abilities(block: StatBlock, names: Iterable[str]) -> None:
    by_letters = {squeeze(name): name for name in names}
    reactions = [letters for letters in by_letters if re.match(REACTION, letters)]
    switch_on(
        block, reactive_strike=bool(reactions), mobility="mobility" in by_letters, cat_fall="catfall" in by_letters
    )
    for letters, name in by_letters.items():
        if Squeezed(name).entry(MATTERS) and not re.fullmatch(REACTION, letters):
            note(block, name)
