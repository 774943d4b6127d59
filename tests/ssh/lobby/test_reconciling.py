"""A change to the people, while they are at their tables."""

from dragonwood_tui.ssh.chores import Chores
from tests.ssh.lobbying import guest, lobby_in, seated
from tests.ui.driving import in_loop


@in_loop
async def test_a_new_name_shows_at_once_at_the_table(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table, ann, bob = seated(lobby, "ann", "bob")
        Chores(lobby).rename("ann", "anna")
        assert ann.scene.names == bob.scene.names == ["anna", "bob"] and table.name == "anna-bob"


@in_loop
async def test_the_others_play_on_without_someone_removed_who_stays_off_the_leaderboard(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table, *_ = seated(lobby, "eve", "ann", "bob")
        Chores(lobby).remove("eve")
        assert table.in_play and table.record.seats[0].left
        table.resign(1)
        rows = lobby.leaderboard.rows(guest(lobby, "bob").person_id)
        assert [row.name for row in rows if row.games] == ["bob", "ann"]
