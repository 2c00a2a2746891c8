"""Work done off the window's thread."""

import threading
import traceback
from collections.abc import Callable
from queue import SimpleQueue
from typing import Generic, TypeVar

from sim.errors import BadInput
from sim.window.rewording import reworded

Result = TypeVar("Result")


def message_for(error: Exception) -> str:
    """The window shows this and stays open, even for a bug, so that unsaved work is not lost."""
    if isinstance(error, BadInput | OSError):
        return reworded(str(error))
    traceback.print_exception(error)
    return f"This is a fault in tumblegrid: {error!r}. Your work can still be saved."


class Job(Generic[Result]):
    """`result` is None until the work is done, and stays so if `error` is set."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._work = work
        self.result: Result | None = None
        self.error = ""
        self.wanted = True
        self.done = threading.Event()

    def run(self) -> None:
        try:
            if self.wanted:
                self.result = self._work()
        except Exception as error:
            self.error = message_for(error)
        self.done.set()


class Worker:
    """One thread that takes jobs in turn. Unlike an executor's, it does not hold up closing the window."""

    def __init__(self, on_done: Callable[[], None]) -> None:
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._on_done = on_done
        threading.Thread(target=self._serve, daemon=True).start()

    def start(self, work: Callable[[], Result]) -> Job[Result]:
        job = Job(work)
        self._jobs.put(job.run)
        return job

    def _serve(self) -> None:
        while True:
            self._jobs.get()()
            self._on_done()
