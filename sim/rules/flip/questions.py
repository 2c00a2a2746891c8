"""The checks of the page, asked without a map."""

from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sim.board.ground import Degree, Ground, Size
from sim.chance.percent import percent
from sim.errors import BadInput
from sim.model.check import Part
from sim.model.creatures import SIZES
from sim.model.ruleset import PART_OF_A_MOVE, Answer, Feet, Question, by_name, pass_stall_or_fall
from sim.model.values import Bonus, Score, Word, number_in
from sim.rules.flip import checks
from sim.rules.flip.creatures import Options
from sim.rules.flip.falls import BREAKFALL, Fall
from sim.rules.flip.ladder import TARGETS, Skill


def _on_the_ladder(target: int) -> int:
    if target not in TARGETS:
        raise BadInput(f"{target} is not on the ladder; choose from {', '.join(map(str, TARGETS))}")
    return target


Target = Annotated[int, number_in(), AfterValidator(_on_the_ladder)]
Modifier = Annotated[int, Field(ge=-10, le=10), number_in()]


class Acrobatics(Question):
    acrobatics: Bonus = Field(0, description="the mover's bonus")

    def skill(self, options: Options) -> Skill:
        return Skill(options.deck, self.acrobatics)


class Flip(Acrobatics):
    """Any check against the ladder."""

    target: Target = Field(description="5, 7, 9, 12, 15, 18, 21 or 25")
    flip: Modifier = Field(0, description="+1 keeps the higher of two cards, -1 the lower")
    shift: Modifier = Field(0, description="-1 is one rung harder")

    def answer(self, options: Options) -> Answer:
        harder, flips = [Part(-self.shift, "the shift")], [Part(self.flip, "given")]
        check = self.skill(options).check("flip", "check", TARGETS.index(self.target), "", harder=harder, flips=flips)
        return Answer.either(check, "succeeds", "fails", "as the GM says")


class Tumble(Acrobatics):
    """Tumble past foes, or through one."""

    through: bool = Field(False, description="into the foe's space")
    foes: Annotated[Score, Field(ge=1)] = Field(1, description="how many threaten the square")
    size: Word[Size] = Field("medium", description="the mover's")
    foe_size: Word[Size] = Field("medium", description="of the foe tumbled through")

    def answer(self, options: Options) -> Answer:
        skill = self.skill(options)
        if self.through:
            larger_by = SIZES.index(self.size) - SIZES.index(self.foe_size)
            check = checks.tumble_through(skill, "the foe", larger_by, self.foes - 1)
            return Answer.either(check, "gets through", "blocked and attacked", PART_OF_A_MOVE)
        check = checks.tumble_past(skill, ["one foe", *["another"] * (self.foes - 1)])
        notes = ("Each step out of a threatened square takes a new check.",)
        return Answer.either(check, "gets past", "attacked", PART_OF_A_MOVE, notes)


class Vault(Acrobatics):
    """Tumble over, under or through furniture."""

    target: Target | None = Field(None, description="if the GM sets one in place of 9")

    def answer(self, options: Options) -> Answer:
        check = checks.vault(self.skill(options), self.target)
        return Answer.either(check, "crosses at full speed", "stalls", PART_OF_A_MOVE)


class Balance(Acrobatics):
    """Move along a narrow or slippery surface."""

    width: Annotated[float, Field(gt=0), number_in("inches", "in")] = Field(60, description="in inches")
    sticky: bool = False
    slippery: Word[Degree] = "none"
    uneven: bool = Field(False, description="damaged or uneven")
    guarded: bool = Field(False, description="avoiding becoming vulnerable")
    hit: bool = Field(False, description="staying up after taking damage")
    drop: Feet = Field(0, description="in feet")

    def answer(self, options: Options) -> Answer:
        ground = Ground(width=self.width, sticky=self.sticky, slippery=self.slippery, drop=self.drop)
        ground = replace(ground, obstruction="light") if self.uneven else ground
        check = checks.balance(self.skill(options), ground, self.guarded, after_hit=self.hit)
        if self.hit:
            return Answer.either(check, "stays up", "falls", "no time")
        results = pass_stall_or_fall(check, checks.stays_up_on(check))
        is_optional = not (self.guarded or checks.always_checks(ground))
        return Answer(check, results, PART_OF_A_MOVE, ("At half speed no check is needed.",) * is_optional)


class Breakfall(Acrobatics):
    """Lessen the damage of a fall."""

    drop: Feet = Field(description="in feet")
    resilience: Score = 0

    def answer(self, options: Options) -> Answer:
        fall = Fall(options, self.acrobatics, self.resilience, self.drop)
        check = self.skill(options).check("breakfall", "breakfall", TARGETS.index(min(BREAKFALL)), "the whole damage")
        results: dict[str, float] = defaultdict(float)
        for card in reversed(check.die.weights):
            results[str(fall.harm(card))] += float(check.die.chance(card, card))
        return Answer(check, dict(results), "no time", (f"Unbroken, and before resilience, it does {fall.full}.",))


class Contortion(Acrobatics):
    """Squeeze through a passage that is too small."""

    size: Word[Size] = Field("medium", description="the mover's")
    passage: Word[Size] = Field(description="the size that fits through freely")

    def answer(self, options: Options) -> Answer:
        larger_by = SIZES.index(self.size) - SIZES.index(self.passage)
        if larger_by not in checks.CONTORTIONS:
            verdict = "cannot enter" if larger_by > 0 else "needs no check for"
            raise BadInput(f"a {self.size} mover {verdict} a {self.passage} passage; contortion spans 1 to 4 sizes")
        check = checks.contortion(self.skill(options), larger_by)
        return Answer.either(check, "gets through", "stalls", f"{PART_OF_A_MOVE}, at half speed")


class Stand(Acrobatics):
    """Stand up faster."""

    way: Word[Literal["quick", "free"]] = Field("quick", description="in half the time, or along with another action")

    def answer(self, options: Options) -> Answer:
        check = checks.stand(self.skill(options), f"stand:{self.way}")
        in_half = check.die.chance(checks.stands_in_half_the_time(check), check.die.anything.high)
        slowly = {"takes the whole turn": float(1 - in_half)}
        if self.way == "quick":
            return Answer(check, {"takes half the turn": float(in_half), **slowly}, "half the turn")
        results = {"takes no time": float(check.odds), "takes half the turn": float(in_half - check.odds), **slowly}
        notes = (f"It takes half the turn or less {percent(float(in_half))} of the time.",)
        return Answer(check, results, "as long as the longer of standing and the other action", notes)


QUESTIONS = by_name(Tumble, Vault, Balance, Breakfall, Contortion, Stand, Flip)
