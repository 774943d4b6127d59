"""A user's bot to ask, and a view to ask it about."""

from contextlib import closing

from ai.external.bots import UserBot
from dragonwood_tui.api import Reload, new_game
from dragonwood_tui.config.settings import load_config

_game = new_game(2, seed=1, first=0)
FIRST_VIEW = _game.view(0)
_game.play(Reload())
_game.play(Reload())
LATER_VIEW = _game.view(0)


def seated(name, time_limit=30, *, console="quiet", **more):
    return closing(UserBot(load_config().bot(name).code, console, time_limit, **more))
