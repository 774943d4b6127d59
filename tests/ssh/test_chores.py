"""`dragonwood host` while the server is stopped, on the data folder that a 1.1.0 server wrote."""

import asyncio
import os
import shutil
from types import SimpleNamespace

import pytest

from dragonwood_tui.ssh import requests
from dragonwood_tui.ssh.chores import Chores
from dragonwood_tui.ssh.data_folder import folder_lock
from saves.store import load
from tests.harness.terminal import DRAGONWOOD, ENTER, Pty
from tests.rigging import FIXTURES
from tests.ssh.lobbying import lobby_in
from tests.ssh.test_upgrade import ANN_FIRST_KEY, ANN_SECOND_KEY


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "server-1.1.0", tmp_path / "data")


@pytest.fixture
def host(cli, folder):
    return lambda *words: cli("host", *words, "--data-dir", folder)


def reopened(folder):
    """Return the lobby as the next server would find it."""

    async def reopen():
        with lobby_in(folder) as lobby:
            return lobby

    return asyncio.run(reopen())


def leaders(folder):
    return [row.name for row in reopened(folder).leaderboard.rows("") if row.games]


def test_status_lists_the_people_and_what_each_table_waits_for(host):
    before = load(FIXTURES / "server-1.1.0" / "tables" / "table-3.toml")
    out = host("status").out
    assert (
        "The server is stopped" in out
        and "  ann  offline  2 keys\n" in out
        and "  bob  offline  1 key\n" in out
    )
    assert (
        f"  ann-bob  ann, bob  turn 6  waiting for {before.names[before.game.actor]} since 2026-12-2" in out
    )


def test_a_new_name_shows_everywhere_and_frees_the_old_one(host, folder, cli):
    host("rename", "ann", "B0B").refused("looks like 'bob'")
    host("rename", "anne", "cat").refused("Did you mean 'ann'")
    host("rename", "ann", " ").refused("needs a letter")
    assert host("rename", "ANN", "Ann").out.startswith("Renamed ann to Ann.")
    assert host("rename", "ann", "Annie B").out == "Renamed Ann to Annie B. They now log in as AnnieB.\n"
    assert load(folder / "tables" / "table-3.toml").names == ["Annie B", "bob"]
    assert leaders(folder) == ["Annie B"]
    assert "ann@" in cli("invite", "ann", "--data-dir", folder).out
    assert "The host renamed Ann to Annie B." in (folder / "server.log").read_text()


def test_removing_someone_gives_their_seat_to_a_bot_and_bars_their_keys(host, folder):
    assert "They lost their seat at ann-bob" in host("remove", "ann").out
    assert load(folder / "tables" / "table-3.toml").people == [1] and leaders(folder) == []
    lobby = reopened(folder)
    assert [person.name for person in lobby.people] == ["bob"]
    assert lobby.people.data.barred_keys == [ANN_FIRST_KEY, ANN_SECOND_KEY]
    assert len(lobby.store_of(ANN_FIRST_KEY).names()) == 2


def test_removing_asks_first_at_a_terminal(host, folder):
    with Pty([*DRAGONWOOD, "host", "remove", "ann", "--data-dir", folder]) as terminal:
        terminal.wait_for("Remove ann for good, and take their seat at ann-bob")
        terminal.press(ENTER, "Nothing was changed")
    assert "ann-bob  ann, bob" in host("status").out


def test_one_key_is_removed_alone(host, folder):
    host("remove", ANN_FIRST_KEY)
    assert [key.fingerprint for key in reopened(folder).people.find("ann").keys] == [ANN_SECOND_KEY]
    assert "ann-bob  ann, bob" in host("status").out


def test_a_closed_table_counts_for_nobody_and_its_save_is_kept(host, folder):
    host("close", "../invitations").refused("Choose from ann-bob")
    assert "It counts for nobody" in host("close", "Ann-Bob").out
    assert "No table is unfinished" in host("status").out and leaders(folder) == ["ann"]
    assert len(load(folder / "closed" / "ann-bob.toml").moves) == 5


def test_an_announcement_waits_for_the_server_but_an_abandoned_chore_does_not(host, folder):
    host("say", " ").refused("1 to 200 characters")
    assert "when it starts" in host("say", "Back", "at\nnine.").out
    requests.send(folder, requests.Request("remove", ["ann"]))
    for path in folder.glob(".request-*"):
        os.utime(path, (0, 0))
    told, lobby = [], reopened(folder)
    requests.answer_all(Chores(lobby, [SimpleNamespace(announce=told.append)]))
    assert told == ["From the host: Back at nine."] and lobby.people.named("ann")
    assert not [*folder.glob(".request-*"), *folder.glob(".answer-*")]


def test_a_server_that_does_not_answer_is_left_no_request(host, folder, monkeypatch):
    monkeypatch.setattr(requests, "ANSWER_SECONDS", 0.1)
    with folder_lock(folder, timeout=0):
        assert "Nothing was changed" in host("remove", "ann").err
    assert not list(folder.glob(".request-*"))


def test_a_wrong_folder_or_a_damaged_file_is_named_and_left_alone(host, folder, cli, tmp_path):
    cli("host", "status", "--data-dir", tmp_path / "typo").refused("No server has run from")
    assert not (tmp_path / "typo").exists()
    (folder / "people.toml").write_text("format = 1\n[[people]]\n")
    host("remove", "ann").refused("people.toml")
    assert (folder / "people.toml").read_text() == "format = 1\n[[people]]\n"
