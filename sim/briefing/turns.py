"""What has happened on a route and what is still to come, in the order of play."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sim.board.square import Square
from sim.board.straight import grid_distance
from sim.briefing.actions import Action, actions_of
from sim.briefing.lines import Line
from sim.model.check import Check
from sim.model.events import Attacked, Checked, Damaged, Ended, Event, FoeMoved, Stepped, TurnBegan
from sim.model.hazards import CAREFUL
from sim.model.route import PARTWAY
from sim.search.answers import Exposure, Plan
from sim.wording import joined

NO_RISKS = "no rolls, and no attacks on the way"
_TOLD_GAITS = ("climb", "swim", "fly")
_MOST_FOES = 6  # named in one line


class Risk(NamedTuple):
    """A roll to make or, with no `check`, harm that is risked whatever the player rolls."""

    square: str
    text: str
    notes: tuple[str, ...] = ()
    check: Check | None = None


class Turn(NamedTuple):
    heading: str
    move: str
    risks: list[Risk]  # in the order of play, with the attacks of the foes' round
    foes: str  # where they go in that round
    end: str  # the mover's square by then


def turns_of(plan: Plan, detail: bool = False) -> list[Turn]:
    """This turn, and each later one that is more than a walk or names its actions, or in which foes move before a risk.

    `detail` adds the foes' last moves, and the notes on rolls past the first turn that has any.
    """
    if not (plan.route and plan.route.turns and (start := plan.start)):
        return []
    risks: dict[int, list[Risk]] = defaultdict(list)
    soonest = min((check.turn for check in plan.checks), default=0)
    for risk, repeats in groupby(plan.risks):
        times = len(list(repeats))
        if isinstance(risk, Exposure):
            risks[risk.turn].append(Risk(str(risk.square), warning(risk, times)))
        else:
            notes = check_notes(risk) if detail or risk.turn == soonest else ()
            risks[risk.turn] += [Risk(str(risk.square), str(risk), notes, risk)] * times
    moves: dict[int, list[FoeMoved]] = defaultdict(list)
    for turn, move in plan.foe_moves:
        moves[turn].append(move)
    ends = {step.turn: step.square for step in plan.steps}
    feats = _feats(plan)
    first = min(plan.turns - len(plan.route.turns) + 1, *ends, *moves, plan.turns)
    actions = {turn: actions_of(plan, each) for turn, each in enumerate(plan.route.turns, first)}
    named = {turn: each for turn, each in actions.items() if any(action.name for action in each)}

    def told(turn: int) -> Turn:
        end = next((ends[each] for each in range(turn, first - 1, -1) if each in ends), start)
        move = _move(feats[turn], end) if turn in ends else "stay where you are"
        move = _spending(named[turn], move) if turn in named else move
        return Turn(f"Turn {turn}", move, risks[turn], _foes_moves(moves[turn], end), str(end))

    leading_up = [turn for turn in moves if detail or turn < max(risks, default=0)]
    return [told(turn) for turn in sorted({first, *risks, *leading_up, *feats, *named})]


def _feats(plan: Plan) -> dict[int, list[tuple[str, Square]]]:
    """By turn: the climbs, swims, flights, careful steps and doors, each with the square where it ends."""
    board = plan.scenario.board
    doorways = board.steps_past(replace(board, doors=()).lines(lambda wall: wall.stops_movement)) & ~board.steps
    marks = [step.marks for step in plan.route.entered] if plan.route else []
    careful = {step for step, own in zip(plan.steps, marks, strict=False) if CAREFUL in own}

    def verb(step: Stepped) -> str:
        direction = step.origin.direction_to(step.square)
        is_door = direction is not None and doorways[step.origin][direction]
        gait = next((gait for gait in step.gaits if gait in _TOLD_GAITS), "step carefully" * (step in careful))
        return "go through the door" if is_door else gait

    feats = defaultdict(list)
    for (turn, words), steps in groupby(plan.steps, lambda step: (step.turn, verb(step))):
        if words:
            feats[turn].append((words, [*steps][-1].square))
    return feats


def _move(feats: list[tuple[str, Square]], end: Square) -> str:
    onward = [] if feats and feats[-1][1] == end else [("move", end)]
    return joined(f"{verb} to {square}" for verb, square in (*feats, *onward))


def _spending(actions: list[Action], move: str) -> str:
    """`move` tells the steps of a turn whose actions only open it."""
    if not any(name and steps for name, steps in actions):
        return f"{joined(name for name, _ in actions if name)}, then {move}"
    runs = ((words, len(list(alike))) for words, alike in groupby(map(_spent, actions)))
    return joined(words + {1: "", 2: " twice"}.get(times, f" {times} times") for words, times in runs)


def _spent(action: Action) -> str:
    name, steps = action
    if not steps:
        return name
    return f"{name or 'go on'} {'towards' if PARTWAY in steps[-1].marks else 'to'} {steps[-1].square}"


def _foes_moves(moves: list[FoeMoved], mover: Square) -> str:
    """If there are too many to name, those that come nearest are first."""
    if len(moves) > _MOST_FOES:
        moves = sorted(
            moves, key=lambda each: grid_distance(each.path[-1].column - mover.column, each.path[-1].row - mover.row)
        )
    walks = [each for each in moves if not each.charges]
    told = [
        *(each for each in moves if each.charges),
        *walks[:1],
        *(f"{each.foe} to {each.path[-1]}" for each in walks[1:]),
    ]
    return joined(told, most=_MOST_FOES)


def warning(exposure: Exposure, times: int) -> str:
    return f"{times} × {exposure.warning}" if times > 1 else exposure.warning


def check_notes(check: Check) -> tuple[str, ...]:
    why = "as you take off" if check.kind == "jump" else "where it is easier, and hold it"
    where = [f"roll it at {check.rolled_at}, {why}"] if check.rolled_at else []
    failure = [f"on a failure: {check.failure}"] if check.failure and check.odds < 1 else []
    return *where, *failure, *_failing_degrees(check)


def _failing_degrees(check: Check) -> list[str]:
    """Which rolls give which, where the cost of a failure depends on its degree."""
    failing = range(1, min(check.needs, len(check.degrees) + 1))
    runs = [(name, [*rolls]) for name, rolls in groupby(failing, lambda roll: check.degrees[roll - 1])]
    if len(runs) < 2 or runs[0][0] not in check.failure:
        return []
    told = (f"{rolls[0]}{f'-{rolls[-1]}' * (len(rolls) > 1)} ({name})" for name, rolls in runs)
    return [f"it fails on {joined(told)}"]


def so_far(events: Iterable[Event]) -> list[Line]:
    """The dice and what came of them. The steps are left to the map."""
    told = (event for event in events if not isinstance(event, Stepped | TurnBegan))
    return [Line("So far", str(event), "bad" if _went_badly(event) else "muted") for event in told]


def _went_badly(event: Event) -> bool:
    if isinstance(event, Checked):
        return not event.went_well
    return event.result != "miss" if isinstance(event, Attacked) else isinstance(event, Damaged | Ended)


def way_on(plan: Plan, begun: bool) -> str:
    """The route, for a player who is following it at the table."""
    way = str(plan.route)
    way = f"end this turn, then {way[1:].strip()}" if way.startswith("/") else way
    return f"{'The best way on' if begun else 'The route'}: {way}"
