"""What all screens share: their messages to the app, the key line, and the notice for a small terminal."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Protocol, TypeVar, runtime_checkable

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.geometry import Region
from textual.layout import WidgetPlacement
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, OptionList, Static

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table import typeahead
from dragonwood_tui.play.table.commands import Aim, Pick, Reply, Show, Switch
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.terminal.internals import CachedBindingsScreen
from dragonwood_tui.ui.tui.paint.grid import Call, Grid
from dragonwood_tui.ui.tui.paint.keybar import paint_keybar
from dragonwood_tui.ui.tui.paint.layout import NEEDS, fits
from dragonwood_tui.ui.tui.scenery import Forest
from dragonwood_tui.ui.tui.widgets import ActionButton, Canvas, Picker, TitledBox, bound

Result = TypeVar("Result")
NARROW = 72  # columns, below which a screen stacks what it would put side by side
TALL = 23  # rows from which screens have room for margins
TOO_SMALL = f"Too small: enlarge to {NEEDS}, or use --plain."


@dataclass
class Replied(Message):
    """Act on a controller's reply. A screen with no controller may make one up, to sit at a table or quit."""

    reply: Reply | None


@dataclass
class SettingChanged(Message):
    """Apply the display setting of this name, which the player has just changed."""

    name: str


def now() -> float:
    """Return the time on the clock that Textual uses to stamp events."""
    return Message().time


@runtime_checkable
class KeyLinePainter(Protocol):
    """An app that paints its screens' key lines itself, as a server's does to make room for talk."""

    def paint_key_line(self, grid: Grid, controls: list[Control], flash: str) -> None:
        """Paint the bottom line of the screen."""


class BaseScreen(CachedBindingsScreen[Result]):
    """A screen with an optional heading, a `body`, and the key line.

    Give it a `frame_width` to have its body framed and centred, with the heading as the frame's title.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        bound("back", "back"),
        bound("help", "help"),
        bound("quit", "app.quit"),
    ]

    heading = ""
    frame_width: ClassVar[int | None] = None  # the most columns that the frame takes
    frame_height: ClassVar[int | None] = None  # the most rows; with None, it is as high as its contents

    def __init__(self, account: Account) -> None:
        super().__init__()
        self.account = account
        self.safe_at = 0.0  # buttons ignore presses before this time
        self.flash = ""  # shown on the key line until the next key
        self.keybar = Canvas(self._paint_keybar, "keybar")
        self.too_small_notice = Static(f"{TOO_SMALL} The game waits.", id="small")

    def compose(self) -> ComposeResult:
        # Textual sets these only after the first layout, which would make the screen jump once.
        self.add_class(
            "-narrow" if self.narrow else "-wide", "-tall" if self.app.size.height >= TALL else "-low"
        )
        if self.frame_width:
            self.add_class("framed")
            frame = TitledBox(
                *self.body(), title=self.heading, width=self.frame_width, height=self.frame_height
            )
            yield from (Forest(frame), frame)
        else:
            if self.heading:
                yield Static(Content(self.heading), id="heading")
            yield from self.body()
        yield self.keybar
        yield self.too_small_notice

    def process_layout(self, placements: list[WidgetPlacement]) -> list[WidgetPlacement]:
        """Shrink any frame to its contents, before Textual centres it."""
        return [
            each._replace(region=each.widget.cut_to_contents(each.region))
            if isinstance(each.widget, TitledBox)
            else each
            for each in placements
        ]

    def body(self) -> Iterable[Widget]:
        """Return the widgets that go between the heading and the key line."""
        raise NotImplementedError

    def controls(self) -> list[Control]:
        """Return what the key line lists."""
        return [
            ("move", "up", "down"),
            ("choose", "confirm"),
            ("back", "back"),
            ("help", "help"),
            ("quit", "quit"),
        ]

    def position_in_question(self) -> list[Region]:
        """Return where the cards and attacks of a table are drawn, for a dialog to keep clear of."""
        return [
            area.translate(canvas.region.offset)
            for canvas in self.query(Canvas)
            for area, target in canvas.grid.zones
            if isinstance(target, Aim | Pick | Switch)
        ]

    def _paint_keybar(self, grid: Grid) -> None:
        if isinstance(self.app, KeyLinePainter):
            self.app.paint_key_line(grid, self.controls(), self.flash)
        else:
            paint_keybar(grid, self.controls(), self.account.config.keys, self.flash)

    def on_mount(self) -> None:
        self.squeeze_buttons()  # before the first layout, so that they do not jump

    def on_screen_resume(self) -> None:
        """Catch up with whatever has changed: on opening, on being uncovered, and after a flow."""

    def on_resize(self, event: events.Resize) -> None:
        self.too_small_notice.display = not fits(*event.size)
        self.squeeze_buttons()

    def squeeze_buttons(self) -> None:
        """In a narrow window, drop the brackets of the buttons in any `.squeezes` container."""
        for button in self.query(".squeezes ActionButton").results(ActionButton):
            button.squeeze(tight=self.narrow)

    def show_heading(self, text: str) -> None:
        """Change the title of the screen's frame."""
        self.query_one(TitledBox).border_title = Content(text)

    def show_flash(self, text: str) -> None:
        """Show a message on the key line until the next key. An empty one restores the keys."""
        if text != self.flash:
            self.flash = text
            self.keybar.repaint()

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        """Run the action or the binding that a click names."""
        if self.is_active and isinstance(message.target, Call) and message.time >= self.safe_at:
            await self.run_action(message.target)
        elif self.is_active and isinstance(message.target, str):
            for node, binding, *_ in self.active_bindings.values():
                if binding.id == message.target and await self.app.run_action(binding.action, node):
                    break

    def hold_buttons(self) -> None:
        """Ignore presses for a moment, since they may be meant for what was on show before."""
        self.safe_at = now() + typeahead.GUARD_SECONDS

    def on_button_pressed(self, message: Button.Pressed) -> None:
        """Run the button's action, unless the press was meant for the previous screen."""
        if self.is_active and isinstance(message.button, ActionButton) and message.time >= self.safe_at:
            message.button.act()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        picker = message.option_list
        if (
            self.is_active
            and isinstance(picker, Picker)
            and (act := picker.entries[message.option_index].act)
        ):
            act()

    @property
    def narrow(self) -> bool:
        """Whether the window is too narrow to put things side by side."""
        return self.app.size.width < NARROW

    def ask_app(self, message: Message) -> None:
        """Post a message straight to the app, since this screen may close before it could bubble up."""
        self.app.post_message(message)

    def action_back(self) -> None:
        self.dismiss(None)

    def action_help(self) -> None:
        self.ask_app(Replied(Show.HELP))
