"""Hazards under the d20 rules."""

from sim.chance.dice import Dice
from sim.model.check import Check, Part
from sim.model.hazards import SAVE_NAMES, Hazard
from sim.model.risks import STALL, Risk
from sim.model.rules import Entry, Refused, Way
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.bonds import ENTANGLED, SPELL_DCS, force_against
from sim.rules.d20.guards import SLOWED, Hold
from sim.rules.d20.house import House

GREASE_DC = 10
SHOES = 2  # to AC against caltrops
PER_SQUARE_OF_WEB = 5  # to the DC, in 3.5
_WADING = Hazard("escape artist", 15, effect="stop", when="crossing", name="web")  # its first square


def ready_made(house: House) -> dict[str, Hazard]:
    clinging = Hazard("escape artist", SPELL_DCS["web"], effect="held", when="crossing")
    return {
        "grease": Hazard("acrobatics", GREASE_DC, effect="fall", when="crossing"),
        "web": clinging if house.pathfinder_spells else _WADING,
        "entangle": Hazard("reflex", SPELL_DCS["entangle"], effect="held", when="crossing"),
        "caltrops": Hazard(damage=Dice(bonus=1), effect="slowed", careful=True),
        "fire": Hazard("reflex", 15, Dice((6,)), when="crossing"),
        "pit trap": Hazard("reflex", 20, effect="fall"),
    }


def risk_of(acrobat: Acrobat, hazard: Hazard) -> Risk:
    mover = acrobat.mover
    if hazard.name in mover.ignores:
        return Risk(Check("hazard", f"ignore the {hazard.title}", (Part(0),)))
    if mover.evasion and hazard.save == "reflex" and mover.armor in ("none", "light"):
        hazard = hazard._replace(half=False)
    fall, gains = acrobat.landing(hazard.drop), _conditions(hazard)
    if hazard.name == "caltrops" and hazard.save == "none":
        ac = Part(mover.ac_to_touch + acrobat.dodge_bonus, "touch"), Part(SHOES, "shoes")
        attack = Check("attack", f"the {hazard.title}' attack", ac, dc_name="AC", naturals=True)
        return hazard.risk(attack, fall, gains)._replace(foe_rolls=True)
    risk = hazard.risk(None if hazard.save == "none" else _check(acrobat, hazard), fall, gains)
    if _is_waded(acrobat.house, hazard):
        return risk._replace(failure=STALL, slot="web", check=risk.check and risk.check._replace(failure="stall"))
    if (hazard.name, hazard.save, hazard.effect) == ("grease", "acrobatics", "fall") and risk.check:
        margin, dc = acrobat.house.fall_margin, max(hazard.dc, SPELL_DCS["grease"])
        failure = f"stall, with a DC {dc} Reflex save not to fall; by {margin} or more, {risk.check.failure}"
        return risk._replace(
            check=risk.check._replace(failure=failure),
            failure=STALL,
            bad_failure=fall,
            bad_cut=risk.check.needs - margin + 1,
            then=risk_of(acrobat, hazard._replace(save="reflex", dc=dc, damage=None)),
        )
    return risk


def _conditions(hazard: Hazard) -> tuple[str, ...]:
    if hazard.effect == "held":
        return Hold(hazard.name if hazard.name in ("web", "entangle") else "hazard", hazard.dc or 20).conditions
    return (SLOWED,) * (hazard.effect == "slowed")


def _check(acrobat: Acrobat, hazard: Hazard) -> Check:
    mover, house = acrobat.mover, acrobat.house
    bonuses = {"reflex": mover.reflex_bonus, "fort": mover.fort, "will": mover.will}
    name = SAVE_NAMES[hazard.save]
    if hazard.save == "escape artist":
        bonus = mover.escape_bonus + ENTANGLED * (hazard.name == "web" and not house.pathfinder_spells)
        if (force := force_against(mover, house, hazard.name)) is not None and force > bonus:
            bonus, name = force, "force"
    else:
        bonus = bonuses.get(hazard.save, mover.balance_bonus)
    return Check(
        "hazard", f"{name} against the {hazard.title}", (Part(hazard.dc),), bonus, naturals=hazard.save in bonuses
    )


def _is_waded(house: House, hazard: Hazard) -> bool:
    """Whether it is 3.5's web, in which a turn's one roll says how many squares the mover gets through."""
    return not house.pathfinder_spells and hazard._replace(dc=_WADING.dc, drop=0) == _WADING


def wading(acrobat: Acrobat, way: Way, entry: Entry) -> Way:
    """The step, with what each square of such a web after the turn's first adds to the DC."""
    web = next((each for each in entry.ground.hazards if _is_waded(acrobat.house, each)), None)
    if not web or web.name in acrobat.mover.ignores:
        return way
    risk, earlier = risk_of(acrobat, web), way.mode.squares_of_web
    assert risk.check
    further = Part(PER_SQUARE_OF_WEB * earlier, f"for {5 * earlier} ft more")
    check = risk.check._replace(parts=(*risk.check.parts, further))
    if earlier and not check.odds:
        raise Refused(f"even a 20 does not get through {5 * earlier + 5} ft of web in a turn, as far as {{there}}")
    risks = (*way.risks, *[risk._replace(check=check)] * bool(earlier))
    return way._replace(risks=risks, mode=way.mode._replace(squares_of_web=earlier + 1))
