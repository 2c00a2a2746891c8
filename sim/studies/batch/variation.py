"""A scenario with some keys changed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from sim.errors import BadInput, suggest
from sim.files.scenario import Settings
from sim.model.creatures import Creature
from sim.model.placement import misplacements
from sim.model.scenario import Scenario
from sim.model.values import Record
from sim.studies.batch.sweep import NOTHING, Variation, split_key
from sim.wording import naming

Table = TypeVar("Table", bound=Record)
SETTINGS = ("turns", "pace", "diagonals")


def check_keys(scenario: Scenario, keys: Iterable[str]) -> None:
    for key in keys:
        with naming(f"--vary {key}"):
            _owners(scenario, key)


def _owners(scenario: Scenario, key: str) -> list[Creature]:
    """The creatures whose key this is; none if it is the scenario's. A bare key is the movers' if they have it."""
    owner, name = split_key(key)
    if not owner and name in SETTINGS:
        return []
    roles: dict[str, tuple[Creature, ...]] = {"mover": scenario.movers, "foe": scenario.foes}
    groups = _named(roles, owner) if owner else list(roles.values())
    for group in groups:
        if group and name in _keys(group):
            return list(group)
    if not owner and name in scenario.ruleset.foe.model_fields:
        raise BadInput("there are no foes")
    known = [*(() if owner else SETTINGS), *(each for group in groups for each in _keys(group))]
    raise BadInput(f"there is no such key to vary; {suggest(name, known)}")


def _named(roles: dict[str, tuple[Creature, ...]], owner: str) -> list[tuple[Creature, ...]]:
    """`mover`, `foe`, a name, or where a mover and a foe share it, `foe.NAME`."""
    folded = owner.casefold()
    if folded in roles:
        if not roles[folded]:
            raise BadInput("there are no foes")
        return [roles[folded]]
    everyone = [(role, each) for role, group in roles.items() for each in group]
    found = [each for role, each in everyone if folded in (each.name.casefold(), f"{role}.{each.name.casefold()}")]
    if not found:
        raise BadInput(f"nobody is named {owner!r}; {suggest(owner, [*roles, *(each.name for _, each in everyone)])}")
    return [(each,) for each in found]


def _keys(group: Iterable[Creature]) -> list[str]:
    return [key for each in list(group)[:1] for key in type(each).model_fields if key != "name"]


def varied(scenario: Scenario, mover: str, variation: Variation) -> Scenario:
    """The scenario with that mover alone. It keeps its expectations only if the values are those that it had."""
    changes: dict[int, Variation] = {}
    settings = Settings.model_validate({key: getattr(scenario, key) for key in SETTINGS})
    for key, value in variation.items():
        for owner in tuple(_owners(scenario, key)) or (settings,):
            changes.setdefault(id(owner), {})[split_key(key)[1]] = value
    before = (settings, scenario.mover(mover), *scenario.foes)
    after: list[Any] = [_changed(each, changes[id(each)]) if id(each) in changes else each for each in before]
    own = {key: getattr(after[0], key) for key in SETTINGS}
    changed = replace(scenario, movers=(after[1],), foes=tuple(after[2:]), expectations=(), **own)
    if all(old is new or vars(old) == vars(new) for old, new in zip(before, after, strict=True)):
        return replace(changed, expectations=scenario.expectations)
    for problem in misplacements(changed):
        raise BadInput(f"--vary: {problem.cause}")
    return changed


def _changed(table: Table, changes: Variation) -> Table:
    fields = type(table).model_fields
    unset = {key: None for key, value in changes.items() if value == NOTHING and fields[key].default is None}
    with naming("--vary"):
        return table.with_keys(**changes | unset)
