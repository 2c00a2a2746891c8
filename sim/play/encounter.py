"""A game's rules, applied to one mover of one scenario."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from sim.board.board import Mask
from sim.board.ground import FLOOR
from sim.board.square import Square
from sim.model.check import Check
from sim.model.creatures import Foe, Goal
from sim.model.events import DoorOpened, Event, FoeMoved, FoesWoke
from sim.model.risks import FULL_ATTACK, Attack, Risk
from sim.model.rules import Entry, Meeting, Refused, Relation
from sim.model.scenario import Scenario
from sim.model.state import ASLEEP, CLIMBING, FLAT_FOOTED, REACTED, STANDING, Stance, State, Token
from sim.play import threats
from sim.play.doors import DoorSet
from sim.play.moments import DODGE, Fallback, Line, Moment, Trial
from sim.play.replies import FoeTurns, Replies
from sim.play.stage import Stage
from sim.play.surroundings import Surroundings
from sim.play.variants import OWN_TURN_ATTACKS, target_of, variant_of
from sim.play.walking import turn_kinds, walks


class Encounter(Stage):
    def __init__(self, scenario: Scenario, mover: str | None = None) -> None:
        super().__init__(scenario, mover)
        self._forget()
        self.replies, self._attacks = FoeTurns(self).replies, cache(self._ask_attacks)

    def _forget(self) -> None:
        """All that depends on the goal."""
        self.surroundings = lru_cache(self.most_kept)(self._surroundings)
        # `cached(f, x)` is `f(self, x)`, for code that this module cannot import.
        self.cached: Callable[..., Any] = lru_cache(min(self.most_kept, 64))(lambda f, *others: f(self, *others))

    def with_goal(self, goal: Goal) -> "Encounter":
        """The same fight with another goal, which shares all that has been worked out."""
        mover = self.mover.model_copy(update={"goal": goal})
        scenario = replace(self.scenario, movers=(mover,))
        # The goal may decide which foe is singled out, and what a held mover can do.
        if any(map(self.rules.singles_out, self.foes)) or self.start.mover.stance.conditions:
            return Encounter(scenario)
        _ = self.layout, self.creatures, self.order, self.dodges
        other = copy(self)
        other.scenario, other.mover = scenario, mover
        other._forget()
        return other

    @property
    def goal(self) -> Mask:
        """As [row, column], with everyone where they start."""
        return self.around(self.start).goal.reshape(self.board.shape)

    @property
    def stops(self) -> Mask:
        """Likewise, where a turn may end."""
        return self.around(self.start).stops.reshape(self.board.shape)

    def has_arrived(self, stance: Stance) -> bool:
        """On the goal: not if it has still to pull itself up, or to get out of bonds that leave it no attack."""
        can_act = True
        if stance.conditions and self.mover.goal.keeps_action and not stance.is_mid_turn:
            openers = self.rules.openers(stance)
            can_act = any(turn_kinds(self.rules, words, stance, True, False) for words in openers)
        return can_act and CLIMBING not in stance.conditions

    def around(self, state: State) -> Surroundings:
        return self.surroundings(self.places_of(state.foes), state.open_doors)

    def _surroundings(self, places: bytes, open_doors: DoorSet) -> Surroundings:
        return Surroundings(self, places, open_doors, self.surroundings)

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
        return self._attacks(foe, kind, guard, self.layout.underfoot(square).exposure, variant_of(flags))

    def _ask_attacks(
        self, foe: int, kind: str, guard: Hashable, exposure: Hashable, variant: int
    ) -> tuple[Attack, ...]:
        return self.rules.attacks(self.foes[foe], kind, target_of(guard, exposure, variant, kind))

    def foes_round(
        self, state: State, guard: Hashable, turn: int, shown_as: int | None = None
    ) -> tuple[State, list[Line]]:
        """The foes' turns, which follow the mover's turn number `turn`."""
        square, position, around = state.mover.square, self.board.number(state.mover.square), self.around(state)
        done = None
        if self.is_static:
            after = (
                state._replace(foes=tuple(Token(at, stance.losing(REACTED)) for at, stance in state.foes))
                if self.rules.goes_on
                else state
            )
            deeds = [(foe, threats.attack_in_place(flags), flags) for foe, flags in sorted(around.threats.at(position))]
        else:
            done = self.replies(around.places, state.open_doors, np.array([position]), with_paths=True)
            after = state._replace(foes=self.tokens_of(done.places[0]), open_doors=done.doors(0, state.open_doors))
            deeds = [(foe, kind, flags) for foe, (kind, flags) in enumerate(done.attacks[0].tolist())]
        sleep_on = self.sleepers(after)
        woke = tuple(name for name in self.sleepers(state) if name not in sleep_on)
        lines: list[Line] = [FoesWoke(woke)] if woke else []
        for foe, kind, flags in deeds:
            name = self.foes[foe].name
            lines += self.move_of(foe, done) if done else ()
            for attack in self.attacks(foe, OWN_TURN_ATTACKS[kind], flags, guard, square) if kind >= 0 else ():
                place = (shown_as or turn, square, square, Fallback(state, guard, turn, len(lines) + 1))
                group = (turn, DODGE) if attack.dodge or attack.place else None
                lines.append(Moment(Trial(Risk(), (attack,)), *place, group, name, warning=str(attack)))
        return after, lines

    def move_of(self, foe: int, done: Replies) -> list[Event]:
        """The doors that a foe opens and the way that it goes, in a single reply that has its paths."""
        name, row = self.foes[foe].name, done.paths[0, foe].tolist()
        events: list[Event] = [DoorOpened(door, name) for door in sorted(done.opened.get(0, {}).get(foe, ()))]
        if row[0] > 1:
            path = tuple(map(self.board.square, row[row[0] : 0 : -1]))
            events.append(FoeMoved(name, path, bool(done.attacks[0, foe, 0] == threats.CHARGES)))
        return events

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
