# Compiled by mypyc.
"""A running program that is sent requests and answers in lines, against a clock that we hold."""

import codecs
import os
import re
import select
import sys
import threading
from contextlib import suppress
from subprocess import PIPE
from time import perf_counter
from typing import Final

from mypy_extensions import mypyc_attr

from ai.bot import Forfeit
from ai.external.blame import Activity, memory_kills
from ai.external.pipes import Pipes, PolledPipes, ThreadedPipes
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.processes.machine import share_core, use_any_core
from dragonwood_tui.support.processes.trees import GRACE_SECONDS, ProcessTree
from dragonwood_tui.support.text import printable

TO_LOAD: Final = " to load"  # what a time limit was for, if not for a move
MAX_LINE: Final = MEGABYTE
MAX_PRINTED_LINES: Final = 2_000
MAX_PRINTED_CHARACTERS: Final = 200_000
_COLOUR: Final = re.compile(r"\x1b\[[0-9;]*m")
_BLANK: Final = b" \t\r\n" + codecs.BOM_UTF8
_TICK: Final = 0.05  # the most that one wait can cost a bot, however long we were suspended in it
_SHORT_TICK: Final = 0.004
_TICKS_IN_A_LIMIT: Final = 40
_LOOKS_IN_A_LIMIT: Final = 10
_MAX_RELAY_CHARGE: Final = 0.001  # the most that passing on one chunk of its prints can cost it
_RECENT_OUTPUT_SIZE: Final = 4000


@mypyc_attr(native_class=False)
class OutOfTime(Forfeit):
    """The program did not answer within its limit."""


class Prints:
    """One bot's prints, on their way to stderr with its name before each line, until they become a flood.

    A `quiet` bot's are dropped. Only whole lines are written, so that those of several bots do not mix.
    """

    def __init__(self, name: str, *, quiet: bool) -> None:
        self.label = f"[{printable(name)}] "
        self.quiet = quiet
        self._lines, self._characters = 0, 0
        self._unfinished = ""
        self._after_prompt = False

    def add(self, text: str) -> None:
        """Take some more of its output."""
        if self.quiet or self._is_flood():
            return
        room = MAX_PRINTED_CHARACTERS - self._characters
        lines = (self._unfinished + text[:room]).split("\n")
        self._unfinished = lines.pop()
        self._write(lines[: MAX_PRINTED_LINES - self._lines])
        self._lines += len(lines)
        self._characters += len(text)
        if self._characters > MAX_PRINTED_CHARACTERS:
            self.finish()
        if self._is_flood():
            self._unfinished = ""
            self._write(["... It prints too much, so the rest is not shown."])

    def _is_flood(self) -> bool:
        return self._lines > MAX_PRINTED_LINES or self._characters > MAX_PRINTED_CHARACTERS

    def finish(self) -> None:
        """Write a last line that has no line ending."""
        if self._unfinished:
            self._write([self._unfinished])
            self._unfinished = ""

    def prompt(self) -> None:
        """Show the debugger's prompt. Someone is reading, so the count towards a flood starts again."""
        self._write([self._unfinished or "(Pdb) "], end="")
        self._lines, self._characters = 0, 0
        self._unfinished, self._after_prompt = "", True

    def _write(self, lines: list[str], end: str = "\n") -> None:
        if not lines:
            return
        plain = [printable(_COLOUR.sub("", line).removesuffix("\r").expandtabs()) for line in lines]
        text = f"\n{self.label}".join(plain) + end
        with suppress(OSError, ValueError):
            sys.stderr.write(text if self._after_prompt else self.label + text)
            sys.stderr.flush()
        self._after_prompt = False


