"""The public Python API. These names, and what docs/bots.md says of them, keep working in later releases.

Every other module, and every attribute that the docs do not name, is private.

Deal a game, and look at it from the seat whose decision it is:

>>> game = new_game(2, seed=7, first=0)
>>> view = game.view(game.actor)
>>> view.decision, view.hand
('turn', [P2, B3, P3, O10, R11, R12])
>>> view.landscape
[Silver Sword, Magical Unicorn, Wasps' Nest, Fire Ants, Wild Boar]

Ask for an attempt's exact chance, and then make it:

>>> attempt = capture(view.landscape[0], "stomp", [view.hand[0]])
>>> odds(dice=3, need=7)
Fraction(13, 18)
>>> view.chance(attempt) == float(odds(1, attempt.target.stomp))
True
>>> game.play(attempt)

An illegal action raises a named error and changes nothing:

>>> game.play(Reload())
Traceback (most recent call last):
dragonwood_tui.engine.errors.WrongDecision: You must give up a card first.
>>> game.play(Give(view.hand[0]))
>>> game.turns
1

Let two of the built-in bots finish it:

>>> bots = [built_in_bot("tuned"), built_in_bot("eager")]
>>> while not game.over:
...     game.play(bots[game.actor].choose(game.view(game.actor)))
>>> game.winners()
[0]

Guess at all that the first view hid, and play that game out:

>>> guess = view.sample(seed=1)
>>> guess.view(0).hand == view.hand
True
>>> play_out(guess).over, guess.over
(True, False)
"""

import errno
import os
from collections.abc import Sequence
from operator import index
from pathlib import Path
from typing import SupportsFloat, SupportsIndex

from ai import factory, specs
from ai.bot import Bot, finish
from dragonwood_tui.engine.actions import Action, Capture, Give, Reload, capture
from dragonwood_tui.engine.board import Player
from dragonwood_tui.engine.cards import Card, ForestCard, card
from dragonwood_tui.engine.dice import odds
from dragonwood_tui.engine.errors import (
    CardNotAvailable,
    GameOver,
    IllegalAction,
    InvalidAttack,
    WrongDecision,
)
from dragonwood_tui.engine.game import Game, new_game
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import suggest

__all__ = [
    "Action",
    "Bot",
    "Capture",
    "Card",
    "CardNotAvailable",
    "ForestCard",
    "Game",
    "GameOver",
    "Give",
    "IllegalAction",
    "InvalidAttack",
    "Player",
    "Reload",
    "View",
    "WrongDecision",
    "built_in_bot",
    "capture",
    "card",
    "load_game",
    "new_game",
    "odds",
    "play_out",
]


def built_in_bot(name: str, players: SupportsIndex = 2, **weights: SupportsFloat) -> Bot:
    """A bot that `dragonwood bots` lists, for a game of this many players, with any weights changed."""
    known = specs.built_in()
    if name not in known:
        raise ValueError(f"There is no built-in bot {name!r}. {suggest(name, known)}")
    if index(players) not in specs.SEATS:
        raise ValueError(f"Dragonwood is for 2 to 4 players, not {players}")
    try:
        changes = {key: float(value) for key, value in weights.items()}
        spec = specs.altered(known[name], name, changes) if changes else known[name]
    except Problem as problem:
        raise ValueError(str(problem)) from None
    return factory.make_bot(spec, index(players))


def play_out(game: Game, bots: Bot | Sequence[Bot] | None = None) -> Game:
    """A copy of the game, played to its end by one bot, or by one for each seat. The default is `tuned`.

    With built-in bots it runs in compiled code, and the copy has no history.
    """
    seats = len(game.seats)
    given = built_in_bot("tuned", seats) if bots is None else bots
    seated = list(given) if isinstance(given, Sequence) else [given] * seats
    if len(seated) != seats:
        raise ValueError(f"the game has {seats} seats, and there are {len(seated)} bots")
    copy = game.__deepcopy__(None)
    if all(isinstance(bot, Bot) and type(bot).__module__.startswith("ai.") for bot in seated):
        copy.log = None
        finish(copy, seated)
    while not copy.over:
        copy.play(seated[copy.actor].choose(copy.view(copy.actor)))
    return copy


def load_game(path: str | os.PathLike[str]) -> Game:
    """Load the game in a save, as it stands. No bot is run, and an invalid save raises ValueError."""
    from saves.store import load

    if not Path(path).exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
    try:
        return load(Path(path)).game
    except Problem as problem:
        raise ValueError(str(problem)) from None
