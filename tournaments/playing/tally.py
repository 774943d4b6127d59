"""The totals of one line-up. They are whole numbers, so they add up alike however the work was split."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Any

from msgspec import Meta, Struct

from dragonwood_tui.support.files.schema import MAX_INT, Count

# The fields of `Tally.as_text`, in order. Each list has a number for every seat. Standings files hold these.
_TALLY_COUNTS = ("deals", "turns", "by_dragons", "forfeited")
_TALLY_LISTS = ("seat_squares",)
_ENTRANT_COUNTS = ("score", "attempts", "creatures", "enhancements", "dragons", "forfeits", "scored")
_ENTRANT_LISTS = ("seat_wins", "ahead", "products")
_ENTRANT_HABITS = ("strikes", "stomps", "screams", "spells", "chances", "bonuses")

Amount = Annotated[float, Meta(ge=0, le=1e12)]


class Thinking(Struct):
    """How long a bot thought. Every move of a user's bot is timed, and a sample of a built-in one's."""

    moves: Count = 0
    seconds: Amount = 0.0
    longest: Amount = 0.0

    def __add__(self, later: "Thinking") -> "Thinking":
        seconds, longest = self.seconds + later.seconds, max(self.longest, later.longest)
        return Thinking(self.moves + later.moves, round(seconds, 6), round(longest, 6))


class Fault(Struct):
    """Why a bot forfeited a game, and the moves that led up to it."""

    game: Count  # within the line-up, from 0
    fault: str
    moves: list[str]
    traceback: str = ""


class EntrantTally(Struct):
    """One bot's totals in a line-up.

    Wins are in twelfths. `seat_wins` runs by seat, and the other lists by index in the line-up.
    """

    score: Count
    attempts: Count
    creatures: Count
    enhancements: Count
    dragons: Count
    forfeits: Count
    seat_wins: list[Count]
    ahead: list[Count]  # 2 for each game finished ahead of that entrant, and 1 for each finished level
    products: list[Count]  # the sum over deals of its wins times that entrant's, for variances
    faults: list[Fault]  # only the first
    scored: Count = 0  # the games that it played to the end, which are those that `score` to `dragons` cover
    # These cover the same games, unless a release that did not count them played some.
    strikes: Count = 0
    stomps: Count = 0
    screams: Count = 0
    spells: Count = 0
    chances: Count = 0  # the sum of its attempts' chances, in millionths
    bonuses: Count = 0  # games in which it won the creature bonus, alone or shared

    @property
    def has_habits(self) -> bool:
        """Whether it has made attempts, and `strikes` to `bonuses` cover all its games."""
        return 0 < self.attempts == self.strikes + self.stomps + self.screams + self.spells

    @property
    def wins(self) -> int:
        """Its wins from all seats, in twelfths."""
        return sum(self.seat_wins)

    @classmethod
    def total(cls, parts: Sequence["EntrantTally"]) -> "EntrantTally":
        """Add up the parts. Only the first fault is kept."""
        fields: dict[str, Any] = {"faults": next((part.faults for part in parts if part.faults), [])}
        for name in (*_ENTRANT_COUNTS, *_ENTRANT_HABITS):
            fields[name] = sum([getattr(part, name) for part in parts])
        for name in _ENTRANT_LISTS:
            fields[name] = _by_column([getattr(part, name) for part in parts])
        return cls(**fields)


def _by_column(rows: list[list[int]]) -> list[int]:
    return [sum(column) for column in zip(*rows, strict=True)]


class Tally(Struct):
    """A line-up's totals over its first `deals` deals."""

    deals: Count
    turns: Count
    by_dragons: Count  # games that ended with both dragons captured
    entrants: list[EntrantTally]
    forfeited: Count = 0  # games with any forfeit, which are not among `by_dragons`
    seat_squares: list[Count] = []  # the sum over deals of each seat's wins squared

    @classmethod
    def empty(cls, seats: int) -> "Tally":
        """Return the tally of a line-up that has not played yet."""
        zeros = [0] * seats
        counts: dict[str, Any] = dict.fromkeys(_ENTRANT_COUNTS, 0)
        entrant = EntrantTally(seat_wins=zeros, ahead=zeros, products=zeros, faults=[], **counts)
        return cls(deals=0, turns=0, by_dragons=0, entrants=[entrant] * seats, seat_squares=zeros)

    @property
    def games(self) -> int:
        """The games played: each deal is played once from every seat."""
        return self.deals * len(self.entrants)

    def __add__(self, later: "Tally") -> "Tally":
        entrants = [EntrantTally.total(pair) for pair in zip(self.entrants, later.entrants, strict=True)]
        return Tally(
            deals=self.deals + later.deals,
            turns=self.turns + later.turns,
            by_dragons=self.by_dragons + later.by_dragons,
            entrants=entrants,
            forfeited=self.forfeited + later.forfeited,
            seat_squares=_by_column([self.seat_squares, later.seat_squares]),
        )

    def as_text(self) -> str:
        """Write its numbers on one line, which standings keep so that a run can go on."""
        numbers = _flatten(self, _TALLY_COUNTS, _TALLY_LISTS)
        for entrant in self.entrants:
            numbers += _flatten(entrant, _ENTRANT_COUNTS, _ENTRANT_LISTS)
        for entrant in self.entrants:
            numbers += _flatten(entrant, _ENTRANT_HABITS, ())
        return " ".join(map(str, numbers))

    @classmethod
    def from_text(cls, text: str, seats: int) -> "Tally":
        """Read a line that `as_text` wrote, or raise ValueError."""
        numbers = [int(word) for word in text.split()]
        expected = len(_TALLY_COUNTS) + seats * len(_TALLY_LISTS + _ENTRANT_COUNTS + _ENTRANT_HABITS)
        expected += seats * seats * len(_ENTRANT_LISTS)
        if len(numbers) != expected or not all(0 <= number <= MAX_INT for number in numbers):
            raise ValueError(text)
        unread = iter(numbers)
        totals = _take_fields(unread, _TALLY_COUNTS, _TALLY_LISTS, seats)
        results = [_take_fields(unread, _ENTRANT_COUNTS, _ENTRANT_LISTS, seats) for _ in range(seats)]
        entrants = [
            EntrantTally(faults=[], **each, **_take_fields(unread, _ENTRANT_HABITS, (), seats))
            for each in results
        ]
        return cls(entrants=entrants, **totals)


def _flatten(struct: Struct, counts: Sequence[str], lists: Sequence[str]) -> list[int]:
    numbers = [getattr(struct, name) for name in counts]
    for name in lists:
        numbers += getattr(struct, name)
    return numbers


def _take_fields(
    numbers: Iterator[int], counts: Sequence[str], lists: Sequence[str], seats: int
) -> dict[str, Any]:
    """Take the numbers that `_flatten` gave for one struct, and return them by field."""
    fields: dict[str, Any] = {name: next(numbers) for name in counts}
    return fields | {name: list(islice(numbers, seats)) for name in lists}
