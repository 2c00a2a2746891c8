"""Where the work is done. Each runner gives the parcels' rows in the order of the parcels."""

import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial

from sim.errors import BadInput
from sim.studies.batch.figures import Row
from sim.studies.batch.work import Parcel, work_out

Runner = Callable[[Iterable[Parcel]], Iterator[list[Row]]]


def runner(jobs: int, scheduler: str | None) -> AbstractContextManager[Runner]:
    if scheduler is not None:
        try:
            from sim.studies.batch.cluster import on_cluster
        except ImportError:
            raise BadInput("--scheduler needs Dask; install it with: pip install 'tumblegrid[dask]'") from None
        return on_cluster(scheduler)
    return nullcontext(partial(map, work_out)) if jobs == 1 else _on_cores(jobs)


@contextmanager
def _on_cores(jobs: int) -> Iterator[Runner]:
    import joblib

    cores = joblib.cpu_count()
    # Ctrl-C reaches every process of a terminal; the workers leave it to this one, which then stops them.
    parallel = joblib.Parallel(
        cores if jobs < 0 else min(jobs, max(cores, 2)),
        return_as="generator",
        batch_size=1,
        pre_dispatch="4 * n_jobs",
        initializer=partial(signal.signal, signal.SIGINT, signal.SIG_IGN),
    )

    _let_joblib_stop_quietly()

    def run(parcels: Iterable[Parcel]) -> Iterator[list[Row]]:
        with closing(parallel(map(joblib.delayed(work_out), parcels))) as results:
            yield from results

    try:
        yield run
    except BrokenExecutor:
        raise BadInput("a worker was killed, perhaps for want of memory; --resume with fewer --jobs") from None


def _let_joblib_stop_quietly() -> None:
    """Stopped midway, it warns of the parcels that it drops, and its manager thread may look for one of them."""
    warnings.filterwarnings("ignore", r".*tasks (which were|have been)", module="joblib")
    usual = threading.excepthook

    def hook(failure: threading.ExceptHookArgs) -> None:
        if not (failure.exc_type is KeyError and failure.thread and failure.thread.name == "ExecutorManagerThread"):
            usual(failure)

    threading.excepthook = hook
