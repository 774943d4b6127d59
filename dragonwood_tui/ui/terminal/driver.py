"""A Textual driver over any stream of bytes."""

import asyncio
import contextvars
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.message import Message
from textual.message_pump import MessagePump

from dragonwood_tui.support.glyphs import to_ascii
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.terminal.diff import ScreenDiff
from dragonwood_tui.ui.terminal.internals import events_of
from dragonwood_tui.ui.terminal.palette import reduce_colours
from dragonwood_tui.ui.terminal.tokens import Tokenizer

_MODES = "\x1b[0m\x1b[?25l\x1b[?7l\x1b[?2004h"  # no cursor, no wrapping, and marked pastes
_OTHER_SCREEN = "\x1b[?1049h"
_LEAVE = "\x1b[0m\x1b[2J\x1b[H\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[?25h"
# Clicks and the wheel only. Reporting motion too would send bytes for every twitch of the mouse.
_MOUSE_ON = "\x1b[?1000h\x1b[?1006h"
_MOUSE_OFF = "\x1b[?1000l\x1b[?1006l"
_KEEP_TITLE = "\x1b[22;2t"
_RESTORE_TITLE = "\x1b]2;\x07\x1b[23;2t"  # a terminal that keeps no titles is left with its default
_TITLE_LENGTH = 100


class Terminal:
    """A terminal at the other end of a stream. While an app runs, its driver sets the two callbacks."""

    def __init__(self, size: tuple[int, int], colours: int) -> None:
        self.size = size
        self.colours = colours
        self.mouse = True
        self.ascii = False
        self.bound: set[str] = set()  # the keys that the app has a use for, which come before `own_keys`
        self.own_keys: dict[str, Callable[[], object]] = {"ctrl+l": self.repaint}
        self.showing = False
        self.diff = ScreenDiff()
        self.on_input: Callable[[bytes], object] = lambda data: None
        self.on_resize: Callable[[], object] = lambda: None
        self._title = self._shown_title = ""

    def send(self, data: bytes) -> None:
        raise NotImplementedError

    def ready(self) -> bool:
        """Whether to draw now. A terminal that says no must `repaint` later."""
        return self.showing

    def _write(self, text: str) -> None:
        if text:
            self.send(text.encode("utf-8", "replace"))

    def adapt(self, output: str) -> str:
        """Textual's output, cut down to what this terminal can show and does not show already."""
        output = reduce_colours(output, self.colours)
        return self.diff.changes(to_ascii(output) if self.ascii else output, self.size)

    def draw(self, output: str) -> None:
        if self.ready():
            self._write(self.adapt(output))

    def ring(self) -> None:
        if self.ready():
            self._write("\a")

    def set_title(self, text: str) -> None:
        """Name the window while the app shows. "" gives it back the title that it had."""
        self._title = printable(text[:_TITLE_LENGTH])
        if self.ready():
            self._write(self._retitle(self._title))

    def _retitle(self, title: str) -> str:
        shown, self._shown_title = self._shown_title, title
        if title == shown:
            return ""
        if not title:
            return _RESTORE_TITLE
        return f"{'' if shown else _KEEP_TITLE}\x1b]2;{to_ascii(title) if self.ascii else title}\x07"

    def enter(self) -> None:
        """Take over the screen."""
        self.showing = True
        self._write(_OTHER_SCREEN)
        self.repaint()

    def repaint(self) -> None:
        """Draw everything again, trusting nothing that the terminal was told before."""
        if self.ready():
            self._write(_MODES + (_MOUSE_ON if self.mouse else "") + self._retitle(self._title))
            self.diff.forget()
            self.on_resize()

    def parting(self) -> str:
        """What gives the screen back as it was found."""
        return self._retitle("") + _MOUSE_OFF + _LEAVE

    def leave(self) -> None:
        if self.showing:
            self._write(self.parting())
            self.showing = False

    def action_for(self, message: Message) -> Callable[[], object] | None:
        """What the terminal does about a key that is not for the app."""
        if isinstance(message, events.Key) and message.key not in self.bound:
            return self.own_keys.get(message.key)
        return None

    def driver_class(self) -> type[Driver]:
        return cast("type[Driver]", partial(StreamDriver, self))  # Textual only ever calls it


async def _emptied(pump: MessagePump) -> None:
    reached = asyncio.Event()
    if pump.call_later(reached.set):
        with suppress(TimeoutError):  # it was closed first
            async with asyncio.timeout(0.25):
                await reached.wait()


class StreamDriver(Driver):
    def __init__(self, terminal: Terminal, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self.app = app
        self.terminal = terminal
        self.tokenizer = Tokenizer()
        self.timer: asyncio.TimerHandle | None = None
        self.waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self.feeder: asyncio.Task[None] | None = None

    def write(self, data: str) -> None:
        self.terminal.draw(data)

    def start_application_mode(self) -> None:
        self.terminal.enter()
        context = contextvars.copy_context()  # Textual finds the running app through it
        self.terminal.on_input = lambda data: context.copy().run(self.receive, data)
        self.terminal.on_resize = lambda: context.copy().run(self.resized)
        self.resized()
        self.feeder = asyncio.create_task(self.feed())

    def resized(self) -> None:
        self.process_message(events.Resize.from_dimensions(self.terminal.size, None))

    def receive(self, data: bytes) -> None:
        loop = asyncio.get_running_loop()
        if self.timer:
            self.timer.cancel()
        self.deliver(self.tokenizer.feed(data, loop.time()))
        if wait := self.tokenizer.wait:
            self.timer = loop.call_later(wait, lambda: self.deliver(self.tokenizer.expire()))

    def deliver(self, tokens: list[str]) -> None:
        for token in tokens:
            for event in events_of(token):
                self.waiting.put_nowait(event)

    async def feed(self) -> None:
        """One event at a time. Keys that lag has bunched together would otherwise overtake each other."""
        while True:
            event = await self.waiting.get()
            await self.drain()
            if action := self.terminal.action_for(event):
                action()
            else:
                self.app.post_message(event.set_sender(self.app))
            await self.drain()

    async def drain(self) -> None:
        """Wait for the message queues through which an event, and whatever it causes, must pass."""
        await _emptied(self.app)
        if self.app.screen_stack:
            for node in (self.app.focused or self.app.screen).ancestors_with_self:
                await _emptied(node)

    def disable_input(self) -> None:
        self.terminal.on_input, self.terminal.on_resize = lambda data: None, lambda: None
        for pending in (self.timer, self.feeder):
            if pending:
                pending.cancel()

    def stop_application_mode(self) -> None:
        self.disable_input()
        self.terminal.leave()
