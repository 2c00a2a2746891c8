"""Second tries, scratches and real rolls, with values worked by hand."""

from math import sqrt

import pytest

import sim
from tests.support import boards
from tests.support.safest import safest

ROGUE = {"name": "Rogue", "at": "A1", "acrobatics": 9, "ac": 15, "hp": 20}
ORC = {"name": "Orc", "bab": 1, "attack": 4, "damage": "1d8+2"}


def scene(grid, goal, foes=(), mover=None, legend=None, **keys):
    board = {"grid": grid.replace(" ", "\n"), "legend": legend or {}}
    return boards.scenario(map=board, mover=[ROGUE | {"goal": goal} | (mover or {})], foe=list(foes), **keys)


def corridor(**keys):
    return scene("....... ###.###", "G1", [ORC | {"at": "D2", "reach": 5}], **keys)


@pytest.mark.parametrize(("turns", "expected"), [(1, 0.75), (2, 0.9), (3, 0.93), (None, 0.9375)])
def test_a_stall_on_a_beam_is_tried_again(turns, expected):
    plan = safest(scene(".==.", "D1", **({"turns": turns} if turns else {})))
    assert (plan.unhurt, plan.unhurt_with_retries) == pytest.approx((0.75, expected))


def test_a_block_is_harmless_only_if_both_attacks_miss():
    # DC 16 passes 70% of the time. Blocked, the rogue takes an attack of opportunity and the orc's own, each at 50%.
    scenario = scene("....", "D1", [ORC | {"at": "B1"}])
    assert safest(scenario).unhurt_with_retries == pytest.approx(0.7 / (1 - 0.3 * 0.25))


def test_retries_agree_with_rolled_attempts():
    scenario = scene(".==..=.. #####.##", "H1", [ORC | {"at": "F2"}], {"speed": 20, "acrobatics": 7}, turns=4)
    plan, trials = safest(scenario), 3000
    exact, crossings = plan.unhurt_with_retries, (plan.crossing().roll(seed)[0] for seed in range(trials))
    rolled = sum(str(events[-1]) == "arrived at H1, unhurt" for events in crossings) / trials
    assert exact > plan.unhurt + 0.1
    assert abs(rolled - exact) < 4 * sqrt(exact * (1 - exact) / trials)


def two_ways(drop, acrobatics, dagger):
    """A beam along the top, or the floor below, past a goblin."""
    goblin = {"name": "Goblin", "at": "C4", "bab": 25, "attack": dagger, "damage": "1d4"}
    legend = {"b": {"width": 6, "drop": drop}}
    return scene("..b.. .###. ..... ##.##", "E1", [goblin], {"acrobatics": acrobatics}, legend)


def test_a_scratch_is_offered_beside_a_fall():
    advice = sim.advise(two_ways(drop=100, acrobatics=9, dagger=0), prefer="safest")
    assert (advice.plan.unhurt, advice.plan.deadly) == pytest.approx((0.75, 0.05))
    assert (advice.less_deadly.unhurt, advice.less_deadly.deadly) == pytest.approx((0.7, 0))
    assert advice.less_deadly.as_json()["optimal"] is False


def test_a_route_that_is_better_with_retries_is_offered():
    # The beam stalls 20% and never drops; the goblin hits 15%.
    advice = sim.advise(two_ways(drop=100, acrobatics=10, dagger=-3), prefer="safest")
    assert advice.plan.unhurt_with_retries == pytest.approx(0.85)
    other = advice.better_with_retries  # the beam is tried until it is crossed
    assert (other.unhurt, other.unhurt_with_retries) == pytest.approx((0.8, 1))


def test_what_would_help_and_what_costs_most():
    advice = sim.advise(
        corridor(turns=1, mover={"acrobatics": 4}), prefer="safest"
    )  # DC 11 fails 30%, and the orc hits 50%
    assert advice.plan.costs == pytest.approx({"Orc": 0.15})
    helps = {"+2 Acrobatics": 0.9, "+2 AC": 0.88, "Mobility": 0.91, "total defense": 0.85, "one more turn": 0.85}
    assert dict(advice.helps) == pytest.approx(helps)


def room(**keys):
    return scene("....... .......", "G1", [ORC | {"at": "D2"}], {"acrobatics": 4}, turns=1, **keys)


@pytest.mark.parametrize(("rolls", "damage"), [([15], 0), ([2, 3], 0), ([2, 17, 6], 8), ([2, 20, 20, 9], 13)], ids=str)
def test_after_the_roll_a_held_pass_or_a_spent_attack_makes_the_rest_safe(rolls, damage):
    plan = safest(room(), after="B1 C1 D1:tumble", rolls=rolls)
    assert (plan.unhurt, str(plan.start)) == (1, "D1")
    assert sum(getattr(event, "amount", 0) for event in plan.so_far) == damage
    assert ("tumble" in str(plan.route)) == (rolls == [15])


