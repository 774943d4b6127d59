"""The new-game form and the settings."""

from collections.abc import Iterable
from concurrent.futures import Future
from itertools import zip_longest
from typing import Any, ClassVar

from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from dragonwood_tui.config.settings import OFFERED, bot_in
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS, VARIANTS
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.new_game import BY_CHANCE, NewGame, levels, other_bots
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.text import fold, printable
from dragonwood_tui.ui.tui.screens.base import BaseScreen, SettingChanged
from dragonwood_tui.ui.tui.widgets import ActionButton, Choice, bound, labelled, switch, text_field
from dragonwood_tui.words import cast
from dragonwood_tui.words.progress import FRIENDLY
from saves.record import Seat, Terms, person

PERSON, OTHER_BOT, NOBODY = "person", "other", "nobody"


class _Rows(VerticalScroll, can_focus=False, inherit_bindings=False):
    """Rows that scroll to follow the focus. Inherited arrow keys would scroll them away from it."""


class Form(BaseScreen[None]):
    """The base of screens made of rows to fill in, with buttons below."""

    BINDINGS = bound(up="app.focus_previous", down="app.focus_next")

    frame_width: ClassVar[int | None] = 84

    def controls(self) -> list[Control]:
        return [("move", "up", "down"), ("change", "left", "right"), ("back", "back"), ("quit", "quit")]

    def form(self, rows: list[Any], *buttons: Widget) -> Iterable[Widget]:
        """Lay out a form. The rows scroll if they must, while the buttons and any error stay in sight."""
        yield _Rows(*rows, id="rows")
        yield Vertical(
            Static(id="about"), Horizontal(*buttons, classes="buttons"), Static(id="problem"), id="form-foot"
        )

    def on_descendant_focus(self) -> None:
        self.explain()

    def explain(self) -> None:
        """Put the line about the focused choice below the rows, where a narrow window shows it."""
        about = self.focused.options[self.focused.value][1] if isinstance(self.focused, Choice) else ""
        self.query_one("#about", Static).update(Content(about))

    def on_choice_changed(self, message: Choice.Changed) -> None:
        self.explain()
        self.show()

    def value(self, id: str) -> Any:
        """Return the value of the `Choice` with this id."""
        return self.query_one(f"#{id}", Choice).value

    def complain(self, text: str) -> None:
        """Show an error below the buttons. An empty text clears it."""
        self.query_one("#problem", Static).update(Content(text))


