# Compiled by mypyc.
"""The interface that every bot implements."""

from typing import Any, Final

from mypy_extensions import mypyc_attr

from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import OVER
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.view import View

_PLAIN_STATE: Final[Any] = object.__getstate__


@mypyc_attr(allow_interpreted_subclasses=True)
class Bot:
    """A player. Subclass it and write `choose`."""

    def choose(self, view: View) -> Action:
        """Answer the view's pending decision."""
        raise NotImplementedError(f"{type(self).__name__} has no choose(self, view) method")

    def on_game_end(self, view: View) -> None:
        """Called with the last view of a game that this bot has played to the end."""

    def __getstate__(self) -> Any:
        """Give `pickle` and `copy` a subclass's attributes, which mypyc's own version would drop."""
        return _PLAIN_STATE(self)


@mypyc_attr(allow_interpreted_subclasses=True)
class BatchBot(Bot):
    """A built-in bot that is faster when it is asked about many games at once."""

    def choose_all(self, views: list[View]) -> list[Action]:
        """Answer each view's pending decision, just as `choose` would."""
        raise NotImplementedError

    def choose(self, view: View) -> Action:
        """Answer the view's pending decision."""
        return self.choose_all([view])[0]


@mypyc_attr(native_class=False)
class Forfeit(Exception):
    """A user's bot could not answer. The message says what it did instead."""

    def __init__(self, fault: str, traceback: str = "") -> None:
        super().__init__(fault)
        self.traceback = traceback


def finish(game: Game, bots: list[Bot]) -> None:
    """Play a game to its end. Only for built-in bots: they get the live views, and could alter them."""
    board = game.board
    while board.decision != OVER:
        game.play(bots[board.actor].choose(game.seats[board.actor]))
