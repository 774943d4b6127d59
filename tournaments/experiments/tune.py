"""`tournament tune`: fits a bot's weights and params with CMA-ES."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum, log
from typing import NamedTuple

from ai import specs
from ai.players.weights import WEIGHTS
from ai.rules.conditions import MAX_NUMBER
from ai.rules.rule import holds_a_chance, params_in_use
from ai.specs import MAX_WEIGHT, BotSpec
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput, Problem, import_extra
from dragonwood_tui.support.files.schema import Toml, pick
from dragonwood_tui.support.text import quoted
from tournaments.experiments.common import play_versions, win_rate
from tournaments.playing.runner import Runner
from tournaments.playing.tally import Tally
from tournaments.results.statistics import Measured
from tournaments.scheduling.schedule import Conditions, check_game_count

POPULATION = 24
GENERATIONS = 30
GAMES = 400
CHECK_SHARE = 10  # the check plays this many times a candidate's games
TUNED = [name for name in WEIGHTS if name not in ("points", "blunder")]  # `points` sets the unit
_BOTS_PER_GENERATION = POPULATION + 1  # the best so far plays too, to show the progress
_BOTS_IN_CHECK = 2  # before and after
_LEAST_GENERATIONS = 10  # that a budget should allow, unless the user sets a candidate's games
_FITNESS_PER_POINT = 0.08  # of mean lead, which is a steadier signal than wins alone


def tunable_values(bot: BotSpec, players: int, only: Sequence[str] = ()) -> dict[str, float]:
    """The values that tuning may change, as they are now, or of those just the ones that `only` names.

    They are a bot's weights, and the numbers among the params that its rules use. For a user's bot they are
    the numbers among its params, or if it was given none, its class's defaults.
    """
    if bot.code:
        given = _numbers(bot.code.params)
        defaults = {name: value for name, value in bot.code.defaults.items() if name not in bot.code.params}
        usual, possible = given or defaults, defaults | given
    elif bot.weights:
        params = _numbers(params_in_use(bot.rules, bot.params))
        params |= {
            name: float(params[name]) for name in params if holds_a_chance(name, bot.rules, bot.params)
        }
        weights = {name: value for name, value in bot.weights[players].items() if name not in bot.params}
        usual = {name: weights[name] for name in TUNED if name in weights} | params
        possible = usual | {name: weights[name] for name in weights if name != "blunder"}
    else:
        return {}
    if not (only and possible):
        return usual
    names = [
        name if name in possible else pick(name, possible, "weight or param to tune called") for name in only
    ]
    return {name: possible[name] for name in names}


def _numbers(params: Toml) -> dict[str, float]:
    return {name: value for name, value in params.items() if type(value) in (int, float)}


@dataclass(frozen=True)
class TuningOptions:
    """Which bot to tune, against whom, and for how long."""

    bot: BotSpec
    opponents: tuple[BotSpec, ...]  # each fills all the other seats; the bot itself improves as it is tuned
    conditions: Conditions
    generations: int
    deals: int  # for each candidate against each opponent
    check_deals: int
    step: float  # how far the search first looks, as a share of each value
    only: tuple[str, ...] = ()  # the weights and params to fit; all of them if empty

    @classmethod
    def of(
        cls,
        bot: BotSpec,
        opponents: tuple[BotSpec, ...],
        conditions: Conditions,
        *,
        step: float,
        generations: int | None = None,
        games: int | None = None,
        budget: int | None = None,
        only: tuple[str, ...] = (),
    ) -> "TuningOptions":
        """Work out the length of a tuning from whichever of `generations`, `games` and `budget` is given.

        `games` is for each candidate against each opponent. `budget` is the games in all, with the check.
        """
        deals = conditions.deals_for(games or GAMES)
        if not budget:
            generations = generations or GENERATIONS
            return cls(bot, opponents, conditions, generations, deals, CHECK_SHARE * deals, step, only)
        if generations:
            raise BadInput("--budget and --generations both set the length. Give one.")
        games_per_deal = len(opponents) * conditions.players  # when one bot plays it against every opponent
        affordable = budget // games_per_deal
        shortest = _BOTS_PER_GENERATION + _BOTS_IN_CHECK  # with one deal for each
        if affordable < shortest:
            raise BadInput(f"One generation and its check need a --budget of {shortest * games_per_deal}.")
        full_check = _BOTS_IN_CHECK * CHECK_SHARE
        wanted = shortest if games else _LEAST_GENERATIONS * _BOTS_PER_GENERATION + full_check
        deals = max(1, min(deals, affordable // wanted))
        generations = max(1, (affordable - full_check * deals) // (_BOTS_PER_GENERATION * deals))
        check_deals = (affordable - generations * _BOTS_PER_GENERATION * deals) // _BOTS_IN_CHECK
        return cls(bot, opponents, conditions, generations, deals, check_deals, step, only)

    def __post_init__(self) -> None:
        if not tunable_values(self.bot, self.conditions.players, self.only):
            advice = (
                "Give it params that are numbers."
                if self.bot.code
                else "Try 'tuned', or a bot that extends it."
            )
            raise BadInput(f"{quoted(self.bot.name)} has no weights to tune. {advice}")
        if not self.step > 0:
            raise BadInput(f"--step is {self.step}. Give it a number such as 0.2.")
        check_game_count(self.total)

    @property
    def total(self) -> int:
        """The games in all generations and the check."""
        deals = self.generations * _BOTS_PER_GENERATION * self.deals + _BOTS_IN_CHECK * self.check_deals
        return deals * len(self.opponents) * self.conditions.players


class Improvement(NamedTuple):
    """How the bot fared against one opponent, before tuning and after."""

    opponent: str
    before: Measured
    after: Measured


class Tuner:
    """Runs the search, one generation at a time.

    `best` is the centre of the search. Since results are noisy, that is stronger than the luckiest candidate.
    """

    def __init__(self, options: TuningOptions) -> None:
        self.options = options
        self.best = options.bot
        self.generation = 0
        self.start = tunable_values(options.bot, options.conditions.players, options.only)
        rules, params = options.bot.rules, options.bot.params
        self.chances = [name for name in self.start if name in params and holds_a_chance(name, rules, params)]
        chance = random.Random(options.conditions.seed)
        cma, numpy = import_extra("cma", "tune"), import_extra("numpy", "tune")
        cma_options = {
            "popsize": POPULATION,
            "verbose": -9,
            "seed": float("nan"),  # leave numpy's global generator alone
            "randn": lambda *shape: numpy.random.default_rng(chance.getrandbits(63)).standard_normal(shape),
        }
        axes = max(2, len(self.start))  # the library needs two, and a spare one does no harm
        self.search = cma.CMAEvolutionStrategy([0.0] * axes, options.step, cma_options)

    def _bot_at(self, point: list[float]) -> BotSpec:
        """Make the bot that a point of the search stands for. The origin is the bot as it was given."""
        bot, players = self.options.bot, self.options.conditions.players
        moved = {
            name: _moved(start, float(steps))
            for (name, start), steps in zip(self.start.items(), point, strict=False)
        }
        if bot.code:
            return specs.altered(bot, bot.name, moved)
        moved |= {name: max(0.0, min(1.0, moved[name])) for name in self.chances}
        params = {
            name: max(-MAX_NUMBER, min(MAX_NUMBER, moved.pop(name))) for name in bot.params if name in moved
        }
        weights = {**bot.weights, players: bot.weights[players] | moved}
        return replace(bot, weights=weights, params=bot.params | params)

    def _play(
        self, runner: Runner, bots: Sequence[BotSpec], rivals: Sequence[BotSpec], deals: int, stage: object
    ) -> list[list[Tally]]:
        return play_versions(
            runner, self.options.conditions, bots, rivals, deals, purpose="tune", stage=stage
        )

    def advance(self, runner: Runner) -> list[tuple[str, float]]:
        """Run one generation, and return the best bot's win rate against each opponent, as it was given."""
        options = self.options
        points = self.search.ask()
        candidates = [self._bot_at(point) for point in points]
        rivals = [self.best if rival.name == options.bot.name else rival for rival in options.opponents]
        results = self._play(runner, candidates, rivals, options.deals, self.generation)
        played = [tally for tallies in results for tally in tallies]
        if all(tally.entrants[0].forfeits == tally.games for tally in played):
            fault = played[0].entrants[0].faults[0].fault
            raise Problem(f"{quoted(options.bot.name)} forfeited every game. First it {fault}")
        self.search.tell(points, [-fsum(map(_fitness, tallies)) for tallies in results])  # it minimises
        self.best = self._bot_at(self.search.mean)
        self.generation += 1
        (tallies,) = self._play(runner, [self.best], options.opponents, options.deals, "progress")
        return [
            (rival.name, win_rate([tally]).value)
            for rival, tally in zip(options.opponents, tallies, strict=True)
        ]

    def check(self, runner: Runner) -> list[Improvement]:
        """Play the bot as it was given, and the best so far, on deals that the search never saw."""
        options = self.options
        before, after = self._play(
            runner, [options.bot, self.best], options.opponents, options.check_deals, "check"
        )
        return [
            Improvement(rival.name, win_rate([old]), win_rate([new]))
            for rival, old, new in zip(options.opponents, before, after, strict=True)
        ]


def _moved(start: float, steps: float) -> float:
    """Move a value by some steps, which grow with its size so that one scale suits every value.

    A param that is a whole number stays one.
    """
    whole = isinstance(start, int)
    limit = max(MAX_WEIGHT, 2 * abs(start)) if whole else MAX_WEIGHT
    value = max(-limit, min(limit, start + steps * ((3 if whole else 0.3) + abs(start))))
    return round(value) if whole else round(value, 4)


def _fitness(tally: Tally) -> float:
    """Score a candidate by the log odds of its win rate, plus a little for its mean lead.

    In log odds, going from 96% to 97% against a weak bot counts like 50% to 57% against an equal.
    """
    bot, *rivals = tally.entrants
    wins = bot.wins / WIN
    lead = (bot.score - sum(rival.score for rival in rivals) / len(rivals)) / tally.games
    return log((wins + 1) / (tally.games - wins + 1)) + _FITNESS_PER_POINT * lead
