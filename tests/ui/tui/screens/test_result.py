"""The result screen says what the game meant, and leads on."""

import json

import pytest

from dragonwood_tui.words.cast import bot_label
from saves.rating import nearest_level
from tests.play.seating import badly_played
from tests.rigging import played
from tests.ui.driving import in_loop, playing

pytestmark = pytest.mark.usefixtures("no_guard")


@pytest.mark.parametrize("size", [(40, 20), (80, 24)])
def test_it_agrees_with_the_review_and_the_board(cli, account, size):
    record = badly_played()
    account.store.add(record, "lost")
    facts = json.loads(cli("review", "lost", "--json").out)
    accuracy, mistakes = f"{facts['players'][0]['accuracy']:.0%}", len(facts["players"][0]["mistakes"])

    @in_loop
    async def look():
        async with playing(account, record, size) as ann:
            screen = await ann.wait_for("50%┤")
            assert f"{accuracy}  {mistakes} mistakes" in screen
            assert f"On turn {facts['turning_point']['turn']} " in screen
            await ann.click("On turn")
            assert ann.app.screen.board.index == facts["turning_point"]["move"] - 1
            await ann.press("escape right enter")
            assert f"{mistakes} mistakes" in await ann.wait_for(f"{accuracy} accuracy")

    look()


@in_loop
async def test_it_shows_the_ratings_change_and_one_key_starts_the_next_game(account):
    earlier, record = (played("Ann", "normal", seed=seed, variants=["short_game"]) for seed in (1, 2))
    account.profile.count(earlier)
    assert account.profile.rating_change(earlier).before is None
    before = round(account.profile.read().rating)
    account.profile.count(record)
    rating = account.profile.read().rating
    assert account.profile.rating_change(earlier) is None and round(rating) != before
    async with playing(account, record) as ann:
        assert f"{round(rating)} {'▲' if rating > before else '▼'} {abs(round(rating) - before)}" in ann.text
        assert bot_label(nearest_level(rating)) in ann.text
        await ann.press("y")
        assert ann.app.table.record.names == ["Ann", nearest_level(rating)] and not ann.app.table.record.over
