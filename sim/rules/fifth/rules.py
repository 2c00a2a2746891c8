"""The 5e rules, as the engine asks for them."""

from collections.abc import Iterable, Sequence

from sim.board.ground import Ground
from sim.chance.dice import Dice
from sim.chance.die import D20, Die, OneOfTwo
from sim.model.check import Check, Part
from sim.model.events import Gait
from sim.model.hazards import CAREFUL
from sim.model.risks import EACH_FOE, FULL_ATTACK, ONE_ATTACK, OPPORTUNITY, SHOT, Attack, Critical, Risk, Stop
from sim.model.rules import (
    NO_OPENING_DOORS,
    Entry,
    Meeting,
    Melee,
    Refused,
    Rules,
    Setting,
    Target,
    TurnKind,
    Way,
    Words,
)
from sim.model.state import Stance
from sim.rules.fifth import ground, turns
from sim.rules.fifth.creatures import Foe, Mover, Options, Weapon
from sim.rules.fifth.ground import Fall, Underfoot
from sim.rules.fifth.turns import DASH, DISENGAGE, DODGE, STAND, Guard, Mode

SLIPPING = LANDING = 10  # DCs
RUN_UP = 2  # steps
FALL_MARGIN = 5
SIZES_APART_TO_PASS = 2
MOVING = "moving"  # how it meets foes, unless it tumbles
_VERBS = {FULL_ATTACK: "attacks {}", ONE_ATTACK: "attacks {}", SHOT: "shoots at {}"}


def die_with(advantage: bool, disadvantage: bool = False) -> Die:
    return D20 if advantage == disadvantage else OneOfTwo(20, keeps_higher=advantage)


