"""5e routes, each worked by hand. The orc hits AC 15 on a 10: 0.55, 0.3025 with disadvantage, 0.7975 with advantage."""

import pytest

import sim
from tests.support.boards import scenario
from tests.support.by_hand import east, no_way, priced, refused, safest
from tests.support.games import asked

ORC = {"attack": 5, "damage": "1d12+3", "acrobatics": 1}
BOW = {"attack": 5, "damage": 1, "range": 10, "long_range": 20}
LEGEND = {
    "h": {"elevation": 10},
    "B": {"elevation": 10, "face": "brick wall"},
    "S": {"elevation": 10, "face": "smooth"},
    "T": {"elevation": 40},
    "r": {"terrain": "water", "current": "rough"},
    "t": {"tight": True},
    "G": {"terrain": "grease", "tight": True},
    "E": {"terrain": "entangle", "dc": 11},
    "w": "water",
    "g": "grease",
    "b": "web",
    "e": "entangle",
    "c": "caltrops",
    "f": "fire",
    "p": "pit trap",
}


def scene(grid, orc=None, on=(), top=None, doors=(), **mover):
    keys = {"name": "Wren", "at": "A1", "goal": "A1", "acrobatics": 5, "dex_save": 3, "strength": 10, "ac": 15} | mover
    file = {
        "rules": "5e",
        "5e": dict.fromkeys(on, True),
        "map": {"grid": "\n".join(grid.split()), "legend": LEGEND, "doors": [{"line": [x, 0, x, 1]} for x in doors]},
        "mover": [{key: value for key, value in keys.items() if value is not None}],
        "foe": [] if orc is None else [{"name": "Orc", "at": "C1", **ORC, **orc}],
    }
    return scenario(**file | (top or {}))


def test_a_better_dexterity_save_would_help_on_ice():
    """DC 10 needs a 7, and then a 5. Dashing leaves no Dodge."""
    helps = dict(sim.advise(scene(".~......", goal="H1", strength=None, top={"turns": 1}), prefer="safest").helps)
    assert (helps["+2 Dex save"], helps["+2 Acrobatics"]) == pytest.approx((0.8, 0.7))


def test_leaving_reach():
    priced(scene("...", {}), "B1 A1", unhurt=0.45, damage=0.5 * 9.5 + 0.05 * 16)
    priced(scene("...", {}), "dodge B1 A1", unhurt=0.6975)
    priced(scene("...", {}), "disengage B1 A1", unhurt=1)
    twice = {"attacks": [{"attack": 5, "damage": "1d12+3"}] * 2}
    priced(scene("...", twice), "dodge B1 / disengage A1", unhurt=0.48650625)


def test_crawling_away():
    priced(scene("...", {}, prone=True), "B1 A1", unhurt=0.2025, distance=20)
    priced(scene("...", {}, prone=True), "dodge B1 A1", unhurt=0.45)


def test_tumbling_through():
    priced(scene(".....", {}, ["tumble"]), "disengage B1 C1:tumble D1 E1", unhurt=0.66, blocked=0.34, distance=25)


def test_ice():
    priced(scene(".~~~."), "dash B1 C1 D1 E1", unhurt=0.7)
    priced(scene(".~~~."), "dodge B1 C1 D1 / E1", unhurt=0.91 * 0.7)


def test_a_jump_onto_a_beam():
    priced(scene("...__=."), "dash B1 C1 D1:jump E1:jump F1 G1", unhurt=0.64, fell=0.2, stalled=0.16, distance=35)
    refused(scene("...__=."), "B1 / C1 D1:jump E1:jump F1 G1", "cannot clear")


@pytest.mark.parametrize("ground", "og")
def test_a_mover_that_slips_stands_up_and_walks_on_in_the_same_turn(ground):
    # With Dash it has 60 ft: 10 at most into the square, 15 to stand and 35 to walk. Crawling gets only 25 ft on.
    plan = sim.plan(scene(f".{ground}.......", top={"turns": 1}, goal="I1", strength=None))
    assert plan.outcomes["fell"] > 0
    assert plan.played_out.arrived == pytest.approx(1)


def test_a_door_is_free_but_only_one_a_turn():
    safest(scene("." * 7, doors=[2]), east("B", "G"), turns=1, distance=30)
    refused(scene("....", doors=[1, 2]), "B1 C1", "opens one")
    safest(scene("....", doors=[1, 2]), "B1 / C1", turns=2)


def test_a_foe_opens_a_door_and_still_moves_its_speed():
    board = scene("." * 9, {"at": "I1", "alert": True}, top={"foes": "chase"}, doors=[5])
    priced(board, "B1 / disengage A1", unhurt=0.45)  # six squares to C1


def test_climbing():
    safest(scene(".h"), "B1:climb", unhurt=1, distance=25)
    safest(scene(".h", climb_speed=30), "B1:climb", distance=15)
    priced(scene(".B", athletics=4), "B1:climb", unhurt=0.5, stalled=0.5)
    no_way(scene(".S"), "B1:climb", "smooth")
    safest(scene(".T"), "climb B1:climb", turns=2, distance=85)


