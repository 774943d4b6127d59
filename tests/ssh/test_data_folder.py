"""A real data folder that a 1.1.0 server wrote, without its host key and its lock files.

Ann was invited twice, for two keys. With each she lost a rated game and left a private game unfinished.
With the first she is also five moves into a shared game with Bob.
"""

import shutil

import pytest

from dragonwood_tui.ssh.auth.invitations import InvitationStore
from dragonwood_tui.ssh.lobby.account import GuestAccount
from saves.store import load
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
    contents = InvitationStore(folder).read()
    keys = [(each.name, each.fingerprint) for each in contents.invitations]
    assert keys == [("ann", ANN_FIRST_KEY), ("ann", ANN_SECOND_KEY), ("bob", BOB_KEY)]
    assert (contents.server.address, contents.server.port) == ("127.0.0.1", 38035)


@pytest.mark.parametrize(
    ("key", "private_moves", "opponent", "rating"),
    [(ANN_FIRST_KEY, 11, "easy", 1389), (ANN_SECOND_KEY, 6, "normal", 1418)],
)
@in_loop
async def test_each_key_keeps_its_save_its_record_and_its_rating(
    folder, key, private_moves, opponent, rating
):
    with lobby_in(folder) as lobby:
        account = GuestAccount(lobby, key, "ann", {})
        assert len(load(account.latest().path).moves) == private_moves
        assert [record.names for record, _ in account.finished_games()] == [["ann", opponent]]
        assert {name: score.games for name, score in account.profile.record().items()} == {opponent: 1}
        (row,) = (row for row in lobby.leaderboard.rows(key) if row.fingerprint == key)
        assert (row.name, row.rating, row.games, row.wins) == ("ann", rating, 1, 0)


@in_loop
async def test_every_table_opens_and_the_unfinished_one_plays_to_its_end(folder, caplog):
    with lobby_in(folder) as lobby:
        moves = {table.name: len(table.record.moves) for table in lobby.tables}
        assert moves == {"table": 102, "table-2": 89, "table-3": 5} and caplog.text == ""
        (table,) = lobby.unfinished(BOB_KEY)
        assert (table.seats_of(ANN_FIRST_KEY), table.seats_of(BOB_KEY)) == ([0], [1])
        play_out(table)
        assert load(table.file.path).over
