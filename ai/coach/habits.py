"""Finds the decisions of a game that the network would have made otherwise, and names the habit behind each.

There is no search, and a whole game is rated in one batch, so hundreds of games take seconds.
"""

from collections.abc import Container, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from ai.coach import facts
from ai.coach.advice import TRIFLE
from ai.coach.comparing import CLEARLY_LIKELIER, by_the_rules, is_dear
from ai.coach.facts import Topic
from ai.network.candidates import candidates
from ai.network.positions import PositionBatch, best_of
from ai.network.rating import BREADTH, network
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.board import HAND_LIMIT, Rules
from dragonwood_tui.engine.game import start
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.view import View

POOR_ODDS = 0.5  # and below
LARGE_GROUP = 3  # cards, or more


class Habit(StrEnum):
    """A kind of poor decision. Its name, in lower case, is in files, and its value is what a report says."""

    ENDS_BEHIND = "Ends the game while behind"
    PASSES_A_WIN = "Passes up a winning attack"
    POOR_ODDS = "Attacks at poor odds"
    SMALL_PRIZES = "Spends large groups on small prizes"
    TOO_SOON = "Attacks when it should wait"
    FULL_HAND = "Waits on a full hand"
    WAITS = "Waits when it should attack"
    SKIPS_ENHANCEMENTS = "Passes over enhancements"
    CHASES_ENHANCEMENTS = "Takes enhancements of little use"
    WASTES_BOOSTS = "Wastes one-use enhancements"
    WRONG_TARGET = "Picks the wrong target"
    WRONG_CARDS = "Attacks with the wrong cards"
    DISCARDS = "Discards badly"


class Decision(NamedTuple):
    """A move, beside the network's choice."""

    number: int  # among all the game's moves, from 1
    view: View
    played: Action
    better: Action  # the same move, if the network agrees
    cost: float  # in winning chance; 0 or more
    habit: Habit | None  # None if it costs a trifle


def judge_game(
    rules: Rules, seed: int, actions: Sequence[Action], seats: Container[int]
) -> Iterator[Decision]:
    """Yield each decision that these seats made in a game that seat 0 began, each from its own view."""
    game, batch, choices = start(rules, seed, first=0, logged=False), PositionBatch(), []
    for number, played in enumerate(actions, 1):
        if game.actor in seats:
            view = game.view(game.actor)
            choices.append((number, view, batch.add(view, [*candidates(view, BREADTH), played])))
        game.play(played)
    if not choices:
        return
    chances, worths = network().chances_and_worths(batch)
    for number, view, options in choices:
        own, best = options[-1], best_of(options, worths)
        cost = max(0.0, best.mean(chances) - own.mean(chances))
        habit = _habit_of(view, own.action, best.action) if cost >= TRIFLE else None
        yield Decision(number, view, own.action, best.action, cost, habit)


def _habit_of(view: View, played: Action, better: Action) -> Habit:
    """Name the habit of playing one move in place of a better one. The first that fits is the one."""
    if isinstance(played, Give):
        return Habit.DISCARDS
    topic = by_the_rules(view, better, played)
    if topic is Topic.LOSES:
        return Habit.ENDS_BEHIND
    if topic is Topic.WINS:
        return Habit.PASSES_A_WIN
    if isinstance(played, Capture) and _is_long_shot(view, played, better):
        return Habit.POOR_ODDS
    if _takes_enhancement(better) and not _takes_enhancement(played):
        return Habit.SKIPS_ENHANCEMENTS
    if isinstance(played, Capture):
        return _habit_of_attack(played, better)
    return Habit.FULL_HAND if count(view.held) >= HAND_LIMIT else Habit.WAITS


def _habit_of_attack(attack: Capture, better: Action) -> Habit:
    other = better if isinstance(better, Capture) else None
    if attack.boosts & ~(other.boosts if other else 0):
        return Habit.WASTES_BOOSTS
    if _takes_enhancement(attack) and not _takes_enhancement(better):
        return Habit.CHASES_ENHANCEMENTS
    cards = count(attack.mask)
    other_as_dear = other and is_dear(other) and count(other.mask) >= cards
    if cards >= LARGE_GROUP and is_dear(attack) and not other_as_dear:
        return Habit.SMALL_PRIZES
    if other is None:
        return Habit.TOO_SOON
    return Habit.WRONG_TARGET if facts.differ(attack, other) else Habit.WRONG_CARDS


def _is_long_shot(view: View, attack: Capture, better: Action) -> bool:
    """Whether an attack has poor odds, and the better move is a Reload or clearly likelier."""
    odds = view.chance(attack)
    if odds > POOR_ODDS:
        return False
    return not isinstance(better, Capture) or view.chance(better) >= odds + CLEARLY_LIKELIER


def _takes_enhancement(move: Action) -> bool:
    return isinstance(move, Capture) and not move.target.creature
