"""A fight at a real table, followed a die at a time: the movers' turns and the foes', round after round."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from sim.errors import BadInput, IllegalRoute, MissingRoll
from sim.model.creatures import Goal
from sim.model.events import Attacked, Checked, Damaged, Event, Stepped
from sim.model.risks import Attack
from sim.model.route import Route, Turn
from sim.model.rules import WAIT
from sim.model.scenario import Progress, Scenario
from sim.model.state import State
from sim.play.encounter import Encounter
from sim.play.moments import DODGE, Fallback, Line
from sim.play.move import Move
from sim.play.party import DODGED, FoesRound, Order, Party, Played, Strike, has_dodged, settled, take_follow_up
from sim.play.rolled import TypedDice
from sim.play.start import starts_after

FOES = ""  # their place in the order of play


class Begun(NamedTuple):
    """A mover's turn that has been chosen, and is not over."""

    turn: Turn
    aim: Goal
    last: bool  # on the way to that aim
    kind: int  # its place in `Move.kinds`
    settled: int = 0  # how many of its steps had been made when the rest was chosen


class UnderWay(NamedTuple):
    """A turn or an attack, as far as the dice go."""

    played: Played
    damage: int
    missing: MissingRoll | None = None
    made: Route | None = None  # the steps so far, if the mover has been hit and may choose the rest afresh
    state: State | None = None  # once it is over...
    guard: Hashable = None
    rounds: int = 1  # ...and those that it took: none, if the mover may do something else at once
    has_dodged: bool = False
    followed_up: bool = False


