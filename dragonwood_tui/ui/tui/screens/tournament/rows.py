"""Lines of the Tournament's forms: a bot to tick, and a weight to turn."""

from typing import ClassVar

from rich.cells import set_cell_size
from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from ai.players.weights import WEIGHTS
from dragonwood_tui.lab.draft import BotDraft, meaning
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.base import NARROW
from dragonwood_tui.ui.tui.widgets.choice import Choice
from dragonwood_tui.ui.tui.widgets.grid import fit

_FOCUSED = "bold reverse $primary"
_NAME = 1 + max(map(len, WEIGHTS))
_NUMBER = 8


def seats_choice(seats: int, about: str) -> Choice:
    return Choice("Seats", {count: (str(count), about) for count in (2, 3, 4)}, seats, "seats")


class Tick(Choice):
    def __init__(self, bot: str, about: str, value: bool, id: str) -> None:
        super().__init__("", {False: (bot, about), True: (bot, about)}, value, id)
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
    """A click on an arrow turns it, and one on the number asks for another."""

    DEFAULT_CSS = "Dial { height: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("left", "turn(-1)"),
        bound("right", "turn(1)"),
        bound("toggle", "type"),
        bound("undo", "reset"),
    ]

    class Turned(Message):
        pass

    class Opened(Message):
        def __init__(self, dial: "Dial") -> None:
            super().__init__()
            self.dial = dial

    def __init__(self, draft: BotDraft, weight: str) -> None:
        super().__init__(id=f"weight-{weight}")
        self.draft = draft
        self.weight = weight

    def render(self) -> Content:
        draft, weight = self.draft, self.weight
        number = fit(f"{draft.value(weight):g}", _NUMBER)
        was = f"was {draft.original(weight):g}  " if weight in draft.changes else ""
        room = self.size.width - _NAME - _NUMBER - 5
        about = "" if self.app.size.width < NARROW else fit(meaning(weight), room - len(was))
        return Content.assemble(
            (f"{weight:{_NAME}}", "bold $primary" if was else ""),
            (f"◄ {number:>{_NUMBER}} ►", _FOCUSED if self.has_focus else "bold"),
            (f" {fit(was.strip(), room)}{'  ' * bool(was and about)}", "$primary"),
            (about, "$text-muted"),
        )

    def turned(self) -> None:
        self.refresh()
        self.post_message(self.Turned())

    def action_turn(self, step: int) -> None:
        self.draft.nudge(self.weight, step)
        self.turned()

    def action_reset(self) -> None:
        self.draft.reset(self.weight)
        self.turned()

    def action_type(self) -> None:
        self.post_message(self.Opened(self))

    def on_click(self, event: events.Click) -> None:
        x = event.x - _NAME
        if 0 <= x < 2 or 0 <= x - _NUMBER - 2 < 2:
            self.action_turn(-1 if x < 2 else 1)
        elif 0 <= x < _NUMBER + 2:
            self.action_type()
