"""Slow work, done away from the event loop so that no screen stalls."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from dragonwood_tui.support import version

if TYPE_CHECKING:
    from dragonwood_tui.support.processes.pool import Pool

T = TypeVar("T")

UPDATE_SECONDS = 0.2  # the shortest time between two updates of a job's progress


class Offload(Protocol):
    """Runs a function, with plain data, away from the event loop: `in_thread`, or a `Background`'s `run`."""

    def __call__(self, function: Callable[..., T], /, *args: Any) -> Awaitable[T]: ...


async def in_thread(function: Callable[..., T], *args: Any) -> T:
    """Run a function in a thread. Unlike with `asyncio.to_thread`, quitting does not wait for it."""
    return await asyncio.wrap_future(_start_thread(function, *args))


def _start_thread(function: Callable[..., T], *args: Any) -> Future[T]:
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function(*args))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Background:
    """Worker processes of low priority, which start with the first task.

    With `idle`, they give way even to other low-priority work, such as a server's bots, on systems that can.
    """

    def __init__(self, workers: int = 1, *, idle: bool = False) -> None:
        self.workers = workers
        self.idle = idle
        self._pool: Pool | None = None
        self._closed = False
        self._lock = threading.Lock()

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        """Run a function, with plain data, in a worker. Raises `RuntimeError` or `OSError` if none can."""
        with suppress(BrokenExecutor):  # a worker was killed, so try once more with new ones
            return await self._run(function, args)
        return await self._run(function, args)

    async def _run(self, function: Callable[..., T], args: tuple[Any, ...]) -> T:
        pool = self._pool or await in_thread(self._start)
        try:
            return await asyncio.wrap_future(pool.submit(function, *args))
        except BrokenExecutor:
            if self._pool is pool:  # another task may have replaced it already
                self._pool = None
            raise

    def _start(self) -> "Pool":
        """Start the workers, unless another task just has. That takes too long for the event loop."""
        from dragonwood_tui.support.processes.pool import Pool  # slow to import

        with self._lock:
            if self._closed:
                raise RuntimeError("The workers have been stopped.")
            if not self._pool:
                pool = Pool(self.workers, "idle" if self.idle else "low")
                pool.submit(int)  # they start with their first task
                self._pool = pool
            return self._pool

    def close(self) -> None:
        """End the workers at once, and start no more."""
        with self._lock:
            self._closed = True
            if self._pool:
                self._pool.shutdown(wait=False)


class Job:
    """Long work in a thread, which says how far it has come and can be asked to stop.

    The work watches `stopping`, or has `on_stop` tell it. `status` is "" until there is something to say.
    """

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.on_stop: Callable[[], object] = lambda: None
        self.status = ""

    def stop(self) -> None:
        """Ask the work to return soon."""
        self.stopping.set()
        self.on_stop()

    @contextmanager
    def counting(self, what: str, total: int) -> Iterator[Callable[[int], None]]:
        """Yield a function for the work to call with each number of things that it has just done."""
        done = 0

        def advance(more: int) -> None:
            nonlocal done
            done += more
            self.status = f"{what}: {done:,} of {total:,}."

        yield advance

    async def run(self, work: Callable[[], object], update: Callable[[], Awaitable[object]]) -> None:
        """Do the `work`, and `update` now and then. Raises whatever the work raises.

        It first waits for any compile of the engine, so that the work's processes run compiled. If this is
        cancelled, it stops the work and still waits for it, so that its files are whole and its workers gone.
        """
        while version.is_compiling() and not self.stopping.is_set():
            self.status = version.WAITING
            await update()
            await asyncio.sleep(UPDATE_SECONDS)
        self.status = ""
        if self.stopping.is_set():
            return
        working = _start_thread(work)
        try:
            while not working.done():
                began = time.monotonic()
                await update()
                # An update can be slow, so spend at most a fifth of the time on them.
                await in_thread(wait, [working], max(UPDATE_SECONDS, 4 * (time.monotonic() - began)))
        finally:
            if not working.done():
                self.stop()
                wait([working])
        working.result()
