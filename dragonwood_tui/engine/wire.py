"""A view as plain data, for a bot in another process. Compiled classes cannot be pickled as they are."""

from typing import Any

from dragonwood_tui.engine.board import Board, Player, Rules
from dragonwood_tui.engine.cards import STANDARD_DECK, deck_with
from dragonwood_tui.engine.view import View


def _numbers(example: object) -> list[str]:
    return [
        name for name in dir(example) if not name.startswith("_") and isinstance(getattr(example, name), int)
    ]


_PLAYER = _numbers(Player())
_BOARD = _numbers(Board(Rules()))


def pack_rules(rules: Rules) -> tuple[Any, ...]:
    return rules.players, rules.variants, None if rules.deck is STANDARD_DECK else rules.deck.figures


def unpack_rules(data: tuple[Any, ...]) -> Rules:
    players, variants, figures = data
    return Rules(players, variants, deck_with(figures) if figures else STANDARD_DECK)


def pack(view: View) -> tuple[Any, ...]:
    board = view.board
    return (
        pack_rules(board.rules),
        [getattr(board, name) for name in _BOARD],
        [[getattr(player, name) for name in _PLAYER] for player in board.players],
        ([card.index for card in board.landscape], board.slots),
        (view.seat, view.key, view.held, view.given),
    )


def unpack(data: tuple[Any, ...]) -> View:
    rules, numbers, players, (landscape, slots), (seat, key, held, given) = data
    board = Board(unpack_rules(rules))
    board.players = [Player() for _ in players]
    parts: list[tuple[object, list[str], list[int]]] = [(board, _BOARD, numbers)]
    parts += [(player, _PLAYER, values) for player, values in zip(board.players, players, strict=True)]
    for part, names, values in parts:
        for name, value in zip(names, values, strict=True):
            setattr(part, name, value)
    board.landscape, board.slots = [board.rules.deck.cards[index] for index in landscape], list(slots)
    view = View(board, seat, key)
    view.held, view.given = held, given
    return view
