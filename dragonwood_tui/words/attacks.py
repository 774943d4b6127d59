"""Sentences about the attack or the discard that a person has selected."""

from ai.coach import facts
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import spell_out
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent
from dragonwood_tui.words.cards import kind_name, the, the_boosts


def describe_attack(view: View, attack: Capture) -> str:
    """A legal attack, with what it must roll and its chance."""
    dice, need = facts.dice_and_need(view, attack)
    return f"{attack}: {need}+ on {dice} {'die' if dice == 1 else 'dice'}, {percent(view.chance(attack))}."


def cards_saved(view: View, attack: Capture, likeliest: Capture) -> str:
    """A sentence to append if an attack saves cards, and so has a lower chance than its target shows."""
    best = percent(view.chance(likeliest))
    lower = view.chance(attack) < view.chance(likeliest) and percent(view.chance(attack)) != best
    if not lower or len(attack.cards) >= len(likeliest.cards):
        return ""
    return f" Your best, {best}, takes {len(likeliest.cards)} cards."


def describe_picks(view: View, cards: int, boosts: int, kinds: list[int]) -> str:
    """The cards and enhancements that were picked before any target, and the kinds of attack they make."""
    picks = " ".join(
        filter(None, [spell_out(cards), *(f"+{each.short}" for each in view.board.rules.deck.boosts(boosts))])
    )
    if not kinds:
        return f"{picks} is no attack. Pick numbers in a row, one number or one colour."
    if cards.bit_count() <= 1:
        return f"{picks}: pick more cards, or aim at a card."
    return f"{picks} is a {' or a '.join(kind_name(kind) for kind in kinds)}. Now aim at a card."


def attack_warning(view: View, attack: Capture) -> str:
    """A reason to ask before making a legal attack, or "" if there is none."""
    if view.chance(attack) == 0:
        return f"This attack cannot succeed, and will cost you a wound. {describe_attack(view, attack)}"
    if facts.loses_by_taking(view, attack.target):
        return f"Catching the {attack.target} ends the game at once, and you would lose it."
    return ""


def boosted_chance(view: View, kind: int, chance: float, boosts: int, selected: int | None = None) -> str:
    """A chance with one-use enhancements: "50% by Stomp with the Potion". A `selected` kind is not named."""
    by_kind = "" if kind == selected else f" by {kind_name(kind)}"
    return f"{percent(chance)}{by_kind} with {the_boosts(view, boosts)}"


def discard_warning(
    loss: facts.Loss | None, boosted_loss: facts.Loss | None, broken: tuple[int, int] | None
) -> str:
    """What giving up a card does to a best chance, or to one with one-use enhancements, or else to an attack.

    `broken` is the kind and size of an attack that needs the card.
    """
    if worst := loss or boosted_loss:
        means = "" if loss else ", counting one-use enhancements"
        return f"That cuts {the(worst.target)} from {percent(worst.before)} to {percent(worst.after)}{means}."
    if broken:
        kind, size = broken
        return f"That breaks a {kind_name(kind)} of {size}, but keeps your best chances."
    return "That spoils none of your attacks."
