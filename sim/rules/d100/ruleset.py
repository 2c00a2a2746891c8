"""The d100 ruleset."""

from typing import Any

from sim.model.ruleset import METRES, Boost, Ruleset, Skill
from sim.rules.d100.creatures import Foe, Mover, Options
from sim.rules.d100.questions import QUESTIONS
from sim.rules.d100.rules import D100Rules

TRAININGS = (0, 10, 20)


def _more_acrobatics(mover: Mover) -> dict[str, Any]:
    return {} if mover.acrobatics in (None, TRAININGS[-1]) else {"acrobatics": (mover.acrobatics or 0) + 10}


def _somersaults(mover: Mover) -> dict[str, Any]:
    return {} if mover.acrobatics is None or mover.somersaults else {"somersaults": True}


BOOSTS = (
    Boost("somersaults", _somersaults),
    Boost("Acrobatics training", lambda mover: {"acrobatics": 0} if mover.acrobatics is None else {}),
    Boost("+10 Acrobatics", _more_acrobatics),
    Boost("+10 Agility", lambda mover: {"agility": mover.agility + 10}),
    Boost("+10 Dodge", lambda mover: {} if mover.dodge is None else {"dodge": mover.dodge + 10}),
    Boost("+2 armor", lambda mover: {"armor_points": mover.armor_points + 2}),
)

RULESETS = {
    "d100": Ruleset(
        "d100",
        Mover,
        Foe,
        "d100",
        Options,
        D100Rules,
        METRES,
        Skill("acrobatics", TRAININGS),
        BOOSTS,
        QUESTIONS,
        dc_step=-5,
    )
}
