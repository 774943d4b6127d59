from datetime import date, timedelta

from dragonwood_tui.play import daily
from saves.store import load
from tests.rigging import played


def test_the_daily_deal_is_everyones_and_is_played_once(cli, account, monkeypatch):
    today = date.today()
    assert daily.deal_of(date(2027, 1, 1), "Ann").seed == daily.deal_of(date(2027, 1, 1), "Bob").seed
    assert daily.deal_of(today, "Ann").seed != daily.deal_of(today + timedelta(days=1), "Ann").seed
    monkeypatch.setattr(daily, "YARDSTICK", "hard")
    account.store.add(played("Ann", "eager", moves=0), f"daily-{today}")  # a game that merely has its name
    cli("daily", typed="r\n")
    out = cli("daily", typed="resign\nyes\n").out
    record = load(account.store.find(f"daily-{today}-2"))
    assert record.moves[0] == "reload" and len(account.store.names()) == 2
    mine, theirs = played("hard", "normal", seed=record.seed).game.scores()
    assert "you resigned. In your seat, Hazel (expert) " in out and f" {mine} to {theirs}." in out


def test_a_renamed_daily_deal_is_resumed(account):
    table = daily.open_daily(account)
    table.close()
    account.store.rename(table.file.path, "mine")
    daily.open_daily(account).close()
    assert account.store.names() == ["mine"]
