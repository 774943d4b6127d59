"""Cuts studies into batches of deals, hands those to workers, and gives back their totals in order."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.support.version import build_id
from tournaments.playing.study import Batch, Study, T, play_batch
from tournaments.playing.workers import Workers
from tournaments.scheduling.schedule import Lineup

_MAX_AHEAD = 500  # batches that may be finished and wait for one slow one, which bounds memory
_FEWEST_DEALS = 49  # in a batch of quick bots, since the network is fast only on many games at once
_MAX_GROWTH = 8  # from one batch's size to the next
_PLAYOUT_SECONDS = 1e-3  # the least that a bot that searches spends on a deal, for each of its `playouts`

# Given what is counted and how many there will be, it yields a function that adds to the count.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class Stopped(Exception):
    """Another thread asked for the run to stop."""


class Runner:
    """Plays studies on some workers. Once `stop` is set, playing raises `Stopped`."""

    def __init__(
        self, workers: Workers, progress: Progress | None = None, stop: threading.Event | None = None
    ) -> None:
        self.workers = workers
        self._progress, self._stop = progress, stop
        self._advance: Callable[[int], None] | None = None
        self._announced = 0  # the games that `counting` still expects
        self._batch_sizes: dict[object, int] = {}  # by `_kind_of` line-up
        self._games, self._seconds, self._loading = 0, 0.0, 0.0  # of all batches so far
        self._slowest = 0.0, 0  # the seconds and the games of the longest

    @contextmanager
    def counting(self, what: str, games: int) -> Iterator[None]:
        """Show the progress of the `games` that this block will play."""
        with self._progress(what, games) if self._progress else nullcontext() as advance:
            self._advance, self._announced = advance, games
            try:
                yield
            finally:
                self._advance, self._announced = None, 0

    def totals(self, studies: Sequence[Study[T]], deals: int) -> list[T]:
        """Play each study's first `deals` deals, of which there must be one at least, and add them up."""
        totals: list[T] = []
        for batch in self.play(studies, [(index, range(deals)) for index in range(len(studies))]):
            totals.append(totals.pop() + batch.totals if batch.deals.start else batch.totals)
        return totals

    def play(self, studies: Sequence[Study[T]], parts: Sequence[tuple[int, range]]) -> Iterator[Batch[T]]:
        """Play each part, which is a study's index and some of its deals, and yield the batches in order."""
        workers = self.workers
        waiting = deque((index, deals) for index, deals in parts if deals)
        games_left = sum(len(deals) * len(studies[index].lineup.bots) for index, deals in waiting)
        users_bots = len({bot.name for study in studies for bot in study.lineup.bots if bot.code})
        in_order: deque[Future[Batch[T]]] = deque()
        running: set[Future[Batch[T]]] = set()
        while waiting or in_order:
            if self._stop and self._stop.is_set():
                raise Stopped
            capacity = workers.count() * workers.depth
            while waiting and len(running) < capacity and len(in_order) < capacity + _MAX_AHEAD:
                index, deals = waiting.popleft()
                study = studies[index]
                seconds = self._seconds_left(study.lineup, max(games_left, self._announced))
                workers.expect(seconds, self._loading, users_bots)
                size = min(len(deals), self._batch_size(study.lineup, games_left))
                if rest := deals[size:]:
                    waiting.appendleft((index, rest))
                games_left -= size * len(study.lineup.bots)
                future = workers.submit(play_batch, study, index, deals[:size], workers.console, build_id())
                in_order.append(future)
                running.add(future)
            for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                running.remove(future)
                batch = workers.result(future)
                self._note(studies[batch.index].lineup, batch)
            while in_order and in_order[0] not in running:
                yield in_order.popleft().result()

    def _batch_size(self, lineup: Lineup, games_left: int) -> int:
        quick = COMPILED and not any(bot.code or bot.uses_network for bot in lineup.bots)
        size = self._batch_sizes.setdefault(_kind_of(lineup), 50 if quick else 1)
        if COMPILED and not any(bot.slow for bot in lineup.bots):
            size = max(size, _FEWEST_DEALS)
        if self.workers.size <= 1:  # a cluster may have lost them all
            return size
        share = games_left // (4 * self.workers.size * len(lineup.bots))
        return min(size, max(1, size // 16, share))  # taper off, so that the workers finish together

    def _seconds_left(self, lineup: Lineup, games: int) -> float:
        """Guess, on the low side, how long one worker would take for these games, which `lineup` begins.

        The longest batch so far does not count, since it may have been loading the network.
        """
        slowest_seconds, slowest_games = self._slowest
        pace = (self._seconds - slowest_seconds) / max(1, self._games - slowest_games)
        searching = _PLAYOUT_SECONDS * sum(bot.playouts for bot in lineup.bots)
        return max(pace * games, searching * (games // len(lineup.bots) - 1))

    def _note(self, lineup: Lineup, batch: Batch[Any]) -> None:
        """Learn from a finished batch how fast its line-up plays, and count its games."""
        kind, games = _kind_of(lineup), len(batch.deals) * len(lineup.bots)
        fitting = int(len(batch.deals) * self.workers.batch_seconds / max(1e-6, batch.seconds))
        self._batch_sizes[kind] = max(1, min(fitting, _MAX_GROWTH * self._batch_sizes[kind]))
        self._slowest = max(self._slowest, (batch.seconds, games))
        self._games += games
        self._seconds += batch.seconds
        self._loading += batch.loading
        self._announced -= games
        if self._advance:
            self._advance(games)


def _kind_of(lineup: Lineup) -> object:
    """Return what line-ups that play about equally fast have in common, as a sweep's or a search's do."""
    return tuple((bot.name, bot.playouts, bot.network) for bot in lineup.bots)
