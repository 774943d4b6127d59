"""The form for a new tournament."""

import secrets
from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from ai.specs import BotSpec
from dragonwood_tui.lab import schedules
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.text import fold, plural, printable
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.dialogs import ask_for_text
from dragonwood_tui.ui.tui.screens.forms import Form
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen
from dragonwood_tui.ui.tui.screens.tournament.fields import BotCheckbox, seats_choice
from dragonwood_tui.ui.tui.screens.tournament.live import RunScreen
from dragonwood_tui.ui.tui.screens.tournament.waiting import wait_for
from dragonwood_tui.ui.tui.widgets import ActionButton, Choice
from dragonwood_tui.words import cast

_GAMES = (12, 60, 200, 600, 2_000, 6_000, 20_000, 60_000, 200_000)


def describe(bot: BotSpec) -> str:
    """Describe a bot, with a warning if it searches and so is slow."""
    return f"Slow. {cast.describe(bot)}" if bot.playouts else cast.describe(bot)


class SetupScreen(LabScreen, Form):
    """The form that chooses a tournament's seats, games, deals and bots."""

    DEFAULT_CSS = """
    SetupScreen #entrants { margin-top: 1; color: $primary; text-style: bold; }
    SetupScreen.-low #entrants { margin-top: 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [bound("confirm", "start")]

    heading = "New tournament"
    key_help = (
        ("move between the rows", "up", "down"),
        ("change a setting", "left", "right"),
        ("tick a bot, or untick it", "toggle"),
        ("start", "confirm"),
    )
    guide = ("Every line-up of different ticked bots plays that many games.",)

    def body(self) -> Iterable[Widget]:
        """Lay out the settings, and a checkbox for each bot, with the config's entrants first."""
        usual = self.account.config.tournament
        bots = {bot.name: describe(bot) for bot in self.account.opponents()}
        names = dict.fromkeys([*usual.bots, *sorted(self.account.config.kept), *bots])
        counts = sorted({*_GAMES, usual.games})
        deals = {
            False: (f"seed {usual.seed}", "the same cards and dice at every run"),
            True: ("new", "other cards and dice, from a random seed"),
        }
        rows = [
            seats_choice(usual.players, "bots at each table"),
            Choice(
                "Games",
                {n: (f"{n:,}", "for each table of different bots") for n in counts},
                usual.games,
                "games",
            ),
            Choice("Deals", deals, value=False, id="fresh"),
            Static("Who plays?", id="entrants"),
            *(
                BotCheckbox(
                    name, bots.get(name, "From your config."), f"bot-{number}", ticked=name in usual.bots
                )
                for number, name in enumerate(names)
            ),
        ]
        buttons = {"Start": self.action_start, "Add a bot": self.ask_for_bot, "Back": self.action_back}
        yield from self.form(rows, *(ActionButton(label, act) for label, act in buttons.items()))

    def controls(self) -> list[Control]:
        return [
            ("move", "up", "down"),
            ("change", "left", "right"),
            ("tick", "toggle"),
            ("start", "confirm"),
            ("back", "back"),
            ("help", "help"),
        ]

    def entrants(self) -> list[str]:
        """Return the names of the ticked bots."""
        return [box.bot for box in self.query(BotCheckbox) if box.value]

    def on_mount(self) -> None:
        self.show_size()

    def on_choice_changed(self, message: Choice.Changed) -> None:
        self.show_size()

    def show_size(self) -> None:
        """Show in the heading how many bots and games the tournament would have."""
        bots = len(self.entrants())
        games = schedules.games_in_all(bots, self.value("players"), self.value("games"))
        size = f"{plural(bots, 'bot')}, {plural(games, 'game')}"
        heading = f"{self.heading}: {size}"
        self.show_heading(heading if len(heading) < self.app.size.width - 4 else size)
        self.complain("")

    def ask_for_bot(self) -> None:
        """Ask for a bot that is not in the list, check that it loads, and add it."""

        def answered(text: str) -> None:
            if text := printable(text).strip():
                find = partial(in_thread, self.account.config.bot, text)
                wait_for(self, "Trying the bot", find, partial(self.add, text))

        question = "Which bot? Give a file, like my_bot.py, or a change to a bot, like tuned:risk=0.5"
        ask_for_text(self, question, "", 1000, answered)

    def add(self, text: str, bot: BotSpec) -> None:
        """Tick a bot, after adding it to the top of the list if it is new."""
        boxes = list(self.query(BotCheckbox))
        box = next((each for each in boxes if fold(each.bot) == fold(text)), None)
        if box is None:
            box = BotCheckbox(
                text, bot.about or "Added for this tournament.", f"bot-{len(boxes)}", ticked=True
            )
            self.query_one("#rows").mount(box, before=boxes[0])
        box.value = True
        self.call_after_refresh(box.focus)
        self.show_size()

    def action_start(self) -> None:
        """Load the ticked bots, and start their tournament."""
        account, names = self.account, self.entrants()
        seats, games = self.value("players"), self.value("games")
        if len(names) < seats:
            self.complain(f"Tick at least {seats} bots for {seats} seats.")
            return
        seed = secrets.randbelow(1_000_000) if self.value("fresh") else account.config.tournament.seed

        def new_run() -> LabRun:
            return LabRun.new(account, schedules.round_robin(account.config, names, seats, games, seed))

        wait_for(
            self,
            "Seating the bots",
            partial(in_thread, new_run),
            lambda run: self.app.switch_screen(RunScreen(run, start=True)),
        )
