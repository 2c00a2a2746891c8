"""A fight for a party: whom the foes go for, what carries from turn to turn, and its file."""

from pathlib import Path
from random import Random

import pytest

import sim
from sim.errors import BadInput
from sim.files import fight as fight_file
from sim.files.bundled import listing
from sim.files.document import Document
from sim.files.scenario import from_document
from sim.model.creatures import Goal
from sim.model.events import FoeMoved
from sim.model.route import Route
from sim.model.state import PRONE, Stance
from sim.play import corrections
from sim.play.encounter import Encounter
from sim.play.exact import moments_of
from sim.play.fight import FOES, Fight

ORC = 'bab = 1, attack = 4, damage = "1d8"'
HERO = 'acrobatics = 0, ac = 15, hp = 10, goal = "A1"'


def fight_on(grid, movers, foes, doors=()):
    """Each creature is its name, its square and any more keys."""

    def listed(creatures, usual):
        rows = (f'name = "{name}", at = "{at}", {", ".join((usual, *more))}' for name, at, *more in creatures)
        return ", ".join(f"{{ {row} }}" for row in rows)

    text = f"mover = [{listed(movers, HERO)}]\nfoe = [{listed(foes, ORC)}]\n"
    text += f"[map]\ndoors = {doors or []}\ngrid = '''\n" + grid.replace(" ", "\n") + "\n'''"
    return Fight.begin(from_document(Document.parse(text, Path("fight.toml"))))


def play(fight, *entries):
    """A route is a mover's turn, a number is a die, and FOES accepts their moves."""
    for each in entries:
        if isinstance(each, int):
            fight = fight.with_roll(each)
        else:
            fight = fight.accepted() if each == FOES else fight.following(Route.parse(each))
    return fight


def dragged(fight, name, square):
    return corrections.moved(fight, fight.scenario.foe(name).with_keys(at=square))


def strikes(fight):
    return [strike[:3] for strike in (fight.offer or fight).strikes]


def resumed(fight, folder):
    fight_file.save(fight, (), folder / "saved.fight.toml")
    return fight_file.read(Document.read(folder / "saved.fight.toml")).fight


def test_a_foe_goes_for_the_nearest_mover():
    fight = play(fight_on("..........", [("Far", "A1"), ("Near", "J1")], [("Orc", "G1")]), "wait", "wait")
    assert strikes(fight) == [("Orc", "Near", "one attack")] and str(fight.offer.moves[0]) == "Orc moves to I1"


def test_a_foe_passes_over_a_nearer_mover_that_it_cannot_strike():
    fight = fight_on(".#......", [("Walled", "A1"), ("Open", "H1")], [("Orc", "C1")])
    assert strikes(play(fight, "wait", "wait")) == [("Orc", "Open", "one attack")]


def test_a_foe_turns_from_a_mover_that_is_down():
    fight = fight_on("... ...", [("One", "A1"), ("Two", "C1")], [("Orc", "B1"), ("Brute", "B2")])
    fight = play(corrections.with_damage(fight, "One", 9), "wait", "wait", FOES, 15, 1)
    assert fight.party.standing == ["Two"] and strikes(fight) == [("Brute", "Two", "full attack")]
    fight = play(fight, 1)
    assert (fight.round, fight.mover) == (2, "Two")
    healed = corrections.with_damage(fight, "One", 5).scenario
    assert healed.stance_of(healed.mover("One")) == PRONE


def test_a_mover_that_is_down_does_not_flank():
    fight = fight_on("....", [("One", "A1"), ("Two", "C1")], [("Orc", "B1")])
    for damage, flanks in ((9, True), (10, False)):
        menu = sim.turn(corrections.with_damage(fight, "Two", damage).scenario, "One")
        assert any(option.aim.flank for option in menu.options) == flanks


def test_odds_are_from_the_wounds_taken():
    fight = fight_on("..", [("One", "A1")], [("Orc", "B1")])
    # The orc hits on 11 or more, and with 1 hp any hit downs.
    plan = sim.odds(corrections.with_damage(fight, "One", 9).scenario, "wait")
    assert plan.afterwards.downed == pytest.approx(0.5)


