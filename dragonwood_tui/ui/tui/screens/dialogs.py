"""Small questions. Each returns its answer, or None if the player backs out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, TypeVar

from textual.app import App
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.widgets.button import ActionButton, text_field
from dragonwood_tui.ui.tui.widgets.picker import Picker, PickerItem

T = TypeVar("T")


class Dialog(BaseScreen[T | None], ModalScreen[T | None]):
    """The base of screens that ask one question and return its answer."""

    def __init__(self, account: Account, question: str) -> None:
        super().__init__(account)
        self.question = question
        self.add_class("dialog")


class Ask(Dialog[T]):
    """A question with a list of answers. The first is selected at the start, so make it the harmless one."""

    def __init__(self, account: Account, question: str, answers: Mapping[T, str]) -> None:
        super().__init__(account, question)
        self.answers = answers

    def body(self) -> Iterable[Widget]:
        entries = [
            PickerItem(f" {label}", partial(self.dismiss, answer)) for answer, label in self.answers.items()
        ]
        yield Vertical(Static(Content(self.question)), Picker(entries), id="box")


class AskText(Dialog[str]):
    """A question that is answered by typing a line."""

    BINDINGS: ClassVar[list[BindingType]] = [bound("confirm", "ok")]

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


Act = Callable[[], object]


def choose(app: App[Any], account: Account, question: str, acts: Mapping[Act, str]) -> None:
    """Offer some things to do, and do the one that is picked."""

    def chosen(act: Act | None) -> None:
        with reporting(app, account):
            if act:
                act()

    app.push_screen(Ask(account, question, acts), chosen)


def confirm(app: App[Any], account: Account, question: str, verb: str, act: Act) -> None:
    """Ask before doing something. `verb` labels the answer that does it."""
    choose(app, account, question, {lambda: None: "Go back", act: verb})


@contextmanager
def reporting(app: App[Any], account: Account) -> Iterator[None]:
    """Catch a `Problem` or an `OSError` in the block, and show it in a dialog."""
    try:
        yield
    except (Problem, OSError) as problem:
        app.push_screen(Ask(account, account.explain(problem), {None: "OK"}))
