"""Where batches run: in this process, or in a pool of processes. `cluster` adds dask."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from dragonwood_tui.engine import build
from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.processes.machine import cores, interrupts_held
from dragonwood_tui.support.processes.pool import Pool, pool_size
from tournaments.playing import idle_bots

T = TypeVar("T")


class Workers:
    """Runs tasks at once, in this process. The subclasses send them to other processes."""

    size = 1
    depth = 1  # how many tasks to queue for each worker; with more than one, it never waits for its next
    batch_seconds = 0.1  # how long a batch should take
    why_interpreted = build.WHY_INTERPRETED  # or "" if the workers run compiled

    def count(self) -> int:
        """Return how many workers there are now."""
        return self.size

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Have a worker call `function(*args)`."""
        future: Future[T] = Future()
        future.set_result(function(*args))
        return future

    def result(self, future: Future[T]) -> T:
        """Wait for a task's result. Raises `Problem` if its worker was lost."""
        return future.result()


class ExecutorWorkers(Workers):
    """Runs tasks on an executor that has `size` workers."""

    depth = 2

    def __init__(self, executor: Executor, size: int) -> None:
        self.executor = executor
        self.size = size

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        with _explaining_lost_workers(), interrupts_held():
            return self.executor.submit(function, *args)

    def result(self, future: Future[T]) -> T:
        with _explaining_lost_workers():
            return future.result()


@contextmanager
def _explaining_lost_workers() -> Iterator[None]:
    try:
        yield
    except Problem:
        raise
    except (BrokenExecutor, BrokenPipeError) as error:
        raise Problem("A worker process was killed, or crashed.") from error
    except Exception as error:  # a lost scheduler, a cancelled task: each has its own type
        raise Problem(f"The workers were lost, with {repr(error)[:300]}.") from error


@contextmanager
def start_workers(jobs: int, *, separate_process: bool = False) -> Iterator[Workers]:
    """Start `jobs` workers, or one a core for 0, and yield them once they are ready to play.

    A single worker is this process itself, unless `separate_process` is set.
    """
    jobs = pool_size(jobs or cores())
    if jobs == 1 and not separate_process:
        try:
            yield Workers()
        finally:
            idle_bots.dismiss()
        return
    try:
        pool = Pool(jobs)
    except OSError as error:
        raise Problem(f"Cannot start worker processes: {cause(error)}. Try --jobs 1.") from error
    try:
        workers = ExecutorWorkers(pool, jobs)
        _wait_until_ready(workers)
        if not build.COMPILED:  # a compile may have finished since this process started
            workers.why_interpreted = workers.result(workers.submit(_why_interpreted))
        yield workers
    finally:
        pool.stop()


def _wait_until_ready(workers: Workers) -> None:
    """Wait until every worker has imported the game, or for a second after the first ones have."""
    ready, deadline = _ping(workers), time.monotonic() + 1
    while len(ready) < workers.count() and time.monotonic() < deadline:
        ready |= _ping(workers)


def _ping(workers: Workers) -> set[int]:
    """Submit as many short tasks as there are workers, and return the pids of those that answered."""
    return set(map(workers.result, [workers.submit(_warm_up) for _ in range(workers.count())]))


def _why_interpreted() -> str:
    return build.WHY_INTERPRETED


def _warm_up() -> int:
    import tournaments.playing.batch  # noqa: F401

    time.sleep(0.01)  # so that another worker takes the next task
    return os.getpid()
