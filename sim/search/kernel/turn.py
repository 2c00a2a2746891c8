"""The search within one turn: from many starts, the best way to end it on each square."""

import numpy as np
from numpy.typing import NDArray

from sim.board.heap import pop
from sim.board.sight import on_line
from sim.compiled import compiled, inlined
from sim.model.movement import HALF, SQUARE
from sim.play.threats import BLOCKS, NO_ATTACK, Record, attack_in_place, occupant_of
from sim.play.variants import variant_of
from sim.search.kernel.labels import admit, bucket_of, enqueue, refile
from sim.search.kernel.leaders import ALL, NOTHING, is_plain, lead, worth_doing
from sim.search.kernel.prospects import HOLDING, could_improve, has_prospects, is_hopeless, is_open
from sim.search.kernel.records import (
    DOORWAY,
    EFFORT,
    ENDS,
    EXPANDED,
    FILED,
    LABELS,
    NONE,
    QUEUED,
    REFUSED,
    SEEDED,
    SETBACKS,
    STAMP,
    STRUCK,
    THROUGH,
    TOLERANCE,
    TRAILED,
    WORDS,
    Job,
    Scene,
    Space,
    Tables,
    get,
    put,
)
from sim.search.kernel.step import (
    flags_at,
    forget,
    has_foe_to_pass,
    level_of,
    profile_of,
    shift_of,
    take_risks,
    woken_by,
)

BEND_OF = (0, 1, 3, 3, 3, 3, 3, 2)  # by eighths of a turn clockwise; 3 is any sharper bend, or the first step
_SECOND_DIAGONAL = 4
_FAINTEST = 1e-280  # keeps a long run of bad odds from rounding to no route at all
_STAYS_PUT = 8  # as a direction


@inlined
def _hope(label: Record) -> float:
    return min(label.odds / label.held, 1.0) / (HOLDING if label.held < 1 else 1.0)


@inlined
def _paid(tables: Tables, length: int) -> int:
    return (length + tables.bias) & -tables.grain


@inlined
def _least_length(tables: Tables, label: Record) -> int:
    """The shortest that the label's route can be when the turn ends."""
    if label.target == NONE:
        return label.length  # type: ignore[no-any-return]
    here, end = tables.spots[label.position], tables.spots[label.target]
    across, down = abs(here.column - end.column), abs(here.row - end.row)
    return label.length + abs(across - down) * SQUARE + min(across, down) * tables.diagonal  # type: ignore[no-any-return]


@inlined
def _misses_target(tables: Tables, job: Job, label: Record) -> bool:
    # Many straight lines are equally good, so one that can only draw level is dropped too.
    return label.target != NONE and not is_open(
        job, label.target, _hope(label), _paid(tables, _least_length(tables, label)) + 1
    )


@inlined
def _occupant(tables: Tables, scene: Scene, origin: int, position: int) -> int:
    return occupant_of(
        scene.threats, scene.places, len(tables.profiles), tables.width, tables.mover_side, origin, position
    )


@inlined
def _keeps_line(tables: Tables, scene: Scene, label: Record, position: int) -> bool:
    origin, here = tables.spots[label.origin], tables.spots[label.position]
    there, end = tables.spots[position], tables.spots[label.target]
    steps = 1 + max(abs(here.column - origin.column), abs(here.row - origin.row))
    return not scene.threats.crowded[position] and on_line(
        there.column - origin.column, there.row - origin.row, end.column - origin.column, end.row - origin.row, steps
    )


@inlined
def _meets_nothing(scene: Scene, label: Record) -> bool:
    starts = scene.threats.starts
    return bool((starts[label.position] == starts[label.position + 1]) & (len(scene.doorway_at) == 0))


@inlined
def _is_full(space: Space, job: Job) -> bool:
    children = 8 * job.most_ways + 1
    size = max(len(job.memory), space.labels[space.heap[0, 1]].size if space.counts[QUEUED] else 0)
    lacks_words = space.counts[WORDS] + children * (size + job.growth) >= len(space.words)
    lacks_setbacks = job.setbacks & (space.counts[SETBACKS] + children * job.growth >= len(space.setbacks))
    return bool((space.counts[LABELS] + children >= len(space.labels)) | lacks_words | lacks_setbacks)


