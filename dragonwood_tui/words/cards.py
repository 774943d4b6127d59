"""The names of cards, as they are shown and typed."""

import re
from collections.abc import Sequence

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import ATTACKS, COLOURS, SPELL, Card, ForestCard
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import listed

_NUMBER = r"(1[0-2]|[1-9])\b"
_TYPED = re.compile(rf"(?i)\b({'|'.join(COLOURS)})\s*{_NUMBER}")
ON_SCREEN = re.compile(rf"\b((?:{'|'.join(COLOURS)}) (?:1[0-2]|[1-9]))\b")


def short_name(card: ForestCard) -> str:
    """A Dragonwood card's name in one word, unless that would be ambiguous: "Bear", "Blue Dragon"."""
    return card.name if card.dragon or card.event else card.short


def the(card: ForestCard) -> str:
    """A Dragonwood card inside a sentence: "the Bear"."""
    return f"the {short_name(card)}"


def kind_name(kind: int) -> str:
    """A kind of attack: "Stomp"."""
    return ATTACKS[kind].title()


def the_boosts(view: View, boosts: int) -> str:
    """Some one-use enhancements inside a sentence: "the Bolt and Potion"."""
    return f"the {listed(card.short for card in view.board.rules.deck.boosts(boosts))}"


def played_with(attack: Capture) -> str:
    """An attack's cards, and then its one-use enhancements: "R3 G3 +Bolt"."""
    return " ".join([*map(str, attack.cards), *(f"+{name.title()}" for name in attack.using)])


def give_up(view: View, card: Card, *, secret: bool = False) -> str:
    """Giving up a card, as an instruction: "Discard R3". With `secret`, the card is not named."""
    return f"{'Pass' if view.decision == 'pass' else 'Discard'} {'a card' if secret else card}"


def effect(card: ForestCard) -> str:
    """What an enhancement does, in two words or so: "+2 Strike", "+1 die once"."""
    if card.one_use:
        return card.text.replace(",", "")
    return "re-roll" if card.rerolls else _bonuses([card])


def _bonuses(cards: Sequence[ForestCard]) -> str:
    """What some enhancements add to attacks between them: "+1 all, +2 Stomp"."""
    totals = {kind: sum(card.bonuses[kind] for card in cards) for kind in ATTACKS[:SPELL]}
    to_all = min(totals.values())
    extras = {"all": to_all} | {kind.title(): total - to_all for kind, total in totals.items()}
    return ", ".join(f"+{extra} {name}" for name, extra in extras.items() if extra)


def effects_in_short(cards: Sequence[ForestCard]) -> str:
    """What some enhancements do between them, without their names."""
    others = [effect(card) for card in cards if card.one_use or card.rerolls]
    return ", ".join(filter(None, [_bonuses(cards), *others]))


def in_notation(typed: str) -> str:
    """Respell cards that were typed as on the screen, or in words, as the saves spell them."""
    return _TYPED.sub(lambda card: f"{card[1][0].upper()}{card[2]}", typed)
