"""Stat blocks of 3.5 and Pathfinder 1e. The creatures here are invented."""

import json
import textwrap
from pathlib import Path
from random import Random

import pytest

from sim.errors import BadInput
from sim.files.statblocks.d20 import read
from sim.rules.d20.creatures import Foe, Mover, PathfinderFoe

SHARED = Path(__file__).parents[3] / "shared" / "creatures"

BESTIARY = """Bog Warden CR 5
XP 1,600
NE Large monstrous humanoid
Init +2; Senses darkvision 60 ft.; Perception +9
DEFENSE
AC 19, touch 12, flat-footed 16 (+2 Dex, +1 dodge, +7 natural, –1 size)
hp 52 (7d10+14)
Fort +6, Ref +7, Will –1
Defensive Abilities improved uncanny dodge
OFFENSE
Speed 40 ft., swim 20 ft.
Melee bite +10 (1d8+4/19–20/×3 plus 1d6 acid and grab), 2 claws +9 (1d6+2 plus trip) or club +10/+5 (1d8+6)
Ranged javelin +8 (1d8+4)
Space 10 ft.; Reach 10 ft.
Special Attacks pounce
TACTICS
Base Statistics When calm, its statistics are AC 21; Str 14, Dex 15; CMB +9; CMD 20; Skills Acrobatics +1.
STATISTICS
Str 18, Dex 15, Con 14, Int 8, Wis 9, Cha 7
Base Atk +7; CMB +12 (+14 trip, +16 grapple); CMD 25 (29 vs. trip)
Feats Dodge, Ranged Study, Combat Reflexes, Mobility, Run
Skills Acrobatics +9 (+15 when jumping), Swim +12; Racial Modifiers +4 Climb
"""
TABLE = """Mire Hound
\tMire Hound\tMire Rider, 3rd-Level Fighter
\tLarge Magical Beast\tMedium Humanoid (Dwarf)
Hit Dice:\t4d10+8 (30 hp)\t3d10+6 (22 hp)
Initiative:\t+2\t+1
Speed:\t50 ft. (10 squares)\t20 ft. in chainmail (4 squares); base speed 20 ft.
Armor Class:\t15 (–1 size, +2 Dex, +4 natural), touch 11, flat-footed 13\t16 (+1 Dex, +5 chainmail), touch 11, \
flat-footed 15
Base Attack/Grapple:\t+4/+12\t+3/+5
Attack:\tBite +7 melee (1d8+6)\t+1 glaive +6 melee (1d10+4/×3) or light crossbow +4 ranged (1d8/19–20)
Full Attack:\tBite +7 melee (1d8+6)\t2 handaxes +1 melee (1d6+2, 1d6+1); or light crossbow +4 ranged (1d8/19–20)
Space/Reach:\t10 ft./5 ft.\t5 ft./5 ft. (10 ft. with glaive)
Special Attacks:\tTrip, improved grab\t—
Special Qualities:\tScent\tEvasion
Saves:\tFort +6, Ref +6, Will +2\tFort +5, Ref +2, Will +1
Abilities:\tStr 19, Dex 15, Con 15, Int 4, Wis 12, Cha 8\tStr 14, Dex 13, Con 14, Int 10, Wis 10, Cha 8
Skills:\tJump +14, Listen +4\tJump –5, Tumble +2
Feats:\tFlyby Attack, RunB\tDodgeB, Precise Shot
"""
LATER = """Reed Stalker CR 3
Usually CE Medium fey
Init +3; Senses Listen +4, Spot +4
AC 15, touch 13, flat-footed 12; Dodge, uncanny dodge
hp 22 (4 HD)
Miss Chance 20%
Fort +3, Ref +7, Will +4
Spd 30 ft. (6 squares), climb 20 ft.
Melee 2 claws +5 each (1d4+1) and bite +0 (1d6)
Melee longspear +3 (1d8+1/x3)
Base Atk +2; Grp +3
Abilities Str 12, Dex 17, Con 14, Int 10, Wis 10, Cha 12
Feats Dodge, Spring Attack
Skills Balance +5, Tumble +10
"""
PATHBUILDER = """ISOLDE
Lawful Good Small Halfling Rogue 3;
Init 4; Senses Perception: +6
AC 15, touch 15, flat-footed 11
Hp 21
Fort 2, Ref 8, Will 2
Speed 20 ft.
Melee Rapier +7 (1d4+1 18-20), Dagger +7 (1d3+1 19-20),
Str 12, Dex 18, Con 10, Int 10, Wis 10, Cha 10
Base Atk + +2; CMB +2; CMD 16
Feats Nimble Moves; Weapon Finesse;
Skills Acrobatics +12; Climb +7;
"""
BLOCKS = (BESTIARY, TABLE, LATER, PATHBUILDER)


