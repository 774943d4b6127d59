"""Sets up a game in a given position, and deals from a seed whatever that leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass

from dragonwood_tui.engine.board import HAND_LIMIT, LANDSCAPE_SIZE, Board, Player, Rules
from dragonwood_tui.engine.cards import LADYBUG, LADYBUGS, Card, ForestCard, cards_in, mask_of
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import OPENING_HAND, Game, unshuffled_deck
from dragonwood_tui.engine.hand import ALL_CARDS
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.engine.view import View


@dataclass(frozen=True)
class Position:
    """What is given of a position at seat 0's turn. Dragonwood cards go by their full names."""

    hands: Sequence[Sequence[Card] | int]  # from seat 0 on: the cards, or only how many
    landscape: Sequence[str]
    captured: Sequence[Sequence[str]]  # from seat 0 on
    discards: Sequence[Card]
    deck_size: int | None
    deck_pass: int | None
    turn: int
    turns_left: int | None


def set_up(rules: Rules, given: Position, seed: int) -> Game:
    """Return a game in this position. Raises ValueError, with the reason, if the rules exclude it."""
    if max(len(given.hands), len(given.captured)) > rules.players:
        raise ValueError(f"Cards are given for more than the {rules.players} seats. Raise `players`.")
    board, rng = Board(rules), Rng(seed)
    board.players = [Player() for _ in range(rules.players)]
    _set_time(board, given)
    _place_dragonwood_cards(board, given, rng)
    _place_adventurer_cards(board, given, rng)
    view = View(board, 0, rng.seed())
    view.held = board.players[0].shown
    game = sample(view, rng)
    for player in game.board.players:  # the given hands were marked as shown only so that `sample` keeps them
        player.shown = 0
    game.log = []
    return game


def _set_time(board: Board, given: Position) -> None:
    """Set the turn, the pass through the Adventurer deck, and how much is left of the last round."""
    rules, turns_left = board.rules, given.turns_left
    usual_pass = 1 if turns_left is None else rules.passes
    deck_pass = usual_pass if given.deck_pass is None else given.deck_pass
    if not 0 <= given.turn < 2**31:
        raise ValueError(f"`turn` counts the turns completed, so it cannot be {given.turn}.")
    if not 1 <= deck_pass <= rules.passes:
        raise ValueError(f"`deck_pass` runs from 1 to {rules.passes} in this game, not {deck_pass}.")
    if turns_left is not None:
        if not 1 <= turns_left <= rules.players:
            raise ValueError(f"`turns_left` runs from 1 to {rules.players} in this game, not {turns_left}.")
        if deck_pass != rules.passes or given.deck_size:
            raise ValueError("The last round begins only when the deck runs out on its last pass.")
        board.turns_left = turns_left
    board.turn, board.deck_pass = given.turn, deck_pass


def _place_dragonwood_cards(board: Board, given: Position, rng: Rng) -> None:
    """Hand out the captured cards, fill the Landscape, and decide how many cards the deck has."""
    rules, unplaced = board.rules, board.rules.deck.cards.copy()

    def take(name: str) -> ForestCard:
        card = next((card for card in unplaced if card.name == name), None)
        if card is None:
            copies = sum(card.name == name for card in rules.deck.cards)
            raise ValueError(f"{name} is named too often: the deck has only {copies}.")
        if card.event:
            raise ValueError(f"{name} is an event, which neither stays in the Landscape nor is captured.")
        unplaced.remove(card)
        return card

    for player, names in zip(board.players, given.captured, strict=False):
        for card in map(take, names):
            player.gain(card)
            player.attempts = player.hits = player.hits + 1
            if card.dragon:
                board.dragons_left -= 1
    if not board.dragons_left:
        raise ValueError("Both dragons are captured, so the game is over.")
    if len(given.landscape) > LANDSCAPE_SIZE:
        raise ValueError(f"The Landscape holds {LANDSCAPE_SIZE} cards, not {len(given.landscape)}.")
    landscape = [take(name) for name in given.landscape]

    hidden_dragons = [card for card in unplaced if card.dragon]
    others_left = len(unplaced) - len(hidden_dragons) - rules.removed
    if others_left < 0:
        most = len(rules.deck.others) - rules.removed
        raise ValueError(
            f"With {rules.players} players only {most} Dragonwood cards and the dragons are used."
        )
    others = [card for card in unplaced if not card.event and not card.dragon]
    rng.shuffle(others)
    dealt = (others[:others_left] + hidden_dragons)[: LANDSCAPE_SIZE - len(landscape)]
    board.landscape = landscape + dealt
    board.slots = list(range(len(board.landscape)))
    board.forest_left = others_left + len(hidden_dragons) - len(dealt)
    if seen_dragons := len(rules.deck.dragons) - len(hidden_dragons):  # which lie in the deck's lower half
        board.forest_left = min(board.forest_left, rules.lair - seen_dragons)


def _place_adventurer_cards(board: Board, given: Position, rng: Rng) -> None:
    """Set the hands' sizes and mark their given cards as shown. Then discard until the deck has its size."""
    hands = [*given.hands, *[OPENING_HAND] * (len(board.players) - len(given.hands))]
    named = [*given.discards, *(card for hand in hands if not isinstance(hand, int) for card in hand)]
    if twice := next((card for card in named if named.count(card) > 1), None):
        raise ValueError(f"{twice} is named twice, and there is only one.")
    for player, hand in zip(board.players, hands, strict=True):
        size = hand if isinstance(hand, int) else len(hand)
        if not 0 <= size <= HAND_LIMIT:
            raise ValueError(f"A hand holds 0 to {HAND_LIMIT} cards, not {size}.")
        player.hand_size, player.shown = size, 0 if isinstance(hand, int) else mask_of(hand)

    unnamed = cards_in(ALL_CARDS & ~mask_of(named))
    still_to_deal = sum(hand for hand in hands if isinstance(hand, int))
    if still_to_deal > len(unnamed):
        raise ValueError("So many cards are discarded that too few are left for the hands.")
    rng.shuffle(unnamed)
    deck = unshuffled_deck(mask_of(unnamed[still_to_deal:]), LADYBUGS)
    rng.shuffle(deck)
    usual_size = len(deck) if given.turns_left is None else 0
    size = usual_size if given.deck_size is None else given.deck_size
    if not 0 <= size <= len(deck):
        raise ValueError(f"With these hands and discards, the deck holds 0 to {len(deck)} cards, not {size}.")
    if not size and board.deck_pass == board.rules.passes and given.turns_left is None:
        raise ValueError("An empty deck on its last pass means the last round. Give `turns_left`.")
    board.deck_left, board.ladybugs_out = size, deck[size:].count(LADYBUG)
    board.discards = mask_of(given.discards) | sum(1 << index for index in deck[size:] if index != LADYBUG)