class Program:
    """A running program that answers requests in lines. Its stderr goes to `prints`.

    One thread at a time may talk to it, and any thread may `end` it.
    """

    def __init__(self, command: list[str], folder: str | None, prints: Prints) -> None:
        self._io_lock, self._end_lock = threading.RLock(), threading.RLock()
        self._ended = False
        self._shares_core = False
        self.prints = prints
        self.time_closely = False  # whether to refund even short waits for a core, which costs a little
        self.allowance = 0.0  # extra seconds for its next reply
        self.spent = 0.0  # seconds charged for the last wait
        self.recent_output = ""  # the end of what it has written to stderr
        self.exit_status: int | None = None  # if it exited when it should have answered
        self.memory_kills = memory_kills()  # before it started
        self._looked = False  # at its activity, during this wait
        self._since_look = 0.0  # seconds charged
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        environment = os.environ | {"PYTHONHASHSEED": "0"}  # or a set of strings has no fixed order
        stdin = os.pipe()
        try:
            self.tree = ProcessTree(
                command, environment, cwd=folder, stdin=stdin[0], stdout=PIPE, stderr=PIPE, bufsize=0
            )
        except OSError:
            for end in stdin:
                os.close(end)
            raise
        root, kind = self.tree.root, PolledPipes if hasattr(select, "poll") else ThreadedPipes
        self.pipes: Pipes = kind(stdin, root.stdout, root.stderr)
        self.activity = Activity(root.pid)
        use_any_core([root.pid])  # the thread that started it may be sharing one

    def share_our_core(self) -> None:
        """Keep it on the caller's core until it stops to think. The caller must later `use_any_core`.

        The two take turns, so they lose nothing. Waking another core for each move would slow a quick bot.
        """
        self._shares_core = True
        share_core(self.tree.root.pid)

    def send(self, data: bytes) -> None:
        """Send data that needs no reply."""
        with self._io_lock:
            if not self._ended:
                self.pipes.send(data)

    def ask(self, request: bytes, limit: float, purpose: str = "") -> bytes:
        """Send the request, if any, and return the next line of output that is not blank.

        Raises `OutOfTime` after `limit` seconds, naming any `purpose`, or `Forfeit` if no line can come.
        """
        pipes = self.pipes
        tick = _SHORT_TICK if self.time_closely else max(_SHORT_TICK, min(_TICK, limit / _TICKS_IN_A_LIMIT))
        self._io_lock.acquire()
        try:
            self._reset_clock()
            if request and not self._ended:
                pipes.send(request)
            while b"\n" not in (output := pipes.stdout_data.lstrip(_BLANK)):
                if len(pipes.stdout_data) > MAX_LINE:
                    raise Forfeit(f"sent an endless reply, of over {MAX_LINE // MEGABYTE} MB")
                self._tick(limit, tick, purpose)
            if self._looked:
                self._look()
            line, _, pipes.stdout_data = output.partition(b"\n")
        finally:
            self._io_lock.release()
        return line

    def wait_until_read(self, limit: float) -> None:
        """Wait until it has read all that it was sent, or has written something.

        This returns at once on a system that cannot tell.
        """
        with self._io_lock:
            self._reset_clock()
            while not self.pipes.stdout_data and self.unread():
                self._tick(limit, _SHORT_TICK, TO_LOAD)

    def unread(self) -> int | None:
        """Count the bytes that it was sent and has not read, where that can be known."""
        with self._io_lock:
            return None if self._ended else self.pipes.unread()

    def _reset_clock(self) -> None:
        self.spent, self._since_look, self._looked = 0.0, 0.0, False

    def _tick(self, limit: float, tick: float, purpose: str) -> None:
        """Wait for output for one tick at most, and charge the wait to `spent`.

        Charging tick by tick means that little of any delay of our own falls on the program.
        """
        pipes = self.pipes
        if self._ended or pipes.stdout_closed:
            raise self._exit_fault()
        if self.spent >= limit:
            raise OutOfTime(f"took more than {limit:g} s{purpose}")
        began = perf_counter()
        busy = pipes.wait(tick)
        waited = perf_counter() - began
        charge = min(waited, tick + pipes.oversleep)
        if pipes.stderr_data:
            charge += self._relay_prints()
        self.spent += charge
        self._since_look += charge
        if not busy and self._shares_core:
            self._shares_core = False
            use_any_core([0, *self.activity.thread_ids()])
        if not busy and self.tree.root.poll() is not None and not pipes.wait(0):
            raise self._exit_fault()  # it has exited, but a process that it started holds the pipe open
        interval = min(_TICK, limit / _LOOKS_IN_A_LIMIT) if self._looked else tick
        if self._since_look >= interval or self.spent >= limit:
            self._look()

    def _look(self) -> None:
        """Refund the time that it has waited for a core. A move that ends within a tick needs no look."""
        if self._looked:
            self.spent = self.activity.corrected(self.spent, self._since_look)
        else:
            self.activity.begin(self.spent)
        self._looked, self._since_look = True, 0.0

    def _relay_prints(self) -> float:
        """Pass on what it has written to stderr. Returns the seconds to charge it for that."""
        began = perf_counter()
        text, self.pipes.stderr_data = self._decode(self.pipes.stderr_data), b""
        self.recent_output = (self.recent_output + text)[-_RECENT_OUTPUT_SIZE:]
        self.prints.add(text)
        return min(perf_counter() - began, _MAX_RELAY_CHARGE)

    def _exit_fault(self) -> Forfeit:
        """Make the forfeit for a program that was stopped, has exited or has closed its output."""
        if self._ended:
            return Forfeit("was stopped")
        self._wait_for_exit(1.0)
        self.exit_status = status = self.tree.root.poll()
        fault = "closed its output" if status is None else f"exited with status {status}"
        return Forfeit(fault, self.recent_output)

    def _wait_for_exit(self, seconds: float) -> None:
        """Wait up to `seconds` for it to exit, passing on its last prints."""
        deadline, gone = perf_counter() + seconds, False
        while perf_counter() < deadline and (self.pipes.wait(0 if gone else 0.002) or not gone):
            self._relay_prints()
            self.pipes.stdout_data = self.pipes.stdout_data[:MAX_LINE]
            gone = self.tree.root.poll() is not None

    def close_stdin(self) -> None:
        """Close its input, which asks it to exit."""
        with self._io_lock:
            self.pipes.close_stdin()

    def end(self, *, gracefully: bool = True) -> None:
        """Kill its whole process tree. With `gracefully`, an idle program first gets a moment to exit."""
        if not self._end_lock.acquire(blocking=False) or self._ended:
            return
        self._ended = True
        idle = gracefully and self._io_lock.acquire(blocking=False)
        try:
            if idle:
                self.close_stdin()
                self._wait_for_exit(GRACE_SECONDS)
        finally:
            self.tree.kill()
            with self._io_lock:
                self.pipes.close()
                self.prints.finish()
            if idle:
                self._io_lock.release()
