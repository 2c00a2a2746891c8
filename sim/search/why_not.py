"""Why a goal cannot be reached.

The reason comes from the rules themselves. Of all that the mover can reach, take the square with the fewest obstacles
between it and the goal, try the next steps in each kind of turn, and report what stops the try that gets farthest.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from sim.board.board import Board, Mask, neighbours
from sim.board.distances import UNREACHABLE, distances_to, offsets
from sim.board.shapes import squares_of
from sim.board.square import DIRECTIONS, Square
from sim.errors import IllegalRoute
from sim.model.movement import SQUARE
from sim.model.route import PARTWAY, Route, Step
from sim.model.rules import UNLIMITED, Entry, TurnKind, Words
from sim.model.state import STANDING, State
from sim.play.encounter import Encounter
from sim.play.exact import moments_of
from sim.play.layout import NO_STEP, Layout
from sim.play.move import BENDS, Move
from sim.play.stage import NO_LIMIT
from sim.play.start import Start
from sim.play.threats import BLOCKS
from sim.play.walking import turn_kinds
from sim.search.holding import HoldingSearch
from sim.search.objective import Objective
from sim.search.turns import TurnSearch
from sim.wording import counted, joined

# What a step adds to a path's length, in half squares, if it is never legal, or if no turn can end where it leads.
_NEVER_LEGAL, _NO_STOPPING = 2000, 20


def why_not(start: Start, limit: int, via: Sequence[Square] = ()) -> str:
    held = _with_foes_holding(start)
    if not held.encounter.around(held.state).goal.any():
        return _no_goal_square(held.encounter, held.state) + _bonuses_that_help(held, limit)
    turns = _possible_turns(held)
    found = HoldingSearch(turns, held).by_turns(NO_LIMIT, first_only=True)
    if not found:
        return _first_obstacle(HoldingSearch(turns, held, everywhere=True)) + _bonuses_that_help(held, limit)
    if found[0].turns > limit:
        caveat = "" if held is start else ", were the foes to hold"
        return f"too far for {counted(limit, 'turn')}: it takes {found[0].turns}{caveat}" + _bonuses_that_help(
            held, limit
        )
    if via:
        return f"none passes {joined(via)}" + f" within {counted(limit, 'turn')}" * (limit < NO_LIMIT)
    return "every route is sure to down the mover" if held is start else _foes_in_the_way(start, found[0].route)


def _possible_turns(start: Start) -> TurnSearch:
    return TurnSearch(start.encounter, Objective("possible", downed_at=start.downed_at))


def _bonuses_that_help(held: Start, limit: int) -> str:
    """A sentence on the fewest bonuses that would give a route to a mover that has none. Empty if none would."""
    scenario, name, lacks = held.encounter.scenario, held.encounter.mover.name, held.encounter.rules.lacks()

    @cache
    def open_a_way(keys: tuple[str, ...]) -> bool:
        abler = Encounter(scenario.with_mover(name, **{key: lacks[key] for key in keys}))
        if not abler.around(held.state).goal.any():
            return False
        start = Start(abler, held.state, held.turns)
        return bool(HoldingSearch(_possible_turns(start), start).by_turns(limit, first_only=True))

    # A bonus closes no way, so if all of them together do not help, there is no need to try fewer.
    for count in range(1, len(lacks) + 1) if lacks and open_a_way(tuple(lacks)) else ():
        if needs := list(filter(open_a_way, combinations(lacks, count))):
            return f". A bonus for {' or '.join(map(joined, needs))} would open a way"
    return ""


def _with_foes_holding(start: Start) -> Start:
    real, state = start.encounter, start.state
    if real.is_static:
        return start
    foes = (foe.model_copy(update={"at": token.square}) for foe, token in zip(real.foes, state.foes, strict=True))
    held = Encounter(replace(real.scenario, foes=tuple(foes), foes_do="hold"), real.mover.name)
    return Start(held, held.start._replace(mover=state.mover, open_doors=state.open_doors), start.turns)


def _foes_in_the_way(start: Start, shortest: Route) -> str:
    try:
        start.timeline(shortest)
    except IllegalRoute as error:
        return f"the foes get in the way of every route; on the shortest, in {str(error).removeprefix('route, ')}"
    return f"the foes leave no way to {start.encounter.mover.goal} in time"


def _no_goal_square(encounter: Encounter, state: State) -> str:
    goal, around = encounter.mover.goal, encounter.around(state)
    if goal.reach:
        return f"there is no free square beside {goal.reach}"
    if not goal.foe:
        return "; ".join(
            dict.fromkeys(_why_no_stop(encounter, encounter.layout.position_for(square)) for square in goal.squares[:3])
        )
    reason = f"there is no free square from which to {goal}"
    if (around.in_reach & around.stops).any():
        return f"{reason}: that takes an ally who threatens it from the other side"
    return reason if encounter.mover.reach_band[1] else f"{reason}: {encounter.mover.name} has no reach"


def _why_no_stop(encounter: Encounter, square: Square) -> str:
    if holders := _creatures_at(encounter, square):
        return f"{square} is taken by {holders}"
    return f"no turn can end on {_ground_at(encounter, square)}"


def _creatures_at(encounter: Encounter, square: Square) -> str:
    """Those that a mover there would share a square with."""
    space = set(squares_of(square, encounter.shapes[square]))
    return joined(each.name for each in (*encounter.foes, *encounter.scenario.allies) if space.intersection(each.space))


def _ground_at(encounter: Encounter, square: Square) -> str:
    name, ground = encounter.layout.underfoot(square).name, encounter.board[square]
    if ground.tight or ground.passage:
        name = "tight space"
    elif name == "floor" and ground.width is not None:
        name = "narrow ground"
    elif ground.furniture:
        name = "furniture"
    return str(square) if name == "floor" else f"the {name} at {square}"


def _obstacle_at(encounter: Encounter, origin: Square, square: Square) -> str:
    """What a step has to get past: a creature, a ledge or the ground."""
    if holders := _creatures_at(encounter, square):
        return f"{holders} at {square}"
    entry = encounter.layout.entry(origin, square)
    if entry.rise and not (entry.ground.is_gap or encounter.layout.underfoot(origin).is_gap):
        return f"the ledge at {square}"
    return _ground_at(encounter, square)


def _first_obstacle(search: HoldingSearch) -> str:
    for _ in search.turns(NO_LIMIT):
        pass
    encounter, state = search.start.encounter, search.start.state
    board, mover = encounter.board, encounter.mover
    reached: Mask = search.arrivals["odds"] > 0
    reached[board.number(state.mover.square)] = True
    doorless = replace(board, doors=())
    path = _way_on(search, reached, Layout(doorless, mover.side, encounter.rules).steps_within(doorless.steps))
    if not path and mover.side > 1 and _way_on(search, reached, doorless.steps & neighbours(~board.solid)):
        return f"every way has a space too tight for {mover.name}, who is {mover.size}, even squeezing"
    if not path:
        return f"walled off: walls part {mover.goal.foe or mover.goal} from {mover.name}"
    for origin, square in pairwise(path):
        if encounter.layout.entry_at[board.number(origin), origin.direction_to(square)] == NO_STEP:
            return _door_in_the_way(board, [*origin.space(mover.side), *square.space(mover.side)])
    if not search.rests_in(STANDING).any():  # it never gets to its feet
        return _what_stops(encounter, state, [])
    first, *rest = _with_run_up(search, reached, path)
    return _what_stops(encounter, state.with_mover(first, STANDING), rest)


def _way_on(search: HoldingSearch, reached: Mask, steps: Mask) -> list[Square]:
    """By these steps, from a square that is reached to the next on which a turn could end. Empty if none leads on."""
    board, around = search.start.encounter.board, search.around
    no_stopping = neighbours(~around.stops.reshape(board.shape)).reshape(-1, 8)
    lengths = 2 + np.arange(8) % 2 + _NO_STOPPING * no_stopping + _NEVER_LEGAL * (search.scene.halves == 0)
    lengths = (lengths * steps.reshape(-1, 8)).astype(np.int16)
    to_goal, moves = distances_to(around.goal.reshape(board.shape), lengths), offsets(board.width)
    path = [int(np.where(reached, to_goal, UNREACHABLE).argmin())]
    if not reached[path[0]] or to_goal[path[0]] == UNREACHABLE:
        return []
    while to_goal[here := path[-1]] and (len(path) == 1 or not around.stops[here]):
        ways = np.flatnonzero(lengths[here])
        path.append(here + int(moves[ways[(to_goal[here + moves[ways]] + lengths[here, ways]).argmin()]]))
    return [board.square(position) for position in path]


def _with_run_up(search: HoldingSearch, reached: Mask, path: list[Square]) -> list[Square]:
    """If the path starts with a gap, the squares that lead straight up to it go first."""
    encounter, board = search.start.encounter, search.start.encounter.board
    if len(path) < 2 or not encounter.layout.underfoot(path[1]).is_gap:
        return path
    heading = path[0].direction_to(path[1]) or 0
    for _ in range(encounter.rules.run_up):
        before = path[0].shifted(*DIRECTIONS[heading - 4])
        if before in board and reached[board.number(before)] and search.scene.halves[board.number(before), heading]:
            path = [before, *path]
    return path


def _door_in_the_way(board: Board, squares: list[Square]) -> str:
    """Name a door that parts two of these squares, a locked one first."""
    doorless = replace(board, doors=()).steps
    for state, doors in (("locked", tuple(door for door in board.doors if door.locked)), ("closed", board.doors)):
        shut = doorless & ~replace(board, doors=doors).steps
        for origin in (square for square in squares if square in board):
            for direction in sorted(np.flatnonzero(shut[origin]), key=lambda each: each % 2):
                if (square := origin.shifted(*DIRECTIONS[direction])) in squares:
                    return f'walled off by a {state} door; to open it, add "{origin}|{square}" = "open" under [doors]'
    return "walled off by a door"


class _Try(NamedTuple):
    """How one kind of turn fares on some steps. Of two, the greater says more about what is in the way."""

    steps: int  # that it can take
    is_legal: bool  # so it is the dice, or the turn's length, that stop it
    reason: str = ""  # empty if nothing stops it
    move: Move | None = None


def _what_stops(encounter: Encounter, state: State, squares: list[Square]) -> str:
    rules, (square, stance) = encounter.rules, state.mover
    engaged = any(flags & ~BLOCKS for _, flags in encounter.around(state).threats.at(encounter.board.number(square)))
    turns = [
        (words, kind)
        for words in rules.openers(stance)
        for kind in turn_kinds(rules, words, stance, False, engaged)
        if kind.searched and not kind.line
    ]
    # Among tries that do as well, the plainest turn gives the reason.
    turns.sort(key=lambda turn: (turn[1].most_steps is not None, len(turn[0])))
    tries = [_try_turn(encounter, state, words, kind, squares) for words, kind in turns]
    if not tries:
        return f"{encounter.mover.name} is {stance}, and cannot get free"
    return max(tries, key=lambda each: each[:2]).reason


def _try_turn(encounter: Encounter, state: State, words: Words, kind: TurnKind, squares: list[Square]) -> _Try:
    """The turn is let run to any length, so that a refusal or a check that cannot be passed shows first."""
    endless = kind._replace(budget=UNLIMITED, reserve=kind.reserve and UNLIMITED // 2)
    best = _try_steps(encounter, state, words, endless, [])
    for square in squares:
        if not (move := best.move):
            return best
        turned = None if move.heading is None else ((move.square.direction_to(square) or 0) - move.heading) % 8
        entry = encounter.layout.entry(move.square, square)._replace(bend=None if turned is None else BENDS.get(turned))
        tries = (
            _try_steps(encounter, state, words, endless, [*move.steps, step]) for step in _steps_to(move, square, entry)
        )
        best = max(tries, key=lambda each: (*each[:2], -each.move.length if each.move else 0))
    if not best.move:
        return best
    return best._replace(reason=_too_long_or_deadly(encounter, best.move, kind.budget))


def _steps_to(move: Move, square: Square, entry: Entry) -> list[Step]:
    """Each way to write it; or if none is worth trying, the plainest, for the rules to refuse."""
    rules, number = move.rules, move.board.number
    entry, between = (
        entry._replace(occupant=move.around.occupant(number(move.square), number(square))),
        rules.between_actions(move.mode),
    )
    choices = [*rules.marks_for(move.mode, entry), *(() if between is None else rules.marks_for(between, entry))]
    steps = [
        Step(square, marks[1:], marks[0]) if set(marks[:1]) & set(rules.actions) else Step(square, marks)
        for marks in choices
        if PARTWAY not in marks
    ]
    return steps or [Step(square, (), *rules.actions[:1])]


def _try_steps(encounter: Encounter, state: State, words: Words, kind: TurnKind, steps: list[Step]) -> _Try:
    """All but the last of the steps are known to pass."""
    try:
        move = Move(encounter, state, 0, words, kind, last=False)
        move.take(steps)
    except IllegalRoute as error:
        return _Try(len(steps) - 1, False, str(error))
    for moment in moments_of(move.lines):
        check, failure = moment.trial.risk.check, moment.trial.risk.failure
        if check and failure and not check.odds:
            moves = moment.standing != moment.square
            doing = (
                f"getting past {_obstacle_at(encounter, moment.standing, moment.square)}" if moves else "setting out"
            )
            asked = str(check).partition(", cannot pass")[0]
            return _Try(len(steps) - 1, True, f"{doing} takes a check that cannot be passed: {asked}")
    return _Try(len(steps), True, move=move)


def _too_long_or_deadly(encounter: Encounter, move: Move, budget: int) -> str:
    """The reason, where each step is legal and each check can be passed."""
    squares, name = [move.origin, *(step.square for step in move.steps)], encounter.mover.name
    obstacles = [_obstacle_at(encounter, origin, square) for origin, square in pairwise(squares)]
    stops = move.around.stops[[encounter.board.number(square) for square in squares[1:]]]
    obstacle = obstacles[int(stops.argmin())] if obstacles else str(move.origin)
    if move.length > budget:
        unit = encounter.scenario.ruleset.unit
        most = f"{round(budget * unit.per_square / SQUARE, 2):g} {unit.short}"
        return f"getting past {obstacle} takes more than the {most} that {name} has in a turn"
    harms = [moment.warning for moment in moments_of(move.lines) if moment.warning]
    return f"getting past {obstacle} is sure to end the route" + "".join(f": {harm}" for harm in harms[:1])
