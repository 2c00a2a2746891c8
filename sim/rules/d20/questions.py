"""The checks of the page, asked without a map."""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from sim.board.ground import STEEPEST_SLOPE, TERRAINS, Current, Degree, Size, Surface
from sim.chance.die import D20
from sim.errors import BadInput, suggest
from sim.model.check import Check, Part
from sim.model.creatures import SIZES
from sim.model.risks import Risk
from sim.model.rules import Entry, Meeting, Refused, Setting, Way, Words
from sim.model.ruleset import PART_OF_A_MOVE, Answer, Feet, Question, by_name, pass_stall_or_fall
from sim.model.state import PRONE, STANDING, Stance
from sim.model.values import Bonus, Score, Speed, Word, number_in
from sim.rules.d20 import bonds, checks, climbing, jumps
from sim.rules.d20.creatures import Armor, Bond, Foe, Load, Mover
from sim.rules.d20.falls import FEET_PER_DIE
from sim.rules.d20.house import House
from sim.rules.d20.rules import D20Rules
from sim.rules.d20.underfoot import FACES, Leaving, Parts, Underfoot, underfoot
from sim.wording import counted

Inches = Annotated[float, Field(ge=0, le=10_000), number_in("inches", "in")]

SURFACES = [name for name, ground in TERRAINS.items() if ground.can_enter]
SIZE_IN_CMD = dict(zip(SIZES, (-8, -4, -2, -1, 0, 1, 2, 4, 8), strict=True))


def _step(rules: D20Rules, ground: Underfoot, marks: Words, words: Words = (), stance: Stance = STANDING) -> Way:
    """The first step of a turn that opens with `words`, from plain floor."""
    kind = rules.turn(words, stance, attacks_next="charge" in words, engaged=False)[0]
    try:
        return rules.step(kind.mode, Entry(Leaving(), ground), marks)
    except Refused as refusal:
        raise BadInput(str(refusal).replace("{there}", "this ground")) from None


def _taking(check: Check, roll: int = 10, when: str = "if neither threatened nor distracted") -> str:
    return f"Take {roll}, {when}: {roll + check.bonus} {'passes' if roll >= check.needs else 'fails'}."


def _no_check(doing: str, *notes: str) -> Answer:
    return Answer(Check("balance", f"{doing} needs no check", (Part(0),)), {"moves": 1.0}, PART_OF_A_MOVE, notes)


def _duration(rounds: int) -> str:
    minutes = rounds // checks.MINUTE
    return {0: "a standard action", 1: "a full round"}.get(rounds, counted(minutes, "minute"))


class Skilled(Question):
    bonus: Bonus = Field(0, description="the mover's whole bonus in the skill")

    def rules(self, house: House) -> D20Rules:
        keys = self.model_dump(include={"armor", "load", "slow_and_steady", "run_feat"})
        ranks = 0 if getattr(self, "untrained", False) else house.ranks_to_tumble
        mover = Mover.model_construct(name="the mover", acrobatics=self.bonus, jump=self.bonus, ranks=ranks, **keys)
        return D20Rules(mover, Setting(house, pace="run"))


class Agile(Skilled):
    """A use of tumbling, which armor or load may bar."""

    armor: Word[Armor] = "none"
    load: Word[Load] = "light"
    slow_and_steady: bool = Field(False, description="armor and load do not lower its speed, as for a dwarf")
    untrained: bool = Field(False, description="it has no ranks")

    def require_tumbling(self, house: House) -> None:
        if reason := self.rules(house).acrobat.cannot_tumble:
            raise BadInput(reason)


