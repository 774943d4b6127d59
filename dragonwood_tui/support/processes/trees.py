"""Starting a program so that its whole process tree can be ended, even if this process is killed first.

For that case this file is also run as a program, the watchdog. It is told of each tree through a pipe, and
kills those that are left when the pipe closes. It imports nothing of ours, so that it starts quickly.

Cleaning up must never cost results, and psutil raises more than its own errors: SystemError on macOS, for
one. So whatever it raises is passed over here.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import psutil

GRACE_SECONDS = 0.3  # for a program to exit by itself, once its input has closed
# Options for `Popen` that keep the terminal's Ctrl-C from reaching a program. Each system obeys one of them.
_OWN_GROUP: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}

_lock = threading.RLock()
_watchdog: "subprocess.Popen[bytes] | None" = None


def new_mark() -> str:
    """Make a name for an environment variable, by which even a detached descendant can be found."""
    return f"DRAGONWOOD_{os.urandom(8).hex().upper()}"


class ProcessTree:
    """A running program, `root`, and every process that it starts. `options` go to `Popen`."""

    def __init__(self, command: list[str], environment: dict[str, str], **options: Any) -> None:
        self.mark = new_mark()
        _tell_watchdog(f"{self.mark} 0")  # in case we are killed before we know the pid
        try:
            self.root = subprocess.Popen(command, env=environment | {self.mark: "1"}, **options, **_OWN_GROUP)
        except OSError:
            _tell_watchdog(self.mark)
            raise
        _tell_watchdog(f"{self.mark} {self.root.pid}")

    def kill(self) -> None:
        """Kill every process of the tree, and wait for its root."""
        _kill_tree(self.mark, self.root.pid, root_alive=self.root.poll() is None)
        self.root.kill()
        self.root.wait()
        _tell_watchdog(self.mark)


def _tell_watchdog(line: str) -> None:
    """Send "MARK PID" to have a tree watched, or "MARK" to have it forgotten."""
    global _watchdog
    with _lock, suppress(OSError):
        if _watchdog is None or _watchdog.poll() is not None:
            _watchdog = subprocess.Popen(
                [sys.executable, "-P", __file__],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **_OWN_GROUP,
            )
        assert _watchdog.stdin
        _watchdog.stdin.write(f"{line}\n".encode())


def _kill_tree(mark: str, root: int, *, root_alive: bool) -> None:
    """Kill the root's descendants, its process group, and whatever else carries its mark."""
    import psutil

    family = []
    with suppress(Exception):
        if root and root_alive:
            family = [psutil.Process(root), *psutil.Process(root).children(recursive=True)]
    if root and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(root, signal.SIGKILL)
    kill_each(family)
    kill_marked(mark)


def find_marked(mark: str) -> "list[psutil.Process]":
    """Find the processes that started with this mark in their environment."""
    import psutil

    found = []
    with suppress(Exception):
        for pid in psutil.pids():
            with suppress(Exception):
                if mark in (process := psutil.Process(pid)).environ():
                    found.append(process)
    return found


def kill_marked(mark: str) -> None:
    """Kill the processes that started with this mark in their environment."""
    for _ in range(20):  # one may start another while we look
        marked = find_marked(mark)
        if not marked:
            return
        kill_each(marked)
        time.sleep(0.002)


def kill_each(processes: "list[psutil.Process]") -> None:
    """Kill those of these processes that are still there, the last first."""
    for process in reversed(processes):
        with suppress(Exception):
            process.kill()


def wait_until_gone(pids: list[int], seconds: float) -> None:
    """Wait up to `seconds` for these processes to exit. They need not be our children, so a zombie counts."""
    import psutil

    deadline = time.monotonic() + seconds
    for pid in pids:
        with suppress(Exception):
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)


def _run_watchdog() -> None:
    roots = {}
    for line in sys.stdin:
        mark, *root = line.split()
        if root:
            roots[mark] = int(root[0])
        else:
            roots.pop(mark, None)
    if roots:
        wait_until_gone([pid for pid in roots.values() if pid], GRACE_SECONDS)
    for mark, pid in roots.items():
        _kill_tree(mark, pid, root_alive=True)


if __name__ == "__main__":
    _run_watchdog()
