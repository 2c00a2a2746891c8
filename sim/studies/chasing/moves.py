"""All of a crossing that the dice do not decide. Trials meet the same few positions, so each is worked out once."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sim.board.square import Square
from sim.engine.ladder import Climber, Ladder
from sim.engine.script import Cue, Script
from sim.engine.search import turn_limit
from sim.engine.start import Start
from sim.model.events import Event
from sim.model.route import Turn
from sim.model.ruleset import Encounter, Move, Stance
from sim.model.scenario import Scenario
from sim.studies.chasing.approach import Approach, approach

Places = tuple[Square, ...]  # of the foes, in listed order
SPARE_ROUNDS = 30
_SQUARES_KEPT = 100_000  # each remembered position holds tables the size of the map
_ANSWERS_KEPT = 10_000


class Leg(NamedTuple):
    """One turn of the mover's, up to the foes' attacks."""

    lines: tuple[Cue | Event, ...]
    move: Move
    stance: Stance  # where it ends if all goes well
    rounds: int  # used up by then
    arrives: bool


class Moves:
    def __init__(self, scenario: Scenario, mover: str | None) -> None:
        self.scenario, self.mover = scenario, scenario.mover(mover)
        self.places = tuple(foe.at for foe in scenario.foes)
        self.proven = True  # until a search has to stop
        kept = max(4, _SQUARES_KEPT // scenario.board.kinds.size)
        self.encounter = lru_cache(kept)(self._encounter)
        self.leg = lru_cache(kept)(self._leg)
        self.ladder = lru_cache(_ANSWERS_KEPT)(self._ladder)
        self.has_way = lru_cache(_ANSWERS_KEPT)(self._has_way)
        self.approach = lru_cache(_ANSWERS_KEPT)(self._approach)
        first = self.ladder(self.places, self.encounter(self.places).start).rungs
        # Foes can keep a cautious mover walking round them for ever.
        self.last_round = scenario.turns or SPARE_ROUNDS + 2 * (first[-1].turns if first else 0)

    def _encounter(self, places: Places) -> Encounter:
        foes = zip(self.scenario.foes, places, strict=True)
        moved = tuple(foe if foe.at == at else foe.model_copy(update={"at": at}) for foe, at in foes)
        return replace(self.scenario, foes=moved).encounter(self.mover.name)

    def _ladder(self, places: Places, stance: Stance) -> Ladder:
        encounter = self.encounter(places)
        ladder = Climber(encounter).climb(Start(encounter, stance), limit=turn_limit(self.scenario))
        self.proven &= ladder.upper_bound is None
        return ladder

    def _has_way(self, places: Places, stance: Stance) -> bool:
        """Whether the goal could be reached, given any number of turns."""
        encounter = self.encounter(places)
        return bool(Climber(encounter).climb(Start(encounter, stance), first_only=True).rungs)

    def _leg(self, places: Places, stance: Stance, used: int) -> Leg | None:
        """The first turn of the safest way on, were the foes to stay; None if there is none in the time left."""
        rung = self.ladder(places, stance).within(self.last_round - used)
        if rung is None:
            return None
        encounter = self.encounter(places)
        if not rung.route.turns:
            return Leg((), standing_by(encounter, stance), stance, used, arrives=True)
        turn, arrives = rung.route.turns[0], len(rung.route.turns) == 1
        script = Script(encounter, stance, used)
        script.open(turn, arrives)
        script.take(turn.steps)
        return Leg(tuple(script.lines), script.move, script.stance, script.turns, arrives)

    def _approach(self, places: Places, number: int, square: Square) -> Approach:
        encounter = self.encounter(places)
        scenario, side = encounter.scenario, int(encounter.layout.sides[square])
        return approach(scenario, scenario.foes[number], self.mover, square, side)


def standing_by(encounter: Encounter, stance: Stance) -> Move:
    """A turn in which the mover does nothing."""
    return encounter.begin(Stance(stance.square), Turn(), False)
