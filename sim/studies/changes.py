"""Changing a scenario's keys by name, for `--set`, `--vary` and `--goal`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from sim.errors import BadInput, suggest
from sim.files.scenario import Settings
from sim.model.creatures import Creature, typed_goal
from sim.model.placement import misplacements
from sim.model.scenario import Scenario
from sim.model.values import Record, plain_key
from sim.wording import naming

Value = bool | int | float | str
Changes = dict[str, Value]  # by key
Table = TypeVar("Table", bound=Record)

SETTINGS = ("turns", "pace", "diagonals", "foes")
NOTHING = "none"  # leaves out a key that may be left out
_WORDS: dict[str, Value] = {"true": True, "false": False, NOTHING: NOTHING}


def split_key(key: str) -> tuple[str, str]:
    """
    >>> split_key("Ogre.Attack"), split_key("ac")
    (('Ogre', 'attack'), ('', 'ac'))
    """
    owner, _, name = key.rpartition(".")
    return " ".join(owner.split()), plain_key(name)


def split_option(option: str, example: str) -> tuple[str, str]:
    """The key, and the text after it."""
    typed, _, text = option.partition("=")
    owner, name = split_key(typed)
    if not name or "=" not in option:
        raise BadInput(f"write a key, =, and {example}")
    return f"{owner}.{name}" if owner else name, text.replace("−", "-").strip()


def read_value(text: str) -> Value:
    """
    >>> [read_value(text) for text in ("+3", "0.5", "1e-05", "True", "2d6+1")]
    [3, 0.5, 1e-05, True, '2d6+1']
    """
    if not text:
        raise BadInput("a value is missing")
    if re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"[+-]?[0-9]{1,18}(\.[0-9]+)?(e-[0-9]+)?", text):
        return float(text)
    return _WORDS.get(text.lower(), text)


def read_changes(options: Iterable[str]) -> Changes:
    """
    >>> read_changes(["Ogre.At=J3", "turns = 1"])
    {'Ogre.at': 'J3', 'turns': 1}
    """
    changes: Changes = {}
    for option in options:
        with naming(f"--set {option!r}"):
            key, text = split_option(option, "its value, as in Ogre.at=J3 or turns=1")
            if key.casefold() in map(str.casefold, changes):
                raise BadInput(f"{key} is set twice")
            changes[key] = read_value(text)
    return changes


def check_keys(scenario: Scenario, keys: Iterable[str], option: str) -> None:
    for key in keys:
        with naming(f"{option} {key}"):
            _owners(scenario, key)


def _owners(scenario: Scenario, key: str, mover: str | None = None) -> list[Creature]:
    """The creatures whose key this is; none if it is the scenario's. A bare key is the movers' if they have it."""
    owner, name = split_key(key)
    if not owner and name in SETTINGS:
        return []
    roles: dict[str, tuple[Creature, ...]] = {"mover": scenario.movers, "foe": scenario.foes, "ally": scenario.allies}
    groups = _named(roles, owner) if owner else list(roles.values())
    for group in groups:
        if group and name in _keys(group):
            return [scenario.mover(mover)] if mover and group is scenario.movers else list(group)
    if not owner and name in scenario.ruleset.foe.model_fields:
        raise BadInput("there are no foes")
    known = [*(() if owner else SETTINGS), *(each for group in groups for each in _keys(group))]
    raise BadInput(f"there is no such key; {suggest(name, known)}")


def _named(roles: dict[str, tuple[Creature, ...]], owner: str) -> list[tuple[Creature, ...]]:
    """`mover`, `foe`, `ally`, a name, or where two of those share it, `foe.NAME`."""
    folded = owner.casefold()
    if roles.get(folded):
        return [roles[folded]]
    everyone = [(role, each) for role, group in roles.items() for each in group]
    found = [each for role, each in everyone if folded in (each.name.casefold(), f"{role}.{each.name.casefold()}")]
    if not found and folded in roles:
        raise BadInput(f"there are no {'allies' if folded == 'ally' else f'{folded}s'}")
    if not found:
        raise BadInput(f"nobody is named {owner!r}; {suggest(owner, [*roles, *(each.name for _, each in everyone)])}")
    return [(each,) for each in found]


def _keys(group: Iterable[Creature]) -> list[str]:
    return [key for each in list(group)[:1] for key in type(each).model_fields if key != "name"]


def changed(scenario: Scenario, mover: str | None, options: dict[str, Changes]) -> Scenario:
    """With what each option changes, all at once, so that two creatures can swap places.

    A key that names no mover is that of `mover`, or else of them all. The scenario keeps its expectations only if the
    values are those that it had.
    """
    settings = Settings.model_validate({key: Settings.keys_of(scenario)[key] for key in SETTINGS})
    tables: dict[int, Any] = {id(each): each for each in (settings, *scenario.movers, *scenario.foes, *scenario.allies)}
    before = list(tables.values())
    for option, changes in options.items():
        by_owner: dict[int, dict[str, Any]] = {}
        for key, value in changes.items():
            name = split_key(key)[1]
            with naming(f"{option} {key}"):
                owners = _owners(scenario, key, mover)
                if name == "at" and len({each.at for each in owners}) > 1:
                    raise BadInput(f"say whose square it is, as in {owners[0].name}.at={value}")
            with naming(option):
                setting = _goal(scenario, str(value)) if name == "goal" else value
            if isinstance(setting, dict) and len(owners) > 1:  # the one to be reached keeps its own goal
                owners = [each for each in owners if each.name != setting.get("reach")]
            for owner in tuple(owners) or (settings,):
                by_owner.setdefault(id(owner), {})[name] = setting
        with naming(option):
            tables |= {owner: _with_keys(tables[owner], keys) for owner, keys in by_owner.items()}
    if all(old is new or vars(old) == vars(new) for old, new in zip(before, tables.values(), strict=True)):
        return scenario
    movers, foes, allies = (
        tuple(tables[id(each)] for each in group) for group in (scenario.movers, scenario.foes, scenario.allies)
    )
    own = tables[id(settings)].attributes(*SETTINGS)
    scenario = replace(scenario, movers=movers, foes=foes, allies=allies, expectations=(), **own)
    for problem in misplacements(scenario):
        raise BadInput(f"{', '.join(option for option in options if options[option])}: {problem.cause}")
    return scenario


def _goal(scenario: Scenario, text: str) -> list[str] | dict[str, Any]:
    """With a name as the scenario spells it."""
    goal = typed_goal(text)
    if isinstance(goal, dict):
        finders = {"attack": scenario.foe, "flank": scenario.foe, "reach": scenario.friend}
        goal |= {verb: find(goal[verb]).name for verb, find in finders.items() if verb in goal}
    return goal


def _with_keys(table: Table, keys: dict[str, Any]) -> Table:
    fields = type(table).model_fields
    unset = {key: None for key, value in keys.items() if value == NOTHING and fields[key].default is None}
    return table.with_keys(**keys | unset)
