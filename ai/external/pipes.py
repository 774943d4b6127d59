# Compiled by mypyc.
"""A program's three pipes, which are read with a timeout and written without blocking."""

import importlib
import io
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


class Pipes:
    """A running program's stdin, stdout and stderr. We keep both ends of its stdin, to see what is unread."""

    def __init__(self, stdin: tuple[int, int], stdout: Any, stderr: Any) -> None:
        self.child_stdin: Any = os.fdopen(stdin[0], "rb", 0)
        self.stdin: Any = os.fdopen(stdin[1], "wb", 0)
        self.stdout, self.stderr = stdout, stderr
        self.stdout_data, self.stderr_data = b"", b""
        self.stdout_closed = False
        self.oversleep = 0.001  # how much longer than it was asked to `wait` may take, on an idle machine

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
        """Close its stdin, which asks it to exit. This may be called again."""
        raise NotImplementedError

    def close(self) -> None:
        """Close every end, once the program has gone."""
        self.close_stdin()
        self.child_stdin.close()

    def _take(self, pipe: object, data: bytes) -> None:
        if pipe is self.stdout:
            self.stdout_data += data
            self.stdout_closed = not data
        else:
            self.stderr_data += data


class ThreadedPipes(Pipes):
    """Pipes served by a thread each, for Windows, which cannot poll a pipe."""

    def __init__(self, stdin: tuple[int, int], stdout: Any, stderr: Any) -> None:
        super().__init__(stdin, stdout, stderr)
        self.oversleep = 0.032  # two beats of the timer of Windows
        self.incoming: SimpleQueue[tuple[object, bytes]] = SimpleQueue()
        self.outgoing: SimpleQueue[bytes] = SimpleQueue()
        self.room = threading.Semaphore(16)  # so that a flood waits in the pipe, and not in our memory
        threading.Thread(target=self._write, daemon=True).start()
        for pipe in (stdout, stderr):
            threading.Thread(target=self._read, args=(pipe,), daemon=True).start()

    def _write(self) -> None:
        with suppress(OSError), io.BufferedWriter(self.stdin) as pipe:
            while data := self.outgoing.get():
                pipe.write(data)
                pipe.flush()

    def _read(self, pipe: Any) -> None:
        with pipe:
            while self.room.acquire() and (data := pipe.read(_CHUNK)):
                self.incoming.put((pipe, data))
            self.incoming.put((pipe, b""))

    def send(self, data: bytes) -> None:
        self.outgoing.put(data)

    def wait(self, seconds: float) -> bool:
        try:
            pipe, data = self.incoming.get(timeout=seconds)
        except Empty:
            return False
        self._take(pipe, data)
        self.room.release()
        return True

    def close_stdin(self) -> None:
        self.outgoing.put(b"")

    def close(self) -> None:
        super().close()
        self.room.release(100)  # so that the readers can drain the pipes and exit


class PolledPipes(Pipes):
    """Pipes served with `select.poll`, in the calling thread."""

    def __init__(self, stdin: tuple[int, int], stdout: Any, stderr: Any) -> None:
        super().__init__(stdin, stdout, stderr)
        _OS.set_blocking(stdin[1], False)
        self.unsent = b""
        self.in_pipe: Any = array("i", [0])  # where the system writes its count
        self.outputs = {stdout.fileno(): stdout, stderr.fileno(): stderr}
        self.poll = _POSIX.poll()
        for end in self.outputs:
            self.poll.register(end, _POSIX.POLLIN)

    def send(self, data: bytes) -> None:
        waiting = self.unsent
        written: int = self.stdin.write(waiting + data) or 0
        self.unsent = (waiting + data)[written:]
        if self.unsent:
            self.poll.register(self.stdin, _POSIX.POLLOUT)
        elif waiting:
            self.poll.unregister(self.stdin)

    def wait(self, seconds: float) -> bool:
        ready = self.poll.poll(1000 * seconds)
        for end, _ in ready:
            if end not in self.outputs:  # its stdin has room again
                self.send(b"")
                continue
            data = os.read(end, _CHUNK)
            self._take(self.outputs[end], data)
            if not data:
                self.poll.unregister(end)
        return bool(ready)

    def unread(self) -> int:
        _IOCTL(self.child_stdin, _FIONREAD, self.in_pipe)
        return len(self.unsent) + int(self.in_pipe[0])

    def close_stdin(self) -> None:
        if self.unsent:
            self.poll.unregister(self.stdin)
            self.unsent = b""
        self.stdin.close()

    def close(self) -> None:
        super().close()
        self.stdout.close()
        self.stderr.close()
