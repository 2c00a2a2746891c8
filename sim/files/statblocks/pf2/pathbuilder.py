"""A character exported from Pathbuilder 2e."""

import re

from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.figures import Attack, first_melee, give, give_attacks, modifier, total
from sim.files.statblocks.node import Node
from sim.files.statblocks.pf2.abilities import give_abilities
from sim.files.statblocks.squeezed import DICE, squeeze

_SIZES = dict(enumerate(("tiny", "small", "medium", "large", "huge")))
_STRIKING = {"": 1, "striking": 2, "greaterstriking": 3, "majorstriking": 4}
_RESILIENT = {"": 0, "0": 0, "resilient": 1, "greaterresilient": 2, "majorresilient": 3}
# The export does not say which weapons are ranged.
_RANGED = re.compile(
    r"bow(?!staff)|sling|dart|javelin|shuriken|blowgun|bomb|pistol|musket|arquebus|cannon|blunderbuss|jezail"
    r"|pepperbox|repeater|bola|boomerang|chakram|daikyu|arbalest|sukgung|alchemist'sfire|flask"
)
# Nor their traits. These are the commonest weapons.
_AGILE = ("fist", "dagger", "shortsword", "sickle", "light mace", "hatchet", "light hammer", "kukri", "gauntlet")
_REACH = ("longspear", "glaive", "guisarme", "halberd", "lance", "ranseur", "bo staff", "whip")
_PLAIN = (
    *("club", "mace", "morningstar", "spear", "staff", "battle axe", "bastard sword", "falchion", "flail", "greataxe"),
    *("greatclub", "greatsword", "longsword", "maul", "pick", "rapier", "scimitar", "scythe", "trident", "warhammer"),
)
# Nor what armor costs: the Strength modifier that it needs, its check penalty and its speed penalty.
_ARMOR = {
    "padded": (0, 0, 0),
    "leather": (0, 1, 0),
    "studdedleather": (1, 1, 0),
    "chainshirt": (1, 0, 0),  # flexible: its penalty spares Acrobatics and Athletics
    "hide": (2, 2, 5),
    "scalemail": (2, 2, 5),
    "chainmail": (3, 0, 5),  # flexible
    "breastplate": (3, 2, 5),
    "splintmail": (3, 3, 10),
    "halfplate": (3, 3, 10),
    "fullplate": (4, 3, 10),
}


def read(build: Node) -> StatBlock:
    block, attributes, level = StatBlock("pf2"), build["attributes"], build["level"].number
    feats = [feat["0"].text for feat in build["feats"].parts] + build["specials"].words
    worn = [armor for armor in build["armor"].parts if armor["worn"] and armor["prof"].text != "shield"]
    armor = worn[0] if worn else Node()
    check_penalty, speed_penalty = _penalties(armor, _modifier(build, "str"))
    if "Unburdened Iron" in feats:
        speed_penalty = 0

    give(block, "name", build.name)
    give(block, "size", _SIZES.get(build["size"].number or 0) if build["size"].number is not None else None)
    speed = total(attributes["speed"].number, attributes["speedBonus"].number or 0)
    unknown = f"the export leaves out the penalty for {armor.name}"
    give(block, "speed", total(speed, speed_penalty), f"{speed} ft, but {unknown}" if speed else "it is not stated")
    give(block, "ac", build["acTotal.acTotal"].number)
    each = total(attributes["classhp"].number, _modifier(build, "con"), attributes["bonushpPerLevel"].number or 0)
    gained = None if each is None or level is None else each * level
    give(block, "hp", total(attributes["ancestryhp"].number, attributes["bonushp"].number or 0, gained))
    rune = _RESILIENT.get(squeeze(armor["res"].text))
    for key, save, ability in (("fort", "fortitude", "con"), ("reflex", "reflex", "dex"), ("will", "will", "wis")):
        give(block, key, None if rune is None else _bonus(build, save, ability, rune))
    for skill, ability in (("acrobatics", "dex"), ("athletics", "str")):
        bonus = _bonus(build, skill, ability)
        give(block, skill, total(bonus, check_penalty), "it is not stated" if bonus is None else unknown)
    if shield := build["acTotal.shieldBonus"].number:
        give(block, "shield", shield)

    strikes = [_strike(build, weapon) for weapon in build["weapons"].parts]
    give_attacks(block, strikes, "this export lacks it; export again from a newer Pathbuilder")
    if (first := first_melee(strikes)) and first.reach is None:
        block.asks["reach"] = f"the export leaves out the traits of {first.name}, such as reach and agile"
    give_abilities(block, feats)
    return block


def _modifier(build: Node, ability: str) -> int | None:
    score = build[f"abilities.{ability}"].number
    return None if score is None else modifier(score)


def _bonus(build: Node, statistic: str, ability: str, item_bonus: int = 0) -> int | None:
    rank = build[f"proficiencies.{statistic}"].number
    mods = build[f"mods.{statistic.title()}"]
    by_type = {kind: mods[kind].number for kind in mods.words}
    by_type["Item Bonus"] = max(by_type.get("Item Bonus") or 0, item_bonus)
    return total(rank, build["level"].number if rank else 0, _modifier(build, ability), *by_type.values())


def _penalties(armor: Node, strength: int | None) -> tuple[int | None, int | None]:
    """To checks and to speed. Enough Strength lifts the first, and 5 ft of the second."""
    kind = armor["prof"].text
    if not armor or kind == "unarmored":
        return 0, 0
    if strength is None:
        return None, None
    if known := _ARMOR.get(squeeze(armor.name).removesuffix("armor")):
        needs, checks, feet = known
        return (0, min(5 - feet, 0)) if strength >= needs else (-checks, -feet)
    is_strong = strength >= {"light": 2, "medium": 3}.get(kind, 4)
    return 0 if is_strong else None, 0 if kind == "light" or (kind == "medium" and is_strong) else None


def _strike(build: Node, weapon: Node) -> Attack:
    bonus, strength = weapon["attack"].number, _modifier(build, "str")
    is_melee = not _RANGED.search(squeeze(weapon.name))
    # An older export has no total. Finesse is not exported either, but matters only to the more dexterous.
    if bonus is None and is_melee and strength is not None and strength >= (_modifier(build, "dex") or 0):
        bonus = _bonus(build, weapon["prof"].text, "str", weapon["pot"].number or 0)
    count, flat = _STRIKING.get(squeeze(weapon["str"].text)), weapon["damageBonus"].number
    is_known = count and flat is not None and re.fullmatch("d[0-9]{1,2}", weapon["die"].text)
    damage = f"{count}{weapon['die'].text}{flat:+}".removesuffix("+0") if is_known else None
    attack = Attack(weapon.name, bonus, damage, is_melee=is_melee)
    extra = []
    for words in weapon["extraDamage"].words:
        if dice := re.fullmatch(rf"\+?({DICE}) (?!precision|persistent|bleed)[a-z]+", words.lower()):
            extra.append(dice[1])
        else:
            attack.notes.append(words)
    attack.extra = extra
    name = weapon.name.lower()
    attack.reach = 10 if name in _REACH else 5 if name in _AGILE + _PLAIN else None
    attack.more = {"agile": True} if name in _AGILE else {}
    return attack
