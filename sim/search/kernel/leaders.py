"""The cut between modes: a label that can begin a new action can do all that one in the middle of such an action can.

A square's *leader* is the label with the most left, of those taken from the queue there with nothing to remember. There
is one for each count of diagonals. A game with one action a turn gains nothing by this cut, and goes without it.
"""

from sim.compiled import inlined
from sim.model.movement import HALF, SQUARE
from sim.model.rules import UNLIMITED
from sim.play.threats import Record
from sim.search.kernel.labels import is_as_good
from sim.search.kernel.records import NONE, STAMP, Job, Scene, Space, Tables

ALL, THIS_ACTION, NOTHING = range(3)  # what is still worth doing, of all that a label could


@inlined
def is_plain(scene: Scene, job: Job, label: Record) -> bool:
    """Whether its mode and movement are all that the rest of its turn depends on."""
    remembers = label.size | label.rolled | label.covered | label.triggered | len(job.waypoints) | len(job.strikes)
    return bool((remembers == 0) & (label.target == NONE) & scene.stops[label.position])


@inlined
def _count(left: int) -> int:
    """Whether half a square is owed for a diagonal."""
    return left // HALF & 1


@inlined
def lead(tables: Tables, space: Space, label: Record) -> None:
    """Make a plain label the leader, if it has more left."""
    known, count = space.prospects[label.position], _count(label.left)
    if label.dodged or label.plain < label.odds or label.needs_recheck or not tables.modes[label.mode].leads:
        return
    spare = label.reserve - known.reserve[count]
    if known.led[count] != space.counts[STAMP] or spare > 0 or (spare == 0 and label.left > known.left[count]):
        known.led[count], known.mode[count], known.odds[count] = space.counts[STAMP], label.mode, label.plain
        known.length[count], known.tie_break[count] = label.length, label.tie_break
        known.reserve[count], known.left[count] = label.reserve, label.left


@inlined
def _left_by(tables: Tables, mode: int, reserve: int, label: Record) -> int:
    """What is worth doing, beside a label that is as good and has this mode and reserve."""
    its, spare = tables.modes[label.mode], reserve - label.reserve
    if (its.begins == NONE) | (its.begins != tables.modes[mode].begins) | (spare < 0):
        return ALL
    return NOTHING if (spare >= its.worth) | (label.left - label.reserve < SQUARE) else THIS_ACTION


@inlined
def worth_doing(tables: Tables, space: Space, job: Job, label: Record, may_end: bool) -> int:
    """For a plain label. If it `may_end` the turn, a leader has to be able to as well, or to be an earlier rest."""
    known, seed, own = space.prospects[label.position], job.seeds[0], _count(label.left)
    any_count = (label.reserve == 0) & (not tables.modes[label.mode].watches_cost) & (tables.lasts > UNLIMITED)
    found = ALL
    for count in range(2):
        if (known.led[count] != space.counts[STAMP]) | ((count != own) & (not any_count)):
            continue
        mode, reserve = known.mode[count], known.reserve[count]
        can_stand_in = tables.modes[mode].can_end | seed.from_every_rest | (not may_end)
        if can_stand_in and is_as_good(
            known.odds[count], known.length[count], known.tie_break[count], label.odds, label
        ):
            if (mode == label.mode) & (reserve == label.reserve) & (known.left[count] >= label.left):
                return NOTHING
            found = max(found, _left_by(tables, mode, reserve, label))
    # The turn that began here from an earlier rest is a leader too, though it may be in another job.
    if seed.from_every_rest & (label.reserve < seed.reserve) & ((_count(seed.left) == own) | any_count):
        rest = job.rests[label.position]
        length = rest.length if rest.turn + 1 == job.turn else 0  # sooner counts for more than shorter
        if rest.turn < job.turn and is_as_good(rest.odds, length, rest.tie_break, label.odds, label):
            found = max(found, _left_by(tables, seed.mode, seed.reserve, label))
    return found
