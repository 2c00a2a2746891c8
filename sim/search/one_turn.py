"""Every way to end the turn at hand, and the best of them for each thing that the mover might want."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.model.movement import SQUARE
from sim.model.route import Route
from sim.model.rules import UNLIMITED, WAIT, AtStart
from sim.model.state import Stance
from sim.play.encounter import Encounter
from sim.play.start import Start
from sim.play.steps import opening_risks
from sim.play.threats import POSITION, SIDE, Records
from sim.play.walking import kinds_of
from sim.search.positions import Ends, Placings
from sim.search.turns import Kinds, TurnSearch, from_nowhere

_DIGITS = 11  # odds that agree this far are equal
_MARGIN = 1e-9
_REPLIES_AT_ONCE = 12
_HIGH_ODDS = 0.75  # `away` looks first among the ends that are at least this safe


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
            self.kinds = [each for start in starts for each in search.each_ending(search.rest_of(start, start.move()))]
        self.position, self.placing = self.encounter.board.number(square), self.placings.of(self.state)
        self._found: dict[Kinds, Ends] = {}
        self._lingering = cache(self._left_by_hazards)
        self._may_wake = bool(search.near(self.placings.scene(self.placing)[0], [self.position])[1])

    def _ends(self, kinds: Kinds) -> Ends:
        """The safest on every square. Telling apart the foes that each wakes would make this many times dearer."""
        if kinds not in self._found:
            self._found[kinds] = self._search(kinds, wakes=False)
        return self._found[kinds]

    def _search(
        self,
        kinds: Kinds,
        where: Mask | None = None,
        least: float = 0,
        aiming: Encounter | None = None,
        wakes: bool = True,
    ) -> Ends:
        """The ends on those positions that have at `least` these odds."""
        springs = bool(aiming and kinds.kind.spring)
        found = self.placings.ends(
            replace(kinds, rests=not springs),  # as if more turns followed
            self.placing,
            [self.position],
            from_nowhere(),
            np.ones(self.search.size) if where is None else where.astype(np.float64),
            floor=max(least - _MARGIN, 0),
            arrives=springs,
            aiming=aiming,
            wakes=wakes,
        )
        return found._replace(kinds=kinds)

    def to_goal(self, aiming: Encounter) -> list[Choice]:
        """The safest; among equals one that leaves the most, then the safest afterwards, then the shortest.

        The best charge follows, if there is one and the first is not it.
        """
        goal, around, found = aiming.mover.goal, aiming.around(self.state), []
        if not around.goal.any():
            return []
        for kinds in self.kinds:
            if kinds.partway or (kinds.rests and goal.keeps_action):
                continue
            if kinds.rests and not kinds.kind.is_attack:  # a whole turn goes too far to search every square
                found.append(self._search(kinds, around.goal, wakes=False))
            elif not kinds.kind.is_attack:
                found.append(_only(self._ends(kinds), around.goal))
            elif goal.foe and not kinds.rests and (not kinds.kind.spring or kinds.kind.spring.foe == around.quarry):
                found.append(self._search(kinds, None if kinds.kind.spring else around.goal, aiming=aiming))
        table = self._table(found)
        if not len(table):
            return []
        is_charge = np.array([each.kinds.kind.is_attack and not each.kinds.kind.spring for each in found])
        choices = [self._safest(found, rows) for rows in (table, table[is_charge[table["source"]]]) if len(rows)]
        return list({choice.route: choice for choice in choices}.values())

    def _safest(self, found: list[Ends], table: Records) -> Choice:
        table = _first_rank(table)
        if self._may_wake:
            found = [
                self._waking(found[source], table[table["source"] == source]) for source in np.unique(table["source"])
            ]
            table = _first_rank(self._table(found))
        return self._best(found, table[np.lexsort((table["tie_break"], table["length"]))])

    def _waking(self, found: Ends, rows: Records) -> Ends:
        """Those rows again, once for each set of foes that can be woken on the way."""
        if found.kinds.kind.is_attack:
            return found
        where = np.zeros(self.search.size, np.bool_)
        where[rows["position"]] = True
        return self._search(found.kinds, where, rows["unhurt"][0])

    def away(self) -> Choice | None:
        """The best chance of coming through the round; among equals the farthest from the foes."""
        every = [kinds for kinds in self.kinds if kinds.rests or not kinds.kind.is_attack]
        choice = self._farthest([self._search(kinds, least=_HIGH_ODDS) for kinds in every])
        # No end that is less safe than a whole round can beat that round.
        if (whole := choice.unhurt * choice.afterwards if choice else 0) < _HIGH_ODDS:
            choice = self._farthest([self._search(kinds, least=whole) for kinds in every])
        return choice

    def is_safe_here(self) -> bool:
        """Whether the mover can stay where it is and be sure to come through the round."""
        here = np.arange(self.search.size) == self.position
        found = [self._search(kinds, here, least=1) for kinds in self.kinds if not kinds.kind.is_attack]
        table = self._table(found)
        table = table[(table["unhurt"] == 1) & (table["length"] == table["length"].min(initial=UNLIMITED))]
        return bool(len(table)) and bool((self._afterwards(found, table) == 1).any())

    def _farthest(self, found: list[Ends]) -> Choice | None:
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
        names = ("source", "end", "position", "spends", "length", "tie_break", "triggered")
        table = np.zeros(sum(len(each.ends) for each in found), [("unhurt", "f8"), *((name, "i8") for name in names)])
        first = 0
        for source, each in enumerate(found):
            part, ends, first = table[first : first + len(each.ends)], each.ends, first + len(each.ends)
            part["source"], part["end"], part["unhurt"] = source, range(len(ends)), np.round(ends["plain"], _DIGITS)
            for name in ("position", "length", "tie_break", "triggered"):
                part[name] = ends[name]
            # No more than a step leaves the most in any game, and a charge leaves no choice.
            is_a_step = ends["length"] < 2 * SQUARE
            kind = each.kinds.kind
            part["spends"] = 3 if each.kinds.rests else 2 if kind.line or kind.ends_on_goal else 1 - is_a_step
        return table

    def _best(self, found: list[Ends], table: Records) -> Choice:
        """The first row with the best odds for the whole round. The rows come safest first."""
        best, row, afterwards, first = -1.0, table[0], 0.0, 0
        while first < len(table) and table["unhurt"][first] > best:
            rows = table[first : first + _REPLIES_AT_ONCE + first]
            first, leaves = first + len(rows), self._afterwards(found, rows)
            wholes = np.round(rows["unhurt"] * leaves, _DIGITS)
            if wholes[top := wholes.argmax()] > best:
                best, row, afterwards = wholes[top], rows[top], float(leaves[top])
        ends = found[row["source"]]
        end = ends.ends[row["end"]]
        return Choice(self.search.route(int(end["trail"])), float(end["plain"]), afterwards, not ends.kinds.rests)

    def _afterwards(self, found: list[Ends], rows: Records) -> NDArray[np.float64]:
        shares = np.zeros(len(rows))
        for source, triggered in set(rows[["source", "triggered"]].tolist()):
            each, alike = found[source], (rows["source"] == source) & (rows["triggered"] == triggered)
            ends = each.ends[rows["end"][alike]]
            positions, dodged = ends["position"].tolist(), ends["dodged"]
            replies = self.placings.replies(self.placings.after(each.placing, each.sleepers, triggered), positions)
            leaves, without_dodge = np.transpose(
                [
                    (reply.leaves[guard], reply.leaves_without_dodge[guard])
                    for reply, guard in zip(replies, ends["guard"].tolist(), strict=True)
                ]
            )
            lingering = [self._lingering(each.kinds.kind.stance, position) for position in positions]
            shares[alike] = ((1 - dodged) * leaves + dodged * without_dodge) * lingering
        return shares

    def _left_by_hazards(self, stance: Stance, position: int) -> float:
        encounter = self.encounter
        if not (hazards := encounter.layout.underfoot(encounter.board.square(position)).hazards):
            return 1.0
        (waiting,) = kinds_of(encounter.rules, (WAIT,), stance, False, False)
        risks = opening_risks(encounter.rules, waiting, stance, AtStart(hazards))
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


def _first_rank(table: Records) -> Records:
    table = table[table["unhurt"] == table["unhurt"].max()]
    least: Records = table[table["spends"] == table["spends"].min()]
    return least


def _only(found: Ends, positions: Mask) -> Ends:
    return found._replace(ends=found.ends[positions[found.ends["position"]]])
