"""Fields of the lab's forms: the number of seats, a bot's checkbox and a weight's dial."""

from collections.abc import Callable
from typing import Any, ClassVar

from rich.cells import set_cell_size
from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from ai.players.weights import WEIGHTS
from dragonwood_tui.lab.draft import BotDraft, meaning
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.paint.grid import fit
from dragonwood_tui.ui.tui.screens.base import NARROW
from dragonwood_tui.ui.tui.screens.dialogs import AskText
from dragonwood_tui.ui.tui.widgets import Choice

_FOCUSED = "bold reverse $primary"
_NAME_WIDTH = 1 + max(map(len, WEIGHTS))
_NUMBER_WIDTH = 8


def seats_choice(seats: int, about: str) -> Choice:
    """Make the field that chooses 2, 3 or 4 seats."""
    return Choice("Seats", {count: (str(count), about) for count in (2, 3, 4)}, seats, "players")


def ask_until_valid(
    app: App[Any], account: Account, question: str, value: str, max_length: int, accept: Callable[[str], None]
) -> None:
    """Ask for a line, again and again until `accept` raises no `Problem` or the player cancels."""

    def answered(typed: str | None) -> None:
        try:
            if typed is not None:
                accept(typed)
        except Problem as error:
            ask_until_valid(app, account, account.explain(error), typed or "", max_length, accept)

    app.push_screen(AskText(account, question, value, max_length), answered)


class BotCheckbox(Choice):
    """A bot's name and description, with a box to tick if it should play."""

    def __init__(self, bot: str, about: str, id: str, *, ticked: bool) -> None:
        super().__init__("", {False: (bot, about), True: (bot, about)}, ticked, id)
        self.bot = bot

    def render(self) -> Content:
        name, about = self.options[self.value]
        room = (
            self.size.width
            if self.app.size.width < NARROW
            else max(18, min(31, Content(name).cell_length + 4))
        )
        box = fit(f"[{'x' if self.value else ' '}] {name}", room)
        gap = set_cell_size(box, room + 2)[len(box) :]
        style = _FOCUSED if self.has_focus else "bold" if self.value else ""
        rest = self.size.width - room - 2
        return Content.assemble((box, style), (gap + fit(about, rest) if rest > 0 else "", "$text-muted"))


class Dial(Widget, can_focus=True):
    """A weight's value between two arrows. Click an arrow to change it, or the number to type another."""

    DEFAULT_CSS = "Dial { height: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("left", "turn(-1)"),
        bound("right", "turn(1)"),
        bound("toggle", "type"),
        bound("undo", "reset"),
    ]

    class Turned(Message):
        """The weight has changed."""

    class TypingRequested(Message):
        """The player wants to type this dial's value."""

        def __init__(self, dial: "Dial") -> None:
            super().__init__()
            self.dial = dial

    def __init__(self, draft: BotDraft, weight: str) -> None:
        super().__init__(id=f"weight-{weight}")
        self.draft = draft
        self.weight = weight

    def render(self) -> Content:
        draft, weight = self.draft, self.weight
        number = fit(f"{draft.value(weight):g}", _NUMBER_WIDTH)
        was = f"was {draft.original(weight):g}  " if weight in draft.changes else ""
        room = self.size.width - _NAME_WIDTH - _NUMBER_WIDTH - 5
        about = "" if self.app.size.width < NARROW else fit(meaning(weight), room - len(was))
        return Content.assemble(
            (f"{weight:{_NAME_WIDTH}}", "bold $primary" if was else ""),
            (f"◄ {number:>{_NUMBER_WIDTH}} ►", _FOCUSED if self.has_focus else "bold"),
            (f" {fit(was.strip(), room)}{'  ' if was and about else ''}", "$primary"),
            (about, "$text-muted"),
        )

    def announce_change(self) -> None:
        """Redraw, and tell the screen that the weight has changed."""
        self.refresh()
        self.post_message(self.Turned())

    def action_turn(self, step: int) -> None:
        self.draft.nudge(self.weight, step)
        self.announce_change()

    def action_reset(self) -> None:
        self.draft.reset(self.weight)
        self.announce_change()

    def action_type(self) -> None:
        self.post_message(self.TypingRequested(self))

    def on_click(self, event: events.Click) -> None:
        """Turn the dial if an arrow was clicked, or ask for a value if the number was."""
        x = event.x - _NAME_WIDTH
        if 0 <= x < 2 or 0 <= x - _NUMBER_WIDTH - 2 < 2:
            self.action_turn(-1 if x < 2 else 1)
        elif 0 <= x < _NUMBER_WIDTH + 2:
            self.action_type()
