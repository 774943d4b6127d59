"""Where batches run: in this process, in a pool of processes, or on a dask cluster."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

from dragonwood_tui.support.errors import BadInput, Problem, import_extra
from dragonwood_tui.support.processes import cores, interrupts_held, kill_pool, new_pool
from dragonwood_tui.support.version import build_id

CLUSTER_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int
    depth: int = 2  # batches to hand each at a time, so that none waits for the next
    batch_seconds: float = 0.1


class _Inline(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


def hire(jobs: int, cluster: str | None = None) -> AbstractContextManager[Workers]:
    """Workers that are ready to play. `jobs` of 0 means one a core."""
    if cluster:
        return _cluster(cluster)
    jobs = jobs or cores()
    return nullcontext(Workers(_Inline(), 1, depth=1)) if jobs == 1 else _pool(jobs)


def _warm_up() -> int:
    import tournaments.batch  # noqa: F401

    time.sleep(0.01)
    return os.getpid()


@contextmanager
def _pool(jobs: int) -> Iterator[Workers]:
    pool = new_pool(jobs)
    try:
        with interrupts_held():
            starting = [pool.submit(_warm_up) for _ in range(jobs)]
        ready, deadline = {future.result() for future in starting}, time.monotonic() + 1
        while len(ready) < jobs and time.monotonic() < deadline:
            ready |= {future.result() for future in [pool.submit(_warm_up) for _ in range(jobs)]}
        yield Workers(pool, jobs)
    finally:
        kill_pool(pool)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    distributed = import_extra("distributed", "cluster")
    logging.disable()  # dask logs tracebacks, through many loggers, for errors that we report
    try:
        distributed.comm.resolve_address(address)
    except (OSError, ValueError) as error:  # a Client given such an address takes long to die
        raise BadInput(f"--cluster {address}: {error}. Give an address like tcp://host:8786.") from error

    def installed() -> str:  # nested, so that it is sent whole and runs where we are not installed
        try:
            from dragonwood_tui.support.version import build_id as theirs
        except ImportError:
            return "no Dragonwood"
        return f"Dragonwood {theirs()}"

    try:
        client = distributed.Client(address, timeout=CLUSTER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Problem(f"Cannot reach a dask scheduler at {address}: {error}") from error
    try:
        try:
            client.wait_for_workers(1, timeout=CLUSTER_SECONDS)
        except TimeoutError as error:
            raise Problem(f"The cluster has no workers. Start one: dask worker {address}") from error
        for worker, version in client.run(installed).items():
            if version != f"Dragonwood {build_id()}":
                raise Problem(
                    f"The worker {worker} has {version}, and this is version {build_id()}. "
                    "Install the same everywhere."
                )
        yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()), 3, 0.5)
    finally:
        with suppress(TimeoutError):
            client.close(timeout=1)
