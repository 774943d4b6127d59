"""Where batches run: in this process, or in a pool of processes. `cluster` adds dask."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from ai.external.bots import Console
from dragonwood_tui.engine import build
from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.processes.machine import cores, interrupts_held
from tournaments.playing import seating

T = TypeVar("T")

POOL_SECONDS = 0.75  # a generous guess at what starting and ending a pool costs


class Workers:
    """This machine's workers, which must be closed. One job is this process, and more are a pool.

    With 0 jobs this process plays, until so much is left that a pool would finish sooner. That has a worker
    for each core, if memory allows. In the `background`, no bot runs in this process and none may print.
    """

    batch_seconds = 0.1  # how long a batch should take

    def __init__(self, jobs: int = 1, *, background: bool = False) -> None:
        self.executor: Executor | None = None  # without one, a task runs at once in this process
        self.size = 1
        self.depth = 1  # tasks to queue for each worker, so that it never waits for one
        self.why_interpreted = build.WHY_INTERPRETED  # or "" if the workers run compiled
        self.console: Console = "quiet" if background else "debug" if jobs == 1 else "print"
        self._may_grow = not (jobs or background)
        if background or jobs > 1:
            try:
                self._start_pool(jobs or cores())
            except BaseException:
                self.close()
                raise

    def count(self) -> int:
        """Return how many workers there are now."""
        return self.size

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Have a worker call `function(*args)`."""
        if self.executor:
            with _explaining_lost_workers(), interrupts_held():
                return self.executor.submit(function, *args)
        future: Future[T] = Future()
        future.set_result(function(*args))
        return future

    def result(self, future: Future[T]) -> T:
        """Wait for a task's result. Raises `Problem` if its worker was lost."""
        with _explaining_lost_workers():
            return future.result()

    def expect(self, seconds: float, loading: float, users_bots: int) -> None:
        """Hear that one worker would need `seconds` more, and a new one `loading` to start the bots.

        The pool starts if even two workers would make up for what that costs.
        """
        if self._may_grow and seconds / 2 > POOL_SECONDS + loading:
            self._may_grow = False
            if (jobs := seating.workers_that_fit(users_bots, cores())) > 1:
                self._start_pool(jobs)
                seating.dismiss()

    def _start_pool(self, jobs: int) -> None:
        from dragonwood_tui.support.processes.pool import Pool  # slow to import

        try:
            self.executor = pool = Pool(jobs)
        except OSError as error:
            raise Problem(f"Cannot start worker processes: {cause(error)}. Try fewer jobs.") from error
        self.size, self.depth = pool.size, 2
        if not build.COMPILED:  # a compile may have finished since this process started
            self.why_interpreted = self.result(self.submit(_why_interpreted))

    def close(self) -> None:
        """End the workers, and every user's bot that they started."""
        if self.executor:
            self.executor.shutdown()
        else:
            seating.dismiss()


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


def _why_interpreted() -> str:
    return build.WHY_INTERPRETED
