"""A new game: the choices that make one, and the opponents on offer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ai.specs import BotSpec
from dragonwood_tui.config.settings import GameSettings, bot_in
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS, VARIANTS
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import fold
from dragonwood_tui.words.cast import Character, character_of
from saves.outcome import Unrated
from saves.record import Record, Seat, Terms, distinct, person

BY_CHANCE = 0  # in place of the number of the seat that starts


@dataclass
class NewGame:
    """The choices for a new game. Begin from `usual`, change what the player changes, and `start` it."""

    account: Account
    seats: list[Seat]
    first: int = BY_CHANCE  # the seat that starts, counting from 1
    variants: Sequence[str] = ()
    terms: Terms = field(default_factory=Terms)
    seed: int | None = None
    save: str | None = None  # its name, if the player gives one

    @classmethod
    def usual(cls, account: Account, seats: Sequence[str] = ()) -> "NewGame":
        """Return the player's usual game, or the same for seats like "Ann" and "bot:tuned"."""
        usual = account.config.game
        players = [
            person(text) if (bot := bot_in(text)) is None else account.bot_seat(bot)
            for text in seats or account.usual_seats()
        ]
        first = usual.first if usual.first <= len(players) else BY_CHANCE
        people = [seat.name for seat in players if seat.bot is None]
        friendly = len(people) == 1 and account.progress(people[0]).friendly
        return cls(account, players, first, usual.variants, Terms(friendly=friendly))

    @classmethod
    def against(cls, account: Account, bot: str) -> "NewGame":
        """Return the usual game, between the player and one bot."""
        return cls.usual(account, [account.player, f"bot:{bot}"])

    @classmethod
    def from_words(cls, account: Account, words: list[str]) -> "NewGame":
        """Return the game that typed seats and options describe. One seat alone is the player's rival."""
        options = [
            word.lower() for word in words if word.lower() in (*VARIANTS, "open_hands", "friendly", "rated")
        ]
        named = [word for word in words if word.lower() not in options]
        game = cls.usual(account, [account.player, *named] if len(named) == 1 else named)
        game.variants = [name for name in VARIANTS if name in options] or game.variants
        game.terms = replace(game.terms, open_hands="open_hands" in options)
        if "friendly" in options or "rated" in options:
            game.remember_choice(friendly="friendly" in options)
        return game

    def remember_choice(self, *, friendly: bool) -> None:
        """Make the game friendly or rated. If one person plays it, so are their games from now on."""
        self.terms = replace(self.terms, friendly=friendly)
        people = [seat.name for seat in self.seats if seat.bot is None]
        if len(people) == 1 and self.account.progress(people[0]).friendly != friendly:
            with suppress(Problem), self.account.editing_player(people[0]) as player:
                player.friendly = friendly

    def deal(self) -> Record:
        """Deal the game. Raises `BadInput` if the choices do not make one."""
        count = len(self.seats)
        if not MIN_PLAYERS <= count <= MAX_PLAYERS:
            raise BadInput(f"A game has {MIN_PLAYERS} to {MAX_PLAYERS} seats, not {count}. Give that many.")
        if self.first > count:
            raise BadInput(
                f"Seat {self.first} cannot start, as there are {count} seats. Choose one of those."
            )
        seats, deck = distinct(self.seats), self.account.config.deck
        record = Record.deal(seats, self.seed, self.first - 1, self.variants, self.terms, deck)
        if self.seed is not None:
            record.unrated = Unrated.CHOSEN_SEED
        return record

    def start(self) -> Table:
        """Deal the game, and return its table."""
        return self.account.start(self.deal(), self.save)


def levels(account: Account) -> list[tuple[BotSpec, Character]]:
    """Return the opponents who appear as characters, the gentlest first."""
    return [(bot, character) for bot in account.opponents() if (character := character_of(bot))]


def other_bots(account: Account) -> list[BotSpec]:
    """Return the rest: the laboratory's bots, and the player's own."""
    return [bot for bot in account.opponents() if not character_of(bot)]


def suggested_opponent(account: Account) -> str | None:
    """Return the name of the bot to offer first, or None if the player's usual game is not against one bot.

    That is the config's choice if it makes one, or else the level that the player's record advises.
    """
    seats = account.config.game.seats
    if seats != GameSettings().seats:
        bots = [bot for seat in seats if (bot := bot_in(seat))]
        return fold(bots[0]) if len(seats) == 2 and len(bots) == 1 else None
    return account.progress().next_level
