# Compiled by mypyc.
"""A program's three pipes, which are read with a timeout and written without blocking."""

import importlib
import os
import select
import sys
import threading
from array import array
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Final

_CHUNK: Final = 1 << 16
_POSIX: Any = select  # whose `poll` the type checker does not know on Windows
_OS: Any = os  # nor its `set_blocking`
_IOCTL: Final[Any] = None if sys.platform == "win32" else importlib.import_module("fcntl").ioctl
_FIONREAD: Final[Any] = None if sys.platform == "win32" else importlib.import_module("termios").FIONREAD


def _open_pipes(count: int) -> list[int]:
    """Return the ends of this many new pipes. If files run out, none is left open."""
    ends: list[int] = []
    try:
        for _ in range(count):
            ends.extend(os.pipe())
    except OSError:
        for end in ends:
            os.close(end)
        raise
    return ends


class Pipes:
    """A program's stdin, stdout and stderr. Start it with `child_ends`, and then call `started`."""

    def __init__(self) -> None:
        # We keep both ends of its stdin, to see what it has not read.
        self.child_stdin, self.requests, self.replies, stdout, self.prints, stderr = _open_pipes(3)
        self.child_ends = self.child_stdin, stdout, stderr
        self.stdout_data = b""
        self.stderr_data = b""
        self.stdout_closed = False
        self.oversleep = (
            0.001  # how much longer than it was asked to that `wait` may take, on an idle machine
        )

    def started(self) -> None:
        """Close our copies of the program's output ends, and begin to listen."""
        for end in self.child_ends[1:]:
            os.close(end)

    def send(self, data: bytes) -> None:
        """Queue data for its stdin, without blocking."""
        raise NotImplementedError

    def wait(self, seconds: float) -> bool:
        """Wait for output, and add it to `stdout_data` or `stderr_data`. Returns False on a timeout."""
        raise NotImplementedError

    def unread(self) -> int | None:
        """Count the bytes that the program was sent and has not read, where that can be known."""
        return None

    def close_stdin(self) -> None:
        """Close its stdin, which asks it to exit."""
        raise NotImplementedError

    def close(self) -> None:
        """Close the remaining ends. Call this after `close_stdin`, once the program has gone."""
        os.close(self.child_stdin)

    def _take(self, end: int, data: bytes) -> None:
        if end == self.replies:
            self.stdout_data += data
            self.stdout_closed = not data
        else:
            self.stderr_data += data


class ThreadedPipes(Pipes):
    """Pipes served by a thread each, for Windows, which cannot poll a pipe."""

    def started(self) -> None:
        super().started()
        self.oversleep = 0.032  # two beats of the timer of Windows
        self.incoming: SimpleQueue[tuple[int, bytes]] = SimpleQueue()
        self.outgoing: SimpleQueue[bytes] = SimpleQueue()
        self.room = threading.Semaphore(16)  # so that a flood waits in the pipe, and not in our memory
        threading.Thread(target=self._write, daemon=True).start()
        for end in (self.replies, self.prints):
            threading.Thread(target=self._read, args=(end,), daemon=True).start()

    def _write(self) -> None:
        with suppress(OSError), os.fdopen(self.requests, "wb") as pipe:
            while data := self.outgoing.get():
                pipe.write(data)
                pipe.flush()

    def _read(self, end: int) -> None:
        with os.fdopen(end, "rb", 0) as pipe:
            while self.room.acquire() and (data := pipe.read(_CHUNK)):
                self.incoming.put((end, data))
            self.incoming.put((end, b""))

    def send(self, data: bytes) -> None:
        self.outgoing.put(data)

    def wait(self, seconds: float) -> bool:
        try:
            end, data = self.incoming.get(timeout=seconds)
        except Empty:
            return False
        self._take(end, data)
        self.room.release()
        return True

    def close_stdin(self) -> None:
        self.outgoing.put(b"")

    def close(self) -> None:
        super().close()
        self.room.release(100)  # so that the readers can drain the pipes and exit


class PolledPipes(Pipes):
    """Pipes served with `select.poll`, in the calling thread."""

    def started(self) -> None:
        super().started()
        _OS.set_blocking(self.requests, False)
        self.unsent = b""
        self.in_pipe: Any = array("i", [0])  # where the system writes its count
        self.poll = _POSIX.poll()
        for end in (self.replies, self.prints):
            self.poll.register(end, _POSIX.POLLIN)

    def send(self, data: bytes) -> None:
        waiting = self.unsent
        try:
            written = os.write(self.requests, waiting + data)
            self.unsent = (waiting + data)[written:]
        except BlockingIOError:
            self.unsent += data
        if self.unsent:
            self.poll.register(self.requests, _POSIX.POLLOUT)
        elif waiting:
            self.poll.unregister(self.requests)

    def wait(self, seconds: float) -> bool:
        ready = self.poll.poll(1000 * seconds)
        for end, _ in ready:
            if end == self.requests:
                self.send(b"")
                continue
            data = os.read(end, _CHUNK)
            self._take(end, data)
            if not data:
                self.poll.unregister(end)
        return bool(ready)

    def unread(self) -> int:
        _IOCTL(self.child_stdin, _FIONREAD, self.in_pipe)
        return len(self.unsent) + int(self.in_pipe[0])

    def close_stdin(self) -> None:
        if self.unsent:
            self.poll.unregister(self.requests)
        os.close(self.requests)

    def close(self) -> None:
        super().close()
        os.close(self.replies)
        os.close(self.prints)


def new_pipes() -> Pipes:
    """Make the kind of pipes that this system supports."""
    return PolledPipes() if hasattr(select, "poll") else ThreadedPipes()
