"""The public Python API. These names, and what docs/python.md says of them, keep working in later releases.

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

import os
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

# Each process of a user's bot imports this module, so what only some functions need is imported in them.
# This comes first, in case the script has an ai.py of its own.
import dragonwood_tui.support.processes.namesakes as namesakes
from ai.bot import Bot, Forfeit, finish
from dragonwood_tui.engine.actions import Action, Capture, Give, Reload, capture
from dragonwood_tui.engine.board import Player, Rules
from dragonwood_tui.engine.cards import Card, ForestCard, card
from dragonwood_tui.engine.dice import checked_seed, odds
from dragonwood_tui.engine.errors import (
    CardNotAvailable,
    GameOver,
    IllegalAction,
    InvalidAttack,
    WrongDecision,
)
from dragonwood_tui.engine.game import Game, new_game
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import suggest

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from dragonwood_tui.config.settings import Config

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
    "load_bot",
    "load_game",
    "new_game",
    "odds",
    "play_out",
    "position",
    "rate_moves",
    "run_tournament",
]

_File = str | os.PathLike[str]
_Cards = str | Iterable[Card | str]  # as in "R3 G3 B3", or in a list
_Names = str | Iterable[str]  # as in "tuned,eager", or in a list
_Entrant = str | type | Bot | Mapping[str, Any]  # the last has the keys of a `[bots.NAME]` table


def built_in_bot(name: str, players: SupportsIndex = 2, **weights: SupportsFloat) -> Bot:
    """A bot that `dragonwood bots` lists, for a game of this many players, with any weights changed."""
    from ai import factory, specs

    known = specs.built_in()
    if name not in known:
        raise ValueError(f"There is no built-in bot {name!r}. {suggest(name, known)}")
    seats = _seats(players)
    with _standard_errors():
        changes = {key: float(value) for key, value in weights.items()}
        spec = specs.altered(known[name], name, changes) if changes else known[name]
    return factory.PortableBot(spec, seats)


def load_bot(name: str, players: SupportsIndex = 2, *, config: _File | None = None) -> Bot:
    """A bot from the config, the kept bots or the built-in ones, named as on the command line.

    A class or a command runs in a process of its own, with no time limit. Its faults raise RuntimeError.

    >>> game = position(hand="R3 G3 B3 P3", landscape=["Ogre"], captured=[[], ["Troll"]], turns_left=1)
    >>> load_bot("tuned:risk=0.5").choose(game.view(0))
    Stomp Angry Ogre with R3 G3 B3 P3
    """
    from ai import factory

    seats = _seats(players)
    with _standard_errors():
        spec = _settings(config).bot(name)
    return _LoadedBot(spec) if spec.code else factory.PortableBot(spec, seats)


class _LoadedBot(Bot):
    """A user's bot, whose process ends when the last reference to it goes. A copy starts its own."""

    def __init__(self, spec: "BotSpec") -> None:
        from ai.external.bots import UserBot

        assert spec.code
        self.spec, self._bot = spec, UserBot(spec.code, "debug", name=spec.name)
        self._bot.may_replay = True  # a test asks about many positions that have one seed
        weakref.finalize(self, self._bot.close)

    def choose(self, view: View) -> Action:
        try:
            return self._bot.choose(view)
        except Forfeit as fault:
            raise RuntimeError(f"{self.spec.name} {fault}\n{fault.traceback}".rstrip()) from None

    def on_game_end(self, view: View) -> None:
        self._bot.on_game_end(view)

    def __reduce__(self) -> tuple[Any, ...]:
        return _LoadedBot, (self.spec,)


def play_out(game: Game, bots: Bot | Sequence[Bot] | None = None) -> Game:
    """A copy of the game, played to its end by one bot, or by one for each seat. The default is `tuned`.

    With built-in bots it runs in compiled code, and the copy has no history.
    """
    from ai import factory

    seats = len(game.seats)
    given = built_in_bot("tuned", seats) if bots is None else bots
    seated = list(given) if isinstance(given, Sequence) else [given] * seats
    if len(seated) != seats:
        raise ValueError(f"the game has {seats} seats, and there are {len(seated)} bots")
    copy = game.__deepcopy__(None)
    built_in = [bot.bot for bot in seated if isinstance(bot, factory.PortableBot)]
    if len(built_in) == seats:
        copy.log = None
        finish(copy, built_in)
    while not copy.over:
        copy.play(seated[copy.actor].choose(copy.view(copy.actor)))
    return copy


