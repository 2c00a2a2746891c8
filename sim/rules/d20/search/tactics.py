"""The kinds of turn that the search tries, and the labels that each starts from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from sim.board.square import Square
from sim.board.straight import leads_straight
from sim.errors import IllegalRoute
from sim.model.movement import SQUARE, Diagonals, units_of_feet
from sim.model.ruleset import Memory, Move
from sim.model.tactics import Tactics, Taste, Wave
from sim.rules.d20 import checks
from sim.rules.d20.acrobat import Guard
from sim.rules.d20.arena import Arena
from sim.rules.d20.move import D20Move
from sim.rules.d20.openings import opening_check, rounds_taken
from sim.rules.d20.search import lines, memory, step
from sim.rules.d20.search.dangers import Dangers
from sim.rules.d20.search.recall import first_word, recall
from sim.rules.d20.search.tabulate import tabulate
from sim.rules.d20.turns import FIRST_WORDS, HALVED, SMALLEST_MOVE, STUCK, UNLIMITED, TurnKind, one_step_form, turn_kind


class Choice(NamedTuple):
    words: tuple[str, ...]
    kind: TurnKind
    last: bool


class D20Tactics(Tactics):
    def __init__(self, arena: Arena, diagonals: Diagonals, taste: Taste) -> None:
        self.arena, self.diagonals, self.taste = arena, diagonals, taste
        self.acrobat, self.pace = arena.acrobat, arena.layout.scenario.pace
        mover = self.acrobat.mover
        self.seeks_foe = bool(mover.goal.foe)
        self.dangers = Dangers(arena, taste)
        guards = {
            Guard.READY: True,
            Guard.RUNNING: self.pace == "run",
            Guard.CHARGING: self.seeks_foe,
            Guard.PRONE: mover.prone,
        }
        self.kernel = step.search
        self.tables, self.halves = tabulate(
            arena, diagonals, self.dangers, {guard for guard, used in guards.items() if used}
        )
        self.stride = units_of_feet(mover.speed * (self.acrobat.run_multiple if self.pace == "run" else 2))
        if mover.prone:
            self.stride = max(self.stride, int(self.halves.max()) * SQUARE)  # two crawled steps
        self.longest_memory = memory.HEAD_WORDS + 2 * len(arena.foes)  # standing up pads a seed with as many again
        # No way onto a narrow square beats its slowest balance check, unless stalls are forgiven.
        balances = (21 - self.tables.kinds["balance_needs"].clip(1, 21)) / 20
        self.tolls = None if taste.forgiveness else balances[arena.kind_at.ravel()]
        self._choices: dict[str, list[Choice]] = {}

    def waves(self, starts: NDArray[np.intp], posture: str) -> Iterator[Wave]:
        if posture not in self._choices:
            # Straight lines come last, when the other turns' answers can rule most of them out.
            self._choices[posture] = sorted(self._every_choice(posture), key=lambda choice: choice.kind.is_straight)
        for choice in self._choices[posture]:
            if choice.kind.squeezes:
                yield from self._squeezes(choice, starts)
            elif choice.kind.is_straight:
                for which, ends in self._lines(choice.kind, starts):
                    yield replace(self._wave(choice, starts, which), target=ends)
            else:
                yield self._wave(choice, starts, np.arange(len(starts)))

    def _every_choice(self, posture: str) -> Iterator[Choice]:
        arena = self.arena
        relevant = {
            "": True,
            "run": self.pace == "run",
            "charge": self.seeks_foe,
            "open": arena.doors is not None,
            **dict.fromkeys(("crawl", "crawl:tumble"), self.acrobat.mover.prone),
            **dict.fromkeys(("squeeze", "squeeze:take-20"), any(kind.tight for kind in arena.kinds)),
        }
        firsts = ("",) if posture == "standing" else ("", *FIRST_WORDS)
        manners = [manner for manner, matters in relevant.items() if matters]
        halvings = ("", HALVED) if arena.house.tumbling_halves == "move" else ("",)
        dearest_walk = self.diagonals.cost(2 * max(kind.cost for kind in arena.kinds), diagonal=True)
        for last, *said in product((True, False) if self.seeks_foe else (False,), firsts, manners, halvings):
            words = tuple(str(word) for word in said if word)
            with suppress(IllegalRoute):
                kind = turn_kind(self.acrobat, self.pace, posture, words, bool(last))
                form = one_step_form(kind)
                if form and (form is not SMALLEST_MOVE or dearest_walk > kind.budget):
                    yield Choice(words, form, bool(last))
                yield Choice(words, kind, bool(last))

    def _lines(self, kind: TurnKind, starts: NDArray[np.intp]) -> Iterator[lines.Pairs]:
        left = self.diagonals.allowance(kind.budget)
        if kind.guard == Guard.CHARGING:
            return lines.charges(self.arena, starts, left)
        return lines.runs(self.arena, self.diagonals, starts, left)

    def _wave(
        self, choice: Choice, starts: NDArray[np.intp], which: NDArray[np.intp], rounds: int | None = None
    ) -> Wave:
        words, kind, last = choice
        nodes = starts[which]
        rows = np.zeros((len(nodes), memory.HEAD_WORDS), np.int64)
        rows[:, 0] = first_word(self.acrobat, kind, words) | (nodes << memory.ORIGIN[0] if kind.is_straight else 0)
        odds = np.ones(len(nodes))
        if opener := opening_check(self.acrobat, words):
            odds *= self._past(float(opener[0].odds), may_retry=opener[1].posture != STUCK)
        rounds = rounds or rounds_taken(self.acrobat, words, from_tight=False)
        if rounds > 1:
            odds *= self.dangers.stay(Guard.BOUND if "escape" in words else Guard.READY)[nodes] ** (rounds - 1)
        if "stand" in words:
            odds, rows = self._standing_up(nodes, rows)
        left = 0 if kind.most_steps == 0 else self.diagonals.allowance(kind.budget)
        return replace(
            self._ending(kind, last),
            starts=which,
            left=left,
            memory=rows,
            words=words,
            odds=odds,
            rounds=rounds,
            tolls=self.tolls,
            hasty=not kind.is_straight,
        )

    def _ending(self, kind: TurnKind, last: bool) -> Wave:
        stay = None if self.seeks_foe and last else self.dangers.stay(kind.guard)
        return Wave(np.zeros(1, np.intp), 0, (), stay, arrives=last or not self.seeks_foe, posture=kind.posture)

    def _past(self, passes: float, may_retry: bool = True) -> float:
        return self.taste.past_check(passes, (1 - passes) * may_retry)

    def _standing_up(
        self, nodes: NDArray[np.intp], rows: NDArray[np.int64]
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Standing draws an attack from each foe at hand, which is then spent, unless it has Combat Reflexes."""
        arena = self.arena
        odds = np.ones(arena.kind_at.size)
        self.dangers.apply(odds, arena.passed, self.tables.misses[Guard.PRONE] / memory.WHOLE)
        spent = np.full((len(nodes), np.diff(arena.passed.starts).max()), memory.unmet(memory.NO_FOE))
        for row in np.flatnonzero(arena.passed.any[nodes]):
            foes = sorted(number for number in arena.passed.at(nodes[row]) if not arena.foes[number].combat_reflexes)
            spent[row, : len(foes)] = [memory.put(memory.unmet(number), memory.ATTACKED, 1) for number in foes]
        return odds[nodes], np.hstack([rows, spent])

    def _squeezes(self, choice: Choice, starts: NDArray[np.intp]) -> Iterator[Wave]:
        check = checks.tight_space(self.arena.house, self.acrobat.mover.escape_bonus)
        takes_20 = "squeeze:take-20" in choice.words
        inside = self.arena.table("tight").ravel()[starts]
        for from_tight in (False, True):
            which = np.flatnonzero((inside == from_tight) & ~(self.arena.opposed[starts] & takes_20))
            wave = self._wave(choice, starts, which, rounds_taken(self.acrobat, choice.words, from_tight))
            yield wave if takes_20 else replace(wave, odds=np.multiply(wave.odds, self._past(float(check.odds))))

    def resume(self, move: Move, memory: Memory) -> Iterator[Wave]:
        move = cast(D20Move, move)
        kind, board = move.kind, self.arena.board
        if move.leaps.in_the_air:
            raise IllegalRoute(f"the steps made end in the air, at {move.square}; add the square where the jump lands")
        if kind.squeezes and not move.entered:
            raise IllegalRoute("the steps made end in a squeeze with no square; add it")
        out_of_steps = len(move.entered) == kind.most_steps
        left = 0 if out_of_steps else min(self.diagonals.allowance(kind.budget) - move.spent, UNLIMITED)
        wave = replace(
            self._ending(kind, move.last), left=left, memory=recall(move, memory), rank=len(move.meetings.rolled)
        )
        if not kind.is_straight:
            yield wave
            return
        for _, ends in self._lines(kind, np.array([board.number(move.origin)])):
            ends = ends[[leads_straight(move.origin, move.entered, board.square(end)) for end in ends]]
            yield replace(wave, starts=np.zeros(len(ends), np.intp), target=ends)

    def marks(self, origin: Square, square: Square, option: int) -> tuple[str, ...]:
        rise = 0 if self.arena.rises is None else self.arena.rises[origin][origin.direction_to(square)]
        marks = {
            "tumble": option & step.TUMBLE,
            "fast-tumble": option & step.FAST_TUMBLE,
            "fast-balance": option & step.FAST_BALANCE,
            "jump": self.arena.underfoot(square).chasm,
            "bounce": rise > 0,
            "drop": rise < 0,
        }
        return tuple(mark for mark, applies in marks.items() if applies)
