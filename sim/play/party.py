"""The foes' turns against a party: each foe goes for the nearest mover that it can strike."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from sim.board.square import Square
from sim.board.straight import grid_distance
from sim.model.creatures import Foe
from sim.model.events import Event, FoeMoved, FoesWoke
from sim.model.movement import SQUARE
from sim.model.risks import CHARGE, FULL_ATTACK, ONE_ATTACK, SHOTS, TWO_ATTACKS, Attack, Risk
from sim.model.scenario import Progress, Scenario
from sim.model.state import ASLEEP, DOWNED, FLAT_FOOTED, REACTED, State, Token
from sim.play import threats
from sim.play.encounter import Encounter
from sim.play.moments import DODGE, FOLLOWED_UP, Ending, Fallback, Held, Moment, Trial
from sim.play.rolled import RealDice
from sim.play.timeline import aftermath, ended
from sim.play.variants import OWN_TURN_ATTACKS

NO_ATTACK = "no attack"
DODGED = frozenset({(DODGE, Held())})  # the memory of a mover that has used this round's dodge


class Strike(NamedTuple):
    """The attacks of one foe's turn."""

    foe: str
    target: str
    kind: str  # one of `OWN_TURN_ATTACKS`
    flags: int  # those of `Threats`
    made: int = 0  # how many of them have been rolled
    followed_up: bool = False  # it has spent an action on a rider

    def turned_on(self, other: "Strike") -> "Strike":
        """What is left of it, made as `other` is aimed."""
        is_alike = (other.kind in SHOTS) == (self.kind in SHOTS)
        return other._replace(kind=self.kind if is_alike else other.kind, made=self.made, followed_up=self.followed_up)

    def after_blow(self, followed_up: bool) -> "Strike":
        return self._replace(made=self.made + 1, followed_up=self.followed_up or followed_up)


class Order(NamedTuple):
    """What the GM has decided of a foe's turn. The rules decide whatever is left empty."""

    came_from: Square | None = None  # it has made its move, from there
    target: str = ""
    kind: str = ""  # one of `OWN_TURN_ATTACKS`, or NO_ATTACK


class FoeTurn(NamedTuple):
    foe: str
    events: tuple[Event, ...]  # its move, and the doors that it opens
    strike: Strike | None
    state: State  # of the foes and the doors, after the move


class FoesRound(NamedTuple):
    woke: tuple[str, ...]
    turns: tuple[FoeTurn, ...]  # of those that are awake
    state: State  # of the foes and the doors, at its end

    @property
    def events(self) -> tuple[Event, ...]:
        return (*[FoesWoke(self.woke)] * bool(self.woke), *(event for turn in self.turns for event in turn.events))

    @property
    def moves(self) -> list[FoeMoved]:
        return [event for event in self.events if isinstance(event, FoeMoved)]

    @property
    def strikes(self) -> tuple[Strike, ...]:
        return tuple(turn.strike for turn in self.turns if turn.strike)


class Played(NamedTuple):
    """What happened to one mover, from the scenario as it stood."""

    scenario: Scenario
    mover: str
    events: tuple[Event, ...]
    round: int


