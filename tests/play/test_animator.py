"""Which moments arise, and when each is on show."""

from itertools import groupby

import pytest

from dragonwood_tui.engine.actions import RELOAD
from dragonwood_tui.play.live_game import PACE
from dragonwood_tui.play.moments.animator import Animator
from dragonwood_tui.play.moments.storyboard import Flight, LargeCard, Result, Rolling
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.controller import Controller
from tests.play.watching import position, stomp, watch
from tests.ui.tui.paint.painting import painted, words_on


def kinds(frames):
    return [kind for kind, _ in groupby(map(type, frames))]


def test_dice_land_one_by_one_over_the_old_table_and_the_rest_goes_over_the_new(account):
    table, animator, clock = watch(account, position(2, 3, 4))
    stomp(table, "Bear")
    seen = [(frame, animator.controller.behind) for frame in clock.frames()]
    frames = [frame for frame, _ in seen]
    assert kinds(frames) == [Rolling, Result, Flight]
    assert [frame.landed for frame in frames if isinstance(frame, Rolling)] == [(), (2,), (2, 3)]
    assert all(behind == isinstance(frame, Rolling) for frame, behind in seen)
    assert (frames[-1].slot, frames[-1].progress) == (2, 1)


def test_the_mushroom_throws_the_low_die_again_after_all_have_landed(account):
    table, _, clock = watch(account, position(1, 2, 2, 3, owns=["Mushroom"]))
    stomp(table, "Bear")
    frames = [(frame.landed, frame.rerolling) for frame in clock.frames() if isinstance(frame, Rolling)]
    assert frames[-3:] == [((2, 2, 1), False), ((2, 2), True), ((2, 2), True)]


def test_nothing_flies_after_a_miss(account):
    table, _, clock = watch(account, position(1, 1, 1))
    stomp(table, "Bear")
    assert kinds(clock.frames()) == [Rolling, Result]


def test_each_piece_of_news_gets_its_card_in_order_and_then_stays_on_the_table(account):
    table, animator, clock = watch(account, position(4, 4, 4, event="Sunny Day", forest="Orange"))
    stomp(table, "Blue")
    cards = [frame.news for frame in clock.frames() if isinstance(frame, LargeCard)]
    assert [news.headline(["Ann"]) for news, _ in groupby(cards)] == [
        "Ann caught the Blue Dragon!",
        "Sunny Day!",
        "The Orange Dragon appeared!",
    ]
    assert "Ann caught Blue Dragon (+6). Sunny Day!" in words_on(painted(animator.controller.scene()), Do.LOG)


@pytest.mark.parametrize("speed", ["slow", "normal", "fast"])
def test_a_capture_is_over_by_about_the_time_that_a_bot_moves(account, speed):
    table, _, clock = watch(account, position(2, 3, 4), speed)
    stomp(table, "Bear")
    list(clock.frames())
    assert PACE[speed] < clock.now < table.pause_before_bot() * 1.2


@pytest.mark.parametrize(("speed", "animation"), [("instant", True), ("normal", False)])
def test_without_moments_the_news_is_on_the_table_at_once(account, speed, animation):
    account.ui.animation = animation
    table, animator, _ = watch(account, position(2, 3, 4, forest="Orange"), speed)
    stomp(table, "Bear")
    animator.update()
    assert animator.seconds_to_next is None
    assert "Orange Dragon appeared!" in words_on(painted(animator.controller.scene()), Do.LOG)


def test_a_roll_that_comes_during_a_card_waits_for_that_card_alone_and_holds_nothing_back(account):
    table, animator, clock = watch(account, position(4, 4, 4, 1, 1, 1, event="Sunny Day", forest="Orange"))
    stomp(table, "Blue")
    clock.run_to(LargeCard)
    stomp(table, "Bear")
    animator.update()
    assert not animator.controller.behind
    frames = list(clock.frames())
    assert kinds(frames) == [LargeCard, Result] and frames[-1].roll.seat == 1
    assert {frame.news.captor for frame in frames[:-1]} == {0}


def test_moves_during_a_build_up_do_not_lengthen_it(account):
    table, animator, clock = watch(account, position(2, 3, 4, 4, 4, 4))
    stomp(table, "Bear")
    animator.update()
    stomp(table, "Goblin")
    assert sum(isinstance(frame, Rolling) for frame in clock.frames()) == 3
    assert not animator.controller.behind


def test_a_draw_does_not_cut_a_moment_short(account):
    table, animator, clock = watch(account, position(2, 3, 4, forest="Orange"))
    stomp(table, "Bear")
    card = clock.run_to(LargeCard)
    table.act(1, table.asked, RELOAD)
    animator.update()
    assert animator.frame is card and not animator.controller.behind


@pytest.mark.parametrize("during", [Rolling, Flight, LargeCard])
def test_a_take_back_ends_the_moments_and_replays_none(account, during):
    table, animator, clock = watch(account, position(4, 4, 4))
    stomp(table, "Blue")
    clock.run_to(during)
    table.take_back(0, 0)
    animator.update()
    assert animator.seconds_to_next is None and not animator.controller.behind


def test_nothing_is_replayed_on_resuming_or_on_coming_back_from_another_screen(account):
    table, animator, _ = watch(account, position(4, 4, 4))
    stomp(table, "Blue")
    animator.update(visible=False)
    for each in (animator, Animator(Controller(table, account))):
        each.update()
        assert each.seconds_to_next is None


def test_one_terminals_key_and_moments_leave_another_and_the_game_alone(account):
    table, first, _ = watch(account, position(4, 4, 4))
    second = Animator(Controller(table, account))
    second.clock = first.clock
    stomp(table, "Blue")
    first.update()
    second.update()
    first.interrupt()
    first.interrupt()
    assert first.frame is None and isinstance(second.frame, Rolling)
    assert table.act(1, table.asked, RELOAD)
