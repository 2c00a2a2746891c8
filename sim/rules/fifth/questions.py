"""The checks of 5e, asked without a map."""

from typing import Annotated

from pydantic import Field

from sim.chance.die import D20
from sim.chance.percent import percent
from sim.errors import BadInput
from sim.model.check import Check, Part
from sim.model.ruleset import PART_OF_A_MOVE, Answer, Feet, Question, by_name, pass_stall_or_fall
from sim.model.values import Bonus, Score, number_in
from sim.rules.fifth import checks
from sim.rules.fifth.checks import HARD_GOING, Fall
from sim.rules.fifth.creatures import Options, Strength


class Roll(Question):
    bonus: Bonus = Field(0, description="all that is added to the d20")
    advantage: bool = False
    disadvantage: bool = False

    def rolled(self, check: Check) -> Check:
        return checks.rolled_with(check, self.advantage, self.disadvantage)


class Save(Roll):
    """Any saving throw or ability check."""

    dc: Score = Field(title="DC")

    def answer(self, options: Options) -> Answer:
        check = Check("save", "save or check", (Part(self.dc),), self.bonus)
        return Answer.either(self.rolled(check), "succeeds", "fails", "as the GM says")


class Attack(Roll):
    """An attack roll."""

    ac: Score = Field(title="AC")

    def answer(self, options: Options) -> Answer:
        check = self.rolled(checks.attack("attack", self.bonus, self.ac))
        hits, critical = check.chance_at(check.cut), check.chance_at(20)
        results = {"critical hit": critical, "hit": hits - critical, "miss": 1 - hits}
        return Answer(check, results, "an action or a reaction")


class Tumble(Roll):
    """Tumble through a foe, which is an optional rule."""

    foe_acrobatics: Bonus = 0
    foe_roll: Annotated[int, Field(ge=1, le=20), number_in()] = Field(10, description="what its d20 shows")

    def answer(self, options: Options) -> Answer:
        parts = (Part(self.foe_roll, "rolled"), Part(self.foe_acrobatics, "its Acrobatics"), Part(1, "to win"))
        check = self.rolled(Check("tumble", "tumble through the foe", parts, self.bonus, "blocked"))
        wins = sum(check.chance_at(check.cut - self.foe_roll + roll) for roll in D20.weights) / 20
        notes = (f"Before the foe has rolled, the chance is {percent(wins)}.",)
        return Answer.either(check, "gets through", "blocked", "an action or a bonus action", notes)


class Slip(Roll):
    """Keep one's feet on ice or ball bearings."""

    def answer(self, options: Options) -> Answer:
        check = checks.slip(self.bonus, Fall(0), "Acrobatics" if options.ice_by_acrobatics else "Dexterity save")
        return Answer.either(self.rolled(check), "stays up", "falls prone", PART_OF_A_MOVE)


class Balance(Roll):
    """Move along a narrow surface."""

    width: Annotated[float, Field(gt=0), number_in("inches", "in")] = Field(6, description="in inches")
    drop: Feet = Field(0, description="in feet")

    def answer(self, options: Options) -> Answer:
        if not (dc := checks.balance_dc(self.width)):
            check = Check("balance", "balance", (Part(0),), self.bonus, lowest=1)
            return Answer(check, {"moves": 1}, PART_OF_A_MOVE, ("Ground over a foot wide needs no check.",))
        check = self.rolled(checks.balance(self.bonus, dc, Fall(self.drop)))
        return Answer(check, pass_stall_or_fall(check, checks.stays_up_on(check)), PART_OF_A_MOVE)


class Jump(Roll):
    """A long jump, and the Acrobatics check to land it on difficult ground."""

    strength: Strength = Field(10, description="the score")
    gap: Feet = Field(0, description="in feet")
    standing: bool = Field(False, description="without a run-up of 10 ft")

    def answer(self, options: Options) -> Answer:
        far, high = (jump(self.strength, not self.standing) for jump in (checks.long_jump, checks.high_jump))
        if self.gap > far:
            raise BadInput(f"this jump clears {far} ft, so no roll gets it over {self.gap} ft")
        notes = (f"With no roll it clears {far} ft, or {high} ft upwards. Only a difficult landing takes this check.",)
        check = self.rolled(checks.landing(self.bonus, Fall(0)))
        return Answer.either(check, "lands on its feet", "falls prone", PART_OF_A_MOVE, notes)


class Climb(Roll):
    """Climb a slippery wall, or one with few handholds."""

    dc: Score = Field(HARD_GOING, title="DC")

    def answer(self, options: Options) -> Answer:
        check = self.rolled(checks.athletics(type(self).__name__.lower(), self.bonus, self.dc))
        return Answer.either(check, "moves", "no progress", f"{PART_OF_A_MOVE}, at half speed")


class Swim(Climb):
    """Swim in rough water."""


class Escape(Roll):
    """Get out of a grapple or a web."""

    dc: Score = Field(title="DC", description="the escape DC, or the spell's")

    def answer(self, options: Options) -> Answer:
        check = self.rolled(checks.escape(self.bonus, self.dc, "hold"))
        return Answer.either(check, "gets free", "still held", "an action")


QUESTIONS = by_name(Save, Attack, Tumble, Slip, Balance, Jump, Climb, Swim, Escape)
