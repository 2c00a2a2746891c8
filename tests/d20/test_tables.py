"""The numbers of the three tables, as routes meet them."""

import pytest

import sim
from sim.errors import BadInput
from tests.support.d20_scenes import best, dcs, orc, outcomes, refusal, scene, unhurt

GAMES = ("d20", "srd35", "pf1")


def by_game(rows):
    return [(game, row[0], value) for row in rows for game, value in zip(GAMES, row[1:], strict=True)]


@pytest.mark.parametrize(
    ("game", "ground", "modifier"),
    by_game(
        [
            ("hewn stone", 0, 0, 0),
            ("flagstone", 0, 0, 0),
            ("scree", 4, 2, 2),
            ("light rubble", 4, 2, 2),
            ("shallow bog", 4, 2, 2),
            ("light undergrowth", 4, 2, 2),
            ("heavy undergrowth", 10, 5, 5),
            ("dense rubble", 10, 5, 5),
            ("marbles", 6, 2, 2),
            ("ice", 12, 5, 5),
            ("oil", 12, 5, 5),
            ({"slope": 20}, 0, 2, 2),
            ({"terrain": "marbles", "slope": 15}, 6, 2, 2),
            ({"terrain": "marbles", "slope": 16}, 12, 4, 4),
            ({"terrain": "ice", "obstruction": "light", "slope": 45}, 28, 9, 9),
        ]
    ),
)
def test_the_surface_entered_raises_a_tumble(game, ground, modifier):
    board = scene(".x ..", orc("A2", cmd=17), x=ground, rules=game, ranks=1, pace="move", speed=60)
    assert dcs(board, "B1:tumble") == [{"d20": 12, "srd35": 15, "pf1": 17}[game] + modifier]


@pytest.mark.parametrize(
    ("game", "width", "dc"),
    by_game(
        [
            (24, None, None, None),
            (12, 10, 10, None),
            (7, 10, 10, 10),
            (6, 15, 15, 15),
            (2, 15, 15, 15),
            (1.5, 20, 20, 20),
            (1, 30, 40, 20),
            (0.1, 30, 40, 20),
            (0.05, 50, 60, 20),
        ]
    ),
)
def test_narrow_surfaces(game, width, dc):
    assert dcs(scene(".x", x={"width": width}, rules=game), "B1") == ([dc] if dc else [])


@pytest.mark.parametrize(
    ("game", "ground", "dc"),
    by_game(
        [
            ("hewn stone", 10, 10, 10),
            ("flagstone", 15, 10, 10),
            ("ice", 22, 15, 15),
            ("marbles", 16, 12, 12),
            ({"slope": 15}, None, None, None),
            ({"slope": 30}, 15, 12, None),
            ({"slope": 45}, 20, 12, 12),
        ]
    ),
)
def test_footing_matters_only_at_a_run(game, ground, dc):
    board = scene(".xx", x=ground, rules=game, pace="run")
    assert (dcs(board, "run B1 C1"), dcs(board, "B1 C1")) == ([dc] if dc else [], [])


def ring(count, **keys):
    return [orc(at, at, **keys) for at in ("A2", "B2", "B1")[:count]]


@pytest.mark.parametrize(
    ("game", "foes", "ground", "marks", "dc"),
    [
        ("srd35", [orc("A2", bab=7)], "floor", "tumble", 15),
        ("srd35", [orc("C1", reach=10), *ring(2)], "light rubble", "tumble", 21),
        ("srd35", [], {"terrain": "ice", "width": 4, "slope": 20}, "fast-balance", 27),
        ("pf1", [orc("A2", size="large", cmd=18)], "floor", "tumble", 18),
        ("pf1", [orc("C1", reach=10, cmd=12), *ring(2, cmd=12)], {"terrain": "ice", "slope": 20}, "fast-tumble", 33),
        ("pf1", [], {"terrain": "light rubble", "width": 4}, "fast-balance", 22),
        ("pf1", [], {"terrain": "ice", "width": 24}, "", 10),
    ],
)
def test_worked_examples(game, foes, ground, marks, dc):
    board = scene(".x. ... ...", *foes, x=ground, rules=game, ranks=1, pace="move")
    assert max(dcs(board, f"B1:{marks}".strip(":"))) == dc


