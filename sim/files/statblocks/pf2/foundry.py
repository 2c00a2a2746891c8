"""An NPC of Foundry's pf2e system, which stores its totals."""

import re

from sim.errors import BadInput
from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.figures import Attack, give, give_other_speeds, note, total
from sim.files.statblocks.node import FOUNDRY_SIZES, Node, dice_of, dice_of_all
from sim.files.statblocks.pf2.abilities import REACTION, add_effect, give_abilities, give_strikes, strike
from sim.files.statblocks.squeezed import squeeze


def read(actor: Node) -> StatBlock:
    if actor["type"].text == "character":
        raise BadInput("a Foundry pf2e character stores no totals; use its Pathbuilder export, or paste a stat block")
    block, system = StatBlock("pf2"), actor.system
    attributes = system["attributes"]
    # Foundry applies the elite and weak adjustments only when it runs.
    shift = {"elite": 2, "weak": -2}.get(attributes["adjustment"].text, 0)
    give(block, "name", actor.name)
    give(block, "size", FOUNDRY_SIZES.get(system["traits.size.value"].text))
    give(block, "speed", (attributes["speed.value"] | Node(0 if attributes["speed.otherSpeeds"] else None)).number)
    others = {other["type"].text.lower(): other["value"].number for other in attributes["speed.otherSpeeds"].parts}
    give_other_speeds(block, {f"{kind}_speed": others.get(kind, 0) for kind in ("climb", "swim", "fly")})
    note(block, attributes["speed.details"].text, "burrow speed" if "burrow" in others else "")
    give(block, "ac", total(attributes["ac.value"].number, shift))
    give(block, "hp", total(attributes["hp.max"].number, _hp_shift(shift, system["details.level.value"].number)))
    for key, save in (("fort", "fortitude"), ("reflex", "reflex"), ("will", "will")):
        give(block, key, total(system[f"saves.{save}.value"].number, shift))
    lores = {item.name.lower(): item.system["mod.value"] for item in actor.items("lore")}  # where skills once were
    for skill, ability in (("acrobatics", "dex"), ("athletics", "str")):
        bonus = system[f"skills.{skill}.base"] | lores.get(skill, Node()) | system[f"abilities.{ability}.mod"]
        give(block, skill, total(bonus.number, shift))
    if shield := next((item.system["acBonus"].number for item in actor.items("shield")), None):
        give(block, "shield", shield)
    give_strikes(block, [_strike(item, shift) for item in actor.items("melee")])
    give_abilities(block, map(_ability, actor.items("action", "spellcastingEntry")))
    note(block, *(item.name for item in actor.items("condition", "effect")))
    return block


def _hp_shift(shift: int, level: int | None) -> int | None:
    if not shift or level is None:
        return None if shift else 0
    if shift > 0:
        return 10 if level <= 1 else 15 if level <= 4 else 20 if level <= 19 else 30
    return None if level < 1 else -10 if level <= 2 else -15 if level <= 5 else -20 if level <= 20 else -30


def _strike(item: Node, shift: int) -> Attack:
    system = item.system
    traits = system["traits.value"].words
    is_thrown = any(trait.startswith(("thrown-", "range-")) for trait in traits)
    ranges = {"increment": system["range.increment"].number, "range": system["range.max"].number}
    is_ranged = is_thrown or any(ranges.values()) or system["weaponType.value"].text == "ranged"
    attack = strike(item.name, total(system["bonus.value"].number, shift), traits, not is_ranged)
    attack.ranges |= {key: feet for key, feet in ranges.items() if feet}
    rolls = []
    for roll in system["damageRolls"].parts:
        kinds = f"{roll['category'].text} {roll['damageType'].text}"
        if re.search("persistent|splash|bleed", kinds):
            attack.notes.append(f"{roll['damage'].text} {kinds}")
        else:
            rolls.append(roll)
    # The rolls are in no order, and a weapon's own is the physical one.
    rolls.sort(key=lambda roll: roll["damageType"].text not in ("bludgeoning", "piercing", "slashing"))
    dice = [roll["damage"].text or "unknown" for roll in rolls]
    attack.damage = dice_of(f"{dice[0]}+{shift}", {}) if dice else None if system["damageRolls"] else "0"
    attack.extra = dice_of_all(dice[1:], {})
    for effect in system["attackEffects.value"].words:
        add_effect(attack, effect.replace("-", " "))
    return attack


def _ability(item: Node) -> str:
    system = item.system
    if re.match(REACTION, squeeze(item.name)) or re.fullmatch(REACTION, squeeze(system["slug"].text)):
        name = item.name if re.match(REACTION, squeeze(item.name)) else "Reactive Strike"
        limit = re.match(r"\s*([\w ]{1,30} only)", system["description.value"].prose)
        return f"{name}: {limit[1]}" if limit else name
    if system["actionType.value"].text == "reaction":
        return f"{item.name} (reaction)"
    is_aura = "aura" in system["traits.value"].words and not item.name.startswith("Telepathy")
    return f"{item.name} (aura)" if is_aura else item.name
