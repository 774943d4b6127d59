"""Serves the moves of `search` to benchmarks/duel.py, which runs this file against a checkout of 1.0.0.

Each line of input is "SEATS;SEED;MOVE;MOVE...", and the answer is the next move. Only names that 1.0.0 had
may be imported here.
"""

import sys

from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.engine.game import new_game
from dragonwood_tui.engine.notation import read_move, write_move


def main() -> None:
    """Answer each line of standard input."""
    for line in sys.stdin:
        seats, seed, *moves = line.strip().split(";")
        game = new_game(int(seats), seed=int(seed), first=0)
        for move in moves:
            game.play(read_move(game.board, move))
        action = make_bot(built_in()["search"], int(seats)).choose(game.view(game.actor))
        print(write_move(game.board, action), flush=True)


if __name__ == "__main__":
    main()
