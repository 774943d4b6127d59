"""The balanced choice of line-ups."""

from collections import Counter
from itertools import combinations

import pytest

from tournaments.scheduling.balance import balanced


@pytest.mark.parametrize(
    ("entrants", "seats", "count"),
    [(30, 4, 100), (30, 3, 31), (30, 2, 200), (7, 3, 7), (6, 4, 12), (5, 2, 3), (64, 4, 16), (9, 3, 42)],
)
def test_chosen_lineups_are_balanced(entrants, seats, count):
    groups = balanced(entrants, seats, count, 1)
    games = Counter(one for group in groups for one in group)
    meetings = Counter(pair for group in groups for pair in combinations(group, 2))
    met = [meetings[pair] for pair in combinations(range(entrants), 2)]
    assert len(set(groups)) == count and all(len(set(group)) == seats for group in groups)
    assert len(games) == entrants and max(games.values()) - min(games.values()) <= 1
    assert max(met) - min(met) <= 1
