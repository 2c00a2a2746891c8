"""The single changes that a designer might make to a scenario, the smallest first. docs/designer.md lists the sizes."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.distances import distances_to
from sim.board.ground import Ground
from sim.board.square import Square
from sim.files import roster
from sim.files.limits import MOST_TURNS
from sim.model.creatures import Foe
from sim.model.hazards import hazard_of
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.search.answers import Plan
from sim.studies.report.contributions import goal_foes
from sim.wording import counted

Kind = Literal["dc", "ground", "turns", "post", "move", "remove", "add"]

_A_TURN = _A_GRADE = _NEW_ORDERS = 3
_A_NEW_LIMIT, _A_FOE = 5, 6
_MOST_STEPS = 10  # points of DC, or squares
_MOST_TURNS_CHANGED = 3
_NEAR_A_ROUTE = 2  # squares
_GUARDED_FEET = (30, 20, 10, 5)
_GRADES: dict[str, Sequence[Any]] = {  # from easy to hard
    "slippery": ("none", "light", "severe"),
    "obstruction": ("none", "light", "severe"),
    "current": ("calm", "rough", "stormy"),
    "face": ("ladder", "knotted rope", "rope", "rough rock", "dungeon wall", "brick wall"),
}
_WIDTHS = (48, 24, 10, 4, 1.5)  # inches: one from each band of the games' tables
_DC_NAMES = {"dc": "DC", "climb_dc": "climb DC", "balance_dc": "balance DC", "difficulty": "difficulty"}
_NAMES = _DC_NAMES | {"slippery": "slipperiness"}


class Tweak(NamedTuple):
    size: int
    kind: Kind
    words: str  # "move Ogre from L4 to M4"
    made: Callable[[], Scenario]  # in which a creature may be misplaced
    is_likely: bool = True  # to work in the direction that is wanted


def tweaks(scenario: Scenario, plans: Sequence[Plan], harder: bool) -> Iterator[Tweak]:
    """Those that should make the crossing harder, or else easier. A foe's square and post could do either."""
    maker = _Tweaks(scenario, plans, 1 if harder else -1)
    foes = sorted(scenario.foes, key=lambda foe: maker.from_routes[foe.at])
    targets = goal_foes(scenario)
    guards = [foe for foe in foes if foe.name not in targets]
    groups = [
        *map(maker.of_ground, maker.grounds()),
        maker.turn_limits(),
        *map(maker.posts, foes),
        *map(maker.moves, guards),
        maker.additions(guards) if harder else map(maker.removal, guards),
    ]
    return heapq.merge(*groups, key=lambda tweak: tweak.size)


