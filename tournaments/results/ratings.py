"""Ratings with their intervals, under Luce's model: a bot wins in proportion to 10 ** (rating / 400).

At two seats that is Elo's scale. Inside this module a rating is a "skill", in natural logarithms.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import ceil, comb, exp, fsum, log, sqrt
from operator import mul
from typing import NamedTuple

from dragonwood_tui.engine.scoring import WIN
from tournaments.playing.tally import Tally
from tournaments.results.statistics import Measured, Z, is_clear, rate_interval

MEAN_RATING = 1500
_POINTS = 400 / log(10)  # of rating, in one unit of skill
# How much a bot's skill varies from one line-up to another: a guess, and the line-ups that it is worth.
_USUAL_MISFIT, _MISFIT_WEIGHT = 0.2, 3

Matrix = list[list[float]]


class Rating(NamedTuple):
    """A rating and its 95% interval, which is None if the line-ups do not link all the bots."""

    value: float
    interval: tuple[float, float] | None


class _Lineup(NamedTuple):
    """A line-up's results, by place."""

    bots: list[int]  # each one's index among all the bots
    wins: list[float]  # times the `weight`, and with its part of the added games
    tally: Tally
    weight: float  # of each game, such that every line-up counts the same

    def shares(self, skills: list[float]) -> list[float]:
        """Each place's chance to win a game."""
        strengths = [exp(skills[bot]) for bot in self.bots]
        total = fsum(strengths)
        return [strength / total for strength in strengths]

    def slopes(self, skills: list[float]) -> Matrix:
        """How fast each place's expected wins rise with each place's skill."""
        games, shares = fsum(self.wins), list(enumerate(self.shares(skills)))
        return [[games * p * ((i == j) - q) for j, q in shares] for i, p in shares]

    def residual(self, shares: list[float], i: int, j: int) -> float:
        """Sum, over its deals, the product of how far two places' wins were from these shares."""
        one, other, p, q = self.tally.entrants[i], self.tally.entrants[j], shares[i], shares[j]
        crossed = (p * other.wins + q * one.wins) / WIN
        return one.products[j] / WIN**2 + len(shares) * (self.tally.games * p * q - crossed)


class Ratings:
    """Ratings fitted to the names and totals of some line-ups that have games, by maximum likelihood.

    Every line-up counts the same, however far it has got. So once all have played, the order is that of
    the bots' mean win rates. One evenly shared game a bot is added, so a rating is finite even at 0% or 100%.

    Each deal is `shared` by this many of the line-ups. If those are only some of the possible ones,
    `unplayed` is the share of the rest, and the intervals also allow for the luck of who met whom.
    They come from the sandwich estimator, with a deal as one sample.
    """

    def __init__(
        self, results: Sequence[tuple[Sequence[str], Tally]], shared: int = 1, unplayed: float = 0.0
    ) -> None:
        names = sorted({name for lineup, _ in results for name in lineup})
        self._index = {name: index for index, name in enumerate(names)}
        added = len(names) / sum(len(lineup) ** 2 for lineup, _ in results)
        usual = sum(tally.games for _, tally in results) / len(results)
        lineups = []
        for lineup, tally in results:
            weight = usual / tally.games
            wins = [weight * each.wins / WIN + added for each in tally.entrants]
            lineups.append(_Lineup([self._index[name] for name in lineup], wins, tally, weight))
        lineups.sort(key=lambda lineup: (lineup.bots, lineup.wins))  # so that rounding ignores their order
        self._lineups, self._skills = lineups, _fit(lineups, len(names))
        self._leanings = _leanings(lineups, len(names))
        self.linked = _all_linked(lineups, len(names))
        if self.linked:
            identity = [[float(row == column) for column in names] for row in names]
            self._inverse = _solve(_derivatives(lineups, self._skills)[0], identity)
            spread = [
                [shared * each for each in row] for row in _gradient_covariance(lineups, self._skills, added)
            ]
            if unplayed:
                _add_luck_of_lineups(spread, lineups, self._skills, unplayed)
            self._covariance = _sandwich(self._inverse, spread)

    def of(self, name: str) -> Rating:
        """A bot's rating."""
        bot = self._index[name]
        skill = self._skills[bot]
        if not self.linked:
            return Rating(_rating(skill), None)
        # As in `rate_interval`, a continuity correction adds what one deal, wholly won, would gain.
        per_game = self._inverse[bot][bot] - 1 / len(self._skills) ** 2  # less what pins the mean
        correction = per_game * (len(self._lineups[0].bots) - 1)
        half = Z * sqrt(max(0.0, self._covariance[bot][bot])) + correction
        skew = self._leanings[bot] * half * min(1.0, half)
        ends = _rating(skill - half + min(0.0, skew)), _rating(skill + half + max(0.0, skew))
        return Rating(_rating(skill), ends)

    def expected(self, name: str) -> Measured:
        """The win rate that a bot can expect over every line-up of different bots."""
        bot = self._index[name]
        rate = self._field_rates[bot]
        if not self.linked:
            return Measured(rate, 0.0, 1.0)
        spread = max(1e-12, self._field_covariance[bot][bot])
        deals = min(self._deals_of(bot), max(1.0, rate * (1 - rate) / spread))
        return Measured(rate, *rate_interval(rate, 1.0, deals, spread))

    def told_apart(self, first: str, second: str, z: float = Z) -> bool:
        """Whether two bots' `expected` win rates, and so their ratings, are `z` standard errors apart."""
        if not self.linked:
            return False
        one, other, covariance = self._index[first], self._index[second], self._field_covariance
        spread = max(0.0, covariance[one][one] + covariance[other][other] - 2 * covariance[one][other])
        deals = min(self._deals_of(one), self._deals_of(other))
        return is_clear(self._field_rates[one] - self._field_rates[other], spread, deals, z)

    def _deals_of(self, bot: int) -> int:
        return sum(lineup.tally.deals for lineup in self._lineups if bot in lineup.bots)

    @cached_property
    def _field_rates(self) -> list[float]:
        return _field_rates(self._skills, len(self._lineups[0].bots))

    @cached_property
    def _field_covariance(self) -> Matrix:
        """The covariance of `_field_rates`, from how a nudge to each skill moves them."""
        nudge, seats, slopes = 1e-4, len(self._lineups[0].bots), []
        for bot in range(len(self._skills)):
            nudged = [skill + nudge * (each == bot) for each, skill in enumerate(self._skills)]
            pairs = zip(_field_rates(nudged, seats), self._field_rates, strict=True)
            slopes.append([(after - before) / nudge for after, before in pairs])
        return _sandwich(slopes, self._covariance)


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


