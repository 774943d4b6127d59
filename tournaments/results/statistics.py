"""Intervals of win rates. The games of one deal share their cards, so a deal is one sample."""

from collections.abc import Iterable, Sequence
from math import fsum, inf, sqrt
from operator import mul
from typing import NamedTuple

from dragonwood_tui.engine.scoring import WIN
from tournaments.playing.tally import Tally

Z = 1.959964  # standard deviations on each side of a 95% interval


class Measured(NamedTuple):
    """A rate or a mean, and the ends of its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        """Its two ends."""
        return self.low, self.high


class Stratum(NamedTuple):
    """One line-up's part in a total of wins: its tally, and how much the wins of each place count."""

    tally: Tally
    weights: Sequence[float]

    @classmethod
    def of(cls, tally: Tally, labels: Iterable[object], wanted: object, weight: float = 1.0) -> "Stratum":
        """Count the wins of those places whose label, such as a name or a side, is the wanted one."""
        return cls(tally, [weight * (label == wanted) for label in labels])


def variance(strata: Sequence[Stratum]) -> float:
    """The variance of a weighted total of wins. Line-ups are independent."""
    parts = []
    for tally, weights in strata:
        total = squares = 0.0
        for weight, entrant in zip(weights, tally.entrants, strict=True):
            if weight:
                total += weight * entrant.wins
                squares += weight * fsum(map(mul, weights, entrant.products))
        parts.append(_variance_of_total(tally, total, squares, max(weights) - min(weights)))
    return fsum(parts)


def _variance_of_total(tally: Tally, total: float, squares: float, reach: float = 1.0) -> float:
    """The variance of a line-up's wins, from the sums over its deals of their twelfths and of their squares.

    One deal shows no variance, so it is given the largest possible. One game can move the total by `reach`.
    """
    if tally.deals < 2:
        return (reach * tally.games / 2) ** 2
    return variance_of_sum(tally.deals, total, squares) / WIN**2


def variance_of_sum(deals: int, total: float, squares: float) -> float:
    """Estimate the variance of a `total` over two deals or more, given the sum of each deal's square."""
    return max(0.0, squares - total * total / deals) * deals / (deals - 1)


def _seats_filled(strata: Sequence[Stratum]) -> float:
    """The weighted total of games, in which a game counts once for each place that has weight."""
    return fsum(tally.games * fsum(weights) for tally, weights in strata)


def _wins_of(strata: Sequence[Stratum]) -> float:
    """The weighted total of wins."""
    return fsum(w * tally.entrants[i].wins for tally, ws in strata for i, w in enumerate(ws) if w) / WIN


def win_rate(strata: Sequence[Stratum], shared: int = 1) -> Measured:
    """A bot's win rate, which is 0 with no games. Each deal is `shared` by this many of the line-ups."""
    wins, games, deals = _wins_of(strata), _seats_filled(strata), _effective_deals(strata) / shared
    return Measured(wins / (games or 1), *rate_interval(wins, games, deals, variance(strata) * shared))


def _effective_deals(strata: Sequence[Stratum]) -> float:
    """How many deals of equal weight these are worth. It is their number, unless some count for more."""
    sizes = [(tally.deals, fsum(weights)) for tally, weights in strata]
    squares = fsum(deals * weight**2 for deals, weight in sizes)
    return fsum(deals * weight for deals, weight in sizes) ** 2 / squares if squares else 0.0


def seat_interval(tallies: Sequence[Tally], seat: int, shared: int = 1) -> tuple[float, float]:
    """The 95% interval of a seat's win rate.

    Between identical bots all the games of a deal go the same way, so together they are worth only one.
    """
    wins = [sum(entrant.seat_wins[seat] for entrant in tally.entrants) for tally in tallies]
    spread = fsum(
        _variance_of_total(tally, won, tally.seat_squares[seat])
        for tally, won in zip(tallies, wins, strict=True)
    )
    games, deals = sum(tally.games for tally in tallies), sum(tally.deals for tally in tallies)
    return rate_interval(sum(wins) / WIN, games, deals / shared, spread * shared)


def rate_interval(wins: float, games: float, deals: float, spread: float = inf) -> tuple[float, float]:
    """The 95% interval of a win rate, given the variance of the wins. With no `spread`, a deal counts once.

    It is Agresti and Coull's interval, applied to deals: about two deals that were wholly won and two that
    were wholly lost are added to those seen. They allow for rare deals that have not come up yet, which is
    what matters when two bots nearly always play alike, or one nearly always wins.

    Results come in steps, so that interval can still just miss. A continuity correction widens it by up to
    half a deal: that much if deals are wholly won or lost, and less the more evenly they are split.
    """
    if not games:
        return 0.0, 1.0
    rate, added = min(1.0, wins / games), Z * Z / 2
    deal_variance = min(rate * (1 - rate), spread * deals / games**2)
    size = deals + 2 * added
    centre = (rate * deals + added) / size
    squares = deals * (deal_variance + (rate - centre) ** 2) + added * (centre**2 + (1 - centre) ** 2)
    correction = 0.1 + 0.4 * squares / (size * centre * (1 - centre))
    half = (Z * sqrt(squares) + correction) / size
    return max(0.0, centre - half), min(1.0, centre + half)


def told_apart(first: Sequence[Stratum], second: Sequence[Stratum], z: float = Z) -> bool:
    """Whether two win rates are `z` standard errors apart, allowing for the games that the bots shared."""
    games = _seats_filled(first), _seats_filled(second)
    if not all(games):
        return False
    by_tally: dict[int, Stratum] = {}
    for strata, scale in ((first, 1 / games[0]), (second, -1 / games[1])):
        for tally, own in strata:
            _, before = by_tally.get(id(tally), (tally, [0.0] * len(own)))
            weights = [old + scale * new for old, new in zip(before, own, strict=True)]
            by_tally[id(tally)] = Stratum(tally, weights)
    difference = list(by_tally.values())
    deals = min(_effective_deals(first), _effective_deals(second))
    return is_clear(_wins_of(difference), variance(difference), deals, z)


def is_clear(gap: float, spread: float, deals: float, z: float) -> bool:
    """Whether a gap between win rates, with this variance over this many deals, is `z` standard errors."""
    unseen = (z / deals) ** 2  # the variance of rare deals, such as `rate_interval` adds
    return abs(gap) > z * sqrt(spread + unseen)
