"""A tournament's standings."""

from functools import partial
from typing import Any

from textual.app import App

from dragonwood_tui.config.settings import expand
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.screens.dialogs import AskText
from dragonwood_tui.ui.tui.screens.pages import Pages


class StandingsScreen(Pages):
    def controls(self) -> list[Control]:
        return [("open another", "confirm"), *super().controls()]

    def action_confirm(self) -> None:
        _ask_for_file(self.app, self.account, "", "")


def _ask_for_file(app: App[Any], account: Account, problem: str, file: str) -> None:
    question = f"{problem}\n\n'dragonwood tournament run' writes standings. Which file?".lstrip()
    app.push_screen(AskText(account, question, printable(file), 1000), partial(open_standings, app, account))


def open_standings(app: App[Any], account: Account, file: str | None) -> None:
    from tournaments.report import report
    from tournaments.standings import read_standings

    if file:
        try:
            standings = read_standings(expand(file))
        except Problem as error:
            _ask_for_file(app, account, str(error), file)
        else:
            page = {f"Standings: {printable(file)}": partial(report, standings, file)}
            app.push_screen(StandingsScreen(account, page))
