"""The bot editor's rules, by keyboard and by mouse, and the help of the lab's screens."""

import pytest

from ai.rules.facts import FACTS
from ai.rules.rule import Rule
from dragonwood_tui.config.settings import load_config
from dragonwood_tui.support.glyphs import to_ascii
from tests.lab.test_rulebook import HUNTER
from tests.ui.driving import in_loop, lines
from tests.ui.tui.test_lab_screens import account_with, in_lab

pytestmark = pytest.mark.usefixtures("no_guard")


def keys(text):
    return " ".join("space" if char == " " else char for char in text)


def with_hunter():
    account = account_with()
    account.config = account.config.keep("hunter", HUNTER)
    return account


def row_of(ann, words):
    y = next(y for y, line in enumerate(lines(ann.app)) if words in line)
    return slice(y, y + 1)


@in_loop
async def test_a_rule_is_checked_as_it_is_typed_and_then_tried_and_kept():
    async with in_lab(account_with()) as ann:
        assert "the chance of a hit" in await ann.press("down enter enter enter")
        assert "Did you mean 'chance'" in await ann.press(keys("chanc"))
        assert "Write 0.99 for 99%" in await ann.press(keys("e<99"))
        assert "Finish the rule first" in await ann.press("enter")
        assert "Never attack when the chance is below 99%." in await ann.press("left left .")
        assert "1. Never attack when the chance is below 99%." in await ann.press("enter")
        assert "not kept" in await ann.press("escape")
        await ann.press("enter t")
        assert 'the rule "never chance<.99"' in await ann.wait_for("new tuned is worse than tuned")
        await ann.press("enter enter enter escape")
        assert "which bot?" in await ann.press("escape")
    assert load_config().bots["my-tuned"].rules == (Rule("never", "chance<.99"),)


@in_loop
async def test_rules_params_and_about_are_edited_by_keyboard():
    async with in_lab(with_hunter()) as ann:
        assert "2. Never attack" in await ann.press("down enter enter right")
        assert "Never attack" not in await ann.press("x")
        assert "2. Never attack" in await ann.press("u")
        assert "below 85%" in await ann.press("down left")
        assert "Rule 2 uses 'sure'" in await ann.press("delete")
        await ann.press(f"enter down enter {keys('n=3')} enter")
        assert "by 3 points" in await ann.press("up up up up enter down n enter")
        await ann.press("up enter H i enter n enter")
    kept = load_config().bots["my-hunter"]
    assert kept.rules == (Rule("prefer", "dragon", "n"), HUNTER.rules[0])
    assert (kept.params, kept.about) == ({"sure": 0.85, "n": 3}, "Hi")


@pytest.mark.parametrize("size", [(40, 20), (80, 16)])
@in_loop
async def test_rules_are_added_reordered_and_removed_with_the_mouse_on_a_small_screen(size):
    async with in_lab(with_hunter(), size) as ann:
        await ann.click("Bot editor")
        await ann.click("hunter")
        await ann.click("▼")
        await ann.click("×", row_of(ann, "1. Favour"))
        await ann.click("Add a rule")
        await ann.click("◄")
        await ann.click("hand", row_of(ann, " hand  "))
        assert "?" not in to_ascii(await ann.press("< 3")).replace("? help", "")
        await ann.click("OK")
        await ann.click("▲", row_of(ann, "2. Reload"))
        await ann.click("Keep")
        await ann.click("OK")
    assert load_config().bots["my-hunter"].rules == (Rule("reload", "hand <3"), HUNTER.rules[0])


@in_loop
async def test_every_fact_is_on_show_in_a_large_window_and_a_begun_one_is_completed():
    async with in_lab(account_with(), (120, 36)) as ann:
        screen = await ann.press("down enter enter enter")
        assert all(fact.meaning in screen for fact in FACTS.values())
        assert "a hit would lose the game." in await ann.press("l o down enter")


@in_loop
async def test_each_screen_has_help_of_its_own():
    async with in_lab(account_with()) as ann:

        async def help_says(words):
            screen = await ann.press("?")
            assert words in screen and "Landscape" not in screen
            await ann.press("escape")

        await help_says("A tournament plays bots")
        await ann.press("enter")
        await help_says("tick a bot")
        await ann.press("enter")
        await ann.wait_for("Delete")
        await help_says("Each dot is a win rate")
        await ann.click("Delete")
        await help_says("Each dot is a win rate")
        await ann.press("escape")
        await ann.click("Watch")
        await help_says("Choose a line-up")
        await ann.press("escape escape down enter")
        await help_says("works on a copy")
        await ann.press("enter")
        await help_says("remove a rule or a param")
        await ann.press("enter up")
        await help_says("change the kind of rule")
