"""Spring Attack: a move with an attack in the middle of it."""

import re
from collections.abc import Sequence

from sim.model.movement import SQUARE
from sim.model.rules import Refused, Spring, TurnKind, Words
from sim.rules.d20.creatures import Foe, Mover


def spring_words(foes: Sequence[Foe]) -> Words:
    """A word for each foe, such as spring:orc-2."""
    names = [re.sub(r"\W+", "-", foe.name.lower()).strip("-") for foe in foes]
    return tuple(
        f"spring:{name if name and names.count(name) == 1 else f'#{number}'}" for number, name in enumerate(names, 1)
    )


def springing(mover: Mover, foe: int, moves: Sequence[TurnKind], is_whole_turn: bool) -> list[TurnKind]:
    """From the kinds of turn that leave an action for an attack. Pathfinder's feat takes the whole turn."""
    if mover.armor == "heavy" and not is_whole_turn:
        raise Refused("there is no Spring Attack in heavy armor")
    spring = Spring(foe, 2 * SQUARE, from_afar=True) if is_whole_turn else Spring(foe, SQUARE)
    kinds = [
        kind._replace(name="Spring Attack", spring=spring, needs_step=True) for kind in moves if kind.name == "move"
    ]
    if not kinds:
        raise Refused("no move is left for a Spring Attack")
    return kinds
