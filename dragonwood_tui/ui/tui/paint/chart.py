"""Paints charts of shares from 0 to 1: a line with an axis, marks and a cursor, or a row of bars."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from textual.geometry import Region

from dragonwood_tui.support.line_chart import SCALE_WIDTH, LineChart, best_height
from dragonwood_tui.ui.tui.paint.grid import Call, Grid, Span

AXIS_ROWS = 2
LEAST_HEIGHT = 3 + AXIS_ROWS
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_WIDEST_BAR = 5  # with the gap after it


@dataclass(frozen=True)
class Chart:
    """What a chart shows. Points are numbered from 0."""

    turns: Sequence[float]
    values: Sequence[float]
    even: float  # the line is green above this share, and red below it
    cursor: int
    marks: Mapping[int, Span]  # on the axis, by point
    figures: bool  # whether the scale is in percentages


def point_target(point: int) -> Call:
    """Return the target of a click that chooses a point."""
    return Call(f"choose({point})")


def _paint_scale(grid: Grid, plot: Region, layout: LineChart, *, figures: bool = True) -> None:
    """Paint the scale to the left of a plot, and the even line across it."""
    for row, y in enumerate(plot.line_range):
        scale = layout.scale(row, figures=figures)
        grid.write(plot.x - SCALE_WIDTH, y, [(scale[:-1], "muted"), (scale[-1], "faint")])
    grid.put(plot.x, plot.y + layout.even_row, "╌" * plot.width, "faint")


def paint_chart(grid: Grid, area: Region, chart: Chart) -> None:
    """Paint a chart at the bottom of an area of at least LEAST_HEIGHT rows: in braille if pictures show."""
    rows = best_height(area.height - AXIS_ROWS, chart.even)
    plot = Region(area.x + SCALE_WIDTH, area.bottom - AXIS_ROWS - rows, area.width - SCALE_WIDTH, rows)
    layout = LineChart(chart.turns, chart.values, plot.width, rows, fine=grid.pictures, even=chart.even)
    cursor = layout.column_of(chart.cursor)
    _paint_scale(grid, plot, layout, figures=chart.figures)
    grid.put(area.x, plot.bottom, layout.axis(), "faint")
    grid.put(area.x, plot.bottom + 1, layout.axis_labels("turn"), "muted")
    grid.put_rows(plot.x + cursor, plot.y, "│" * rows + "┴", "gold")
    for (column, row), cell in layout.line().items():
        tone = "good" if cell.value >= chart.even else "bad"
        grid.put(plot.x + column, plot.y + row, cell.glyph, f"bold {'gold' if column == cursor else tone}")
    for column in range(plot.width):
        grid.zone(Region(plot.x + column, plot.y, 1, rows + AXIS_ROWS), point_target(layout.point_at(column)))
    # Of the marks in one column, the cursor's is painted last.
    for point, (glyph, style) in sorted(chart.marks.items(), key=lambda mark: mark[0] == chart.cursor):
        x = plot.x + layout.column_of(point)
        grid.put(x, plot.bottom, glyph, f"reverse {style}" if point == chart.cursor else style)
        grid.zone(Region(x, plot.y, 1, rows + AXIS_ROWS), point_target(point))


def paint_bars(grid: Grid, area: Region, shares: Sequence[float]) -> None:
    """Paint the last of these shares that fit, the latest in gold, with any percentages that fit below."""
    rows = best_height(area.height - 1, 0.5)
    plot = Region(area.x + SCALE_WIDTH, area.bottom - 1 - rows, area.width - SCALE_WIDTH, rows)
    _paint_scale(grid, plot, LineChart([], [], plot.width, rows, fine=False))
    step = max(2, min(_WIDEST_BAR, plot.width // len(shares)))
    shown = shares[-(plot.width // step) :]
    for index, share in enumerate(shown):
        x, latest, figure = plot.x + 1 + index * step, index == len(shown) - 1, f"{100 * share:.0f}"
        tone = "gold" if latest else "creature"
        for row, filled in enumerate(range(max(1, round(8 * rows * share)), 0, -8), 1):
            grid.put(x, plot.bottom - row, _EIGHTHS[min(8, filled)] * (step - 1), tone)
        if latest or step > 2:
            middle = x + (step - 1 - len(figure)) // 2
            grid.put(middle, plot.bottom, figure, "bold gold" if latest else "muted")
