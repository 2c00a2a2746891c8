"""The JSON Schema with which editors complete a scenario's keys. Run this module to print it."""

import json
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from sim import rules
from sim.files import roster
from sim.files.map_table import DoorEntry, DoorState, LegendEntry, MapTable, Overlays, WallEntry
from sim.files.scenario import DEFAULT_RULES, Settings
from sim.model.creatures import Ally, Goal
from sim.model.expect import Bounds, Expect
from sim.model.ruleset import Ruleset

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_LINE = {"type": "array", "items": {"type": "number"}, "minItems": 4, "maxItems": 4}
# What may be typed in place of a table.
_SHORT_FORMS: dict[type[BaseModel], list[Schema]] = {
    MapTable: [_TEXT],
    LegendEntry: [_TEXT],
    WallEntry: [_LINE],
    DoorEntry: [_LINE],
    Goal: [_TEXT, {"type": "array", "items": _TEXT}],
    Bounds: [{"type": "number"}],
}


def scenario_schema() -> Schema:
    """It describes the plain spellings. The reader also takes looser ones, such as `Armour` and "30 ft"."""
    rulesets = [rules.ruleset(name) for name in rules.FOLDERS]
    own: list[type[BaseModel]] = [model for each in rulesets for model in (each.mover, each.foe, each.options)]
    models: dict[type[BaseModel], None] = dict.fromkeys([Settings, Overlays, Ally, Expect, *_SHORT_FORMS, *own])
    found, shared = models_json_schema([(model, "validation") for model in models])
    names = {model: found[model, "validation"]["$ref"].rpartition("/")[2] for model in models}
    definitions = {name: _tidy(definition) for name, definition in shared["$defs"].items()}
    for model, forms in _SHORT_FORMS.items():
        definitions[names[model]] = {"anyOf": [*forms, definitions[names[model]]]}
    ranges = {"type": "object", "additionalProperties": _reference(names[LegendEntry])}
    definitions[names[MapTable]]["anyOf"][-1]["properties"]["terrain"] |= ranges
    keys = definitions.pop(names[Settings])["properties"] | definitions.pop(names[Overlays])["properties"]
    keys["terrain"] |= ranges
    keys["doors"]["additionalProperties"] = {"enum": list(get_args(DoorState))}
    keys |= {
        "rules": {"enum": list(rules.FOLDERS), "default": DEFAULT_RULES},
        "map": _reference(names[MapTable]),
        "expect": {"type": "array", "items": _reference(names[Expect])},
    }
    games = [_game(each, names) for each in rulesets]
    for model in dict.fromkeys([Ally, *(model for each in rulesets for model in (each.mover, each.foe))]):
        _allow_like(definitions[names[model]])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A tumblegrid scenario",
        "type": "object",
        "required": ["map"],
        "properties": keys,
        "allOf": games,
        "unevaluatedProperties": False,
        "$defs": definitions,
    }


def schema_text() -> str:
    return json.dumps(scenario_schema(), indent=1, ensure_ascii=False) + "\n"


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _game(ruleset: Ruleset, names: dict[type[BaseModel], str]) -> Schema:
    """The keys that depend on `rules`."""
    chosen: Schema = {"properties": {"rules": {"const": ruleset.name}}}
    if ruleset.name != DEFAULT_RULES:
        chosen["required"] = ["rules"]
    keys = {ruleset.options_key: _reference(names[ruleset.options])}
    for role, model in (("mover", ruleset.mover), ("foe", ruleset.foe), ("ally", Ally)):
        like = {"properties": {"like": {"examples": list(roster.listing(ruleset, role))}}}
        keys[role] = {"type": "array", "items": _reference(names[model]) | like}
    return {"if": chosen, "then": {"properties": keys}}


def _allow_like(creature: Schema) -> None:
    creature["properties"]["like"] = {**_TEXT, "description": "a ready or kept creature, or a stat block's file"}
    creature["anyOf"] = [{"required": creature.pop("required")}, {"required": ["like", "at"]}]


def _tidy(schema: Any) -> Any:
    """Without titles, which only repeat the keys, and without null, which TOML lacks."""
    if isinstance(schema, list):
        return [_tidy(each) for each in schema if each != {"type": "null"}]
    if not isinstance(schema, dict):
        return schema
    kept = {key: value for key, value in schema.items() if value is not None}
    tidy = {key: _tidy(value) for key, value in kept.items() if not (key == "title" and isinstance(value, str))}
    return tidy.pop("anyOf")[0] | tidy if len(tidy.get("anyOf", ())) == 1 else tidy


if __name__ == "__main__":
    print(schema_text(), end="")
