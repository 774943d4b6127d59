# Compiled by mypyc.
"""The named weights of the heuristic bot. Worths and costs are in points."""

from dataclasses import dataclass, field, fields
from typing import Any, Final


def _weight(low: float, high: float, meaning: str) -> Any:
    return field(metadata={"range": (low, high), "meaning": meaning})


@dataclass
class Weights:
    """The weights as attributes, which compiled code reads far faster than a dict.

    Across its useful range, a weight pulls the way that its meaning says. Any value is accepted, but beyond
    the range a weight changes little more, or drowns the others.
    """

    points: float = _weight(0.5, 2, "worth of a point")
    big_game: float = _weight(-1, 2, "extra worth of a creature's points squared, over 10")
    creature: float = _weight(-1, 3, "worth of any creature, beside its points")
    race: float = _weight(0, 4, "extra worth of a creature while the race for most creatures is close")
    dragon: float = _weight(-5, 10, "extra worth of the first dragon")
    finish_ahead: float = _weight(-5, 20, "extra worth of the second dragon when taking it wins")
    finish_behind: float = _weight(0, 25, "cost of the second dragon when taking it loses")
    denial: float = _weight(
        -1, 3, "extra worth, as a share, of a card that a rival's shown cards would capture"
    )
    sword: float = _weight(0, 20, "worth of the Silver Sword with a whole game to go; it fades as turns pass")
    spinach: float = _weight(0, 20, "like sword, but for the Bucket of Spinach")
    disguise: float = _weight(0, 20, "like sword, but for the Ghost Disguise")
    cloak: float = _weight(0, 20, "like sword, but for the Cloak of Darkness")
    unicorn: float = _weight(0, 20, "like sword, but for the Magical Unicorn")
    mushroom: float = _weight(0, 20, "like sword, but for the Lucky Mushroom")
    stacking: float = _weight(
        -1, 2, "change in those six worths, as a share, for each +1 to all attacks already owned"
    )
    fading: float = _weight(-1, 3, "how they fade: 0 is evenly, more holds their worth for longer")
    bunny: float = _weight(0, 5, "worth of the Friendly Bunny")
    bolt: float = _weight(0, 5, "worth of the Lightning Bolt")
    potion: float = _weight(0, 5, "worth of the Charmed Potion")
    thrift: float = _weight(0, 3, "cost of spending one of those three, as a share of its worth")
    card: float = _weight(0, 2, "cost of each card played")
    card_early: float = _weight(-0.5, 2, "extra cost of each card played, with a whole game to go")
    crowding: float = _weight(-1, 1, "how much cheaper a card is in a full hand")
    strike_group: float = _weight(0, 3, "worth of the longest run kept in hand, by its size squared, over 10")
    stomp_group: float = _weight(0, 3, "like strike_group, but for the largest set of one number")
    scream_group: float = _weight(0, 3, "like strike_group, but for the largest set of one colour")
    links: float = _weight(0, 1, "worth of each two neighbouring numbers kept in hand")
    pairs: float = _weight(0, 1, "worth of each number kept in hand twice")
    specialist: float = _weight(-0.5, 3, "extra worth of a group, as a share, for each +1 to its attack")
    prospect: float = _weight(0, 2, "worth of the best attack that the cards kept could make next")
    wound: float = _weight(0, 10, "cost of a wound")
    risk: float = _weight(-3, 3, "liking for uncertain attempts; below 0 is dislike")
    catch_up: float = _weight(-2, 2, "extra liking for them for each 10 points behind")
    reload: float = _weight(-1, 2, "worth of drawing a card")
    reload_early: float = _weight(-1, 2, "extra worth of drawing, with a whole game to go")
    full_hand: float = _weight(0, 3, "cost of drawing into a full hand")
    patience: float = _weight(0, 3, "worth of the chance that a draw makes a better attack")
    horizon: float = _weight(
        0, 3, "own turns left, in tens, below which cards in hand start to lose their worth"
    )
    blunder: float = _weight(0, 1, "chance of a random move instead, from 0 to 1")


WEIGHTS: Final[dict[str, str]] = {each.name: each.metadata["meaning"] for each in fields(Weights)}
RANGES: Final[dict[str, tuple[float, float]]] = {
    each.name: each.metadata["range"] for each in fields(Weights)
}