def one(text, rules=None):
    (block,) = read(text, rules)
    return block


def with_line(line, text=BESTIARY):
    label = line.split()[0]
    return one("\n".join(line if each.startswith(label + " ") else each for each in text.splitlines()))


def has(block, **keys):
    return {key: block.keys.get(key) for key in keys} == keys


def validate(block):
    foe = PathfinderFoe if block.rules == "pf1" else Foe
    stand_ins = {"name": "A", "ac": 10, "attack": 0, "damage": 1, "bab": 0, "cmd": 10, "acrobatics": 0}
    keys = {key: value for key, value in stand_ins.items() if key in block.asks} | block.keys
    assert not block.asks.keys() & block.keys.keys()
    assert keys.keys() <= foe.model_fields.keys() | Mover.model_fields.keys()
    foe.model_validate({key: keys[key] for key in keys if key in foe.model_fields} | {"at": "A1"})
    if keys.get("speed") != 0:
        Mover.model_validate({key: keys[key] for key in keys if key in Mover.model_fields} | {"at": "A1", "goal": "B2"})


def test_bestiary():
    block = one(BESTIARY)
    bite = {"attack": 10, "damage": "1d8+4", "crit_range": 19, "crit_multiplier": 3, "extra_damage": "1d6"}
    bite |= {"grab": True, "grapple": 16}
    claw = {"attack": 9, "damage": "1d6+2", "trip": True, "trip_bonus": 14}
    assert (block.rules, block.asks, block.not_understood) == ("pf1", {}, ["pounce"])
    assert block.keys == bite | {
        "name": "Bog Warden", "size": "large", "speed": 40, "swim_speed": 20, "reach": 10, "hp": 52,
        "ac": 19, "touch_ac": 12, "flat_footed_ac": 16, "fort": 6, "reflex": 7, "will": -1,
        "bab": 7, "cmb": 12, "cmd": 25, "stability": 4, "str_modifier": 4, "dex_modifier": 2,
        "acrobatics": 9, "escape_artist": 2, "swim": 12, "jump": 15 - 4,
        "attacks": [bite, claw, claw], "ranged": {"attack": 8, "damage": "1d8+4", "increment": 30},
        "combat_reflexes": True, "mobility": True, "run_feat": True,
        "uncanny_dodge": True, "improved_uncanny_dodge": True,
    }  # fmt: skip


def test_table_has_a_creature_in_each_column():
    hound, rider = read(TABLE, None)
    assert (hound.rules, hound.asks, rider.asks) == ("srd35", {}, {})
    assert has(hound, name="Mire Hound", size="large", hp=30, reach=5, attack=7, attacks=None, jump=14 - 8)
    assert has(hound, trip=True, trip_bonus=4 + 4, grab=True, grapple=12, run_feat=True, ranks=None)
    assert has(rider, name="Mire Rider, 3rd-Level Fighter", size="medium", ac=16, speed=20, attack=6, damage="1d10+4")
    assert has(rider, reach=5, reach_weapon=True, armor="medium", slow_and_steady=True, dodge=True, evasion=True)
    assert has(rider, acrobatics=2, ranks=1, balance=1 - 5, jump=-5 + 6)
    assert rider.keys["attacks"] == [{"attack": 1, "damage": "1d6+2"}, {"attack": 1, "damage": "1d6+1"}]
    assert rider.keys["ranged"] == {"attack": 4, "damage": "1d8", "crit_range": 19, "increment": 80, "precise": True}


def test_columns_without_tabs_are_refused():
    with pytest.raises(BadInput, match="2 creatures, and no tabs"):
        read(TABLE.replace("\t", " "), None)


