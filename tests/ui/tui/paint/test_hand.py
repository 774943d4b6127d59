"""The cards in the hand."""

import pytest

from dragonwood_tui.play.table.commands import Aim, Do, Pick
from tests.play.seating import Place
from tests.rigging import rigged
from tests.ui.tui.paint.painting import painted, words_on


@pytest.mark.parametrize("pictures", [True, False])
@pytest.mark.parametrize("size", [(40, 20), (45, 30), (80, 24), (100, 30)])
def test_a_full_hand_spells_out_every_colour_and_what_its_enhancement_does(account, size, pictures):
    hand = "O1 P2 G3 B4 R5 O10 P10 G11 B12"
    scene = Place(
        account, rigged(hand, "", "", "", names=("Ann", "easy", "hard", "eager"), owns=["Bunny"])
    ).scene
    grid = painted(scene, *size, pictures=pictures)
    for index, card in enumerate(scene.items[:-1]):
        assert card.colour in words_on(grid, Pick(index))
    assert "+1 die" in words_on(grid, Pick(9))


@pytest.mark.parametrize("size", [(40, 20), (80, 16), (80, 24)])
def test_the_chosen_cards_and_the_cursor_show_without_colour(account, size):
    ann = Place(account, rigged("R3 G3 B9", "", names=("Ann", "eager"), landscape="Bear"))
    ann.do(Aim(0), Do.LEFT)
    cards = [words_on(painted(ann.scene, *size, pictures=False), Pick(index)) for index in range(3)]
    assert [("✓" in card, "►" in card) for card in cards] == [(True, False), (True, False), (False, True)]


def test_a_marked_card_keeps_its_colours_name(account):
    scene = Place(account, rigged("O3 G9", "", names=("Ann", "eager"), landscape="Bats")).scene
    scene.marked_moves = {
        "better": next(each for each in scene.view.captures() if list(each.cards) == scene.items[:1])
    }
    card = words_on(painted(scene), Pick(0))
    assert "better" in card and "orange" in card and "better" in words_on(painted(scene), Aim(0))
