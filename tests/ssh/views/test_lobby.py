"""The lobby on the full screen, with no ssh."""

import pytest

from dragonwood_tui.ssh.views.guest_app import GuestApp
from tests.ssh.lobbying import guest, lobby_in, open_table
from tests.ui.driving import Player, in_loop


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
@in_loop
async def test_a_busy_lobby_keeps_the_ways_to_play_in_sight(tmp_path, size):
    with lobby_in(tmp_path) as lobby:
        open_table(lobby, "ann", "")
        for number in range(30):
            open_table(lobby, f"host{number}", f"guest{number}")
        async with GuestApp(guest(lobby, "cat")).run_test(size=size) as pilot:
            shown = await Player(pilot).wait_for("Watch")
            assert "Join" in shown and "Open a new table" in shown and "Leaderboard" in shown


@in_loop
async def test_a_guest_who_joins_a_table_is_taken_to_it_under_its_new_name(tmp_path):
    with lobby_in(tmp_path) as lobby:
        open_table(lobby, "ann", "")
        async with GuestApp(guest(lobby, "bob")).run_test() as pilot:
            bob = Player(pilot)
            await bob.wait_for("Join")
            await bob.press("enter")
            assert "Table ann. Players: ann (away). " in await bob.wait_for("Watch")
            assert "There is no table" not in await bob.press("enter")
            await bob.wait_for("ann to play")
        assert [table.name for table in lobby.tables] == ["ann-bob"]


@in_loop
async def test_the_form_opens_a_slow_table_for_a_friend_whose_login_offers_the_seat(tmp_path):
    with lobby_in(tmp_path) as lobby:
        lobby.people.add("SHA256:bob", "bob")
        async with GuestApp(guest(lobby, "ann")).run_test() as pilot:
            ann = Player(pilot)
            await ann.wait_for("Leaderboard")
            await ann.press("enter")
            await ann.click("live")
            await ann.press("right down b o v")
            assert "Did you mean 'bob'" in await ann.press("enter")
            await ann.press("backspace b enter")
            await ann.wait_for("Your turn")
            await ann.press("r enter")
            await ann.wait_for("Waiting for bob to join")
            pilot.app.release_table()
        async with GuestApp(guest(lobby, "bob")).run_test() as pilot:
            bob = Player(pilot)
            await bob.wait_for("ann kept a seat for you at a slow table (7 days). y accepts")
            await bob.press("y enter")
        (table,) = lobby.tables
        assert table.in_play and (table.name, table.record.terms.days) == ("ann-bob", 7)
        assert table.record.moves == ["reload"]
