"""The `creature` command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from sim.cli.options import Json
from sim.errors import BadInput

if TYPE_CHECKING:
    from sim.files.statblocks.block import StatBlock


def creature(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    rules: str | None = None,
    keep: bool = False,
    force: bool = False,
    json: Json = False,
) -> None:
    """Read a stat block or an export, and print its creatures as scenario keys.

    Parameters
    ----------
    file
        Text from a web page or a PDF, a Foundry actor or a Pathbuilder export; - reads standard input.
    rules
        The game, if the content leaves it open.
    keep
        Keep the creatures in your own folder, to name with `like` in any scenario.
    force
        With --keep, replace a kept creature of the same name.
    """
    from sim.cli.console import plain, print_json, warn
    from sim.files import library

    blocks = library.read_text(_standard_input(), rules) if file == "-" else library.read_file(Path(file), rules)
    kept = _keep(blocks, force) if keep else []
    if json:
        print_json(library.Creatures.of(blocks)._asdict())
    else:  # not wrapped, even on a terminal, since it is to be pasted
        print(plain("\n\n".join("\n".join(_lines(block)) for block in blocks)), flush=True)
    if rules and library.blocks_game(rules) != blocks[0].rules:
        warn([f"--rules {rules} is not used: the content shows that this is {blocks[0].rules}."])
    warn(kept)


def _standard_input() -> str:
    from sim.files.limits import MEGABYTE
    from sim.files.reading import decoded
    from sim.files.statblocks.reading import LARGEST_EXPORT

    contents = sys.stdin.buffer.read(LARGEST_EXPORT + 1)
    if len(contents) > LARGEST_EXPORT:
        raise BadInput(f"standard input is past the limit of {LARGEST_EXPORT // MEGABYTE} MB")
    return decoded(contents, "standard input")


def _keep(blocks: list["StatBlock"], force: bool) -> list[str]:
    """All of them, or none."""
    from sim.files import library
    from sim.files.like import kept_as

    places: dict[Path, StatBlock] = {}
    for block in blocks:
        try:
            path = library.place_for(block, force)
        except library.AlreadyKept as error:
            raise BadInput(f"{error}; replace it with --force") from None
        if places.setdefault(path, block) != block:
            raise BadInput(f"several creatures are called {library.name_of(block)!r}; rename one in the file")
    return [kept_as(block, library.keep(block, force)) for block in places.values()]


def _lines(block: "StatBlock") -> list[str]:
    from sim.files import library

    def comment(text: str) -> str:
        return f"# {' '.join(text.split())}"

    def table(header: str, keys: dict[str, Any], asks: dict[str, str]) -> list[str]:
        return ["", header, *library.key_lines(keys), *(comment(f"{key} = ? {why}") for key, why in asks.items())]

    lines = [comment(f'{library.name_of(block)}, for rules = "{block.rules}"')]
    lines += [comment(f"Not understood, so not played: {each}") for each in block.not_understood]
    if not (ruleset := library.ruleset_of(block)):
        return lines + table("[[foe]]  # and a mover's keys too: this game cannot be played", block.keys, block.asks)
    for role, lacks in (("foe", "at"), ("mover", "at and goal")):
        keys = library.for_role(block, ruleset, role).keys
        lines += table(f"[[{role}]]  # add {lacks}", keys, library.questions(block, ruleset, role))
    return lines
