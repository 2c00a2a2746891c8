"""What Pathfinder 2e offers to files, commands and the window."""

from sim.model.ruleset import FEET, Boost, Ruleset, Skill
from sim.rules.pf2.creatures import Foe, Mover, Options
from sim.rules.pf2.questions import QUESTIONS
from sim.rules.pf2.rules import Pf2Rules

BOOSTS = (
    Boost("+2 Acrobatics", lambda mover: {"acrobatics": mover.acrobatics + 2, "reflex": mover.reflex_bonus}),
    Boost("+2 AC", lambda mover: {"ac": mover.ac + 2}),
    Boost("Mobility", lambda mover: {} if mover.mobility else {"mobility": True}),
    Boost("a shield", lambda mover: {} if mover.shield else {"shield": 2}),
)

RULESETS = {
    "pf2": Ruleset(
        "pf2", Mover, Foe, "pf2", Options, Pf2Rules, FEET, Skill("acrobatics", range(-2, 31)), BOOSTS, QUESTIONS
    )
}
