"""What all screens share: the key line, the notice for a small terminal, and doing what the player asks."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, ClassVar, Protocol, TypeVar, runtime_checkable

from textual.app import App, ComposeResult
from textual.content import Content
from textual.geometry import Region
from textual.layout import WidgetPlacement
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import OptionList, Static

from dragonwood_tui.config.keys import Keymap
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.table import typeahead
from dragonwood_tui.play.table.commands import NOTHING, Aim, Command, Do, Menu, Pick, Reply, Show, Sit, Switch
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.terminal.internals import ThriftyScreen
from dragonwood_tui.ui.tui.paint.grid import Call, Grid
from dragonwood_tui.ui.tui.paint.keybar import paint_keybar
from dragonwood_tui.ui.tui.paint.layout import NEEDS, fits
from dragonwood_tui.ui.tui.scenery import Forest
from dragonwood_tui.ui.tui.widgets import NARROW, ActionButton, Canvas, Picker, TitledBox, bound

Result = TypeVar("Result")
TALL = 23  # rows from which screens have room for margins
WAYS_OUT: list[Control] = [("back", "back"), ("help", "help"), ("quit", "quit")]
TOO_SMALL = f"Too small: enlarge to {NEEDS}, or use --plain."


@dataclass
class Replied(Message):
    """Act on a controller's reply. A screen with no controller may make one up, to sit at a table or quit."""

    reply: Reply | None


@dataclass
class SettingChanged(Message):
    """Apply the display setting of this name, which the player has just changed."""

    name: str


def do_nothing() -> None:
    """The action of an answer that only closes its dialog."""


def now() -> float:
    """Return the time on the clock that Textual uses to stamp events."""
    return Message().time


@contextmanager
def reporting(app: App[Any], account: Account) -> Iterator[None]:
    """Catch a `Problem` or an `OSError` in the block, and show it in a dialog."""
    try:
        yield
    except (Problem, OSError) as problem:
        app.post_message(Replied(Menu(account.explain(problem), {NOTHING: "OK"})))


@runtime_checkable
class KeyLinePainter(Protocol):
    """An app that paints its screens' key lines itself, as a server's does to make room for talk."""

    def paint_key_line(self, grid: Grid, controls: list[Control], flash: str) -> None:
        """Paint the bottom line of the screen."""


class BaseScreen(ThriftyScreen[Result]):
    """A screen with an optional heading, a `body`, and the key line.

    Give it a `frame_width` to have its body framed and centred, with the heading as the frame's title.
    """

    BINDINGS = bound(back="back", help="help", quit="app.quit")

    BLANK = True  # which spares Textual from drawing the background line by line

    heading = ""
    frame_width: ClassVar[int | None] = None  # the most columns that the frame takes
    frame_height: ClassVar[int | None] = None  # the most rows; with None, it is as high as its contents
    own_keys: ClassVar[Keymap] = {}  # for commands that `[keys]` does not have

    def __init__(self, account: Account) -> None:
        super().__init__()
        self.account = account
        self.safe_at = 0.0  # buttons ignore presses before this time
        self.pressed_at = 0.0  # the time of the latest click or, at a table, key
        self.flash = ""  # shown on the key line until the next key
        self.keybar = Canvas(self._paint_keybar, "keybar")
        self.too_small_notice = Static(f"{TOO_SMALL} The game waits.", id="small")

    def compose(self) -> ComposeResult:
        self._note_size()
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

    def _note_size(self) -> None:
        """Set the classes for the window's size. Textual's breakpoints would make a new screen jump once."""
        tall = self.app.size.height >= TALL
        self.update_classes({"-narrow": self.narrow, "-tall": tall, "-low": not tall}, animate=False)
        self.too_small_notice.display = not fits(*self.app.size)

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
        return [("move", "up", "down"), ("choose", "confirm"), *WAYS_OUT]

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
            paint_keybar(grid, self.controls(), self.account.config.keys | self.own_keys, self.flash)

    # Keeping up to date

    def catch_up(self) -> None:
        """Read whatever may have changed: on opening, on being uncovered, and after a flow."""

    def show(self) -> None:
        """Fill the widgets in to suit the window, after `catch_up` and after each change of size."""

    def on_screen_resume(self) -> None:
        with reporting(self.app, self.account):
            try:
                self.catch_up()
            except (Problem, OSError):
                self.action_back()  # or closing the dialog would only raise it again
                raise
            self.show()

    def on_resize(self) -> None:
        self._note_size()
        self.show()

    def repaint(self) -> None:
        """Paint every canvas again, the key line included."""
        for canvas in self.walk_children(Canvas):
            canvas.repaint()

    def show_heading(self, text: str) -> None:
        """Change the title of the screen's frame."""
        self.query_one(TitledBox).border_title = Content(text)

    def show_flash(self, text: str) -> None:
        """Show a message on the key line until the next key. An empty one restores the keys."""
        if text != self.flash:
            self.flash = text
            self.keybar.repaint()

    # Doing what the player asks

    def perform(self, act: Callable[..., Any], *arguments: object) -> None:
        """Call a function, and `go_on_to` what it returns. Any problem is shown in a dialog.

        An async one may wait for answers or for work, while the keys still act. Leaving the screen drops it,
        and so does starting another.
        """
        if iscoroutinefunction(act):
            work: Callable[[], Any] = partial(self._wait_for, act, *arguments)
            self.run_worker(work, group="acts", exclusive=True)
        else:
            with reporting(self.app, self.account):
                self.go_on_to(act(*arguments))

    async def _wait_for(self, act: Callable[..., Awaitable[object]], *arguments: object) -> None:
        with reporting(self.app, self.account):
            self.go_on_to(await act(*arguments))
        if self.is_active:  # it was uncovered before the act made its last change
            self.on_screen_resume()

    def go_on_to(self, result: object) -> None:
        """Open a screen, sit at a table, or have the app follow a reply. Anything else is ignored."""
        if isinstance(result, Screen):
            self.app.push_screen(result)
        elif isinstance(result, Table | Reply):  # straight to the app, since this screen may be closing
            self.app.post_message(Replied(Sit(result) if isinstance(result, Table) else result))

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        """Carry out the command, the action or the binding that a click names."""
        self.pressed_at = message.clicked_at
        if not self.is_active:
            return
        if not isinstance(message.target, str):
            self.do(message.target)
        elif isinstance(message.target, Call) and message.clicked_at >= self.safe_at:
            await self.run_action(message.target)
        else:
            for node, binding, *_ in self.active_bindings.values():
                name = binding.id or binding.action
                if name == message.target and await self.app.run_action(binding.action, node):
                    break

    def do(self, command: Command) -> None:
        """Carry out one of the table's commands, on a screen that shows a table."""

    def action_do(self, name: str) -> None:
        self.do(Do(name))

    def action_aim(self, place: int) -> None:
        self.do(Aim(place))

    def hold_buttons(self) -> None:
        """Ignore presses for a moment, since they may be meant for what was on show before."""
        self.safe_at = now() + typeahead.GUARD_SECONDS

    def on_action_button_pressed(self, message: ActionButton.Pressed) -> None:
        """Run the button's action, unless the press was meant for the previous screen."""
        if self.is_active and message.time >= self.safe_at:
            self.perform(message.act)

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        if self.is_active and isinstance(picker := message.option_list, Picker):
            self.perform(picker.entries[message.option_index].act or do_nothing)

    @property
    def narrow(self) -> bool:
        """Whether the window is too narrow to put things side by side."""
        return self.app.size.width < NARROW

    def action_back(self) -> None:
        self.dismiss(None)

    def action_help(self) -> None:
        self.go_on_to(Show.HELP)
