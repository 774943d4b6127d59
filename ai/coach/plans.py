"""Finds what a hand's groups could capture, as they are or after one draw."""

from collections.abc import Iterator

from ai.coach.aiming import best_odds
from ai.coach.facts import Plan, loses_by_taking
from ai.network.features import next_draws
from ai.players.groups import anchors, group_at, improvers
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.engine.hand import MAX_DICE, count, group_size, lowest
from dragonwood_tui.engine.view import View

_GOOD_ODDS = 0.35  # that a plan must reach
_REAL_GAIN = 0.15  # in the odds, from one more card


def plans_for(view: View, hand: int) -> list[Plan]:
    """The plans for these cards, the likeliest first. Each group already has some chance on its target."""
    draws, player, plans = next_draws(view), view.players[view.seat], []
    for target in _safe_targets(view):
        best = best_odds(view, hand, target)[1]
        for kind, cards in _largest_groups(hand):
            size = count(cards)
            odds = chance_for(view.board.rules, player, target, kind, size, 0)
            outs = improvers(cards, kind, size) & draws if size < MAX_DICE else 0
            grown = chance_for(view.board.rules, player, target, kind, size + 1, 0) if outs else odds
            if odds and grown >= max(_GOOD_ODDS, best + _REAL_GAIN):
                plans.append(Plan(kind, cards, target, odds, outs, grown))
            elif odds == best >= _GOOD_ODDS:
                plans.append(Plan(kind, cards, target, odds, 0, odds))
    return sorted(plans, key=lambda plan: (-plan.grown, -count(plan.outs)))


def _safe_targets(view: View) -> list[ForestCard]:
    return [target for target in view.landscape if not loses_by_taking(view, target)]


def _largest_groups(hand: int) -> Iterator[tuple[int, int]]:
    """Each kind of attack, with the cards of each of its largest groups."""
    for kind in range(SPELL if hand else 0):
        size = group_size(hand, kind)
        places = anchors(hand, kind, size, wild=False)
        while places:
            yield kind, group_at(hand, kind, size, lowest(places), keep=0, wild=False)
            places &= places - 1
