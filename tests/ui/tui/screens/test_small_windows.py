"""The screens other than the table, at the smallest sizes."""

import pytest
from textual.widgets import Button

from tests.harness.games import game
from tests.rigging import played
from tests.ui.driving import in_loop, playing


@pytest.mark.parametrize("size", [(40, 20), (80, 16), (71, 23)])
@in_loop
async def test_every_other_screen_keeps_its_buttons_and_its_focus_in_sight(account, size, no_guard):
    async def check(keys, words):
        await ann.press(keys)
        assert words in " ".join((await ann.wait_for(words.split()[0])).split()), ann.text
        screen = ann.app.screen
        for button in screen.query(Button):
            assert str(button.label) in ann.text, ann.text
        if screen.focused:
            assert screen.region.contains_region(screen.focused.region), ann.text

    account.store.add(played("Ann", "Bob", "easy", "hard", variants=["short_game"]), "done")
    async with playing(account, size=size) as ann:
        await check("", "Quit")
        await check("enter", "9 Other bots")
        await check("8 left down down right down down right" + " down" * 9, "Save as")
        await check("escape escape up up enter", "ASCII only")
        await check("escape question_mark right right", "Spooky Spiders")
        await check("escape home down enter enter", "Delete")
        await check("enter", "Rematch")
        assert all(str(score) in ann.text for score in ann.app.table.game.scores())
        await check("right enter", "mistake")


def test_a_narrow_windows_buttons_are_first_drawn_where_they_stay(account):
    """If they started in brackets and then moved, a quick click would miss them."""
    account.store.add(played("Ann", "easy", variants=["short_game"]), "done")
    with game(str(account.store.folder), "resume", "done", size=(45, 30)) as terminal:
        terminal.wait_for("Rematch  Analysis  Menu  Quit")
        terminal.press("?", "Keys  Rules")
        assert b"[ Rematch" not in terminal.output and b"[ Keys" not in terminal.output
