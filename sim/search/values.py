"""What each position of a graph is worth, and which to look at next. Compiled, since it runs after every few.

A node is a position at the start of the mover's turn, and an option a turn that it can declare. An option's links are
the ways that it can end unhurt, the first being that all goes well. Each leads to an exit: a square, before the foes'
reply. What has not been looked at is worth nothing to `lower`, and as much as it can be to `upper`. So a node need not
have all its options: those that it lacks are worth no more than its `floor`.

Nodes that differ only in the mover's square can be searched as a *pool*. Each then gets only the options that no other
does better, so those that it lacks are also worth no more than the pool, a node that has all their options.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiled import compiled, inlined
from sim.play.threats import Record, Records
from sim.search.kernel.records import NONE, record

UNREPLIED, ARRIVED = -1, -2  # as an exit's node
SAME = 1e-11  # values that differ by less than this share are equal
_NO_NODE = -3
_SETTLED = 2e-15
_NEVER = 1 << 40

# A line is what follows if all goes well: its turns, the chance of being hit after it, its length, and its plainness.
NODE = record(
    floats="lower upper bound floor need reach afterwards priority away work",
    longs="length turns tie_break far late distance",
    ints="first last choice pool to_go",
    flags="waits given_up is_rough",
)
OPTION = record(longs="length", ints="first last tie_break trail rounds node", flags="dead")
LINK = record(floats="chance dodged", ints="exit")
# `to_go` is the fewest turns and `distance` the least movement to the goal. `away` is that in turns, unrounded.
EXIT = record(
    floats="leaves leaves_without_dodge bound afterwards priority away",
    longs="distance",
    ints="node position group to_go next best",  # the last two are for `links`
)


NEW_NODE = np.zeros(1, NODE)  # with no options yet, so its floor is above any value
NEW_NODE[["first", "last", "choice", "pool"]], NEW_NODE["floor"] = NONE, 2


class Graph(NamedTuple):
    nodes: Records
    options: Records
    links: Records
    exits: Records
    work: NDArray[np.int64]  # one number: links read


@inlined
def _weight(link: Record, exit_: Record) -> float:
    return link.chance * ((1 - link.dodged) * exit_.leaves + link.dodged * exit_.leaves_without_dodge)  # type: ignore[no-any-return]


@inlined
def _worth(graph: Graph, exit_: Record, upper: bool) -> float:
    if exit_.node < 0:
        return 1.0 if exit_.node == ARRIVED else exit_.bound * upper
    return graph.nodes[exit_.node].upper if upper else graph.nodes[exit_.node].lower  # type: ignore[no-any-return]


@inlined
def _value(graph: Graph, option: Record, upper: bool, own: int) -> float:
    """What an option is worth. If it can lead back to node `own`, it is taken to be declared again."""
    value = again = 0.0
    for index in range(option.first, option.last):
        link = graph.links[index]
        exit_ = graph.exits[link.exit]
        if exit_.node == own:
            again += _weight(link, exit_)
        else:
            value += _weight(link, exit_) * _worth(graph, exit_, upper)
    graph.work[0] += option.last - option.first
    return value / (1 - again) if value else 0.0


@compiled
def settle(graph: Graph, most_sweeps: int) -> bool:
    """Work out `lower` and `upper`; false if they were still changing.

    Both rise from below. From above, a mover that can wait in safety would keep whatever hope it began with.
    """
    for upper in (False, True):
        for node in graph.nodes[: len(graph.nodes) * upper]:
            node.upper = max(node.lower, min(node.floor, node.bound) * (node.pool == NONE))
        changed, sweeps = True, 0
        while changed and sweeps < most_sweeps:
            changed, sweeps = False, sweeps + 1
            for number in range(len(graph.nodes) - 1, -1, -1):
                node = graph.nodes[number]
                best = before = node.upper if upper else node.lower
                if upper and node.pool != NONE:
                    best = max(best, min(node.floor, graph.nodes[node.pool].upper))
                for index in range(node.first, node.last if best < node.bound else NONE):
                    if not graph.options[index].dead:
                        best = max(best, _value(graph, graph.options[index], upper, number))
                changed |= best > before * (1 + _SETTLED) and before < node.bound
                if upper:
                    node.upper = max(min(best, node.bound), node.lower)
                else:
                    node.lower = best
    return not changed


@compiled
def choose(graph: Graph) -> None:
    """Give each node the `choice` with the best line, of those that are worth its `lower`. So it always gets nearer."""
    for node in graph.nodes:
        node.choice, node.turns = NONE, _NEVER
    changed = True
    while changed:
        changed = False
        for number in range(len(graph.nodes) - 1, -1, -1):
            node = graph.nodes[number]
            for index in range(node.first, node.last if node.lower > 0 else NONE):
                option = graph.options[index]
                exit_ = graph.exits[graph.links[option.first].exit]
                if option.dead or exit_.node == UNREPLIED:
                    continue
                line = (np.int64(option.rounds), max(exit_.afterwards, 0.0), option.length, np.int64(option.tie_break))
                if exit_.node != ARRIVED:
                    on = graph.nodes[exit_.node]
                    line = (line[0] + on.turns, on.afterwards, line[2] + on.length, line[3] + on.tie_break)
                is_better = line[0] < _NEVER and line < (node.turns, node.afterwards, node.length, node.tie_break)
                if is_better and _value(graph, option, False, _NO_NODE) >= node.lower * (1 - SAME):
                    node.turns, node.afterwards, node.length, node.tie_break = line
                    node.choice, changed = index, True


@inlined
def _hurry(best: Record, turns: int, afterwards: float, far: int, to_go: int) -> float:
    """The soonest lines come first, and of those the shortest. 0 for one that cannot improve on the best."""
    if (turns, afterwards, far + to_go) >= (best.turns, best.afterwards, best.length):
        return 0.0
    return 1 / (turns + (far + 1.001 * to_go) / (best.length + 1) / 8 + 1)  # type: ignore[no-any-return]


@inlined
def _pass_on(node: Record, need: float, worth: float, reach: float, late: int, far: int, ties: bool) -> bool:
    """Let a node know what is asked of it. False if it knew that already."""
    is_news = (need < node.need - SAME * worth) | (reach > node.reach * 1.001)
    if is_news or (ties and (late < node.late or far < node.far)):
        node.need, node.reach, node.waits = min(node.need, need), max(node.reach, reach), True
        node.late, node.far = min(node.late, late), min(node.far, far)
        return True
    return False


@compiled
def frontier(graph: Graph, root: int, ties: bool) -> None:
    """Give a `priority` to each node and exit that the proof of the root's value needs, or with `ties` of its line.

    A node's `need` is the value under which it makes no difference, and `reach` the most that it can count for.
    """
    for exit_ in graph.exits:
        exit_.priority = 0
    for node in graph.nodes:
        node.need, node.reach, node.late, node.far, node.waits, node.priority = 2.0, 0.0, _NEVER, _NEVER, False, 0.0
    best = graph.nodes[root]
    best.need, best.reach, best.late, best.far, best.waits = 0.0, 1.0, 0, 0, True
    margin, hurry, changed = 1 - SAME if ties else 1 + SAME, 0.0, True
    while changed:
        changed = False
        for node in graph.nodes:
            if not node.waits:
                continue
            node.waits, need = False, max(node.need, node.lower)
            lacking = min(node.floor, node.bound)
            turns, afterwards, length = np.int64(node.to_go), 0.0, node.distance  # that its line has at least
            if node.pool != NONE and min(lacking, graph.nodes[node.pool].upper) > need * margin:
                # It waits until its pool is known to do well enough to matter.
                pool = graph.nodes[node.pool]
                changed |= _pass_on(pool, need, pool.upper, node.reach, node.late, node.far, ties)
                lacking = min(lacking, pool.upper if pool.given_up else pool.lower)
                if pool.lower <= need * (1 + SAME) and not pool.given_up:
                    turns, afterwards, length = pool.turns, pool.afterwards, pool.length
            elif node.pool != NONE:
                lacking = 0.0
            if lacking > need * margin and not node.given_up:
                if ties:
                    node.priority = _hurry(best, node.late + turns, afterwards, node.far, length)
                elif node.reach * (lacking - need) > best.lower * SAME / 10:
                    node.priority = node.reach * (lacking - need)
            for index in range(node.first, node.last):
                option = graph.options[index]
                if option.dead:
                    continue
                value = _value(graph, option, True, _NO_NODE)
                option.dead = value < graph.nodes[option.node].lower * (1 - 1000 * SAME)
                gain = node.reach * (min(value, node.upper) - need)
                if min(value, node.upper) <= need * margin or not (ties or gain > best.lower * SAME / 10):
                    continue
                for place in range(option.first, option.last):
                    link = graph.links[place]
                    exit_ = graph.exits[link.exit]
                    weight, worth = _weight(link, exit_), _worth(graph, exit_, True)
                    late, far, least = node.late + option.rounds, node.far + option.length, need
                    if not ties:
                        priority = min(gain, node.reach * weight * (worth - _worth(graph, exit_, False)))
                    elif place == option.first:
                        priority = hurry = _hurry(best, late + exit_.to_go, 0.0, far, exit_.distance)
                    else:  # a line is only as good as the best once its setbacks are known to be
                        priority = hurry * (weight * (worth - _worth(graph, exit_, False)) > need * SAME)
                        late, far, least = 0, 0, need * margin
                    if not (priority > 0 and weight > 0) or exit_.node == ARRIVED:
                        continue
                    if exit_.node == UNREPLIED:
                        exit_.priority = max(exit_.priority, priority)
                        continue
                    on, its_need = graph.nodes[exit_.node], max((least - value) / weight + worth, 0.0)
                    changed |= _pass_on(on, its_need, worth, node.reach * weight, late, far, ties)