def _add_luck_of_lineups(
    covariance: Matrix, lineups: list[_Lineup], skills: list[float], unplayed: float
) -> None:
    """Add to the gradient's covariance what comes of playing these line-ups and not others.

    That luck runs out as the `unplayed` share does. The factors are those that simulation shows to be
    needed, since line-ups do not weigh alike and the misfit is only an estimate.
    """
    misfit = min(1.3, 2 * unplayed) * _misfit(lineups, skills)
    for lineup in lineups:
        effects = list(zip(lineup.bots, lineup.slopes(skills), strict=True))
        for (one, first), (other, second) in product(effects, repeat=2):
            covariance[one][other] += misfit * sum(map(mul, first, second))


def _sandwich(outer: Matrix, inner: Matrix) -> Matrix:
    """Multiply `outer`, `inner` and `outer` again. Both are symmetric."""
    half = [[sum(map(mul, row, column)) for column in inner] for row in outer]
    return [[sum(map(mul, row, column)) for column in outer] for row in half]


def _misfit(lineups: list[_Lineup], skills: list[float]) -> float:
    """Estimate the variance of a bot's skill between line-ups: some rivals suit it better than others.

    That is however much the line-ups stray from the ratings, beyond the luck of their deals. A few
    line-ups show little of it, since the ratings were fitted to them, so a usual value is mixed in.
    """
    strays = luck = scale = 0.0
    for lineup in lineups:
        games, shares = fsum(lineup.wins), lineup.shares(skills)
        strays += fsum((won - games * share) ** 2 for won, share in zip(lineup.wins, shares, strict=True))
        luck += lineup.weight**2 * fsum(lineup.residual(shares, place, place) for place in range(len(shares)))
        scale += fsum(slope**2 for row in lineup.slopes(skills) for slope in row)
    figures = len(lineups) * (len(lineups[0].bots) - 1)
    spare = figures - (len(skills) - 1)  # the degrees of freedom
    seen = max(0.0, (figures * strays - spare * luck) / scale) if spare else 0.0
    return (_MISFIT_WEIGHT * _USUAL_MISFIT**2 + seen) / (_MISFIT_WEIGHT + spare)


def _field_rates(skills: list[float], seats: int) -> list[float]:
    """Each bot's chance to win, on average over every set of rivals that it could meet.

    There may be too many sets to list. But Luce's model is a race, in which each bot finishes at a random
    time, at a rate of its strength. So add up, over all times, the chance that a bot finishes just then and
    that none of its rivals has yet. The times are evenly spaced in their logarithm.
    """
    step, first = 0.5, -ceil(max(skills)) - 14
    rates = [0.0] * len(skills)
    for tick in range(round((ceil(-min(skills)) + 3 - first) / step)):
        paces = [exp(first + tick * step + skill) for skill in skills]
        running = [exp(-pace) for pace in paces]
        by_size = [1.0] + [0.0] * (seats - 1)  # the sum, over all sets of each size, that all are running
        for chance in running:
            for size in range(seats - 1, 0, -1):
                by_size[size] += chance * by_size[size - 1]
        for bot, (pace, chance) in enumerate(zip(paces, running, strict=True)):
            rivals = 1.0  # the same sum, over the sets without this bot
            for with_it in by_size[1:]:
                rivals = with_it - chance * rivals
            rates[bot] += step * pace * chance * rivals
    return [rate / comb(len(skills) - 1, seats - 1) for rate in rates]


def _gradient_covariance(lineups: list[_Lineup], skills: list[float], added: float) -> Matrix:
    """Sum, over all deals, the products of how far the bots' wins were from those expected.

    Two more terms allow for rare deals that have not come up yet. The `added` wins vary as whole deals do,
    which matters when a bot nearly always wins. And each bot gets about four more deals whose games all go
    to one place, as in `statistics.rate_interval`, which matters when bots nearly always play alike.
    """
    covariance = [[0.0] * len(skills) for _ in skills]
    for lineup in lineups:
        seats, shares = len(lineup.bots), lineup.shares(skills)
        unseen_deals = Z * Z * seats * added
        for (i, p), (j, q) in product(enumerate(shares), repeat=2):
            same = 1.0 if i == j else 0.0
            seen = lineup.residual(shares, i, j)
            from_added = added * seats * (same - p - q + seats * p * q)
            unseen = unseen_deals * seats**2 * p * (same - q)
            covariance[lineup.bots[i]][lineup.bots[j]] += lineup.weight**2 * (seen + from_added + unseen)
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
