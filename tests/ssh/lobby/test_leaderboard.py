"""What leaving a game does to a rating on a server."""

import shutil

import pytest

from ai.specs import RATINGS
from dragonwood_tui.play.debrief import Debrief
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.ssh.lobby.leaderboard import STARTING_RATING, Leaderboard
from dragonwood_tui.ssh.people import People
from dragonwood_tui.support.errors import BadInput
from tests.rigging import FIXTURES
from tests.ssh.lobbying import guest, lobby_in, open_table, play_out, seated
from tests.ui.driving import in_loop


def ratings(lobby):
    return {row.name: row.rating for row in lobby.leaderboard.rows("") if row.games}


@pytest.mark.parametrize("rivals", [["normal"], ["normal", "normal", "normal"]])
@in_loop
async def test_giving_up_a_seat_against_a_level_costs_what_resigning_does(tmp_path, rivals):
    with lobby_in(tmp_path) as lobby:
        open_table(lobby, "ann", *rivals).resign(0)
        play_out(table := open_table(lobby, "bob", *rivals), moves=1)
        lobby.give_up(table, "SHA256:bob")
        assert ratings(lobby) == {"ann": STARTING_RATING - 32, "bob": STARTING_RATING - 32}
        assert guest(lobby, "bob").progress().record["normal"].games == 1


@in_loop
async def test_giving_up_a_seat_before_every_person_has_moved_makes_no_result(tmp_path):
    with lobby_in(tmp_path) as lobby:
        lobby.give_up(open_table(lobby, "ann", "normal", ""), "SHA256:ann")
        lobby.give_up(open_table(lobby, "ann", "normal"), "SHA256:ann")
        table, ann, bob = seated(lobby, "ann", "bob")
        ann.do(Do.RELOAD, Do.RESIGN)
        ann.do(ann.reply.yes)
        assert lobby.tables == [table] and table.record.people == [1]
        bob.do(Do.RESIGN)
        bob.do(bob.reply.yes)
        assert ratings(lobby) == {} and not lobby.tables and not guest(lobby, "ann").progress().record


@in_loop
async def test_taking_back_to_the_start_is_no_way_out_of_a_loss(tmp_path):
    with lobby_in(tmp_path) as lobby:
        play_out(table := open_table(lobby, "ann", "normal"), moves=20)
        table.take_back(0, seat=0)
        lobby.give_up(table, "SHA256:ann")
        assert ratings(lobby) == {"ann": STARTING_RATING - 32}


@in_loop
async def test_giving_up_against_one_person_gives_them_the_win(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table, ann, bob = seated(lobby, "ann", "bob")
        ann.do(Do.RELOAD, Do.RESIGN)
        assert "It changes no rating." in ann.reply.text
        bob.do(Do.RELOAD)
        with pytest.raises(BadInput, match="would now be resigning"):
            ann.do(ann.reply.yes)
        lobby.give_up(table, "SHA256:ann")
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


@in_loop
async def test_the_leaderboard_rates_keys_counts_a_game_once_and_skips_helped_ones(tmp_path):
    def people(lobby):
        return {row.name: row for row in lobby.leaderboard.rows("") if row.games}

    with lobby_in(tmp_path) as lobby:
        play_out(table := open_table(lobby, "ann", "bob"))
        assert table.record.outcome().winners == [0]
        helped, cat = seated(lobby, "cat", "easy")
        cat.do(Do.RELOAD, Do.UNDO)
        cat.do(cat.reply.yes)
        play_out(helped)
        play_out(open_table(lobby, "dan", "easy"))
        rows = people(lobby)
    start = RATINGS["normal"]
    assert (rows["ann"].rating, rows["bob"].rating, "cat" in rows) == (start + 32, start - 32, False)
    assert start < rows["dan"].rating < start + 10
    with lobby_in(tmp_path) as lobby:
        assert people(lobby) == rows
        assert [row.rating for row in lobby.leaderboard.rows("") if not row.games] == sorted(
            RATINGS.values()
        )[::-1]
    (tmp_path / "leaderboard.toml").unlink()  # as if the server had been killed before writing it
    with lobby_in(tmp_path) as lobby:
        assert people(lobby) == rows


def test_the_first_format_of_leaderboard_opens_and_a_damaged_one_is_left_alone(tmp_path):
    board = Leaderboard(tmp_path, People(tmp_path))
    shutil.copy(FIXTURES / "leaderboard-1.toml", board.file.path)
    board.load()
    assert [row.name for row in board.rows("") if row.games] == ["ann", "dan", "bob"]
    board.file.path.write_text("format = 1\nleaders = 3")
    with pytest.raises(BadInput, match="move it away"):
        board.load()


@in_loop
async def test_each_guests_result_shows_their_own_change_on_the_leaderboard(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table, *places = seated(lobby, "ann", "bob")
        table.resign(0)
        ann, bob = (Debrief(place.controller) for place in places)
        assert {"ann": ann.rating.after, "bob": bob.rating.after} == ratings(lobby)
        assert (ann.rating.gain, bob.rating.gain) == (-32, 32) and not ann.next_level