def test_a_long_climb_is_above_a_foes_reach_but_not_its_shots():
    """The Dash gets 30 ft up. The orc has its opportunity attack, and then a shot unless it can fly."""
    for orc, attacks in (({}, 1), ({"ranged": BOW}, 2), ({"fly_speed": 30}, 2)):
        priced(scene("T..", orc, at="B1"), "climb A1:climb", unhurt=0.45**attacks)


def test_a_high_jump_catches_the_top():
    # 3 ft of jump and 8 of reach. It costs 3 + 2 * 7 ft, which is four squares, and three for the steps.
    safest(scene("...S"), "dash B1 C1 D1:jump", unhurt=1, distance=35)
    refused(scene(".S"), "B1:jump", "reaches 9 ft")


def test_dropping_down_hurts_and_pays_for_standing():
    priced(scene("h."), "B1:drop", damage=3.5, arrived=1, distance=20)
    safest(scene("h."), "B1:climb", unhurt=1)


def test_a_jump_keeps_its_height_over_a_chasm():
    safest(scene("h_h"), "B1:jump C1", unhurt=1, distance=10)
    no_way(scene("._h"), "B1:jump C1", "too high")
    priced(scene("h_."), "B1:jump C1", damage=3.5)


def test_swimming():
    safest(scene(".ww."), "B1:jump C1 D1", distance=20)
    priced(scene(".ww."), "B1 C1 D1", distance=25)
    refused(scene(".ww."), "B1 C1:jump D1", "out of water")
    safest(scene(".ww.", swim_speed=30), "B1 C1 D1", distance=15)
    priced(scene(".rr.", athletics=4), "B1 C1 D1", unhurt=0.5, stalled=0.5)
    refused(scene("." + "w" * 9, swim_speed=40), "swim " + east("B", "J"), "too long")
    priced(scene("." + "w" * 9, swim_speed=40), "swim " + east("B", "I"), distance=40)


def test_flying():
    safest(scene(".~__f.", fly_speed=30), "fly " + east("B", "F"), unhurt=1, distance=25)


@pytest.mark.parametrize(
    ("grid", "speed", "unhurt"),
    [
        ("..wwww..", {}, 1),  # 45 ft
        ("..wwww..", {"swim_speed": 30}, 0.45),
        ("..____..", {"fly_speed": 30}, 0.45),
        (".....hhh", {}, 1),  # 45 ft
        (".....hhh", {"climb_speed": 40, "speed": 40}, 0.45),
    ],
)
def test_foes_use_their_other_speeds(grid, speed, unhurt):
    board = scene(grid, {"at": "H1", "alert": True, **speed}, top={"foes": "chase"})
    priced(board, "B1 / disengage A1", unhurt=unhurt)


def test_squeezing():
    priced(scene(".t.", {}), "B1 A1", unhurt=0.45, distance=15)
    priced(scene(".t.", {}, ["squeezing"]), "B1 A1", unhurt=0.2025, distance=15)
    priced(scene(".G.", on=["squeezing"]), "B1 C1", unhurt=0.55**2, distance=20)


def test_sizes():
    priced(scene("....", {"size": "tiny"}, size="small"), "B1 C1 D1", unhurt=1, distance=15)
    priced(scene("..... .....", {"size": "large"}, size="small"), "B1 C1 D1 E1", unhurt=1, distance=30)
    refused(scene("..... .....", {"size": "large"}), "B1 C1 D1 E1", "holds")


def test_cover():
    corner = {"at": "C2"}
    priced(scene("..# ...", corner), "B1 / A1", unhurt=1)
    priced(scene("..# ...", corner, ["cover"]), "B1 / A1", unhurt=0.55)
    priced(scene("..# ...", corner | {"ranged": BOW}), "B1 / A1", unhurt=1)


@pytest.mark.parametrize(("at", "unhurt"), [("D1", 0.45), ("E1", 0.6975), ("F1", 0.6975), ("G1", 1)])
def test_long_range(at, unhurt):
    priced(scene("." * 7, {"at": at, "ranged": BOW}), "B1 / A1", unhurt=unhurt)


def test_dropping_prone():
    archer = {"at": "D1", "ranged": BOW}
    priced(scene("....", archer, ["drop_prone"]), "prone B1 / A1", unhurt=0.6975, distance=15)
    priced(scene("...", {}, ["drop_prone"]), "prone B1 A1", unhurt=0.45, distance=10)
    refused(scene("....", archer), "prone B1", "drop_prone")


def test_dodging_in_place():
    priced(scene("...", {}, ["dodge_in_place"], at="B1"), "dodge / disengage A1", unhurt=0.6975)
    refused(scene("...", {}, at="B1"), "dodge / disengage A1", "no step")


def test_a_monk_spends_focus():
    priced(scene("...", {}, focus=1), "patient-defense B1 / disengage A1", unhurt=0.6975)
    refused(scene("...", {}, focus=1), "patient-defense B1 / patient-defense A1", "none left")
    safest(scene("...____.", focus=1), "step-of-the-wind B1 C1 " + east("D", "G", ":jump") + " H1", unhurt=1)
    priced(scene("." * 19, focus=0), "dash dash " + east("B", "S"), distance=90)


