"""Building the graph of positions that `values` describes: a node's turns, and the foes' replies to them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.model.movement import SQUARE
from sim.model.state import Stance
from sim.play.stage import NO_LIMIT
from sim.play.start import Start
from sim.play.threats import Records
from sim.search import values
from sim.search.kernel.records import NONE, TOLERANCE
from sim.search.nearness import Nearness
from sim.search.numbering import Numbering
from sim.search.positions import Ends, Placings
from sim.search.turns import Kinds, TurnSearch, from_nowhere
from sim.search.values import ARRIVED, UNREPLIED, Graph

_WORK_OF_A_LINK_READ, _WORK_OF_A_LINK, _WORK_OF_A_NODE, _WORK_OF_ENDS = 0.007, 0.1, 100, 120
_LONG_LINE, _BLOCK = 28, 8  # squares
_NEARNESS = ("to_go", "distance", "away")


class Rows:
    """A structured array that grows."""

    def __init__(self, dtype: np.dtype[np.void]) -> None:
        self._all, self.count = np.zeros(64, dtype), 0

    @property
    def rows(self) -> Records:
        return self._all[: self.count]

    def add(self, count: int) -> Records:
        if self.count + count > len(self._all):
            longer = np.zeros(2 * (self.count + count), self._all.dtype)
            longer[: self.count].view(np.uint8)[:] = self.rows.view(np.uint8)
            self._all = longer
        self.count += count
        return self._all[self.count - count : self.count]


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
        self._exit_at: list[dict[int, int]] = []  # by group and position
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
            row, way = self.nodes.add(1)[0], self.nearness.way(key.placing, key.passed)
            row["first"] = row["last"] = NONE
            row["bound"], row["floor"] = 1 if key.kinds or key.stance.is_mid_turn else self.bounds[key.position], 2
            for name in _NEARNESS:
                row[name] = getattr(way, name)[key.position]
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

    def expand(self, node: int, floor: float, most_work: float, rough: bool) -> bool:
        """Give a node the options that could be worth more than `floor`; false if there was no time to find them all.

        If `rough`, they are only some good ones, so its own floor stays where it is.
        """
        key, search = self.keys.values[node], self.search
        first, last, had_floor, took = self.nodes.rows[["first", "last", "floor", "work"]][node].item()
        if had_floor <= floor:
            return True
        self.changes += 1
        self.placings.other_work += _WORK_OF_A_NODE
        search.unproven, search.workspace.deadline, begun = 0, search.work + most_work, search.work
        had, begin = self.options.rows[max(first, 0) : max(last, 0)], self.options.count
        had = had.take(np.flatnonzero(~had["dead"]))
        self.options.add(len(had))[:] = had
        for kinds in key.kinds or search.kinds(key.stance, waits=True):
            if kinds.kind.rounds <= key.turns_left:
                self._add_turns(key, kinds, floor, had_floor, rough, 10 * took)
        row = self.nodes.rows[node]
        row["first"], row["last"] = begin, self.options.count
        row["work"] = max(took, search.work - begun)
        row["floor"] = min(had_floor, 1) if rough else min(max(floor, search.unproven), had_floor)
        row["is_rough"] = rough
        return search.unproven <= floor

    def _add_turns(self, key: Key, kinds: Kinds, floor: float, had_floor: float, rough: bool, spare: float) -> None:
        left, waypoints = _left(key.turns_left - kinds.kind.rounds), len(self.placings.waypoints)
        # Nearness to the goal is measured from the last waypoint that this turn could reach.
        stay = self.bounds * (self.nearness.way(key.placing, waypoints).to_go <= left) if left else None
        if stay is not None and key.block != NONE:
            stay *= self._blocks == key.block
        elif stay is not None and kinds.kind.line and kinds.rests and kinds.kind.budget > _LONG_LINE * SQUARE:
            if had_floor > 1:
                self._add_blocks(key, kinds, stay)
            stay = np.zeros_like(stay)
        found = self.placings.ends(
            kinds,
            key.placing,
            key.position,
            from_nowhere(),
            stay,
            key.passed,
            floor=floor,
            arrives=key.block == NONE,
            rough=rough,
            spare=spare,
        )
        ends = _undominated(found)
        arrives = found.arrives[ends["position"]] & (ends["waypoints"] == waypoints)
        most = ends["odds"] * np.where(arrives, 1, self.bounds[ends["position"]])
        if len(new := np.flatnonzero((most <= had_floor * (1 + 1e-6)) | found.had_outlook)):
            self._add_options(found, ends.take(new), arrives[new], left)

    def _add_blocks(self, key: Key, kinds: Kinds, stay: NDArray[np.float64]) -> None:
        """A fast runner has thousands of lines. Those to each block of squares wait in a node until they matter."""
        way, ends = self.nearness.way(key.placing, len(self.placings.waypoints)), np.flatnonzero(stay)
        steps = self.placings.steps_between(key.position, ends)
        ends, steps = ends[steps * SQUARE <= kinds.kind.budget], steps[steps * SQUARE <= kinds.kind.budget]
        blocks, which = np.unique(self._blocks[ends], return_inverse=True)
        nodes = [self._node(key._replace(kinds=(kinds,), block=block)) for block in blocks.tolist()]
        options, links, exits = self.options.add(len(nodes)), self.links.add(len(nodes)), self.exits.add(len(nodes))
        for name, more in zip(_NEARNESS, (kinds.kind.rounds, steps * SQUARE, 0.5), strict=True):
            least = np.full(len(nodes), np.inf)
            np.minimum.at(least, which, getattr(way, name)[ends] + more)
            exits[name] = self.nodes.rows[name][nodes] = least
        options["first"], options["trail"] = np.arange(self.links.count - len(nodes), self.links.count), NONE
        options["last"] = options["first"] + 1
        links["chance"], links["exit"] = 1, np.arange(self.exits.count - len(nodes), self.exits.count)
        exits["node"], exits["leaves"], exits["position"], exits["group"] = nodes, 1, NONE, NONE

    def _add_options(self, found: Ends, ends: Records, arrives: NDArray[np.bool_], left: int) -> None:
        # Each option's links are its end, then its setbacks.
        links = np.zeros(len(ends), found.setbacks.dtype)
        for name in ("dodged", "triggered", "position", "guard", "waypoints"):
            links[name] = ends[name]
        links["chance"], links["stop"] = ends["plain"], np.where(arrives, ARRIVED, NONE)
        owners, parts = zip((np.arange(len(ends)), links), *_setbacks(found, ends), strict=True)
        owner = np.concatenate(owners)
        links = np.concatenate([part.view(np.uint8) for part in parts]).view(links.dtype)
        links = links.take(np.argsort(owner, kind="stable"))
        options, counts = self.options.add(len(ends)), np.bincount(owner)
        options["length"], options["tie_break"], options["trail"] = ends["length"], ends["tie_break"], ends["trail"]
        options["rounds"], options["last"] = found.kinds.kind.rounds, self.links.count + counts.cumsum()
        options["first"] = options["last"] - counts
        added = self.links.add(len(links))
        added["chance"], added["dodged"], added["exit"] = (
            links["chance"],
            links["dodged"],
            self._exits(found, links, left),
        )
        self.placings.other_work += _WORK_OF_ENDS + _WORK_OF_A_LINK * len(links)

    def _exits(self, found: Ends, links: Records, left: int) -> NDArray[np.int32]:
        """A link's `stop` is the number of its setback's `Stop`, or else ARRIVED or NONE."""
        numbers, waiting = np.empty(len(links), np.int32), np.ones(len(links), np.bool_)
        columns = [links[name] for name in ("triggered", "guard", "waypoints", "stop", "reacted", "left")]
        while waiting.any():
            triggered, guard, passed, stop, reacted, squares = traits = [
                int(column[waiting.argmax()]) for column in columns
            ]
            alike = np.logical_and.reduce([column == trait for column, trait in zip(columns, traits, strict=True)])
            placing = self.placings.after(found.placing, found.sleepers, triggered)
            key = Key(placing, found.kinds.kind.stance, left, passed, guard=guard)
            if stop == ARRIVED:
                key = key._replace(turns_left=0, arrives=True)
            elif stop != NONE:
                setback = self.search.tables.stops.values[stop]
                if partway := found.kinds.partway:
                    key = key._replace(stance=partway.stance)
                if stance := setback.after(key.stance, squares):
                    guard = self.search.tables.guard(self.encounter.rules.guard(stance))
                    key = key._replace(stance=stance, guard=guard)
                if setback.is_mid_turn:
                    key = key._replace(placing=self.placings.reacting(placing, reacted))
                if not setback.ends_turn:
                    key = key._replace(turns_left=_left(left + 1), guard=NONE)
            numbers[alike] = self._exits_at(key, links["position"][alike])
            waiting &= ~alike
            self.placings.other_work += 40
        return numbers

    def _exits_at(self, key: Key, positions: NDArray[np.int32]) -> NDArray[np.int32]:
        if (group := self._groups(key)) == len(self._exit_at):
            self._exit_at.append({})
        known, distinct = self._exit_at[group], np.flatnonzero(np.bincount(positions))
        if new := [position for position in distinct.tolist() if position not in known]:
            known.update(zip(new, range(self.exits.count, self.exits.count + len(new)), strict=True))
            exits = self.exits.add(len(new))
            exits["position"], exits["group"], exits["leaves"], exits["leaves_without_dodge"] = new, group, 1, 1
            if key.arrives:
                exits["node"], exits["afterwards"] = ARRIVED, -1 * self.minds_afterwards
            else:
                way, at = self.nearness.way(key.placing, key.passed), exits["position"]
                exits["to_go"], exits["distance"], exits["away"] = way.to_go[at], way.distance[at], way.away[at]
                exits["node"], exits["bound"] = (
                    UNREPLIED,
                    (1 if key.stance.is_mid_turn else self.bounds[at]) * (exits["to_go"] <= key.turns_left),
                )
        return np.array([known[position] for position in distinct.tolist()], np.int32)[distinct.searchsorted(positions)]


def _left(turns: int) -> int:
    """With no limit, positions are the same whatever the turn."""
    return NO_LIMIT if turns > NO_LIMIT // 2 else turns


def _setbacks(found: Ends, ends: Records) -> Iterator[tuple[NDArray[np.intp], Records]]:
    """The last setback of each end that has one, then the one before that, and so on, each with the end's index."""
    owner = np.flatnonzero(ends["setback"] != NONE)
    chain = ends["setback"][owner]
    while len(owner):
        setbacks = found.setbacks.take(chain)
        yield owner, setbacks
        has_more = setbacks["parent"] != NONE
        owner, chain = owner[has_more], setbacks["parent"][has_more]


def _undominated(found: Ends) -> Records:
    """Where the kernel could not compare ends, drop each that another with the same exit beats."""
    ends = found.ends
    if len(ends) < 2 or not (
        ends["triggered"].any()
        or found.sleepers
        or ends["guard"].any()
        or ends["dodged"].any()
        or ends["waypoints"].any()
    ):
        return ends
    traits = [ends[name] for name in ("position", "guard", "triggered", "waypoints", "dodged")]
    order = np.lexsort((ends["tie_break"], ends["length"], -np.round(ends["plain"], 13), *traits))
    is_best = np.concatenate(([True], np.logical_or.reduce([np.diff(trait[order]) != 0 for trait in traits])))
    to_beat = ends["plain"][order[is_best]][is_best.cumsum() - 1]
    kept: Records = ends.take(order[is_best | (ends["odds"][order] > to_beat * (1 + TOLERANCE))])
    return kept
