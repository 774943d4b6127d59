# Compiled by mypyc.
"""Plays one game of a line-up: its deal, who sits where, who forfeits, and how long each bot thinks."""

from collections.abc import Callable
from itertools import permutations
from time import thread_time
from typing import Final

from mypy_extensions import i64

from ai.bot import Bot, Forfeit
from ai.external.bots import UserBot
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS, OVER, Rules
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.engine.notation import write_move
from tournaments.playing.tally import Thinking


def _seatings(seats: int) -> list[list[list[int]]]:
    orders = [[0, *others] for others in permutations(range(1, seats))]
    return [[order[turn:] + order[:turn] for turn in range(seats)] for order in orders]


_SEATINGS: Final = {seats: _seatings(seats) for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1)}


def seatings(seats: int, deal: int) -> list[list[int]]:
    """Return, for each game of a deal, the index in the line-up of the bot in each seat.

    A deal plays one order round the table in all its rotations. Deals take the possible orders in turn,
    which balances who sits after whom.
    """
    orders = _SEATINGS[seats]
    return orders[deal % len(orders)]


def deal_seed(salt: i64, deal: i64) -> i64:
    """Return the seed that every game of this deal uses, given its line-up's `salt`."""
    return Rng(salt, deal).seed()


class Dropout:
    """A seat's forfeit, after this many of the game's moves."""

    def __init__(self, seat: int, place: int, moves: int, forfeit: Forfeit) -> None:
        self.seat = seat
        self.place = place  # of its bot in the line-up
        self.moves = moves
        self.fault = str(forfeit)
        self.traceback: str = forfeit.traceback


class RefereedGame:
    """A game that has been played, with its actions and its forfeits."""

    def __init__(self, game: Game, seed: i64, seating: list[int]) -> None:
        self.game = game
        self.seed = seed
        self.seating = seating  # the place in the line-up of the bot in each seat
        self.actions: list[Action] = []
        self.dropouts: list[Dropout] = []

    def moves(self) -> list[str]:
        """Write the game's actions in the notation of saves."""
        game = start(self.game.board.rules, self.seed, first=0, logged=False)
        moves = []
        for action in self.actions:
            moves.append(write_move(game.board, action))
            game.play(action)
        return moves


class Referee:
    """Plays the games of one line-up, in which `stand_in` takes over from any bot that forfeits.

    `bots_for` is called before each game with the number of its deal, and returns the bots by place.
    """

    def __init__(self, rules: Rules, salt: i64, stand_in: Bot, bots_for: Callable[[int], list[Bot]]) -> None:
        self.rules = rules
        self.salt = salt
        self.stand_in = stand_in
        self.bots_for = bots_for
        self.seats: int = rules.players
        self.clocks = [Thinking() for _ in range(self.seats)]  # by place

    def games_of(self, deal: int) -> range:
        """Return the numbers of a deal's games. A line-up's games count from 0."""
        return range(deal * self.seats, (deal + 1) * self.seats)

    def play_game(self, number: int, *, timed: bool = False) -> RefereedGame:
        """Play the line-up's game that has this number."""
        deal, rotation = divmod(number, self.seats)
        return self.play(deal, seatings(self.seats, deal)[rotation], self.rules, timed=timed)

    def play(self, deal: int, seating: list[int], rules: Rules, *, timed: bool = False) -> RefereedGame:
        """Play a deal with this seating and these rules. It stops early if all but one bot forfeit.

        Users' bots are always timed, and built-in ones only if `timed`, since reading a clock slows them.
        """
        bots, seed = self.bots_for(deal), deal_seed(self.salt, deal)
        playing, clocks = [bots[place] for place in seating], [self.clocks[place] for place in seating]
        users = [bot if isinstance(bot, UserBot) else None for bot in playing]
        game = start(rules, seed, first=0, logged=any(users))
        played = RefereedGame(game, seed, seating)
        board, actions, dropouts = game.board, played.actions, played.dropouts
        while board.decision != OVER and len(dropouts) < self.seats - 1:
            seat = board.actor
            user = users[seat]
            if user is None:
                began = thread_time() if timed else 0.0
                action = playing[seat].choose(game.seats[seat])
                if timed:
                    clocks[seat].add(thread_time() - began)
                game.play(action)
                actions.append(action)
                continue
            try:
                actions.append(user.play(game.view(seat), game))
                clocks[seat].add(user.seconds)
            except Forfeit as forfeit:
                clocks[seat].add(user.seconds)
                dropouts.append(Dropout(seat, seating[seat], len(actions), forfeit))
                users[seat], playing[seat], clocks[seat] = None, self.stand_in, Thinking()
        for index, user in enumerate(users):
            if user is not None and board.decision == OVER:
                user.on_game_end(game.view(index))
            elif user is not None:
                user.leave_game()
        return played
