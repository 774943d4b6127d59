"""Sentences about the attack or the discard that a person has selected."""

from ai.coach import facts
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent
from dragonwood_tui.words.cards import the


def dice_in_words(dice: int) -> str:
    """A number of dice: "1 die", "3 dice"."""
    return "1 die" if dice == 1 else f"{dice} dice"


def describe_attack(view: View, attack: Capture) -> str:
    """A legal attack, with what it must roll and its chance."""
    dice, need = facts.dice_and_need(view, attack)
    return f"{attack}: {need}+ on {dice_in_words(dice)}, {percent(view.chance(attack))}."


def attack_warning(view: View, attack: Capture) -> str:
    """A reason to ask before making a legal attack, or "" if there is none."""
    if view.chance(attack) == 0:
        return f"This attack cannot succeed, and will cost you a wound. {describe_attack(view, attack)}"
    if facts.loses_by_taking(view, attack.target):
        return f"Catching the {attack.target} ends the game at once, and you would lose it."
    return ""


def discard_warning(loss: facts.Loss | None) -> str:
    """What giving up a card does to the best chances."""
    if loss is None:
        return "That breaks no attack."
    return f"That cuts {the(loss.target)} from {percent(loss.before)} to {percent(loss.after)}."
