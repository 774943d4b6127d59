# Compiled by mypyc.
"""One game in which a bot may fail: who forfeits, who stands in, and how long each thinks."""

from time import thread_time

from mypy_extensions import i64

from ai.bot import Bot, Forfeit
from ai.users.supervised import UserBot, illegal
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import OVER, Rules
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.engine.notation import write_move


class Clock:
    def __init__(self) -> None:
        self.moves: i64 = 0
        self.seconds = 0.0
        self.longest = 0.0

    def add(self, seconds: float) -> None:
        self.moves += 1
        self.seconds += seconds
        self.longest = max(self.longest, seconds)


class Dropout:
    """A forfeit, after this many of the game's moves."""

    def __init__(self, seat: int, moves: int, forfeit: Forfeit) -> None:
        self.seat = seat
        self.moves = moves
        self.fault = str(forfeit)
        self.traceback: str = forfeit.traceback


class Refereed:
    """A game, played as this is made. It is cut off when all but one of its bots have forfeited.

    Users' bots are always timed, and built-in ones only if `timed`, since reading a clock slows them.
    """

    def __init__(
        self,
        rules: Rules,
        seed: i64,
        seated: list[Bot],
        stand_in: Bot,
        clocks: list[Clock],
        timed: bool = True,
    ) -> None:
        users = [bot if isinstance(bot, UserBot) else None for bot in seated]
        game: Game = start(rules, seed, first=0, logged=any(users))
        self.game = game
        self.seed = seed
        self.actions: list[Action] = []
        self.dropouts: list[Dropout] = []
        board, playing, clocks = game.board, seated.copy(), clocks.copy()
        while board.decision != OVER and len(self.dropouts) < len(seated) - 1:
            seat = board.actor
            user = users[seat]
            if user is None:
                began = thread_time() if timed else 0.0
                action = playing[seat].choose(game.seats[seat])
                if timed:
                    clocks[seat].add(thread_time() - began)
                game.play(action)
                self.actions.append(action)
                continue
            try:
                self._ask(user, game)
                clocks[seat].add(user.seconds)
            except Forfeit as forfeit:
                user.leave_game()
                clocks[seat].add(user.seconds)
                self.dropouts.append(Dropout(seat, len(self.actions), forfeit))
                users[seat], playing[seat], clocks[seat] = None, stand_in, Clock()
        for place, user in enumerate(users):
            if user is not None and board.decision == OVER:
                user.on_game_end(game.view(place))
            elif user is not None:
                user.leave_game()

    def _ask(self, user: UserBot, game: Game) -> None:
        action = user.propose(game.view(game.board.actor))
        try:
            game.play(action)
        except IllegalAction as error:
            raise illegal(action, error) from None
        self.actions.append(action)

    def moves(self) -> list[str]:
        """In the notation of saves."""
        game, moves = start(self.game.board.rules, self.seed, first=0, logged=False), []
        for action in self.actions:
            moves.append(write_move(game.board, action))
            game.play(action)
        return moves
