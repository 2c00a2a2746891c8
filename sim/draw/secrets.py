"""What the players may not see: hidden hazards, until they are sprung."""

from collections import Counter
from collections.abc import Collection
from dataclasses import fields, replace
from functools import lru_cache

import numpy as np

from sim.board.board import Board
from sim.board.ground import FLOOR, Ground
from sim.board.square import DIRECTIONS, Square
from sim.model.check import Check
from sim.search.answers import Plan


def _is_background(ground: Ground) -> bool:
    """Whether one more square of it would raise no question."""
    stands_out = ground.is_hazard or ground.face or ground.furniture or ground.width is not None
    return ground.can_enter and not stands_out


def _disguised(hazard: Ground, around: Ground) -> Ground:
    """It keeps its height, and any footing of its own."""
    seen = hazard.as_it_seems
    if seen.terrain != "floor" or seen.width is not None:
        return seen
    own = {key.name: value for key in fields(seen) if (value := getattr(seen, key.name)) != getattr(FLOOR, key.name)}
    return replace(around, **{**own, "elevation": seen.elevation})


@lru_cache(maxsize=4)
def as_players_see(board: Board, sprung: frozenset[Square]) -> Board:
    """A hidden hazard looks like most of the ground around it, or if it has been sprung, like any other hazard."""
    if not any(ground.hidden for ground in board.grounds):
        return board
    hidden = {Square(*each) for each in np.argwhere(board.table(lambda ground: ground.hidden)).tolist()}
    looks: dict[Square, Ground] = {}

    def beside(square: Square) -> list[Square]:
        """Those that share a side come twice, so that they count double and a path or a stripe runs on through."""
        ways = (*DIRECTIONS, *DIRECTIONS[::2])
        squares = (Square(square.row + down, square.column + across) for across, down in ways)
        return [each for each in squares if each in board]

    # From the rim of each patch inwards.
    rim = hidden
    while rim:
        found = {}
        for square in rim:
            around = (looks.get(each) if each in hidden else board[each] for each in beside(square))
            if votes := Counter(each for each in around if each and _is_background(each)):
                found[square] = votes.most_common(1)[0][0]
        looks |= found
        rim = {each for square in found for each in beside(square) if each in hidden and each not in looks}
    kinds = board.kinds.copy()
    grounds = [ground.as_it_seems for ground in board.grounds]
    numbers = {ground: number for number, ground in reversed(list(enumerate(grounds)))}
    for square in hidden:
        real = board[square]
        ground = replace(real, hidden=False) if square in sprung else _disguised(real, looks.get(square, FLOOR))
        if ground not in numbers:
            numbers[ground] = len(grounds)
            grounds.append(ground)
        kinds[square] = numbers[ground]
    return replace(board, kinds=kinds, grounds=tuple(grounds))


def plan_for_players(plan: Plan, sprung: Collection[Square]) -> Plan:
    """Without the rolls for hidden hazards, and without the foes' moves to come, which go round them."""
    titles = {f"hidden {ground.hazard_name}" for ground in plan.scenario.board.grounds if ground.hidden}
    known = (
        risk
        for risk in plan.risks
        if risk.square in sprung
        or not any(title in (risk.title if isinstance(risk, Check) else risk.warning) for title in titles)
    )
    return replace(plan, risks=tuple(known), foe_moves=(), foes_after=(), doors_after=())
