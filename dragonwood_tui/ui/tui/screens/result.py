"""The end of a game: who won, and why."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from rich.table import Table as TextTable
from rich.text import Text
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.play import controller as controlling
from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.scene import Control
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.messages import Commanded
from dragonwood_tui.ui.tui.screens.base import BaseScreen, now
from dragonwood_tui.ui.tui.widgets.button import ActionButton
from dragonwood_tui.words import position

_BUTTONS = {
    Do.REMATCH: "Rematch",
    Do.REVIEW: "Review",
    Do.REPLAY: "Replay",
    Do.LEAVE: "Menu",
    Do.QUIT: "Quit",
}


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
    BINDINGS: ClassVar[list[BindingType]] = [
        *(bound(way, "app.focus_previous") for way in ("left", "up")),
        *(bound(way, "app.focus_next") for way in ("right", "down")),
        bound("menu", "back"),
    ]

    heading = "Game over"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.account)
        self.controller = controller
        self.safe_at = now() + controlling.GUARD

    def body(self) -> Iterable[Widget]:
        table = self.controller.table
        record, names = table.record, table.record.names
        buttons = [
            ActionButton(label, partial(self.ask_app, Commanded(command)))
            for command, label in _BUTTONS.items()
            if self.controller.allows(command)
        ]
        unsaved = table.save_error and f"NOT SAVED: {self.account.explain(table.save_error)}"
        yield Vertical(
            Static(Content(f"★  {position.verdict(record, names)}  ★"), id="verdict"),
            Static(_scores(record.game.view(SPECTATOR), names)),
            Static(Content("\n".join(position.reasons(record, names))), id="reasons"),
            Horizontal(*buttons, classes="buttons"),
            Static(Content(unsaved), id="problem"),
            id="result",
        )

    def controls(self) -> list[Control]:
        return [
            ("move", "left", "right"),
            ("choose", "confirm"),
            ("menu", "menu"),
            ("help", "help"),
            ("quit", "quit"),
        ]

    def action_back(self) -> None:
        self.ask_app(Commanded(Do.LEAVE))
