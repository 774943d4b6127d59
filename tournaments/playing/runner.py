"""Splits line-ups into batches, hands them to workers, and adds up what comes back."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

import msgspec

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.support.processes import interrupts_held
from dragonwood_tui.support.version import build_id
from tournaments.playing.batch import BatchResult, play_batch
from tournaments.playing.rows import RowFormat
from tournaments.playing.tally import Tally
from tournaments.playing.workers import Workers
from tournaments.scheduling.schedule import Lineup

_MAX_EARLY = 1000  # results held back behind one slow batch, which bounds memory
_MAX_EARLY_ROWS = 50  # the same, when each carries its games' rows

Report = Callable[[int, BatchResult], None]  # given the line-up's index


class Stopped(Exception):
    """Another thread asked for the run to stop."""


@dataclass
class _Progress:
    """How far one line-up has got."""

    index: int
    handed_out: int  # deals
    batch_size: int
    early: dict[int, BatchResult] = field(default_factory=dict)  # done before an earlier batch; by first deal


def _first_batch_size(lineup: Lineup) -> int:
    return 1 if any(bot.slow for bot in lineup.bots) or not COMPILED else 50


def play(
    lineups: list[Lineup],
    deals: int,
    tallies: list[Tally],
    workers: Workers,
    report: Report,
    row_formats: Sequence[RowFormat] = (),
    stop: threading.Event | None = None,
) -> None:
    """Bring every tally up to `deals`, calling `report` with each batch just before it is added.

    A tally is replaced in one step and always covers its line-up's first deals with no gap. So the list
    can be saved at any moment, even after an interrupt, and resumed. Raises `Stopped` once `stop` is set.
    """
    waiting = deque(
        _Progress(index, tally.deals, _first_batch_size(lineup))
        for index, (lineup, tally) in enumerate(zip(lineups, tallies, strict=True))
        if tally.deals < deals
    )
    running: dict[Future[BatchResult], tuple[_Progress, int]] = {}
    held_back = 0
    while waiting or running:
        if stop and stop.is_set():
            raise Stopped
        count = workers.count()
        most_early = _MAX_EARLY_ROWS + count if row_formats else _MAX_EARLY
        while waiting and len(running) < count * workers.depth and held_back < most_early:
            progress = waiting.popleft()
            size = progress.batch_size
            if len(waiting) < count - 1:  # taper off, so that the workers finish together
                size = min(size, max(1, size // 16, (deals - progress.handed_out) // (4 * count)))
            batch = range(progress.handed_out, min(deals, progress.handed_out + size))
            row_format = row_formats[progress.index] if row_formats else None
            future = workers.submit(play_batch, lineups[progress.index], batch, build_id(), row_format)
            running[future] = (progress, batch.start)
            progress.handed_out = batch.stop
            if batch.stop < deals:
                waiting.append(progress)
        for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
            progress, first = running.pop(future)
            done = progress.early[first] = workers.result(future)
            growth = min(8.0, workers.batch_seconds / (done.seconds + 1e-6))
            progress.batch_size = max(1, int(done.totals["deals"] * growth))
            held_back += 1
            while (ready := progress.early.pop(tallies[progress.index].deals, None)) is not None:
                with interrupts_held():
                    report(progress.index, ready)
                    tallies[progress.index] += msgspec.convert(ready.totals, Tally)
                held_back -= 1
