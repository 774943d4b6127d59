"""Keeps a quick bot on the core of the process that asks it, on Linux.

The two take turns, so they lose nothing by sharing a core. On separate cores, waking an idle one twice a
move can cost as much as the move does.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ALL_CORES: set[int] = set()
if sys.platform == "linux":
    _ALL_CORES = os.sched_getaffinity(0)
_pinned: set[int] = set()


def core_count() -> int:
    """Count the cores that a bot may run on when it is not pinned."""
    return len(_ALL_CORES) or 1


def _set_cores(pid: int, cores: set[int]) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(pid, cores)


def _current_core() -> int:
    """Return the core that this thread is on, which is field 39 of its stat file."""
    from_field_3 = Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()
    return int(from_field_3[39 - 3])


def unpin(pid: int) -> None:
    """Let a process or a thread run on any core again."""
    _set_cores(pid, _ALL_CORES)


def unpin_tree(pid: int) -> None:
    """Unpin a bot that has begun to think for long, with the threads and processes that inherited its pin."""
    if pid not in _pinned:
        return
    import psutil

    _pinned.discard(pid)
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            for thread in process.threads():
                unpin(thread.id)


@contextmanager
def pinned_together(pids: list[int]) -> Iterator[None]:
    """Pin this thread and these processes to the core that the thread is on now."""
    pinned = [0, *pids] if pids and len(_ALL_CORES) > 1 else []  # pid 0 is this thread
    try:
        with suppress(OSError):
            if pinned:
                core = _current_core()
                for pid in pinned:
                    _set_cores(pid, {core})
                _pinned.update(pids)
        yield
    finally:
        _pinned.difference_update(pids)
        for pid in pinned:
            unpin(pid)
