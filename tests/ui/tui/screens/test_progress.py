"""The Progress screen, and the practice and the daily deal as a player sees them."""

import shutil
from datetime import date

import pytest

from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.modes import daily
from dragonwood_tui.play.table.commands import Make
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.progress import paint_progress
from dragonwood_tui.ui.tui.screens.dialogs import Ask
from saves.notebook import NotebookData, ReviewedGame
from saves.profile import HeadToHead, ProfileData
from tests.play.seating import badly_played
from tests.rigging import FIXTURES
from tests.ui.driving import in_loop, playing

pytestmark = pytest.mark.usefixtures("no_guard", "modest_coach")


def painted(size, profile, notebook):
    grid = Grid(*size, pictures=True)
    paint_progress(grid, profile, notebook, "")
    return "\n".join("".join(glyph for glyph, _ in row) for row in grid.rows)


@pytest.mark.parametrize("size", [(40, 17), (45, 27), (78, 13), (76, 20), (100, 31)])
@pytest.mark.parametrize("games", [1, 500])
def test_the_latest_game_and_the_next_rival_show_at_any_size(size, games):
    profile = ProfileData(record={f"bot{n}": HeadToHead(games, 1) for n in range(12)})
    notebook = NotebookData(games=[ReviewedGame(str(n), 0, 0.87, 2) for n in range(games)])
    screen = painted(size, profile, notebook)
    assert "87% in your last" in screen and "█" in screen and "► Pip (easy)" in screen
    assert f"1 of {games}" in screen and f"{12 - screen.count(' bot')} more" in screen


@in_loop
async def test_a_new_player_is_told_what_will_be_here_and_can_play(account):
    async with playing(account) as ann:
        assert "Your games will be charted here." in await ann.click("Progress")
        assert "Nothing to practise now." in await ann.press("enter")
        await ann.press("enter right enter")
        assert ann.app.table.record.names == ["You", "easy"]


@in_loop
async def test_a_new_game_is_charted_beside_the_old_scale_and_practised_to_a_score(account, monkeypatch):
    monkeypatch.setattr("dragonwood_tui.play.modes.practice.POSITIONS_AT_ONCE", 1)
    account.store.add(badly_played(), "lost")
    shutil.copy(FIXTURES / "notebook-1.toml", account.notebook.path)
    async with playing(account) as ann:
        await ann.click("Progress")
        screen = await ann.wait_for("in your last game")
        (accuracy,) = account.notebook.read().accuracies(current=True)
        assert f" {accuracy:.0%} in your last game" in screen and "grey: old scale" in screen
        assert "Practice 1 of 1" in await ann.press("enter")
        record = ann.app.table.record
        played = read_move(record.game.board, badly_played().moves[len(record.moves)])
        for _ in range(2):
            ann.app.do(Make(played))
            if isinstance(ann.app.screen, Ask):  # the table doubts a hopeless attack
                await ann.press("right enter")
            screen = await ann.wait_for("Better: ")
            assert "×" in screen and "the hand" not in screen.splitlines()[-1]
            await ann.press("enter")
        assert "You got 0 of 1 right at the first try." in ann.text


@pytest.mark.parametrize("size", [(40, 20), (80, 24)])
@in_loop
async def test_the_daily_deal_is_named_in_play_and_its_line_is_copied(account, monkeypatch, size):
    monkeypatch.setattr(daily, "YARDSTICK", "hard")
    async with playing(account, size=size) as ann:
        assert "The daily deal of" in await ann.click("Daily deal")
        assert "Daily" in (await ann.press("r")).splitlines()[0]
        ann.app.table.resign(0)
        await ann.wait_for("In your seat")
        await ann.click("Share")
        assert ann.app.clipboard.startswith(f"Dragonwood daily {date.today()}: resigned")
        await ann.click("Menu")
        assert ann.app.screen.offered["Daily deal"][0] == "done today: 1-day streak"
