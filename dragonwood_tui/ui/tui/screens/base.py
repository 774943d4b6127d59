"""What all screens share: remappable keys, the key line, and the notice for a small terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from textual import events, getters
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Static

from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.keybar import paint_keybar
from dragonwood_tui.ui.tui.widgets.scene import Control
from dragonwood_tui.ui.tui.widgets.table import MIN_HEIGHT, MIN_WIDTH

if TYPE_CHECKING:
    from dragonwood_tui.ui.tui.app import DragonwoodApp

Result = TypeVar("Result")
GUARD = 0.4  # seconds after a surprise in which Enter is taken for the bounce of an earlier press
_NATIVE = {
    "up": "up",
    "down": "down",
    "left": "left",
    "right": "right",
    "confirm": "enter",
    "toggle": "space",
}


def now() -> float:
    """On the clock that stamps events."""
    return Message().time


def button(label: str, id: str) -> Button:
    made = Button(Content(f"[ {label} ]"), id=id, compact=True)
    made.active_effect_duration = 0
    return made


def text_field(value: str, id: str, max_length: int) -> Input:
    field = Input(value, id=id, compact=True, max_length=max_length)
    field.cursor_blink = False  # an idle screen sends nothing
    return field


class BaseScreen(Screen[Result]):
    """A key, a click on the key line, a button or a menu entry is a command, and calls `do_COMMAND`."""

    if TYPE_CHECKING:
        app = getters.app(DragonwoodApp)

    heading = ""
    guarded = False  # whether it appears unasked, so that an Enter meant for the last screen must not count

    def __init__(self) -> None:
        super().__init__()
        self.opened = now()
        self.keybar = Canvas(
            lambda grid: paint_keybar(grid, self.controls(), self.app.account.config.keys), "keybar"
        )

    def compose(self) -> ComposeResult:
        if self.heading:
            yield Static(Content(self.heading), id="heading")
        yield from self.body()
        yield self.keybar
        yield Static(
            f"Too small: enlarge to {MIN_WIDTH}x{MIN_HEIGHT}, or use --plain. The game waits.", id="small"
        )

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def controls(self) -> list[Control]:
        return [
            ("up|down", "move"),
            ("confirm", "choose"),
            ("back", "back"),
            ("help", "help"),
            ("quit", "quit"),
        ]

    def obey(self, command: str, time: float) -> bool:
        """Carry out a command like "quit" or "pick 3", given at this time. False if it is not ours."""
        if command == "confirm" and self.guarded and time < self.opened + GUARD:
            return True
        name, _, argument = command.partition(" ")
        handler: Any = getattr(self, f"do_{name}", None)
        if handler is not None:
            handler(*[argument] * bool(argument))
        return handler is not None

    def on_key(self, event: events.Key) -> None:
        command = self.app.command_for(event)
        if not self.is_active:  # it was pressed for this screen, and must not act on the next
            event.stop()
        elif self.obey(command, event.time):
            event.stop()
            event.prevent_default()
        elif _NATIVE.get(command, event.key) != event.key and event.key not in _NATIVE.values():
            event.stop()
            self.app.simulate_key(_NATIVE[command])  # a remapped key, for a stock widget

    def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        if self.is_active and not self.obey(message.command, message.time) and message.command in _NATIVE:
            self.app.simulate_key(_NATIVE[message.command])

    def on_button_pressed(self, message: Button.Pressed) -> None:
        # A widget's id cannot hold a space, so a dash comes before a command's argument.
        self._obey_widget((message.button.id or "").replace("-", " ", 1), message.time)

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self._obey_widget(message.option.id, message.time)

    def _obey_widget(self, command: str | None, time: float) -> None:
        if self.is_active and command and not (self.guarded and time < self.opened + GUARD):
            self.obey(command, time)

    def do_back(self) -> None:
        self.dismiss(None)

    def do_help(self) -> None:
        self.app.show_help()

    def do_quit(self) -> None:
        self.app.leave_table(self.app.exit)
