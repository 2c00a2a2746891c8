"""From the ends of a turn to a node's options, links and exits. Compiled, since a search does this for every node.

Exits that differ only in their square are a *group*. Which group a link leads to is for the rules to say, so the work
is in two parts: list what tells the links apart, and once each of those has its group, add them to the graph.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.compiled import compiled, inlined
from sim.play.threats import Record, Records
from sim.search.kernel.labels import is_as_good, odds_to_beat
from sim.search.kernel.records import NONE, TOLERANCE, record
from sim.search.values import ARRIVED, UNREPLIED, Graph

BUCKETS = 1 << 16
# `stop` is the number of a setback's `Stop`, or else ARRIVED or NONE.
TRAITS = record(longs="triggered reacted guard waypoints stop left")
GROUP = record(ints="number passed turns_left", flags="arrives is_mid_turn")


class Endings(NamedTuple):
    starts: NDArray[np.int64]  # rows of a position and its node
    ends: Records
    setbacks: Records
    trail: Records
    arrives: Mask  # by position, once all the waypoints are passed
    waypoints: int
    sorts: NDArray[np.int32]  # for each end and then each setback: which of the listed traits it has
    exits: NDArray[np.int32]  # for each end


class Outline(NamedTuple):
    """What a new exit is known to be, before the foes' reply."""

    nearness: Records  # [waypoints passed, position]
    bounds: NDArray[np.float64]
    minds_afterwards: bool
    buckets: NDArray[np.int32]  # a hash table of the exits, by group and position


@inlined
def _listed(traits: Records, count: int, of: Record, stop: int, reacted: int, left: int) -> int:
    """Its place in the list. A new one is written just after the last."""
    new = traits[count]
    new.triggered, new.guard, new.waypoints = of.triggered, of.guard, of.waypoints
    new.stop, new.reacted, new.left = stop, reacted, left
    for place in range(count):
        old = traits[place]
        same = (old.triggered == new.triggered) & (old.guard == new.guard) & (old.waypoints == new.waypoints)
        if same & (old.stop == stop) & (old.reacted == reacted) & (old.left == left):
            return place
    return count


@compiled
def list_traits(found: Endings, traits: Records) -> tuple[int, int]:
    """Fill in `sorts`. Gives the number of different traits, and of links."""
    count, links = 0, len(found.ends)
    for index in range(len(found.ends)):
        end = found.ends[index]
        stop = ARRIVED if found.arrives[end.position] and end.waypoints == found.waypoints else NONE
        found.sorts[index] = _listed(traits, count, end, stop, 0, 0)
        count, number = max(count, found.sorts[index] + 1), end.setback
        while number != NONE:
            setback, place = found.setbacks[number], len(found.ends) + number
            if found.sorts[place] == NONE:
                found.sorts[place] = _listed(traits, count, setback, setback.stop, setback.reacted, setback.left)
            count, links, number = max(count, found.sorts[place] + 1), links + 1, setback.parent
    return count, links


@inlined
def _exit(graph: Graph, outline: Outline, count: int, group: Record, position: int) -> int:
    """The number of that exit. A new one is written after the `count` that there are."""
    bucket = (group.number * 40_503 + position) % BUCKETS
    number = outline.buckets[bucket]
    while number != NONE:
        if graph.exits[number].group == group.number and graph.exits[number].position == position:
            return number  # type: ignore[no-any-return]
        number = graph.exits[number].next
    new, near = graph.exits[count], outline.nearness[group.passed, position]
    new.position, new.group, new.leaves, new.leaves_without_dodge = position, group.number, 1, 1
    new.next, outline.buckets[bucket] = outline.buckets[bucket], count
    if group.arrives:
        new.node, new.afterwards = ARRIVED, -1 if outline.minds_afterwards else 0
    else:
        new.node, new.to_go, new.distance, new.away = UNREPLIED, near.to_go, near.distance, near.away
        new.bound = (1.0 if group.is_mid_turn else outline.bounds[position]) * (near.to_go <= group.turns_left)
    return count


@inlined
def _node_of(found: Endings, end: Record) -> int:
    step = found.trail[end.trail]
    while step.parent != NONE:
        step = found.trail[step.parent]
    for index in range(len(found.starts)):
        if found.starts[index, 0] == step.position:
            return found.starts[index, 1]  # type: ignore[no-any-return]
    return NONE


@compiled
def add_options(
    graph: Graph,
    outline: Outline,
    found: Endings,
    groups: Records,
    counts: tuple[int, int, int],
    rounds: int,
    most: float,
) -> tuple[int, int, int]:
    """Add an option for each end that can be worth no more than `most`; the node has the others already.

    The graph has to have room after the `counts` of its options, links and exits. Gives their new counts.
    """
    options, links, exits = counts
    # 1. Find the best end for each exit. The kernel cannot compare those with different guards or sleepers.
    for index in range(len(found.ends)):
        end = found.ends[index]
        found.exits[index] = _exit(graph, outline, exits, groups[found.sorts[index]], end.position)
        exits, exit_ = max(exits, found.exits[index] + 1), graph.exits[found.exits[index]]
        is_of_this_turn = exit_.best < index and found.exits[exit_.best] == found.exits[index]
        best = found.ends[exit_.best if is_of_this_turn else index]
        if not (is_of_this_turn and is_as_good(best.plain, best.length, best.tie_break, end.plain, end)):
            exit_.best = index
    # 2. Each of the rest is an option only if, with its setbacks, it might be worth more.
    for index in range(len(found.ends)):
        end = found.ends[index]
        exit_ = graph.exits[found.exits[index]]
        best = found.ends[exit_.best]
        is_beaten = exit_.best != index and best.dodged <= end.dodged
        is_beaten = is_beaten and odds_to_beat(found.setbacks, best, end) <= best.plain * (1 + TOLERANCE)
        if is_beaten or end.odds * (1 if exit_.node == ARRIVED else outline.bounds[end.position]) > most:
            continue
        option, link, number = graph.options[options], graph.links[links], end.setback
        option.length, option.tie_break, option.trail, option.rounds = end.length, end.tie_break, end.trail, rounds
        option.node = _node_of(found, end)
        link.chance, link.dodged, link.exit = end.plain, end.dodged, found.exits[index]
        option.first, options, links = links, options + 1, links + 1
        while number != NONE:
            setback, link = found.setbacks[number], graph.links[links]
            link.exit = _exit(graph, outline, exits, groups[found.sorts[len(found.ends) + number]], setback.position)
            link.chance, link.dodged = setback.chance, setback.dodged
            links, exits, number = links + 1, max(exits, link.exit + 1), setback.parent
        option.last = links
    return options, links, exits
