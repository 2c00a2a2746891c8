"""Running a batch on a Dask cluster. Dask itself reruns a lost worker's tasks."""

import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial

from distributed import Client, Future, KilledWorker

from sim.errors import BadInput
from sim.studies.batch.figures import Row
from sim.studies.batch.tasks import Runner, Task, run_task

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 120
_POLL_SECONDS = 1
_AHEAD = 8  # tasks submitted ahead for each of the cluster's threads


@contextmanager
def on_cluster(address: str) -> Iterator[Runner]:
    where = f"--scheduler {address!r}"
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # what matters is raised, and told once
    try:
        if not address.strip():  # Dask would start a cluster of its own
            raise ValueError("it is empty")
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInput(f"{where}: no scheduler answers there ({error}); give its address as tcp://HOST:PORT") from None
    try:
        yield partial(_run, client, where)
    finally:
        client.close(timeout=CONNECT_SECONDS)


def _run(client: Client, where: str, tasks: Iterable[Task]) -> Iterator[list[Row]]:
    cluster = _Cluster(client)
    sent: deque[Future[list[Row]]] = deque()
    try:
        for task in tasks:
            sent.append(client.submit(run_task, task, pure=False))
            while len(sent) > _AHEAD * max(cluster.threads(), 1):
                yield cluster.result(sent.popleft())
        while sent:
            yield cluster.result(sent.popleft())
    except BadInput as error:
        raise BadInput(f"{where}: {error}") from None
    except KilledWorker:
        raise BadInput(f"{where}: worker after worker died on one row; give them more memory and --resume") from None
    except (CancelledError, OSError, RuntimeError, ImportError) as error:
        raise BadInput(
            f"{where}: the cluster failed ({type(error).__name__}); see that it runs, and that the scheduler and"
            " every worker have tumblegrid installed, then --resume"
        ) from None


class _Cluster:
    """Waits for results, but not for ever if the scheduler or all the workers have gone."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self._threads, self._polled, self._last_worker_seen = 0, -float("inf"), time.monotonic()

    def threads(self) -> int:
        if (now := time.monotonic()) >= self._polled + _POLL_SECONDS:
            if self.client.status != "running":
                raise ConnectionError
            self._threads, self._polled = sum(self.client.nthreads().values()), now
        if self._threads:
            self._last_worker_seen = now
        return self._threads

    def result(self, future: "Future[list[Row]]") -> list[Row]:
        while True:
            try:
                return future.result(_POLL_SECONDS)
            except TimeoutError:
                if not self.threads() and time.monotonic() > self._last_worker_seen + WORKERLESS_SECONDS:
                    raise BadInput(f"it has had no worker for {WORKERLESS_SECONDS} s; start one and --resume") from None
