"""Dealing a game from a player's choices."""

import pytest

from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.support.errors import BadInput


def test_one_named_seat_is_the_players_opponent_and_options_ignore_case(account):
    record = NewGame.from_words(account, ["bot:eager", "OPEN_HANDS"]).deal()
    assert record.names == [account.player, "eager"] and record.terms.open_hands


def test_only_a_seat_of_the_game_can_start(account):
    game = NewGame.usual(account, ["Ann", "Bob", "bot:easy"])
    game.first = 3
    assert game.deal().first == 2
    game.first = 4
    with pytest.raises(BadInput, match="there are 3 seats"):
        game.deal()
