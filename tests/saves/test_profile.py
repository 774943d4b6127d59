"""The people who play at one computer."""

import asyncio
import errno
import os
import threading
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from dragonwood_tui.api import Reload
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play import flows
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.support.errors import BadInput
from saves.player import HeadToHead
from saves.record import Terms
from saves.store import Store
from tests.play.seating import Place
from tests.rigging import played


def test_one_persons_game_does_not_move_anothers_rating(account):
    account.profile.count(played("Dad", "hard"))
    before = account.progress("Dad")
    account.profile.count(played("MIA", "easy"))
    assert account.progress("dad") == before and account.progress("Mia").rating != before.rating
    assert account.progress("Mia").portrait != before.portrait
    assert account.notebook("Mia").path != account.notebook("Dad").path


def test_whoever_played_last_is_remembered_once_they_have_moved(account):
    def next_launch():
        return Account(Config(), account.store).player

    table = account.start(played("Mia", "easy", moves=0))
    assert next_launch() == "You"
    table.act(0, table.asked, Reload())
    assert next_launch() == account.player == "Mia"
    family = account.start(played("Dad", "Mia", moves=0))
    family.act(0, family.asked, Reload())
    assert next_launch() == "Mia"


def test_people_at_one_keyboard_keep_a_tally_through_a_change_of_name(account):
    games = [played("You", "Mia", "easy", seed=seed) for seed in (1, 2, 3)]
    account.profile.count(games[0])
    with account.profile.edit() as data:
        with pytest.raises(BadInput, match="already called 'Mia'"):
            data.rename(data.find("You"), "mia")
        data.rename(data.find("You"), "Dad")
    for game in games[1:]:
        account.profile.count(game)
    wins = sum(game.outcome().result(0, 1) == 1 for game in games)
    dad, mia = account.profile.read().players
    assert (dad.rivals, mia.rivals) == (
        {"mia": HeadToHead(3, wins, 0, "Mia")},
        {"dad": HeadToHead(3, 3 - wins, 0, "Dad")},
    )
    assert dad.rating is None


def test_someone_who_is_removed_leaves_no_tally_for_a_namesake(account):
    account.profile.count(played("Dad", "Mia"))
    flows.hand_over(account, "Dad")
    ask = SimpleNamespace(choose=AsyncMock(return_value="Mia"), confirm=AsyncMock(return_value=True))
    asyncio.run(flows.remove_player(account, ask))
    assert [(each.name, each.rivals) for each in account.players()] == [("Dad", {})]


def test_deleting_the_last_copy_of_a_rated_game_is_resigning_it(cli):
    store, record = Store.default(), played("Ann", "easy", moves=9)
    for name, game in (("first", record), ("second", record), ("played-on", record.before(4))):
        store.add(game, name)
    account, ask = Account(Config(), store), SimpleNamespace(confirm=AsyncMock(return_value=False))
    assert cli("saves", "delete", "first").out == "Deleted first.\n"
    asyncio.run(flows.delete_save(account, ask, store.find("second")))
    assert "counts as resigning" in ask.confirm.call_args.args[0] and not account.progress("Ann").record
    assert "counts as resigning" in cli("saves", "delete", "second").out
    ann = account.progress("Ann")
    assert (ann.record, ann.rated_games, store.names()) == ({"easy": HeadToHead(1)}, 1, ["played-on"])


def test_deleting_any_other_save_costs_nothing(account):
    friendly = played("Ann", "easy", moves=9)
    friendly.terms = Terms(friendly=True)
    games = [friendly, played("Ann", "easy", moves=0), played("Ann", "Bob", "easy", moves=9)]
    for number, record in enumerate([*games, played("Ann", "easy", moves=9)]):
        account.store.add(record, str(number))
    account.store.find("3").write_text("damaged")
    assert not any(account.delete_save(account.store.find(name)) for name in "0123")
    assert account.store.names_in_use() == [] and account.profile.read().players == []


@pytest.mark.parametrize("next_write", ["reading the record", "another game"])
def test_a_game_that_ends_on_a_full_disk_reaches_the_record(account, monkeypatch, next_write):
    def disk_full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    account.choose(theme="light").result()
    whole = played("Ann", "easy")
    table = account.start(played("Ann", "easy", moves=len(whole.moves) - 1))
    with monkeypatch.context() as patch:
        patch.setattr("dragonwood_tui.support.files.formats.write_atomically", disk_full)
        patch.setattr("saves.store.write_atomically", disk_full)
        table.act(table.game.actor, table.asked, read_move(table.game.board, whole.moves[-1]))
    assert table.record.over and table.save_error and account.progress().record == {}
    table.close()

    account.choose(theme="dark").result()  # which writes the profile, and must not pass over the game
    if next_write == "another game":
        account.profile.count(played("Ann", "eager"))
    else:
        account.progress()
    ann = account.profile.file.load().find("Ann")
    assert ann.record["easy"].games == ann.rated_games == 1


def test_sorting_the_hand_never_waits_for_the_disk_and_loses_no_result(account, monkeypatch):
    def slow_sync(descriptor):
        writers.append(threading.current_thread())
        assert disk_is_ready.wait(10)

    ann, writers, disk_is_ready = Place(account, played("Ann", "easy", moves=4)), [], threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", slow_sync)
        ann.do(*[Do.SORT] * 9)
        assert ann.scene.sort == "colour" and threading.current_thread() not in writers
        disk_is_ready.set()
    ann.table.resign(0)  # while those are being written
    assert account.choose().result() == ""
    later = Account(Config(), account.store)
    assert later.ui.sort == "colour" and later.profile.file.load().find("Ann").rated_games == 1