class OnGround(Skilled):
    surface: Word[str] = Field("floor", description=", ".join(SURFACES))
    obstruction: Word[Degree] | None = Field(None, description="in place of the surface's own; cave floor is severe")
    slippery: Word[Degree] | None = Field(None, description="in place of the surface's own; wet is light")
    slope: Annotated[float, Field(ge=0, le=90), number_in("degrees", "°")] = Field(0, description="in degrees")
    unsteady: Word[Literal["rough water", "storm", "earthquake"]] | None = Field(None, description="counts under pf1")

    def ground(self, house: House, width: float | None = None, drop: int = 0) -> Underfoot:
        if (name := self.surface) not in SURFACES:
            raise BadInput(f"there is no surface {self.surface!r}; {suggest(name, SURFACES)}")
        if self.slope > STEEPEST_SLOPE and not house.sheer:
            raise BadInput(f"a slope over {STEEPEST_SLOPE} degrees takes a Climb check instead")
        features = self.model_dump(include={"obstruction", "slippery", "slope"}, exclude_none=True)
        given = replace(TERRAINS[name], width=width, drop=drop, **features)
        ground = underfoot([given], house, squeezed=False, unsteady=self._shaking(house))
        # No square of a map is this steep and can be entered, but some tables give it a DC.
        return ground if ground.liquid and house.liquid is None else replace(ground, closed="")

    def _shaking(self, house: House) -> Parts:
        return (Part(getattr(house, self.unsteady.replace(" ", "_")), self.unsteady),) if self.unsteady else ()


class Tumble(Agile, OnGround):
    """Tumble past a foe, or through its space."""

    through: bool = Field(False, description="into the foe's space")
    bab: Score = Field(0, description="the foe's base attack bonus")
    earlier_foes: Score = Field(0, description="how many others were already rolled against in this turn")
    fast: bool = Field(False, description="at full speed")
    cmd: Score | None = Field(None, description="the foe's, under pf1; else made up from bab and the next three")
    foe_strength: Bonus | None = Field(None, description="its modifier")
    foe_dexterity: Bonus = Field(0, description="its modifier, with any dodge or deflection bonus")
    foe_size: Word[Size] = "medium"
    prone: bool = Field(False, description="5 ft along the ground, under pf1")
    stairs: bool = Field(False, description="on steep stairs; counts under srd35 and pf1")

    def answer(self, options: House) -> Answer:
        rules, foe = self.rules(options), self._foe(options)
        start = (("crawl:tumble",), PRONE) if self.prone else ((), STANDING)
        way = _step(rules, self.ground(options), ("fast-tumble" if self.fast else "tumble",), *start)
        risk = rules.meet(Meeting(foe, way.passing, "through" if self.through else "past"))
        assert risk
        check = risk.check_after(self.earlier_foes, (*way.modifiers, Part(options.stairs * self.stairs, "stairs")))
        results = ("gets through", "is stopped short, and attacked") if self.through else ("gets past", "is attacked")
        time = "a full round" if self.prone else f"{PART_OF_A_MOVE}, at {'full' if self.fast else 'half'} speed"
        return Answer.either(check, *results, time, ("One roll for each foe; no taking 10, no second try.",))

    def _foe(self, house: House) -> Foe:
        cmd = self.cmd
        if cmd is None and self.foe_strength is not None:
            cmd = 10 + self.bab + self.foe_strength + self.foe_dexterity + SIZE_IN_CMD[self.foe_size]
        if cmd is None and house.tumble_adds == "cmd":
            raise BadInput("these rules need the foe's CMD: give --cmd, or --bab and --foe-strength")
        if cmd is not None and house.tumble_adds != "cmd":
            raise BadInput("these rules do not use CMD; add --rules pf1")
        numbers: dict[str, Any] = {"bab": self.bab, "cmd": cmd}  # all that a DC reads
        return Foe.model_construct(name="the foe", **numbers)


class Precarious(OnGround):
    width: Inches | None = Field(None, description="in inches; under 0.1 is hair-thin")
    drop: Feet = Field(0, description="the feet that it would fall")

    def slipping(self, risk: Risk, stall: str) -> tuple[Check, dict[str, float]]:
        assert risk.check
        fall = f"falls {self.drop} ft" if self.drop else "falls"
        return risk.check, pass_stall_or_fall(risk.check, risk.bad_cut, stall, fall)


