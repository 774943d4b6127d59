# Compiled by mypyc.
"""Scores and winners, of a finished game or of one that ended now."""

from typing import Final

from mypy_extensions import i64

from dragonwood_tui.engine.board import Board, Player
from dragonwood_tui.engine.cards import ForestCard

SOLE_BONUS: Final = 3
SHARED_BONUS: Final = 2
WIN: Final = 12  # one win, in twelfths: a share of it is a whole number, so totals add up exactly


def bonus(players: list[Player], player: Player) -> i64:
    """The points for having the most creatures."""
    if player.creatures == 0:
        return 0
    shared = False
    for rival in players:
        if rival.creatures > player.creatures:
            return 0
        shared = shared or (rival is not player and rival.creatures == player.creatures)
    return SHARED_BONUS if shared else SOLE_BONUS


def score(players: list[Player], player: Player) -> i64:
    """Return a player's points, with the bonus for the most creatures."""
    return player.points + bonus(players, player)


def scores(players: list[Player]) -> list[int]:
    """Return each player's score, in seat order."""
    return [score(players, player) for player in players]


def standing(players: list[Player], player: Player) -> i64:
    """Return a sort key for finishing order: higher is better, and the Orange Dragon breaks ties."""
    twice = 2 * score(players, player)
    return twice + 1 if player.breaks_ties else twice


def wins(players: list[Player], player: Player) -> bool:
    """Whether this player wins, alone or not."""
    mine = standing(players, player)
    for rival in players:  # noqa: SIM110 (compiled, this is faster than `all`)
        if rival is not player and standing(players, rival) > mine:
            return False
    return True


def winners(players: list[Player]) -> list[int]:
    """List the seats that win, alone or together."""
    return [seat for seat, player in enumerate(players) if wins(players, player)]


def ends_game(board: Board, target: ForestCard) -> bool:
    """Whether capturing the target ends the game, because it is the last dragon."""
    return target.dragon and board.dragons_left == 1


def after_capture(board: Board, seat: i64, target: ForestCard) -> list[Player]:
    """Return the players as they would be if this seat captured the target."""
    players = board.players.copy()
    player = players[seat].copy()
    player.gain(target)
    players[seat] = player
    return players


def wins_with(board: Board, seat: i64, target: ForestCard) -> bool:
    """Whether this seat would win if it captured the target and the game ended there."""
    players = after_capture(board, seat, target)
    return wins(players, players[seat])
