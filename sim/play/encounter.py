"""A game's rules, applied to one mover of one scenario."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.ground import FLOOR
from sim.board.sight import NOBODY, View, are_opposite
from sim.board.square import Square
from sim.board.straight import grid_distance
from sim.model.check import Check
from sim.model.creatures import Foe, FoeMovement, Mover
from sim.model.events import DoorOpened, FoeMoved, FoesWoke
from sim.model.movement import DIAGONALS, SQUARE
from sim.model.risks import CHARGE, FULL_ATTACK, ONE_ATTACK, SHOT, Attack, Risk
from sim.model.rules import Entry, Meeting, Refused, Relation, Setting, Spring, Target
from sim.model.scenario import Scenario
from sim.model.state import ASLEEP, FLAT_FOOTED, STANDING, Stance, State, Token
from sim.play import floods, foes, threats
from sim.play.doors import Doors, DoorSet, DoorSteps
from sim.play.layout import Layout
from sim.play.moments import DODGE, Fallback, Line, Moment, Trial
from sim.play.threats import CAN_SHOOT, IS_ASLEEP, IS_FLAT_FOOTED, POSITION, SIDE, Places, Threats
from sim.play.variants import target_of, variant_of
from sim.play.walking import turn_kinds, walker_of, walking_of, walks

OWN_TURN_ATTACKS = (FULL_ATTACK, ONE_ATTACK, CHARGE, SHOT)  # in the order of their numbers in `threats`
NO_LIMIT = 1 << 30  # turns
_SQUARES_KEPT = 500_000  # each remembered position holds tables the size of the map


class Replies(NamedTuple):
    """The foes' round, for each of some positions of the mover. The middle two are as in `foes.Round`."""

    places: Places
    attacks: NDArray[np.int32]
    paths: NDArray[np.int32]
    opened: dict[int, dict[int, DoorSet]]  # by reply, if any door opens in it, and by foe

    def doors(self, reply: int, open_before: DoorSet) -> DoorSet:
        return open_before.union(*self.opened[reply].values()) if reply in self.opened else open_before


