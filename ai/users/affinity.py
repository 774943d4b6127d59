"""Keeps a quick bot on the core of the process that asks it, on Linux.

The two take turns, so they lose nothing by sharing. Apart, waking an idle core twice a move can cost as
much as the move does.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_EVERYWHERE: set[int] = set()
if sys.platform == "linux":
    _EVERYWHERE = os.sched_getaffinity(0)
_pinned: set[int] = set()


def _allow(pid: int, cores: set[int]) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(pid, cores)


def release(pid: int) -> None:
    _allow(pid, _EVERYWHERE)


def let_roam(pid: int) -> None:
    """For a bot that has stopped to think: the threads and processes that it started inherited its pin."""
    if pid not in _pinned:
        return
    import psutil

    _pinned.discard(pid)
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            for thread in process.threads():
                release(thread.id)


@contextmanager
def together(pids: list[int]) -> Iterator[None]:
    """Keep this thread and these processes on the core that it is on now."""
    pinned = [0, *pids] if pids and len(_EVERYWHERE) > 1 else []
    try:
        with suppress(OSError):
            if pinned:
                core = int(Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()[36])
                for pid in pinned:
                    _allow(pid, {core})
                _pinned.update(pids)
        yield
    finally:
        _pinned.difference_update(pids)
        for pid in pinned:
            release(pid)
