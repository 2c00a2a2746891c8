"""The kinds of turn that the search tries, and the labels that each starts from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from sim.board.square import Square
from sim.chance.die import Roll
from sim.errors import IllegalRoute
from sim.model.ruleset import Memory, Move
from sim.model.tactics import Tactics, Taste, Wave
from sim.rules.d100.attacks import MELEE, Melee
from sim.rules.d100.ground import sure_treachery
from sim.rules.d100.move import BALANCE, FOOTING, D100Move
from sim.rules.d100.search import dangers, step
from sim.rules.d100.search.tabulate import halves_of, tabulate
from sim.rules.d100.turns import MANNERS, TurnKind, turn_kind

if TYPE_CHECKING:
    from sim.rules.d100.encounter import D100Encounter


class Choice(NamedTuple):
    words: tuple[str, ...]
    kind: TurnKind
    last: bool
    open_to: tuple[bool, bool]  # a mover that is not engaged, and one that is


class D100Tactics(Tactics):
    def __init__(self, encounter: "D100Encounter", taste: Taste) -> None:
        self.encounter, self.kernel = encounter, step.search
        self.seeks_foe = bool(encounter.mover.goal.foe)
        attacks = dangers.Attacks(encounter, taste)
        attacked = attacks.from_each_foe()
        self.stay = attacked.odds
        # Fleeing draws the same attacks as staying does.
        openings = {"flee": attacked, "evade": attacks.evaded()}
        shares = {name: np.minimum(each.spent / each.odds, 1) for name, each in openings.items()}
        dodge_spent = np.unique(np.concatenate([[0, 1], *(share[share > 0] for share in shares.values())]))
        self.openings = {name: (openings[name].odds, dodge_spent.searchsorted(share)) for name, share in shares.items()}
        undodged = attacks.from_each_foe(may_dodge=False).odds / self.stay
        self.tables = tabulate(encounter, taste, undodged, dodge_spent)
        self.halves = halves_of(encounter, self.tables)
        # No way onto a narrow square beats its own test, unless stalls are forgiven.
        balances = self.tables.passing[step.STALLS_OR_FALLS, self.tables.kinds["balance"]]
        self.tolls = None if taste.forgiveness else balances[self.tables.spots["kind"]]
        self.stride = max(choice.kind.budget for choice in self.choices)

    @cached_property
    def choices(self) -> list[Choice]:
        encounter, choices = self.encounter, []
        sures = ("", "sure") if any(map(sure_treachery, encounter.board.grounds)) else ("",)
        for last, sure, manner in product(reversed(encounter.lasts), sures, MANNERS):
            words, kinds = tuple(filter(None, (manner, sure))), {}
            for engaged in (False, True):
                with suppress(IllegalRoute):
                    kinds[engaged] = turn_kind(encounter.mover, encounter.scenario.pace, words, engaged, last)
            if kinds:
                choices.append(Choice(words, next(iter(kinds.values())), last, (False in kinds, True in kinds)))
        return choices

    def waves(self, starts: NDArray[np.intp], posture: str) -> Iterator[Wave]:
        if self.seeks_foe:
            yield Wave(np.arange(len(starts)), left=0, memory=[0], stay=None, arrives=True)  # standing still
        engaged = self.encounter.layout.watchers.any[starts]
        for words, kind, last, open_to in self.choices:
            which = np.flatnonzero(np.where(engaged, open_to[True], open_to[False]))
            if not len(which):
                continue
            wave = replace(self._wave(kind, last), starts=which, words=words, tolls=self.tolls)
            if opening := self.openings.get("flee" if kind.flees else kind.manner):
                odds, ranks = opening
                wave = replace(wave, odds=odds[starts[which]], rank=ranks[starts[which]])
            yield wave

    def _wave(self, kind: TurnKind, last: bool, spent: int = 0) -> Wave:
        left, stay = self.encounter.diagonals.allowance(kind.budget) - spent, None if last else self.stay
        return Wave(np.zeros(1, np.intp), left, [_flags(kind)], stay, arrives=last or not self.seeks_foe)

    def resume(self, move: Move, memory: Memory) -> Iterator[Wave]:
        move = cast(D100Move, move)
        stunts, melee = move.stunts, memory.get(MELEE) or Melee()
        directions = [origin.direction_to(square) or 0 for origin, square in pairwise(move.path)]
        line = reduce(lambda line, direction: int(self.tables.lines[line, direction]), directions, 0)
        remembered = {
            step.FLAGS: _flags(move.kind) | step.NEEDS_A_STEP * (not directions),
            step.LINE: line * (move.kind.manner == "charge"),
            step.FOES_CROSSED: stunts.foes_crossed,
            step.FLIGHT: 8 * (len(stunts.flight) - 1) + directions[-1] if stunts.flight else 0,
            step.FOOTING_ROLL: _held(memory.get(FOOTING)),
            step.BALANCE_ROLL: _held(memory.get(BALANCE)),
            step.SOMERSAULT_ROLL: _held(melee.somersault),
            step.LEAP_ROLL: _held(memory.get(stunts.leap_slot) if stunts.flight else None),
        }
        word = int.from_bytes(bytes(remembered[place] for place in range(8)), "little", signed=True)
        rank = (len(self.tables.dodge_spent) - 1) * melee.dodged
        yield replace(self._wave(move.kind, move.last and self.seeks_foe, move.spent), memory=[word], rank=rank)

    def marks(self, origin: Square, square: Square, option: int) -> tuple[str, ...]:
        return self.encounter.stunts_of(origin, square)


def _flags(kind: TurnKind) -> int:
    gait = step.SURE * kind.sure | step.HURRIED * kind.hurries
    return gait | step.CHARGES * (kind.manner == "charge") | step.SOMERSAULTS * kind.somersaults


def _held(roll: Roll | None) -> int:
    return step.FACES - roll.high + step.KNOWN * (roll.low == roll.high) if roll else 0
