"""Running a batch's tasks: in this process, on several cores, or on a cluster."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import cache, partial
from multiprocessing.connection import Connection

from sim.errors import BadInput
from sim.studies.batch.figures import Row
from sim.studies.batch.tasks import Runner, Task, run_task


def runner(jobs: int, scheduler: str | None) -> AbstractContextManager[Runner]:
    if scheduler is not None:
        try:
            from sim.studies.batch.cluster import on_cluster
        except ImportError:
            raise BadInput("--scheduler needs Dask; install it with: pip install 'tumblegrid[dask]'") from None
        return on_cluster(scheduler)
    return nullcontext(partial(map, run_task)) if jobs == 1 else _on_cores(jobs)


@contextmanager
def _on_cores(jobs: int) -> Iterator[Runner]:
    import joblib

    cores = joblib.cpu_count()
    parallel = joblib.Parallel(
        cores if jobs < 0 else min(jobs, max(cores, 2)),
        return_as="generator",
        batch_size=1,
        pre_dispatch="4 * n_jobs",
        initializer=_start_worker,
        initargs=(_pipe_to_workers()[0],),
    )

    _let_joblib_stop_quietly()

    def run(tasks: Iterable[Task]) -> Iterator[list[Row]]:
        with closing(parallel(map(joblib.delayed(run_task), tasks))) as results:
            yield from results

    try:
        yield run
    except BrokenExecutor:
        raise BadInput("a worker was killed, perhaps for want of memory; --resume with fewer --jobs") from None


@cache
def _pipe_to_workers() -> tuple[Connection, Connection]:
    """Nothing is ever sent. The system closes the sending end when this process ends, however it ends."""
    return multiprocessing.Pipe(duplex=False)


def _start_worker(parent: Connection) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            parent.recv_bytes()
        os._exit(1)

    # Ctrl-C reaches every process of a terminal; the workers leave it to the parent, which then stops them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _let_joblib_stop_quietly() -> None:
    """Stopped midway, it warns of the tasks that it drops, and its manager thread may look for one of them."""
    # A helper process, which takes these options, would also list the semaphores that it clears away.
    sys.warnoptions.append("ignore:resource_tracker")
    warnings.filterwarnings("ignore", r".*tasks (which were|have been)", module="joblib")
    usual = threading.excepthook

    def hook(failure: threading.ExceptHookArgs) -> None:
        if not (failure.exc_type is KeyError and failure.thread and failure.thread.name == "ExecutorManagerThread"):
            usual(failure)

    threading.excepthook = hook
