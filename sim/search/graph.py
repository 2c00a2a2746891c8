"""Building the graph of positions that `values` describes: a node's turns, and the foes' replies to them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.model.movement import SQUARE
from sim.model.state import Stance
from sim.play.stage import NO_LIMIT
from sim.play.start import Start
from sim.play.threats import Records
from sim.search import links, values
from sim.search.kernel.records import MOST_GROUPS, NONE
from sim.search.nearness import Nearness
from sim.search.numbering import Numbering
from sim.search.positions import Ends, Placings
from sim.search.turns import Kinds, TurnSearch, from_nowhere
from sim.search.values import ARRIVED, Graph

_WORK_OF_A_LINK_READ, _WORK_OF_A_LINK, _WORK_OF_A_GROUP = 0.007, 0.1, 15
_WORK_OF_A_NODE, _WORK_OF_ENDS = 100, 80
_LONG_LINE, _BLOCK = 28, 8  # squares
_NEARNESS = ("to_go", "distance", "away")


class Rows:
    """A structured array that grows."""

    def __init__(self, dtype: np.dtype[np.void]) -> None:
        self._all, self.count = np.zeros(64, dtype), 0

    @property
    def rows(self) -> Records:
        return self._all[: self.count]

    def room(self, count: int) -> Records:
        """The rows, and at least so many blank ones after them."""
        if self.count + count > len(self._all):
            longer = np.zeros(2 * (self.count + count), self._all.dtype)
            longer[: self.count].view(np.uint8)[:] = self.rows.view(np.uint8)
            self._all = longer
        return self._all

    def add(self, count: int) -> Records:
        rows = self.room(count)[self.count : self.count + count]
        self.count += count
        return rows


class Key(NamedTuple):
    """A node, or with no `position` all the exits that share the rest."""

    placing: int
    stance: Stance
    turns_left: int
    passed: int  # waypoints
    position: int = NONE
    guard: int = NONE  # for exits; NONE if the turn goes on, so that the foes do not reply
    arrives: bool = False
    kinds: tuple[Kinds, ...] = ()  # if the node has only these turns
    block: int = NONE  # if they end only in this block of squares
    members: tuple[int, ...] = ()  # the nodes, if it is a pool


class Positions:
    """`bounds` is the most that a position can be worth. With `minds_afterwards`, ties go to the safer end."""

    def __init__(
        self, search: TurnSearch, bounds: NDArray[np.float64] | None, waypoints: Sequence[int], minds_afterwards: bool
    ) -> None:
        self.search, self.encounter, self.placings = search, search.encounter, Placings(search, waypoints)
        self.nearness, self.minds_afterwards = Nearness(self.placings), minds_afterwards
        self.bounds = np.ones(search.size) if bounds is None or waypoints else bounds
        self.nodes, self.options = Rows(values.NODE), Rows(values.OPTION)
        self.links, self.exits = Rows(values.LINK), Rows(values.EXIT)
        self.keys: Numbering[Key] = Numbering()  # of the nodes
        self._groups: Numbering[Key] = Numbering()
        self._group, self._buckets = cache(self._new_group), np.full(links.BUCKETS, NONE, np.int32)
        self.changes = 0
        self._links_read = np.zeros(1, np.int64)
        rows, columns = np.divmod(np.arange(search.size), self.encounter.board.width)
        self._blocks = rows // _BLOCK * self.encounter.board.width + columns // _BLOCK

    @property
    def work(self) -> float:
        return self.placings.work + _WORK_OF_A_LINK_READ * float(self._links_read[0])

    @property
    def graph(self) -> Graph:
        return Graph(self.nodes.rows, self.options.rows, self.links.rows, self.exits.rows, self._links_read)

    def root(self, starts: Sequence[Start], limit: int) -> int:
        """The node of a start, or of the readings of a turn that has begun."""
        first = starts[0]
        (square, stance), state, turns, kinds = first.state.mover, first.state, first.turns, tuple[Kinds, ...]()
        if first.begun is not None:
            move = first.move()
            square, stance, state, turns = move.square, move.kind.stance, move.state, move.turn - 1
            kinds = tuple(
                each for start in starts for each in self.search.each_ending(self.search.rest_of(start, start.move()))
            )
        self.search.kinds(stance, waits=True)
        position = self.encounter.board.number(square)
        return self._node(Key(self.placings.of(state), stance, _left(limit - turns), 0, position, kinds=kinds))

    def _node(self, key: Key) -> int:
        number = self.keys(key)
        if number == self.nodes.count:
            added, near = self.nodes.add(1), self.nearness.at(key.placing)[key.passed, key.position]
            added.view(np.uint8)[:] = values.NEW_NODE.view(np.uint8)
            row = added[0]
            row["bound"] = 1 if key.kinds or key.stance.is_mid_turn else self.bounds[key.position]
            for name in _NEARNESS:
                row[name] = near[name]
            self.changes += 1
            self.placings.other_work += 6
        return number

    def reply(self, numbers: NDArray[Any]) -> None:
        """Work out the foes' round after those exits."""
        self.changes += 1
        exits, by_group = self.exits.rows, defaultdict(list)
        for number, group in zip(numbers.tolist(), exits["group"][numbers].tolist(), strict=True):
            by_group[group].append(number)
        for group, members in by_group.items():
            key, positions = self._groups.values[group], exits["position"][members].tolist()
            rounds = [(key.placing, 1.0, 1.0)] * len(members)
            if key.guard != NONE:
                replies = self.placings.replies(key.placing, positions)
                rounds = [(placing, leaves[key.guard], without[key.guard]) for placing, leaves, without in replies]
            placings, leaves, without_dodge = zip(*rounds, strict=True)
            if key.arrives:
                exits["afterwards"][members] = np.round(np.subtract(1, leaves), 11)
                continue
            exits["leaves"][members], exits["leaves_without_dodge"][members] = leaves, without_dodge
            exits["node"][members] = [
                self._node(key._replace(placing=placing, position=position, guard=NONE))
                for placing, position in zip(placings, positions, strict=True)
            ]

    def pool(self, node: int, others: Sequence[int], fewest: int) -> int:
        """The pool of a node and those others that differ only in their square; or the node, if they are too few."""
        keys = self.keys.values
        key, squareless = keys[node], keys[node]._replace(position=NONE)
        members = [each for each in others if keys[each]._replace(position=NONE) == squareless]
        if len(members) < fewest or not self._can_pool(key):
            return node
        pool, nodes = self._node(key._replace(members=tuple(members))), self.nodes.rows
        nodes["pool"][members], nodes["bound"][pool] = pool, nodes["bound"][members].max()
        for name in _NEARNESS:
            nodes[name][pool] = nodes[name][members].min()
        return pool

    def _can_pool(self, key: Key) -> bool:
        """Not if the foes move before a turn does, or if some of its ends would wait in blocks."""
        every = self.search.kinds(key.stance, waits=True)
        is_plain = not key.kinds and all(kinds.kind.rounds == 1 and not _is_long(kinds) for kinds in every)
        return is_plain and int(np.count_nonzero(self.placings.scene(key.placing)[0].wakes)) <= MOST_GROUPS

    def expand(self, node: int, floor: float, most_work: float, rough: bool) -> bool:
        """Give a node the options that could be worth more than `floor`; false if there was no time to find them all.

        If `rough`, they are only some good ones, so its own floor stays where it is.
        """
        key, search, row = self.keys.values[node], self.search, self.nodes.rows[node]
        had_floor, took = row["floor"], row["work"]
        if had_floor <= floor:
            return True
        self.changes += 1
        self.placings.other_work += _WORK_OF_A_NODE
        search.unproven, search.workspace.deadline, begun = 0, search.work + most_work, search.work
        starts = np.array([(self.keys.values[each].position, each) for each in key.members or [node]])
        had, begin = self.options.rows[row["first"] : row["last"]], self.options.count
        if len(had):
            had = had.take(np.flatnonzero(~had["dead"]))
            self.options.add(len(had)).view(np.uint8)[:] = had.view(np.uint8)
        for kinds in key.kinds or search.kinds(key.stance, waits=True):
            if kinds.kind.rounds <= key.turns_left:
                self._add_turns(key, starts, kinds, floor, had_floor, rough, 10 * took)
        row = self.nodes.rows[node]
        row["first"], row["last"] = begin, self.options.count
        if key.members:
            self._share_out(begin, starts[:, 1])
        row["work"] = max(took, search.work - begun)
        row["floor"] = min(had_floor, 1) if rough else min(max(floor, search.unproven), had_floor)
        row["is_rough"] = rough
        return search.unproven <= floor

    def _share_out(self, begin: int, members: NDArray[np.int64]) -> None:
        """Sort a pool's options, from `begin` on, so that each member that has none of its own can point into them."""
        options, nodes = self.options.rows[begin:], self.nodes.rows
        options.view(np.uint8)[:] = options.take(np.argsort(options["node"], kind="stable")).view(np.uint8)
        members = members[nodes["floor"][members] > 1]
        nodes["first"][members] = begin + options["node"].searchsorted(members)
        nodes["last"][members] = begin + options["node"].searchsorted(members, "right")

    def _add_turns(
        self,
        key: Key,
        starts: NDArray[np.int64],
        kinds: Kinds,
        floor: float,
        had_floor: float,
        rough: bool,
        spare: float,
    ) -> None:
        left = _left(key.turns_left - kinds.kind.rounds)
        # Nearness to the goal is measured from the last waypoint that this turn could reach.
        stay = self.bounds * (self.nearness.at(key.placing)["to_go"][-1] <= left) if left else None
        if stay is not None and key.block != NONE:
            stay *= self._blocks == key.block
        elif stay is not None and _is_long(kinds):
            if had_floor > 1:
                self._add_blocks(key, kinds, stay)
            stay = np.zeros_like(stay)
        found = self.placings.ends(
            kinds,
            key.placing,
            starts[:, 0].tolist(),
            from_nowhere(len(starts)),
            stay,
            key.passed,
            floor=floor,
            arrives=key.block == NONE,
            rough=rough,
            spare=spare,
        )
        if len(found.ends):
            self._add_options(found, starts, left, np.inf if found.had_outlook else had_floor * (1 + 1e-6))

    def _add_blocks(self, key: Key, kinds: Kinds, stay: NDArray[np.float64]) -> None:
        """A fast runner has thousands of lines. Those to each block of squares wait in a node until they matter."""
        way, ends = self.nearness.at(key.placing)[-1], np.flatnonzero(stay)
        steps = self.search.steps_between([key.position], ends)
        ends, steps = ends[steps * SQUARE <= kinds.kind.budget], steps[steps * SQUARE <= kinds.kind.budget]
        blocks, which = np.unique(self._blocks[ends], return_inverse=True)
        nodes = [self._node(key._replace(kinds=(kinds,), block=block)) for block in blocks.tolist()]
        options, ways_in, exits = (rows.add(len(nodes)) for rows in (self.options, self.links, self.exits))
        for name, more in zip(_NEARNESS, (kinds.kind.rounds, steps * SQUARE, 0.5), strict=True):
            least = np.full(len(nodes), np.inf)
            np.minimum.at(least, which, way[name][ends] + more)
            exits[name] = self.nodes.rows[name][nodes] = least
        options["first"], options["trail"] = np.arange(self.links.count - len(nodes), self.links.count), NONE
        options["last"], options["node"] = options["first"] + 1, self.keys(key)
        ways_in["chance"], ways_in["exit"] = 1, np.arange(self.exits.count - len(nodes), self.exits.count)
        exits["node"], exits["leaves"], exits["position"], exits["group"] = nodes, 1, NONE, NONE

    def _add_options(self, found: Ends, starts: NDArray[np.int64], left: int, most: float) -> None:
        ends, size = found.ends, len(found.ends) + len(found.setbacks)
        sorts, traits = np.full(size, NONE, np.int32), np.empty(size, links.TRAITS)
        waypoints, trail = len(self.placings.waypoints), self.search.workspace.space.trail
        endings = links.Endings(
            starts, ends, found.setbacks, trail, found.arrives, waypoints, sorts, np.empty(len(ends), np.int32)
        )
        count, most_links = links.list_traits(endings, traits)
        turn = found.placing, tuple(found.sleepers), found.kinds, left
        groups = np.array([self._group(*turn, *each) for each in traits[:count].tolist()], links.GROUP)
        outline = links.Outline(self.nearness.at(found.placing), self.bounds, self.minds_afterwards, self._buckets)
        room = self.options.room(len(ends)), self.links.room(most_links), self.exits.room(min(size, most_links))
        before = self.options.count, self.links.count, self.exits.count
        self.options.count, self.links.count, self.exits.count = links.add_options(
            Graph(self.nodes.rows, *room, self._links_read),
            outline,
            endings,
            groups,
            before,
            found.kinds.kind.rounds,
            most,
        )
        self.placings.other_work += (
            _WORK_OF_ENDS + _WORK_OF_A_GROUP * count + _WORK_OF_A_LINK * (self.links.count - before[1])
        )

    def _new_group(
        self, placing: int, sleepers: tuple[int, ...], kinds: Kinds, left: int, *traits: int
    ) -> tuple[int, int, int, bool, bool]:
        """The `GROUP` for a link with those `TRAITS`."""
        triggered, reacted, guard, passed, stop, squares = traits
        key = Key(self.placings.after(placing, sleepers, triggered), kinds.kind.stance, left, passed, guard=guard)
        if stop == ARRIVED:
            key = key._replace(turns_left=0, arrives=True)
        elif stop != NONE:
            setback = self.search.tables.stops.values[stop]
            if kinds.partway:
                key = key._replace(stance=kinds.partway.stance)
            if after := setback.after(key.stance, squares):
                key = key._replace(stance=after, guard=self.search.tables.guard(self.encounter.rules.guard(after)))
            if setback.is_mid_turn:
                key = key._replace(placing=self.placings.reacting(key.placing, reacted))
            if not setback.ends_turn:
                key = key._replace(turns_left=_left(left + 1), guard=NONE)
        return self._groups(key), passed, key.turns_left, key.arrives, key.stance.is_mid_turn


def _left(turns: int) -> int:
    """With no limit, positions are the same whatever the turn."""
    return NO_LIMIT if turns > NO_LIMIT // 2 else turns


def _is_long(kinds: Kinds) -> bool:
    return bool(kinds.kind.line) and kinds.rests and kinds.kind.budget > _LONG_LINE * SQUARE
