"""The safest route, found by trying every legal turn. It knows the rules only through `Script`."""

from collections import deque
from contextlib import suppress
from functools import cache
from itertools import combinations

from sim.board.square import DIRECTIONS
from sim.engine.harmless import Harmless
from sim.engine.script import Script
from sim.errors import IllegalRoute
from sim.model.route import Step, Turn

# These are never a choice: a step needs them or they do nothing. So every step carries them.
NEEDED_MARKS = ("jump", "bounce", "drop")
BALANCE_MARKS = ("fast-balance", "guarded")
BOTH_TUMBLES = {"tumble", "fast-tumble"}


def subsets(names):
    return [chosen for size in range(len(names) + 1) for chosen in combinations(names, size)]


@cache
def steps_from(encounter, origin):
    needed = tuple(mark for mark in encounter.marks if mark in NEEDED_MARKS)
    steps = []
    for square in (origin.shifted(*offset) for offset in DIRECTIONS):
        if square in encounter.board and not (ground := encounter.board[square]).is_wall:
            level = ground.width is None and ground.slippery == "none" and encounter.mover.side == 1
            choices = [mark for mark in encounter.marks if mark not in needed and not (level and mark in BALANCE_MARKS)]
            steps += [Step(square, needed + marks) for marks in subsets(choices) if not {*marks} >= BOTH_TUMBLES]
    return steps


def legal_turns(encounter, stance, last, begun=None):
    """Each turn that can be made from a stance, with its script. Of marks that change nothing, one set is tried."""
    unexplored = deque([begun] if begun else [Turn(words) for words in subsets(encounter.words) if len(words) <= 3])
    seen = set()
    while unexplored:
        turn = unexplored.popleft()
        script = Script(encounter, stance)
        try:
            script.open(turn, last)
            script.take(turn.steps)
        except IllegalRoute:
            continue
        beats = [cue.beat for cue in script.cues] + script.closing_attacks
        effect = (script.move.spent, *((beat.slot, beat.check, beat.warning) for beat in beats))
        if (key := (turn.words, *(step.square for step in turn.steps), effect)) in seen:
            continue
        seen.add(key)
        unexplored += [Turn(turn.words, (*turn.steps, step)) for step in steps_from(encounter, script.move.square)]
        with suppress(IllegalRoute):
            script.close(last)
            yield turn, script


def rank(answer):
    unhurt, turns, length = answer
    return float(f"{unhurt:.10g}"), -turns, -length


def best_arrivals(scenario):
    """For each square, the (unhurt, turns, length) of the safest route that ends there."""
    encounter = scenario.encounter()

    @cache
    def scripts(stance, last):
        return [script for _, script in legal_turns(encounter, stance, last)]

    @cache
    def outcomes(stance, last):
        found = set()
        for script in scripts(stance, last and bool(encounter.mover.goal.foe)):
            cues = script.cues
            if last and not script.move.last:
                cues = cues[: len(cues) - len(script.closing_attacks)]
            found.add((script.stance, Harmless(cues, {}).unhurt, script.turns, script.length))
        return found

    arrivals = {encounter.start.square: (1, 0, 0)}
    rests = {0: {encounter.start: (1, 0, 0)}}
    for turns in range(scenario.turns):
        for stance, (so_far, _, length) in rests.get(turns, {}).items():
            for last in (True, False) if turns + 1 < scenario.turns else (True,):
                for end, unhurt, rounds, more in outcomes(stance, last):
                    answer = (so_far * unhurt, turns + rounds, length + more)
                    best, key = (arrivals, end.square) if last else (rests.setdefault(answer[1], {}), end)
                    if unhurt and answer[1] <= scenario.turns:
                        best[key] = max(best.get(key, answer), answer, key=rank)
    return arrivals
