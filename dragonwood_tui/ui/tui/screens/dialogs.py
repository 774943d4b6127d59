"""Small questions. Each returns its answer, or None if the player backs out."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from rich.cells import cell_len
from textual.app import App
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Offset, Region, Size
from textual.layout import WidgetPlacement
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from dragonwood_tui.config.keys import AIMS
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.ui.tui.paint import gallery
from dragonwood_tui.ui.tui.screens.base import BaseScreen, do_nothing
from dragonwood_tui.ui.tui.widgets import (
    FRAME_TRIM,
    MOVE_FOCUS,
    Act,
    ActionButton,
    Canvas,
    Picker,
    PickerItem,
    bound,
    fixed_keys,
    text_field,
)
from saves.player import PORTRAITS

T = TypeVar("T")
_NARROWEST_INSIDE, _WIDEST_INSIDE = 36, 70  # columns inside a box
_BOX_TRIM = 6  # the columns of its border and padding
_LIST_ROWS = 18  # the most that a gallery takes as a list
_BUTTON_TRIM = 7  # the columns of a button's brackets, padding and margin


def place_box(box: Size, window: Size, keep_clear: Sequence[Region]) -> Offset:
    """Return where a box hides the least of these regions. Of equal places, it takes the most central."""
    whole = Region.from_union(keep_clear) if keep_clear else window.region
    x = max(0, min(whole.x + (whole.width - box.width) // 2, window.width - box.width))
    middle = whole.y + (whole.height - box.height) // 2

    def cost(y: int) -> tuple[int, int]:
        covered = Region(x, y, *box)
        return sum(covered.intersection(area).area for area in keep_clear), abs(y - middle)

    return Offset(x, min(range(max(0, window.height - box.height) + 1), key=cost))


class Dialog(BaseScreen[T | None], ModalScreen[T | None]):
    """The base of screens that ask one question and return its answer.

    A body with the id "box" floats over the screen behind, and keeps clear of a table's cards if it can.
    """

    BLANK = False

    def __init__(self, account: Account, question: str) -> None:
        super().__init__(account)
        self.question = question

    def action_help(self) -> None:
        """Show the help of the screen that asked, which may have its own."""
        if behind := behind_dialogs(self.app):
            behind.action_help()

    def show(self) -> None:
        """Place the box again once the table behind has been drawn at its new size."""
        for box in self.query("#box"):
            self.call_after_refresh(box.refresh, layout=True)

    def process_layout(self, placements: list[WidgetPlacement]) -> list[WidgetPlacement]:
        """Move the box to its place, once Textual has measured it."""
        if [each.widget.id for each in placements] != ["box"]:
            return placements
        behind = behind_dialogs(self.app)
        keep_clear = behind.position_in_question() if behind else []
        above_key_line = Size(self.app.size.width, self.app.size.height - 1)
        box = placements[0].region
        return WidgetPlacement.translate(placements, place_box(box.size, above_key_line, keep_clear))


def behind_dialogs(app: App[Any]) -> BaseScreen[Any] | None:
    """Return the uppermost screen that is not a dialog."""
    screens = (each for each in reversed(app.screen_stack) if isinstance(each, BaseScreen))
    return next((each for each in screens if not isinstance(each, Dialog)), None)


class Ask(Dialog[T]):
    """A question with a list of answers. The first is selected at the start, so make it the harmless one.

    One or two answers go side by side if they fit, so that the box hides less.
    """

    BINDINGS = MOVE_FOCUS

    def __init__(self, account: Account, question: str, answers: Mapping[T, str]) -> None:
        super().__init__(account, question)
        self.answers = answers
        row_width = sum(cell_len(label) + _BUTTON_TRIM for label in answers.values())
        self.side_by_side = len(answers) <= 2 and row_width <= _NARROWEST_INSIDE

    def body(self) -> Iterable[Widget]:
        acts = [(label, partial(self.dismiss, answer)) for answer, label in self.answers.items()]
        answers: Widget
        if self.side_by_side:
            answers = Horizontal(*(ActionButton(*each) for each in acts), classes="buttons")
        else:
            answers = Picker([PickerItem(f" {label}", act) for label, act in acts])
        box = Vertical(Static(Content(self.question)), answers, id="box")
        longest = max(map(cell_len, [*self.question.splitlines(), *(f" {label} " for label, _ in acts)]))
        box.styles.width = min(max(longest, _NARROWEST_INSIDE), _WIDEST_INSIDE) + _BOX_TRIM
        yield box

    def controls(self) -> list[Control]:
        usual = super().controls()
        return [("move", "left", "right"), *usual[1:]] if self.side_by_side else usual


class AskText(Dialog[str]):
    """A question that is answered by typing a line."""

    BINDINGS = bound(confirm="ok")

    def __init__(self, account: Account, question: str, value: str, max_length: int) -> None:
        super().__init__(account, question)
        self.field = text_field(value, "text", max_length)

    def body(self) -> Iterable[Widget]:
        buttons = ActionButton("OK", self.action_ok), ActionButton("Cancel", self.action_back)
        yield Vertical(
            Static(Content(self.question)), self.field, Horizontal(*buttons, classes="buttons"), id="box"
        )

    def controls(self) -> list[Control]:
        return [("OK", "confirm"), ("cancel", "back")]

    def on_input_submitted(self, _: Input.Submitted) -> None:
        if self.is_active:
            self.action_ok()

    def action_ok(self) -> None:
        self.dismiss(self.field.value)


class GalleryScreen(BaseScreen[Any]):
    """Shows its `tiles`. One key or click picks one of them."""

    BINDINGS = bound(left="step(-1)", right="step(1)", up="change_row(-1)", down="change_row(1)")
    BINDINGS += bound(confirm="confirm", **{name: f"pick({index})" for index, name in enumerate(AIMS)})
    BINDINGS += fixed_keys(**{str(index + 1): f"pick({index})" for index in range(9)})

    frame_width = 113
    other_rows = 0  # that the frame holds besides the gallery

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.hold_buttons()  # so that a double click on the screen before picks nothing
        self.canvas = Canvas(lambda grid: gallery.paint_gallery(grid, self.tiles, self.selected), "gallery")
        self.tiles: list[gallery.Tile] = []
        self.selected = 0

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        return [("move", "left", "right", "up", "down"), *super().controls()[1:]]

    def show(self) -> None:
        """Fit the frame to the largest portraits that the window has room for."""
        room = self.app.size - FRAME_TRIM - (0, 1 + self.other_rows)
        portrait = gallery.portrait_size(room)
        size = gallery.tiled_size(portrait) if portrait else Size(room.width, _LIST_ROWS)
        self.canvas.styles.height = max(1, min(size.height + 1, room.height))
        self.query_one("#frame").styles.max_width = size.width + FRAME_TRIM.width + 2

    def _select(self, index: int) -> None:
        self.selected = index % len(self.tiles)
        self.canvas.repaint()

    def action_step(self, step: int) -> None:
        self._select(self.selected + step)

    def action_change_row(self, step: int) -> None:
        """Select the tile below (1) or above (-1). In a list, and past the last row, that is the next one."""
        index = self.selected + step * gallery.COLUMNS
        in_tiles = gallery.portrait_size(self.canvas.size) and self.selected < 2 * gallery.COLUMNS
        self._select(index if in_tiles and 0 <= index < 2 * gallery.COLUMNS else self.selected + step)

    def action_pick(self, index: int) -> None:
        if index < len(self.tiles):
            self._select(index)
            self.action_confirm()

    def action_confirm(self) -> None:
        self.perform(self.tiles[self.selected].act)


class AskPortrait(GalleryScreen):
    """A question whose answers are the people's portraits."""

    def __init__(self, account: Account, question: str) -> None:
        super().__init__(account)
        self.heading = question
        self.tiles = [gallery.Tile(name, "", partial(self.dismiss, name), name) for name in PORTRAITS]
        self.selected = PORTRAITS.index(account.progress().portrait)


