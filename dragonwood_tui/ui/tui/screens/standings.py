"""A tournament's standings."""

from functools import partial
from typing import TYPE_CHECKING

from dragonwood_tui.config.settings import expand
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.screens.dialogs import AskText
from dragonwood_tui.ui.tui.screens.pages import Pages
from dragonwood_tui.ui.tui.widgets.scene import Control

if TYPE_CHECKING:
    from dragonwood_tui.ui.tui.app import DragonwoodApp


class StandingsScreen(Pages):
    def controls(self) -> list[Control]:
        return [("confirm", "open another"), *super().controls()]

    def do_confirm(self) -> None:
        _ask_for_file(self.app, "", "")


def _ask_for_file(app: "DragonwoodApp", problem: str, file: str) -> None:
    question = f"{problem}\n\n'dragonwood tournament run' writes standings. Which file?".lstrip()
    app.push_screen(AskText(question, printable(file), 1000), partial(open_standings, app))


def open_standings(app: "DragonwoodApp", file: str | None) -> None:
    from tournaments.report import report
    from tournaments.standings import read_standings

    if file:
        try:
            standings = read_standings(expand(file))
        except Problem as error:
            _ask_for_file(app, str(error), file)
        else:
            app.push_screen(
                StandingsScreen({f"Standings: {printable(file)}": partial(report, standings, file)})
            )