class Balance(Precarious):
    """Walk on a narrow surface, or on liquid."""

    fast: bool = Field(False, description="at full speed")
    hit: bool = Field(False, description="staying up after taking damage")

    def answer(self, options: House) -> Answer:
        ground = self.ground(options, self.width, self.drop)
        risks = _step(self.rules(options), ground, ("fast-balance",) * self.fast).risks
        if not risks:
            return _no_check("walking here", "Give --width if it is narrow; see `check run` for running or charging.")
        if self.hit:
            check = checks.stay_up(self.bonus, ground.exposure)
            return Answer.either(check, "stays up", "falls", "no time")
        check, results = self.slipping(risks[0], "cannot move")
        speed = "full" if self.fast or ground.liquid else "half"
        time = f"{PART_OF_A_MOVE}, at {speed} speed; one check for each {_stretch(options)}"
        ranks = options.ranks_to_keep_dex
        footed = f"Flat-footed while balancing{'' if ranks is None else f', with under {ranks} ranks'}."
        sinks = ("Once it is on the liquid, to stop is to fall.",) * ground.liquid
        return Answer(check, results, time, (*sinks, _taking(check), footed))


def _stretch(house: House) -> str:
    return "multiple of speed" if house.balance_renews else "round"


class Run(Precarious):
    """Run over uneven, slippery or sloping ground."""

    def answer(self, options: House) -> Answer:
        ground, gait = self.ground(options, self.width, self.drop), type(self).__name__.lower()
        if not (risks := _step(self.rules(options), ground, (), (gait,)).risks):
            return _no_check(f"a {gait} here")
        check, results = self.slipping(risks[0], f"cannot {gait}, but may do something else")
        return Answer(check, results, f"part of the {gait}; one check for each {_stretch(options)}", (_taking(check),))


class Charge(Run):
    """Charge over uneven, slippery, sloping or narrow ground."""


class Fall(Agile):
    """Land softly, so that a fall counts as shorter."""

    drop: Feet | None = Field(None, description="in feet, for the odds of each damage")
    shorter: Annotated[Feet, Field(gt=0)] = Field(FEET_PER_DIE, description="the feet to take off, which set the DC")
    on_purpose: bool = Field(False, description="a jump down, not a slip")

    def answer(self, options: House) -> Answer:
        acrobat = self.rules(options).acrobat
        landing = acrobat.landing(self.drop or 0, self.on_purpose)
        if landing.bonus is None:
            barred = acrobat.landing(0, on_purpose=True).bonus is None
            reason = acrobat.cannot_tumble if barred else "these rules soften only a fall made --on-purpose"
            raise BadInput(reason + ("" if self.drop is None else f"; this fall does {landing}"))
        check = checks.soft_landing(options, self.bonus, self.shorter)
        damages = Counter(f"{dice} damage" if dice.sides else "no damage" for dice in reversed(landing.damages))
        results = {damage: faces / D20.sides for damage, faces in damages.items()}
        if self.drop is None:
            results = {f"at least {self.shorter} ft shorter": float(check.odds), "not so much": float(1 - check.odds)}
        notes = (_taking(check),) * self.on_purpose
        return Answer(
            check, results, "no time", notes + ("Any damage leaves it prone.",) * options.hard_landing_knocks_prone
        )


class Stand(Agile):
    """Stand up from prone as a free action."""

    def answer(self, options: House) -> Answer:
        self.require_tumbling(options)
        if options.free_stand is None:
            raise BadInput("these rules have no free stand")
        check = checks.free_stand(options.free_stand, self.bonus)
        notes = (_taking(check), "It may try again, as an ordinary stand: a move action that provokes.")
        return Answer.either(check, "stands", "stays prone", "a free action", notes)


class Bounce(Agile):
    """Climb by bouncing between two walls."""

    def answer(self, options: House) -> Answer:
        self.require_tumbling(options)
        if options.wall_bounce is None:
            raise BadInput("these rules have no wall bounce")
        check = checks.bounce(options.wall_bounce, self.bonus)
        results = f"climbs up to {options.bounce_height} ft", "stays below"
        walls = f"It needs a corner, or two surfaces within {options.bounce_gap} ft of each other."
        return Answer.either(check, *results, PART_OF_A_MOVE, (_taking(check), "It may try again.", walls))


