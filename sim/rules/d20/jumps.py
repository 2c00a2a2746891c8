"""Long jumps: the run-up, the DC, and what a short one comes to."""

from dataclasses import dataclass, replace

from sim.board.shapes import keeps_length, squeezed_side
from sim.model.check import Check, Part
from sim.model.risks import Fall, Risk, Stop
from sim.model.roller import Harm, Roller
from sim.model.rules import HIGHEST_STEP, Entry, Refused
from sim.rules.d20 import checks, climbing, hazards
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.falls import Landing
from sim.rules.d20.modes import Flight, Grip, Mode
from sim.rules.d20.underfoot import Underfoot

USUAL_SPEED = 30
RUN_FEAT = 4
NEAR_MISS = 4


@dataclass(frozen=True)
class IntoHarm(Fall):
    """Landing short, among hazards that do damage."""

    feet: int
    landing: Landing
    harms: tuple[Risk, ...]

    def play(self, roller: Roller) -> Harm:
        results = {self.landing.play(roller)}
        for harm in self.harms:
            passes = harm.check and harm.check.passes(roller.test(harm.check)) != harm.foe_rolls
            if harm.damage and "downed" not in results and (harm.half or not passes):
                results.add(roller.hurt(harm.source, harm.damage.halved if passes else harm.damage))
        return "downed" if "downed" in results else "hurt" if "hurt" in results else "unharmed"


def bonus_of(acrobat: Acrobat, speed: int, had_run_up: bool) -> int:
    house, tens = acrobat.house, int((speed - USUAL_SPEED) / 10)
    for_speed = tens * (house.jump_when_fast if tens > 0 else house.jump_when_slow)
    return (acrobat.jump_bonus or 0) + for_speed + RUN_FEAT * (had_run_up and acrobat.mover.run_feat)


def jumping_down(acrobat: Acrobat, speed: int, feet: int) -> Landing:
    """In 3.5 a Jump check helps, as well as Tumble. Pathfinder has one check for both."""
    landing = acrobat.landing(feet, on_purpose=True)
    if acrobat.jump_bonus is None or acrobat.house.jump_is_acrobatics:
        return landing
    return replace(landing, jump_bonus=bonus_of(acrobat, speed, had_run_up=False))


def run_up_after(acrobat: Acrobat, mode: Mode, entry: Entry) -> int:
    """For a step along the ground."""
    if not (mode.may_jump or (entry.gap_ahead and (mode.can_leap or mode.is_straight))):
        return 0
    return min(_run_up(mode, entry) + 1, acrobat.house.run_up_squares)


def _run_up(mode: Mode, entry: Entry) -> int:
    return mode.run_up if entry.bend == 0 or mode.is_straight else 0


def require_flight_kept(mode: Mode, entry: Entry, jumps: bool) -> None:
    """For a step in the air, or out of it."""
    assert mode.flight
    if entry.bend != 0 and not mode.is_straight:
        raise Refused("a jump goes in a straight line, and the step to {there} turns in the air")
    if not jumps and abs(entry.ground.elevation - mode.flight.take_off) > HIGHEST_STEP:
        raise Refused(f"a jump lands within {HIGHEST_STEP} ft of its own height, and {{there}} is not")


def may_go_on(acrobat: Acrobat, mode: Mode, entry: Entry) -> bool:
    """Whether a jump that is under way could take this step anywhere on the map. It spares the search many modes."""
    if not (flight := mode.flight):
        return True
    if not mode.is_straight and flight.diagonal != entry.diagonal:
        return False
    squares = (entry.longest_bent_jump if mode.is_straight else entry.longest_jump) + acrobat.mover.side - 1
    return flight.over_floor or flight.halves <= (squares - 1) * (3 if mode.is_straight or entry.diagonal else 2)


def jump(acrobat: Acrobat, mode: Mode, entry: Entry) -> tuple[Risk, Flight]:
    """Crossing one square in the air."""
    house, ground = acrobat.house, entry.ground
    stride = 3 if entry.diagonal else 2
    flight = mode.flight or _take_off(acrobat, mode, entry, stride)
    if ground.exposure.hazard == "web":
        raise Refused("a web fills the air at {there}, so it cannot be jumped")
    if not ground.is_gap and (ground.tight or ground.elevation > flight.take_off + HIGHEST_STEP):
        raise Refused(f"{{there}} is too {'tight' if ground.tight else 'high'} to jump across")
    # Where length adds nothing to the DC, counting it would give the search no end of modes.
    flight = flight._replace(halves=flight.halves + stride if house.jump_per_square else 2)
    flight = flight._replace(over_floor=flight.over_floor or not (ground.is_gap or ground.worth_jumping))
    bonus = bonus_of(acrobat, mode.speed, flight.had_run_up)
    check = checks.jump(house, bonus, max(flight.halves // 2, 1), flight.had_run_up, flight.surface)
    return _landing_short(acrobat, check, entry, flight), flight


def _take_off(acrobat: Acrobat, mode: Mode, entry: Entry, stride: int) -> Flight:
    house, left = acrobat.house, entry.left
    if entry.leaving.current:
        raise Refused("there is no jumping out of the water at {here}")
    # A big mover is in the air for fewer steps than a gap is wide, and for more than other ground is.
    side = acrobat.mover.side
    side = squeezed_side(side) if left.squeezed and not keeps_length(side) else side
    halves = (side - 1) * (stride if entry.ground.is_gap else -stride)
    had_run_up = _run_up(mode, entry) * stride >= 2 * house.run_up_squares
    return Flight(halves, had_run_up, left.elevation, left.hindrance, entry.diagonal and not mode.is_straight)


def _landing_short(acrobat: Acrobat, check: Check, entry: Entry, flight: Flight) -> Risk:
    ground: Underfoot = entry.ground
    feet = ground.drop
    if not ground.is_gap and flight.take_off - ground.elevation > HIGHEST_STEP:
        feet += flight.take_off - ground.elevation
    if ground.current and ground.can_stop and not feet:
        return Risk(check._replace(failure="land in the water"), Stop(enters=True), slot="jump")
    fall, failure = acrobat.landing(feet), checks.fall_of(feet)
    if ground.is_gap and entry.edge_ahead and acrobat.house.catch_edge is not None:
        save = edge_save(acrobat, acrobat.house.catch_edge)
        failure += f"; by {NEAR_MISS} or less, a DC {save.dc} Reflex save catches the edge"
        caught = climbing.clinging(Grip(0, climbing.PULLING_UP, feet))._replace(enters=True)
        return Risk(check._replace(failure=failure), caught, fall, check.needs - NEAR_MISS, slot="jump", save=save)
    if harms := tuple(hazards.risk_of(acrobat, hazard) for hazard in ground.hazards if hazard.damage):
        failure += f" in {harms[0].source}"
        return Risk(check._replace(failure=failure), IntoHarm(feet, fall, harms), slot="jump")
    return Risk(check._replace(failure=failure), fall, slot="jump")


def edge_save(acrobat: Acrobat, dc: int) -> Check:
    bonus = acrobat.mover.reflex_bonus
    return Check("save", "Reflex save to catch the edge", (Part(dc),), bonus, "fall", naturals=True)
