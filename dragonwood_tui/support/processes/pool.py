"""A pool of worker processes that ignore Ctrl-C and never outlive their parent.

It is built on loky, whose workers do not import `__main__`, so it runs from a notebook or any script.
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
from typing import Any, ParamSpec, TypeVar

from dragonwood_tui.support.processes.machine import interrupts_held, one_blas_thread
from dragonwood_tui.support.processes.trees import find_marked, kill_each, kill_marked, wait_until_gone

P = ParamSpec("P")
T = TypeVar("T")

_MAX_ON_WINDOWS = 61  # the most that one thread can wait on there
_EXIT_SECONDS = 2.0  # for users' bots to leave, once their workers have
_POOL_MARK = "DRAGONWOOD_POOL"  # in the environment of the workers, and of every process that they start
_SAFE_PATH = "PYTHONSAFEPATH"  # stops a new Python from importing a select.py in the working folder


class Pool(Executor):
    """An executor whose workers start with the first task.

    Workers of `low_priority` take only the processor time that other processes leave.
    """

    def __init__(self, workers: int, *, low_priority: bool = False) -> None:
        import loky  # slow to import, and a run in one process never needs it
        import loky.backend.resource_tracker

        self.size = min(workers, _MAX_ON_WINDOWS) if sys.platform == "win32" else workers
        self._mark = os.urandom(8).hex()
        self._unfinished: set[Future[Any]] = set()
        self._workers: list[Any] = []  # as psutil sees them, once they have started
        self._lifeline = multiprocessing.Pipe(duplex=False)  # only this process holds its writing end
        environment = {
            _POOL_MARK: self._mark,
            _SAFE_PATH: "1",
            "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # or loky replaces a worker that grows, and prints a warning
        }
        # Starting the resource trackers hands them stderr, and a full screen's stderr is no real file.
        with redirect_stderr(sys.__stderr__), _variable(_SAFE_PATH, "1") as original_safe_path:
            # A tracker removes any semaphores that we leave. It would warn of each, after the program's end.
            with _variable("PYTHONWARNINGS", "ignore"):
                if sys.platform != "win32":
                    resource_tracker.ensure_running()
                loky.backend.resource_tracker.ensure_running()  # on Windows, loky would leave it until later
            self._executor = loky.ProcessPoolExecutor(
                self.size,
                initializer=_set_up_worker,
                initargs=(self._lifeline[0], 19 if low_priority else 0, original_safe_path, _users_folders()),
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
        import psutil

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

    @contextmanager
    def _ending(self) -> Iterator[None]:
        """Hold Ctrl-C while the pool ends, and kill any worker that holds that up, such as a frozen one."""
        last_resort = threading.Timer(_EXIT_SECONDS, kill_each, [self._workers])
        with interrupts_held():
            with suppress(RuntimeError):  # the machine has no thread to spare
                last_resort.start()
            try:
                yield
            finally:
                last_resort.cancel()

    def shutdown(self, *_: object, **__: object) -> None:
        """Finish every task, and give the processes that the workers started a moment to leave."""
        self._executor.shutdown()
        wait_until_gone([process.pid for process in find_marked(_POOL_MARK, self._mark)], _EXIT_SECONDS)

    def stop(self) -> None:
        """End the workers and every process that they started, without waiting for unfinished tasks."""
        with self._ending():
            if self._is_busy():
                self._executor.shutdown(kill_workers=True)
            else:
                self.shutdown()
            kill_marked(_POOL_MARK, self._mark)  # loky misses a process whose own parent has exited

    def kill(self) -> None:
        """End the workers without letting them tidy up, which is slow at low priority on a busy machine."""
        with self._ending():
            self._executor.shutdown(kill_workers=True)


@contextmanager
def _variable(name: str, value: str) -> Iterator[str]:
    """Set an environment variable for the processes started meanwhile. Yields its original value."""
    original = os.environ.get(name, "")
    os.environ[name] = value
    try:
        yield original
    finally:
        _restore(name, original)


def _restore(name: str, original: str) -> None:
    if original:
        os.environ[name] = original
    else:
        os.environ.pop(name, None)


def _set_up_worker(lifeline: Any, niceness: int, original_safe_path: str, users_folders: set[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
    if sys.platform != "win32":
        os.nice(niceness)
    elif niceness:
        import psutil

        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
    one_blas_thread()
    _restore(_SAFE_PATH, original_safe_path)  # a user's Python program needs its own folder on its path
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
