"""Plays a user's bot against `eager` with no supervision: the baseline for benchmarks/users.py.

It imports nothing but the public API, since its start-up time is part of the measurement.
"""

import runpy
import sys

from dragonwood_tui.api import built_in_bot, new_game


def main(path: str, games: int) -> None:
    """Play this many games with the class `MyBot` of the file at `path`."""
    my_bot, rival = runpy.run_path(path)["MyBot"], built_in_bot("eager")
    for seed in range(games):
        game, bots = new_game(2, seed=seed), [my_bot(), rival]
        while not game.over:
            game.play(bots[game.actor].choose(game.view(game.actor)))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
