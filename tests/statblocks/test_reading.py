"""Pathfinder 2e and 5e text, and exports. The creatures are made up, and their figures are worked by hand."""

import copy
import json
import textwrap
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from sim.chance.dice import Dice
from sim.errors import BadInput
from sim.files.statblocks.reading import read, read_actor, read_file

SHARED = Path(__file__).parents[3] / "shared" / "creatures"

HOUND = """Bog Hound
Large monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 45 (6d10 + 12)
Speed 40 ft., swim 20 ft.
STR DEX CON INT WIS CHA
17 (+3) 8 (−1) 15 (+2) 3 (−4) 12 (+1) 7 (−2)
Saving Throws Con +4
Skills Athletics +5
Challenge 2 (450 XP)
Slippery. The hound doesn’t provoke opportunity attacks in water.
Actions
Multiattack. The hound makes three attacks: one with its bite and two with its claws.
Bite. Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 10 (2d6 + 3) piercing damage plus 2 (1d4) acid \
damage. If the target is a creature, it must succeed on a DC 13 Strength saving throw or be knocked prone.
Claw. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 2 (1d6 − 1) slashing damage, and the target must \
make a DC 12 Constitution saving throw, taking 7 (2d6) poison damage on a failed save.
Spit. Ranged Weapon Attack: +1 to hit, range 20/60 ft., one target. Hit: 3 (1d6) acid damage.
"""
BITE = {"attack": 5, "damage": "2d6+3", "extra_damage": "1d4", "trip": True, "dc": 13}
HOUND_KEYS = BITE | {
    "name": "Bog Hound", "size": "large", "ac": 14, "hp": 45, "speed": 40, "swim_speed": 20, "reach": 10,
    "strength": 17, "str_save": 3, "dex_save": -1, "con_save": 4, "wis_save": 1, "acrobatics": -1, "athletics": 5,
    "attacks": [BITE, {"attack": 4, "damage": "1d6-1"}, {"attack": 4, "damage": "1d6-1"}],
    "ranged": {"attack": 1, "damage": "1d6", "range": 20, "long_range": 60},
}  # fmt: skip
THIEF = """Eel Thief
Medium or Small Humanoid, Neutral
AC 15 Initiative +3 (13)
HP 27 (5d8 + 5)
Speed 30 ft., Climb 30 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 10 +0 +0 Dex 16 +3 +5 Con 12 +1 +1
Int 11 +0 +0 Wis 9 −1 −1 Cha 12 +1 +1
Skills Acrobatics +7
CR 1 (XP 200; PB +2)
Actions
Multiattack. The thief makes two attacks, using Sling or Hook in any combination.
Sling. Ranged Attack Roll: +5, range 30/120 ft. Hit: 5 (1d4 + 3) Bludgeoning damage.
Hook. Melee Attack Roll: +5, reach 5 ft. Hit: 6 (1d6 + 3) Piercing damage, plus 3 (1d6) Poison damage if the attack \
roll had Advantage. If the target is a Large or smaller creature, it has the Grappled condition (escape DC 12).
Bonus Actions
Cunning Action. The thief takes the Dash, Disengage, or Hide action.
"""
HOOK = {"attack": 5, "damage": "1d6+3", "grab": True, "dc": 12}
THIEF_KEYS = HOOK | {
    "name": "Eel Thief", "size": "medium", "ac": 15, "hp": 27, "speed": 30, "climb_speed": 30, "reach": 5,
    "strength": 10, "str_save": 0, "dex_save": 5, "con_save": 1, "wis_save": -1, "acrobatics": 7, "athletics": 0,
    "attacks": [HOOK, HOOK], "cunning_action": True,
    "ranged": {"attack": 5, "damage": "1d4+3", "range": 30, "long_range": 120},
}  # fmt: skip
WARDEN = """GATE WARDEN CREATURE 4
LN LARGE GIANT HUMANOID
Perception +10; darkvision
Skills Athletics +12
Str +4, Dex –1, Con +3, Int +0, Wis +2, Cha +0
Items +1 hook, steel shield (Hardness 5, HP 20, BT 10)
AC 20 (22 with shield raised); Fort +13, Ref +7, Will +10
HP 65
Reactive Strike [reaction]
Speed 25 feet, climb 10 feet
Melee [one-action] +1 hook +14 (agile, deadly d8), Damage 2d6+4 piercing plus 1d4 cold, 1d6 persistent bleed, and \
Knockdown
Ranged [one-action] rock +9 (range increment 40 feet), Damage 1d10+4 bludgeoning
"""
WARDEN_KEYS = {
    "name": "GATE WARDEN", "size": "large", "ac": 20, "shield": 2, "hp": 65, "fort": 13, "reflex": 7, "will": 10,
    "speed": 25, "climb_speed": 10, "acrobatics": -1, "athletics": 12, "reactive_strike": True, "reach": 5,
    "attack": 14, "damage": "2d6+4", "extra_damage": "1d4", "agile": True, "trip": True,
    "ranged": {"attack": 9, "damage": "1d10+4", "increment": 40},
}  # fmt: skip
TEXTS = [(HOUND, "5e", HOUND_KEYS), (THIEF, "5e", THIEF_KEYS), (WARDEN, "pf2", WARDEN_KEYS)]


