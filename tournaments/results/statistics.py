"""Intervals and ratings. The games of one deal share their cards, so a deal is one sample."""

from collections.abc import Sequence
from math import exp, fsum, log, sqrt
from typing import NamedTuple

from dragonwood_tui.engine.scoring import WIN
from tournaments.playing.tally import Tally

Z = 1.959964  # standard deviations on each side of a 95% interval
MEAN_RATING = 1500


class Stratum(NamedTuple):
    """One line-up's part in a total of wins: its tally, and how much the wins of each place count."""

    tally: Tally
    weights: Sequence[float]


def variance(strata: Sequence[Stratum]) -> tuple[float, int]:
    """The variance of a weighted total of wins, and its degrees of freedom. Line-ups are independent."""
    parts, freedom = [], 0
    for tally, weights in strata:
        if tally.deals > 1:
            pairs = [
                (weight, entrant) for weight, entrant in zip(weights, tally.entrants, strict=True) if weight
            ]
            total = fsum(weight * entrant.wins for weight, entrant in pairs)
            squares = fsum(a * b * one.products[j] for a, one in pairs for j, b in enumerate(weights))
            parts.append(max(0.0, squares - total * total / tally.deals) * tally.deals / (tally.deals - 1))
            freedom += tally.deals - 1
    return fsum(parts) / WIN**2, freedom


def seats_filled(strata: Sequence[Stratum]) -> float:
    """The weighted total of games, in which a game counts once for each place that has weight."""
    return fsum(tally.games * fsum(weights) for tally, weights in strata)


def wins_of(strata: Sequence[Stratum]) -> float:
    """The weighted total of wins."""
    return fsum(w * tally.entrants[i].wins for tally, ws in strata for i, w in enumerate(ws) if w) / WIN


def interval(strata: Sequence[Stratum], shared: int = 1) -> tuple[float, float]:
    """The 95% interval of a bot's win rate. Each deal is `shared` by this many of the line-ups."""
    (spread, freedom), deals = variance(strata), sum(tally.deals for tally, _ in strata)
    return wilson(wins_of(strata), seats_filled(strata), deals / shared, spread * shared, freedom)


def seat_interval(tallies: Sequence[Tally], seat: int, shared: int = 1) -> tuple[float, float]:
    """The 95% interval of a seat's win rate.

    Between identical bots all the games of a deal go the same way, so together they are worth only one.
    """
    wins = [sum(entrant.seat_wins[seat] for entrant in tally.entrants) for tally in tallies]
    parts, freedom = [], 0
    for tally, won in zip(tallies, wins, strict=True):
        if tally.deals > 1:
            deviation = max(0.0, tally.seat_squares[seat] - won * won / tally.deals)
            parts.append(deviation * tally.deals / (tally.deals - 1))
            freedom += tally.deals - 1
    games, deals = sum(tally.games for tally in tallies), sum(tally.deals for tally in tallies)
    spread = fsum(parts) / WIN**2
    return wilson(sum(wins) / WIN, games, deals / shared, spread * shared, freedom)


def wilson(
    wins: float, games: float, deals: float, spread: float = 0.0, freedom: int = 0
) -> tuple[float, float]:
    """Wilson's 95% interval for a win rate, on the number of independent games that the deals are worth.

    The variance is estimated as if one more deal had been seen, whose games all went the same way. That
    keeps the interval honest when the deals are few, or all alike. With no `spread`, a deal counts once.
    """
    if not games:
        return 0.0, 1.0
    rate = min(1.0, wins / games)
    inflation = games / deals
    if 0 < rate < 1:
        inflation = (inflation + freedom * spread / (games * rate * (1 - rate))) / (freedom + 1)
    effective_games = games / inflation
    centre = (rate + Z * Z / (2 * effective_games)) / (1 + Z * Z / effective_games)
    half = (
        Z
        * sqrt(rate * (1 - rate) / effective_games + Z * Z / (4 * effective_games**2))
        / (1 + Z * Z / effective_games)
    )
    return max(0.0, centre - half), min(1.0, centre + half)


def told_apart(first: Sequence[Stratum], second: Sequence[Stratum]) -> bool:
    """Whether two win rates differ at the 95% level, allowing for the games that the two bots shared."""
    games = seats_filled(first), seats_filled(second)
    if not all(games):
        return False
    weights: dict[int, Stratum] = {}
    for strata, scale in ((first, 1 / games[0]), (second, -1 / games[1])):
        for tally, own in strata:
            _, before = weights.get(id(tally), (tally, [0.0] * len(own)))
            weights[id(tally)] = Stratum(
                tally, [old + scale * new for old, new in zip(before, own, strict=True)]
            )
    difference = list(weights.values())
    spread, freedom = variance(difference)
    doubt = (
        1 / sum(tally.deals for tally, _ in first) ** 2
    )  # as if one more deal had been seen, as in `wilson`
    return freedom > 0 and abs(wins_of(difference)) > Z * sqrt(spread + doubt)


def ratings(results: Sequence[tuple[Sequence[str], Sequence[float]]]) -> dict[str, float]:
    """Fit ratings to the names and wins of all line-ups at once, by maximum likelihood under Luce's model.

    A bot wins a game in proportion to 10 ** (rating / 400), which at two seats is Elo's scale. One
    evenly shared game a bot is added, so a rating is finite even at 0% or 100%.
    """
    names = sorted({name for lineup, _ in results for name in lineup})
    place = {name: index for index, name in enumerate(names)}
    size = len(names)
    extra = size / sum(len(lineup) ** 2 for lineup, _ in results)
    data = sorted(
        sorted((place[name], won + extra) for name, won in zip(lineup, wins, strict=True))
        for lineup, wins in results
    )
    skill = [0.0] * size
    for _ in range(200):  # Newton's method
        # The last column is the gradient. The 1s pin the mean, which the likelihood leaves free.
        system = [[1.0] * size + [0.0] for _ in names]
        for lineup in data:
            games, strength = fsum(won for _, won in lineup), fsum(exp(skill[i]) for i, _ in lineup)
            shares = [(i, won, exp(skill[i]) / strength) for i, won in lineup]
            for i, won, share in shares:
                system[i][size] += won - games * share
                system[i][i] += games * share
                for j, _, other in shares:
                    system[i][j] -= games * share * other
        for i in range(size):
            system[i][i] += 1e-6  # keeps it solvable when some bots never meet the others
        step = _solve(system)
        longest = max(map(abs, step))
        skill = [old + change / max(1.0, longest) for old, change in zip(skill, step, strict=True)]
        if longest < 1e-7:
            break
    return {name: MEAN_RATING + 400 / log(10) * skill[place[name]] for name in names}


def _solve(system: list[list[float]]) -> list[float]:
    """Solve a linear system by Gauss-Jordan. It needs no pivoting, since the matrix is positive definite."""
    for i in range(len(system)):
        pivot = system[i] = [value / system[i][i] for value in system[i]]
        for j, row in enumerate(system):
            if j != i:
                system[j] = [value - row[i] * by for value, by in zip(row, pivot, strict=True)]
    return [row[-1] for row in system]
