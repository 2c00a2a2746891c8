"""The d20 rules, as the engine asks for them."""

from collections.abc import Iterable, Sequence
from itertools import product

from sim.board.ground import Ground
from sim.model.check import total
from sim.model.risks import BLOCK, EACH_FOE, OPPORTUNITY, Attack, Risk
from sim.model.rules import Entry, Meeting, Refused, Rules, Setting, Target, TurnKind, Way, Words
from sim.model.state import STANDING, Stance
from sim.rules.d20 import checks, steps, turns
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.creatures import Foe, Mover
from sim.rules.d20.house import House
from sim.rules.d20.turns import STANDING_UP, Mode
from sim.rules.d20.underfoot import Underfoot, underfoot

SIZES_APART_TO_PASS = 3


class D20Rules(Rules):
    words = turns.WORDS
    marks = steps.MARKS
    flanking_and_cover = True

    def __init__(self, mover: Mover, setting: Setting) -> None:
        super().__init__(mover, setting)
        self.house: House = setting.options
        self.acrobat = Acrobat(mover, self.house)
        self.run_up = 0 if self.acrobat.jump_bonus is None else self.house.run_up_squares
        self._but = self.acrobat.cannot_tumble and f", and {self.acrobat.cannot_tumble}"
        self.wall_gap = self.house.bounce_gap // 5

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> Underfoot:
        return underfoot(grounds, self.house, squeezed)

    def openers(self, stance: Stance) -> Iterable[Words]:
        setting, tight = self.setting, any(ground.tight for ground in self.setting.grounds)
        useless = {"open": not setting.has_doors, "squeeze": not tight, "squeeze:take-20": not tight}
        firsts = ("",) if stance == STANDING else ("", *turns.FIRST_WORDS)
        manners = ("", *(manner for manner in turns.MANNERS if not useless.get(manner)))
        halvings = ("", turns.HALVED) if self.house.tumbling_halves == "move" else ("",)
        return [tuple(filter(None, words)) for words in product(firsts, manners, halvings)]

    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        return turns.turn_kinds(self.acrobat, self.setting.pace, words, stance, attacks_next)

    def marks_for(self, mode: Mode, entry: Entry) -> Iterable[Words]:
        ground, leap = entry.ground, steps.leap_of(mode, entry)
        choices: list[Words] = [(leap,) if leap else ()]
        if mode.tumbles and not self.acrobat.cannot_tumble:
            choices += [("tumble", *choices[0]), ("fast-tumble", *choices[0])]
        if ground.narrow and not mode.is_straight:
            choices += [(*marks, "fast-balance") for marks in choices]
        if steps.is_nimble(mode, ground):
            choices += [(*marks, "save-nimble") for marks in choices]
        return choices

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        return steps.take_step(self.acrobat, mode, entry, marks)

    def stop(self, mode: Mode) -> None:
        if mode.must_open:
            raise Refused("it starts with open, but passes no closed door")

    def meet(self, meeting: Meeting) -> Risk | None:
        foe, through = meeting.foe, meeting.relation in ("through", "within")
        provokes = OPPORTUNITY if foe.threatens and (foe.combat_reflexes or not meeting.flat_footed) else ""
        if through and meeting.passing != steps.TUMBLING:
            raise Refused(f"{foe.name} holds {{there}}, which takes a tumble to enter{self._but}")
        if not (through or provokes):
            return None
        # With Combat Reflexes, standing up, moving and a failed tumble through are an attack each.
        if meeting.passing == STANDING_UP:
            return Risk(
                provokes=STANDING_UP, slot=None if foe.combat_reflexes else EACH_FOE, once=not foe.combat_reflexes
            )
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
        return self.acrobat.attacks(foe, kind, target, "prone" if kind == STANDING_UP else target.guard)

    def guard(self, stance: Stance) -> turns.Guard:
        return turns.guard_in(stance)

    def hardness(self, foe: Foe) -> tuple[int, ...]:
        return total(checks.tumble_base(self.house, foe, through=False)), foe.bab

    def blocks(self, foe: Foe) -> bool:
        return bool(abs(foe.size_class - self.mover.size_class) < SIZES_APART_TO_PASS)
