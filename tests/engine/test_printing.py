"""How a game, a view and a player print."""

import re

from dragonwood_tui.api import built_in_bot, new_game
from dragonwood_tui.engine.view import SPECTATOR


def cards_named_in(text):
    return set(re.findall(r"\b[ROGBP]\d+\b", text))


def test_a_view_prints_the_table_and_its_own_hand():
    game = new_game(2, seed=7, first=0)
    assert repr(game) == "<Game: turn 0, seat 0 to move, scores [0, 0]>"
    assert repr(game.view(0)) == "<View of seat 0: turn 0, seat 0 to move, hand [P2, B3, P3, O10, R11, R12]>"
    assert repr(game.view(0).players[0]) == "<Player: 0 points, 0 creatures, 6 cards in hand>"
    lines = str(game.view(0)).splitlines()
    assert lines[0] == "Turn 0, seat 0 to move"
    assert lines[2].split() == ["Silver", "Sword", "-", "10", "6", "7"]
    assert lines[6].split() == ["Wild", "Boar", "3", "8", "7", "7"]
    assert lines[7:9] == ["Seat 0: 0 points, 0 creatures, 6 cards in hand", "  P2 B3 P3 O10 R11 R12"]


def test_a_game_prints_every_hand_and_a_view_only_its_own():
    game, bot = new_game(3, seed=2), built_in_bot("tuned", 3)
    while not game.over:
        hands = [set(map(str, game.view(seat).hand)) for seat in range(3)]
        assert cards_named_in(str(game)) == set().union(*hands)
        for seat, hand in [*enumerate(hands), (SPECTATOR, set())]:
            view = game.view(seat)
            assert cards_named_in(str(view)) == cards_named_in(repr(view)) == hand
        game.play(bot.choose(game.view(game.actor)))
    assert repr(game) == f"<Game: over after {game.turns} turns, scores {game.scores()}>"
