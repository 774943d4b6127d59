"""The events of a game. The log, the dice on screen, replay, the coach and users' bots all read these.

They are structs, since a dataclass takes far longer to create.
"""

from typing import ClassVar

from msgspec import Struct

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import Card, ForestCard


class BaseEvent(Struct, frozen=True, tag=True, array_like=True):
    """The base of all events. The last two options are for `packing`."""

    kind: ClassVar[str]


class Drew(BaseEvent, frozen=True):
    """A seat drew `count` cards, and set aside any Lucky Ladybugs that came up."""

    kind: ClassVar = "drew"
    seat: int
    count: int
    ladybugs: int
    cards: tuple[Card, ...]  # empty to other seats


class Attacked(BaseEvent, frozen=True):
    """A seat rolled for a capture, and hit or missed."""

    kind: ClassVar = "attacked"
    seat: int
    action: Capture
    dice: tuple[int, ...]  # as they finally lay
    rerolled: int  # the face that the Mushroom replaced with the last die, or 0
    bonus: int
    value: int  # what the dice and the bonus had to reach
    chance: float
    hit: bool


class Discarded(BaseEvent, frozen=True):
    """A seat discarded a card: as a wound, for the hand limit, or in the Thunder Storm."""

    kind: ClassVar = "discarded"
    seat: int
    card: Card
    wound: bool


class Passed(BaseEvent, frozen=True):
    """A seat passed a card to its neighbour in the Wind Storm."""

    kind: ClassVar = "passed"
    seat: int
    receiver: int
    card: Card | None  # None to all but those two


class Dealt(BaseEvent, frozen=True):
    """A Dragonwood card was turned up: it joins the Landscape, or takes effect if it is an event."""

    kind: ClassVar = "dealt"
    card: ForestCard


class Swept(BaseEvent, frozen=True):
    """Quicksand removed an enhancement from the Landscape."""

    kind: ClassVar = "swept"
    card: ForestCard


class Reshuffled(BaseEvent, frozen=True):
    """The discards were shuffled into a new Adventurer deck."""

    kind: ClassVar = "reshuffled"


class LastRound(BaseEvent, frozen=True):
    """The Adventurer deck ran out on its final pass, so each player has one more turn."""

    kind: ClassVar = "last_round"


class Ended(BaseEvent, frozen=True):
    """The game ended: by the capture of the last dragon, or after the last round."""

    kind: ClassVar = "ended"
    by_dragons: bool


Event = Drew | Attacked | Discarded | Passed | Dealt | Swept | Reshuffled | LastRound | Ended
Events = tuple[Event, ...]
