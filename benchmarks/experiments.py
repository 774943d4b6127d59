"""`tournament compare` under simulation, and the exact coverage of intervals."""

from collections import Counter
from math import exp, fsum
from statistics import fmean, median, quantiles

import click
import numpy as np

from ai.specs import altered, built_in
from benchmarks.machine import tournament
from dragonwood_tui.config.settings import Config
from tests.harness import coverage
from tournaments.planning import comparison, with_options
from tournaments.playing.runner import Runner
from tournaments.playing.study import Scoring
from tournaments.playing.workers import Workers
from tournaments.scheduling import sequential
from tournaments.scheduling.comparison import MARGIN

SAMPLE_DEALS = 3000
FIXED_ERRORS = 1.96 + 1.645  # a two-sided 5% test that finds a true difference 95% of the time

Shares = dict[float, float]  # each difference that a deal can give, and its chance


@click.group(help=__doc__)
def main() -> None:
    """Group the benchmarks of this module."""


def equal_bots(seats: int) -> tuple[Shares, int]:
    """Real deals between two unlike bots, each counted for either side; and the games in a deal."""
    tuned = built_in()["tuned"]
    schedule = comparison(
        with_options(Config(), players=seats), altered(tuned, "other", {"slips": 0.1}), tuned
    )
    studies = [Scoring(lineup) for lineup in schedule.lineups]
    leads = [scores.leads for scores in Runner(Workers()).totals(studies, SAMPLE_DEALS)]
    deals = [sum(each) / schedule.full_lead for each in zip(*leads, strict=True)]
    counts = Counter([*deals, *(-each for each in deals)])
    return {each: times / counts.total() for each, times in counts.items()}, seats * len(leads)


def tilted(shares: Shares, difference: float) -> Shares:
    """The nearest distribution that has this mean."""
    low, high = -20.0, 20.0
    for _ in range(60):
        tilt = (low + high) / 2
        weights = {each: share * exp(tilt * each) for each, share in shares.items()}
        total = fsum(weights.values())
        mean = fsum(each * weight for each, weight in weights.items()) / total
        low, high = (tilt, high) if mean < difference else (low, tilt)
    return {each: weight / total for each, weight in weights.items()}


def simulate(shares: Shares, rng: np.random.Generator) -> tuple[sequential.Verdict, int]:
    """One comparison, looked at whenever the command looks. Returns its verdict and its deals."""
    counts, deals = np.zeros(len(shares)), 0
    while True:
        look = sequential.next_look(deals)
        counts += rng.multinomial(look - deals, list(shares.values()))
        deals, verdict = look, sequential.verdict(dict(zip(shares, counts.tolist(), strict=True)), MARGIN)
        if verdict != "undecided":
            return verdict, deals


@main.command()
@click.option("--runs", default=2000)
def compare(runs: int) -> None:
    """Its verdicts and its games for each true difference, beside those of a fixed-size test."""
    rng = np.random.default_rng(1)
    for seats in (2, 3, 4):
        equal, games = equal_bots(seats)
        for difference in (0.0, 0.04, 0.2):
            shares = tilted(equal, difference)
            verdicts, deals = zip(*(simulate(shares, rng) for _ in range(runs)), strict=True)
            variance = fsum(share * (each - difference) ** 2 for each, share in shares.items())
            fixed = games * variance * (FIXED_ERRORS / (difference or MARGIN)) ** 2
            print(
                f"{seats} seats, difference {difference}: "
                + ", ".join(f"{verdict} {times / runs:.1%}" for verdict, times in Counter(verdicts).items())
                + f"; games: median {games * median(deals):,.0f}, "
                f"95% within {games * quantiles(deals, n=20)[-1]:,.0f}, fixed size {fixed:,.0f}",
                flush=True,
            )


@main.command()
def sixty() -> None:
    """The real command, on a bot that wins about 60%, with 20 seeds."""
    bots = "tuned", "tuned:slips=0.05"
    rate = tournament("match", *bots, "--games", 20_000)["standings"][0]["win_rate"]
    runs = [tournament("compare", *bots, "--seed", seed, "--jobs", 1) for seed in range(1, 21)]
    games, verdicts = (
        [run["tournament"]["games"] for run in runs],
        Counter(run["comparison"]["verdict"] for run in runs),
    )
    print(f"it wins {rate:.1%}: {dict(verdicts)}, after {median(games):.0f} games, and at most {max(games)}")


@main.command()
def sparse() -> None:
    """The exact coverage of intervals when few deals are unusual, and how often equal bots are told apart."""
    sizes, expected = (10, 30, 100, 1000), [0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 12, 20]
    for kind in coverage.sparse_cases(1, []):
        cases = [(*case, deals) for deals in sizes for case in coverage.sparse_cases(deals, expected)[kind]]
        for name, exact in (("rate", coverage.exact_coverage), ("rating", coverage.exact_rating_coverage)):
            found = [exact(*case) for case in cases]
            print(f"{kind}, {len(cases)} cases, {name}: least {min(found):.1%}, mean {fmean(found):.1%}")
    alarms = [
        coverage.exact_false_alarms(coverage.nearly_equal(count / deals, 0.5), deals)
        for deals in sizes
        for count in expected
        if count <= deals
    ]
    print(f"equal bots told apart: at most {max(alarms):.1%}")


if __name__ == "__main__":
    main()
