import re
from pathlib import Path

import pytest

import sim
from sim import rules
from sim.files import roster
from sim.window.state.game_switch import switched

RULES = Path(rules.__file__).parent
MANUAL = (Path(__file__).parents[2] / "docs" / "roster.md").read_text("utf-8")


def scene(tmp_path, game, foe, mover="rogue 5", more=""):
    path = tmp_path / "scene.toml"
    path.write_text(
        f'rules = "{game}"\nmap.grid = "......\\n......"\nmover = [{{ like = "{mover}", at = "A1", goal = "B1" }}]\n'
        f'foe = [{{ like = "{foe}", at = "C1"{more} }}]\n'
    )
    return sim.load(path)


def written(attack):
    text = f"{attack.attack:+} {attack.damage}"
    text += f"/{attack.crit_range}-20" * (attack.crit_range < 20)
    text += f"/x{attack.crit_multiplier}" * (attack.crit_multiplier > 2)
    return text + " trip" * attack.trip + " grab" * attack.grab + f" DC {attack.dc}" * bool(attack.dc)


# From the 3.5 SRD's tables and the Bestiary: size, reach, speed, BAB; then the full attack, and the ranged one.
BOOKS = [
    ("srd35", "troll", "large 10 30 4", "+9 1d6+6, +9 1d6+6, +4 1d6+3", None, {}),
    ("srd35", "ogre", "large 10 30 3", "+8 2d8+7", ("+1 1d8+5", 30, 150), {"climb": 5}),
    ("srd35", "orc", "medium 5 30 1", "+4 2d4+4/18-20", ("+1 1d6+3", 30, 150), {}),
    ("srd35", "goblin", "small 5 30 1", "+2 1d6", ("+3 1d4", 30, 150), {}),
    ("srd35", "wolf", "medium 5 50 1", "+3 1d6+1 trip", None, {"trip_bonus": 1}),
    ("srd35", "owlbear", "large 5 30 5", "+9 1d6+5 grab, +9 1d6+5 grab, +4 1d8+2", None, {"grapple": 14}),
    ("srd35", "ghoul", "medium 5 30 1", "+2 1d6+1 DC 12, +0 1d3 DC 12, +0 1d3 DC 12", None, {"balance": 6, "climb": 5}),
    ("srd35", "hill giant", "large 10 30 9", "+16 2d8+10, +11 2d8+10", ("+8 2d6+7", 120, 600), {"climb": 7}),
    ("pf1", "troll", "large 10 30 4", "+8 1d8+5, +8 1d6+5, +8 1d6+5", None, {"cmb": 10, "cmd": 22}),
    ("pf1", "ogre", "large 10 30 3", "+7 2d8+7", ("+1 1d8+5", 30, 150), {"cmb": 9, "cmd": 18, "climb": 7}),
    ("pf1", "orc", "medium 5 30 1", "+5 2d4+4/18-20", ("+1 1d6+3", 30, 150), {"cmb": 4, "cmd": 14}),
    ("pf1", "goblin", "small 5 30 1", "+2 1d4/19-20", ("+4 1d4/x3", 60, 600), {"cmb": 0, "cmd": 12, "swim": 4}),
    ("pf1", "wolf", "medium 5 50 1", "+2 1d6+1 trip", None, {"cmb": 2, "cmd": 14}),
    ("pf1", "crocodile", "large 5 20 2", "+5 1d8+4 grab, +0 1d12+2", None, {"cmb": 7, "cmd": 18, "swim_speed": 30}),
    ("pf1", "hill giant", "large 10 30 7", "+14 2d8+10, +9 2d8+10", ("+6 1d8+10", 120, 600), {"cmb": 15, "cmd": 24}),
]


@pytest.mark.parametrize(("game", "name", "body", "melee", "ranged", "others"), BOOKS)
def test_a_monster_is_as_published(tmp_path, game, name, body, melee, ranged, others):
    foe = scene(tmp_path, game, name).foes[0]
    assert f"{foe.size} {5 * foe.reach_band[1]} {foe.speed} {foe.bab}" == body
    assert ", ".join(map(written, foe.full_attack)) == melee
    assert written(foe) == melee.split(", ")[0]
    assert (foe.ranged and (written(foe.ranged), foe.ranged.increment_feet, foe.ranged.farthest)) == ranged
    assert {key: getattr(foe, key) for key in others} == others


