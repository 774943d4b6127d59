"""`tournament tune`: fits a bot's weights and params with CMA-ES, and searches for better rules."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import exp, fsum, log
from typing import NamedTuple

from ai import specs
from ai.players.weights import WEIGHTS
from ai.rules import editing
from ai.rules.conditions import MAX_NUMBER
from ai.rules.rule import holds_a_chance, params_in_use
from ai.specs import MAX_WEIGHT, BotSpec
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput, Problem, import_extra
from dragonwood_tui.support.files.schema import Toml, pick
from dragonwood_tui.support.text import quoted
from tournaments.experiments.common import Contest, in_points, win_rate
from tournaments.playing.runner import Runner
from tournaments.playing.tally import Tally
from tournaments.reports.building import REDEFINED, is_redefined
from tournaments.results.statistics import Measured
from tournaments.scheduling.schedule import check_game_count

POPULATION = 24
GENERATIONS = 30
GENERATIONS_FOR_RULES = 20
GAMES = 400
CHECK_SHARE = 10  # the check plays this many times a candidate's games
TUNED = [name for name in WEIGHTS if name not in ("points", "blunder")]  # `points` sets the unit
_BOTS_PER_GENERATION = POPULATION + 1  # the best so far plays too, to show the progress
_BOTS_IN_CHECK = 2  # before and after
_LEAST_GENERATIONS = 10  # that a budget should allow, unless the user sets a candidate's games
_FITNESS_PER_POINT = 0.04  # of mean lead, which is a steadier signal than wins alone

# A generation of the search for rules is two races between changes, and then a short fit of the numbers.
_RACES = 2
_HEATS = ((32, 1), (8, 3), (2, CHECK_SHARE))  # how many changes run, and for how many times the usual games
_FITS = 5  # generations of CMA-ES
_BOTS_PER_RACE = sum(changes * times for changes, times in _HEATS) + CHECK_SHARE  # the best runs in the final
_BOTS_PER_RULES_GENERATION = _RACES * _BOTS_PER_RACE + _FITS * POPULATION + 2 * CHECK_SHARE + 1
_FITNESS_PER_WORD = 0.004  # so a word of a rule must earn about a tenth of a point of win rate
_FITNESS_OF_ROUND_NUMBERS = 0.02


def tunable_values(bot: BotSpec, players: int, only: Sequence[str] = ()) -> dict[str, float]:
    """The values that tuning may change, as they are now, or of those just the ones that `only` names.

    They are a bot's weights, and the numbers among the params that its rules use. For a user's bot they are
    the numbers among its params, or if it was given none, its class's defaults.
    """
    if bot.code:
        given = _numbers(bot.code.params)
        defaults = {name: value for name, value in bot.code.defaults.items() if name not in bot.code.params}
        usual, possible = given or defaults, defaults | given
    elif not bot.yardstick:
        params = _numbers(params_in_use(bot.rules, bot.params))
        params |= {name: float(params[name]) for name in _chances(bot, params)}
        own = bot.weights.get(players, {})
        weights = {name: own[name] for name in own if name not in bot.params}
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


def _chances(bot: BotSpec, names: Iterable[str]) -> list[str]:
    """Pick out the names of params that hold a chance."""
    return [name for name in names if name in bot.params and holds_a_chance(name, bot.rules, bot.params)]


def _bots_played(rules: int) -> tuple[int, int]:
    """Return how many bots play a candidate's deals in a generation, and how many play the check's.

    At the end of a search for rules, each is tried dropped and rounded, and then its worth is measured.
    """
    if not rules:
        return _BOTS_PER_GENERATION, _BOTS_IN_CHECK
    return _BOTS_PER_RULES_GENERATION, _BOTS_IN_CHECK + 1 + 3 * rules


@dataclass(frozen=True)
class TuningOptions(Contest):
    """Which bot to tune, against whom, and for how long."""

    step: float  # how far the search first looks, as a share of each value
    only: tuple[str, ...] = ()  # the weights and params to fit; all of them if empty
    rules: int = 0  # the most that a search over the rules may leave; 0 leaves them as they are
    # `lasting` sets these.
    generations: int = 0
    deals: int = 0  # for each candidate against each opponent
    check_deals: int = 0

    def lasting(
        self, generations: int | None = None, games: int | None = None, budget: int | None = None
    ) -> "TuningOptions":
        """Work out the length of a tuning from whichever of `generations`, `games` and `budget` is given.

        `games` is for each candidate against each opponent. `budget` is the games in all, with the check.
        """
        deals = self.conditions.deals_for(games or GAMES)
        if not budget:
            generations = generations or (GENERATIONS_FOR_RULES if self.rules else GENERATIONS)
            return replace(self, generations=generations, deals=deals, check_deals=CHECK_SHARE * deals)
        if generations:
            raise BadInput("--budget and --generations both set the length. Give one.")
        affordable = budget // self.games_in(1)
        per_generation, in_check = _bots_played(self.rules)
        shortest = per_generation + in_check  # with one deal for each
        if affordable < shortest:
            raise BadInput(f"One generation and its check need a --budget of {self.games_in(shortest)}.")
        full_check = in_check * CHECK_SHARE
        wanted = shortest if games else _LEAST_GENERATIONS * per_generation + full_check
        deals = max(1, min(deals, affordable // wanted))
        generations = max(1, (affordable - full_check * deals) // (per_generation * deals))
        check_deals = (affordable - generations * per_generation * deals) // in_check
        return replace(self, generations=generations, deals=deals, check_deals=check_deals)

    def __post_init__(self) -> None:
        bot, name = self.bot, quoted(self.bot.name)
        if self.rules and not bot.takes_rules:
            raise BadInput(f"{name} cannot use rules. Try 'blank' or 'tuned', or a bot that extends one.")
        if self.rules and self.only:
            raise BadInput("--only keeps the rest of a bot as it is, and --rules changes it. Give one.")
        if not (tunable_values(bot, self.conditions.players, self.only) or self.rules):
            advice = (
                "Give it params that are numbers." if bot.code else "Try 'tuned', or a bot that extends it."
            )
            advice = "Add --rules 12 to search for better rules." if bot.blank else advice
            raise BadInput(f"{name} has no weights to tune. {advice}")
        if not self.step > 0:
            raise BadInput(f"--step is {self.step}. Give it a number such as 0.2.")
        check_game_count(self.total)

    @property
    def total(self) -> int:
        """The most games that all generations and the check may take."""
        per_generation, in_check = _bots_played(self.rules)
        return self.games_in(self.generations * per_generation * self.deals + in_check * self.check_deals)


class Checked(NamedTuple):
    """What fresh games showed about the result of a search."""

    gain: Measured  # in win rate, over the bot as it was given
    worths: list[Measured]  # after a search for rules, what the win rate loses without each

    def verdict(self, name: str, original: str) -> str:
        """Say whether the result is better than the original, by more than luck."""
        gain = self.gain
        how = "better than" if gain.low > 0 else "worse than" if gain.high < 0 else "no better than"
        beyond = ", beyond luck" if gain.low <= 0 < gain.value else ""
        return f"{name} is {how} {original}{beyond}: {in_points(gain)} of win rate."


class Search:
    """A search for a better version of a bot, which runs one generation at a time."""

    def __init__(self, options: TuningOptions) -> None:
        self.options = options
        self.best = options.bot
        self.generation = 0

    def named(self, name: str) -> BotSpec:
        """Return the best so far as a new bot."""
        return replace(self.best, name=name, about="")

    def improve(self, runner: Runner) -> None:
        """Play one generation, and update `best`."""
        raise NotImplementedError

    def tidy(self, runner: Runner) -> None:
        """Make any last changes to `best`, before it is checked."""

    def run(self, runner: Runner, note: Callable[[str], None]) -> Checked:
        """Run every generation and then the check, and tell `note` how each went."""
        options = self.options
        with runner.counting("Games", options.total):
            while self.generation < options.generations:
                self.improve(runner)
                self.generation += 1
                (results,) = options.play(runner, [self.best], options.deals, "tune", "progress")
                against = ", ".join(
                    f"{win_rate([tally]).value:.1%} v {rival.name}"
                    for rival, tally in zip(options.rivals, results.tallies, strict=True)
                )
                note(f"Generation {self.generation} of {options.generations}: the best so far wins {against}")
            self.tidy(runner)
            return self._check(runner, note)

    def _check(self, runner: Runner, note: Callable[[str], None]) -> Checked:
        """Play the bot as it was given, and the best so far, on deals that the search never saw."""
        options, best, config = self.options, self.best, self.options.conditions.config
        rules = best.rules if options.rules else ()
        without_each = [replace(best, rules=editing.without(rules, n)) for n in range(len(rules))]
        versions = [best, options.bot, *without_each]
        after, before, *lacking = options.play(runner, versions, options.check_deals, "tune", "check")
        games = after.tallies[0].games
        note(f"Checked on {games:,} fresh games against each{f', with {config}' if config else ''}:")
        for rival, old, new in zip(options.rivals, before.tallies, after.tallies, strict=True):
            note(f"  v {rival.name}: before {_in_words(old)}, after {_in_words(new)}")
        for name in {bot.name: bot for bot in (options.bot, *options.rivals) if is_redefined(bot)}:
            note(f"{name} {REDEFINED}")
        return Checked(after.gain_over(before), [after.gain_over(each) for each in lacking])

    def fitnesses(self, runner: Runner, bots: Sequence[BotSpec], deals: int, stage: object) -> list[float]:
        """Play some candidates on the same deals, and score each. Higher is better.

        If the bot is among its opponents, that one improves too, unless the search is for rules.
        """
        options = self.options
        itself = None if options.rules else options.bot.name
        rivals = [self.best if rival.name == itself else rival for rival in options.rivals]
        results = Contest(options.bot, rivals, options.conditions).play(runner, bots, deals, "tune", stage)
        played = [tally for each in results for tally in each.tallies]
        if all(tally.entrants[0].forfeits == tally.games for tally in played):
            fault = played[0].entrants[0].faults[0].fault
            raise Problem(f"{quoted(options.bot.name)} forfeited every game. First it {fault}")
        return [fsum(map(_fitness, each.tallies)) / len(rivals) for each in results]


class Tuner(Search):
    """Fits a bot's numbers: its weights and params, and in a search for rules those written in them.

    `best` is the centre of the search. Since results are noisy, that is stronger than the luckiest candidate.
    """

    def __init__(self, options: TuningOptions, generation: int = 0) -> None:
        super().__init__(options)
        self.generation = generation
        self.start = tunable_values(options.bot, options.conditions.players, options.only)
        written = sum(len(editing.numbers_in(rule)) for rule in options.bot.rules) if options.rules else 0
        chance = random.Random(options.conditions.seed + generation)
        cma, numpy = import_extra("cma", "tune"), import_extra("numpy", "tune")
        cma_options = {
            "popsize": POPULATION,
            "verbose": -9,
            "seed": float("nan"),  # leave numpy's global generator alone
            "randn": lambda *shape: numpy.random.default_rng(chance.getrandbits(63)).standard_normal(shape),
        }
        axes = max(2, len(self.start) + written)  # the library needs two, and a spare one does no harm
        self.strategy = cma.CMAEvolutionStrategy([0.0] * axes, options.step, cma_options)

    def _bot_at(self, point: list[float]) -> BotSpec:
        """Make the bot that a point of the search stands for. The origin is the bot as it was given."""
        bot, players = self.options.bot, self.options.conditions.players
        moved = {
            name: _moved(start, float(steps))
            for (name, start), steps in zip(self.start.items(), point, strict=False)
        }
        if bot.code:
            return specs.altered(bot, bot.name, moved)
        moved |= {name: max(0.0, min(1.0, moved[name])) for name in _chances(bot, moved)}
        params = {
            name: max(-MAX_NUMBER, min(MAX_NUMBER, moved.pop(name))) for name in bot.params if name in moved
        }
        weights = {seats: own | moved if seats == players else own for seats, own in bot.weights.items()}
        rules, rest = bot.rules, iter(point[len(self.start) :])
        if self.options.rules:
            rules = tuple(
                editing.with_numbers(rule, lambda x: x * exp(next(rest)), bot.params) for rule in rules
            )
        return replace(bot, weights=weights, params=bot.params | params, rules=rules)

    def improve(self, runner: Runner) -> None:
        """Try a population of candidates, and move the centre towards the better ones."""
        points = self.strategy.ask()
        candidates = [self._bot_at(point) for point in points]
        fitnesses = self.fitnesses(runner, candidates, self.options.deals, self.generation)
        self.strategy.tell(points, [-fitness for fitness in fitnesses])  # it minimises
        self.best = self._bot_at(self.strategy.mean)


class RuleSearch(Search):
    """Adds, drops, moves and rewrites a bot's rules, and fits their numbers. Shorter rules win a near tie."""

    def __init__(self, options: TuningOptions) -> None:
        super().__init__(options)
        self.chance = random.Random(options.conditions.seed)
        if options.bot.blank and not options.bot.rules:
            self.best = replace(options.bot, rules=(editing.FIRST_RULE,))

    def improve(self, runner: Runner) -> None:
        """Race some changes to the rules, and then fit the numbers. What is no better is not kept."""
        options = self.options
        for race in range(_RACES):
            if len(self.best.rules) > options.rules:
                self._drop_the_weakest(runner)
            else:
                self._race(runner, f"race {self.generation}.{race}")
        tuner = Tuner(replace(options, bot=self.best), self.generation * _FITS)
        for _ in range(_FITS):
            tuner.improve(runner)
            tuner.generation += 1
        fitted = [self.best, self._rounded(tuner.best)]
        self.best = self._ranked(runner, fitted, CHECK_SHARE, f"fit {self.generation}")[0]

    def tidy(self, runner: Runner) -> None:
        """Drop the rules and the digits that add nothing."""
        deals = self.options.check_deals
        (to_beat,) = self._merits(runner, [self.best], deals, "tidy")
        for index in reversed(range(len(self.best.rules))):
            rules, params = self.best.rules, self.best.params
            rounder = (*rules[:index], editing.rounded(rules[index], 1, params), *rules[index + 1 :])
            tidier = [self._with(editing.without(rules, index)), self._with(rounder)]
            shorter, rounded = self._merits(runner, tidier, deals, "tidy")
            if shorter >= max(to_beat, rounded):
                self.best, to_beat = tidier[0], shorter
            elif rounded + _FITNESS_OF_ROUND_NUMBERS >= to_beat:
                self.best, to_beat = tidier[1], rounded

    def _race(self, runner: Runner, stage: str) -> None:
        """Try many changes on a few deals, and the best of them on more and more."""
        best = self.best
        changes = editing.variations(best.rules, best.params, self.options.rules, _HEATS[0][0], self.chance)
        runners = [self._rounded(self._with(rules)) for rules in changes]
        for heat, (places, times) in enumerate(_HEATS, 1):
            runners = [best, *runners[:places]] if heat == len(_HEATS) else runners[:places]
            runners = self._ranked(runner, runners, times, f"{stage}.{heat}")
        self.best = runners[0]

    def _drop_the_weakest(self, runner: Runner) -> None:
        """Keep only as many rules as are allowed: those that would be missed most."""
        rules = self.best.rules
        lacking = [self._with(editing.without(rules, index)) for index in range(len(rules))]
        merits = self.fitnesses(runner, lacking, self.options.deals, "too many")
        kept = sorted(range(len(rules)), key=merits.__getitem__)[: self.options.rules]
        self.best = self._with(tuple(rules[index] for index in sorted(kept)))

    def _ranked(self, runner: Runner, bots: Sequence[BotSpec], times: int, stage: str) -> list[BotSpec]:
        merits = self._merits(runner, bots, times * self.options.deals, stage)
        return [bots[index] for index in sorted(range(len(bots)), key=lambda index: -merits[index])]

    def _merits(self, runner: Runner, bots: Sequence[BotSpec], deals: int, stage: str) -> list[float]:
        """Return each bot's fitness, less a little for the length of its rules."""
        fitnesses = zip(bots, self.fitnesses(runner, bots, deals, stage), strict=True)
        return [fitness - _FITNESS_PER_WORD * editing.length(bot.rules) for bot, fitness in fitnesses]

    def _with(self, rules: editing.Rules) -> BotSpec:
        return replace(self.best, rules=rules, params=params_in_use(rules, self.best.params))

    def _rounded(self, bot: BotSpec) -> BotSpec:
        return replace(bot, rules=tuple(editing.rounded(rule, 2, bot.params) for rule in bot.rules))


def _in_words(tally: Tally) -> str:
    wins = win_rate([tally])
    return f"{wins.value:.1%} ({wins.low:.1%} to {wins.high:.1%})"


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
