"""This process's own terminal, on Linux and macOS: raw mode, signals and job control."""

import asyncio
import os
import select
import signal
import sys
import termios
import threading
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from dragonwood_tui.ui.terminal.driver import Terminal, colours_in

assert sys.platform != "win32"

GRACE = 1.5  # seconds allowed for an orderly exit before it is forced; the game is already saved
_SIGNAL_STATUS = 128  # by convention, a program that a signal ends exits with this plus its number
HUNG_UP = _SIGNAL_STATUS + signal.SIGHUP.value


def _size() -> tuple[int, int]:
    with suppress(OSError):
        columns, lines = os.get_terminal_size(1)
        return columns or 80, lines or 24
    return 80, 24


def _foreground_job() -> int | None:
    with suppress(OSError):
        return os.tcgetpgrp(0)
    return None


def _in_background() -> bool:
    return _foreground_job() not in (None, os.getpgrp())


class PosixTerminal(Terminal):
    """The terminal on this process's standard input and output."""

    def __init__(self) -> None:
        super().__init__(_size(), colours_in(os.environ))
        self.on_close: Callable[[], object] = lambda: None
        self.own_keys["ctrl+z"] = self._suspend
        self.original_modes: list[Any] = []  # the modes that the terminal was found in
        self.stopping = False

    def send(self, data: bytes) -> None:
        """Write all the bytes, waiting if the terminal is slow. A failed write counts as a hang-up."""
        try:
            while data:
                try:
                    data = data[os.write(1, data) :]
                except BlockingIOError:
                    select.select([], [1], [])
        except OSError:
            self.on_close()

    def _read(self) -> None:
        try:
            data = os.read(0, 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self.on_input(data)
        else:
            asyncio.get_running_loop().remove_reader(0)
            self.on_close()

    def _update_size(self) -> None:
        self.size = _size()
        self.on_resize()

    def _enter_raw_mode(self) -> None:
        tty.setraw(0, termios.TCSANOW)
        raw = termios.tcgetattr(0)
        raw[tty.OFLAG] = self.original_modes[tty.OFLAG]
        termios.tcsetattr(0, termios.TCSANOW, raw)
        asyncio.get_running_loop().add_reader(0, self._read)

    def _restore_modes(self) -> None:
        if not _in_background():  # in the background, setting the modes would stop this process
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, self.original_modes)
                termios.tcflush(0, termios.TCIFLUSH)

    def _suspend(self) -> None:
        """Handle Ctrl-Z: give the terminal back to the shell, and stop."""
        if not self.showing or self.stopping:
            return
        loop = asyncio.get_running_loop()
        loop.remove_reader(0)
        self.leave()
        self._restore_modes()
        loop.remove_signal_handler(signal.SIGTSTP)
        # Stop the whole job, as Ctrl-Z usually does: the shell may be waiting for a script that started us.
        os.kill(0 if _foreground_job() == os.getpgrp() else os.getpid(), signal.SIGTSTP)
        loop.add_signal_handler(signal.SIGTSTP, self._suspend)
        # With no shell to go back to, the system ignores the stop, and so no SIGCONT comes.
        loop.call_later(0.1, lambda: None if self.showing else self._resume())

    def _resume(self) -> None:
        """Take the terminal over again after a stop."""
        if self.stopping:
            return
        if _in_background():  # `bg`: wait for `fg`, as any program does that needs the terminal
            os.kill(os.getpid(), signal.SIGTTIN)
            return
        try:
            self._enter_raw_mode()
        except termios.error:
            self.on_close()
            return
        self.leave()  # after SIGSTOP, which cannot be caught, the screen was never given back
        self.size = _size()
        self.enter()

    def _force_exit(self, status: int) -> None:
        """Exit at once, restoring as much of the terminal as can be done without blocking."""
        self._restore_modes()
        with suppress(OSError):
            if self.showing and select.select([], [1], [], 0)[1]:
                os.write(1, self.restore_codes().encode())
        os._exit(status)

    @contextmanager
    def attached(self, leave: Callable[[int], object]) -> Iterator[None]:
        """Put the terminal in raw mode, and handle its input and signals, while the block runs.

        `leave` is called with an exit status on a hang-up or a signal to end.
        """
        loop, self.original_modes = asyncio.get_running_loop(), termios.tcgetattr(0)

        def stop(status: int) -> None:
            self.on_close, self.stopping = lambda: None, True
            loop.call_soon_threadsafe(leave, status)
            # A stalled terminal can block writes, and with them an orderly exit.
            deadline = threading.Timer(GRACE, self._force_exit, [status])
            deadline.daemon = True
            deadline.start()

        self._enter_raw_mode()
        self.on_close = lambda: stop(HUNG_UP)
        stoppers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
        handlers = {
            number: signal.signal(number, lambda got, _: stop(_SIGNAL_STATUS + got)) for number in stoppers
        }
        others = {
            signal.SIGWINCH: self._update_size,
            signal.SIGTSTP: self._suspend,
            signal.SIGCONT: self._resume,
        }
        for number, callback in others.items():
            loop.add_signal_handler(number, callback)
        try:
            yield
        finally:
            self.stopping = True
            loop.remove_reader(0)
            self._restore_modes()
            for number in others:
                loop.remove_signal_handler(number)
            for number, handler in handlers.items():
                signal.signal(number, handler)
