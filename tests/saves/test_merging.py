"""Merging the folders of two players who turn out to be one person."""

from datetime import date, timedelta

from dragonwood_tui.play.modes.daily import deal_of
from dragonwood_tui.words.daily import menu_note
from saves.merging import merge_folders
from saves.profile import Profile
from saves.store import Store


def test_daily_deals_that_were_played_with_two_keys_make_one_streak(tmp_path):
    laptop, phone = Store(tmp_path / "laptop"), Store(tmp_path / "phone")
    for store, days_ago in ((laptop, 0), (phone, 1)):
        record = deal_of(date.today() - timedelta(days_ago), "Ann")
        record.helped = True  # so that it adds to the streak, and to nothing else
        record.resign(0)
        Profile(store.folder).count(record)
    merge_folders(phone, into=laptop)
    assert menu_note(Profile(laptop.folder).read().streak) == "done today: 2-day streak"
