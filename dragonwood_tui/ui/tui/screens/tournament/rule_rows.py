"""The part of the bot editor that lists a bot's rules and params, and the line about it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.lab.draft import MAX_ABOUT, BotDraft
from dragonwood_tui.lab.rulebook import written, written_value
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.dialogs import Act, reporting
from dragonwood_tui.ui.tui.screens.tournament.fields import ask_until_valid
from dragonwood_tui.ui.tui.screens.tournament.rule_form import RuleScreen

_PARAM = "A param is a named value that rules can use, as in chance < sure."
_ADD_RULE = "A rule says in your own terms what to do, such as never attacking below 75%."
_ABOUT = "A line about your bot, for lists and reports."


class Handle(NamedTuple):
    """Something that a row does at a key, or at a click on its symbol."""

    command: str  # of `[keys]`
    symbol: str
    act: Act


class _Part(Static):
    """A part of a row that does something when it is clicked."""

    def __init__(self, text: str, act: Act, classes: str) -> None:
        super().__init__(Content(printable(text)), classes=classes)
        self.act = act

    def on_click(self, _: events.Click) -> None:
        if self.query_ancestor(EditRow).display:  # a hidden row has been replaced
            self.act()


class EditRow(Horizontal, can_focus=True):
    """A row that Enter or a click opens, with handles at its right. Its text wraps."""

    DEFAULT_CSS = """
    EditRow { height: auto; }
    EditRow > .label { width: auto; }
    EditRow > .words { width: 1fr; }
    EditRow.quiet > .words { color: $text-muted; }
    EditRow.param > .words { max-width: 28; }
    EditRow > .handle { width: 3; color: $text-muted; text-align: center; }
    EditRow:focus > .words { color: $primary; text-style: bold reverse; }
    EditRow:focus > .handle { color: $primary; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("confirm", "open"),
        bound("toggle", "open"),
        *(bound(command, f"use('{command}')") for command in ("left", "right", "decline")),
        Binding("delete", "use('decline')"),
    ]

    def __init__(
        self,
        name: str,
        words: str,
        open: Act,
        *,
        explanation: str,
        controls: Sequence[Control],
        label: str = "",
        handles: Sequence[Handle] = (),
        classes: str = "",
    ) -> None:
        parts = [_Part(label, open, "label")] if label else []
        parts.append(_Part(words, open, "words"))
        parts += [_Part(handle.symbol, handle.act, "handle") for handle in handles]
        super().__init__(*parts, name=name, classes=classes)
        self.open = open
        self.explanation = explanation  # shown under the form while it has the focus
        self.controls = controls
        self.handles = {handle.command: handle.act for handle in handles}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave a key alone if this row has no handle for it."""
        return action != "use" or parameters[0] in self.handles

    def action_open(self) -> None:
        self.open()

    def action_use(self, command: str) -> None:
        self.handles[command]()


class RuleRows(Vertical):
    """The rows for a draft's rules, params and `about`. They are built afresh after each change."""

    DEFAULT_CSS = "RuleRows { height: auto; }"
    BINDINGS: ClassVar[list[BindingType]] = [bound("undo", "undo")]

    class Changed(Message):
        """The draft has changed."""

    def __init__(self, account: Account, draft: BotDraft) -> None:
        super().__init__()
        self.account = account
        self.draft = draft
        self.book = draft.rulebook

    def compose(self) -> Iterator[Widget]:
        book, about = self.book, self.draft.about
        yield EditRow(
            "about",
            about or "Describe it, if you like",
            self.ask_about,
            label="About  ",
            explanation=_ABOUT,
            controls=[("edit", "confirm")],
            classes="" if about else "quiet",
        )
        yield Static("Rules", classes="subheading")
        yield from map(self._rule_row, range(len(book.rules)))
        if book.obstacle:
            yield Static(Content.styled(printable(book.obstacle), "$text-muted"))
        else:
            yield self._adding_row("rule", partial(self.edit, len(book.rules)), _ADD_RULE)
        if book.rules or book.params:
            yield Static("Params", classes="subheading")
            yield from map(self._param_row, book.params)
            yield self._adding_row("param", self.ask_for_param, _PARAM)

    def _adding_row(self, what: str, act: Act, explanation: str) -> EditRow:
        controls = [("add", "confirm"), ("undo", "undo")]
        return EditRow(f"add {what}", f"+ Add a {what}", act, explanation=explanation, controls=controls)

    def _rule_row(self, index: int) -> EditRow:
        rule = self.book.rules[index]
        return EditRow(
            f"rule {index}",
            self.book.sentence(rule),
            partial(self.edit, index),
            label=f"{index + 1}. ",
            explanation=f"Written: {written(rule)}",
            controls=[("edit", "confirm"), ("remove", "decline"), ("reorder", "left", "right")],
            handles=[
                Handle("left", "▲", partial(self.move, index, -1)),
                Handle("right", "▼", partial(self.move, index, 1)),
                Handle("decline", "×", partial(self.remove_rule, index)),
            ],
        )

    def _param_row(self, name: str) -> EditRow:
        value, first = self.book.params[name], self.draft.base.params.get(name)
        was = "" if first is None or first == value else f"  (was {written_value(first)})"
        used = any(name in rule.names() for rule in self.book.rules)
        return EditRow(
            f"param {name}",
            f"{name} = {written_value(value)}{was}",
            partial(self.ask_for_value, name),
            explanation=_PARAM
            if used
            else f"No rule uses {name} yet. Write it in one, in place of a number.",
            controls=[("type", "confirm"), ("remove", "decline"), ("change", "left", "right")],
            handles=[
                Handle("left", "◄", partial(self.nudge, name, -1)),
                Handle("right", "►", partial(self.nudge, name, 1)),
                Handle("decline", "×", partial(self.remove_param, name)),
            ],
            classes="param",
        )

    def rebuild(self, focus: str) -> None:
        """Replace the rows, and focus the one of this name, or else the one that adds a rule.

        The new row has the focus before this returns, so that the next key cannot reach an old one.
        """
        old, new = list(self.children), list(self.compose())
        rows = {each.name: each for each in new if isinstance(each, EditRow)}
        row = rows.get(focus) or rows.get("add rule") or rows["about"]
        with self.app.batch_update():
            self.mount(*new)
            self.screen.set_focus(row, scroll_visible=False)
            for each in old:
                each.display = False
            self.remove_children(old)
        self.call_after_refresh(row.scroll_visible, animate=False)
        self.post_message(self.Changed())

    def edit(self, index: int) -> None:
        """Open the form on a rule, or on a new one after the last."""
        if self.screen.is_active:
            self.app.push_screen(
                RuleScreen(self.account, self.book, index, partial(self.rebuild, f"rule {index}"))
            )

    def move(self, index: int, step: int) -> None:
        """Move a rule up or down the list."""
        self.rebuild(f"rule {self.book.move(index, index + step)}")

    def remove_rule(self, index: int) -> None:
        """Remove a rule. Undo brings it back."""
        self.book.remove(index)
        self.rebuild(f"rule {index}")

    def nudge(self, name: str, step: int) -> None:
        """Raise or lower a param."""
        self.book.nudge_param(name, step)
        self.rebuild(f"param {name}")

    def remove_param(self, name: str) -> None:
        """Remove a param, or say which rule still uses it."""
        with reporting(self.app, self.account):
            self.book.remove_param(name)
            self.rebuild("add param")

    def action_undo(self) -> None:
        if self.book.undo():
            self.rebuild((self.screen.focused and self.screen.focused.name) or "")

    def ask_for_param(self) -> None:
        """Ask for a new param's name and value."""

        def add(typed: str) -> None:
            name, _, value = typed.partition("=")
            self.rebuild(f"param {self.book.set_param(name, value)}")

        self._ask(f"{_PARAM} Give its name and value, as in sure = 0.75", "", 3 * MAX_NAME, add)

    def ask_for_value(self, name: str) -> None:
        """Ask for a param's new value."""
        value = written_value(self.book.params[name])
        self._ask(
            f"What shall {name} be?",
            value,
            MAX_NAME,
            lambda typed: self.rebuild(f"param {self.book.set_param(name, typed)}"),
        )

    def ask_about(self) -> None:
        """Ask for the line about the bot."""

        def accept(typed: str) -> None:
            self.draft.set_about(typed)
            self.rebuild("about")

        self._ask(
            "How does your bot play? Lists and reports show this line.", self.draft.about, MAX_ABOUT, accept
        )

    def _ask(self, question: str, value: str, max_length: int, accept: Callable[[str], None]) -> None:
        if self.screen.is_active:
            ask_until_valid(self.app, self.account, question, value, max_length, accept)