@pytest.mark.parametrize(
    ("game", "ground", "mark", "dc"), [("srd35", "ice", "fast-tumble", 42), ("pf1", "dense rubble", "tumble", 30)]
)
def test_worked_examples_through_the_second_foe(game, ground, mark, dc):
    foes = orc("A2", cmd=10), orc("C1", "Second", cmd=18)
    board = scene("..x. ....", *foes, x=ground, rules=game, ranks=1, pace="move", speed=60)
    assert dcs(board, f"B1:tumble C1:{mark} D1:tumble")[1] == dc


def test_foes_met_together_are_rolled_against_hardest_first():
    foes = orc("A2", bab=1, cmd=20), orc("B2", "Chief", bab=6, cmd=12)
    assert dcs(scene(".. ..", *foes, pace="move"), "B1:tumble") == [16, 13]
    assert dcs(scene(".. ..", *foes, pace="move", rules="pf1"), "B1:tumble") == [20, 14]


def test_failing_past_provokes_and_failing_through_also_blocks():
    board = scene("...", orc("B1"), pace="move")
    assert outcomes(board, "B1:tumble C1:tumble") == {"arrived": 0.45, "blocked": 0.55}
    assert sim.odds(board, "B1:tumble C1:tumble").expected_opportunity_attacks == pytest.approx(0.55)
    board = scene(".. ..", orc("A2"), pace="move")
    assert (outcomes(board, "B1:tumble"), unhurt(board, "B1:tumble")) == ({"arrived": 1}, 0.85)


def test_tumbling_is_at_half_speed_or_10_harder():
    board = scene(".. ..", orc("A2"), pace="move")
    slow, fast = sim.odds(board, "B1:tumble"), sim.odds(board, "B1:fast-tumble")
    assert (slow.feet, slow.checks[0].dc, fast.feet, fast.checks[0].dc) == (10, 12, 5, 22)


@pytest.mark.parametrize(
    ("game", "keys", "reason"),
    [
        ("d20", {"armor": "medium"}, "in medium armor"),
        ("d20", {"load": "medium"}, "with a medium load"),
        ("d20", {"armor": "heavy", "slow_and_steady": True}, "in heavy armor"),
        ("srd35", {}, "without ranks"),
        ("srd35", {"ranks": 1, "armor": "medium"}, "in medium armor"),
        ("pf1", {"load": "heavy"}, "with a heavy load"),
    ],
)
def test_who_cannot_tumble(game, keys, reason):
    assert f"Lidda cannot tumble {reason}" in refusal(scene("..", rules=game, **keys), "B1:tumble")


@pytest.mark.parametrize("game", ["srd35", "pf1"])
def test_a_dwarf_tumbles_in_any_armor(game):
    assert unhurt(scene("..", rules=game, ranks=1, armor="heavy", slow_and_steady=True), "B1:tumble") == 1


def test_balance_is_at_half_speed_and_stalls_by_4_or_less():
    board = scene(".=.")
    assert outcomes(board, "B1 C1") == {"arrived": 0.55, "stalled": 0.2, "fell": 0.25}
    assert (sim.odds(board, "B1 C1").feet, sim.odds(board, "B1:fast-balance C1").feet) == (15, 10)


@pytest.mark.parametrize(("game", "rolls"), [("d20", [20, 20]), ("srd35", [20, 20]), ("pf1", [20])])
def test_each_multiple_of_speed_takes_a_balance_roll(game, rolls):
    board = scene(".===", speed=10, rules=game)
    assert dcs(board, "B1:fast-balance C1:fast-balance") == [20]
    assert dcs(board, "B1:fast-balance C1:fast-balance D1:fast-balance") == rolls


