"""Damage, against icepool."""

import icepool
import pytest
from icepool import d4, d6, d8, d20

import sim
from tests.support.d20_scenes import orc, scene

NOTHING = icepool.Die([0])


def blow(attack, ac, damage, crit_range=20, times=2, concealment=0):
    def hits(roll):
        return roll == 20 or (roll > 1 and roll + attack >= ac)

    def result(roll, confirmation, seen):
        if not (hits(roll) and seen):
            return NOTHING
        return ((times if roll >= crit_range and hits(confirmation) else 1) @ damage).clip(1, None)

    return icepool.map(result, d20, d20, icepool.d100 > concealment)


def fall(feet, bonus):
    return d20.map(lambda roll: min(max(feet // 10 - min(max(roll + bonus, 0) // 15, 4), 0), 20) @ d6)


def assert_same(plan, die):
    assert {total: chance for total, chance in enumerate(plan.damage) if chance} == pytest.approx(
        {total: float(die.probability(total)) for total in die.outcomes()}, abs=1e-12
    )
    assert plan.expected_damage == pytest.approx(float(die.mean()))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"damage": "2d8+7"}, blow(4, 15, 2 @ d8 + 7)),
        ({"damage": "1d4-3", "crit_multiplier": 3}, blow(4, 15, d4 - 3, times=3)),
        ({"crit_range": 15, "attack": -3}, blow(-3, 15, d6, crit_range=15)),
        ({"attack": -30}, blow(-30, 15, d6)),
        ({"attack": 30, "damage": "1d6+1d4"}, blow(30, 15, d6 + d4)),
        (
            {"attacks": [{"attack": 9, "damage": "1d8+2", "crit_range": 19}, {"attack": 1, "damage": "1d4"}]},
            blow(9, 15, d8 + 2, crit_range=19) + blow(1, 15, d4),
        ),
    ],
)
def test_attacks(keys, expected):
    assert_same(sim.odds(scene("...", orc("C1", **keys)), "B1 / A1"), expected)


def test_concealment():
    assert_same(sim.odds(scene(".&.", orc("C1"), rules="srd35"), "B1 / A1"), blow(4, 15, d6, concealment=30))


@pytest.mark.parametrize(("feet", "bonus"), [(25, 5), (50, 40), (70, 55), (210, 5), (500, 5)])
def test_falls_up_to_the_cap(feet, bonus):
    assert_same(sim.odds(scene("x.", x={"elevation": feet}, acrobatics=bonus), "B1:drop"), fall(feet, bonus))


def test_a_hit_on_a_beam_and_the_fall_that_may_follow():
    expected = blow(4, 15, d6).map(lambda hurt: hurt and hurt + (d20 + 5 < 15).if_else(fall(20, 5), 0))
    assert_same(sim.odds(scene("=.. ...", orc("A2"), pace="move"), "B1 C1"), expected)


def test_downed_at_hp_and_attacked_no_more():
    one = blow(4, 15, d6)
    both = one.map(lambda hurt: hurt if hurt >= 5 else hurt + one)
    plan = sim.odds(scene("... ...", orc("C1"), orc("C2", "Other"), hp=5), "B1 / A1")
    assert_same(plan, both)
    assert plan.outcomes["downed"] == pytest.approx(float(both.probability(">=", 5)))
