"""The safest route and the best strategy, found by trying every legal turn. They share no code with the search."""

from collections import Counter, deque
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, compress, product

from sim.board.square import DIRECTIONS
from sim.errors import IllegalRoute
from sim.model.route import Step, Turn
from sim.model.rules import Refused
from sim.model.state import CLIMBING
from sim.play.encounter import Encounter
from sim.play.exact import Attempts, Harmless, moments_of
from sim.play.layout import OCCUPANTS
from sim.play.moments import DODGE
from sim.play.move import BENDS, Move
from sim.play.steps import take_step
from sim.play.threats import THREATENS
from sim.play.timeline import Aftermath, Timeline, aftermath
from sim.play.walking import turn_kinds

# These are never a choice: a step needs them or they do nothing. So every step carries them.
NEEDED_MARKS = ("bounce", "drop")
FLYING_MARKS, CLIMBING_MARKS = ("up", "down"), ("climb", "fast-climb", "partway")
BALANCE_MARKS = ("fast-balance", "guarded")
BOTH_TUMBLES = {"tumble", "fast-tumble"}
MUTABLE = {list, set, dict, Counter}


def subsets(names):
    return [chosen for size in range(len(names) + 1) for chosen in combinations(names, size)]


def marks_to_try(encounter, origin):
    """For each square beside this one, every set of marks that a step to it might carry."""
    marks = [mark for mark in encounter.rules.marks if mark != "save-nimble" or encounter.mover.nimble_moves]
    marks += ["careful"] * any(ground.is_hazard for ground in encounter.board.grounds)
    layout, found = encounter.layout, {}
    for square in (origin.shifted(*offset) for offset in DIRECTIONS):
        if square in encounter.board and not (ground := encounter.board[square]).is_wall:
            level = ground.width is None and ground.slippery == "none" and encounter.mover.side == 1
            there = layout.underfoot(square)
            needed = tuple(mark for mark in marks if mark in NEEDED_MARKS or (mark == "jump" and there.is_gap))
            idle = BALANCE_MARKS * level + ("jump",) * (not (there.worth_jumping or encounter.rules.goes_on))
            idle += CLIMBING_MARKS * (there.elevation == layout.underfoot(origin).elevation)
            idle += FLYING_MARKS * (("fly",) not in encounter.rules.gaits)
            choices = [mark for mark in marks if mark not in (*needed, *idle)]
            found[square] = tuple(needed + some for some in subsets(choices) if not {*some} >= BOTH_TUMBLES)
            found[square] += tuple((action, *some) for action in encounter.rules.actions for some in found[square])
    return found


def beginnings(encounter, state, turn, last):
    """The turn so far, as each kind that it may yet become."""
    with suppress(IllegalRoute):
        for kind in Move.kinds(encounter, state, turn, last):
            with suppress(IllegalRoute):
                move = Move(encounter, state, 0, turn.words, kind, last)
                move.take(turn.steps)
                yield move


def continued(moves, step):
    """Copies of those moves that allow one more step, with that step taken."""
    for move in moves:
        longer = object.__new__(Move)
        vars(longer).update({name: each.copy() if type(each) in MUTABLE else each for name, each in vars(move).items()})
        with suppress(IllegalRoute):
            longer.take([step])
            yield longer


def rank(answer):
    unhurt, turns, length = answer
    return float(f"{unhurt:.10g}"), -turns, -length


