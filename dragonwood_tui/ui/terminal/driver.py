"""A Textual driver over any stream of bytes."""

import asyncio
import contextvars
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, cast

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.driver import Driver
from textual.message import Message
from textual.message_pump import MessagePump

from dragonwood_tui.support.glyphs import AMBIGUOUS_SAMPLES, ambiguous_kind, to_ascii, to_narrow
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.terminal.diff import ScreenDiff
from dragonwood_tui.ui.terminal.internals import events_of, is_idle
from dragonwood_tui.ui.terminal.palette import reduce_colours
from dragonwood_tui.ui.terminal.tokens import Tokenizer

_MODES = "\x1b[0m\x1b[?25l\x1b[?7l\x1b[?2004h"  # no cursor, no wrapping, and marked pastes
_ALTERNATE_SCREEN = "\x1b[?1049h"
_LEAVE = "\x1b[0m\x1b[2J\x1b[H\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[?25h"
# Clicks and the wheel only. Reporting motion too would send bytes for every twitch of the mouse.
_MOUSE_ON = "\x1b[?1000h\x1b[?1006h"
_MOUSE_OFF = "\x1b[?1000l\x1b[?1006l"
_SAVE_TITLE = "\x1b[22;2t"
_RESTORE_TITLE = "\x1b]2;\x07\x1b[23;2t"  # a terminal that keeps no titles is left with its default
_TITLE_LENGTH = 100
# To learn how wide a terminal draws each sample, we print it in a slot of its own and ask where the cursor
# is. They go on row 2, since an answer about row 1 looks like the key F3.
_SLOT = 4  # columns
_ASK_WIDTHS = (
    "".join(f"\x1b[2;{1 + _SLOT * n}H{sample}\x1b[6n" for n, sample in enumerate(AMBIGUOUS_SAMPLES))
    + "\x1b[2K"
)
_CURSOR_AT = re.compile(r"\x1b\[2;(\d+)R")
_QUEUE_TIMEOUT = 0.25  # seconds to wait for a message queue, which may close before it empties
_PASSES = 2  # through the queues between two events: one for the first, and one for what it caused


class Repaint(events.Event):
    """The terminal has said something of itself that makes the picture on it wrong."""


def colours_in(environ: Mapping[str, str]) -> int:
    """Return how many colours to use on a terminal, going by its environment: 0, 16 or 256."""
    term = environ.get("TERM", "").lower()
    if environ.get("NO_COLOR") or re.match(r"vt\d|.*-(m|mono)$", term):
        return 0
    if re.search("256|direct|kitty|ghostty|alacritty|foot|wezterm", term):
        return 256
    says_so = environ.get("COLORTERM", "").lower() in ("truecolor", "24bit") or "WT_SESSION" in environ
    return 256 if says_so and "STY" not in environ else 16  # GNU screen inherits these from outside


class Terminal:
    """A terminal at the other end of a stream. While an app runs, its driver sets the two callbacks."""

    def __init__(self, size: tuple[int, int], colours: int) -> None:
        self.size = size
        self.colours = colours
        self.mouse = True
        self.ascii = False
        self.wide: frozenset[str] = frozenset()  # the kinds of ambiguous character that take two cells here
        self.bound: set[str] = set()  # keys that the app binds; they take priority over `own_keys`
        self.own_keys: dict[str, Callable[[], object]] = {"ctrl+l": self.repaint}
        self.showing = False
        self.diff = ScreenDiff()
        self.tokenizer = Tokenizer()
        self.on_input: Callable[[bytes], object] = lambda data: None
        self.on_resize: Callable[[], object] = lambda: None
        self._frame = self._title = self._shown_title = ""
        self._asked_widths = False

    @property
    def draws_pixels(self) -> bool:
        """Whether pixel art can be shown here. It takes 256 colours, and half blocks that fill one cell."""
        return self.colours >= 256 and "block" not in self.wide

    def send(self, data: bytes) -> None:
        """Write bytes to the terminal."""
        raise NotImplementedError

    def ready(self) -> bool:
        """Whether to draw now. A subclass that returns False must call `repaint` when it is ready again."""
        return self.showing

    def _write(self, text: str) -> None:
        if text:
            self.send(text.encode("utf-8", "replace"))

    def adapt(self, output: str) -> str:
        """Reduce Textual's output to what this terminal can show and is not showing already."""
        output = reduce_colours(output, self.colours)
        output = to_ascii(output) if self.ascii else to_narrow(output, self.wide)
        return self.diff.changes(output, self.size)

    def collect(self, output: str) -> None:
        """Keep some of Textual's output for `draw`. On Windows it cuts a frame up, even inside a code."""
        if self.showing:
            self._frame += output

    def draw(self) -> None:
        """Send the output that has been collected, unless the terminal is not ready for it."""
        output, self._frame = self._frame, ""
        if self.ready():
            self._write(self.adapt(output))

    def ring(self) -> None:
        """Ring the bell."""
        if self.ready():
            self._write("\a")

    def copy(self, text: str) -> None:
        """Ask the terminal to put text on its clipboard. It may ignore that, and does not say so."""
        if self.ready():
            self._write(f"\x1b]52;c;{b64encode(text.encode()).decode()}\x07")

    def set_title(self, text: str) -> None:
        """Set the window's title while the app is showing. An empty text restores the original title."""
        self._title = printable(text[:_TITLE_LENGTH])
        if self.ready():
            self._write(self._title_codes(self._title))

    def _title_codes(self, title: str) -> str:
        """Record this as the title on show, and return the escape codes that set it, if it changed."""
        shown, self._shown_title = self._shown_title, title
        if title == shown:
            return ""
        if not title:
            return _RESTORE_TITLE
        return f"{'' if shown else _SAVE_TITLE}\x1b]2;{to_ascii(title) if self.ascii else title}\x07"

    def enter(self) -> None:
        """Take over the screen."""
        self.showing = True
        self._write(_ALTERNATE_SCREEN)
        self.repaint()

    def repaint(self) -> None:
        """Set the terminal's modes and draw everything again, in case another program changed them."""
        if self.ready():
            self._write(_MODES + (_MOUSE_ON if self.mouse else "") + self._title_codes(self._title))
            if not (self.ascii or self._asked_widths):
                self._asked_widths = True
                self._write(_ASK_WIDTHS)
            self.diff.forget()
            self.on_resize()

    def events_in(self, tokens: list[str]) -> list[events.Event]:
        """Return the events for some tokens of input. An answer about a width is noted, and is no event."""
        before = self.wide
        for answer in filter(None, map(_CURSOR_AT.fullmatch, tokens)):
            slot, width = divmod(int(answer[1]) - 1, _SLOT)
            if width == 2 and slot < len(AMBIGUOUS_SAMPLES):
                self.wide |= {ambiguous_kind(AMBIGUOUS_SAMPLES[slot])}
        found = [event for token in tokens for event in events_of(token)]
        return found if self.wide == before else [Repaint(), *found]

    def restore_codes(self) -> str:
        """Return the escape codes that restore the title, the modes and the original screen."""
        return self._title_codes("") + _MOUSE_OFF + _LEAVE

    def leave(self) -> None:
        """Give the screen back as it was found."""
        if self.showing:
            self._write(self.restore_codes())
            self.showing = False

    def action_for(self, message: Message) -> Callable[[], object] | None:
        """Return the terminal's own handler for a key, such as Ctrl-L, or None if the app should get it."""
        if isinstance(message, Repaint):
            return self.repaint
        if isinstance(message, events.Key) and message.key not in self.bound:
            return self.own_keys.get(message.key)
        return None

    def driver_class(self) -> type[Driver]:
        """Return the `driver_class` argument that makes a Textual app run on this terminal."""
        return cast("type[Driver]", partial(StreamDriver, self))  # Textual only ever calls it


