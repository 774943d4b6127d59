# Compiled by mypyc.
"""What things are worth to one seat at one moment, under a set of weights."""

from typing import Final

from mypy_extensions import i64

from ai.players.weights import Weights
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.board import HAND_LIMIT, Board, Player
from dragonwood_tui.engine.cards import BOLT, BUNNY, POTION, SPELL, ForestCard
from dragonwood_tui.engine.hand import (
    count_numbers,
    group_size,
    numbers_in,
    repeated,
    scream_size,
    stomp_size,
    strike_size,
)
from dragonwood_tui.engine.scoring import ends_game, wins_with
from dragonwood_tui.engine.view import View

# Rough averages from bots' games. They need not be exact, since the weights were tuned with them.
_TURNS_A_DRAW: Final = 1.3
_TURNS_A_CAPTURE: Final = 4.2
_CARDS_A_PASS: Final = 50
_TURNS_A_GAME: Final = 120.0
# Dislike of risk discounts a prize. On a prize below 0 it stops here, or it would make a loss look like a
# gain. The limit is not 0 because `tuned`, whose moves are frozen, comes close to it on a losing dragon.
_LEAST_RISK_ON_A_LOSS: Final = -0.1


def turns_to_go(board: Board) -> float:
    """About how many turns, of all players, follow this one."""
    if board.turns_left >= 0:
        return float(board.turns_left - 1)
    draws = board.deck_left + _CARDS_A_PASS * (board.rules.passes - board.deck_pass)
    by_deck = _TURNS_A_DRAW * float(draws) + float(board.rules.players)
    by_dragons = _TURNS_A_CAPTURE * float(board.forest_left + 1 + board.dragons_left)
    return by_deck if by_deck < by_dragons else by_dragons


def _factor(change: float) -> float:
    """Turn a change, as a share, into a factor. It stops at 0, so that it never reverses a worth's sign."""
    return 1.0 + change if change > -1.0 else 0.0


class Appraisal:
    """Prices cards, hands and attempts for one seat, in points.

    Call `update` at each decision. It resets every field; the object is reused only to save allocating it.
    """

    def __init__(self, weights: Weights) -> None:
        self.w = weights
        self.future = 0.0  # 1 while there is time to use cards, falling to 0 on the last turn
        self.early = 0.0  # the share of a whole game that is left
        self.card = 0.0  # the cost of playing a card
        self.wound = 0.0  # the cost of a wound
        self.risk = 0.0  # the liking for uncertain attempts
        self.creature = 0.0  # the worth of a creature, beside its points
        self.lasting = 0.0  # the factor on a permanent enhancement's weight
        self.strike_group = 0.0
        self.stomp_group = 0.0
        self.scream_group = 0.0

    def update(self, board: Board, me: Player) -> None:
        """Recompute the prices for this board and this player."""
        w = self.w
        turns, seats = turns_to_go(board), float(board.rules.players)
        horizon = 1.0 + 10.0 * abs(w.horizon)
        own_turns = turns / seats
        future = 0.0 if turns < seats else 1.0 if own_turns >= horizon else own_turns / horizon
        early = turns / _TURNS_A_GAME
        points: i64 = 0
        creatures: i64 = 0
        for rival in board.players:
            if rival is not me:
                points = max(points, rival.points)
                creatures = max(creatures, rival.creatures)
        gap = float(me.creatures - creatures) + 0.5
        owned = float(me.strike_bonus + me.stomp_bonus + me.scream_bonus) / 3.0
        self.future, self.early = future, early
        self.card = future * (w.card + w.card_early * early - w.crowding * float(me.hand_size) / HAND_LIMIT)
        self.wound = future * w.wound
        self.risk = w.risk + w.catch_up * float(points - me.points) / 10.0
        self.creature = w.creature + w.race / (1.0 + gap * gap / (1.0 + 8.0 * early))
        self.lasting = future * early * _factor(w.fading * (1.0 - early)) * _factor(w.stacking * owned)
        self.strike_group = 0.1 * w.strike_group * _factor(w.specialist * float(me.strike_bonus))
        self.stomp_group = 0.1 * w.stomp_group * _factor(w.specialist * float(me.stomp_bonus))
        self.scream_group = 0.1 * w.scream_group * _factor(w.specialist * float(me.scream_bonus))

    def prize(self, view: View, target: ForestCard) -> float:
        """Return the worth of capturing a card."""
        w = self.w
        if target.creature:
            points = float(target.points)
            worth = w.points * points + 0.1 * w.big_game * points * points + self.creature
            if ends_game(view.board, target):
                if not wins_with(view.board, view.seat, target):
                    return worth - w.finish_behind
                worth += w.finish_ahead
            elif target.dragon:
                worth += w.dragon
        elif target.boost:
            worth = self.boosts(target.boost)
        else:
            worth = self.lasting * self._lasting_weight(target)
        return worth * _factor(w.denial * threat(view, target)) if worth > 0.0 else worth

    def _lasting_weight(self, card: ForestCard) -> float:
        w = self.w
        if card.rerolls:
            return w.mushroom
        if card.strike_bonus and card.stomp_bonus:
            return w.cloak if card.strike_bonus > 1 else w.unicorn
        return w.sword if card.strike_bonus else w.spinach if card.stomp_bonus else w.disguise

    def boosts(self, boosts: i64) -> float:
        """Return the worth of a set of one-use enhancements."""
        w = self.w
        worth = (w.bunny if boosts & BUNNY else 0.0) + (w.bolt if boosts & BOLT else 0.0)
        return self.future * (worth + (w.potion if boosts & POTION else 0.0))

    def cohesion(self, hand: i64) -> float:
        """Return the worth of the runs, sets and colours in a hand."""
        strike, stomp, scream = strike_size(hand), stomp_size(hand), scream_size(hand)
        numbers = numbers_in(hand)
        return self.future * (
            self.strike_group * float(strike * strike)
            + self.stomp_group * float(stomp * stomp)
            + self.scream_group * float(scream * scream)
            + self.w.links * float(count_numbers(numbers & numbers >> 1))
            + self.w.pairs * float(count_numbers(repeated(hand, 2)))
        )

    def risk_on(self, prize: float) -> float:
        """Return the liking for an uncertain attempt on a prize of this worth."""
        return _LEAST_RISK_ON_A_LOSS if prize < 0.0 and self.risk < _LEAST_RISK_ON_A_LOSS else self.risk

    def gain(self, chance: float, prize: float, risk: float, cards: float, kind: i64) -> float:
        """Return the expected worth of an attempt, ignoring the groups that it breaks up.

        `risk` is `risk_on(prize)`, which the caller works out once for each card.
        """
        miss = 1.0 - chance
        wound = self.wound + self.wound if kind == SPELL else self.wound
        return chance * (prize * (1.0 + risk * miss) - self.card * cards) - miss * wound


def threat(view: View, target: ForestCard) -> float:
    """The best chance that a rival has on this card, with only the cards that it has shown."""
    board = view.board
    me = board.players[view.seat]
    best = 0.0
    for rival in board.players:
        shown = rival.shown
        if shown & (shown - 1) and rival is not me:
            for kind in range(SPELL):
                chance = chance_for(board.rules, rival, target, kind, group_size(shown, kind), 0)
                best = chance if chance > best else best
    return best