@inlined
def _from_seed(space: Space, job: Job, label: Record) -> None:
    seed = job.seeds[space.counts[SEEDED]]
    label.odds = label.plain = max(seed.odds, _FAINTEST) if seed.odds else 0.0
    label.held, label.dodged, label.length, label.left = 1.0, seed.dodged, seed.length, seed.left
    label.covered, label.triggered, label.waypoints = seed.covered, seed.triggered, seed.waypoints
    label.reserve = seed.reserve
    label.position, label.target, label.origin = seed.position, seed.target, seed.origin
    label.parent, label.tie_break, label.mode = -1 - space.counts[SEEDED], seed.tie_break, seed.mode
    label.way, label.is_opening, label.setback = seed.opening, seed.opening != NONE, NONE
    label.refuge, label.refuge_guard, label.rolled = seed.refuge, seed.refuge_guard, seed.rolled
    label.direction, label.in_step, label.needs_recheck = seed.direction, not job.relaxed, False
    label.at, label.size = space.counts[WORDS], len(job.memory)
    for word in range(label.size):
        space.words[label.at + word] = job.memory[word]
    space.counts[SEEDED] += 1


@inlined
def _from_parent(
    tables: Tables,
    scene: Scene,
    space: Space,
    job: Job,
    number: int,
    child: Record,
    direction: int,
    way_number: int,
    meets_nothing: bool,
) -> bool:
    """Make the child by one step, or by what comes before the first. False if that cannot be done, or is of no use.

    `meets_nothing` is for a plain parent that no foe or door can change.
    """
    label, way, steps = space.labels[number], tables.ways[way_number], direction != _STAYS_PUT
    cost = way.diagonal if direction & 1 else way.straight
    position = label.position + (tables.offsets[direction] if steps and not way.is_partway else 0)
    had, reserve = label.left, label.reserve - way.spends
    if way.renews:
        had = _paid(tables, label.length) + way.renews + reserve + tables.grain - 1 - tables.bias - label.length
    left = 0 if tables.modes[way.mode].is_last else had - cost
    if reserve < 0 or cost > had - reserve or (steps and is_hopeless(space, position, left // HALF)):
        return False
    if tables.modes[way.mode].goes_straight_on & (left - reserve < SQUARE):
        return False
    child.length, child.left, child.reserve = label.length + cost, left, reserve
    child.odds, child.position, child.mode = label.odds, position, way.mode
    child.direction = direction if steps else label.direction
    child.tie_break = (
        label.tie_break + 2 * way.marks + ((label.direction != child.direction) & (label.direction != NONE))
    )
    stays_plain = meets_nothing and not way.remembers and scene.stops[position] and not scene.threats.crowded[position]
    if stays_plain and worth_doing(tables, space, job, child, True) == NOTHING:
        return False
    child.plain, child.dodged, child.covered, child.way = label.plain, label.dodged, label.covered, way_number
    child.target, child.origin, child.parent, child.setback = label.target, label.origin, number, label.setback
    child.refuge, child.refuge_guard, child.rolled = label.refuge, label.refuge_guard, label.rolled
    child.triggered = label.triggered
    if steps and len(scene.doorway_at) and not get(label.triggered, DOORWAY):
        child.triggered = put(label.triggered, DOORWAY, int(scene.doorway_at[label.position, direction]))
    if steps and len(scene.wakes):
        child.triggered |= woken_by(scene, label.position + shift_of(scene, child))
    if steps and len(job.strikes) and job.strikes[label.position] and label.left <= job.strikes_from:
        child.triggered |= STRUCK
    child.waypoints, child.needs_recheck, child.is_opening = label.waypoints, label.needs_recheck, False
    child.at, child.size = space.counts[WORDS], label.size
    for word in range(label.size):
        space.words[child.at + word] = space.words[label.at + word]
    if not take_risks(
        tables, scene, space, job, label, child, way, _paid(tables, child.length) - _paid(tables, label.length)
    ):
        return False
    forget(tables, scene, space.words, job, child, way.releases)
    child.in_step |= (reserve > 0) | tables.modes[way.mode].watches_cost
    child.odds, child.plain = max(child.odds, _FAINTEST), max(child.plain, _FAINTEST)
    if scene.stops[position]:
        child.refuge, child.refuge_guard = position, tables.modes[way.mode].guard
    if child.waypoints < len(job.waypoints) and job.waypoints[child.waypoints] == position:
        child.waypoints += 1
    return True


@inlined
def _offer(answer: Record, odds: float, length: int, tie_break: int, turn: int, label: int) -> None:
    """Take higher odds; among equals the earlier turn, then the shorter route, then the plainer."""
    is_neater = (length < answer.length) | ((length == answer.length) & (tie_break < answer.tie_break))
    is_level = (odds >= answer.odds * (1 - TOLERANCE)) & (answer.turn >= turn)
    if (odds > answer.odds * (1 + TOLERANCE)) | (is_level & (is_neater | (answer.turn > turn))):
        answer.odds, answer.length, answer.tie_break, answer.turn, answer.label = odds, length, tie_break, turn, label


@inlined
def _end_turn(tables: Tables, space: Space, job: Job, label: Record, number: int, length: int) -> None:
    position, guard = label.position, tables.modes[label.mode].guard
    if (len(job.strikes) and not label.triggered & STRUCK) or not could_improve(job, position, label.odds, length):
        return
    if label.needs_recheck:
        job.doubts[position] = max(job.doubts[position], label.odds)
        return
    arrives = job.wanted[position] and label.waypoints == len(job.waypoints)
    if arrives:
        _offer(job.arrivals[position], label.plain, length, label.tie_break, job.turn, number)
        if job.any_goal:
            job.floor[0] = max(job.floor[0], label.plain * (1 - TOLERANCE))
    if len(job.stays):
        stay = job.stays[guard, position]
        share = (1 - label.dodged) * stay[0] + label.dodged * stay[1]
        if job.stay[position] > 0 and share > 0:
            _offer(job.rests[position], max(label.odds * share, _FAINTEST), length, label.tie_break, job.turn, number)
    elif job.stay[position] > 0 or (arrives and job.any_goal):
        if job.closes[position] and not label.dodged:
            _offer(job.rests[position], label.plain * job.stay[position], length, label.tie_break, job.turn, number)
        end = space.ends[space.counts[ENDS]]
        end.odds, end.plain, end.dodged, end.length, end.triggered = (
            label.odds,
            label.plain,
            label.dodged,
            length,
            label.triggered,
        )
        end.position, end.guard, end.waypoints, end.tie_break = position, guard, label.waypoints, label.tie_break
        end.setback, end.label = label.setback, number
        space.counts[ENDS] += 1


@inlined
def _lay_trail(tables: Tables, space: Space, job: Job, number: int) -> int:
    """Copy a label's steps to the trail, back to one that is there already."""
    label = space.labels[number]
    while label.trail == NONE:
        label.trail = space.counts[TRAILED]
        space.counts[TRAILED] += 1
        entry = space.trail[label.trail]
        entry.position = label.position
        if label.parent < 0:
            entry.code, entry.parent = -1 - job.seeds[-1 - label.parent].kind, job.seeds[-1 - label.parent].trail
        else:
            entry.code = label.way
            if tables.modes[label.mode].is_partway:
                entry.position += tables.offsets[label.direction]
            label = space.labels[label.parent]
            entry.parent = space.counts[TRAILED] if label.trail == NONE else label.trail
    return space.labels[number].trail  # type: ignore[no-any-return]


@inlined
def _finish(tables: Tables, space: Space, job: Job) -> None:
    """Save the routes of this job's answers and of the ends that still matter, and empty the space for the next."""
    for index in range(space.counts[ENDS]):
        end = space.ends[index]
        if end.label != NONE:  # or else it is from an earlier job
            rest = job.rests[end.position]
            is_beaten = rest.label != end.label and rest.odds >= end.odds * job.stay[end.position] * (1 - TOLERANCE)
            is_beaten &= job.stay[end.position] > 0
            is_beaten |= space.labels[end.label].dead or end.odds < job.floor[0]
            end.trail, end.label = NONE if is_beaten else _lay_trail(tables, space, job, end.label), NONE
    for number in range(space.counts[LABELS]):
        label = space.labels[number]
        space.buckets[bucket_of(space, label)] = NONE
        for answer in (job.arrivals[label.position], job.rests[label.position]):
            if answer.label == number:
                answer.trail, answer.label = _lay_trail(tables, space, job, number), NONE
    space.counts[SEEDED] = space.counts[LABELS] = space.counts[FILED] = space.counts[WORDS] = space.counts[QUEUED] = 0


@compiled
def search_turn(tables: Tables, scene: Scene, space: Space, job: Job) -> float:
    """Returns 0 when it is done. Out of room or at a pause, it returns odds that no unfinished route can beat.

    It then goes on where it was when it is called again.
    """
    last_hope, last_length = 1.0, 0
    space.counts[STAMP] += 1
    refile(space)
    while (space.counts[SEEDED] < len(job.seeds) or space.counts[QUEUED]) and not job.gives_up:
        if _is_full(space, job) or space.counts[EFFORT] >= job.pause_at:
            return last_hope * HOLDING
        space.counts[EFFORT] += 35
        # Seeds, openings and steps all pass through the one loop below, which keeps the compiled code small.
        number, first, last, passes_foe, halves_left = NONE, _STAYS_PUT, _STAYS_PUT, False, 0
        label, may_begin, meets_nothing = space.labels[0], True, False
        if space.counts[SEEDED] == len(job.seeds):
            # 1. Take the most hopeful label.
            number = pop(space.heap, space.counts[QUEUED])
            space.counts[QUEUED] -= 1
            label = space.labels[number]
            if label.dead or label.odds < job.floor[0] or _misses_target(tables, job, label):
                continue
            hope, length, halves_left = _hope(label), _paid(tables, label.length), label.left // HALF
            if length < last_length and hope >= last_hope * (1 - TOLERANCE):
                space.counts[STAMP] += 1  # rounding upset the queue's order, which `prospects` relies on
            last_hope, last_length = hope, length
            if not label.is_opening:
                # 2. Offer it as the end of the turn.
                can_end = tables.modes[label.mode].can_end if tables.partway == NONE else label.mode == tables.partway
                if can_end and (label.target == NONE or label.target == label.position):
                    _end_turn(tables, space, job, label, number, length)
                # 3. Take each step from it, unless a leader does as well, or it can no longer win anywhere.
                if tables.has_actions and is_plain(scene, job, label):
                    worth = worth_doing(tables, space, job, label, False)
                    if worth == NOTHING:
                        continue
                    lead(tables, space, label)
                    may_begin, meets_nothing = worth == ALL, _meets_nothing(scene, label)
                if label.target == NONE and not has_prospects(
                    tables, scene, space, job, label.position, halves_left, hope, length
                ):
                    continue
                space.counts[EXPANDED] += 1
                first, last, passes_foe = 0, _STAYS_PUT - 1, has_foe_to_pass(scene, space.words, label)
                if tables.modes[label.mode].goes_straight_on:
                    first = last = label.direction
        for direction in range(first, last + 1):
            way, beyond, is_held = label.way, label.way + 1, False
            new_action = last_new = 0
            if number == NONE:
                way, beyond = 0, 1
            elif direction != _STAYS_PUT:
                least, position = scene.halves[label.position, direction], label.position + tables.offsets[direction]
                if least == 0 or (tables.partway == NONE and is_hopeless(space, position, halves_left - least)):
                    continue
                if label.target != NONE and not _keeps_line(tables, scene, label, position):
                    continue
                bend = 3 if label.direction == NONE else BEND_OF[direction - label.direction & 7]
                entry, is_held = scene.entry_at[label.position, direction], scene.threats.crowded[position]
                if len(scene.doorway_at) and scene.doorway_at[label.position, direction]:
                    is_held = True  # there may be a foe behind the door
                    if scene.doorway_at[label.position, direction] == get(label.triggered, DOORWAY):
                        entry = tables.opened[entry]
                if tables.occupied.shape[1] and scene.threats.crowded[position]:
                    entry = tables.occupied[entry, _occupant(tables, scene, label.position, position)]
                if bend == 0 and direction & 1 and tables.modes[label.mode].watches_cost:
                    bend = _SECOND_DIAGONAL * (_paid(tables, label.length + tables.diagonal) - length >= 2 * SQUARE)
                way, beyond = tables.choices[label.mode, entry, bend, 0], tables.choices[label.mode, entry, bend, 1]
                if tables.modes[label.mode].between != NONE and label.reserve and may_begin:
                    choice = tables.choices[tables.modes[label.mode].between, entry, bend]
                    new_action, last_new = choice[0], choice[1]
            for index in range(way, beyond + last_new - new_action):
                each = index if index < beyond else new_action + index - beyond
                child, setbacks = space.labels[space.counts[LABELS]], space.counts[SETBACKS]
                if number == NONE:
                    _from_seed(space, job, child)
                    is_made = child.odds > 0
                else:
                    # With no foe to meet such a way only wastes movement, but that can move the start of the next roll.
                    chosen = tables.ways[each]
                    if chosen.for_foes and not (
                        is_held
                        | (passes_foe & ((not chosen.sheltered) | (chosen.renews > 0)))
                        | (chosen.wastes & label.in_step)
                    ):
                        continue
                    if chosen.is_partway and tables.partway == NONE:
                        continue  # the whole step at once is as good
                    if chosen.restarts and chosen.mode == label.mode and way < beyond:
                        cost = tables.ways[way].diagonal if direction & 1 else tables.ways[way].straight
                        if cost <= label.left - label.reserve:
                            continue
                    is_made = _from_parent(tables, scene, space, job, number, child, direction, each, meets_nothing)
                child.trail, child.dead, child.key = NONE, False, 0
                is_made = is_made and child.odds >= job.floor[0] and not _misses_target(tables, job, child)
                if is_made and (child.is_opening or admit(tables, space, job, space.counts[LABELS])):
                    enqueue(space, space.counts[LABELS], _hope(child), _least_length(tables, child))
                    space.counts[FILED] += child.is_opening
                    space.counts[LABELS] += 1
                    space.counts[WORDS] += child.size
                else:
                    space.counts[SETBACKS] = setbacks
    _finish(tables, space, job)
    return 0.0


@compiled
def set_scene(tables: Tables, scene: Scene, stays: NDArray[np.float64]) -> None:
    """Fill in the scene's `halves` and `can_cross`, and `Job.stays` for foes that stay where they are."""
    threats = scene.threats
    for position in range(len(scene.stops)):
        for guard in range(len(stays)):
            undodged, dodged, without_dodge = 1.0, 0.0, 1.0
            for index in range(threats.starts[position], threats.starts[position + 1]):
                flags, profile = threats.flags[index], tables.profiles[threats.foes[index], 0]
                kind = attack_in_place(flags)
                if kind != NO_ATTACK:
                    variant = variant_of(flags)
                    attack = tables.attacks[guard, kind, profile, tables.spots[position].exposure, variant]
                    undodged, dodged = undodged * attack[0], undodged * attack[1] + dodged * attack[2]
                    without_dodge *= attack[2]
            stays[guard, position, 0], stays[guard, position, 1] = undodged + dodged, without_dodge
        for index in range(threats.starts[position], threats.starts[position + 1] * threats.crowded[position]):
            foe = threats.foes[index]
            for direction in range(8 * (threats.flags[index] & BLOCKS > 0)):
                origin = position - tables.offsets[direction]
                if (
                    0 <= origin < len(scene.stops)
                    and scene.halves[origin, direction]
                    and not flags_at(scene, origin, foe) & BLOCKS
                ):
                    entry = scene.entry_at[origin, direction]
                    if tables.occupied.shape[1]:
                        entry = tables.occupied[entry, _occupant(tables, scene, origin, position)]
                    least = _least_through(tables, profile_of(tables, scene, foe), entry, direction)
                    scene.halves[origin, direction] = max(least, scene.halves[origin, direction]) if least else 0
                    scene.can_cross[foe] |= least > 0


@inlined
def _least_through(tables: Tables, profile: int, entry: int, direction: int) -> int:
    """One square that cannot be reached keeps many labels alive, so steps that no roll can pass are left out."""
    least = 0
    for index in range(4 * len(tables.modes)):
        choice = tables.choices[index >> 2, entry, index & 3]
        for number in range(choice[0], choice[1]):
            way = tables.ways[number]
            halves, meeting = (
                (way.diagonal if direction & 1 else way.straight) // HALF,
                tables.meetings[profile, way.passing, THROUGH, 0],
            )
            if meeting != REFUSED and (least == 0 or halves < least):
                risk = tables.risks[max(meeting, 0)]
                if meeting < 0 or not risk.ends or tables.chances[level_of(risk, risk.cut + way.modifier)] > 0:
                    least = halves
    return least
