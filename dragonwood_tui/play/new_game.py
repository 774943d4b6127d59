"""Turns a player's choices for a new game into its first position."""

from ai.specs import BotSpec
from dragonwood_tui.config.settings import GameSettings, bot_in, variants_named
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold
from dragonwood_tui.words.cast import Character, character_of
from saves.record import Record, Seat, Terms, distinct

_BY_CHANCE = -1  # in place of the index of the player who starts


def deal_from_words(account: Account, words: list[str]) -> Record:
    """Deal the game that these seats and options describe, with the player's usual ones as defaults."""
    usual = account.config.game
    options = [word.lower() for word in words if word.lower() in (*VARIANTS, "open_hands")]
    named = [word for word in words if word.lower() not in options]
    if len(named) == 1:
        named.insert(0, account.player)
    seats = account.seats(named or account.usual_seats())
    variants = variants_named([name for name in options if name in VARIANTS]) or usual.variants
    terms = Terms(open_hands="open_hands" in options)
    return Record.deal(seats, None, _usual_starter(account, seats), variants, terms, account.config.deck)


def deal_against(account: Account, bot: str) -> Record:
    """Deal a game between the player and one bot, with the player's usual variants."""
    seats = distinct([Seat(account.player), account.bot_seat(bot)])
    variants, deck = account.config.game.variants, account.config.deck
    return Record.deal(seats, None, _usual_starter(account, seats), variants, deck=deck)


def _usual_starter(account: Account, seats: list[Seat]) -> int:
    first = account.config.game.first
    return first - 1 if first <= len(seats) else _BY_CHANCE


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
    return account.profile.up_to_date().next_level


def starting_player(filled_seats: list[int], seat_number: int) -> int:
    """Return the index among the players of whoever sits in the seat that was chosen to start.

    `filled_seats` count from 0. `seat_number` counts from 1, and 0 leaves the choice to chance.
    """
    if seat_number == 0:
        return _BY_CHANCE
    if seat_number - 1 not in filled_seats:
        raise BadInput(f"Nobody sits in seat {seat_number}. Choose another to start.")
    return filled_seats.index(seat_number - 1)
