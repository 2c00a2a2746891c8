"""An actor of Foundry's D35E system, for 3.5. It stores every total but those of its attacks."""

import math
import re
from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.figures import (
    MOST_ATTACKS,
    Attack,
    first_melee,
    give,
    give_attacks,
    give_other_speeds,
    give_routine,
    note,
    switch_on,
    total,
)
from sim.files.statblocks.node import FOUNDRY_SIZES, NOT_A_SUM, Node, dice_of, dice_of_all, number_of
from sim.rules.d20.creatures import SIZE_TO_AC

_TOTALS = {
    "speed": "attributes.speed.land.total",
    "ac": "attributes.ac.normal.total",
    "touch_ac": "attributes.ac.touch.total",
    "flat_footed_ac": "attributes.ac.flatFooted.total",
    "hp": "attributes.hp.max",
    "bab": "attributes.bab.total",
    "fort": "attributes.savingThrows.fort.total",
    "reflex": "attributes.savingThrows.ref.total",
    "will": "attributes.savingThrows.will.total",
    "acrobatics": "skills.tmb.mod",
}
_OPTIONAL = {
    "grapple": "attributes.cmb.total",
    "str_modifier": "abilities.str.mod",
    "dex_modifier": "abilities.dex.mod",
    "balance": "skills.blc.mod",
    "escape_artist": "skills.esc.mod",
    "jump": "skills.jmp.mod",  # it does not count speed
    "climb": "skills.clm.mod",
    "swim": "skills.swm.mod",
}
_FEATS = ("combat_reflexes", "mobility", "dodge", "spring_attack", "evasion", "uncanny_dodge", "improved_uncanny_dodge")
_MATTERS = re.compile(
    "grab|trip|pounce|rake|rend|constrict|trample|swallow|charge|breath|gaze|aura|poison|paraly|web|sneak|frightful"
    "|stench|flyby|stand still|incorporeal|power attack|spell|rage|drain"
)
# A weapon's dice, one size up and one size down.
_LARGER = {"1d2": "1d3", "1d3": "1d4", "1d4": "1d6", "1d6": "1d8", "1d8": "2d6", "1d10": "2d8", "1d12": "3d6"} | {
    "2d4": "2d6", "2d6": "3d6", "2d8": "3d8", "2d10": "4d8", "3d6": "4d6", "3d8": "4d8", "4d6": "6d6", "4d8": "6d8",
}  # fmt: skip
_SMALLER = {"1d2": "1", "1d3": "1d2", "1d4": "1d3", "1d6": "1d4", "1d8": "1d6", "1d10": "1d8", "1d12": "1d10"} | {
    "2d4": "1d6", "2d6": "1d10", "2d8": "2d6", "2d10": "2d8",
}  # fmt: skip
_SIZE_ROLL = re.compile(r"sizeRoll\( ?([0-9]{1,2}), ?([0-9]{1,2}), ?@size(?:, ?@critMult)? ?\)")


class _Change(NamedTuple):
    field: str
    weapons: set[str] | None  # None for all
    bonus: int | None


def read(actor: Node) -> StatBlock:
    block, system = StatBlock("srd35"), actor.system
    size = FOUNDRY_SIZES.get((system["traits.actualSize"] | system["traits.size"]).text)
    give(block, "name", actor.name)
    give(block, "size", size)
    for key, path in _TOTALS.items():
        give(block, key, system[path].number)
    for key, path in _OPTIONAL.items():
        if system[path].number is not None:
            give(block, key, system[path].number)
    speeds = {kind: system[f"attributes.speed.{kind}.total"].number or 0 for kind in ("climb", "swim", "fly")}
    give_other_speeds(block, {f"{kind}_speed": feet for kind, feet in speeds.items()})

    feats = {re.sub(r" ?[(*].*", "", item.name).lower(): item.name for item in actor.items("feat")}
    switch_on(block, run_feat="run" in feats, **{key: key.replace("_", " ") in feats for key in _FEATS})
    note(block, *(name for feat, name in feats.items() if _MATTERS.search(feat)))
    note(block, "" if system["skills.tmb.rank"] else "Tumble has no ranks, and cannot be used untrained")

    items = [item for item in actor.items("attack") if item.system["actionType"].text in ("mwak", "rwak")][:50]
    changes = _feat_changes(actor)
    attacks = [_attack(actor, item, size, changes, feats) for item in items]
    _give_full_attack(block, actor, list(zip(items, attacks, strict=True)))
    give_attacks(block, attacks, NOT_A_SUM)
    if first := first_melee(attacks):
        switch_on(block, reach_weapon=bool(items[attacks.index(first)].system["originalWeaponProperties.rch"]))
    if reach := system["traits.reach"].number:
        give(block, "reach", reach)
    elif size in ("large", "huge", "gargantuan", "colossal"):
        block.asks["reach"] = "the export does not say whether it is tall or long"
    return block


