"""The files that creatures name with `picture`."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from sim.errors import BadInput
from sim.files.artwork import picture_beside, picture_suffix
from sim.files.limits import LARGEST_IMAGE_FILE, MEGABYTE
from sim.files.reading import exists, holds, read_bytes, within
from sim.model.creatures import Creature, Picture
from sim.model.scenario import Scenario

AnyCreature = TypeVar("AnyCreature", bound=Creature)


class PictureReader:
    """Reads each file once, however many creatures name it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.files: dict[Path, bytes] = {}

    def read(self, picture: Picture) -> Picture:
        if picture.contents:
            return picture
        path = within(self._folder, picture.name)
        if path not in self.files:
            contents = read_bytes(path, LARGEST_IMAGE_FILE)
            if len(contents) + sum(map(len, self.files.values())) > LARGEST_IMAGE_FILE:
                limit = f"{LARGEST_IMAGE_FILE // MEGABYTE} MB"
                raise BadInput(f"the creatures' pictures together are past the limit of {limit}; scale them down")
            picture_suffix(contents)
            self.files[path] = contents
        return replace(picture, contents=self.files[path])


def with_picture(creature: AnyCreature, change: Callable[[Picture], Picture]) -> AnyCreature:
    return creature.model_copy(update={"picture": change(creature.picture)}) if creature.picture else creature


def with_pictures(scenario: Scenario, change: Callable[[Picture], Picture]) -> Scenario:
    """The same object if no picture changes."""
    change = cache(change)
    if all(change(each.picture) == each.picture for each in scenario.creatures if each.picture):
        return scenario
    return replace(
        scenario,
        movers=tuple(with_picture(each, change) for each in scenario.movers),
        foes=tuple(with_picture(each, change) for each in scenario.foes),
        allies=tuple(with_picture(each, change) for each in scenario.allies),
    )


def with_pictures_in(folder: Path, scenario: Scenario, undo: ExitStack) -> Scenario:
    """Copy in the pictures that the folder lacks, over no other file. If `undo` fails, the copies go."""
    reader = PictureReader(folder)

    def copied(picture: Picture) -> Picture:
        picture = reader.read(picture)
        path = folder / Path(picture.name.replace("\\", "/")).name
        with suppress(BadInput, OSError):  # it keeps its subfolder if it can
            named = within(folder, picture.name)
            if holds(named, picture.contents):
                return picture
            for parent in reversed([each for each in named.parents if folder in each.parents and not exists(each)]):
                parent.mkdir()
                undo.push(_on_failure(parent.rmdir))
            path = named if named.parent.is_dir() else path
        name = undo.enter_context(picture_beside(picture.contents, path))
        return replace(picture, name=path.with_name(name).relative_to(folder).as_posix())

    return with_pictures(scenario, copied)


def _on_failure(action: Callable[[], None]) -> Callable[..., None]:
    return lambda failure, *_: action() if failure else None
