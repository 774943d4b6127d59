"""Across its useful range, each weight pulls the way that its description promises."""

from functools import cache
from itertools import pairwise

import pytest

from ai.players.appraisal import threat
from ai.players.weights import RANGES, WEIGHTS
from dragonwood_tui.api import Capture, Give, Reload, built_in_bot
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.hand import count_numbers, group_size, numbers_in, repeated
from dragonwood_tui.engine.scoring import ends_game, wins_with
from tests.ai.rules.helpers import positions
from tests.rigging import rig

STEPS = 5


@cache
def views():
    return [view for view in positions(90) if len(view.players) == 2]


def attacking(measure):
    """Make a measure of attempts into one of all moves."""
    return lambda view, move: measure(view, move) if isinstance(move, Capture) else 0


def on(short):
    return attacking(lambda view, move: move.target.short == short)


def keeping(measure):
    """Measure the hand that a discard leaves."""
    return lambda view, move: measure(view, view.held ^ move.card.bit) if isinstance(move, Give) else 0


def me(view):
    return view.players[view.seat]


def gap(view, what):
    return getattr(me(view), what) - getattr(view.players[1 - view.seat], what)


def ending(view, move, *, won):
    return ends_game(view.board, move.target) and wins_with(view.board, view.seat, move.target) == won


def next_attack(view, hand):
    rules, player = view.board.rules, me(view)
    return max(
        (
            card.points * chance_for(rules, player, card, kind, group_size(hand, kind), 0)
            for card in view.landscape
            for kind in range(3)
        ),
        default=0,
    )


def reloads(view, move):
    return move == Reload()


def lasting(move):
    return move.target.kind == "enhancement" and not move.target.one_use


@cache
def usual(view):
    return built_in_bot("tuned").choose(view)


long_odds = attacking(lambda view, move: view.chance(move) < 0.6)
cards_kept = attacking(lambda view, move: -len(move.cards))
# What should rise with each weight.
PULLS = {
    "points": attacking(lambda view, move: move.target.points),
    "big_game": attacking(lambda view, move: move.target.points >= 4),
    "creature": attacking(lambda view, move: move.target.creature),
    "race": attacking(lambda view, move: move.target.creature and abs(gap(view, "creatures")) <= 1),
    "dragon": attacking(lambda view, move: move.target.dragon and not ends_game(view.board, move.target)),
    "finish_ahead": attacking(lambda view, move: ending(view, move, won=True)),
    "finish_behind": attacking(lambda view, move: -ending(view, move, won=False)),
    "denial": attacking(lambda view, move: threat(view, move.target)),
    **{name: on(name.title()) for name in ("sword", "spinach", "disguise", "cloak", "unicorn", "mushroom")},
    "stacking": attacking(lambda view, move: lasting(move) and any(me(view).bonuses.values())),
    "fading": attacking(lambda view, move: lasting(move)),
    **{name: on(name.title()) for name in ("bunny", "bolt", "potion")},
    "thrift": attacking(lambda view, move: -len({"bolt", "potion"} & set(move.using))),
    "card": cards_kept,
    "card_early": cards_kept,
    "crowding": attacking(lambda view, move: len(move.cards)),
    "strike_group": keeping(lambda view, hand: group_size(hand, 0)),
    "stomp_group": keeping(lambda view, hand: group_size(hand, 1)),
    "scream_group": keeping(lambda view, hand: group_size(hand, 2)),
    "links": keeping(lambda view, hand: count_numbers(numbers_in(hand) & numbers_in(hand) >> 1)),
    "pairs": keeping(lambda view, hand: count_numbers(repeated(hand, 2))),
    "specialist": keeping(lambda view, hand: sum(me(view).bonus(k) * group_size(hand, k) for k in range(3))),
    "prospect": keeping(next_attack),
    "wound": attacking(lambda view, move: view.chance(move) - 1),
    "risk": long_odds,
    "catch_up": attacking(lambda view, move: (view.chance(move) - 1) * gap(view, "points")),
    "reload": reloads,
    "reload_early": reloads,
    "full_hand": lambda view, move: -(reloads(view, move) and len(view.hand) == 9),
    "patience": reloads,
    "horizon": attacking(lambda view, move: len(move.cards)),
    "blunder": lambda view, move: move != usual(view),
}


@pytest.mark.parametrize("name", WEIGHTS)
def test_a_weight_pulls_its_way_across_its_range(name):
    low, high = RANGES[name]
    totals = []
    for step in range(STEPS):
        bot = built_in_bot("tuned", **{name: low + (high - low) * step / (STEPS - 1)})
        totals.append(sum(PULLS[name](view, bot.choose(view)) for view in views()))
    assert totals[0] < totals[-1] and all(one <= next_one for one, next_one in pairwise(totals)), totals


@pytest.mark.parametrize("weights", [{"risk": -3}, {"risk": -50}, {"risk": 3}, {"catch_up": -2}])
def test_no_taste_in_risk_makes_a_losing_dragon_tempting(weights):
    bot = built_in_bot("tuned", **weights)
    losing = attacking(lambda view, move: ending(view, move, won=False))
    assert sum(any(losing(view, each) for each in view.captures()) for view in views()) > 20
    assert not any(losing(view, bot.choose(view)) for view in views())


@pytest.mark.parametrize("other", [{"risk": -9}, {"stacking": -9}, {"fading": -9}, {"denial": -9}])
def test_two_negatives_do_not_make_an_unwanted_card_wanted(other):
    game = rig("R5 O5", "R1 O1 G1", landscape="Sword", owns=["Cloak"])
    game.board.players[1].shown = game.seats[1].held
    game.board.forest_left = 8
    assert built_in_bot("tuned", sword=-200, **other).choose(game.view(0)) == Reload()


def test_the_command_gives_each_range(cli):
    listing = " ".join(cli("bots", "--weights").out.split())
    for name in WEIGHTS:
        low, high = RANGES[name]
        assert f"{name} {low:g} to {high:g} " in listing
