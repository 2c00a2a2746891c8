"""Telling the formats apart. The content decides wherever it can, since four of them are saved as .json."""

import re
from contextlib import suppress
from pathlib import Path

from sim.errors import BadInput
from sim.files.importers.donjon import is_donjon_tsv, read_donjon_json, read_donjon_tsv
from sim.files.importers.foundry import read_foundry
from sim.files.importers.grids import read_spreadsheet, read_text_grid
from sim.files.importers.imported import Imported
from sim.files.importers.movingai import is_movingai, read_movingai
from sim.files.importers.parsing import LARGEST_FILE, LARGEST_GRID_FILE, parse_json
from sim.files.importers.pictures import read_picture
from sim.files.importers.tiled.document import parse_tmx
from sim.files.importers.tiled.reader import read_tiled
from sim.files.importers.universal_vtt import read_universal_vtt
from sim.files.importers.watabou import read_watabou
from sim.files.limits import LARGEST_IMAGE_FILE, MEGABYTE
from sim.files.map_table import ImportOptions
from sim.files.reading import read_bytes, read_text

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp")
SPREADSHEETS = (".csv", ".tsv")
JSON = (".json", ".tmj", ".dd2vtt", ".uvtt", ".df2vtt")
NOT_MAPS = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "this is a workbook; save its sheet as CSV"),
    **dict.fromkeys((".tsx", ".tsj"), "this is a Tiled tileset; import the map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "this is a Tiled object template; import the map that uses it"),
    ".dungeondraft_map": "this is Dungeondraft's own file; there, export it as Universal VTT",
    ".scen": "this lists MovingAI problems; import the .map file that it names",
    ".toml": "this needs no importing; name it as a scenario's map",
}


def import_map(path: Path, options: ImportOptions | None = None) -> Imported:
    """Read a map of any foreign format. Raises BadInput, naming the file, if it cannot be used."""
    options = options or ImportOptions()
    suffix = path.suffix.lower()
    if suffix in NOT_MAPS:
        raise BadInput(f"{path}: {NOT_MAPS[suffix]}")
    contents = read_bytes(path, LARGEST_IMAGE_FILE) if suffix in PICTURES else read_text(path, LARGEST_FILE)
    try:
        if isinstance(contents, bytes):
            return read_picture(contents, path.name, options)
        imported = _read_text(contents, path, options)
    except BadInput as error:
        lines = str(error).split("\n")
        raise BadInput(
            "\n".join(f"{path}{',' if line.startswith('line ') else ':'} {line}" for line in lines)
        ) from None
    board = imported.board
    if board.solid.any() or any(wall.stops_movement for wall in board.walls):
        return imported
    return imported.with_notes("No walls were found, so a route can cross any wall that is only pictured.")


def _read_text(text: str, path: Path, options: ImportOptions) -> Imported:
    if not text or text.isspace():
        raise BadInput("the file is empty; export or download it again")
    if path.suffix.lower() in JSON or re.match(r'[\s\[]{0,100}\{\s*"', text):
        return _read_json(parse_json(text), path, options)
    if path.suffix.lower() == ".tmx" or re.match(r"\s*<(\?xml|map)", text):
        return read_tiled(parse_tmx(text, "map"), path, options)
    if len(text) > LARGEST_GRID_FILE:
        raise BadInput(f"a grid is past the limit of {LARGEST_GRID_FILE // MEGABYTE} MB; crop it")
    if is_movingai(text):
        return read_movingai(text)
    if is_donjon_tsv(text) and not options.tiles:
        return read_donjon_tsv(text)
    if path.suffix.lower() in SPREADSHEETS:
        return read_spreadsheet(text, options)
    if "\t" in text:  # cells pasted from a spreadsheet, or only an indented grid
        with suppress(BadInput):
            return read_spreadsheet(text, options)
    return read_text_grid(text, options)


def _read_json(table: object, path: Path, options: ImportOptions) -> Imported:
    match table:
        case [dict() as only]:
            return _read_json(only, path, options)
        case dict({"resolution": _}):
            return read_universal_vtt(table)
        case dict({"layers": _, "tilewidth": _}):
            return read_tiled(table, path, options)
        case dict({"cells": _}):
            return read_donjon_json(table)
        case dict({"rects": _}):
            return read_watabou(table)
        case dict({"walls": _} | {"grid": _, "width": _}):
            return read_foundry(table, path, options)
    raise BadInput("this JSON is not one map from Universal VTT, Foundry, Tiled, donjon or One Page Dungeon")
