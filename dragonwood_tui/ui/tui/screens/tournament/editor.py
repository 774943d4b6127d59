"""The bot editor: which bot to start from, and then its weights."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from rich.cells import set_cell_size
from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from ai.players.weights import WEIGHTS
from ai.specs import PERSONALITIES, BotSpec
from dragonwood_tui.lab.draft import BotDraft, forget, meaning
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import plural, quoted
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import AskText, confirm, reporting
from dragonwood_tui.ui.tui.screens.forms import Form
from dragonwood_tui.ui.tui.screens.tournament.fields import Dial, seats_choice
from dragonwood_tui.ui.tui.screens.tournament.keeping import ask_to_keep
from dragonwood_tui.ui.tui.screens.tournament.live import RunScreen
from dragonwood_tui.ui.tui.screens.tournament.setup import describe
from dragonwood_tui.ui.tui.widgets.button import ActionButton
from dragonwood_tui.ui.tui.widgets.choice import Choice
from dragonwood_tui.ui.tui.widgets.grid import fit
from dragonwood_tui.ui.tui.widgets.picker import Picker, PickerItem

_SEATS = "Bots have weights for each size of table. Yours hold at all sizes."


class BotsScreen(BaseScreen[None]):
    """Lists the bots that have weights, to choose the one to edit."""

    heading = "Bot editor: start from which bot?"

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.list = Picker(id="list")

    def body(self) -> Iterable[Widget]:
        yield self.list

    def on_screen_resume(self) -> None:
        self.on_resize()

    def on_resize(self, event: events.Resize | None = None) -> None:
        """Rebuild the list: kept bots first, then the personalities, then the rest."""
        kept = self.account.config.kept
        bots = [bot for bot in self.account.opponents() if bot.weights]
        bots.sort(key=lambda bot: (bot.name not in kept, bot.name not in PERSONALITIES))
        self.list.show([PickerItem(self._line(bot), partial(self.edit, bot), bot.name) for bot in bots])

    def _line(self, bot: BotSpec) -> str:
        room = 11 if self.narrow else 18
        return f" {set_cell_size(fit(bot.name, room), room)} {describe(bot)}"

    def edit(self, bot: BotSpec) -> None:
        """Open the editor on a bot."""
        self.app.push_screen(
            EditorScreen(self.account, BotDraft(bot, self.account.config.tournament.players))
        )


class EditorScreen(Form):
    """Shows a dial for each of a bot's weights, with buttons to try or keep the result."""

    DEFAULT_CSS = """
    EditorScreen { align-horizontal: center; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [bound("confirm", "try"), bound("save_as", "keep")]

    heading = "Bot editor"
    AUTO_FOCUS = ""

    def __init__(self, account: Account, draft: BotDraft) -> None:
        super().__init__(account)
        self.draft = draft
        self.kept: dict[str, float] = {}  # the changes as they were when last kept

    def body(self) -> Iterable[Widget]:
        rows = [
            seats_choice(self.draft.seats, "at the table where it is tried"),
            *(Dial(self.draft, name) for name in WEIGHTS),
        ]
        buttons = {"Try it": self.action_try, "Keep": self.action_keep}
        if self.draft.base.name in self.account.config.kept:
            buttons["Delete"] = self.ask_to_forget
        yield from self.form(rows, *(ActionButton(label, act) for label, act in buttons.items()))

    def controls(self) -> list[Control]:
        return [
            ("move", "up", "down"),
            ("type", "toggle"),
            ("undo", "undo"),
            ("keep", "save_as"),
            ("change", "left", "right"),
            ("try", "confirm"),
            ("back", "back"),
        ]

    def on_mount(self) -> None:
        self.query_one("#about").display = True
        self.query_one("#problem").display = False
        self.set_focus(self.query(Dial).first(), scroll_visible=False)
        self.on_dial_turned()

    def on_resize(self, event: events.Resize) -> None:
        about = self.query_one("#about").styles
        about.height = 3 if self.narrow else 2
        about.margin = (1 if event.size.height >= 20 else 0, 0, 0, 0)

    def explain(self) -> None:
        """Explain the focused field, under the form."""
        dial, base = self.focused, self.draft.base.name
        if isinstance(dial, Dial):
            about = Content.assemble((f"{dial.weight}: ", "bold"), meaning(dial.weight))
        elif isinstance(dial, Choice):
            about = Content(_SEATS)
        else:
            about = Content(f"Try it plays your version against {base}. Keep gives it a name.")
        self.query_one("#about", Static).update(about)

    def on_dial_turned(self) -> None:
        """Show the number of changes in the heading."""
        changes = plural(len(self.draft.changes), "change") if self.draft.changes else "no changes"
        name = fit(self.draft.base.name, self.app.size.width - 29)
        self.show_heading(f"{self.heading}: {name}, {changes}")

    def on_choice_changed(self, message: Choice.Changed) -> None:
        self.draft.seats = self.value("seats")
        self.query(Dial).refresh()

    def on_dial_typing_requested(self, message: Dial.TypingRequested) -> None:
        if self.is_active:
            self.ask_for_number(message.dial, f"{self.draft.value(message.dial.weight):g}")

    def ask_for_number(self, dial: Dial, value: str, problem: str = "") -> None:
        """Ask for a weight's value, again and again until it is valid or the player cancels."""

        def answered(typed: str | None) -> None:
            try:
                if typed is not None:
                    self.draft.set(dial.weight, typed)
                    dial.announce_change()
            except Problem as error:
                self.ask_for_number(dial, typed or "", self.account.explain(error))

        was = f"{self.draft.base.name} has {self.draft.original(dial.weight):g}."
        question = problem or f"{dial.weight}: {meaning(dial.weight)}. {was}"
        self.app.push_screen(AskText(self.account, question, value, 20), answered)

    def note_kept(self) -> None:
        """Remember that the current changes are kept, so that leaving needs no warning."""
        self.kept = dict(self.draft.changes)

    def action_try(self) -> None:
        """Play the changed bot against the original."""
        with reporting(self.app, self.account):
            self.app.push_screen(
                RunScreen(self.draft.trial(self.account), start=True, when_kept=self.note_kept)
            )

    def action_keep(self) -> None:
        """Ask for a name under which to keep the changed bot."""
        with reporting(self.app, self.account):
            ask_to_keep(self, self.draft.bot(), self.draft.base, self.note_kept)

    def ask_to_forget(self) -> None:
        """Delete this kept bot and leave, if the player confirms."""

        def delete() -> None:
            forget(self.account, self.draft.base.name)
            self.leave()

        confirm(
            self.app, self.account, f"Delete {quoted(self.draft.base.name)} for good?", "Delete it", delete
        )

    def leave(self) -> None:
        """Close the editor without asking."""
        self.call_later(super().action_back)

    def action_back(self) -> None:
        """Leave, after a warning if that would lose changes."""
        if self.draft.changes in ({}, self.kept):
            super().action_back()
        else:
            confirm(
                self.app, self.account, "You have not kept these changes.", "Leave without them", self.leave
            )
