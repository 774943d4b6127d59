"""The replay's buttons."""

import pytest

from dragonwood_tui.ui.tui.screens.replay import ReplayScreen
from tests.rigging import played
from tests.ui.driving import in_loop, lines, playing


@pytest.mark.parametrize("size", [(40, 20), (80, 24)])
@in_loop
async def test_the_buttons_show_arrows_and_step_at_any_size(account, size):
    async with playing(account, size=size) as ann:
        await ann.app.push_screen(ReplayScreen(account, played("Ann", "eager", moves=4)))
        await ann.wait_for("Replay 1/")
        table = "\n".join(lines(ann.app)[:-1])
        assert "→" in table and "←" in table and "Right" not in table and "Left" not in table
        assert "Replay 2/" in await ann.click("→")
        assert "Replay 1/" in await ann.click("←")
