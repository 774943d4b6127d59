"""Intervals and ratings."""

import random

import pytest

from tests.harness.coverage import coverage, seat_coverage
from tournaments.results import statistics


def test_intervals_cover_about_95_percent():
    assert 0.92 <= coverage("eager threshold", 40, runs=300) <= 0.985


def test_a_seats_interval_counts_a_deal_once():
    assert 0.9 <= seat_coverage("eager eager", 40, runs=200) <= 0.99


def test_ratings_are_elo_at_two_seats_and_finite_at_the_extremes():
    rating = statistics.ratings([(["a", "b"], [76_000, 24_000])])
    assert rating["a"] - rating["b"] == pytest.approx(200.2, abs=0.1)
    rating = statistics.ratings(
        [(["a", "b"], [10**7, 0]), (["b", "c"], [10**7, 0]), (["a", "c"], [10**7, 0])]
    )
    assert 6000 > rating["a"] > rating["b"] == pytest.approx(1500) and rating["b"] > rating["c"] > -3000


def test_ratings_recover_true_strengths_at_four_seats_in_any_order():
    strength = {"a": 8, "b": 4, "c": 2, "d": 1, "e": 1}
    lineups = ["abcd", "abce", "bcde", "aaee"]
    results = [
        (list(names), [1e6 * strength[n] / sum(map(strength.get, names)) for n in names]) for names in lineups
    ]
    rating = statistics.ratings(results)
    assert [round(rating[name] - rating["e"]) for name in "abcd"] == [361, 241, 120, 0]
    random.Random(1).shuffle(results)
    assert statistics.ratings(results) == rating
