# Compiled by mypyc.
"""A running program that is sent requests and answers in lines, against a clock that we hold."""

import codecs
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Final

from mypy_extensions import mypyc_attr

from ai.bot import Forfeit
from ai.users import affinity
from ai.users.pipes import new_pipes
from dragonwood_tui.support.reading import MEGABYTE
from dragonwood_tui.support.trees import GRACE_SECONDS, Tree

MAX_LINE: Final = MEGABYTE
_TICK: Final = 0.05  # the most that one wait can cost a bot, however long we were suspended in it
_SHORT_TICK: Final = 0.004
_RELAY: Final = 0.001  # the same, for passing on one lot of its prints
_LAST_WORDS: Final = 4000


@mypyc_attr(native_class=False)
class Late(Exception):
    """The time ran out."""


class Program:
    """One thread at a time may talk to it, and any may `end` it."""

    def __init__(self, command: list[str], folder: str | None, quiet: bool) -> None:
        self._talking, self._ending = threading.RLock(), threading.RLock()
        self._over = False
        self.quiet = quiet
        self.spent = 0.0  # seconds charged for the last wait
        self.last_words = ""  # the end of what it has printed
        self._queued: float | None = None  # `_seconds_queued` at the last tick
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self.pipes = pipes = new_pipes()
        stdin, stdout, stderr = pipes.theirs
        try:
            environment = os.environ | {"PYTHONHASHSEED": "0"}  # or a set of strings has no fixed order
            self.tree = Tree(command, environment, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr)
        except OSError:
            pipes.started()
            pipes.hang_up()
            pipes.close()
            raise
        pipes.started()
        self.pid = self.tree.root.pid
        affinity.release(self.pid)  # it may have inherited a pin

    def send(self, data: bytes) -> None:
        with self._talking:
            if not self._over:
                self.pipes.send(data)

    def ask(self, request: bytes, limit: float) -> bytes:
        """Send this, if anything, and take its next line. Raises `Late`, or `Forfeit` if none can come."""
        pipes = self.pipes
        self._talking.acquire()
        try:
            self.spent, self._queued = 0.0, None
            if request and not self._over:
                pipes.send(request)
            while b"\n" not in pipes.answered:
                if len(pipes.answered) > MAX_LINE:
                    raise Forfeit(
                        f"sent an endless reply: over {MAX_LINE // MEGABYTE} MB with no end of line"
                    )
                self._tick(limit, _TICK if limit > 4 * _TICK else _SHORT_TICK)
            line, _, pipes.answered = pipes.answered.partition(b"\n")
        finally:
            self._talking.release()
        return line

    def wait_until_read(self, limit: float) -> None:
        """Until it has read all that it was sent, if that can be known, or has written something."""
        with self._talking:
            self.spent, self._queued = 0.0, None
            while not self.pipes.answered and self.pipes.all_read() is False:
                self._tick(limit, _SHORT_TICK)

    def _tick(self, limit: float, tick: float) -> None:
        """Time is charged a tick at a time, so that little of any delay of our own falls on the program."""
        pipes = self.pipes
        if self._over or pipes.ended:
            raise self._departure()
        if self.spent >= limit:
            raise Late
        began = monotonic()
        busy = pipes.wait(tick)
        waited = monotonic() - began
        self.spent += waited if waited < tick else tick
        if pipes.printed:
            self.spent += self._relay()
        if not busy:
            if self.tree.root.poll() is not None and not pipes.wait(0):
                raise self._departure()  # a process of its own still holds the pipe open
            affinity.let_roam(self.pid)
            before, self._queued = self._queued, _seconds_queued(self.pid)
            self.spent -= 0 if before is None else min(tick, max(0, self._queued - before))

    def _relay(self) -> float:
        began = monotonic()
        text, self.pipes.printed = self._decode(self.pipes.printed), b""
        self.last_words = (self.last_words + text)[-_LAST_WORDS:]
        if not self.quiet:
            with suppress(OSError, ValueError):
                sys.stderr.write(text)
                sys.stderr.flush()
        return min(monotonic() - began, _RELAY)

    def _departure(self) -> Forfeit:
        if self._over:
            return Forfeit("was stopped")
        self._let_leave(1.0)
        status = self.tree.root.poll()
        fault = "closed its output" if status is None else f"exited with status {status}"
        return Forfeit(fault, self.last_words)

    def _let_leave(self, seconds: float) -> None:
        deadline, gone = monotonic() + seconds, False
        while monotonic() < deadline and (self.pipes.wait(0 if gone else 0.005) or not gone):
            self._relay()
            self.pipes.answered, gone = b"", self.tree.root.poll() is not None

    def end(self, politely: bool = True) -> None:
        """End its whole process tree. If it is idle, it first has a moment to leave by itself."""
        if not self._ending.acquire(blocking=False) or self._over:
            return
        self._over = True
        idle = politely and self._talking.acquire(blocking=False)
        try:
            if idle:
                self.pipes.hang_up()
                self._let_leave(GRACE_SECONDS)
        finally:
            self.tree.end()
            with self._talking:
                if not idle:
                    self.pipes.hang_up()
                self.pipes.close()
            if idle:
                self._talking.release()


def _seconds_queued(pid: int) -> float:
    """How long it has stood waiting for a core on a busy machine. Only Linux says."""
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_bytes().split()[1]) / 1e9
    except (OSError, IndexError, ValueError):
        return 0.0
