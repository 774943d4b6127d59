"""A seat that owns an enhancement from the deal on."""

import pytest

from dragonwood_tui.api import play_out
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.engine.game import start

ENHANCEMENTS = [card for card in STANDARD_DECK.cards if card.kind == "enhancement"]


@pytest.mark.parametrize(("variants", "fewer"), [([], 0), (["full_forest"], 1)])
def test_the_card_leaves_the_deck_and_a_removed_one_takes_its_place(variants, fewer):
    for seed, card in enumerate(ENHANCEMENTS * 5):
        usual = start(Rules(3, variants), seed, 0, logged=False)
        game = start(Rules(3, variants, head_start=(1, card)), seed, 0, logged=False)
        assert [game.view(0).captured(seat) for seat in range(3)] == [[], [card], []]
        cards = [*game.forest, *game.board.landscape]
        assert card not in cards
        assert len(set(cards)) == len(cards) == len(usual.forest) + 5 - fewer
        assert card not in game.view(0).sample(seed).forest
        assert play_out(game).over
