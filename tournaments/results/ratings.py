"""Ratings with their intervals, under Luce's model: a bot wins in proportion to 10 ** (rating / 400).

At two seats that is Elo's scale. Inside this module a rating is a "skill", in natural logarithms.
"""

from collections.abc import Sequence
from itertools import product
from math import exp, fsum, log, sqrt
from operator import mul
from typing import NamedTuple

from dragonwood_tui.engine.scoring import WIN
from tournaments.playing.tally import Tally
from tournaments.results.statistics import Z

MEAN_RATING = 1500
_POINTS = 400 / log(10)  # of rating, in one unit of skill

Matrix = list[list[float]]


class Rating(NamedTuple):
    """A rating and its 95% interval, which is None if the line-ups do not link all the bots."""

    value: float
    interval: tuple[float, float] | None


class _Lineup(NamedTuple):
    """A line-up's results, by place."""

    bots: list[int]  # each one's index among all the bots
    wins: list[float]  # with its part of the added games
    tally: Tally

    def shares(self, skills: list[float]) -> list[float]:
        """Each place's chance to win a game."""
        strengths = [exp(skills[bot]) for bot in self.bots]
        total = fsum(strengths)
        return [strength / total for strength in strengths]


def rate(results: Sequence[tuple[Sequence[str], Tally]], shared: int = 1) -> dict[str, Rating]:
    """Fit ratings to the names and totals of all line-ups at once, by maximum likelihood.

    One evenly shared game a bot is added, so a rating is finite even at 0% or 100%. Each deal is `shared`
    by this many of the line-ups.
    """
    names = sorted({name for lineup, _ in results for name in lineup})
    index = {name: index for index, name in enumerate(names)}
    added = len(names) / sum(len(lineup) ** 2 for lineup, _ in results)
    lineups = [
        _Lineup([index[name] for name in lineup], [each.wins / WIN + added for each in tally.entrants], tally)
        for lineup, tally in results
    ]
    lineups.sort(key=lambda lineup: (lineup.bots, lineup.wins))  # so that rounding ignores their order
    skills = _fit(lineups, len(names))
    ratings = {name: Rating(_rating(skill), None) for name, skill in zip(names, skills, strict=True)}
    if _all_linked(lineups, len(names)):
        errors, leanings = _standard_errors(lineups, skills, added), _leanings(lineups, len(names))
        for name, skill, error, leaning in zip(names, skills, errors, leanings, strict=True):
            half = Z * error * sqrt(shared)
            skew = leaning * half * min(1.0, half)
            ends = _rating(skill - half + min(0.0, skew)), _rating(skill + half + max(0.0, skew))
            ratings[name] = Rating(_rating(skill), ends)
    return ratings


def _rating(skill: float) -> float:
    return MEAN_RATING + _POINTS * skill


def _leanings(lineups: list[_Lineup], size: int) -> list[float]:
    """How one-sided each bot's results are: -1 if it lost every game, 0 for an even share, 1 if it won all.

    A few losses show that a bot is no worse than some rating, but say little of how much better it may be.
    So its interval is stretched on that side, and likewise for a few wins.
    """
    wins, games, seats = [0.0] * size, [0.0] * size, len(lineups[0].bots)
    for lineup in lineups:
        for bot, won in zip(lineup.bots, lineup.wins, strict=True):
            wins[bot] += won
            games[bot] += fsum(lineup.wins)
    above_even = [seats * won / played - 1 for won, played in zip(wins, games, strict=True)]
    return [lead / (seats - 1) if lead > 0 else lead for lead in above_even]


def _fit(lineups: list[_Lineup], size: int) -> list[float]:
    """Find the likeliest skills, with a mean of 0, by Newton's method."""
    skills = [0.0] * size
    for _ in range(200):
        information, gradient = _derivatives(lineups, skills)
        step = [row[0] for row in _solve(information, [[slope] for slope in gradient])]
        longest = max(map(abs, step))
        skills = [old + change / max(1.0, longest) for old, change in zip(skills, step, strict=True)]
        if longest < 1e-7:
            break
    return skills


def _derivatives(lineups: list[_Lineup], skills: list[float]) -> tuple[Matrix, list[float]]:
    """The information matrix and the gradient of the log-likelihood."""
    information = [[1.0] * len(skills) for _ in skills]  # the 1s pin the mean, which is otherwise free
    gradient = [0.0] * len(skills)
    for lineup in lineups:
        games, shares = fsum(lineup.wins), list(zip(lineup.bots, lineup.shares(skills), strict=True))
        for (bot, share), won in zip(shares, lineup.wins, strict=True):
            gradient[bot] += won - games * share
            information[bot][bot] += games * share
            for rival, rival_share in shares:
                information[bot][rival] -= games * share * rival_share
    for bot, row in enumerate(information):
        row[bot] += 1e-6  # keeps it solvable when some bots never meet the others
    return information, gradient


def _standard_errors(lineups: list[_Lineup], skills: list[float], added: float) -> list[float]:
    """Each skill's standard error, by the sandwich estimator, with a deal as one sample."""
    bots = range(len(skills))
    identity = [[1.0 if row == column else 0.0 for column in bots] for row in bots]
    inverse = _solve(_derivatives(lineups, skills)[0], identity)
    covariance = _gradient_covariance(lineups, skills, added)
    variances = [sum(map(mul, row, [sum(map(mul, row, each)) for each in covariance])) for row in inverse]
    return [sqrt(max(0.0, variance)) for variance in variances]


def _gradient_covariance(lineups: list[_Lineup], skills: list[float], added: float) -> Matrix:
    """Sum, over all deals, the products of how far the bots' wins were from those expected.

    Two more terms allow for rare deals that have not come up yet. The `added` wins vary as whole deals do,
    which matters when a bot nearly always wins. And each bot gets about four more deals whose games all go
    to one place, as in `statistics.rate_interval`, which matters when bots nearly always play alike.
    """
    covariance = [[0.0] * len(skills) for _ in skills]
    for lineup in lineups:
        tally, seats, shares = lineup.tally, len(lineup.bots), lineup.shares(skills)
        wins = [entrant.wins / WIN for entrant in tally.entrants]
        unseen_deals = Z * Z * seats * added
        for (i, p), (j, q) in product(enumerate(shares), repeat=2):
            same = 1.0 if i == j else 0.0
            seen = tally.entrants[i].products[j] / WIN**2
            seen += seats * (tally.games * p * q - p * wins[j] - q * wins[i])
            from_added = added * seats * (same - p - q + seats * p * q)
            unseen = unseen_deals * seats**2 * p * (same - q)
            covariance[lineup.bots[i]][lineup.bots[j]] += seen + from_added + unseen
    return covariance


def _all_linked(lineups: list[_Lineup], size: int) -> bool:
    """Whether a chain of line-ups leads from every bot to every other."""
    linked, before = {0}, 0
    while before < len(linked):
        before = len(linked)
        linked.update(*(lineup.bots for lineup in lineups if not linked.isdisjoint(lineup.bots)))
    return len(linked) == size


def _solve(matrix: Matrix, right: Matrix) -> Matrix:
    """Solve linear systems by Gauss-Jordan. It needs no pivoting, since the matrix is positive definite."""
    system = [[*row, *more] for row, more in zip(matrix, right, strict=True)]
    for i in range(len(system)):
        pivot = system[i] = [value / system[i][i] for value in system[i]]
        for j, row in enumerate(system):
            if j != i:
                system[j] = [value - row[i] * by for value, by in zip(row, pivot, strict=True)]
    return [row[len(system) :] for row in system]
