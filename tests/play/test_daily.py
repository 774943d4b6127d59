import re
import time
from datetime import date, timedelta

import pytest

from dragonwood_tui.api import Reload
from dragonwood_tui.play import flows
from dragonwood_tui.play.modes import daily
from dragonwood_tui.words.progress import line_to_share
from saves.store import load
from tests.rigging import played


def test_the_daily_deal_is_everyones_and_is_played_once(cli, account, monkeypatch):
    today = date.today()
    assert daily.deal_of(date(2027, 1, 1), "Ann").seed == daily.deal_of(date(2027, 1, 1), "Bob").seed
    assert daily.deal_of(today, "Ann").seed != daily.deal_of(today + timedelta(days=1), "Ann").seed
    monkeypatch.setattr(daily, "_seed_of", lambda day: 5)  # so that the rest goes the same way on any date
    monkeypatch.setattr(daily, "YARDSTICK", "hard")
    account.store.add(played("Ann", "eager", moves=0), f"daily-{today}")  # a game that merely has its name
    assert f"The daily deal of {today}: everyone gets the same" in cli("daily", typed="r\n").out
    out = cli("daily", typed="resign\nyes\n").out
    record = load(account.store.find(f"daily-{today}-2"))
    assert record.moves[0] == "reload" and len(account.store.names()) == 2
    mine, theirs = played("hard", "normal", seed=record.seed).game.scores()
    assert "In your seat, Bram (hard) " in out and f" {mine} to {theirs}." in out
    assert re.search(rf"^Dragonwood daily {today}: resigned, \d+% accuracy, 1-day streak$", out, re.MULTILINE)


def begun_deal(account):
    table = daily.open_daily(account)
    table.act(0, table.asked, Reload())
    table.close()
    return table


def test_only_a_deal_in_which_a_move_was_made_is_known_to_its_player_and_to_nobody_else(account):
    daily.open_daily(account).close()
    assert account.store.names() == []
    table = begun_deal(account)
    assert table.record.unrated is None
    account.store.delete(table.file.path)
    assert begun_deal(account).record.unrated == "seen_deal"
    flows.hand_over(account, "Mia")
    mias = daily.open_daily(account)
    assert (mias.record.names[0], mias.record.moves, mias.record.unrated) == ("Mia", [], None)


def test_a_renamed_daily_deal_is_resumed(account):
    table = begun_deal(account)
    account.store.rename(table.file.path, "mine")
    daily.open_daily(account).close()
    assert account.store.names() == ["mine"]


def resigned_deal(days_ago):
    record = daily.deal_of(date.today() - timedelta(days=days_ago), "Ann")
    record.resign(0)
    return record


def test_a_copy_that_was_played_on_does_not_replace_the_days_game(account):
    table = begun_deal(account)
    account.store.add(table.record.before(0), "copy")
    resumed = daily.open_daily(account)
    resumed.close()
    assert resumed.name == table.name


def test_a_deal_that_is_played_again_adds_nothing_and_says_so(account):
    for helped in (False, True):
        table = daily.open_daily(account)
        table.act(0, table.asked, Reload())
        table.resign(0)
        table.close()
        account.store.delete(table.file.path)
        profile = account.progress()
        assert (profile.streak.days, profile.rated_games) == (1, 1)
        assert ("with help" in line_to_share(table.record, None, profile.dailies)) == helped


@pytest.mark.parametrize(("days_ago", "streak"), [(0, 1), (1, 1), (2, 0)])
def test_a_deal_may_run_past_midnight_but_an_older_one_mends_no_streak(account, days_ago, streak):
    record = resigned_deal(days_ago)
    record.saved = time.time()
    account.profile.count(record)
    assert account.progress("Ann").streak.best == streak


def test_the_line_to_share_has_the_streak_of_its_own_day_and_no_card():
    days = [date.today() - timedelta(days=ago) for ago in range(4)]
    line = line_to_share(resigned_deal(1), 0.714, days)
    assert line == f"Dragonwood daily {days[1]}: resigned, 71% accuracy, 3-day streak"
