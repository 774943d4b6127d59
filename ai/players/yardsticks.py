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


class RandomBot(Bot):
    """Picks evenly among Reload and the attempts with a largest group that can succeed."""

    def choose(self, view: View) -> Action:
        board, rng = view.board, view.rng()
        if board.decision != TURN:
            return giving(lowest(view.held & ~first_few(view.held, rng.below(count(view.held)))))
        moves: list[Action] = [RELOAD]
        for kind in range(SPELL if view.held else 0):
            cards = largest_group(view.held, kind)
            for target in board.landscape:
                if chance_for(board.rules, board.players[view.seat], target, kind, count(cards), 0) > 0:
                    moves.append(Capture(target, kind, cards, 0))
        return moves[rng.below(len(moves))]


class RuleOfThumb(Bot):
    """Attacks with a largest group when its `merit` qualifies; ties go to the older card, then the attack."""

    def merit(self, target: ForestCard, size: i64, need: i64) -> i64:
        """Higher is better, and 0 does not qualify. Whole numbers keep ties exact."""
        raise NotImplementedError

    def choose(self, view: View) -> Action:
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
            kind: i64 = 0
            while kind < SPELL:
                size = scream
                if kind == STRIKE:
                    size = strike
                elif kind == STOMP:
                    size = stomp
                merit = self.merit(target, size, need_for(board.rules, player, target, kind, 0))
                if merit > best:
                    best, best_kind, best_target = merit, kind, target
                kind += 1
        if best_target is None:
            return RELOAD
        return Capture(best_target, best_kind, largest_group(hand, best_kind), 0)


class Eager(RuleOfThumb):
    """Qualifies when 2.5 n >= need; takes the most points, then the widest margin."""

    def merit(self, target: ForestCard, size: i64, need: i64) -> i64:
        margin = 5 * size - 2 * need
        if margin < 0:
            return 0
        return 1 + 1000 * target.points + margin


class Threshold(RuleOfThumb):
    """Qualifies when 2.88 n - 0.13 > need; takes the narrowest margin."""

    def merit(self, target: ForestCard, size: i64, need: i64) -> i64:
        margin = 288 * size - 13 - 100 * need
        if margin <= 0:
            return 0
        return 100_000 - margin
