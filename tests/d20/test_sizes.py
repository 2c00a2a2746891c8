"""The manual's "Sizes and flanking", worked by hand. The orc misses AC n on n - 5 faces of the d20."""

import pytest

import sim
from sim import Square
from sim.board.ground import FLOOR, TERRAINS, Ground
from sim.rules.d20.house import Srd35
from sim.rules.d20.underfoot import underfoot
from tests.support.by_hand import east, no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

ATTACK = {"attack": "Orc"}
# Squares a side, squares of reach, and the narrowest passage that it squeezes into.
SIZES = {
    "fine": (1, 0, 1),
    "diminutive": (1, 0, 1),
    "tiny": (1, 0, 1),
    "small": (1, 1, 1),
    "medium": (1, 1, 1),
    "large": (2, 2, 1),
    "huge": (3, 3, 2),
    "gargantuan": (4, 4, 2),
    "colossal": (6, 6, 3),
}
BIG = ["large", "huge", "gargantuan", "colossal"]
WALKER = {"pace": "move", "turns": 1, "armor": "heavy"}  # has no way round an attack of opportunity


def hall(rows, columns=16):
    return " ".join(["." * columns] * rows)


def along_row(index):
    return str(Square(0, index))


def down_column(index):
    return str(Square(index, 0))


@pytest.mark.parametrize("square", [along_row, down_column])
@pytest.mark.parametrize("size", SIZES)
def test_a_foes_space_and_reach(size, square):
    side, reach, _ = SIZES[size]

    def leaving(index):
        board = scene(hall(15, 15), orc("A1", size=size), at=square(index), **WALKER)
        return board, f"{square(index + 1)} {square(index + 2)}"

    refused(leaving(side)[0], f"{square(side - 1)}:tumble", "tumble|space")
    safest(*leaving(side), unhurt=0.5 if reach else 1)
    safest(*leaving(side + reach), unhurt=1)
    if reach:
        safest(*leaving(side + reach - 1), unhurt=0.5)


@pytest.mark.parametrize(("size", "threatened"), [("medium", "C"), ("large", "EF"), ("huge", "GHI")])
def test_a_reach_weapon_threatens_the_band_out_to_double(size, threatened):
    for column in "BCDEFGHIJ"[SIZES[size][0] - 1 :]:
        board = scene(hall(3), orc("A1", size=size, reach_weapon=True), at=f"{column}2")
        priced(board, f"{column}1 / {column}2", unhurt=0.5 if column in threatened else 1, attacks=0)


@pytest.mark.parametrize("size", ["small", "medium", *BIG])
def test_a_movers_space_and_reach_set_where_it_attacks_from(size):
    side, reach, _ = SIZES[size]
    board = scene(hall(side), orc(along_row(side - 1 + reach + 2), threatens=False), size=size)
    safest(board, "B1 C1", ATTACK, unhurt=1, feet=10)


def test_a_tiny_mover_attacks_from_outside_only_with_a_reach_of_its_own():
    board = scene("....", orc("D1"), size="tiny", goal=ATTACK)
    assert str(sim.plan(board).route.steps[-1].square) == "D1"
    safest(board.with_mover(reach=5), "B1 C1", ATTACK, feet=10)


@pytest.mark.parametrize("size", BIG)
def test_a_mover_squeezes_into_half_its_width_rounded_up(size):
    side, _, least = SIZES[size]

    def passage(width):
        return scene(" ".join("." * side + ("." if row < width else "#") * 8 for row in range(side)), size=size)

    steps = east("B", chr(ord("A") + side))  # the first takes it into the passage
    safest(passage(side), steps, feet=5 * side)
    for width in {side - 1, least}:
        safest(passage(width), steps, feet=2 * 5 * side)
    if least > 1:
        no_way(passage(least - 1), steps, "wall|fit|room")


def test_squeezing_doubles_every_other_cost():
    priced(scene("..% ###", size="large", speed=60), "B1:tumble", feet=2 * 2 * 2 * 5)
    priced(scene("..= ###", size="large", speed=60), "B1", feet=2 * 2 * 5, dcs=[15])


