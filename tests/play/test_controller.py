"""The controller, with no screen."""

import asyncio
import re
from dataclasses import replace
from pathlib import Path

import pytest

from dragonwood_tui.api import Give, Reload, card
from dragonwood_tui.config.settings import load_config
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.commands import Aim, Do, Make, Menu, Pick, Question, Show, Switch
from dragonwood_tui.play.frames import frames
from dragonwood_tui.play.snapshot import Stage
from dragonwood_tui.play.table import Moved
from dragonwood_tui.play.typeahead import GUARD_SECONDS
from dragonwood_tui.words.cards import written
from saves.store import load
from tests.play.seating import Place, finish
from tests.rigging import load_dice, played, rigged
from tests.ui.driving import in_loop


def test_aiming_selects_and_only_confirming_moves(account):
    ann = Place(account, rigged("R3 G3 B3 G4 B5", "R1", names=("Ann", "eager")))
    assert "Stomp Hungry Bear with R3 G3 B3" in ann.do(Aim(2))
    assert "Strike Hungry Bear with R3 G4 B5" in ann.do(Switch(0)) and ann.moves == []
    ann.do(Do.CONFIRM)
    assert ann.moves == ["strike 3 R3 G4 B5"]


def test_a_refused_attack_is_swapped_for_a_legal_one_and_not_made(account):
    ann = Place(account, rigged("R3 G4 B5", "R1", names=("Ann", "eager")))
    assert "is not a Stomp" in ann.do(Aim(2), Switch(1), Pick(1), Pick(2))
    assert "Strike Hungry Bear with R3 G4 B5" in ann.do(Do.CONFIRM) and ann.moves == []


@pytest.mark.parametrize(
    ("action", "words"), [(Give(card("R3")), "No card is owed"), ("stomp 1 R9", "do not hold R9")]
)
def test_a_named_move_that_is_illegal_says_why(account, action, words):
    ann = Place(account, rigged("R3", "R1", names=("Ann", "eager")))
    action = read_move(ann.table.game.board, action) if isinstance(action, str) else action
    assert words in ann.do(Make(action)) and ann.moves == []


def test_an_answer_to_an_old_question_does_nothing(account):
    ann = Place(account, rigged("R3", "R1", names=("Ann", "eager"), landscape="Troll"))
    ann.do(Aim(0), Do.CONFIRM)
    question = ann.reply
    assert isinstance(question, Question) and "cannot succeed" in question.text
    ann.do(Do.RELOAD)
    ann.table.act(1, ann.table.asked, Reload())
    ann.do(question.yes)
    assert ann.moves == ["reload", "reload"]


def test_keys_from_before_a_decision_and_a_quick_enter_on_a_wound_are_dropped(account):
    record = rigged("R3 G3", "R1", names=("Ann", "eager"), landscape="Bear")
    load_dice(record.game, 1, 1)
    ann = Place(account, record)
    ann.controller.do(Do.RELOAD, at=ann.controller.guard.shown_at - 1)
    ann.do(Aim(0), Do.CONFIRM)
    ann.controller.do(Do.CONFIRM, at=ann.controller.guard.shown_at + GUARD_SECONDS / 2)
    assert len(ann.moves) == 1 and ann.scene.view.decision == "wound"
    ann.controller.do(Do.CONFIRM, at=ann.controller.guard.shown_at + GUARD_SECONDS * 2)
    assert len(ann.moves) == 2


def test_going_back_to_the_game_from_the_menu_keeps_the_aim(account):
    ann = Place(account, rigged("R3 G3", "R1", names=("Ann", "eager")))
    aimed = ann.do(Aim(1), Do.MENU)
    assert isinstance(ann.reply, Menu)
    assert ann.do(next(iter(ann.reply.entries))) == aimed and ann.scene.selection.target


