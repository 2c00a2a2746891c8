"""The cut against answers: drop a label once every square that it can reach has one as good.

A label's *hope* is its odds before the roll that it holds. It reaches no square with better odds than its hope times
that square's toll, and its route only grows longer, so such a label cannot win anywhere. Labels leave the queue in
order of hope and length, so a square that is closed to one is closed to all later ones: what was learnt stays true.
"""

from sim.compiled import inlined
from sim.play.threats import Record
from sim.search.kernel.records import FARTHEST_PROSPECT, STAMP, TOLERANCE, Job, Scene, Space, Tables

# A label that holds a roll has this much less hope, and tolls are this much lighter to make up for it. It then waits
# until its equals that hold none have closed the squares without a toll, where it could never have beaten them.
HOLDING = 1 + 1e-10
_UNREACHABLE = 1 << 20


@inlined
def _could_beat(answer: Record, odds: float, length: int, turn: int) -> bool:
    is_neater = (answer.turn > turn) | ((answer.turn == turn) & (length <= answer.length))
    return bool((odds > answer.odds * (1 + TOLERANCE)) | ((odds >= answer.odds * (1 - TOLERANCE)) & is_neater))


@inlined
def could_improve(job: Job, position: int, odds: float, length: int) -> bool:
    arrives = job.wanted[position] & _could_beat(job.arrivals[position], odds, length, job.turn)
    resting = odds * job.stay[position]
    beats_floor = resting >= job.floor[0] * (1 + 3 * TOLERANCE)  # an arrival as good would be sooner
    return bool(arrives | (beats_floor & _could_beat(job.rests[position], resting, length, job.turn)))


@inlined
def is_open(job: Job, position: int, hope: float, length: int) -> bool:
    """Whether a label of this hope and length might yet improve on the answers at `position`."""
    return could_improve(job, position, hope * min(job.tolls[position] * HOLDING, 1.0), length)


@inlined
def is_hopeless(space: Space, position: int, halves_left: int) -> bool:
    """The quick half of `has_prospects`: true only where that has already been proven false."""
    known = space.prospects[position]
    return bool((halves_left < 0) | ((known.stamp == space.counts[STAMP]) & (known.at_least > halves_left)))


@inlined
def has_prospects(
    tables: Tables, scene: Scene, space: Space, job: Job, start: int, halves_left: int, hope: float, length: int
) -> bool:
    """Look, depth first, for an open square in reach. Each square remembers the last one found, as its witness."""
    if halves_left > FARTHEST_PROSPECT:
        return True
    depth, position, left = 0, start, halves_left
    while True:
        known = space.prospects[position]
        if known.stamp != space.counts[STAMP]:
            known.stamp, known.at_least, known.witness, known.at_most = space.counts[STAMP], 0, position, 0
        if known.at_least <= left:
            if known.at_most > left or not is_open(job, known.witness, hope, length):
                known.witness, known.at_most = position, 0
            if is_open(job, known.witness, hope, length):
                for above in range(depth):
                    frame = space.frames[above]
                    learnt = space.prospects[frame.position]
                    learnt.witness, learnt.at_most = known.witness, frame.left - left + known.at_most
                return True
            frame = space.frames[depth]
            frame.position, frame.left, frame.direction, frame.nearest = position, left, 0, _UNREACHABLE
            depth += 1
        # Find the next neighbour that is not yet proven hopeless, closing each square that has none.
        while True:
            if depth == 0:
                return False
            frame = space.frames[depth - 1]
            if frame.direction == len(tables.offsets):
                space.prospects[frame.position].at_least = frame.nearest
                depth -= 1
                continue
            cost = scene.halves[frame.position, frame.direction]
            if cost:
                position, left = frame.position + tables.offsets[frame.direction], frame.left - cost
                if not is_hopeless(space, position, left):
                    break
                beyond = space.prospects[position]
                frame.nearest = min(frame.nearest, cost + beyond.at_least * (beyond.stamp == space.counts[STAMP]))
            frame.direction += 1
