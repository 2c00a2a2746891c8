"""Keeping the best way to end a turn on each square."""

from sim.compiled import inlined
from sim.engine.kernel.dominance import bucket_of
from sim.engine.kernel.records import FILED, LABELS, NONE, QUEUED, SOWN, TOLERANCE, TRAILED, WORDS, Job, Record, Space


@inlined
def offer(answer: Record, odds: float, length: int, fuss: int, turn: int, label: int) -> None:
    """Take higher odds; among equals the earlier turn, then the shorter route, then the plainer."""
    is_neater = (length < answer.length) | ((length == answer.length) & (fuss < answer.fuss))
    is_level = (odds >= answer.odds * (1 - TOLERANCE)) & (answer.turn == turn)
    if (odds > answer.odds * (1 + TOLERANCE)) | (is_level & is_neater):
        answer.odds, answer.length, answer.fuss, answer.turn, answer.label = odds, length, fuss, turn, label


@inlined
def _lay_trail(space: Space, job: Job, number: int) -> None:
    """Copy a label's steps to the trail, back to one that is there already."""
    label = space.labels[number]
    while label.trail == NONE:
        label.trail = space.counts[TRAILED]
        space.counts[TRAILED] += 1
        entry = space.trail[label.trail]
        entry.node = label.node
        if label.parent < 0:
            entry.code, entry.parent = -1 - job.wave, job.seeds[-1 - label.parent].trail
        else:
            entry.code = label.option
            label = space.labels[label.parent]
            entry.parent = space.counts[TRAILED] if label.trail == NONE else label.trail


@inlined
def harvest(space: Space, job: Job) -> None:
    """Save the routes of this wave's answers, and empty the space for the next."""
    for number in range(space.counts[LABELS]):
        label = space.labels[number]
        space.buckets[bucket_of(space, label)] = NONE
        arrival, rest = job.arrivals[label.node], job.rests[label.node]
        if (arrival.label == number) | (rest.label == number):
            _lay_trail(space, job, number)
            if arrival.label == number:
                arrival.trail, arrival.label = label.trail, NONE
            if rest.label == number:
                rest.trail, rest.label = label.trail, NONE
    space.counts[SOWN] = space.counts[LABELS] = space.counts[FILED] = space.counts[WORDS] = space.counts[QUEUED] = 0
