# Compiled by mypyc.
"""The Adventurer cards and the Dragonwood cards."""

from collections.abc import Iterable
from functools import lru_cache
from pkgutil import get_data  # which is far quicker to import than importlib.resources
from typing import Any, Final

import tomli
from mypy_extensions import i64

from dragonwood_tui.engine.errors import CardNotAvailable

COLOURS: Final = ("red", "orange", "green", "blue", "purple")
COLOUR_COUNT: Final[i64] = 5
NUMBERS: Final = 12  # cards of each colour
CARD_COUNT: Final = 60
LADYBUGS: Final = 4
LADYBUG: Final = 60  # stands for a Lucky Ladybug in a list of card indexes

STRIKE: Final = 0
STOMP: Final = 1
SCREAM: Final = 2
SPELL: Final[i64] = 3
ATTACKS: Final = ("strike", "stomp", "scream", "spell")

# One-use enhancements, as bits of a set of "boosts".
BUNNY: Final = 1
BOLT: Final = 2
POTION: Final = 4
_BOOSTS: Final = {"extra die": BUNNY, "surge": BOLT, "wild": POTION}

# A card's name, copies, points, and its Strike, Stomp and Scream values.
Figures = tuple[str, int, int, int, int, int]
# What `__reduce__` returns, for `pickle` and `copy`. A compiled class has to define that method itself.
Recipe = tuple[Any, ...]


