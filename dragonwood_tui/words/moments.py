"""The words on a roll as it builds up, and on the large card of an event or a dragon."""

from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.words.cards import kind_name, the
from dragonwood_tui.words.narration import News

CAUGHT = "CAUGHT!"


def attempt(roll: Attacked) -> str:
    """What a roll is for: "Stomp on the Bear"."""
    attack = roll.action.attack
    return f"{attack.title()} {'at' if attack in ('strike', 'scream') else 'on'} {the(roll.action.target)}"


def suspense(roll: Attacked, *, rerolling: bool) -> str:
    """What is said while the dice are in the air."""
    return f"The Mushroom re-rolls a {roll.rerolled}!" if rerolling else f"{percent(roll.chance)} chance"


def outcome(roll: Attacked) -> str:
    """Whether a roll hit, or by how much it missed."""
    return "HIT!" if roll.hit else f"Missed by {roll.value - roll.bonus - sum(roll.dice)}"


def prize(card: ForestCard) -> str:
    """What a captured card is worth: its points, or what it does."""
    return f"+{plural(card.points, 'point')}" if card.creature else card.text


def kind_of(news: News) -> str:
    """The heading of a large card."""
    if news.card.event:
        return "EVENT"
    return "A DRAGON!" if news.captor is None else "DRAGON CAUGHT!"


def details(news: News) -> list[str]:
    """The lines under the headline of a large card."""
    card = news.card
    if card.event:
        return [card.text]
    if news.captor is not None:
        return [prize(card)]
    values = [f"{kind_name(kind):7}{card.value(kind):2}" for kind in range(SPELL)]
    return [f"Worth {plural(card.points, 'point')}", *values]
