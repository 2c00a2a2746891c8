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

from sim.errors import BadInput
from sim.files import saving
from sim.files.atomic import write_atomically
from sim.files.scenario import open_file
from sim.model.scenario import Scenario
from sim.window.state.editor import Editor
from sim.window.state.worker import Job, Worker

_SCENARIO, _ABOUT = "draft.toml", "about.json"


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
        (self.folder / _SCENARIO).unlink(missing_ok=True)  # while it is still locked, so that it is never offered
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)

    def write(self, scenario: Scenario, about: dict[str, str]) -> None:
        write_atomically(self.folder / _ABOUT, json.dumps(about))
        saving.save(scenario, self.folder / _SCENARIO)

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
        return datetime.fromtimestamp((self.folder / _SCENARIO).stat().st_mtime)

    def restored(self) -> Editor:
        """The work as an unsaved edit of its file, or of a blank map if that no longer opens."""
        scenario = replace(open_file(self.folder / _SCENARIO).scenario, name=self.name)
        try:
            editor = Editor(self._about.get("file"))
        except BadInput:
            editor = Editor()
        editor.restore(scenario, self._about.get("fingerprint", ""))
        return editor


class Drafts:
    """Keeps this window's draft, in a folder under `root`, for as long as it has unsaved work."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._own: Draft | None = None
        self._kept: tuple[Scenario, dict[str, str]] | None = None
        self._worker = Worker(lambda: None)  # a large map takes longer to write than a frame lasts
        self._job: Job[None] | None = None

    def abandoned(self) -> Draft | None:
        """The latest draft whose window has gone. It stays locked until it is released, deleted or adopted."""
        with suppress(OSError):
            for file in sorted(self._root.glob(f"*/{_SCENARIO}"), key=lambda file: -file.stat().st_mtime):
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
        file = str(editor.path.absolute()) if editor.path else ""
        work = editor.scenario, {"name": editor.name, "file": file, "fingerprint": editor.fingerprint}
        if not editor.unsaved:
            self.discard()
        elif work != self._kept:
            self._kept, self._job = work, self._worker.start(partial(self._write, *work))

    def _write(self, scenario: Scenario, about: dict[str, str]) -> None:
        if self._own is None:
            folder = self._root / secrets.token_hex(8)
            folder.mkdir(mode=0o700, parents=True)
            self._own = Draft(folder)
        self._own.write(scenario, about)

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
