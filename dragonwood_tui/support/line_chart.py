"""Lays out a line chart of shares from 0 to 1 in terminal cells. Its callers add the colours."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import count, pairwise
from statistics import fmean

_BRAILLE = 0x2800
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # of a braille cell, by row and column
_TICK_ROOM = 7  # the fewest columns from one tick to the next
SCALE_WIDTH = len("100%┤")


@dataclass(frozen=True)
class LineCell:
    """A cell through which the line passes."""

    glyph: str
    value: float  # the line's mean height there


def best_height(rows: int, even: float) -> int:
    """Return this many rows, or one fewer if the even line would fall between two of them."""
    return rows - (abs((1 - even) * rows % 1 - 0.5) > 0.3)


@dataclass(frozen=True)
class LineChart:
    """A line through points, on an even axis, `width` columns by `height` rows.

    `xs` never decreases. A `fine` chart is drawn in braille, at 2 by 4 dots a cell, and any other in ASCII.
    `even` is the share at which callers rule a line across it, so take the height from `best_height`.
    """

    xs: Sequence[float]
    values: Sequence[float]
    width: int
    height: int
    _: KW_ONLY
    fine: bool
    even: float = 0.5

    @property
    def even_row(self) -> int:
        return int((1 - self.even) * self.height)

    def _across(self, x: float) -> int:
        """Return the column of dots for a place on the axis."""
        span = self.xs[-1] - self.xs[0]
        return round((x - self.xs[0]) / span * (2 * self.width - 1)) if span else 0

    def _down(self, value: float) -> int:
        """Return the row of dots for a value."""
        return round((1 - value) * (4 * self.height - 1))

    def column_of(self, point: int) -> int:
        """Return the column in which a point lies."""
        return self._across(self.xs[point]) // 2

    def point_at(self, column: int) -> int:
        """Return the point that is nearest to a column."""
        middle = 2 * column + 0.5
        after = bisect(self.xs, middle, key=self._across)
        neighbours = range(max(0, after - 1), min(len(self.xs), after + 1))
        return min(neighbours, key=lambda point: abs(self._across(self.xs[point]) - middle))

    def line(self) -> dict[tuple[int, int], LineCell]:
        """Return the line's cells, by column and row. Points that share a column of dots are averaged."""
        columns: dict[int, list[float]] = defaultdict(list)
        for x, value in zip(self.xs, self.values, strict=True):
            columns[self._across(x)].append(value)
        points = [(x, self._down(fmean(values))) for x, values in columns.items()]
        points.append((points[-1][0], self._down(self.values[-1])))
        dots: dict[tuple[int, int], set[tuple[int, int]]] = defaultdict(set)
        for (x0, y0), (x1, y1) in pairwise([points[0], *points]):
            steps = max(abs(x1 - x0), abs(y1 - y0), 1)
            for step in range(steps + 1):
                x, y = round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
                dots[x // 2, y // 4].add((x, y))
        return {place: self._cell(own) for place, own in dots.items()}

    def _cell(self, dots: set[tuple[int, int]]) -> LineCell:
        glyph = chr(_BRAILLE + sum(_DOTS[y % 4][x % 2] for x, y in dots)) if self.fine else "*"
        return LineCell(glyph, 1 - fmean(y for _, y in dots) / (4 * self.height - 1))

    def scale(self, row: int, *, figures: bool = True) -> str:
        """Return what stands to the left of a row, in SCALE_WIDTH columns."""
        top, bottom, even = ("100%", "0%", f"{self.even:.0%}") if figures else ("won", "lost", "even")
        label = {0: top, self.height - 1: bottom, self.even_row: even}.get(row)
        return (f"{label}┤" if label else "│").rjust(SCALE_WIDTH)

    def ticks(self) -> dict[int, int]:
        """Return round numbers for the axis, evenly spaced, by their columns."""
        first, last = self.xs[0], self.xs[-1]
        steps = (base * 10**power for power in count() for base in (1, 2, 5))
        step = next(step for step in steps if step * self.width >= _TICK_ROOM * (last - first))
        return {self._across(x) // 2: x for x in range(step, int(last) + 1, step) if x >= first}

    def axis(self) -> str:
        """Return the row under the chart, from its left edge."""
        ticks = self.ticks()
        marks = "".join("┬" if column in ticks else "─" for column in range(self.width))
        return "└".rjust(SCALE_WIDTH) + marks

    def axis_labels(self, unit: str) -> str:
        """Return the row under the axis: the unit's name, and each number under its tick."""
        row = unit.ljust(SCALE_WIDTH)
        for column, number in self.ticks().items():
            label = str(number)
            start = min(SCALE_WIDTH + column - (len(label) - 1) // 2, SCALE_WIDTH + self.width - len(label))
            row = row.ljust(start) + label
        return row