@pytest.mark.parametrize(("weapon", "grabs"), [("bite", [True, None]), ("claw", [None, True]), ("", [None, None])])
def test_improved_grab_goes_with_the_attack_that_its_description_names(weapon, grabs):
    text = TABLE.replace(
        "Full Attack:\tBite +7 melee (1d8+6)", "Full Attack:\tBite +7 melee (1d8) and claw +2 melee (2)"
    )
    prose = f"Improved Grab (Ex): It has to hit a foe with its {weapon} attack." if weapon else ""
    hound = read(text + prose, None)[0]
    assert [each.get("grab") for each in hound.keys["attacks"]] == grabs
    assert ("improved grab" in hound.not_understood) == (not weapon)


def test_later_layout():
    block = one(LATER)
    assert (block.rules, block.asks) == ("srd35", {})
    assert has(block, name="Reed Stalker", size="medium", hp=22, grapple=3, climb_speed=20, concealment=20)
    assert has(block, dodge=True, spring_attack=True, uncanny_dodge=True, acrobatics=10, balance=5, reach_weapon=None)
    assert [each["attack"] for each in block.keys["attacks"]] == [5, 5, 0]


def test_pathbuilder_lists_weapons_and_not_a_routine():
    block = one(PATHBUILDER)
    assert has(block, name="ISOLDE", size="small", hp=21, reflex=8, bab=2, nimble_moves=True)
    assert has(block, attack=7, damage="1d4+1", crit_range=18, attacks=None)


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("Speed 50 ft. (35 ft. in armor), swim 30 ft.", {"speed": 35, "swim_speed": 30}),
        ("Speed 40 ft., fly 90 ft. (good); 30 ft., fly 60 ft. in armor", {"speed": 30, "fly_speed": 60}),
        ("Speed 30 ft. (40 ft. without armor)", {"speed": 30}),
        ("Speed 35 ft. (50 ft. base)", {"speed": 35}),
        ("Speed fly 30 ft. (perfect, 40 ft. without armor)", {"speed": 0, "fly_speed": 30}),
        ("Speed swim 60 ft., jet 200 ft.", {"speed": 0, "swim_speed": 60}),
        ("hp 53 (7d8+7) (currently 34)", {"hp": 53}),
        ("Melee +1 sword +9 (1d8+4+1d6 fire/19-20)", {"attack": 9, "damage": "1d8+4", "extra_damage": "1d6"}),
        ("Melee +1 axe +9 (1d8+4/x3 plus 2d6 vs. undead)", {"crit_multiplier": 3, "extra_damage": None}),
        ("Melee touch –1 (2d6 cold)", {"attack": -1, "damage": "2d6", "touch": True}),
        ("Melee bite +5 (1d6 plus 1d4 Con damage)", {"damage": "1d6", "extra_damage": None}),
        ("Melee bite +5 (1d6) or orc double axe +3/-2 (1d8)", {"attacks": None}),
        ("Melee longspear +5 (2d6)", {"reach": 10, "reach_weapon": True}),
        ("Space 10 ft.; Reach 5 ft. (15 ft. with bite)", {"reach": 15, "reach_weapon": None}),
        ("Space 10 ft.; Reach 5 ft. (15 ft. with tail)", {"reach": 5}),
        ("Ranged spit +8 touch (2d6 acid)", {"ranged": None}),
    ],
)
def test_lines(line, keys):
    assert has(with_line(line), **keys)


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("Melee swarm (2d6 plus poison)", "attack"),
        ("Melee bite +8 14 (1d8+7), claw +3 (1d4)", "attack"),
        ("Melee touch +5 (1d4 Wisdom drain)", "damage"),
        ("Melee bite +5 (1d6), 1d4 quills +5 (1d6)", "attacks"),
        ("Melee 20 tentacles +5 (1d6)", "attacks"),
        ("Melee bite +5 (900d6)", "damage"),
        ("AC 15 or 17 (+2 shield), touch 10, flat-footed 15 or 17", "ac"),
        ("Base Atk +7; CMB —; CMD —", "cmd"),
        ("Space 10 ft.", "reach"),
        ("Speed 50 ft. (35 ft. in armor)", "armor"),
        ("hp 7d10+14", "hp"),
    ],
)
def test_what_is_missing_or_unclear_is_asked_for(line, key):
    block = with_line(line)
    assert key in block.asks
    validate(block)


