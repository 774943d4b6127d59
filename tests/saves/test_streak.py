from datetime import date

import pytest

from saves.profile import Profile
from saves.streak import Streak, streak_on


@pytest.mark.parametrize(
    ("finished", "expected"),
    [
        ([], Streak(0, 0, done_today=False)),
        ([8, 9, 10], Streak(3, 3, done_today=True)),
        ([8, 9], Streak(2, 2, done_today=False)),  # today's is still to play
        ([7, 8], Streak(0, 2, done_today=False)),  # yesterday's was missed
        ([1, 2, 3, 10, 10], Streak(1, 3, done_today=True)),
        ([9, 10, 11], Streak(3, 3, done_today=True)),  # the player has travelled west
        ([10, 20, 21], Streak(1, 2, done_today=True)),  # the clock was once wrong
    ],
)
def test_a_streak_lasts_until_a_whole_day_is_missed(finished, expected):
    assert streak_on(date(2027, 3, 10), [date(2027, 3, day) for day in finished]) == expected


def test_the_daily_deals_in_an_older_profile_make_a_streak(tmp_path):
    ids = '["daily-2026-12-31", "0f2a", "daily-2027-01-01", "daily-x"]'
    (tmp_path / ".profile").write_text(f"format = 2\ncounted = {ids}\n")
    assert streak_on(date(2027, 1, 2), Profile(tmp_path).load().dailies).days == 2
