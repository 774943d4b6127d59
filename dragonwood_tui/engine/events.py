# Compiled by mypyc.
"""What happened. The log, the dice on screen, replay, the coach and users' bots all read these.

They are not dataclasses, which compiled code takes far longer to make.
"""

from typing import Any, ClassVar, Final

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import Card, ForestCard, Recipe


class Happening:
    """Equal when their `kind` and their fields, which `__match_args__` names, are."""

    kind: ClassVar[str] = ""

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in getattr(self, "__match_args__", ())}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Happening) and (self.kind, self.fields()) == (other.kind, other.fields())

    def __hash__(self) -> int:
        return hash(tuple(self.fields().values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([f'{k}={v!r}' for k, v in self.fields().items()])})"

    def __reduce__(self) -> Recipe:
        return type(self), tuple(self.fields().values())


class Drew(Happening):
    kind: ClassVar[str] = "drew"
    __match_args__: ClassVar = ("seat", "count", "ladybugs", "cards")

    def __init__(self, seat: int, count: int, ladybugs: int, cards: tuple[Card, ...]) -> None:
        self.seat: Final = seat
        self.count: Final = count
        self.ladybugs: Final = ladybugs
        self.cards: Final = cards  # empty to other seats


class Attacked(Happening):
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
        hit: bool,
    ) -> None:
        self.seat: Final = seat
        self.action: Final = action
        self.dice: Final = dice  # as they finally lay
        self.rerolled: Final = rerolled  # the face that the Mushroom replaced with the last die, or 0
        self.bonus: Final = bonus
        self.value: Final = value  # what the dice and the bonus had to reach
        self.chance: Final = chance
        self.hit: Final = hit


class Discarded(Happening):
    kind: ClassVar[str] = "discarded"
    __match_args__: ClassVar = ("seat", "card", "wound")

    def __init__(self, seat: int, card: Card, wound: bool) -> None:
        self.seat: Final = seat
        self.card: Final = card
        self.wound: Final = wound


class Passed(Happening):
    kind: ClassVar[str] = "passed"
    __match_args__: ClassVar = ("seat", "receiver", "card")

    def __init__(self, seat: int, receiver: int, card: Card | None) -> None:
        self.seat: Final = seat
        self.receiver: Final = receiver
        self.card: Final = card  # None to all but those two


class Dealt(Happening):
    """A card joins the Landscape, or an event strikes."""

    kind: ClassVar[str] = "dealt"
    __match_args__: ClassVar = ("card",)

    def __init__(self, card: ForestCard) -> None:
        self.card: Final = card


class Swept(Happening):
    kind: ClassVar[str] = "swept"
    __match_args__: ClassVar = ("card",)

    def __init__(self, card: ForestCard) -> None:
        self.card: Final = card


class Reshuffled(Happening):
    kind: ClassVar[str] = "reshuffled"


class LastRound(Happening):
    kind: ClassVar[str] = "last_round"


class Ended(Happening):
    kind: ClassVar[str] = "ended"
    __match_args__: ClassVar = ("by_dragons",)

    def __init__(self, by_dragons: bool) -> None:
        self.by_dragons: Final = by_dragons


Event = Drew | Attacked | Discarded | Passed | Dealt | Swept | Reshuffled | LastRound | Ended


def as_seen_by(event: Event, seat: int) -> Event:
    """The event without what this seat may not know."""
    if isinstance(event, Drew) and seat != event.seat:
        return Drew(event.seat, event.count, event.ladybugs, ())
    if isinstance(event, Passed) and seat != event.seat and seat != event.receiver:
        return Passed(event.seat, event.receiver, None)
    return event
