"""Hazards, with 5e's numbers."""

from sim.chance.dice import Dice
from sim.model.check import Check, Part
from sim.model.hazards import Hazard
from sim.model.risks import Risk
from sim.rules.fifth.checks import Fall, rolled_with
from sim.rules.fifth.creatures import Mover, Options
from sim.rules.fifth.modes import SLOWED, Hold

SPELL_DC = 13  # of a new caster with 16 in its ability


def ready_made(options: Options) -> dict[str, Hazard]:
    """Entangle catches only those who are there when it is cast, so it has no roll unless it is given a DC."""
    return {
        "grease": Hazard("reflex", SPELL_DC, effect="fall", when="crossing"),
        "web": Hazard("reflex", SPELL_DC, effect="held", when="crossing"),
        "entangle": Hazard("escape artist", effect="held", when="crossing"),
        "caltrops": Hazard("reflex", 15, Dice(bonus=1), effect="stop", careful=options.careful_marbles),
        "fire": Hazard(damage=Dice(bonus=5), when="crossing"),
        "pit trap": Hazard(effect="fall"),
    }


def risk_of(mover: Mover, hazard: Hazard, dodges: bool = False, squeezes: bool = False) -> Risk:
    """An empty one, if the hazard does nothing to this mover."""
    if hazard.name in mover.ignores or (hazard.name == "entangle" and not hazard.dc):
        return Risk()
    rolls = {
        "reflex": ("Dexterity save", mover.dex_save_bonus),
        "fort": ("Constitution save", mover.con_save),
        "will": ("Wisdom save", mover.wis_save),
        "escape artist": ("Strength save", mover.str_save_bonus),
        "acrobatics": ("Acrobatics", mover.acrobatics),
    }
    check = None
    if hazard.save in rolls:
        name, bonus = rolls[hazard.save]
        check = Check("hazard", f"{name} against the {hazard.title}", (Part(hazard.dc),), bonus)
        check = rolled_with(check, dodges, squeezes) if hazard.save == "reflex" else check
    gains = {"held": Hold(hazard.name, hazard.dc or SPELL_DC).conditions, "slowed": (SLOWED,)}
    return hazard.risk(check, Fall(hazard.drop), gains.get(hazard.effect, ()))