def test_the_attack_takes_the_action():
    def board(**keys):
        return scene("." * 10, {"at": "J1"}, goal={"attack": "Orc"}, **keys)

    assert (sim.plan(board()).turns, sim.plan(board(cunning_action=True)).turns) == (2, 1)


def test_flanking():
    board = scene(".... ....", {}, top={"ally": [{"name": "Friend", "at": "B1"}]}, goal={"flank": "Orc"})
    plan = sim.plan(board)
    assert (str(plan.route).split()[-1], plan.unhurt, plan.distance) == ("D1", 1, 15)


def test_hazards():
    priced(scene(".gg."), "B1 C1 D1", unhurt=0.55, fell=0.45, distance=25)
    safest(scene(".gg.", strength=None), "dodge B1 C1 D1", unhurt=1 - 0.45**2)
    priced(scene(".gg."), "B1 / wait", unhurt=0.55**2)
    priced(scene(".bb."), "B1 C1 D1", stalled=0.45)
    priced(scene(".b.", ignores=["web"]), "B1 C1", unhurt=1, distance=10)
    safest(scene(".ee.", strength=None), "B1 C1 D1", unhurt=1, distance=25)
    priced(scene(".E.", str_save=2), "dodge B1 C1", unhurt=0.6)
    priced(scene(".c."), "B1 C1", stalled=0.55, damage=0.55)
    priced(scene(".c.", on=["careful_marbles"]), "B1:careful C1", unhurt=1, distance=15)
    priced(scene(".ff."), "B1 C1 D1", damage=5)
    priced(scene(".p."), "B1 C1", fell=1, damage=3.5)


def test_a_web_is_escaped_with_athletics():
    # Caught 0.2025, even with Dodge. Then the second turn's check needs a 13.
    plan = sim.plan(scene(".b.", top={"turns": 2}, goal="C1", strength=None))
    assert plan.played_out.arrived == pytest.approx(0.7975 + 0.2025 * 0.4)


def test_hits_that_do_more():
    priced(scene("...", {"trip": True}), "B1 A1", fell=0.55)
    priced(scene("...", {"trip": True, "dc": 11}), "B1 A1", fell=0.55 * 0.5)
    priced(scene("...", {"grab": True, "dc": 11}), "B1 A1", blocked=0.55)
    priced(scene("...", {"extra_damage": "1d6"}), "B1 A1", damage=0.5 * 13 + 0.05 * 23)
    with pytest.raises(sim.BadInput, match="escape DC"):
        scene("...", {"grab": True})


def test_a_mover_that_is_tripped_as_it_leaves_gets_up_and_goes_on():
    board = scene("." * 11, {"at": "A1", "trip": True}, top={"turns": 1}, at="B1", goal="I1")
    assert sim.plan(board).played_out.arrived == pytest.approx(1)


def test_no_route_suggests_strength():
    assert "strength" in sim.plan(scene("._.", goal="C1", strength=None)).why_not


@pytest.mark.parametrize(
    ("kind", "keys", "result", "chance"),
    [
        ("save", {"dc": 11, "advantage": True}, "succeeds", 0.75),
        ("attack", {"ac": 15, "bonus": 5, "advantage": True}, "critical hit", 0.0975),
        ("tumble", {"bonus": 5, "foe_acrobatics": 1}, "gets through", 0.7),
        ("slip", {"bonus": 3}, "stays up", 0.7),
        ("balance", {"width": 1.5, "bonus": 5}, "falls", 0.25),
        ("jump", {"gap": 10, "bonus": 5}, "falls prone", 0.2),
        ("climb", {"bonus": 4}, "moves", 0.5),
        ("swim", {"bonus": 4, "disadvantage": True}, "moves", 0.25),
        ("escape", {"dc": 12, "bonus": 5}, "gets free", 0.7),
    ],
)
def test_checks(kind, keys, result, chance):
    assert asked("5e", kind, **keys).results[result] == pytest.approx(chance)


def test_the_tumble_check_gives_the_chance_of_the_whole_contest():
    assert "66%" in asked("5e", "tumble", bonus=5, foe_acrobatics=1).notes[0]


@pytest.mark.parametrize(("at", "left"), [("C1", "the action and a bonus action"), ("J1", "the action")])
def test_what_the_turn_has_left(at, left):
    options = sim.turn(scene("." * 10, {"at": at}, cunning_action=True)).options
    assert [each.left for each in options if each.aim.attack] == [left]


def test_a_restrained_mover_can_still_attack():
    # It is caught on D1 or not; either way it attacks the foe beside it within two turns.
    mover = {"name": "Rogue", "at": "C1", "goal": "attack Foe", "acrobatics": 4, "ac": 15}
    foe = {"name": "Foe", "at": "E1", "attack": 4, "damage": "1d6"}
    keys = {"rules": "5e", "turns": 2, "map": {"grid": "....."}, "terrain": {"D1": "entangle"}}
    assert sim.plan(scenario(mover=[mover], foe=[foe], **keys)).played_out.arrived == pytest.approx(1)
