"""People's Elo ratings, on the scale that the levels have at two seats.

A player's record fits a rating to all their results at once. A server's leaderboard, where the rivals'
ratings move too, updates ratings game by game. Both take their expectations from `expected_result`.
"""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from statistics import fmean
from typing import Annotated

from msgspec import Meta, Struct

from ai.specs import LEVELS, RATINGS, RATINGS_AT_LARGER_TABLES
from dragonwood_tui.support.files.schema import Count
from saves.outcome import TIE

PROVISIONAL_GAMES = 10  # a rating from fewer games than this is rough
_K_FACTOR, _PROVISIONAL_K_FACTOR = 32, 64  # the most that one game moves a rating


class LevelResults(Struct):
    """A player's results against one level at one size of table. A game gives one for each such rival."""

    level: str
    players: Annotated[int, Meta(ge=2, le=4)]
    results: Count = 0
    points: Annotated[float, Meta(ge=0)] = 0.0  # 1 for finishing ahead, and half for a tie


@dataclass(frozen=True)
class RatingChange:
    """A player's rating after a game, in whole points, and before it if they had one."""

    before: int | None
    after: int
    games: int  # that it now rests on

    @property
    def gain(self) -> int:
        """The points that the game added, which are negative for a fall."""
        return 0 if self.before is None else self.after - self.before


def expected_result(rating: float, rival: float, players: int = 2) -> float:
    """Return the chance of finishing ahead of a rival at this size of table, with a tie as half."""
    lead = _at_table(rating, players) - _at_table(rival, players)
    return 1 / (1 + 10 ** (-lead / 400))


def _at_table(rating: float, players: int) -> float:
    """Convert a two-seat rating to a table's own scale, on which luck brings everyone closer together.

    Whoever equals a level at two seats is taken to equal it at any table. Between levels the scale is
    interpolated, and beyond them it shrinks as the whole ladder does.
    """
    usual = [RATINGS[level] for level in LEVELS]
    here = RATINGS_AT_LARGER_TABLES.get(players, usual)
    above = bisect(usual, rating)
    low, high = (above - 1, above) if 0 < above < len(LEVELS) else (0, -1)
    return here[low] + (rating - usual[low]) * (here[high] - here[low]) / (usual[high] - usual[low])


def fitted_rating(tallies: Sequence[LevelResults]) -> float | None:
    """Return the rating that expects just the points that were won, or None if there are no results.

    One added tie with the weakest level keeps it finite. That rival is fixed, or else a loss to a strong
    level could raise the rating.
    """
    tallies = [tally for tally in tallies if tally.level in RATINGS and tally.results]
    if not tallies:
        return None
    tallies.append(LevelResults(LEVELS[0], players=2, results=1, points=TIE))
    points = fsum(min(tally.points, tally.results) for tally in tallies)
    low, high = -5000.0, 10000.0
    while high - low > 0.01:
        middle = (low + high) / 2
        expected = fsum(
            tally.results * expected_result(middle, RATINGS[tally.level], tally.players) for tally in tallies
        )
        low, high = (middle, high) if expected < points else (low, middle)
    return low


def updated_rating(rating: float, games: int, results: Sequence[tuple[float, float]], players: int) -> float:
    """Return a rating after one more game. `results` pairs each rival's rating with the result against it."""
    surprise = fmean(result - expected_result(rating, rival, players) for rival, result in results)
    return rating + surprise * (_PROVISIONAL_K_FACTOR if games < PROVISIONAL_GAMES else _K_FACTOR)


def nearest_level(rating: float) -> str:
    """Return the level that makes the most even match for this rating."""
    return min(LEVELS, key=lambda level: abs(RATINGS[level] - rating))
