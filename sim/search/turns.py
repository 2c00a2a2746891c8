"""Calling the kernel: the kinds of turn that can begin somewhere, and room to search them in."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.square import Square
from sim.board.straight import leads_straight
from sim.errors import BadInput
from sim.model.movement import SQUARE
from sim.model.risks import EACH_FOE
from sim.model.route import Route, Step, Turn
from sim.model.rules import UNLIMITED, WAIT, AtStart, TurnKind, Words
from sim.model.state import CLIMBING, Stance
from sim.play.doors import DoorSet
from sim.play.encounter import Encounter
from sim.play.moments import DODGE, Held
from sim.play.move import Move
from sim.play.start import Start
from sim.play.surroundings import Surroundings
from sim.play.threats import BLOCKS, FLAGS, IS_ASLEEP, THREATENS, Records
from sim.play.walking import turn_kinds
from sim.search.kernel import records
from sim.search.kernel.records import (
    ANSWER,
    EARLIER,
    KNOWN,
    LEVEL,
    MOST_GROUPS,
    MOST_SLOTS,
    NONE,
    SEED,
    SLOT,
    STRUCK,
    Job,
    Scene,
    put,
)
from sim.search.kernel.turn import set_scene
from sim.search.objective import Objective
from sim.search.partway import Partway, PartwayEnds
from sim.search.tables import RuleTables
from sim.search.workspace import Workspace

Positions = NDArray[np.intp]
NO_STAYS = np.empty((0, 0, 2))
_WORD_TIE_BREAK = 4
_STEPS_AT_ONCE = 400_000  # of straight lines: well within the budget of labels
_NO_STRIKES, _NO_DOORWAYS, _NO_SHIFTS = np.empty(0, np.bool_), np.empty((0, 8), np.int16), np.zeros(1, np.int32)


NO_OUTLOOK = np.empty(0)


def no_answers(size: int) -> Records:
    answers = np.zeros(size, ANSWER)
    answers["turn"] = answers["trail"] = answers["label"] = NONE
    return answers


def from_nowhere(count: int = 1) -> Records:
    """The answer that every route starts from."""
    return np.array([(1, 0, 0, 0, NONE, NONE)] * count, ANSWER)


@dataclass(eq=False)
class Kinds:
    """Kinds of turn that end alike, so that one job searches them all."""

    kind: TurnKind  # the first, which stands for all
    arrives: bool  # it may be the last turn...
    rests: bool  # ...or another may follow
    seeds: Records  # a pattern for each
    open_to: Mask  # [kind, is engaged]
    openings: NDArray[np.int32] | None = None  # [kind, hazards underfoot], on a map that has any
    memory: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    begun: Move | None = None
    opens_doors: bool = False
    partway: Partway | None = None  # if they end so; `kind.stance` is then that which they end in

    @cached_property
    def is_plain(self) -> bool:
        """Whether they take one round, can be made from anywhere, and risk nothing before their first step."""
        kind, opens = self.kind, self.openings is not None or (self.seeds["opening"] != NONE).any()
        return bool(
            self.open_to.all() and kind.rounds == 1 and not (opens or kind.line or kind.spring or kind.unopposed)
        )


class TurnSearch:
    def __init__(
        self, encounter: Encounter, objective: Objective, setbacks: bool = False, tables: RuleTables | None = None
    ) -> None:
        """It may share the `tables` of a search that differs only in `setbacks`."""
        objective = objective._replace(forgiveness=1) if setbacks else objective
        self.encounter, self.objective, self.setbacks = encounter, objective, setbacks
        self.tables, self.workspace = tables or RuleTables(encounter, objective), Workspace()
        self._partway = PartwayEnds(self.tables)
        self.size = encounter.board.kinds.size
        self._hazards = encounter.layout.numbered("at_start")
        self.unproven = 0.0  # no route that was passed over for want of room beats these odds
        self.route = lru_cache(4096)(self._route)
        self._kinds: dict[tuple[Stance, bool], list[Kinds]] = {}
        self._words: list[
            tuple[Words, bool, bool]
        ] = []  # by `SEED["kind"]`; whether with no step it is a wait; if begun
        self._no_waypoints, self._no_tolls, self._doubts = (
            np.empty(0, np.int32),
            np.ones(self.size),
            np.empty(self.size),
        )

    @property
    def work(self) -> float:
        return self.workspace.work

    def kinds(self, stance: Stance, waits: bool = False) -> list[Kinds]:
        """Straight lines come last, when the other turns' answers can rule most of them out."""
        waiting = [stance]
        while waiting:
            if (key := (waiting.pop(), waits)) not in self._kinds:
                found = (each for kinds in self._group(*key) for each in self.each_ending(kinds))
                self._kinds[key] = sorted(found, key=lambda each: bool(each.kind.line))
                # The tables have to be whole before any search begins.
                waiting += [each.kind.stance for each in reversed(self._kinds[key])]
        return self._kinds[stance, waits]

    def each_ending(self, kinds: Kinds) -> Iterator[Kinds]:
        """Those turns, and the same again for each stance in which they can end partway through a step."""
        yield kinds
        seeds = kinds.seeds[["mode", "reserve"]].tolist() * kinds.rests
        for partway in self._partway.of(seeds, kinds.kind.stance):
            stance = partway.stance.gaining(*self.tables.partway[partway.mode])
            yield replace(kinds, kind=kinds.kind._replace(stance=stance), arrives=False, partway=partway)

    def _offered(self, stance: Stance, waits: bool) -> dict[tuple[Words, TurnKind, bool], list[bool]]:
        """From words, a kind of turn and whether an attack follows it, to its row of `Kinds.open_to`."""
        rules = self.encounter.rules
        offered: dict[tuple[Words, TurnKind, bool], list[bool]] = defaultdict(lambda: [False, False])
        for attacks in (True, False) if self.encounter.mover.goal.keeps_action else (False,):
            for words, engaged in product(
                (*rules.openers(stance), *[(WAIT,)] * (waits and not attacks)), (False, True)
            ):
                for kind in turn_kinds(rules, words, stance, attacks, engaged):
                    if kind.searched and not (attacks and kind.is_attack and not self.encounter.mover.goal.foe):
                        offered[words, kind, attacks][engaged] = True
        return offered

    def _group(self, stance: Stance, waits: bool) -> Iterator[Kinds]:
        alike, hazards = defaultdict(list), self._hazards[0]
        for (words, kind, attacks), open_to in self._offered(stance, waits).items():
            if (mode := self.tables.add_turn(kind)) != NONE:
                opening = self.tables.add_opening(kind, mode, stance, AtStart())
                openings = [
                    self.tables.add_opening(kind, mode, stance, each) if each != AtStart() else opening
                    for each in hazards
                ]
                is_idle = not words and kind.stance == stance and opening == NONE
                ending = kind.line, kind.stance, kind.rounds, kind.mode.guard, kind.unopposed, kind.ends_on_goal
                alike[attacks, self.tables.opens_doors(mode), kind.spring, kind.waiting_guard, ending].append(
                    (kind, self._seed(words, kind, mode, is_idle, opening=opening), open_to, openings)
                )
        for (attacks, opens_doors, *_), members in alike.items():
            kinds, seeds, rows, ways = zip(*members, strict=True)
            hangs = CLIMBING in kinds[0].stance.conditions
            arrives = (attacks or not self.encounter.mover.goal.keeps_action) and not hangs
            yield Kinds(
                kinds[0],
                arrives,
                not attacks,
                np.array(list(seeds), SEED),
                np.array(rows),
                np.array(ways, np.int32) if hazards != [AtStart()] else None,
                opens_doors=opens_doors,
            )

    def _seed(
        self, words: Words, kind: TurnKind, mode: int, is_idle: bool = False, has_begun: bool = False, **fields: Any
    ) -> tuple[Any, ...]:
        self._words.append((words, is_idle, has_begun))
        left = 0 if kind.most_steps == 0 else self.encounter.diagonals.allowance(kind.budget)
        values = dict.fromkeys(SEED.names or (), 0)
        values |= dict.fromkeys(("target", "origin", "direction", "opening", "refuge"), NONE)
        values |= {
            "odds": 1,
            "left": left,
            "reserve": kind.reserve,
            "mode": mode,
            "refuge_guard": self.tables.guard(kind.mode.guard),
        }
        values |= {"kind": len(self._words) - 1, "tie_break": _WORD_TIE_BREAK * len(words)}
        return tuple((values | fields).values())

    def rest_of(self, start: Start, move: Move) -> Kinds:
        """The rest of a turn that has begun, with what its dice have shown."""
        kind, tables, board = move.kind, self.tables, self.encounter.board
        held = {slot: value for memory in start.memories.values() for slot, value in memory}
        mode, done = tables.add_turn(kind, move.mode, len(move.steps)), len(move.steps) == kind.most_steps
        seed = self._seed(
            (),
            kind,
            max(mode, 0),
            left=0 if done else min(self.encounter.diagonals.allowance(move.budget) - move.spent, UNLIMITED),
            has_begun=True,
            length=move.spent,
            reserve=move.reserve,
            dodged=DODGE in held,
            triggered=STRUCK * move.has_struck,
            covered=sum((spent - 1) % move.rolls[name].risk.lasts + 1 for name, spent in move.moved_on.items()),
            rolled=len(move.rolled_against),
            direction=NONE if move.heading is None else move.heading,
            refuge=board.number(move.state.mover.square),
            refuge_guard=tables.guard(move.guard),
        )
        memory = sorted(self._recall(move, held))
        keeps_action, seeds = self.encounter.mover.goal.keeps_action, np.array([seed], SEED)
        seeds["odds"] = mode != NONE
        words = np.array(memory, np.int64).ravel()
        return Kinds(
            kind._replace(rounds=1),
            start.last or not keeps_action,
            not start.last,
            seeds,
            np.ones((1, 2), np.bool_),
            memory=words,
            begun=move,
            opens_doors=mode != NONE and tables.opens_doors(mode),
        )

    def _recall(self, move: Move, held: dict[Hashable, Held]) -> Iterator[tuple[int, int]]:
        def roll(slot: Hashable, same_dc: bool = False) -> int:
            if slot not in held or not (shown := held[slot].roll) or self.objective.aim == "possible":
                return 0
            check = move.hardest[slot]
            cut = check.cut if same_dc else shown.high + 1 if check.roll_under else shown.low
            return put(KNOWN * (shown.low == shown.high and not same_dc), LEVEL, self.tables.level(check, cut))

        for name, (slot, risk) in move.rolls.items():
            if word := roll(slot, risk.same_dc_only):
                yield put(word, SLOT, self.tables.slots(name)), 0
        for foe in {*move.rolled_against, *move.have_attacked}:
            known, rolled = held.get((EACH_FOE, foe), Held()), foe in move.rolled_against
            word = put(roll((EACH_FOE, foe)), SLOT, MOST_SLOTS + foe) | records.ATTACKED * known.has_attacked
            word = put(word, EARLIER, move.rolled_against.index(foe) if rolled else 0) | records.ROLLED * rolled
            word |= records.WALKED * (known.failed or foe in move.walked_past)
            yield word, int(np.float64(known.failed).view(np.int64))

    def scene(self, around: Surroundings) -> tuple[Scene, NDArray[np.float64]]:
        """And if the foes stay where they are, what their round leaves, as `Job.stays`."""
        tables, encounter = self.tables.arrays, self.encounter
        asleep = around.places[:, FLAGS] & IS_ASLEEP > 0
        wakes = (encounter.creatures["group"] + np.int64(1)) * asleep if asleep.any() else np.zeros(0, np.int64)
        wakes = wakes.astype(np.int64)
        entry_at = encounter.layout.entry_at
        if around.open_doors != encounter.doors.open_at_first:
            entry_at = np.where(encounter.door_steps.are_open(around.open_doors), tables.opened[entry_at], entry_at)
        about_foes = (
            around.threats,
            around.places,
            around.stops,
            tables.halves.copy(),
            wakes,
            np.zeros(len(asleep), np.bool_),
        )
        scene = Scene(*about_foes, entry_at, _NO_DOORWAYS, _NO_SHIFTS)
        stays = np.empty((len(tables.attacks), self.size, 2)) if encounter.is_static else NO_STAYS
        set_scene(tables, scene, stays)
        return scene, stays

    def with_doors(self, scene: Scene, around: Surroundings, doors: DoorSet) -> Scene:
        """The scene for a turn that has to remember which of these doors it opens."""
        steps, boards = self.encounter.door_steps, [around.threats]
        matters = np.array([bool(each & doors - around.open_doors) for each in steps.doorways])
        shifts = np.zeros(len(matters), np.int32)
        for doorway in np.flatnonzero(matters).tolist():
            if steps.doorways[doorway] & around.doors_in_reach:
                shifts[doorway] = len(boards) * len(around.threats.starts)
                boards.append(around.opening(steps.doorways[doorway]).threats)
        firsts = np.cumsum([0] + [len(each.foes) for each in boards[:-1]], dtype=np.int32)
        threats = around.threats._replace(
            starts=np.concatenate([each.starts + first for each, first in zip(boards, firsts, strict=True)]),
            foes=np.concatenate([each.foes for each in boards]),
            flags=np.concatenate([each.flags for each in boards]),
        )
        return scene._replace(threats=threats, doorway_at=steps.at * matters[steps.at], shifts=shifts)

    def box(self, positions: Sequence[int]) -> tuple[Square, Square]:
        """The top-left and bottom-right corners of a rectangle round them."""
        rows, columns = zip(*map(self.encounter.board.square, positions), strict=True)
        return Square(min(rows), min(columns)), Square(max(rows), max(columns))

    def steps_between(self, positions: Sequence[int], others: NDArray[Any]) -> Positions:
        """It takes at least so many steps from any of the positions to each of the others."""
        (top, left), (bottom, right) = self.box(positions)
        down, across = np.divmod(others, self.encounter.board.width)
        steps: Positions = np.max((top - down, down - bottom, left - across, across - right), axis=0, initial=0)
        return steps

    def near(self, scene: Scene, positions: Sequence[int]) -> tuple[Scene, list[int]]:
        """The scene with a bit for each group of sleepers that a turn from there could pass, and those groups."""
        if not len(scene.wakes):
            return scene, []
        apart = self.steps_between(positions, scene.places[:, 0])
        margin = self.encounter.creatures["far"] + scene.places[:, 1] + self.encounter.mover.side
        wakes = scene.wakes * (apart - margin <= self.tables.stride // 2) * self.encounter.creatures["threatens"]
        groups = np.unique(wakes[wakes > 0])
        if len(groups) > MOST_GROUPS:
            raise BadInput(
                f"the limit is {MOST_GROUPS} groups of sleeping foes within one turn's reach; make some alert"
            )
        return scene._replace(wakes=np.where(wakes, 1 << groups.searchsorted(wakes), 0)), (groups - 1).tolist()

    def seeds(
        self, kinds: Kinds, around: Surroundings, positions: Positions, starts: Records, ends: Mask
    ) -> Iterator[Records]:
        """From the answers `starts` at `positions`. Straight lines go only to `ends`, and come in batches."""
        threats, kind = around.threats, kinds.kind
        allowed = np.ones((len(kinds.seeds), len(positions)), np.bool_)
        if not kinds.open_to.all():
            allowed = kinds.open_to[:, threats.any(THREATENS)[positions].astype(np.intp)]
        if kind.unopposed:
            allowed = allowed & ~threats.any(~BLOCKS)[positions]
        if kind.spring and kind.spring.from_afar:
            origins = [self.encounter.board.number(kinds.begun.origin)] if kinds.begun else positions
            allowed = allowed & ~around.within_reach(kind.spring.foe)[origins]
        if kinds.partway:
            allowed = allowed & self._partway.within(kinds.partway, kinds.partway.movement)[positions]
            if not (allowed.any() and ends.any()):
                return
        pattern, which = np.nonzero(allowed)
        seeds, starts = kinds.seeds.take(pattern), starts.take(which)
        seeds["position"], seeds["trail"] = positions[which], starts["trail"]
        seeds["odds"] *= starts["odds"]
        if kinds.openings is not None:
            underfoot = self.encounter.layout.ground_at.ravel()[seeds["position"]]
            seeds["opening"] = kinds.openings[pattern, self._hazards[1][underfoot]]
        seeds["length"] += starts["length"]
        seeds["tie_break"] += starts["tie_break"]
        if not kinds.begun:
            seeds["refuge"] = seeds["position"]
        if not kind.line:
            yield seeds
            return
        board = self.encounter.board
        seeds["origin"] = board.number(kinds.begun.origin) if kinds.begun else seeds["position"]
        for which, targets in self._lines(kind, around, seeds["origin"].astype(np.intp), ends):
            if move := kinds.begun:
                fits = [
                    leads_straight(move.origin, [step.square for step in move.steps], board.square(end))
                    for end in targets
                ]
                which, targets = which[fits], targets[fits]
            lines = seeds.take(which)
            lines["target"] = targets
            yield lines

    def _lines(
        self, kind: TurnKind, around: Surroundings, origins: Positions, ends: Mask
    ) -> Iterator[tuple[Positions, Positions]]:
        """Which origin, and the position of the end."""
        board, diagonals = self.encounter.board, self.encounter.diagonals
        left = diagonals.allowance(kind.budget)
        rows, columns = np.divmod(np.flatnonzero(ends & around.goal if kind.line == "nearest" else ends), board.width)
        batch: list[tuple[Positions, Positions]] = []
        steps_in_batch = 0
        for number, origin in enumerate(origins.tolist()):
            row, column = divmod(origin, board.width)
            near = slice(*rows.searchsorted([row - left // SQUARE, row + left // SQUARE + 1]))
            down, across = abs(rows[near] - row), abs(columns[near] - column)
            slant, steps = np.minimum(down, across), np.maximum(down, across)
            fits = (steps > 0) & ((steps - slant) * SQUARE + slant * diagonals.cost(1, diagonal=True) <= left)
            targets = (rows[near] * board.width + columns[near])[fits]
            if kind.line == "nearest" and len(targets):
                targets = np.intersect1d(targets, around.charge_ends(origin))
            batch.append((np.full(len(targets), number), targets))
            steps_in_batch += int(steps[fits].sum())
            if steps_in_batch > _STEPS_AT_ONCE or number == len(origins) - 1:
                which, targets = (np.concatenate(part) for part in zip(*batch, strict=True))
                for part in np.array_split(np.arange(len(which)), steps_in_batch // (2 * _STEPS_AT_ONCE) + 1):
                    yield which[part], targets[part]
                batch, steps_in_batch = [], 0

    def may_end(self, kinds: Kinds, around: Surroundings) -> Mask:
        stops = around.goal if kinds.kind.ends_on_goal else around.stops
        if kinds.partway:
            stops = stops & self._partway.within(kinds.partway)
        return stops & ~around.threats.any(~BLOCKS) if kinds.kind.unopposed else stops

    def goal(self, kinds: Kinds, around: Surroundings) -> Mask:
        """Where the last turn may end."""
        return around.stops if kinds.kind.spring and self.encounter.mover.goal.foe else around.goal

    def run(self, scene: Scene, around: Surroundings, kinds: Kinds, seeds: Records, **job: Any) -> None:
        """`job` has the fields of `Job` that depend on the question. With `is_last`, no turn follows a setback."""
        spring = kinds.kind.spring
        strikes = around.spring_squares(spring, last=not kinds.rests) if spring else _NO_STRIKES
        if not len(seeds) or (spring and not (strikes.any() or kinds.begun)):
            return
        tables, foes, is_last = self.tables.arrays, len(scene.places), job.pop("is_last", False)
        goes_on = any(not (is_last and stop.ends_turn) for stop in self.tables.stops.values)
        setbacks, forgiveness = self.setbacks and goes_on, self.objective.forgiveness * (goes_on or not self.setbacks)
        tolled = not (forgiveness or kinds.begun or kinds.partway)
        tables = tables._replace(partway=kinds.partway.mode) if kinds.partway else tables
        met_at_once = foes if foes <= 64 else int(np.diff(scene.threats.starts).max())
        closes = self.tables.one_guard & job.pop("closes", False)
        settings: dict[str, Any] = {
            "waypoints": self._no_waypoints,
            "stays": NO_STAYS,
            "rough": False,
            "outlook": NO_OUTLOOK,
        } | job
        whole = Job(
            seeds=seeds,
            strikes=strikes,
            struck_foe=spring.foe if spring else NONE,
            strikes_from=self.encounter.diagonals.allowance(kinds.kind.budget) - spring.after if spring else 0,
            memory=kinds.memory,
            closes=closes,
            tolls=self.tables.tolls if tolled else self._no_tolls,
            doubts=self._doubts,
            setbacks=setbacks,
            forgiveness=float(forgiveness),
            tolled=tolled,
            relaxed=not (kinds.kind.line or kinds.begun or setbacks),
            growth=4 * met_at_once + 2 * MOST_SLOTS,
            most_ways=self.tables.most_ways,
            pause_at=0,
            gives_up=False,
            **settings,
        )
        self.unproven = max(self.unproven, self.workspace.search(tables, scene, whole))

    def unseen(self, entries: NDArray[np.int32]) -> NDArray[np.float64]:
        """What hidden hazards leave of the odds of the routes that end on these entries of the trail."""
        shares, by_way = np.ones(len(entries)), np.array([*self.tables.unseen, 1.0])
        trail, going = self.workspace.space.trail, np.flatnonzero((entries != NONE) & (by_way.min() < 1))
        entries = entries[going]
        while len(going):
            shares[going] *= by_way[np.maximum(trail["code"][entries], NONE)]
            entries = trail["parent"][entries]
            going, entries = going[entries != NONE], entries[entries != NONE]
        return shares

    def _route(self, entry: int) -> Route:
        """The route that ends on an entry of the trail."""
        trail, board = self.workspace.space.trail, self.encounter.board
        turns: list[Turn] = []
        steps: list[Step] = []
        while entry != NONE:
            position, entry, code = trail[entry].item()
            if code < 0:
                words, is_idle, has_begun = self._words[-1 - code]
                if steps and (action := steps[-1].action) and not has_begun:
                    words += (action,) * (action != self.encounter.rules.actions[0])
                    steps[-1] = steps[-1]._replace(action="")
                turns.append(Turn((WAIT,) if is_idle and not steps else words, tuple(reversed(steps))))
                steps.clear()
            elif (marks := self.tables.marks[code]) is not None:
                steps.append(Step(board.square(position), marks, self.tables.actions[code]))
        return Route(tuple(reversed(turns)))