@pytest.mark.parametrize(
    ("keys", "words", "ac"), [({}, "", 15 - 4), ({"prone": True, "pace": "double"}, "stand", 15 - 4 - 4)]
)
def test_a_squeezed_mover_is_at_minus_4(keys, words, ac):
    board = scene("..... #####", orc("A1"), at="B1", size="large", **WALKER | keys)
    safest(board, f"{words} C1 D1", unhurt=(ac - 5) / 20)


def test_squeezing_counts_against_a_shot():
    archer = orc("A1", ranged={"attack": 4, "damage": "1d6"})
    safest(scene("..... #####", archer, at="C1", size="large", speed=5), "D1 / E1", unhurt=(15 - 4 - 5) / 20)


def test_a_squeezed_mover_neither_runs_nor_charges():
    keys = {"size": "large", "speed": 15, "turns": 1}
    no_way(scene("....... #######", pace="run", **keys), "run B1 C1 D1 E1", "run")
    no_way(scene("...... ######", orc("F1"), **keys), "charge B1 C1", "charge", ATTACK)


@pytest.mark.parametrize("size", BIG)
def test_a_big_mover_balances_if_its_far_corner_is_on_a_beam(size):
    side = SIZES[size][0]
    board = scene(f"{hall(side - 1, side + 1)} {'.' * side}=", size=size, turns=1, speed=5)
    fall = (11 / 20 * 1 + 9 / 20 * 2) * 3.5
    safest(board, "B1", dcs=[15], feet=10, unhurt=11 / 20, stalled=4 / 20, fell=5 / 20, damage=5 / 20 * fall)


def test_a_big_mover_with_one_square_on_a_beam_is_flat_footed_and_may_be_knocked_off():
    board = scene("..... .=...", orc("A1"), at="B1", size="large", flat_footed_ac=12, **WALKER)
    safest(board, "C1 D1", unhurt=7 / 20, fell=13 / 20 * 9 / 20)


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize(
    ("one", "other", "route", "expected"),
    [
        ("light undergrowth", "heavy undergrowth", "B1", {"feet": 4 * 5}),
        ({"width": 10}, {"width": 1.5}, "B1", {"dcs": [20]}),
        ({"width": 10}, "scree", "B1", {"dcs": [10 + 4]}),
        ({"width": 10, "obstruction": "light"}, "dense rubble", "B1", {"dcs": [10 + 10]}),
        ({"width": 10, "terrain": "marbles"}, "oil", "B1", {"dcs": [10 + 12]}),
        # The surface is that of the worst one square: those of two squares do not combine.
        ({"width": 10, "terrain": "marbles"}, {"slope": 20}, "B1", {"dcs": [10 + 6]}),
        ({"width": 10, "terrain": "scree"}, "oil", "B1", {"dcs": [10 + 12]}),
        ({"width": 6, "drop": 10}, {"width": 10, "drop": 50}, "B1", {"damage": 5 / 20 * 5 * 3.5}),
        ("hewn stone", "flagstone", "run B1", {"dcs": [15]}),
    ],
)
def test_a_big_mover_has_the_worst_of_each_feature(one, other, route, expected, flipped):
    grid = "..y ..x" if flipped else "..x ..y"
    priced(scene(grid, x=one, y=other, size="large", pace="run", armor="medium"), route, **expected)


@pytest.mark.parametrize("ground", ["%", "="])
def test_one_bad_square_bars_a_big_movers_run(ground):
    board = scene(f"....... ..{ground}....", size="large", pace="run", speed=10, turns=1)
    no_way(board, f"run {east('B', 'F')}", "run")


def test_deep_bog_under_any_square_bars_tumbling():
    refused(scene("... ..@", size="large"), "B1:tumble", "bog")
    refused(scene("... @..", size="large"), "B1:tumble", "bog")


@pytest.mark.parametrize("size", BIG)
def test_a_big_mover_is_threatened_on_its_last_row_and_no_farther(size):
    side = SIZES[size][0]
    for row, unhurt in ((side, 0.5), (side + 1, 1)):
        board = scene(hall(side + 2), orc(down_column(row)), size=size, **WALKER)
        safest(board, "B1 C1", unhurt=unhurt)


