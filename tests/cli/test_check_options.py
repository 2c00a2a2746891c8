"""What the options of `check` default to, and where they stop."""

import pytest

from sim import rules
from sim.model.creatures import SIZES

GAMES = ("d20", "flip", "d100")
DEFAULTS = {  # all that are not 0, false or a word
    "d20": {"fall": {"shorter": 10}, "jump": {"speed": 30}},
    "flip": {"tumble": {"foes": 1}, "balance": {"width": 60}},
    "d100": {"somersault": {"foes": 1}, "leap": {"metres": 2}, "balance": {"width": 6}},
}
LIMITS = [  # the values that are taken, and those that are not
    ("d20", "balance", "width", [0, 10_000], [-0.5, 10_001]),
    ("d20", "balance", "slope", [0, 90], [-1, 91]),
    ("d20", "fall", "shorter", [1], [0]),
    ("d20", "jump", "gap", [5, 10], [0, 6]),
    ("flip", "flip", "flip", [-10, 10], [-11, 11]),
    ("flip", "tumble", "foes", [1], [0]),
    ("flip", "balance", "width", [0.5], [0]),
    ("d100", "leap", "metres", [1, 3000], [0, 3001]),
    ("d100", "run", "slope", [0, 45], [-1, 46]),
    ("d100", "somersault", "foes", [1], [0]),
    ("d100", "balance", "width", [0.5], [0]),
]
NEEDED = {"gap": 5, "target": 9, "agility": 30, "strength": 30}


@pytest.mark.parametrize("game", GAMES)
def test_an_option_left_out_adds_nothing(game):
    found = {}
    for kind, question in rules.ruleset(game).questions.items():
        for name, field in question.model_fields.items():
            if isinstance(field.default, int | float) and field.default:
                found.setdefault(kind, {})[name] = field.default
    assert found == DEFAULTS[game]


@pytest.mark.parametrize(("game", "kind", "option", "taken", "refused"), LIMITS)
def test_limits(game, kind, option, taken, refused):
    question = rules.ruleset(game).questions[kind]
    needed = {key: value for key, value in NEEDED.items() if key in question.model_fields}
    for value in taken:
        assert getattr(question(**needed | {option: value}), option) == value
    for value in refused:
        with pytest.raises(ValueError, match=option):
            question(**needed | {option: value})


@pytest.mark.parametrize(("size", "modifier"), list(zip(SIZES, (-8, -4, -2, -1, 0, 1, 2, 4, 8), strict=True)))
def test_size_in_a_foes_cmd(size, modifier):
    pf1 = rules.ruleset("pf1")
    assert pf1.questions["tumble"](foe_strength=0, foe_size=size).answer(pf1.options()).check.dc == 10 + modifier
