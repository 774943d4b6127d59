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
"""

from ai import factory, specs
from ai.bot import Bot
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
    "new_game",
    "odds",
]


def built_in_bot(name: str, players: int = 2) -> Bot:
    """One of the bots that `dragonwood bots` lists, with its weights for a game of this many players."""
    known = specs.built_in()
    if name not in known:
        raise ValueError(f"There is no built-in bot {name!r}. {suggest(name, known)}")
    if players not in specs.SEATS:
        raise ValueError(f"Dragonwood is for 2 to 4 players, not {players}")
    return factory.make_bot(known[name], players)
