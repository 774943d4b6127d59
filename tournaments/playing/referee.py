# Compiled by mypyc.
"""One game in which a bot may fail: who forfeits, who stands in, and how long each thinks."""

from time import thread_time

from mypy_extensions import i64

from ai.bot import Bot, Forfeit
from ai.external.supervised import UserBot
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import OVER, Rules
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.engine.notation import write_move


class Clock:
    """One bot's thinking time: the moves that were timed, their total seconds, and the longest."""

    def __init__(self) -> None:
        self.moves: i64 = 0
        self.seconds = 0.0
        self.longest = 0.0

    def add(self, seconds: float) -> None:
        """Count one move that took this long."""
        self.moves += 1
        self.seconds += seconds
        self.longest = max(self.longest, seconds)


class Dropout:
    """A seat's forfeit, after this many of the game's moves."""

    def __init__(self, seat: int, moves: int, forfeit: Forfeit) -> None:
        self.seat = seat
        self.moves = moves
        self.fault = str(forfeit)
        self.traceback: str = forfeit.traceback


class RefereedGame:
    """A game that has been played, with its actions and its forfeits."""

    def __init__(self, game: Game, seed: i64, actions: list[Action], dropouts: list[Dropout]) -> None:
        self.game = game
        self.seed = seed
        self.actions = actions
        self.dropouts = dropouts

    def moves(self) -> list[str]:
        """Write the game's actions in the notation of saves."""
        game = start(self.game.board.rules, self.seed, first=0, logged=False)
        moves = []
        for action in self.actions:
            moves.append(write_move(game.board, action))
            game.play(action)
        return moves


def play_refereed_game(
    rules: Rules, seed: i64, seated: list[Bot], stand_in: Bot, clocks: list[Clock], *, timed: bool = True
) -> RefereedGame:
    """Play one game, in which `stand_in` takes over from any bot that forfeits.

    The game stops early once all but one of its bots have forfeited. Users' bots are always timed on their
    seat's clock, and built-in ones only if `timed`, since reading a clock slows them.
    """
    users = [bot if isinstance(bot, UserBot) else None for bot in seated]
    game = start(rules, seed, first=0, logged=any(users))
    actions: list[Action] = []
    dropouts: list[Dropout] = []
    board, playing, clocks = game.board, seated.copy(), clocks.copy()
    while board.decision != OVER and len(dropouts) < len(seated) - 1:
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
            actions.append(_play_users_move(user, game))
            clocks[seat].add(user.seconds)
        except Forfeit as forfeit:
            user.leave_game()
            clocks[seat].add(user.seconds)
            dropouts.append(Dropout(seat, len(actions), forfeit))
            users[seat], playing[seat], clocks[seat] = None, stand_in, Clock()
    for index, user in enumerate(users):
        if user is not None and board.decision == OVER:
            user.on_game_end(game.view(index))
        elif user is not None:
            user.leave_game()
    return RefereedGame(game, seed, actions, dropouts)


def _play_users_move(user: UserBot, game: Game) -> Action:
    """Ask a user's bot for its action and play it. An illegal one is a forfeit."""
    action = user.propose(game.view(game.board.actor))
    try:
        game.play(action)
    except IllegalAction as error:
        raise user.illegal(action, error) from None
    return action