class Party:
    """The movers of a scenario, each with an encounter of its own. Foes leave alone those that are down."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.encounter = cache(partial(Encounter, scenario))
        self.standing = [mover.name for mover in scenario.movers if not scenario.is_down(mover)]
        self._numbers = {foe.name: number for number, foe in enumerate(scenario.foes)}

    def foes_round(self, orders: Mapping[str, Order]) -> FoesRound:
        """Where the foes go, in the order of the scenario, and whom they attack. Some mover has to be standing."""
        first = self.encounter(self.standing[0])
        state, sleepers = first.start, first.sleepers(first.start)
        woke = self._waking(sleepers) if sleepers else ()
        for name in woke:
            state = first.woken(state, self._numbers[name])
        turns = []
        for number, foe in enumerate(self.scenario.foes):
            if ASLEEP not in state.foes[number].stance.conditions:
                turns.append(self._turn(number, state, orders.get(foe.name, Order())))
                state = turns[-1].state
        return FoesRound(woke, tuple(turns), state)

    def strikes_in_place(self, foe: str) -> list[Strike]:
        """What the foe can do to each mover without moving, the nearest first."""
        number, encounters = self._numbers[foe], [self.encounter(name) for name in self.standing]
        encounters.sort(key=lambda each: _distance(each, number, each.start))
        return [strike for each in encounters if (strike := _in_place(each, number, each.start))]

    def aimed(self, strike: Strike) -> Strike | None:
        """A foe whose target is down turns on the nearest mover that it can strike from where it stands."""
        if strike.target in self.standing:
            return strike
        return next(map(strike.turned_on, self.strikes_in_place(strike.foe)), None)

    def attacks(self, strike: Strike, guard: Hashable) -> tuple[Attack, ...]:
        """Those that the strike has left."""
        encounter, foe = self.encounter(strike.target), self._numbers[strike.foe]
        attacks = encounter.attacks(foe, strike.kind, strike.flags, guard, encounter.mover.at)[strike.made :]
        return tuple(filter(None, (each.after_follow_up for each in attacks))) if strike.followed_up else attacks

    def next_blow(self, strike: Strike, guard: Hashable, round_: int) -> Moment | None:
        if not (attacks := self.attacks(strike, guard)):
            return None
        start = self.encounter(strike.target).start
        square, unharmed = start.mover.square, Fallback(start, guard, round_)
        return Moment(Trial(Risk(), attacks[:1]), round_, square, square, unharmed, DODGE, strike.foe)

    def after(self, name: str, state: State, damage: int = 0) -> Scenario:
        """With everything as in a state of that mover's encounter, and so much more damage taken."""
        scenario, encounter, progress = self.scenario, self.encounter(name), self.scenario.progress or Progress()
        progress = replace(
            progress,
            stances={**progress.stances, name: state.mover.stance},
            damage={**progress.damage, name: progress.damage.get(name, 0) + damage},
            climbs={
                foe.name: climbed
                for foe, token in zip(scenario.foes, state.foes, strict=True)
                if (climbed := token.stance.losing(ASLEEP, FLAT_FOOTED).conditions)
            },
        )
        movers = (
            each.model_copy(update={"at": state.mover.square}) if each.name == name else each
            for each in scenario.movers
        )
        foes = map(_foe_after, scenario.foes, encounter.start.foes, state.foes)
        board = encounter.doors.left(state.open_doors)
        return replace(scenario, board=board, movers=tuple(movers), foes=tuple(foes), progress=progress)

    @cached_property
    def between_turns(self) -> "Party":
        """Without what lasts only while a turn that was cut short goes on."""
        before = self.scenario.progress or Progress()
        progress = replace(
            before,
            stances={name: stance.settled for name, stance in before.stances.items()},
            climbs={name: rest for name, its in before.climbs.items() if (rest := its - {REACTED})},
        )
        return self if progress == before else Party(replace(self.scenario, progress=progress))

    def _waking(self, sleepers: list[str]) -> tuple[str, ...]:
        asleep = set(sleepers)
        for encounter in map(self.encounter, self.standing):
            start = encounter.start
            after, _ = encounter.foes_round(start, encounter.rules.guard(start.mover.stance), 1)
            asleep.intersection_update(encounter.sleepers(after))
        return tuple(name for name in sleepers if name not in asleep)

    def _turn(self, number: int, state: State, order: Order) -> FoeTurn:
        ranked = []
        for name in [order.target] if order.target in self.standing else self.standing:
            encounter = self.encounter(name)
            seen = encounter.start._replace(foes=state.foes, open_doors=state.open_doors)
            if order.came_from or encounter.is_static:
                turn = _without_moving(encounter, number, seen, order.came_from)
            else:
                turn = _chasing(encounter, number, seen)
            if turn.strike and not self.attacks(turn.strike, encounter.rules.guard(seen.mover.stance)):
                turn = turn._replace(strike=None)  # the mover is too high above it
            # One that can strike nobody goes for the nearest that it can get any closer to.
            ranked.append(
                ((not turn.strike, not (turn.strike or turn.events), _distance(encounter, number, seen)), turn)
            )
        turn = min(ranked, key=lambda each: each[0])[1]
        if order.kind and turn.strike:
            turn = turn._replace(strike=None if order.kind == NO_ATTACK else turn.strike._replace(kind=order.kind))
        elif order.kind not in ("", NO_ATTACK) and order.came_from:
            strike = next((each for each in self.strikes_in_place(turn.foe) if each.target == order.target), None)
            turn = turn._replace(strike=strike and strike._replace(kind=order.kind))
        return turn


