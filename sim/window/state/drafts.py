"""Copies of unsaved work, which outlive a crash.

Each window has a folder for its draft, and holds a lock in it. A draft that is not locked has lost its window.
"""

import json
import secrets
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sim.errors import BadInput
from sim.files import fight as fight_file
from sim.files import saving
from sim.files.atomic import write_atomically
from sim.files.document import Document
from sim.files.scenario import open_file
from sim.model.scenario import Scenario
from sim.window.state.editor import Editor
from sim.window.state.table_play import FightHistory, TablePlay
from sim.window.state.worker import Job, Worker

_SCENARIO, _FIGHT, _ABOUT = "draft.toml", "draft.fight.toml", "about.json"
_DRAFTS = "draft*.toml"


class Work(NamedTuple):
    """What is not saved. The rest is None."""

    scenario: Scenario | None
    table: TablePlay | None
    about: dict[str, str]


class Draft:
    """A locked folder. Raises sqlite3.Error if another window has it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # SQLite's is the standard library's only lock that works on every system and ends with its process.
        self._lock = sqlite3.connect(folder / "lock", timeout=0, check_same_thread=False)
        try:
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error:
            self.release()
            raise

    def release(self) -> None:
        self._lock.close()

    def delete(self) -> None:
        for file in self._files:
            file.unlink()  # while it is still locked, so that it is never offered
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _files(self) -> list[Path]:
        return list(self.folder.glob(_DRAFTS))

    @property
    def has_fight(self) -> bool:
        return self.folder / _FIGHT in self._files

    def write(self, work: Work) -> None:
        write_atomically(self.folder / _ABOUT, json.dumps(work.about))
        if work.table:
            fight_file.save(work.table.fight, work.table.log, self.folder / _FIGHT)
        if work.scenario:
            saving.save(work.scenario, self.folder / _SCENARIO)
        for name in [_FIGHT] * (not work.table) + [_SCENARIO] * (not work.scenario):
            (self.folder / name).unlink(missing_ok=True)

    @property
    def _about(self) -> dict[str, str]:
        """The scenario's name, its file, and that file's fingerprint. The work can be restored without them."""
        with suppress(OSError, ValueError):
            return dict(json.loads((self.folder / _ABOUT).read_bytes()))
        return {}

    @property
    def name(self) -> str:
        return self._about.get("name", "untitled")

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(max(file.stat().st_mtime for file in self._files))

    def restored(self) -> Editor:
        """The work as an unsaved edit of its file, or of a blank map if that no longer opens."""
        try:
            editor = Editor(self._about.get("file"))
        except BadInput:
            editor = Editor()
        if self.folder / _SCENARIO in self._files:
            scenario = replace(open_file(self.folder / _SCENARIO).scenario, name=self.name)
            editor.restore(scenario, self._about.get("fingerprint", ""))
        if self.has_fight:
            editor.fights = FightHistory(TablePlay(*fight_file.read(Document.read(self.folder / _FIGHT))))
        return editor


class Drafts:
    """Keeps this window's draft, in a folder under `root`, for as long as it has unsaved work."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._own: Draft | None = None
        self._kept: Work | None = None
        self._worker = Worker(lambda: None)  # a large map takes longer to write than a frame lasts
        self._job: Job[None] | None = None

    def abandoned(self) -> Draft | None:
        """The latest draft whose window has gone. It stays locked until it is released, deleted or adopted."""
        with suppress(OSError):
            for file in sorted(self._root.glob(f"*/{_DRAFTS}"), key=lambda file: -file.stat().st_mtime):
                with suppress(sqlite3.Error):
                    return Draft(file.parent)
        return None

    def adopt(self, draft: Draft) -> None:
        """Make a restored draft this window's own, so that the work is never without one."""
        self.discard()
        self._own = draft

    def update(self, editor: Editor) -> None:
        """Start bringing the draft up to date, unless a write is under way. Raises BadInput if the last one failed."""
        if self._job and not self._job.done.is_set():
            return
        finished, self._job = self._job, None
        if finished and finished.error:
            raise BadInput(f"Your unsaved work could not be backed up, so save it soon. {finished.error}")
        path, fights = editor.path or editor.fights.path, editor.fights
        about = {"name": editor.name, "file": str(path.absolute()) if path else "", "fingerprint": editor.fingerprint}
        work = Work(editor.scenario if editor.unsaved else None, fights.now if fights.unsaved else None, about)
        if not (work.scenario or work.table):
            self.discard()
        elif work != self._kept:
            self._kept, self._job = work, self._worker.start(partial(self._write, work))

    def _write(self, work: Work) -> None:
        if self._own is None:
            folder = self._root / secrets.token_hex(8)
            folder.mkdir(mode=0o700, parents=True)
            self._own = Draft(folder)
        self._own.write(work)

    def _wait(self) -> None:
        if self._job:
            self._job.done.wait()

    def flush(self, editor: Editor) -> None:
        """`update`, and wait until it is done."""
        self._wait()
        self.update(editor)
        self._wait()

    def discard(self) -> None:
        self._wait()
        if self._own:
            self._own.delete()
        self._own = self._kept = self._job = None
