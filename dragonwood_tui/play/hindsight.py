"""Looking back at a game, as one terminal may: what is graded, and what stays secret."""

from collections.abc import Callable

from ai.coach.review import Mistake, Review
from dragonwood_tui.play.bots import Offload
from dragonwood_tui.play.reviewing import review_game
from dragonwood_tui.words.review import describe_mistake, graded_seats, listed_seats
from saves.record import Record


class Hindsight:
    def __init__(self, record: Record, private: list[int] | None = None) -> None:
        """With `private`, the game was among strangers: just those seats are graded, and none plays on."""
        self.record = record
        self.listed = listed_seats(record) if private is None else private
        self.graded = graded_seats(record, self.listed) if private is None else private
        self.may_play_on = private is None
        self.reveals = record.over and private is None

    async def review(self, offload: Offload, report: Callable[[int], object] = lambda done: None) -> Review:
        return await review_game(self.record, self.graded, offload, report)

    def mistakes(self, review: Review) -> list[Mistake]:
        return [each for seat in self.listed for each in review.mistakes.get(seat, [])]

    async def marks(self, offload: Offload) -> dict[int, str]:
        """What was wrong with each mistaken move, by its place from 0."""
        seats = [seat for seat in self.listed if seat in self.graded]
        mistakes = self.mistakes(await review_game(self.record, seats, offload)) if seats else []
        return {each.number - 1: describe_mistake(each, not self.record.over) for each in mistakes}
