"""Telling what kind of stat block or export a text is, and reading it."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim.errors import BadInput
from sim.files.limits import MEGABYTE
from sim.files.reading import read_text
from sim.files.statblocks import d20, d35e
from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.dnd5e import foundry as foundry_5e
from sim.files.statblocks.dnd5e import text as text_5e
from sim.files.statblocks.figures import check_count
from sim.files.statblocks.node import Node
from sim.files.statblocks.pf2 import foundry as foundry_pf2
from sim.files.statblocks.pf2 import pathbuilder
from sim.files.statblocks.pf2 import text as text_pf2
from sim.files.statblocks.squeezed import Squeezed
from sim.files.statblocks.text import tidy
from sim.wording import naming

LARGEST_EXPORT = 10 * MEGABYTE
LONGEST_TEXT = 200_000  # characters
MOST_VALUES = 500_000  # in an export

_ACTORS: dict[str, Callable[[Node], StatBlock]] = {
    "pf2e": foundry_pf2.read,
    "dnd5e": foundry_5e.read,
    "D35E": d35e.read,
}
# An actor from a compendium may not name its system. Each of these is stored by that system alone.
_TELLTALES = {
    "pf2e": ("saves.fortitude", "details.keyability", "build.attributes"),
    "D35E": ("skills.tmb",),
    "dnd5e": ("attributes.movement", "attributes.ac.calc", "skills.ath"),
    "pf1": ("attributes.savingThrows", "attributes.naturalAC", "details.cr.base", "skills.per.rank"),
}


def read_file(path: Path, rules: str | None = None) -> list[StatBlock]:
    text = read_text(path, LARGEST_EXPORT)
    with naming(str(path)):
        return read(text, rules)


def read(text: str, rules: str | None = None) -> list[StatBlock]:
    """One creature or more. The content tells the game; `rules` settles it only where the content leaves it open."""
    text = text.removeprefix("\ufeff").strip().removeprefix("```json").strip("`")  # as copied from a chat
    if re.match(r'\s*(?:\[\s*)?\{\s*["}]', text):
        return _read_export(text)
    # Tidying can lengthen a text, as it spells out ligatures.
    if len(text) > LONGEST_TEXT or len(text := tidy(text)) > LONGEST_TEXT:
        raise BadInput(f"this is past the limit of {LONGEST_TEXT:,} characters; paste only the stat block")
    squeezed = Squeezed(text)
    blocks = text_pf2.read(squeezed) + text_5e.read(squeezed)
    if len({block.rules for block in blocks}) > 1 or (blocks and re.search("baseatk|baseattack/", squeezed.letters)):
        raise BadInput("this holds stat blocks of more than one game; paste those of one game at a time")
    if blocks := blocks or d20.read(text, rules):
        return blocks
    raise BadInput(
        "no stat block of 3.5, Pathfinder or 5e was found; copy the whole of one, from its name to its attacks"
    )


def read_actor(data: dict[str, Any]) -> StatBlock:
    """One Foundry actor."""
    actor = Node(data)
    told = (name for name, paths in _TELLTALES.items() if any(actor.system[path].value is not None for path in paths))
    system = (actor["flags.exportSource.system"] | actor["_stats.systemId"]).text or next(told, "")
    kind = actor["type"].text
    if not actor.system or not system:
        raise BadInput("this is not a Foundry actor of pf2e, dnd5e or D35E, nor a Pathbuilder 2e character")
    if system == "pf1":
        raise BadInput(
            "a Foundry pf1 export stores no totals, such as AC and attacks; paste the creature's stat block as text"
            " instead, from its book, a web page, Hero Lab or Pathbuilder"
        )
    if system not in _ACTORS:
        raise BadInput(f"Foundry's {system[:40]!r} actors cannot be read; paste the stat block as text instead")
    if kind not in ("npc", "character", ""):
        raise BadInput(f"this is a Foundry {kind[:40]!r}, not a creature; export an NPC or a character")
    return _ACTORS[system](actor)


def _read_export(text: str) -> list[StatBlock]:
    if len(text) > LARGEST_EXPORT or sum(map(text.count, "[{,")) > MOST_VALUES:
        limit = f"{LARGEST_EXPORT // MEGABYTE} MB and {MOST_VALUES:,} values"
        raise BadInput(f"this is past the limit of {limit}; export one creature")
    try:
        data = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        cause = "more follows the first export" if error.msg == "Extra data" else "the JSON is cut off or damaged"
        raise BadInput(f"{place}: {cause}; export one creature again") from None
    except (RecursionError, ValueError):
        raise BadInput("the JSON is nested too deeply, or holds a number too long, to be a creature") from None
    exports = data if isinstance(data, list) else [data]
    check_count(len(exports))
    return [_read_one(Node(export)) for export in exports]


def _read_one(export: Node) -> StatBlock:
    build = export["build"] | export
    return pathbuilder.read(build) if build["proficiencies"] and build["abilities"] else read_actor(export.value)
