"""What must hold under any rules, on small random boards. Set BOARDS in the environment for a longer run."""

import os
from collections import Counter
from dataclasses import replace
from math import sqrt
from random import Random

import pytest

import sim
from sim.model.events import Attacked, Checked, Damaged, Rolled
from sim.model.movement import SQUARE
from sim.model.route import Route, Turn
from sim.play.encounter import Encounter
from sim.play.exact import moments_of
from sim.play.move import Move
from sim.play.rolled import SeededDice, TypedDice
from sim.play.timeline import Timeline
from tests.support import boards
from tests.support.brute_force import BruteForce, rank
from tests.support.safest import safest

BOARDS = range(int(os.environ.get("FIRST_BOARD", 0)), int(os.environ.get("BOARDS", 4)))


@pytest.fixture(
    params=[(maker, seed) for maker in boards.MAKERS for seed in BOARDS],
    ids=lambda each: f"{each[0].__name__}-{each[1]}",
)
def scenario(request):
    maker, seed = request.param
    return boards.scenario(**maker(Random(seed)))


def farthest(scenario):
    """The scenario with its riskiest reachable square as the goal, and the safest route there."""
    field = sim.field(scenario)
    squares = [scenario.board.square(number) for number in field.unhurt.ravel().nonzero()[0]]
    scenario = scenario.with_mover(goal=min(squares, key=lambda square: (field.unhurt[square], -field.turns[square])))
    return scenario, safest(scenario)


def test_the_search_agrees_with_brute_force(scenario):
    arrivals = BruteForce(scenario).arrivals()
    goals = [(scenario, [arrivals["goal"]] if "goal" in arrivals else [])]
    if not scenario.mover().goal.foe:
        field = sim.field(scenario)
        for square in map(scenario.board.square, range(scenario.board.kinds.size)):
            assert field.unhurt[square] == pytest.approx(arrivals.get(square, [0])[0], abs=1e-10), square
            if square in arrivals:
                goals.append((scenario.with_mover(goal=square), [arrivals[square]]))
                priced = sim.odds(scenario, field.route(square))
                assert (priced.unhurt, priced.turns) == (pytest.approx(field.unhurt[square]), field.turns[square])
    for each, answers in goals:
        plan = safest(each)
        unhurt, turns, length = max(answers, key=rank, default=(0, 0, 0))
        assert plan.unhurt == pytest.approx(unhurt, abs=1e-10), plan
        if unhurt:
            distance = length / SQUARE * scenario.ruleset.unit.per_square
            assert (plan.turns, plan.distance) == (turns, pytest.approx(distance)), plan


def test_routes_read_back_outcomes_sum_to_one_and_a_seed_repeats(scenario):
    scenario, plan = farthest(scenario)
    assert Route.parse(str(plan.route)) == plan.route
    assert sum(plan.outcomes.values()) == pytest.approx(1)
    assert sum(plan.damage) == pytest.approx(1)
    assert plan.unhurt <= plan.unhurt_with_retries <= 1
    assert sim.roll(scenario, plan.route, seed=5) == sim.roll(scenario, plan.route, seed=5)


def test_rolled_attempts_agree_with_the_exact_odds(scenario):
    scenario, plan = farthest(scenario)
    script, random, trials = Timeline.of(Encounter(scenario), plan.route), Random(1), 1500
    ends = [SeededDice(scenario.mover().downed_at, random).attempt(script)[-1] for _ in range(trials)]
    counts = Counter(end.outcome for end in ends)
    counts["unhurt"] = sum(end.outcome == "arrived" and not end.damage for end in ends)
    for name, chance in {**plan.outcomes, "unhurt": plan.unhurt}.items():
        assert abs(counts[name] - trials * chance) <= 4.5 * sqrt(trials * chance * (1 - chance)) + 2, name
    spread = sqrt(sum(chance * (total - plan.expected_damage) ** 2 for total, chance in enumerate(plan.damage)))
    assert abs(sum(end.damage for end in ends) / trials - plan.expected_damage) <= 5 * spread / sqrt(trials) + 0.02


