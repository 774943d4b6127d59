"""A pool of worker processes that ignore Ctrl-C and never outlive their parent.

It is built on loky, whose workers do not import `__main__`, so it runs from a notebook or any script.
That is slow to import, so import this module only once a pool is needed.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, redirect_stderr, suppress
from multiprocessing import connection, resource_tracker
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar

import loky
import loky.backend.resource_tracker
import psutil

from dragonwood_tui.support.processes.machine import interrupts_held, one_blas_thread
from dragonwood_tui.support.processes.trees import (
    find_marked,
    kill_each,
    kill_marked,
    new_mark,
    wait_until_gone,
)

P = ParamSpec("P")
T = TypeVar("T")

# Low priority takes only the processor time that other processes leave. Idle gives way even to low, on Linux.
Priority = Literal["normal", "low", "idle"]

_MAX_ON_WINDOWS = 61  # the most that one thread can wait on there
_EXIT_SECONDS = 2.0  # for users' bots to leave, once their workers have
_SAFE_PATH = "PYTHONSAFEPATH"  # stops a new Python from importing a select.py in the working folder


class Pool(Executor):
    """An executor whose workers start with the first task."""

    def __init__(self, workers: int, priority: Priority = "normal") -> None:
        self.size = min(workers, _MAX_ON_WINDOWS) if sys.platform == "win32" else workers
        self._mark = new_mark()
        self._unfinished: set[Future[Any]] = set()
        self._workers: list[psutil.Process] = []  # once they have started
        self._lifeline = multiprocessing.Pipe(duplex=False)  # only this process holds its writing end
        environment = {
            self._mark: "1",
            _SAFE_PATH: "1",
            "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # or loky replaces a worker that grows, and prints a warning
        }
        # Start the trackers that remove any semaphores we leave. They are handed stderr, though a full
        # screen's is no real file. They would warn of each semaphore, after the program's end.
        with redirect_stderr(sys.__stderr__), _variables({_SAFE_PATH: "1", "PYTHONWARNINGS": "ignore"}):
            if sys.platform != "win32":
                resource_tracker.ensure_running()
            loky.backend.resource_tracker.ensure_running()  # on Windows, loky would leave it until later
        self._executor = loky.ProcessPoolExecutor(
            self.size,
            initializer=_set_up_worker,
            initargs=(self._lifeline[0], priority, os.environ.get(_SAFE_PATH), _users_folders()),
            env=environment,
        )

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Run `function(*args, **kwargs)` in a worker."""
        with interrupts_held():
            try:
                future: Future[T] = self._executor.submit(function, *args, **kwargs)
            except PermissionError as error:
                if sys.platform == "win32":  # which refuses to give handles to a worker that has just died
                    raise BrokenExecutor from error
                raise
            self._unfinished.add(future)
            future.add_done_callback(self._unfinished.discard)
            if not self._workers:
                self._watch_workers()
        return future

    def _watch_workers(self) -> None:
        """Make sure that the pool breaks, and does not hang, if a worker dies half way through a result.

        loky reads on until the pipe for results has no writer left. So this process gives up its own
        writing end, and the other workers are killed. loky offers no public way to either.
        """
        started = list(self._executor._processes.values())
        for process in started:
            with suppress(Exception):
                self._workers.append(psutil.Process(process.pid))
        self._executor._result_queue._writer.close()

        def watch() -> None:
            connection.wait([process.sentinel for process in started])
            if self._is_busy():
                kill_each(self._workers)

        threading.Thread(target=watch, daemon=True).start()

    def _is_busy(self) -> bool:
        return any(not future.done() for future in self._unfinished.copy())

    def shutdown(self, wait: bool = True, **_: object) -> None:  # noqa: FBT001, FBT002
        """End the workers and every process that they started. Unfinished tasks are dropped.

        With `wait`, idle workers and their bots may first tidy up, which is slow at low priority.
        """
        last_resort = threading.Timer(_EXIT_SECONDS, kill_each, [self._workers])  # one may be frozen
        with interrupts_held():
            with suppress(RuntimeError):  # the machine has no thread to spare
                last_resort.start()
            tidily = wait and not self._is_busy()
            self._executor.shutdown(kill_workers=not tidily)
            last_resort.cancel()
            if tidily:
                wait_until_gone([each.pid for each in find_marked(self._mark)], _EXIT_SECONDS)
            kill_marked(self._mark)  # loky misses a process whose own parent has exited


@contextmanager
def _variables(values: dict[str, str]) -> Iterator[None]:
    """Set environment variables for the processes started meanwhile."""
    originals = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(originals)


def _set_up_worker(
    lifeline: Any, priority: Priority, safe_path: str | None, users_folders: set[Path]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
    if priority != "normal":
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # only Windows has classes
    if priority == "idle" and sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    one_blas_thread()
    if not safe_path:  # a user's Python program needs its own folder on its path
        del os.environ[_SAFE_PATH]
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() not in users_folders]


def _exit_with_parent(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()  # nothing is ever sent, so this ends when the parent does
    os._exit(1)


def _users_folders() -> set[Path]:
    """Return the working folder and the script's, where a user's ai.py would hide our package from a worker.

    Under `python -m`, as in Jupyter, there is no script: the program is part of Python or of a library.
    """
    main = sys.modules["__main__"]
    script = None if getattr(main, "__spec__", None) else getattr(main, "__file__", None)
    folders = {Path.cwd().resolve(), *([Path(script).resolve().parent] if script else [])}
    return folders - {Path(__file__).resolve().parents[3]}
