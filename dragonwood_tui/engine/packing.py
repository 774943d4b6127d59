"""A view as plain data, for another process."""

from operator import attrgetter
from typing import Any

from dragonwood_tui.engine.board import Board, Player, Rules
from dragonwood_tui.engine.cards import STANDARD_DECK, deck_with
from dragonwood_tui.engine.view import View

Packed = tuple[Any, ...]

_PLAYER = (
    *("hand_size", "points", "creatures", "won", "strike_bonus", "stomp_bonus", "scream_bonus"),
    *("boosts", "rerolls", "breaks_ties", "shown", "blown", "attempts", "hits"),
)
_BOARD = (
    *("forest_left", "forest_discards", "returned", "dragons_left", "deck_left", "deck_pass", "discards"),
    *("ladybugs_out", "kept", "current", "actor", "decision", "wounds", "turn", "step", "turns_left"),
)
_read_player, _read_board = attrgetter(*_PLAYER), attrgetter(*_BOARD)


def pack_rules(rules: Rules) -> Packed:
    return rules.players, rules.variants, None if rules.deck is STANDARD_DECK else rules.deck.figures


def unpack_rules(data: Packed) -> Rules:
    players, variants, figures = data
    return Rules(players, variants, deck_with(figures) if figures else STANDARD_DECK)


def pack(view: View) -> Packed:
    board = view.board
    return (
        pack_rules(board.rules),
        _read_board(board),
        [_read_player(player) for player in board.players],
        ([card.index for card in board.landscape], board.slots),
        (view.seat, view.seed, view.held, view.given),
    )


def unpack(data: Packed) -> View:
    rules, numbers, players, (landscape, slots), (seat, seed, held, given) = data
    board = Board(unpack_rules(rules))
    _fill(board, _BOARD, numbers)
    board.players = [Player() for _ in players]
    for player, values in zip(board.players, players, strict=True):
        _fill(player, _PLAYER, values)
    board.landscape, board.slots = [board.rules.deck.cards[index] for index in landscape], list(slots)
    view = View(board, seat, seed)
    view.held, view.given = held, given
    return view


def _fill(part: object, names: tuple[str, ...], values: Packed) -> None:
    for name, value in zip(names, values, strict=True):
        setattr(part, name, value)
