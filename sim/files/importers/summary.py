"""An import in words, for the terminal and for the head of the written map."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sim.files.importers.imported import Imported, Token
from sim.files.map_writer import value_text
from sim.wording import counted


def findings(imported: Imported) -> str:
    board = imported.board
    counts = {
        "wall square": int(board.solid.sum()),
        "thin wall": imported.walls,
        "door": imported.doors,
        "token": len(imported.tokens),
        "picture": int(board.artwork is not None),
    }
    found = [counted(number, noun) for noun, number in counts.items() if number]
    return ", ".join([f"{imported.kind}, {board.width} × {board.height} squares", *found])


def as_table(imported: Imported) -> dict[str, Any]:
    tokens = [vars(token) | {"square": str(token.square)} for token in imported.tokens]
    return {**imported.counts, "format": imported.kind, "notes": imported.notes, "tokens": tokens}


def map_heading(imported: Imported, source: str) -> str:
    """The text of a comment, in which each token is a scenario's table with its numbers left to fill in."""
    sentences = [f"Imported from {source}: {findings(imported)}.", *imported.notes]
    lines = [line for each in sentences for line in textwrap.wrap(each, 116, subsequent_indent="  ")]
    if imported.tokens:
        lines += ["", 'The tokens. Copy them to a scenario, and give each foe its numbers, or like = "orc", say.']
    for token, name in zip(imported.tokens, _distinct_names(imported.tokens), strict=True):
        table = "[[foe]]" if token.attitude == "hostile" else f"[[ally]]  # {token.attitude}"
        lines += ["", table, f"name = {value_text(name)}", f'at = "{token.square}"', f'size = "{token.size}"']
    return "\n".join(lines)


def _distinct_names(tokens: tuple[Token, ...]) -> Iterator[str]:
    totals, seen = Counter(token.name.casefold() for token in tokens), Counter[str]()
    for token in tokens:
        seen[key := token.name.casefold()] += 1
        yield f"{token.name} {seen[key]}" if totals[key] > 1 else token.name
