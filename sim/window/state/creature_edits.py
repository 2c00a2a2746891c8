"""Changes to who is on the map, and to the rules. Each takes a scenario and gives a new one."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from sim import rules
from sim.board.square import Square
from sim.errors import BadInput
from sim.files import roster
from sim.model.creatures import Ally, Creature, Goal, Mover
from sim.model.scenario import Scenario
from sim.model.validation import validated

LISTS = {"mover": "movers", "foe": "foes", "ally": "allies"}
_KEPT_BETWEEN_GAMES = ("name", "at", "size", "goal")


class CreatureRef(NamedTuple):
    """A creature by its place in a scenario, which lasts when its name or square changes."""

    role: str
    number: int

    def within(self, scenario: Scenario) -> Creature | None:
        creatures = _listed(scenario, self.role)
        return creatures[self.number] if self.number < len(creatures) else None


def _listed(scenario: Scenario, role: str) -> tuple[Creature, ...]:
    return tuple(getattr(scenario, LISTS[role]))


def _with_list(scenario: Scenario, role: str, creatures: Any) -> Scenario:
    changes: dict[str, Any] = {LISTS[role]: tuple(creatures)}
    return replace(scenario, **changes)


def everyone(scenario: Scenario) -> dict[CreatureRef, Creature]:
    return {CreatureRef(role, number): each for role in LISTS for number, each in enumerate(_listed(scenario, role))}


def added(scenario: Scenario, role: str, keys: Mapping[str, Any], at: Square) -> Scenario:
    """With a ready creature, numbered if its name is taken. A mover gets a goal to start from."""
    taken = {each.name.casefold() for each in everyone(scenario).values()}
    names = (f"{keys['name']} {number}" if number > 1 else keys["name"] for number in count(1))
    keys = {**keys, "name": next(name for name in names if name.casefold() not in taken), "at": at}
    if role == "mover":
        keys["goal"] = scenario.movers[0].goal if scenario.movers else _across_the_map(scenario, at)
    models: dict[str, type[Creature]] = {"mover": scenario.ruleset.mover, "foe": scenario.ruleset.foe, "ally": Ally}
    return _with_list(scenario, role, (*_listed(scenario, role), validated(models[role], keys)))


def _across_the_map(scenario: Scenario, start: Square) -> Square:
    board = scenario.board
    rows, columns = np.indices(board.shape)
    distance = np.hypot(rows - start.row, columns - (board.width - 1 - start.column))
    return board.square(int(np.where(board.enterable, distance, np.inf).argmin()))


def changed(scenario: Scenario, who: CreatureRef, creature: Creature) -> Scenario:
    """Goals and expectations that name the creature follow a new name."""
    creatures = list(_listed(scenario, who.role))
    old, creatures[who.number] = creatures[who.number].name, creature
    scenario = _with_list(scenario, who.role, creatures)
    if old == creature.name:
        return scenario
    if who.role == "mover":
        renamed = [
            each.model_copy(update={"mover": creature.name}) if _same(each.mover, old) else each
            for each in scenario.expectations
        ]
        return replace(scenario, expectations=tuple(renamed))

    def following(mover: Mover) -> Mover:
        goal = Goal.model_validate({"attack" if mover.goal.attack else "flank": creature.name})
        return mover.model_copy(update={"goal": goal}) if _same(mover.goal.foe, old) else mover

    return replace(scenario, movers=tuple(map(following, scenario.movers))) if who.role == "foe" else scenario


def _same(name: str | None, other: str) -> bool:
    return name is not None and name.casefold() == other.casefold()


def with_keys(scenario: Scenario, who: CreatureRef, **keys: Any) -> Scenario:
    creature = _listed(scenario, who.role)[who.number]
    edited = creature.with_keys(**keys)
    return scenario if edited == creature else changed(scenario, who, edited)


def removed(scenario: Scenario, who: CreatureRef) -> Scenario:
    """A mover that was to attack a removed foe heads for where it stood."""
    creatures = list(_listed(scenario, who.role))
    gone = creatures.pop(who.number)
    for number, mover in enumerate(scenario.movers):
        if who.role == "foe" and _same(mover.goal.foe, gone.name):
            scenario = with_keys(scenario, CreatureRef("mover", number), goal=gone.at)
    if who.role == "mover":
        kept = [each for each in scenario.expectations if not _same(each.mover, gone.name)]
        scenario = replace(scenario, expectations=tuple(kept))
    return _with_list(scenario, who.role, creatures)


def under_rules(scenario: Scenario, name: str) -> Scenario:
    """The same encounter in another game. Creatures whose numbers do not carry over get those of the roster."""
    ruleset = rules.ruleset(name)

    def converted(creature: Creature, role: str, model: type[Creature]) -> Creature:
        ready, own = roster.listing(ruleset, role), creature.given()
        alike = (keys for like, keys in ready.items() if creature.name.casefold().startswith(like))
        stock = next(alike, next(iter(ready.values())))
        needed = {key: value for key, value in stock.items() if model.model_fields[key].is_required()}
        try:
            if rules.FOLDERS[name] == rules.FOLDERS[scenario.ruleset.name]:
                return validated(model, needed | {key: value for key, value in own.items() if value is not None})
        except BadInput:
            pass
        return validated(model, stock | {key: value for key, value in creature if key in _KEPT_BETWEEN_GAMES})

    options = scenario.options if type(scenario.options) is ruleset.options else ruleset.options()
    scenario = _with_list(scenario, "mover", (converted(each, "mover", ruleset.mover) for each in scenario.movers))
    scenario = _with_list(scenario, "foe", (converted(each, "foe", ruleset.foe) for each in scenario.foes))
    return replace(scenario, ruleset=ruleset, options=options)