def test_a_charge_takes_a_beam_at_full_speed_with_a_roll_for_each_multiple():
    board = scene(".===.", orc("E1"), speed=10, goal={"attack": "Orc"})
    assert dcs(board, "charge B1 C1 D1") == [20, 20]


@pytest.mark.parametrize(
    ("game", "ranks", "misses"),
    [("d20", 4, 0.35), ("d20", 5, 0.5), ("srd35", 4, 0.35), ("srd35", 5, 0.5), ("pf1", 20, 0.35)],
)
def test_flat_footed_while_balancing(game, ranks, misses):
    board = scene("=.. ...", orc("A2", cmd=10), rules=game, ranks=ranks, flat_footed_ac=12, pace="move")
    assert unhurt(board, "B1 C1") == misses


def test_damage_while_balancing_takes_the_same_check_again():
    assert outcomes(scene("=.. ...", orc("A2"), pace="move"), "B1 C1") == {"arrived": 0.775, "fell": 0.5 * 0.45}


@pytest.mark.parametrize(
    ("game", "ranks", "misses"),
    [("d20", 9, 0.5), ("d20", 10, 0.55), ("d20", 29, 0.6), ("srd35", 20, 0.5), ("pf1", 20, 0.5)],
)
def test_the_dodge_bonus_from_ranks(game, ranks, misses):
    assert unhurt(scene("... ...", orc("A2", cmd=10), rules=game, ranks=ranks, pace="move"), "B1 C1") == misses


@pytest.mark.parametrize(("game", "mark", "misses"), by_game([("*", 0.5, 0.6, 0.6), ("&", 0.5, 0.65, 0.65)]))
def test_undergrowth_conceals(game, mark, misses):
    board = scene(f"{mark}.. .##", orc("A2", cmd=10), rules=game, pace="move", goal="C1", turns=1, armor="heavy")
    assert best(board) == ("B1 C1", misses)


def test_the_bonus_from_its_parts():
    for penalty in (2, -2):
        board = scene(".=", acrobatics=None, ranks=6, dex_modifier=3, armor_check_penalty=penalty)
        assert unhurt(board, "B1") == 0.65
    assert unhurt(scene(".=", ranks=6, dex_modifier=3), "B1") == 0.55


def test_balance_and_escape_may_have_bonuses_of_their_own():
    board = scene(".=", rules="srd35", balance=10, escape_artist=0, bound="net")
    assert unhurt(board, "escape / B1") == 0.05 * 0.8


def test_house_rules_override_the_table():
    house = {"tumble_past": 8, "extra_foe": 5, "lightly_obstructed": 1}
    assert dcs(scene(".: ..", *ring(2), house=house, pace="move"), "B1:tumble") == [11, 16]
    assert dcs(scene(".: ..", *ring(2), house=house, pace="move", rules="srd35", ranks=1), "B1:tumble") == [9, 14]
    assert outcomes(scene(".=", house={"fall_margin": 1}), "B1") == {"arrived": 0.55, "fell": 0.45}
    assert dcs(scene(".;", house={"footing_flagstone": False}, pace="run"), "run B1") == []
    with pytest.raises(BadInput, match="did you mean 'tumble_past'"):
        scene("..", house={"tumble_pass": 8})


def test_tumbling_may_halve_the_whole_move():
    keys = {"pace": "move", "goal": "E1", "turns": 1, "acrobatics": 6}
    by_step = scene("..... .####", orc("A2"), **keys)
    whole = scene("..... .####", orc("A2"), house={"tumbling_halves": "move"}, **keys)
    assert best(by_step) == ("B1:tumble C1 D1 E1", 0.875)
    assert sim.odds(whole, "B1:tumble C1 D1").feet == 30
    assert "takes 40 ft" in refusal(whole, "B1:tumble C1 D1 E1")
    assert best(whole) == ("B1:fast-tumble C1 D1 E1", 0.625)
