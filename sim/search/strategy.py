"""The search over positions: the best that can be done from each, with the foes answering every turn.

It grows a graph from the start, looking next wherever the most could still be gained, until the most that is still
possible is no more than what has been found. With setbacks kept, a node's value is that of the best strategy. Without,
it is that of the best fixed route.
"""

from typing import NamedTuple

import numpy as np

from sim.model.route import Route, Turn
from sim.search import values
from sim.search.graph import Positions
from sim.search.kernel.records import NONE
from sim.search.values import SAME

_MOST_SWEEPS = 400
_WORK_OF_A_ROUND = 150
_DEAR_NODE = 5000  # work. Where a node can cost more, its best options are found first.
_DEARER = 10
_PUT_OFF = 1e9  # the rest of a rough node's options
_FEWEST_POOLED = 3
_CHEAP_REPLIES = 32  # for each node in a round
# What each turn still to go leaves of a priority. Until there is a route, the search heads ever harder for the goal.
_PULL_AT_FIRST, _PULL_AT_LAST, _PULL_WITH_ROUTE = 0.5, 1e-30, 0.9


class Solved(NamedTuple):
    value: float
    upper_bound: float | None  # unless it is proven
    route: Route | None
    turns: int


class Strategies:
    def __init__(self, positions: Positions) -> None:
        self.positions = positions
        self.nodes, self.options = positions.nodes, positions.options
        self.links, self.exits = positions.links, positions.exits
        self.expanded, self._chosen_at = 0, NONE
        self._dearest_node, self._work_of_nodes = 0.0, 0.0

    @property
    def work(self) -> float:
        return self.positions.work

    def follow(self, node: int, route: Route, value: float) -> None:
        """Look along a route that is known to be worth about `value`, so that the search starts from there."""
        position = self.positions.keys.values[node].position
        for turn in route.turns:
            self._expand(node, value, np.inf, self._would_be_rough(early=False))
            position = self.positions.encounter.board.number(turn.entered[-1].square) if turn.entered else position
            first, last = self.nodes.rows[["first", "last"]][node].item()
            links = self.links.rows[self.options.rows["first"][first:last]]
            links = links[self.exits.rows["position"][links["exit"]] == position]
            self.positions.reply(links["exit"])
            exits = self.exits.rows[links["exit"]]
            if not len(exits) or (node := int(exits["node"][np.argmax(links["chance"] * exits["leaves"])])) < 0:
                return

    def solve(self, root: int, budget: float, cap: float, patience: float) -> Solved:
        """Search until the root's value is proven or `budget` is spent. Nothing beats `cap`.

        Until some route is found the search goes on for `patience`.
        """
        begun = self.work
        self.nodes.rows["given_up"] = False
        while True:
            settled = values.settle(self.positions.graph, _MOST_SWEEPS)
            lower, upper = self.nodes.rows[["lower", "upper"]][root].item()
            upper, spent = min(upper if settled else 1.0, cap), self.work - begun
            proven, allowed = upper <= lower * (1 + 10 * SAME), budget if lower else patience
            if proven or spent > allowed:
                break
            pull = _PULL_WITH_ROUTE if lower else _PULL_AT_FIRST * _PULL_AT_LAST ** ((spent / patience) ** 2)
            rough = self._would_be_rough(early=not lower or spent < budget / 4)
            if not self._look_further(root, pull, rough, begun + allowed):
                proven = settled and not self.nodes.rows["given_up"].any()
                break
        deadline = min(self.work + budget / 4, begun + budget * 1.1)
        self._choose(root, deadline)
        while proven and lower and self.work < deadline and self._look_further(root, None, False, deadline):
            values.settle(self.positions.graph, _MOST_SWEEPS)
            self._choose(root, deadline)
        route = self._line(root)
        return Solved(lower, None if proven else upper, route, int(self.nodes.rows["turns"][root]) if route else 0)

    def _choose(self, root: int, deadline: float) -> None:
        """The foes' round after an arrival is worked out only for those that are as good as any."""
        while True:
            if self._chosen_at != self.positions.changes:
                values.choose(self.positions.graph)
                self._chosen_at = self.positions.changes
            exit_, node = NONE, root
            while node >= 0 and (choice := self.nodes.rows["choice"][node]) != NONE:
                exit_ = self.links.rows["exit"][self.options.rows["first"][choice]]
                node = self.exits.rows["node"][exit_]
            exits = self.exits.rows
            if exit_ == NONE or exits["afterwards"][exit_] >= 0 or self.work > deadline:
                return
            unknown = np.flatnonzero(exits["afterwards"] < 0)
            first_time = not (exits["afterwards"] > 0).any()
            self.positions.reply(unknown[exits["group"][unknown] == exits["group"][exit_]] if first_time else unknown)

    def _line(self, node: int) -> Route | None:
        turns: list[Turn] = []
        while node >= 0:
            if (choice := self.nodes.rows["choice"][node]) == NONE:
                return None
            option = self.options.rows[choice]
            turns += self.positions.search.route(int(option["trail"])).turns
            node = self.exits.rows["node"][self.links.rows["exit"][option["first"]]]
        return Route(tuple(turns))

    def _look_further(self, root: int, pull: float | None, rough: bool, deadline: float) -> bool:
        """Take the next few nodes and exits; false if none matter. With no `pull` it looks for a better line."""
        values.frontier(self.positions.graph, root, pull is None)
        nodes, exits, batch = self.nodes.rows, self.exits.rows, 2 + self.expanded // 6
        self.positions.placings.other_work += _WORK_OF_A_ROUND + len(exits) / 100
        priorities, away = (np.concatenate((nodes[name], exits[name])) for name in ("priority", "away"))
        priorities[: len(nodes)][nodes["is_rough"] & rough] /= _PUT_OFF
        waiting = np.flatnonzero(priorities)
        order = np.argsort(-np.log(priorities[waiting]) - np.log(pull or 1) * away[waiting], kind="stable")
        # Replies may take as long as the nodes do, and the nodes that they lead to wait for the next round.
        affordable = self._work_of_nodes / max(self.expanded, 1) / self.positions.placings.work_of_a_reply
        waiting = waiting[order[: int(batch * np.clip(affordable, 1, _CHEAP_REPLIES))]]
        chosen, unreplied = waiting[waiting < len(nodes)][:batch], waiting[waiting >= len(nodes)] - len(nodes)
        needs = dict(
            zip(chosen.tolist(), np.maximum(nodes["need"][chosen], nodes["lower"][chosen]).tolist(), strict=True)
        )
        self.positions.reply(unreplied)
        for node, need in (self._pooled(needs) if pull else needs).items():
            is_rough = rough and not self.nodes.rows["is_rough"][node]
            self._expand(
                node, need if is_rough else self._floor(node, need), max(deadline - self.work, _DEAR_NODE), is_rough
            )
            if self.work > deadline:
                break
        return len(waiting) > 0

    def _pooled(self, needs: dict[int, float]) -> dict[int, float]:
        """New nodes that matter equally are often squares of one safe area, from most of which nothing is gained."""
        pooled = {}
        for node, need in needs.items():
            nodes = self.nodes.rows
            if nodes["first"][node] == nodes["pool"][node] == NONE:
                alike = np.flatnonzero(nodes["priority"] == nodes["priority"][node])
                alike = alike[(nodes["first"][alike] == NONE) & (nodes["pool"][alike] == NONE)]
                pooled[self.positions.pool(node, alike.tolist(), _FEWEST_POOLED)] = need
            elif nodes["pool"][node] not in pooled:
                pooled[node] = need
        return pooled

    def _would_be_rough(self, early: bool) -> bool:
        """Rough options soon lead to a good route. Where foes hold the bounds are tight, so they often prove it too."""
        search = self.positions.search
        return self._dearest_node > _DEAR_NODE and (early or (search.setbacks and search.encounter.is_static))

    def _floor(self, node: int, need: float) -> float:
        """Options worth less than `need` cannot matter yet. If it may be dear, the best few may be enough."""
        if self.expanded and self._dearest_node < _DEAR_NODE and not self.positions.keys.values[node].members:
            return need
        bound, floor = self.nodes.rows[["bound", "floor"]][node].item()
        share = min(floor / bound, 1) ** 2 * 0.8
        return float(bound * share if share > 1e-3 and bound * share > 2 * need else need)

    def _expand(self, node: int, floor: float, most_work: float, rough: bool) -> None:
        """One that is far dearer than any before is left for now, since the short cuts may then do."""
        before, at_first = self.work, max(_DEARER * max(self._dearest_node, 1), 3 * _DEAR_NODE)
        is_finished = self.positions.expand(node, floor * (1 - 1e-6), min(most_work, at_first), rough)
        self.nodes.rows["given_up"][node] = not is_finished and (most_work <= at_first or self.work - before < at_first)
        self.expanded, self._work_of_nodes = self.expanded + 1, self._work_of_nodes + self.work - before
        self._dearest_node = max(self._dearest_node, self.work - before)
