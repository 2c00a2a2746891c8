"""Pathfinder 2e, worked by hand. Unless a test says, the guard hits AC 18 on a 9, and off-guard on a 7."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

import sim
from sim.briefing.actions import going_on
from sim.files import roster
from sim.model.events import Damaged, PostureChanged, Stepped
from sim.model.scenario import Progress
from sim.model.state import Stance
from sim.play.encounter import Encounter
from sim.play.steps import whole_gist
from sim.rules.pf2.modes import held_at
from sim.search.objective import UNHURT
from sim.search.turns import TurnSearch
from tests.support.boards import scenario
from tests.support.by_hand import east, no_way, priced, refused, safest
from tests.support.games import asked
from tests.support.modern_boards import OBSTACLES

CREATURES = Path(__file__).parents[3] / "shared" / "creatures" / "pf2"
GUARD = {"attack": 9, "damage": "1d8+3", "reflex": 5, "reactive_strike": True}
BOW = {"attack": 9, "damage": "1d6", "increment": 10}
LEGEND = OBSTACLES | {
    "T": {"elevation": 20, "face": "rope"},
    "e": {"terrain": "entangle"},
    "p": {"terrain": "pit trap"},
}


def scene(grid, *foes, table=None, doors=(), **keys):
    """The mover starts at A1. A foe is a square, or its keys."""
    mover = {"name": "Wren", "at": "A1", "goal": "A1", "acrobatics": 7, "athletics": 5, "ac": 18} | keys
    foes = [{"at": foe} if isinstance(foe, str) else foe for foe in foes]
    file = {
        "rules": "pf2",
        "map": {"grid": "\n".join(grid.split()), "legend": LEGEND, "doors": list(doors)},
        "mover": [{key: value for key, value in mover.items() if value is not None}],
        "foe": [{"name": f"Foe {number}", **GUARD, **foe} for number, foe in enumerate(foes, 1)],
    }
    return scenario(**file | (table or {}))


def played_out(board):
    return sim.plan(board).played_out


def test_tumbling_through_spares_no_reactive_strike():
    priced(scene("....", "C1"), "B1 C1:tumble D1", distance=20, damage=5.25, blocked=0.35, unhurt=0.4 * 0.65)


def test_a_step_triggers_nothing_but_a_turn_ended_in_reach_stands_three_strikes():
    priced(scene("...", "C1"), "step B1 step A1", unhurt=1)
    priced(scene("...", "C1"), "step B1 / step A1", unhurt=0.4 * 0.65 * 0.9)


def test_balance_needs_a_success_and_full_speed_a_critical_one():
    priced(scene(".===."), "B1 balance C1 D1 E1", distance=30, arrived=0.65, stalled=0.3, damage=0.05 * 10)
    priced(scene(".===."), "B1 balance:fast C1 D1 E1", arrived=0.15)


def test_a_beam_leaves_the_mover_off_guard():
    priced(scene(".=.", "C1"), "B1 balance A1", unhurt=0.65 * 0.3)


def test_a_long_jump_needs_a_total_of_its_length():
    priced(scene("...___."), "long-jump B1 C1 D1:jump E1:jump F1:jump G1", arrived=0.3, fell=0.7, damage=7)


def test_a_strategy_tries_balance_again_with_its_next_action():
    board = scene(".==.", goal="D1", table={"turns": 1}, speed=15, athletics=None, at="B1")
    assert played_out(board).arrived == pytest.approx(0.65 * (1 + 0.3 + 0.3**2))


def test_a_fall_from_a_balance_ends_the_turn():
    """On ice a 1 leaves the mover prone, with no action to stand up and try again."""
    assert played_out(scene("~.", goal="B1", table={"turns": 1})).arrived == pytest.approx(0.65 * (1 + 0.3 + 0.3**2))


def test_a_door_takes_an_action_and_ends_the_stride_before_it():
    board = scene("." * 9, doors=[{"line": [2, 0, 2, 1], "open": False}], table={"turns": 1})
    safest(board, f"B1 stride C1:open {east('D', 'G')}", unhurt=1, turns=1)
    no_way(board, f"B1 stride C1:open {east('D', 'G')} stride H1", "no action")
    refused(board, "B1 C1", "opening the door")


def test_opening_a_door_triggers_a_reactive_strike_even_before_a_step():
    board = scene(".. .#", "A2", doors=[{"line": [1, 0, 1, 1], "open": False}])
    priced(board, "step B1:open", unhurt=0.4)


def test_each_five_feet_of_a_climb_is_a_check():
    """DC 15 needs a 10. A 1 is a critical failure, from too low to hurt."""
    safest(scene(".H"), "climb B1", arrived=0.55**2, fell=0.05 * 1.55, damage=0, distance=10)


def test_a_failed_climb_keeps_its_height():
    """Two successes in three actions, where a plain failure is 0.4."""
    assert played_out(scene(".H", goal="B1", table={"turns": 1})).arrived == pytest.approx(0.55**2 * (1 + 2 * 0.4))


def test_a_climb_is_taken_up_again_in_the_next_turn():
    """Two successes in six actions. Going down, a critical failure is the end."""
    arrives = 0.55**2 * (1 + 2 * 0.4 + 3 * 0.4**2 + 4 * 0.4**3 + 5 * 0.4**4)
    assert played_out(scene("H.", goal="B1", table={"turns": 2})).arrived == pytest.approx(arrives)


def test_a_failure_early_in_a_high_climb_loses_only_its_action():
    """Four successes in six actions. After a critical failure of the first, there is just time to stand and climb."""
    figures, no_fall = played_out(scene(".T", goal="B1", table={"turns": 2})), 0.55**4 * (1 + 4 * 0.4 + 10 * 0.4**2)
    assert (figures.unhurt, figures.arrived) == pytest.approx((no_fall, no_fall + 0.05 * 0.55**4))


def test_a_high_climb_takes_turns_and_its_falls_hurt():
    falls = 0.05 * (0.55**2 * 5 + 0.55**3 * 7)  # from 10 ft and from 15
    safest(scene(".T"), "climb B1:partway / climb B1", arrived=0.55**4, turns=2, damage=falls, distance=20)
    refused(scene(".T"), "climb B1", "B1:partway")
    refused(scene("..T"), "B1 climb C1", "C1:partway")
    refused(scene(".H"), "climb B1:partway climb B1:partway", "one climb")


def test_a_climb_shares_its_turns_with_strides():
    route = "B1 climb C1:partway climb C1:partway / climb C1 stride D1"
    safest(scene("..TT", table={"turns": 2}), route, unhurt=0.55**4)
    assert sim.plan(scene("..TT", goal="D1", table={"turns": 2}), after="B1", prefer="safest").reachable


@pytest.mark.parametrize("far", [{"reach": 10}, {"fly_speed": 30}])
def test_a_climber_is_off_guard_and_draws_a_reactive_strike_in_each_turn(far):
    """The first finds it on the ground, and the guard's own three and the second 10 ft up the ladder."""
    board = scene("..L", {"at": "A1", **far}, at="B1", actions=1)
    priced(board, "climb C1:partway / climb C1", unhurt=0.4 * (0.3 * 0.55 * 0.8) * 0.3)


