# Compiled by mypyc.
"""What a player can choose to do."""

from collections.abc import Iterable
from typing import Final

from mypy_extensions import i64, mypyc_attr

from dragonwood_tui.engine.cards import (
    ATTACKS,
    CARDS,
    STANDARD_DECK,
    Card,
    ForestCard,
    Recipe,
    cards_in,
    mask_of,
    spell_out,
)
from dragonwood_tui.engine.errors import InvalidAttack
from dragonwood_tui.engine.hand import index_of


@mypyc_attr(acyclic=True)
class Action:
    """A `Reload`, a `Capture` or a `Give`. Actions are equal when they do the same."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and self.identity() == other.identity()

    def __hash__(self) -> int:
        return hash(self.identity())

    def __deepcopy__(self, memo: object) -> "Action":
        return self

    def identity(self) -> tuple[int, int, int, int]:
        """Return the numbers by which actions are compared and hashed."""
        return (-1, 0, 0, 0)


@mypyc_attr(acyclic=True)
class Reload(Action):
    """Draw an Adventurer card."""

    def __repr__(self) -> str:
        return "Reload"

    def __reduce__(self) -> Recipe:
        return Reload, ()


@mypyc_attr(acyclic=True)
class Give(Action):
    """Give up a `card`: as a wound, as a discard, or to the neighbour in a Wind Storm."""

    def __init__(self, card: Card) -> None:
        self.card = card

    def identity(self) -> tuple[int, int, int, int]:
        """Return numbers that depend only on the card."""
        return (-2, 0, self.card.bit, 0)

    def __repr__(self) -> str:
        return f"Give {self.card}"

    def __reduce__(self) -> Recipe:
        return Give, (self.card,)


@mypyc_attr(acyclic=True)
class Capture(Action):
    """An attempt on a `target` with an `attack` and `cards`, `using` one-use enhancements. See `capture`."""

    def __init__(self, target: ForestCard, kind: i64, mask: i64, boosts: i64) -> None:
        self.target = target
        self.kind = kind  # STRIKE, STOMP, SCREAM or SPELL
        self.mask = mask  # the cards played, as a bit mask
        self.boosts = boosts  # the one-use enhancements spent, as bits

    @property
    def attack(self) -> str:
        """The kind of attack: "strike", "stomp", "scream" or "spell"."""
        return ATTACKS[self.kind]

    @property
    def cards(self) -> list[Card]:
        """The cards played, by number and then by colour."""
        return cards_in(self.mask)

    @property
    def using(self) -> list[str]:
        """The one-use enhancements spent: any of "bunny", "bolt" and "potion"."""
        return [card.short.lower() for card in STANDARD_DECK.boosts(self.boosts)]

    def identity(self) -> tuple[int, int, int, int]:
        """Return the target, the attack, the cards and the boosts, as numbers."""
        return (self.target.index, self.kind, self.mask, self.boosts)

    def __repr__(self) -> str:
        parts = [*spell_out(self.mask).split(), *[f"+{name.title()}" for name in self.using]]
        return f"{self.attack.title()} {self.target} with {' '.join(parts)}"

    def __reduce__(self) -> Recipe:
        return Capture, (self.target, self.kind, self.mask, self.boosts)


RELOAD: Final = Reload()
_GIVES: Final = [Give(card) for card in CARDS]
BOOST_NAMES: Final[dict[str, int]] = {c.short.lower(): c.boost for c in STANDARD_DECK.cards if c.boost}


def giving(one_card: i64) -> Give:
    """Return the shared `Give` action for a mask that holds one card."""
    return _GIVES[index_of(one_card)]


def capture(target: ForestCard, attack: str, cards: Iterable[Card], using: Iterable[str] = ()) -> Capture:
    """Build an attempt by "strike", "stomp", "scream" or "spell".

    `using` names any of the one-use enhancements "bunny", "bolt" and "potion".
    """
    if attack.lower() not in ATTACKS:
        raise InvalidAttack(f"There is no attack {attack!r}. Choose from {', '.join(ATTACKS)}.")
    boosts = 0
    for name in using:
        if name.lower() not in BOOST_NAMES:
            raise InvalidAttack(f"{name!r} is not a one-use enhancement: {', '.join(BOOST_NAMES)}.")
        boosts |= BOOST_NAMES[name.lower()]
    return Capture(target, ATTACKS.index(attack.lower()), mask_of(cards), boosts)
