"""The lobby on the full screen, with no ssh."""

import pytest

from dragonwood_tui.ssh.views.app import GuestApp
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
async def test_a_sentence_typed_in_the_lobby_leaves_no_complaint_about_its_first_letter(tmp_path):
    with lobby_in(tmp_path) as lobby:
        async with GuestApp(guest(lobby, "cat")).run_test() as pilot:
            player = Player(pilot)
            await player.wait_for("Leaderboard")
            assert "does nothing" in await player.press("w")
            assert "does nothing" not in await player.press("e enter") and "cat says: we" in player.text
