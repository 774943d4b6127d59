"""A change to the people, while they are at their tables."""

from dragonwood_tui.ssh.chores import Chores
from saves.store import Store
from tests.ssh.lobbying import lobby_in, open_table, play_out, seated
from tests.ui.driving import in_loop


@in_loop
async def test_a_new_name_shows_at_once_at_the_table(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table, ann, bob = seated(lobby, "ann", "bob")
        Chores(lobby).rename("ann", "anna")
        assert ann.scene.names == bob.scene.names == ["anna", "bob"] and table.name == "anna-bob"


@in_loop
async def test_removing_someone_rates_nothing_and_the_others_play_on(tmp_path):
    with lobby_in(tmp_path) as lobby:
        pair, three = open_table(lobby, "eve", "ann"), open_table(lobby, "eve", "ann", "bob")
        waiting = open_table(lobby, "cat", "eve", "")
        open_table(lobby, "eve", "normal")
        Chores(lobby).remove("eve")
        assert lobby.tables == [pair, three, waiting] and waiting.free_seats == [1, 2]
        assert Store(tmp_path / "closed").names() == ["eve-Fern"]
        play_out(pair)
        assert not any(row.games for row in lobby.leaderboard.rows(""))
        three.resign(1)
        play_out(three)
        assert [row.name for row in lobby.leaderboard.rows("") if row.games] == ["bob", "ann"]
