"""Dealing a game from a player's choices."""

import pytest

from dragonwood_tui.play.new_game import deal_from_words, starting_player
from dragonwood_tui.support.errors import BadInput


def test_one_named_seat_is_the_players_opponent_and_options_ignore_case(account):
    record = deal_from_words(account, ["bot:eager", "OPEN_HANDS"])
    assert record.names == [account.player, "eager"] and record.terms.open_hands


def test_the_starting_seat_is_counted_among_the_filled_ones():
    assert [starting_player([0, 1, 3], number) for number in (0, 1, 2, 4)] == [-1, 0, 1, 2]
    with pytest.raises(BadInput, match="Nobody sits in seat 3"):
        starting_player([0, 1, 3], 3)
