"""Every use of Textual's private parts. pyproject.toml bounds its version for the sake of this file."""

import io
import re
import sys
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from rich.console import Console
from rich.theme import Theme
from textual import events
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.binding import BindingsMap
from textual.cache import LRUCache
from textual.css.query import QueryError
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode, NoScreen
from textual.filter import Monochrome
from textual.geometry import Region, Size
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.widget import MountError, Widget

from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.terminal.tokens import PASTE_END, PASTE_START

# Textual reads the number in most other sequences as a character: F18, `ESC [ 32 ~`, would be a space.
_KEY_OR_CLICK = re.compile(
    r"\x1bO.|\x1b\[(\[.|(1;\d+)?[A-FHPQSZ]|[a-d]|([1-8]|1[1-57-9]|2[0134])(;\d+)?~|(27|\d+;5)u|<[\d;]+[Mm])"
)

Result = TypeVar("Result")


def events_of(token: str) -> list[events.Event]:
    """Return the event for one whole key press, click or paste, in a list. Other sequences give none."""
    if token == "\x1b":
        return [events.Key("escape", token)]
    if token.startswith(PASTE_START):
        lines = token.removeprefix(PASTE_START).removesuffix(PASTE_END).expandtabs(4).splitlines()
        return [events.Paste("\n".join(map(printable, lines)))] if lines else []
    if len(token) > 1 and not _KEY_OR_CLICK.fullmatch(token):
        return []
    try:
        parsed = list(XTermParser().feed(token))
    except (ValueError, OverflowError):
        return []
    wanted: list[events.Event] = [
        event for event in parsed if isinstance(event, events.Key | events.MouseEvent)
    ]
    return wanted if len(wanted) == 1 else []


def detach(app: App[Any]) -> None:
    """Make an app independent of this process's environment and streams, so that several can share it.

    It then always draws in full colour, which `palette` reduces for each terminal.
    """
    app.console = Console(
        color_system="truecolor",
        file=app.console.file,
        highlight=False,
        emoji=False,
        legacy_windows=False,
        force_terminal=True,
        safe_box=False,
        no_color=False,
        theme=Theme(
            {"markdown.h2": "bold underline", "markdown.table.header": "bold", "markdown.table.border": "dim"}
        ),
    )
    app.no_color = False
    app._filters = [each for each in app._filters if not isinstance(each, Monochrome)]
    app._capture_stdout, app._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]
    app.error_console = Console(file=io.StringIO())  # its traceback would show hidden cards among the locals
    _ignore_errors_from_exiting(app)


def _ignore_errors_from_exiting(app: App[Any]) -> None:
    """Ignore errors about missing widgets once the app is exiting.

    An exiting app mounts no more widgets, so a screen that was just opening cannot find its own.
    """
    crash = app._handle_exception

    def handle(error: Exception) -> None:
        if not (app._exit and isinstance(error, QueryError | NoScreen | MountError)):
            crash(error)

    app._handle_exception = handle  # type: ignore[method-assign]


def read_windows_keys_with(parser: Callable[..., object]) -> None:
    """Make Textual's Windows input thread use this parser in place of its own."""
    from textual.drivers import win32

    vars(win32)["XTermParser"] = parser


def refresh_rows(widget: Widget, rows: list[int]) -> None:
    """Have some rows of a widget drawn again, without waiting for the widget's own task to get a turn."""
    if rows:
        widget.refresh(*(Region(0, y, widget.size.width, 1) for y in rows))
        widget._check_refresh()


class ThriftyScreen(Screen[Result]):
    """A screen without the repeated work and the waits that would slow its answer to a key."""

    _chain: tuple[Widget | None, list[tuple[DOMNode, BindingsMap]]] | None = None

    @property
    def _binding_chain(self) -> list[tuple[DOMNode, BindingsMap]]:
        """The bindings, which change only as the focus moves. Textual would list them twice for each key."""
        if self._chain is None or self._chain[0] is not self.focused:
            self._chain = self.focused, super()._binding_chain
        return self._chain[1]

    def on_idle(self) -> None:
        """Draw what has changed. Just after a frame, such as a typed key's, Textual would first wait."""
        if self._dirty_widgets and not self._layout_required:
            self._on_timer_update()

    def _screen_resized(self, size: Size) -> None:
        """Lay out only for a new size. Textual would also lay out and draw each new screen twice."""
        if size != self._size:
            super()._screen_resized(size)


class SharedStylesheet(Stylesheet):
    """Parses each source once for each theme. Textual would do so twice for every app, and so every guest."""

    _parsed: ClassVar[dict[object, LRUCache[Any, Any]]] = {}  # by the theme's variables

    def __init__(self, variables: dict[str, str]) -> None:
        super().__init__()
        self.set_variables(variables)

    def set_variables(self, variables: dict[str, str]) -> None:
        self._parse_cache = LRUCache(1)  # for Textual to clear, in place of the shared one
        super().set_variables(variables)
        self._parse_cache = self._parsed.setdefault(frozenset(variables.items()), LRUCache(256))

    def reparse(self) -> None:
        self.parse()


async def run_binding(app: App[Any], key: str) -> bool:
    """Run the action that a key is bound to, and return whether there was one."""
    return await app._check_bindings(key)


def is_idle(pump: MessagePump) -> bool:
    """Whether a widget or app has handled all its messages, and is waiting for another."""
    queue: Any = pump._message_queue
    return queue.empty() and bool(queue.ready_event._waiters)


def forget_closed_apps() -> None:
    """Clear Textual's method caches, which keep up to a thousand closed apps in memory."""
    StylesCache.get_inner_outer.cache_clear()
    XTermParser._parse_extended_key.cache_clear()


def crash_of(app: App[Any]) -> BaseException | None:
    """Return the exception that ended the app, if one did."""
    return app._exception
