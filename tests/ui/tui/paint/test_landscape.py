"""The Landscape's cards: their chances, their pictures, and what it costs to send them."""

import re

import pytest

from dragonwood_tui.play.table.commands import Aim, Do, Pick, Switch
from tests.harness.games import game
from tests.harness.terminal import DOWN, RIGHT
from tests.play.seating import Place
from tests.rigging import rigged
from tests.ui.tui.paint.painting import painted, words_on

PIXELS = re.compile("[▀▄█]")


@pytest.fixture
def ann(account):
    hand, landscape = "R1 R5 G5 B5 R8 R11", "Blue Mushroom Bear"
    return Place(account, rigged(hand, "", names=("Ann", "eager"), landscape=landscape, owns=["Potion"]))


@pytest.mark.parametrize("pictures", [True, False])
@pytest.mark.parametrize("size", [(40, 20), (45, 30), (80, 16), (80, 24), (100, 30), (160, 45)])
def test_a_card_shows_the_chance_without_a_one_use_enhancement_and_with_it(ann, size, pictures):
    dragon = words_on(painted(ann.scene, *size, pictures=pictures), Aim(0))
    assert "60%" in dragon and re.search(r"\b12%", dragon)
    assert "re-roll" in words_on(painted(ann.scene, *size, pictures=pictures), Aim(1))


@pytest.mark.parametrize(
    ("size", "pictures", "shown"),
    [((100, 30), True, True), ((100, 30), False, False), ((80, 24), True, False)],
)
def test_cards_have_pictures_from_100x30_if_the_terminal_does(ann, size, pictures, shown):
    assert bool(PIXELS.search(words_on(painted(ann.scene, *size, pictures=pictures), Aim(0)))) == shown


def test_cards_picked_before_a_target_show_their_own_chances_and_make_the_attack(ann):
    assert ann.do(Pick(1), Pick(2)) == "R5 G5 is a Stomp. Now aim at a card."
    assert re.findall(r"\d+%", words_on(painted(ann.scene), Aim(2))) == ["36%"]
    assert ann.do(Aim(0), Aim(2)).startswith("Stomp Hungry Bear with R5 G5: 6+ on 2 dice, 36%.")
    ann.do(Do.CONFIRM)
    assert ann.moves == ["stomp 3 R5 G5"]


def test_picks_that_make_no_attack_say_so_and_back_drops_them(ann):
    assert "R1 G5 is no attack" in ann.do(Pick(0), Pick(2))
    assert "%" not in words_on(painted(ann.scene), Aim(2))
    assert "switches to" in ann.do(Aim(2))
    assert ann.do(Do.BACK).startswith("Aim at") and "88%" in words_on(painted(ann.scene), Aim(2))


def test_an_enhancement_or_a_kind_of_attack_can_be_picked_first_too(ann):
    assert ann.do(Pick(6), Aim(0)).endswith("R5 G5 B5 +Potion: 10+ on 4 dice, 60%.")
    assert ann.do(Do.BACK, Switch(1)).startswith("R5 G5 B5 is a Stomp")


def test_moving_the_aim_is_cheap_and_sends_no_picture_again(tmp_path):
    with game(str(tmp_path), "play", "--seed", "3", "--first", "1") as terminal:
        terminal.wait_for("Your turn")
        terminal.wait_for_keys()
        terminal.press("1", "Bucket of Spinach with")
        for key, then in (("2", "Spiders with"), (DOWN, "Stomp Spooky"), ("5", "Glob with")):
            before = len(terminal.output)
            terminal.press(key, then)
            assert len(terminal.output) - before < 4000
        terminal.resize(160, 45)
        terminal.wait_for("Holds 5 cards(?s:.*)q quit")
        before = len(terminal.output)
        for key, then in (("3", "Nest with"), (RIGHT + "4", "Bear with")):
            terminal.press(key, then)
        rows = {int(row) for row in re.findall(rb"\x1b\[(\d+);\d+H", terminal.output[before:])}
        pictured = {n for n, row in enumerate(terminal.text.split("\n")[:26], 1) if PIXELS.search(row)}
        assert len(pictured) >= 14 and min(rows) < min(pictured) and not rows & pictured
