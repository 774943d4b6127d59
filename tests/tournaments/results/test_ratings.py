"""Ratings, and their intervals."""

import random
from collections import Counter
from itertools import combinations
from math import log10
from statistics import fmean

import pytest

from dragonwood_tui.engine.scoring import WIN
from tests.harness.coverage import tally_of
from tests.tournaments.runs import standings
from tournaments.playing.tally import Tally
from tournaments.results.ratings import Ratings


def rate(results):
    ratings = Ratings(results)
    return {name: ratings.of(name) for name in sorted({name for names, _ in results for name in names})}


def won(first, second):
    return tally_of(2, {2: first, 0: second})


def test_ratings_are_elo_at_two_seats_and_finite_at_the_extremes():
    rating = rate([("ab", won(76_000, 24_000))])
    assert rating["a"].value - rating["b"].value == pytest.approx(200.2, abs=0.1)
    a, b, c = rate([(names, won(10**7, 0)) for names in ("ab", "bc", "ac")]).values()
    assert 6000 > a.value > b.value == pytest.approx(1500) and b.value > c.value > -3000
    assert a.interval[0] > 1500 > c.interval[1]


def test_ratings_recover_true_strengths_at_four_seats_in_any_order():
    strength, results = {"a": 8, "b": 4, "c": 2, "d": 1, "e": 1}, []
    for names in ("abcd", "abce", "bcde", "aaee"):
        tally = Tally.empty(4)
        tally.entrants = [Tally.empty(4).entrants[0] for _ in names]
        for entrant, name in zip(tally.entrants, names, strict=True):
            entrant.seat_wins = [WIN * 10**5 * strength[name]]
        tally.deals = sum(entrant.wins for entrant in tally.entrants) // (4 * WIN)
        results.append((names, tally))
    rating = rate(results)
    assert [round(rating[name].value - rating["e"].value) for name in "abcd"] == [361, 241, 120, 0]
    random.Random(1).shuffle(results)
    assert rate(results) == rating


def test_the_intervals_of_a_round_robin_cover_about_95_percent():
    strength, chance, covered = {"a": 8, "b": 3, "c": 2, "d": 1}, random.Random(1), []
    mean = fmean(map(log10, strength.values()))
    for _ in range(250):
        results = []
        for one, other in combinations(strength, 2):
            p = strength[one] / (strength[one] + strength[other])
            deals = chance.choices([2, 1, 0], [p - 0.08, 0.16, 0.92 - p], k=100)
            results.append(((one, other), tally_of(2, Counter(deals))))
        for name, (_, (low, high)) in rate(results).items():
            covered.append(low <= 1500 + 400 * (log10(strength[name]) - mean) <= high)
    assert 0.935 < fmean(covered) < 0.98


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_expected_win_rate_is_the_mean_over_every_line_up(seats):
    names = "abcdef"
    ratings = Ratings([(names[n : n + seats], tally_of(seats, {seats: 90, 0: 9})) for n in range(7 - seats)])
    strength = {name: 10 ** (ratings.of(name).value / 400) for name in names}
    for name in names:
        groups = [group for group in combinations(names, seats) if name in group]
        exact = fmean(strength[name] / sum(map(strength.get, group)) for group in groups)
        assert ratings.expected(name).value == pytest.approx(exact, abs=1e-5)


def test_bots_that_no_line_ups_link_have_no_interval():
    assert {each.interval for each in rate([("ab", won(6, 4)), ("cd", won(5, 5))]).values()} == {None}


def test_the_file_and_the_report_give_each_ratings_interval(cli):
    result = cli("tournament", "run", "--bots", "tuned,eager,random", "--games", 10, "--jobs", 1)
    for row in standings()["standings"]:
        low, high = row["rating_interval"]
        assert low < row["rating"] < high and f"{high:.0f}" in result.out
    assert "Forfeits" not in result.out
