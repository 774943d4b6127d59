"""Strategies as players say them are exact in a few rules, and the examples make a real contest."""

import re
import tomllib
from pathlib import Path

import pytest

from ai.factory import make_bot
from ai.rules import example_config
from ai.rules.editing import numbers_in
from ai.rules.facts import FACTS
from ai.rules.rule import KINDS
from ai.specs import built_in, resolve
from dragonwood_tui.api import Capture, Give, Reload, new_game
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.words.pages import markdown_of
from tests.ai.rules.helpers import missed, shape, sizes_of_groups_with
from tests.tournaments.runs import standings

EXAMPLES = tomllib.loads(example_config())["bots"]
GAMES = 30 if COMPILED else 12
OTHERWISE = {"take": "chance >= 0.6", "order": ["enhancement", "points"]}


def attempts(view, wanted):
    turn = view.decision == "turn"
    return [each for each in view.captures() if wanted(each) and view.chance(each) > 0] if turn else []


def the_best(found, move, key):
    """Whether the move is the best of some attempts, or None if there are none."""
    return (move in found and key(move) == max(map(key, found))) if found else None


# Each strategy says whether a move keeps to it, or returns None if it has nothing to say.


def most_points(view, move):
    """Take the most points at even odds, with the fewest cards."""
    found = attempts(view, lambda each: each.target.creature and view.chance(each) >= 0.5)
    return the_best(found, move, lambda each: (each.target.points, -len(each.cards)))


def drop_the_loner(view, move):
    """After a miss, drop the loner of my shortest colour."""
    if view.decision != "wound":
        return None
    sizes = {Give(card): sizes_of_groups_with(card, view.hand) for card in view.hand}
    loners = [each for each, (run, same_number, _) in sizes.items() if run == same_number == 1]
    return the_best(loners, move, lambda each: -sizes[each][2])


def protect_a_colour(view, move):
    """Protect my longest colour until I hold five."""
    longest = shape(view.hand)[2]
    if longest >= 5 or move == Reload():
        return None
    gone = set(move.cards) if isinstance(move, Capture) else {move.card}
    return shape(set(view.hand) - gone)[2] == longest or (
        isinstance(move, Give) and longest == len(view.hand)
    )


def save_for_dragons(view, move):
    """Keep one-use enhancements for the dragons."""
    return move.target.dragon if isinstance(move, Capture) and move.using else None


def enhancements_early(view, move):
    """Take enhancements early, and never after the reshuffle."""
    if not attempts(view, lambda each: not each.target.creature and view.chance(each) >= 0.5):
        return None
    return (isinstance(move, Capture) and not move.target.creature) == (view.deck_pass == 1)


def grab(view, move):
    """If a rival holds seven cards or more, grab the best creature."""
    if max(each.hand_size for seat, each in enumerate(view.players) if seat != view.seat) < 7:
        return None
    return the_best(
        attempts(view, lambda each: each.target.creature),
        move,
        lambda each: (each.target.points, view.chance(each)),
    )


def save_up(view, move):
    """While a dragon is showing, save up for a 70% shot at it."""
    if view.decision != "turn" or not any(card.dragon for card in view.landscape):
        return None
    return move in (
        attempts(view, lambda each: each.target.dragon and view.chance(each) >= 0.7) or [Reload()]
    )


def try_again(view, move):
    """After a miss, try the same card again."""
    target = missed(view)
    return the_best(attempts(view, lambda each: each.target is target) if target else [], move, view.chance)


STRATEGIES = {
    most_points: [{"take": "creature and chance >= 0.5", "order": ["points", "-cards"]}],
    drop_the_loner: [{"discard": "wounded and same_number == 1 and run == 1", "order": ["-same_colour"]}],
    protect_a_colour: [
        {"never": "largest_colour < 5 and colour_left < largest_colour"},
        {"keep": "largest_colour < 5 and colour_left < largest_colour"},
    ],
    save_for_dragons: [{"never": "uses > 0 and not dragon"}],
    enhancements_early: [
        {"never": "enhancement and deck_pass > 1"},
        {"take": "enhancement and chance >= 0.5"},
    ],
    grab: [{"take": "rival_hand >= 7 and creature", "order": ["points", "chance"]}],
    save_up: [{"take": "dragon and chance >= 0.7"}, {"reload": "dragon_showing"}],
    try_again: [{"take": "missed", "order": ["chance"]}],
}


def verdicts(strategy, table):
    """Yield what a strategy says of each move that a bot makes, in games of two to four seats."""
    spec = resolve({"mine": table})["mine"]
    for seed in range(GAMES):
        seats = 2 + seed % 3
        bot, rival, game = (
            make_bot(spec, seats),
            make_bot(built_in()["tuned"], seats),
            new_game(seats, seed=seed),
        )
        while not game.over:
            move = (rival if game.actor else bot).choose(game.seats[game.actor])
            if not game.actor and (kept := strategy(game.view(0), move)) is not None:
                yield kept
            game.play(move)


@pytest.mark.parametrize("base", ["blank", "collector"])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_strategy_is_exact_in_a_few_rules(strategy, base):
    rest = [OTHERWISE] if base == "blank" else []
    kept = list(verdicts(strategy, {"extends": base, "rules": STRATEGIES[strategy] + rest}))
    assert len(kept) >= GAMES / 6 and all(kept)
    assert not all(verdicts(strategy, {"extends": base, "rules": rest}))


@pytest.mark.skipif(not COMPILED, reason="it plays thousands of games")
def test_the_examples_run_as_they_are_printed_and_make_a_contest(cli):
    Path("strategies.toml").write_text(cli("bots", "--examples").out)
    assert cli("tournament", "run", "--config", "strategies.toml", "--games", 60, "--jobs", 1).status == 0
    rates = {row["bot"]: row["win_rate"] for row in standings()["standings"]}
    assert rates.keys() == EXAMPLES.keys() and 0.35 < min(rates.values()) < max(rates.values()) < 0.65
    assert {table["extends"] for table in EXAMPLES.values()} == {"blank"}


def test_the_command_lists_every_kind_of_rule_and_every_fact(cli):
    listing = " ".join(cli("bots", "--facts").out.split())
    for name, each in (KINDS | FACTS).items():
        assert f"{name} {each.meaning}" in listing


def test_the_page_on_how_to_win_tells_each_rule_of_textbook_with_its_numbers():
    rules, tips = built_in()["textbook"].rules, re.split(r"(?m)^\d+\. ", markdown_of("winning"))[1:]
    assert built_in()["textbook"].blank and len(tips) == len(rules) <= 12
    for rule, tip in zip(rules, tips, strict=True):
        told = re.findall(r"\d+(?:\.\d+)?", tip.replace("a half", "2"))
        assert set(numbers_in(rule)) <= set(map(float, told))


@pytest.mark.skipif(not COMPILED, reason="it plays thousands of games")
@pytest.mark.parametrize(("name", "least"), [("textbook", 0.48), ("champion", 0.55)])
def test_a_built_in_bot_of_rules_is_strong(cli, name, least):
    cli("tournament", "match", name, "tuned", "--games", 1500, "--jobs", 1)
    assert next(row["win_rate"] for row in standings()["standings"] if row["bot"] == name) > least
