"""The end of a game: who won, and why."""

from collections.abc import Iterable

from rich.table import Table as TextTable
from rich.text import Text
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.play.table import Table
from dragonwood_tui.ui.tui.screens.base import BaseScreen, button
from dragonwood_tui.ui.tui.widgets.scene import Control
from dragonwood_tui.words import position


def _scores(view: View, names: list[str]) -> TextTable:
    table = TextTable(box=None, pad_edge=False, expand=True, header_style="underline")
    table.add_column("", width=1)
    table.add_column("Player", max_width=12, no_wrap=True)
    table.add_column("Creatures", ratio=1)
    for heading in ("Points", "Bonus", "Score"):
        table.add_column(heading, justify="right")
    players = view.players
    for seat in sorted(
        range(len(names)),
        key=lambda n: (not scoring.wins(players, players[n]), -scoring.score(players, players[n])),
    ):
        player = players[seat]
        caught = position.counted([card for card in reversed(view.captured(seat)) if card.creature])
        bonus, score = scoring.bonus(players, player), scoring.score(players, player)
        table.add_row(
            "★" * scoring.wins(players, player),
            Text(names[seat], "bold"),
            Text(f"{player.creatures}: {caught}" if caught else "none"),
            str(player.points),
            f"+{bonus}" if bonus else "",
            Text(str(score), "bold"),
        )
    return table


class ResultScreen(BaseScreen[None]):
    heading = "Game over"
    guarded = True

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self.mine = self.app.account.seats_at(table)

    def body(self) -> Iterable[Widget]:
        view, names = self.table.game.view(SPECTATOR), self.table.record.names
        playing = bool(self.mine) or not self.table.hosted
        buttons = [button("Rematch", "rematch"), button("Review", "review")] if playing else []
        buttons += [button("Replay", "replay"), button("Menu", "menu"), button("Quit", "quit")]
        unsaved = self.table.save_error and f"NOT SAVED: {self.app.account.explain(self.table.save_error)}"
        yield Vertical(
            Static(Content(f"★  {position.verdict(view, names)}  ★"), id="verdict"),
            Static(_scores(view, names)),
            Static(Content("\n".join(position.reasons(view, names))), id="reasons"),
            Horizontal(*buttons, classes="buttons"),
            Static(Content(unsaved), id="problem"),
            id="result",
        )

    def controls(self) -> list[Control]:
        return [
            ("left|right", "move"),
            ("confirm", "choose"),
            ("menu", "menu"),
            ("help", "help"),
            ("quit", "quit"),
        ]

    def do_left(self) -> None:
        self.focus_previous()

    def do_right(self) -> None:
        self.focus_next()

    do_up, do_down = do_left, do_right

    def do_rematch(self) -> None:
        with self.app.reporting():
            self.app.sit_at(self.app.account.rematch(self.table))

    def do_review(self) -> None:
        self.app.review(self.table.record, self.mine if self.table.hosted else None)

    def do_replay(self) -> None:
        self.app.replay(self.table.record, public=self.table.hosted)

    def do_menu(self) -> None:
        self.app.leave_table(self.app.show_menu)

    do_back = do_menu
