"""What 5e offers to files, commands and the window."""

from sim.model.ruleset import FEET, Boost, Ruleset, Skill
from sim.rules.fifth.creatures import Foe, Mover, Options
from sim.rules.fifth.questions import QUESTIONS
from sim.rules.fifth.rules import FifthRules

BOOSTS = (
    Boost("+2 Acrobatics", lambda mover: {"acrobatics": mover.acrobatics + 2, "dex_save": mover.dex_save_bonus}),
    Boost("+2 AC", lambda mover: {"ac": mover.ac + 2}),
    Boost("Cunning Action", lambda mover: {} if mover.has_bonus_action else {"cunning_action": True}),
    Boost("+2 Dex save", lambda mover: {"dex_save": mover.dex_save_bonus + 2}),
)
SKILL = Skill("acrobatics", range(-2, 18))

RULESETS = {"5e": Ruleset("5e", Mover, Foe, "5e", Options, FifthRules, FEET, SKILL, BOOSTS, QUESTIONS, diagonals="5")}
