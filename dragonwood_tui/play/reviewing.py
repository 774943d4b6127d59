"""Reviews a game a stretch at a time, so that progress shows and no worker is held for long."""

from collections.abc import Callable

from ai.coach.review import STRETCH, Review, assemble, review_stretch
from dragonwood_tui.play.table import Offload
from saves.record import Record


async def review_game(
    record: Record, graded: list[int], offload: Offload, report: Callable[[int], object] = lambda done: None
) -> Review:
    """`report` is told how many of the moves are done, each time that grows."""
    script, steps = record.script(), []
    for first in range(0, len(record.moves) + 1, STRETCH):
        steps += await offload(review_stretch, script, graded, first)
        report(min(first + STRETCH, len(record.moves)))
    review = assemble(script, graded, steps, record.stand_in_moves)
    if record.over:  # the engine knows nothing of resigning
        won = record.outcome().winners
        review.chances[-1] = [1 / len(won) if seat in won else 0.0 for seat in range(len(record.seats))]
    return review
