"""How often a run's intervals hold the truth: over real runs, and exactly, over every possible result."""

from collections.abc import Iterator
from math import exp, fsum, lgamma, log, log10
from statistics import fmean

import msgspec

from ai.specs import built_in
from dragonwood_tui.engine.scoring import WIN
from tournaments.experiments.common import win_rate
from tournaments.playing.runner import Runner
from tournaments.playing.study import Scoring
from tournaments.playing.tally import Tally
from tournaments.playing.workers import Workers
from tournaments.results import statistics
from tournaments.results.ratings import MEAN_RATING, Ratings
from tournaments.scheduling.schedule import Conditions, salt_of


def _runs(names: str, games: int, runs: int) -> list[Tally]:
    bots = tuple(built_in()[name] for name in names.split())
    lineups = [Conditions(len(bots), 1).lineup(bots, salt_of(names, games, run)) for run in range(runs)]
    scores = Runner(Workers()).totals([Scoring(lineup) for lineup in lineups], games // len(bots))
    return [each.tally for each in scores]


def coverage(names: str, games: int, runs: int = 1000) -> float:
    """The share of runs whose interval holds the first bot's true rate, taken from all the runs together."""
    results = [win_rate([tally]) for tally in _runs(names, games, runs)]
    truth = fmean(result.value for result in results)
    return fmean(result.low <= truth <= result.high for result in results)


def seat_coverage(names: str, games: int, runs: int = 1000) -> float:
    """The same for the first seat's."""
    tallies = _runs(names, games, runs)
    truth = fmean(sum(each.seat_wins[0] for each in tally.entrants) / WIN / tally.games for tally in tallies)
    intervals = [statistics.seat_interval([tally], 0) for tally in tallies]
    return fmean(low <= truth <= high for low, high in intervals)


# A deal's possible wins for the first bot, each with its chance. Equal rivals share the rest of its games.
Chances = dict[float, float]


def nearly_equal(differ: float, favour: float, by: float = 1) -> Chances:
    """A bot that wins one game a deal, unless the deal `differ`s: then more with a chance of `favour`."""
    return {1: 1 - differ, 1 + by: differ * favour, 0: differ * (1 - favour)}


def tally_of(seats: int, deals_by_wins: dict[float, int]) -> Tally:
    """The tally of a line-up whose first bot won these games in these numbers of deals."""
    deals = [
        ([round(WIN * won), *[round(WIN * (seats - won) / (seats - 1))] * (seats - 1)], times)
        for won, times in deals_by_wins.items()
    ]
    empty = Tally.empty(seats)
    entrants = [
        msgspec.structs.replace(
            entrant,
            seat_wins=[sum(times * wins[i] for wins, times in deals), *[0] * (seats - 1)],
            products=[sum(times * wins[i] * wins[j] for wins, times in deals) for j in range(seats)],
        )
        for i, entrant in enumerate(empty.entrants)
    ]
    return msgspec.structs.replace(empty, deals=sum(deals_by_wins.values()), entrants=entrants)


def _splits(chances: list[float], deals: int, so_far: float = 1.0) -> Iterator[tuple[list[int], float]]:
    """Yield each way to split the deals among outcomes, with its chance, unless that is below 1e-9."""
    if len(chances) == 1:
        yield [deals], so_far
        return
    first = chances[0] / fsum(chances)
    for times in range(deals + 1):
        ways = lgamma(deals + 1) - lgamma(times + 1) - lgamma(deals - times + 1)
        chance = so_far * exp(ways + times * log(first) + (deals - times) * log(1 - first))
        if chance > 1e-9:
            yield from (([times, *rest], each) for rest, each in _splits(chances[1:], deals - times, chance))


def every_result(seats: int, chances: Chances, deals: int) -> Iterator[tuple[Tally, float]]:
    """Yield each tally that these deals can give, with its chance. Those too rare to list count as misses."""
    possible = {won: chance for won, chance in chances.items() if chance}
    for split, chance in _splits(list(possible.values()), deals):
        yield tally_of(seats, dict(zip(possible, split, strict=True))), chance


def _true_rate(seats: int, chances: Chances) -> float:
    return fsum(won * chance for won, chance in chances.items()) / seats


def exact_coverage(seats: int, chances: Chances, deals: int) -> float:
    """The chance that the first bot's interval holds its true win rate."""
    truth = _true_rate(seats, chances)
    results = ((win_rate([tally]), chance) for tally, chance in every_result(seats, chances, deals))
    return fsum(chance for result, chance in results if result.low <= truth <= result.high)


def exact_rating_coverage(seats: int, chances: Chances, deals: int) -> float:
    """The same for its rating."""
    share, names = _true_rate(seats, chances), "abcd"[:seats]
    truth = MEAN_RATING + 400 * log10(share * (seats - 1) / (1 - share)) * (seats - 1) / seats
    results = (
        (Ratings([(names, tally)]).of("a"), chance) for tally, chance in every_result(seats, chances, deals)
    )
    return fsum(chance for (_, ends), chance in results if ends and ends[0] <= truth <= ends[1])


def exact_false_alarms(chances: Chances, deals: int) -> float:
    """The chance that two bots are told apart, which is an error if these chances make them equal."""
    return fsum(
        chance
        for tally, chance in every_result(2, chances, deals)
        if statistics.told_apart([statistics.Stratum(tally, [1, 0])], [statistics.Stratum(tally, [0, 1])])
    )


def sparse_cases(deals: int, expected: list[float]) -> dict[str, list[tuple[int, Chances]]]:
    """Kinds of line-up in which few deals are unusual, with a case for each `expected` number of those."""
    rare = [count / deals for count in expected if count < deals]
    return {
        "nearly equal, one always gains": [(2, nearly_equal(each, 1)) for each in rare],
        "nearly equal, either gains": [(2, nearly_equal(each, p)) for each in rare for p in (0.5, 0.8)],
        "nearly equal, four seats": [
            (4, nearly_equal(each, p, by)) for each in rare for p, by in ((0, 1), (0.5, 1), (1, 3))
        ],
        "one nearly always wins": [(2, {2: 1 - each, won: each}) for each in rare for won in (0, 1)],
    }
