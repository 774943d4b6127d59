"""The bot editor, by keyboard and by mouse."""

from contextlib import asynccontextmanager

import pytest

from dragonwood_tui.config.settings import load_config
from dragonwood_tui.lab import drafts
from dragonwood_tui.lab.drafts import Draft
from dragonwood_tui.support.glyphs import to_ascii
from dragonwood_tui.ui.terminal.internals import events_of
from dragonwood_tui.ui.terminal.tokens import PASTE_END, PASTE_START
from dragonwood_tui.ui.tui.screens.tournament.editor import EditorScreen
from tests.ui.driving import in_loop, playing
from tests.ui.tui.test_lab_screens import account_with, in_lab, repeating_timers

pytestmark = pytest.mark.usefixtures("no_guard")


@asynccontextmanager
async def editing(account, bot="tuned", size=(80, 24)):
    async with playing(account, size=size) as ann:
        await ann.app.push_screen(EditorScreen(Draft.of(account, account.config.bot(bot))))
        await ann.pilot.pause()
        yield ann


async def paste(ann, text):
    ann.app.post_message(*events_of(PASTE_START + text + PASTE_END))
    await ann.pilot.pause()
    return await ann.press("")


@in_loop
async def test_a_newcomer_changes_an_example_and_tries_it_and_keeps_it_and_plays_against_it():
    async with in_lab(account_with()) as ann:
        await ann.click("Bot editor")
        assert "Never attack when" in await ann.click("sure_shot")
        assert "Never attack when the chance is below 50%." in await ann.press("tab enter")
        assert "no fact or param 'creatur'" in await paste(ann, "creatur")
        assert "Mend line 7 first" in await ann.press("ctrl+t")
        assert "Never attack when the target is a creature." in await ann.press("enter tab enter")
        await ann.press("ctrl+t enter")
        await ann.wait_for("my-sure_shot is worse than sure_shot")
        await ann.click("Keep")
        await ann.wait_for("Enter OK")
        await ann.press("f o o l enter")
        await ann.wait_for("'fool' is kept")
        await ann.click("Play against it now")
        await ann.until(lambda: ann.app.table)
        assert len(ann.app.table.record.seats[1].bot.rules) == 4
    assert load_config().kept == {"fool"}
    assert [(each.reading.name, each.state) for each in drafts.own_drafts(account_with())] == [
        ("fool", "kept")
    ]


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
@in_loop
async def test_a_weight_is_picked_by_mouse_and_undone_and_nothing_runs_while_idle(size):
    async with editing(account_with(), size=size) as ann:
        await ann.press("tab")
        assert "points: worth of a point" in await ann.click("Weights")
        await ann.click("dragon")
        assert "Extra worth of the first dragon: 5" in (screen := await ann.press("5"))
        assert "?" not in to_ascii(screen) and not repeating_timers(ann.app.screen)
        assert "dragon =" not in await ann.press("ctrl+z ctrl+z")


@in_loop
async def test_a_long_bot_opens_at_its_heading():
    async with editing(account_with(), "textbook") as ann:
        await ann.wait_for("[bots.my-textbook]")


@in_loop
async def test_the_key_line_responds_to_the_mouse_and_esc_goes_back_one_step():
    async with editing(account_with()) as ann:
        assert "add it" in await ann.click("Tab add")
        assert "add something" in await ann.press("escape")
        assert "never closed" in await ann.press("{")
        assert "never closed" not in await ann.click("Ctrl+Z")
        assert "Help: Bot editor" in await ann.click("F1 help")
        await ann.press("escape")
        assert "Your bot" not in await ann.click("Esc back")


@pytest.mark.parametrize("leaving", ["ctrl+c", "escape"])
@in_loop
async def test_what_is_typed_is_there_next_time_even_if_it_is_mistaken(leaving):
    async with editing(account_with()) as ann:
        assert "never closed" in await paste(ann, "\r\t{ take = 'dragon' },\r\t{ never = '\x1b[2J")
        await ann.pilot.press("q", leaving)
    async with in_lab(account_with()) as ann:
        assert "my-tuned" in await ann.click("Bot editor")
        assert "    { never = '?[2Jq" in await ann.press("enter")
        await ann.click("Delete")
        await ann.click("Delete it")
        assert "my-tuned" not in await ann.wait_for("which bot?")


@in_loop
async def test_work_that_cannot_be_saved_is_not_left_without_a_warning():
    drafts.drafts_folder().parent.mkdir(parents=True)
    drafts.drafts_folder().touch()
    async with editing(account_with()) as ann:
        assert "Cannot save what you have typed" in await ann.press("x escape")
        assert "rules = [x" in await ann.press("enter")


@in_loop
async def test_changes_to_a_kept_bot_are_dropped_and_then_the_bot_is_deleted():
    account = account_with()
    account.config = account.config.keep("[/b]old", account.config.bot("cautious"))
    async with in_lab(account) as ann:
        assert "[/b]old: kept" in await ann.press("down enter enter")
        assert "changed, not kept" in await ann.press("tab enter")
        await ann.click("Delete")
        await ann.click("Drop my changes")
        assert "[/b]old: kept" in await ann.press("enter")
        await ann.click("Delete")
        await ann.click("Delete it")
        assert "old" not in (await ann.wait_for("which bot?")).split()
    assert not load_config().kept