class Jump(Skilled):
    """Jump a gap."""

    gap: Annotated[Feet, Field(gt=0, multiple_of=5)] = Field(description="in feet, by fives")
    standing: bool = Field(False, description="with no run-up")
    speed: Speed = Field(30, description="in feet; leave what it adds out of the bonus")
    run_feat: bool = False

    def answer(self, options: House) -> Answer:
        bonus = jumps.bonus_of(self.rules(options).acrobat, self.speed, not self.standing)
        check = checks.jump(options, bonus, self.gap // 5, not self.standing)
        edge = f"Failing by {jumps.NEAR_MISS} or less, a DC {options.catch_edge} Reflex save catches the edge."
        notes = (_taking(check), f"A run-up is {options.run_up} ft.", *[edge] * (options.catch_edge is not None))
        return Answer.either(check, "clears it", "falls short", PART_OF_A_MOVE, notes)


class Climb(Skilled):
    """Climb a wall, a rope or a ladder."""

    face: Word[Surface] | None = Field(None, description="a bare ledge if left out")
    slippery: bool = False
    fast: bool = Field(False, description="at half speed")

    def answer(self, options: House) -> Answer:
        acrobat, dc = self.rules(options).acrobat, FACES[self.face] if self.face else options.bare_ledge
        if self.face == "smooth":
            raise BadInput("a smooth wall cannot be climbed")
        check = checks.climb(self.bonus, dc + climbing.SLIPPERY * (self.slippery and dc > 0), self.fast, "no progress")
        results = pass_stall_or_fall(check, check.needs - options.fall_margin + 1, "makes no progress")
        time = (
            f"{PART_OF_A_MOVE}, at {climbing.share_of_speed(acrobat, self.fast)} speed; one check for each move action"
        )
        return Answer(check, results, time, (_taking(check), "Flat-footed while climbing."))


class Swim(Skilled):
    """Swim for a round."""

    current: Word[Current] = "calm"

    def answer(self, options: House) -> Answer:
        check = checks.swim(options, self.bonus, self.current)
        results = pass_stall_or_fall(check, check.needs - options.fall_margin + 1, "makes no progress", "goes under")
        notes = ("There is no taking 10." if self.current == "stormy" else _taking(check),)
        return Answer(check, results, f"{PART_OF_A_MOVE}, at 1/4 speed; one check for each round", notes)


class Escape(Skilled):
    """Get out of bonds or a grapple."""

    bond: Word[Bond] = Field(description="spell is animate rope, command plants, control plants or entangle")
    binder: Bonus | None = Field(None, description="the grappler's check or CMD, or the binder's Use Rope check or CMB")

    def answer(self, options: House) -> Answer:
        check = bonds.escape_check(options, self.bonus, self.bond, self.binder)
        rounds, may_retry, is_move_action = bonds.escape_from(options, self.bond)
        notes = (_taking(check),) * (self.bond != "grapple")
        retry = "It may try again." if may_retry else "There is no second try."
        time = "a move action" if is_move_action else _duration(rounds)
        return Answer.either(check, "gets free", "is still held", time, (*notes, retry))


class Squeeze(Skilled):
    """Get through a space that fits the head but not the shoulders."""

    opposed: bool = Field(False, description="somebody is working against it")

    def answer(self, options: House) -> Answer:
        check = checks.tight_space(options, self.bonus)
        slowly = f"in {_duration(checks.MINUTE * checks.TAKE_20_TIMES)}"
        notes = () if self.opposed else (_taking(check), _taking(check, 20, slowly), "It may try again.")
        time = f"at least {_duration(checks.MINUTE)}; one check for each round of movement"
        return Answer.either(check, "gets through", "does not", time, notes)


QUESTIONS = by_name(Tumble, Balance, Run, Charge, Fall, Stand, Bounce, Jump, Climb, Swim, Escape, Squeeze)
