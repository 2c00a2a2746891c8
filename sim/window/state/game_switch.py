"""Moving a scenario to another game, and back again with the numbers that were typed for it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from sim import rules
from sim.files import roster
from sim.model.creatures import Creature
from sim.model.ruleset import Ruleset
from sim.model.scenario import Scenario
from sim.model.validation import validated
from sim.model.values import Record
from sim.window.state.creature_edits import CreatureRef, everyone

# What each creature was in the games that the scenario has left, oldest first. None stands for the game's options.
Remembered = Mapping[tuple[str, CreatureRef | None], Record]
AnyCreature = TypeVar("AnyCreature", bound=Creature)
_SAME_IN_EVERY_GAME = ("name", "at", "size", "goal", "picture")


def switched(scenario: Scenario, name: str, remembered: Remembered) -> tuple[Scenario, Remembered]:
    """The scenario in the game called `name`, and what to remember from now on."""
    ruleset, old = rules.ruleset(name), scenario.ruleset.name
    creatures = everyone(scenario)
    remembered = {key: record for key, record in remembered.items() if key[0] != old}
    remembered |= {(old, who): creature for who, creature in creatures.items()} | {(old, None): scenario.options}

    def converted(role: str, model: type[AnyCreature]) -> tuple[AnyCreature, ...]:
        return tuple(
            validated(model, _keys_under(ruleset, model, who, remembered)) for who in creatures if who.role == role
        )

    movers, foes = converted("mover", ruleset.mover), converted("foe", ruleset.foe)
    options = remembered.get((name, None)) or ruleset.options()
    diagonals = ruleset.diagonals if scenario.diagonals == scenario.ruleset.diagonals else scenario.diagonals
    return replace(
        scenario, ruleset=ruleset, options=options, movers=movers, foes=foes, diagonals=diagonals
    ), remembered


def _keys_under(ruleset: Ruleset, model: type[Creature], who: CreatureRef, remembered: Remembered) -> dict[str, Any]:
    """Editions of one game share a creature's numbers. What was never typed for any of them comes from the roster."""
    by_game = {game: record for (game, each), record in remembered.items() if each == who}
    now = list(by_game.values())[-1].given()
    ready = roster.listing(ruleset, who.role)
    alike = (keys for like, keys in ready.items() if now["name"].casefold().startswith(like))
    keys = stock = next(alike, next(iter(ready.values())))
    if editions := [game for game in by_game if rules.FOLDERS[game] == rules.FOLDERS[ruleset.name]]:
        last = by_game[editions[-1]]
        keys = _reissued(last, roster.listing(rules.ruleset(editions[-1]), who.role), ready)
        if before := by_game.get(ruleset.name):
            # A number that only one of the two editions needs goes back to what it was here.
            differing = _required(model) ^ _required(type(last))
            keys = {key: keys[key] for key in keys.keys() - differing} | _only(before.given(), differing)
        keys = _only(stock, _required(model)) | {key: value for key, value in keys.items() if value is not None}
    return _only(keys, model.model_fields.keys() - _SAME_IN_EVERY_GAME) | _only(now, set(_SAME_IN_EVERY_GAME))


def _reissued(creature: Record, old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Its keys. If it has all the numbers of one in the old roster, it gets that one's in the new."""
    keys = creature.given()
    for like in (like for like in old if like in new):
        stock = old[like] | {"name": keys["name"]}
        if stock.keys() <= keys.keys() and creature.with_keys(**stock) == creature:
            return {key: value for key, value in keys.items() if key not in stock} | dict(new[like])
    return keys


def _required(model: type[Record]) -> set[str]:
    return {key for key, field in model.model_fields.items() if field.is_required()}


def _only(keys: Mapping[str, Any], wanted: set[str]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key in wanted}


def after_edit(remembered: Remembered, old: Scenario, new: Scenario) -> Remembered:
    """Removing a creature renumbers those after it, and forgets it."""
    if not remembered:
        return remembered
    before, after = everyone(old), everyone(new)
    if len(after) >= len(before):
        return remembered
    by_name = {(who.role, creature.name): who for who, creature in after.items()}
    moved = {None: None} | {who: by_name[key] for who in before if (key := (who.role, before[who].name)) in by_name}
    return {(game, moved[who]): record for (game, who), record in remembered.items() if who in moved}
