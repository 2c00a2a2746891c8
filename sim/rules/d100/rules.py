"""The d100 rules, as the engine asks for them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sim.board.ground import Ground
from sim.chance.dice import Dice
from sim.model import rules
from sim.model.check import Part
from sim.model.events import Gait
from sim.model.hazards import Hazard
from sim.model.risks import CHARGE, OPPORTUNITY, SHOT, STALL, THIS_STEP, Attack, Risk
from sim.model.rules import (
    HIGHEST_STEP,
    NO_OPENING_DOORS,
    Entry,
    Meeting,
    Refused,
    Rules,
    Setting,
    Target,
    TurnKind,
    Way,
    Words,
)
from sim.model.state import Stance
from sim.rules.d100 import falls, ground, turns
from sim.rules.d100.agile import EVADED_BADLY, Agile, metres_of, topples_from
from sim.rules.d100.creatures import LAST_STRAIGHT, Foe, Mover
from sim.rules.d100.percentile import bonus, check
from sim.rules.d100.turns import EVADING, FLEEING, Flight, Mode

CHARGING = AGAINST_PRONE = 10  # to a foe's Weapon Skill
AFTER_EVADING = "after a failed evasion"  # a kind of attack
# The page has none, so these are our picks from its difficulties.
HAZARDS = {
    "grease": Hazard("acrobatics", -10, effect="fall", when="crossing"),
    "web": Hazard("acrobatics", -20, effect="stop", when="crossing"),
    "entangle": Hazard("acrobatics", -10, effect="stop", when="crossing"),
    "caltrops": Hazard("acrobatics", 0, Dice(bonus=1), effect="stop", careful=True),
    "fire": Hazard("acrobatics", 0, Dice((10,)), when="crossing"),
    "pit trap": Hazard("acrobatics", -20, effect="fall"),
}


@dataclass(frozen=True, kw_only=True)
class Underfoot(rules.Underfoot):
    ground: Ground
    squeezed: bool


class D100Rules(Rules):
    words = turns.WORDS
    marks = ("vault", "jump", "drop")
    hazards = HAZARDS
    mover: Mover

    def __init__(self, mover: Mover, setting: Setting) -> None:
        super().__init__(mover, setting)
        self.agile = Agile(mover.agility, mover.acrobatics)

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> Underfoot:
        # Only a foe takes more than one square. It has the worst of them.
        worst = max(
            grounds, key=lambda each: (ground.why_closed(each), each.width is not None, ground.factor(each, False))
        )
        can_stop = not (ground.why_closed(worst) or worst.is_chasm)
        firm = not (ground.treachery(worst) or ground.narrowness(worst.width) or squeezed)
        return Underfoot(
            worst.terrain, worst.elevation, worst.is_chasm, can_stop, firm, ground=worst, squeezed=squeezed
        )

    def openers(self, stance: Stance) -> Iterable[Words]:
        manners: list[Words] = [(manner,) if manner else () for manner in turns.MANNERS]
        return manners + [
            (*words, "sure") for words in manners if any(map(ground.sure_treachery, self.setting.grounds))
        ]

    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        kinds = turns.turn_kinds(self.mover, self.setting, words, stance, attacks_next, engaged)
        # Sure footing is only worth a word where it is tested.
        return [kind._replace(searched=False) if kind.mode.sure and not kind.mode.worst else kind for kind in kinds]

    def marks_for(self, mode: Mode, entry: Entry) -> Iterable[Words]:
        needed = ("jump",) if entry.ground.is_gap else ("drop",) if entry.rise and not mode.flight else ()
        return [needed, ("vault", *needed)] if mode.somersaults and self.mover.somersaults else [needed]

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        square: Ground = entry.ground.ground
        if reason := ground.why_closed(square):
            raise Refused(f"{{there}} {reason}")
        if entry.door:
            raise Refused(NO_OPENING_DOORS)
        leap, risks, flight = self._leaping(mode, entry, marks)
        after = mode._replace(flight=flight)
        if difficulty := turns.tested(mode, square):
            risks += self._footing(mode, difficulty)
            after = after._replace(has_tested=True)
        if narrow := ground.narrowness(square.width):
            test = self.agile.balance(narrow, square.drop)
            risks.append(Risk(test, STALL, self._fall(square), topples_from(test), slot="balance"))
        if mode.manner == "charge":
            after = after._replace(bends=turns.bends_after(mode.bends, entry.bend))
        vaults = "vault" in marks
        gaits: dict[Gait, object] = {"run": mode.hurries, "balance": narrow, "vault": vaults}
        return Way(
            2 if entry.ground.squeezed else ground.factor(square, mode.sure),
            after,
            tuple(mark for mark in marks if mark in ("vault", leap)),
            (*filter(gaits.get, gaits), *filter(None, [leap])),
            tuple(risks),
            passing=("vaulting" if vaults else "unmarked") if mode.somersaults else "grounded",
            sheltered=True,  # passing a foe provokes nothing
            releases="leap" if mode.flight and not flight else None,
        )

    def _footing(self, mode: Mode, difficulty: Part) -> list[Risk]:
        """The turn's one test for treacherous ground, unless it has been made."""
        if mode.worst is None or difficulty < mode.worst:
            raise Refused("{there} is worse ground than this turn's test allowed for")
        if mode.has_tested:
            return []
        if mode.sure:
            return [Risk(self.agile.sure(mode.worst), STALL)]
        return [Risk(self.agile.hurry(mode.worst), falls.Fall(0, self.mover.toughness))]

    def _fall(self, square: Ground) -> falls.Fall:
        return falls.Fall(square.drop, self.mover.toughness)

    def _leaping(self, mode: Mode, entry: Entry, marks: Words) -> tuple[Gait | None, list[Risk], Flight | None]:
        """The mark that the step needs if it leaves the ground, what that risks, and the flight after it."""
        square, flight = entry.ground.ground, mode.flight
        if flight and entry.bend != 0:
            raise Refused("a leap keeps one direction, and the step to {there} turns in the air")
        if square.is_chasm:
            if self.mover.strength is None:
                raise Refused("{there} is a chasm, and a mover without strength does not leap")
            if "jump" not in marks:
                raise Refused("{there} is a chasm; write {there}:jump")
            metres, take_off = flight or (0, square.elevation - entry.rise)
            test = self.agile.leap(self.mover.strength, metres + 1, square.drop)
            return "jump", [Risk(test, self._fall(square), slot="leap")], Flight(metres + 1, take_off)
        if flight and abs(square.elevation - flight.take_off) > HIGHEST_STEP:
            raise Refused(f"a leap lands within {HIGHEST_STEP} ft of its own height, and {{there}} is not")
        if flight or not entry.rise:
            return None, [], None
        if entry.rise > 0:
            raise Refused(f"the ledge at {{there}} is {entry.rise} ft up, and a step climbs {HIGHEST_STEP} at most")
        if "drop" not in marks:
            raise Refused(f"{{there}} is {-entry.rise} ft down; write {{there}}:drop")
        jump = falls.JumpDown(self.agile, self.mover.toughness, metres_of(-entry.rise))
        return "drop", [Risk(jump.check, drop=jump, warning=jump.warning)] * (jump.metres >= falls.LOWEST_FALL), None

    def stop(self, mode: Mode) -> None:
        if mode.manner == "charge" and len(mode.bends) < LAST_STRAIGHT - 1:
            raise Refused(f"a charge ends with {LAST_STRAIGHT} steps in a straight line")

    def meet(self, meeting: Meeting) -> Risk | None:
        foe, passing = meeting.foe, meeting.passing
        if passing == FLEEING:
            return Risk(provokes=OPPORTUNITY)
        if passing == EVADING:
            return Risk(self.agile.evade(), slot=THIS_STEP, provokes=AFTER_EVADING)
        if passing != "vaulting":
            lack = "it needs acrobatics, and a turn that neither runs nor ends in an attack"
            remedy = lack if passing == "grounded" else "write {there}:vault, or give the planner somersaults = true"
            raise Refused(f"{foe.name} holds {{there}}, which takes a somersault to cross; {remedy}")
        if meeting.relation == "through":
            return self.agile.somersault(foe.name, self.setting.options.somersault, foe.threatens)
        return None

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        if kind == SHOT:
            return ()
        mover, name = self.mover, "free attack" if kind in (OPPORTUNITY, AFTER_EVADING) else "attack"
        parts = (
            Part(foe.weapon_skill, "Weapon Skill"),
            Part(EVADED_BADLY * (kind == AFTER_EVADING), "failed evasion"),
            Part(CHARGING * (kind == CHARGE), "charge"),
            Part(AGAINST_PRONE * (target.guard == "prone"), "prone"),
        )
        test = check("attack", f"{foe.name}'s {'charge' if kind == CHARGE else name}", *parts, foe=foe.name)
        soaked = bonus(mover.toughness) + max(mover.armor_points - foe.penetration, 0)
        dodge = None if mover.dodge is None else check("dodge", "dodge", Part(mover.dodge), failure="the hit stands")
        return (Attack(test, test.cut, foe.damage - soaked, soaked=soaked, dodge=dodge),)

    def risk_of(self, hazard: Hazard) -> Risk:
        """Agility stands for every save, and `dc` is its difficulty."""
        test = check("hazard", f"get past the {hazard.title}", *self.agile.skill, Part(hazard.dc, "difficulty"))
        return hazard.risk(None if hazard.save == "none" else test, self._fall(Ground(drop=hazard.drop)))

    def is_airborne(self, guard: str, mode: Mode | None = None) -> bool:
        return bool(mode and mode.flight)

    def guard(self, stance: Stance) -> str:
        return stance.posture
