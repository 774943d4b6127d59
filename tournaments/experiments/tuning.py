"""Fits a bot's weights, or the params of a user's bot, with CMA-ES."""

import random
from dataclasses import dataclass, replace
from math import fsum, log

from ai import specs
from ai.players.weights import WEIGHTS
from ai.specs import MAX_WEIGHT, BotSpec
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput, Problem, import_extra
from dragonwood_tui.support.text import quoted
from tournaments.experiments.trials import Result, Trials, result
from tournaments.playing.tally import Tally
from tournaments.scheduling.schedule import MAX_GAMES, Conditions

POPULATION = 24
GENERATIONS = 30
GAMES = 400
_ROUND = POPULATION + 1  # in a generation the best so far plays too, to show the progress
CHECK_SHARE = 10  # the check plays this many times a candidate's games
TUNED = [name for name in WEIGHTS if name not in ("points", "blunder")]  # `points` sets the unit
_MARGIN = 0.08  # fitness for each point of mean lead: a steadier signal than wins alone


def dials(bot: BotSpec, players: int) -> dict[str, float]:
    """What can be tuned, as it stands: the numbers among a user's params, or else its class's defaults."""
    if bot.code:
        given = {name: value for name, value in bot.code.params.items() if type(value) in (int, float)}
        return given or {
            name: value for name, value in bot.code.defaults.items() if name not in bot.code.params
        }
    return {name: bot.weights[players][name] for name in TUNED} if bot.weights else {}


@dataclass(frozen=True)
class TuningOptions:
    bot: BotSpec
    opponents: tuple[BotSpec, ...]  # each fills all the other seats; the bot itself moves with the tuning
    terms: Conditions
    generations: int
    deals: int  # for each candidate against each opponent
    check_deals: int
    step: float

    @classmethod
    def of(
        cls,
        bot: BotSpec,
        opponents: tuple[BotSpec, ...],
        terms: Conditions,
        step: float,
        generations: int,
        games: int,
        budget: int,
    ) -> "TuningOptions":
        """Any of the last three may be 0, for not given. A budget of games covers the check too."""
        deals = -(-(games or GAMES) // terms.players)
        if not budget:
            return cls(bot, opponents, terms, generations or GENERATIONS, deals, CHECK_SHARE * deals, step)
        if generations:
            raise BadInput("--budget and --generations both set the length. Give one.")
        one_deal = len(opponents) * terms.players  # against every opponent
        room = budget // one_deal
        if room < _ROUND + 2:
            raise BadInput(f"One generation and its check need a --budget of {(_ROUND + 2) * one_deal}.")
        most = room // (_ROUND + 2) if games else room // (10 * _ROUND + 2 * CHECK_SHARE)
        deals = max(1, min(deals, most))
        generations = max(1, (room - 2 * CHECK_SHARE * deals) // (_ROUND * deals))
        return cls(
            bot, opponents, terms, generations, deals, (room - generations * _ROUND * deals) // 2, step
        )

    def __post_init__(self) -> None:
        if not dials(self.bot, self.terms.players):
            advice = (
                "Give it params that are numbers."
                if self.bot.code
                else "Try 'tuned', or a bot that extends it."
            )
            raise BadInput(f"{quoted(self.bot.name)} has no weights to tune. {advice}")
        if not self.step > 0:
            raise BadInput(f"--step is {self.step}. Give it a number such as 0.2.")
        if self.total > MAX_GAMES:
            raise BadInput(f"That is {self.total:,} games. Keep to {MAX_GAMES:,}.")

    @property
    def total(self) -> int:
        deals = self.generations * _ROUND * self.deals + 2 * self.check_deals
        return deals * len(self.opponents) * self.terms.players


class Tuner:
    """`best` is the centre of the search, which under noisy results beats the luckiest candidate."""

    def __init__(self, plan: TuningOptions) -> None:
        self.plan = plan
        self.best = plan.bot
        self.generation = 0
        self.start = dials(plan.bot, plan.terms.players)
        chance = random.Random(plan.terms.seed)
        cma, numpy = import_extra("cma", "tune"), import_extra("numpy", "tune")
        options = {
            "popsize": POPULATION,
            "verbose": -9,
            "seed": float("nan"),  # leave numpy's global generator alone
            "randn": lambda *shape: numpy.random.default_rng(chance.getrandbits(63)).standard_normal(shape),
        }
        axes = max(2, len(self.start))  # the library needs two, and a spare one does no harm
        self.search = cma.CMAEvolutionStrategy([0.0] * axes, plan.step, options)

    def _bot_at(self, point: list[float]) -> BotSpec:
        """Each axis is scaled to its weight's starting size, so that one step suits them all."""
        bot, players = self.plan.bot, self.plan.terms.players
        moved = {
            name: _moved(start, float(steps))
            for (name, start), steps in zip(self.start.items(), point, strict=False)
        }
        if bot.code:
            return specs.altered(bot, bot.name, moved)
        return replace(bot, weights={**bot.weights, players: bot.weights[players] | moved})

    def advance(self, trials: Trials) -> list[tuple[str, float]]:
        """Run one generation. Returns how the best so far fares against each opponent, as it was given."""
        plan = self.plan
        points = self.search.ask()
        rivals = [self.best if rival.name == plan.bot.name else rival for rival in plan.opponents]
        pairs = [(bot, rival) for bot in map(self._bot_at, points) for rival in rivals]
        tallies, each = trials.play(pairs, "tune", self.generation, plan.deals), len(rivals)
        if all(tally.entrants[0].forfeits == tally.games for tally in tallies):
            fault = tallies[0].entrants[0].faults[0].fault
            raise Problem(f"{quoted(plan.bot.name)} forfeited every game. First it {fault}")
        self.search.tell(
            points, [-fsum(map(_fitness, tallies[i : i + each])) for i in range(0, len(pairs), each)]
        )
        self.best = self._bot_at(self.search.mean)
        self.generation += 1
        tallies = trials.play(
            [(self.best, rival) for rival in plan.opponents], "tune", "progress", plan.deals
        )
        return [
            (rival.name, result([tally])[0]) for rival, tally in zip(plan.opponents, tallies, strict=True)
        ]

    def check(self, trials: Trials) -> list[tuple[str, Result, Result]]:
        """Each opponent's name, with the results before and after tuning, on deals that tuning never saw."""
        plan = self.plan
        pairs = [(bot, rival) for rival in plan.opponents for bot in (plan.bot, self.best)]
        results = [result([tally]) for tally in trials.play(pairs, "tune", "check", plan.check_deals)]
        return [(rival.name, results[2 * i], results[2 * i + 1]) for i, rival in enumerate(plan.opponents)]


def _moved(start: float, steps: float) -> float:
    """A param that is a whole number stays one."""
    whole = isinstance(start, int)
    limit = max(MAX_WEIGHT, 2 * abs(start)) if whole else MAX_WEIGHT
    value = max(-limit, min(limit, start + steps * ((3 if whole else 0.3) + abs(start))))
    return round(value) if whole else round(value, 4)


def _fitness(tally: Tally) -> float:
    """Log odds, so that 96% to 97% against a weak bot counts like 50% to 57% against an equal."""
    bot, *rivals = tally.entrants
    wins = bot.wins / WIN
    lead = (bot.score - sum(rival.score for rival in rivals) / len(rivals)) / tally.games
    return log((wins + 1) / (tally.games - wins + 1)) + _MARGIN * lead
