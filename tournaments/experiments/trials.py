"""Several versions of a bot, each against the same rivals on the same deals, so that their luck cancels."""

from collections.abc import Callable, Sequence

from ai.specs import BotSpec
from tournaments.playing import runner
from tournaments.playing.tally import Tally
from tournaments.playing.workers import Workers
from tournaments.results import statistics
from tournaments.scheduling.schedule import Conditions, salt_of

Report = Callable[[int], None]  # hears of each lot of games
Result = tuple[float, tuple[float, float]]  # a win rate and its interval


class Trials:
    def __init__(self, terms: Conditions, workers: Workers, report: Report) -> None:
        self.terms = terms
        self.workers = workers
        self.report = report

    def play(
        self, pairs: Sequence[tuple[BotSpec, BotSpec]], purpose: str, stage: object, deals: int
    ) -> list[Tally]:
        """A tally for each bot and rival. The bot has the first place, and the rival fills all the others."""
        terms = self.terms
        lineups = [
            terms.lineup(
                (bot, *[rival] * (terms.players - 1)), salt_of(purpose, terms.seed, stage, rival.name)
            )
            for bot, rival in pairs
        ]
        tallies = [Tally.empty(terms.players)] * len(lineups)
        runner.play(
            lineups,
            deals,
            tallies,
            self.workers,
            lambda _, batch: self.report(batch.totals["deals"] * terms.players),
        )
        return tallies


def result(tallies: Sequence[Tally]) -> Result:
    """The bot's win rate over these of its tallies."""
    strata = [(tally, [1.0] + [0.0] * (len(tally.entrants) - 1)) for tally in tallies]
    return statistics.wins_of(strata) / statistics.seats_filled(strata), statistics.interval(strata)
