"""Changed cards: the `[cards."NAME"]` tables of a config, which standings record in the same form."""

from itertools import product
from typing import Annotated

from msgspec import Meta, Struct

from dragonwood_tui.engine.cards import STANDARD_DECK, Deck, ForestCard, deck_with
from dragonwood_tui.engine.dice import HIGHEST_FACE
from dragonwood_tui.engine.hand import MAX_DICE
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import Toml, convert
from dragonwood_tui.support.text import fold, listed, plural, quoted, suggest

MAX_POINTS = 20
MAX_VALUE = MAX_DICE * HIGHEST_FACE  # the most that the dice can show

CardChanges = dict[str, dict[str, int]]  # by a card's name, the figures that are not the standard ones

_Value = Annotated[int, Meta(ge=1, le=MAX_VALUE)]


class _Change(Struct):
    """A `[cards."NAME"]` table. Its fields are in the order of a deck's `Figures`."""

    points: Annotated[int, Meta(ge=1, le=MAX_POINTS)] | None = None
    strike: _Value | None = None
    stomp: _Value | None = None
    scream: _Value | None = None


_FIGURES = _Change.__struct_fields__


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


_STANDARD = {card.name: card for card in STANDARD_DECK.cards}
_BY_LETTERS = {_letters(name): card for card in _STANDARD.values() for name in (card.name, card.short)}


def card_named(name: str) -> ForestCard:
    """Return the standard Dragonwood card with this full or short name, ignoring case and punctuation."""
    if card := _BY_LETTERS.get(_letters(name)):
        return card
    names = [name for card in _STANDARD.values() for name in (card.name, card.short)]
    raise BadInput(f"there is no Dragonwood card {quoted(name)}. {suggest(name, names)}")


def changed_deck(tables: Toml) -> Deck:
    """Return the deck that these `[cards]` tables describe, or raise `BadInput`."""
    changes: dict[str, _Change] = {}
    for name, table in tables.items():
        if fold(name) in _FIGURES:
            raise BadInput(f'cards.{name} needs a card. Put it under a heading like [cards."Hungry Bear"].')
        card = card_named(name)
        if card.name in changes:
            raise BadInput(f"{card} is changed twice, under two names. Keep one.")
        if card.event:
            raise BadInput(f"{card} is an event, which has no points or values to change.")
        change = changes[card.name] = convert(table, _Change, "in a changed card", f'cards."{card}"')
        if change.points and not card.creature:
            raise BadInput(
                f"{card} is an enhancement, which has no points. Change its strike, stomp or scream."
            )
    rows = []
    for name, copies, points, strike, stomp, scream in STANDARD_DECK.figures:
        own = changes.get(name, _Change())
        figures = own.points or points, own.strike or strike, own.stomp or stomp, own.scream or scream
        rows.append((name, copies, *figures))
    return deck_with(tuple(rows))


def changes_in(deck: Deck) -> CardChanges:
    """Return how a deck differs from the standard one: the inverse of `changed_deck`."""
    changes: CardChanges = {}
    for card, key in product(deck.cards, _FIGURES):
        if getattr(card, key) != getattr(_STANDARD[card.name], key):
            changes.setdefault(card.name, {})[key] = getattr(card, key)
    return changes


def describe_changes(deck: Deck) -> dict[str, str]:
    """For each changed card's name, say what differs, as in "Stomp 7 (usually 6)"."""
    return {
        name: listed(_in_words(key, value, getattr(_STANDARD[name], key)) for key, value in own.items())
        for name, own in changes_in(deck).items()
    }


def _in_words(figure: str, value: int, usual: int) -> str:
    changed = plural(value, "point") if figure == "points" else f"{figure.title()} {value}"
    return f"{changed} (usually {usual})"
