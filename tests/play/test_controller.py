import asyncio
import re

import pytest

from dragonwood_tui.api import Give, Reload, built_in_bot, card
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.table.commands import Aim, Do, Make, Menu, Pick, Question, Show, Switch
from dragonwood_tui.play.table.snapshot import Stage
from saves.record import Seat, Terms
from saves.store import load
from tests.play.seating import Place, let_bots_play
from tests.rigging import played, rigged
from tests.ui.driving import in_loop


def test_aiming_selects_and_only_confirming_moves(account):
    ann = Place(account, rigged("R3 G3 B3 G4 B5", "R1", names=("Ann", "eager")))
    assert ann.do(Aim(2)) == "Stomp on the Bear: roll 6 or more on 3 dice." and "R3 G3 B3" in ann.selected
    assert "Strike at the Bear" in ann.do(Switch(0)) and "R3 G4 B5" in ann.selected and ann.moves == []
    ann.do(Do.CONFIRM)
    assert ann.moves == ["strike 3 R3 G4 B5"]


def test_a_refused_attack_is_swapped_for_a_legal_one_and_not_made(account):
    ann = Place(account, rigged("R3 G4 B5", "R1", names=("Ann", "eager")))
    assert "is not a Stomp" in ann.do(Aim(2), Switch(1), Pick(1), Pick(2))
    assert "Strike at the Bear" in ann.do(Do.CONFIRM) and "R3 G4 B5" in ann.selected and ann.moves == []


@pytest.mark.parametrize(
    ("action", "words"), [(Give(card("R3")), "No card is owed"), ("stomp 1 R9", "do not hold red 9")]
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


def test_only_a_finished_game_offers_its_review(account):
    ann = Place(account, played("Ann", "eager", moves=2))
    assert not ann.controller.allows(Do.REVIEW) and ann.controller.do(Do.REVIEW) is None
    assert Place(account, played("Ann", "eager")).controller.do(Do.REVIEW) is Show.REVIEW


@pytest.mark.parametrize("typed", ["aim_x", "aim_0", "aim_", "aim_9", "stand_in", "rematch", "give", "²"])
def test_no_typed_line_gives_a_traceback(cli, typed):
    result = cli("play", "--seed", 5, "--first", 1, typed=f"{typed}\n")
    assert result.status == 0 and result.out.count("Your turn") == 2


def test_taking_back_goes_as_far_as_you_like(account):
    ann = Place(account, played("Ann", "eager", moves=0, variants=["short_game"]))
    assert "no move to take back" in ann.do(Do.UNDO) and not ann.table.record.help
    hands = []
    for _ in range(3):
        hands.append(ann.scene.view.hand)
        ann.do(Do.RELOAD)
        let_bots_play(ann.table)
    for hand in reversed(hands):
        assert "took back" in ann.do(Do.UNDO) and ann.scene.view.hand == hand
    assert load(ann.table.file.path).help and load(ann.table.file.path).moves == []
    while not ann.table.record.over:
        ann.do(Make(built_in_bot("tuned").choose(ann.scene.view)))
        ann.do(*[ann.reply.yes] if ann.reply else [])
        let_bots_play(ann.table)
    assert account.progress().rating is None
    ann.do(Do.UNDO)
    assert ann.reply is Show.TABLE and ann.table.in_play


def test_at_a_shared_keyboard_you_see_what_you_drew_before_your_hand_is_covered(account):
    both = Place(account, rigged("R3", "G9", deck="O10"))
    assert "You got orange 10" in both.do(Do.CONFIRM, Do.RELOAD) and card("O10") in both.scene.view.hand
    both.do(Do.CONFIRM)
    assert both.scene.curtain == "Pass the keyboard to Bob" and "Or10" not in repr(both.scene)
    both.do(Do.CONFIRM)
    assert both.scene.view.hand == [card("G9")]


def test_open_hands_need_no_hand_over_and_show_no_bots_cards(account):
    record = rigged("R3", "G9", "B5", names=("Ann", "Bob", "eager"))
    record.terms = Terms(open_hands=True)
    both = Place(account, record)
    assert both.scene.open_hands == {1: card("G9").bit}
    both.do(Do.RELOAD)
    assert both.scene.banner == "Your turn, Bob" and list(both.scene.open_hands) == [0]
    both.do(Do.UNDO)
    assert both.scene.banner == "Your turn, Ann" and load(both.table.file.path).terms.open_hands


def test_resigning_loses_whatever_the_score(account, cli):
    record = played("tuned", "random", moves=60)
    record.seats[0] = Seat("Ann")
    assert record.game.winners() == [0]
    ann = Place(account, record)
    ann.do(Do.RESIGN)
    assert "random wins" in ann.do(ann.reply.yes)
    assert (account.progress().record["random"].games, account.progress().record["random"].ahead) == (1, 0)
    assert "Ann resigned" in cli("saves", "show", ann.table.name).out and account.store.latest() is None


def test_others_play_on_when_one_of_three_resigns(account):
    three = Place(account, played("Ann", "Bob", "Cat", moves=0))
    three.do(Do.CONFIRM, Do.RESIGN)
    three.do(three.reply.yes)
    assert three.table.in_play and three.table.bot_to_move().name == "tuned" and not three.scene.view.hand


def test_speed_keys_change_this_game_only(account):
    ann = Place(account, played("Ann", "eager", moves=0))
    ann.do(Do.SLOWER)
    assert ann.table.speed == "fast" and account.start(played("Ann", "eager", moves=0)).speed == "instant"
    assert not account.profile.path.exists()
