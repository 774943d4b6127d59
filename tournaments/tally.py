"""The totals of one line-up. They are whole numbers, so they add up alike however the work was split."""

from collections.abc import Sequence

from msgspec import Struct

from dragonwood_tui.support.schema import Count


class Fault(Struct):
    game: Count  # within the line-up, from 0
    fault: str
    moves: list[str]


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
        )


def _by_column(rows: list[list[int]]) -> list[int]:
    return [sum(column) for column in zip(*rows, strict=True)]


class Tally(Struct):
    deals: Count
    turns: Count
    by_dragons: Count
    entrants: list[Entrant]

    @classmethod
    def empty(cls, seats: int) -> "Tally":
        zeros = [0] * seats
        return cls(0, 0, 0, [Entrant(0, 0, 0, 0, 0, 0, zeros, zeros, zeros, [])] * seats)

    @property
    def games(self) -> int:
        return self.deals * len(self.entrants)

    def __add__(self, later: "Tally") -> "Tally":
        entrants = [Entrant.total(pair) for pair in zip(self.entrants, later.entrants, strict=True)]
        return Tally(
            self.deals + later.deals, self.turns + later.turns, self.by_dragons + later.by_dragons, entrants
        )
