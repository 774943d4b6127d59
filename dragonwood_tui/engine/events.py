"""What happened. The log, the dice on screen, replay, the coach and users' bots all read these."""

from dataclasses import dataclass, replace
from functools import cache

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import Card, ForestCard


@dataclass(frozen=True)
class Drew:
    kind = "drew"
    seat: int
    count: int
    ladybugs: int
    cards: tuple[Card, ...]  # empty to other seats


@dataclass(frozen=True)
class Attacked:
    kind = "attacked"
    seat: int
    action: Capture
    dice: tuple[int, ...]  # as they finally lay
    rerolled: int  # the face that the Mushroom replaced with the last die, or 0
    bonus: int
    value: int  # what the dice and the bonus had to reach
    chance: float
    hit: bool


@dataclass(frozen=True)
class Discarded:
    kind = "discarded"
    seat: int
    card: Card
    wound: bool


@dataclass(frozen=True)
class Passed:
    kind = "passed"
    seat: int
    receiver: int
    card: Card | None  # None to all but those two


@dataclass(frozen=True)
class Dealt:
    """A card joins the Landscape, or an event strikes."""

    kind = "dealt"
    card: ForestCard


@dataclass(frozen=True)
class Swept:
    kind = "swept"
    card: ForestCard


@dataclass(frozen=True)
class Reshuffled:
    kind = "reshuffled"


@dataclass(frozen=True)
class LastRound:
    kind = "last_round"


@dataclass(frozen=True)
class Ended:
    kind = "ended"
    by_dragons: bool


Event = Drew | Attacked | Discarded | Passed | Dealt | Swept | Reshuffled | LastRound | Ended


def as_seen_by(event: Event, seat: int) -> Event:
    """The event without what this seat may not know."""
    if isinstance(event, Drew) and seat != event.seat:
        return _unseen_draw(event.seat, event.count, event.ladybugs)
    if isinstance(event, Passed) and seat not in (event.seat, event.receiver):
        return replace(event, card=None)
    return event


@cache
def _unseen_draw(seat: int, count: int, ladybugs: int) -> Drew:
    return Drew(seat, count, ladybugs, ())
