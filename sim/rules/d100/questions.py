"""The tests of the page, asked without a map."""

from typing import Annotated, Literal

from pydantic import Field

from sim.board.ground import TERRAINS, Ground
from sim.errors import BadInput, suggest
from sim.model.check import Part
from sim.model.ruleset import PART_OF_A_MOVE, Answer, Feet, Question, by_name, pass_stall_or_fall
from sim.model.values import Score, Word, number_in
from sim.rules.d100 import ground
from sim.rules.d100.agile import EVADED_BADLY, PLAIN_LEAP, Agile, metres_of, topples_from
from sim.rules.d100.creatures import Options
from sim.rules.d100.falls import JumpDown, fall_damage
from sim.rules.d100.percentile import Characteristic, Difficulty, Training, results

Metres = Annotated[int, Field(ge=1, le=3000), number_in("metres", "m")]


def _fall_note(feet: int) -> tuple[str, ...]:
    damage = fall_damage(metres_of(feet), toughness=0)
    return (f"The fall does {damage}, less the Toughness bonus; armor does not help.",) if damage else ()


class Attempt(Question):
    agility: Characteristic
    acrobatics: Training | None = Field(None, description="0, 10 or 20; untrained if left out")

    @property
    def anyone(self) -> Agile:
        return Agile(self.agility, self.acrobatics)

    @property
    def acrobat(self) -> Agile:
        if self.acrobatics is None:
            raise BadInput("Acrobatics is an advanced skill, so this test needs acrobatics: 0, 10 or 20")
        return self.anyone


class Feat(Attempt):
    """Any Acrobatics test, with its degrees."""

    difficulty: Difficulty = Field(0, description="from +30 (Easy) to -30 (Very Hard)")

    def answer(self, options: Options) -> Answer:
        check = self.acrobat.feat(self.difficulty)
        return Answer(check, {str(result): chance for result, chance in results(check.dc).items()}, "a full action")


class Evade(Attempt):
    """Disengage as a half action."""

    def answer(self, options: Options) -> Answer:
        failed = f"moves, and draws free attacks at +{EVADED_BADLY}"
        return Answer.either(self.acrobat.evade(), "moves untouched", failed, "a half action")


class Treacherous(Attempt):
    terrain: Word[str] = Field("floor", description="such as scree, ice or light rubble")
    slope: Annotated[float, Field(ge=0, le=45), number_in("degrees")] = Field(0, description="in degrees")
    visibility: Word[Literal["good", "poor"]] = "good"
    difficulty: Difficulty | None = Field(None, description="in place of the ground's own")

    @property
    def treachery(self) -> Part:
        if self.terrain not in TERRAINS:
            raise BadInput(f"there is no terrain {self.terrain!r}; {suggest(self.terrain, ground.TREACHEROUS)}")
        given = Ground(self.terrain, slope=self.slope, visibility=self.visibility, difficulty=self.difficulty)
        if (difficulty := ground.treachery(given)) is None:
            raise BadInput(f"{self.terrain} takes no test; give a treacherous terrain, or a difficulty")
        return difficulty


class Sure(Treacherous):
    """Cross treacherous ground at the normal rate."""

    def answer(self, options: Options) -> Answer:
        if self.visibility == "poor":
            raise BadInput("sure footing is no help in poor visibility, so there is no test to take")
        return Answer.either(self.acrobat.sure(self.treachery), "moves at full speed", "stalls", "a free action")


class Run(Treacherous):
    """Run or charge over treacherous ground."""

    def answer(self, options: Options) -> Answer:
        return Answer.either(self.anyone.hurry(self.treachery), "stays up", "falls prone", "part of a run or charge")


class Somersault(Attempt):
    """Somersault over foes."""

    foes: Annotated[Score, Field(ge=1)] = Field(1, description="how many are crossed")

    def answer(self, options: Options) -> Answer:
        check = self.acrobat.somersault("the foe", options.somersault).check_after(self.foes - 1)
        return Answer.either(check, "gets over", "blocked and attacked", "a full action, with the move")


class Leap(Attempt):
    """Leap a gap."""

    strength: Characteristic
    metres: Metres = Field(PLAIN_LEAP, description="across")
    drop: Feet = Field(0, description="in feet")

    def answer(self, options: Options) -> Answer:
        check = self.anyone.leap(self.strength, self.metres, self.drop)
        notes = (f"A success clears {PLAIN_LEAP} m, and each degree 1 m more.", *_fall_note(self.drop))
        return Answer.either(check, "clears it", "falls", PART_OF_A_MOVE, notes)


class Jump(Attempt):
    """Jump down."""

    metres: Metres = Field(description="down")
    toughness: Characteristic = 0

    def answer(self, options: Options) -> Answer:
        jump = JumpDown(self.anyone, self.toughness, self.metres)
        chances = {f"{dice or 'no'} damage": chance for dice, chance in jump.damages.items()}
        notes = ("A success takes the Agility bonus off the height, and each degree 1 m more.",)
        return Answer(jump.check, chances, PART_OF_A_MOVE, notes)


class Balance(Attempt):
    """Cross a narrow square."""

    width: Annotated[float, Field(gt=0), number_in("inches", "in")] = Field(6, description="in inches")
    drop: Feet = Field(0, description="in feet")

    def answer(self, options: Options) -> Answer:
        if (difficulty := ground.narrowness(self.width)) is None:
            raise BadInput(f"a width over {ground.WIDEST_NARROW} inches takes no test")
        check = self.anyone.balance(difficulty, self.drop)
        return Answer(check, pass_stall_or_fall(check, topples_from(check)), PART_OF_A_MOVE, _fall_note(self.drop))


QUESTIONS = by_name(Evade, Sure, Run, Somersault, Leap, Jump, Balance, Feat)
