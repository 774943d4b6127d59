"""Where batches run: in this process, or in a pool of processes. `cluster` adds dask."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.processes import cores, interrupts_held, kill_pool, new_pool, pool_size
from tournaments.playing import idle_bots

T = TypeVar("T")


class Workers:
    """This process alone. The subclasses hand the work on."""

    size = 1
    depth = 1  # batches to hand each at a time, so that none waits for the next
    batch_seconds = 0.1

    def count(self) -> int:
        """How many there are now."""
        return self.size

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*args))
        return future

    def result(self, future: Future[T]) -> T:
        return future.result()


class Remote(Workers):
    depth = 2

    def __init__(self, executor: Executor, size: int) -> None:
        self.executor = executor
        self.size = size

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        with _losses_explained(), interrupts_held():
            return self.executor.submit(function, *args)

    def result(self, future: Future[T]) -> T:
        with _losses_explained():
            return future.result()


@contextmanager
def _losses_explained() -> Iterator[None]:
    try:
        yield
    except Problem:
        raise
    except (BrokenExecutor, BrokenPipeError) as error:
        raise Problem("A worker process was killed, or crashed.") from error
    except Exception as error:  # a lost scheduler, a cancelled task: each has its own type
        raise Problem(f"The workers were lost, with {repr(error)[:300]}.") from error


@contextmanager
def start_workers(jobs: int, apart: bool = False) -> Iterator[Workers]:
    """Workers that are ready to play. `jobs` of 0 means one a core. Unless `apart`, 1 is this process."""
    jobs = pool_size(jobs or cores())
    if jobs == 1 and not apart:
        try:
            yield Workers()
        finally:
            idle_bots.dismiss()
        return
    try:
        pool = new_pool(jobs)
    except OSError as error:
        raise Problem(f"Cannot start worker processes: {cause(error)}. Try --jobs 1.") from error
    try:
        workers = Remote(pool, jobs)
        ready, deadline = _roll_call(workers), time.monotonic() + 1
        while len(ready) < jobs and time.monotonic() < deadline:
            ready |= _roll_call(workers)
        yield workers
    finally:
        kill_pool(pool)


def _roll_call(workers: Workers) -> set[int]:
    return set(map(workers.result, [workers.submit(_warm_up) for _ in range(workers.count())]))


def _warm_up() -> int:
    import tournaments.playing.batch  # noqa: F401

    time.sleep(0.01)
    return os.getpid()