@pytest.mark.parametrize(
    ("mover", "foe", "free"),
    [
        ("medium", "diminutive", True),
        ("medium", "fine", True),
        ("medium", "tiny", False),
        ("fine", "small", True),
        ("diminutive", "small", True),
        ("tiny", "medium", True),  # as any tiny mover does
        ("small", "medium", False),
    ],
)
def test_creatures_three_sizes_apart_walk_through_each_other(mover, foe, free):
    board = scene("...", orc("B1", size=foe), size=mover, armor="heavy")
    if free:
        safest(board, "B1 C1", unhurt=0.5, attacks=1, blocked=0)
    else:
        no_way(board, "B1 C1", "tumble")


def test_a_big_mover_walks_over_a_foe_three_sizes_down_and_tumbles_through_any_other():
    def board(size, **keys):
        return scene(hall(2, 5), orc("C2", size=size), size="large", turns=1, **keys)

    safest(board("tiny", armor="heavy"), "B1 C1 D1", unhurt=0.5)
    refused(board("small"), "B1 C1 D1", "tumble")
    safest(board("small"), east("B", "D", ":tumble"), dcs=[15 + 2], unhurt=9 / 20, blocked=11 / 20)


@pytest.mark.parametrize(
    ("foe", "ally", "mover", "flanks"),
    [
        ({}, {"at": "E4"}, {"at": "C4"}, True),
        ({}, {"at": "D5"}, {"at": "D3"}, True),
        ({}, {"at": "E5"}, {"at": "C3"}, True),  # corner to corner
        ({}, {"at": "E4"}, {"at": "C3"}, False),
        ({}, {"at": "E4"}, {"at": "D3"}, False),
        ({}, {"at": "F4"}, {"at": "C4"}, False),  # the ally does not threaten
        ({}, {"at": "E4"}, {"at": "B4"}, False),  # nor does the mover
        ({}, {"at": "E4"}, {"at": "B4", "reach_weapon": True}, True),
        ({}, {"at": "E4"}, {"at": "B3", "reach_weapon": True}, True),  # the line enters by the top-left corner
        ({}, {"at": "E4"}, {"at": "B2", "reach_weapon": True}, False),
        ({"size": "large"}, {"at": "F4"}, {"at": "C5"}, True),
        ({"size": "large"}, {"at": "F4"}, {"at": "C3"}, False),
        ({"size": "large"}, {"at": "F6"}, {"at": "C3"}, True),
    ],
)
def test_where_a_mover_flanks(foe, ally, mover, flanks):
    board = scene(hall(7, 7), orc("D4", **foe), ally=[{"name": "Tordek", **ally}], goal={"flank": "Orc"}, **mover)
    plan = sim.plan(board)
    assert (plan.reachable and plan.feet == 0) == flanks


def under(*grounds):
    return underfoot(grounds, Srd35(), squeezed=False)


def test_what_a_big_creature_has_of_mixed_ground():
    assert under(FLOOR, Ground(tight=True)).tight
    assert under(FLOOR, Ground(elevation=5)).elevation == 5
    assert under(TERRAINS["light undergrowth"], TERRAINS["heavy undergrowth"]).exposure.concealment == 20
    assert under(FLOOR, Ground(width=6, drop=30)).exposure.drop == 30


@pytest.mark.parametrize("other", [TERRAINS["oil"], TERRAINS["deep bog"], Ground(width=6)])
def test_a_foe_charges_only_where_every_square_is_firm(other):
    assert under(FLOOR, TERRAINS["scree"]).is_firm
    assert not under(FLOOR, other).is_firm


def test_a_tiny_mover_meets_first_the_foe_whose_space_it_enters():
    # DC 12, then DC 14 + 2. They flank, so each hits 60% of the time.
    board = scene("#....", orc("D1"), orc("B1", "Chief", bab=4), at="C1", size="tiny", pace="move")
    priced(board, "D1:tumble E1:tumble", unhurt=(1 - 0.3 * 0.6) * (1 - 0.5 * 0.6))
