"""The bot editor: which bot to start from, and then its rules and weights."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from ai.players.weights import WEIGHTS
from ai.specs import BotSpec
from dragonwood_tui.lab.draft import BotDraft, forget, meaning, starting_points
from dragonwood_tui.lab.habits import HabitStudy
from dragonwood_tui.lab.rulebook import HOW_RULES_WORK
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.paint.grid import fit, fit_exactly
from dragonwood_tui.ui.tui.screens.dialogs import confirm, reporting
from dragonwood_tui.ui.tui.screens.forms import Form
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen
from dragonwood_tui.ui.tui.screens.tournament.fields import Dial, ask_until_valid, seats_choice
from dragonwood_tui.ui.tui.screens.tournament.habits import HabitsScreen
from dragonwood_tui.ui.tui.screens.tournament.keeping import ask_to_keep
from dragonwood_tui.ui.tui.screens.tournament.live import RunScreen
from dragonwood_tui.ui.tui.screens.tournament.rule_rows import EditRow, RuleRows
from dragonwood_tui.ui.tui.screens.tournament.setup import describe
from dragonwood_tui.ui.tui.widgets import ActionButton, Choice, Picker, PickerItem
from dragonwood_tui.words import prompts

_SEATS = "Bots have weights for each size of table. Yours hold at all sizes."


class BotsScreen(LabScreen):
    """Lists the bots that have weights, to choose the one to edit."""

    heading = "Bot editor: start from which bot?"
    guide = ("The editor works on a copy, so the bot that you start from stays as it is.",)

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.list = Picker(id="list")

    def body(self) -> Iterable[Widget]:
        yield self.list

    def on_screen_resume(self) -> None:
        self.on_resize()

    def on_resize(self, event: events.Resize | None = None) -> None:
        """Rebuild the list, whose lines depend on the width."""
        bots = starting_points(self.account)
        self.list.show([PickerItem(self._line(bot), partial(self.edit, bot), bot.name) for bot in bots])

    def _line(self, bot: BotSpec) -> str:
        return f" {fit_exactly(bot.name, 11 if self.narrow else 18)} {describe(bot)}"

    def edit(self, bot: BotSpec) -> None:
        """Open the editor on a bot."""
        self.app.push_screen(
            EditorScreen(self.account, BotDraft.of(self.account, bot, self.account.config.tournament.players))
        )


class EditorScreen(LabScreen, Form):
    """Shows a bot's rules and a dial for each of its weights, with buttons to try or keep the result."""

    DEFAULT_CSS = """
    EditorScreen .subheading { color: $primary; text-style: bold; }
    EditorScreen.roomy .subheading { margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("confirm", "try"),
        bound("talk", "try"),
        bound("hint", "habits"),
        bound("save_as", "keep"),
    ]

    heading = "Bot editor"
    AUTO_FOCUS = ""
    frame_height = 40
    key_help = (
        ("move between the rows", "up", "down"),
        ("edit a rule, or type a value", "toggle"),
        ("the same; on a weight, try the bot", "confirm"),
        ("move a rule up or down; change a value", "left", "right"),
        ("remove a rule or a param", "decline"),
        ("take back a change", "undo"),
        ("try it: play it against the original", "talk"),
        ("explain it: find the habits that cost it most", "hint"),
        ("keep it under a name, as an opponent", "save_as"),
    )
    guide = (HOW_RULES_WORK, "Weights are in points. They say what the bot thinks that each thing is worth.")

    def __init__(self, account: Account, draft: BotDraft) -> None:
        super().__init__(account)
        self.draft = draft

    def body(self) -> Iterable[Widget]:
        rows = [
            RuleRows(self.account, self.draft),
            Static("Weights", classes="subheading"),
            seats_choice(self.draft.seats, "at the table where it is tried"),
            *(Dial(self.draft, name) for name in WEIGHTS),
        ]
        buttons = {"Try it": self.action_try, "Explain": self.action_habits, "Keep": self.action_keep}
        if self.draft.base.name in self.account.config.kept:
            buttons["Delete"] = self.ask_to_forget
        yield from self.form(rows, *(ActionButton(label, act) for label, act in buttons.items()))

    def controls(self) -> list[Control]:
        own: Sequence[Control] = [("move", "up", "down")]
        if isinstance(self.focused, EditRow):
            own = self.focused.controls
        elif isinstance(self.focused, Dial):
            own = [("change", "left", "right"), ("type", "toggle"), ("undo", "undo")]
        elif isinstance(self.focused, Choice):
            own = [("change", "left", "right")]
        return [*own, ("keep", "save_as"), ("try", "talk"), ("back", "back"), ("help", "help")]

    def on_mount(self) -> None:
        self.query_one("#about").display = True
        self.query_one("#problem").display = False
        first = next((row for row in self.query(EditRow) if row.name != "about"), None)
        self.set_focus(first or self.query(Dial).first(), scroll_visible=False)
        self.on_dial_turned()

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.height >= 28, "roomy")
        about = self.query_one("#about").styles
        about.height = 3 if self.narrow else 2
        about.margin = (1 if event.size.height >= 20 else 0, 0, 0, 0)

    def explain(self) -> None:
        """Explain the focused field, under the form."""
        field, base = self.focused, self.draft.base.name
        if isinstance(field, Dial):
            about = Content.assemble((f"{field.weight}: ", "bold"), meaning(field.weight))
        elif isinstance(field, EditRow):
            about = Content(printable(field.explanation))
        elif isinstance(field, Choice):
            about = Content(_SEATS)
        else:
            about = Content(
                f"Try it plays your version against {base}. Explain finds its faults. Keep names it."
            )
        self.query_one("#about", Static).update(about)
        self.keybar.repaint()

    def on_dial_turned(self) -> None:
        """Show the number of changes in the heading."""
        changes = prompts.changes_made(self.draft.count_changes())
        name = fit(self.draft.base.name, self.app.size.width - 29)
        self.show_heading(f"{self.heading}: {name}, {changes}")

    def on_choice_changed(self, message: Choice.Changed) -> None:
        self.draft.seats = self.value("players")
        self.query(Dial).refresh()

    def on_rule_rows_changed(self) -> None:
        self.on_dial_turned()

    def on_dial_typing_requested(self, message: Dial.TypingRequested) -> None:
        draft, weight = self.draft, message.dial.weight

        def accept(typed: str) -> None:
            draft.set(weight, typed)
            message.dial.announce_change()

        if self.is_active:
            question = f"{weight}: {meaning(weight)}. {draft.base.name} has {draft.original(weight):g}."
            ask_until_valid(self.app, self.account, question, f"{draft.value(weight):g}", 20, accept)

    def action_try(self) -> None:
        """Play the changed bot against the original."""
        with reporting(self.app, self.account):
            self.app.push_screen(
                RunScreen(self.draft.trial(self.account), start=True, when_kept=self.draft.note_kept)
            )

    def action_habits(self) -> None:
        """Find the habits that cost the bot most, as it now stands."""

        def show_change() -> None:
            self.query(Dial).refresh()
            self.query_one(RuleRows).rebuild("rule 0")

        with reporting(self.app, self.account):
            self.app.push_screen(
                HabitsScreen(self.account, HabitStudy(self.account, self.draft), show_change)
            )

    def action_keep(self) -> None:
        """Ask for a name under which to keep the changed bot."""
        with reporting(self.app, self.account):
            ask_to_keep(self, self.draft.bot(), self.draft.base, self.draft.note_kept)

    def ask_to_forget(self) -> None:
        """Delete this kept bot and leave, if the player confirms."""

        def delete() -> None:
            forget(self.account, self.draft.base.name)
            self.leave()

        confirm(self.app, self.account, prompts.delete(self.draft.base.name), "Delete it", delete)

    def leave(self) -> None:
        """Close the editor without asking."""
        self.call_later(super().action_back)

    def action_back(self) -> None:
        """Leave, after a warning if that would lose changes."""
        if not self.draft.unkept:
            super().action_back()
        else:
            confirm(
                self.app, self.account, "You have not kept these changes.", "Leave without them", self.leave
            )
