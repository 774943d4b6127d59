"""Real data folders that older servers wrote, without their host keys and lock files.

In 1.1.0's, Ann was invited twice, for two keys. With each she lost a rated game and left a private game
unfinished. With the first she is also five moves into a shared game with Bob.
"""

import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from dragonwood_tui.ssh.lobby.guest_account import GuestAccount
from dragonwood_tui.ssh.people import People
from dragonwood_tui.ssh.upgrade import upgrade_folder
from saves.record import Record, Seat
from saves.store import Store, load
from tests.rigging import FIXTURES
from tests.ssh.lobbying import lobby_in, play_out
from tests.ui.driving import in_loop

ANN_FIRST_KEY = "SHA256:GOIcP8r8VCptrGWQwGlkTzikOIr/bnh0nsrMyZmOHGw"
ANN_SECOND_KEY = "SHA256:VH+DrwweuMZVjfX16/DsU8qbTTZAa6nOqhh/IzjtwQo"
BOB_KEY = "SHA256:yy2BTzW+y6SHm56Gw08oSq4YVxpNN8w6R+JkMHSD8p0"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "server-1.1.0", tmp_path / "data")


def test_the_invited_keys_are_kept(folder):
    upgrade_folder(folder)
    (people := People(folder)).load()
    keys = [(person.name, key.fingerprint) for person in people for key in person.keys if key.invited]
    assert keys == [("ann", ANN_FIRST_KEY), ("ann", ANN_SECOND_KEY), ("bob", BOB_KEY)]
    assert (people.data.server.address, people.data.server.port) == ("127.0.0.1", 38035)


def what_ann_has(lobby):
    ann = lobby.people.find("ann")
    account = GuestAccount(lobby, ann.id, ann.name, {})
    return {
        "keys": [key.fingerprint for key in ann.keys],
        "saves": sorted(len(load(entry.path).moves) for entry in account.store.entries()),
        "finished": sorted(
            (record.names[1], record.saved) for record, _ in account.finished_games(account.player)
        ),
        "record": {name: score.games for name, score in account.progress().record.items()},
        "rated games": account.progress().rated_games,
        "leaders": [(row.name, row.rating, row.games) for row in lobby.leaderboard.rows(ann.id) if row.games],
    }


def both_of_anns_keys():
    ended = [
        load(FIXTURES / "server-1.1.0" / "tables" / name).saved for name in ("table.toml", "table-2.toml")
    ]
    return {
        "keys": [ANN_FIRST_KEY, ANN_SECOND_KEY],
        "saves": [6, 11],
        "finished": list(zip(["easy", "normal"], ended, strict=True)),
        "record": {"easy": 1, "normal": 1},
        "rated games": 2,
        "leaders": [("ann", 1389, 1)],
    }


@in_loop
async def test_keys_invited_under_one_name_become_one_person_once(folder):
    contents = []
    for _ in range(2):
        with lobby_in(folder) as lobby:
            assert [person.name for person in lobby.people] == ["ann", "bob"]
            assert what_ann_has(lobby) == both_of_anns_keys()
        contents.append({path: path.read_bytes() for path in folder.rglob("*") if path.is_file()})
    assert contents[0] == contents[1]


@in_loop
async def test_the_rating_with_more_games_stays(folder):
    path = folder / "leaderboard.toml"
    path.write_text(path.read_text().replace("1418.0\ngames = 1", "1418.0\ngames = 2"))
    with lobby_in(folder) as lobby:
        assert what_ann_has(lobby)["leaders"] == [("ann", 1418, 2)]


class PowerCut(BaseException):
    pass


def cut_the_power(monkeypatch, after):
    """Let this many files be renamed, replaced or deleted, and fail every later attempt."""
    steps = count()

    def failing(real):
        def step(*arguments, **options):
            if next(steps) >= after:
                raise PowerCut
            return real(*arguments, **options)

        return step

    for owner, name in ((os, "replace"), (Path, "rename"), (Path, "unlink")):
        monkeypatch.setattr(owner, name, failing(getattr(owner, name)))


