"""Splits line-ups into batches, hands them to workers, and adds up what comes back."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any

import msgspec

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.version import build_id
from tournaments.batch import play_batch
from tournaments.schedule import Lineup
from tournaments.tally import Tally
from tournaments.workers import Workers

_MAX_EARLY = 1000  # results held back behind one slow batch, which bounds memory


@dataclass
class _Progress:
    index: int
    handed_out: int
    batch: int
    early: dict[int, Tally] = field(default_factory=dict)  # by first deal


def play(
    lineups: list[Lineup],
    deals: int,
    tallies: list[Tally],
    workers: Workers,
    report: Callable[[int], None] = lambda games: None,
) -> None:
    """Bring every tally up to `deals`, calling `report` with each lot of games as it is added.

    A tally is replaced in one step and always covers its line-up's first deals with no gap. So the
    list is fit to save at any moment, even after an interrupt, and to carry on from.
    """
    waiting = deque(
        _Progress(index, tally.deals, 1 if any(bot.slow for bot in lineup.bots) or not COMPILED else 50)
        for index, (lineup, tally) in enumerate(zip(lineups, tallies, strict=True))
        if tally.deals < deals
    )
    running: dict[Future[Any], tuple[_Progress, int]] = {}
    held_back = 0
    while waiting or running:
        while waiting and len(running) < workers.count * workers.depth and held_back < _MAX_EARLY:
            progress = waiting.popleft()
            size = progress.batch
            if len(waiting) < workers.count - 1:  # taper off, so that the workers finish together
                size = min(size, max(1, size // 16, (deals - progress.handed_out) // (4 * workers.count)))
            batch = range(progress.handed_out, min(deals, progress.handed_out + size))
            future = workers.executor.submit(play_batch, lineups[progress.index], batch, build_id())
            running[future] = (progress, batch.start)
            progress.handed_out = batch.stop
            if batch.stop < deals:
                waiting.append(progress)
        for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
            progress, first = running.pop(future)
            tally, seconds = _result(future)
            progress.batch = max(1, int(tally.deals * min(8.0, workers.batch_seconds / (seconds + 1e-6))))
            progress.early[first] = tally
            held_back += 1
            while (ready := progress.early.pop(tallies[progress.index].deals, None)) is not None:
                tallies[progress.index] += ready
                held_back -= 1
                report(ready.games)


def _result(future: Future[Any]) -> tuple[Tally, float]:
    try:
        totals, seconds = future.result()
    except Problem:
        raise
    except Exception as error:  # a killed pool, a lost scheduler, a cancelled task: each has its own type
        raise Problem(f"The workers were lost, with {error!r}.") from error
    return msgspec.convert(totals, Tally), seconds
