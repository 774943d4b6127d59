"""How often "by more than luck" is wrong: simulated runs, summarised by the product's own code.

In every field the two best bots are exactly equal, so that any winner is a wrong one. That is the worst case.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import factorial

import msgspec
import numpy as np

from ai.specs import BotSpec
from dragonwood_tui.engine.scoring import WIN
from tournaments.playing.tally import Tally
from tournaments.results.standings import Standings
from tournaments.results.summary import Run, summarise
from tournaments.scheduling.schedule import Conditions, Schedule

MISFIT = 0.2  # how far a bot's skill strays in a line-up. Between the built-in bots it is less.


class Field:
    """Bots of random skills, each of which does better in some line-ups than in others."""

    def __init__(self, bots: int, seats: int, rng: np.random.Generator) -> None:
        self.seats, self.rng = seats, rng
        self.names = [f"bot{number:02}" for number in range(bots)]
        groups = np.array(list(combinations(range(bots), seats)))
        skills = rng.uniform(-2.5, -0.3, bots)
        one, other = rng.choice(bots, 2, replace=False)
        skills[[one, other]] = 0
        misfits = rng.normal(0, MISFIT, groups.shape)
        for _ in range(25):
            strengths = np.exp(skills[groups] + misfits)
            shares = strengths / strengths.sum(axis=1, keepdims=True)
            rates = np.bincount(groups.ravel(), shares.ravel()) / np.bincount(groups.ravel())
            skills[one] += 2.5 * (rates[other] - rates[one])
        self.rates = dict(zip(self.names, rates.round(6), strict=True))
        self.shares = {tuple(self.names[bot] for bot in g): s for g, s in zip(groups, shares, strict=True)}

    def play(self, run: Run, parts: list[tuple[int, range]]) -> Standings:
        """Add these deals to a run, and return its standings."""
        deals = np.bincount([index for index, _ in parts], [len(part) for _, part in parts])
        wins, ways = _outcomes(self.seats)
        for index in np.flatnonzero(deals):
            chances = ways * np.prod(self.shares[run.schedule.lineups[index].names] ** wins, axis=1)
            times = self.rng.multinomial(int(deals[index]), chances / chances.sum())
            totals, products = WIN * times @ wins, WIN**2 * (wins.T * times) @ wins
            empty = Tally.empty(self.seats)
            entrants = [
                msgspec.structs.replace(each, seat_wins=[won // self.seats] * self.seats, products=own)
                for each, won, own in zip(empty.entrants, totals.tolist(), products.tolist(), strict=True)
            ]
            run.tallies[index] += msgspec.structs.replace(empty, deals=int(deals[index]), entrants=entrants)
        return summarise(run)

    def is_wrong(self, standings: Standings) -> bool:
        """Whether these standings have a bot lead by more than luck, though it is not the one best."""
        leader, *others = standings.tournament.contenders
        return not others and any(
            rate >= self.rates[leader] for name, rate in self.rates.items() if name != leader
        )

    def run(self, games: int, lineups: int = 0, bots: int | None = None) -> Run:
        """A new run of the field, or of its first `bots`."""
        return Run.new(_schedule(tuple(self.names[:bots]), self.seats, games, lineups))


@cache
def _schedule(names: tuple[str, ...], seats: int, games: int, lineups: int) -> Schedule:
    return Schedule(
        tuple(BotSpec(name, yardstick="random") for name in names), Conditions(seats, 1), games, lineups
    )


@cache
def _outcomes(seats: int) -> tuple[np.ndarray, np.ndarray]:
    """Each way to share a deal's games among the places, and in how many orders it can come."""
    wins = [np.bincount(each, minlength=seats) for each in combinations_with_replacement(range(seats), seats)]
    return np.array(wins), np.array([factorial(seats) / np.prod([factorial(n) for n in row]) for row in wins])


def _parts(run: Run) -> list[tuple[int, range]]:
    return run.schedule.rounds([tally.deals for tally in run.tallies])


def finished(field: Field, games: int, lineups: int = 0) -> Standings:
    """A run that is played to its end."""
    run = field.run(games, lineups)
    return field.play(run, _parts(run))


def stopped(field: Field, games: int, lineups: int = 0) -> Standings:
    """A run that is stopped at a random moment."""
    run = field.run(games, lineups)
    parts = _parts(run)
    return field.play(run, parts[: field.rng.integers(1, len(parts))])


def watched(field: Field, games: int, lineups: int = 0) -> Standings:
    """A run that is looked at about 20 times, and is stopped as soon as a bot leads by more than luck."""
    run = field.run(games, lineups)
    parts = _parts(run)
    for start in range(0, len(parts), step := -(-len(parts) // 20)):
        if len((standings := field.play(run, parts[start : start + step])).tournament.contenders) == 1:
            break
    return standings


def extended(field: Field, games: int, lineups: int = 0) -> Standings:
    """A run whose games are doubled, up to three times, for as long as it is too close to call."""
    run = field.run(games, lineups)
    for doubling in range(4):
        tallies, run = run.tallies, field.run(games << doubling, lineups)
        run.tallies = tallies
        if len((standings := field.play(run, _parts(run))).tournament.contenders) == 1:
            break
    return standings


def joined(field: Field, games: int, lineups: int = 0) -> Standings:
    """A finished run to which a bot is added, and which is then stopped at a random moment."""
    before, run = field.run(games, bots=-1), field.run(games)
    field.play(before, _parts(before))
    played = {
        lineup.names: tally for lineup, tally in zip(before.schedule.lineups, before.tallies, strict=True)
    }
    run.tallies = [played.get(lineup.names, Tally.empty(field.seats)) for lineup in run.schedule.lineups]
    parts = _parts(run)
    return field.play(run, parts[: field.rng.integers(1, len(parts))])


def error_rates(
    how: Callable[[Field, int, int], Standings], bots: int, seats: int, games: int, lineups: int, runs: int
) -> tuple[float, float]:
    """The share of runs with a wrong verdict, and of the intervals shown that hold the true win rate."""
    rng, wrong, held = np.random.default_rng(1), 0, []
    for _ in range(runs):
        field = Field(bots, seats, rng)
        standings = how(field, games, lineups)
        wrong += field.is_wrong(standings)
        for row in standings.standings:
            low, high = row.expected_win_rate_interval or row.win_rate_interval
            held.append(low <= field.rates[row.bot] <= high)
    return wrong / runs, float(np.mean(held))
