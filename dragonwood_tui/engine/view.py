# Compiled by mypyc.
"""What one seat can see: the public board, and its own secrets."""

from operator import index
from typing import TYPE_CHECKING, Final, SupportsIndex

from mypy_extensions import i64

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.attacks import chance_for, check, groups, objection
from dragonwood_tui.engine.board import DECISIONS, OVER, TURN, Board, Player
from dragonwood_tui.engine.cards import LADYBUGS, SPELL, Card, ForestCard, Recipe, cards_in
from dragonwood_tui.engine.dice import Rng, checked_seed
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.hand import ALL_CARDS, count, subsets

if TYPE_CHECKING:
    from dragonwood_tui.engine.game import Game

SPECTATOR: Final = -1


class View:
    """One seat's knowledge of a game. Nothing in it leads to another hand, a deck's order or a die."""

    def __init__(self, board: Board, seat: i64, seed: i64) -> None:
        self.board = board
        self.seat = seat
        self.seed = seed  # of this seat's own randomness
        self.held: i64 = 0  # the hand, as a mask
        self.given: i64 = 0  # the card passed in the Wind Storm, until it is seen again
        self.events: tuple[Event, ...] = ()  # brought up to date by `Game.view`

    @property
    def hand(self) -> list[Card]:
        """This seat's cards, by number and then by colour."""
        return cards_in(self.held)

    @property
    def landscape(self) -> list[ForestCard]:
        """The cards that can be captured, oldest first."""
        return self.board.landscape.copy()

    @property
    def players(self) -> list[Player]:
        """What is public about each seat, in seat order."""
        return self.board.players.copy()

    @property
    def decision(self) -> str:
        """What is pending: "turn", "wound", "discard" or "pass"; or "over"."""
        return DECISIONS[self.board.decision]

    @property
    def discards(self) -> list[Card]:
        """The Adventurer discard pile, by number and then by colour."""
        return cards_in(self.board.discards)

    @property
    def deck_size(self) -> int:
        """How many cards are in the Adventurer deck, Lucky Ladybugs included."""
        return self.board.deck_left

    @property
    def forest_size(self) -> int:
        """How many cards are in the Dragonwood deck."""
        return self.board.forest_left

    @property
    def last_round(self) -> bool:
        """Whether the Adventurer deck has run out for the last time, so that the game is ending."""
        return self.board.turns_left >= 0

    @property
    def history(self) -> list[Event]:
        """All that this seat has seen happen, from the deal on."""
        return list(self.events)

    @property
    def turn(self) -> int:
        """Turns completed."""
        return self.board.turn

    @property
    def current(self) -> int:
        """The seat whose turn it is. In an event, the pending decision may be another's."""
        return self.board.current

    @property
    def turns_left(self) -> int | None:
        """How many turns are left, this one included; None until the last round."""
        return int(self.board.turns_left) if self.last_round else None

    @property
    def deck_pass(self) -> int:
        """Which pass through the Adventurer deck this is, counting from 1."""
        return self.board.deck_pass

    @property
    def variants(self) -> list[str]:
        """The names of the variants in play."""
        return self.board.rules.variants.copy()

    @property
    def ladybugs(self) -> int:
        """How many Lucky Ladybugs are in the Adventurer deck."""
        return LADYBUGS - self.board.ladybugs_out

    @property
    def unseen(self) -> list[Card]:
        """The Adventurer cards that this seat cannot place: they are in the deck, or in a rival's hand."""
        placed = self.board.discards
        for seat in range(self.board.rules.players):
            placed |= self.known_in(seat)
        return cards_in(ALL_CARDS & ~placed)

    @property
    def forest_discards(self) -> list[ForestCard]:
        """The Dragonwood discard pile."""
        return self.board.rules.deck.pick(self.board.forest_discards)

    @property
    def forest_unseen(self) -> list[ForestCard]:
        """The Dragonwood cards that are in the deck, or were removed at set-up."""
        return self.board.rules.deck.pick(~self.board.forest_seen())

    def scores(self) -> list[int]:
        """Each seat's score, with the creature bonus, if the game ended now."""
        return scoring.scores(self.board.players)

    def winners(self) -> list[int]:
        """The seats that win if the game ends now."""
        return scoring.winners(self.board.players)

    def sample(self, seed: SupportsIndex) -> "Game":
        """A whole game that agrees with this view. All that the seat cannot see is dealt from `seed`."""
        from dragonwood_tui.engine.sampling import sample  # imported late: it imports this module

        game = sample(self, Rng(checked_seed(seed)))
        game.log = list(self.events)
        return game

    def captured(self, seat: SupportsIndex) -> list[ForestCard]:
        """A seat's creatures and unspent enhancements."""
        return self.board.rules.deck.pick(self.board.players[index(seat)].won)

    def known(self, seat: SupportsIndex) -> list[Card]:
        """The cards that this seat has seen go into another's hand, and that must still be there."""
        return cards_in(self.known_in(index(seat)))

    def known_in(self, seat: i64) -> i64:
        """Return a mask of the cards that this seat knows to be in another's hand, or in its own."""
        if seat == self.seat:
            return self.held
        board = self.board
        known = board.players[seat].shown
        if self.seat != SPECTATOR:
            if board.right_of(seat) == self.seat:
                known |= board.players[seat].blown
            if board.right_of(self.seat) == seat:
                known |= self.given
        return known & ~self.held

    def drawable(self) -> i64:
        """Return a mask of the cards that may be in the Adventurer deck."""
        board = self.board
        elsewhere = self.held | self.given | board.discards | board.kept
        for player in board.players:
            elsewhere |= player.shown | player.blown
        return ALL_CARDS & ~elsewhere

    def chance(self, action: Capture) -> float:
        """The chance that this attempt succeeds. Raises `IllegalAction` if the seat could not make it."""
        board = self.board
        player = board.players[self.seat]
        check(board, player, self.held, action)
        return chance_for(board.rules, player, action.target, action.kind, count(action.mask), action.boosts)

    def captures(self) -> list[Capture]:
        """Every attempt that this hand and its enhancements allow, hopeless ones included.

        It looks ahead whatever is pending, so they are legal only when `decision` is this seat's "turn".
        """
        board = self.board
        found: list[Capture] = []
        for boosts in subsets(board.players[self.seat].boosts):
            for kind in range(SPELL + 1):
                targets = [card for card in board.landscape if not objection(board.rules, card, kind, boosts)]
                for cards in groups(self.held, kind, boosts) if targets else []:
                    found.extend([Capture(target, kind, cards, boosts) for target in targets])
        return found

    def actions(self) -> list[Action]:
        """Every legal answer to the pending decision; none if it is not this seat's."""
        if self.board.decision == OVER or self.board.actor != self.seat:
            return []
        if self.board.decision == TURN:
            return [RELOAD, *self.captures()]
        return [Give(card) for card in self.hand]

    def rng(self) -> Rng:
        """A generator for this seat and this decision. It is the same however often it is asked for."""
        return Rng(self.seed, self.board.step)

    def on(self, board: Board) -> "View":
        """Return a view with this seat's hand and seed, on another copy of the board."""
        new = View(board, self.seat, self.seed)
        new.held, new.given = self.held, self.given
        return new

    def __repr__(self) -> str:
        if self.seat == SPECTATOR:
            return f"<View of a spectator: {self.board.summary()}>"
        return f"<View of seat {self.seat}: {self.board.summary()}, hand {self.hand}>"

    def __str__(self) -> str:
        return self.board.describe({self.seat: self.held})

    def __deepcopy__(self, memo: object) -> "View":
        new = self.on(self.board.copy())
        new.events = self.events
        return new

    def __reduce__(self) -> Recipe:
        return View, (self.board, self.seat, self.seed), self.__getstate__()