def _give_full_attack(block: StatBlock, actor: Node, armed: list[tuple[Node, Attack]]) -> None:
    """The first that starts in melee, or else the first melee weapon's own attacks."""
    by_id = {item["_id"].text: (item, attack) for item, attack in armed}
    melee = [(item, attack) for item, attack in armed if attack.is_melee]
    steps = [Node({"id": item["_id"].text}) for item, _ in melee[:1]]
    for full in actor.items("full-attack"):
        listed = [step for step in full.system["attacks"].parts if step["id"]]
        if listed and (first := by_id.get(listed[0]["id"].text)) and first[1].is_melee:
            steps = listed
            break
    routine: list[Attack] = []
    for step in steps[: MOST_ATTACKS + 1]:
        if step["id"].text not in by_id or step["attackMode"].text not in ("", "primary"):
            give_routine(block, None, "the export does not give the bonuses of its full attack")
            return
        item, attack = by_id[step["id"].text]
        later = [number_of(part["0"].text, {}) for part in item.system["attackParts"].parts]
        if not later and item.system["attackType"].text == "weapon":
            later = [-drop for drop in (5, 10, 15) if drop < block.keys.get("bab", 0)]
        swings = [replace(attack, bonus=total(attack.bonus, penalty)) for penalty in (0, *later)]
        routine += swings * min(step["count"].number or 1, MOST_ATTACKS + 1)
    if len(routine) > 1:
        give_routine(block, routine, NOT_A_SUM)


def _attack(actor: Node, item: Node, size: str | None, changes: list[_Change], feats: Container[str]) -> Attack:
    system, weapon = actor.system, item.system
    is_melee = weapon["actionType"].text == "mwak"

    def ability(key: str) -> int | None:
        return system[f"abilities.{weapon[key].text}.mod"].number if weapon[key] else 0

    def stored(*paths: str) -> int:
        return sum(system[f"attributes.{path}"].number or 0 for path in paths)

    base = weapon["baseWeaponType"].text

    def from_feats(field: str) -> int | None:
        return total(*(c.bonus for c in changes if c.field == field and (c.weapons is None or base in c.weapons)))

    magic = weapon["enh"].number or 0
    is_secondary = weapon["attackType"].text == "natural" and weapon["primaryAttack"].value is False
    to_hit, dexterity = ability("ability.attack"), system["abilities.dex.mod"].number
    is_light = weapon["finesseable"] or weapon["attackType"].text == "natural"
    if "weapon finesse" in feats and is_light and to_hit is not None and dexterity is not None:
        to_hit = max(to_hit, dexterity)
    bonus = total(
        system["attributes.bab.total"].number,
        to_hit,
        next((value for name, value in SIZE_TO_AC.items() if name == size), None),
        magic or int(bool(weapon["masterwork"])),
        number_of(weapon["attackBonus"].text, {}),
        stored("attack.general", "attack.melee" if is_melee else "attack.ranged"),
        from_feats("featAttackBonus"),
        -4 * (weapon["proficient"].value is False),
        (-2 if "multiattack" in feats else -5) * is_secondary,
    )
    strength = ability("ability.damage")
    times = (
        0.5
        if is_secondary
        else {"": 1, "0": 0, "0.5": 0.5, "1": 1, "1.5": 1.5, "2": 2}.get(weapon["ability.damageMult"].text)
    )
    if strength is not None and strength > 0:
        strength = None if times is None else math.floor(strength * times)
    flat = total(strength, magic, stored("damage.general", "damage.weapon"), from_feats("featDamageBonus"))
    formulas = [_SIZE_ROLL.sub(lambda m: _sized(m, size), part["0"].text) for part in weapon["damage.parts"].parts]
    attack = Attack(item.name, bonus, dice_of(f"{formulas[0]}+{flat}", {}) if formulas else "0", is_melee=is_melee)
    attack.extra = dice_of_all(formulas[1:], {})
    threat, multiplier = weapon["ability.critRange"].number or 20, weapon["ability.critMult"].number or 2
    attack.more = {
        "crit_range": 2 * threat - 21 if weapon["threatRangeExtended"] else threat,
        "crit_multiplier": multiplier,
    } | ({"touch": True} if weapon["ability.vsTouchAc"] else {})
    if not is_melee and weapon["range.units"].text == "ft" and (feet := weapon["range.value"].number):
        attack.ranges = {"increment": feet}
    attack.notes = [words] if (words := weapon["effectNotes"].prose.strip()) else []
    return attack


def _sized(roll: re.Match[str], size: str | None) -> str:
    if size is None:
        return "unknown"
    dice, steps = f"{roll[1]}d{roll[2]}", list(FOUNDRY_SIZES.values()).index(size) - 4
    for _ in range(abs(steps)):
        dice = (_LARGER if steps > 0 else _SMALLER).get(dice, "unknown")
    return dice


def _feat_changes(actor: Node) -> list[_Change]:
    """Such as Weapon Focus. Those that are chosen at each attack, such as Power Attack, are left out."""
    changes = []
    for feat in actor.items("feat"):
        names = {each["value"].text for each in feat.system["customAttributes"].parts}
        for change in feat.system["combatChanges"].parts:
            if change["0"].text == "attack":
                condition = change["2"].text
                is_by_weapon = condition == "'@item.baseWeaponType' === '@self.custom.weaponname'"
                bonus = change["4"].number if is_by_weapon or not condition else None
                changes.append(_Change(change["3"].text, names if is_by_weapon else None, bonus))
    return changes
