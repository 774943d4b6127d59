"""`tournament sweep`: a bot's win rate against one of its weights or params."""

import math
from dataclasses import dataclass

from ai import specs
from ai.rules.rule import holds_a_chance
from ai.specs import BotSpec
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.toml_layout import Section as FileSection
from dragonwood_tui.support.text import fold, listed, plural
from tournaments.experiments.common import Contest, ResultFile, Results, figure_keys
from tournaments.playing.runner import Runner
from tournaments.reports.building import INTERVAL, WIN_RATE
from tournaments.reports.model import Fault, Report, Row, Section, Table
from tournaments.scheduling.schedule import check_game_count

GAMES = 2000  # for each value and rival, unless the user gives another number


@dataclass(frozen=True)
class Sweep:
    """How a bot fared with each value of one weight."""

    contest: Contest
    weight: str
    results: dict[float, Results]

    @property
    def best(self) -> float:
        """The value that won most."""
        return max(self.results, key=lambda value: self.results[value].win_rate.value)


def versions(bot: BotSpec, weight: str, low: float, high: float, steps: int) -> dict[float, BotSpec]:
    """Make the bot at evenly spaced values. A whole-number setting stays whole, if both ends are."""
    if not (math.isfinite(low) and math.isfinite(high)) or low == high:
        raise BadInput(f"FROM and TO must be two different numbers, not {low:g} and {high:g}.")
    # Round off floating-point error, which would give values such as 0.30000000000000004 and 1e-17.
    values = [float(f"{low + (high - low) * step / (steps - 1):.10g}") for step in range(steps)]
    values = [0.0 if abs(value) < 1e-9 * abs(high - low) else value for value in values]
    if _is_whole_number(bot, weight) and low.is_integer() and high.is_integer():
        values = [round(value) for value in values]
    return {value: specs.altered(bot, bot.name, {weight: value}) for value in values}


def _is_whole_number(bot: BotSpec, weight: str) -> bool:
    if bot.code:
        return type((bot.code.defaults | bot.code.params).get(weight)) is int
    if (name := fold(weight)) in bot.params:
        return type(bot.params[name]) is int and not holds_a_chance(name, bot.rules, bot.params)
    return weight.lower() == "playouts"


def play(contest: Contest, weight: str, versions: dict[float, BotSpec], games: int, runner: Runner) -> Sweep:
    """Play each version this many games against every rival, on the same deals."""
    deals = contest.conditions.deals_for(games)
    check_game_count(total := len(versions) * contest.games_in(deals))
    with runner.counting("Games", total):
        results = contest.play(runner, list(versions.values()), deals, "sweep", stage=0)
    return Sweep(contest, weight, dict(zip(versions, results, strict=True)))


def report_of(sweep: Sweep) -> Report:
    """Report a sweep with a row for each value, all drawn on one scale, and say which value did best."""
    conditions, best = sweep.contest.conditions, sweep.best
    rates = {value: results.win_rate for value, results in sweep.results.items()}
    close = [f"{value:g}" for value, rate in rates.items() if value != best and rate.high >= rates[best].low]
    doubt = f", though its interval overlaps that of {listed(close)}" if close else ""
    rows = [Row(f"{value:g}", [rate.value, rate.interval], bar=rate) for value, rate in rates.items()]
    table = Table(sweep.weight, [WIN_RATE, INTERVAL], rows, "win rate", 1 / conditions.players)
    faults = []
    if spoilt := sum(map(_forfeits, sweep.results.values())):
        value, first = next(item for item in sweep.results.items() if _forfeits(item[1]))
        fault = next(each.fault for tally in first.tallies for bot in tally.entrants for each in bot.faults)
        faults.append(
            Fault("Forfeits", f"spoilt {plural(spoilt, 'game')}. First, at {value:g}, a bot {fault}")
        )
    headline = f"Best here: {sweep.weight} = {best:g}"
    return Report(
        kind="sweep",
        headline=headline,
        verdict=f"{headline}{doubt}.",
        main=Section("Win rates", "Every value plays the same deals.", table),
        size=[str(sweep.contest), f"{plural(sweep.results[best].games, 'game')} for each value"],
        conditions=conditions.in_words(),
        faults=faults,
    )


def _forfeits(results: Results) -> int:
    return sum(tally.forfeited for tally in results.tallies)


def file_of(sweep: Sweep) -> ResultFile:
    """Return a sweep as `--out` writes it."""
    values = [
        {
            "value": value,
            **figure_keys("win_rate", own.win_rate),
            "games": own.games,
            "forfeits": _forfeits(own),
        }
        for value, own in sweep.results.items()
    ]
    section = FileSection("values", "How each value fared. Rates are from 0 to 1, and intervals are at 95%.")
    about = {"weight": sweep.weight, "best": sweep.best}
    return ResultFile("sweep", sweep.contest, about, {"values": values}, [section])
