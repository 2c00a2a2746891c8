"""The safest route and the best strategy, found by trying every legal turn. They know the rules only through `Move`."""

from collections import deque
from contextlib import suppress
from functools import cache
from itertools import combinations

from sim.board.square import DIRECTIONS
from sim.errors import IllegalRoute
from sim.model.route import Step, Turn
from sim.play.encounter import Encounter
from sim.play.exact import Attempts, Harmless, moments_of
from sim.play.moments import DODGE
from sim.play.move import Move
from sim.play.timeline import Aftermath, Timeline, aftermath

# These are never a choice: a step needs them or they do nothing. So every step carries them.
NEEDED_MARKS = ("bounce", "drop")
FLYING_MARKS, CLIMBING_MARKS = ("up", "down"), ("climb", "fast-climb")
BALANCE_MARKS = ("fast-balance", "guarded")
BOTH_TUMBLES = {"tumble", "fast-tumble"}


def subsets(names):
    return [chosen for size in range(len(names) + 1) for chosen in combinations(names, size)]


@cache
def steps_from(encounter, origin):
    marks = [mark for mark in encounter.rules.marks if mark != "save-nimble" or encounter.mover.nimble_moves]
    marks += ["careful"] * any(ground.is_hazard for ground in encounter.board.grounds)
    layout = encounter.layout
    steps = []
    for square in (origin.shifted(*offset) for offset in DIRECTIONS):
        if square in encounter.board and not (ground := encounter.board[square]).is_wall:
            level = ground.width is None and ground.slippery == "none" and encounter.mover.side == 1
            there = layout.underfoot(square)
            needed = tuple(mark for mark in marks if mark in NEEDED_MARKS or (mark == "jump" and there.is_gap))
            idle = BALANCE_MARKS * level + ("jump",) * (not there.worth_jumping)
            idle += CLIMBING_MARKS * (there.elevation == layout.underfoot(origin).elevation)
            idle += FLYING_MARKS * (("fly",) not in encounter.rules.gaits)
            choices = [mark for mark in marks if mark not in (*needed, *idle)]
            steps += [Step(square, needed + some) for some in subsets(choices) if not {*some} >= BOTH_TUMBLES]
    return steps


def beginnings(encounter, state, turn, last):
    """The turn so far, as each kind that it may yet become."""
    with suppress(IllegalRoute):
        for kind in Move.kinds(encounter, state, turn, last):
            with suppress(IllegalRoute):
                move = Move(encounter, state, 0, turn.words, kind, last)
                move.take(turn.steps)
                yield move


def legal_turns(encounter, state, last, begun=None):
    """Each turn that can be made from a state, with its move. Of marks that change nothing, one set is tried."""
    words = [word for word in encounter.rules.words if word not in ("fly", "swim") or (word,) in encounter.rules.gaits]
    openings = [Turn(some) for count in range(4) for some in combinations(words, count)]
    unexplored, seen = deque([begun] if begun else [*openings, Turn(("wait",))]), set()
    while unexplored:
        turn = unexplored.popleft()
        moves = list(beginnings(encounter, state, turn, last))
        effects = tuple((move.spent, move.mode, *(each.trial for each in moments_of(move.lines))) for move in moves)
        if not moves or (key := (turn.words, *(step.square for step in turn.steps), effects)) in seen:
            continue
        seen.add(key)
        unexplored += [Turn(turn.words, (*turn.steps, step)) for step in steps_from(encounter, moves[0].square)]
        for move in moves:
            with suppress(IllegalRoute):
                move.close()
                yield turn, move
                break


def rank(answer):
    unhurt, turns, length = answer
    return float(f"{unhurt:.10g}"), -turns, -length


class BruteForce:
    def __init__(self, scenario):
        self.encounter, self.limit = Encounter(scenario), scenario.turns
        self.moves, self.best_play = cache(self._moves), cache(self._best_play)

    def _moves(self, state, last):
        return [move for _, move in legal_turns(self.encounter, state, last)]

    def timelines(self, state, last):
        seeks_foe = bool(self.encounter.mover.goal.foe)
        for move in self.moves(state, last and seeks_foe):
            if not (last and seeks_foe and move.words == ("wait",) and state.mover.stance != move.kind.stance):
                timeline = Timeline(self.encounter, state)
                timeline.add_move(move, last)
                yield timeline

    def arrivals(self):
        """For each square, and for the goal, the (unhurt, turns, length) of the safest route that ends there."""
        start = self.encounter.start

        @cache
        def outcomes(state, last):
            found = ((each, Harmless(each.moments, {}).unhurt) for each in self.timelines(state, last))
            return {(each.state, unhurt, each.turns, each.length, last and each.on_goal) for each, unhurt in found}

        arrivals = dict.fromkeys([start.mover.square, *["goal"] * Timeline(self.encounter).on_goal], (1, 0, 0))
        rests = {0: {start: (1, 0, 0)}}
        for turns in range(self.limit):
            for state, (so_far, _, length) in rests.get(turns, {}).items():
                for last in (True, False) if turns + 1 < self.limit else (True,):
                    for end, unhurt, rounds, more, on_goal in outcomes(state, last):
                        answer = (so_far * unhurt, turns + rounds, length + more)
                        best = arrivals if last else rests.setdefault(answer[1], {})
                        for key in (end.mover.square, *["goal"] * on_goal) if last else (end,):
                            if unhurt and answer[1] <= self.limit:
                                best[key] = max(best.get(key, answer), answer, key=rank)
        return arrivals

    def _best_play(self, state, turns_left):
        """The highest chance of arriving unhurt, going on after each harmless setback."""

        def worth(attempts, planned, arrives):
            total = 0
            for moment, ending, stopped in attempts.play(moments_of(planned.lines), (planned.turns, DODGE)):
                if ending.stop and not stopped.are_down:
                    total += worth(stopped, aftermath(self.encounter, moment, ending, turns_left), False)
            unhurt = attempts.damage[0]
            return total + (
                unhurt and unhurt * (1 if arrives else self.best_play(planned.state, turns_left - planned.turns))
            )

        choices = [
            worth(Attempts(1, {}), Aftermath(each.lines, each.state, each.turns), last)
            for last in ((True, False) if turns_left > 0 else ())
            for each in self.timelines(state, last)
            if each.turns <= turns_left and (each.on_goal or not last)
        ]
        return max(choices, default=0)
