"""What the prompt gives a player to hope for."""

import re

import pytest

from ai.coach import aiming
from dragonwood_tui.engine.cards import cards_in
from dragonwood_tui.play.table.commands import Aim, Do, Question
from dragonwood_tui.support.text import percent
from tests.play.seating import Place
from tests.rigging import played, rigged


def ann_with(account, hand, landscape, turns_left=-1, **more):
    record = rigged(hand, "", names=("Ann", "eager"), landscape=landscape, **more)
    record.game.board.turns_left = turns_left
    return Place(account, record)


def test_the_prompt_says_what_a_draw_could_bring(account):
    ann = ann_with(account, "B1 B5 B9", "Troll")
    assert ann.scene.aside == "Any blue would make the Troll 78%."
    ann.do(Aim(0))
    assert ann.scene.aside == "Any blue would make it 78%."
    assert ann_with(account, "B4 R5 G6", "Troll").scene.aside == "Any 3 or 7 would make the Troll 78%."


def test_a_draw_that_would_also_allow_a_cheaper_attack_does_not_lower_the_hope(account):
    assert ann_with(account, "B2 B6 B7 B9 B10", "Ogre").scene.aside == "Any blue would make the Ogre 74%."


def test_every_card_that_is_hoped_for_can_come_and_gives_at_least_that_chance():
    whole, checked = played("collector", "cautious", seed=4), 0
    record = whole.before(0)
    for move in whole.moves:
        view = record.game.view(record.game.actor)
        if view.decision == "turn" and view.deck_size and (hope := aiming.best_hope(view, view.landscape)):
            chances = []
            for card in cards_in(view.drawable()):
                if card.colour == hope.colour or card.number in hope.numbers:
                    after = view.on(view.board)
                    after.held |= card.bit
                    chances.append(
                        max(after.chance(each) for each in after.captures() if each.target is hope.target)
                    )
            assert min(chances) >= hope.chance > aiming.aimed_chance(view, view.held, hope.target)
            checked += 1
        record.replay([move])
    assert checked > 30


def test_a_one_use_enhancement_is_pointed_out_with_the_keys_that_select_it(account):
    ann = ann_with(account, "R5 G5 B5", "Bats Blue", owns=["Bolt"])
    assert ann.scene.aside == "Press 2 twice: the Bolt would make the Blue Dragon 88%."
    ann.do(Aim(1), Aim(1))
    assert percent(ann.scene.view.chance(ann.scene.selection.action)) == "88%"


@pytest.mark.parametrize(
    ("turns_left", "owns", "target", "words"),
    [
        (-1, ["Ogre", "Orange"], "Blue", "you win"),
        (1, ["Bats", "Goblin"], "Bear", "you win"),
        (1, ["", "Wolves"], "Bear", "you share the win"),
        (2, ["Bats", "Goblin"], "Bear", "you take the lead"),
    ],
)
def test_a_hit_that_wins_is_announced(account, turns_left, owns, target, words):
    ann = ann_with(account, "R5 G5 B5 P5", target, turns_left, owns=owns)
    assert re.fullmatch(f"Hit the .* and {words}!", ann.scene.prompt)
    assert ann.do(Aim(0)).startswith(f"Hit this and {words}!")


@pytest.mark.parametrize(
    ("turns_left", "owns"), [(-1, ["Bats", "Goblin"]), (1, ["", "Ogre Glob"]), (1, ["Ogre", ""])]
)
def test_no_win_is_promised_or_asked_about_where_a_hit_decides_nothing(account, turns_left, owns):
    ann = ann_with(account, "R5 G5 B5 P5", "Bear", turns_left, owns=owns)
    assert "Hit" not in ann.scene.prompt + ann.do(Aim(0))
    ann.do(Do.RELOAD)
    assert ann.moves == ["reload"]


def test_a_last_turn_reload_that_throws_the_win_away_is_questioned_once(account):
    ann = ann_with(account, "R5 G5 B5", "Bear", 1, owns=["Bats", "Goblin"])
    ann.do(Do.RELOAD)
    assert isinstance(ann.reply, Question) and not ann.moves
    assert ann.reply.text == "This is your last turn. Hit the Bear and you win! It is 88%."
    ann.do(Do.RELOAD)
    assert ann.moves == ["reload"]


def test_no_key_is_on_a_button_and_on_the_key_line(account):
    ann = ann_with(account, "R5 G5", "Bear")
    for commands in ([], [Aim(0)], [Do.RIGHT]):
        ann.do(*commands)
        ((button, _),) = ann.scene.buttons
        assert not any(button.value in control[1:] for control in ann.scene.controls)