@in_loop
async def test_the_merge_can_be_interrupted_at_every_step(folder, monkeypatch):
    expected = both_of_anns_keys()
    for steps in count():
        copy = shutil.copytree(folder, folder.with_name(f"after-{steps}"))
        with monkeypatch.context() as patch:
            cut_the_power(patch, steps)
            try:
                with lobby_in(copy):
                    break
            except PowerCut:
                pass
        # A copy, since this process has not died and may still hold a table's lock.
        with lobby_in(shutil.copytree(copy, folder.with_name(f"restarted-{steps}"))) as lobby:
            assert what_ann_has(lobby) == expected, steps
    assert steps > 5


@in_loop
async def test_two_keys_that_sat_at_one_table_finish_it_as_two_people_with_no_rating(folder):
    seats = [Seat("ann", person_id=ANN_FIRST_KEY), Seat("ann 2", person_id=ANN_SECOND_KEY)]
    Store(folder / "tables").add(Record.deal(seats, 7, 0, ["short_game"]), "twins")
    with lobby_in(folder) as lobby:
        table, people = lobby.find("ann-ann 2"), lobby.people.with_key(ANN_SECOND_KEY)
        assert table.record.names == [person.name for person in people] == ["ann", "ann 2"]
        assert [table.seats_of(person.id) for person in people] == [[0], [1]]
        play_out(table)
        assert what_ann_has(lobby)["leaders"] == [("ann", 1389, 1)]


@in_loop
async def test_on_a_server_that_was_open_matching_names_merge_nobody(folder):
    (folder / "invitations.toml").unlink()
    with lobby_in(folder) as lobby:
        names = {person.id: person.name for person in lobby.people}
        assert names == {ANN_FIRST_KEY: "ann", ANN_SECOND_KEY: "ann 2", BOB_KEY: "bob"}
        assert {row.name for row in lobby.leaderboard.rows("") if row.games} == {"ann", "ann 2"}
        assert all(len(lobby.store_of(key).names()) == 1 for key in (ANN_FIRST_KEY, ANN_SECOND_KEY))


@in_loop
async def test_every_table_opens_and_the_unfinished_one_plays_to_its_end(folder, caplog):
    with lobby_in(folder) as lobby:
        moves = {table.file.path.stem: len(table.record.moves) for table in lobby.tables}
        assert moves == {"table": 102, "table-2": 89, "table-3": 5} and caplog.text == ""
        (table,) = lobby.unfinished(BOB_KEY)
        assert (table.seats_of(ANN_FIRST_KEY), table.seats_of(BOB_KEY)) == ([0], [1])
        play_out(table)
        assert load(table.file.path).over


@in_loop
async def test_a_folder_of_1_2_0_opens_with_nothing_lost(tmp_path, caplog):
    """Dad was never invited, and Eve was removed. Ann's second key began a game under another name."""
    folder = shutil.copytree(FIXTURES / "server-1.2.0", tmp_path / "data")
    with lobby_in(folder) as lobby:
        ann, dad, data = lobby.people.find("ann"), lobby.people.find("dad"), lobby.people.data
        assert [[key.invited for key in person.keys] for person in (ann, dad)] == [[True, True], [False]]
        assert [each.name for each in data.invitations] == ["cat"] and data.server.port == 35521
        assert len(data.removed_ids) == len(data.barred_keys) == len(lobby.store_of(ann.id).names()) == 1
        rows = lobby.leaderboard.rows("")
        assert [(row.name, row.rating) for row in rows if row.games] == [("ann", 1482), ("dad", 1418)]
        summary = GuestAccount(lobby, dad.id, dad.name, {}).agenda_summary()
        assert summary == "Waiting for you: ann-dad-2. Invitations: ann-dad-3."
        slow = lobby.find("ann-dad-2")
        assert slow.notes.talk[0].text == "ann says: Your move soon"
        assert slow.notes.seats[1].waited_since == 1798907421
    saves = [*folder.rglob("*.toml"), *folder.rglob("*.bak")]
    assert len(saves) > 8 and not any(path.stat().st_mode & 0o077 for path in saves if path.parent != folder)
    assert caplog.text == "" and not (folder / "invitations.toml").exists()
