"""This process's own terminal. The parts that only POSIX has are imported only there."""

import asyncio
import os
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from textual.driver import Driver

from dragonwood_tui.ui.terminal.driver import LEAVE, MOUSE_OFF, Terminal
from dragonwood_tui.ui.terminal.palette import colours_in

GRACE = 1.5  # seconds for an orderly exit; the game is already saved, so after them we just go
HUNG_UP = 129


def _size() -> tuple[int, int]:
    with suppress(OSError):
        columns, lines = os.get_terminal_size(1)
        return columns or 80, lines or 24
    return 80, 24


class LocalTerminal(Terminal):
    def __init__(self) -> None:
        super().__init__(_size(), colours_in(os.environ))
        self.on_close: Callable[[], object] = lambda: None

    def driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            from textual.drivers.windows_driver import WindowsDriver

            adapt = self.adapt

            class Reduced(WindowsDriver):
                def write(self, data: str) -> None:
                    super().write(adapt(data))

            return Reduced
        return super().driver_class()

    def send(self, data: bytes) -> None:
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

    def _measure(self) -> None:
        self.size = _size()
        self.on_resize()

    @contextmanager
    def attached(self, leave: Callable[[int], object]) -> Iterator[None]:
        """Raw mode, input and signals. `leave` is called with an exit status when it is time to go."""
        if sys.platform == "win32":  # Textual's own driver sees to it all
            yield
            return
        import termios
        import tty

        loop, before = asyncio.get_running_loop(), termios.tcgetattr(0)

        def restore() -> None:
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, before)
                termios.tcflush(0, termios.TCIFLUSH)

        def force(status: int) -> None:
            restore()
            with suppress(OSError):
                if select.select([], [1], [], 0)[1]:
                    os.write(1, (MOUSE_OFF + LEAVE).encode())
            os._exit(status)

        def stop(status: int) -> None:
            self.on_close = lambda: None
            loop.call_soon_threadsafe(leave, status)
            deadline = threading.Timer(GRACE, force, [status])  # a stalled terminal can block our writes
            deadline.daemon = True
            deadline.start()

        self.on_close = lambda: stop(HUNG_UP)
        stoppers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
        handlers = {number: signal.signal(number, lambda got, _: stop(128 + got)) for number in stoppers}
        loop.add_signal_handler(signal.SIGWINCH, self._measure)
        tty.setraw(0, termios.TCSANOW)
        raw = termios.tcgetattr(0)
        raw[tty.OFLAG] = before[tty.OFLAG]
        termios.tcsetattr(0, termios.TCSANOW, raw)
        loop.add_reader(0, self._read)
        try:
            yield
        finally:
            loop.remove_reader(0)
            restore()
            for number, handler in handlers.items():
                signal.signal(number, handler)
