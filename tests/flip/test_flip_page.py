"""Every row of the Acrobatics page, as the `check` command gives it."""

from functools import partial

import pytest
from pytest import approx

from sim.errors import BadInput
from tests.support import games

asked = partial(games.asked, "flip")


@pytest.mark.parametrize(
    ("inches", "target"), [(120, 5), (60, 5), (59, 7), (13, 7), (12, 12), (7, 12), (6, 15), (3, 15), (2.9, 18), (1, 18)]
)
def test_the_width_sets_the_balance_target(inches, target):
    assert asked("balance", width=inches).check.dc == target


@pytest.mark.parametrize(
    ("conditions", "target", "flip"),
    [
        ({"sticky": True}, 12, 1),
        ({"slippery": "light"}, 15, 0),
        ({"slippery": "severe"}, 12, -1),
        ({"uneven": True}, 12, -1),
        ({"guarded": True}, 12, -1),
        ({"sticky": True, "slippery": "severe", "uneven": True, "guarded": True}, 12, -2),
    ],
)
def test_conditions_flip_or_shift(conditions, target, flip):
    check = asked("balance", width=12, **conditions).check
    assert (check.dc, check.die.flip) == (target, flip)


def test_missing_the_rung_below_is_a_fall_and_a_nearer_miss_a_stall():
    assert asked("balance", width=12, acrobatics=4).results == approx(
        {"moves": 6 / 13, "stalls": 3 / 13, "falls": 4 / 13}
    )
    assert asked("balance", width=60, acrobatics=-2).results == approx({"moves": 7 / 13, "stalls": 6 / 13, "falls": 0})


def test_after_damage_any_failure_is_a_fall():
    assert asked("balance", width=60, hit=True).results["falls"] == approx(4 / 13)


def test_each_row_of_breakfall():
    # 40 ft does 16 of each; with +8 the cards give results of 9 to 21.
    assert asked("breakfall", drop=40, acrobatics=8).results == approx(
        {
            "no damage": 1 / 13,
            "8 stun and 8 lethal": 3 / 13,
            "12 stun and 12 lethal": 3 / 13,
            "14 stun and 14 lethal": 3 / 13,
            "15 stun and 15 lethal": 3 / 13,
        }
    )
    assert asked("breakfall", drop=40).results["16 stun and 16 lethal"] == approx(6 / 13)


def test_breakfall_takes_the_best_row_reached_and_comes_before_resilience():
    assert asked("breakfall", drop=10, acrobatics=4).results["2 stun and 2 lethal"] == approx(6 / 13)
    assert asked("breakfall", drop=40, acrobatics=8, resilience=4).results["4 stun and 4 lethal"] == approx(3 / 13)


@pytest.mark.parametrize(("passage", "target"), [("small", 5), ("tiny", 12), ("diminutive", 18), ("fine", 25)])
def test_contortion_by_size(passage, target):
    assert asked("contortion", passage=passage).check.dc == target


@pytest.mark.parametrize(("size", "verdict"), [("large", "cannot enter"), ("fine", "needs no check")])
def test_contortion_has_ends(size, verdict):
    with pytest.raises(BadInput, match=verdict):
        asked("contortion", size=size, passage="fine")


def test_quick_stand():
    quick, free = (asked("stand", way=way, acrobatics=4) for way in ("quick", "free"))
    assert (quick.check.dc, free.check.dc) == (9, 15)
    assert list(quick.results.values()) == approx([9 / 13, 4 / 13])
    assert list(free.results.values()) == approx([3 / 13, 6 / 13, 4 / 13])
    assert "longer" in free.time


@pytest.mark.parametrize(
    ("kind", "options", "target"),
    [
        ("tumble", {"through": True}, 15),
        ("tumble", {}, 12),
        ("vault", {}, 9),
        ("vault", {"target": 15}, 15),
        ("tumble", {"foes": 3}, 18),
        ("tumble", {"through": True, "foes": 2}, 18),
        ("tumble", {"through": True, "size": "small", "foe_size": "large"}, 9),
        ("tumble", {"through": True, "size": "large"}, 18),
        ("tumble", {"through": True, "foe_size": "large", "foes": 2}, 15),
        ("flip", {"target": 21, "shift": -1}, 25),
        ("flip", {"target": 9, "shift": 2}, 5),
    ],
)
def test_tumbling_targets(kind, options, target):
    assert asked(kind, **options).check.dc == target


def test_off_the_ladder_no_bonus_matters():
    assert asked("tumble", through=True, size="fine", foe_size="huge", acrobatics=-50).check.odds == 1
    assert asked("tumble", foes=6, acrobatics=50).check.odds == 0


def test_a_target_has_to_be_on_the_ladder():
    with pytest.raises(ValueError, match="not on the ladder"):
        asked("vault", target=10)
