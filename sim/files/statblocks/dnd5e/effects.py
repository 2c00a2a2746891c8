"""Foundry's active effects, which change an actor's stored figures when it runs."""

from sim.errors import BadInput
from sim.files.statblocks.node import Node

MOST_CHANGES = 2_000
UNKNOWN = "unknown"  # no formula reads it, so what depends on it is asked for

_MODES = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}


def is_in_use(item: Node) -> bool:
    system = item.system
    needs_attuning = system["attunement"].text in ("1", "required") and not system["attuned"]
    return system["equipped"].value is not False and not needs_attuning


def with_effects(actor: Node) -> Node:
    _check_count(actor)
    items = [_changed(item, _enchantments(item)) for item in actor["items"].parts]
    effects = actor["effects"].parts
    if actor["system"]:  # before that name came in, an item's effects were copied to its owner
        copied = {effect["origin"].text.rpartition(".")[2] for effect in effects}
        for item in items:
            if is_in_use(item) and (not item["_id"] or item["_id"].text not in copied):
                effects += [e for e in item["effects"].parts if e["transfer"] and e["type"].text != "enchantment"]
    return _changed(actor, effects).replaced("items", [item.value for item in items])


def _check_count(actor: Node) -> None:
    effects = [effect for owner in (actor, *actor["items"].parts) for effect in owner["effects"].parts]
    if sum(len(_changes(effect)) for effect in effects) > MOST_CHANGES:
        raise BadInput(f"this is past the limit of {MOST_CHANGES:,} changes by active effects; remove some")


def _changes(effect: Node) -> list[Node]:
    return [] if effect["disabled"] else (effect["changes"] | effect["system.changes"]).parts


def _enchantments(item: Node) -> list[Node]:
    """Those applied to it, and not those that it can bestow."""
    offered = {each["_id"].text for activity in item["system.activities"].parts for each in activity["effects"].parts}
    effects = item["effects"].parts
    return [e for e in effects if e["type"].text == "enchantment" and e["origin"] and e["_id"].text not in offered]


def _changed(owner: Node, effects: list[Node]) -> Node:
    changes = [change for effect in effects for change in _changes(effect)]
    for change in sorted(changes, key=lambda change: change["mode"].text):
        key = change["key"].text
        if key.startswith(("system.", "data.")) and key.count(".") < 8:
            owner = owner.replaced(key, _result(owner[key], change))
    return owner


def _result(old: Node, change: Node) -> object:
    mode, new = _MODES.get(change["mode"].text, change["type"].text), change["value"]
    if mode == "override":
        return {"true": True, "false": False}.get(new.text, new.text)
    if mode == "add" and isinstance(old.value, list):
        return [*old.words, new.text]
    if old.number is not None and new.number is not None:
        a, b = old.number, new.number
        return {"add": a + b, "multiply": a * b, "upgrade": max(a, b), "downgrade": min(a, b)}.get(mode, UNKNOWN)
    if mode == "add":
        formula = f"{old.text}+{new.text}"
        return formula if len(formula) < 150 else UNKNOWN
    return new.text if mode == "upgrade" and not old else UNKNOWN
