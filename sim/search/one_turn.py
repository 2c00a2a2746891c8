"""Every way to end the turn at hand, and the best of them for each thing that the mover might want."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.model.movement import SQUARE
from sim.model.route import Route
from sim.model.rules import WAIT
from sim.play.encounter import Encounter
from sim.play.start import Start
from sim.play.steps import opening_risks
from sim.play.threats import POSITION, SIDE, Records
from sim.play.walking import kinds_of
from sim.search.positions import Ends, Placings
from sim.search.turns import Kinds, TurnSearch, from_nowhere

_DIGITS = 11  # odds that agree this far are equal
_REPLIES_AT_ONCE = 12


class Choice(NamedTuple):
    route: Route
    unhurt: float  # in the turn itself
    afterwards: float  # in the foes' round
    keeps_action: bool


class OneTurn:
    """`search` has to have a goal that keeps an action, for the turns that do so to be among these."""

    def __init__(self, search: TurnSearch, starts: Sequence[Start]) -> None:
        self.search, self.encounter, self.placings = search, search.encounter, Placings(search)
        first = starts[0]
        self.state, (square, stance) = first.state, first.state.mover
        self.kinds = [kinds for kinds in search.kinds(stance, waits=True) if kinds.kind.rounds == 1]
        if first.begun is not None:
            self.state, square = first.move().state, first.move().square
            self.kinds = [search.rest_of(start, start.move()) for start in starts]
        self.position, self.placing = self.encounter.board.number(square), self.placings.of(self.state)
        self._found: dict[Kinds, Ends] = {}

    def _ends(self, kinds: Kinds, aiming: Encounter | None = None) -> Ends:
        if aiming or kinds not in self._found:
            anywhere, as_if_more_followed = (
                np.ones(self.search.size),
                replace(kinds, rests=not kinds.kind.spring or not aiming),
            )
            start = self.placing, self.position, from_nowhere()
            found = self.placings.ends(
                as_if_more_followed, *start, anywhere, arrives=bool(aiming and kinds.kind.spring), aiming=aiming
            )
            if aiming:
                return found._replace(kinds=kinds)
            self._found[kinds] = found._replace(kinds=kinds)
        return self._found[kinds]

    def to_goal(self, aiming: Encounter) -> Choice | None:
        """The safest; among equals one that leaves the most, then the safest afterwards, then the shortest."""
        goal, around, found = aiming.mover.goal, aiming.around(self.state), []
        if not around.goal.any():
            return None
        for kinds in self.kinds:
            if kinds.rests and goal.keeps_action:
                continue
            if not kinds.kind.is_attack:
                ends = self._ends(kinds)
                found.append(_only(ends, around.goal))
            elif goal.foe and not kinds.rests and (not kinds.kind.spring or kinds.kind.spring.foe == around.quarry):
                ends = self._ends(kinds, aiming)
                found.append(ends if kinds.kind.spring else _only(ends, around.goal))
        table = self._table(found)
        if not len(table):
            return None
        table = table[table["unhurt"] == table["unhurt"].max()]
        table = table[table["spends"] == table["spends"].min()]
        table = table[np.lexsort((table["tie_break"], table["length"]))]
        return self._best(found, table)

    def away(self) -> Choice | None:
        """The best chance of coming through the round; among equals the farthest from the foes."""
        found = [self._ends(kinds) for kinds in self.kinds if not (kinds.kind.is_attack and not kinds.rests)]
        table = self._table(found)
        if not len(table):
            return None
        order = (
            table["tie_break"],
            table["length"],
            table["spends"],
            -self._clearance(table["position"]),
            -table["unhurt"],
        )
        return self._best(found, table[np.lexsort(order)])

    def _table(self, found: list[Ends]) -> Records:
        names = ("source", "end", "position", "spends", "length", "tie_break")
        table = np.zeros(sum(len(each.ends) for each in found), [("unhurt", "f8"), *((name, "i8") for name in names)])
        first = 0
        for source, each in enumerate(found):
            part, ends, first = table[first : first + len(each.ends)], each.ends, first + len(each.ends)
            part["source"], part["end"], part["unhurt"] = source, range(len(ends)), np.round(ends["plain"], _DIGITS)
            for name in ("position", "length", "tie_break"):
                part[name] = ends[name]
            # No more than a step leaves the most in any game, and a charge leaves no choice.
            is_a_step = ends["length"] < 2 * SQUARE
            part["spends"] = 3 if each.kinds.rests else 2 if each.kinds.kind.line else 1 - is_a_step
        return table

    def _best(self, found: list[Ends], table: Records) -> Choice:
        """The first row with the best odds for the whole round. The rows come safest first."""
        best, row, afterwards = -1.0, table[0], 0.0
        for first in range(0, len(table), _REPLIES_AT_ONCE):
            rows = table[first : first + _REPLIES_AT_ONCE]
            if rows["unhurt"][0] <= best:
                break
            for each, leaves in zip(rows, self._afterwards(found, rows), strict=True):
                if (whole := round(each["unhurt"] * leaves, _DIGITS)) > best:
                    best, row, afterwards = whole, each, leaves
        ends = found[row["source"]]
        end = ends.ends[row["end"]]
        return Choice(self.search.route(int(end["trail"])), float(end["plain"]), afterwards, not ends.kinds.rests)

    def _afterwards(self, found: list[Ends], rows: Records) -> list[float]:
        ends = [(found[source], found[source].ends[end]) for source, end in rows[["source", "end"]].tolist()]
        placings = [self.placings.after(each.placing, each.sleepers, int(end["triggered"])) for each, end in ends]
        for placing in set(placings):  # many replies at once are quicker
            self.placings.replies(placing, rows["position"][np.equal(placings, placing)].tolist())
        shares = []
        for placing, (each, end) in zip(placings, ends, strict=True):
            position, guard, dodged = end[["position", "guard", "dodged"]].item()
            (reply,) = self.placings.replies(placing, [position])
            leaves = (1 - dodged) * reply.leaves[guard] + dodged * reply.leaves_without_dodge[guard]
            shares.append(leaves * self._lingering(each.kinds, position))
        return shares

    def _lingering(self, kinds: Kinds, position: int) -> float:
        encounter, stance = self.encounter, kinds.kind.stance
        if not (hazards := encounter.layout.underfoot(encounter.board.square(position)).hazards):
            return 1.0
        (waiting,) = kinds_of(encounter.rules, (WAIT,), stance, False, False)
        risks = opening_risks(encounter.rules, waiting, stance, hazards)
        return prod(self.search.objective.after_risk(risk)[0] for risk in risks if not risk.hidden)

    def _clearance(self, positions: NDArray[np.int64]) -> NDArray[np.float64]:
        """As the crow flies, to the nearest foe that attacks."""
        width, attacks = self.encounter.board.width, self.encounter.creatures["threatens"]
        places = self.placings.places(self.placing)[attacks]
        middle = (places[:, SIDE] - self.encounter.mover.side) / 2
        down = places[:, POSITION] // width + middle - positions[:, None] // width
        across = places[:, POSITION] % width + middle - positions[:, None] % width
        clearance: NDArray[np.float64] = np.hypot(down, across).min(axis=1, initial=np.inf)
        return clearance


def _only(found: Ends, positions: Mask) -> Ends:
    return found._replace(ends=found.ends[positions[found.ends["position"]]])