class BruteForce:
    def __init__(self, scenario):
        self.encounter, self.limit = Encounter(scenario), scenario.turns
        self.moves, self.best_play = cache(self._moves), cache(self._best_play)
        self.openings, self.ways, self.steps = cache(self._openings), cache(self._ways), cache(self._steps)
        self.marks_to_try = cache(partial(marks_to_try, self.encounter))

    def _openings(self, stance, attacks_next, engaged):
        """Each set of words that the rules allow, unless its turn is sure to take more rounds than there are."""
        rules, limit = self.encounter.rules, self.encounter.limit
        words = [word for word in rules.words if word not in ("fly", "swim") or (word,) in rules.gaits]
        return [
            Turn(some)
            for some in (
                *(some for count in range(4) for some in combinations(words, count)),
                *zip(words, words, strict=True),
                ("wait",),
            )
            if any(kind.rounds <= limit for kind in turn_kinds(rules, some, stance, attacks_next, engaged))
        ]

    def _ways(self, mode, entry, choices):
        """What the rules make of each set of marks that they do not refuse."""
        rules, ways = self.encounter.rules, {}
        occupants = OCCUPANTS if rules.minds_occupants else ("",)
        for marks, door, occupant in product(choices, {False, entry.door}, occupants):  # the door may have been opened
            with suppress(Refused):
                way = take_step(rules, mode, entry._replace(door=door, occupant=occupant), marks)
                ways[marks] = (*ways.get(marks, ()), door, occupant, way)
        return ways

    def _steps(self, modes, origin, heading):
        """The steps that differ in some of these modes, each with which of the modes allow it."""
        steps = {}
        for square, choices in self.marks_to_try(origin).items():
            with suppress(Refused):
                bend = None if heading is None else BENDS.get((origin.direction_to(square) - heading) % 8)
                entry = self.encounter.layout.entry(origin, square)._replace(bend=bend)
                by_mode = [self.ways(mode, entry, choices) for mode in modes]
                for marks in choices:
                    if any(ways := tuple(each.get(marks) for each in by_mode)):
                        steps.setdefault((square, ways), (self._written(square, marks), ways))
        return list(steps.values())

    def _written(self, square, marks):
        begins_action = marks and marks[0] in self.encounter.rules.actions
        return Step(square, marks[1:], marks[0]) if begins_action else Step(square, marks)

    def legal_turns(self, state, last, begun=None):
        """Each turn that can be made from a state, with its move. Of marks that change nothing, one set is tried."""
        encounter, (square, stance) = self.encounter, state.mover
        engaged = any(
            flags & THREATENS for _, flags in encounter.around(state).threats.at(encounter.board.number(square))
        )
        openings = [begun] if begun else self.openings(stance, last and encounter.mover.goal.keeps_action, engaged)
        unexplored, seen = deque((turn, list(beginnings(encounter, state, turn, last))) for turn in openings), set()
        while unexplored:
            turn, moves = unexplored.popleft()
            effects = tuple(
                (move.spent, move.budget, move.reserve, move.mode, *(each.trial for each in moments_of(move.lines)))
                for move in moves
            )
            if not moves or (key := (turn.words, *(step.square for step in turn.steps), effects)) in seen:
                continue
            seen.add(key)
            if going_on := [move for move in moves if len(move.steps) != move.kind.most_steps]:
                for step, allowed in self.steps(
                    tuple(move.mode for move in going_on), moves[0].square, moves[0].heading
                ):
                    if (turn.steps or not step.action) and (
                        longer := list(continued(compress(going_on, allowed), step))
                    ):
                        unexplored.append((Turn(turn.words, (*turn.steps, step)), longer))
            for move in moves:
                with suppress(IllegalRoute):
                    move.close()
                    yield turn, move
                    break

    def _moves(self, state, last):
        return [move for _, move in self.legal_turns(state, last)]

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

        is_there = Timeline(self.encounter).on_goal and self.encounter.has_arrived(start.mover.stance)
        arrivals = dict.fromkeys([start.mover.square, *["goal"] * is_there], (1, 0, 0))
        rests = {0: {start: (1, 0, 0)}}
        for turns in range(self.limit):
            for state, (so_far, _, length) in rests.get(turns, {}).items():
                for last in (True, False) if turns + 1 < self.limit else (True,):
                    for end, unhurt, rounds, more, on_goal in outcomes(state, last):
                        answer = (so_far * unhurt, turns + rounds, length + more)
                        if last and CLIMBING in end.mover.stance.conditions:
                            continue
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
