"""A check for a fresh process. It has its own module because the tests beside it import NumPy."""

import sys

from dragonwood_tui.api import built_in_bot, new_game


def check_when_numpy_is_imported():
    """Assert that starting the game does not import NumPy, and that the network's first move does."""

    view = new_game(2, seed=1, first=0).view(0)
    built_in_bot("normal").choose(view)
    bot = built_in_bot("learned")
    assert "numpy" not in sys.modules
    bot.choose(view)
    assert "numpy" in sys.modules
