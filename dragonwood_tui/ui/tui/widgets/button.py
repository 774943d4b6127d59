"""Buttons and text fields that take one line, and send nothing while idle."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Button, Input, Label

from dragonwood_tui.ui.tui.bindings import bound


class ActionButton(Button):
    """A one-line button that calls `act` when it is pressed."""

    BINDINGS: ClassVar[list[BindingType]] = [bound("confirm", "press")]

    def __init__(self, label: str, act: Callable[[], object]) -> None:
        self.words = label
        super().__init__(Content(f"[ {label} ]"), compact=True)
        self.act = act
        self.active_effect_duration = 0

    def squeeze(self, *, tight: bool) -> None:
        """Drop the brackets round the label if `tight`, or else put them back."""
        label = Content(self.words if tight else f"[ {self.words} ]")
        if label != self.label:
            self.label = label
            self.refresh(layout=True)


def text_field(value: str, id: str, max_length: int) -> Input:
    """Make a one-line text input. Its cursor does not blink, so it sends nothing while idle."""
    field = Input(value, id=id, compact=True, max_length=max_length)
    field.cursor_blink = False
    return field


def labelled(label: str, field: Input) -> Horizontal:
    """Make a form's row from a text field. The row's id is "row-" and then the field's."""
    return Horizontal(Label(label), field, classes="field", id=f"row-{field.id}")
