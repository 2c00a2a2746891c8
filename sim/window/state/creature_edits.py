"""Changes to who is on the map. Each takes a scenario and gives a new one."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from sim.board.square import Square
from sim.files.library import NO_NUMBERS, model_of, without_number
from sim.model.creatures import Ally, Creature, Goal, Mover
from sim.model.scenario import Scenario
from sim.model.validation import validated

_LISTS = {"mover": "movers", "foe": "foes", "ally": "allies"}


class CreatureRef(NamedTuple):
    """A creature by its place in a scenario, which lasts when its name or square changes."""

    role: str
    number: int

    def within(self, scenario: Scenario) -> Creature | None:
        creatures = _listed(scenario, self.role)
        return creatures[self.number] if self.number < len(creatures) else None

    def as_goal(self, scenario: Scenario) -> Goal:
        """A foe is attacked, and anyone else reached."""
        name = _listed(scenario, self.role)[self.number].name
        return Goal(attack=name) if self.role == "foe" else Goal(reach=name)


def _listed(scenario: Scenario, role: str) -> tuple[Creature, ...]:
    return tuple(getattr(scenario, _LISTS[role]))


def _with_list(scenario: Scenario, role: str, creatures: Any) -> Scenario:
    changes: dict[str, Any] = {_LISTS[role]: tuple(creatures)}
    return replace(scenario, **changes)


def everyone(scenario: Scenario) -> dict[CreatureRef, Creature]:
    return {CreatureRef(role, number): each for role in _LISTS for number, each in enumerate(_listed(scenario, role))}


def added(scenario: Scenario, role: str, keys: Mapping[str, Any], at: Square) -> Scenario:
    """With a ready creature, numbered if its name is taken. A mover gets a goal to start from."""
    taken = {each.name.casefold() for each in everyone(scenario).values()}
    names = (f"{keys['name']} {number}" if number > 1 else keys["name"] for number in count(1))
    keys = {**keys, "name": next(name for name in names if name.casefold() not in taken), "at": at}
    if role == "mover":
        keys["goal"] = scenario.movers[0].goal if scenario.movers else _across_the_map(scenario, at)
    return _with_list(scenario, role, (*_listed(scenario, role), validated(model_of(scenario.ruleset, role), keys)))


def given_numbers(scenario: Scenario, who: CreatureRef, role: str, keys: Mapping[str, Any]) -> Scenario:
    """An ally becomes a mover or a foe, under its own name. Namesakes that lack numbers too become foes with it."""
    chosen = scenario.allies[who.number]

    def kind(ally: Ally) -> str | None:
        return without_number(ally.name.removesuffix(NO_NUMBERS)) if ally.name.endswith(NO_NUMBERS) else None

    for ally in scenario.allies:
        if ally is chosen or (role == "foe" and kind(chosen) is not None and kind(ally) == kind(chosen)):
            scenario = removed(scenario, CreatureRef("ally", scenario.allies.index(ally)))
            own = {"name": ally.name.removesuffix(NO_NUMBERS), "picture": ally.picture}
            scenario = added(scenario, role, {**keys, **own}, ally.at)
    return scenario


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
        scenario = replace(scenario, expectations=tuple(renamed))

    def following(mover: Mover) -> Mover:
        changes: dict[str, Any] = dict.fromkeys(_keys_naming(mover, who, old), creature.name)
        if _heads_for(mover, who, old):
            changes["goal"] = mover.goal.model_copy(update={mover.goal.verb: creature.name})
        return mover.model_copy(update=changes)

    return replace(scenario, movers=tuple(map(following, scenario.movers)))


def _heads_for(mover: Mover, who: CreatureRef, name: str) -> bool:
    return _same(mover.goal.foe if who.role == "foe" else mover.goal.reach, name)


def _keys_naming(mover: Mover, who: CreatureRef, name: str) -> list[str]:
    """Other than its goal."""
    return [key for key, named in mover.foes_named.items() if who.role == "foe" and _same(named, name)]


def _same(name: str | None, other: str) -> bool:
    return name is not None and name.casefold() == other.casefold()


def with_keys(scenario: Scenario, who: CreatureRef, **keys: Any) -> Scenario:
    creature = _listed(scenario, who.role)[who.number]
    edited = creature.with_keys(**keys)
    return scenario if edited == creature else changed(scenario, who, edited)


def removed(scenario: Scenario, who: CreatureRef) -> Scenario:
    """A mover that was to attack or reach it heads for where it stood."""
    gone = _listed(scenario, who.role)[who.number]
    for number, mover in enumerate(scenario.movers):
        changes: dict[str, Any] = dict.fromkeys(_keys_naming(mover, who, gone.name))
        if _heads_for(mover, who, gone.name):
            changes["goal"] = Goal(squares=(gone.at,), act=mover.goal.act)
        scenario = changed(scenario, CreatureRef("mover", number), mover.model_copy(update=changes))
    creatures = list(_listed(scenario, who.role))
    del creatures[who.number]
    if who.role == "mover":
        kept = [each for each in scenario.expectations if not _same(each.mover, gone.name)]
        scenario = replace(scenario, expectations=tuple(kept))
    return _with_list(scenario, who.role, creatures)
