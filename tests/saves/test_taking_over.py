"""Taking over a game that is open in another Dragonwood, or was when its machine crashed."""

import errno
from pathlib import Path

import pytest

import saves.store
from dragonwood_tui.api import Reload
from saves.store import AlreadyOpen, load
from tests.harness.systems import not_on_windows
from tests.harness.terminal import DRAGONWOOD, ENTER, Pty
from tests.rigging import played
from tests.support.test_locks import refusing
from tests.ui.driving import in_loop, playing


@pytest.fixture
def store(account):
    return account.store


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(saves.store, "TAKE_OVER_SECONDS", 0.05)


@not_on_windows("needs a pty")
def test_a_running_copy_leaves_when_resume_takes_its_game(store):
    deal = ["--seed", "5", "--first", "1"]  # one with no storm in its first turns
    with Pty([*DRAGONWOOD, "play", "--seat", "Ann", "--seat", "bot:eager", *deal]) as older:
        older.wait_for("Your turn")
        older.press("r", "Turn 3")
        with Pty([*DRAGONWOOD, "resume"]) as newer:
            newer.wait_for("Take it over")
            newer.press(f"yes{ENTER}", "Turn 3")
            assert older.exit_status() == 0 and b"has taken this game over" in older.output
            newer.press("r", "Turn 5")
    assert [entry.summary.turn for entry in store.entries()] == [4]


@pytest.mark.parametrize("as_on_windows", [False, True])
def test_a_stalled_copy_writes_nothing_once_its_game_is_taken(
    account, store, impatient, monkeypatch, as_on_windows
):
    older = account.start(played("Ann", "Bob", moves=0), "mine")
    if as_on_windows:  # where a lock file that is held cannot be deleted
        monkeypatch.setattr(Path, "unlink", refusing(errno.EACCES))
    newer = account.resume(older.file.path, take_over=True)
    older.resign(0)
    assert older.taken_over and not older.in_play and not load(newer.file.path).over
    with pytest.raises(AlreadyOpen, match="resume --take-over mine"):
        account.resume(newer.file.path)
    newer.act(newer.game.actor, newer.asked, Reload())
    newer.close()
    assert store.names() == ["mine"] and len(account.resume(newer.file.path).record.moves) == 1


def test_a_game_is_taken_again_from_the_copy_that_took_it(account, store, impatient):
    first = account.start(played("Ann", "Bob", moves=0), "mine")
    second = account.resume(first.file.path, take_over=True)
    third = account.resume(first.file.path, take_over=True)
    for older in (first, second):
        older.resign(0)
        assert older.taken_over and not load(third.file.path).over
    third.close()
    store.delete(third.file.path)
    assert [path.name for path in store.folder.glob("*mine*")] == [".mine.toml.claim"]


@pytest.mark.parametrize("then", ["rename", "delete"])
def test_a_suspended_copy_that_lost_its_game_does_not_bring_the_save_back(account, store, impatient, then):
    suspended = account.start(played("Ann", "Bob", moves=0), "mine")
    account.resume(suspended.file.path, take_over=True).close()
    store.rename(store.find("mine"), "new") if then == "rename" else store.delete(store.find("mine"))
    suspended.act(0, suspended.asked, Reload())
    assert suspended.taken_over and "mine" not in store.names_in_use()


@not_on_windows("needs flock")
def test_a_lock_that_another_machine_left_on_a_shared_drive(account, store, monkeypatch, impatient):
    monkeypatch.setattr("fcntl.flock", refusing(errno.ENOLCK))
    path = store.find(store.add(played("Ann", "Bob", moves=0), "mine"))
    (store.folder / ".mine.toml.pid.lock").write_text("4242\nthe-machine-that-crashed\n")
    with pytest.raises(AlreadyOpen):
        account.resume(path)
    table = account.resume(path, take_over=True)
    table.act(table.game.actor, table.asked, Reload())
    table.close()
    assert len(account.resume(path).record.moves) == 1


def test_the_flag_and_the_line_by_line_menu_take_over(cli, account, impatient):
    older = account.start(played("Ann", "tuned", moves=0), "mine")
    assert cli("resume", "--take-over").status == 0 and older.file.taken_over()
    older = account.resume(older.file.path)
    cli(typed="continue\nno\n")
    assert not older.file.taken_over()
    cli(typed="continue\nyes\n")
    assert older.file.taken_over()


@in_loop
async def test_the_menu_offers_to_take_over(account, impatient):
    older = account.start(played("Ann", "tuned", moves=0), "mine")
    async with playing(account) as player:
        assert "already open" in await player.click("Continue")
        await player.press("right enter")
        await player.wait_for("Your turn")
        assert older.file.taken_over()
