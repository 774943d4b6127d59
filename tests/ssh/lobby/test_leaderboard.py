"""What leaving a game does to a rating on a server."""

import pytest

from dragonwood_tui.ssh.lobby.leaderboard import STARTING_RATING
from tests.ssh.lobbying import guest, lobby_in, open_table, play_out
from tests.ui.driving import in_loop


def ratings(lobby):
    return {row.name: row.rating for row in lobby.leaderboard.rows("") if row.games}


@pytest.mark.parametrize("rivals", [["normal"], ["normal", "normal", "normal"]])
@in_loop
async def test_giving_up_a_seat_against_a_level_costs_what_resigning_does(tmp_path, rivals):
    with lobby_in(tmp_path) as lobby:
        open_table(lobby, "ann", *rivals).resign(0)
        lobby.give_up(open_table(lobby, "bob", *rivals), "SHA256:bob")
        assert ratings(lobby) == {"ann": STARTING_RATING - 32, "bob": STARTING_RATING - 32}
        assert guest(lobby, "bob").profile.record()["normal"].games == 1


@in_loop
async def test_giving_up_a_seat_before_the_game_begins_costs_nothing(tmp_path):
    with lobby_in(tmp_path) as lobby:
        lobby.give_up(open_table(lobby, "ann", "normal", ""), "SHA256:ann")
        assert ratings(lobby) == {}


@in_loop
async def test_giving_up_against_one_person_gives_them_the_win(tmp_path):
    with lobby_in(tmp_path) as lobby:
        lobby.give_up(open_table(lobby, "ann", "bob"), "SHA256:ann")
        assert ratings(lobby) == {"ann": STARTING_RATING - 32, "bob": STARTING_RATING + 32}


@pytest.mark.parametrize("resigners", [[0], [0, 1], [0, 1, 2], [2, 1, 0]])
@in_loop
async def test_everyone_who_resigns_loses_rating_in_whatever_order_they_go(tmp_path, resigners):
    with lobby_in(tmp_path) as lobby:
        table = open_table(lobby, "ann", "bob", "cat", "hard")
        for seat in resigners:
            table.resign(seat)
        play_out(table)
        for seat in resigners:
            assert ratings(lobby)[table.record.names[seat]] < STARTING_RATING
