"""Aiming, discarding, taking back, open hands, resigning and the guided game."""

import re

import pytest

from dragonwood_tui.api import Give, Reload, built_in_bot, card
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.board import THUNDER
from dragonwood_tui.play.coaching import hint
from dragonwood_tui.play.commands import Aim, Do, Make, Pick, Show
from dragonwood_tui.play.guided import guided_game
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.play.snapshot import Stage
from dragonwood_tui.words import cast
from dragonwood_tui.words.cards import in_notation, spoken, written
from saves.record import Seat, Terms
from saves.store import load
from tests.play.seating import Place
from tests.rigging import load_dice, played, rigged


def let_bots_play(table):
    while spec := table.bot_to_move():
        table.act(
            table.game.actor, table.asked, built_in_bot(spec.name).choose(table.game.view(table.game.actor))
        )


def test_aiming_spares_a_card_that_adds_little_and_one_key_steps_through_the_counts(account):
    ann = Place(account, rigged("R3 G3 B3", "", names=("Ann", "eager")))
    assert "2 dice, 97%" in ann.do(Aim(0))
    steps = [ann.do(Do.COUNT).split(" on ")[1] for _ in range(3)]
    assert steps == ["3 dice, 100%.", "1 die, 50%.", "2 dice, 97%."]


def test_the_odds_stay_on_anothers_turn_and_a_discard_shows_what_it_breaks(account):
    record = rigged("R3 G3 B3 P11", "R1", names=("Ann", "eager"), landscape="Bear", deck="O7")
    ann, bear = Place(account, record), record.game.board.landscape[0]
    ann.do(Do.RELOAD)
    assert ann.scene.selection is None and round(ann.scene.chances[bear.index, 1], 2) == 0.88
    record.game.board.actor, record.game.board.decision = 0, THUNDER
    ann.controller.catch_up()
    assert "breaks no attack" in ann.do()
    assert "cuts the Bear from 88% to 36%" in ann.do(Pick(0))
    assert round(ann.scene.chances[bear.index, 1], 2) == 0.36


def test_the_suggested_discard_never_weakens_the_best_attack_when_a_card_is_spare():
    def best(view):
        attacks = [each for each in view.captures() if not each.using and each.attack != "spell"]
        return max((view.chance(each) * (each.target.points or 2) for each in attacks), default=0)

    def without(view, gone):
        less = view.on(view.board)
        less.held &= ~gone.bit
        return best(less)

    checked = 0
    for seed in range(6):
        whole = played("reckless", "cautious", seed=seed)
        record = whole.before(0)
        for move in whole.moves:
            view = record.game.view(record.game.actor)
            if view.decision != "turn" and any(without(view, each) == best(view) for each in view.hand):
                assert without(view, Selection(view, "number").action.card) == best(view)
                checked += 1
            record.replay([move])
    assert checked > 50


def test_taking_back_goes_as_far_as_you_like_and_keeps_the_game_out_of_the_record(account):
    ann = Place(account, played("Ann", "eager", moves=0, variants=["short_game"]))
    assert "no move to take back" in ann.do(Do.UNDO) and not ann.table.record.helped
    hands = []
    for _ in range(3):
        hands.append(ann.scene.view.hand)
        ann.do(Do.RELOAD)
        let_bots_play(ann.table)
    for hand in reversed(hands):
        assert "helped" in ann.do(Do.UNDO) and ann.scene.view.hand == hand
    assert load(ann.table.file.path).helped and load(ann.table.file.path).moves == []
    while not ann.table.record.over:
        ann.do(Make(built_in_bot("tuned").choose(ann.scene.view)))
        ann.do(*[ann.reply.yes] if ann.reply else [])
        let_bots_play(ann.table)
    assert account.profile.record() == {}
    ann.do(Do.UNDO)
    assert ann.reply is Show.TABLE and ann.table.in_play


def test_a_move_meant_for_a_position_that_was_taken_back_does_nothing(account):
    ann = Place(account, played("Ann", "eager", moves=0))
    ann.do(Do.RELOAD)
    asked = ann.table.asked
    ann.do(Do.UNDO, Do.RELOAD)
    assert not ann.table.act(1, asked, Reload())


def test_at_a_shared_keyboard_you_see_what_you_drew_before_your_hand_is_covered(account):
    both = Place(account, rigged("R3", "G9", deck="O10"))
    assert "You got Or10" in both.do(Do.CONFIRM, Do.RELOAD) and card("O10") in both.scene.view.hand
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
    assert (account.profile.record()["random"].games, account.profile.record()["random"].ahead) == (1, 0)
    assert "Ann resigned" in cli("saves", "show", ann.table.name).out and account.latest() is None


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


def test_your_roll_stays_until_your_next_turn_is_over_and_no_longer(account):
    record = rigged("R3 G3", "R1 G1", names=("Ann", "eager"), landscape="Bats Spiders Blue")
    load_dice(record.game, 4, 4, 4, 4)
    ann = Place(account, record)
    ann.do(Aim(0), Do.CONFIRM)
    ann.table.speed = "normal"
    after_a_roll = ann.table.pause_before_bot()
    let_bots_play(ann.table)
    assert [roll.seat for roll in ann.scene.rolls] == [0, 1]
    ann.do(Do.RELOAD)
    assert ann.scene.rolls == [] and ann.table.pause_before_bot() < after_a_roll


def test_levels_have_names_on_screen_but_not_in_the_save():
    record = played("Fern", "normal", "normal", "tuned", moves=0)
    assert cast.shown_names(record) == ["Fern", "Fern 2", "Fern 3", "tuned"]
    assert record.names == ["Fern", "normal", "normal 2", "tuned"]


@pytest.mark.parametrize("voice", [written, spoken])
def test_cards_can_be_typed_as_they_are_shown(voice):
    assert voice("R3 O10 O2") in ("R3 Or10 Or2", "red 3, orange 10, orange 2")
    assert in_notation(voice("R3 O10 O2")).replace(",", "") == "R3 O10 O2"


def test_the_guided_game_covers_everything_and_points_only_at_the_coachs_move(account, patient_coach):
    ann, taught = Place(account, guided_game("Ann")), []
    while ann.scene and "whole game" not in " ".join(taught):
        view, moves = ann.scene.view, len(ann.moves)
        assert ann.controller.snapshot.stage is Stage.DECIDING and len(ann.scene.prompt) <= 220
        taught.append(ann.scene.prompt)
        if aim := re.search(r"Press (\d) to aim", taught[-1]):
            ann.do(Aim(int(aim[1]) - 1), Do.CONFIRM)
        else:
            ann.do(Do.CONFIRM if isinstance(ann.scene.selection.action, Give) else Do.RELOAD)
        assert ann.moves[moves] == hint(packing.pack(view))[0]
        let_bots_play(ann.table)
    assert taught[0].startswith("The GOAL")
    topics = ["STRIKE", "STOMP", "SCREAM", "DIE", "costs a WOUND", "An ENHANCEMENT", "BONUS", "ENDINGS"]
    assert [topic for topic in topics if topic not in " ".join(taught)] == []