class Encounter:
    def __init__(self, scenario: Scenario, mover: str | None = None) -> None:
        self.scenario, self.board, self.foes = scenario, scenario.board, scenario.foes
        self.mover: Mover = scenario.mover(mover)
        self.diagonals = DIAGONALS[scenario.diagonals]
        self.doors = Doors(self.board)
        self.setting = Setting(
            scenario.options, scenario.pace, self.board.grounds, len(self.doors.closed) > 0, self.foes
        )
        self.rules = scenario.ruleset.rules(self.mover, self.setting)
        chases = scenario.foes_do == "chase"
        self._moves = [chases and foe.threatens and foe.speed > 0 and not foe.holds for foe in self.foes]
        self._walkers = {walker_of(foe): foe for foe in compress(self.foes, self._moves)}
        # Where no foe can move or gain anything by waking, only the mover carries from one turn to the next.
        self.is_static = not (any(self._moves) or (chases and any(foe.stance != STANDING for foe in self.foes)))
        self.limit = NO_LIMIT if scenario.turns is None else scenario.turns
        self.start = State(
            Token(self.mover.at, self.mover.stance),
            tuple(
                Token(foe.at, foe.stance if self.is_static or foe.alert else foe.stance.gaining(ASLEEP))
                for foe in self.foes
            ),
            tuple(Token(ally.at) for ally in scenario.allies),
            self.doors.open_at_first,
        )
        self.surroundings = lru_cache(max(4, _SQUARES_KEPT // self.board.kinds.size))(self._surroundings)
        self._walking_with = lru_cache(max(4, _SQUARES_KEPT // self.board.kinds.size))(self._walking_when_open)
        self.places_of = lru_cache(1024)(self._places_of)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.board, self.mover.side, self.rules)

    @property
    def view(self) -> View:
        return self.doors.view(self.doors.open_at_first)

    @cached_property
    def door_steps(self) -> DoorSteps:
        layout = self.layout
        return DoorSteps(self.doors, layout.opened[layout.entry_at] != layout.entry_at, layout.sides.ravel())

    @property
    def goal(self) -> Mask:
        """As [row, column], with everyone where they start."""
        return self.around(self.start).goal.reshape(self.board.shape)

    @property
    def stops(self) -> Mask:
        """Likewise, where a turn may end."""
        return self.around(self.start).stops.reshape(self.board.shape)

    def around(self, state: State) -> "Surroundings":
        return self.surroundings(self.places_of(state.foes), state.open_doors)

    def _surroundings(self, places: bytes, open_doors: DoorSet) -> "Surroundings":
        return Surroundings(self, np.frombuffer(places, np.int32).reshape(-1, 3).copy(), open_doors)

    def _places_of(self, tokens: tuple[Token, ...]) -> bytes:
        """The creatures other than the mover, as compiled code reads them."""
        rows = []
        for number, (creature, (square, stance)) in enumerate(
            zip((*self.foes, *self.scenario.allies), (*tokens, *self.start.allies), strict=True)
        ):
            position, side = self.board.number(square), creature.side
            if square != creature.at:
                side = self.walking.sides[self.creatures[number]["walker"], position]
            asleep, flat_footed = ASLEEP in stance.conditions, FLAT_FOOTED in stance.conditions
            rows.append((position, side, IS_ASLEEP * asleep + IS_FLAT_FOOTED * flat_footed))
        return np.array(rows, np.int32).tobytes()

    def tokens_of(self, places: Places) -> tuple[Token, ...]:
        return tuple(
            Token(self.board.square(position), _FOE_STANCES[flags])
            for position, _, flags in places[: len(self.foes)].tolist()
        )

    @cached_property
    def creatures(self) -> threats.Records:
        rules, rows = self.rules, []
        for number, foe in enumerate(self.foes):
            post_range = floods.NO_POST if foe.guards is None else foe.guards // 5
            walker = list(self._walkers).index(walker_of(foe)) if self._moves[number] else 0
            attacking, at_most, charging, steps = foe.movement if self._moves[number] else FoeMovement(0, 0)
            reach = (foe.side, *foe.reach_band, foe.shot_range * foe.threatens)
            where = (self.board.number(foe.at), post_range, walker, steps, number, foe.shot_increment)
            moves = self._moves[number]
            traits = (rules.blocks(foe), not moves, moves and self._prefers_shot(foe), foe.opens_doors)
            rows.append(
                (
                    attacking,
                    at_most,
                    charging,
                    *reach,
                    *where,
                    foe.threatens,
                    *traits,
                    rules.flanking_and_cover,
                    foe.steps_to_full_attack,
                )
            )
        creatures = np.zeros(len(self.foes) + len(self.scenario.allies), threats.CREATURE)
        creatures[: len(rows)] = rows
        if not self.is_static:
            places = np.frombuffer(self.places_of(self.start.foes), np.int32).reshape(-1, 3).copy()
            foes.group_sleepers(self.view, self.walking, creatures, places, len(self.foes))
        return creatures

    def _prefers_shot(self, foe: Foe) -> bool:
        if not foe.shot_range:
            return False
        target = Target(self.rules.guard(STANDING), self.layout.underfoot(self.mover.at).exposure)
        shot, melee = (
            sum(each.hits * each.dice().mean for each in self.rules.attacks(foe, kind, target))
            for kind in (SHOT, ONE_ATTACK)
        )
        return shot > melee

    @cached_property
    def order(self) -> NDArray[np.int32]:
        """The creatures, as a step meets them."""
        hardest = sorted(range(len(self.foes)), key=lambda number: self.rules.hardness(self.foes[number]), reverse=True)
        return np.array([*hardest, *range(len(hardest), len(self.creatures))], np.int32)

    @cached_property
    def walking(self) -> floods.Walking:
        return walking_of(self.scenario, self.setting, list(self._walkers.values()))

    @cached_property
    def dodges(self) -> bool:
        """Whether attacks share a dodge, so that they cannot be worked out apart."""
        guard = self.rules.guard(STANDING)
        return bool(self.foes) and any(each.dodge for each in self.attacks(0, FULL_ATTACK, 0, guard, self.mover.at))

    def sleepers(self, state: State) -> list[str]:
        return [foe.name for foe, token in zip(self.foes, state.foes, strict=True) if ASLEEP in token.stance.conditions]

    def woken(self, state: State, foe: int) -> State:
        """The state once that foe is awake, with those that see it."""
        if ASLEEP not in state.foes[foe].stance.conditions:
            return state
        wakes = (self.creatures["group"] == self.creatures["group"][foe]).tolist()
        tokens = (
            Token(each.square, each.stance.losing(ASLEEP)) if its else each
            for each, its in zip(state.foes, wakes, strict=False)
        )
        return state._replace(foes=tuple(tokens))

    def attacks(self, foe: int, kind: str, flags: int, guard: Hashable, square: Square) -> tuple[Attack, ...]:
        """A foe's attacks of that kind on a mover at `square`. `flags` are those of `Threats`."""
        target = target_of(guard, self.layout.underfoot(square).exposure, variant_of(flags), kind == SHOT)
        return self.rules.attacks(self.foes[foe], kind, target)

    def replies(
        self, places: Places, open_doors: DoorSet, movers: NDArray[np.intp], with_paths: bool = False
    ) -> Replies:
        """Where the foes go and what they do, against a mover that ends its turn on each of those positions."""
        count, after = len(self.foes), np.repeat(places[None], len(movers), axis=0)
        longest = max(foe.movement.at_most for foe in self.foes) // SQUARE * 2 + 3 if with_paths else 0
        attacks = np.empty((len(movers), count, 2), np.int32)
        paths = np.zeros((len(movers), count * with_paths, longest), np.int32)
        rows = np.empty((len(movers), 2), np.int64)
        rows[:, 0], rows[:, 1] = movers, self.layout.sides.ravel()[movers]
        replies = Replies(after, attacks, paths, {})
        self._play_on(replies, rows, 0, open_doors)
        return replies

    def _play_on(
        self,
        replies: Replies,
        movers: NDArray[np.int64],
        first: int,
        open_doors: DoorSet,
        opener: int = NOBODY,
        has_to_attack: bool = False,
    ) -> None:
        """The round against those movers, which are the `replies` from `first` on. A door changes the rest of it."""
        part, has_doors = slice(first, first + len(movers)), open_doors != self.doors.all_open
        opening = np.full((len(movers), 4 * has_doors), NOBODY, np.int32)
        done, walking = foes.Round(replies.attacks[part], replies.paths[part], opening), self._walking_with(open_doors)
        view = self.doors.view(open_doors)
        foes.take_turns(
            view, walking, self.creatures, len(self.foes), movers, replies.places[part], done, opener, has_to_attack
        )
        for index in np.flatnonzero(opening[:, 0] != NOBODY).tolist() if has_doors else ():
            who, position, direction, attacks = opening[index].tolist()
            steps = self._door_steps_of_foes[self.creatures["walker"][who]]
            doors = steps.doorways[steps.at[position, direction]] - open_doors
            replies.opened.setdefault(first + index, {})[who] = doors
            self._play_on(replies, movers[index : index + 1], first + index, open_doors | doors, who, bool(attacks))

    @cached_property
    def _door_steps_of_foes(self) -> list[DoorSteps]:
        """By kind of foe."""
        step_at, has_door = self.walking.step_at, np.append(self.walking.steps["door"], False)
        return [
            DoorSteps(self.doors, has_door[each], sides)
            for each, sides in zip(step_at, self.walking.sides, strict=True)
        ]

    def _walking_when_open(self, open_doors: DoorSet) -> floods.Walking:
        walking = self.walking
        if open_doors == self.doors.open_at_first:
            return walking
        are_open = np.array([steps.are_open(open_doors) for steps in self._door_steps_of_foes], np.bool_)
        step_at = walking.step_at + len(walking.steps) * are_open.reshape(walking.step_at.shape).astype(np.int32)
        steps = np.tile(walking.steps, 2)
        steps["door"][len(walking.steps) :] = False
        return walking._replace(step_at=step_at, steps=steps)

    def foes_round(
        self, state: State, guard: Hashable, turn: int, shown_as: int | None = None
    ) -> tuple[State, list[Line]]:
        """The foes' turns, which follow the mover's turn number `turn`."""
        square, position, around = state.mover.square, self.board.number(state.mover.square), self.around(state)
        paths: dict[int, list[int]] = {}
        opened: dict[int, DoorSet] = {}
        if self.is_static:
            after = state
            deeds = [(foe, threats.attack_in_place(flags), flags) for foe, flags in sorted(around.threats.at(position))]
        else:
            done = self.replies(around.places, state.open_doors, np.array([position]), with_paths=True)
            after = state._replace(foes=self.tokens_of(done.places[0]), open_doors=done.doors(0, state.open_doors))
            opened = done.opened.get(0, {})
            deeds = [(foe, kind, flags) for foe, (kind, flags) in enumerate(done.attacks[0].tolist())]
            paths = {foe: row[row[0] : 0 : -1] for foe, row in enumerate(done.paths[0].tolist()) if row[0] > 1}
        sleep_on = self.sleepers(after)
        woke = tuple(name for name in self.sleepers(state) if name not in sleep_on)
        lines: list[Line] = [FoesWoke(woke)] if woke else []
        for foe, kind, flags in deeds:
            name = self.foes[foe].name
            lines += [DoorOpened(door, name) for door in sorted(opened.get(foe, ()))]
            if foe in paths:
                lines.append(FoeMoved(name, tuple(map(self.board.square, paths[foe])), kind == threats.CHARGES))
            for attack in self.attacks(foe, OWN_TURN_ATTACKS[kind], flags, guard, square) if kind >= 0 else ():
                place = (shown_as or turn, square, square, Fallback(state, guard, turn, len(lines) + 1))
                group = (turn, DODGE) if attack.dodge else None
                lines.append(Moment(Trial(Risk(), (attack,)), *place, group, name, warning=str(attack)))
        return after, lines

    def checks_set_by(self, foe: Foe) -> list[Check]:
        """What it takes to get past or through this foe alone, on open floor."""
        rules, floor = self.rules, self.rules.underfoot([FLOOR], squeezed=False)
        kinds = [kind for words in rules.openers(STANDING) for kind in turn_kinds(rules, words, STANDING, False, True)]
        ways = walks(rules, Entry(floor.leaving, floor))
        meetings: list[tuple[Hashable, Relation]] = [(kind.passing, "past") for kind in kinds if kind.passing]
        meetings += [(way.passing, "past") for way in ways if not meetings]
        checks = []
        for passing, relation in meetings * foe.threatens + [(way.passing, "through") for way in ways]:
            with suppress(Refused):
                risk = rules.meet(Meeting(foe, passing, relation, FLAT_FOOTED in foe.stance.conditions))
                checks += [risk.check] if risk and risk.check else []
        return list(dict.fromkeys(checks))


_FOE_STANCES = [
    Stance(conditions=frozenset([ASLEEP] * bool(flags & IS_ASLEEP) + [FLAT_FOOTED] * bool(flags & IS_FLAT_FOOTED)))
    for flags in range(4)
]


class Surroundings:
    """The board as the mover finds it, with the others in their `places`. Masks are flat, by position."""

    def __init__(self, encounter: Encounter, places: Places, open_doors: DoorSet) -> None:
        self.open_doors, self.view = open_doors, encounter.doors.view(open_doors)
        self.within_reach = cache(self._within_reach)
        self.encounter, self.places, layout = encounter, places, encounter.layout
        self.threats: Threats = threats.survey(self.view, encounter.creatures, places, encounter.order, layout.sides)
        self.stops: Mask = layout.can_stop.ravel() & ~self.threats.crowded
        start = encounter.board.number(encounter.mover.at)
        self.stops[start] = not self.threats.crowded[start]  # it may stay wherever it was put
        if encounter.mover.goal.foe and encounter.mover.attacks_from_within:
            self.stops |= layout.can_stop.ravel() & self.in_reach

    @cached_property
    def goal(self) -> Mask:
        encounter, goal = self.encounter, self.encounter.mover.goal
        if goal.foe:
            return self.stops & (self._flanking() if goal.flank else self.in_reach)
        squares = np.zeros_like(self.stops)
        squares[[encounter.board.number(square) for square in goal.squares]] = True
        return self.stops & squares

    def opening(self, doors: DoorSet) -> "Surroundings":
        return self.encounter.surroundings(self.places.tobytes(), self.open_doors | doors)

    @cached_property
    def doors_in_reach(self) -> DoorSet:
        """The closed doors that a foe might strike through, or be struck through."""
        encounter, found = self.encounter, set[int]()
        for foe, (position, side, _) in zip(encounter.foes, self.places.tolist(), strict=False):
            far = max(foe.reach_band[1], encounter.mover.reach_band[1] * bool(encounter.mover.goal.foe))
            found |= encounter.doors.near(encounter.board.square(position), side, far + encounter.mover.side - 1)
        return frozenset(found - self.open_doors)

    @cached_property
    def doors_that_shield(self) -> DoorSet:
        """The closed doors whose opening might change an attack."""
        if self.open_doors == self.encounter.doors.all_open:
            return frozenset()
        doors = self.encounter.doors
        opened = self.opening(doors.all_open)
        if all(map(np.array_equal, self.threats, opened.threats)) and np.array_equal(self.goal, opened.goal):
            return frozenset()
        seen = opened.threats.any(CAN_SHOOT).reshape(self.encounter.board.shape)
        return (self.doors_in_reach | doors.beside(seen)) - self.open_doors

    def spring_squares(self, spring: Spring, last: bool) -> Mask:
        """Where its attack can be made from. As the `last` turn to a foe, that has to be the goal."""
        if last and self.encounter.mover.goal.foe:
            return self.goal & (spring.foe == self.quarry)
        return self.within_reach(spring.foe) & self.stops

    @property
    def in_reach(self) -> Mask:
        return self.within_reach(self.quarry)

    def _within_reach(self, foe: int) -> Mask:
        """The positions, free or not, from which the mover would threaten that foe."""
        encounter, (near, far) = self.encounter, self.encounter.mover.reach_band
        board, sides = encounter.board, encounter.layout.sides
        (top, left), side = board.square(self.places[foe, POSITION]), self.places[foe, SIDE]
        close, margin = np.zeros(board.shape, np.bool_), far + encounter.mover.side
        close[max(top - margin, 0) : top + side + margin, max(left - margin, 0) : left + side + margin] = True
        positions = np.flatnonzero(close & board.enterable & (sides > 0))
        who = np.full(len(positions), NOBODY)
        for number, (at, across, _) in enumerate(self.places.tolist()):  # one that stands there breaks no line
            down, right = positions // board.width - at // board.width, positions % board.width - at % board.width
            who[(down >= 0) & (down < across) & (right >= 0) & (right < across)] = number
        strikers = np.column_stack(np.broadcast_arrays(positions, sides.ravel()[positions], who, near, far))
        in_reach = np.zeros_like(self.stops)
        in_reach[positions] = self._can_strike(strikers, foe)
        return in_reach

    @cached_property
    def quarry(self) -> int:
        """The number of the foe that the goal names."""
        scenario = self.encounter.scenario
        return [foe.name for foe in scenario.foes].index(scenario.foe(self.encounter.mover.goal.foe or "").name)

    def _can_strike(self, strikers: NDArray[np.int64], foe: int) -> Mask:
        found = np.empty(len(strikers), np.bool_)
        threats.can_strike(self.view, self.places, np.ascontiguousarray(strikers, np.int64), foe, found)
        return found

    def _flanking(self) -> Mask:
        """The positions whose line to a threatening ally's centre passes through opposite sides of the foe's space."""
        encounter, flanking = self.encounter, np.zeros_like(self.stops)
        board, allies = encounter.board, encounter.scenario.allies
        rows = [
            (board.number(ally.at), ally.side, who, *ally.reach_band)
            for who, ally in enumerate(allies, len(encounter.foes))
        ]
        (top, left), side = board.square(self.places[self.quarry, POSITION]), int(self.places[self.quarry, SIDE])
        for ally in compress(allies, self._can_strike(np.array(rows).reshape(-1, 5), self.quarry)):
            for position in np.flatnonzero(self.in_reach).tolist():
                square = board.square(position)
                across = int(encounter.layout.sides[square])
                ends = (2 * square.column + across, 2 * square.row + across)
                ends_at_ally = (2 * ally.at.column + ally.side, 2 * ally.at.row + ally.side)
                spaces = (position, across, board.number(ally.at), ally.side, self.places[self.quarry, POSITION], side)
                if are_opposite(*ends, *ends_at_ally, left, top, side):
                    flanking[position] |= threats.heights_flank(encounter.view, *spaces)
        return flanking

    def charge_ends(self, start: int) -> NDArray[np.intp]:
        """Where a charge at a foe in sight may end: on the goal, two steps away or more, with none in reach nearer."""
        width, ends = self.encounter.board.width, np.flatnonzero(self.in_reach)
        (quarry, across, _), side = self.places[self.quarry].tolist(), int(self.encounter.layout.sides.flat[start])
        if not threats.can_see(self.view, start, side, quarry, across):
            return ends[:0]
        distances = np.array(
            [grid_distance(end % width - start % width, end // width - start // width) for end in ends.tolist()]
        )
        allowed: NDArray[np.intp] = ends[
            (distances == distances.min(initial=1 << 30)) & (distances > 1) & self.goal[ends]
        ]
        return allowed


def threatened_squares(scenario: Scenario, places: Places | None = None) -> dict[str, list[Square]]:
    """The squares that each foe threatens from its place, or from where it starts, of those that can be entered."""
    board, everyone = scenario.board, (*scenario.foes, *scenario.allies)
    creatures = np.zeros(len(everyone), threats.CREATURE)
    for row, foe in zip(creatures, scenario.foes, strict=False):
        (row["near"], row["far"]), row["threatens"] = foe.reach_band, foe.threatens
    if places is None:
        places = np.array([(board.number(each.at), each.side, 0) for each in everyone], np.int32).reshape(-1, 3)
    order = np.arange(len(everyone), dtype=np.int32)
    found = threats.survey(View.of(board), creatures, places, order, board.enterable.astype(np.int64))
    squares: dict[str, list[Square]] = {foe.name: [] for foe in scenario.foes}
    for number, position in zip(found.foes.tolist(), found.positions().tolist(), strict=True):
        squares[scenario.foes[number].name].append(board.square(position))
    return squares
