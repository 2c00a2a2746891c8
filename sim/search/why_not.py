"""Why a goal cannot be reached: the rules' own refusal of the first step that would lead on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim.board.board import neighbours
from sim.board.distances import UNREACHABLE, distances_to, offsets
from sim.board.square import Square
from sim.errors import IllegalRoute
from sim.model.route import Step
from sim.model.rules import TurnKind, Words
from sim.model.state import STANDING, State
from sim.play.encounter import NO_LIMIT, Encounter
from sim.play.exact import moments_of
from sim.play.layout import NO_STEP
from sim.play.move import BENDS, Move
from sim.play.start import Start
from sim.play.threats import BLOCKS
from sim.play.walking import turn_kinds
from sim.search.holding import HoldingSearch
from sim.search.objective import Objective
from sim.search.turns import TurnSearch
from sim.wording import counted, joined

_OBSTACLE, _NO_FOOTING = 2000, 20  # the costs of a step that is never legal, and of one onto ground where no turn ends


def why_not(start: Start, limit: int, via: Sequence[Square] = ()) -> str:
    real, goal = start.encounter, start.encounter.mover.goal
    encounter = real if real.is_static else _held(real, start.state)
    held = start if real.is_static else Start(encounter, encounter.start._replace(mover=start.state.mover), start.turns)
    around = encounter.around(held.state)
    if not around.goal.any():
        if goal.foe:
            return f"there is no free square from which to {goal}"
        positions = [encounter.board.number(square) for square in goal.squares]
        if not around.threats.crowded[positions].all():
            return f"no turn can end on {goal}, which is {encounter.layout.underfoot(goal.squares[0]).name}"
        holders = (
            each.name for each in (*encounter.foes, *encounter.scenario.allies) if {*each.space} & {*goal.squares}
        )
        return f"{goal} is taken by {joined(holders) or 'another creature'}"
    search = HoldingSearch(TurnSearch(encounter, Objective("possible", downed_at=start.downed_at)), held)
    if found := search.by_turns(NO_LIMIT, first_only=True):
        if found[0].turns > limit:
            return f"too far for {counted(limit, 'turn')}: it takes {found[0].turns}" + ", were the foes to hold" * (
                not real.is_static
            )
        if via:
            return f"none passes {joined(via)}" + f" within {counted(limit, 'turn')}" * (limit < NO_LIMIT)
        try:
            start.timeline(found[0].route)
        except IllegalRoute as error:
            return f"the foes get in the way of every route; on the shortest, in {str(error).removeprefix('route, ')}"
        return "every route is sure to down the mover" if real.is_static else f"the foes leave no way to {goal} in time"
    return _obstacle(encounter, held, HoldingSearch(search.search, held, everywhere=True))


def _held(encounter: Encounter, state: State) -> Encounter:
    foes = (foe.model_copy(update={"at": token.square}) for foe, token in zip(encounter.foes, state.foes, strict=True))
    return Encounter(replace(encounter.scenario, foes=tuple(foes), foes_do="hold"), encounter.mover.name)


def _obstacle(encounter: Encounter, start: Start, search: HoldingSearch) -> str:
    """Take the way to the goal with the fewest obstacles from all that can be reached, and try its first steps."""
    for _ in search.turns(NO_LIMIT):
        pass
    board, layout, around = encounter.board, encounter.layout, search.around
    steps = layout.steps_within(replace(board, doors=()).steps).reshape(-1, 8)
    unfit = neighbours(~around.stops.reshape(board.shape)).reshape(-1, 8)
    costs = (steps * (2 + np.arange(8) % 2 + _NO_FOOTING * unfit + _OBSTACLE * (search.scene.halves == 0))).astype(
        np.int16
    )
    to_goal = distances_to(around.goal.reshape(board.shape), costs)
    reached = search.arrivals["odds"] > 0
    reached[board.number(start.state.mover.square)] = True
    path = [int(np.where(reached, to_goal, UNREACHABLE).argmin())]
    if not reached[path[0]] or to_goal[path[0]] == UNREACHABLE:
        return "walled off: walls part it from the mover" + " at its size" * (layout.side > 1)
    moves = offsets(board.width)
    while len(path) == 1 or not around.stops[path[-1]]:
        ways = [
            way
            for way in np.flatnonzero(costs[path[-1]])
            if to_goal[path[-1] + moves[way]] + costs[path[-1], way] == to_goal[path[-1]]
        ]
        if not ways:
            break
        origin, square = board.square(path[-1]), board.square(path[-1] + moves[ways[0]])
        if layout.entry_at[path[-1], ways[0]] == NO_STEP:
            return f'walled off by a locked door; to open it, add "{origin}|{square}" = "open" under [doors]'
        path.append(board.number(square))
    if len(path) > 1 and layout.underfoot(board.square(path[1])).is_gap:  # give it what run-up there is
        heading = moves.tolist().index(path[1] - path[0])
        for _ in range(encounter.rules.run_up):
            before = path[0] - moves[heading]
            if 0 <= before < len(reached) and reached[before] and search.scene.halves[before, heading]:
                path.insert(0, int(before))
    stands = search.rests[STANDING]["odds"].any()
    state = start.state.with_mover(board.square(path[0]), STANDING) if stands else start.state
    squares = [board.square(position) for position in path[1:]] * bool(stands)
    engaged = any(flags & ~BLOCKS for _, flags in around.threats.at(path[0]))
    tries = [
        _try(encounter, state, words, kind, squares)
        for words in encounter.rules.openers(state.mover.stance)
        for kind in turn_kinds(encounter.rules, words, state.mover.stance, False, engaged)
        if kind.searched and not kind.line
    ]
    return max(
        tries,
        key=lambda each: each[0],
        default=((), f"{encounter.mover.name} is {state.mover.stance}, and cannot get free"),
    )[1]


def _try(
    encounter: Encounter, state: State, words: Words, kind: TurnKind, squares: list[Square]
) -> tuple[tuple[int, ...], str]:
    """How far a turn gets along the squares and how plain it is, and what stops it."""

    def attempt(steps: list[Step]) -> tuple[Move | None, bool, str]:
        try:
            move = Move(encounter, state, 0, words, kind, last=False)
            move.take(steps)
        except IllegalRoute as error:
            return None, False, str(error)
        for moment in moments_of(move.lines):
            risk = moment.trial.risk
            if risk.check and risk.failure and not risk.check.odds:
                ground = encounter.layout.underfoot(moment.square).name
                where = (
                    f"at {moment.square}" if ground == "floor" or moment.foe else f"at the {ground} at {moment.square}"
                )
                return (
                    None,
                    True,
                    f"it takes a check that cannot be passed {where}: {str(risk.check).partition(', cannot pass')[0]}",
                )
        return move, False, ""

    steps: list[Step] = []
    move, is_check, why = attempt(steps)
    for square in squares:
        if not move:
            break
        direction = move.square.direction_to(square) or 0
        entry = encounter.layout.entry(move.square, square)
        entry = entry._replace(bend=None if move.heading is None else BENDS.get((direction - move.heading) % 8))
        results = [
            (attempt([*steps, Step(square, marks)]), marks) for marks in encounter.rules.marks_for(move.mode, entry)
        ]
        (move, is_check, why), marks = max(results, key=lambda each: (each[0][0] is not None, each[0][1]))
        steps += [Step(square, marks)] * bool(move)
    if move:
        dangers = [f"{moment.warning} at {moment.square}" for moment in moments_of(move.lines) if moment.warning]
        why = f"the way on, by {joined(squares)}, is sure to end the route" + "".join(
            f": {each}" for each in dangers[:1]
        )
    return (len(steps), is_check, kind.most_steps is None, -len(words)), why
