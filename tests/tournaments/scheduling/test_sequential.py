"""The sequential test."""

import random
import tomllib
from collections import Counter

import pytest

from tests.rigging import FIXTURES
from tournaments.scheduling import sequential
from tournaments.store import read_standings


def test_looking_all_the_time_seldom_finds_a_difference_that_is_not_there():
    chance, wrong = random.Random(1), 0
    for _ in range(100):
        counts, verdict = Counter(), "undecided"
        while verdict == "undecided" and (deals := counts.total()) < 1000:
            counts.update(chance.choices([-1.0, 0.0, 0.0, 1.0], k=sequential.next_look(deals) - deals))
            verdict = sequential.verdict(counts, 0.01)
        wrong += verdict != "undecided"
    assert wrong <= 5
    low, high = sequential.interval({1.0: 360, 0.0: 480, -1.0: 160}, 0.01)
    assert 0.1 < low < 0.2 - 1.96 * 0.0219 and 0.2 + 1.96 * 0.0219 < high < 0.3


@pytest.mark.parametrize("margin", [0.001, 0.002, 0.005, 0.01, 0.5])
@pytest.mark.parametrize("share", [0, 0.25, 0.5, 0.75, 1])
def test_every_margin_can_be_decided_whatever_the_difference(margin, share):
    mean = share * margin
    counts = {1.0: 500 * (1 + mean), -1.0: 500 * (1 - mean)}  # the largest variance that deals can have
    more = sequential.more_deals(counts, margin)
    assert 1000 + more < max(1001, 70 / margin**2)
    enough = {number: times * (1 + (more + 1) / 1000) for number, times in counts.items()}
    assert sequential.verdict(enough, margin) in ("same", "better")


def test_the_default_margin_keeps_the_intervals_of_earlier_releases():
    path = FIXTURES / "standings-comparison-2.toml"
    recorded, written = read_standings(path), tomllib.loads(path.read_text())["comparison"]
    counts = recorded.tournament.schedule().differences(dict(recorded.comparison.leads))
    assert sequential.interval(counts, 0.01) == pytest.approx(written["interval"], abs=1e-6)
