from dragonwood_tui.engine.notation import written
from dragonwood_tui.words.cards import in_notation


def test_cards_are_shown_in_words_and_can_be_typed_so():
    assert written("R3 O10 O2") == "red 3, orange 10, orange 2"
    assert in_notation(written("R3 O10 O2")).replace(",", "") == "R3 O10 O2"