def settled(encounter: Encounter, dice: RealDice, stop: tuple[Moment, Ending]) -> Fallback:
    """How a turn or an attack that was cut short leaves things, before any foe's turn."""
    state, guard, turn, *_ = stop[0].fallback
    if dice.is_down or not (after := aftermath(encounter, *stop, limit=0)):
        square = ended(*stop, dice.damage).square
        is_taken = encounter.around(state).threats.crowded[encounter.board.number(square)]
        return Fallback(state.with_mover(state.mover.square if is_taken else square, DOWNED), guard, turn)
    dice.play(after.lines)
    if after.state.mover.stance != state.mover.stance:
        guard = encounter.rules.guard(after.state.mover.stance)
    return Fallback(after.state, guard, after.turns)


def has_dodged(dice: RealDice) -> bool:
    return any(DODGE in dict(memory) for memory in dice.memories.values())


def take_follow_up(dice: RealDice) -> bool:
    """Whether the last blow had a rider that took an action. The dice forget it, since its `Strike` remembers."""
    known = dict(dice.memories.get(DODGE, ()))
    followed_up = known.pop(FOLLOWED_UP, None) is not None
    dice.memories[DODGE] = frozenset(known.items())
    return followed_up


def _foe_after(foe: Foe, before: Token, after: Token) -> Foe:
    lost = before.stance.conditions - after.stance.conditions
    keys: dict[str, Any] = {"at": after.square}
    keys |= {"alert": True} if ASLEEP in lost else {}
    keys |= {"flat_footed": False} if FLAT_FOOTED in lost else {}
    return foe if before == after else foe.model_copy(update=keys)


def _distance(encounter: Encounter, foe: int, state: State) -> int:
    """In squares, between the nearest parts of the two spaces."""
    foe_side, side = encounter.foes[foe].side, encounter.mover.side
    gaps = zip(state.foes[foe].square, state.mover.square, strict=True)
    return grid_distance(*(max(0, its - own - side + 1, own - its - foe_side + 1) for its, own in gaps))


def _strike(encounter: Encounter, foe: int, kind: int, flags: int) -> Strike | None:
    if kind == threats.NO_ATTACK:
        return None
    return Strike(encounter.foes[foe].name, encounter.mover.name, OWN_TURN_ATTACKS[kind], flags)


def _in_place(encounter: Encounter, foe: int, state: State) -> Strike | None:
    flags = dict(encounter.around(state).threats.at(encounter.board.number(state.mover.square))).get(foe, 0)
    return _strike(encounter, foe, threats.attack_in_place(flags), flags)


def _with_foe(state: State, foe: int, token: Token) -> State:
    return state._replace(foes=(*state.foes[:foe], token, *state.foes[foe + 1 :]))


def _without_moving(encounter: Encounter, number: int, state: State, came_from: Square | None) -> FoeTurn:
    """It has the attack that a straight move from `came_from` would have left it."""
    foe, square, strike = encounter.foes[number], state.foes[number].square, _in_place(encounter, number, state)
    if strike and came_from and came_from != square:
        moved = grid_distance(square.column - came_from.column, square.row - came_from.row) * SQUARE
        if moved <= foe.movement.attacking:
            steps_up = moved == SQUARE and foe.steps_to_full_attack
            fewer = TWO_ATTACKS if moved <= foe.movement.briskly else ONE_ATTACK
            strike = strike._replace(kind=fewer) if strike.kind == FULL_ATTACK and not steps_up else strike
        else:
            charges = strike.kind == FULL_ATTACK and moved <= foe.movement.charging
            strike = strike._replace(kind=CHARGE) if charges else None
    return FoeTurn(foe.name, (), strike, state if encounter.is_static else _with_foe(state, number, Token(square)))


def _chasing(encounter: Encounter, number: int, state: State) -> FoeTurn:
    position, name = encounter.board.number(state.mover.square), encounter.foes[number].name
    places = encounter.around(state).places
    done = encounter.replies(places, state.open_doors, np.array([position]), with_paths=True, only=number)
    (kind, flags), events = done.attacks[0, number].tolist(), encounter.move_of(number, done)
    after = _with_foe(state, number, encounter.tokens_of(done.places[0])[number])
    after = after._replace(open_doors=done.doors(0, state.open_doors))
    return FoeTurn(name, tuple(events), _strike(encounter, number, kind, flags), after)
