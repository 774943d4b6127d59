"""The cards in the hand."""

import pytest

from dragonwood_tui.play.table.commands import Pick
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
