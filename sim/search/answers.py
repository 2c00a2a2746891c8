"""What the search answers with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.square import Square
from sim.model.check import Check
from sim.model.events import Event, FoeMoved, Outcome, Stepped
from sim.model.route import Route, Step
from sim.model.scenario import Scenario
from sim.model.state import State
from sim.play.crossing import Crossing, PlayedOut
from sim.search.holding import Found


class Exposure(NamedTuple):
    """Harm that a route risks whatever the player rolls, such as an attack at the end of a turn."""

    turn: int
    square: Square
    warning: str
    foe: str | None


class Afterwards(NamedTuple):
    """If the foes take their turns once the mover has arrived unhurt."""

    unhurt: float = 1
    downed: float = 0
    fell: float = 0
    attacks: tuple[Exposure, ...] = ()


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
    risks: tuple[Check | Exposure, ...] = field(default=(), repr=False)  # in the order in which they come
    steps: tuple[Stepped, ...] = field(default=(), repr=False)
    # What `unhurt` would gain without each foe or square, by name, the costliest first.
    costs: Mapping[str, float] = field(default_factory=dict, repr=False)
    fewer_turns: tuple[Found, ...] = field(default=(), repr=False)
    optimal: bool = True  # false where the route is not proven best
    upper_bound: float | None = None  # where the search had to stop: no route has a higher `unhurt`
    why_not: str = ""
    start: Square | None = None  # where the route begins: not the mover's own square if steps were made already
    so_far: tuple[Event, ...] = field(default=(), repr=False)  # what happened on those steps
    cut_short: State | None = field(default=None, repr=False)  # if the route begins with what a failure left of a turn
    idle_marks: tuple[Step, ...] = field(default=(), repr=False)  # that were typed, did nothing, and are not in `route`
    foes_before: Mapping[str, Square] = field(default_factory=dict, repr=False)  # where they stand as the route begins
    foes_after: tuple[Mapping[str, Square], ...] = field(default=(), repr=False)  # and after each turn but the last
    doors_after: tuple[frozenset[int], ...] = field(default=(), repr=False)  # those that are open then
    foe_moves: tuple[tuple[int, FoeMoved], ...] = field(default=(), repr=False)  # each with the turn that it follows
    afterwards: Afterwards = field(default=Afterwards(), repr=False)
    is_strategy: bool = False  # it was chosen for `unhurt_with_retries`, and any `upper_bound` is of that
    better_with_retries: "Plan | None" = field(default=None, repr=False)  # if it gave way to this less dangerous one
    crossing: Callable[[], Crossing] | None = field(default=None, repr=False, compare=False)  # if it ends on the goal

    @property
    def reachable(self) -> bool:
        return self.route is not None

    @property
    def checks(self) -> tuple[Check, ...]:
        """What the player is asked to roll if all goes well: for a held roll, the hardest check that it meets."""
        return tuple(risk for risk in self.risks if isinstance(risk, Check))

    @property
    def exposures(self) -> tuple[Exposure, ...]:
        return tuple(risk for risk in self.risks if isinstance(risk, Exposure))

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
    def played_out(self) -> PlayedOut | None:
        """The whole crossing, in which the mover goes on after a setback, a wound or a fall on level ground.

        It may take further searches, so it is worked out when first read. None if the route does not end on the goal.
        """
        return self.crossing().exact if self.crossing else None

    @property
    def unhurt_with_retries(self) -> float | None:
        """The chance, played out, of arriving with no damage and no fall. None if not all of that could be followed."""
        if not self.reachable:
            return 0.0
        played = self.played_out
        return max(played.unhurt, self.unhurt) if played and (self.is_strategy or not played.unknown) else None

    @property
    def chosen_for(self) -> float:
        """The odds that it was chosen for, which those of its alternatives and its `upper_bound` compare with."""
        return self.unhurt_with_retries or 0.0 if self.is_strategy else self.unhurt

    def misses(self, default: Callable[[], "Plan"]) -> list[str]:
        """A sentence for each `[[expect]]` bound that these figures miss, or the `default` plan's when played out."""

        @cache
        def played_out() -> dict[str, float]:
            plan = default()
            if played := plan.played_out:
                return played.as_json()
            return {} if plan.reachable else {"arrived": 0.0}

        figures = {"unhurt": self.unhurt, "arrived": 0.0}
        if self.reachable:
            figures |= {"turns": self.turns, "expected_damage": self.expected_damage}
            figures |= {str(outcome): chance for outcome, chance in self.outcomes.items()}
        expected = self.scenario.expectations
        return [miss for each in expected for miss in each.misses(self.mover, self.reachable, figures, played_out)]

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
            "foes_after": [{name: str(square) for name, square in each.items()} for each in self.foes_after],
            "afterwards": {"unhurt": self.afterwards.unhurt, "downed": self.afterwards.downed},
            **({"idle_marks": list(map(str, self.idle_marks))} if self.idle_marks else {}),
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
    trace: Callable[[Square, bool], Route] = field(repr=False)

    @property
    def optimal(self) -> bool:
        return self.upper_bound is None

    def route(self, square: Square | str, checked: bool = True) -> Route | None:
        """The route behind a square's odds, with no new search. It is replayed first, unless it is not `checked`."""
        square = Square.parse(square) if isinstance(square, str) else square
        return self.trace(square, checked) if square in self.scenario.board and self.turns[square] >= 0 else None

    def as_json(self) -> dict[str, Any]:
        turns = [[None if count < 0 else count for count in row] for row in self.turns.tolist()]
        proof = {} if self.upper_bound is None else {"optimal": False, "upper_bound": self.upper_bound.tolist()}
        return {"mover": self.mover, "unhurt": self.unhurt.tolist(), "turns": turns, **proof}
