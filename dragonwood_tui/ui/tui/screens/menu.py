"""The first screen."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from textual.containers import Center, Vertical
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.play import flows
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.modes.daily import open_daily
from dragonwood_tui.play.modes.guided import guided_game
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.tui.scenery import Forest, Title
from dragonwood_tui.ui.tui.screens.base import TALL, BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import choose, run_flow
from dragonwood_tui.ui.tui.screens.forms import SettingsScreen
from dragonwood_tui.ui.tui.screens.load import LoadScreen
from dragonwood_tui.ui.tui.screens.opponents import OpponentsScreen
from dragonwood_tui.ui.tui.screens.pages import Pages, help_screen
from dragonwood_tui.ui.tui.screens.progress import ProgressScreen
from dragonwood_tui.ui.tui.widgets import Act, Picker, PickerItem
from dragonwood_tui.words import pages, progress
from dragonwood_tui.words.prompts import describe_listing

_NAME_WIDTH = 13
_OTHER_ROWS, _OTHER_ROWS_WHEN_LOW = 5, 2  # besides the title and the entries: gaps, the credit, the key line
_CREDIT = "Dragonwood is by Darren Kisgen, published by Gamewright. This is unofficial."


class MenuScreen(BaseScreen[None]):
    """The main menu."""

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.picker = Picker(id="entries")
        self.offered: dict[str, tuple[str, Act]] = {}
        self.banner = Title()

    def body(self) -> Iterable[Widget]:
        front = Vertical(self.banner, Center(self.picker), Center(Static(_CREDIT, id="credit")), id="front")
        yield from (Forest(front), front)

    def controls(self) -> list[Control]:
        return [("move", "up", "down"), ("choose", "confirm"), ("help", "help"), ("quit", "quit")]

    def entries(self) -> dict[str, tuple[str, Act]]:
        """Return the menu's entries by name, each with a few words about it and its action."""
        account, player = self.account, self.account.progress()
        progress_note = progress.menu_note(player, account.notebook().read())
        if account.players()[1:]:
            progress_note = f"{player.name}: {progress_note}"
        entries: dict[str, tuple[str, Act]] = {
            "New game": ("choose an opponent, or play with friends", partial(OpponentsScreen, account)),
            "Load": ("resume, review or rename a save", partial(LoadScreen, account)),
            "Learn": ("a guided game, the rules and the cards", self.learn),
            "Daily deal": (progress.daily_note(player.streak), partial(open_daily, account)),
            "Progress": (progress_note, partial(ProgressScreen, account)),
            "Tournament": ("bot against bot, and a bot of your own", self.tournament),
            "Settings": ("theme, speed and more", partial(SettingsScreen, account)),
            "Quit": ("", self.app.exit),
        }
        if not account.may_run_tournaments:
            del entries["Tournament"]
        if account.is_new:
            del entries["Learn"]
            return {"Learn": ("New here? Start with a short guided game", self.learn), **entries}
        with suppress(Problem):  # Load says why the saves cannot be read
            if latest := account.store.latest():
                about = describe_listing(latest) if latest.summary else f"{latest.label} is damaged"
                return {"Continue": (about, partial(run_flow, self, flows.open_save, latest.path)), **entries}
        return entries

    def catch_up(self) -> None:
        self.offered = self.entries()

    def show(self) -> None:
        """Fit the entries and the title to the window."""
        entries = [
            PickerItem(f" {name:{_NAME_WIDTH}}", act, name, "" if self.narrow else about)
            for name, (about, act) in self.offered.items()
        ]
        self.picker.show(entries)
        height = self.app.size.height
        self.banner.fit(height - len(entries) - (_OTHER_ROWS if height >= TALL else _OTHER_ROWS_WHEN_LOW))

    def action_back(self) -> None:
        """Do nothing: there is no screen behind the menu, and Esc never quits."""

    def tournament(self) -> None:
        """Open the screens for tournaments and editing bots."""
        from dragonwood_tui.ui.tui.screens.tournament.home import HomeScreen  # late, as it loads the runner

        self.app.push_screen(HomeScreen(self.account))

    def learn(self) -> None:
        """Offer the guided game and the pages of the help."""
        account, strategy = self.account, {"Strategy": lambda: pages.markdown_page("winning")}
        help_at = partial(help_screen, account, narrow=self.narrow)
        ways: dict[Act, str] = {
            lambda: account.start(guided_game(account.player)): "Play a short guided game",
            partial(help_at, "Rules"): "Read the rules",
            partial(Pages, account, strategy): "Read how to win",
            partial(help_at, "Cards"): "See all the cards",
            partial(help_at, "Keys"): "See the keys",
        }
        choose(self, "How would you like to learn?", ways)
