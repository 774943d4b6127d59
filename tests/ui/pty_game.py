"""Starts one fixed game of the real program on a real pty."""

from saves.store import Store, load
from tests.harness.terminal import DRAGONWOOD, Pty

PLAY = ["play", "--seed", "5", "--first", "1", "--speed", "instant", "--save", "game"]
SEATS = ["--seat", "Ann", "--seat", "bot:eager"]


def start(*more, program=DRAGONWOOD, **options):
    """Start the game, with these seats and flags or else the usual seats, and wait for the first turn."""
    terminal = Pty([*program, *PLAY, *(more or SEATS)], **options)
    terminal.wait_for("Your turn")
    return terminal


def moves():
    """Return the moves in the game's save."""
    return load(Store.default().find("game")).moves
