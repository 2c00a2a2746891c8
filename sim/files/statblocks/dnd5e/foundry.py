"""An actor of Foundry's dnd5e system, which stores parts and adds them up when it runs."""

import re
from dataclasses import replace

from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.dnd5e.actions import add_riders, give_multiattack, matters
from sim.files.statblocks.dnd5e.effects import UNKNOWN, is_in_use, with_effects
from sim.files.statblocks.figures import (
    Attack,
    first_melee,
    give,
    give_attacks,
    give_other_speeds,
    give_routine,
    modifier,
    note,
    switch_on,
    total,
)
from sim.files.statblocks.node import FOUNDRY_SIZES, NOT_A_SUM, Node, dice_of, dice_of_all, number_of

_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_UNARMORED = {
    "mage": "13+@abilities.dex.mod",
    "draconic": "13+@abilities.dex.mod",
    "unarmoredMonk": "10+@abilities.dex.mod+@abilities.wis.mod",
    "unarmoredBarb": "10+@abilities.dex.mod+@abilities.con.mod",
    "unarmoredBard": "10+@abilities.dex.mod+@abilities.cha.mod",
}


def read(actor: Node) -> StatBlock:
    return _Actor(with_effects(actor)).block()


class _Actor:
    def __init__(self, actor: Node) -> None:
        self.actor, self.system = actor, actor.system
        self.is_npc = actor["type"].text != "character"
        self.level = sum(item.system["levels"].number or 0 for item in actor.items("class"))
        rating = self.system["details.cr"]
        rank = (1 if rating.text.startswith("0") else rating.number) if self.is_npc else self.level
        self.proficiency = None if rank is None else (max(rank, self.level, 1) + 7) // 4
        self.scores = {name: self.system[f"abilities.{name}.value"].number for name in _ABILITIES}
        self.modifiers = {name: None if score is None else modifier(score) for name, score in self.scores.items()}
        self.variables = {f"abilities.{name}.mod": value for name, value in self.modifiers.items()}
        self.variables |= dict.fromkeys(("prof", "attributes.prof"), self.proficiency)
        for item in actor.items("class"):
            self.variables[f"classes.{item.system['identifier'].text}.levels"] = item.system["levels"].number
        self.names = {item["_id"].text: item.name.partition(" (")[0] for item in actor["items"].parts}

    def block(self) -> StatBlock:
        block = StatBlock("5e")
        give(block, "name", self.actor.name)
        give(block, "size", FOUNDRY_SIZES.get(self.system["traits.size"].text))
        self._speeds(block)
        give(block, "ac", self._ac(), NOT_A_SUM)
        give(block, "hp", self._hp(), NOT_A_SUM)
        give(block, "strength", self.scores["str"])
        for name in ("str", "dex", "con", "wis"):
            ability = self.system[f"abilities.{name}"]
            bonuses = self._sum(ability["bonuses.save"], self.system["bonuses.abilities.save"])
            save = total(self.modifiers[name], self._trained(ability["proficient"]), bonuses)
            give(block, f"{name}_save", save, NOT_A_SUM)
        give(block, "acrobatics", self._skill("acr", "dex"), NOT_A_SUM)
        give(block, "athletics", self._skill("ath", "str"), NOT_A_SUM)
        self._actions(block)
        note(block, *(word for effect in self.actor["effects"].parts for word in effect["statuses"].words))
        note(block, "exhaustion" if self.system["attributes.exhaustion"].number else "")
        return block

    def _sum(self, *formulas: Node) -> int | None:
        return total(*(number_of(formula.text, self.variables) for formula in formulas))

    def _trained(self, times: Node) -> int | None:
        if not times:
            return 0
        halves = {"0.5": 1, "1": 2, "2": 4}.get(times.text)
        return None if halves is None or self.proficiency is None else self.proficiency * halves // 2

    def _skill(self, key: str, usual: str) -> int | None:
        skill, bonuses = self.system[f"skills.{key}"], self.system["bonuses.abilities"]
        name = skill["ability"].text or usual
        times = skill["value"] or Node(0.5 if self.actor["flags.dnd5e.jackOfAllTrades"] else 0)
        own = self.system[f"abilities.{name}.bonuses.check"]
        more = self._sum(skill["bonuses.check"], own, bonuses["check"], bonuses["skill"])
        return total(self.modifiers.get(name), self._trained(times), more)

    def _speeds(self, block: StatBlock) -> None:
        own = self.system["attributes.movement"]
        race = next((item.system["movement"] for item in self.actor.items("race")), Node())
        if not (own or race) or (own["units"] | race["units"]).text not in ("", "ft"):
            block.asks["speed"] = "no speed in feet was found"
            return
        speeds: dict[str, int | None] = {}
        for kind in ("walk", "climb", "swim", "fly", "burrow"):
            stored, racial = own[kind] | own[f"speeds.{kind}"], race[kind] | race[f"speeds.{kind}"]
            # An effect that adds to an empty field leaves a sign there.
            formula = racial.text + stored.text if stored.text.startswith("+") else (stored | racial).text
            feet = number_of(formula, self.variables | {"attributes.movement.walk": speeds.get("walk")})
            speeds[kind] = feet and total(feet, self._sum(own["bonus"]))
        give(block, "speed", speeds["walk"] if any(speeds.values()) or self.is_npc else None, NOT_A_SUM)
        give_other_speeds(block, {f"{kind}_speed": speeds[kind] for kind in ("climb", "swim", "fly")})
        note(block, "burrow speed" if speeds["burrow"] else "")

    def _ac(self) -> int | None:
        ac, dex = self.system["attributes.ac"], self.modifiers["dex"]
        how = ac["calc"].text
        if how in ("flat", ""):
            return (ac["flat"] | ac["value"]).number
        worn: dict[str, int | None] = {}
        for item in self.actor.items("equipment"):
            system, armor = item.system, item.system["armor"]
            kind = (system["type.value"] | armor["type"]).text
            if system["equipped"] and kind in ("light", "medium", "heavy", "natural", "shield"):
                value = total(armor["value"].number, self._sum(armor["magicalBonus"]) if is_in_use(item) else 0)
                most = armor["dex"].number
                agility = 0 if kind in ("heavy", "shield") else dex if dex is None or most is None else min(dex, most)
                worn.setdefault("shield" if kind == "shield" else "armor", total(value, agility))
        if how == "natural":
            base = ac["flat"].number
        elif how == "default":
            base = worn.get("armor", total(10, dex))
        else:
            base = number_of(_UNARMORED.get(how, ac["formula"].text or UNKNOWN), self.variables)
        return total(base, worn.get("shield", 0), self._sum(ac["bonus"]))

    def _hp(self) -> int | None:
        hp = self.system["attributes.hp"]
        if hp["max"].text or self.is_npc:
            return hp["max"].number
        gains: list[int | None] = []
        each = total(self.modifiers["con"], self._sum(hp["bonuses.level"]))
        for item in self.actor.items("class"):
            die = Node((item.system["hd.denomination"] | item.system["hitDice"]).text.removeprefix("d")).number
            for step in item.system["advancement"].parts:
                if step["type"].text == "HitPoints" and die:
                    rolls = step["value"].parts[: item.system["levels"].number]
                    gains += [total({"max": die, "avg": die // 2 + 1}.get(r.text, r.number), each) for r in rolls]
        return total(*gains, self._sum(hp["bonuses.overall"])) if gains and len(gains) == self.level else None

    def _prose(self, item: Node) -> str:
        """Its description, with Foundry's links as the words that they show."""
        prose = item.system["description.value"].prose
        prose = prose.replace("[[lookup @skills.ath.passive]]", str(total(10, self._skill("ath", "str"))))
        prose = re.sub(r"\[\[lookup @name[^\]]{0,20}\]\](?:\{[^}]{0,40}\})?", "creature", prose)
        prose = re.sub(
            r"\[\[/item \.?([^\]]{1,80})\]\](?:\{[^}]{0,80}\})?", lambda m: self.names.get(m[1], m[1]), prose
        )
        prose = re.sub(r"&[Rr]eference\[(\w{1,30})[^\]]{0,40}\](?:\{[^}]{0,40}\})?", r"\1", prose)
        prose = re.sub(r"@UUID\[[^\]]{0,200}\]\{([^}]{0,80})\}", r"\1", prose)

        def looked_up(match: re.Match[str]) -> str:
            return item.system[f"activities.{match[2]}.{match[1]}"].text or "..."

        prose = re.sub(r"\[\[lookup @([\w.]{1,60}) activity=(\w{1,20})\]\]", looked_up, prose)
        return re.sub(r"\[\[[^\]]{0,120}\]\]", "", prose)

    def _actions(self, block: StatBlock) -> None:
        items = self.actor.items("weapon", "feat") if self.is_npc else self.actor.items("weapon")
        # An NPC's sheet has the order of its stat block. A character fights with what it has in hand.
        items.sort(key=lambda item: (item["sort"].number or 0) if self.is_npc else not item.system["equipped"])
        armed = [(item, activity) for item in items if (activity := _attack_activity(item))]
        attacks = [attack for item, activity in armed[:50] for attack in self._attacks(item, activity)]
        feats = {item.name.partition(" (")[0]: item for item in self.actor.items("feat")}
        extra = {"Extra Attack": 2, "Two Extra Attacks": 3, "Three Extra Attacks": 4}
        if "Multiattack" in feats:
            give_multiattack(block, self._prose(feats["Multiattack"]), attacks)
        elif (counts := [extra[name] for name in feats if name in extra]) and (first := first_melee(attacks)):
            # In 2014 a fighter's one feature grows at levels 11 and 20.
            levels = [c.system["levels"].number or 0 for c in self.actor.items("class") if c.name == "Fighter"]
            count = max(*counts, *(2 + (level >= 11) + (level >= 20) for level in levels), 2)
            give_routine(block, [first] * count, NOT_A_SUM)
        give_attacks(block, attacks, NOT_A_SUM)
        switch_on(block, cunning_action="Cunning Action" in feats)
        played = {"Multiattack", *extra, *(attack.name for attack in attacks)}
        note(block, *(name for name, item in feats.items() if name not in played and matters(name, self._prose(item))))

    def _attacks(self, item: Node, activity: Node) -> list[Attack]:
        """Two, if the weapon can be thrown."""
        system, properties = item.system, item.system["properties"].words
        kind = (system["type.value"] | system["weaponType"]).text
        ranges = activity["range"] if activity["range.override"] or item["type"].text != "weapon" else system["range"]
        far, reach = ranges["value"].number, system["range.reach"].number
        stated = activity["attack.type.value"].text
        is_shot = kind == "natural" and not reach and (far or 0) > 30
        is_melee = stated == "melee" if stated else not (kind.endswith("R") or is_shot)
        is_thrown = is_melee and bool(far) and ("thr" in properties or (not stated and bool(reach) and reach != far))
        if reach is None:
            is_reach = not system["activities"] or item["type"].text != "weapon"
            reach = far if far and is_reach and not is_thrown else 10 if "rch" in properties else 5

        is_spell = activity["attack.type.classification"].text == "spell"
        takes_best = "fin" in properties or (kind == "natural" and bool(system["activities"]))
        ability = self._ability(activity["attack.ability"].text, kind, takes_best, is_melee, is_spell)
        variables = self.variables | {"mod": ability}
        magic = system["magicalBonus"].text if is_in_use(item.replaced("system.equipped", True)) else ""
        shared = self.system[f"bonuses.{'m' if is_melee else 'r'}{'s' if is_spell else 'w'}ak"]
        bonus = number_of(activity["attack.bonus"].text, variables)
        if not activity["attack.flat"]:
            bonus = total(
                bonus, ability, self._weapon_proficiency(system, kind), self._sum(Node(magic), shared["attack"])
            )

        formulas = [_formula(part) for part in activity["damage.parts"].parts]
        if activity["damage.includeBase"].value is not False and (base := _formula(system["damage.base"])):
            has_modifier = (
                re.search("[0-9]d[0-9]", base) and "@mod" not in base and not (is_spell and kind == "natural")
            )
            formulas.insert(0, base + "+@mod" if has_modifier else base)
        formulas = [formula for formula in formulas if formula]
        first = "+".join(filter(None, (*formulas[:1], magic, shared["damage"].text)))
        attack = Attack(item.name, bonus, dice_of(first, variables) if formulas else "0", reach=reach)
        attack.extra = dice_of_all(formulas[1:], variables)
        if self.is_npc:
            prose = self._prose(item)
            add_riders(attack, re.sub(r"(?s)^.{0,200}?Hit:.{0,40}?damage(?:\s+plus.{0,40}?damage)?", "", prose))
        shot = replace(attack, is_melee=False)
        if ranges["units"].text in ("", "ft", "self", "touch"):
            shot.ranges = {key: feet for key, feet in (("range", far), ("long_range", ranges["long"].number)) if feet}
        else:
            attack.reach = None
        return [attack, shot] if is_thrown else [attack] if is_melee else [shot]

    def _ability(self, name: str, kind: str, takes_best: bool, is_melee: bool, is_spell: bool) -> int | None:
        if name == "none":
            return 0
        if name == "spellcasting" or (is_spell and not name):
            return self.modifiers.get(self.system["attributes.spellcasting"].text)
        if name:
            return self.modifiers.get(name)
        strength, dexterity = self.modifiers["str"], self.modifiers["dex"]
        if takes_best:
            return None if strength is None or dexterity is None else max(strength, dexterity)
        return strength if kind.endswith("M") or (is_melee and not kind.endswith("R")) else dexterity

    def _weapon_proficiency(self, weapon: Node, kind: str) -> int | None:
        stored = weapon["proficient"].value
        if stored is not None:
            return self.proficiency if stored else 0
        known = self.system["traits.weaponProf.value"].words
        is_known = self.is_npc or kind == "natural" or kind[:3] in known or weapon["type.baseItem"].text in known
        return self.proficiency if is_known else 0


def _attack_activity(item: Node) -> Node:
    """Before version 4 of the system, the item itself held these."""
    system = item.system
    if action := re.fullmatch("([mr])([ws])ak", "" if system["activities"] else system["actionType"].text):
        kind = {"value": "melee" if action[1] == "m" else "ranged", "classification": "spell" * (action[2] == "s")}
        bonus = (system["attack.bonus"] | system["attackBonus"]).value
        attack = {"ability": system["ability"].value, "bonus": bonus, "flat": system["attack.flat"].value, "type": kind}
        return Node({"attack": attack, "damage": system["damage"].value, "range": system["range"].value})
    return next((activity for activity in system["activities"].parts if activity["type"].text == "attack"), Node())


def _formula(part: Node) -> str:
    if isinstance(part.value, list):
        return part["0"].text
    if part["custom.enabled"]:
        return part["custom.formula"].text
    dice = f"{part['number'].text}d{part['denomination'].text}" if part["number"] and part["denomination"] else ""
    return "+".join(filter(None, (dice, part["bonus"].text)))
