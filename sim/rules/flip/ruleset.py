"""The flip ruleset."""

from sim.model.ruleset import FEET, Boost, Ruleset, Skill
from sim.rules.flip.creatures import Foe, Mover, Options
from sim.rules.flip.questions import QUESTIONS
from sim.rules.flip.rules import FlipRules

BOOSTS = (
    Boost("+2 Acrobatics", lambda mover: {"acrobatics": mover.acrobatics + 2}),
    Boost("+2 defense", lambda mover: {"defense": mover.defense + 2}),
    Boost("+2 resilience", lambda mover: {"resilience": mover.resilience + 2}),
)

RULESETS = {
    "flip": Ruleset(
        "flip", Mover, Foe, "flip", Options, FlipRules, FEET, Skill("acrobatics", range(21)), BOOSTS, QUESTIONS
    )
}
