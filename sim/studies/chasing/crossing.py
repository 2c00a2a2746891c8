"""One crossing, round by round: the mover's turn, then each foe's."""

from random import Random

from sim.board.square import Square
from sim.engine.rolled import SeededTable, Stop
from sim.engine.script import Cue
from sim.model.events import Ended, Event, FoeMoved, Outcome, PostureChanged, Stepped, TurnBegan
from sim.model.ruleset import Move, Stance
from sim.model.table import Beat
from sim.studies.chasing.moves import Leg, Moves, standing_by


class Crossing:
    """It ends `arrived`, `downed`, `blocked` (no way on), `stalled` (out of time) or `fell` (nowhere to get up)."""

    def __init__(self, moves: Moves, seed: int) -> None:
        self.moves, self.places = moves, moves.places
        self.table = SeededTable(moves.mover.downed_at, Random(seed))
        self.stance = moves.encounter(moves.places).start
        self.rounds = 0
        self.outcome: Outcome | None = None

    def play(self) -> list[Event]:
        while self.outcome is None:
            self.table.memory = {}
            leg = self.moves.leg(self.places, self.stance, self.rounds)
            if leg:
                self._go(leg)
            elif self.rounds < self.moves.last_round:
                self._wait()
            else:
                self.outcome = "stalled"
        ended = Ended(self.outcome, self.stance.square, self.table.damage)
        events = self.table.events
        return events if events[-1:] == [ended] else [*events, ended]

    def _go(self, leg: Leg) -> None:
        stop = self.table.play(leg.lines)
        if stop is None:
            self.stance, self.rounds = leg.stance, leg.rounds
            if leg.arrives:
                self.outcome = "arrived"
            else:
                self._foes_act(leg.move)
            return
        self.rounds = stop.cue.turn - (not stop.ending.ends_turn)
        self._recover(stop)
        if stop.ending.ends_turn:
            self._foes_act(stop.cue.move)

    def _wait(self) -> None:
        """With no way on, the mover stands its ground for as long as the foes' moves might open one."""
        before = self.places
        self.rounds += 1
        self.table.report(TurnBegan(self.rounds))
        self._foes_act(standing_by(self.moves.encounter(before), self.stance))
        if self.outcome is None and self.places == before:
            self.outcome = "stalled" if self.moves.has_way(before, self.stance) else "blocked"

    def _foes_act(self, move: Move) -> None:
        before, stance = self.places, self.stance
        beats = self.moves.encounter(before).attacks(move, stance)
        for number, foe in enumerate(self.moves.scenario.foes):
            if self.outcome:
                return
            if (before, stance) != (self.places, self.stance):
                before, stance = self.places, self.stance
                beats = self.moves.encounter(before).attacks(move, stance)
            blows = [beat for beat in beats if beat.foe == foe.name] or self._close_in(number, move)
            if stop := self.table.play(self._cue(beat, move) for beat in blows):
                self._recover(stop)

    def _close_in(self, number: int, move: Move) -> list[Beat]:
        """Move a foe, and give the one attack that it may have time for."""
        name = self.moves.scenario.foes[number].name
        path, strikes = self.moves.approach(self.places, number, self.stance.square)
        if len(path) > 1:
            self.table.report(FoeMoved(name, path))
            self.places = (*self.places[:number], path[-1], *self.places[number + 1 :])
        beats = self.moves.encounter(self.places).attacks(move, self.stance) if strikes else []
        return [beat for beat in beats if beat.foe == name][:1]

    def _cue(self, beat: Beat, move: Move) -> Cue:
        return Cue.at_rest(beat, self.rounds, self.stance, self.moves.encounter(self.places), move)

    def _recover(self, stop: Stop) -> None:
        cue, ending = stop
        if ending.is_setback:
            self.stance = cue.stance_after(ending)
            if self.stance.posture != cue.refuge.posture:
                self.table.report(PostureChanged(self.stance.posture))
            return
        self.stance = Stance(ending.square or cue.standing)
        if self.table.downed_at is not None and self.table.damage >= self.table.downed_at:
            self.outcome = "downed"
        elif (ground := self._firm_ground()) is None:
            self.outcome = "fell"
        else:
            self._lie_on(ground)

    def _firm_ground(self) -> Square | None:
        """Where the mover fell, if it can lie there; or else the last such square that it passed."""
        encounter = self.moves.encounter(self.places)
        passed = (event.square for event in reversed(self.table.events) if isinstance(event, Stepped))
        squares = (self.stance.square, *passed, encounter.start.square)
        return next((each for each in squares if encounter.stops[each] and not encounter.board[each].drop), None)

    def _lie_on(self, square: Square) -> None:
        if square != self.stance.square:
            self.table.report(Stepped(self.rounds, self.stance.square, square, ("climb",)))
        posture = "prone" if "prone" in type(self.moves.mover).model_fields else "standing"
        self.table.report(PostureChanged(posture))
        self.stance = Stance(square, posture)
