"""The pages under Learn."""

from dataclasses import replace

from dragonwood_tui.config.cards import changed_deck
from tests.rigging import played
from tests.ui.driving import in_loop, playing


@in_loop
async def test_learn_has_the_page_on_how_to_win(account):
    async with playing(account) as player:
        await player.press("enter")
        assert "Count on the odds" in await player.click("Read how to win")
        assert "keep your largest colour" in await player.press("end")


def test_the_line_by_line_game_has_it_too(cli):
    assert "Count on the odds" in cli("--plain", typed="strategy\n").out


@in_loop
async def test_learn_shows_the_configs_cards_and_a_table_shows_its_own(account):
    account.config = replace(account.config, deck=changed_deck({"Bats": {"points": 9}}))
    async with playing(account) as player:
        await player.press("enter")
        assert "Crazy Bats has 9 points (usually 1)" in await player.click("See all the cards")
    async with playing(account, played("Ann", "easy", moves=0)) as player:
        page = await player.press("? right right")
        assert "Spooky Spiders" in page and "Changed" not in page
