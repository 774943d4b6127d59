"""Fits a bot's weights with CMA-ES."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import fsum, log

from ai.players.weights import WEIGHTS
from ai.specs import MAX_WEIGHT, BotSpec
from dragonwood_tui.support.errors import BadInput, import_extra
from tournaments import runner, statistics
from tournaments.games import WIN
from tournaments.schedule import MAX_GAMES, Lineup, salt_of
from tournaments.tally import Tally
from tournaments.workers import Workers

POPULATION = 24
TUNED = [name for name in WEIGHTS if name not in ("points", "blunder")]  # `points` sets the unit
_MARGIN = 0.08  # fitness for each point of mean lead: a steadier signal than wins alone

Report = Callable[[int], None]
Result = tuple[float, tuple[float, float]]  # a win rate and its interval


@dataclass(frozen=True)
class Plan:
    bot: BotSpec
    opponents: tuple[BotSpec, ...]  # each fills all the other seats; the bot itself moves with the tuning
    players: int
    generations: int
    games: int  # for each candidate against each opponent
    seed: int
    step: float
    variants: tuple[str, ...]
    time_limit: float

    def __post_init__(self) -> None:
        if not self.bot.weights:
            raise BadInput(
                f"'{self.bot.name}' has no weights to tune. Try 'tuned', or a bot that extends it."
            )
        if not self.step > 0:
            raise BadInput(f"--step is {self.step}. Give it a number such as 0.2.")
        if self.total > MAX_GAMES:
            raise BadInput(f"That is {self.total:,} games. Keep to {MAX_GAMES:,}.")

    @property
    def deals(self) -> int:
        return -(-self.games // self.players)

    @property
    def total(self) -> int:
        return self.generations * POPULATION * len(self.opponents) * self.deals * self.players


class Tuner:
    """`best` is the centre of the search, which under noisy results beats the luckiest candidate."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.best = plan.bot
        self.generation = 0
        self.start = plan.bot.weights[plan.players]
        chance = random.Random(plan.seed)
        cma, numpy = import_extra("cma", "tune"), import_extra("numpy", "tune")
        options = {
            "popsize": POPULATION,
            "verbose": -9,
            "seed": float("nan"),  # leave numpy's global generator alone
            "randn": lambda *shape: numpy.random.default_rng(chance.getrandbits(63)).standard_normal(shape),
        }
        self.search = cma.CMAEvolutionStrategy([0.0] * len(TUNED), plan.step, options)

    def _bot_at(self, point: list[float]) -> BotSpec:
        """Each axis is scaled to its weight's starting size, so that one step suits them all."""
        moved = {
            name: _weight(self.start[name] + float(steps) * (0.3 + abs(self.start[name])))
            for name, steps in zip(TUNED, point, strict=True)
        }
        return replace(
            self.plan.bot, weights={**self.plan.bot.weights, self.plan.players: self.start | moved}
        )

    def _play(
        self,
        pairs: list[tuple[BotSpec, BotSpec]],
        stage: object,
        deals: int,
        workers: Workers,
        report: Report,
    ) -> list[Tally]:
        """Every bot meets an opponent on the same deals as the others, so their luck cancels."""
        plan = self.plan
        lineups = [
            Lineup(
                (bot, *[rival] * (plan.players - 1)),
                salt_of("tune", plan.seed, stage, rival.name),
                plan.variants,
                plan.time_limit,
            )
            for bot, rival in pairs
        ]
        tallies = [Tally.empty(plan.players)] * len(lineups)
        runner.play(lineups, deals, tallies, workers, report)
        return tallies

    def advance(self, workers: Workers, report: Report) -> list[float]:
        """Run one generation. Returns the candidates' mean win rate against each opponent."""
        plan = self.plan
        points = self.search.ask()
        rivals = [self.best if rival.name == plan.bot.name else rival for rival in plan.opponents]
        pairs = [(bot, rival) for bot in map(self._bot_at, points) for rival in rivals]
        tallies, each = self._play(pairs, self.generation, plan.deals, workers, report), len(rivals)
        self.search.tell(
            points, [-fsum(map(_fitness, tallies[i : i + each])) for i in range(0, len(pairs), each)]
        )
        self.best = self._bot_at(self.search.mean)
        self.generation += 1
        return [fsum(map(_win_rate, tallies[i::each])) / POPULATION for i in range(each)]

    def check(self, deals: int, workers: Workers, report: Report) -> list[tuple[str, Result, Result]]:
        """Each opponent's name, with the results before and after tuning, on deals that tuning never saw."""
        plan = self.plan
        pairs = [(bot, rival) for rival in plan.opponents for bot in (plan.bot, self.best)]
        results = [
            (_win_rate(tally), statistics.interval([(tally, [1.0] + [0.0] * (plan.players - 1))]))
            for tally in self._play(pairs, "check", deals, workers, report)
        ]
        return [(rival.name, results[2 * i], results[2 * i + 1]) for i, rival in enumerate(plan.opponents)]


def _weight(value: float) -> float:
    return round(max(-MAX_WEIGHT, min(MAX_WEIGHT, value)), 4)


def _win_rate(tally: Tally) -> float:
    return tally.entrants[0].wins / WIN / tally.games


def _fitness(tally: Tally) -> float:
    """Log odds, so that 96% to 97% against a weak bot counts like 50% to 57% against an equal."""
    bot, *rivals = tally.entrants
    wins = bot.wins / WIN
    lead = (bot.score - sum(rival.score for rival in rivals) / len(rivals)) / tally.games
    return log((wins + 1) / (tally.games - wins + 1)) + _MARGIN * lead
