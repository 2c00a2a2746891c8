"""The three tables that share the d20 rules."""

from typing import Any

from sim.model.ruleset import FEET, Boost, Ruleset, Skill
from sim.rules.d20.creatures import Foe, Mover, PathfinderFoe
from sim.rules.d20.house import House, Pf1, Srd35
from sim.rules.d20.questions import QUESTIONS
from sim.rules.d20.rules import D20Rules


def _more_acrobatics(mover: Mover) -> dict[str, Any]:
    return {"acrobatics": mover.bonus + 2, "balance": mover.balance_bonus + 2}


def _more_armor(mover: Mover) -> dict[str, Any]:
    return {"ac": mover.ac + 2, "flat_footed_ac": None if mover.flat_footed_ac is None else mover.flat_footed_ac + 2}


BOOSTS = (
    Boost("+2 Acrobatics", _more_acrobatics),
    Boost("+2 AC", _more_armor),
    Boost("Mobility", lambda mover: {} if mover.mobility else {"mobility": True}),
    Boost("total defense", lambda mover: {} if mover.total_defense else {"total_defense": True}),
)

RULESETS = {
    name: Ruleset(
        name, Mover, foe, "house", house, D20Rules, FEET, Skill("acrobatics", range(-2, 31)), BOOSTS, QUESTIONS
    )
    for name, foe, house in (("d20", Foe, House), ("srd35", Foe, Srd35), ("pf1", PathfinderFoe, Pf1))
}
