# Compiled by mypyc.
"""The Adventurer cards and the Dragonwood cards."""

import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from typing import Any, Final

from mypy_extensions import i64

from dragonwood_tui.engine.errors import CardNotAvailable

COLOURS: Final = ("red", "orange", "green", "blue", "purple")
LADYBUGS: Final = 4
LADYBUG: Final = 60  # its place in a deck of card indexes

STRIKE: Final = 0
STOMP: Final = 1
SCREAM: Final = 2
SPELL: Final = 3
ATTACKS: Final = ("strike", "stomp", "scream", "spell")

# One-use enhancements, as bits of a set of "boosts".
BUNNY: Final = 1
BOLT: Final = 2
POTION: Final = 4
_BOOSTS: Final = {"extra die": BUNNY, "surge": BOLT, "wild": POTION}

# A card's name, copies, points, and its Strike, Stomp and Scream values.
Figures = tuple[str, int, int, int, int, int]
# What `pickle` and `copy` build an object from. A compiled class must give its own.
Recipe = tuple[Any, ...]


class Card:
    """An Adventurer card, with a `number` and a `colour`. There is one object for each."""

    def __init__(self, index: i64) -> None:
        self.index: i64 = index
        self.bit: i64 = 1 << index
        self.number: int = int(index) % 12 + 1
        self.colour: str = COLOURS[int(index) // 12]

    def __repr__(self) -> str:
        return f"{self.colour[0].upper()}{self.number}"

    def __hash__(self) -> int:
        return int(self.index)

    def __reduce__(self) -> Recipe:
        return card, (repr(self),)


CARDS: Final = [Card(index) for index in range(60)]
_IN_ORDER: Final = [CARDS[colour * 12 + number] for number in range(12) for colour in range(5)]
_BY_NAME: Final = {repr(each): each for each in CARDS}


def card(name: str) -> Card:
    """The Adventurer card with this name: a colour's initial and a number, like "R3"."""
    found = _BY_NAME.get(name.upper())
    if found is None:
        raise CardNotAvailable(f"There is no card {name!r}. Cards run from R1 to P12.")
    return found


def cards_in(mask: i64) -> list[Card]:
    """The cards of a set (see `hand`), by number and then by colour."""
    return [each for each in _IN_ORDER if mask & each.bit]


def mask_of(cards: Iterable[Card]) -> i64:
    mask: i64 = 0
    for each in cards:
        if mask & each.bit:
            raise CardNotAvailable(f"{each} is named twice.")
        mask |= each.bit
    return mask


def spell_out(mask: i64) -> str:
    return " ".join([repr(each) for each in cards_in(mask)])


class ForestCard:
    """A Dragonwood card: its `name`, `kind`, `points`, and `strike`, `stomp` and `scream` values."""

    def __init__(self, index: i64, kind: str, row: dict[str, Any], figures: Figures, deck: "Deck") -> None:
        self.deck = deck
        self.index: i64 = index
        self.bit: i64 = 1 << index
        self.kind: str = kind
        self.name: str = row["name"]
        self.short: str = row.get("short", row["name"])
        self.text: str = row.get("text", "")
        self.power: str = row.get("power", "")
        self.points: i64 = figures[2]
        self.strike: i64 = figures[3]
        self.stomp: i64 = figures[4]
        self.scream: i64 = figures[5]
        self.creature: bool = kind == "creature"
        self.event: bool = kind == "event"
        self.dragon: bool = row.get("dragon", False)
        self.breaks_ties: bool = row.get("breaks_ties", False)
        self.rerolls: bool = row.get("power") == "reroll"
        self.boost: i64 = _BOOSTS.get(row.get("power", ""), 0)
        self.surge: i64 = row.get("surge", 0)
        bonus: list[int] = row.get("bonus", [0, 0, 0])
        self.strike_bonus: i64 = bonus[STRIKE]
        self.stomp_bonus: i64 = bonus[STOMP]
        self.scream_bonus: i64 = bonus[SCREAM]

    @property
    def bonuses(self) -> dict[str, int]:
        """What it adds to each attack on a creature, all game."""
        return {"strike": self.strike_bonus, "stomp": self.stomp_bonus, "scream": self.scream_bonus}

    @property
    def one_use(self) -> bool:
        return self.boost != 0

    def value(self, attack: i64) -> i64:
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


_DATA: Final = tomllib.loads(files("dragonwood_tui.engine").joinpath("deck.toml").read_text("utf-8"))
_ROWS: Final[list[tuple[str, dict[str, Any]]]] = [(kind, row) for kind in _DATA for row in _DATA[kind]]


class Deck:
    """The Dragonwood cards of a game. Saves carry their figures, and so outlive a corrected card."""

    def __init__(self, figures: tuple[Figures, ...]) -> None:
        if [(row["name"], row.get("copies", 1)) for _, row in _ROWS] != [(f[0], f[1]) for f in figures]:
            raise ValueError("the deck does not hold the 42 Dragonwood cards in their order")
        cards: list[ForestCard] = []
        for (kind, row), figure in zip(_ROWS, figures, strict=True):
            for _ in range(figure[1]):
                cards.append(ForestCard(len(cards), kind, row, figure, self))
        self.figures = figures
        self.cards = cards
        self.dragons = [each for each in cards if each.dragon]
        self.others = [each for each in cards if not each.dragon]
        self.surge: i64 = max([int(each.surge) for each in cards])

    def pick(self, mask: i64) -> list[ForestCard]:
        return [each for each in self.cards if mask & each.bit]

    def boosts(self, boosts: i64) -> list[ForestCard]:
        return [each for each in self.cards if boosts & each.boost]

    def __reduce__(self) -> Recipe:
        return deck_with, (self.figures,)


def _card_of(deck: Deck, index: int) -> ForestCard:
    return deck.cards[index]


def deck_with(figures: tuple[Figures, ...]) -> Deck:
    return STANDARD_DECK if figures == STANDARD_DECK.figures else _other_deck(figures)


@lru_cache(maxsize=8)
def _other_deck(figures: tuple[Figures, ...]) -> Deck:
    return Deck(figures)


def _figures(row: dict[str, Any]) -> Figures:
    points, strike, stomp, scream = [row.get(key, 0) for key in ("points", "strike", "stomp", "scream")]
    return (row["name"], row.get("copies", 1), points, strike, stomp, scream)


STANDARD_DECK: Final[Deck] = Deck(tuple([_figures(row) for _, row in _ROWS]))
