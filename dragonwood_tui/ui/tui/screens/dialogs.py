"""Small questions. Each returns its answer, or None if the player backs out."""

from collections.abc import Iterable, Mapping

from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from dragonwood_tui.ui.tui.screens.base import BaseScreen, button, text_field
from dragonwood_tui.ui.tui.widgets.picker import Picker
from dragonwood_tui.ui.tui.widgets.scene import Control


class Ask(BaseScreen[str | None]):
    """The first answer is selected, so make it the harmless one."""

    def __init__(self, question: str, answers: Mapping[str, str]) -> None:
        super().__init__()
        self.question = question
        self.answers = answers
        self.add_class("dialog")

    def body(self) -> Iterable[Widget]:
        picker = Picker({f"answer {key}": f" {label}" for key, label in self.answers.items()})
        yield Vertical(Static(Content(self.question)), picker, id="box")

    def do_answer(self, key: str) -> None:
        self.dismiss(key)


class AskText(BaseScreen[str | None]):
    def __init__(self, question: str, value: str, max_length: int) -> None:
        super().__init__()
        self.question = question
        self.field = text_field(value, "text", max_length)
        self.add_class("dialog")

    def body(self) -> Iterable[Widget]:
        buttons = Horizontal(button("OK", "ok"), button("Cancel", "back"), classes="buttons")
        yield Vertical(Static(Content(self.question)), self.field, buttons, id="box")

    def controls(self) -> list[Control]:
        return [("confirm", "OK"), ("back", "cancel")]

    def on_input_submitted(self, _: Input.Submitted) -> None:
        if self.is_active:
            self.do_ok()

    def do_ok(self) -> None:
        self.dismiss(self.field.value)
