"""Choosing a game of a run, to watch it."""

from collections.abc import Iterable
from functools import partial

from textual.widget import Widget

from dragonwood_tui.lab.games import GameRange
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.dialogs import ask_for_text, choose
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen
from dragonwood_tui.ui.tui.screens.tournament.waiting import wait_for
from dragonwood_tui.ui.tui.widgets import Picker, PickerItem
from saves.record import Record


class GamesScreen(LabScreen):
    """Lists a run's games by line-up, to choose one to watch."""

    heading = "Watch a game"
    guide = (
        "Choose a line-up, and then a game's number. It is played again exactly, for you to step through.",
    )

    def __init__(self, run: LabRun) -> None:
        super().__init__(run.account)
        self.run = run
        self.list = Picker(id="list")
        self.offers: dict[int, int] = {}  # for each range, by its first game, the number to suggest

    def body(self) -> Iterable[Widget]:
        yield self.list

    def on_screen_resume(self) -> None:
        """Rebuild the list, since more games may have been played meanwhile."""
        games = self.run.games()
        room = max((len(each.numbers) for each in games), default=0)
        items = [
            PickerItem(
                f" {each.numbers:{room}}  {printable(each.about)}",
                partial(self.ask, each),
                f"{each.first} {each.about}",
            )
            for each in games
        ]
        self.list.show(items or [PickerItem(" No game has been played yet.", self.action_back)])

    def ask(self, games: GameRange, problem: str = "") -> None:
        """Ask which game of a range to watch, unless it has only one, and then play it again."""
        offer = self.offers.get(games.first, games.first)

        def answered(typed: str) -> None:
            if typed == str(offer):  # next time, suggest the game after it
                self.offers[games.first] = min(games.last, offer + 1)
            work = partial(self.run.game, typed)
            wait_for(self, "Playing it again", work, self.replay, partial(self.ask, games))

        if games.first == games.last and not problem:
            answered(str(offer))
        else:
            question = f"Which game? {games.numbers}: {printable(games.about)}."
            ask_for_text(self, question, str(offer), 12, answered, problem)

    def replay(self, game: tuple[Record, list[str]]) -> None:
        """Open a game's replay, after showing any remarks on it."""
        record, remarks = game
        replay = partial(self.app.push_screen, AnalysisScreen(self.account, record))
        if remarks:
            choose(self.app, self.account, "\n".join(remarks[:4]), {replay: "Watch it"})
        else:
            replay()
