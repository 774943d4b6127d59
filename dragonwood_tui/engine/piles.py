# Compiled by mypyc.
"""Where every card of a game is, and the ways that cards move. `game` decides when they do."""

from typing import Final

from mypy_extensions import i64

from dragonwood_tui.engine import events as ev
from dragonwood_tui.engine.board import LANDSCAPE_SIZE, Board
from dragonwood_tui.engine.cards import CARDS, LADYBUG, LADYBUGS, ForestCard, cards_in
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.hand import ALL_CARDS, count, index_of
from dragonwood_tui.engine.view import View

OPENING_HAND: Final = 5


class Piles:
    """The hands and the decks. Each move of a card also updates what the board says in public."""

    def __init__(self, board: Board, shuffles: Rng) -> None:
        self.board = board
        self.shuffles = shuffles
        self.seats: list[View] = []  # live, and the home of each hand
        self.deck: list[int] = []  # card indexes; the top is last
        self.forest: list[ForestCard] = []  # the top is last
        self.passing: list[int] = []  # the Wind Storm's cards so far, by seat
        self.log: list[ev.Event] | None = None  # None where nobody will read it

    def deal(self) -> None:
        board, rules = self.board, self.board.rules
        forest = rules.deck.others.copy()
        self.shuffles.shuffle(forest)
        low = rules.lair - len(rules.deck.dragons)
        lair = forest[:low] + rules.deck.dragons
        self.shuffles.shuffle(lair)
        self.forest = lair + forest[low : len(forest) - rules.removed]
        while len(board.landscape) < LANDSCAPE_SIZE:
            card = self.forest.pop()
            if card.event:
                board.returned |= card.bit
                self.forest.insert(self.shuffles.below(len(self.forest) + 1), card)
            else:
                self._lay(card)
        board.forest_left = len(self.forest)
        self._shuffle_deck(ALL_CARDS, LADYBUGS)
        for seat in range(rules.players):
            self._draw(seat, OPENING_HAND)

    def _lay(self, card: ForestCard) -> None:
        slot = 0
        while slot in self.board.slots:
            slot += 1
        self.board.landscape.append(card)
        self.board.slots.append(slot)

    def _lift(self, card: ForestCard) -> None:
        place = 0
        while self.board.landscape[place] is not card:
            place += 1
        self.board.landscape.pop(place)
        self.board.slots.pop(place)

    def _draw(self, seat: i64, owed: i64) -> None:
        board = self.board
        drawn: i64 = 0
        ladybugs: i64 = 0
        cards: i64 = 0
        while drawn < owed:
            if not board.deck_left:
                self._reshuffle()
            index: i64 = self.deck.pop()
            board.deck_left -= 1
            if index == LADYBUG:
                board.ladybugs_out += 1
                ladybugs += 1
                owed += 1
            else:
                cards |= 1 << index
                drawn += 1
            if not board.deck_left and board.deck_pass == board.rules.passes:
                board.turns_left = board.rules.players + 1
                self._note(ev.LastRound())
        self.seats[seat].held |= cards
        board.players[seat].hand_size += drawn
        if self.log is not None:
            self._note(ev.Drew(seat, drawn, ladybugs, tuple(cards_in(cards))))

    def _reshuffle(self) -> None:
        board = self.board
        self._shuffle_deck(board.discards, board.ladybugs_out)
        board.kept = ALL_CARDS & ~board.discards
        board.discards, board.ladybugs_out = 0, 0
        board.deck_pass += 1
        if self.log is not None:
            self._note(ev.Reshuffled())

    def _shuffle_deck(self, cards: i64, ladybugs: i64) -> None:
        self.deck = stack(cards, ladybugs)
        self.shuffles.shuffle(self.deck)
        self.board.deck_left = len(self.deck)

    def _discard(self, seat: i64, cards: i64) -> None:
        board = self.board
        player = board.players[seat]
        self._reveal(seat, cards)
        self.seats[seat].held &= ~cards
        player.hand_size -= count(cards)
        player.shown &= ~cards
        board.discards |= cards
        board.kept &= ~cards

    def _reveal(self, seat: i64, cards: i64) -> None:
        """These cards are seen in this hand, which may settle where the Wind Storm left others."""
        board = self.board
        giver = board.left_of(seat)
        self.seats[giver].given &= ~cards
        board.players[seat].blown &= ~cards
        neighbour = board.players[giver]
        if neighbour.blown & cards:
            neighbour.shown |= neighbour.blown & ~cards
            neighbour.blown = 0

    def _blow(self) -> None:
        """Move the Wind Storm's cards, all together."""
        board = self.board
        for view in self.seats:
            player = board.players[view.seat]
            view.given = self.passing[view.seat]
            view.held = view.held & ~view.given | self.passing[board.left_of(view.seat)]
            player.hand_size = count(view.held)
            player.blown, player.shown = player.shown, 0
            if view.given and self.log is not None:
                self._note(ev.Passed(view.seat, board.right_of(view.seat), CARDS[index_of(view.given)]))
        self.passing = []

    def _note(self, event: ev.Event) -> None:
        if self.log is not None:
            self.log.append(event)


def stack(cards: i64, ladybugs: i64) -> list[int]:
    """An unshuffled deck of these cards."""
    deck = [LADYBUG] * int(ladybugs)
    while cards:
        deck.append(index_of(cards & -cards))
        cards &= cards - 1
    return deck