def item(kind, name, **system):
    return {"_id": name, "type": kind, "name": name, "system": system}


SCORES = {"str": 14, "dex": 18, "con": 12, "int": 10, "wis": 8, "cha": 10}
DUELIST = {
    "name": "Duelist",
    "type": "npc",
    "system": {
        "abilities": {name: {"value": score, "proficient": int(name == "dex")} for name, score in SCORES.items()},
        "attributes": {"ac": {"calc": "default"}, "hp": {"max": 40}, "movement": {"walk": 30}},
        "details": {"cr": 5},
        "traits": {"size": "med"},
        "skills": {"acr": {"value": 2}},
    },
    "items": [
        item("equipment", "Scale", equipped=True, type={"value": "medium"}, armor={"value": 14, "dex": 2}),
        item("equipment", "Spare shield", equipped=False, type={"value": "shield"}, armor={"value": 2}),
        item("feat", "Multiattack", description={"value": "<p>It makes two [[/item .Whip]] attacks.</p>"}),
        item(
            "weapon",
            "Whip",
            type={"value": "martialM"},
            properties=["fin", "rch"],
            magicalBonus=1,
            damage={"base": {"number": 1, "denomination": 4}},
            activities={"a": {"type": "attack", "damage": {"parts": [{"number": 1, "denomination": 6}]}}},
        ),
    ],
}
CRAB = {
    "name": "Crab",
    "type": "npc",
    "system": {
        "attributes": {"ac": {"value": 18}, "hp": {"max": 30}, "speed": {"value": 20}},
        "abilities": {"str": {"mod": 3}, "dex": {"mod": 1}},
        "details": {"level": {"value": 2}},
        "saves": {"fortitude": {"value": 9}, "reflex": {"value": 6}, "will": {"value": 4}},
        "traits": {"size": {"value": "lg"}},
    },
    "items": [
        item(
            "melee",
            "Pincer",
            bonus={"value": 10},
            traits={"value": ["reach-10"]},
            attackEffects={"value": ["grab"]},
            damageRolls={
                "a": {"damage": "1d4", "damageType": "acid"},
                "b": {"damage": "1d8+3", "damageType": "slashing"},
                "c": {"damage": "1d6", "damageType": "fire", "category": "persistent"},
            },
        )
    ],
}
BRUTE = {
    "name": "Brute",
    "type": "npc",
    "system": {
        "abilities": {"str": {"mod": 5}},
        "attributes": {"bab": {"total": 6}},
        "skills": {"tmb": {"mod": 0}},
        "traits": {"size": "lg"},
    },
    "items": [
        item(
            "attack",
            "Axe",
            actionType="mwak",
            attackType="weapon",
            enh=1,
            ability={"attack": "str", "damage": "str", "damageMult": 1.5, "critRange": "20", "critMult": 3},
            damage={"parts": [["sizeRoll(1, 12, @size, @critMult)", "S"]]},
        )
    ],
}
FIGHTER = {
    "build": {
        "name": "Bree",
        "level": 5,
        "size": 1,
        "abilities": SCORES,
        "attributes": {"ancestryhp": 6, "classhp": 10, "speed": 25, "speedBonus": 5},
        "proficiencies": {"fortitude": 4, "reflex": 4, "will": 2, "acrobatics": 2, "athletics": 0},
        "mods": {"Acrobatics": {"Item Bonus": 1}},
        "feats": [["Cat Fall"]],
        "specials": ["Reactive Strike"],
        "armor": [{"name": "Breastplate", "prof": "medium", "worn": True, "res": "resilient"}],
        "weapons": [{"name": "Glaive", "die": "d8", "str": "striking", "attack": 14, "damageBonus": 2}],
        "acTotal": {"acTotal": 22},
    }
}