class Card:
    """An Adventurer card, with a `number` and a `colour`. There is one object for each."""

    def __init__(self, index: i64) -> None:
        self.index: i64 = index
        self.bit: i64 = 1 << index
        self.number: int = int(index) % NUMBERS + 1
        self.colour: str = COLOURS[int(index) // NUMBERS]

    def __repr__(self) -> str:
        return f"{self.colour[0].upper()}{self.number}"

    def __hash__(self) -> int:
        return int(self.index)

    def __reduce__(self) -> Recipe:
        return card, (repr(self),)


CARDS: Final = [Card(index) for index in range(CARD_COUNT)]
_IN_ORDER: Final = [
    CARDS[colour * NUMBERS + number] for number in range(NUMBERS) for colour in range(COLOUR_COUNT)
]
_BY_NAME: Final = {repr(each): each for each in CARDS}


def card(name: str) -> Card:
    """The Adventurer card with this name: a colour's initial and a number, like "R3"."""
    found = _BY_NAME.get(name.upper())
    if found is None:
        raise CardNotAvailable(f"There is no card {name!r}. Cards run from R1 to P12.")
    return found


def cards_in(mask: i64) -> list[Card]:
    """List the cards of a mask (see hand.py), by number and then by colour."""
    return [each for each in _IN_ORDER if mask & each.bit]


def mask_of(cards: Iterable[Card]) -> i64:
    """Return the mask of these cards. Raises `CardNotAvailable` if one is named twice."""
    mask: i64 = 0
    for each in cards:
        if mask & each.bit:
            raise CardNotAvailable(f"{each} is named twice.")
        mask |= each.bit
    return mask


def spell_out(mask: i64) -> str:
    """Return the names of the cards in a mask, such as "R3 G4"."""
    return " ".join([repr(each) for each in cards_in(mask)])


class ForestCard:
    """A Dragonwood card: its `name`, `kind`, `points`, and `strike`, `stomp` and `scream` values."""

    def __init__(self, index: i64, kind: str, table: dict[str, Any], figures: Figures, deck: "Deck") -> None:
        self.deck = deck
        self.index: i64 = index
        self.bit: i64 = 1 << index
        self.kind: str = kind
        self.name: str = table["name"]
        self.short: str = table.get("short", table["name"])
        self.text: str = table.get("text", "")
        self.power: str = table.get("power", "")
        _name, _copies, points, strike, stomp, scream = figures
        self.points: i64 = points
        self.strike: i64 = strike
        self.stomp: i64 = stomp
        self.scream: i64 = scream
        self.creature: bool = kind == "creature"
        self.event: bool = kind == "event"
        self.dragon: bool = table.get("dragon", False)
        self.breaks_ties: bool = table.get("breaks_ties", False)
        self.rerolls: bool = self.power == "reroll"
        self.boost: i64 = _BOOSTS.get(self.power, 0)
        self.surge: i64 = table.get("surge", 0)
        bonus: list[int] = table.get("bonus", [0, 0, 0])
        self.strike_bonus: i64 = bonus[STRIKE]
        self.stomp_bonus: i64 = bonus[STOMP]
        self.scream_bonus: i64 = bonus[SCREAM]

    @property
    def bonuses(self) -> dict[str, int]:
        """What it adds to each attack on a creature, all game."""
        return {"strike": self.strike_bonus, "stomp": self.stomp_bonus, "scream": self.scream_bonus}

    @property
    def one_use(self) -> bool:
        """Whether it is an enhancement that is discarded when used."""
        return self.boost != 0

    def value(self, attack: i64) -> i64:
        """Return the total that a Strike, Stomp or Scream needs to capture this card."""
        if attack == STRIKE:
            return self.strike
        return self.stomp if attack == STOMP else self.scream

    def __repr__(self) -> str:
        return self.name

    def __hash__(self) -> int:
        return int(self.index)

    def __deepcopy__(self, memo: object) -> "ForestCard":
        return self

    def __reduce__(self) -> Recipe:
        return _card_of, (self.deck, self.index)


def _figures(table: dict[str, Any]) -> Figures:
    points, strike, stomp, scream = [table.get(key, 0) for key in ("points", "strike", "stomp", "scream")]
    return (table["name"], table.get("copies", 1), points, strike, stomp, scream)


_DATA: Final = tomli.loads((get_data("dragonwood_tui.engine", "deck.toml") or b"").decode())
_TABLES: Final[list[tuple[str, dict[str, Any]]]] = [(kind, table) for kind in _DATA for table in _DATA[kind]]
_STANDARD_FIGURES: Final = tuple([_figures(table) for _, table in _TABLES])


class Deck:
    """The Dragonwood cards of a game.

    A save holds its deck's figures, so it still replays after a card's values are corrected.
    """

    def __init__(self, figures: tuple[Figures, ...]) -> None:
        if [row[:2] for row in figures] != [row[:2] for row in _STANDARD_FIGURES]:
            raise ValueError("the deck does not hold the 42 Dragonwood cards in their order")
        cards: list[ForestCard] = []
        for (kind, table), figure in zip(_TABLES, figures, strict=True):
            for _ in range(table.get("copies", 1)):
                cards.append(ForestCard(len(cards), kind, table, figure, self))
        self.figures = figures
        self.cards = cards
        self.dragons = [each for each in cards if each.dragon]
        self.others = [each for each in cards if not each.dragon]
        self.surge: i64 = max([int(each.surge) for each in cards])

    def pick(self, mask: i64) -> list[ForestCard]:
        """List the cards in a mask of Dragonwood cards."""
        return [each for each in self.cards if mask & each.bit]

    def boosts(self, boosts: i64) -> list[ForestCard]:
        """List the one-use enhancements that these boost bits stand for."""
        return [each for each in self.cards if boosts & each.boost]

    def __reduce__(self) -> Recipe:
        return deck_with, (self.figures,)


def _card_of(deck: Deck, index: int) -> ForestCard:
    return deck.cards[index]


@lru_cache(maxsize=8)
def deck_with(figures: tuple[Figures, ...]) -> Deck:
    """Return the deck with these figures. Recent decks are cached, so their cards are shared."""
    return STANDARD_DECK if figures == STANDARD_DECK.figures else Deck(figures)


STANDARD_DECK: Final[Deck] = Deck(_STANDARD_FIGURES)
