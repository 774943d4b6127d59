"""What a bot's threads and child processes have been doing, as Linux reports it in /proc.

Elsewhere nothing is known of them, so all the time that passes is charged.
"""

import os
import sys
from typing import NamedTuple

from ai.external import affinity

KNOWN = sys.platform == "linux"


class _Times(NamedTuple):
    """The seconds that a thread has spent on a core, and waiting for one."""

    ran: float = 0.0
    queued: float = 0.0


def _read(path: str) -> bytes:
    """Return a small file of /proc, or nothing if its process has gone."""
    try:
        file = os.open(path, os.O_RDONLY)
        try:
            return os.read(file, 1024)
        finally:
            os.close(file)
    except OSError:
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
        self._least += max(*ran, sum(ran) / affinity.core_count())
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

    def _threads(self) -> list[str]:
        """List the folders of the threads of the program, and of every process that it has started."""
        if not KNOWN:
            return []
        everyone = _numbered("/proc")
        for pid in sorted(everyone - self._seen, key=int):
            _, parent, _, session = _status(f"/proc/{pid}")
            if session == self._root or parent in self._family:
                self._family.add(pid)
        self._seen = everyone
        self._family &= everyone
        return [f"/proc/{pid}/task/{each}" for pid in self._family for each in _numbered(f"/proc/{pid}/task")]