class FifthRules(Rules):
    words = turns.WORDS
    marks = ("jump", "tumble", CAREFUL)
    melee = Melee(creatures_cover=False, even_diagonals=True, leaving_reach=True)
    minds_occupants = goes_on = True
    attack_verbs = _VERBS
    mover: Mover

    def __init__(self, mover: Mover, setting: Setting) -> None:
        super().__init__(mover, setting)
        self.options: Options = setting.options

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> Underfoot:
        return ground.underfoot(grounds, squeezed, slips_at_start=not self.options.ice_by_acrobatics)

    def openers(self, stance: Stance) -> Iterable[Words]:
        taken: list[Words] = [(), (DASH,), (DISENGAGE,), (DODGE,)]
        taken += [(DASH, DASH), (DASH, DISENGAGE), (DASH, DODGE), (DISENGAGE, DODGE)] * self.mover.cunning_action
        return [(STAND, *words) for words in taken if stance.posture == "prone"] + taken

    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        return [turns.turn(self.mover, words, stance, attacks_next, self.options.tumble)]

    @staticmethod
    def name_of(word: str) -> str:
        return "stand up" if word == STAND else word.replace("-", " ").title()

    def on_starting(self, stance: Stance, start: Fall) -> tuple[Risk, ...]:
        if stance.posture == "prone":
            return ()
        return (Risk(self._slip(dodges=False, fall=start), start, resumes=turns.HAS_SLIPPED),)

    def _slip(self, dodges: bool, fall: Fall, by_acrobatics: bool = False) -> Check:
        if by_acrobatics:
            return Check("slip", "Acrobatics not to slip", (Part(SLIPPING),), self.mover.acrobatics, str(fall))
        title, bonus = f"Dexterity save not to slip{', with advantage' * dodges}", self.mover.dex_save_bonus
        return Check("slip", title, (Part(SLIPPING),), bonus, str(fall), die=die_with(dodges))

    def marks_for(self, mode: Mode, entry: Entry) -> Iterable[Words]:
        mark: Words = ("tumble",) if entry.occupant in ("foe", "same foe") else ()
        careful = [(*mark, CAREFUL)] * (self.options.careful_marbles and entry.ground.slippery == "light")
        may_jump = self.mover.strength and not (entry.occupant or mode.prone or mode.can_clear == 0)
        return [mark, *careful, *[("jump",)] * bool(may_jump)]

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        under: Underfoot = entry.ground
        if under.closed:
            raise Refused(f"{{there}} {under.closed}")
        if entry.door:
            raise Refused(NO_OPENING_DOORS)
        if entry.rise:
            raise Refused(f"the ledge at {{there}} is {abs(entry.rise)} ft {'up' if entry.rise > 0 else 'down'}")
        mode = mode._replace(is_first=False, rolled=mode.rolled or (mode.is_first and entry.leaving))
        if mode.can_clear is not None or "jump" in marks:
            if entry.occupant:
                raise Refused("a jump neither crosses nor lands on a creature, and one is at {there}")
            if mode.can_clear is not None and entry.bend != 0:
                raise Refused("a jump goes in a straight line, and the step to {there} turns in the air")
        if "jump" in marks:
            return Way(1, self._in_the_air(mode), ("jump",), ("jump",), passing=MOVING, sheltered=mode.disengages)
        if under.is_gap:
            raise Refused("{there} is a chasm, which can only be jumped; write {there}:jump")
        return self._on_foot(mode, entry, marks)

    def _in_the_air(self, mode: Mode) -> Mode:
        if not self.mover.strength or mode.prone:
            raise Refused("a prone mover cannot jump" if mode.prone else "a mover without strength does not jump")
        feet = self.mover.strength if mode.run_up == RUN_UP else self.mover.strength // 2
        can_clear = feet // 5 if mode.can_clear is None else mode.can_clear
        if not can_clear:
            reach = f"{self.mover.strength} ft after a run-up of 10, and half that without"
            raise Refused(f"the jump cannot clear {{there}}: it clears {reach}")
        return mode._replace(run_up=0, can_clear=can_clear - 1)

    def _on_foot(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        under, options, lands = entry.ground, self.options, mode.can_clear is not None
        in_foe, careful = entry.occupant in ("foe", "same foe"), CAREFUL in marks and options.careful_marbles
        careful &= under.slippery == "light"
        if in_foe:
            mode = self._tumbling(mode, entry, "tumble" in marks)
        passing = mode.going_on(blocked=True) if in_foe else MOVING
        run_up = 0 if lands or not self.mover.strength else min(mode.run_up + 1, RUN_UP)
        mode, fall, risks = mode._replace(run_up=run_up, can_clear=None), Fall(under.drop), []
        if lands and under.is_difficult:
            check = Check("landing", "land on difficult ground", (Part(LANDING),), self.mover.acrobatics, str(fall))
            risks.append(Risk(check, fall, resumes=mode.going_on()))
        if under.slippery != "none" and not (mode.rolled or mode.prone or careful):
            mode = mode._replace(rolled=True)
            check = self._slip(mode.dodges, fall, options.ice_by_acrobatics and under.slippery == "severe")
            risks.append(Risk(check, fall, resumes=mode.going_on()))
        if under.balance_dc > mode.balanced:
            failure = f"stall; by {FALL_MARGIN} or more, {fall}"
            check = Check("balance", "balance", (Part(under.balance_dc),), self.mover.acrobatics, failure)
            risks.append(Risk(check, mode.going_on(), fall, check.needs - FALL_MARGIN + 1, resumes=mode.going_on()))
            mode = mode._replace(balanced=under.balance_dc)
        crowds = entry.occupant and (entry.occupant != "ally" or options.allies_are_difficult)
        gaits: dict[Gait, object] = {"tumble": in_foe, "crawl": mode.prone, "balance": under.balance_dc}
        return Way(
            1,
            mode,
            ("tumble",) * in_foe + (CAREFUL,) * careful,
            tuple(filter(gaits.get, gaits)),
            tuple(risks),
            passing,
            sheltered=mode.disengages,
            extra=bool(under.is_difficult or crowds) + mode.prone + careful,
        )

    def _tumbling(self, mode: Mode, entry: Entry, tumbles: bool) -> Mode:
        if not self.options.tumble:
            raise Refused("a foe holds {there}, and only [5e] tumble = true gives a way through one")
        if mode.prone or not tumbles:
            raise Refused("a prone mover cannot tumble" if tumbles else "a foe holds {there}; write {there}:tumble")
        if entry.occupant == "foe" and not mode.tumbles:
            raise Refused("neither the action nor the bonus action is left for the tumble into {there}")
        return mode._replace(tumbles=mode.tumbles - (entry.occupant == "foe"))

    def stop(self, mode: Mode) -> None:
        if mode.can_clear is not None:
            raise Refused("a jump needs a landing: a last square with no jump mark")

    def meet(self, meeting: Meeting) -> Risk | None:
        foe: Foe = meeting.foe
        if meeting.relation in ("past", "aside"):
            return None if meeting.flat_footed else Risk(provokes=OPPORTUNITY, slot=EACH_FOE, once=True)
        if not isinstance(meeting.passing, Stop):
            raise Refused(f"{foe.name} holds {{there}}")
        if meeting.relation == "within":
            return None
        title, to_win = f"tumble through {foe.name}", (Part(1, "to win"),)
        check = Check("tumble", title, to_win, self.mover.acrobatics, "blocked", foe.name)
        return Risk(check, meeting.passing, opposed=Dice((20,), foe.acrobatics))

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        multiattack: Sequence[Weapon] = foe.attacks or (foe,)
        weapons = {FULL_ATTACK: multiattack, ONE_ATTACK: multiattack, OPPORTUNITY: (foe,)}.get(kind, ())
        guard: Guard = target.guard
        advantage, disadvantage = guard.prone and not target.afar, guard.dodges or (guard.prone and target.afar)
        title = f"{foe.name}'s {'opportunity ' * (kind == OPPORTUNITY)}attack"
        title += f", with {'dis' * disadvantage}advantage" * (advantage != disadvantage)
        die, ac, found = die_with(advantage, disadvantage), (Part(self.mover.ac),), []
        for weapon in weapons:
            check = Check("attack", title, ac, weapon.attack, foe=foe.name, die=die, dc_name="AC", naturals=True)
            dice, modifier = Dice(weapon.damage.sides), Dice(bonus=weapon.damage.bonus)
            found.append(Attack(check, check.cut, dice, critical=Critical(20, 2, confirms=False), extra=modifier))
        return tuple(found)

    def guard(self, stance: Stance) -> Guard:
        return Guard(bool(turns.kept_in(stance).get("dodges")), stance.posture == "prone")

    def is_airborne(self, guard: Guard, mode: Mode | None = None) -> bool:
        return mode is not None and mode.can_clear is not None

    def minds_distance(self, foe: Foe) -> bool:
        return foe.reach_band[1] > 1

    def blocks(self, foe: Foe) -> bool:
        return abs(foe.size_class - self.mover.size_class) < SIZES_APART_TO_PASS