async def _wait_until_empty(pump: MessagePump) -> None:
    """Wait until a widget or app has handled the messages that are now in its queue."""
    reached = asyncio.Event()
    if pump.call_later(reached.set):
        with suppress(TimeoutError):  # it was closed first
            async with asyncio.timeout(_QUEUE_TIMEOUT):
                await reached.wait()


class StreamDriver(Driver):
    """The Textual driver that draws on a `Terminal` and turns its bytes into events."""

    def __init__(self, terminal: Terminal, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self.app = app
        self.terminal = terminal
        self.tokenizer = terminal.tokenizer
        self.timer: asyncio.TimerHandle | None = None
        self.waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self.feeder: asyncio.Task[None] | None = None

    def write(self, data: str) -> None:
        self.terminal.collect(data)

    def flush(self) -> None:
        self.terminal.draw()

    def start_application_mode(self) -> None:
        """Take over the screen, and start passing input and resizes to the app."""
        self.terminal.enter()
        context = contextvars.copy_context()  # Textual finds the running app through it
        self.terminal.on_input = lambda data: context.copy().run(self.receive, data)
        self.terminal.on_resize = lambda: context.copy().run(self.resized)
        self.resized()
        self.feeder = asyncio.create_task(self.feed())

    def resized(self) -> None:
        """Tell the app the terminal's size."""
        self.process_message(events.Resize.from_dimensions(self.terminal.size, None))

    def receive(self, data: bytes) -> None:
        """Queue the keys in these bytes, and start a timeout if they end in an unfinished sequence."""
        loop = asyncio.get_running_loop()
        if self.timer:
            self.timer.cancel()
        self.deliver(self.tokenizer.feed(data, loop.time()))
        if wait := self.tokenizer.wait:
            self.timer = loop.call_later(wait, lambda: self.deliver(self.tokenizer.expire()))

    def deliver(self, tokens: list[str]) -> None:
        """Queue the event for each token."""
        for event in self.terminal.events_in(tokens):
            self.waiting.put_nowait(event)

    async def feed(self) -> None:
        """Pass queued events to the app one at a time, so that keys that arrive together act in order."""
        while True:
            event = await self.waiting.get()
            for _ in range(_PASSES):
                await self.drain()
            if (action := self.terminal.action_for(event)) and not self._focus_binds(event):
                action()
            else:
                self.app.post_message(event.set_sender(self.app))

    def _focus_binds(self, event: events.Event) -> bool:
        """Whether the focused widget has its own use for a key, as an editor has for Ctrl-Z."""
        return (
            isinstance(event, events.Key)
            and bool(self.app.screen_stack)
            and event.key in self.app.active_bindings
        )

    def _path(self) -> list[DOMNode]:
        """List the nodes through which an event passes, from the focused widget up to the app."""
        return (
            (self.app.focused or self.app.screen).ancestors_with_self if self.app.screen_stack else [self.app]
        )

    async def drain(self) -> None:
        """Wait for the message queues through which an event, and whatever it causes, must pass.

        On a busy server each wait lets other guests go first, so there is none if they are all idle.
        """
        if not all(map(is_idle, self._path())):
            await _wait_until_empty(self.app)
            for node in self._path():
                await _wait_until_empty(node)

    def disable_input(self) -> None:
        self.terminal.on_input, self.terminal.on_resize = lambda data: None, lambda: None
        for pending in (self.timer, self.feeder):
            if pending:
                pending.cancel()

    def stop_application_mode(self) -> None:
        self.disable_input()
        self.terminal.leave()
