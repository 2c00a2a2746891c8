"""Saving an edited scenario, with the comments, order and spellings of the file that it came from."""

import os
from contextlib import ExitStack, suppress
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import tomlkit

from sim.errors import BadInput
from sim.files import bundled
from sim.files.document import Document
from sim.files.editing import Table, edited, fetch, put, subtable, update_table, update_tables
from sim.files.like import LikeReader
from sim.files.map_editing import MapEditor, same_board
from sim.files.map_writer import artwork_beside, write_toml
from sim.files.maps import is_map, map_of_document
from sim.files.reading import exists
from sim.files.scenario import Settings, blank, from_document, keys_beside_settings, locate, open_document
from sim.files.token_pictures import with_pictures_in
from sim.model.placement import misplacements
from sim.model.scenario import Scenario
from sim.model.validation import validated
from sim.wording import naming

_LISTS = {"mover": "movers", "foe": "foes", "ally": "allies", "expect": "expectations"}


def save(
    scenario: Scenario, path: Path | str, origin: Path | str | None = None, around: tuple[str, str] = ("", "")
) -> None:
    """Write a scenario so that `open_file(path)` gives it back. Raises BadInput, and changes nothing, if it cannot.

    `origin` is what it was opened from: a scenario, any map file or a bundled name. Only `path` is written, and any
    pictures that its folder lacks. A map file can be saved over itself as long as it is still only a map.
    `around` is text to put before and after it.
    """
    path = Path(path)
    if reason := why_not_over(scenario, path, origin) or next((each.cause for each in misplacements(scenario)), ""):
        raise BadInput(f"{path}: not saved: {reason}")
    as_map = _is_map_file(path)
    text, old = (Document.read(path).text, None) if as_map else _starting_point(scenario, path, origin)
    with ExitStack() as undo:
        scenario = with_pictures_in(path.parent, scenario, undo)
        editor = MapEditor(scenario.board, path, lambda: undo.enter_context(artwork_beside(scenario.board, path)))
        edit = _edit_map_file if old is None else partial(_edit_scenario, old)
        text = edited(text, partial(edit, scenario, editor)).join(around)
        _check_reads_back(Document.parse(text, path), scenario)
        write_toml(path, text)


def why_not_over(scenario: Scenario, path: Path, origin: Path | str | None = None) -> str:
    """Why `save` would refuse this path, so that another should be asked for; empty if it would not."""
    if path.suffix.lower() != ".toml":
        return "a scenario is saved as a .toml file; choose a name that ends so"
    if bundled.is_bundled(path):
        return "the bundled files are never changed; choose another folder"
    only_a_map = replace(blank(scenario.board), title=scenario.title, description=scenario.description)
    if _is_map_file(path) and not (_is_origin(path, origin) and same_scenario(scenario, only_a_map)):
        return "this file is a map, which other scenarios may use; choose another name"
    return ""


def same_scenario(one: Scenario, other: Scenario) -> bool:
    """Whether they would be saved alike. The names of their files do not count."""
    keys = [field.name for field in fields(Scenario) if field.name not in ("board", "name", "ruleset")]
    alike = one.ruleset.name == other.ruleset.name and all(getattr(one, key) == getattr(other, key) for key in keys)
    return alike and same_board(one.board, other.board)


def _is_origin(path: Path, origin: Path | str | None) -> bool:
    return origin is not None and path.resolve() == Path(origin).resolve()


def _is_map_file(path: Path) -> bool:
    with suppress(BadInput):
        return is_map(Document.read(path))
    return False


def _starting_point(scenario: Scenario, path: Path, origin: Path | str | None) -> tuple[str, Scenario]:
    """The text to edit, and the scenario that it describes."""
    empty = blank(scenario.board)
    if origin is None:
        return "", empty
    try:
        source = locate(origin, "scenarios", "maps")
        if source.suffix.lower() not in (".toml", "") or _is_map_file(source):
            return tomlkit.dumps({"map": _name_from(path.parent, source)}), empty
        document = Document.read(source)
        old = from_document(document, need_mover=False)
        if (folder := path.parent.resolve()) == source.parent.resolve():
            return document.text, old
        return edited(document.text, partial(_repoint, LikeReader(source.parent, old.ruleset), folder)), old
    except BadInput as error:
        if _is_origin(path, origin) and exists(path):
            raise BadInput(f"{error}\nThe file has changed on disk. Mend it, or save under another name.") from None
        return "", empty


def _repoint(likes: LikeReader, folder: Path, document: Table) -> None:
    """Name each file that a creature is `like` from another folder."""
    for role in ("mover", "foe", "ally"):
        tables = fetch(document, role) or []
        for table in tables if isinstance(tables, list) else [tables]:
            if (like := fetch(table, "like")) and (file := likes.file_named(str(like).strip(), role)):
                file = file.parent.resolve() / file.name
                with suppress(ValueError):  # on another drive it keeps its whole path
                    file = Path(os.path.relpath(file, folder))
                put(table, "like", file.as_posix())


def _name_from(folder: Path, source: Path) -> str:
    """How a scenario in `folder` names the map. One outside it gets a name that leads nowhere, and so is copied in."""
    folder, source = folder.resolve(), source.resolve()
    return source.relative_to(folder).as_posix() if source.is_relative_to(folder) else source.name


def _edit_scenario(old: Scenario, new: Scenario, editor: MapEditor, document: Table) -> None:
    ruleset = new.ruleset
    if ruleset.name != old.ruleset.name:
        put(document, "rules", ruleset.name)
    with naming(str(editor.path)):
        settings = validated(Settings, Settings.keys_of(new))
    usual = {"diagonals": ruleset.diagonals}
    update_table(document, settings, lambda keys: usual | Settings.normalized(keys), keys_beside_settings(ruleset))
    editor.edit_scenario(document)
    if fetch(document, ruleset.options_key) is not None or new.options != ruleset.options():
        update_table(subtable(document, ruleset.options_key), new.options)
    likes, is_new_game = LikeReader(editor.path.parent, ruleset), ruleset.name != old.ruleset.name
    for role, listed in _LISTS.items():
        fill = partial(likes.filled_in, role=role)
        update_tables(document, role, getattr(old, listed), getattr(new, listed), fill, is_new_game)


def _edit_map_file(scenario: Scenario, editor: MapEditor, document: Table) -> None:
    old = map_of_document(Document(document.unwrap(), editor.path))
    for key in ("title", "description"):
        if getattr(old, key) != getattr(scenario, key):
            put(document, key, getattr(scenario, key) or None)
    if not same_board(old.board, scenario.board):
        editor.edit_map(document)


def _check_reads_back(document: Document, scenario: Scenario) -> None:
    if is_map(document):
        same = same_board(map_of_document(document).board, scenario.board)
    else:
        tidy = Settings(title=scenario.title, description=scenario.description)
        wanted = replace(scenario, title=tidy.title, description=tidy.description)
        same = same_scenario(open_document(document, False, scenario.progress).scenario, wanted)
    if not same:
        raise BadInput(f"{document.path}: not saved, because it would not open as it is now; undo the last change")
