"""The screens for the player's record and for practice. Each first has the coach review their new games."""

from rich.text import Text

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import Sit
from dragonwood_tui.play.practice import PracticeTable, review_latest_games
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.pages import Pages, record_page


def _progress(number: int, games: int) -> str:
    return f"The coach is going over your games: {number} of {games}."


class RecordScreen(Pages):
    """The player's rating, results and accuracy."""

    def __init__(self, account: Account) -> None:
        super().__init__(account, {"Your record": lambda: record_page(account)})

    def on_mount(self) -> None:
        self.run_worker(self._review_games())

    async def _review_games(self) -> None:
        await review_latest_games(
            self.account, lambda *step: self.text.update(record_page(self.account, _progress(*step)))
        )
        self.text.update(record_page(self.account))


class PracticeScreen(Pages):
    """Shows the coach's progress, and then opens the practice table."""

    def __init__(self, account: Account) -> None:
        super().__init__(account, {"Practice": Text})

    def on_mount(self) -> None:
        self.run_worker(self._review_games())

    async def _review_games(self) -> None:
        await review_latest_games(self.account, lambda *step: self.text.update(_progress(*step)))
        try:
            self.ask_app(Replied(Sit(PracticeTable(self.account))))
        except Problem as problem:
            self.text.update(Text(self.account.explain(problem)))
