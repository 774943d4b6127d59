"""Decides whose play a terminal may see graded, and fetches that much of a game's analysis."""

from collections.abc import Sequence

from ai.coach.review import Mistake, Review
from dragonwood_tui.play.analysis import Analyst, Progress
from dragonwood_tui.words.review import describe_mistake
from saves.record import Record


def listed_seats(record: Record) -> list[int]:
    """Whose mistakes a review lists by default: the people's, or everyone's in a game of bots."""
    return record.people or list(range(len(record.seats)))


def graded_seats(record: Record, listed: Sequence[int]) -> list[int]:
    """Whose moves may be graded. A grade hints at the hand behind it, so bots' wait until the game ends."""
    return list(range(len(record.seats))) if record.over else [s for s in listed if s in record.people]


class Reviewer:
    """Reviews one game for one terminal, and keeps secret what that terminal may not see."""

    def __init__(self, record: Record, private: list[int] | None = None) -> None:
        """Give `private` for a game among strangers: only those seats are graded, and nobody plays on."""
        self.record = record
        self.listed = listed_seats(record) if private is None else private
        self.graded = graded_seats(record, self.listed) if private is None else private
        self.charted = min(self.listed, default=0)  # whose winning chance is shown
        self.may_play_on = private is None
        self.reveals = record.over and private is None  # whether a replay may show the hands

    async def review(self, analyst: Analyst, report: Progress = lambda done: None) -> Review:
        """Review the game. `report` is told how many of the moves are done."""
        return await analyst.review(self.record, self.graded, report)

    def mistakes(self, review: Review) -> list[Mistake]:
        """The mistakes of the seats that are listed."""
        return [each for seat in self.listed for each in review.mistakes.get(seat, [])]

    async def marks(self, analyst: Analyst) -> dict[int, str]:
        """What was wrong with each listed mistake, by its move's index."""
        graded = any(seat in self.graded for seat in self.listed)
        mistakes = self.mistakes(await self.review(analyst)) if graded else []
        return {each.number - 1: describe_mistake(each, secret=not self.record.over) for each in mistakes}