def test_a_charge_lowers_the_ac_until_the_movers_next_turn(tmp_path):
    fight = fight_on(".....", [("One", "A1")], [("Orc", "E1")])
    fight = play(fight.following(Route.parse("charge B1 C1 D1"), Goal(attack="Orc")), FOES)
    assert "AC 13" in fight.asked and "AC 13" in resumed(fight, tmp_path).asked
    assert "AC 15" in play(fight, 1, "wait", FOES).asked


def test_a_guard_keeps_its_post():
    fight = play(fight_on("." * 12, [("One", "E1")], [("Orc", "H1", "guards = 10")]), "wait", FOES, 1)
    assert str(fight.scenario.foe("Orc").at) == "F1"
    assert str(play(fight, "D1").offer.moves[0]) == "Orc moves to H1"


def test_a_mover_that_is_hit_may_choose_the_rest_of_its_turn():
    fight = play(fight_on("..... .....", [("One", "A1")], [("Orc", "B2")]), "B1 C1 D1 E1", 15, 3)
    assert str(fight.under_way.made) == "B1 C1" and fight.damage_to("One") == 3
    fight = play(fight, "D2")
    assert str(fight.scenario.mover().at) == "D2" and fight.damage_to("One") == 3 and fight.is_foes_turn


def test_moving_a_foe_keeps_the_dice_or_is_refused():
    fight = play(fight_on("..... .....", [("One", "A1")], [("Orc", "B2"), ("Far", "E2")]), "B1 C1", 15)
    assert dragged(fight, "Far", "E1").rolls == (15,)
    with pytest.raises(BadInput, match="Finish this turn"):
        dragged(fight, "Orc", "E1")


@pytest.mark.parametrize(("start", "kinds"), [("H1", ["one attack"]), ("I1", ["charge"]), ("P1", [])])
def test_a_dragged_foe_has_the_attack_that_its_move_leaves(start, kinds):
    fight = play(fight_on("." * 16, [("One", "A1")], [("Orc", start)]), "wait")
    assert [strike.kind for strike in dragged(fight, "Orc", "B1").offer.strikes] == kinds  # 30, 35 and 70 ft


def test_the_order_of_one_round_is_kept_for_the_next():
    fight = fight_on("..#.", [("One", "A1"), ("Two", "B1")], [("Orc", "D1")])
    fight = play(corrections.with_turn_of(fight, "Two"), "wait")
    fight = play(corrections.with_turn_of(fight, FOES), FOES, "wait")
    assert (fight.round, fight.waiting) == (2, ("Two", FOES, "One"))


