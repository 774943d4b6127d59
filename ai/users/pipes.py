# Compiled by mypyc.
"""A program's three pipes, on which we never wait for longer than we mean to."""

import os
import select
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Final

_CHUNK: Final = 1 << 16
_POSIX: Any = select  # whose `poll` the type checker does not know on Windows
_set_blocking: Any = getattr(os, "set_blocking", None)


class Pipes:
    """Hand `theirs` to the program as its stdin, stdout and stderr, and then call `started`."""

    def __init__(self) -> None:
        self.unread, self.requests = os.pipe()
        self.replies, stdout = os.pipe()
        self.prints, stderr = os.pipe()
        self.theirs = self.unread, stdout, stderr
        self.answered = b""
        self.printed = b""
        self.ended = False  # its stdout has closed

    def started(self) -> None:
        for end in self.theirs[1:]:
            os.close(end)

    def send(self, data: bytes) -> None:
        raise NotImplementedError

    def wait(self, seconds: float) -> bool:
        """Add to `answered` and `printed` whatever comes first. False if nothing did."""
        raise NotImplementedError

    def all_read(self) -> bool | None:
        """Whether the program has read all that it was sent, where that can be known."""
        return None

    def hang_up(self) -> None:
        """Close its stdin."""
        raise NotImplementedError

    def close(self) -> None:
        """After `hang_up`, and once the program has gone."""
        os.close(self.unread)

    def _take(self, end: int, data: bytes) -> None:
        if end == self.replies:
            self.answered += data
            self.ended = not data
        else:
            self.printed += data


class ThreadedPipes(Pipes):
    """For Windows, which cannot poll a pipe."""

    def started(self) -> None:
        super().started()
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

    def hang_up(self) -> None:
        self.outgoing.put(b"")

    def close(self) -> None:
        super().close()
        self.room.release(100)  # the readers go on to the end of what is left


class PolledPipes(Pipes):
    def started(self) -> None:
        super().started()
        _set_blocking(self.requests, False)
        self.unsent = b""
        self.poll = _POSIX.poll()
        for end in (self.replies, self.prints):
            self.poll.register(end, _POSIX.POLLIN)

    def send(self, data: bytes) -> None:
        waiting = self.unsent
        try:
            self.unsent = (waiting + data)[os.write(self.requests, waiting + data) :]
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

    def all_read(self) -> bool:
        unread = _POSIX.poll()
        unread.register(self.unread, _POSIX.POLLIN)
        return not (self.unsent or unread.poll(0))

    def hang_up(self) -> None:
        if self.unsent:
            self.poll.unregister(self.requests)
        os.close(self.requests)

    def close(self) -> None:
        super().close()
        os.close(self.replies)
        os.close(self.prints)


def new_pipes() -> Pipes:
    return PolledPipes() if hasattr(select, "poll") else ThreadedPipes()
