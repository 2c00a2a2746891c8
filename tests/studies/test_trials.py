from dataclasses import replace

import pytest

import sim
from sim.draw.animation import Animation
from sim.model.events import Attacked, Damaged, Ended, FoeMoved, PostureChanged, Stepped, TurnBegan
from sim.play.squeezing import sides_on
from sim.studies.trials import roll_trials, trial
from tests.support.studies import scene

GAMES = ["d20", "flip", "d100"]
LANE = "." * 40


def near(count, trials, chance):
    """Within four standard errors."""
    return abs(count / trials - chance) <= 4 * (chance * (1 - chance) / trials) ** 0.5


def risky(rules, *foes):
    return scene("...=..... ...=.....", "A1", "I1", *foes, rules=rules, mover="speed = 20" * (rules != "d100"))


def of_kind(events, *kinds):
    return [event for event in events if isinstance(event, kinds)]


def chase_plan(scenario):
    return sim.plan(replace(scenario, foes_do="chase"), prefer="best")


def chase_events(scenario, seed):
    return trial(chase_plan(scenario))(seed)[0]


def first_round(scenario, seed=0):
    events = chase_events(scenario, seed)
    later = [place for place, event in enumerate(events) if isinstance(event, TurnBegan) and event.turn > 1]
    return events[: later[0]] if later else events


def moves(events):
    return [(event.foe, str(event.path[-1])) for event in of_kind(events, FoeMoved)]


@pytest.mark.parametrize("rules", GAMES)
def test_trials_agree_with_the_exact_odds(rules):
    plan = sim.plan(risky(rules, "B2", "G2"))
    tally = roll_trials(plan, range(4000))
    assert 0 < plan.unhurt < 1
    assert near(tally.unhurt, 4000, plan.unhurt)
    assert all(near(tally.outcomes[outcome], 4000, chance) for outcome, chance in plan.outcomes.items())


def test_a_trial_is_the_attempt_that_its_seed_rolls():
    plan = sim.plan(risky("d20", "B2", "G2"))
    seeds = roll_trials(plan, range(500, 900)).seeds
    assert {"unhurt", "hurt", "fell"} <= set(seeds)
    for end, seed in seeds.items():
        last = sim.roll(plan.scenario, plan.route, seed=seed)[-1]
        assert end == (last.outcome if last.outcome != "arrived" else "hurt" if last.damage else "unhurt")


@pytest.mark.parametrize("turns", [None, 4])
@pytest.mark.parametrize("rules", GAMES)
def test_foes_that_hold_give_the_exact_odds_with_retries(rules, turns):
    scenario = replace(risky(rules, "B2, holds = true", "G2, holds = true"), turns=turns)
    tally = roll_trials(chase_plan(scenario), range(3000))
    assert near(tally.unhurt, 3000, sim.plan(scenario, prefer="best").unhurt_with_retries)


@pytest.mark.parametrize(
    ("foe", "moved", "attacks"),
    [
        ("T2", [("Foe 1", "N2")], 1),  # the mover ends on M1, and six squares is one move
        ("U2", [("Foe 1", "N2")], 1),  # a charge
        ("AF2", [("Foe 1", "T2")], 0),
        ("T2, speed = 10", [("Foe 1", "P2")], 0),
        ("T2, reach = 10", [("Foe 1", "O2")], 1),
        ("T2, holds = true", [], 0),
        ("T2, threatens = false", [], 0),
        ("T2, ranged = { attack = -20, damage = '3d12' }", [("Foe 1", "N2")], 1),  # it would seldom hit
        ("T2, ranged = { attack = -20, damage = '30d12' }", [], 1),
    ],
)
def test_a_foe_moves_and_attacks_or_moves_twice(foe, moved, attacks):
    # The goal is two full turns away, so the first is sure to be a dash along the top row.
    scenario = scene(f"{LANE} {LANE}", "A1", "Y1", foe, top="turns = 2", mover="mobility = true")
    events = first_round(scenario)
    assert str(of_kind(events, Stepped)[-1].square) == "M1"
    assert moves(events) == moved
    assert len([each for each in of_kind(events, Attacked) if "confirm" not in each.check.title]) == attacks


def test_a_foe_goes_round_dear_ground_and_walls():
    rows = ["." * 25, "#" * 12 + "." + "#" * 12, "#" * 12 + ".&&&..#######", "#" * 12 + "......#######"]
    events = first_round(scene(" ".join(rows), "A1", "Y1", "Q3, alert = true", top="turns = 2"))
    assert " ".join(map(str, of_kind(events, FoeMoved)[0].path)) == "Q3 P4 O4 N4 M3 M2"