class NewGameScreen(Form):
    """The form for the seats and options of a new game."""

    BINDINGS = bound(confirm="start")

    heading = "Your own game"
    AUTO_FOCUS = "#seat-1"
    named = True  # whether the people and the save are named here

    def seat_options(self, seat: int) -> dict[str, tuple[str, str]]:
        """Return who may sit in a seat, as the options of a `Choice`."""
        return {
            PERSON: ("Person", "someone at this keyboard"),
            **{f"bot:{bot.name}": (own.name, own.about) for bot, own in levels(self.account)},
            OTHER_BOT: ("Other bot", "from the lab, or your own"),
            **({NOBODY: ("-", "nobody")} if seat >= MIN_PLAYERS else {}),
        }

    def usual_seats(self) -> list[str]:
        """Return the seats that the form starts with, written as for `--seat`."""
        return self.account.usual_seats()

    def seat_rows(self, seat: int, text: str | None) -> Iterable[Widget]:
        """Yield a seat's rows, filled in from `text`, which is None for an empty seat."""
        options, bot = self.seat_options(seat), fold(bot_in(text or "") or "")
        others = {each.name: (cast.name_of(each), cast.describe(each)) for each in other_bots(self.account)}
        other = next((name for name in others if fold(name) == bot), None)
        value = OTHER_BOT if other else next((each for each in options if fold(each) == f"bot:{bot}"), PERSON)
        yield Choice(f"Seat {seat + 1}", options, NOBODY if text is None else value, f"seat-{seat}")
        yield Choice("  which", others, other, f"other-{seat}")
        if self.named:
            name = printable(text)[:MAX_NAME] if text and value == PERSON else self._likely_name(seat)
            yield labelled("  name", text_field(name, f"name-{seat}", MAX_NAME))

    def _likely_name(self, seat: int) -> str:
        """Return the name to offer for a seat: another of the people who play here, while they last."""
        seated = self.usual_seats()
        others = [each.name for each in self.account.players() if not any(map(each.is_called, seated))]
        return others[seat - 1] if 0 < seat <= len(others) else f"Player {seat + 1}"

    def body(self) -> Iterable[Widget]:
        usual, rows = self.account.config.game, list[Widget]()
        for seat, text in zip_longest(range(MAX_PLAYERS), self.usual_seats()):
            rows += self.seat_rows(seat, text)
        starters = {BY_CHANCE: ("by chance", ""), **{n: (f"seat {n}", "") for n in range(1, MAX_PLAYERS + 1)}}
        rows.append(Choice("Who starts", starters, usual.first, "first"))
        for name, about in VARIANTS.items():
            rows.append(switch(name.replace("_", " ").capitalize(), about, name, on=name in usual.variants))
        rows += self.more_rows()
        yield from self.form(
            rows, ActionButton("Start", self.action_start), ActionButton("Back", self.action_back)
        )

    def more_rows(self) -> list[Widget]:
        """Return the rows that follow the variants."""
        return [
            switch("Friendly", FRIENDLY, "friendly", on=self.account.progress().friendly),
            switch("Open hands", "people see each other's cards", "open"),
            labelled("Save as", text_field("", "save", MAX_NAME)),
        ]

    def terms(self) -> Terms:
        """Return the terms that those rows choose."""
        return Terms(friendly=self.value("friendly"), open_hands=self.value("open"))

    def controls(self) -> list[Control]:
        return [("start", "confirm"), *super().controls()]

    def on_mount(self) -> None:
        self.complain(self.account.config.notice)

    def show(self) -> None:
        """Under each seat, show the row for a person's name or for a choice of bot, if it needs one."""
        for seat in range(MAX_PLAYERS):
            self.query(f"#row-name-{seat}").set(display=self.value(f"seat-{seat}") == PERSON)
            self.query_one(f"#other-{seat}").display = self.value(f"seat-{seat}") == OTHER_BOT

    def on_input_submitted(self) -> None:
        self.action_start()

    def person_at(self, seat: int) -> Seat:
        """Return the seat for the person named in this row."""
        return person(self.query_one(f"#name-{seat}", Input).value)

    def bot_at(self, seat: int) -> Seat:
        """Return the seat for the bot chosen in this row."""
        return self.account.bot_seat(bot_in(self.value(f"seat-{seat}")) or self.value(f"other-{seat}"))

    def action_start(self) -> None:
        """Deal the game and go to its table, or say what is wrong with the form."""
        filled = {seat: kind for seat in range(MAX_PLAYERS) if (kind := self.value(f"seat-{seat}")) != NOBODY}
        first = self.value("first")
        if first != BY_CHANCE and first - 1 not in filled:
            self.complain(f"Nobody sits in seat {first}. Choose another to start.")
            return
        try:
            game = NewGame(
                self.account,
                seats=[self.person_at(n) if kind == PERSON else self.bot_at(n) for n, kind in filled.items()],
                first=sum(seat < first for seat in filled),  # empty seats are left out of the game
                variants=[name for name in VARIANTS if self.value(name)],
                terms=self.terms(),
            )
            if self.named:
                game.remember_choice(friendly=game.terms.friendly)
            self.go_on_to(self.begin(game))
        except Problem as error:
            self.complain(self.account.explain(error))

    def begin(self, game: NewGame) -> Table:
        """Deal and save a new game, and return its table."""
        return self.account.start(game.deal(), self.query_one("#save", Input).value.strip() or None)


class SettingsScreen(Form):
    """The display settings. Each is applied and saved as soon as it changes."""

    heading = "Settings"

    def body(self) -> Iterable[Widget]:
        rows = []
        for id in self.account.settings:
            options = {value: (name, OFFERED[id].about) for value, name in OFFERED[id].values.items()}
            rows.append(Choice(OFFERED[id].label, options, getattr(self.account.ui, id), id))
        yield from self.form(rows, ActionButton("Done", self.action_back))

    def on_choice_changed(self, message: Choice.Changed) -> None:
        name = str(message.choice.id)
        kept = self.account.choose(**{name: message.choice.value})
        self.app.post_message(SettingChanged(name))
        self.call_next(self._say_if_not_kept, kept)

    async def _say_if_not_kept(self, kept: Future[str]) -> None:
        self.complain(await in_thread(kept.result))
