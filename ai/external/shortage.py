"""Tells a shortage of the machine's from a fault of the bot that ran into it."""

import errno
import mmap
import re
import threading
from contextlib import suppress
from pathlib import Path

from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.reading import MEGABYTE

_BY_ERRNO = {
    errno.EMFILE: "open files",
    errno.ENFILE: "open files",
    errno.EAGAIN: "processes",
    errno.ENOMEM: "memory",
}
_ADVICE = {
    "open files": "Raise the limit with ulimit -n",
    "processes": "Use fewer --jobs, or raise ulimit -u or the container's limit",
    "memory": "Use fewer --jobs, or see whether that bot takes too much",
}
# How shells and the usual runtimes say that they were refused.
_NO_PROCESS = re.compile(
    r"fork|thread_create|(new|native|spawn|OS|GC) thread|temporarily unavailable", re.IGNORECASE
)
_NO_MEMORY = re.compile(r"MemoryError|bad_alloc|(allocate|insufficient|out of) memory", re.IGNORECASE)
_KILLED = (-9, 128 + 9)  # the status of a process that got SIGKILL, and of a shell whose command did
_SPARE_THREADS = 64  # more than a runtime such as Java's starts with
_SPARE_MEMORY = 256 * MEGABYTE


class Shortage(Problem):
    """The machine could not give a bot what it needed. That is never a forfeit."""


def _shortage(resource: str, bot: str) -> Shortage:
    return Shortage(f"The machine ran out of {resource} while running {bot}. {_ADVICE[resource]}.")


def check_launch(bot: str, error: OSError) -> None:
    """Raise `Shortage` if that is why a bot's process could not be started."""
    if error.errno in _BY_ERRNO:
        raise _shortage(_BY_ERRNO[error.errno], bot) from error


def check_fault(bot: str, last_words: str) -> None:
    """Raise `Shortage` if a failed bot complained of one, and the machine really is short.

    So a bot that asks for a terabyte, or leaks its own files, is still at fault.
    """
    if "too many open files in system" in last_words.lower():
        raise _shortage("open files", bot)
    if _NO_MEMORY.search(last_words) and not _has_spare_memory():
        raise _shortage("memory", bot)
    if _NO_PROCESS.search(last_words) and not _has_spare_threads():
        raise _shortage("processes", bot)


def check_exit(bot: str, status: int | None, kills_at_start: int) -> None:
    """Raise `Shortage` if Linux killed a bot to free memory, the machine's or a container's."""
    if status in _KILLED and memory_kills() > kills_at_start:
        raise _shortage("memory", bot)


def memory_kills() -> int:
    """Count the processes that Linux has killed for lack of memory. Elsewhere it is 0."""
    with suppress(OSError):
        if found := re.search(rb"^oom_kill (\d+)", Path("/proc/vmstat").read_bytes(), re.MULTILINE):
            return int(found[1])
    return 0


def _has_spare_memory() -> bool:
    import psutil

    try:
        mmap.mmap(-1, _SPARE_MEMORY).close()
    except OSError:
        return False
    return psutil.virtual_memory().available >= _SPARE_MEMORY


def _has_spare_threads() -> bool:
    """Try starting threads, which count against the same limits as processes do."""
    done, started = threading.Event(), []
    with suppress(RuntimeError):
        for _ in range(_SPARE_THREADS):
            thread = threading.Thread(target=done.wait, daemon=True)
            thread.start()
            started.append(thread)
    done.set()
    for thread in started:
        thread.join()
    return len(started) == _SPARE_THREADS