def test_a_foe_that_squeezes_is_saved(tmp_path):
    fight = fight_on("####.. ...... ####..", [("One", "A2")], [("Ogre", "E1", 'size = "large"', "reach = 5")])
    assert str(resumed(play(fight, "wait", FOES), tmp_path).scenario.foe("Ogre").at) == "B2"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "version 2"),
        ("round = 1", "round = 0", "round"),
        ('waiting = ["One"', 'waiting = ["Nobody"', "each mover once"),
        ('post = "B1"', 'post = "Z9"', "off the map"),
        ("round = 1", "round = 1\nrolls = [3]", "rolls"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_cause(tmp_path, old, new, cause):
    resumed(fight_on("..", [("One", "A1")], [("Orc", "B1")]), tmp_path)
    path = tmp_path / "saved.fight.toml"
    with pytest.raises(BadInput, match="this is a saved fight"):
        sim.load(path)
    with pytest.raises(BadInput, match=cause):
        fight_file.read(Document.parse(path.read_text().replace(old, new), path))


@pytest.mark.parametrize("name", [name for name, path in listing("scenarios").items() if "map" in Document.read(path)])
def test_random_play_matches_the_engine_and_resumes_anywhere(name, tmp_path):
    random, fight = Random(name), Fight.begin(sim.load(name).alone())
    for _ in range(8):
        if fight.is_lost:
            break
        if fight.missing:
            fight = fight.with_roll(random.choice(list(fight.missing.chances)))
        elif fight.offer:
            encounter = Encounter(fight.scenario)
            _, lines = encounter.foes_round(encounter.start, fight.guards[fight.mover], 1)
            assert fight.offer.moves == [line for line in lines if isinstance(line, FoeMoved)]
            attacks = [attack for strike in fight.offer.strikes for attack in fight.attacks_left(strike)]
            assert attacks == [moment.trial.attacks[0] for moment in moments_of(lines)]
            fight = fight.accepted()
        else:
            after = fight.under_way.made if fight.under_way else ""
            option = random.choice(sim.turn(fight.scenario_for_plans, after=after, rolls=fight.rolls).options)
            fight = fight.following(option.route, option.aim)
        again = resumed(fight, tmp_path)
        assert (again.asked, again.waiting, again.guards) == (fight.asked, fight.waiting, fight.guards)
        assert Encounter(again.scenario).start == Encounter(fight.scenario).start


def test_a_flier_is_saved_in_the_air(tmp_path):
    fight = play(fight_on("....", [("One", "A1", "fly_speed = 30")], [("Orc", "D1")]), "fly B1:up")
    again = resumed(fight, tmp_path)
    assert (again.guards, again.progress.stances) == (fight.guards, {"One": Stance("10 ft up")})


def test_a_foe_passes_over_a_flier_for_a_mover_that_it_can_strike():
    fight = fight_on("......", [("One", "A1", "fly_speed = 30"), ("Two", "F1")], [("Orc", "C1")])
    assert strikes(play(fight, "fly B1:up", "wait")) == [("Orc", "Two", "one attack")]


def test_a_tiny_mover_is_saved_in_a_foes_space(tmp_path):
    fight = fight_on("..", [("One", "A1", 'size = "tiny"')], [("Orc", "B1", "threatens = false")])
    fight = fight.following(Route.parse("B1"), Goal(attack="Orc"))
    assert str(resumed(fight, tmp_path).scenario.mover().at) == "B1"


def test_a_mover_in_a_doorway_is_saved_beside_a_foe(tmp_path):
    doors = "[{ line = [2, 0, 2, 1], open = true }, { line = [2, 1, 2, 2], locked = true }]"
    fight = fight_on(".... ....", [("One", "A1", 'size = "large"')], [("Orc", "C2", "threatens = false")], doors)
    assert str(resumed(play(fight, "B1"), tmp_path).scenario.mover().at) == "B1"


def test_a_foe_that_is_taken_out_flanks_no_more():
    fight = play(fight_on("...", [("One", "B1")], [("Orc", "A1"), ("Other", "C1")]), "wait", FOES)
    assert fight.attacks_left(fight.strikes[0])[0].check.bonus == 4 + 2
    fight = corrections.without_foe(fight, "Other")
    assert fight.attacks_left(fight.strikes[0])[0].check.bonus == 4 and play(fight, 1).round == 2


def test_doors_stay_open_and_foes_stay_awake():
    fight = fight_on("....", [("One", "A1")], [("Orc", "D1")], doors=[[1, 0, 1, 1]])
    assert play(fight, "wait").offer.turns == ()
    fight = play(fight, "open B1", FOES, 1)
    encounter = Encounter(fight.scenario)
    assert fight.round == 2 and encounter.start.open_doors and not encounter.sleepers(encounter.start)


def test_every_condition_that_a_gm_can_give_is_planned_for():
    fight = fight_on("..... .....", [("One", "E1")], [("Orc", "E2", "grapple = 3")])
    conditions = fight.party.encounter("One").rules.conditions()
    assert list(conditions) == ["slowed", "in a net", "in a web", "grappled by Orc"]
    for told, each in conditions.items():
        held = corrections.with_stance(fight, "One", Stance(conditions=frozenset(each)))
        assert sim.turn(held.scenario).options
        assert [str(turn) for turn in held.turns_on_the_spot] == ["escape"] * (told != "slowed")
