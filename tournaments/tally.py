"""The totals of one line-up. They are whole numbers, so they add up alike however the work was split."""

from msgspec import Struct

from dragonwood_tui.schema import Count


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

    def __add__(self, later: "Entrant") -> "Entrant":
        def both(first: list[int], second: list[int]) -> list[int]:
            return [a + b for a, b in zip(first, second, strict=True)]

        return Entrant(
            self.score + later.score,
            self.attempts + later.attempts,
            self.creatures + later.creatures,
            self.enhancements + later.enhancements,
            self.dragons + later.dragons,
            self.forfeits + later.forfeits,
            both(self.seat_wins, later.seat_wins),
            both(self.ahead, later.ahead),
            both(self.products, later.products),
            self.faults or later.faults,
        )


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
        entrants = [a + b for a, b in zip(self.entrants, later.entrants, strict=True)]
        return Tally(
            self.deals + later.deals, self.turns + later.turns, self.by_dragons + later.by_dragons, entrants
        )
