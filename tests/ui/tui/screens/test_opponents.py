import pytest

from dragonwood_tui.words.cast import CAST, shown_names
from tests.rigging import played
from tests.ui.driving import in_loop, playing

pytestmark = pytest.mark.usefixtures("no_guard")


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (45, 30), (40, 20), (80, 16)])
@in_loop
async def test_the_gallery_shows_every_opponent_and_one_click_plays(account, size):
    async with playing(account, size=size) as player:
        screen = await player.click("New game")
        assert all(f"{n} {own.name}" in screen for n, own in enumerate(CAST.values(), 1))
        assert "Other bots" in screen and "threshold" not in screen
        await player.click("6 Bram")
        assert shown_names(player.app.table.record) == ["You", "Bram"]


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ("7", ["You", "expert"]),
        ("enter", ["You", "easy"]),
        ("right down enter", ["You", "hard"]),
        ("9 down enter", ["You", "cautious"]),
        ("8 down left enter", ["You", "normal", "tuned"]),
    ],
)
@in_loop
async def test_each_kind_of_game_is_reached_by_keys(account, keys, names):
    async with playing(account) as player:
        await player.click("New game")
        await player.press(keys)
        assert player.app.table.record.names == names


@in_loop
async def test_only_a_first_launch_leads_to_the_guided_game(account):
    async with playing(account) as player:
        assert "The GOAL" in await player.press("enter enter")
    account.store.delete(account.store.find(account.store.names()[0]))
    account.store.add(played("Ann", "eager", variants=["short_game"]), "done")
    async with playing(account) as player:
        assert "New here" not in player.text
        assert "choose an opponent" in await player.press("enter")
