"""The review of a finished game."""

import re

import pytest

from tests.rigging import played
from tests.ui.driving import in_loop, playing

pytestmark = pytest.mark.usefixtures("no_guard")


@in_loop
async def test_a_click_on_play_from_starts_a_game_before_that_mistake(account):
    record = played("random", "tuned", variants=["short_game"])
    async with playing(account, record) as ann:
        await ann.press("question_mark")
        assert "Grumpy Troll" in await ann.click("[ Cards ]")
        await ann.press("escape right enter")
        move = int(re.search(r"Play from (\d+)", await ann.wait_for("Play from"))[1])
        await ann.click("Play from")
        assert ann.app.table.record is not record
        assert ann.app.table.record.moves[: move - 1] == record.moves[: move - 1]
