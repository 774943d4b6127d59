"""Intervals of win rates."""

import pytest

from tests.harness.coverage import (
    coverage,
    exact_coverage,
    exact_false_alarms,
    exact_rating_coverage,
    nearly_equal,
    seat_coverage,
    sparse_cases,
)


def test_intervals_cover_about_95_percent():
    assert 0.94 <= coverage("eager threshold", 40, runs=300) <= 0.99


def test_a_seats_interval_counts_a_deal_once():
    assert 0.9 <= seat_coverage("eager eager", 40, runs=200) <= 0.99


def test_the_interval_of_nearly_equal_bots_covers_exactly_this_often():
    assert exact_coverage(2, nearly_equal(0.02, 1), 100) == pytest.approx(0.9998, abs=0.0005)


@pytest.mark.parametrize("deals", [10, 100])
def test_intervals_cover_when_few_deals_are_unusual(deals):
    for kind, cases in sparse_cases(deals, [0.18, 0.75, 1, 2.5, 6]).items():
        for seats, chances in cases:
            assert exact_coverage(seats, chances, deals) >= 0.95, (kind, chances)
            assert exact_rating_coverage(seats, chances, deals) >= 0.95, (kind, chances)


def test_intervals_are_not_needlessly_wide_when_deals_are_many():
    assert 0.95 < exact_coverage(2, nearly_equal(0.5, 0.6), 150) < 0.965


@pytest.mark.parametrize("differ", [0.02, 0.05, 0.1, 0.5])
def test_equal_bots_are_seldom_told_apart(differ):
    assert exact_false_alarms(nearly_equal(differ, 0.5), 100) < 0.05