def load_game(path: _File) -> Game:
    """Load the game in a save, as it stands. No bot is run, and an invalid save raises ValueError."""
    namesakes.claim("saves")
    from saves.store import load

    Path(path).stat()  # so that a missing file raises FileNotFoundError
    with _standard_errors():
        return load(Path(path)).game


def position(
    *,
    hand: _Cards,
    landscape: _Names,
    players: SupportsIndex = 2,
    rivals: Iterable[_Cards | SupportsIndex] = (),
    captured: Iterable[_Names] = (),
    discards: _Cards = (),
    deck_size: SupportsIndex | None = None,
    deck_pass: SupportsIndex | None = None,
    turn: SupportsIndex = 0,
    turns_left: SupportsIndex | None = None,
    variants: _Names = (),
    seed: SupportsIndex = 0,
) -> Game:
    """A game at seat 0's turn. What is not given is dealt from `seed`, the rest of the Landscape included.

    hand: seat 0's cards, as "R3 G3" or in a list. `discards`, the discard pile, is written likewise.
    landscape: up to five cards to capture, by full or short name.
    rivals: the hand, or only its size, of each seat from 1 on; by default five cards each.
    captured: a list of creatures and enhancements for each seat from 0 on.
    deck_size: the cards left to draw. The rest are discarded. By default, all the other cards.
    deck_pass: which pass through the deck this is; by default 1.
    turn: the number of turns completed.
    turns_left: makes it the last round, with an empty deck and this many turns left, this one included.
    players, variants: as for `new_game`.

    >>> game = position(hand="R3 G3 B3", landscape=["Hungry Bear"], captured=[["Spinach"], ["Troll"]])
    >>> view = game.view(0)
    >>> view.landscape[0], view.scores()
    (Hungry Bear, [0, 7])
    >>> round(view.chance(capture(view.landscape[0], "stomp", view.hand)), 3)
    0.995

    An impossible position raises ValueError:

    >>> position(hand="R3 G3", landscape=["Bear"], discards="G3")
    Traceback (most recent call last):
    ValueError: G3 is named twice, and there is only one.
    """
    from dragonwood_tui.config.cards import card_named
    from dragonwood_tui.engine.position import Position, set_up

    with _standard_errors():
        given = Position(
            hands=[
                _cards(hand),
                *(index(own) if _is_number(own) else _cards(own) for own in _by_seat(rivals)),
            ],
            landscape=[card_named(name).name for name in _names(landscape)],
            captured=[[card_named(name).name for name in _names(own)] for own in _by_seat(captured)],
            discards=_cards(discards),
            deck_size=None if deck_size is None else index(deck_size),
            deck_pass=None if deck_pass is None else index(deck_pass),
            turn=index(turn),
            turns_left=None if turns_left is None else index(turns_left),
        )
    return set_up(Rules(index(players), _names(variants)), given, checked_seed(seed))


def rate_moves(view: View) -> list[tuple[Action, float]]:
    """The moves that the coach considers, best first, each with the seat's chance to win after it.

    The first is the game's hint, and the chances never rise down the list. The list is empty if the pending
    decision is not this seat's.

    >>> game = position(hand="R3 G3 B3 P3", landscape=["Ogre"], captured=[[], ["Troll"]], turns_left=1)
    >>> move, chance = rate_moves(game.view(0))[0]
    >>> move, round(chance, 2)
    (Stomp Angry Ogre with R3 G3 B3 P3, 0.78)
    """
    from ai.coach.advice import ranked_moves

    return [(rated.action, rated.chance) for rated in ranked_moves(view)] if view.actions() else []