class _Tweaks:
    def __init__(self, scenario: Scenario, plans: Sequence[Plan], sign: int) -> None:
        self.scenario, self.board, self.plans, self.sign = scenario, scenario.board, plans, sign
        self.steps = (self.board.steps & neighbours(~self.board.solid)).reshape(-1, 8).astype(np.int16)
        stepped = [step.square for plan in plans for step in plan.steps]
        self.from_routes = self._distances([*stepped, *(mover.at for mover in scenario.movers)])
        ends = ((mover, square) for mover in scenario.movers for square in (mover.at, *mover.goal.squares))
        self.kept_clear = {each for mover, square in ends for each in square.space(mover.side)}
        self.ready_made = Encounter(scenario).rules.hazards

    def _distances(self, squares: Iterable[Square]) -> NDArray[np.int32]:
        """In squares, round walls, as [row, column]."""
        marked = np.zeros(self.board.shape, np.bool_)
        marked[tuple(np.array(list(squares)).T)] = True
        return distances_to(marked, self.steps).reshape(self.board.shape)

    def grounds(self) -> list[Ground]:
        """Those that are on the map, the nearest to a route first."""
        kinds = self.board.kinds.flat[np.argsort(self.from_routes, axis=None, kind="stable")]
        found = dict.fromkeys(self.board.grounds[kind] for kind in dict.fromkeys(kinds.tolist()))
        return [ground for ground in found if ground.can_enter]

    def of_ground(self, ground: Ground) -> list[Tweak]:
        def squares() -> list[Square]:
            return [Square(*each) for each in np.argwhere(self.board.table(lambda other: other == ground)).tolist()]

        def made(**keys: Any) -> Scenario:
            return replace(self.scenario, board=self.board.with_ground(squares(), replace(ground, **keys)))

        def tweak(kind: Kind, size: int, key: str, old: Any, new: Any) -> Tweak:
            values = f"{old:g} to {new:g} inches" if key == "width" else f"{old} to {new}"
            words = f"change the {_NAMES.get(key, key)} of the {place} from {values}"
            return Tweak(size, kind, words, partial(made, **{key: new}))

        dcs, grades = list(self._dcs(ground)), list(self._grades(ground))
        if not (dcs or grades):
            return []
        first, *rest = squares()
        name = "narrow way" if ground.width and ground.terrain == "floor" else ground.terrain
        place = (
            f"{ground.hazard_name if ground.is_hazard else name} at {first}"
            + f" (and {counted(len(rest), 'square')} like it)" * bool(rest)
        )
        found = [tweak("dc", *each) for each in dcs]
        found += [tweak("ground", *each) for each in grades]
        return sorted(found, key=lambda each: each.size)

    def _dcs(self, ground: Ground) -> Iterator[tuple[int, str, int, int]]:
        dcs = {key: getattr(ground, key) for key in _DC_NAMES}
        if ground.is_hazard and ground.dc is None:
            hazard = hazard_of(ground, self.ready_made)
            dcs["dc"] = None if hazard.save == "none" else hazard.dc
        step = self.scenario.ruleset.dc_step
        allowed = range(1, 61) if step > 0 else range(-60, 61)
        for key, old in dcs.items():
            for size in range(1, _MOST_STEPS + 1):
                if old is not None and (new := old + self.sign * step * size) in allowed:
                    yield size, key, old, new

    def _grades(self, ground: Ground) -> Iterator[tuple[int, str, Any, Any]]:
        """Only a feature that the ground has: no floor is made slippery."""
        for key, grades in _GRADES.items():
            old = getattr(ground, key)
            if old in grades and (ground.terrain == "water" if key == "current" else old != "none"):
                ordered = list(grades[:: self.sign])
                for steps, new in enumerate(ordered[ordered.index(old) + 1 :], 1):
                    yield _A_GRADE * steps, key, old, new
        if width := ground.width:
            beyond = [each for each in _WIDTHS[:: self.sign] if self.sign * (width - each) > 0]
            yield from ((_A_GRADE * steps, "width", width, new) for steps, new in enumerate(beyond, 1))

    def turn_limits(self) -> Iterator[Tweak]:
        def tweak(size: int, words: str, turns: int | None) -> Tweak:
            return Tweak(size, "turns", words, partial(replace, self.scenario, turns=turns))

        if old := self.scenario.turns:
            for steps in range(1, _MOST_TURNS_CHANGED + 1):
                if 1 <= (new := old - self.sign * steps) <= MOST_TURNS:
                    yield tweak(_A_TURN * steps, f"allow {counted(new, 'turn')} in place of {old}", new)
            if self.sign < 0:
                yield tweak(_A_TURN * (_MOST_TURNS_CHANGED + 1), "lift the limit on turns", None)
        elif self.sign > 0:
            longest = max(plan.turns for plan in self.plans)
            for new in range(min(longest + _MOST_TURNS_CHANGED, MOST_TURNS), max(longest - _MOST_TURNS_CHANGED, 0), -1):
                yield tweak(_A_NEW_LIMIT, f"set a limit of {counted(new, 'turn')}", new)

    def posts(self, foe: Foe) -> list[Tweak]:
        def tweak(size: int, words: str, **keys: Any) -> Tweak:
            return Tweak(size, "post", words, partial(self._with, foe, **keys))

        def within(size: int, feet: int) -> Tweak:
            before = "" if foe.guards is None else f", in place of {foe.guards}"
            return tweak(size, f"keep {foe.name} within {feet} ft of its post{before}", guards=feet)

        if self.scenario.foes_do == "hold" or not foe.top_speed:
            return []
        if foe.holds:
            return [tweak(_NEW_ORDERS, f"let {foe.name} leave its post", holds=False)._replace(is_likely=self.sign > 0)]
        found = [tweak(_NEW_ORDERS, f"have {foe.name} hold its post", holds=True)._replace(is_likely=self.sign < 0)]
        if foe.guards is None:
            return found + [within(_NEW_ORDERS, feet) for feet in _GUARDED_FEET if self.sign < 0]
        ranges = ((size, foe.guards + 5 * self.sign * size) for size in range(1, _NEW_ORDERS + 1))
        found += [within(size, feet) for size, feet in ranges if feet > 0]
        found += [tweak(_NEW_ORDERS, f"let {foe.name} go any distance from its post", guards=None)] * (self.sign > 0)
        return sorted(found, key=lambda each: each.size)

    def moves(self, foe: Foe) -> Iterator[Tweak]:
        """Of the squares equally far, first those towards the routes, or for an easier crossing away from them."""
        distances = self._distances([foe.at])
        for size in range(1, _MOST_STEPS + 1):
            squares = self._footholds(foe, distances == size)
            for square in sorted(squares, key=lambda each: self.sign * int(self.from_routes[each])):
                words = f"move {foe.name} from {foe.at} to {square}"
                is_likely = self.sign * int(self.from_routes[square] - self.from_routes[foe.at]) <= 0
                yield Tweak(size, "move", words, partial(self._with, foe, at=square), is_likely)

    def removal(self, foe: Foe) -> Tweak:
        others = tuple(each for each in self.scenario.foes if each is not foe)
        return Tweak(_A_FOE, "remove", f"take {foe.name} away", partial(replace, self.scenario, foes=others))

    def additions(self, guards: list[Foe]) -> Iterator[Tweak]:
        """One more of each sort that is there, or with none the roster's guard: beside its fellow, or by a route."""
        ruleset, taken = self.scenario.ruleset, {each.name.casefold() for each in self.scenario.creatures}
        sorts = {repr(foe.model_dump(exclude={"name", "at"})): foe for foe in reversed(guards) if foe.threatens}
        foes = list(sorts.values())[::-1] or [
            ruleset.foe.model_validate({**roster.listing(ruleset, "foe")["guard"], "name": "Guard", "at": "A1"})
        ]
        places = [(foe, self._distances([foe.at]) == foe.side) for foe in foes if sorts]
        places += [(foe, self.from_routes == far) for far in range(_NEAR_A_ROUTE + 1) for foe in foes]
        tried = set()
        for foe, among in places:
            stem = foe.name.rstrip("0123456789 ")[:70] or "Foe"
            names = (f"{stem} {number}" for number in count(1 + bool(sorts)))
            name = next(each for each in names if each.casefold() not in taken)
            for square in self._footholds(foe, among):
                if (foe.name, square) not in tried:
                    tried.add((foe.name, square))
                    words = f"add {f'another foe like {foe.name}' if sorts else 'a guard from the roster'} at {square}"
                    more = (*self.scenario.foes, foe.model_copy(update={"name": name, "at": square}))
                    yield Tweak(_A_FOE, "add", words, partial(replace, self.scenario, foes=more))

    def _footholds(self, foe: Foe, among: Mask) -> list[Square]:
        """Where it would stand on firm ground, or on such as it has now, clear of the starts and the goals."""

        def suits(square: Square) -> bool:
            if not self.board.can_enter(square) or square in self.kept_clear:
                return False
            ground = self.board[square]
            return ground == self.board[foe.at] or not (ground.is_wet or ground.is_hazard or ground.width)

        squares = (Square(*each) for each in np.argwhere(among).tolist())
        return [square for square in squares if all(map(suits, square.space(foe.side)))]

    def _with(self, foe: Foe, **keys: Any) -> Scenario:
        foes = tuple(each.model_copy(update=keys) if each is foe else each for each in self.scenario.foes)
        return replace(self.scenario, foes=foes)
