# Compiled by mypyc.
"""Whole games that agree with one view: guesses at everything that the seat cannot see."""

from mypy_extensions import i64

from dragonwood_tui.engine.board import WIND, Board
from dragonwood_tui.engine.cards import LADYBUG, LADYBUGS, ForestCard
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import Game, unshuffled_deck
from dragonwood_tui.engine.hand import ALL_CARDS, count, first_few, lowest
from dragonwood_tui.engine.view import View


def sample(view: View, rng: Rng) -> Game:
    """Deal a random game that looks the same as this view from its seat."""
    board = view.board.copy()
    game = Game(board, Rng(rng.seed()), Rng(rng.seed()))
    for seat in range(board.rules.players):
        game.seats.append(view.on(board) if seat == view.seat else View(board, seat, rng.seed()))
    while not _place_seen_cards(game, view, rng):
        pass
    _deal_the_rest(game, rng)
    game.forest = _forest(board, rng)
    if board.decision == WIND:
        game.passing = [0] * len(game.seats)
        chooser = board.current
        while chooser != board.actor:
            game.passing[chooser] = _any_of(game.seats[chooser].held, count(game.seats[chooser].held), rng)
            chooser = board.left_of(chooser)
    return game


def _any_of(cards: i64, among: i64, rng: Rng) -> i64:
    """Draw one of `among` equally likely choices, of which these cards are the first.

    Returns the card, or 0 if the draw fell on one of the other choices.
    """
    return lowest(cards & ~first_few(cards, rng.below(among)))


def _place_seen_cards(game: Game, view: View, rng: Rng) -> bool:
    """Put each card that was seen in a hand back there, guessing which ones the Wind Storm moved.

    Returns False if the guess overfills a hand, and must be made again.
    """
    board = game.board
    placed: i64 = 0
    for seat in game.seats:
        seat.held = view.known_in(seat.seat)
        placed |= seat.held
    for seat in game.seats:
        player = board.players[seat.seat]
        unsure = player.blown & ~placed
        if unsure:
            moved = _any_of(unsure, count(unsure) + 1 + player.hand_size // 2, rng)
            seat.held |= unsure & ~moved
            game.seats[board.right_of(seat.seat)].held |= moved
    return all(count(seat.held) <= board.players[seat.seat].hand_size for seat in game.seats)


def _deal_the_rest(game: Game, rng: Rng) -> None:
    """Fill up the hands with unseen cards, and shuffle what is left into the Adventurer deck."""
    board = game.board
    free = ALL_CARDS & ~board.discards
    places: list[View] = []
    for seat in game.seats:
        free &= ~seat.held
        for _ in range(board.players[seat.seat].hand_size - count(seat.held)):
            places.append(seat)
    rng.shuffle(places)
    cards = unshuffled_deck(free & ~board.kept, 0)
    rng.shuffle(cards)
    cards += unshuffled_deck(free & board.kept, 0)  # dealt first, since these cannot be in the deck
    for seat in places:
        index: i64 = cards.pop()
        seat.held |= 1 << index
    for _ in range(LADYBUGS - board.ladybugs_out):
        cards.insert(rng.below(len(cards) + 1), LADYBUG)
    game.deck = cards


def _forest(board: Board, rng: Rng) -> list[ForestCard]:
    """Return a random Dragonwood deck of the right size, with the unseen dragons near the bottom."""
    deck = board.rules.deck
    seen = board.forest_seen() | board.returned
    dragons = [card for card in deck.dragons if not seen & card.bit]
    returned = deck.pick(board.returned) if board.returned else []
    unseen = [card for card in deck.others if not seen & card.bit]
    rng.shuffle(unseen)
    forest = unseen[: int(board.forest_left) - len(dragons) - len(returned)]
    lair: i64 = min(len(forest), int(board.rules.lair) - len(deck.dragons))
    for card in dragons:
        lair += 1
        forest.insert(rng.below(lair), card)
    for card in returned:
        forest.insert(rng.below(len(forest) + 1), card)
    return forest
