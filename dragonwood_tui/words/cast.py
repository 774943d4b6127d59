"""The names that players see. A level appears as a character; files and JSON keep the bot's own name."""

from collections.abc import Sequence
from dataclasses import dataclass

from ai.specs import BotSpec, built_in
from dragonwood_tui.support.text import printable
from saves.format import Listing
from saves.record import Record, Seat, distinct


@dataclass(frozen=True)
class Character:
    """A level's name, face and manner on screen."""

    name: str
    face: str
    about: str


CAST = {
    "easy": Character("Pip", "(^.^)", "a young rabbit who rolls first"),
    "gentle": Character("Moss", "(._.)", "a shy mouse, still learning"),
    "casual": Character("Tansy", "(^_~)", "a squirrel, easily distracted"),
    "normal": Character("Fern", "(o.o)", "a sensible hedgehog who slips"),
    "skilled": Character("Rowan", "(>.>)", "a fox who seldom slips"),
    "hard": Character("Bram", "(-_-)", "a badger who counts the odds"),
    "expert": Character("Hazel", "(O,O)", "an old owl who sees ahead"),
}


def character_of(bot: BotSpec | None) -> Character | None:
    """The character that a bot appears as, if it is a level. A user's own bot of that name has none."""
    if bot is None or bot.name not in CAST or bot.about != built_in()[bot.name].about:
        return None
    return CAST[bot.name]


def character_at(seat: Seat) -> Character | None:
    """The character in a seat. A bot that took over a person's seat has none."""
    return None if seat.left else character_of(seat.bot)


def characters_in(seats: Sequence[Seat]) -> dict[int, Character]:
    """The characters at a table, by seat."""
    return {index: own for index, seat in enumerate(seats) if (own := character_at(seat))}


def name_of(bot: BotSpec) -> str:
    """The name that a bot has at the table."""
    return character.name if (character := character_of(bot)) else printable(bot.name)


def describe(bot: BotSpec) -> str:
    """One line about a bot, for a list of opponents."""
    if character := character_of(bot):
        return f"{character.name} {character.face}, {character.about}."
    return bot.about or "A bot from your config."


def introduce(bot: BotSpec) -> str:
    """A bot's name at the table, and one line about it."""
    return describe(bot) if character_of(bot) else f"{name_of(bot)}: {describe(bot)}"


def bot_label(name: str) -> str:
    """Name a bot in a list of results: a level as "Fern (normal)", and any other by its own name."""
    return f"{CAST[name].name} ({name})" if name in CAST else printable(name)


def whose(name: str) -> str:
    """Return "Your" for the player who has no name, and otherwise as in "Mia's"."""
    return "Your" if name == "You" else f"{printable(name)}'s"


def shown_names(game: Record | Listing) -> list[str]:
    """The name that a player sees for each seat, wherever it is shown.

    A level goes by its character's name. If a person has that name too, the character gets a number.
    """
    characters = {index: Seat(own.name) for index, own in characters_in(game.seats).items()}
    others = {index: seat for index, seat in enumerate(game.seats) if index not in characters}
    in_order_of_claim = others | characters
    named = dict(zip(in_order_of_claim, distinct(in_order_of_claim.values()), strict=True))
    return [named[index].name for index in range(len(game.seats))]
