"""Lay out a report's main section as a chart: each figure is a dot, on a line that spans its interval."""

import math
from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content

from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.paint.grid import fit_exactly
from tournaments.reports.model import Bars, Difference, Estimate, Section, Table

MUTED = "$text-muted"
_SIDE_BY_SIDE = 64  # the width below which a row's line goes under its name
_RANK = len("99 ")
_CLOSE = " ≈"
_SHORTEST_AXIS = 8


@dataclass(frozen=True)
class Axis:
    """A horizontal scale from `low` to `high`, with one value marked on it."""

    low: float
    high: float
    mark: float
    width: int

    def column(self, value: float) -> int:
        """Return the column of a value, or of the nearer end if the value is off the scale."""
        share = (value - self.low) / (self.high - self.low)
        return max(0, min(self.width - 1, round(share * (self.width - 1))))

    def labels(self, left: str, middle: str, right: str) -> Content:
        """Draw a label at each end, and one at the mark if there is room."""
        line = left.ljust(self.width - len(right)) + right
        start = self.column(self.mark) - len(middle) // 2
        if len(left) < start < self.width - len(right) - len(middle):
            line = line[:start] + middle + line[start + len(middle) :]
        return Content.styled(line, MUTED)

    def line(self, estimate: Estimate | None, style: str) -> Content:
        """Draw an estimate as a dot on its interval, or nothing if there is none."""
        if estimate is None:
            return Content()
        track = "".join("│" if x == self.column(self.mark) else "·" for x in range(self.width))
        dot = self.column(estimate.value)
        ends = [dot, *map(self.column, estimate.interval)]
        first, last = min(ends), max(ends)
        span = "━" * (dot - first) + "●" + "━" * (last - dot)
        return Content.assemble((track[:first], MUTED), (span, f"bold {style}"), (track[last + 1 :], MUTED))


def progress_bar(done: int, total: int, width: int) -> Content:
    """Draw how much of the total is done."""
    filled = min(width, width * done // total)
    return Content.assemble(("█" * filled, "$secondary"), ("░" * (width - filled), MUTED))


def chart(section: Section, width: int, *, spaced: bool) -> list[Content]:
    """Draw a section's table, with its key columns only, and its chart. `spaced` rows have gaps between."""
    lines: list[Content] = []
    if table := section.table:
        lines += _ranking(table, table.bars, width, spaced=spaced) if table.bars else _figures(table, width)
    if section.difference:
        lines += [Content(), *_difference(section.difference, width)]
    return lines


def _ranking(table: Table, bars: Bars, width: int, *, spaced: bool) -> list[Content]:
    stacked = width < _SIDE_BY_SIDE
    headings, *figures = _key_columns(table, narrow=stacked)
    room = width - _RANK - cell_len(headings) - len(_CLOSE)
    longest = max((cell_len(row.name) for row in table.rows), default=0)
    name_width = max(3, room if stacked else min(longest, width // 4))
    axis = _axis_for(table, bars.even, width - _RANK if stacked else room - name_width - 1)
    gap = "\n" + " " * _RANK if stacked else " "
    no_mark = " " * len(_CLOSE)
    titles = f"{' ' * _RANK}{table.subject:{name_width}}{headings}{no_mark}{gap}"
    lines = [
        Content.styled(titles, MUTED) + axis.labels(f"{axis.low:.0%}", f"{bars.even:.0%}", f"{axis.high:.0%}")
    ]
    for row, cells in zip(table.rows, figures, strict=True):
        lines.append(
            Content.assemble(
                f"{row.rank or '':>2} ",
                _name(row.name, name_width),
                cells,
                (_CLOSE if row.close_to_next else no_mark, MUTED),
                gap,
                axis.line(row.bar, "$primary" if row.rank == 1 else "$secondary"),
            )
        )
        if spaced or row is table.rows[-1]:
            lines.append(Content())
    legend = f"● {bars.meaning}. ━ where the true rate likely is (95%)."
    if any(row.close_to_next for row in table.rows):
        legend += " ≈ too close to the next to tell."
    return [*lines, Content.styled(legend, MUTED)]


def _key_columns(table: Table, *, narrow: bool) -> list[str]:
    """Return the key columns' headings and then their rows, aligned. If `narrow`, use short headings."""
    lines = [""] * (1 + len(table.rows))
    for index, column in enumerate(table.columns):
        if column.key:
            cells = [printable(column.text(row.values[index])) for row in table.rows]
            cells.insert(0, (column.short if narrow else "") or column.heading)
            width = max(map(len, cells))
            lines = [f"{line}  {cell:>{width}}" for line, cell in zip(lines, cells, strict=True)]
    return lines


def _axis_for(table: Table, even: float, width: int) -> Axis:
    """Return an axis that ends on tenths, and holds every interval and some room each side of `even`."""
    ends = [even, *(end for row in table.rows for end in (row.bar.interval if row.bar else (0, 1)))]
    low = min(math.floor(10 * min(ends)), math.ceil(10 * even) - 1) / 10
    high = max(math.ceil(10 * max(ends)), math.floor(10 * even) + 1) / 10
    return Axis(low, high, even, max(_SHORTEST_AXIS, width))


def _name(name: str, width: int) -> Content:
    return Content.styled(fit_exactly(printable(name), width), "bold")


def _figures(table: Table, width: int) -> list[Content]:
    headings, *figures = _key_columns(table, narrow=width < _SIDE_BY_SIDE)
    longest = max(map(cell_len, [table.subject, *(row.name for row in table.rows)]))
    name_width = max(3, min(longest, width - cell_len(headings)))
    rows = [_name(row.name, name_width) + cells for row, cells in zip(table.rows, figures, strict=True)]
    return [Content.styled(f"{table.subject:{name_width}}{headings}", MUTED), *rows]


def _difference(difference: Difference, width: int) -> list[Content]:
    needed = 100 * max(map(abs, difference.estimate.interval)) if difference.estimate else 100
    reach = next((points for points in (2, 5, 10, 20, 50) if points >= needed), 100)
    odd_width = width if width % 2 else width - 1  # so that 0 is exactly in the middle
    axis = Axis(-reach / 100, reach / 100, 0, max(_SHORTEST_AXIS, odd_width))
    style = {"better": "$success", "worse": "$error"}.get(difference.verdict, "$primary")
    return [
        axis.labels("← worse", "same", "better →"),
        axis.line(difference.estimate, style),
        axis.labels(f"-{reach}", "0", f"+{reach}"),
        Content(),
        Content.styled("● points of win rate gained. ━ where the true gain likely is (95%).", MUTED),
    ]