def run_tournament(
    bots: str | Iterable[_Entrant] | Mapping[str, _Entrant],
    *,
    players: SupportsIndex = 2,
    games: SupportsIndex = 200,
    seed: SupportsIndex = 1,
    config: _File | None = None,
    variants: _Names | None = None,
    cards: dict[str, dict[str, int]] | None = None,
    time_limit: SupportsFloat | None = None,
    jobs: SupportsIndex | None = None,
    cluster: str | None = None,
    out: _File | None = None,
    games_out: _File | None = None,
) -> dict[str, Any]:
    """Play every line-up of these bots, and return what `tomllib` would read from the standings file.

    A bot is a name as on the command line, a `Bot` or its class, or in a `dict` from names to bots, the keys
    of a `[bots.NAME]` table. It may be repeated if there is one for each seat. `cards` has the tables of a
    config's `[cards]`. No file is written, unless `out` or `games_out` names one. Only a `config` that is
    given has its `[tournament]` and `[cards]` used, for the arguments that are left at None.

    >>> result = run_tournament(["tuned", "random"], games=20, jobs=1)
    >>> [(row["bot"], row["win_rate"]) for row in result["standings"]]
    [('tuned', 1.0), ('random', 0.0)]
    >>> result = run_tournament({"idle": {"rules": [{"never": "true"}]}, "rival": "eager"}, games=20)
    >>> result["standings"][0]["bot"]
    'rival'
    """
    import tomli

    from dragonwood_tui.config.cards import changed_deck
    from dragonwood_tui.config.settings import expand

    namesakes.claim("tournaments")
    from tournaments import planning
    from tournaments.entries import given_in_python
    from tournaments.results.standings import dump_standings
    from tournaments.tournament import Tournament

    with _standard_errors():
        settings = planning.with_options(
            _settings(config),
            "run_tournament",
            players=index(players),
            games=index(games),
            seed=index(seed),
            variants=None if variants is None else _names(variants),
            time_limit=None if time_limit is None else float(time_limit),
            jobs=None if jobs is None else index(jobs),
        )
        if cards is not None:
            settings = replace(settings, deck=changed_deck(cards))
        entrants = given_in_python(_names(bots) if isinstance(bots, str) else bots, settings)
        schedule = planning.round_robin(settings, entrants)
        tournament = Tournament(
            schedule,
            None if out is None else expand(os.fspath(out)),
            games_out=None if games_out is None else expand(os.fspath(games_out)),
            inputs=[settings.path],
        )
        tournament.play(settings.tournament.jobs, cluster)
    assert tournament.standings is not None
    return tomli.loads(dump_standings(tournament.standings))


@contextmanager
def _standard_errors() -> Iterator[None]:
    """Turn our private errors into ValueError if the input is at fault, and otherwise RuntimeError."""
    try:
        yield
    except (BadInput, IllegalAction) as problem:
        raise ValueError(str(problem)) from None
    except Problem as problem:
        raise RuntimeError(str(problem)) from None


def _settings(config: _File | None) -> "Config":
    """Load this config. With None, load the one that the command would find, but only for its bots."""
    from dragonwood_tui.config.settings import Config, expand, load_config

    if config is not None:
        return load_config(expand(os.fspath(config)))
    found = load_config()
    return Config(found.path, bots=found.bots, kept=found.kept)


def _seats(players: SupportsIndex) -> int:
    """Return the number of players, once the engine has checked it."""
    return Rules(index(players)).players


def _is_number(value: object) -> bool:
    return isinstance(value, SupportsIndex) and not isinstance(value, Iterable)


def _by_seat(values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str):
        raise BadInput(f"Give a list with an entry for each seat, such as [{values!r}].")
    return list(values)


def _cards(cards: _Cards) -> list[Card]:
    from dragonwood_tui.words.cards import in_notation

    given = in_notation(cards).replace(",", " ").split() if isinstance(cards, str) else cards
    return [card(in_notation(str(each))) for each in given]


def _names(names: _Names) -> list[str]:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",") if name.strip()]
    return [str(name) for name in names]
