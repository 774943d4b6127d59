"""`tournament sweep`: a bot's win rate against one of its weights or params."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ai import specs
from ai.rules.rule import holds_a_chance
from ai.specs import BotSpec
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.toml_layout import Section as FileSection
from dragonwood_tui.support.text import fold, listed, plural
from tournaments.experiments.common import ResultFile, figure_keys, play_versions, win_rate
from tournaments.playing.runner import Runner
from tournaments.reports.building import INTERVAL, WIN_RATE
from tournaments.reports.model import Fault, Report, Row, Section, Table
from tournaments.results.statistics import Measured
from tournaments.scheduling.schedule import Conditions, check_game_count

GAMES = 2000  # for each value and rival, unless the user gives another number


@dataclass(frozen=True)
class Point:
    """How the bot fared with one value of the weight."""

    value: float
    wins: Measured
    games: int
    forfeits: int
    fault: str  # the first, if there were forfeits


@dataclass(frozen=True)
class Sweep:
    """A whole sweep: what was played, and how each value fared."""

    bot: BotSpec
    weight: str
    rivals: Sequence[BotSpec]
    conditions: Conditions
    points: Sequence[Point]

    @property
    def best(self) -> Point:
        """The value that won most."""
        return max(self.points, key=lambda point: point.wins.value)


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


def play(
    versions: dict[float, BotSpec],
    rivals: Sequence[BotSpec],
    conditions: Conditions,
    games: int,
    runner: Runner,
) -> list[Point]:
    """Play each version this many games against every rival, on the same deals."""
    deals, bots = conditions.deals_for(games), list(versions.values())
    check_game_count(total := deals * conditions.players * len(bots) * len(rivals))
    with runner.counting("Games", total):
        played = play_versions(runner, conditions, bots, rivals, deals, purpose="sweep", stage=0)
    points = []
    for value, results in zip(versions, played, strict=True):
        tallies = results.tallies
        faults = [fault.fault for tally in tallies for entrant in tally.entrants for fault in entrant.faults]
        forfeits = sum(tally.forfeited for tally in tallies)
        points.append(Point(value, win_rate(tallies), results.games, forfeits, faults[0] if faults else ""))
    return points


def report_of(sweep: Sweep) -> Report:
    """Report a sweep with a row for each value, all drawn on one scale, and say which value did best."""
    points, best = sweep.points, sweep.best
    close = [f"{point.value:g}" for point in points if point is not best and point.wins.high >= best.wins.low]
    doubt = f", though its interval overlaps that of {listed(close)}" if close else ""
    rows = [Row(f"{each.value:g}", [each.wins.value, each.wins.interval], bar=each.wins) for each in points]
    table = Table(sweep.weight, [WIN_RATE, INTERVAL], rows, "win rate", 1 / sweep.conditions.players)
    faults = []
    if faulty := [point for point in points if point.forfeits]:
        spoilt, first = plural(sum(point.forfeits for point in faulty), "game"), faulty[0]
        faults.append(Fault("Forfeits", f"spoilt {spoilt}. First, at {first.value:g}, a bot {first.fault}"))
    headline = f"Best here: {sweep.weight} = {best.value:g}"
    return Report(
        kind="sweep",
        headline=headline,
        verdict=f"{headline}{doubt}.",
        main=Section("Win rates", "Every value plays the same deals.", table),
        size=[
            f"{sweep.bot.name} against {listed(rival.name for rival in sweep.rivals)}",
            f"{plural(best.games, 'game')} for each value",
        ],
        conditions=sweep.conditions.in_words(),
        faults=faults,
    )


def file_of(sweep: Sweep) -> ResultFile:
    """Return a sweep as `--out` writes it."""
    values = [
        {
            "value": point.value,
            **figure_keys("win_rate", point.wins),
            "games": point.games,
            "forfeits": point.forfeits,
        }
        for point in sweep.points
    ]
    about = {
        "bot": sweep.bot.name,
        "against": [rival.name for rival in sweep.rivals],
        "weight": sweep.weight,
        "best": sweep.best.value,
    }
    section = FileSection("values", "How each value fared. Rates are from 0 to 1, and intervals are at 95%.")
    bots = [sweep.bot, *sweep.rivals]
    return ResultFile("sweep", sweep.conditions, bots, about, {"values": values}, [section])
