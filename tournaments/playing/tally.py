"""The totals of one line-up. They are whole numbers, so they add up alike however the work was split."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated, Any

from msgspec import Meta, Struct

from dragonwood_tui.support.files.schema import MAX_INT, Count

# The fields of `Tally.as_text`, in order. Standings files hold these.
_TOTALS = ("deals", "turns", "by_dragons", "forfeited", "seat_squares")
_RESULTS = (
    *("score", "attempts", "creatures", "enhancements", "dragons", "forfeits", "scored"),
    *("seat_wins", "ahead", "products"),
)
_HABITS = ("strikes", "stomps", "screams", "spells", "chances", "bonuses")
_LISTS = {"seat_squares", "seat_wins", "ahead", "products"}  # these have a number for every seat

Amount = Annotated[float, Meta(ge=0, le=1e12)]


class Thinking(Struct):
    """How long a bot thought. Every move of a user's bot is timed, and a sample of a built-in one's."""

    moves: Count = 0
    seconds: Amount = 0.0
    longest: Amount = 0.0

    def add(self, seconds: float) -> None:
        """Count one move that took this long."""
        self.moves += 1
        self.seconds += seconds
        self.longest = max(self.longest, seconds)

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
        faults = next((part.faults for part in parts if part.faults), [])
        return cls(faults=faults, **_added(parts, _RESULTS + _HABITS))


def _added(parts: Sequence[Struct], names: Sequence[str]) -> dict[str, Any]:
    """Add up these fields of the parts, and each list seat by seat."""
    fields: dict[str, Any] = {}
    for name in names:
        values = [getattr(part, name) for part in parts]
        fields[name] = list(map(sum, zip(*values, strict=True))) if name in _LISTS else sum(values)
    return fields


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
        zeros: dict[str, Any] = {name: [0] * seats if name in _LISTS else 0 for name in _RESULTS}
        entrants = [EntrantTally(faults=[], **zeros) for _ in range(seats)]
        return cls(deals=0, turns=0, by_dragons=0, entrants=entrants, seat_squares=[0] * seats)

    @property
    def games(self) -> int:
        """The games played: each deal is played once from every seat."""
        return self.deals * len(self.entrants)

    def __add__(self, later: "Tally") -> "Tally":
        entrants = [EntrantTally.total(pair) for pair in zip(self.entrants, later.entrants, strict=True)]
        return Tally(entrants=entrants, **_added((self, later), _TOTALS))

    def _layout(self) -> list[tuple[Struct, str]]:
        """List the fields of `as_text` in order, each with the struct that has it."""
        return [
            *((self, name) for name in _TOTALS),
            *((entrant, name) for entrant in self.entrants for name in _RESULTS),
            *((entrant, name) for entrant in self.entrants for name in _HABITS),
        ]

    def as_text(self) -> str:
        """Write its numbers on one line, which standings keep so that a run can go on."""
        numbers: list[int] = []
        for owner, name in self._layout():
            numbers += getattr(owner, name) if name in _LISTS else [getattr(owner, name)]
        return " ".join(map(str, numbers))

    @classmethod
    def from_text(cls, text: str, seats: int) -> "Tally":
        """Read a line that `as_text` wrote, or raise ValueError."""
        tally, numbers = cls.empty(seats), [int(word) for word in text.split()]
        layout, unread = tally._layout(), iter(numbers)
        expected = sum(seats if name in _LISTS else 1 for _, name in layout)
        if len(numbers) != expected or not all(0 <= number <= MAX_INT for number in numbers):
            raise ValueError(text)
        for owner, name in layout:
            setattr(owner, name, list(islice(unread, seats)) if name in _LISTS else next(unread))
        return tally
