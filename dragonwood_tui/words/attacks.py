"""Sentences about what a person has selected, and about what else they could hope for."""

import re

from ai.coach import facts
from ai.coach.facts import Group, Hope, Loss, Odds, Stake
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import ForestCard, spell_out
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import listed, percent, plural
from dragonwood_tui.words.cards import kind_name, the, the_boosts

_STAKES: dict[Stake, str] = {"win": "you win", "tie": "you share the win", "lead": "you take the lead"}
# The words for a chance where percentages are off, after the percentage from which each holds.
_CHANCE_WORDS = (
    *((100, "sure"), (85, "very likely"), (60, "likely"), (40, "a toss-up")),
    *((15, "unlikely"), (1, "a long shot"), (0, "hopeless")),
)


def without_percentages(text: str) -> str:
    """Put each percentage in a text into words: "72%" becomes "likely"."""
    return re.sub(
        r"[<>]?(\d+)%", lambda found: next(word for low, word in _CHANCE_WORDS if int(found[1]) >= low), text
    )


def _dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def describe_attack(view: View, attack: Capture) -> str:
    """A legal attack in full: its cards, what it must roll, and its chance."""
    dice, need = facts.dice_and_need(view, attack)
    return f"{attack}: {need}+ on {_dice(dice)}, {percent(view.chance(attack))}."


def attempt(attack: Capture) -> str:
    """An attack and its target: "Stomp on the Bear"."""
    preposition = "at" if attack.attack in ("strike", "scream") else "on"
    return f"{kind_name(attack.kind)} {preposition} {the(attack.target)}"


def what_to_roll(view: View, attack: Capture) -> str:
    """What a legal attack must roll, for a screen that shows its cards and its chance."""
    dice, need = facts.dice_and_need(view, attack)
    bonus = 0 if attack.attack == "spell" else attack.target.value(attack.kind) - need
    rest = f" Your +{bonus} does the rest." if bonus else ""
    return f"{attempt(attack)}: roll {need} or more on {_dice(dice)}.{rest}"


def next_attack(view: View, key: str, odds: Odds) -> str:
    """What a card's key would select if it were pressed again."""
    means = [plural(odds.size, "card")] if odds.size else []
    means += [the_boosts(view, odds.boosts)] if odds.boosts else []
    return f"Press {key} again: {percent(odds.chance)} with {' and '.join(means)}."


def boost_to_hope_for(view: View, target: ForestCard, odds: Odds, key: str, presses: int) -> str:
    """What one-use enhancements would do for a card, and how to select that attack."""
    times = "twice" if presses == 2 else f"{presses} times"
    boosts = the_boosts(view, odds.boosts)
    return f"Press {key} {times}: {boosts} would make {the(target)} {percent(odds.chance)}."


def draw_to_hope_for(hope: Hope, *, aimed: bool) -> str:
    """What a draw could bring: "Any blue would make the Bear 92%"."""
    draws = hope.colour or listed(map(str, hope.numbers)).replace(" and ", " or ")
    return f"Any {draws} would make {'it' if aimed else the(hope.target)} {percent(hope.chance)}."


def at_stake(stake: Stake, target: ForestCard | None = None) -> str:
    """What a hit would gain. With no `target`, it is the card aimed at."""
    return f"Hit {the(target) if target else 'this'} and {_STAKES[stake]}!"


def wasted_last_turn(stake: Stake, target: ForestCard, chance: float) -> str:
    """Why to think again about a Reload on the last turn."""
    return f"This is your last turn. {at_stake(stake, target)} It is {percent(chance)}."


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


def discard_warning(loss: Loss | None, broken: Group | None) -> str:
    """What giving up a card does to a shown chance, or else to the attack that needs it."""
    if loss:
        return f"That cuts {the(loss.target)} from {percent(loss.before)} to {percent(loss.after)}."
    if broken:
        return f"That breaks a {kind_name(broken.kind)} of {broken.cards.bit_count()}."
    return "That spoils none of your attacks."
