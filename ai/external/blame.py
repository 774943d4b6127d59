"""Tells what is the machine's fault from what is a bot's: time spent waiting for a core, and shortages.

Most of it is known only on Linux, from /proc. Elsewhere all the time that passes is charged.
"""

import errno
import os
import re
import sys
from contextlib import suppress
from typing import NamedTuple

from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.processes.machine import ALL_CORES

SEES_ACTIVITY = sys.platform == "linux"

_SHORTAGES = {
    errno.EMFILE: ("open files", "Raise the limit with ulimit -n"),
    errno.ENFILE: ("open files", "Raise the limit with ulimit -n"),
    errno.EAGAIN: ("processes", "Use fewer jobs, or raise ulimit -u or the container's limit"),
    errno.ENOMEM: ("memory", "Use fewer jobs, or see whether that bot takes too much"),
}
_KILLED = (-9, 128 + 9)  # the status of a process that got SIGKILL, and of a shell whose command did
_SPARE_THREADS = 64  # more than a runtime such as Java's starts with
_SPARE_MEMORY = 256 * MEGABYTE
_CGROUPS = ("/sys/fs/cgroup", "/sys/fs/cgroup/pids")  # where a container's limit is, in versions 2 and 1


# Waiting for a core


class _Times(NamedTuple):
    """The seconds that a thread has spent on a core, and waiting for one."""

    ran: float = 0.0
    queued: float = 0.0


def _read(path: str) -> bytes:
    """Return a small file of /proc or /sys, or nothing if it is not there."""
    with suppress(OSError), open(path, "rb", 0) as file:  # noqa: PTH123 (several times faster)
        return file.read(1 << 14)
    return b""


def _numbered(folder: str) -> set[str]:
    """List the processes or threads in a folder of /proc."""
    try:
        return set(filter(str.isdigit, os.listdir(folder)))  # noqa: PTH208 (several times faster)
    except OSError:
        return set()


def _status(folder: str) -> list[str]:
    """Return the state, parent, process group and session of a process or a thread."""
    return _read(f"{folder}/stat").rpartition(b")")[2].decode().split()[:4] or [""] * 4


class Activity:
    """Works out how long a move of the program `pid` would have taken with the machine to itself."""

    def __init__(self, pid: int) -> None:
        self._root = str(pid)
        self._family = {self._root}
        self._seen: set[str] = set()  # every process at the last look
        self._times: dict[str, _Times] = {}  # by the thread's folder, at the last look
        self._least = 0.0  # the charge that its work on this move has earned, whatever it waited
        self._refunded_early = 0.0

    def begin(self, spent: float) -> None:
        """Take the first look of a move, for which `spent` seconds have been charged so far."""
        self._times, self._least, self._refunded_early = self._read_times(), spent, 0.0

    def corrected(self, spent: float, since_look: float) -> float:
        """Return the move's charge without the time spent waiting for a core since the last look.

        The waits of several threads overlap, so the charge never falls below what their work needed: the
        time of the busiest thread, or of all of them spread over every core.
        """
        before, self._times = self._times, self._read_times()
        ran, queued = [0.0], 0.0
        for thread, now in self._times.items():
            earlier = before.get(thread, _Times())
            ran.append(now.ran - earlier.ran)
            queued += now.queued - earlier.queued
        self._least += max(*ran, sum(ran) / (len(ALL_CORES) or 1))
        already = min(queued, self._refunded_early)
        self._refunded_early -= already
        refund = queued - already
        if not any(ran) and self.wants_a_core():  # Linux reports a wait only once it is over
            self._refunded_early += since_look
            refund += since_look
        return max(self._least, spent - refund)

    def wants_a_core(self) -> bool:
        """Whether any of its threads is running, or ready to run."""
        return any(_status(thread)[0] == "R" for thread in self._threads())

    def _read_times(self) -> dict[str, _Times]:
        figures = {thread: _read(f"{thread}/schedstat").split() for thread in self._threads()}
        return {
            thread: _Times(int(own[0]) / 1e9, int(own[1]) / 1e9) for thread, own in figures.items() if own
        }

    def thread_ids(self) -> list[int]:
        """List the threads of the program, and of every process that it has started."""
        return [int(thread.rpartition("/")[2]) for thread in self._threads()]

    def _threads(self) -> list[str]:
        """List the folders of those threads in /proc."""
        if not SEES_ACTIVITY:
            return []
        everyone = _numbered("/proc")
        for pid in sorted(everyone - self._seen, key=int):
            _, parent, _, session = _status(f"/proc/{pid}")
            if session == self._root or parent in self._family:
                self._family.add(pid)
        self._seen = everyone
        self._family &= everyone
        return [f"/proc/{pid}/task/{each}" for pid in self._family for each in _numbered(f"/proc/{pid}/task")]


# Shortages


class Shortage(Problem):
    """The machine could not give a bot what it needed. That is never a forfeit."""


def check_errno(bot: str, number: int | None) -> None:
    """Raise `Shortage` if this number of an `OSError` stands for one."""
    if number in _SHORTAGES:
        resource, advice = _SHORTAGES[number]
        raise Shortage(f"The machine ran out of {resource} while running {bot}. {advice}.")


def check_exit(bot: str, status: int, kills_at_start: int) -> None:
    """Raise `Shortage` if a bot was killed to free memory, or failed with few processes to spare."""
    if status in _KILLED and memory_kills() > kills_at_start:
        check_errno(bot, errno.ENOMEM)
    check_refusal(bot, errno.EAGAIN)


def check_refusal(bot: str, number: int | None) -> None:
    """Raise `Shortage` if a bot met this error, and the machine really is short of what it refused.

    So a bot that asks for a terabyte is still at fault.
    """
    if (
        number == errno.ENFILE
        or (number == errno.ENOMEM and _spare_memory() < _SPARE_MEMORY)
        or (number == errno.EAGAIN and _spare_threads() < _SPARE_THREADS)
    ):
        check_errno(bot, number)


def memory_kills() -> int:
    """Count the processes that Linux has killed for lack of memory. Elsewhere it is 0."""
    found = re.search(rb"^oom_kill (\d+)", _read("/proc/vmstat"), re.MULTILINE)
    return int(found[1]) if found else 0


def _spare_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().available)


def _spare_threads() -> int:
    """Count the threads or processes that a container's limit and `ulimit -u` still allow."""
    spare = [_SPARE_THREADS]
    for folder in _CGROUPS:
        most, now = _read(f"{folder}/pids.max").strip(), _read(f"{folder}/pids.current").strip()
        if most.isdigit() and now.isdigit():
            spare.append(int(most) - int(now))
    if sys.platform != "win32":
        import resource

        import psutil

        limit, _ = resource.getrlimit(resource.RLIMIT_NPROC)
        if limit != resource.RLIM_INFINITY:
            everyone = [process.info for process in psutil.process_iter(["uids", "num_threads"])]
            own = [each for each in everyone if each["uids"] and each["uids"].real == os.getuid()]
            threads = sum(each["num_threads"] or 1 for each in own)
            spare.append(limit - (threads if sys.platform == "linux" else len(own)))
    return min(spare)
