"""The totals of one line-up. They are whole numbers, so they add up alike however the work was split."""

from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from dragonwood_tui.support.schema import MAX_INT, Count


class Fault(Struct):
    game: Count  # within the line-up, from 0
    fault: str
    moves: list[str]
    traceback: str = ""


class Entrant(Struct):
    """One place in a line-up. Wins are in twelfths, and lists run by seat or by place in the line-up."""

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
    scored: Count = 0  # the games in `score` and the style: those that it played to the end itself

    @property
    def wins(self) -> int:
        return sum(self.seat_wins)

    @classmethod
    def total(cls, parts: Sequence["Entrant"]) -> "Entrant":
        return cls(
            sum([part.score for part in parts]),
            sum([part.attempts for part in parts]),
            sum([part.creatures for part in parts]),
            sum([part.enhancements for part in parts]),
            sum([part.dragons for part in parts]),
            sum([part.forfeits for part in parts]),
            _by_column([part.seat_wins for part in parts]),
            _by_column([part.ahead for part in parts]),
            _by_column([part.products for part in parts]),
            next((part.faults for part in parts if part.faults), []),
            sum([part.scored for part in parts]),
        )


def _by_column(rows: list[list[int]]) -> list[int]:
    return [sum(column) for column in zip(*rows, strict=True)]


class Tally(Struct):
    deals: Count
    turns: Count
    by_dragons: Count
    entrants: list[Entrant]
    forfeited: Count = 0  # games with any forfeit, which are not among `by_dragons`
    seat_squares: list[Count] = []  # the sum over deals of each seat's wins squared

    @classmethod
    def empty(cls, seats: int) -> "Tally":
        zeros = [0] * seats
        return cls(0, 0, 0, [Entrant(0, 0, 0, 0, 0, 0, zeros, zeros, zeros, [])] * seats, 0, zeros)

    @property
    def games(self) -> int:
        return self.deals * len(self.entrants)

    def __add__(self, later: "Tally") -> "Tally":
        entrants = [Entrant.total(pair) for pair in zip(self.entrants, later.entrants, strict=True)]
        return Tally(
            self.deals + later.deals,
            self.turns + later.turns,
            self.by_dragons + later.by_dragons,
            entrants,
            self.forfeited + later.forfeited,
            _by_column([self.seat_squares, later.seat_squares]),
        )

    def as_text(self) -> str:
        """Its numbers on one line, which standings keep so that a finished run can be extended."""
        numbers = [self.deals, self.turns, self.by_dragons, self.forfeited, *self.seat_squares]
        for e in self.entrants:
            numbers += [e.score, e.attempts, e.creatures, e.enhancements, e.dragons, e.forfeits, e.scored]
            numbers += [*e.seat_wins, *e.ahead, *e.products]
        return " ".join(map(str, numbers))

    @classmethod
    def from_text(cls, text: str, seats: int) -> "Tally":
        """Raises ValueError for a text that `as_text` did not write."""
        numbers = [int(word) for word in text.split()]
        if len(numbers) != 4 + seats * (8 + 3 * seats) or not all(0 <= n <= MAX_INT for n in numbers):
            raise ValueError(text)
        source = iter(numbers)

        def take(count: int) -> list[int]:
            return list(islice(source, count))

        (deals, turns, by_dragons, forfeited), squares, entrants = take(4), take(seats), []
        for _ in range(seats):
            score, attempts, creatures, enhancements, dragons, forfeits, scored = take(7)
            counts = score, attempts, creatures, enhancements, dragons, forfeits
            entrants.append(Entrant(*counts, take(seats), take(seats), take(seats), [], scored))
        return cls(deals, turns, by_dragons, entrants, forfeited, squares)
