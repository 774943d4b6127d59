"""Choosing a game of a run, to watch it."""

from collections.abc import Iterable
from functools import partial

from textual.widget import Widget

from dragonwood_tui.lab.run import Games, LabRun
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import AskText, choose
from dragonwood_tui.ui.tui.screens.study import ReplayScreen
from dragonwood_tui.ui.tui.screens.tournament.waiting import wait_for
from dragonwood_tui.ui.tui.widgets.picker import Picker, PickerItem
from saves.record import Record


class GamesScreen(BaseScreen[None]):
    heading = "Watch a game"

    def __init__(self, run: LabRun) -> None:
        super().__init__(run.account)
        self.run = run
        self.list = Picker(id="list")
        self.offers: dict[int, int] = {}  # the number to offer next, by a line-up's first

    def body(self) -> Iterable[Widget]:
        yield self.list

    def on_screen_resume(self) -> None:
        games = self.run.games()
        room = max((len(each.numbers) for each in games), default=0)
        entries = [
            PickerItem(
                f" {each.numbers:{room}}  {printable(each.about)}",
                partial(self.ask, each),
                f"{each.first} {each.about}",
            )
            for each in games
        ]
        self.list.show(entries or [PickerItem(" No game has been played yet.", self.action_back)])

    def ask(self, games: Games, problem: str = "") -> None:
        offer = self.offers.get(games.first, games.first)

        def answered(typed: str | None) -> None:
            if typed is not None:
                self.offers[games.first] = min(games.last, offer + (typed == str(offer)))
                work = partial(self.run.game, typed)
                wait_for(self, "Playing it again", work, self.replay, partial(self.ask, games))

        if games.first == games.last and not problem:
            answered(str(offer))
        else:
            question = f"{problem}\n\nWhich game? {games.numbers}: {printable(games.about)}.".lstrip()
            self.app.push_screen(AskText(self.account, question, str(offer), 12), answered)

    def replay(self, game: tuple[Record, list[str]]) -> None:
        record, remarks = game
        replay = partial(self.app.push_screen, ReplayScreen(self.account, record))
        if remarks:
            choose(self.app, self.account, "\n".join(remarks[:4]), {replay: "Watch it"})
        else:
            replay()
