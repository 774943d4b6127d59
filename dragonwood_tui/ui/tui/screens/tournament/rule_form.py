"""The form for one rule, which is checked and put into words as it is typed."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from ai.rules.conditions import MAX_LENGTH
from ai.rules.rule import Rule
from dragonwood_tui.lab import rulebook
from dragonwood_tui.lab.rulebook import KIND_GUIDE, Rulebook, typed_rule, written_value
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen
from dragonwood_tui.ui.tui.widgets import ActionButton, Choice, Picker, PickerItem, labelled, text_field

_NAME_WIDTH = 15
_LAST_WORD = re.compile(r"[A-Za-z_]*$")


class FactList(Picker):
    """The facts and params that a rule may name. The arrow keys lead out of it at both ends."""

    def action_cursor_up(self) -> None:
        if self.highlighted:
            super().action_cursor_up()
        else:
            self.screen.focus_previous()

    def action_cursor_down(self) -> None:
        if self.highlighted == self.option_count - 1:
            self.screen.focus_next()
        else:
            super().action_cursor_down()

    def on_focus(self) -> None:
        self.highlighted = self.highlighted or 0
        self.scroll_to_highlight()


class RuleScreen(LabScreen):
    """Edits the rule at an index of a rulebook, or adds one after the last. `when_done` follows a change."""

    DEFAULT_CSS = """
    RuleScreen #kind, RuleScreen .field, RuleScreen #reading, RuleScreen #meaning { padding: 0 1; }
    RuleScreen.-tall #kind { margin-top: 1; }
    RuleScreen #reading { height: auto; min-height: 3; max-height: 8; }
    RuleScreen.-tall #reading { margin-top: 1; }
    RuleScreen.-narrow #reading { min-height: 4; }
    RuleScreen #facts-title { padding: 0 1; color: $primary; text-style: bold; }
    RuleScreen #facts { height: 1fr; }
    RuleScreen #meaning { display: none; height: 2; color: $text-muted; }
    RuleScreen.-narrow #meaning { display: block; }
    RuleScreen.-narrow.-tall #meaning { margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("up", "app.focus_previous"),
        bound("down", "app.focus_next"),
        bound("confirm", "ok"),
    ]
    AUTO_FOCUS = "#condition"

    frame_height = 34
    key_help = (
        ("move between the kind, the condition and the facts", "up", "down"),
        ("change the kind of rule", "left", "right"),
        ("accept the rule, or add the chosen fact to it", "confirm"),
    )
    guide = (rulebook.HOW_TO_WRITE, rulebook.HOW_RULES_WORK)

    def __init__(self, account: Account, book: Rulebook, index: int, when_done: Callable[[], object]) -> None:
        super().__init__(account)
        self.book = book
        self.index = index
        self.when_done = when_done
        is_new = index == len(book.rules)
        rule = Rule("never", "") if is_new else book.rules[index]
        self.heading = "New rule" if is_new else f"Rule {index + 1}"
        self.kind = Choice(
            "Kind", {kind: (kind, does) for kind, (does, _) in KIND_GUIDE.items()}, rule.kind, "kind"
        )
        self.condition = text_field(printable(rule.condition), "condition", MAX_LENGTH)
        self.condition.select_on_focus = False
        self.condition.styles.width, self.condition.styles.max_width = "1fr", "100%"
        self.points = text_field("2" if rule.by is None else written_value(rule.by), "points", MAX_NAME)
        self.facts = FactList(id="facts")
        self.meanings: dict[str, str] = {}  # of the facts and params on show

    def body(self) -> Iterable[Widget]:
        yield self.kind
        yield labelled("When", self.condition)
        yield labelled("Points", self.points)
        yield Static(id="reading")
        yield Static("Facts: pick one to add it", id="facts-title")
        yield self.facts
        yield Static(id="meaning")
        yield Horizontal(
            ActionButton("OK", self.action_ok), ActionButton("Cancel", self.action_back), classes="buttons"
        )

    def controls(self) -> list[Control]:
        own: list[Control] = [
            ("add it" if self.focused is self.facts else "OK", "confirm"),
            ("cancel", "back"),
        ]
        if self.focused is self.kind:
            own.insert(0, ("change", "left", "right"))
        if not isinstance(self.focused, Input):  # where its key would be typed
            own.append(("help", "help"))
        return [("move", "up", "down"), *own]

    def rule(self) -> Rule:
        """Return the rule as it is typed now."""
        return typed_rule(self.kind.value, self.condition.value, self.points.value)

    def on_mount(self) -> None:
        self.condition.cursor_position = len(self.condition.value)
        self.on_choice_changed()

    def on_descendant_focus(self) -> None:
        self.keybar.repaint()
        self.point_to_fact()

    def on_choice_changed(self) -> None:
        """Show the fields and the facts that suit the kind of rule."""
        self.query_one("#row-points").display = self.kind.value == "prefer"
        params = {name: f"your param, now {written_value(value)}" for name, value in self.book.params.items()}
        facts = rulebook.facts_for(self.kind.value)
        self.meanings = params | {name: meaning for name, meaning in facts.items() if name not in params}
        self.facts.show(
            [
                PickerItem(f" {name:{_NAME_WIDTH - 1}} {meaning}", partial(self.insert, name), name)
                for name, meaning in self.meanings.items()
            ]
        )
        self.on_input_changed()

    def on_input_changed(self) -> None:
        """Say what the rule means, or what is wrong with it."""
        _, example = KIND_GUIDE[self.kind.value]
        if not self.condition.value.strip():
            reading = Content.styled(f"Type a condition, such as: {example}", "$text-muted")
        else:
            try:
                reading = Content.styled(f"✓ {self.book.sentence(self.rule())}", "bold $success")
            except BadInput as error:
                reading = Content.styled(printable(f"× {error}"), "$error")
        self.query_one("#reading", Static).update(reading)
        self.point_to_fact()

    def word_begun(self) -> str:
        """Return the letters just before the cursor."""
        found = _LAST_WORD.search(self.condition.value[: self.condition.cursor_position])
        return found[0].lower() if found else ""

    def point_to_fact(self) -> None:
        """Highlight the fact whose name is being typed, unless the list has the focus."""
        if self.focused is not self.facts:
            word = self.word_begun() if self.focused is self.condition else ""
            matches = (index for index, name in enumerate(self.meanings) if word and name.startswith(word))
            self.facts.highlighted = next(matches, None)
            self.show_meaning()

    def on_option_list_option_highlighted(self, _: OptionList.OptionHighlighted) -> None:
        self.show_meaning()

    def show_meaning(self) -> None:
        """Explain the highlighted fact or the kind in full, for a window too narrow to show it in its row."""
        if self.facts.highlighted is None:
            name, meaning = self.kind.value, KIND_GUIDE[self.kind.value][0]
        else:
            name, meaning = list(self.meanings.items())[self.facts.highlighted]
        self.query_one("#meaning", Static).update(Content(f"{name}: {meaning}"))

    def insert(self, name: str) -> None:
        """Type a name into the condition, completing it if its first letters are there."""
        field, word = self.condition, self.word_begun()
        end = field.cursor_position
        start = end - len(word) if name.startswith(word) else end
        space = "" if field.value[:start][-1:] in ("", " ", "(") else " "
        field.replace(f"{space}{name} ", start, end)
        field.focus()

    def on_input_submitted(self) -> None:
        self.action_ok()

    def action_ok(self) -> None:
        """Accept the rule and close, unless it is mistaken."""
        if not self.is_active:
            return
        try:
            self.book.put(self.index, self.rule())
        except BadInput:
            self.show_flash("Finish the rule first, or cancel it.")
            return
        self.dismiss(None)
        self.when_done()
