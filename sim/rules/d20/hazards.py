"""Hazards under the d20 rules."""

from sim.chance.dice import Dice
from sim.model.check import Check, Part
from sim.model.hazards import SAVE_NAMES, Hazard
from sim.model.risks import Risk
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.creatures import BOUND

HAZARDS = {
    "grease": Hazard("acrobatics", 10, effect="fall", when="crossing"),
    "web": Hazard("reflex", 13, effect="held", when="crossing"),
    "entangle": Hazard("reflex", 11, effect="held", when="crossing"),
    "caltrops": Hazard("reflex", 10, Dice(bonus=1), effect="slowed", careful=True),
    "fire": Hazard("reflex", 15, Dice((6,)), when="crossing"),
    "pit trap": Hazard("reflex", 20, effect="fall"),
}


def risk_of(acrobat: Acrobat, hazard: Hazard) -> Risk:
    mover, check = acrobat.mover, None
    if hazard.save != "none":
        reflex = (mover.dex_modifier or 0) if mover.reflex is None else mover.reflex
        bonus = {"reflex": reflex, "fort": mover.fort, "will": mover.will, "acrobatics": mover.balance_bonus}
        title, is_save = f"{SAVE_NAMES[hazard.save]} against the {hazard.title}", hazard.save != "acrobatics"
        check = Check("hazard", title, (Part(hazard.dc),), bonus[hazard.save], naturals=is_save)
    return hazard.risk(check, acrobat.landing(hazard.drop), (BOUND,) * (hazard.effect == "held"))
