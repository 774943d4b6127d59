"""Positions with one thing changed, and what the network makes of a move in them.

A changed position need not be one that play could reach. It is only ever rated, never played on.
"""

from dataclasses import dataclass, replace

from ai.network.candidates import cohesion
from ai.network.positions import PositionBatch
from ai.network.rating import Rated, network
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.board import HAND_LIMIT
from dragonwood_tui.engine.cards import ForestCard, cards_in
from dragonwood_tui.engine.hand import ALL_CARDS, count
from dragonwood_tui.engine.view import View

_MORE_DRAWS, _MORE_FOREST = 30, 8  # cards, in a game that is made earlier


def stakes(chance: float) -> float:
    """How much a point moves this winning chance, as a share of what it does in an even game."""
    return 0.03 + 0.97 * 4 * chance * (1 - chance)


@dataclass(frozen=True)
class Prospect:
    """A move's odds, and its worth after a hit and after a miss. A move with no roll always hits."""

    odds: float
    hit: float
    miss: float
    chance: float  # of winning the game

    @property
    def worth(self) -> float:
        """The move's expected worth."""
        return self.odds * self.hit + (1 - self.odds) * self.miss


def prospect(view: View, move: Action) -> Prospect:
    """Rate a move with the network alone. Its legality is not checked."""
    batch = PositionBatch()
    (outcomes,) = batch.add(view, [move])
    chances, worths = network().chances_and_worths(batch)
    return Prospect(outcomes.odds, worths[outcomes.hit], worths[outcomes.miss], outcomes.mean(chances))


def lead(better: Prospect | Rated, worse: Prospect | Rated) -> float:
    """How far one move is ahead of another, in the winning chance that it would be worth in an even game."""
    return (better.worth - worse.worth) / stakes((better.chance + worse.chance) / 2)


# One attack, changed


def with_odds(view: View, attack: Capture, odds: float) -> Prospect:
    """An attack's prospect if it had these odds."""
    miss = prospect(view, Capture(attack.target, attack.kind, 0, attack.boosts)).miss
    real = prospect(view, attack)
    return replace(real, odds=odds, miss=miss if real.odds == 1 else real.miss)


def with_cards(view: View, attack: Capture, cards: int) -> Prospect:
    """An attack's prospect if a hit spent these cards instead of its own."""
    other = Capture(attack.target, attack.kind, cards, attack.boosts)
    return replace(prospect(view, attack), hit=prospect(view, other).hit)


def with_boosts_kept(view: View, attack: Capture) -> Prospect:
    """An attack's prospect if it did not use up its one-use enhancements."""
    return with_odds(view, Capture(attack.target, attack.kind, attack.mask, 0), view.chance(attack))


def with_prize(view: View, attack: Capture, points: int, *, creature: bool) -> Prospect:
    """An attack's prospect if its target gave these points and no power, as a creature or not."""
    real, changed = attack.target, _copy(view)
    table = {"name": real.name, "dragon": real.dragon, "breaks_ties": real.breaks_ties}
    figures = real.name, 1, points, real.strike, real.stomp, real.scream
    prize = ForestCard(real.index, "creature" if creature else "enhancement", table, figures, real.deck)
    changed.board.landscape = [prize if card is real else card for card in view.landscape]
    hit = prospect(changed, Capture(prize, attack.kind, attack.mask, attack.boosts)).hit
    return replace(prospect(view, attack), hit=hit)


# The position, changed


def without_target(view: View, target: ForestCard) -> View:
    """The position with a card, and any copies of it, gone from the Landscape."""
    changed = _copy(view)
    changed.board.landscape = [card for card in view.landscape if card.name != target.name]
    changed.board.forest_discards |= sum(card.bit for card in view.landscape if card.name == target.name)
    return changed


def without_cards(view: View, cards: int) -> View:
    """The position with these cards gone from the hand."""
    changed = _copy(view)
    changed.held &= ~cards
    changed.board.discards |= cards
    changed.board.players[view.seat].hand_size = count(changed.held)
    return changed


def with_a_full_hand(view: View) -> View:
    """The position with the hand filled up by the cards that go worst with it."""
    changed = _copy(view)
    while count(changed.held) < HAND_LIMIT:
        others = cards_in(ALL_CARDS & ~changed.held)
        changed.held |= min((card.bit for card in others), key=lambda card: cohesion(changed.held | card))
    changed.board.players[view.seat].hand_size = count(changed.held)
    return changed


def with_room_in_hand(view: View, kept: int) -> View:
    """The position without the card that the hand would miss least, which is none of `kept`."""
    cards = (card.bit for card in cards_in(view.held & ~kept))
    return without_cards(view, max(cards, key=lambda card: cohesion(view.held & ~card)))


def with_rivals_holding_one(view: View) -> View:
    """The position with one unknown card in each rival's hand."""
    changed = _copy(view)
    changed.given = 0
    for seat, player in enumerate(changed.board.players):
        if seat != view.seat:
            player.hand_size, player.shown, player.blown = 1, 0, 0
    return changed


def earlier(view: View) -> View:
    """The position with many more cards in both decks."""
    changed = _copy(view)
    changed.board.deck_left += _MORE_DRAWS
    changed.board.forest_left += _MORE_FOREST
    changed.board.turns_left = -1
    return changed


def _copy(view: View) -> View:
    return view.on(view.board.copy())
