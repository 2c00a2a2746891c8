"""Every test of the Acrobatics page but the pursuit's, as the `check` command gives it."""

from functools import partial

import pytest
from pytest import approx

from sim.errors import BadInput
from sim.rules.d100.falls import fall_damage
from sim.rules.d100.percentile import Result
from tests.support import games

asked = partial(games.asked, "d100", agility=40)


@pytest.mark.parametrize(
    ("roll", "result"), [(42, (True, 0)), (33, (True, 0)), (32, (True, 1)), (43, (False, 0)), (52, (False, 1))]
)
def test_each_full_ten_is_a_degree(roll, result):
    assert Result.of(roll, 42) == result


def test_a_feat_shows_its_degrees_and_nothing_is_automatic():
    results = asked("feat", acrobatics=10, difficulty=-20).results
    assert (results["success by 2 degrees"], results["success"], results["failure"]) == approx((0.1, 0.1, 0.09))
    assert asked("feat", agility=50, acrobatics=20, difficulty=30).check.odds == 1
    assert asked("feat", agility=30, acrobatics=0, difficulty=-30).check.odds == 0


@pytest.mark.parametrize("kind", ["feat", "evade", "somersault"])
def test_it_is_an_advanced_skill(kind):
    with pytest.raises(BadInput, match="advanced"):
        asked(kind)


def test_what_each_takes_of_a_turn():
    assert asked("feat", acrobatics=0).time == "a full action"
    assert asked("evade", acrobatics=0).time == "a half action"
    assert asked("sure", acrobatics=0, terrain="ice").time == "a free action"


@pytest.mark.parametrize(
    ("ground", "difficulty"),
    [
        *(({"terrain": name}, 0) for name in ("shallow bog", "deep bog", "marbles")),
        *(({"terrain": name}, -10) for name in ("scree", "light undergrowth", "heavy undergrowth", "ice", "oil")),
        *(({"terrain": name}, -20) for name in ("light rubble", "dense rubble")),
        ({"slope": 31}, -10),
        ({"visibility": "poor"}, -10),
        ({"terrain": "marbles", "slope": 40}, -10),
        ({"terrain": "dense rubble", "difficulty": 10}, 10),
    ],
)
def test_treacherous_ground_and_acrobatics_in_place_of_agility(ground, difficulty):
    assert asked("run", **ground).check.dc == 40 + difficulty
    assert asked("run", acrobatics=20, **ground).check.dc == 60 + difficulty


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("sure", {"visibility": "poor"}, "no help"),
        ("run", {"slope": 30}, "takes no test"),
        ("run", {"terrain": "scre"}, "did you mean 'scree'"),
        ("balance", {"width": 13}, "takes no test"),
    ],
)
def test_where_there_is_no_test(kind, options, cause):
    with pytest.raises(BadInput, match=cause):
        asked(kind, acrobatics=0, **options)


@pytest.mark.parametrize(("foes", "target"), [(1, 40), (3, 20)])
def test_a_somersault_is_harder_over_a_group(foes, target):
    assert asked("somersault", acrobatics=10, foes=foes).check.dc == target


@pytest.mark.parametrize(
    ("options", "target"),
    [
        ({"strength": 30}, 30),
        ({"strength": 30, "acrobatics": 10}, 50),
        ({"strength": 60, "acrobatics": 10}, 60),
        ({"strength": 60, "metres": 4}, 40),
    ],
)
def test_a_leap_takes_the_better_target_and_a_degree_for_each_further_metre(options, target):
    assert asked("leap", **options).check.dc == target


def test_degrees_shorten_a_jump_down():
    assert asked("jump", acrobatics=10, metres=9, toughness=35).results == approx(
        {"no damage": 0.2, "1d10 damage": 0.3, "1d10+4 damage": 0.5}
    )


@pytest.mark.parametrize(("metres", "added"), [(3, 3), (5, 3), (6, 5), (9, 7), (24, 17), (25, 20), (90, 20)])
def test_falling_damage(metres, added):
    assert str(fall_damage(metres, 0)) == f"1d10+{added}"


@pytest.mark.parametrize(("inches", "target"), [(12, 50), (6, 40), (2, 40), (1, 20)])
def test_a_narrow_square(inches, target):
    assert asked("balance", width=inches).results == approx(
        {"moves": target / 100, "stalls": 0.19, "falls": 0.81 - target / 100}
    )
