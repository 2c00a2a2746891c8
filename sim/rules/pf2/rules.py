"""The Pathfinder 2e rules, as the engine asks for them."""

from collections.abc import Iterable, Sequence

from sim.board.ground import Ground
from sim.model.check import Part
from sim.model.movement import SQUARE
from sim.model.risks import (
    EACH_FOE,
    FULL_ATTACK,
    ONE_ATTACK,
    OPPORTUNITY,
    SHOT,
    TWO_ATTACKS,
    Attack,
    Critical,
    Risk,
    Stop,
)
from sim.model.rules import WAIT, Entry, Meeting, Melee, Refused, Rules, Setting, Target, TurnKind, Way, Words
from sim.model.state import Stance
from sim.rules.pf2 import actions, degrees, ground
from sim.rules.pf2.actions import ACTIONS, AIRBORNE, STAND, Actions, Mode
from sim.rules.pf2.creatures import Foe, Mover, Strike
from sim.wording import counted

OFF_GUARD = -2
SIZES_APART_TO_PASS = 3
_VERBS = {
    FULL_ATTACK: "Strikes {}, 3 actions",
    TWO_ATTACKS: "Strikes {}, 2 actions",
    ONE_ATTACK: "Strikes {}, 1 action",
    SHOT: "shoots at {}",
}


class Pf2Rules(Rules):
    words = (STAND, *ACTIONS)
    actions = ACTIONS
    marks = ("tumble", "jump")
    gaits = ((), (ACTIONS[2],))
    melee = Melee("by centres", creatures_cover=False, strikes_first=True)
    run_up, minds_brinks = 2, False
    minds_occupants = goes_on = True
    reaction, attack_verbs = "Reactive Strike", _VERBS
    mover: Mover

    def __init__(self, mover: Mover, setting: Setting) -> None:
        super().__init__(mover, setting)
        self._actions = Actions(mover)

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> ground.Underfoot:
        return ground.underfoot(grounds, squeezed)

    def openers(self, stance: Stance) -> Iterable[Words]:
        return [(STAND,) * (stance.posture == "prone")]

    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        return self._actions.turn(words, stance, attacks_next)

    def marks_for(self, mode: Mode, entry: Entry) -> Iterable[Words]:
        return self._actions.marks_for(mode, entry)

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        return self._actions.step(mode, entry, marks)

    def actions_left(self, words: Words, kind: TurnKind, steps: int) -> str:
        unspent = kind.reserve // (self._actions.squares * SQUARE or 1)
        return counted(self.mover.actions if kind.name == WAIT else 1 + unspent, "action")

    def left_of_turn(self, stance: Stance) -> str:
        return counted(self._actions.left(stance), "action")

    @staticmethod
    def name_of(word: str) -> str:
        action, _, manner = word.partition(":")
        return f"{manner} {action.replace('-', ' ').title()}".strip()

    @staticmethod
    def has_reaction(foe: Foe) -> bool:
        return foe.reactive_strike

    def between_actions(self, mode: Mode) -> Mode | None:
        return Mode(mode.keeps_action) if mode.action and not (mode.opens or mode.unfinished) else None

    def stop(self, mode: Mode) -> None:
        if mode.unfinished:
            raise Refused(mode.unfinished)

    def meet(self, meeting: Meeting) -> Risk | None:
        foe: Foe = meeting.foe
        if meeting.relation == "past":
            reacts = foe.reactive_strike and not meeting.flat_footed
            return Risk(provokes=OPPORTUNITY, slot=EACH_FOE, once=True) if reacts else None
        if not isinstance(meeting.passing, Stop):
            raise Refused(f"{foe.name} holds {{there}}; write {{there}}:tumble")
        if meeting.relation != "through":
            return None
        parts, title = (Part(10), Part(foe.reflex, "Reflex")), f"tumble through {foe.name}"
        return Risk(
            degrees.check("tumble", title, parts, self.mover.acrobatics, "blocked", foe=foe.name), meeting.passing
        )

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        turn: dict[str, Sequence[Strike]] = {FULL_ATTACK: foe.strikes, TWO_ATTACKS: foe.strikes[:2]}
        strikes = (turn | {ONE_ATTACK: foe.strikes[:1], OPPORTUNITY: (foe,)}).get(kind, ())
        footing = None if target.guard == AIRBORNE else target.exposure
        off_guard = bool(footing) or target.flanked or target.guard == actions.PRONE
        title = f"{foe.name}'s {'Reactive ' * (kind == OPPORTUNITY)}Strike{', off-guard' * off_guard}"
        ac, riders = Part(self.mover.ac + OFF_GUARD * off_guard), (self._staying_up(footing),) if footing else ()
        found = []
        for strike in strikes:
            check = degrees.check("attack", title, (ac,), strike.attack, foe=foe.name)._replace(dc_name="AC")
            critical = Critical(degrees.lowest_roll(check, degrees.CRITICAL_SUCCESS), 2, False, doubles_total=True)
            found.append(Attack(check, check.cut, strike.damage, 1, critical, riders=riders))
        return tuple(found)

    def _staying_up(self, footing: ground.Footing) -> Risk:
        fall, bonus = ground.Fall(footing.drop), self.mover.reflex_bonus
        check = degrees.check("balance", "Reflex save to stay up", (Part(footing.dc),), bonus, str(fall))
        return Risk(check, fall, warning="a Reflex save")

    def guard(self, stance: Stance) -> str:
        return actions.PRONE if stance.posture == "prone" else actions.READY

    def is_airborne(self, guard: str, mode: Mode | None = None) -> bool:
        return guard == AIRBORNE

    def blocks(self, foe: Foe) -> bool:
        return abs(foe.size_class - self.mover.size_class) < SIZES_APART_TO_PASS
