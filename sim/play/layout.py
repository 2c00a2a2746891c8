"""The board as a creature of one size finds it, with nobody else on it.

A creature's *position* is the number of its top-left square, as `Board.number` gives it.
"""

from dataclasses import replace
from functools import cache, cached_property
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board, Mask, neighbours
from sim.board.distances import offsets
from sim.board.ground import Ground
from sim.board.shapes import EXTRA_COLUMN, EXTRA_ROW
from sim.board.square import DIRECTIONS, EAST, SOUTH, Square
from sim.board.walls import Door, under_lines
from sim.model.hazards import hazard_of
from sim.model.rules import HIGHEST_STEP, UNLIMITED, Entry, Occupant, Refused, Rules, Underfoot, Way
from sim.model.state import STANDING
from sim.play.squeezing import Squeezing, sides_on
from sim.play.steps import ways

NO_STEP = -1
_LONG_JUMP = 12  # squares; longer lines are not worth measuring, since the DC ends a jump first
OCCUPANTS: tuple[Occupant, ...] = get_args(Occupant)


class Layout:
    """`grounds[ground_at[row, column]]` is what is underfoot, and `entries[entry_at[position, direction]]` a step."""

    def __init__(
        self, board: Board, side: int, rules: Rules, overhangs: bool = True, start: Square | None = None
    ) -> None:
        """Only a mover has a `start`. A foe that squeezes takes up a square."""
        self.board, self.side, self.rules, self._start = board, side, rules, start
        self.sides = sides_on(board, side, overhangs, self._board_steps)
        is_at_door = start is not None and side > 1 and self._board_steps is not board.steps
        if is_at_door and (
            own := sides_on(board, side, overhangs)[start]
        ):  # nobody starts halfway through a closed door
            self.sides[start] = own
        self.squeezing = Squeezing(self.sides, side, self._board_steps)
        self.steps_within = self.squeezing.steps_within
        self.shapes = self.sides if start is None else self.squeezing.shapes(self._board_steps)
        if is_at_door:
            self.shapes[start] = self.squeezing.shapes(board.steps)[start]
        self.grounds, self.ground_at = self._survey()
        self.can_stop: Mask = self.table("can_stop") & (self.sides > 0) & ~self.squeezing.needless
        if side > 1 and not rules.is_airborne(rules.guard(STANDING)):
            self.can_stop &= self._is_on_ground(share=0.5 if overhangs else 1)
        self.entries, self.entry_at = self._classify_steps()
        # By entry, with NO_STEP last: the same step once its door is open.
        self.opened = np.array([*range(len(self.entries)), NO_STEP], np.int32)
        for number in [number for number, entry in enumerate(self.entries) if entry.door]:
            self.opened[number] = len(self.entries)
            self.entries.append(self.entries[number]._replace(door=False))
        # Likewise [entry, occupant], where the rules mind them.
        self.occupied = np.tile(
            np.arange(len(self.entries), dtype=np.int32)[:, None], len(OCCUPANTS) * rules.minds_occupants
        )
        for number, occupant in np.argwhere(self.occupied[:, 1:] >= 0).tolist():
            self.occupied[number, occupant + 1] = len(self.entries)
            self.entries.append(self.entries[number]._replace(occupant=OCCUPANTS[occupant + 1]))
        self.ways = cache(self._ways)

    def _ways(self, mode: Any, entry: int, bend: int | None) -> list[Way]:
        step = self.entries[entry]
        return ways(self.rules, mode, step if bend is None else step._replace(bend=bend))

    def underfoot(self, square: Square) -> Underfoot:
        return self.grounds[self.ground_at[square]]  # type: ignore[no-any-return]

    def position_for(self, square: Square) -> Square:
        """Where the mover stands to be at a goal or a waypoint."""
        return square if square == self._start else self.squeezing.with_room(square)

    def table(self, feature: str) -> NDArray[Any]:
        """A feature of `Underfoot` at each square."""
        return np.array([getattr(ground, feature) for ground in self.grounds])[self.ground_at]

    def numbered(self, feature: str) -> tuple[list[Any], NDArray[np.int32]]:
        """The values that a feature of `Underfoot` takes, and which of them each kind of ground has."""
        values: dict[Any, int] = {}
        numbers = [values.setdefault(getattr(ground, feature), len(values)) for ground in self.grounds]
        return list(values), np.array(numbers, np.int32)

    def entry(self, origin: Square, square: Square) -> Entry:
        """The step between two neighbours, unless the creature's body cannot make it."""
        board, direction = self.board, origin.direction_to(square)
        if (number := self.entry_at[board.number(origin), direction]) != NO_STEP and direction is not None:
            entry = self.entries[int(number)]
            entry = entry._replace(
                left=self.underfoot(origin).brink, diagonal=direction % 2 == 1 and not entry.lines_up
            )
            # A route that is typed may jump any ground, so any step can be part of a run-up.
            return entry._replace(gap_ahead=True) if self.rules.run_up else entry
        if not self.sides[square]:
            raise Refused(f"{square} {board[square].why_closed or 'has no room for the mover'}")
        if self.squeezing.needless[square]:
            raise Refused(f"the mover does not squeeze at {square}, having room at {self.squeezing.with_room(square)}")
        if direction is not None and self.squeezing.open_steps(board.steps)[origin][direction]:
            raise Refused(
                f"the step from {origin} to {square} is squeezed, and leads neither into a gap nor out of one"
            )
        beside = (Square(origin.row, square.column), Square(square.row, origin.column))
        if corner := next((each for each in beside if board.solid[each]), None):
            raise Refused(f"the step from {origin} to {square} cuts the corner of the wall at {corner}")
        locked = self.steps_within(replace(board, doors=()).steps)[origin][direction]
        raise Refused(f"the step from {origin} to {square} meets a {'locked door' if locked else 'wall'}")

    def _underfoot(self, grounds: list[Ground], squeezed: bool) -> Underfoot:
        # A big creature steps over a crack.
        grounds = [ground for ground in grounds if not ground.is_chasm] or grounds
        plain = self.rules.underfoot(grounds, squeezed)
        hazards = dict.fromkeys(hazard_of(ground, self.rules.hazards) for ground in grounds if ground.is_hazard)
        return replace(plain, hazards=tuple(hazards)) if hazards else plain

    def _under(self, values: NDArray[Any]) -> tuple[NDArray[Any], Mask]:
        """The values of the squares of each position's whole space, and which of them the creature covers."""
        side = self.side
        under = np.lib.stride_tricks.sliding_window_view(np.pad(values, (0, side - 1)), (side, side))
        rows, columns = (self.sides + (self.shapes & extra > 0) for extra in (EXTRA_ROW, EXTRA_COLUMN))
        down, across = np.indices((side, side))
        return under, (down < rows[..., None, None]) & (across < columns[..., None, None])

    def _is_on_ground(self, share: float) -> Mask:
        under, covered = self._under(self.board.enterable)
        enough: Mask = (under & covered).sum(axis=(-2, -1)) >= share * covered.sum(axis=(-2, -1))
        return enough

    def _survey(self) -> tuple[list[Underfoot], NDArray[np.intp]]:
        board, side = self.board, self.side
        if side == 1:
            return [self._underfoot([ground], squeezed=False) for ground in board.grounds], board.kinds
        under, covered = self._under(board.kinds)
        under = np.where(covered, under, board.kinds[..., None, None]).reshape(board.kinds.size, -1)
        rows = np.column_stack([self.sides.ravel() < side, np.sort(under)]).astype(np.uint16)
        _, firsts, numbers = np.unique(rows.view(f"V{rows.strides[0]}"), return_index=True, return_inverse=True)
        # Many spaces hold the same kinds of ground in other shares, and many of those come to the same.
        spaces = [(squeezed, *dict.fromkeys(kinds)) for squeezed, *kinds in rows[firsts].tolist()]
        worst = {key: self._underfoot([board.grounds[kind] for kind in key[1:]], bool(key[0])) for key in set(spaces)}
        grounds: dict[Underfoot, int] = {}
        renumbered = np.array([grounds.setdefault(worst[space], len(grounds)) for space in spaces], np.intp)
        return list(grounds), renumbered[numbers].reshape(board.shape)

    def _classify_steps(self) -> tuple[list[Entry], NDArray[np.int32]]:
        """Steps that the rules cannot tell apart share an `Entry`, so the rules are asked about each only once."""
        steps, doors = self._steps_and_doors
        leavings, leaving_of = self.numbered("leaving")
        hazards, hazards_of = self.numbered("hazards")
        crossing = [tuple(hazard for hazard in each if hazard.when == "crossing") for each in hazards]
        rises = self._rises()
        heights, rise_at = ([0], None) if rises is None else np.unique(rises, return_inverse=True)
        features = {
            "leaving": (leavings, leaving_of[self.ground_at][..., None] if len(leavings) > 1 else None),
            "rise": (list(map(int, heights)), rise_at if rise_at is None else rise_at.reshape(steps.shape)),
            "crossing": (crossing, hazards_of[self.ground_at][..., None] if any(crossing) else None),
            "door": ([False, True], doors),
            "lines_up": ([False, True], self.squeezing.lining_up),
            "second_wall": ([False, True], None if rises is None else self._second_walls(rises)),
            "gap_ahead": ([False, True], self._gaps_ahead()),
            "longest_jump": ([self._longest_jump(bends=False)], None),
            "longest_bent_jump": ([self._longest_jump(bends=True)], None),
            **self._leaps(rises, steps),
        }
        codes, count = neighbours(self.ground_at), len(self.grounds)
        for values, numbers in features.values():
            if numbers is not None:
                codes, count = codes * len(values) + numbers, count * len(values)
        codes = np.where(steps, codes, count).reshape(-1, len(DIRECTIONS))
        if count < codes.size:  # counting is far quicker than sorting
            present = np.flatnonzero(np.bincount(codes.ravel(), minlength=count)[:count])
            places = np.full(count + 1, NO_STEP, np.int32)
            places[present] = range(len(present))
            entry_at = places[codes]
        else:
            present = np.unique(codes[codes < count])
            entry_at = np.where(codes < count, present.searchsorted(codes), NO_STEP).astype(np.int32)
        entries = []
        for code in present.tolist():
            keys: dict[str, Any] = {}
            for name, (values, numbers) in reversed(features.items()):
                code, place = (code, 0) if numbers is None else divmod(code, len(values))
                keys[name] = values[place]
            entries.append(Entry(ground=self.grounds[code], **keys))
        return entries, entry_at

    @cached_property
    def _board_steps(self) -> Mask:
        """The board's steps, once every door that is not locked is open."""
        board = self.board
        if all(door.open or door.locked for door in board.doors):
            return board.steps
        return board.steps_past(
            board.lines(lambda wall: wall.stops_movement and (not isinstance(wall, Door) or wall.locked))
        )

    @cached_property
    def _steps_and_doors(self) -> tuple[Mask, Mask | None]:
        """The steps that are open once every door that is not locked is, and those of them that have to open one."""
        board, steps = self.board, self.steps_within(self.board.steps)
        if self._board_steps is board.steps:
            return steps, None
        opened = self.steps_within(self._board_steps)
        # A door across the middle of a square is opened on the way in, and not again on the way out.
        in_doorway = under_lines(board.lines(lambda wall: isinstance(wall, Door)), board.shape)
        doors = opened & ~steps & ~in_doorway[..., None]
        return opened, doors if self.side == 1 else self._doors_for_big(opened, doors, in_doorway)

    def _doors_for_big(self, steps: Mask, crossing: Mask, in_doorway: Mask) -> Mask:
        """A big creature opens a door as the first of it goes through, and not again for the rest."""
        side, closed = self.side, self._board_steps & ~self.board.steps
        covered = self._under(in_doorway)[1]
        # For each direction: the two ends of each link between squares of a space, and which links a door parts.
        ends = {EAST: (np.s_[..., :, :-1], np.s_[..., :, 1:]), SOUTH: (np.s_[..., :-1, :], np.s_[..., 1:, :])}
        parts = {way: self._under(closed[..., way])[0][one] & covered[other] for way, (one, other) in ends.items()}
        parted = parts[EAST].any(axis=(-2, -1)) | parts[SOUTH].any(axis=(-2, -1))
        doors: Mask = crossing & ~parted[..., None]
        for direction, (across, down) in enumerate(DIRECTIONS):
            rows, columns = np.nonzero(steps[..., direction] & neighbours(parted)[..., direction])
            there = rows + down, columns + across
            held = np.pad(covered[rows, columns], ((0, 0), (1, 1), (1, 1)))[:, 1 + down :, 1 + across :][
                :, :side, :side
            ]
            on_door = held & self._under(in_doorway)[0][there]
            for way, (one, other) in ends.items():
                is_open = held[one] & held[other] | on_door[one] | on_door[other]
                doors[rows, columns, direction] |= (parts[way][there] & ~is_open).any(axis=(-2, -1))
        return doors

    def _rises(self) -> NDArray[np.int64] | None:
        if len({ground.elevation for ground in self.grounds}) == 1:
            return None
        elevation, gaps = self.table("elevation"), self.table("is_gap")
        rises, standable = (
            neighbours(elevation) - elevation[..., None],
            (self.board.enterable | (self.side > 1)) & (self.sides > 0),
        )
        ledges = (abs(rises) > HIGHEST_STEP) & standable[..., None] & neighbours(standable)
        return np.where(ledges | gaps[..., None] | neighbours(gaps), rises, 0)

    def _second_walls(self, rises: NDArray[np.int64]) -> Mask:
        gaps = self.table("is_gap")
        ledges = (rises > 0) & ~gaps[..., None] & ~neighbours(gaps)
        surfaces = neighbours(np.ones(self.board.shape, np.bool_)) & (~self.steps_within(self.board.steps) | ledges)
        found: Mask = np.zeros_like(surfaces)
        for direction in range(0, len(DIRECTIONS), 2):
            behind = surfaces[..., direction - 4]
            for _ in range(self.rules.wall_gap - 1):
                behind = behind | neighbours(behind)[..., direction - 4]
            found[..., direction] = behind | surfaces[..., direction - 2] | surfaces[..., direction - 6]
        found &= ledges
        return found

    @cached_property
    def _to_jump(self) -> Mask | None:
        worth = np.array([ground.is_gap or ground.worth_jumping for ground in self.grounds])
        return worth[self.ground_at] if worth.any() else None

    def _longest_jump(self, bends: bool) -> int:
        """The most squares to jump that lie in a line. One that `bends` mixes two neighbouring directions."""
        if self._to_jump is None or not (self.rules.minds_brinks and any(each.worth_jumping for each in self.grounds)):
            return UNLIMITED
        to_jump = np.pad(self._to_jump, 1).ravel()
        strides, longest = offsets(self.board.width + 2), 0
        for direction in range(len(DIRECTIONS) // 2):
            ends, squares = to_jump, 0
            while ends.any():
                if (squares := squares + 1) > _LONG_JUMP:
                    return UNLIMITED
                ends = to_jump & (np.roll(ends, strides[direction]) | np.roll(ends, strides[direction + bends]))
            longest = max(longest, squares)
        return longest

    def _leaps(self, rises: NDArray[np.int64] | None, steps: Mask) -> dict[str, tuple[list[Any], NDArray[Any]]]:
        """The features that only a jump and a ledge depend on. Other steps are not told apart by them."""
        jumps = any(ground.worth_jumping for ground in self.grounds)
        if (rises is None and not jumps) or not self.rules.minds_brinks:
            return {}
        leaps = np.zeros_like(steps) if rises is None else rises != 0
        edges = np.zeros_like(steps)
        if jumps and self._to_jump is not None:
            leaps |= neighbours(self._to_jump)
            gaps = self.table("is_gap")
            lands = steps & gaps[..., None] & neighbours(self.table("can_stop") & ~gaps)
            for direction in range(len(DIRECTIONS)):
                edges[..., direction] = neighbours(lands[..., direction])[..., direction]
        diagonal = leaps & (np.arange(len(DIRECTIONS)) % 2 == 1)
        if (lining_up := self.squeezing.lining_up) is not None:
            diagonal &= ~lining_up
        brinks, brink_of = self.numbered("brink")
        return {
            "left": (brinks, leaps * brink_of[self.ground_at][..., None]),
            "diagonal": ([False, True], diagonal),
            "edge_ahead": ([False, True], edges),
        }

    def _gaps_ahead(self) -> Mask | None:
        if not self.rules.run_up or self._to_jump is None:
            return None
        (height, width), margin = self.board.shape, self.rules.run_up + 1
        gaps, ahead = np.pad(self._to_jump, margin), np.zeros((height, width, len(DIRECTIONS)), np.bool_)
        for direction, (across, down) in enumerate(DIRECTIONS):
            for far in range(2, margin + 1):
                ahead[..., direction] |= gaps[margin + far * down :, margin + far * across :][:height, :width]
        return ahead
