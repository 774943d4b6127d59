"""Keys chosen in the config."""

from dataclasses import replace

import pytest

from dragonwood_tui.config.keys import keymap
from tests.rigging import rigged
from tests.ui.driving import in_loop, playing

pytestmark = pytest.mark.usefixtures("no_guard")


@in_loop
async def test_keys_can_be_remapped_and_the_hand_sorted(account):
    account.config = replace(
        account.config, keys=keymap({"reload": "x", "down": "j", "confirm": ["g", "tab"]})
    )
    record = rigged("R9 G1", "", names=("Ann", "eager"), deck="R2")
    async with playing(account, record) as ann:
        assert "r does nothing here" in await ann.press("r") and record.moves == []
        assert "x Reload" in await ann.press("escape")
        await ann.press("X")
        assert list(map(str, ann.app.controller.scene().items)) == ["G1", "R2", "R9"]
        await ann.press("s")
        assert list(map(str, ann.app.controller.scene().items)) == ["R2", "R9", "G1"]
        for key in "mjg":
            await ann.press(key)
        await ann.wait_for("A name for this save")