def one(source):
    (block,) = read(source if isinstance(source, str) else json.dumps(source))
    return block


def assert_has(block, **keys):
    assert {key: block.keys.get(key) for key in keys} == keys


@pytest.mark.parametrize(("text", "rules", "keys"), TEXTS, ids=["2014", "2024", "pf2"])
def test_text_reads_the_same_wherever_its_lines_end(text, rules, keys):
    name, *lines = text.splitlines()
    forms = [text, text.replace("\n", "\r\n"), text.replace("\n", "\n\n"), text.replace(" ", "\xa0")]
    forms.append(name + "\n" + textwrap.fill(" ".join(lines), 50))
    for width in range(24, 70):
        forms.append("\n".join([name, *(textwrap.fill(line, width) for line in lines)]))
        forms.append("\n".join([name, *(line[at : at + width] for line in lines for at in range(0, len(line), width))]))
    for form in forms:
        block = one(form)
        # Digits on a line of their own could be a page number.
        asked = set(block.asks) if any(map(str.isdigit, form.splitlines())) else set()
        assert (block.rules, set(block.asks)) == (rules, asked), form
        assert block.keys == {key: keys[key] for key in keys if key not in asked}, form


def test_what_is_not_played_is_named():
    assert "Slippery" in one(HOUND).not_understood
    assert any(words.startswith("Claw: and the target must make") for words in one(HOUND).not_understood)
    assert one(WARDEN).not_understood == ["+1 hook: deadly d8", "+1 hook: 1d6 persistent bleed"]


def test_several_creatures_keep_their_own_figures():
    assert [block.keys for block in read(HOUND + THIEF)] == [HOUND_KEYS, THIEF_KEYS]
    assert [block.keys["hp"] for block in read(WARDEN + WARDEN.replace("HP 65", "HP 9"))] == [65, 9]


@pytest.mark.parametrize(
    ("text", "old", "new", "key"),
    [
        (HOUND, "Armor Class 14 (natural armor)\n", "", "ac"),
        (HOUND, "14 (natural armor)", "11 in human form, 14 in hound form", "ac"),
        (HOUND, "45 (6d10 + 12)", "40 + 10 for each spell level", "hp"),
        (HOUND, "40 ft., swim 20 ft.", "12 m", "speed"),
        (HOUND, "Large", "Large or Huge", "size"),
        (HOUND, "three attacks", "four attacks", "attacks"),
        (HOUND, "2d6 + 3", "900d6", "damage"),
        (THIEF, "+3 +5", "+3 5", "dex_save"),
        (WARDEN, "HP 65\n", "", "hp"),
        (WARDEN, "HP 65\n", "HP 65\n12\n", "hp"),
        (WARDEN, "Melee", "Melee fist, see below\nMelee", "attack"),
    ],
    ids=lambda value: value[:12],
)
def test_a_doubtful_figure_is_asked_for(text, old, new, key):
    block = one(text.replace(old, new))
    assert key in block.asks
    assert key not in block.keys


