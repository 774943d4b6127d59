"""A table as one terminal last saw it. It lags the table while the dice tumble."""

from enum import Enum, auto

from dragonwood_tui.engine.cards import SPELL, Card
from dragonwood_tui.engine.events import Attacked, Drew
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.play.table import Table
from dragonwood_tui.words import aiming, narration


class Stage(Enum):
    WAITING = auto()  # for the game to begin
    WATCHING = auto()  # while another decides
    HAND_OVER = auto()  # the next person is to take the keyboard
    DECIDING = auto()
    OVER = auto()


class Sight:
    def __init__(self, table: Table, mine: list[int], viewer: int, sort: str) -> None:
        """`mine` are the seats that this terminal decides for, and `viewer` the one whose hand it shows."""
        record, game = table.record, table.game
        self.asked = table.asked
        self.names = record.names
        if not table.begun:
            self.stage = Stage.WAITING
        elif record.over:
            self.stage = Stage.OVER
        elif game.actor not in mine:
            self.stage = Stage.WATCHING
        else:
            self.stage = Stage.DECIDING if game.actor == viewer else Stage.HAND_OVER
        # Before the game begins, one could look at a hand and then change seats.
        seat = SPECTATOR if self.stage in (Stage.WAITING, Stage.HAND_OVER) else viewer
        self.view, self.events = game.view(seat), game.events(seat)
        self.credits = narration.credits(record, self.names)
        self.log = narration.story(self.events, self.names, self.credits) if table.begun else []
        self.selection = Selection(self.view, sort) if self.stage is Stage.DECIDING else None
        self.chances: dict[tuple[int, int], float] = {}  # by card index and attack
        if self.selection and not self.selection.giving:
            for card in self.view.landscape:
                for kind in range(SPELL):
                    best = aiming.best_of_kind(self.view, card, kind)
                    self.chances[card.index, kind] = self.view.chance(best) if best else 0.0

    @property
    def actor(self) -> int:
        return self.view.board.actor

    @property
    def fresh(self) -> tuple[Card, ...]:
        """The cards just drawn."""
        since_the_deal = self.events[len(self.names) :]
        own = [e for e in since_the_deal if isinstance(e, Drew | Attacked) and e.seat == self.view.seat]
        return own[-1].cards if own and isinstance(own[-1], Drew) else ()
