"""Several versions of a bot, each against the same rivals on the same deals, so that their luck cancels."""

import threading
from collections.abc import Callable, Sequence

from ai.specs import BotSpec
from tournaments.playing import runner
from tournaments.playing.batch import BatchResult
from tournaments.playing.tally import Tally
from tournaments.playing.workers import Workers
from tournaments.results import statistics
from tournaments.results.statistics import Measured
from tournaments.scheduling.schedule import Conditions, salt_of


class Trials:
    """Plays bots against rivals on some workers. `progress` is called with the games in each batch."""

    def __init__(
        self,
        conditions: Conditions,
        workers: Workers,
        progress: Callable[[int], None],
        stop: threading.Event | None = None,
    ) -> None:
        self.conditions = conditions
        self.workers = workers
        self.progress = progress
        self.stop = stop  # once it is set, `play` raises `runner.Stopped`

    def play(
        self, bots: Sequence[BotSpec], rivals: Sequence[BotSpec], deals: int, *, purpose: str, stage: object
    ) -> list[list[Tally]]:
        """Play each bot against each rival, and return the tallies by bot and then by rival.

        The bot has the first place, and the rival fills all the others. The deals depend on the seed, the
        `purpose`, the `stage` and the rival's name, so every bot gets the same ones.
        """
        conditions, players = self.conditions, self.conditions.players
        lineups = [
            conditions.lineup(
                [bot, *[rival] * (players - 1)], salt_of(purpose, conditions.seed, stage, rival.name)
            )
            for bot in bots
            for rival in rivals
        ]
        tallies = [Tally.empty(players)] * len(lineups)
        runner.play(lineups, deals, tallies, self.workers, self._count, stop=self.stop)
        return [tallies[start : start + len(rivals)] for start in range(0, len(tallies), len(rivals))]

    def _count(self, index: int, batch: BatchResult) -> None:
        self.progress(batch.totals["deals"] * self.conditions.players)


def win_rate(tallies: Sequence[Tally]) -> Measured:
    """The win rate of the bot that has the first place in these tallies."""
    strata = [statistics.Stratum(tally, [1.0] + [0.0] * (len(tally.entrants) - 1)) for tally in tallies]
    return Measured(
        statistics.wins_of(strata) / statistics.seats_filled(strata), *statistics.interval(strata)
    )
