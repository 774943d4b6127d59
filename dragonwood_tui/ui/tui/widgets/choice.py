"""A line of a form: a label, and one of a few values."""

from collections.abc import Mapping
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.widgets.grid import fit, fit_exactly

_LABEL_WIDTH, _VALUE_WIDTH = 13, 14
_MIN_ABOUT_WIDTH = 31  # with less room than this, the line about the value is left out


class Choice(Widget, can_focus=True):
    """A labelled value that the arrow keys, Space or a click step through.

    `options` maps each value to its name and a line about it.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)"),
        Binding("right,space", "turn(1)"),
        bound("left", "turn(-1)"),
        bound("right", "turn(1)"),
        bound("toggle", "turn(1)"),
    ]

    class Changed(Message):
        """Posted when the player changes the value."""

        def __init__(self, choice: "Choice") -> None:
            super().__init__()
            self.choice = choice

    def __init__(self, label: str, options: Mapping[Any, tuple[str, str]], value: Any, id: str) -> None:
        super().__init__(id=id)
        self.label = f"{label:{_LABEL_WIDTH}}"
        self.options = options
        self.value = value if value in options else next(iter(options))

    def render(self) -> Content:
        name, about = self.options[self.value]
        value = f"◄ {fit_exactly(name, _VALUE_WIDTH)} ►"
        style = "bold reverse $primary" if self.has_focus else "bold"
        room = self.size.width - len(self.label) - _VALUE_WIDTH - len("◄  ►  ")
        about = fit(about, room) if room >= _MIN_ABOUT_WIDTH else ""
        return Content.assemble(self.label, (value, style), ("  " + about, "$text-muted"))

    def action_turn(self, step: int) -> None:
        """Step to the next value, or the previous one, wrapping round at the ends."""
        values = list(self.options)
        self.value = values[(values.index(self.value) + step) % len(values)]
        self.refresh()
        self.post_message(self.Changed(self))

    def on_click(self, event: events.Click) -> None:
        on_left_arrow = 0 <= event.x - len(self.label) <= 1
        self.action_turn(-1 if on_left_arrow else 1)


def switch(label: str, about: str, id: str, *, on: bool = False) -> Choice:
    """Make a choice between off and on."""
    return Choice(label, {False: ("off", about), True: ("on", about)}, on, id)