def test_nothing_shows_a_hand_during_the_hand_over(account):
    both = Place(account, played("Ann", "Bob", moves=0))
    both.do(Do.HINT, Do.RELOAD, Aim(0))
    assert both.controller.snapshot.stage is Stage.HAND_OVER and both.moves == []
    assert not both.scene.view.hand and not re.search(r"\b[RGBP]\d", repr(both.scene.log))
    both.do(Do.CONFIRM)
    assert both.scene.view.hand == both.table.game.view(0).hand


def test_the_revision_only_grows_and_a_move_is_a_typed_notice(account):
    ann, heard = Place(account, played("Ann", "eager", moves=0)), []
    ann.table.watchers.add(lambda notice: heard.append((type(notice) is Moved, ann.table.revision)))
    ann.do(Do.FASTER, Do.RELOAD, Do.SLOWER)
    assert heard == [(False, 1), (True, 2), (False, 3)] and ann.table.asked == 2


@in_loop
async def test_bots_wait_while_the_table_cannot_be_seen(account):
    watcher = Place(account, played("tuned", "eager", moves=0))
    watcher.controller.pause(paused=True)
    running = asyncio.create_task(watcher.controller.run())
    await asyncio.sleep(0)  # the bots' task starts, and a quick bot would move before it next yields
    assert watcher.moves == [] and watcher.table.bot_to_move() is None
    moved = asyncio.Event()
    watcher.controller.pause(paused=False)
    watcher.table.watchers.add(lambda notice: moved.set())
    await asyncio.wait_for(moved.wait(), 30)
    running.cancel()
    assert watcher.moves


@in_loop
async def test_a_broken_bot_with_the_stand_ins_own_name_is_stood_in_for(account):
    Path("mine.py").write_text("class Mine:\n    def choose(self, view): raise ValueError")
    Path("config.toml").write_text('[bots.tuned]\nclass = "mine.py:Mine"')
    account.config = load_config()
    record = played("eager", "eager", moves=0)
    record.seats[0] = account.bot_seat("tuned")
    table = account.start(record)
    await finish(table)
    assert "ValueError" in table.stand_ins[0] and 0 in table.record.stand_in_moves
    table.close()


@in_loop
async def test_a_stand_ins_moves_are_its_own_and_the_persons_stay_theirs(account):
    table = account.start(played("Ann", "eager", moves=4))
    table.record.seats[0] = replace(table.record.seats[0], bot=account.config.bot("tuned"), left=True)
    await finish(table)
    record = load(table.file.path)
    texts = [frame.text for frame in frames(record, written, reveal=True)]
    first, later = texts[0], texts[record.movers.index(0, 4)]
    assert first.startswith("Move 1, Ann: ") and "Score" not in first
    assert "tuned (for Ann): " in later and "Score" in later
    table.close()
    moves = [line.text for line in Place(account, record).scene.log if line.mover == 0]
    assert moves[0].startswith("Ann ") and moves[-1].startswith("tuned (for Ann) ")


def test_one_win_is_recorded_once_however_often_it_is_played_on_or_copied(account):
    whole = played("Ann", "random", seed=2)
    last = len(whole.moves) - 1
    for record in [whole.before(last), *(replace(whole.before(last), helped=False) for _ in range(2))]:
        table = account.start(record)
        table.act(table.game.actor, table.asked, read_move(table.game.board, whole.moves[-1]))
        assert sum(score.games for score in account.profile.record().values()) == (not record.helped)


def test_only_a_finished_game_offers_its_review(account):
    ann = Place(account, played("Ann", "eager", moves=2))
    assert not ann.controller.allows(Do.REVIEW) and ann.controller.do(Do.REVIEW) is None
    assert Place(account, played("Ann", "eager")).controller.do(Do.REVIEW) is Show.REVIEW


@pytest.mark.parametrize("typed", ["aim_x", "aim_0", "aim_", "aim_9", "stand_in", "rematch", "give", "²"])
def test_no_typed_line_gives_a_traceback(cli, typed):
    result = cli("play", "--first", 1, typed=f"{typed}\n")
    assert result.status == 0 and result.out.count("Your turn") == 2
