"""The Pathfinder 2e rules, as the engine asks for them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import Any

from sim.board.ground import Ground
from sim.model.creatures import SIZES
from sim.model.hazards import Hazard
from sim.model.movement import SQUARE
from sim.model.risks import EACH_FOE, OPPORTUNITY, Attack, Risk, Stop
from sim.model.rules import WAIT, Entry, Meeting, Melee, Refused, Rules, Setting, Target, TurnKind, Way, Words
from sim.model.state import Stance
from sim.rules.pf2 import checks, gists, ground, hazards, modes, strikes
from sim.rules.pf2.actions import MARKS, Actions
from sim.rules.pf2.creatures import Foe, Mover
from sim.rules.pf2.modes import ACTIONS, SLOWED, Guard, Mode, held_at
from sim.rules.pf2.turns import IN_PLACE, RAISE_SHIELD, Turns
from sim.wording import counted

SIZES_APART_TO_PASS = 3
TINY = SIZES.index("tiny")
_NAMES = {modes.FAST_BALANCE: "fast Balance", modes.HALF_STRIDE: "half Stride", RAISE_SHIELD: "Raise a Shield"}


class Pf2Rules(Rules):
    words = (*IN_PLACE, *ACTIONS, modes.SQUEEZE)
    actions = ACTIONS
    marks = MARKS
    melee = Melee("by centres", creatures_cover=False, strikes_first=True)
    run_up, minds_brinks = 2, False
    minds_occupants = goes_on = True
    hazards = hazards.READY_MADE
    reaction, attack_verbs = "Reactive Strike", strikes.VERBS
    mover: Mover

    def __init__(self, mover: Mover, setting: Setting) -> None:
        super().__init__(mover, setting)
        self.melee = self.melee._replace(past_cover=setting.options.cover)
        self._actions = Actions(mover, setting)
        self._turns = Turns(self._actions, setting)
        self._kinds = cache(self._turns.kinds)
        self._strikes: dict[tuple[str, str, Target], tuple[Attack, ...]] = {}
        self.leaves_ground = bool(self._turns.rises)  # part of the way up a ledge is better than at its foot
        uses = {
            modes.BALANCE: True,
            modes.CLIMB: self._turns.rises or mover.climb_speed,
            modes.SWIM: mover.swim_speed or any(each.terrain == "water" for each in setting.grounds),
            modes.FLY: mover.fly_speed,
        }
        self.gaits = ((), *((word,) for word in uses if uses[word]))

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> ground.Underfoot:
        return ground.underfoot(grounds, squeezed, self.mover)

    def openers(self, stance: Stance) -> Iterable[Words]:
        return self._turns.openers(stance)

    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        return self._kinds(words, stance, attacks_next)

    def marks_for(self, mode: Mode, entry: Entry) -> Iterable[Words]:
        return self._actions.marks_for(mode, entry)

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        return self._actions.step(mode, entry, marks)

    def gist(self, mode: Mode) -> Callable[[Entry], Hashable] | None:
        return gists.gist_in(mode)

    def between_actions(self, mode: Mode) -> Mode | None:
        return mode.ended() if mode.action and not (mode.opens or mode.unfinished) else None

    def partway(self, mode: Mode) -> tuple[str, ...]:
        return mode.grip.conditions if mode.grip else ()

    def stop(self, mode: Mode) -> None:
        if mode.unfinished:
            raise Refused(mode.unfinished)

    def meet(self, meeting: Meeting) -> Risk | None:
        foe: Foe = meeting.foe
        if meeting.relation == "past":
            is_clear = isinstance(meeting.passing, modes.Grip) and foe.cannot_reach(meeting.passing.climbed)
            reacts = foe.reactive_strike and not meeting.flat_footed and not is_clear
            return Risk(provokes=OPPORTUNITY, slot=EACH_FOE, once=True) if reacts else None
        if not isinstance(meeting.passing, Stop):
            raise Refused(f"{foe.name} holds {{there}}; write {{there}}:tumble")
        if meeting.relation != "through":
            return None
        return Risk(checks.tumble(self.mover.acrobatics, foe.name, foe.reflex), meeting.passing)

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        key = foe.name, kind, strikes.as_struck(target)
        if key not in self._strikes:
            self._strikes[key] = strikes.attacks(self.mover, self.setting.options, foe, *key[1:])
        return self._strikes[key]

    def guard(self, stance: Stance) -> Guard:
        return self._turns.guard(stance)

    def is_airborne(self, guard: Guard, mode: Mode | None = None) -> bool:
        return guard.is_airborne

    def risk_of(self, hazard: Hazard) -> Risk:
        return hazards.risk_of(self.mover, hazard)

    def is_routine(self, risk: Risk) -> bool:
        """Foes Climb and Swim wherever a 10 on the die would do."""
        return bool(risk.check and risk.check.kind in ("climb", "swim") and risk.check.needs <= 10)

    def lacks(self) -> dict[str, Any]:
        has_use = self._turns.rises or any(each.is_chasm or each.current != "calm" for each in self.setting.grounds)
        return {"athletics": 30} if has_use and self.mover.athletics is None else {}

    def conditions(self) -> dict[str, tuple[str, ...]]:
        grabs = {f"grabbed by {foe.name}": held_at(10 + foe.grip) for foe in self.setting.foes if foe.grab}
        return {"lamed by caltrops": (SLOWED,), "in a web": held_at(hazards.SPELL_DC), **grabs}

    def actions_left(self, words: Words, kind: TurnKind, steps: int) -> str:
        left = self.mover.actions if kind.name == WAIT else 1 + kind.reserve // (self._actions.worth * SQUARE or 1)
        return counted(left, "action")

    def left_of_turn(self, stance: Stance) -> str:
        return counted(self._turns.left(stance), "action")

    @staticmethod
    def name_of(word: str) -> str:
        return _NAMES.get(word) or word.replace("-", " ").title()

    @staticmethod
    def has_reaction(foe: Foe) -> bool:
        return foe.reactive_strike

    def blocks(self, foe: Foe) -> bool:
        small, big = sorted((foe.size_class, self.mover.size_class))
        return small > TINY and big - small < SIZES_APART_TO_PASS