def test_each_preference_does_what_it_says(scenario):
    scenario, careful = farthest(scenario)
    fastest, survivor, no_rolls = (sim.plan(scenario, prefer=prefer) for prefer in ("fastest", "survive", "no-rolls"))
    assert fastest.turns <= careful.turns
    assert fastest.unhurt == pytest.approx(safest(replace(scenario, turns=fastest.turns)).unhurt)
    assert fastest.turns == 0 or not safest(replace(scenario, turns=fastest.turns - 1)).reachable
    assert survivor.deadly <= careful.deadly + 1e-12
    if no_rolls.reachable:
        assert (no_rolls.unhurt, no_rolls.expected_opportunity_attacks) == (1, 0)


def dice_of(events):
    """What a player would type in after watching these events."""
    rolls = []
    for event in events:
        if isinstance(event, Damaged) and event.dice.sides:
            rolls.append(event.shown)
        elif isinstance(event, Attacked | Rolled) or (isinstance(event, Checked) and not event.held):
            rolls.append(event.roll.low)
    return rolls


def begun(encounter, turn, count, last=True):
    """The first steps of a turn."""
    move = Move(
        encounter, encounter.start, 0, turn.words, Move.whole(encounter, encounter.start, 0, turn, last).kind, last
    )
    move.take(turn.steps[:count])
    return move


def test_the_way_on_from_real_rolls_agrees_with_brute_force(scenario):
    scenario, plan = farthest(replace(scenario, turns=1))
    if not plan.steps:
        return
    brute_force = BruteForce(scenario)
    encounter, (words, steps), random = brute_force.encounter, plan.route.turns[0], Random(2)
    for _ in range(4):
        made = Turn(words, steps[: random.randint(1, len(steps))])
        move = begun(encounter, Turn(words, steps), len(made.steps))
        table = SeededDice(scenario.mover().downed_at, random)
        if table.play(move.lines) or "jump" in made.steps[-1].marks:
            continue
        history = {"after": Route((made,)), "rolls": dice_of(table.events)}
        best = 0
        for turn, whole in brute_force.legal_turns(encounter.start, True, made):
            if encounter.goal[whole.square]:
                try:
                    best = max(
                        best, sim.odds(scenario, Route((Turn((), turn.steps[len(made.steps) :]),)), **history).unhurt
                    )
                except sim.BadInput:
                    continue  # a turn of another kind, which would have needed other dice
        assert safest(scenario, **history).unhurt == pytest.approx(best, abs=1e-10), history


def harmless_histories(lines, downed_at, rolls=(), chance=1.0):
    """Every way that the dice of these lines can fall with no damage and no stop, and its chance."""
    table = TypedDice(downed_at, rolls)
    try:
        if not table.play(lines) and not table.damage:
            yield rolls, chance
    except sim.MissingRoll as missing:
        for value, share in missing.chances.items() if not table.damage else ():
            yield from harmless_histories(lines, downed_at, (*rolls, value), chance * share)


def test_the_odds_before_the_rolls_are_the_average_of_the_odds_after_them(scenario):
    scenario, plan = farthest(scenario)
    if not plan.route.turns:
        return
    encounter, ((words, steps), *later) = Encounter(scenario), plan.route.turns
    for count in range(1, len(steps) + 1):
        lines = begun(encounter, plan.route.turns[0], count, last=not later).lines
        if len(moments_of(lines)) > 1:
            return  # too many ways for the dice to fall
        made, rest = Route((Turn(words, steps[:count]),)), Route((Turn((), steps[count:]), *later))
        histories = harmless_histories(lines, scenario.mover().downed_at)
        after = (chance * sim.odds(scenario, rest, after=made, rolls=rolls).unhurt for rolls, chance in histories)
        assert sum(after) == pytest.approx(plan.unhurt, abs=1e-12)
        if moments_of(lines):
            return
