# Compiled by mypyc.
"""The events of a game. The log, the dice on screen, replay, the coach and users' bots all read these.

They are not dataclasses, which compiled code takes far longer to create.
"""

from typing import Any, ClassVar, Final

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import Card, ForestCard, Recipe


class BaseEvent:
    """The base of all events. Two are equal when they have the same `kind` and fields."""

    kind: ClassVar[str] = ""

    def fields(self) -> dict[str, Any]:
        """Return the event's fields by name, in the order of `__match_args__`."""
        return {name: getattr(self, name) for name in getattr(self, "__match_args__", ())}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseEvent) and (self.kind, self.fields()) == (other.kind, other.fields())

    def __hash__(self) -> int:
        return hash(tuple(self.fields().values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([f'{k}={v!r}' for k, v in self.fields().items()])})"

    def __reduce__(self) -> Recipe:
        return type(self), tuple(self.fields().values())


class Drew(BaseEvent):
    """A seat drew `count` cards, and set aside any Lucky Ladybugs that came up."""

    kind: ClassVar[str] = "drew"
    __match_args__: ClassVar = ("seat", "count", "ladybugs", "cards")

    def __init__(self, seat: int, count: int, ladybugs: int, cards: tuple[Card, ...]) -> None:
        self.seat: Final = seat
        self.count: Final = count
        self.ladybugs: Final = ladybugs
        self.cards: Final = cards  # empty to other seats


class Attacked(BaseEvent):
    """A seat rolled for a capture, and hit or missed."""

    kind: ClassVar[str] = "attacked"
    __match_args__: ClassVar = ("seat", "action", "dice", "rerolled", "bonus", "value", "chance", "hit")

    def __init__(
        self,
        seat: int,
        action: Capture,
        dice: tuple[int, ...],
        rerolled: int,
        bonus: int,
        value: int,
        chance: float,
        hit: bool,  # noqa: FBT001 (pickle passes the fields by position)
    ) -> None:
        self.seat: Final = seat
        self.action: Final = action
        self.dice: Final = dice  # as they finally lay
        self.rerolled: Final = rerolled  # the face that the Mushroom replaced with the last die, or 0
        self.bonus: Final = bonus
        self.value: Final = value  # what the dice and the bonus had to reach
        self.chance: Final = chance
        self.hit: Final = hit


class Discarded(BaseEvent):
    """A seat discarded a card: as a wound, for the hand limit, or in the Thunder Storm."""

    kind: ClassVar[str] = "discarded"
    __match_args__: ClassVar = ("seat", "card", "wound")

    def __init__(self, seat: int, card: Card, wound: bool) -> None:  # noqa: FBT001 (as in Attacked)
        self.seat: Final = seat
        self.card: Final = card
        self.wound: Final = wound


class Passed(BaseEvent):
    """A seat passed a card to its neighbour in the Wind Storm."""

    kind: ClassVar[str] = "passed"
    __match_args__: ClassVar = ("seat", "receiver", "card")

    def __init__(self, seat: int, receiver: int, card: Card | None) -> None:
        self.seat: Final = seat
        self.receiver: Final = receiver
        self.card: Final = card  # None to all but those two


class Dealt(BaseEvent):
    """A Dragonwood card was turned up: it joins the Landscape, or takes effect if it is an event."""

    kind: ClassVar[str] = "dealt"
    __match_args__: ClassVar = ("card",)

    def __init__(self, card: ForestCard) -> None:
        self.card: Final = card


class Swept(BaseEvent):
    """Quicksand removed an enhancement from the Landscape."""

    kind: ClassVar[str] = "swept"
    __match_args__: ClassVar = ("card",)

    def __init__(self, card: ForestCard) -> None:
        self.card: Final = card


class Reshuffled(BaseEvent):
    """The discards were shuffled into a new Adventurer deck."""

    kind: ClassVar[str] = "reshuffled"


class LastRound(BaseEvent):
    """The Adventurer deck ran out on its final pass, so each player has one more turn."""

    kind: ClassVar[str] = "last_round"


class Ended(BaseEvent):
    """The game ended: by the capture of the last dragon, or after the last round."""

    kind: ClassVar[str] = "ended"
    __match_args__: ClassVar = ("by_dragons",)

    def __init__(self, by_dragons: bool) -> None:  # noqa: FBT001 (as in Attacked)
        self.by_dragons: Final = by_dragons


Event = Drew | Attacked | Discarded | Passed | Dealt | Swept | Reshuffled | LastRound | Ended


def as_seen_by(event: Event, seat: int) -> Event:
    """Return the event with the cards that this seat may not see left out."""
    if isinstance(event, Drew) and seat != event.seat:
        return Drew(event.seat, event.count, event.ladybugs, ())
    if isinstance(event, Passed) and seat != event.seat and seat != event.receiver:
        return Passed(event.seat, event.receiver, None)
    return event
