"""The sequential test."""

import random
from collections import Counter

from tournaments.scheduling import sequential


def test_looking_all_the_time_seldom_finds_a_difference_that_is_not_there():
    chance, wrong = random.Random(1), 0
    for _ in range(100):
        counts, verdict = Counter(), "undecided"
        while verdict == "undecided" and (deals := counts.total()) < 1000:
            counts.update(chance.choices([-1.0, 0.0, 0.0, 1.0], k=sequential.next_look(deals) - deals))
            verdict = sequential.verdict(counts, 0.01)
        wrong += verdict != "undecided"
    assert wrong <= 5
    low, high = sequential.interval({1.0: 360, 0.0: 480, -1.0: 160})
    assert 0.1 < low < 0.2 - 1.96 * 0.0219 and 0.2 + 1.96 * 0.0219 < high < 0.3
