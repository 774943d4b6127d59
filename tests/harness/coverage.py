"""How often a run's intervals hold the true win rates."""

from statistics import fmean

import msgspec

from ai.specs import built_in
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.version import build_id
from tournaments.experiments.trials import win_rate
from tournaments.playing.batch import play_batch
from tournaments.playing.tally import Tally
from tournaments.results import statistics
from tournaments.scheduling.schedule import Lineup, salt_of


def _runs(names: str, games: int, runs: int) -> list[Tally]:
    bots = tuple(built_in()[name] for name in names.split())
    lineups = [Lineup(bots, salt_of(names, games, run)) for run in range(runs)]
    batches = [play_batch(lineup, range(games // len(bots)), build_id()) for lineup in lineups]
    return [msgspec.convert(batch.totals, Tally) for batch in batches]


def coverage(names: str, games: int, runs: int = 1000) -> float:
    """The share of runs whose interval holds the first bot's true rate, taken from all the runs together."""
    results = [win_rate([tally]) for tally in _runs(names, games, runs)]
    truth = fmean(result.rate for result in results)
    return fmean(result.low <= truth <= result.high for result in results)


def seat_coverage(names: str, games: int, runs: int = 1000) -> float:
    """The same for the first seat's."""
    tallies = _runs(names, games, runs)
    truth = fmean(sum(each.seat_wins[0] for each in tally.entrants) / WIN / tally.games for tally in tallies)
    intervals = [statistics.seat_interval([tally], 0) for tally in tallies]
    return fmean(low <= truth <= high for low, high in intervals)
