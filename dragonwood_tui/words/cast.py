"""The levels as characters. Saves, standings and JSON know them only by their bots' names."""

from dataclasses import dataclass, replace

from ai.specs import BotSpec, built_in
from saves.record import Record, Seat, distinct


@dataclass(frozen=True)
class Character:
    name: str
    face: str
    about: str
    on_winning: str
    on_losing: str


CAST = {
    "easy": Character(
        "Pip", "(^.^)", "a young rabbit who rolls first", "I won? I won!", "That was fun. Again?"
    ),
    "gentle": Character(
        "Moss", "(._.)", "a shy mouse, still learning", "Oh! Did I do that?", "You are good at this."
    ),
    "casual": Character(
        "Tansy", "(^_~)", "a squirrel, easily distracted", "Nuts to you!", "I was looking at an acorn."
    ),
    "normal": Character(
        "Fern",
        "(o.o)",
        "a sensible hedgehog who slips",
        "Slow and steady.",
        "Well played. I dozed off there.",
    ),
    "skilled": Character(
        "Rowan", "(>.>)", "a fox who seldom slips", "Outfoxed.", "You have been practising."
    ),
    "hard": Character(
        "Bram", "(-_-)", "a badger who counts the odds", "As calculated.", "Hm. I shall recount."
    ),
    "expert": Character(
        "Hazel", "(O,O)", "an old owl who sees ahead", "I saw that coming.", "Now that I did not see coming."
    ),
}
_OLDEST = ("easy", "normal", "hard", "expert")  # any other of these names may be a user's own bot


def character_of(bot: BotSpec | None) -> Character | None:
    if bot is None or bot.code or bot.name not in CAST:
        return None
    return CAST[bot.name] if bot.name in _OLDEST or bot.about == built_in()[bot.name].about else None


def character_at(seat: Seat) -> Character | None:
    return None if seat.left else character_of(seat.bot)


def describe(bot: BotSpec) -> str:
    if character := character_of(bot):
        return f"{character.name} {character.face}, {character.about}."
    return bot.about or "A bot from your config."


def shown_names(record: Record) -> list[str]:
    """The seats' names on screen. A person keeps a name that a character has too."""
    cast = {index: own for index, seat in enumerate(record.seats) if (own := character_at(seat))}
    order = sorted(range(len(record.seats)), key=lambda index: index in cast)
    seats = [replace(record.seats[n], name=cast[n].name) if n in cast else record.seats[n] for n in order]
    names = dict(zip(order, distinct(seats), strict=True))
    return [names[index].name for index in range(len(order))]


def parting_words(record: Record) -> str:
    """What the best-placed character says of a finished game, if one was in it."""
    cast = [(index, own) for index, seat in enumerate(record.seats) if (own := character_at(seat))]
    if not cast:
        return ""
    outcome = record.outcome()
    seat, own = min(cast, key=lambda each: outcome.seats[each[0]].place)
    words = own.on_winning if seat in outcome.winners else own.on_losing
    return f'{shown_names(record)[seat]}: "{words}"'
