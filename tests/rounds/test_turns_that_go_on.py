"""A fight in which a failure leaves the mover the rest of its turn."""

from pathlib import Path

import pytest

import sim
from sim.errors import BadInput
from sim.files import fight as fight_file
from sim.files.document import Document
from sim.model.risks import TWO_ATTACKS, TWO_SHOTS
from sim.model.route import Route
from sim.model.state import PRONE, STANDING
from sim.play import corrections
from sim.play.fight import FOES, Fight
from sim.play.party import Order
from tests.pf2.test_pf2_by_hand import BOW, WOLF
from tests.pf2.test_pf2_by_hand import scene as pf2_scene
from tests.rounds.test_fight import dragged, play
from tests.support.modern_scenes import BEAM, ICE, scene


@pytest.fixture
def resumed(tmp_path):
    def saved_and_opened(fight):
        fight_file.save(fight, (), path := tmp_path / "game.fight.toml")
        return fight_file.read(Document.parse(path.read_text(), path)).fight

    return saved_and_opened


def stalled(text=BEAM):
    """The guard misses, and the second action fails."""
    return play(Fight.begin(scene(text)), "C1 balance D1 E1", 2, 5)


def test_the_third_action_tries_again_and_draws_no_second_strike(resumed):
    for fight in (stalled(), resumed(stalled())):
        assert (fight.waiting[0], fight.is_mid_turn) == ("Meri", True)
        with pytest.raises(BadInput, match="no action is left"):
            play(fight, "balance D1 E1 stride F1")
        fight = play(resumed(play(fight, "balance D1 E1")), 8)
        assert fight.is_foes_turn and str(fight.scenario.mover().at) == "E1"
        assert (fight.progress.stances, fight.progress.climbs) == ({"Meri": STANDING}, {})


def test_a_turn_can_end_on_the_face_of_a_ledge(resumed):
    fight = resumed(play(Fight.begin(pf2_scene(".T", goal="B1")), "climb B1:partway climb B1:partway", 10, 10))
    assert (fight.round, str(fight.scenario.mover().at), str(fight.progress.stances["Wren"])) == (2, "A1", "climbing")
    assert str(play(fight, "climb B1", 10, 10).scenario.mover().at) == "B1"


def test_a_resumed_climber_is_still_out_of_reach(resumed):
    fight = Fight.begin(pf2_scene("..L", WOLF | {"reactive_strike": False}, at="B1", goal="C1", actions=1))
    assert play(resumed(play(fight, "climb C1:partway")), FOES).round == 2


def test_a_foe_that_has_tried_a_knockdown_has_one_strike_left(resumed):
    fight = Fight.begin(pf2_scene("...", WOLF, at="B1", goal="C1"))
    fight = resumed(play(fight, "wait", FOES, 15, 4, 2))  # a hit, its damage, and a Trip that fails
    assert [attack.riders for attack in fight.attacks_left(fight.strikes[0])] == [()]
    assert play(fight, 15, 4).round == 2


def test_a_foe_that_is_moved_has_still_reacted():
    fight = dragged(stalled(BEAM.replace("#._", "...")), "Guard", "C2")
    assert play(fight, "balance D1 E1", 8).is_foes_turn


def test_the_next_mover_meets_a_fresh_reaction():
    second = '{ name = "Kyra", at = "A1", goal = "H1", acrobatics = 7, ac = 18 }'
    fight = stalled(BEAM.replace("hp = 30 }", f"hp = 30 }}, {second}"))
    with pytest.raises(BadInput, match="Finish this turn"):
        corrections.with_turn_of(fight, "Kyra")
    assert "Reactive Strike" in play(fight, "wait", "B1 A1").asked


def test_a_mover_that_slips_stands_and_walks_on(resumed):
    fight = resumed(play(Fight.begin(scene(ICE)), "dash C1 D1 E1", 2, 3))
    assert fight.scenario.stance_of(fight.scenario.mover()).posture == "prone"
    with pytest.raises(BadInput, match="too long"):  # 60 ft, less 10 to C1 and 15 to stand, leaves 35
        play(fight, "stand D1 E1 F1 G1 H1 I1 J1")
    fight = play(fight, "stand D1 E1 F1 G1 H1 I1")
    assert fight.is_foes_turn and fight.progress.stances == {"Vex": STANDING}


def test_a_dodge_outlasts_a_slip(resumed):
    reaching = ICE.replace("attack = 5", "attack = 5, reach = 10")
    fight = resumed(play(Fight.begin(scene(reaching)), "dodge C1", 3))
    fight = resumed(fight.following(Route.parse("stand")))
    assert "with disadvantage" in resumed(play(fight, FOES)).asked
    lying = play(Fight.begin(scene(ICE)), "dodge C1", 2, 3, "wait")
    assert resumed(lying).progress.stances == {"Vex": PRONE}


@pytest.mark.parametrize("kind", [TWO_ATTACKS, TWO_SHOTS])
def test_two_strikes_after_a_stride_are_saved(resumed, kind):
    fight = play(Fight.begin(pf2_scene("..", {"at": "B1", "ranged": BOW})), "wait")
    fight = corrections.with_order(fight, "Foe 1", Order(fight.scenario.foe("Foe 1").at, "Wren", kind))
    fight = resumed(resumed(fight).accepted())
    assert len(fight.attacks_left(fight.strikes[0])) == 2


def test_a_large_foe_that_is_squeezed_by_a_chasm_is_saved(resumed):
    scenario = sim.load(Path(__file__).parents[1] / "cases" / "pf2" / "11.toml").with_foes("chase")
    fight = play(Fight.begin(scenario), "wait", FOES)
    assert str(resumed(fight).scenario.foes[0].at) == "B1"  # its full space would take in the mover's B2


def test_staying_put_is_on_the_menu_in_mid_turn():
    menu = sim.turn(scene(BEAM.replace('at = "B2"', 'at = "J2"')), after="step C1 balance D1", rolls=[5])
    assert {each["aim"]: each["route"] for each in menu.as_json()["options"]}["away"] == "wait"
