"""The game's checks, asked without a map."""

from typing import Annotated

from pydantic import Field

from sim.board.ground import Current, Surface
from sim.errors import BadInput
from sim.model.check import Part
from sim.model.ruleset import Answer, Feet, Question, by_name
from sim.model.values import Bonus, Score, Speed, Word, number_in
from sim.rules.pf2 import checks, degrees, ground
from sim.rules.pf2.creatures import Options, Rank

AN_ACTION = "an action"


class Acrobatic(Question):
    acrobatics: Bonus = Field(0, description="the mover's modifier")


class Athletic(Question):
    athletics: Bonus = Field(0, description="the mover's modifier")


class Roll(Question):
    """Any check, by its degrees of success."""

    dc: Score
    modifier: Bonus = 0

    def answer(self, options: Options) -> Answer:
        check = degrees.check("check", "check", (Part(self.dc),), self.modifier)
        return Answer(check, degrees.results(check, *degrees.NAMES), "as the GM says")


class Tumble(Acrobatic):
    """Tumble Through a foe's space."""

    reflex: Bonus = Field(description="the foe's Reflex save")

    def answer(self, options: Options) -> Answer:
        check = checks.tumble(self.acrobatics, "the foe", self.reflex)
        return Answer.either(check, "gets through", "is blocked", AN_ACTION, ("Success spares no Reactive Strike.",))


class Balance(Acrobatic):
    """Balance on a narrow surface or uneven ground."""

    dc: Score = Field(15, description="15 for a beam or ice, 30 for a tightrope")
    drop: Feet = Field(0, description="how far there is to fall")

    def answer(self, options: Options) -> Answer:
        check = checks.balance(self.acrobatics, self.dc, False, ground.Fall(self.drop))
        results = degrees.results(check, "falls", "stalls", "moves at half speed", "moves at full speed")
        return Answer(check, results, AN_ACTION, ("A stall can be tried again with the next action.",))


class Jump(Athletic):
    """Long Jump over a gap."""

    gap: Annotated[Feet, Field(ge=5)] = Field(description="its width in feet")
    speed: Speed = 25

    def answer(self, options: Options) -> Answer:
        feet = -(-self.gap // 5) * 5 + 5  # to the square beyond
        if self.speed < max(feet, 15):
            raise BadInput(f"a jump of {feet} ft, to land beyond that gap, needs a speed of {max(feet, 15)} ft")
        check = checks.long_jump(self.athletics, feet, "fall")
        if feet <= (15 if self.speed >= 30 else 10):
            leap = check._replace(title=f"leap of {feet} ft", parts=(Part(0),), lowest=1, degrees=())
            return Answer(leap, {"clears it": 1}, AN_ACTION, ("A Leap takes no check.",))
        return Answer.either(check, "clears it", "falls short", "two actions, with a Stride of 10 ft or more")


class Climb(Athletic):
    """One action of climbing."""

    face: Word[Surface] | None = Field(None, description="what there is to climb on; a bare ledge if left out")

    def answer(self, options: Options) -> Answer:
        dc = ground.CLIMB_DCS[self.face] if self.face else options.ledge_dc
        check = checks.climb(self.athletics, dc, ground.Fall(0))._replace(failure="no progress, or a fall")
        if not dc:
            return Answer(check._replace(lowest=1, degrees=()), {"climbs 10 ft": 1}, AN_ACTION)
        return Answer(check, degrees.results(check, "falls", "stalls", "climbs 5 ft", "climbs 10 ft"), AN_ACTION)


class Swim(Athletic):
    """One action of swimming."""

    current: Word[Current] = "rough"

    def answer(self, options: Options) -> Answer:
        check = checks.swim(self.athletics, ground.SWIM_DCS[self.current])
        if not check.dc:
            return Answer(check._replace(lowest=1, degrees=()), {"swims 15 ft": 1}, AN_ACTION)
        return Answer(check, degrees.results(check, "stalls", "stalls", "swims 10 ft", "swims 15 ft"), AN_ACTION)


class Squeeze(Acrobatic):
    """Squeeze through a tight space."""

    def answer(self, options: Options) -> Answer:
        check = checks.squeeze(self.acrobatics, options.squeeze_dc)
        return Answer(check, degrees.results(check, "is stuck", "stalls", "moves 5 ft", "moves 10 ft"), "a minute")


class Escape(Acrobatic):
    """Escape a grab or a web."""

    dc: Score = Field(description="10 + the grabber's Athletics, or the spell's")
    earlier: Annotated[int, Field(ge=0, le=2), number_in()] = Field(0, description="attacks and Escapes in this turn")

    def answer(self, options: Options) -> Answer:
        check = checks.escape(self.acrobatics, self.dc, self.earlier)
        results = degrees.results(check, "is held for the turn", "may try again", "gets free", "gets free")
        return Answer(check, results, AN_ACTION)


class Fall(Acrobatic):
    """Grab an Edge, or take the fall."""

    drop: Feet = Field(description="how far there is to fall")
    cat_fall: Rank | None = Field(None, description="the mover's rank in Acrobatics, if it has that feat")

    def answer(self, options: Options) -> Answer:
        damage = ground.Fall(self.drop, ground.CAT_FALL.get(self.cat_fall or "", 0)).damage
        check = degrees.check("landing", "Grab an Edge", (Part(options.ledge_dc),), self.acrobatics, "fall")
        return Answer.either(check, "hangs on", f"falls, for {damage} damage", "a reaction")


QUESTIONS = by_name(Roll, Tumble, Balance, Jump, Climb, Swim, Squeeze, Escape, Fall)
