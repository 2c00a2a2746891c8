"""The search over positions: the best that can be done from each, with the foes answering every turn.

It grows a graph from the start, looking next wherever the most could still be gained, until the most that is still
possible is no more than what has been found. With setbacks kept, a node's value is that of the best strategy. Without,
it is that of the best fixed route.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.distances import UNREACHABLE, distances_to
from sim.model.movement import HALF
from sim.model.route import Route, Turn
from sim.model.state import Stance, State
from sim.play.encounter import NO_LIMIT
from sim.play.start import Start
from sim.play.threats import POSITION, SIDE, Records
from sim.search import values
from sim.search.kernel.records import NONE, TOLERANCE
from sim.search.positions import Ends, Placings
from sim.search.tables import Numbering
from sim.search.turns import Kinds, TurnSearch, from_nowhere
from sim.search.values import ARRIVED, SAME, UNREPLIED, Graph

_PULL_AT_FIRST, _PULL_LATER = 0.5, 0.9  # what each turn still to go leaves of an exit's priority
_MOST_SWEEPS = 400
_WORK_OF_A_LINK, _WORK_OF_A_NODE, _WORK_OF_A_ROUND = 0.01, 200, 150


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


class Solved(NamedTuple):
    value: float
    upper_bound: float | None  # unless it is proven
    route: Route | None
    turns: int


class Strategies:
    """`bounds` is the most that a position can be worth. With `minds_afterwards`, ties go to the safer end."""

    def __init__(
        self,
        search: TurnSearch,
        bounds: NDArray[np.float64] | None,
        waypoints: Sequence[int] = (),
        minds_afterwards: bool = False,
    ) -> None:
        self.search, self.encounter, self.placings = search, search.encounter, Placings(search, waypoints)
        self.bounds, self.minds_afterwards = np.ones(search.size) if bounds is None else bounds, minds_afterwards
        self.nodes, self.options, self.links, self.exits = map(
            Rows, (values.NODE, values.OPTION, values.LINK, values.EXIT)
        )
        self._keys: Numbering[Hashable] = Numbering()  # of the nodes
        self._groups: Numbering[Key] = Numbering()
        self._exit_at: list[dict[int, int]] = []  # by group and position
        self._distances: dict[Hashable, NDArray[np.int32]] = {}
        self._links_read = np.zeros(1, np.int64)
        self._pull = _PULL_AT_FIRST
        self.expanded = 0

    @property
    def work(self) -> float:
        return self.placings.work + _WORK_OF_A_LINK * float(self._links_read[0])

    @property
    def graph(self) -> Graph:
        return Graph(self.nodes.rows, self.options.rows, self.links.rows, self.exits.rows, self._links_read)

    def node(self, state: State, turns_left: int, passed: int = 0) -> int:
        position = self.encounter.board.number(state.mover.square)
        self.search.kinds(state.mover.stance, waits=True)
        return self._node(Key(self.placings.of(state), state.mover.stance, _left(turns_left), passed, position))

    def root(self, starts: Sequence[Start], limit: int) -> int:
        """The node of a start, or of the readings of a turn that has begun."""
        first = starts[0]
        if first.begun is None:
            return self.node(first.state, limit - first.turns)
        known = len(self._keys)
        number = self._node(Key(NONE, first.state.mover.stance, limit, id(first)))
        if number >= known:
            moves = [start.move() for start in starts]
            turns = [(self.search.rest_of(start, move), move) for start, move in zip(starts, moves, strict=True)]
            self.search.kinds(moves[0].kind.stance, waits=True)
            self._open(number)
            for kinds, move in turns:
                if move.turn <= limit:
                    position = self.encounter.board.number(move.square)
                    self._add_turns(kinds, self.placings.of(move.state), position, _left(limit - move.turn + 1), 0)
            self.nodes.rows["last"][number] = self.options.count
        return number

    def follow(self, root: int, route: Route) -> None:
        """Look along a route that is known to be good, so that the search starts from its value."""
        position, node = self._keys.values[root].position, root  # type: ignore[attr-defined]
        for turn in route.turns:
            self._expand(node)
            position = self.encounter.board.number(turn.steps[-1].square) if turn.steps else position
            first, last = self.nodes.rows[["first", "last"]][node].item()
            links = self.links.rows[self.options.rows["first"][first:last]]
            links = links[self.exits.rows["position"][links["exit"]] == position]
            self._reply(links["exit"])
            exits = self.exits.rows[links["exit"]]
            if not len(exits) or (node := int(exits["node"][np.argmax(links["chance"] * exits["leaves"])])) < 0:
                return

    def solve(self, root: int, budget: float, cap: float = 1, patience: float | None = None) -> Solved:
        """Search until the root's value is proven or `budget` is spent. Nothing beats `cap`.

        Until some route is found the search goes on for `patience`.
        """
        begun = self.work
        self._expand(root)
        while True:
            settled = values.settle(self.graph, _MOST_SWEEPS)
            lower, upper = self.nodes.rows[["lower", "upper"]][root].item()
            upper = min(upper if settled else 1.0, cap)
            proven = upper <= lower * (1 + 10 * SAME)
            if proven or self.work - begun > (budget if lower or patience is None else patience):
                break
            if lower and self._pull != _PULL_LATER:
                exits = self.exits.rows
                exits["pull"] **= np.log(_PULL_LATER) / np.log(self._pull)
                self._pull = _PULL_LATER
            if not self._look_further(root, ties=False):
                proven = settled
                break
        spent = self.work
        self._choose(root)
        while proven and lower and self.work - spent < budget / 4 and self._look_further(root, ties=True):
            values.settle(self.graph, _MOST_SWEEPS)
            self._choose(root)
        if self.search.unproven:  # a single turn ran out of room
            upper, proven = cap, lower >= cap * (1 - 10 * SAME)
        route = self._line(root)
        return Solved(lower, None if proven else upper, route, int(self.nodes.rows["turns"][root]) if route else 0)

    def _choose(self, root: int) -> None:
        """The foes' round after an arrival is worked out only for those that are as good as any."""
        while True:
            values.choose(self.graph)
            exit_, node = NONE, root
            while node >= 0 and (choice := self.nodes.rows["choice"][node]) != NONE:
                exit_ = self.links.rows["exit"][self.options.rows["first"][choice]]
                node = self.exits.rows["node"][exit_]
            exits = self.exits.rows
            if exit_ == NONE or exits["afterwards"][exit_] >= 0:
                return
            unknown = np.flatnonzero(exits["afterwards"] < 0)
            first_time = not (exits["afterwards"] > 0).any()
            self._reply(unknown[exits["group"][unknown] == exits["group"][exit_]] if first_time else unknown)

    def _line(self, node: int) -> Route | None:
        turns: list[Turn] = []
        while node >= 0:
            if (choice := self.nodes.rows["choice"][node]) == NONE:
                return None
            option = self.options.rows[choice]
            turns += self.search.route(int(option["trail"])).turns
            node = self.exits.rows["node"][self.links.rows["exit"][option["first"]]]
        return Route(tuple(turns))

    def _look_further(self, root: int, ties: bool) -> bool:
        values.frontier(self.graph, root, ties)
        self.placings.other_work += _WORK_OF_A_ROUND + self.exits.count / 100
        priorities = self.exits.rows["priority"]
        waiting, batch = np.flatnonzero(priorities), 2 + self.expanded // 6
        waiting = waiting[np.argsort(-priorities[waiting], kind="stable")[: 8 * batch]]
        if not len(waiting):
            return False
        # A reply costs less than a turn, and one that draws an attack may settle the matter.
        exits = self.exits.rows
        was_known = exits["node"][waiting] != UNREPLIED
        self._reply(waiting[~was_known])
        priorities = priorities[waiting] * np.where(was_known, 1, exits["leaves"][waiting] == 1)
        nodes = dict.fromkeys(exits["node"][waiting[priorities > 0]].tolist())
        for node in [node for node in nodes if self.nodes.rows["first"][node] == NONE][:batch]:
            self._expand(node)
        return True

    def _node(self, key: Key) -> int:
        number = self._keys(key)
        if number == self.nodes.count:
            row = self.nodes.add(1)
            row["first"] = row["last"] = NONE
            row["bound"] = (
                1 if key.position == NONE or key.passed < len(self.placings.waypoints) else self.bounds[key.position]
            )
        return number

    def _reply(self, numbers: NDArray[Any]) -> None:
        exits, by_group = self.exits.rows, defaultdict(list)
        for number, group in zip(numbers.tolist(), exits["group"][numbers].tolist(), strict=True):
            by_group[group].append(number)
        for group, members in by_group.items():
            key, positions = self._groups.values[group], exits["position"][members].tolist()
            replies = (
                [(key.placing, 1.0, 1.0)] * len(members)
                if key.guard == NONE
                else self.placings.replies(key.placing, key.guard, positions)
            )
            placings, leaves, without_dodge = zip(*replies, strict=True)
            if key.arrives:
                exits["afterwards"][members] = np.round(np.subtract(1, leaves), 11)
                continue
            exits["leaves"][members], exits["leaves_without_dodge"][members] = leaves, without_dodge
            exits["node"][members] = [
                self._node(Key(placing, key.stance, key.turns_left, key.passed, position))
                for placing, position in zip(placings, positions, strict=True)
            ]

    def _open(self, node: int) -> None:
        self.nodes.rows["first"][node] = self.options.count
        self.placings.other_work += _WORK_OF_A_NODE
        self.expanded += 1

    def _expand(self, node: int) -> None:
        if self.nodes.rows["first"][node] != NONE:
            return
        key: Key = self._keys.values[node]  # type: ignore[assignment]
        self._open(node)
        for kinds in self.search.kinds(key.stance, waits=True):
            if kinds.kind.rounds <= key.turns_left:
                self._add_turns(kinds, key.placing, key.position, key.turns_left, key.passed)
        self.nodes.rows["last"][node] = self.options.count

    def _add_turns(self, kinds: Kinds, placing: int, position: int, turns_left: int, passed: int) -> None:
        left = _left(turns_left - kinds.kind.rounds)
        stay = None
        if left:
            # Nearness to the goal is measured from the last waypoint that this turn could reach.
            stay = self._distance(placing, len(self.placings.waypoints)) <= min(left * self._stride, UNREACHABLE - 1)
        found = self.placings.ends(kinds, placing, position, from_nowhere(), stay, passed)
        ends = _undominated(found)
        if not len(ends):
            return
        arrives = found.arrives[ends["position"]] & (ends["waypoints"] == len(self.placings.waypoints))
        options = self.options.add(len(ends))
        options["length"], options["tie_break"], options["trail"] = ends["length"], ends["tie_break"], ends["trail"]
        options["rounds"] = kinds.kind.rounds
        # Each option's links are its end, then its setbacks.
        owners, chances, dodged = [np.arange(len(ends))], [ends["plain"]], [ends["dodged"]]
        exits = [self._exits(found, ends, left, np.where(arrives, ARRIVED, NONE))]
        owner = np.flatnonzero(ends["setback"] != NONE)
        chain = ends["setback"][owner]
        while len(owner):
            setbacks = found.setbacks.take(chain)
            owners.append(owner)
            chances.append(setbacks["chance"])
            dodged.append(setbacks["dodged"])
            exits.append(self._exits(found, setbacks, left, setbacks["stop"]))
            owner, chain = owner[setbacks["parent"] != NONE], setbacks["parent"][setbacks["parent"] != NONE]
        every = np.concatenate(owners)
        order, counts = np.argsort(every, kind="stable"), np.bincount(every)
        options["last"] = self.links.count + counts.cumsum()
        options["first"] = options["last"] - counts
        links = self.links.add(len(order))
        for name, parts in (("chance", chances), ("dodged", dodged), ("exit", exits)):
            links[name] = np.concatenate(parts)[order]

    def _exits(self, found: Ends, rows: Records, left: int, stops: NDArray[Any]) -> NDArray[np.int32]:
        """For ends or setbacks. `stops` has the number of each setback's `Stop`, or else ARRIVED or NONE."""
        numbers = np.empty(len(rows), np.int32)
        columns = (rows["woken"].tolist(), rows["guard"].tolist(), rows["waypoints"].tolist(), stops.tolist())
        alike = defaultdict(list)
        for index, traits in enumerate(zip(*columns, strict=True)):
            alike[traits].append(index)
        for (woken, guard, passed, stop), members in alike.items():
            key = Key(
                self.placings.woken(found.placing, found.sleepers, woken),
                found.kinds.kind.stance,
                left,
                passed,
                guard=guard,
            )
            if stop == ARRIVED:
                key = key._replace(turns_left=0, arrives=True)
            elif stop != NONE:
                _, stance, ends_turn = self.search.tables.stops.values[stop]
                if stance:
                    key = key._replace(
                        stance=stance, guard=self.search.tables.guard(self.encounter.rules.guard(stance))
                    )
                if not ends_turn:
                    key = key._replace(turns_left=_left(left + 1), guard=NONE)
            numbers[members] = self._exits_of(key, rows["position"][members].tolist())
        return numbers

    def _exits_of(self, key: Key, positions: list[int]) -> list[int]:
        if (group := self._groups(key)) == len(self._exit_at):
            self._exit_at.append({})
        known = self._exit_at[group]
        if new := [position for position in dict.fromkeys(positions) if position not in known]:
            known.update(zip(new, range(self.exits.count, self.exits.count + len(new)), strict=True))
            exits = self.exits.add(len(new))
            exits["position"], exits["group"], exits["leaves"], exits["leaves_without_dodge"] = new, group, 1, 1
            if key.arrives:
                exits["node"], exits["afterwards"] = ARRIVED, -1 * self.minds_afterwards
            else:
                halves, stride = self._distance(key.placing, key.passed)[new], self._stride
                to_go = np.maximum(-(-halves // stride), 1)
                bounds = self.bounds[new] if key.passed == len(self.placings.waypoints) else 1
                exits["node"], exits["to_go"] = UNREPLIED, to_go
                exits["bound"] = bounds * ((to_go <= key.turns_left) & (halves < UNREACHABLE))
                exits["distance"] = (
                    np.maximum(halves - to_go, 0).astype(np.int64) * HALF * (stride == self.search.tables.stride)
                )
                exits["pull"] = self._pull ** np.minimum(halves / self.search.tables.stride, 500)
        return [known[position] for position in positions]

    @property
    def _stride(self) -> int:
        """Half squares that the gap to the goal can close by in a round. A foe that is the goal may come nearer."""
        encounter = self.encounter
        if encounter.is_static or not encounter.mover.goal.foe:
            return self.search.tables.stride
        quarry = encounter.creatures[encounter.around(encounter.start).quarry]
        return self.search.tables.stride + int(max(quarry["at_most"], quarry["charging"]) // HALF * 2)

    def _distance(self, placing: int, passed: int) -> NDArray[np.int32]:
        """At least how many half squares each position is from the goal, by way of the waypoints still to pass."""
        encounter, waypoints = self.encounter, self.placings.waypoints
        board, goal, place = encounter.board, encounter.mover.goal, None
        if goal.foe:
            place = tuple(
                self.placings.around(placing)
                .places[encounter.around(encounter.start).quarry, [POSITION, SIDE]]
                .tolist()
            )
        if (key := (place, passed, self.search.tables.version)) not in self._distances:
            ends: Mask = np.zeros(board.shape, np.bool_)
            onward, halves = 0, self.search.tables.arrays.halves
            if passed < len(waypoints):
                ends.flat[waypoints[passed]], onward = True, int(self._distance(placing, passed + 1)[waypoints[passed]])
            elif place:
                (top, left), margin = board.square(place[0]), encounter.mover.reach_band[1]
                before = margin + encounter.mover.side - 1
                ends[
                    max(top - before, 0) : top + place[1] + margin, max(left - before, 0) : left + place[1] + margin
                ] = True
                if self._stride > self.search.tables.stride:  # it may cross what the mover cannot
                    halves = encounter.board.steps_past(()).reshape(-1, 8) * np.int16(2)
            else:
                ends[tuple(np.array(goal.squares).T)] = True
            distances = distances_to(ends, halves)
            self._distances[key] = np.minimum(distances.astype(np.int64) + onward, UNREACHABLE).astype(np.int32)
            self.placings.other_work += board.kinds.size / 10
        return self._distances[key]


def _left(turns: int) -> int:
    """With no limit, positions are the same whatever the turn."""
    return NO_LIMIT if turns > NO_LIMIT // 2 else turns


def _undominated(found: Ends) -> Records:
    """Where the kernel could not compare ends, drop each that another with the same exit beats."""
    ends = found.ends
    if len(ends) < 2 or not (found.sleepers or ends["guard"].any() or ends["dodged"].any() or ends["waypoints"].any()):
        return ends
    ends = ends.take(np.lexsort((ends["tie_break"], ends["length"], -np.round(ends["plain"], 13))))
    best: dict[Hashable, float] = {}
    kept = []
    columns = ends[["position", "guard", "woken", "waypoints", "dodged"]].tolist()
    for index, (traits, plain, odds) in enumerate(
        zip(columns, ends["plain"].tolist(), ends["odds"].tolist(), strict=True)
    ):
        if traits not in best or odds > best[traits] * (1 + TOLERANCE):
            best.setdefault(traits, plain)
            kept.append(index)
    return ends.take(kept)
