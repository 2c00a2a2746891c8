"""What never changes in a fight: the board as the mover finds it, and the other creatures' numbers."""

from functools import cache, cached_property, lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sim.board.shapes import squares_of
from sim.board.sight import View
from sim.model.creatures import Foe, FoeMovement, Mover
from sim.model.movement import DIAGONALS
from sim.model.risks import ONE_ATTACK, SHOT
from sim.model.rules import Setting, Target
from sim.model.scenario import Scenario
from sim.model.state import ASLEEP, FLAT_FOOTED, REACTED, STANDING, Stance, State, Token
from sim.play import floods, foes, threats
from sim.play.doors import Doors, DoorSet, DoorSteps
from sim.play.layout import Layout
from sim.play.threats import CLIMBED, FLANKINGS, HAS_REACTED, IS_ASLEEP, IS_FLAT_FOOTED, Places, Threats
from sim.play.walking import walker_of, walking_of

NO_LIMIT = 1 << 30  # turns
_SQUARES_KEPT = 500_000  # each remembered position holds tables the size of the map
_CLIMBED = "climbed "  # a foe's condition that starts so has the squares of movement


class Stage:
    def __init__(self, scenario: Scenario, mover: str | None = None) -> None:
        scenario = scenario.alone(mover)
        self.scenario, self.board, self.foes = scenario, scenario.board, scenario.foes
        self.mover: Mover = scenario.mover()
        self.diagonals = DIAGONALS[scenario.diagonals]
        self.doors = Doors(self.board, scenario.ruleset.rules.melee)
        self.setting = Setting(
            scenario.options, scenario.pace, self.board.grounds, len(self.doors.closed) > 0, self.foes
        )
        self.rules = scenario.ruleset.rules(self.mover, self.setting)
        chases = scenario.foes_do == "chase"
        self._moves = [chases and foe.threatens and foe.top_speed > 0 and not foe.holds for foe in self.foes]
        self._walkers = list(dict.fromkeys(map(walker_of, compress(self.foes, self._moves))))
        self._walker_of = [
            self._walkers.index(walker_of(foe)) if moves else 0
            for foe, moves in zip(self.foes, self._moves, strict=True)
        ]
        # Where no foe can move or gain anything by waking, only the mover carries from one turn to the next.
        self.is_static = not (any(self._moves) or (chases and any(foe.stance != STANDING for foe in self.foes)))
        self.limit = NO_LIMIT if scenario.turns is None else scenario.turns
        self.start = State(
            Token(self.mover.at, scenario.stance_of(self.mover)),
            tuple(map(self._token_at_start, self.foes)),
            tuple(Token(ally.at) for ally in scenario.allies),
            self.doors.open_at_first,
        )
        self.most_kept = max(4, _SQUARES_KEPT // self.board.kinds.size)  # of anything the size of the map
        self.places_of, self.threats = lru_cache(1024)(self._places_of), lru_cache(self.most_kept)(self._threats)

    def _token_at_start(self, foe: Foe) -> Token:
        progress = self.scenario.progress
        stance = foe.stance._replace(
            conditions=foe.stance.conditions.union(progress.climbs.get(foe.name, ()) if progress else ())
        )
        return Token(foe.at, stance if self.is_static or foe.alert else stance.gaining(ASLEEP))

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.board, self.mover.side, self.rules, start=self.mover.at)

    @property
    def view(self) -> View:
        return self.doors.view(self.doors.open_at_first)

    @cached_property
    def door_steps(self) -> DoorSteps:
        layout = self.layout
        return DoorSteps(self.doors, layout.opened[layout.entry_at] != layout.entry_at, layout.shapes.ravel())

    def _threats(self, places: bytes, open_doors: DoorSet) -> Threats:
        return threats.survey(self.doors.view(open_doors), self.creatures, unpacked(places), self.order, self.shapes)

    @cached_property
    def shapes(self) -> NDArray[np.int64]:
        """Of the mover's space at each square. It starts in less if another creature is in the rest."""
        shapes, start = self.layout.shapes, self.mover.at
        if shapes[start] != self.layout.sides[start]:
            taken = {square for each in (*self.foes, *self.scenario.allies) for square in each.space}
            if not taken.isdisjoint(squares_of(start, shapes[start])):
                shapes = shapes.copy()
                shapes[start] = self.layout.sides[start]
        return shapes

    def _places_of(self, tokens: tuple[Token, ...]) -> bytes:
        """The creatures other than the mover, as compiled code reads them."""
        rows = []
        for number, (creature, (square, stance)) in enumerate(
            zip((*self.foes, *self.scenario.allies), (*tokens, *self.start.allies), strict=True)
        ):
            position, side = self.board.number(square), creature.side
            if square != creature.at or self._has_walked(number):
                side = self.walking.sides[self._walker_of[number], position] or side
            rows.append((position, side, _flags_of(stance)))
        return np.array(rows, np.int32).tobytes()

    def _has_walked(self, number: int) -> bool:
        """Whether a foe has come to its square earlier in the fight, and so may be squeezing."""
        moves = number < len(self.foes) and self._moves[number]
        return moves and self.foes[number].at != self.scenario.post_of(self.foes[number])

    def tokens_of(self, places: Places) -> tuple[Token, ...]:
        return tuple(
            Token(self.board.square(position), _stance_of(flags))
            for position, _, flags in places[: len(self.foes)].tolist()
        )

    @cached_property
    def creatures(self) -> threats.Records:
        rules, rows = self.rules, []
        for number, foe in enumerate(self.foes):
            post_range = floods.NO_POST if foe.guards is None else foe.guards // 5
            walker = self._walker_of[number]
            attacking, at_most, charging, steps, briskly, door = (
                foe.movement if self._moves[number] else FoeMovement(0, 0)
            )
            reach = (foe.side, *foe.reach_band, foe.shot_range * foe.threatens)
            where = (
                self.board.number(self.scenario.post_of(foe)),
                post_range,
                walker,
                steps,
                number,
                foe.shot_increment,
                FLANKINGS.index(rules.melee.flanking),
            )
            moves = self._moves[number]
            traits = (rules.blocks(foe), not moves, moves and self._prefers_shot(foe), foe.opens_doors)
            fights = (
                rules.melee.past_cover,
                foe.steps_to_full_attack,
                foe.flies,
                rules.minds_distance(foe),
                foe.darts,
            )
            rows.append(
                (
                    attacking,
                    at_most,
                    charging,
                    briskly,
                    at_most // 2 if door is None else door,
                    *reach,
                    *where,
                    foe.threatens,
                    *traits,
                    *fights,
                )
            )
        creatures = np.zeros(len(self.foes) + len(self.scenario.allies), threats.CREATURE)
        creatures[: len(rows)] = rows
        if not self.is_static:
            places = unpacked(self.places_of(self.start.foes))
            foes.group_sleepers(self.view, self.walking, creatures, places, len(self.foes))
        return creatures

    def _prefers_shot(self, foe: Foe) -> bool:
        if not foe.shot_range:
            return False
        target = Target(self.rules.guard(STANDING), self.layout.underfoot(self.mover.at).exposure)
        shots, blows = (
            [each.hits * each.dice().mean for each in self.rules.attacks(foe, kind, target)]
            for kind in (SHOT, ONE_ATTACK)
        )
        return sum(shots[: len(blows) or None]) > sum(blows)

    @cached_property
    def order(self) -> NDArray[np.int32]:
        """The creatures, as a step meets them."""
        hardest = sorted(range(len(self.foes)), key=lambda number: self.rules.hardness(self.foes[number]), reverse=True)
        return np.array([*hardest, *range(len(hardest), len(self.creatures))], np.int32)

    @cached_property
    def walking(self) -> floods.Walking:
        return walking_of(self.scenario, self.setting, self._walkers)


@cache
def _stance_of(flags: int) -> Stance:
    has = {
        ASLEEP: flags & IS_ASLEEP,
        FLAT_FOOTED: flags & IS_FLAT_FOOTED,
        REACTED: flags & HAS_REACTED,
        f"{_CLIMBED}{flags // CLIMBED}": flags // CLIMBED,
    }
    return Stance(conditions=frozenset(filter(has.get, has)))


@cache
def _flags_of(stance: Stance) -> int:
    has = stance.conditions
    climbed = sum(int(each.removeprefix(_CLIMBED)) for each in has if each.startswith(_CLIMBED))
    return (
        IS_ASLEEP * (ASLEEP in has)
        + IS_FLAT_FOOTED * (FLAT_FOOTED in has)
        + HAS_REACTED * (REACTED in has)
        + CLIMBED * climbed
    )


def unpacked(places: bytes) -> Places:
    return np.frombuffer(places, np.int32).reshape(-1, 3).copy()
