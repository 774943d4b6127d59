"""This process's share of the machine, and how it takes Ctrl-C."""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ALL_CORES: set[int] = set()  # known only on Linux
if sys.platform == "linux":
    ALL_CORES = os.sched_getaffinity(0)


def cores() -> int:
    """Count the cores that this process may use, given its affinity and any container's quota."""
    import loky  # slow to import

    return int(loky.cpu_count())


def share_core(thread: int) -> None:
    """Keep the calling thread and another, given by its id, to the core that the caller is on."""
    if sys.platform == "linux":
        with suppress(OSError):
            from_field_3 = Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()
            for each in (0, thread):
                os.sched_setaffinity(each, {int(from_field_3[39 - 3])})


def use_any_core(threads: Iterable[int] = (0,)) -> None:
    """Undo `share_core` for these threads, by default the calling one."""
    if sys.platform == "linux":
        for thread in threads:
            with suppress(OSError):
                os.sched_setaffinity(thread, ALL_CORES)


def allow_open_files(wanted: int) -> int:
    """Raise the soft limit on open files towards `wanted`, and return how many may be used."""
    if sys.platform == "win32":  # sockets are not counted there, and files run to thousands
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    with suppress(ValueError, OSError):
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def one_blas_thread() -> None:
    """Limit NumPy to one thread, since our processes already fill the cores. Call it before the import."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Delay Ctrl-C until the block ends.

    Processes started in the block inherit the delay, so none dies before it can choose to ignore Ctrl-C.
    """
    received: list[object] = []
    can_handle = threading.current_thread() is threading.main_thread() and callable(
        signal.getsignal(signal.SIGINT)
    )
    # A mask is not enough: any other thread may take the signal, and Python then raises in the main one.
    handler = signal.signal(signal.SIGINT, lambda *_: received.append(True)) if can_handle else None
    if sys.platform != "win32":
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if callable(handler):
            signal.signal(signal.SIGINT, handler)
            if received:
                handler(signal.SIGINT, None)


@contextmanager
def one_interrupt() -> Iterator[None]:
    """After a first Ctrl-C, ignore any more until the program ends, so that it can save its work."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

    before = signal.getsignal(signal.SIGINT)
    if callable(before):
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is interrupt:
            signal.signal(signal.SIGINT, before)
