"""Asking the rules about every kind of step on the map, and keeping the answers as the kernel's tables."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.distances import UNREACHABLE, distances_to, offsets
from sim.model.check import Check, total
from sim.model.movement import HALF, SQUARE
from sim.model.risks import (
    BLOCK,
    EACH_FOE,
    FULL_ATTACK,
    SHOT,
    SHOTS,
    THIS_STEP,
    TWO_ATTACKS,
    TWO_SHOTS,
    Attack,
    Risk,
    Stop,
)
from sim.model.route import PARTWAY
from sim.model.rules import SECOND_DIAGONAL, UNLIMITED, AtStart, Entry, Meeting, Refused, Relation, TurnKind, Way
from sim.model.state import FLAT_FOOTED, PRONE, STANDING, Stance
from sim.play.encounter import Encounter
from sim.play.steps import Waiting, opening_risks, whole_gist
from sim.play.threats import BLOCKS, Records
from sim.play.variants import (
    BLIND,
    COVERED,
    FLANKED,
    FROM_AFAR,
    OWN_TURN_ATTACKS,
    of_opportunity,
    target_of,
    variant_of,
)
from sim.play.walking import require_finished
from sim.search.kernel import records
from sim.search.kernel.records import FOE_SLOT, NO_RISK, NO_SLOT, NONE, REFUSED, STEP_SLOT, Tables
from sim.search.numbering import Numbering
from sim.search.objective import Objective

_BENDS = (0, 1, -1, None, SECOND_DIAGONAL)  # in the order of `Tables.choices`
_RENEWS, _SPENDS, _MODE, _PASSING = range(2, 6)  # in a row of `Tables.ways`
_DEAREST = 10_000  # half squares
_MOST_OTHERS = 24  # more foes than this round one square count as this many


class _Mode(NamedTuple):
    guard: int
    between: int
    can_end: bool
    is_last: bool
    watches_heading: bool
    watches_cost: bool


class _Choice(NamedTuple):
    """The ways to make a step, which many modes and entries have in common."""

    first: int
    last: int
    modes: frozenset[int]  # that they lead to
    least: tuple[int, int]  # cost, straight and diagonal
    toll: float
    guards: frozenset[int]
    slots: frozenset[int]


class _Alike(NamedTuple):
    """Entries from one kind of ground that have the same ways in some mode."""

    gist: Hashable
    entries: list[int]
    onward: set[int]  # the kinds of ground that they enter


# What the cuts need to know of a step's ways at all its bends. `slots` has a bit for each that they roll in.
_SUMMARY = records.record(longs="straight diagonal", floats="toll", ints="lowest_guard highest_guard slots")
_NO_WAYS = UNLIMITED, UNLIMITED, -1.0, _DEAREST, NONE, 0


def _summary(by_bend: tuple[_Choice, ...]) -> tuple[int, int, float, int, int, int]:
    if not (choices := [choice for choice in set(by_bend) if choice.modes]):
        return _NO_WAYS
    straight, diagonal = map(min, zip(*(choice.least for choice in choices), strict=True))
    guards = [guard for choice in choices for guard in choice.guards]
    bits = sum({1 << slot for choice in choices for slot in choice.slots})
    toll = max(choice.toll for choice in choices)
    return straight, diagonal, toll, min(guards, default=_DEAREST), max(guards, default=NONE), bits


def _beyond_foes(way: Way) -> Hashable:
    return way.mode, way.risks, way.extra, way.renews


class RuleTables:
    """They grow as further kinds of turn are added, and numbers once given never change."""

    def __init__(self, encounter: Encounter, objective: Objective) -> None:
        self.encounter, self.objective = encounter, objective
        self.rules, self.layout = encounter.rules, encounter.layout
        # The game's mode, the steps left, whether one is still needed, and whether they go straight.
        self.modes: Numbering[tuple[Any, int | None, bool, bool]] = Numbering()
        self.guards: Numbering[Hashable] = Numbering()
        self.slots: Numbering[str] = Numbering()
        self.stops: Numbering[Stop] = Numbering()
        self.marks: list[tuple[str, ...] | None] = []  # of each way; None for what comes before the first step
        self.actions: list[str] = []  # likewise
        self.unseen: list[float] = []  # by way: what hidden hazards leave of the odds
        self.chances = [1.0]
        self.stride = 1  # half squares that no turn gets farther than
        self.met_certain_harm = False  # so a route may arrive where none arrives unhurt
        self._passings: Numbering[Hashable] = Numbering()
        self._attack_kinds = Numbering(*OWN_TURN_ATTACKS)
        self._dice: dict[Hashable, tuple[int, int]] = {}
        self._modes: list[_Mode] = []
        self._restarts: dict[int, int] = {}  # the modes that can be begun again, and what that spends
        self._ways: list[tuple[int, ...]] = []
        self._risks: list[tuple[Any, ...]] = []
        self._ground_risks: dict[tuple[Risk, ...], tuple[int, int, float]] = {}
        self._choices: list[dict[int, int]] = []  # by mode and entry: a number in `_by_bend`
        self._by_bend = Numbering[tuple[_Choice, ...]](())
        self._answers: dict[tuple[int, Hashable], tuple[int, set[int]]] = {}  # by mode and gist
        self._alike = cache(self._group)
        self._choice = cache(self._new_choice)
        self._ways_on = cache(self._find_ways_on)
        self.partway: dict[int, tuple[str, ...]] = {}  # the modes that are, with the conditions of each
        self._explored: set[tuple[int, int]] = set()
        self._meetings: dict[int, NDArray[np.int32]] = {}
        self._attacks: dict[tuple[int, int], NDArray[np.float64]] = {}
        self._shares: dict[int, tuple[tuple[float, ...], object]] = {}  # with the attacks, to keep their `id` taken
        self._asked: set[tuple[int, bool]] = set()  # passings, and whether they ever pass a foe that they do not enter
        self._arrays: Tables | None = None
        self._version = 0
        entries = self.layout.entries
        self._leavings: Numbering[Hashable] = Numbering()
        self._leaving: dict[int, list[tuple[int, int]]] = {}  # the entries from each, with the one that they enter
        for number in self._possible_entries():
            left, entered = self._leavings(entries[number].leaving), self._leavings(entries[number].ground.leaving)
            self._leaving.setdefault(left, []).append((number, entered))
        self._lasting = (0, UNLIMITED * 4)
        self._profiles: Numbering[tuple[Hashable, bool]] = Numbering()
        self._examples: dict[int, tuple[Any, bool]] = {}
        profiles = []
        for foe in encounter.foes:
            numbers = tuple([value for key, value in vars(foe).items() if key not in ("name", "at")])
            numbers += (foe.name,) * self.rules.singles_out(foe)
            for flat_footed in (False, self.rules.goes_on or FLAT_FOOTED in foe.stance.conditions):
                profiles.append(self._profiles((numbers, flat_footed)))
                self._examples.setdefault(profiles[-1], (foe, flat_footed))
        firsts: dict[Hashable, int] = {}  # being flat-footed makes no difference to a foe's attacks
        self._attacks_as = np.array(
            [firsts.setdefault(numbers, profile) for profile, (numbers, _) in enumerate(self._profiles.values)], np.intp
        )
        self.profiles = np.array(profiles, np.int32).reshape(-1, 2)

    def _possible_entries(self) -> list[int]:
        """Less the steps into a kind of creature that is not there to be stepped into."""
        encounter, layout = self.encounter, self.layout
        if not layout.occupied.size:
            return list(range(len(layout.entries)))
        foes, side = encounter.foes, layout.side
        present = {
            "ally": encounter.scenario.allies,
            "passable foe": not all(map(self.rules.blocks, foes)),
            "same foe": any(max(foe.side, side) > 1 for foe in foes),
            "foe": foes,
        }
        found = [number for number, entry in enumerate(layout.entries) if present.get(entry.occupant, True)]
        if encounter.is_static and not encounter.setting.has_doors:
            crowded = neighbours(encounter.around(encounter.start).threats.crowded.reshape(encounter.board.shape))
            into = set(
                layout.occupied[layout.entry_at[crowded.reshape(-1, 8) & (layout.entry_at >= 0)]].ravel().tolist()
            )
            found = [number for number in found if number in into or not layout.entries[number].occupant]
        return found

    def add_turn(self, kind: TurnKind, mode: Any = None, steps: int = 0) -> int:
        """The number of the mode in which it starts, or is after so many steps. NONE if it cannot be made."""
        steps_left = None if kind.most_steps is None else kind.most_steps - steps
        number = self._mode(
            kind.mode if mode is None else mode, steps_left, kind.needs_step and not steps, bool(kind.line)
        )
        waiting = [(number, leaving) for leaving in self._leaving]
        while waiting:
            if (pair := waiting.pop()) not in self._explored:
                self._explored.add(pair)
                waiting += self._explore(*pair)
        if kind.rounds > 1:
            self.guard(kind.waiting_guard)
        by_steps = UNLIMITED if kind.most_steps is None else 0
        if kind.most_steps:
            diagonals = self._summaries(self._numbers())["diagonal"]
            by_steps = kind.most_steps * 6 * int(diagonals[diagonals < UNLIMITED].max(initial=0))
        self.stride = max(self.stride, min(kind.budget, by_steps) // HALF + 1)
        self._arrays = None
        row = self._modes[number]
        return number if row.can_end or self._choices[number] or row.between != NONE else NONE

    def add_opening(self, kind: TurnKind, mode: int, stance: Stance, ground: AtStart) -> int:
        """The number of the way that stands for what comes before the first step; NONE if nothing does."""
        if not ((risks := opening_risks(self.rules, kind, stance, ground)) or kind.passing):
            return NONE
        way = Way(0, kind.mode, risks=risks, passing=kind.passing, sheltered=not kind.passing)
        self._add_way(way, mode, None)
        self.marks[-1] = None
        if kind.passing:
            self._asked.add((self._passings(kind.passing), True))
        self._arrays = None
        return len(self._ways) - 1

    @property
    def guards_at_rest(self) -> list[int]:
        """Those with which a turn can end."""
        return list({mode.guard for number, mode in enumerate(self._modes) if mode.can_end or number in self.partway})

    def ways_on(self, mode: int) -> dict[tuple[int, int], set[int]]:
        """From each mode that can come next, and what that spends of the reserve, to the entries that lead to it."""
        return self._ways_on(mode, len(self._choices[mode]))

    def _find_ways_on(self, mode: int, _entries: int) -> dict[tuple[int, int], set[int]]:
        found: dict[tuple[int, int], set[int]] = defaultdict(set)
        if (between := self._modes[mode].between) != NONE:
            found[between, 0] = set()
        for entry, by_bend in self._choices[mode].items():
            for first, last, *_ in set(self._by_bend.values[by_bend]):
                for way in self._ways[first:last]:
                    found[way[_MODE], way[_SPENDS]].add(entry)
        return found

    def opens_doors(self, mode: int) -> bool:
        return any(
            self.layout.entries[entry].door
            for each in (mode, self._modes[mode].between)
            if each != NONE
            for entry in self._choices[each]
        )

    def guard(self, guard: Hashable) -> int:
        if guard not in self.guards.numbers:
            self._arrays = None
        return self.guards(guard)

    def level(self, check: Check, cut: int) -> int:
        base, span = self._die(check)
        return base + min(max(cut, 0), span)

    def _die(self, check: Check) -> tuple[int, int]:
        if (key := (check.die, check.roll_under)) not in self._dice:
            self._dice[key] = len(self.chances), check.die.anything.high + 1
            self.chances += [self.objective.chance(check.chance_at(cut)) for cut in range(check.die.anything.high + 2)]
            self._arrays = None
        return self._dice[key]

    def _mode(self, mode: Any, steps_left: int | None, needs_step: bool, straight: bool) -> int:
        mode = mode if isinstance(mode, Waiting) else self.rules.plainest(mode)
        number = self.modes((mode, steps_left, needs_step, straight))
        if number == len(self._modes):
            if not (needs_step or isinstance(mode, Waiting)) and (conditions := self.rules.partway(mode)):
                self.partway[number] = conditions
            can_end = False
            with suppress(Refused):
                require_finished(self.rules, mode)
                can_end = not (needs_step or number in self.partway)
            watches = bool(mode.watched_bends), SECOND_DIAGONAL in mode.watched_bends
            self._modes.append(_Mode(self.guard(mode.guard), NONE, can_end, steps_left == 0, *watches))
            self._choices.append({})
            if steps_left is None and (between := self.rules.between_actions(mode)) is not None:
                self._modes[number] = self._modes[number]._replace(between=self._mode(between, None, False, straight))
        return number

    def _explore(self, number: int, leaving: int) -> set[tuple[int, int]]:
        """Ask about each step from such ground in that mode. Gives the modes and ground that they lead to."""
        (mode, steps_left, *_), between = self.modes.values[number], self._modes[number].between
        reached = set() if between == NONE else {(between, leaving)}
        for gist, entries, onward in self._alike(self.rules.gist(mode), leaving) if steps_left != 0 else ():
            if (answer := self._answers.get((number, gist))) is None:
                answer = self._answers[number, gist] = self._ask(number, entries[0])
            by_bend, modes = answer
            if modes:
                self._choices[number].update(dict.fromkeys(entries, by_bend))
            for after in modes:
                reached.update(product((after,), (leaving,) if after in self.partway else onward))
        return reached

    def _group(self, gist_of: Callable[[Entry], Hashable] | None, leaving: int) -> list[_Alike]:
        groups: dict[Hashable, _Alike] = {}
        for number, entered in self._leaving.get(leaving, ()):
            entry = self.layout.entries[number]
            gist = whole_gist(gist_of(entry), entry) if gist_of else number
            if not (alike := groups.get(gist)):
                alike = groups[gist] = _Alike(gist, [], set())
            alike.entries.append(number)
            alike.onward.add(entered)
        return list(groups.values())

    def _ask(self, number: int, entry: int) -> tuple[int, set[int]]:
        """The number of its choices by bend, and the modes that they lead to."""
        mode, steps_left, _, straight = self.modes.values[number]
        by_bend, modes = {}, set[int]()
        for bend in (None, *mode.watched_bends):
            by_bend[bend] = self._choice(tuple(self.layout.ways(mode, entry, bend)), steps_left, straight)
            modes |= by_bend[bend].modes
        by_bend.setdefault(SECOND_DIAGONAL, by_bend.get(0, plain := by_bend[None]))
        return self._by_bend(tuple([by_bend.get(bend, plain) for bend in _BENDS])) if modes else 0, modes

    def _new_choice(self, ways: tuple[Way, ...], steps_left: int | None, straight: bool) -> _Choice:
        first, kept, modes, toll = len(self._ways), list[Way](), set(), 0.0
        for way in ways:
            if not (leaves := self._risks_of(way.risks)[2] if way.risks else 1):
                continue
            after, same = self._mode(way.mode, steps_left and steps_left - 1, False, straight), _beyond_foes(way)
            self._add_way(
                way,
                after,
                next((each for each in kept if _beyond_foes(each) == same and each.factor <= way.factor), None),
            )
            self._asked.add((self._passings(way.passing), not way.sheltered))
            kept.append(way)
            modes.add(after)
            toll = max(toll, leaves)
        straight_cost, diagonal_cost = (min((row[part] for row in self._ways[first:]), default=0) for part in (0, 1))
        least = straight_cost, diagonal_cost
        guards = {0} if straight else {self.guards(way.mode.guard) for way in kept if PARTWAY not in way.marks}
        slots = {self.slots(risk.slot) for way in kept for risk in way.risks if risk.slot and not straight}
        return _Choice(first, len(self._ways), frozenset(modes), least, toll, frozenset(guards), frozenset(slots))

    def _add_way(self, way: Way, mode: int, plainer: Way | None) -> None:
        first, last, _ = self._risks_of(way.risks) if way.risks else (0, 0, 1)
        releases = NONE if way.releases is None else self.slots(way.releases)
        wastes = plainer is not None and way.factor > plainer.factor and any(risk.lasts for risk in way.risks)
        costs = [self.encounter.diagonals.cost(way.factor, diagonal) + way.extra * SQUARE for diagonal in (False, True)]
        numbers = (
            mode,
            self._passings(way.passing),
            total(way.modifiers),
            first,
            last,
            releases,
            len(way.marks) + bool(way.action),
        )
        known = [risk for risk in way.risks if risk.first and not risk.hidden]
        midway = sum(bool(risk.provokes) for risk in known)
        self._ways.append(
            (
                *costs,
                way.renews,
                way.spends,
                *numbers,
                len(known) - midway,
                midway,
                PARTWAY in way.marks,
                any(risk.slot for risk in way.risks),
                way.sheltered,
                plainer is not None or way.needless == "without foes",
                wastes,
                way.needless == "while the last will do",
            )
        )
        if way.needless == "while the last will do" and self._modes[mode].between != NONE:
            self._restarts[mode] = min(way.spends, self._restarts.get(mode, UNLIMITED))
        self.marks.append(way.marks)
        self.actions.append(way.action)
        self.unseen.append(prod([self.objective.after_risk(risk)[0] for risk in way.risks if risk.hidden]))

    def _numbers(self) -> NDArray[np.intp]:
        """`_choices`, as [mode, entry], with NO_STEP last."""
        numbers = np.zeros((len(self.modes), len(self.layout.entries) + 1), np.intp)
        for mode, by_entry in enumerate(self._choices):
            numbers[mode, list(by_entry)] = list(by_entry.values())
        return numbers

    def _summaries(self, numbers: NDArray[np.intp]) -> Records:
        """By entry, over all modes."""
        each, found = (
            np.array(list(map(_summary, self._by_bend.values)), _SUMMARY),
            np.empty(numbers.shape[1], _SUMMARY),
        )
        folds = np.minimum, np.minimum, np.maximum, np.minimum, np.maximum, np.bitwise_or
        for name, fold, blank in zip(_SUMMARY.names or (), folds, _NO_WAYS, strict=True):
            found[name] = fold.reduce(each[name][numbers], initial=blank)
        return found

    def _risks_of(self, risks: tuple[Risk, ...]) -> tuple[int, int, float]:
        """Where their rows are, and what they leave with fresh rolls."""
        if (known := self._ground_risks.get(risks)) is None:
            first, leaves = len(self._risks), 1.0
            known_of = (risk for risk in risks if not risk.hidden)
            for risk in sorted(known_of, key=lambda risk: (not risk.first, bool(risk.provokes))):
                _, _, base, span, cut, *_ = self._risks[self._add_risk(risk)]
                leaves *= self.chances[base + min(max(cut, 0), span)]
            known = self._ground_risks[risks] = first, len(self._risks), leaves
        return known

    def _add_risk(self, risk: Risk) -> int:
        base, span, cut, has_bad = NONE, 0, 0, bool(risk.bad_failure)
        ends = bool(risk.failure) or not risk.is_plain
        if not risk.is_plain:
            # The kernel sees a check that is passed by the share that goes on, and failed badly by all that is lost.
            (goes_on, stopped), base, span, has_bad = self.objective.after_risk(risk), len(self.chances), 1, True
            self.chances += [goes_on, goes_on + stopped]
            self.met_certain_harm |= not goes_on
            risk = Risk(failure=risk.failure if stopped else None, bad_cut=1)
        elif risk.check:
            (base, span), cut = self._die(risk.check), risk.check.cut
        slot = NO_SLOT if risk.slot is None else FOE_SLOT if risk.slot == EACH_FOE else STEP_SLOT
        if risk.slot not in (None, EACH_FOE, THIS_STEP):
            slot = self.slots(risk.slot or "")
        if risk.lasts:
            self._lasting = slot, risk.lasts
        stops = [self.stops(each) if isinstance(each, Stop) else NONE for each in (risk.failure, risk.bad_failure)]
        for stop in (self.stops.values[stop] for stop in stops if stop != NONE):
            for stance in filter(None, map(stop.after, (STANDING, PRONE))):
                self.guard(self.rules.guard(stance))
        attack = self._attack_kinds(risk.provokes) if risk.provokes and not risk.first else NONE
        enters = isinstance(risk.failure, Stop) and risk.failure.enters
        flags = ends, has_bad, risk.once, risk.same_dc_only, enters
        saved = float(risk.save.odds) if risk.save else 1
        self._risks.append(
            (risk.lasts, saved, base, span, cut, risk.bad_cut, risk.per_earlier_foe, slot, attack, *stops, *flags)
        )
        return len(self._risks) - 1

    def _meet(self, passing: int) -> NDArray[np.int32]:
        """As [profile, relation, other foes]."""
        relations = [
            each
            for each in enumerate(get_args(Relation))
            if each[0] >= records.THROUGH or (passing, True) in self._asked
        ]
        counts = range(min(len(self.encounter.foes), _MOST_OTHERS) if self.rules.counts_foes else 1)
        found = np.full((len(self._examples), 4, max(len(counts), 1)), NO_RISK, np.int32)
        is_opening = (passing, False) not in self._asked and all(
            marks is None for marks, way in zip(self.marks, self._ways, strict=True) if way[_PASSING] == passing
        )
        for profile, (foe, flat_footed) in self._examples.items():
            previous, number = None, NO_RISK
            for place, relation in relations[: 1 if is_opening else None]:
                for count in counts:
                    try:
                        risk = self.rules.meet(
                            Meeting(foe, self._passings.values[passing], relation, flat_footed, ("",) * count)
                        )
                    except Refused:
                        found[profile, place, count:] = REFUSED
                        break
                    if risk != previous:
                        previous, number = risk, self._add_risk(risk) if risk else NO_RISK
                    found[profile, place, count] = number
        return found

    @cached_property
    def _variants(self) -> int:
        foes, grounds = self.encounter.foes, self.encounter.board.grounds
        increments = max((foe.shot_range // foe.shot_increment for foe in foes if foe.shot_increment), default=0)
        has_curtains = not self.encounter.view.lines[:, 4].all()
        has_heights, minds_distance = (
            len({ground.elevation for ground in grounds}) > 1,
            any(map(self.rules.minds_distance, foes)),
        )
        return 4 * (1 + max(increments, has_heights + 2 * has_curtains + 4 * minds_distance))

    @cached_property
    def _occurs(self) -> Mask:
        """[profile, exposure, variant]. Foes that stay put can make only a few of the attacks."""
        encounter, (exposures, exposure_of) = self.encounter, self.layout.numbered("exposure")
        is_fixed = encounter.is_static and not encounter.setting.has_doors
        occurs = np.zeros((len(self._examples), len(exposures), self._variants), np.bool_)
        occurs[self._attacks_as] = not is_fixed
        if is_fixed and encounter.foes:
            threats, exposure_at = encounter.around(encounter.start).threats, exposure_of[self.layout.ground_at]
            is_foe = threats.foes < len(encounter.foes)
            profiles, flags = self._attacks_as[self.profiles[threats.foes[is_foe], 0]], threats.flags[is_foe]
            positions = threats.positions()[is_foe]
            for variant in (0, variant_of(of_opportunity(flags)), variant_of(flags)):
                occurs[profiles, exposure_at.ravel()[positions], variant] = True
            # A step into a foe's space can provoke from a square that it does not threaten.
            blocks = flags & BLOCKS > 0
            beside = (positions[blocks, None] + offsets(encounter.board.width)).clip(0, exposure_at.size - 1)
            occurs[profiles[blocks, None], exposure_at.ravel()[beside], 0] = True
        return occurs

    def _attack(self, guard: int, kind: int) -> NDArray[np.float64]:
        """As [profile, exposure, variant, share]."""
        rules, name, exposures = self.rules, self._attack_kinds.values[kind], self.layout.numbered("exposure")[0]
        variants = np.arange(self._variants)
        # Each variant stands for the one with only the bits that this attack can depend on.
        bits = -1 if name in SHOTS else 2 * FROM_AFAR - 1 - (COVERED | BLIND) * (name not in OWN_TURN_ATTACKS)
        if not rules.melee.past_cover:
            bits = ~(FLANKED | COVERED) if name in SHOTS else FROM_AFAR | FLANKED * (rules.melee.flanking != "none")
        possible, found = variants & bits == variants, np.empty((*self._occurs.shape, 4))
        found[:] = 1, 0, 1, 0
        for profile, exposure, variant in np.argwhere(self._occurs & possible).tolist():
            target = target_of(self.guards.values[guard], exposures[exposure], variant, name)
            foe = self._examples[profile][0]
            if not target.afar or rules.minds_distance(foe):
                found[profile, exposure, variant] = self._after(rules.attacks(foe, name, target))
        found = found[self._attacks_as][:, :, variants & bits]
        if found[..., 3].any():
            self.stops(BLOCK)
        self.met_certain_harm |= not found[..., 2].all()
        return found

    def _after(self, attacks: tuple[Attack, ...]) -> tuple[float, ...]:
        """A game may give the very same answer to many questions."""
        if id(attacks) not in self._shares:
            self._shares[id(attacks)] = self.objective.after(attacks), attacks
        return self._shares[id(attacks)][0]

    @property
    def arrays(self) -> Tables:
        if self._arrays is None:
            self._arrays, self._version = self._pack(), self._version + 1
        return self._arrays

    @property
    def version(self) -> int:
        """It changes whenever `arrays` does."""
        return self._version + (self._arrays is None)

    def _pack(self) -> Tables:
        encounter, layout, diagonals = self.encounter, self.layout, self.encounter.diagonals
        for passing, passes in sorted(self._asked, reverse=True):
            if passing not in self._meetings or (passes and (self._meetings[passing][:, 0] == NO_RISK).all()):
                self._meetings[passing] = self._meet(passing)
        blank = next(iter(self._meetings.values()), np.zeros((len(self._examples), 4, 1), np.int32))
        meetings = np.stack([self._meetings.get(each, blank) for each in range(max(len(self._passings), 1))], axis=1)
        exposures, exposure_of = layout.numbered("exposure")
        attacks = np.ones(
            (len(self.guards), len(self._attack_kinds), len(self._examples), len(exposures), self._variants, 4)
        )
        attacks[..., 1::2] = 0
        shoots = any(foe.shot_range for foe in encounter.foes)
        for kind, name in enumerate(self._attack_kinds.values):
            on_own_turn = not encounter.is_static or name == FULL_ATTACK
            on_own_turn &= name not in (TWO_ATTACKS, TWO_SHOTS) or any(foe.movement.briskly for foe in encounter.foes)
            occurs = on_own_turn or name == SHOT or name not in OWN_TURN_ATTACKS
            if self._examples and occurs and (shoots or name not in SHOTS):
                moving = {mode.guard for mode in self._modes}  # only a step provokes
                for guard in range(len(self.guards)) if name in OWN_TURN_ATTACKS else moving:
                    if (guard, kind) not in self._attacks:
                        self._attacks[guard, kind] = self._attack(guard, kind)
                    attacks[guard, kind] = self._attacks[guard, kind]
        numbers = self._numbers()
        spans = [[choice[:2] for choice in by_bend] or [(0, 0)] * len(_BENDS) for by_bend in self._by_bend.values]
        steps, span_array = self._summaries(numbers), np.array(spans, np.int32)
        least = np.column_stack([steps["straight"], steps["diagonal"]]) % UNLIMITED
        least = np.minimum(least // HALF, _DEAREST).astype(np.int16)
        if layout.occupied.size:  # a step that only a tumble can make is still a step
            each = least[layout.occupied]
            least[: len(each)] = np.where(each.any(axis=1), np.where(each > 0, each, _DEAREST).min(axis=1), 0)
        if not encounter.is_static:  # a foe may open a door that the mover cannot
            least[: len(layout.opened) - 1] = least[layout.opened[:-1]]
        halves = np.empty(layout.entry_at.shape, np.int16)
        halves[:, ::2], halves[:, 1::2] = (
            least[:, 0].take(layout.entry_at[:, ::2]),
            least[:, 1].take(layout.entry_at[:, 1::2]),
        )
        self.tolls, self.one_guard = self._by_position(steps)  # these three are as in `Job`
        self.most_ways = int(np.diff(span_array).max(initial=1)) * (1 + bool(self.rules.actions))
        return Tables(
            spots=self._spots(halves, exposure_of, steps["slots"]),
            opened=layout.opened,
            occupied=layout.occupied,
            leaving_reach=self.rules.melee.leaving_reach,
            strikes_first=self.rules.melee.strikes_first,
            goes_on=self.rules.goes_on,
            has_actions=bool(self.rules.actions),
            halves=halves,
            offsets=offsets(encounter.board.width),
            choices=span_array[numbers],
            modes=self._mode_records(),
            ways=np.array(self._ways, records.WAY),
            risks=np.array(self._risks or [(0,) * len(records.RISK.names or ())], records.RISK),
            chances=np.array(self.chances),
            profiles=self.profiles,
            meetings=np.ascontiguousarray(meetings),
            attacks=attacks,
            reaches=np.array([foe.reach_band[1] if foe.threatens else -1 for foe in encounter.foes], np.int32),
            width=encounter.board.width,
            mover_side=layout.side,
            diagonal=diagonals.cost(1, diagonal=True),
            grain=diagonals.grain,
            bias=diagonals.bias,
            lasting_slot=self._lasting[0],
            lasts=self._lasting[1],
            halt=self.stops.numbers.get(BLOCK, NONE),
            partway=NONE,
        )

    def _goes_straight_on(self, number: int) -> bool:
        mode = self._modes[number]
        if mode.can_end or mode.between != NONE or not mode.watches_heading:
            return False
        return not any(
            any(each.modes for each in bent)
            or any(way[_RENEWS] for each in (straight, dear) for way in self._ways[each.first : each.last])
            for straight, *bent, dear in (self._by_bend.values[each] for each in set(self._choices[number].values()))
        )

    def _mode_records(self) -> Records:
        betweens = {self.modes.values[each.between][0]: each.between for each in self._modes if each.between != NONE}
        rows = []
        for number, ((value, steps_left, _, straight), mode) in enumerate(
            zip(self.modes.values, self._modes, strict=True)
        ):
            if (begins := mode.between) == NONE and steps_left is None and not straight:
                begins = betweens.get(value, NONE)
            worth = 0 if mode.between == NONE else self._restarts.get(number, UNLIMITED)
            leads = not mode.watches_heading and (begins != NONE or not betweens)
            flags = number in self.partway, number in self._restarts, leads, self._goes_straight_on(number)
            rows.append((worth, mode.guard, mode.between, begins, *mode[2:], *flags))
        return np.array(rows, records.MODE)

    def _spots(self, halves: NDArray[np.int16], exposure_of: NDArray[np.int32], slots: NDArray[np.int32]) -> Records:
        layout, board = self.layout, self.encounter.board
        spots = np.zeros(board.kinds.size, records.SPOT)
        spots["row"], spots["column"] = np.divmod(np.arange(board.kinds.size), board.width)
        spots["exposure"] = exposure_of[layout.ground_at.ravel()]
        rolls_in = {slot: rolls for slot in range(len(self.slots)) if (rolls := slots >> slot & 1 > 0).any()}
        if self._lasting[0] not in rolls_in and self._lasting[1] <= UNLIMITED:
            spots["to_slot"][:, self._lasting[0]] = UNREACHABLE
        for slot, rolls in rolls_in.items():
            rolls[: len(layout.occupied)] |= rolls[layout.occupied].any(axis=1)
            rolls[: len(layout.opened) - 1] |= rolls[layout.opened[:-1]]
            origins = np.reshape(rolls[layout.entry_at].any(axis=1), board.shape)
            spots["to_slot"][:, slot] = distances_to(origins, halves, min(self.stride, UNREACHABLE - 1))
        return spots

    def _by_position(self, steps: Records) -> tuple[NDArray[np.float64], Mask]:
        """Of the steps onto each: the most that one leaves of the odds, and whether all lead to the same guard."""
        layout = self.layout
        places = {id(ground): number for number, ground in enumerate(layout.grounds)}
        entered = np.array([places[id(entry.ground)] for entry in layout.entries], np.intp)
        tolls, lowest, highest = (np.full(len(layout.grounds), blank) for blank in _NO_WAYS[2:5])
        np.maximum.at(tolls, entered, steps["toll"][:-1])
        np.minimum.at(lowest, entered, steps["lowest_guard"][:-1])
        np.maximum.at(highest, entered, steps["highest_guard"][:-1])
        at = layout.ground_at.ravel()
        return np.where(tolls < 0, 1.0, tolls)[at], (lowest >= highest)[at]
