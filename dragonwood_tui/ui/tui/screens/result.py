"""The end of a game: who won, and why."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from rich.table import Table as TextTable
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play import typeahead
from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.scene import Control
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.messages import Commanded
from dragonwood_tui.ui.tui.screens.base import now
from dragonwood_tui.ui.tui.screens.in_game import InGameScreen
from dragonwood_tui.ui.tui.widgets.button import ActionButton
from dragonwood_tui.words import cast, position
from saves.record import Record

_BUTTONS = [
    {Do.REMATCH: "Rematch", Do.REVIEW: "Review", Do.REPLAY: "Replay"},
    {Do.LEAVE: "Menu", Do.QUIT: "Quit"},
]
_CUP = [
    r"{0}  ___________  {1}",
    r" {1}(|  {2}  {3}  {2}  |){0} ",
    r"{1}  \_________/  {0}",
    r"{0}     _|_     {1}",
]
_CHEERS, _CHEER_SECONDS = 8, 0.2  # the frames of the cup's animation, and how long each lasts


def _scores(record: Record, names: list[str], *, narrow: bool) -> TextTable:
    """Lay out the seats' scores, from first place to last."""
    view, outcome = record.game.view(SPECTATOR), record.outcome()
    table = TextTable(
        box=None, pad_edge=False, expand=True, header_style="underline", padding=(0, 0, 0, 1 if narrow else 2)
    )
    table.add_column("", width=1)
    table.add_column("Player", max_width=10 if narrow else 12, no_wrap=True)
    table.add_column("Caught" if narrow else "Creatures", ratio=1, no_wrap=True)
    for heading in ("Points", "Bonus", "Score"):
        table.add_column(heading, justify="right")
    for seat in outcome.ranking:
        player, bonus = view.players[seat], scoring.bonus(view.players, view.players[seat])
        caught = position.counted([card for card in reversed(view.captured(seat)) if card.creature])
        table.add_row(
            "★" if seat in outcome.winners else "",
            Text(names[seat], "bold"),
            Text(f"{player.creatures}: {caught}" if caught and not narrow else str(player.creatures)),
            str(player.points),
            f"+{bonus}" if bonus else "",
            Text(str(outcome.seats[seat].score), "bold"),
        )
    return table


class ResultScreen(InGameScreen):
    """Shows a finished game's outcome, and offers a rematch, the review and the replay."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(bound(way, "app.focus_previous") for way in ("left", "up")),
        *(bound(way, "app.focus_next") for way in ("right", "down")),
        bound("back", "do('leave')"),
        bound("menu", "do('leave')"),
    ]
    AUTO_FOCUS = "Button"

    heading = "Game over"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.safe_at = now() + typeahead.GUARD_SECONDS
        self.record = controller.table.record
        self.names = cast.shown_names(self.record)
        self.cup = Static(id="cup")
        self.scores = Static()
        self.news = Static(id="news")
        self.cheers = 0

    def body(self) -> Iterable[Widget]:
        """Lay out the cup, the verdict, the scores, the reasons and the buttons."""
        record, names = self.record, self.names
        rows = [
            Horizontal(*(self._button(*each) for each in row.items() if self.controller.allows(each[0])))
            for row in _BUTTONS
        ]
        reasons = [*position.reasons(record, names), cast.parting_words(record)]
        yield Vertical(
            self.cup,
            Static(Content(f"★  {position.verdict(record, names)}  ★"), id="verdict"),
            self.scores,
            Static(Content("\n".join(filter(None, reasons))), id="reasons"),
            Vertical(self.news, Horizontal(*rows, id="choices"), id="result-foot"),
            id="result",
        )

    def _button(self, command: Do, label: str) -> ActionButton:
        return ActionButton(label, partial(self.ask_app, Commanded(command)))

    def controls(self) -> list[Control]:
        """Return the keys to list, leaving out those that this table does not allow."""
        own: list[Control] = [("move", "left", "right"), ("choose", "confirm"), ("undo", "undo")]
        own = [*self.controller.scene().urgent_controls, *own]
        own = [control for control in own if self.controller.allows(Do(control[1]))]
        return [*own, ("menu", "menu"), ("help", "help"), ("quit", "quit")]

    def on_mount(self) -> None:
        """Show the cup if someone at this terminal won."""
        if set(self.record.outcome().winners) & set(self.controller.own_seats):
            self._cheer()
            if self.account.ui.animation:
                self.set_interval(_CHEER_SECONDS, self._cheer, repeat=_CHEERS - 1)
        else:
            self.cup.remove()

    def _cheer(self) -> None:
        """Draw the next frame of the winner's cup."""
        self.cheers += 1
        sparks = ("*", "·", "★", "·") if self.cheers % 2 else ("·", "*", "·", "★")
        self.cup.update(Content("\n".join(line.format(*sparks) for line in _CUP)))

    def on_resize(self, event: events.Resize) -> None:
        self.scores.update(_scores(self.record, self.names, narrow=self.narrow))

    def update_from_controller(self) -> None:
        """Redraw the lines under the result, such as the series, talk and offers."""
        controller = self.controller
        scene, remark = controller.scene(), controller.remark.text if controller.remark else ""
        lines = [*scene.after_the_game, *scene.latest_talk, remark, scene.offer, scene.warning]
        self.news.update(Content("\n".join(filter(None, lines))))
        self.keybar.repaint()