@pytest.mark.parametrize(
    ("line", "reacts"),
    [
        ("Attack of Opportunity", True),
        ("Reactive Strikes [reaction] It lashes out.", False),
        ("Wary Its steps never trigger an\nAttack of Opportunity from a foe.", False),
    ],
)
def test_only_the_reaction_itself_is_a_reactive_strike(line, reacts):
    assert one(WARDEN.replace("Reactive Strike [reaction]", line)).keys.get("reactive_strike", False) == reacts


def test_a_block_pasted_as_one_line():
    text = WARDEN.replace(", 1d6 persistent bleed, and Knockdown", " Divine Innate Spells DC 20")
    assert_has(one(text.replace("\n", " ")), name="GATE WARDEN", hp=65, damage="2d6+4", extra_damage="1d4")
    assert one(HOUND.replace("\n", " ")).keys == HOUND_KEYS


def test_six_saves_are_not_pathfinder_modifiers():
    saves = "Str +5, Dex +1, Con +4, Int +0, Wis +3, Cha +0"
    assert_has(one(HOUND.replace("Con +4", saves)), dex_save=1, wis_save=3)


def test_a_dnd5e_actor_is_added_up():
    # Proficiency 3 and Dexterity +4, of which scale mail takes 2. The whip is +1.
    whip = {"attack": 8, "damage": "1d4+5", "extra_damage": "1d6"}
    assert_has(one(DUELIST), ac=16, dex_save=7, wis_save=-1, acrobatics=10, reach=10, attacks=[whip, whip], **whip)


def test_an_older_dnd5e_weapon_holds_its_own_attack():
    damage = {"parts": [["1d10 + @mod", "piercing"]]}
    pike = item("weapon", "Pike", actionType="mwak", weaponType="martialM", damage=damage, range={"value": 10})
    assert_has(one(DUELIST | {"items": [pike]}), attack=5, damage="1d10+2", reach=10)


@pytest.mark.parametrize(("value", "is_off", "ac"), [("+2", False, 18), ("2", True, 16), ("1d4", False, None)])
def test_an_active_effect_counts_or_is_asked_about(value, is_off, ac):
    effect = {"disabled": is_off, "changes": [{"key": "system.attributes.ac.bonus", "mode": 2, "value": value}]}
    block = one(DUELIST | {"effects": [effect]})
    assert (block.keys.get("ac"), "ac" in block.asks) == (ac, ac is None)


def test_a_pf2e_actor_and_its_elite_adjustment():
    assert_has(read_actor(CRAB), ac=18, hp=30, attack=10, damage="1d8+3", extra_damage="1d4", reach=10, grab=True)
    elite = copy.deepcopy(CRAB)
    elite["system"]["attributes"]["adjustment"] = "elite"
    assert_has(read_actor(elite), ac=20, hp=45, attack=12, damage="1d8+5", reflex=8, acrobatics=3)


def test_a_d35e_attack_is_added_up():
    # 6 + 5 + 1, less 1 for its size. A large greataxe is 3d6, and half again of +5 is +7.
    block = one(BRUTE)
    assert_has(block, attack=11, damage="3d6+8", crit_multiplier=3)
    assert [attack["attack"] for attack in block.keys["attacks"]] == [11, 6]
    assert {"reach", "ac", "hp"} <= set(block.asks)


def test_weapon_finesse_serves_a_natural_weapon():
    bite = item("attack", "Bite", actionType="mwak", attackType="natural", ability={"attack": "str"})
    rat = copy.deepcopy(BRUTE) | {"items": [bite, item("feat", "Weapon Finesse")]}
    rat["system"]["abilities"]["dex"] = {"mod": 7}
    assert one(rat).keys["attack"] == 6 + 7 - 1