@dataclass(frozen=True)
class Fight:
    """Each method gives the fight after it. Its scenario is always the fight as it stands, between turns or attacks."""

    party: Party
    waiting: tuple[str, ...]  # the movers and FOES that have yet to act in this round, the next first
    acted: tuple[str, ...] = ()
    round: int = 1
    guards: Mapping[str, Hashable] = field(default_factory=dict)  # as each mover's last turn left it
    dodged: frozenset[str] = frozenset()  # those that have used this round's dodge
    routes: Mapping[str, Route] = field(default_factory=dict)  # what is left of those that were chosen
    foes_hp: Mapping[str, int] = field(default_factory=dict)  # where the GM keeps count
    begun: Begun | None = None
    orders: Mapping[str, Order] = field(default_factory=dict)  # for the foes' moves that are on offer
    strikes: tuple[Strike, ...] = ()  # still to be rolled, once those are accepted
    rolls: tuple[int, ...] = ()  # of the turn or attack that is under way
    finished: tuple[Played, ...] = ()  # by the call that gave this fight

    @classmethod
    def begin(cls, scenario: Scenario, mover: str | None = None) -> "Fight":
        """That mover goes first. Of movers that share a square only one takes part."""
        alone = scenario.alone(mover)
        names = (alone.mover().name, *(ally.name for ally in alone.allies[len(scenario.allies) :]))
        movers = tuple(each for each in scenario.movers if each.name in names)
        progress = Progress(posts={foe.name: foe.at for foe in scenario.foes})
        return cls(Party(replace(scenario, movers=movers, expectations=(), progress=progress)), (*names, FOES))

    @property
    def scenario(self) -> Scenario:
        return self.party.scenario

    @property
    def progress(self) -> Progress:
        return self.scenario.progress or Progress()

    @property
    def is_lost(self) -> bool:
        return not self.party.standing

    @property
    def is_foes_turn(self) -> bool:
        return self.waiting[0] == FOES and not self.is_lost

    @property
    def is_mid_turn(self) -> bool:
        """Whether a failure has cut a mover's turn short, and it goes on with what is left."""
        return any(stance.is_mid_turn for stance in self.progress.stances.values())

    @property
    def mover(self) -> str:
        """Whose turn it is. In the foes' turns it is the one under attack, or else the next to act."""
        if self.strikes:
            return self.strikes[0].target
        in_order = (name for name in (*self.waiting, *self.acted) if name in self.party.standing)
        return next(in_order, self.scenario.movers[0].name)

    @cached_property
    def scenario_for_plans(self) -> Scenario:
        """The rest of a turn is planned for what it was begun for, which decides what its dice meant."""
        if not (self.begun and self.under_way and self.under_way.made):
            return self.scenario
        aimed = {"goal": self.begun.aim}
        movers = (each.model_copy(update=aimed) if each.name == self.mover else each for each in self.scenario.movers)
        return replace(self.scenario, movers=tuple(movers))

    @cached_property
    def offer(self) -> FoesRound | None:
        """The foes' moves, until they are accepted."""
        return self.party.foes_round(self.orders) if self.is_foes_turn and not self.strikes else None

    @cached_property
    def under_way(self) -> UnderWay | None:
        return self._play(self.rolls) if self.begun or self.strikes else None

    @property
    def missing(self) -> MissingRoll | None:
        return self.under_way.missing if self.under_way else None

    @cached_property
    def asked(self) -> str:
        """What the missing die is for. To learn that, it is made up."""
        if not (self.under_way and self.missing):
            return ""
        following = self._play((*self.rolls, self.missing.low)).played.events[len(self.under_way.played.events) :]
        event = following[0] if following else None
        return str(event.check) if isinstance(event, Checked | Attacked) else self.missing.purpose

    @cached_property
    def turns_on_the_spot(self) -> list[Turn]:
        """Those that change the mover's stance and take no step, such as standing up."""
        encounter, found = self.party.encounter(self.mover), []
        start = encounter.start
        for words in dict.fromkeys(each[:1] for each in encounter.rules.openers(start.mover.stance)):
            with suppress(BadInput):
                if Move.whole(encounter, start, 0, Turn(words), last=False).kind.stance != start.mover.stance:
                    found.append(Turn(words))
        return found

    def damage_to(self, name: str) -> int:
        """All that a mover has taken, with that of the turn under way."""
        return self.progress.damage.get(name, 0) + (
            self.under_way.damage if self.under_way and name == self.mover else 0
        )

    def following(self, route: Route, aim: Goal | None = None, keep: bool = True) -> "Fight":
        """The mover makes the route's first turn, or the rest of the turn that has begun, as far as its next die.

        With `keep`, the later turns go into `routes`.
        """
        if self.missing or self.is_foes_turn or self.is_lost:
            why = "A die has to be rolled" if self.missing else "The foes have their turns"
            raise BadInput("Every mover is down." if self.is_lost else f"{why} first.")
        encounter, (turn, *later) = self.party.encounter(self.mover), route.turns or (Turn(),)
        aim = aim or self.scenario_for_plans.mover(self.mover).goal
        move, settled = self._move_for(encounter.with_goal(aim), turn, last=not later)
        turn = Turn(move.words, tuple(move.steps))
        kind = Move.kinds(move.encounter, encounter.start, turn, move.last).index(move.kind)
        routes = {**self.routes, self.mover: Route(tuple(later) * keep)}
        return self.changed(begun=Begun(turn, aim, move.last, kind, settled), routes=routes).played_on()

    def _move_for(self, encounter: Encounter, turn: Turn, last: bool) -> tuple[Move, int]:
        """The whole turn, and how many of its steps have been made."""
        if not (made := self.under_way and self.under_way.made):
            stays = turn in (Turn(), Turn((WAIT,)))
            return Move.whole(encounter, encounter.start, 0, Turn((WAIT,)) if stays else turn, last and not stays), 0
        errors = []
        for start in starts_after(encounter, made, self.rolls):
            try:
                move = start.timeline(Route((turn,)), ends_route=start.last if turn == Turn() else last).last_move
            except IllegalRoute as error:
                errors.append(error)
            else:
                assert move
                return move, len(made.steps)
        raise errors[0]

    def with_roll(self, shown: int) -> "Fight":
        return self.changed(rolls=(*self.rolls, shown)).played_on()

    def accepted(self) -> "Fight":
        """The foes make the moves on offer, and their attacks are next."""
        assert self.offer
        state = self.offer.state._replace(mover=self.party.encounter(self.mover).start.mover)
        moved = self.changed(party=Party(self.party.after(self.mover, state)), orders={}, strikes=self.offer.strikes)
        moved = replace(moved, finished=(Played(self.scenario, self.mover, self.offer.events, self.round),))
        return (moved if moved.strikes else moved.next_turn()).played_on()

    def changed(self, **changes: Any) -> "Fight":
        return replace(self, finished=(), **changes)

    def played_on(self) -> "Fight":
        """As far as the next die or the next choice."""
        fight = self
        while not fight.is_lost:
            if fight.strikes and not fight.attacks_left(fight.strikes[0]):
                fight = fight._next_strike()
            elif fight.under_way and fight.under_way.state:
                fight = fight._concluded(fight.under_way, fight.under_way.state)
            elif fight.waiting[0] not in fight.party.standing + [FOES] * bool(fight.scenario.foes):
                fight = fight.next_turn()
            else:
                return fight
        return replace(fight, begun=None, strikes=(), rolls=())

    def attacks_left(self, strike: Strike) -> tuple[Attack, ...]:
        if strike.target not in self.party.standing:
            return ()
        return self.party.attacks(strike, self._guard(self.party.encounter(strike.target)))

    def _guard(self, encounter: Encounter) -> Hashable:
        return self.guards.get(encounter.mover.name, encounter.rules.guard(encounter.start.mover.stance))

    def _play(self, rolls: Sequence[int]) -> UnderWay:
        encounter = self.party.encounter(self.mover)
        dice, lines, planned = TypedDice(encounter.mover.downed_at, rolls), *self._lines(encounter)
        if self.strikes and self.mover in self.dodged:
            dice.memories[DODGE] = DODGED

        def so_far(**known: Any) -> UnderWay:
            return UnderWay(Played(self.scenario, self.mover, tuple(dice.events), self.round), dice.damage, **known)

        steps, calm, stop = 0, 0, None  # `calm` events have had their chance to change the mover's mind
        try:
            for line in lines:
                if stop := dice.play([line]):
                    break
                if self.begun and isinstance(line, Stepped):
                    steps, (words, planned_steps) = steps + 1, self.begun.turn
                    if self.begun.settled < steps < len(planned_steps) and any(map(_is_setback, dice.events[calm:])):
                        return so_far(made=Route((Turn(words, planned_steps[:steps]),)))
                    calm = len(dice.events)
        except MissingRoll as missing:
            return so_far(missing=missing)
        state, guard, turn, *_ = settled(encounter, dice, stop) if stop else planned
        return so_far(
            state=state,
            guard=guard,
            rounds=turn - self.round + 1,
            has_dodged=has_dodged(dice),
            followed_up=take_follow_up(dice),
        )

    def _lines(self, encounter: Encounter) -> tuple[list[Line], Fallback]:
        """What is under way, and how it leaves things if all goes well."""
        start = encounter.start
        if begun := self.begun:
            aiming = encounter.with_goal(begun.aim)
            kind = Move.kinds(aiming, start, begun.turn, begun.last)[begun.kind]
            move = Move(aiming, start, self.round - 1, begun.turn.words, kind, begun.last)
            move.take(begun.turn.steps)
            move.close()
            return move.lines, Fallback(move.state, move.guard, move.turn)
        blow = self.party.next_blow(self.strikes[0], self._guard(encounter), self.round)
        assert blow
        return [blow], blow.fallback

    def _concluded(self, result: UnderWay, state: State) -> "Fight":
        name, dodged = self.mover, self.dodged - {self.mover} | ({self.mover} if result.has_dodged else set())
        party, guards = Party(self.party.after(name, state, result.damage)), {**self.guards, name: result.guard}
        fight = replace(self, party=party, guards=guards, dodged=dodged, begun=None, rolls=())
        fight = replace(fight, finished=(*self.finished, result.played))
        if self.strikes:
            strike, *others = self.strikes
            return replace(fight, strikes=(strike.after_blow(result.followed_up), *others))
        assert self.begun
        steps = [event for event in result.played.events if isinstance(event, Stepped)]
        if len(steps) < len(self.begun.turn.entered) or not result.rounds:
            fight = replace(fight, routes={**self.routes, name: Route()})
        return replace(fight, round=self.round + result.rounds - 1).next_turn() if result.rounds else fight

    def _next_strike(self) -> "Fight":
        strike, *others = self.strikes
        if (aimed := self.party.aimed(strike)) and aimed is not strike:
            others.insert(0, aimed)
        fight = replace(self, strikes=tuple(others), rolls=())
        return fight if others else fight.next_turn()

    def next_turn(self) -> "Fight":
        """The next round keeps the order in which this one was played."""
        acted, party = (*self.acted, self.waiting[0]), self.party.between_turns
        if self.waiting[1:]:
            return replace(self, party=party, waiting=self.waiting[1:], acted=acted)
        if turns := self.scenario.turns:
            party = Party(replace(party.scenario, turns=turns - 1 or None))
        return replace(self, party=party, waiting=acted, acted=(), round=self.round + 1)


def _is_setback(event: Event) -> bool:
    return isinstance(event, Damaged) or (isinstance(event, Checked) and not event.went_well)
