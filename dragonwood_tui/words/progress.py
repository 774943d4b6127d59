"""Sentences about a player's progress: their rating, results and accuracy, and whom to play next."""

import time
from collections.abc import Mapping, Sequence
from math import inf
from statistics import fmean

from ai.specs import LEVELS, RATINGS
from dragonwood_tui.support.text import listed, plural
from dragonwood_tui.words.cast import bot_label
from saves.notebook import PracticePosition, ReviewedGame
from saves.outcome import Outcome, Unrated
from saves.profile import HeadToHead, ProfileData
from saves.rating import PROVISIONAL_GAMES, RatingChange, expected_result, nearest_level

_GAMES_IN_A_MEAN = 5
_BAR_WIDTH = 16
_WHAT_COUNTS = "A game counts if you played it alone against bots, with no hints and nothing taken back."
_WHY_UNRATED = {
    Unrated.GUIDED: "this was the guided game",
    Unrated.HELPED: "this game was helped by taking back, or was played on from another",
    Unrated.HINTS: "the coach gave a hint",
    Unrated.CHANGED_CARDS: "some cards were changed",
    Unrated.NO_RATED_RIVAL: "no rival was a standard level",
    Unrated.STAND_IN: "a stand-in made most of a player's moves",
}


def rating_notes(outcome: Outcome, seats: Sequence[int]) -> list[str]:
    """Say why a game is not rated for these seats. Bots, and people who share a terminal, need no note."""
    reasons = dict.fromkeys(outcome.why_unrated(seat) for seat in seats)
    return [f"Not rated: {_WHY_UNRATED[reason]}." for reason in reasons if reason in _WHY_UNRATED]


def rating_note(change: RatingChange) -> str:
    """Say in a word or two how far a new rating can be trusted."""
    if change.before is None:
        return "your first"
    return "still rough" if change.games < PROVISIONAL_GAMES else ""


def rating_lines(profile: ProfileData) -> list[str]:
    """Give the player's rating, and the level to play next."""
    if (rating := profile.rating) is None:
        return [f"You have no rating yet. Finish a game against a level: start with {bot_label(LEVELS[0])}."]
    games, level = profile.rated_games, nearest_level(rating)
    caveat = ", so it is still rough" if games < PROVISIONAL_GAMES else ""
    wins = 10 * expected_result(rating, RATINGS[level])
    return [
        f"Your rating is {rating:.0f}, from {plural(games, 'game')} against the levels{caveat}.",
        f"Play {bot_label(level)} next, rated {RATINGS[level]}: you would win about {wins:.0f} in 10.",
    ]


def result_lines(record: Mapping[str, HeadToHead]) -> list[str]:
    """Give the player's results against each bot, with the levels first."""
    lines = []
    for name, tally in sorted(record.items(), key=lambda each: (RATINGS.get(each[0], inf), each[0])):
        ties = f", and tied {tally.tied}" if tally.tied else ""
        lines.append(f"{bot_label(name)}: won {tally.ahead} of {tally.games}{ties}.")
    return lines


def accuracy_lines(games: Sequence[ReviewedGame], *, bars: bool) -> list[str]:
    """Give the trend of the player's accuracy, and then list their latest games."""
    graded = [game for game in games if game.accuracy >= 0][-2 * _GAMES_IN_A_MEAN :]
    if not graded:
        return []
    recent, earlier = graded[-_GAMES_IN_A_MEAN:], graded[:-_GAMES_IN_A_MEAN]
    trend = f"{fmean(game.accuracy for game in recent):.0%} in your last {plural(len(recent), 'game')}"
    if earlier:
        trend += f", and {fmean(game.accuracy for game in earlier):.0%} in the {len(earlier)} before"
    lines = [f"Accuracy: {trend}."]
    for game in graded:
        line = f"  {time.strftime('%Y-%m-%d', time.localtime(game.played))} {game.accuracy:4.0%}"
        bar = ("█" * round(_BAR_WIDTH * game.accuracy)).ljust(_BAR_WIDTH, "·")
        lines.append(f"{line} {bar}" if bars else line)
    return lines


def record_lines(profile: ProfileData, games: Sequence[ReviewedGame], *, bars: bool) -> list[str]:
    """Return the whole page "Your record", with a blank line between its parts."""
    lines = []
    for part in (rating_lines(profile), result_lines(profile.record), accuracy_lines(games, bars=bars)):
        if part:
            lines += [*part, ""]
    return [*lines, _WHAT_COUNTS]


def _waiting(positions: Sequence[PracticePosition]) -> tuple[int, int]:
    """Return how many positions are due today, and how many later."""
    due = sum(position.is_due for position in positions)
    return due, len(positions) - due


def nothing_to_practise(positions: Sequence[PracticePosition]) -> str:
    """Say why no position is due."""
    advice = "More come back tomorrow." if positions else "Finish a game, and its mistakes will be here."
    return f"Nothing to practise now. {advice}"


def practice_score(first_tries: Sequence[bool], positions: Sequence[PracticePosition]) -> str:
    """Give a round's score, and say what is left of the notebook's positions."""
    due, later = _waiting(positions)
    left = [f"{due} for today"] if due else []
    left += [f"{later} for tomorrow"] if later else []
    score = f"You got {sum(first_tries)} of {len(first_tries)} right at the first try."
    return f"{score}\n{f'Still to practise: {listed(left)}.' if left else 'None is left to practise.'}"
