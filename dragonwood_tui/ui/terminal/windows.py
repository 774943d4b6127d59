"""This process's own terminal on Windows, where Textual's driver sets up the console."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, cast

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.drivers.windows_driver import WindowsDriver
from textual.message import Message

from dragonwood_tui.ui.terminal.driver import Terminal, colours_in
from dragonwood_tui.ui.terminal.internals import read_windows_keys_with
from dragonwood_tui.ui.terminal.tokens import Tokenizer


class WindowsTerminal(Terminal):
    """The Windows console, written to through Textual's own driver."""

    def __init__(self) -> None:
        columns, lines = shutil.get_terminal_size()
        # Every console that can run Textual has 256 colours, though few of them say so.
        super().__init__((columns, lines), colours_in({**os.environ, "TERM": "xterm-256color"}))
        self.write: Callable[[str], object] = lambda text: None

    def send(self, data: bytes) -> None:
        self.write(data.decode())

    def driver_class(self) -> type[Driver]:
        return cast("type[Driver]", partial(_ConsoleDriver, self))

    def attached(self, leave: Callable[[int], object]) -> AbstractContextManager[None]:
        """Do nothing: Textual's driver handles raw mode and input on Windows."""
        return nullcontext()


class _KeyReader:
    """Our tokenizer, with the two methods that Textual's input thread calls on its own parser."""

    def __init__(self, terminal: Terminal, *, debug: bool = False) -> None:
        self.terminal = terminal
        self.tokenizer = Tokenizer()

    def feed(self, text: str) -> list[events.Event]:
        return self.terminal.events_in(self.tokenizer.feed(text.encode("utf-8", "ignore"), time.monotonic()))

    def tick(self) -> list[events.Event]:
        return self.terminal.events_in(self.tokenizer.overdue(time.monotonic()))


class _ConsoleDriver(WindowsDriver):
    """Textual's Windows driver, with our key reader and our filters on the output."""

    def __init__(self, terminal: WindowsTerminal, app: App[Any], **options: Any) -> None:
        options["mouse"] = False  # the terminal asks for clicks itself, if it wants them
        super().__init__(app, **options)
        self.app = app
        self.terminal = terminal
        terminal.write = super().write
        terminal.on_resize = lambda: self.send_message(events.Resize(app.size, app.size))
        read_windows_keys_with(partial(_KeyReader, terminal))

    def write(self, data: str) -> None:
        self.terminal.collect(data)  # ignored outside enter() and leave(), so Textual's modes are never set

    def flush(self) -> None:
        columns, lines = shutil.get_terminal_size()
        self.terminal.size = columns, lines
        self.terminal.draw()

    def start_application_mode(self) -> None:
        super().start_application_mode()
        self.terminal.enter()

    def process_message(self, message: Message) -> None:
        if action := self.terminal.action_for(message):
            self.app.call_later(action)
        else:
            super().process_message(message)

    def stop_application_mode(self) -> None:
        self.terminal.leave()
        super().stop_application_mode()