def test_what_the_dice_have_settled_is_not_asked_for_again():
    assert safest(room(), after="B1 C1 D1:tumble", rolls=[15]).risks == ()
    assert safest(room(), after="B1 C1 D1:tumble", rolls=[2, 3]).risks == ()
    beam = scene(".==.", "D1")
    assert sim.odds(beam, "C1:fast-balance D1", after="B1", rolls=[11]).risks == ()
    doomed = sim.odds(beam, "C1:fast-balance D1", after="B1", rolls=[10])
    assert (doomed.checks, doomed.outcomes["stalled"]) == ((), 1)
    assert "held 10+9 = 19 against DC 20, failed" in doomed.exposures[0].warning


def test_a_held_roll_is_listed_where_it_is_hardest_with_where_it_is_made():
    (check,) = sim.odds(scene(".==.", "D1"), "B1 C1:fast-balance D1").checks
    assert (check.dc, str(check.square), str(check.rolled_at)) == (20, "C1", "B1")


def test_a_locked_door_in_the_way_is_named():
    doors = [{"line": [1, 0, 1, 1]}, {"line": [3, 0, 3, 1], "locked": True}]
    plan = safest(boards.scenario(map={"grid": ".....", "doors": doors}, mover=[ROGUE | {"goal": "E1"}]))
    assert '"C1|D1" = "open"' in plan.why_not


def test_the_movement_left_and_the_damage_taken_carry_on():
    assert not safest(room(), after="B1 A1 B1 A1 B1 A1 B1 A1 B1 A1").reachable
    over = safest(room().with_mover(hp=8), after="B1 C1 D1", rolls=[17, 6])
    assert "downed at C1" in over.why_not
    hurt = sim.odds(room().with_mover(hp=9), "/ C1", after="B1 C1 D1", rolls=[17, 6])
    assert hurt.outcomes["downed"] == pytest.approx(0.5)


def test_there_is_no_way_on_past_the_turn_limit():
    assert "too far for 1 turn" in safest(scene("....", "D1", turns=1), after="B1 / C1").why_not


def test_second_tries_are_not_counted_for_a_route_that_ends_elsewhere():
    assert sim.odds(scene(".==.", "D1"), "B1").unhurt_with_retries is None


def test_after_a_stall_the_way_on_starts_a_new_turn():
    plan = safest(scene(".==.", "D1"), after="B1", rolls=[3])
    assert (str(plan.route), plan.turns, plan.unhurt) == ("B1 C1 D1", 2, 0.75)


def test_one_step_with_no_dice_was_a_five_foot_step():
    scenario = scene("...... ......", "F1", [ORC | {"at": "A2"}], pace="move")
    assert str(safest(scenario, after="B1").route).startswith("/")
    assert safest(scenario, after="B1", rolls=[2]).turns == 1


@pytest.mark.parametrize(
    ("rolls", "message"),
    [
        ([], r"roll 1 is missing: tumble past Orc \(d20\)"),
        ([2], "roll 2 is missing: Orc's attack of opportunity"),
        ([2, 17], r"roll 3 is missing: damage from Orc \(1d8, without the \+2\)"),
        ([2, 17, 9], "cannot show 9"),
        ([15, 4], "leaves over 4"),
    ],
)
def test_a_missing_or_impossible_die_is_named(rolls, message):
    with pytest.raises(sim.BadInput, match=message):
        safest(room(), after="B1 C1 D1:tumble", rolls=rolls)


@pytest.mark.parametrize(
    ("scenario", "why"),
    [
        (lambda: scene("..#..", "E1"), "walled off"),
        (lambda: scene("." * 30, "AD1", turns=2), "too far for 2 turns: it takes 3"),
        (lambda: scene(".....", "E1", [ORC | {"at": "C1"}], {"armor": "heavy"}), "cannot tumble in heavy armor"),
        (lambda: scene(".....", "C1", [ORC | {"at": "C1"}]), "C1 is taken"),
        (lambda: scene("..=..", "E1", mover={"acrobatics": -9}), "a check that cannot be passed"),
    ],
)
def test_an_unreachable_goal_says_why(scenario, why):
    plan = safest(scenario())
    assert (plan.reachable, plan.route, plan.unhurt) == (False, None, 0)
    assert why in plan.why_not


def test_a_route_is_lengthened_through_waypoints():
    scenario = room()
    route = sim.extend(scenario, sim.extend(scenario, "", "B2"), "G2")
    assert [str(route.steps[end].square) for end in (0, -1)] == ["B2", "G2"]
    assert sim.odds(scenario, route).unhurt == pytest.approx(0.85)


def test_the_least_deadly_route_is_no_deadlier_played_out_than_the_safest():
    cliff = sim.load("cliff_watch")
    survivor, safest = (sim.plan(cliff, prefer=prefer).played_out for prefer in ("survive", "safest"))
    assert survivor.danger <= safest.danger + 1e-9
