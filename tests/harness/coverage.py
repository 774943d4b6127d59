"""How often a run's interval holds the true win rate."""

from statistics import fmean

import msgspec

from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.engine.board import Rules
from tournaments import statistics
from tournaments.games import WIN, play_deals
from tournaments.schedule import salt_of
from tournaments.tally import Tally


def coverage(names: str, games: int, runs: int = 1000) -> float:
    """The share of runs whose interval holds the first bot's true rate, taken from all the runs together."""
    seats = len(names.split())
    bots = [make_bot(built_in()[name], seats) for name in names.split()]
    tallies = [
        msgspec.convert(
            play_deals(Rules(seats), bots, salt_of(names, games, run), range(games // seats), False), Tally
        )
        for run in range(runs)
    ]
    truth = fmean(tally.entrants[0].wins / WIN / tally.games for tally in tallies)
    intervals = [statistics.interval([(tally, [1.0] + [0.0] * (seats - 1))]) for tally in tallies]
    return fmean(low <= truth <= high for low, high in intervals)
