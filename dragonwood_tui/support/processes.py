"""Worker processes that ignore Ctrl-C and never outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stderr, suppress

from dragonwood_tui.support.trees import wait_until_gone

_MAX_ON_WINDOWS = 61  # ProcessPoolExecutor's limit there


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def one_blas_thread() -> None:
    """NumPy's threads would only fight our processes for the cores. Call this before it is imported."""
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


def _prepare(yielding: bool) -> None:
    if yielding and sys.platform != "win32":
        os.nice(19)
    one_blas_thread()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def pool_size(workers: int) -> int:
    return min(workers, _MAX_ON_WINDOWS) if sys.platform == "win32" else workers


def new_pool(workers: int, yielding: bool = False) -> ProcessPoolExecutor:
    """`yielding` workers take only the processor time that others leave."""
    with redirect_stderr(sys.__stderr__):  # it hands stderr to a helper, and a full screen's is no real file
        return ProcessPoolExecutor(
            pool_size(workers), multiprocessing.get_context("spawn"), _prepare, (yielding,)
        )


def kill_pool(pool: ProcessPoolExecutor) -> None:
    """Stop now, where `shutdown` alone would wait for the work in hand. Wardens end users' bots."""
    import psutil

    workers, begun = list((pool._processes or {}).values()), []
    with interrupts_held():
        for worker in workers:
            with suppress(psutil.Error):
                begun += [child.pid for child in psutil.Process(worker.pid).children()]
            worker.kill()
        # A worker that dies halfway through a result would leave the pool's thread reading for ever.
        with suppress(AttributeError):
            pool._result_queue._writer.close()  # type: ignore[attr-defined]
        pool.shutdown(cancel_futures=True)
        wait_until_gone(begun, 2.0)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Put off Ctrl-C. Processes started meanwhile inherit this, so none dies before it can ignore it."""
    heard: list[object] = []
    ours = threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT))
    # A mask is not enough: any other thread may take the signal, and Python then raises in the main one.
    handler = signal.signal(signal.SIGINT, lambda *_: heard.append(True)) if ours else None
    if sys.platform != "win32":
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if callable(handler):
            signal.signal(signal.SIGINT, handler)
            if heard:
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