@pytest.mark.parametrize(("game", "unhurt"), [("srd35", 0.4 * 0.4 * 0.65), ("pf1", 0.45**3)])
def test_a_troll_makes_its_full_attack(tmp_path, game, unhurt):
    """Against AC 18, +9 misses on 8 faces, +4 on 13, and +8 on 9."""
    assert sim.odds(scene(tmp_path, game, "troll"), "wait / B1").unhurt == pytest.approx(unhurt)


@pytest.mark.parametrize("game", ["srd35", "pf1"])
def test_the_movers_are_legal_builds(game):
    movers = roster.listing(rules.ruleset(game), "mover")
    for name, keys in movers.items():
        job, level = name.split()[0], int(name.split()[1])
        die, bab, con = {
            "rogue": (8 if game == "pf1" else 6, level * 3 // 4, 1),
            "monk": (8, level * 3 // 4, 1),
            "fighter": (10, level, 2),
            "wizard": (6 if game == "pf1" else 4, level // 2, 1),
        }[job]
        assert keys["hp"] == die - (level - 1) * (die + 1) // -2 + con * level, name
        assert keys["fort"] == con + (2 + level // 2 if job in ("monk", "fighter") else level // 3), name
        assert keys["reflex"] == keys["dex_modifier"] + (2 + level // 2 if job in ("monk", "rogue") else level // 3)
        if game == "srd35":
            assert keys["grapple"] == bab + keys["str_modifier"], name
            assert keys.get("dodge") == keys.get("mobility"), name
        if job in ("rogue", "monk"):
            assert keys["ranks"] == level + 3 * (game == "srd35"), name
            assert keys["acrobatics"] == level + 3 + keys["dex_modifier"], name


def test_d20_follows_3_5():
    for role in ("mover", "foe"):
        assert roster.listing(rules.ruleset("d20"), role) == roster.listing(rules.ruleset("srd35"), role)


@pytest.mark.parametrize("game", ["d20", "srd35", "pf1"])
def test_the_first_names_still_load(tmp_path, game):
    for foe in ("goblin", "orc", "guard", "pikeman", "archer", "wolf", "knight", "ogre", "troll", "hill giant"):
        assert scene(tmp_path, game, foe).foes[0].name.lower() == foe
    for mover in ("rogue 1", "rogue 5", "rogue 10", "rogue 15", "monk 5", "fighter 5", "wizard 5"):
        assert scene(tmp_path, game, "orc", mover).movers[0].name.lower() == mover


@pytest.mark.parametrize("game", rules.FOLDERS)
def test_every_foe_has_what_its_attacks_need(tmp_path, game):
    for foe in roster.listing(rules.ruleset(game), "foe"):
        mover = next(iter(roster.listing(rules.ruleset(game), "mover")))
        assert 0 < sim.odds(scene(tmp_path, game, foe, mover), "wait / wait").unhurt < 1, foe


def test_changing_the_game_changes_a_ready_creature_but_not_an_edited_one(tmp_path):
    under_pf1, _ = switched(scene(tmp_path, "d20", "troll", "rogue 10", more=", guards = 15"), "pf1", {})
    troll = under_pf1.foes[0]
    assert (troll.attack, troll.cmd, troll.guards, under_pf1.movers[0].ranks) == (8, 22, 15, 10)
    assert switched(scene(tmp_path, "d20", "troll", more=", attack = 11"), "pf1", {})[0].foes[0].attack == 11


@pytest.mark.parametrize("game", rules.FOLDERS)
def test_the_manual_lists_the_roster(game):
    for role in ("mover", "foe"):
        assert f"| {', '.join(roster.listing(rules.ruleset(game), role))} |" in MANUAL


@pytest.mark.parametrize("file", ["roster.toml", "roster_pf1.toml"])
def test_a_tables_copyright_notices_are_in_the_licence(file):
    heading = (RULES / "d20" / file).read_text("utf-8").split("\n\n")[0]
    notices = re.split(r"\n# (?! )", heading.split("15. COPYRIGHT NOTICE")[1])[1:]
    licence = " ".join((RULES / "OGL.txt").read_text("utf-8").split())
    assert len(notices) >= 3
    assert all(" ".join(notice.replace("#", "").split()) in licence for notice in notices)
