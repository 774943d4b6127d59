# Compiled by mypyc.
"""Three frozen bots. Every strength figure is measured against them, so their play must never change."""

from mypy_extensions import i64

from ai.bot import Bot
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, giving
from dragonwood_tui.engine.attacks import chance_for, need_for
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.cards import SPELL, STOMP, STRIKE, ForestCard
from dragonwood_tui.engine.hand import (
    count,
    first_card,
    first_few,
    largest_group,
    lowest,
    scream_size,
    stomp_size,
    strike_size,
)
from dragonwood_tui.engine.view import View


def sensible_moves(view: View) -> list[Action]:
    """List Reload, and the attempts with a largest group that can succeed."""
    board = view.board
    moves: list[Action] = [RELOAD]
    for kind in range(SPELL if view.held else i64(0)):
        cards = largest_group(view.held, kind)
        for target in board.landscape:
            if chance_for(board.rules, board.players[view.seat], target, kind, count(cards), 0) > 0:
                moves.append(Capture(target, kind, cards, 0))
    return moves


class RandomBot(Bot):
    """Picks evenly among the `sensible_moves`."""

    def choose(self, view: View) -> Action:
        """Return a random sensible move, or give up a random card."""
        board, rng = view.board, view.rng()
        if board.decision != TURN:
            return giving(lowest(view.held & ~first_few(view.held, rng.below(count(view.held)))))
        moves = sensible_moves(view)
        return moves[rng.below(len(moves))]


class RuleOfThumb(Bot):
    """Makes the attack with the highest `merit`, using a largest group, and Reloads if none qualifies.

    Ties go to the older Landscape card, and then to Strike, Stomp and Scream in that order.
    """

    def merit(self, target: ForestCard, size: i64, need: i64) -> i64:
        """Rate an attack with `size` cards: higher is better, and 0 does not qualify.

        It is a whole number, so that ties are exact.
        """
        raise NotImplementedError

    def choose(self, view: View) -> Action:
        """Return the best qualifying attack or Reload; when a card is owed, give the lowest."""
        board, hand = view.board, view.held
        if board.decision != TURN:
            return giving(first_card(hand))
        if not hand:
            return RELOAD
        player = board.players[view.seat]
        strike, stomp, scream = strike_size(hand), stomp_size(hand), scream_size(hand)
        best: i64 = 0
        best_kind: i64 = 0
        best_target: ForestCard | None = None
        for target in board.landscape:
            for kind in range(SPELL):
                size = strike if kind == STRIKE else stomp if kind == STOMP else scream
                merit = self.merit(target, size, need_for(board.rules, player, target, kind, 0))
                if merit > best:
                    best, best_kind, best_target = merit, kind, target
        if best_target is None:
            return RELOAD
        return Capture(best_target, best_kind, largest_group(hand, best_kind), 0)


class Eager(RuleOfThumb):
    """Qualifies when 2.5 n >= need; takes the most points, then the widest margin."""

    def merit(self, target: ForestCard, size: i64, need: i64) -> i64:
        """Rate by points and then by margin, which is doubled to make it a whole number."""
        margin = 5 * size - 2 * need
        if margin < 0:
            return 0
        return 1 + 1000 * target.points + margin


class Threshold(RuleOfThumb):
    """Qualifies when 2.88 n - 0.13 > need; takes the narrowest margin."""

    def merit(self, target: ForestCard, size: i64, need: i64) -> i64:
        """Rate a narrower margin higher. The margin is in hundredths."""
        margin = 288 * size - 13 - 100 * need
        if margin <= 0:
            return 0
        return 100_000 - margin