def test_rules_settle_only_an_unclear_game():
    unclear = "Imp CR 1\nLE Small fey\nInit +1\nAC 12, touch 12\nhp 5\nSpeed 20 ft.\nMelee bite +1 (1d3)"
    with pytest.raises(BadInput, match="srd35 or pf1"):
        read(unclear, None)
    assert [one(unclear, rules).rules for rules in ("pf1", "srd35")] == ["pf1", "srd35"]
    assert one(BESTIARY, "srd35").rules == "pf1"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Dear all, the game is on Friday.",
        "Imp\nSmall Fiend\nAC 13 Initiative +3 (13)\nHP 21 (6d4+6)\nSpeed 20 ft.\nSting. Melee Attack Roll: +5",
        "Imp Creature 1\nPerception +7\nAC 17; Fort +5, Ref +9, Will +7\nHP 15\nSpeed 20 feet\nMelee stinger +9",
    ],
)
def test_other_text_is_left_alone(text):
    assert read(text, "pf1") == []


def test_several_blocks_and_too_many():
    blocks = read("\n".join((BESTIARY, LATER, PATHBUILDER)), None)
    assert [each.keys for each in blocks] == [one(each).keys for each in (BESTIARY, LATER, PATHBUILDER)]
    with pytest.raises(BadInput, match="limit of 100"):
        read(LATER * 101, None)


@pytest.mark.parametrize("text", BLOCKS)
def test_a_line_may_end_anywhere(text):
    def figures(text):
        return [(each.keys | {"name": ""}, each.asks.keys() - {"name"}) for each in read(text, None)]

    for width in (5, 7, 23, 41):
        cut = "\n".join(line[at : at + width] for line in text.splitlines() for at in range(0, len(line), width))
        assert figures(cut) == figures(text)
    if text is not TABLE:
        assert figures(textwrap.fill(text, 48)) == figures(text.lower()) == figures(text.upper()) == figures(text)


def test_damaged_text_is_read_or_refused():
    random = Random(18)
    scraps = [*"()[],;/+-\t\n\x1b\u202e", "9" * 30, " or ", "Melee ", "İ", "٣", "0", "d0", " plus grab", "Init +1 "]
    for _ in range(400):
        text = random.choice(BLOCKS)
        for _ in range(random.randint(1, 10)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(scraps) + text[at + random.choice((0, 0, 1, 5, 60)) :]
        try:
            blocks = read(text, "pf1")
        except BadInput:
            continue
        for block in blocks:
            validate(block)
            assert all(map(str.isprintable, [block.keys.get("name", ""), *block.asks.values(), *block.not_understood]))


@pytest.mark.skipif(not SHARED.is_dir(), reason="the shared files are absent")
def test_shared_files():
    answers = json.loads((SHARED / "answers.json").read_text(encoding="utf-8"))
    ours = {"ref": "reflex", "tumble": "acrobatics", "climb": "climb_speed", "swim": "swim_speed", "fly": "fly_speed"}
    paths = [path for game in ("pf1", "srd35") for path in (SHARED / game).glob("*.txt")]
    assert paths
    for path in paths:
        first = answers[f"{path.parent.name}/{path.name}"]
        blocks = read(path.read_text(encoding="utf-8"), None)
        for block, answer in zip(blocks, [first, *first.get("others", [])], strict=True):
            validate(block)
            keys = {"attack_count": len(block.keys.get("attacks", "1")), "extra": [block.keys.get("extra_damage")]}
            keys |= block.keys
            assert block.rules == path.parent.name
            for key in answer.keys() - {"about", "others", "base_speed", "reach_with"}:
                assert keys.get(ours.get(key, key), False) == answer[key], (path.name, key)


def test_markdown_and_a_page_number():
    marked = BESTIARY.replace("Speed", "**Speed**").replace("AC 19", "**AC** 19").replace("Bog", "## Bog")
    assert one(marked).keys == one(BESTIARY).keys
    assert "will" in one(BESTIARY.replace("Will –1", "Will –1\n12")).asks
