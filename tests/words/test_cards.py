import pytest

from dragonwood_tui.engine.notation import written
from dragonwood_tui.words.cards import in_notation, spoken


@pytest.mark.parametrize("voice", [written, spoken])
def test_cards_can_be_typed_as_they_are_shown(voice):
    assert voice("R3 O10 O2") in ("R3 Or10 Or2", "red 3, orange 10, orange 2")
    assert in_notation(voice("R3 O10 O2")).replace(",", "") == "R3 O10 O2"
