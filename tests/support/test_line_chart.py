from itertools import pairwise

import pytest

from dragonwood_tui.support.glyphs import to_ascii
from dragonwood_tui.support.line_chart import SCALE_WIDTH, LineChart


@pytest.mark.parametrize("width", [30, 44, 151])
@pytest.mark.parametrize("last", [2, 9, 96, 260])
def test_the_axis_is_even_and_the_line_unbroken(width, last):
    xs = range(1, last + 1)
    chart = LineChart(xs, [(x % 7) / 6 for x in xs], width, 5, fine=True)
    ticks, labels = chart.ticks(), chart.axis_labels("turn")
    gaps = [right - left for left, right in pairwise(ticks)]
    assert max(gaps, default=0) - min(gaps, default=0) <= 1
    assert labels.split() == ["turn", *map(str, ticks.values())] and len(labels) <= SCALE_WIDTH + width
    assert all(chart.column_of(number - 1) == column for column, number in ticks.items())
    assert {column for column, _ in chart.line()} == set(range(width))
    assert all(chart.column_of(chart.point_at(column)) == column for column in ticks)


def test_the_scale_is_true_and_a_coarse_chart_needs_only_ascii():
    for value, label in ((0, "0%┤"), (0.5, "50%┤"), (1, "100%┤")):
        chart = LineChart([1, 2], [value, value], 10, 5, fine=False)
        assert {chart.scale(row).strip() for _, row in chart.line()} == {label}
        assert "?" not in to_ascii(chart.axis() + "".join(cell.glyph for cell in chart.line().values()))