def test_a_climber_above_a_foes_reach_can_only_be_shot():
    """The Reactive Strike finds it on the ground, and the three shots off-guard."""
    route = "climb C1:partway / climb C1"
    safest(scene("..L", "A1", at="B1", goal="C1", actions=1), route, unhurt=0.4)
    priced(scene("..L", {"at": "A1", "ranged": BOW}, at="B1", actions=1), route, unhurt=0.4 * (0.3 * 0.55 * 0.8))


def test_a_climber_that_is_tripped_falls_from_where_it_is():
    wolf = {"at": "A1", "reach": 10, "trip": True, "reactive_strike": False}
    board = scene("..L", wolf, at="B1", goal="C1", actions=1)
    events = sim.plan(board, after="climb C1:partway /", rolls=[10, 1, 15]).so_far
    assert [event.amount for event in events if isinstance(event, Damaged)] == [1 + 3, 10 // 2]


def test_a_climber_stands_only_at_the_top():
    events = sim.roll(scene(".L", actions=1), "climb B1:partway / climb B1", seed=1)
    told = [str(each) for each in events if isinstance(each, PostureChanged | Stepped)]
    assert (told[0], told[2:]) == ("now climbing", ["now standing"])


def test_a_failure_with_the_last_action_leaves_no_turn_to_go_on_with():
    plan = sim.plan(scene("..T", goal="C1"), after="B1 climb C1:partway climb C1:partway", rolls=[10, 5])
    assert going_on(plan).startswith("no action is left")


def test_a_climb_goes_on_up_the_face_that_it_began_on():
    refused(scene("L.T", at="B1"), "climb A1:partway / climb C1", "not the one")


def test_a_ladder_and_a_climb_speed_take_no_check():
    safest(scene(".L.", athletics=None), "climb B1", unhurt=1, turns=1)
    safest(scene(".T", athletics=None, climb_speed=10), "climb B1", unhurt=1, turns=1)


@pytest.mark.parametrize("grid", [".H", "...__.", "rr."])
def test_no_route_names_athletics_where_it_would_help(grid):
    board = scene(grid, athletics=None, goal=f"{'ABCDEF'[len(grid) - 1]}1")
    assert "athletics" in sim.plan(board).why_not


def test_a_drop_that_hurts_leaves_the_mover_prone():
    priced(scene("T."), "B1:drop", fell=1, damage=10)
    priced(scene("T.", cat_fall=True), "B1:drop", fell=1, damage=5)
    safest(scene("H.", cat_fall=True, athletics=None), "B1:drop", unhurt=1)
    priced(scene("T.", cat_fall=True, acrobatics_rank="expert"), "B1:drop", unhurt=1)
    priced(scene("Tw"), "B1:drop", unhurt=1)


def test_a_leap_goes_between_roofs_but_not_up_to_one():
    safest(scene("T_T"), "leap B1:jump C1", unhurt=1)
    priced(scene("T.T"), "leap B1:jump C1", unhurt=1)
    priced(scene("T_H"), "leap B1:jump C1", fell=1, damage=5)
    no_way(scene("._H"), "leap B1:jump C1", "10 ft up")


def test_calm_water_is_fifteen_feet_an_action_and_rough_water_ten_with_a_check():
    priced(scene("wwww."), "swim B1 C1 D1 swim E1", unhurt=1)
    refused(scene("wwww."), "swim B1 C1 D1 E1", "too long")
    safest(scene("rrrr."), "swim B1 C1 swim D1 E1", arrived=0.55**2, fell=0)
    safest(scene("rrrr.", swim_speed=20), "swim B1 C1 D1 E1", unhurt=1)
    refused(scene("w."), "B1", "takes a swim")


def test_a_swimmer_is_off_guard_without_a_swim_speed():
    priced(scene("ww.", "C1", at="B1"), "swim A1", unhurt=0.3)
    priced(scene("ww.", "C1", at="B1", swim_speed=20), "swim A1", unhurt=0.4)


def test_a_squeeze_takes_a_minute():
    safest(scene(".t", table={"turns": 12}), "squeeze B1", arrived=0.65, turns=10)
    refused(scene(".t"), "B1", "tight")


def test_a_crawl_is_one_square_an_action_and_off_guard():
    priced(scene("....", "A1", at="B1", prone=True), "crawl C1 crawl D1", unhurt=0.3)
    refused(scene("...", prone=True), "crawl B1 C1", "new action")
    safest(scene("..", prone=True, actions=1, table={"pf2": {"crawl": True}}), "crawl B1", turns=1)


def test_grab_an_edge_spares_the_damage():
    """DC 20 needs a 13."""
    priced(scene("=.", grab_an_edge=True), "balance B1", fell=0.05, damage=0.05 * 0.6 * 10)


def test_a_raised_shield_costs_an_action_and_lasts_through_the_foes_turn():
    board = scene("....", "A1", at="B1", shield=2, speed=5)
    safest(board, "raise-shield C1 stride D1", unhurt=0.5)
    priced(board, "raise-shield / raise-shield C1", unhurt=0.5 * 0.75 * 0.95 * 0.5)
    refused(board, "raise-shield C1 stride D1 stride C1", "no action")


def test_mobility_is_half_a_stride_that_triggers_nothing():
    board = scene(".... :::.", "A1", at="B1", mobility=True, actions=1, table={"turns": 1})
    safest(board, "stride:half C1 D1", unhurt=1)
    refused(board, "stride:half C1 D1 D2", "too long")


def test_cover_is_two_to_ac_and_four_when_taken():
    corner, keys = (".# ..", "B2"), {"table": {"pf2": {"cover": True}}}
    priced(scene(*corner), "wait / wait", unhurt=1)
    priced(scene(*corner, **keys), "wait / wait", unhurt=0.5 * 0.75 * 0.95)
    priced(scene(*corner, **keys), "take-cover / wait", unhurt=0.6 * 0.85 * 0.95)
    priced(scene(*corner, **keys, shield=2), "raise-shield / wait", unhurt=0.5 * 0.75 * 0.95)


@pytest.mark.parametrize(("at", "unhurt"), [("C1", 0.4 * 0.65 * 0.9), ("D1", 0.5 * 0.75 * 0.95), ("N1", 1)])
def test_a_shot_loses_two_for_each_further_increment_up_to_six(at, unhurt):
    board = scene("." * 14, {"at": at, "ranged": BOW})
    priced(board, "wait / wait", unhurt=unhurt)


def test_a_foe_that_has_moved_shoots_twice():
    """It has no way to the mover, and strides to the chasm's edge, 20 ft off."""
    foe = {"at": "G1", "ranged": BOW | {"increment": 60}, "alert": True}
    priced(scene(".___...", foe, table={"foes": "chase"}), "wait / wait", unhurt=0.4 * 0.65)


def test_a_critical_hit_doubles_extra_damage_too():
    priced(scene("...", {"at": "A1", "extra_damage": "1d4"}, at="B1"), "C1", damage=0.7 * 10)


WOLF = {"at": "A1", "trip": True, "athletics": 6}


def test_knockdown_follows_a_hit_and_takes_an_action():
    """The Strikes hit 0.6, 0.35 and 0.1 of the time, and +6 against Reflex DC 17 needs an 11.

    After a first hit and its Trip, no action is left to follow the second. Only two misses leave one for the third.
    """
    damage = 7.5 * (0.7 + (1 - 0.6 * 0.5) * 0.4 + 0.4 * 0.65 * 0.15)  # a critical hit counts twice
    priced(scene("...", WOLF, at="B1"), "wait / step C1", fell=0.6 * 0.5 + 0.4 * 0.35 * 0.5, damage=damage)
    priced(scene("...", WOLF, at="B1"), "C1", fell=0)


def test_the_strike_after_a_knockdown_finds_the_mover_prone():
    """It then hits on a 12, and no third follows. Each of two such foes has its own actions."""
    damage = 7.5 * (0.7 + 0.3 * 0.5 + 0.7 * 0.4 + 0.4 * 0.65 * 0.15)
    board = scene("....", WOLF | {"reactive_strike": False}, at="B1", goal="C1")
    assert sim.odds(board, "wait / C1").played_out.expected_damage == pytest.approx(damage)
    weak = WOLF | {"athletics": -20}
    alone = 7.5 * (0.7 + 0.4 + 0.4 * 0.65 * 0.15)
    priced(scene("... ...", weak, weak | {"at": "A2"}, at="B1"), "wait / step C1", damage=2 * alone)


def test_improved_knockdown_is_free_and_follows_any_hit():
    board = scene("...", WOLF | {"improved": True}, at="B1")
    priced(board, "wait / step C1", fell=1 - 0.7 * 0.825 * 0.95)
    priced(board, "C1", fell=0.3)


def test_grab_follows_a_hit():
    """+6 against Fortitude DC 13 needs a 7."""
    board = scene("...", {"at": "A1", "grab": True, "athletics": 6}, at="B1", fort=3)
    priced(board, "wait / step C1", stalled=(0.6 + 0.4 * 0.35) * 0.7)
    refused(board, "escape C1", "nothing holds")


def test_a_web_stops_and_on_a_critical_failure_holds():
    """DC 17 needs a 10."""
    board = scene(".W.")
    priced(board, "B1 stride C1", arrived=0.55, stalled=0.45)
    assert "held" in sim.odds(board, "B1 stride C1").checks[0].failure


def test_a_mover_that_a_web_has_stopped_attacks_from_there_with_no_new_check():
    """It passes on a 10. After a plain failure (0.4) it stands three Strikes; held, it is off-guard to them."""
    board = scene(".W.", "C1", goal={"attack": "Foe 1"}, table={"turns": 2})
    stopped, held = 0.4 * 0.4 * 0.65 * 0.9, 0.05 * 0.3 * 0.55 * 0.8
    assert played_out(board).unhurt == pytest.approx(0.55 + stopped + held)


def test_a_second_escape_is_five_harder():
    """DC 17 needs a 10, and after a plain failure (0.4) a 15. The third action is the Stride."""
    board = scene("..", goal="B1", table={"turns": 1})
    held = replace(board, progress=Progress({"Wren": Stance(conditions=frozenset(held_at(17)))}))
    assert played_out(held).arrived == pytest.approx(0.55 + 0.4 * 0.3)
    refused(held, "B1", "open with escape")


@pytest.mark.parametrize(
    ("mark", "figures"),
    [
        ("g", {"fell": 0.45, "damage": 0}),
        ("e", {"stalled": 0.45}),
        ("c", {"stalled": 0.3, "damage": 0.3 * 2.5}),
        ("f", {"arrived": 1, "damage": 3.5}),
        ("p", {"fell": 0.6, "damage": 0.6 * 5}),
    ],
)
def test_hazards(mark, figures):
    priced(scene(f".{mark}."), "B1 C1", **figures)
    safest(scene(f".{mark}.", fly_speed=25), "fly B1 C1", unhurt=1)


@pytest.mark.parametrize(("mover", "foe"), [("medium", "tiny"), ("tiny", "medium")])
def test_tiny_creatures_need_no_tumble(mover, foe):
    safest(scene("...", {"at": "B1", "size": foe, "threatens": False}, size=mover), "B1 C1", unhurt=1)


def test_a_large_mover_finds_a_narrow_way_difficult():
    priced(scene("..... ..###", size="large"), "B1 C1", distance=20)


@pytest.mark.parametrize(
    ("grid", "speeds", "strikes"),
    [
        (".___.", {"fly_speed": 20}, 2),
        (".wwww.", {"swim_speed": 25}, 2),
        (".wwwww.", {}, 1),
        ("TT.", {"climb_speed": 25}, 2),
        ("HH.", {"athletics": 5}, 1),
        ("HH.", {}, 0),
    ],
)
def test_a_foe_comes_by_its_other_speeds_and_strikes_with_what_is_left(grid, speeds, strikes):
    foe = {"at": f"{'ABCDEFG'[len(grid) - 1]}1", "alert": True, **speeds}
    priced(scene(grid, foe, table={"foes": "chase"}), "wait / wait", unhurt=(1, 0.4, 0.4 * 0.65)[strikes])


@pytest.mark.parametrize(
    "keys", [{}, {"size": "large"}, {"fly_speed": 20}, {"mobility": True, "cat_fall": True}], ids=str
)
def test_steps_with_the_same_gist_have_the_same_ways(keys):
    grid = "....#.:=~_H ....#%=o_HT ......wr_gc ..#..tW.::. ..#....=.#."
    encounter = Encounter(scene(grid, "D3", doors=[{"line": [9, 3, 9, 4], "open": False}], **keys))
    search = TurnSearch(encounter, UNHURT)
    search.kinds(encounter.start.mover.stance)
    for mode in {mode for mode, *_ in search.tables.modes.values}:
        if gist := encounter.rules.gist(mode):
            found = {}
            for (number, entry), bend in product(enumerate(encounter.layout.entries), (None, *mode.watched_bends)):
                ways = encounter.layout.ways(mode, number, bend)
                assert found.setdefault((whole_gist(gist(entry), entry), bend), ways) == ways


def test_the_last_turn_to_a_foe_keeps_an_action():
    assert sim.plan(scene("." * 13, "L1", goal={"attack": "Foe 1"})).turns == 1
    assert sim.plan(scene("." * 13, "M1", goal={"attack": "Foe 1"})).turns == 2


def test_a_flank_is_opposite_an_ally():
    board = scene("... ...", "B1", goal={"flank": "Foe 1"}, at="A2", table={"ally": [{"name": "Friend", "at": "C1"}]})
    safest_route = sim.plan(board, prefer="safest")
    assert (str(safest_route.route), safest_route.unhurt) == ("step A1", 1)


@pytest.mark.parametrize(
    ("kind", "options", "results"),
    [
        ("roll", {"dc": 15, "modifier": 7}, [0.15, 0.5, 0.3, 0.05]),
        ("tumble", {"acrobatics": 7, "reflex": 5}, [0.65, 0.35]),
        ("balance", {"acrobatics": 2}, [0.05, 0.35, 0.45, 0.15]),
        ("jump", {"athletics": 5, "gap": 15}, [0.3, 0.7]),
        ("jump", {"gap": 5}, [1]),
        ("climb", {"athletics": 5, "face": "rope"}, [0.05, 0.5, 0.4, 0.05]),
        ("swim", {"athletics": 5}, [0.05, 0.5, 0.45]),
        ("squeeze", {"acrobatics": 7}, [0.15, 0.5, 0.3, 0.05]),
        ("escape", {"acrobatics": 7, "dc": 16, "earlier": 1}, [0.35, 0.45, 0.2]),
        ("fall", {"acrobatics": 7, "drop": 30}, [0.4, 0.6]),
    ],
)
def test_checks_without_a_map(kind, options, results):
    assert list(asked("pf2", kind, **options).results.values()) == pytest.approx(results)


def test_the_rosters_monsters_are_as_published():
    foes = roster.listing(sim.rules.ruleset("pf2"), "foe")
    found = [tuple(foes[name][key] for key in ("attack", "damage", "reflex")) for name in ("goblin", "wolf", "ogre")]
    assert found == [(7, "1d6", 7), (9, "1d6+2", 9), (12, "1d10+7", 6)]


@pytest.mark.parametrize("path", sorted(CREATURES.glob("*")), ids=lambda path: path.name)
def test_a_stat_block_plays_as_mover_and_as_foe(path):
    like = {"like": str(path)} | ({"speed": 25, "reach": 5} if "pathbuilder" in path.name else {})  # which it asks for
    plan = sim.plan(
        scenario(
            rules="pf2",
            foes="chase",
            map={"grid": "\n".join(["." * 12] * 9)},
            mover=[like | {"at": "A1", "goal": "B1"}],
            foe=[like | {"at": "H5"} | ({"damage": "1d4"} if "inventor" in path.name else {})],
        )
    )
    assert plan.reachable
