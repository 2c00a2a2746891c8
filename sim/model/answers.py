"""What the engine answers with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.square import Square
from sim.model.check import Check
from sim.model.events import Event, Outcome, Stepped
from sim.model.route import Route
from sim.model.scenario import Scenario


class Exposure(NamedTuple):
    """Harm that a route risks whatever the player rolls, such as an attack at the end of a turn."""

    turn: int
    square: Square
    warning: str
    foe: str | None


class Rung(NamedTuple):
    """The safest route within some number of turns."""

    turns: int
    unhurt: float
    route: Route


class Drawable:
    def _repr_png_(self) -> bytes:
        """A notebook shows the answer as its picture."""
        from sim.draw.picture import notebook_png

        return notebook_png(self)


@dataclass(frozen=True)
class Plan(Drawable):
    """A route with its exact figures. Where the goal cannot be reached, `route` is None and `why_not` says why."""

    scenario: Scenario = field(repr=False)
    mover: str
    route: Route | None
    unhurt: float = 0
    turns: int = 0
    distance: float = 0  # in the ruleset's unit
    outcomes: Mapping[Outcome, float] = field(default_factory=dict)
    damage: tuple[float, ...] = field(default=(), repr=False)  # the chance of each total, from 0 up
    expected: Mapping[str, float] = field(default_factory=dict)  # "damage", "opportunity_attacks", ...
    ordeals: tuple[Check | Exposure, ...] = field(default=(), repr=False)  # in the order in which they come
    steps: tuple[Stepped, ...] = field(default=(), repr=False)
    # What `unhurt` would gain without each foe or square, by name, the costliest first.
    costs: Mapping[str, float] = field(default_factory=dict, repr=False)
    fewer_turns: tuple[Rung, ...] = field(default=(), repr=False)
    optimal: bool = True  # false where the route is not proven best
    upper_bound: float | None = None  # where the search had to stop: no route has a higher `unhurt`
    why_not: str = ""
    start: Square | None = None  # where the route begins: not the mover's own square if steps were made already
    so_far: tuple[Event, ...] = field(default=(), repr=False)  # what happened on those steps
    retries: Callable[[], float | None] = field(default=lambda: 0.0, repr=False, compare=False)

    @property
    def reachable(self) -> bool:
        return self.route is not None

    @property
    def checks(self) -> tuple[Check, ...]:
        """What the player is asked to roll if all goes well: for a held roll, the hardest check that it meets."""
        return tuple(ordeal for ordeal in self.ordeals if isinstance(ordeal, Check))

    @property
    def exposures(self) -> tuple[Exposure, ...]:
        return tuple(ordeal for ordeal in self.ordeals if isinstance(ordeal, Exposure))

    @property
    def feet(self) -> float:
        return self._distance_in("feet")

    @property
    def metres(self) -> float:
        return self._distance_in("metres")

    def _distance_in(self, unit: str) -> float:
        if unit != self.scenario.ruleset.unit.name:
            raise AttributeError(f"this game measures in {self.scenario.ruleset.unit.name}")
        return self.distance

    @property
    def expected_damage(self) -> float:
        return self.expected.get("damage", 0)

    @property
    def expected_opportunity_attacks(self) -> float:
        return self.expected.get("opportunity_attacks", 0)

    @property
    def expected_stun(self) -> float:
        return self.expected.get("stun", 0)

    @property
    def deadly(self) -> float:
        """The chance of a fall or of being downed."""
        return self.outcomes.get("fell", 0) + self.outcomes.get("downed", 0)

    @property
    def unhurt_with_retries(self) -> float | None:
        """The chance of arriving unhurt when each harmless stall or block is followed by the safest way on.

        It takes further searches, so it is worked out when first read. It is None if one of them has to stop, or if
        the route does not end on the goal.
        """
        return self.retries()

    def as_json(self) -> dict[str, Any]:
        head = {"mover": self.mover, "reachable": self.reachable, "route": None, "unhurt": self.unhurt}
        proof = {} if self.optimal else {"optimal": False, "upper_bound": self.upper_bound}
        if self.route is None:
            return {**head, **proof, "why_not": self.why_not}
        return {
            **head,
            "route": str(self.route),
            "turns": self.turns,
            self.scenario.ruleset.unit.name: self.distance,
            **{f"expected_{name}": amount for name, amount in self.expected.items()},
            "outcomes": dict(self.outcomes),
            "checks": [_check_as_json(check) for check in self.checks],
            "damage": {str(total): chance for total, chance in enumerate(self.damage) if chance},
            **proof,
        }


def _check_as_json(check: Check) -> dict[str, Any]:
    return {"turn": check.turn, "kind": check.kind, **({"foe": check.foe} if check.foe else {}), "dc": check.dc}


@dataclass(frozen=True, eq=False)
class Field(Drawable):
    """The best odds to every square, each as if it were the goal. Arrays are [row, column]."""

    scenario: Scenario = field(repr=False)
    mover: str
    unhurt: NDArray[np.float64]
    turns: NDArray[np.int64]  # -1 where no route ends
    upper_bound: NDArray[np.float64] | None  # where the search had to stop: no route has a higher `unhurt`
    trace: Callable[[Square], Route] = field(repr=False)

    @property
    def optimal(self) -> bool:
        return self.upper_bound is None

    def route(self, square: Square | str) -> Route | None:
        """The route behind a square's odds, with no new search."""
        square = Square.parse(square) if isinstance(square, str) else square
        return self.trace(square) if square in self.scenario.board and self.turns[square] >= 0 else None

    def as_json(self) -> dict[str, Any]:
        turns = [[None if count < 0 else count for count in row] for row in self.turns.tolist()]
        proof = {} if self.upper_bound is None else {"optimal": False, "upper_bound": self.upper_bound.tolist()}
        return {"mover": self.mover, "unhurt": self.unhurt.tolist(), "turns": turns, **proof}
