"""Going from a screen to a table."""

from collections.abc import Callable

from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.modes.guided import guided_game
from dragonwood_tui.play.new_game import deal_against
from dragonwood_tui.play.table.commands import Sit
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import reporting


def go_to_table(screen: BaseScreen[None], open_table: Callable[[], Table]) -> None:
    """Open a table and sit at it, or show why it cannot be opened."""
    with reporting(screen.app, screen.account):
        screen.ask_app(Replied(Sit(open_table())))


def play_against(screen: BaseScreen[None], bot: str) -> None:
    """Start a game against the bot with this name."""
    go_to_table(screen, lambda: screen.account.start(deal_against(screen.account, bot)))


def start_guided_game(screen: BaseScreen[None]) -> None:
    """Start the game that teaches the rules."""
    go_to_table(screen, lambda: screen.account.start(guided_game(screen.account.player)))
