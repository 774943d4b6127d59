"""Bots with rules, and positions to try them in."""

import random
from functools import cache

from ai.specs import from_table
from dragonwood_tui.api import Reload, built_in_bot, new_game
from tests.rigging import ROOT

HUNTER = (ROOT / "docs" / "examples" / "hunter.toml").read_text("utf-8")


def ruled(*rules, **settings):
    return from_table("mine", {"rules": list(rules), **settings})


@cache
def positions(games):
    """Every decision of some varied games. Players sometimes hoard, so that large hands occur."""
    views, chance = [], random.Random(1)
    for seed in range(games):
        seats = 2 + seed % 3
        game = new_game(seats, seed=seed, variants=["dragon_spell"] if seed % 2 else [])
        bot = built_in_bot("collector" if seed % 4 == 3 else "tuned", seats)
        while not game.over:
            view = game.view(game.actor)
            views.append(view)
            game.play(Reload() if view.decision == "turn" and chance.random() < 0.15 else bot.choose(view))
    return views


def groups_in(hand):
    """A hand's sets, colours and longest runs, each as its kind and the numbers or cards in it."""
    numbers = {card.number for card in hand}
    for number in numbers:
        yield "set", {card for card in hand if card.number == number}
        if number - 1 not in numbers:
            yield "run", set(range(number, next(n for n in range(number, 14) if n not in numbers)))
    for colour in {card.colour for card in hand}:
        yield "set", {card for card in hand if card.colour == colour}


def broken(view, attempt):
    """The size of the largest group that an attempt splits, worked out plainly."""
    cards = set(attempt.cards)
    numbers, kept = {card.number for card in cards}, {card.number for card in set(view.hand) - cards}
    sizes = [0]
    for kind, group in groups_in(view.hand):
        played = len(group & (numbers if kind == "run" else cards))
        if 0 < played < min(len(group), 6) and (kind == "set" or group - kept):
            sizes.append(len(group))
    return max(sizes)


def lead(view):
    scores = view.scores()
    return scores.pop(view.seat) - max(scores)


def sizes_of_groups_with(card, hand):
    """The length of a card's run, and the cards of its number and of its colour."""
    run = next(group for kind, group in groups_in(hand) if kind == "run" and card.number in group)
    return len(run), sum(c.number == card.number for c in hand), sum(c.colour == card.colour for c in hand)


def shape(hand):
    """A hand's longest run, largest set and largest colour."""
    return tuple(map(max, zip((0, 0, 0), *(sizes_of_groups_with(card, hand) for card in hand), strict=True)))


def missed(view):
    """The card that the seat missed on its last turn, by the game's history, or None."""
    turns = [each for each in view.history if each.kind == "attacked" and each.seat == view.seat]
    if not turns or turns[-1].hit:
        return None
    since = view.history[max(n for n, each in enumerate(view.history) if each is turns[-1]) :]
    # Not counting what Ladybugs add, a Reload draws one card, and a Sunny Day two.
    reloaded = any(
        each.kind == "drew" and each.seat == view.seat and each.count - each.ladybugs == 1 for each in since
    )
    return None if reloaded else turns[-1].action.target
