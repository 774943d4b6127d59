"""How a player is getting on: a rating against the levels, accuracy over time, and whom to play next."""

import time
from collections.abc import Mapping, Sequence
from math import fsum
from statistics import fmean

from ai.specs import LEVELS, RATINGS
from dragonwood_tui.support.text import plural, printable
from dragonwood_tui.words.cast import CAST
from saves.notebook import Studied
from saves.outcome import LOSS, TIE, WIN, Outcome, Unrated
from saves.profile import Score
from saves.record import Record

_SETTLED = 10  # games
_SPAN = 5  # games that make a mean
_BAR = 16
_WHY_UNRATED = {
    Unrated.GUIDED: "it was the guided game",
    Unrated.HELPED: "it was helped, by taking back or playing on",
    Unrated.HINTS: "the coach gave a hint",
    Unrated.NO_RATED_RIVAL: "it was not against a level with its usual settings",
    Unrated.STAND_IN: "a stand-in made most of a player's moves",
}


def rating_notes(outcome: Outcome, seats: Sequence[int]) -> list[str]:
    """Say why a game is not rated for these seats. Bots and people who share a terminal expect no rating."""
    reasons = dict.fromkeys(outcome.why_unrated(seat) for seat in seats)
    return [f"Not rated: {_WHY_UNRATED[reason]}." for reason in reasons if reason in _WHY_UNRATED]


def rating(scores: Mapping[str, Score]) -> float | None:
    """The likeliest Elo rating, given results against the levels. One added draw keeps it finite."""
    played = [(RATINGS[name], score) for name, score in scores.items() if name in RATINGS and score.games]
    if not played:
        return None
    usual = fmean([mark for mark, _ in played], [score.games for _, score in played])
    games = [(usual, 1), *((mark, score.games) for mark, score in played)]
    won = 0.5 + fsum(min(score.games, score.ahead + score.level / 2) for _, score in played)
    low, high = -5000.0, 10000.0
    while high - low > 0.01:
        middle = (low + high) / 2
        expected = fsum(count / (1 + 10 ** ((mark - middle) / 400)) for mark, count in games)
        low, high = (middle, high) if expected < won else (low, middle)
    return low


def _level(name: str) -> str:
    return f"{CAST[name].name} ({name})" if name in CAST else printable(name)


def standing(scores: Mapping[str, Score]) -> list[str]:
    if (own := rating(scores)) is None:
        return [f"You have no rating yet. Finish a game against a level: start with {_level(LEVELS[0])}."]
    games = sum(score.games for name, score in scores.items() if name in RATINGS)
    rough = ", so it is still rough" * (games < _SETTLED)
    best = min(LEVELS, key=lambda name: abs(RATINGS[name] - own))
    chance = 1 / (1 + 10 ** ((RATINGS[best] - own) / 400))
    return [
        f"Your rating is {own:.0f}, from {plural(games, 'game')} against the levels{rough}.",
        f"Play {_level(best)} next, rated {RATINGS[best]}: you would win about {10 * chance:.0f} in 10.",
    ]


def results(scores: Mapping[str, Score]) -> list[str]:
    lines = []
    for name, score in sorted(scores.items(), key=lambda each: (RATINGS.get(each[0], 10**6), each[0])):
        level = f", {score.level} level" * bool(score.level)
        lines.append(f"{_level(name)}: won {score.ahead} of {score.games}{level}.")
    return lines


def accuracies(games: Sequence[Studied], bars: bool) -> list[str]:
    graded = [game for game in games if game.accuracy >= 0]
    if not graded:
        return []
    recent, earlier = graded[-_SPAN:], graded[-2 * _SPAN : -_SPAN]
    trend = (
        f"Accuracy: {fmean(game.accuracy for game in recent):.0%} in your last {plural(len(recent), 'game')}"
    )
    if earlier:
        trend += f", and {fmean(game.accuracy for game in earlier):.0%} in the {len(earlier)} before"
    return [
        f"{trend}.",
        *(
            f"  {time.strftime('%Y-%m-%d', time.localtime(game.played))} {game.accuracy:4.0%}"
            + f" {'█' * round(_BAR * game.accuracy):·<{_BAR}}" * bars
            for game in graded[-2 * _SPAN :]
        ),
    ]


def record_lines(scores: Mapping[str, Score], games: Sequence[Studied], bars: bool) -> list[str]:
    note = "A game counts if you played it alone against bots, and took nothing back."
    parts = [standing(scores), results(scores), accuracies(games, bars), [note]]
    return [line for part in parts if part for line in ["", *part]][1:]


def beside_the_expert(own: Record, experts: Record) -> str:
    def result(record: Record) -> str:
        outcome = record.outcome()
        mine, theirs = outcome.seats
        verb = {WIN: "won", TIE: "drew", LOSS: "lost"}[outcome.result(0, 1)]
        return "resigned" if mine.resigned else f"{verb} {mine.score} to {theirs.score}"

    return f"Daily deal of {own.terms.daily}: you {result(own)}. In your seat, the expert {result(experts)}."
