"""The 5e rules, as the engine asks for them."""

from collections.abc import Iterable, Sequence
from typing import Any

from sim.board.ground import Ground
from sim.chance.dice import Dice
from sim.model.check import Check, Part
from sim.model.hazards import Hazard
from sim.model.risks import EACH_FOE, FULL_ATTACK, ONE_ATTACK, OPPORTUNITY, SHOT, Attack, Risk, Stop
from sim.model.rules import Entry, Meeting, Melee, Refused, Rules, Setting, Target, TurnKind, Way, Words
from sim.model.state import Stance
from sim.rules.fifth import attacks, checks, ground, hazards, modes, steps, turns
from sim.rules.fifth.checks import Fall
from sim.rules.fifth.creatures import TINY, Foe, Mover, Options
from sim.rules.fifth.modes import GRAPPLE, SLOWED, Guard, Hold, Mode

SIZES_APART_TO_PASS = 2
_VERBS = {FULL_ATTACK: "attacks {}", ONE_ATTACK: "attacks {}", SHOT: "shoots at {}"}


class FifthRules(Rules):
    words, marks = turns.WORDS, steps.MARKS
    minds_occupants = goes_on = trips_the_still = True
    melee = Melee(creatures_cover=False, even_diagonals=True, leaving_reach=True)
    attack_verbs = _VERBS
    mover: Mover

    def __init__(self, mover: Mover, setting: Setting) -> None:
        super().__init__(mover, setting)
        self.options: Options = setting.options
        # A shot's range comes with its cover. Without the switch, `attacks` leaves out the blows past cover.
        past_cover = self.options.cover or any(foe.ranged for foe in setting.foes)
        self.melee = self.melee._replace(past_cover=past_cover)
        self.hazards = hazards.ready_made(self.options)
        self._trips = any(foe.trips for foe in setting.foes)
        only_tiny = all(foe.size_class == TINY for foe in setting.foes if not self.blocks(foe))
        self._steps, self._turns = steps.Steps(mover, self.options, self._trips, only_tiny), turns.Turns(mover, setting)
        self.gaits = self._turns.gaits

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> ground.Underfoot:
        return ground.underfoot(self.mover, self.options, grounds, squeezed, self._trips)

    def openers(self, stance: Stance) -> Iterable[Words]:
        return self._turns.openers(stance)

    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        return self._turns.kinds(words, stance, attacks_next)

    @staticmethod
    def name_of(word: str) -> str:
        return turns.NAMES.get(word, word.replace("-", " ").title())

    def on_starting(self, stance: Stance, start: ground.Exposure) -> tuple[Risk, ...]:
        if stance.posture == "prone":
            return ()
        fall, is_hampered = Fall(start.drop), start.is_squeezing or self.guard(stance).restrained
        check = checks.rolled_with(checks.slip(self.mover.dex_save_bonus, fall), False, is_hampered)
        return (Risk(check, fall, resumes=modes.HAS_SLIPPED),)

    def marks_for(self, mode: Mode, entry: Entry) -> Iterable[Words]:
        return self._steps.marks_for(mode, entry)

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        return self._steps.step(mode, entry, marks)

    def plainest(self, mode: Mode) -> Mode:
        return self._steps.plainest(mode)

    def stop(self, mode: Mode) -> None:
        if mode.can_clear is not None:
            raise Refused("a jump needs a landing: a last square with no jump mark")

    def meet(self, meeting: Meeting) -> Risk | None:
        foe: Foe = meeting.foe
        going_on = meeting.passing if isinstance(meeting.passing, Stop) else None
        if meeting.relation in ("past", "aside"):
            risk = Risk(provokes=OPPORTUNITY, slot=EACH_FOE, once=True, resumes=going_on if foe.trip else None)
            return None if meeting.flat_footed else risk
        if not going_on or going_on.outcome != "blocked":
            raise Refused(f"{foe.name} holds {{there}}")
        if meeting.relation == "within":
            return None
        title, to_win = f"tumble through {foe.name}", (Part(1, "to win"),)
        check = Check("tumble", title, to_win, self.mover.acrobatics, "blocked", foe.name)
        return Risk(check, going_on, opposed=Dice((20,), foe.acrobatics))

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        return attacks.attacks_of(self.mover, self.options, foe, kind, target)

    def guard(self, stance: Stance) -> Guard:
        return modes.guard_in(stance)

    def risk_of(self, hazard: Hazard) -> Risk:
        risk = hazards.risk_of(self.mover, hazard)
        return risk._replace(resumes=modes.HAS_FALLEN) if isinstance(risk.failure, Fall) else risk

    def risks_of(self, met: Sequence[Hazard], mode: Mode) -> Iterable[Risk]:
        for hazard in met:
            if (risk := hazards.risk_of(self.mover, hazard, mode.dodges, mode.squeezes)) != Risk():
                yield risk._replace(resumes=mode.going_on()) if isinstance(risk.failure, Fall) else risk

    def is_airborne(self, guard: Guard, mode: Mode | None = None) -> bool:
        """Between turns, a flier is in the air if it can be."""
        if mode is None or (mode.is_first and self.mover.fly_speed):
            return bool(self.mover.fly_speed) and not (guard.prone or guard.grappled or guard.restrained)
        return mode.flies or mode.can_clear is not None

    def lacks(self) -> dict[str, Any]:
        grounds = self.setting.grounds
        may_jump = any(each.is_chasm or each.face == "smooth" for each in grounds)
        return {"strength": 20} if may_jump and not self.mover.strength else {}

    def conditions(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {SLOWED: (SLOWED,), "in a web": Hold("web", hazards.SPELL_DC).conditions}
        for foe in self.setting.foes:
            for weapon in (each for each in (foe, *foe.attacks) if each.grab):
                found[f"grappled by {foe.name}"] = Hold(GRAPPLE, weapon.dc).conditions
        return found

    def is_routine(self, risk: Risk) -> bool:
        """A foe climbs and swims where a 10 would pass."""
        return risk.check is not None and risk.check.kind in ("climb", "swim") and risk.check.needs <= 10

    def actions_left(self, words: Words, kind: TurnKind, steps: int) -> str:
        # A tumble may have taken the bonus action, which the words do not show.
        is_spent = self.options.tumble or not {*turns.ACTIONS, *turns.FOR_FOCUS}.isdisjoint(words)
        return "the action" if is_spent else "the action and a bonus action"

    def minds_distance(self, foe: Foe) -> bool:
        return foe.reach_band[1] > 1

    def blocks(self, foe: Foe) -> bool:
        return foe.size_class > TINY and abs(foe.size_class - self.mover.size_class) < SIZES_APART_TO_PASS
