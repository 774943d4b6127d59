"""A table as one terminal last saw it. It lags behind the table while the dice are animated."""

from enum import Enum, auto

from dragonwood_tui.engine.cards import Card
from dragonwood_tui.engine.events import Attacked, Drew, Passed
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.table.selection import Selection
from dragonwood_tui.words import cast, narration


class Stage(Enum):
    """What a terminal is doing at its table."""

    WAITING = auto()  # for the game to begin
    WATCHING = auto()  # while another decides
    LOOKING = auto()  # at the cards just drawn, before the hand is covered for the next person
    HAND_OVER = auto()  # the next person is to take the keyboard
    DECIDING = auto()
    OVER = auto()


class TableSnapshot:
    """What one terminal may see of a table at one moment, with the selection if the decision is its own."""

    def __init__(self, table: Table, own_seats: list[int], viewer: int, seen: int | None, sort: str) -> None:
        """`own_seats` are those that this terminal decides for, and `viewer` the one whose hand it shows.

        `seen` is the viewer's hand when they last saw it. If they have drawn since, they get a look at the
        new cards before the keyboard is handed over. With None, they get no such look.
        """
        record, game = table.record, table.game
        self.asked = table.asked
        self.names = cast.shown_names(record)
        self.characters = cast.characters_in(record.seats)
        is_open = record.terms.open_hands
        if is_open and own_seats and (game.actor in own_seats or viewer == SPECTATOR):
            viewer = game.actor if game.actor in own_seats else own_seats[0]
        self.unseen = [] if seen is None else [card for card in game.view(viewer).hand if not card.bit & seen]
        if not table.begun:
            self.stage = Stage.WAITING
        elif record.over:
            self.stage = Stage.OVER
        elif game.actor not in own_seats:
            self.stage = Stage.WATCHING
        elif game.actor == viewer:
            self.stage = Stage.DECIDING
        else:
            self.stage = Stage.LOOKING if self.unseen else Stage.HAND_OVER
        # Before the game begins, one could look at a hand and then change seats.
        seat = SPECTATOR if self.stage in (Stage.WAITING, Stage.HAND_OVER) else viewer
        self.view, self.events = game.view(seat), game.events(seat)
        self.open_hands = {other: game.view(other).held for other in own_seats if is_open and other != seat}
        self.stand_in_names = narration.stand_in_names(record, self.names)
        self.log = narration.story(self.events, self.names, self.stand_in_names) if table.begun else []
        self.selection = Selection(self.view, sort) if self.stage is Stage.DECIDING else None

    @property
    def actor(self) -> int:
        """The seat whose decision is pending."""
        return self.view.board.actor

    @property
    def fresh(self) -> tuple[Card, ...]:
        """The cards that the viewer last drew or was passed, unless they have attacked since."""
        for event in reversed(self.events[len(self.names) :]):
            if isinstance(event, Passed) and event.receiver == self.view.seat and event.card:
                return (event.card,)
            if isinstance(event, Drew | Attacked) and event.seat == self.view.seat:
                return event.cards if isinstance(event, Drew) else ()
        return ()
