import re
from unittest.mock import Mock

import pytest

from dragonwood_tui.support.errors import Problem
from dragonwood_tui.words.cards import ON_SCREEN, short_name
from dragonwood_tui.words.position import in_table_order
from saves.store import SaveFile
from tests.rigging import played
from tests.ui.driving import in_loop, playing


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
@in_loop
async def test_the_preview_follows_the_cursor_and_shows_no_hand(account, size):
    account.store.add(played("Ann", "normal", variants=["short_game"]), "done")
    account.store.add(record := played("Ann", "Bob", "normal", moves=12), "sunday")
    async with playing(account, size=size) as player:
        screen = await player.click("Load")
        assert all(short_name(card) in screen for _, card in in_table_order(record.game.view(0))[:4])
        assert (
            re.search(r"(?s)Unfinished.*sunday.*Finished.*done +\w+ won with", screen)
            and "normal" not in screen
        )
        assert not ON_SCREEN.search(screen)
        assert "wins!" not in screen and "wins!" in await player.press("down")


@in_loop
async def test_saves_that_cannot_be_listed_are_reported_once_and_leave_the_menu_usable(account, monkeypatch):
    monkeypatch.setattr(account.store, "names", Mock(side_effect=Problem("Cannot read the saves.")))
    async with playing(account) as player:
        assert "Cannot read the saves." in await player.click("Load")
        assert "Cannot read" not in await player.press("enter") and "New game" in player.text


@in_loop
async def test_deleting_a_rated_game_warns_and_takes_it_off_the_list(account):
    account.store.add(played("Ann", "easy", moves=9), "sunday")
    async with playing(account) as player:
        await player.click("Load")
        assert "counts as resigning" in await player.press("enter end enter")
        assert "No saves yet" in await player.press("right enter")
    assert account.progress("Ann").rated_games == 1


@in_loop
async def test_a_save_is_renamed_and_a_taken_name_is_asked_for_again(account):
    for name in ("b", "a"):
        account.store.add(played("Ann", "eager", moves=0), name)
    async with playing(account) as player:
        await player.click("Load")
        assert "already exists" in await player.press("n B enter")
        assert " c " in await player.press("c enter")
        assert account.store.names() == ["b", "c"]
        await player.press("down n a enter")
        assert player.app.screen.current.label == "a"
        await player.press("n b enter up")
        with SaveFile(account.store.find("c")):
            assert "already open" in await player.press("n d enter")
    assert account.store.names() == ["b", "c"]
