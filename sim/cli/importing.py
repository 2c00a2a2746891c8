"""The `import` command."""

import os
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from sim.cli.options import OptionalOutput, validated_options
from sim.errors import BadInput
from sim.wording import joined

if TYPE_CHECKING:
    from sim.model.scenario import Scenario

_USES = {
    "wall_layers": "--wall-layer is for Tiled maps",
    "tiles": "--tile is for Tiled maps and grids",
    "square_pixels": "--square-pixels is for pictures",
    "level": "--level is for Foundry scenes",
}


def import_map(
    file: Path,
    *,
    output: OptionalOutput = None,
    force: bool = False,
    wall_layer: list[str] | None = None,
    tile: list[str] | None = None,
    square_pixels: float | None = None,
    level: str | None = None,
    rules: str | None = None,
    json: bool = False,
) -> None:
    """Turn a map from another tool into a map file that you can edit.

    Parameters
    ----------
    file
        Universal VTT, a Foundry scene, Tiled, donjon, One Page Dungeon, MovingAI, a text or CSV grid, or a picture.
    output
        The .toml file to write; its picture, and a scenario with any tokens, go beside it.
        Without it, only say what the file holds.
    force
        Replace the output file if it exists.
    wall_layer
        A Tiled layer or group whose tiles and objects are walls. May be repeated.
    tile
        What a Tiled tile, class or layer, or a grid's cell, stands for, as in river=water. May be repeated.
    square_pixels
        The side of one square of a bare picture.
    level
        The level to take from a Foundry scene that has several.
    rules
        The game of the scenario that holds a Foundry scene's tokens.
    json
        Print the size, counts, notes and tokens as JSON.
    """
    from sim.cli.console import print_json, say
    from sim.files.destination import check_vacant, kind_of
    from sim.files.importers import formats
    from sim.files.importers.imported import as_json, map_heading, summary
    from sim.files.map_table import ImportOptions
    from sim.files.map_writer import save_map
    from sim.files.scenario import blank
    from sim.files.tokens import with_tokens

    if output:
        kind_of(output, ("toml",))
        check_vacant(output, force)
    tiles = dict(map(_tile, tile or ()))
    typed = {"wall_layers": tuple(wall_layer or ()), "tiles": tiles, "square_pixels": square_pixels, "level": level}
    options = validated_options(ImportOptions, typed)
    imported = formats.import_map(file, options)
    for key in options.model_dump(exclude_defaults=True):
        if key not in imported.options:
            raise BadInput(f"{file}: {_USES[key]}, and does not apply to this format, {imported.kind}; leave it out")
    scenario, notes = with_tokens(blank(imported.board), imported.tokens, rules)
    written = save_map(imported.board, output, map_heading(imported, file.name)) if output else []
    if output and scenario.creatures:
        written.append(_save_beside(output, scenario, f"The tokens of {file.name}.", *notes))
    imported = imported.with_notes(*notes)
    if json:
        print_json(as_json(imported) | {"files": list(map(str, written))})
        return
    say(f"{file.name}: {summary(imported)}.", *(f"- {note}" for note in imported.notes))
    say(f"Wrote {joined(written)}." if written else "Nothing was written; add -o MAP.toml.")


def _save_beside(map_file: Path, scenario: "Scenario", *notes: str) -> Path:
    """Under a name that is free, even with --force: an earlier one may have been worked on."""
    from sim.files.importers.imported import heading
    from sim.files.map_writer import as_comment
    from sim.files.saving import save

    paths = (map_file.with_stem(f"{map_file.stem}-scenario{f'-{number}' * (number > 1)}") for number in count(1))
    path = next(path for path in paths if not os.path.lexists(path))
    save(scenario, path, origin=map_file, around=(as_comment(heading(*notes)), ""))
    return path


def _tile(entry: str) -> tuple[str, str]:
    # The mark of a beam is "=", on either side.
    if (split := entry.find("=", 1)) < 0:
        raise BadInput(f"--tile {entry!r}: write the tile, =, and a terrain or mark, as in --tile river=water")
    return entry[:split].strip(), entry[split + 1 :]
