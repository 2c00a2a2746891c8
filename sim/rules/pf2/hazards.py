"""Hazards, with this game's numbers and degrees of success."""

from sim.chance.dice import Dice
from sim.model.check import Part
from sim.model.hazards import SAVE_NAMES, Hazard
from sim.model.risks import Risk, Stop
from sim.rules.pf2 import degrees
from sim.rules.pf2.creatures import Mover
from sim.rules.pf2.ground import Fall
from sim.rules.pf2.modes import SLOWED, held_at

SPELL_DC = 17  # of a first-level caster
READY_MADE = {
    "grease": Hazard("reflex", SPELL_DC, effect="fall", when="crossing"),
    "web": Hazard("reflex", SPELL_DC, effect="stop", when="crossing"),
    "entangle": Hazard("reflex", SPELL_DC, effect="stop", when="crossing"),
    "caltrops": Hazard("acrobatics", 14, Dice((4,)), effect="slowed"),
    "fire": Hazard(damage=Dice((6,))),
    "pit trap": Hazard("reflex", 20, effect="fall"),
}
_SKILLS = {"grease": "acrobatics", "web": "athletics"}  # that may stand in for the Reflex save


def risk_of(mover: Mover, hazard: Hazard) -> Risk:
    held = held_at(hazard.dc or SPELL_DC)
    fall, gains = Fall.of(mover, hazard.drop), {"held": held, "slowed": (SLOWED,)}.get(hazard.effect, ())
    if hazard.save == "none":
        return hazard.risk(None, fall, gains)
    saves = {"reflex": mover.reflex_bonus, "fort": mover.fort, "will": mover.will, "acrobatics": mover.acrobatics}
    name, bonus = (
        (SAVE_NAMES[hazard.save], saves[hazard.save]) if hazard.save in saves else ("Escape", mover.escape_bonus)
    )
    skill = _SKILLS.get(hazard.name) if hazard.save == "reflex" else None
    if skill and (own := getattr(mover, skill)) is not None and own > bonus:
        name, bonus = skill.title(), own
    check = degrees.check("hazard", f"{name} against the {hazard.title}", (Part(hazard.dc),), bonus)
    risk = hazard.risk(check, fall, gains)
    if hazard.name not in ("web", "entangle") or hazard.effect != "stop" or hazard.damage:
        return risk
    return risk._replace(
        check=check._replace(failure="stop there; on a critical failure, held"),
        bad_failure=Stop(gains=held, enters=True),
        bad_cut=degrees.lowest_roll(check, degrees.FAILURE),
    )