def test_a_pathbuilder_character_is_added_up():
    # Too weak for a breastplate: -2 to checks and -5 ft. Its rune gives +1 to saves.
    block = one(FIGHTER)
    assert_has(block, size="small", hp=61, speed=25, fort=11, reflex=14, will=7, acrobatics=10, athletics=0)
    assert_has(block, attack=14, damage="2d8+2", reach=10, reactive_strike=True, cat_fall=True)
    assert set(one(json.dumps(FIGHTER).replace("Breastplate", "Odd").replace("Glaive", "Odd")).asks) == {
        "speed", "acrobatics", "athletics", "reach",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no stat block"),
        ("a" * 200_001, "past the limit"),
        (HOUND * 101, "100 creatures"),
        (HOUND + WARDEN, "more than one game"),
        (HOUND + THIEF.replace("Medium or Small Humanoid", ""), "run together"),
        (json.dumps(CRAB)[:-9], "cut off"),
        ('{"a":' * 100_000, "nested too deeply"),
        ('{"walls": []}', "not a Foundry actor"),
        (json.dumps(CRAB | {"_stats": {"systemId": "pf1"}}), "paste the creature's stat block"),
        (json.dumps(CRAB | {"type": "character"}), "Pathbuilder"),
        (json.dumps(CRAB | {"type": "hazard"}), "not a creature"),
        (json.dumps(CRAB | {"items": [{}] * 2001}), "past the limit"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def assert_is_sound(text):
    with suppress(BadInput):
        for block in read(text):
            assert not set(block.keys) & set(block.asks)
            assert all(map(str.isprintable, [block.keys.get("name", ""), *block.asks.values(), *block.not_understood]))
            assert "null" not in json.dumps(block.keys)
            Dice.parse(block.keys.get("damage", "1"))


def test_damaged_text_is_read_or_refused():
    random = Random(1)
    for _ in range(600):
        text = random.choice(TEXTS)[0]
        for _ in range(random.randint(1, 6)):
            at, other = random.randrange(len(text)), random.randrange(len(text))
            patch = random.choice(["", "\n", "\x1b[2J", "\u202e", "İ", "9" * 30, "(", "<7>", text[other : other + 60]])
            text = text[:at] + patch + text[at + random.choice((0, 1, 30)) :]
        assert_is_sound(text[: random.choice((None, random.randrange(len(text))))])


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_a_damaged_export_is_read_or_refused():
    random = Random(2)
    for _ in range(800):
        export = copy.deepcopy(random.choice((DUELIST, CRAB, BRUTE, FIGHTER)))
        for table, key in random.sample(list(places(export)), 3):
            table[key] = random.choice([None, [], {}, [[1]], "\x1b@mod", "²", -1, 0, 1e308, 10**30, 999_999, True])
        assert_is_sound(json.dumps(export))


ANSWERS = json.loads((SHARED / "answers.json").read_text(encoding="utf-8")) if SHARED.is_dir() else {}
RENAMED = {"fly": "fly_speed", "climb": "climb_speed", "swim": "swim_speed", "ref": "reflex", "tumble": "acrobatics"}


@pytest.mark.parametrize("name", [n for n in ANSWERS if n.startswith(("5e/", "pf2/", "srd35/bugbear"))])
def test_real_files(name):
    (block,) = read_file(SHARED / name)
    found = block.keys | {"attack_count": len(block.keys.get("attacks", [1]))}
    found["extra"] = block.keys.get("extra_damage", "").split("+")
    assert block.rules == name.partition("/")[0]
    for key, value in (ANSWERS[name] | ANSWERS[name].get("derived", {})).items():
        if key not in ("about", "derived", "base_speed"):
            assert found.get(RENAMED.get(key, key), False) == value, key
