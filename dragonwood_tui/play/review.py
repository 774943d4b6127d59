"""Has the coach review a game, and decides whose play a terminal may see graded."""

from collections.abc import Callable, Sequence

from ai.coach.grading import STRETCH, assemble, review_stretch
from ai.coach.review import Mistake, Review
from dragonwood_tui.play.bots import Offload
from dragonwood_tui.words.review import describe_mistake
from saves.record import Record


def listed_seats(record: Record) -> list[int]:
    """Whose mistakes a review lists by default: the people's, or everyone's in a game of bots."""
    return record.people or list(range(len(record.seats)))


def graded_seats(record: Record, listed: Sequence[int]) -> list[int]:
    """Whose moves may be graded. A grade hints at the hand behind it, so bots' wait until the game ends."""
    return list(range(len(record.seats))) if record.over else [s for s in listed if s in record.people]


async def review_game(
    record: Record, graded: list[int], offload: Offload, report: Callable[[int], object] = lambda done: None
) -> Review:
    """Review a game a few moves at a time, so that progress shows and no worker is held for long.

    `report` is told how many of the moves are done, each time that grows.
    """
    script, steps = record.script(), []
    for first in range(0, len(record.moves) + 1, STRETCH):
        steps += await offload(review_stretch, script, graded, first)
        report(min(first + STRETCH, len(record.moves)))
    review = assemble(script, graded, steps, record.stand_in_moves)
    if record.over:  # the engine knows nothing of resigning
        won = record.outcome().winners
        review.chances[-1] = [1 / len(won) if seat in won else 0.0 for seat in range(len(record.seats))]
    return review


class Reviewer:
    """Reviews one game for one terminal, and keeps secret what that terminal may not see."""

    def __init__(self, record: Record, private: list[int] | None = None) -> None:
        """Give `private` for a game among strangers: only those seats are graded, and nobody plays on."""
        self.record = record
        self.listed = listed_seats(record) if private is None else private
        self.graded = graded_seats(record, self.listed) if private is None else private
        self.may_play_on = private is None
        self.reveals = record.over and private is None  # whether a replay may show the hands

    async def review(self, offload: Offload, report: Callable[[int], object] = lambda done: None) -> Review:
        """Review the game. `report` is told how many of the moves are done."""
        return await review_game(self.record, self.graded, offload, report)

    def mistakes(self, review: Review) -> list[Mistake]:
        """The mistakes of the seats that are listed."""
        return [each for seat in self.listed for each in review.mistakes.get(seat, [])]

    async def marks(self, offload: Offload) -> dict[int, str]:
        """What was wrong with each listed mistake, by its move's index."""
        seats = [seat for seat in self.listed if seat in self.graded]
        mistakes = self.mistakes(await review_game(self.record, seats, offload)) if seats else []
        return {each.number - 1: describe_mistake(each, secret=not self.record.over) for each in mistakes}
