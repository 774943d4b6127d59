"""The menu's Tournament: runs, their results, and the bot editor."""

from typing import Any

from textual.app import App

from dragonwood_tui.play.account import Account


def open_bench(app: App[Any], account: Account) -> None:
    """A server's guest gets nothing, since all of it uses the host's files and processors."""
    if not account.config.names_only:
        from dragonwood_tui.ui.tui.tournament.home import HomeScreen  # only now, as it loads the runner

        app.push_screen(HomeScreen(account))
