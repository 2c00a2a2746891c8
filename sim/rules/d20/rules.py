"""The d20 rules, as the engine asks for them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

from sim.board.ground import Ground
from sim.model.check import total
from sim.model.creatures import SIZES
from sim.model.hazards import Hazard
from sim.model.risks import BLOCK, EACH_FOE, OPPORTUNITY, Attack, Risk
from sim.model.rules import WAIT, Entry, Meeting, Melee, Refused, Rules, Setting, Target, TurnKind, Way, Words
from sim.model.state import STANDING, Stance
from sim.rules.d20 import attacks, checks, flying, gaits, hazards, steps, turns
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.attacks import STANDING_UP
from sim.rules.d20.creatures import Foe, Mover
from sim.rules.d20.guards import SLOWED, Guard, Hold
from sim.rules.d20.house import House
from sim.rules.d20.modes import Aloft, Mode
from sim.rules.d20.spring import spring_words, springing
from sim.rules.d20.underfoot import Underfoot

SIZES_APART_TO_PASS = 3
FOES_JUMP_DOWN = 10  # feet
TINY = SIZES.index("tiny")
SAVE_NIMBLE = "save-nimble"


class D20Rules(Rules):
    words: Words = (*turns.WORDS, *gaits.WORDS)
    marks = (*steps.MARKS, *flying.MARKS, SAVE_NIMBLE)
    melee = Melee("by squares", past_cover=True)
    mover: Mover

    def __init__(self, mover: Mover, setting: Setting) -> None:
        super().__init__(mover, setting)
        self.house: House = setting.options
        self.acrobat = Acrobat(mover, self.house, setting.foes)
        self.hazards = hazards.ready_made(self.house)
        self.run_up = 0 if self.acrobat.jump_bonus is None else self.house.run_up_squares
        self.wall_gap = self.house.bounce_gap // 5
        self._springs = spring_words(setting.foes) if mover.spring_attack else ()
        self.words += self._springs
        self.moving = gaits.Gaits(self.acrobat, setting)
        self.gaits = ((), *((word,) for word in self.moving.words))
        self.leaves_ground = self.moving.leaves_ground
        self._turn, self._risk_of = cache(self.moving.turn), cache(partial(hazards.risk_of, self.acrobat))

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> Underfoot:
        ignored = self.mover.ignores
        grounds = [replace(each, terrain="floor", cost=1) if each.terrain in ignored else each for each in grounds]
        return self.moving.underfoot(grounds, squeezed)

    def lacks(self) -> dict[str, Any]:
        return self.moving.lacks

    def conditions(self) -> dict[str, tuple[str, ...]]:
        web = self.hazards["web"].dc or 20
        found: dict[str, tuple[str, ...]] = {
            SLOWED: (SLOWED,),
            "in a net": Hold("net", 0).conditions,
            "in a web": Hold("web", web).conditions,
        }
        for foe in self.setting.foes:
            if self.house.combat_maneuvers and foe.cmd is not None:
                found[f"grappled by {foe.name}"] = Hold("grapple", foe.cmd).conditions
            elif foe.grapple is not None:
                found[f"grappled by {foe.name}"] = Hold("grapple", foe.grapple, foe.name).conditions
        return found

    def openers(self, stance: Stance) -> Iterable[Words]:
        return self.moving.openers(stance, self._walkers_openers)

    def _walkers_openers(self, stance: Stance) -> Iterable[Words]:
        setting, tight = self.setting, any(ground.tight for ground in self.setting.grounds)
        useless = {"open": not setting.has_doors, "squeeze": not tight, "squeeze:take-20": not tight}
        firsts = ("",) if stance == STANDING else ("", *turns.FIRST_WORDS)
        manners = ("", *(manner for manner in turns.MANNERS if not useless.get(manner)), *self._springs)
        halvings = ("", turns.HALVED) if self.house.tumbling_halves == "move" else ("",)
        defenses = ("", turns.DEFEND) if self.mover.total_defense else ("",)
        return [tuple(filter(None, words)) for words in product(firsts, defenses, manners, halvings)]

    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        if spring := next((word for word in words if word in self._springs), None):
            moves = self.turn(tuple(word for word in words if word != spring), stance, True, engaged)
            return springing(self.mover, self._springs.index(spring), moves, self.house.spring_takes_the_turn)
        return self._turn(words, stance, attacks_next)

    def marks_for(self, mode: Mode, entry: Entry) -> Iterable[Words]:
        if mode.gait == "fly" and self.moving.flier:
            return self.moving.flier.marks_for(mode, entry)
        choices = steps.marks_for(self.acrobat, mode, entry)
        return choices + [(*marks, SAVE_NIMBLE) for marks in choices] if self._nimbly(mode, entry) else choices

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        if mode.gait == "fly" and self.moving.flier:
            return self.moving.flier.step(mode, entry, marks)
        nimbly = None if "jump" in marks and self.acrobat.jump_bonus is not None else self._nimbly(mode, entry)
        if nimbly and SAVE_NIMBLE not in marks:
            way = steps.take_step(self.acrobat, *nimbly, marks)
        else:
            way = steps.take_step(self.acrobat, mode, entry, marks)
            way = way._replace(marks=(*way.marks, SAVE_NIMBLE)) if nimbly else way
        in_hazard = entry.ground.hazards and not self.is_airborne(way.mode.guard, way.mode)
        return hazards.wading(self.acrobat, way, entry) if in_hazard else way

    def _nimbly(self, mode: Mode, entry: Entry) -> tuple[Mode, Entry] | None:
        """The step with Nimble Moves spent on it, if it can be: one difficult square a turn is normal ground."""
        ground: Underfoot = entry.ground
        normal_cost = 1 + ground.exposure.squeezed
        if not self.mover.nimble_moves or "Nimble Moves" in mode.feats_used or ground.cost <= normal_cost:
            return None
        normal = replace(ground, cost=normal_cost, can_run=not ground.exposure.squeezed)
        return mode._replace(feats_used=(*mode.feats_used, "Nimble Moves")), entry._replace(ground=normal)

    def stop(self, mode: Mode) -> None:
        if mode.must_open:
            raise Refused("it starts with open, but passes no closed door")
        if mode.flight:
            raise Refused("it ends in the middle of a jump")
        if mode.gait == "fly" and self.moving.flier:
            self.moving.flier.require_level(mode)

    def meet(self, meeting: Meeting) -> Risk | None:
        if isinstance(meeting.passing, flying.Overhead):
            below = gaits.from_overhead(meeting, meeting.passing)
            return below and self.meet(below)
        foe, through = meeting.foe, meeting.relation in ("through", "within")
        provokes = OPPORTUNITY if foe.threatens and (foe.combat_reflexes or not meeting.flat_footed) else ""
        if provokes and foe.stand_still and not through:
            provokes = attacks.STAND_STILL
        if through and self.mover.size_class <= TINY:  # it slips in with no check, but provokes unless it tumbles
            through = False
        if through and meeting.passing != steps.TUMBLING:
            barred = self.acrobat.cannot_tumble
            raise Refused(f"{foe.name} holds {{there}}, which takes a tumble to enter{barred and ', and '}{barred}")
        if not (through or provokes):
            return None
        # With Combat Reflexes, standing up, moving and a failed tumble through are an attack each.
        if meeting.passing == STANDING_UP:
            once = not foe.combat_reflexes
            return Risk(provokes=STANDING_UP, slot=EACH_FOE if once else None, once=once)
        if meeting.passing == steps.WALKING:
            return Risk(provokes=provokes, slot=EACH_FOE, once=True)
        return Risk(
            checks.tumble(self.house, self.mover.bonus, foe, through, bool(provokes)),
            BLOCK if through else None,
            slot=EACH_FOE,
            provokes=provokes,
            once=not (through and foe.combat_reflexes),
            per_earlier_foe=self.house.extra_foe,
        )

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        if isinstance(target.guard, Aloft):
            return self.moving.attacks(foe, kind, target)
        return attacks.attacks_of(self.acrobat, foe, kind, target)

    def guard(self, stance: Stance) -> Guard | Aloft:
        return self.moving.guard(stance)

    def risk_of(self, hazard: Hazard) -> Risk:
        return self._risk_of(hazard)

    def is_airborne(self, guard: Guard | Aloft, mode: Mode | None = None) -> bool:
        return bool(mode and mode.flight) or isinstance(guard, Aloft)

    def is_routine(self, risk: Risk) -> bool:
        """Foes take 10 to climb, and to swim in all but stormy water. They jump down a low ledge."""
        if risk.drop:
            return risk.drop.feet <= FOES_JUMP_DOWN
        check = risk.check
        return bool(check and check.kind in ("climb", "swim") and check.needs <= 10 and "stormy" not in check.title)

    def actions_left(self, words: Words, kind: TurnKind, steps: int) -> str:
        is_a_step = kind.name in (WAIT, "5-foot step") and set(words) <= {WAIT, "stand:free"}
        return "a full round" if is_a_step else "a standard action"

    def singles_out(self, foe: Foe) -> bool:
        return self.acrobat.singles_out(foe)

    def minds_distance(self, foe: Foe) -> bool:
        """Pathfinder's Stand Still works only next to the foe."""
        return foe.stand_still and self.house.combat_maneuvers

    def hardness(self, foe: Foe) -> tuple[int, ...]:
        return total(checks.tumble_base(self.house, foe, through=False)), foe.bab

    def blocks(self, foe: Foe) -> bool:
        return self.mover.size_class <= TINY or abs(foe.size_class - self.mover.size_class) < SIZES_APART_TO_PASS
