"""A bot's win rate against one of its weights or params."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.table import Table as TextTable
from rich.text import Text

from ai import specs
from ai.rules.rule import holds_a_chance
from ai.specs import BotSpec
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, listed, plural, printable
from tournaments.experiments.trials import Trials, WinRate, win_rate

GAMES = 2000  # for each value and rival, unless the user gives another number
_BAR_WIDTH = 41
_SCALE_STEPS = 20  # the plot's scale starts and ends on a multiple of 5%


@dataclass(frozen=True)
class Point:
    """How the bot fared with one value of the weight."""

    value: float
    wins: WinRate
    games: int
    forfeits: int
    fault: str  # the first, if there were forfeits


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


def sweep(bots: dict[float, BotSpec], rivals: Sequence[BotSpec], deals: int, trials: Trials) -> list[Point]:
    """Play each of the `versions` against every rival, on the same deals."""
    results = trials.play(list(bots.values()), rivals, deals, purpose="sweep", stage=0)
    points = []
    for value, tallies in zip(bots, results, strict=True):
        faults = [fault.fault for tally in tallies for entrant in tally.entrants for fault in entrant.faults]
        games, forfeits = sum(tally.games for tally in tallies), sum(tally.forfeited for tally in tallies)
        points.append(Point(value, win_rate(tallies), games, forfeits, faults[0] if faults else ""))
    return points


def plot(bot: str, weight: str, rivals: Sequence[str], players: int, points: list[Point]) -> RenderableType:
    """Draw a sweep for the terminal, with a row for each value, and say which value did best."""
    best = max(points, key=lambda point: point.wins.rate)
    close = [f"{point.value:g}" for point in points if point is not best and point.wins.high >= best.wins.low]
    doubt = f", though its interval overlaps that of {listed(close)}" if close else ""
    games = plural(points[0].games, "game")
    title = f"{bot} against {listed(rivals)}: {players} seats, {games} for each value"
    parts: list[RenderableType] = [
        Text(printable(title), "bold"),
        "",
        _table(weight, points),
        Text("█ is the win rate, and ░ its 95% interval. Every value plays the same deals.", "dim"),
        Text(printable(f"Best here: {weight} = {best.value:g}{doubt}.")),
    ]
    if faulty := [point for point in points if point.forfeits]:
        spoilt, first = plural(sum(point.forfeits for point in faulty), "game"), faulty[0]
        parts.append(Text(f"Forfeits spoilt {spoilt}. First, at {first.value:g}, a bot {first.fault}", "red"))
    return Group(*parts)


def _table(weight: str, points: list[Point]) -> TextTable:
    """The rows of the plot, with every interval drawn on one scale."""
    start = math.floor(_SCALE_STEPS * min(point.wins.low for point in points)) / _SCALE_STEPS
    end = math.ceil(_SCALE_STEPS * max(point.wins.high for point in points)) / _SCALE_STEPS
    table = TextTable(box=None, pad_edge=False, padding=(0, 0, 0, 2), header_style="underline")
    for heading in (Text(printable(weight)), "Wins", "95%"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(f"{start:<{_BAR_WIDTH - 4}.0%}{end:>4.0%}", no_wrap=True)
    for point in points:
        rate, low, high = point.wins
        first, middle, last = (
            round((share - start) / (end - start) * (_BAR_WIDTH - 1)) for share in (low, rate, high)
        )
        bar = "░" * (middle - first) + "█" + "░" * (last - middle)
        line = Text.assemble(("·" * first, "dim"), (bar, "green"), ("·" * (_BAR_WIDTH - 1 - last), "dim"))
        table.add_row(f"{point.value:g}", f"{rate:.1%}", f"{100 * low:.1f}-{100 * high:.1f}", line)
    return table
