"""Standings as a chart: each win rate is a dot, on a line as long as the doubt about it."""

import math
from collections.abc import Sequence

from rich.cells import set_cell_size
from textual.content import Content

from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.widgets.grid import fit
from tournaments.reports.terminal import span
from tournaments.results.standings import Compared, Standing, Standings

MUTED = "$text-muted"
_SIDE_BY_SIDE = 64  # columns, below which each bot's line goes under its name
_FIGURES = len(" 100.0%  99.9-100.0 ≈ ")


class Axis:
    def __init__(self, low: float, high: float, mark: float, width: int) -> None:
        self.low, self.high, self.mark, self.width = low, high, mark, max(8, width)

    def column(self, value: float) -> int:
        share = (value - self.low) / (self.high - self.low)
        return max(0, min(self.width - 1, round(share * (self.width - 1))))

    def labels(self, left: str, middle: str, right: str) -> Content:
        line = left.ljust(self.width - len(right)) + right
        start = self.column(self.mark) - len(middle) // 2
        if len(left) < start < self.width - len(right) - len(middle):
            line = line[:start] + middle + line[start + len(middle) :]
        return Content.styled(line, MUTED)

    def line(self, value: float, interval: Sequence[float], style: str) -> Content:
        track = "".join("│" if x == self.column(self.mark) else "·" for x in range(self.width))
        dot = self.column(value)
        first, last = min(dot, self.column(interval[0])), max(dot, self.column(interval[1]))
        doubt = "━" * (dot - first) + "●" + "━" * (last - dot)
        return Content.assemble((track[:first], MUTED), (doubt, f"bold {style}"), (track[last + 1 :], MUTED))


def progress_bar(done: int, total: int, width: int) -> Content:
    filled = min(width, width * done // total)
    return Content.assemble(("█" * filled, "$secondary"), ("░" * (width - filled), MUTED))


def chart(standings: Standings, width: int, spaced: bool) -> list[Content]:
    if standings.comparison:
        return _comparison(standings.comparison, standings.tournament.games > 0, width)
    rows, even = standings.standings, 1 / standings.tournament.players
    ends = [even, *(end for row in rows for end in (row.win_rate_interval if row.games else (0, 1)))]
    low = min(math.floor(10 * min(ends)), math.ceil(10 * even) - 1) / 10
    high = max(math.ceil(10 * max(ends)), math.floor(10 * even) + 1) / 10
    stacked = width < _SIDE_BY_SIDE
    longest = max((Content(row.bot).cell_length for row in rows), default=0)
    names = width - 3 - _FIGURES + 1 if stacked else max(3, min(longest, width // 4))
    axis = Axis(low, high, even, width - 3 if stacked else width - 3 - names - _FIGURES)
    below = "\n   " if stacked else " "
    titles = Content.styled(f"   {'Bot':{names}} {'Wins':>6}  {'Likely':12}{below}", MUTED)
    lines = [titles + axis.labels(f"{low:.0%}", f"{even:.0%}", f"{high:.0%}")]
    for row in rows:
        style = "$primary" if row.rank == 1 else "$secondary"
        plot = axis.line(row.win_rate, row.win_rate_interval, style) if row.games else Content()
        lines += [Content.assemble(_figures(row, names, row is rows[-1]), below, plot), *[Content()] * spaced]
    key = "● share of games won. ━ where the true share likely is (95%)."
    close = any(row.too_close_to_next and row.games for row in rows[:-1])
    return [
        *lines,
        *[Content()] * (not spaced),
        Content.styled(key + " ≈ too close to the next bot to tell." * close, MUTED),
    ]


def _figures(row: Standing, room: int, last: bool) -> Content:
    name = set_cell_size(fit(printable(row.bot), room), room)
    close = " ≈" * (row.too_close_to_next and not last)
    rate, doubt = (f"{row.win_rate:.1%}", span(row.win_rate_interval) + close) if row.games else ("", "")
    return Content.assemble(f"{row.rank:2} ", (name, "bold"), f" {rate:>6}  ", (f"{doubt[:12]:12}", MUTED))


def _comparison(result: Compared, begun: bool, width: int) -> list[Content]:
    needed = 100 * max(map(abs, result.interval))
    reach = next((points for points in (2, 5, 10, 20, 50) if points >= needed), 100)
    axis = Axis(-reach / 100, reach / 100, 0, width - 1 + width % 2)
    names = [fit(printable(name), width - 13) for name in (result.new, result.old)]
    room = max(Content(name).cell_length for name in names)
    lines = [
        Content.assemble((set_cell_size(name, room), "bold"), f"  wins {rate:.1%}" * begun)
        for name, rate in zip(names, result.win_rates, strict=True)
    ]
    style = {"better": "$success", "worse": "$error"}.get(result.verdict, "$primary")
    return [
        *lines,
        Content(),
        axis.labels("← worse", "same", "better →"),
        axis.line(result.difference, result.interval, style) if begun else Content(),
        axis.labels(f"-{reach}", "0", f"+{reach}"),
        Content(),
        Content.styled("● points of win rate gained. ━ where the true gain likely is (95%).", MUTED),
    ]
