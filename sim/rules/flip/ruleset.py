"""The flip ruleset."""

from sim.model.ruleset import FEET, Boost, Encounter, Ruleset
from sim.model.scenario import Scenario
from sim.rules.flip.creatures import Foe, Mover, Options
from sim.rules.flip.questions import QUESTIONS


def _encounter(scenario: Scenario, mover: Mover) -> Encounter:
    from sim.rules.flip.encounter import FlipEncounter  # loads Numba, which reading a file does not need

    return FlipEncounter(scenario, mover)


BOOSTS = (
    Boost("+2 Acrobatics", lambda mover: {"acrobatics": mover.acrobatics + 2}),
    Boost("+2 defense", lambda mover: {"defense": mover.defense + 2}),
    Boost("+2 resilience", lambda mover: {"resilience": mover.resilience + 2}),
)

RULESETS = {"flip": Ruleset("flip", Mover, Foe, "flip", Options, _encounter, FEET, range(21), BOOSTS, QUESTIONS)}
