"""A running program that is sent requests and answers in lines, against a clock that we hold."""

import codecs
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from ai.bot import Forfeit
from ai.users import affinity
from ai.users.pipes import new_pipes
from dragonwood_tui.support.reading import MEGABYTE
from dragonwood_tui.support.trees import GRACE_SECONDS, Tree

MAX_LINE = MEGABYTE
_TICK = 0.05  # the most that one wait can cost a bot, however long we were suspended in it
_RELAY = 0.001  # the same, for passing on one lot of its prints
_LAST_WORDS = 4000


class Late(Exception):
    """The time ran out."""


class Program:
    """One thread at a time may talk to it, and any may `end` it."""

    def __init__(self, command: list[str], folder: str | None, quiet: bool) -> None:
        self.quiet = quiet
        self.spent = 0.0  # seconds charged for the last wait
        self.last_words = ""  # the end of what it has printed
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._talking, self._ending, self._over = threading.RLock(), threading.RLock(), False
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

    def line(self, limit: float) -> bytes:
        """Its next line. Raises `Late`, or `Forfeit` if none can come."""
        pipes = self.pipes
        self.wait_until(self._has_line, limit)
        line, _, pipes.answered = pipes.answered.partition(b"\n")
        return line

    def _has_line(self) -> bool:
        if b"\n" in self.pipes.answered:
            return True
        if len(self.pipes.answered) > MAX_LINE:
            raise Forfeit(f"sent an endless reply: over {MAX_LINE // MEGABYTE} MB with no end of line")
        return False

    def wait_until(self, done: Callable[[], bool], limit: float, tick: float = _TICK) -> None:
        """Time is charged a tick at a time, so that little of any delay of our own falls on the program."""
        pipes, spent, queued = self.pipes, 0.0, None
        tick = min(tick, max(0.001, limit / 4))
        with self._talking:
            try:
                while not done():
                    if self._over or pipes.ended:
                        raise self._departure()
                    if spent >= limit:
                        raise Late
                    began = monotonic()
                    busy = pipes.wait(tick)
                    spent += min(monotonic() - began, tick)
                    if pipes.printed:
                        spent += self._relay()
                    if not busy:
                        if self.tree.root.poll() is not None and not pipes.wait(0):
                            raise self._departure()  # a process of its own still holds the pipe open
                        affinity.let_roam(self.pid)
                        before, queued = queued, _seconds_queued(self.pid)
                        spent -= 0 if before is None else min(tick, max(0, queued - before))
            finally:
                self.spent = spent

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
