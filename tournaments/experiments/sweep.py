"""A bot's win rate against one of its weights or params."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.table import Table as TextTable
from rich.text import Text

from ai import specs
from ai.specs import BotSpec
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import listed, plural, printable
from tournaments.experiments.trials import Result, Trials, result

_WIDTH = 41


@dataclass(frozen=True)
class Point:
    value: float
    result: Result
    games: int
    forfeits: int
    fault: str


def versions(bot: BotSpec, weight: str, low: float, high: float, steps: int) -> dict[float, BotSpec]:
    """The bot at evenly spaced values. A setting that is a whole number stays one, if the ends are whole."""
    if not (math.isfinite(low) and math.isfinite(high)) or low == high:
        raise BadInput(f"FROM and TO must be two different numbers, not {low:g} and {high:g}.")
    values = [float(f"{low + (high - low) * step / (steps - 1):.10g}") for step in range(steps)]
    values = [0.0 if abs(value) < 1e-9 * abs(high - low) else value for value in values]
    now = (
        (bot.code.defaults | bot.code.params).get(weight)
        if bot.code
        else 0
        if weight.lower() == "playouts"
        else None
    )
    if type(now) is int and low.is_integer() and high.is_integer():
        values = [round(value) for value in values]
    return {value: specs.altered(bot, bot.name, {weight: value}) for value in values}


def sweep(bots: dict[float, BotSpec], rivals: Sequence[BotSpec], deals: int, trials: Trials) -> list[Point]:
    tallies = trials.play([(bot, rival) for bot in bots.values() for rival in rivals], "sweep", 0, deals)
    points = []
    for place, value in enumerate(bots):
        own = tallies[place * len(rivals) : (place + 1) * len(rivals)]
        entrants = [entrant for tally in own for entrant in tally.entrants]
        games, forfeits = sum(tally.games for tally in own), sum(tally.forfeited for tally in own)
        fault = next((entrant.faults[0].fault for entrant in entrants if entrant.faults), "")
        points.append(Point(value, result(own), games, forfeits, fault))
    return points


def plot(bot: str, weight: str, rivals: Sequence[str], players: int, points: list[Point]) -> RenderableType:
    """A row for each value, with its interval drawn on one scale."""
    low = math.floor(20 * min(point.result[1][0] for point in points)) / 20
    high = math.ceil(20 * max(point.result[1][1] for point in points)) / 20
    table = TextTable(box=None, pad_edge=False, padding=(0, 0, 0, 2), header_style="underline")
    for heading in (Text(printable(weight)), "Wins", "95%"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(f"{low:<{_WIDTH - 4}.0%}{high:>4.0%}", no_wrap=True)
    for point in points:
        rate, ends = point.result
        first, middle, last = (
            round((share - low) / (high - low) * (_WIDTH - 1)) for share in (ends[0], rate, ends[1])
        )
        bar = "░" * (middle - first) + "█" + "░" * (last - middle)
        line = Text.assemble(("·" * first, "dim"), (bar, "green"), ("·" * (_WIDTH - 1 - last), "dim"))
        table.add_row(f"{point.value:g}", f"{rate:.1%}", f"{100 * ends[0]:.1f}-{100 * ends[1]:.1f}", line)
    best = max(points, key=lambda point: point.result[0])
    close = [
        f"{point.value:g}"
        for point in points
        if point is not best and point.result[1][1] >= best.result[1][0]
    ]
    title = (
        f"{bot} against {listed(rivals)}: {players} seats, {plural(points[0].games, 'game')} for each value"
    )
    doubt = f", though its interval overlaps that of {listed(close)}" if close else ""
    parts: list[RenderableType] = [Text(printable(title), "bold"), "", table]
    parts.append(Text("█ is the win rate, and ░ its 95% interval. Every value plays the same deals.", "dim"))
    parts.append(Text(printable(f"Best here: {weight} = {best.value:g}{doubt}.")))
    if faulty := [point for point in points if point.forfeits]:
        games = plural(sum(point.forfeits for point in faulty), "game")
        parts.append(
            Text(f"Forfeits spoilt {games}. First, at {faulty[0].value:g}, a bot {faulty[0].fault}", "red")
        )
    return Group(*parts)
