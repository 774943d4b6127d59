"""The Progress screen, and the practice and the daily deal as a player sees them."""

import asyncio
from datetime import date
from types import SimpleNamespace

import pytest

from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play import flows
from dragonwood_tui.play.modes import daily
from dragonwood_tui.play.table.commands import Make
from dragonwood_tui.ui.plain import pages
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.progress import SCROLL_ROWS, Progress, paint_progress
from dragonwood_tui.ui.tui.screens.dialogs import Ask
from dragonwood_tui.words.cast import CAST
from dragonwood_tui.words.progress import ALBUM
from saves.feats import FEATS
from saves.notebook import NotebookData, ReviewedGame
from tests.play.seating import badly_played
from tests.rigging import played
from tests.ui.driving import in_loop, playing

pytestmark = pytest.mark.usefixtures("no_guard", "modest_coach")


def painted(size, progress, page, *, pictures=True):
    """Return all of a page, scrolled through from top to bottom."""
    rows, scroll = [], 0
    while True:
        grid = Grid(*size, pictures=pictures)
        furthest = paint_progress(grid, progress, page, scroll)
        rows += ["".join(glyph for glyph, _ in row) for row in grid.rows]
        if scroll >= furthest:
            return "\n".join(rows)
        scroll += SCROLL_ROWS[page]


@pytest.mark.parametrize("size", [(40, 18), (45, 28), (80, 14), (80, 22), (120, 34)])
@pytest.mark.parametrize("pictures", [True, False])
def test_every_page_can_be_read_in_full_at_any_size(account, size, pictures):
    account.profile.count(played("Ann", "easy"))
    account.profile.count(played("Ann", "Bob", "tuned"))
    notebook = NotebookData(games=[ReviewedGame(str(n), 0, 0.87) for n in range(500)])
    progress = Progress(ann := account.progress("Ann"), notebook)
    trail, album, feats, practice = (painted(size, progress, page, pictures=pictures) for page in SCROLL_ROWS)
    assert all(own.name in trail for own in CAST.values()) and "won 1 of 1" in trail and "Bob " in trail
    assert all(card.short in album for card in ALBUM.values())
    assert f"Bats x{ann.album['Crazy Bats'].times}" in album and all(
        feat.name in feats for feat in FEATS.values()
    )
    assert "87% in your last" in practice and "█" in practice
    progress.percentages = False
    assert "%" not in painted(size, progress, "Practice")


@in_loop
async def test_a_new_player_can_play_anyone_on_the_trail(account):
    async with playing(account) as ann:
        assert "Trail 0/7" in await ann.click("Progress")
        assert "Nothing to practise now." in await ann.click("Practice")
        await ann.press("right")
        await ann.click("7 Hazel")
        assert ann.app.table.record.names == ["You", "expert"]


@in_loop
async def test_the_screen_and_the_record_show_before_any_game_is_graded(account, monkeypatch):
    async def never(*_):
        await asyncio.Event().wait()

    account.store.add(badly_played(), "lost")
    flows.hand_over(account, "Ann")
    monkeypatch.setattr(account.analyst, "review", never)
    async with playing(account) as ann:
        assert "tuned: won 0 of 1" in await ann.click("Progress")
        assert "going over game 1 of 1" in await ann.press("left")
    said = []
    pages.record(Dialogue(account, SimpleNamespace(say=said.append), on_screen=False), "ann")
    assert "tuned: won 0 of 1." in said and said[-1].startswith("The coach is going over 1 game")


@in_loop
async def test_a_new_game_is_charted_and_practised_to_a_score(account, monkeypatch):
    monkeypatch.setattr("dragonwood_tui.play.modes.practice.MISTAKES_A_GAME", 1)
    account.store.add(badly_played(), "lost")
    flows.hand_over(account, "Ann")
    async with playing(account) as ann:
        await ann.click("Progress")
        await ann.press("left")
        screen = await ann.wait_for("in your last game")
        (accuracy,) = account.notebook().read().accuracies
        assert f" {accuracy:.0%} in your last game" in screen
        assert "Practice 1 of 1" in await ann.press("enter")
        record = ann.app.table.record
        ann.app.do(Make(read_move(record.game.board, badly_played().moves[len(record.moves)])))
        if isinstance(ann.app.screen, Ask):  # the table doubts a hopeless attack
            await ann.press("right enter")
        await ann.wait_for("Better: ")
        assert "You got 0 of 1 right at the first try." in await ann.press("enter")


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
