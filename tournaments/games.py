"""The inner loop of a tournament: play a game, and count what happened. Compiled."""

from typing import Final

from mypy_extensions import i64

from ai.bot import Bot
from dragonwood_tui.engine.board import OVER
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.scoring import score

WIN: Final = 12  # a win shared by 2, 3 or 4 is still a whole number, so totals add up in any order


class Counts:
    """The totals of one entrant in a line-up."""

    def __init__(self) -> None:
        self.wins: i64 = 0
        self.score: i64 = 0
        self.attempts: i64 = 0
        self.hits: i64 = 0
        self.creatures: i64 = 0
        self.dragons: i64 = 0


def play_out(game: Game, seated: list[Bot]) -> None:
    """Built-in bots are trusted not to write to their view, so they get the live one."""
    board = game.board
    while board.decision != OVER:
        game.play(seated[board.actor].choose(game.seats[board.actor]))


def count_game(game: Game, winners: list[int], seated: list[Counts]) -> None:
    board = game.board
    for seat in winners:
        seated[seat].wins += WIN // len(winners)
    for seat, player in enumerate(board.players):
        counts = seated[seat]
        counts.score += score(board.players, player)
        counts.attempts += player.attempts
        counts.hits += player.hits
        counts.creatures += player.creatures
        for dragon in board.rules.deck.dragons:
            counts.dragons += 1 if player.won & dragon.bit else 0
