"""The Landscape's cards: their chances, their pictures, and what it costs to send them."""

import re

import pytest

from dragonwood_tui.play.table.commands import Aim, Do, Pick, Switch
from dragonwood_tui.support.text import percent
from dragonwood_tui.words.position import in_table_order
from saves.record import Seat
from tests.harness.games import game
from tests.harness.terminal import DOWN
from tests.play.seating import Place
from tests.rigging import played, rigged
from tests.ui.tui.paint.painting import painted, words_in, words_on

PIXELS = re.compile("[▀▄█]")


@pytest.fixture
def ann(account):
    hand, landscape = "R1 R5 G5 B5 R8 R11", "Blue Mushroom Bear"
    return Place(account, rigged(hand, "", names=("Ann", "eager"), landscape=landscape, owns=["Potion"]))


def percentages(grid, command=None):
    return re.findall(r"[<>]?\d+%", words_on(grid, command) if command else words_in(grid))


@pytest.mark.parametrize("size", [(40, 20), (45, 30), (50, 44), (80, 16), (80, 24), (160, 45)])
def test_a_card_shows_one_chance_and_its_key_selects_that_attack(account, size):
    checked = 0
    for record in decisions(played("collector", "cautious", seed=3), every=9):
        ann = Place(account, record)
        for slot, _ in in_table_order(ann.scene.view):
            (shown,) = percentages(painted(ann.scene, *size), Aim(slot))
            ann.do(Aim(slot))
            assert percentages(painted(ann.scene, *size), Aim(slot)) == [shown]
            assert percent(ann.scene.view.chance(ann.scene.selection.action)) == shown
            checked += 1
    assert checked > 10


def decisions(whole, every):
    """Yield the game at some of the first seat's turns, with a person in that seat."""
    for move in range(0, len(whole.moves), every):
        record = whole.before(move)
        if record.game.actor == 0 and record.game.view(0).decision == "turn" and record.game.view(0).held:
            record.seats[0] = Seat("Ann")
            yield record


def test_the_first_table_has_pictures_and_six_percentages(account):
    ann = Place(account, played("Ann", "normal", seed=7, moves=0))
    assert all(PIXELS.search(words_on(painted(ann.scene), Aim(slot))) for slot in range(5))
    assert not PIXELS.search(words_in(painted(ann.scene, pictures=False)))
    assert len(percentages(painted(ann.scene))) == 6
    ann.do(Aim(2))
    assert len(percentages(painted(ann.scene))) == 6


def test_with_percentages_off_chances_are_dots_and_words(ann):
    ann.controller.account.ui.percentages = False
    assert "Stomp 6 ●●●●·" in words_on(painted(ann.scene), Aim(2))
    for commands in ([], [Aim(0)], [Aim(0)], [Aim(2), Pick(0)]):
        ann.do(*commands)
        assert "%" not in words_in(painted(ann.scene))
    ann.do(Do.BACK, Aim(0))
    assert ann.scene.aside == "Press 1 again: likely with 3 cards and the Potion."


def test_a_chance_that_a_new_card_has_raised_is_marked(account):
    record = rigged("B1 B5 R9", "R1", names=("Ann", "eager"), landscape="Goblin Cloak", deck="B12")
    ann = Place(account, record)
    assert "▲" not in words_in(painted(ann.scene))
    ann.do(Do.RELOAD)
    grid = painted(ann.scene)
    assert "▲" not in words_on(grid, Aim(1)) and "new" in words_on(grid, Pick(3))
    assert "▲" not in words_on(grid, Aim(0))  # two cards were enough for it already
    record = rigged("B1 R9", "R1", names=("Ann", "eager"), landscape="Goblin", deck="B12")
    bob = Place(account, record)
    bob.do(Do.RELOAD)
    assert "Scream 5 ▲64%" in words_on(painted(bob.scene), Aim(0))


def test_cards_picked_before_a_target_show_their_own_chances_and_make_the_attack(ann):
    assert ann.do(Pick(1), Pick(2)) == "red 5, green 5 is a Stomp. Now aim at a card."
    assert percentages(painted(ann.scene), Aim(2)) == ["36%"]
    assert ann.do(Aim(0), Aim(2)) == "Stomp on the Bear: roll 6 or more on 2 dice."
    ann.do(Do.CONFIRM)
    assert ann.moves == ["stomp 3 R5 G5"]


def test_picks_that_make_no_attack_say_so_and_back_drops_them(ann):
    assert "red 1, green 5 is no attack" in ann.do(Pick(0), Pick(2))
    assert "%" not in words_on(painted(ann.scene), Aim(2))
    assert "switches to" in ann.do(Aim(2))
    assert ann.do(Do.BACK).startswith("Aim at") and "88%" in words_on(painted(ann.scene), Aim(2))


def test_an_enhancement_can_be_picked_first_too(ann):
    ann.do(Pick(6), Aim(0))
    assert str(ann.scene.selection.action).endswith("R5 G5 B5 +Potion")
    assert percentages(painted(ann.scene), Aim(0)) == ["60%"]


def test_a_value_can_be_clicked_only_once_its_card_is_aimed_at(ann):
    assert not [target for _, target in painted(ann.scene).zones if isinstance(target, Switch)]
    ann.do(Aim(2))
    assert words_on(painted(ann.scene), Switch(2)) == "Scream 9"


def test_moving_the_aim_sends_under_2_kb_and_no_picture_again(tmp_path):
    with game(str(tmp_path), "play", "--seed", "3", "--first", "1") as terminal:
        terminal.wait_for("Your turn")
        terminal.wait_for_keys()
        for key, then in (("1", "the Spinach:"), ("2", "Spiders:"), (DOWN, "Stomp on"), ("5", "Glob:")):
            before = len(terminal.output)
            terminal.press(key, then)
            rows = {int(row) for row in re.findall(rb"\x1b\[(\d+);\d+H", terminal.output[before:])}
            assert len(terminal.output) - before < 2000 and not rows & set(range(4, 9))
