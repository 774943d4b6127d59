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
    account.store.add(played("Ann", "eager", variants=["short_game"]), "done")
    async with playing(account) as player:
        assert "New here" not in player.text
        assert "1 Pip" in await player.press("enter")


@in_loop
async def test_a_second_player_is_added_and_each_keeps_their_own_choice_of_game(account):
    account.profile.count(played("You", "easy"))
    async with playing(account) as family:
        assert "add a player" in await family.click("New game")
        assert "whoever has played so far" in await family.press("n enter M i a enter")
        assert "Mia's portrait" in await family.press("D a d enter")
        assert "Dad" in await family.press("5") and account.player == "Mia"
        await family.press("space tab")
        assert account.player == "Dad" and account.progress().record
        await family.click("Mia")
        assert "Friendly" in await family.press("1")
        assert family.app.table.record.names == ["Mia", "easy"]
    assert [(each.name, each.portrait, each.friendly) for each in account.players()] == [
        ("Dad", "Knight", False),
        ("Mia", "Witch", True),
    ]
