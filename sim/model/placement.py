"""What is wrong with where a scenario's creatures stand, and with the names that it uses."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.board.board import Board
from sim.board.ground import STEEPEST_SLOPE
from sim.board.shapes import squeezed_side
from sim.board.square import EAST, SOUTH, Square
from sim.errors import BadInput
from sim.model.creatures import Creature, Foe, Mover
from sim.model.scenario import Scenario


class Misplacement(NamedTuple):
    role: str  # "mover", "foe", "ally" or "expect"
    number: int  # in the scenario's list of those
    key: str
    cause: str  # a whole sentence
    square: Square | None = None
    lacks: str | None = None  # the role of a creature that is named and is not there


def misplacements(scenario: Scenario) -> Iterator[Misplacement]:
    """Movers that share a square are alternatives. A goal that cannot be entered is merely unreachable."""
    roles = {"foe": scenario.foes, "ally": scenario.allies, "mover": scenario.movers}
    holders: dict[Square, Creature] = {}
    in_fight = scenario.progress is not None
    for role, creatures in roles.items():
        names: set[str] = set()
        for number, creature in enumerate(creatures):
            if creature.name.casefold() in names:
                cause = f"another {role} is named {creature.name!r}; give each a name of its own"
                yield Misplacement(role, number, "name", cause, creature.at)
            names.add(creature.name.casefold())
            if cause := _why_not_there(creature, scenario.board, holders, in_fight):
                yield Misplacement(role, number, "at", cause, creature.at)
            elif role != "mover" or in_fight:
                holders.update(dict.fromkeys(_space(creature, scenario.board, in_fight), creature))
    yield from _goal_mistakes(scenario)
    yield from _unknown_movers(scenario)


def off_the_map(square: Square, board: Board) -> str:
    return f"{square} is off the map, which runs from A1 to {board.last_square}"


def _space(creature: Creature, board: Board, in_fight: bool) -> list[Square]:
    fits = all(square in board and not board[square].is_wall for square in creature.space)
    # A foe that has crossed a beam may be squeezed by the chasm beside it.
    fits = fits and not (in_fight and any(board[square].is_chasm for square in creature.space))
    fits = fits and not (in_fight and _is_parted(creature, board))
    squeezes = not fits and (in_fight or isinstance(creature, Mover))
    return creature.at.space(squeezed_side(creature.side)) if squeezes else creature.space


def _is_parted(creature: Creature, board: Board) -> bool:
    """Whether a thin wall runs through its whole space."""
    (row, column), side = creature.at, creature.side
    steps = board.steps[row : row + side, column : column + side]
    return not (steps[:, :-1, EAST].all() and steps[:-1, :, SOUTH].all())


def _why_not_there(creature: Creature, board: Board, holders: dict[Square, Creature], in_fight: bool) -> str:
    if in_fight and isinstance(creature, Mover) and creature.attacks_from_within:
        holders = {square: holder for square, holder in holders.items() if not isinstance(holder, Foe)}
    for square in _space(creature, board, in_fight):
        if obstacle := _obstacle(square, board, holders, in_fight):
            verb = "stand at" if square == creature.at else f"fit, being {creature.size}, at"
            return f"{creature.name} cannot {verb} {creature.at}: {obstacle}"
    return ""


def _obstacle(square: Square, board: Board, holders: dict[Square, Creature], in_fight: bool) -> str:
    if square not in board:
        return off_the_map(square, board)
    if square in holders:
        return f"{holders[square].name} is on {square}"
    ground = board[square]
    if in_fight and not ground.is_wall:  # it may have flown there, or fallen
        return ""
    if ground.is_wall or ground.is_chasm:
        return f"{square} is a {ground.terrain}"
    return "" if ground.can_enter else f"{square} is steeper than {STEEPEST_SLOPE}°"


def _goal_mistakes(scenario: Scenario) -> Iterator[Misplacement]:
    for number, mover in enumerate(scenario.movers):
        for square in mover.goal.squares:
            if square not in scenario.board:
                yield Misplacement("mover", number, "goal", f"the goal {off_the_map(square, scenario.board)}")
        try:
            if mover.goal.reach and scenario.friend(mover.goal.reach) == mover.as_ally:
                raise BadInput(f"{mover.name} cannot reach itself")
            if mover.goal.reach and scenario.friend(mover.goal.reach).name not in (
                each.name for each in scenario.alone(mover.name).allies
            ):
                raise BadInput(
                    f"{mover.name} cannot reach {mover.goal.reach}, who stands in for it or for another mover"
                )
        except BadInput as error:
            yield Misplacement("mover", number, "goal", str(error), mover.at, lacks="ally")
        for key, name in {"goal": mover.goal.foe, **mover.foes_named}.items():
            try:
                if name:
                    scenario.foe(name)
            except BadInput as error:
                yield Misplacement("mover", number, key, str(error), mover.at, lacks="foe")


def _unknown_movers(scenario: Scenario) -> Iterator[Misplacement]:
    for number, expect in enumerate(scenario.expectations):
        try:
            if expect.mover:
                scenario.mover(expect.mover)
        except BadInput as error:
            yield Misplacement("expect", number, "mover", str(error), lacks="mover")
