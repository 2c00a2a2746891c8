"""What each game offers as help, and the skill that a report sweeps."""

import pytest

from sim import rules

BOOSTS = {
    "d20": (
        {"acrobatics": 5, "balance": 9, "ac": 15, "flat_footed_ac": 12},
        {
            "+2 Acrobatics": {"acrobatics": 7, "balance": 11},
            "+2 AC": {"ac": 17, "flat_footed_ac": 14},
            "Mobility": {"mobility": True},
            "total defense": {"total_defense": True},
        },
        range(-2, 31),
    ),
    "flip": (
        {"acrobatics": 5, "defense": 10, "resilience": 1},
        {"+2 Acrobatics": {"acrobatics": 7}, "+2 defense": {"defense": 12}, "+2 resilience": {"resilience": 3}},
        range(21),
    ),
    "d100": (
        {"agility": 40, "acrobatics": 10, "dodge": 30, "armor_points": 1},
        {
            "somersaults": {"somersaults": True},
            "Acrobatics training": {},
            "+10 Acrobatics": {"acrobatics": 20},
            "+10 Agility": {"agility": 50},
            "+10 Dodge": {"dodge": 40},
            "+2 armor": {"armor_points": 3},
        },
        (0, 10, 20),
    ),
}


@pytest.mark.parametrize("game", ["d20", "flip", "d100"])
def test_each_boost_is_what_it_is_called(game):
    ruleset, (keys, boosted, values) = rules.ruleset(game), BOOSTS[game]
    mover = ruleset.mover(name="Wren", at="A1", goal="A1", **keys)
    assert {boost.name: boost.changes(mover) for boost in ruleset.boosts} == boosted
    assert list(ruleset.skill.values) == list(values)


@pytest.mark.parametrize(
    ("acrobatics", "training", "more"), [(None, {"acrobatics": 0}, {}), (0, {}, {"acrobatics": 10}), (20, {}, {})]
)
def test_d100_training_comes_a_step_at_a_time(acrobatics, training, more):
    ruleset = rules.ruleset("d100")
    mover = ruleset.mover(name="Wren", at="A1", goal="A1", agility=40, acrobatics=acrobatics)
    changes = {boost.name: boost.changes(mover) for boost in ruleset.boosts}
    assert (changes["Acrobatics training"], changes["+10 Acrobatics"]) == (training, more)
    assert bool(changes["somersaults"]) == (acrobatics is not None)
