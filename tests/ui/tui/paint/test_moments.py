"""Moments on the screen: what they show, what they leave in view, and what a key does to them."""

from contextlib import asynccontextmanager

import pytest

from dragonwood_tui.play.moments.storyboard import Flight, LargeCard, Result, Rolling
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.moments import Backdrop, paint_moments
from dragonwood_tui.ui.tui.paint.table import paint_table
from tests.play.watching import Clock, position, stomp, watch
from tests.ui.driving import in_loop, playing

SIZES = [(40, 20), (45, 30), (80, 16), (80, 24), (100, 30), (160, 45)]


def painted(animator, clock, size, *, pictures):
    """Return each frame with its text, having checked that it leaves the prompt and the hand alone."""
    shown, backdrop = [], None
    for frame in clock.frames():
        table, grid = (Grid(size[0], size[1] - 1, pictures=pictures) for _ in range(2))
        scene = animator.controller.scene()
        animator.adjust_scene(scene)
        paint_table(table, scene)
        backdrop = Backdrop(table, scene, backdrop)
        paint_moments(grid, backdrop, frame, animator.reaction)
        prompt = table.prompt_area.y
        assert prompt and grid.rows[prompt:] == table.rows[prompt:] and grid.rows[0] == table.rows[0]
        shown.append((frame, "\n".join("".join(cell for cell, _ in row) for row in grid.rows[:prompt])))
    return shown


def text_of(shown, kind):
    return [text for frame, text in shown if isinstance(frame, kind)]


@pytest.mark.parametrize("pictures", [True, False])
@pytest.mark.parametrize("size", SIZES)
def test_every_moment_fits_above_the_prompt(account, size, pictures):
    record = position(1, 3, 3, 4, owns=["Mushroom Unicorn"], event="Quicksand", forest="Orange")
    table, animator, clock = watch(account, record)
    stomp(table, "Blue")
    shown = painted(animator, clock, size, pictures=pictures)
    rolling, cards = text_of(shown, Rolling), text_of(shown, LargeCard)
    for text, total in zip(rolling, [1, 4, 7, 8, 7, 7], strict=True):
        assert f" {total} of 10" in text and "HIT" not in text
    assert "The Mushroom re-rolls a 1!" in rolling[-1]
    (result,) = text_of(shown, Result)
    assert "11 of 10" in result and "HIT!" in result
    assert all("+6 points" in text for text in text_of(shown, Flight))
    assert "DRAGON CAUGHT!" in cards[0] and "Quicksand!" in cards[5] and "Worth 7 points" in cards[-1]
    if size in ((80, 24), (45, 30), (160, 45)):
        assert all(bool({*"▀▄█"} & {*text}) == pictures for text in cards)


@pytest.mark.parametrize("pictures", [True, False])
@pytest.mark.parametrize("size", [(45, 30), (80, 24), (120, 36), (160, 45)])
def test_a_reaction_is_shown_whole_and_leaves_the_prompt_alone(account, size, pictures):
    table, animator, clock = watch(account, position(4, 4, 4))
    stomp(table, "Blue")
    list(clock.frames())
    under, grid = (Grid(size[0], size[1] - 1, pictures=pictures) for _ in range(2))
    paint_table(under, animator.controller.scene())
    paint_moments(grid, Backdrop(under, animator.controller.scene()), None, animator.reaction)
    text, prompt = "".join(cell for row in grid.rows for cell, _ in row), under.prompt_area.y
    assert all(word in text for word in animator.reaction.text.split())
    assert grid.rows[prompt:] == under.rows[prompt:]


def test_a_caught_card_leaves_from_its_place_even_if_that_stays_empty(account):
    table, animator, clock = watch(account, position(2, 3, 4, event="Thunder Storm"))
    stomp(table, "Bear")
    (result,) = text_of(painted(animator, clock, (80, 24), pictures=False), Result)
    assert "Bear" in result.split("\n")[1] and "+3 points" in result


@pytest.fixture
def still_bots(monkeypatch):
    async def no_moves(_):
        pass

    monkeypatch.setattr(Controller, "run", no_moves)


@asynccontextmanager
async def at_table(account, record):
    """Yield the player at a table, and the clock of the screen's moments."""
    account.ui.speed = "normal"
    async with playing(account, record) as player:
        screen = player.app.screen
        yield player, Clock(screen.animator, screen.update_from_controller)


@in_loop
async def test_a_key_lands_the_dice_but_answers_no_decision_that_was_not_yet_shown(
    account, still_bots, no_guard
):
    record = position(2, 3, 4)
    async with at_table(account, record) as (ann, _):
        await ann.press("r")
        stomp(ann.app.table, "Bear")
        assert "0 of 6" in await ann.press("")
        assert "HIT!" in await ann.press("r") and len(record.moves) == 2
        await ann.press("r")
        assert record.moves[2] == "reload"


@pytest.mark.parametrize("during", [Result, Flight, LargeCard])
@in_loop
async def test_a_key_ends_any_other_moment_and_does_its_job(account, still_bots, no_guard, during):
    record = position(4, 4, 4)
    async with at_table(account, record) as (ann, clock):
        await ann.press("r")
        stomp(ann.app.table, "Blue")
        clock.run_to(during)
        screen = await ann.press("r")
        assert record.moves[2] == "reload" and not clock.animator.news_is_due
        assert "Fern caught Blue Dragon" in await ann.press("l") and "DRAGON CAUGHT" not in screen


@in_loop
async def test_a_key_that_opens_a_screen_works_even_while_dice_are_in_the_air(account, still_bots):
    async with at_table(account, position(4, 4, 4)) as (ann, clock):
        assert "0 of 10" in await ann.press("4 enter")
        assert "Ann caught Blue Dragon" in await ann.press("l")
        await ann.press("escape")
        assert clock.animator.frame is None


@pytest.mark.parametrize(("keys", "discards"), [("enter", 0), ("enter enter", 1), ("right enter", 1)])
@in_loop
async def test_enter_on_a_storms_card_puts_it_away_and_discards_nothing(
    account, still_bots, no_guard, keys, discards
):
    record = position(2, 3, 4, event="Thunder Storm")
    async with at_table(account, record) as (ann, clock):
        stomp(ann.app.table, "Bear")
        clock.run_to(LargeCard)
        assert "EVENT" not in await ann.press(keys) and len(record.moves) == 1 + discards


@in_loop
async def test_a_click_on_a_large_card_does_not_reach_what_it_hid(account, still_bots):
    async with at_table(account, position(4, 4, 4)) as (ann, clock):
        await ann.press("r")
        stomp(ann.app.table, "Blue")
        clock.run_to(LargeCard)
        assert "DRAGON CAUGHT" not in await ann.click("DRAGON CAUGHT")
        assert ann.app.controller.snapshot.selection.target is None


@in_loop
async def test_the_result_screen_waits_for_the_last_dragons_card(account, still_bots):
    async with at_table(account, position(4, 4, 4, owns=["Orange"])) as (ann, clock):
        stomp(ann.app.table, "Blue")
        ann.app.table.asked_at -= 60  # the pause after the last move is long over
        clock.run_to(LargeCard)
        assert "DRAGON CAUGHT" in await ann.press("")
        list(clock.frames())
        await ann.wait_for("Rematch")
