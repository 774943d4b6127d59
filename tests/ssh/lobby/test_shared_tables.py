"""The lobby's rules, with no ssh."""

import pytest

from dragonwood_tui.api import Reload
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.support.errors import BadInput
from saves.store import SaveFile
from tests.ssh.lobbying import guest, lobby_in, open_table, play_out, sit
from tests.ui.driving import in_loop


@in_loop
async def test_nothing_is_shown_or_played_until_every_seat_is_filled(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table = open_table(lobby, "ann", "")
        ann = sit(lobby, table, "ann")
        assert "1 more player" in ann.do(Do.RELOAD) and not ann.scene.view.hand
        assert not table.act(0, table.asked, Reload())
        lobby.join(table, "SHA256:bob", "Ann")
        assert ann.scene.view.hand and table.record.names == ["ann", "Ann 2"]
        with pytest.raises(BadInput, match="no free seat"):
            lobby.join(table, "SHA256:cat", "cat")


@in_loop
async def test_the_limits_on_tables(tmp_path):
    with lobby_in(tmp_path, tables_per_person=1, tables=2) as lobby:
        open_table(lobby, "ann", "")
        bobs = open_table(lobby, "bob", "")
        with pytest.raises(BadInput, match="Finish or leave one"):
            lobby.join(bobs, "SHA256:ann", "ann")
        with pytest.raises(BadInput, match="its limit of 2"):
            open_table(lobby, "cat", "")


@in_loop
async def test_a_bot_may_stand_in_only_for_someone_overdue_and_only_until_they_return(tmp_path):
    with lobby_in(tmp_path, away_seconds=1000) as lobby:
        table = open_table(lobby, "ann", "bob")
        ann, cat = sit(lobby, table, "ann"), sit(lobby, table, "cat")
        assert "bob is away" in ann.do(Do.RELOAD, Do.STAND_IN) and not table.stand_ins
        table.away_seconds = 0
        cat.do(Do.STAND_IN)
        assert not table.stand_ins
        ann.do(Do.STAND_IN)
        await table.play_bot(table.bot_to_move())
        assert any(line.text.startswith("tuned (for bob)") for line in ann.scene.log)
        sit(lobby, table, "bob")
        assert not table.stand_ins and not table.away


@in_loop
async def test_a_seat_given_up_goes_to_a_bot_and_the_last_to_go_closes_the_table(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table = open_table(lobby, "ann", "bob", "cat")
        play_out(table, moves=9)
        lobby.give_up(table, "SHA256:bob")
        assert table.record.people == [0, 2] and table.record.seats[1].left and table.in_play
        waiting = open_table(lobby, "dan", "")
        lobby.give_up(waiting, "SHA256:dan")
        assert lobby.tables == [table] and not waiting.file.path.exists()


@in_loop
async def test_tables_outlast_the_server(tmp_path):
    with lobby_in(tmp_path) as lobby:
        play_out(open_table(lobby, "ann", "bob"), moves=9)
    with lobby_in(tmp_path) as lobby:
        (table,) = lobby.unfinished("SHA256:bob")
        assert len(table.record.moves) == 9 and set(table.away) == {0, 1}


@in_loop
async def test_a_table_whose_save_is_open_elsewhere_waits_for_a_restart(tmp_path, caplog):
    with lobby_in(tmp_path) as lobby:
        path = open_table(lobby, "ann", "bob").file.path
    with SaveFile(path), lobby_in(tmp_path) as lobby:
        assert not lobby.tables
    assert f"{path} is open in another Dragonwood. Quit that one, and restart the server." in caplog.text
    assert "--take-over" not in caplog.text
    with lobby_in(tmp_path) as lobby:
        assert lobby.find("ann-bob").in_play


@in_loop
async def test_a_hosted_game_against_bots_is_in_its_players_record(tmp_path):
    with lobby_in(tmp_path) as lobby:
        play_out(open_table(lobby, "ann", "eager"))
        play_out(open_table(lobby, "ann", "bob", "eager"))
        assert guest(lobby, "ann").progress().record["eager"].games == 2
        assert (
            guest(lobby, "ann").progress().album
            and guest(lobby, "bob").progress().rivals["SHA256:ann"].games == 1
        )