class Dialogs:
    """The full screen's `Asker`, for use in whatever a screen `perform`s."""

    def __init__(self, app: App[Any], account: Account) -> None:
        self.app = app
        self.account = account

    async def confirm(self, question: str, verb: str) -> bool:
        return bool(await self.choose(question, {False: "Go back", True: verb}))

    async def choose(self, question: str, answers: Mapping[T, str]) -> T | None:
        pictured = tuple(answers.values()) == PORTRAITS
        screen = AskPortrait(self.account, question) if pictured else Ask(self.account, question, answers)
        answer: T | None = await self.app.push_screen_wait(screen)
        return answer

    async def text(self, question: str, value: str = "", limit: int = MAX_NAME) -> str | None:
        return await self.app.push_screen_wait(AskText(self.account, question, value, limit))


def run_flow(screen: BaseScreen[Any], flow: Callable[..., Awaitable[object]], *arguments: object) -> None:
    """Have a screen perform `flow(account, asker, *arguments)`, which asks its questions in dialogs."""
    screen.perform(flow, screen.account, Dialogs(screen.app, screen.account), *arguments)


def choose(screen: BaseScreen[Any], question: str, acts: Mapping[Act, str]) -> None:
    """Offer some things to do, and have the screen perform the one that is picked."""
    screen.app.push_screen(Ask(screen.account, question, acts), lambda act: screen.perform(act or do_nothing))
