"""Programs whose whole process tree is ended, even if this process is killed first.

For that case this file is also run as a program, the warden. It is told of each tree through a pipe, and
ends those that are left when the pipe closes. It imports nothing of ours, so that it starts quickly.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

_MARK = "DRAGONWOOD_TREE"  # in the environment, where it finds even a process that has left its family
GRACE_SECONDS = 0.3  # to leave unforced, once its input has closed

_lock = threading.RLock()
_warden: "subprocess.Popen[bytes] | None" = None


def _apart() -> dict[str, Any]:
    """Ctrl-C is for us, and must not reach the program."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


class Tree:
    def __init__(self, command: list[str], environment: dict[str, str], **options: Any) -> None:
        self.mark = os.urandom(8).hex()
        _tell_warden(f"{self.mark} 0")
        try:
            self.root = subprocess.Popen(command, env=environment | {_MARK: self.mark}, **options, **_apart())
        except OSError:
            _tell_warden(self.mark)
            raise
        _tell_warden(f"{self.mark} {self.root.pid}")

    def end(self) -> None:
        _kill(self.mark, self.root.pid, self.root.poll() is None)
        self.root.kill()
        self.root.wait()
        _tell_warden(self.mark)


def _tell_warden(line: str) -> None:
    global _warden
    with _lock, suppress(OSError):
        if _warden is None or _warden.poll() is not None:
            nowhere = subprocess.DEVNULL
            command = [sys.executable, "-P", __file__]
            _warden = subprocess.Popen(command, 0, None, subprocess.PIPE, nowhere, nowhere, **_apart())
        assert _warden.stdin
        _warden.stdin.write(f"{line}\n".encode())


def _kill(mark: str, root: int, alive: bool) -> None:
    import psutil

    family = []
    with suppress(psutil.Error):
        if root and alive:
            family = [psutil.Process(root), *psutil.Process(root).children(recursive=True)]
    if root and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(root, signal.SIGKILL)
    for _ in range(20):  # one may start another while we look
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                if (process := psutil.Process(pid)).environ().get(_MARK) == mark:
                    family.append(process)
        if not family:
            return
        while family:
            with suppress(psutil.Error):
                family.pop().kill()
        time.sleep(0.002)


def wait_until_gone(pids: list[int], seconds: float) -> None:
    """For processes that are not our children, and so may linger as zombies."""
    import psutil

    deadline = time.monotonic() + seconds
    for pid in pids:
        with suppress(psutil.Error):
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)


def _ward() -> None:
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
        _kill(mark, pid, True)


if __name__ == "__main__":
    _ward()