def test_a_full_attack_needs_a_foe_that_has_not_moved():
    foe = "T2, attacks = [{ attack = -20, damage = '1' }, { attack = -20, damage = '1' }]"
    assert len(of_kind(first_round(scene(f"{LANE} {LANE}", "A1", "Y1", foe, top="turns = 2")), Attacked)) == 1


def test_a_runner_has_lost_its_guard_against_a_foe_that_comes_up():
    top = "turns = 2\npace = 'run'"
    scenario = scene(f"{LANE}......... {LANE}.........", "A1", "AW1", "AD2", top=top, mover="flat_footed_ac = 11")
    assert of_kind(first_round(scenario), Attacked)[0].check.dc == 11


def test_a_guarded_step_holds_against_a_foe_that_comes_up():
    scenario = replace(scene(".=..... ####...", "A1", "G1", "G2", rules="flip"), foes_do="chase")
    assert "vulnerable" in sim.odds(scenario, "B1 / A1").exposures[0].warning
    assert "vulnerable" not in sim.odds(scenario, "B1:guarded / A1").exposures[0].warning


@pytest.mark.parametrize(
    ("rules", "beam"), [("d20", "width = 2"), ("flip", "width = 4, slippery = 'severe'"), ("d100", "width = 2")]
)
def test_the_mover_gets_up_after_a_fall_on_level_ground(rules, beam):
    plan = chase_plan(scene("..b..", "A1", "E1", rules=rules, legend=f"b = {{ {beam} }}"))
    trials = [trial(plan)(seed)[0] for seed in range(50)]
    events = next(events for events in trials if any(end.outcome == "fell" for end in of_kind(events, Ended)))
    fall = next(place for place, event in enumerate(events) if isinstance(event, Ended) and event.outcome == "fell")
    ended, posture, turn = events[fall : fall + 3]
    assert (str(ended.square), posture) == ("C1", PostureChanged("prone"))
    assert turn.words[0].startswith(("stand", "crawl"))
    assert all(events[-1].outcome == "arrived" for events in trials)
    assert (plan.played_out.arrived, plan.played_out.fell) == (1, 0)


def test_a_fall_off_a_square_with_a_drop_ends_the_crossing():
    scenario = scene("..b..", "A1", "E1", mover="hp = 1", legend="b = { width = 2, drop = 100 }")
    tally = roll_trials(chase_plan(scenario), range(200))
    assert set(tally.outcomes) == {"arrived", "fell"}
    assert tally.went_down == {sim.Square.parse("C1"): tally.outcomes["fell"]}


def test_the_mover_tries_again_after_a_block():
    tally = roll_trials(chase_plan(scene(".....", "A1", "E1", "C1, threatens = false, holds = true")), range(300))
    assert tally.outcomes["arrived"] == 300
    assert len(tally.rounds) > 2


def test_a_crossing_with_no_way_on_or_no_time_ends():
    assert chase_events(scene(".#.", "A1", "C1"), 0)[-1].outcome == "blocked"
    beam = chase_plan(scene(".=.", "A1", "C1", top="turns = 1"))
    assert set(roll_trials(beam, range(200)).outcomes) == {"arrived", "stalled", "fell"}


def test_foes_that_leave_their_post_open_the_way():
    scenario = scene("....... ....... .......", "A2", "G2", "G2")
    assert not sim.plan(replace(scenario, foes_do="hold")).reachable
    assert roll_trials(chase_plan(scenario), range(50)).outcomes["arrived"] == 50


@pytest.mark.parametrize("rules", GAMES)
def test_crossings_keep_everyone_apart_and_can_be_filmed(rules):
    grid = "...#........ ...#..::.... ......::..#. ..%...==..#. ......__.... ............"
    scenario = scene(grid, "A1", "L1", "F2", "I5, size = 'large'", "K1", "A6", rules=rules)
    tally = roll_trials(chase_plan(scenario), range(40))
    for seed in {*tally.seeds.values(), 1, 2, 3}:
        events = chase_events(scenario, seed)
        assert events[-1].damage == sum(event.amount for event in of_kind(events, Damaged))
        assert of_kind(events, FoeMoved)
        for clip in Animation(scenario, events).clips:
            if isinstance(clip.event, FoeMoved):
                assert clip.event.path[0] == clip.before.foes[clip.event.foe]
                places = [(clip.after.foes[foe.name], foe.side) for foe in scenario.foes]
                spaces = [each for at, side in places for each in at.space(sides_on(scenario.board, side)[at])]
                assert len({*spaces, clip.after.square}) == len(spaces) + 1
                assert all(map(scenario.board.can_enter, spaces))
            elif isinstance(clip.event, Stepped):
                assert clip.event.origin == clip.before.square
