"""Splits line-ups into batches, hands them to workers, and adds up what comes back."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import msgspec

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.support.processes.machine import interrupts_held
from dragonwood_tui.support.version import build_id
from tournaments.playing.batch import BatchResult, play_batch
from tournaments.playing.rows import RowFormat
from tournaments.playing.study import Study, StudyBatch, T, play_study_batch
from tournaments.playing.tally import Tally
from tournaments.playing.workers import Workers
from tournaments.scheduling.schedule import Lineup

_MAX_EARLY = 1000  # results held back behind one slow batch, which bounds memory
_MAX_EARLY_ROWS = 50  # the same, when each carries its games' rows

B = TypeVar("B", bound=BatchResult | StudyBatch[Any])


class Stopped(Exception):
    """Another thread asked for the run to stop."""


@dataclass
class _Progress(Generic[B]):
    """How far one line-up has got."""

    index: int
    added: int  # deals
    batch_size: int
    handed_out: int = field(init=False)
    # Batches that were done before an earlier one, by their first deal, each with the deal that follows it.
    early: dict[int, tuple[B, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.handed_out = self.added


def _first_batch_size(lineup: Lineup) -> int:
    return 1 if any(bot.slow for bot in lineup.bots) or not COMPILED else 50


def play(
    lineups: list[Lineup],
    deals: int,
    tallies: list[Tally],
    workers: Workers,
    report: Callable[[int, BatchResult], None],
    row_formats: Sequence[RowFormat] = (),
    stop: threading.Event | None = None,
) -> None:
    """Bring every tally up to `deals`, calling `report` with a line-up's index and each batch to be added.

    A tally is replaced in one step and always covers its line-up's first deals with no gap. So the list
    can be saved at any moment, even after an interrupt, and resumed. Raises `Stopped` once `stop` is set.
    """

    def submit(index: int, batch: range) -> Future[BatchResult]:
        row_format = row_formats[index] if row_formats else None
        return workers.submit(play_batch, lineups[index], batch, build_id(), row_format)

    def add(index: int, _: int, done: BatchResult) -> None:
        report(index, done)
        tallies[index] += msgspec.convert(done.totals, Tally)

    progress: list[_Progress[BatchResult]] = [
        _Progress(index, tally.deals, _first_batch_size(lineup))
        for index, (lineup, tally) in enumerate(zip(lineups, tallies, strict=True))
    ]
    _share_out(progress, deals, workers, submit, add, stop, large_results=bool(row_formats))


def play_studies(
    studies: Sequence[Study[T]],
    deals: int,
    workers: Workers,
    advance: Callable[[int], None],
    stop: threading.Event | None = None,
) -> list[T]:
    """Play each study's first `deals` deals, of which there must be one at least, and return its totals.

    Batches are added in the order of their deals. `advance` is called with the games in each, counting one
    a seat for each deal. Raises `Stopped` once `stop` is set.
    """
    totals: dict[int, T] = {}

    def submit(index: int, batch: range) -> Future[StudyBatch[T]]:
        return workers.submit(play_study_batch, studies[index], batch, build_id())

    def add(index: int, more_deals: int, done: StudyBatch[T]) -> None:
        totals[index] = totals[index] + done.totals if index in totals else done.totals
        advance(more_deals * len(studies[index].lineup.bots))

    progress: list[_Progress[StudyBatch[T]]] = [_Progress(index, 0, 1) for index in range(len(studies))]
    _share_out(progress, deals, workers, submit, add, stop, large_results=False)
    return [totals[index] for index in range(len(studies))]


def _share_out(
    lineups: list[_Progress[B]],
    deals: int,
    workers: Workers,
    submit: Callable[[int, range], Future[B]],
    add: Callable[[int, int, B], None],
    stop: threading.Event | None,
    *,
    large_results: bool,
) -> None:
    """Keep the workers busy until every line-up has played `deals`.

    `submit` is given a line-up's index and a batch of its deals. `add` is given the index, the batch's
    size and its result, in the order of the deals.
    """
    waiting = deque(progress for progress in lineups if progress.added < deals)
    running: dict[Future[B], tuple[_Progress[B], range]] = {}
    held_back = 0
    while waiting or running:
        if stop and stop.is_set():
            raise Stopped
        count = workers.count()
        most_early = _MAX_EARLY_ROWS + count if large_results else _MAX_EARLY
        while waiting and len(running) < count * workers.depth and held_back < most_early:
            progress = waiting.popleft()
            size = progress.batch_size
            if len(waiting) < count - 1:  # taper off, so that the workers finish together
                size = min(size, max(1, size // 16, (deals - progress.handed_out) // (4 * count)))
            batch = range(progress.handed_out, min(deals, progress.handed_out + size))
            running[submit(progress.index, batch)] = (progress, batch)
            progress.handed_out = batch.stop
            if batch.stop < deals:
                waiting.append(progress)
        for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
            progress, batch = running.pop(future)
            done = workers.result(future)
            progress.early[batch.start] = (done, batch.stop)
            growth = min(8.0, workers.batch_seconds / (done.seconds + 1e-6))
            progress.batch_size = max(1, int(len(batch) * growth))
            held_back += 1
            while progress.added in progress.early:
                ready, following = progress.early.pop(progress.added)
                with interrupts_held():
                    add(progress.index, following - progress.added, ready)
                progress.added = following
                held_back -= 1
