"""A game's analysis: graded move by move while the game is played, kept, and handed to whatever shows it."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from ai.coach.grading import assemble, coach_id, grade_moves
from ai.coach.review import GradedMove, Mistake, Review, Script
from dragonwood_tui.play.live_game import Moved, Notice, Table, in_thread
from dragonwood_tui.words.review import describe_mistake
from saves.analysis_cache import AnalysisCache, CachedDeal, deal_key
from saves.record import Record

if TYPE_CHECKING:
    from dragonwood_tui.support.processes.pool import Pool

SWITCH = "DRAGONWOOD_BACKGROUND_ANALYSIS"  # in the environment; "0" turns it off
_MOVES_AT_ONCE = 4  # for someone who is waiting: few enough that their progress shows

Progress = Callable[[int], object]  # is told how many of a game's moves are graded


class Graders:
    """Worker processes that grade moves at low priority. They start with the first task.

    With `idle`, they give way even to other low-priority work, such as a server's bots, on systems that can.
    """

    def __init__(self, workers: int = 1, *, idle: bool = False) -> None:
        self.workers = workers
        self.idle = idle
        self._pool: Pool | None = None
        self._closed = False
        self._lock = threading.Lock()

    def grade(self, script: Script, numbers: list[int]) -> dict[int, GradedMove]:
        """Grade these moves, and wait for the result. Raises `RuntimeError` or `OSError` if no worker can."""
        try:
            return self._grade(script, numbers)
        except BrokenExecutor:  # a worker was killed, so try once more with new ones
            return self._grade(script, numbers)

    def _grade(self, script: Script, numbers: list[int]) -> dict[int, GradedMove]:
        from dragonwood_tui.support.processes.pool import Pool  # slow to import

        try:
            with self._lock:
                if self._closed:
                    raise RuntimeError("The graders have been stopped.")
                pool = self._pool = self._pool or Pool(self.workers, low_priority=True)
                future = pool.submit(_grade_when_idle if self.idle else grade_moves, script, numbers)
            return future.result()
        except BrokenExecutor:
            with self._lock:
                if self._pool is pool:  # another thread may have replaced it already
                    self._pool = None
            raise

    def close(self) -> None:
        """End the workers at once, and start no more."""
        with self._lock:
            self._closed = True
            if self._pool:
                self._pool.kill()


def _grade_when_idle(script: Script, numbers: list[int]) -> dict[int, GradedMove]:
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    return grade_moves(script, numbers)


class Analyst:
    """The one source of games' analyses, for a player or for a whole server.

    After `work_ahead`, it grades the games that it watches as they are played. That is driven by threads and
    not by the event loop, which the line-by-line game blocks while it waits for a line.
    """

    def __init__(self, folder: Path, graders: Graders | None = None) -> None:
        """Given `graders`, all the work goes to them. Otherwise a thread does what someone waits for."""
        self.cache = AnalysisCache(folder)
        self.works_ahead = False
        self._graders = graders or Graders()
        self._grade_now = graders.grade if graders else grade_moves
        self._waiting: dict[str, Script] = {}  # the games that have moved on, by deal, the earliest first
        self._in_hand: set[str] = set()  # the deals that are being graded in the background
        self._changed = threading.Condition()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()  # by deal

    def kept(self, script: Script) -> CachedDeal:
        """Return what is kept about a game's deal."""
        return self.cache.deal(script, coach_id())

    def is_ready(self, record: Record) -> bool:
        """Whether every move of a game is graded, so that `review` will not have to wait."""
        script = record.script()
        return not _missing(script, self.kept(script))

    async def review(
        self, record: Record, seats: Collection[int], report: Progress = lambda done: None
    ) -> Review:
        """Return a game's analysis, first grading any moves that are not yet. Only `seats` get grades."""
        script, ungraded = record.script(), set(record.stand_in_moves)
        winners = record.outcome().winners if record.over else []
        kept = self.kept(script)
        async with self._turns.setdefault(deal_key(script), asyncio.Lock()):
            while missing := _missing(script, kept):
                report(max(0, len(script.moves) - len(missing)))
                # From the end, since any work in the background goes from the start.
                kept.add_grades(script, await in_thread(self._grade_now, script, missing[-_MOVES_AT_ONCE:]))
        report(len(script.moves))
        return assemble(script, kept.grades(script), seats, ungraded=ungraded, winners=winners)

    # In the background

    def work_ahead(self) -> None:
        """From now on, grade watched games as they are played, unless the user turned that off."""
        if os.environ.get(SWITCH) != "0" and not self.works_ahead:
            self.works_ahead = True
            for _ in range(self._graders.workers):
                threading.Thread(target=self._work, daemon=True).start()

    def watch(self, table: Table) -> None:
        """Grade a table's moves as they are made, if this works ahead."""

        def follow(notice: Notice) -> None:
            if isinstance(notice, Moved):
                script = table.record.script()
                with self._changed:
                    self._waiting[deal_key(script)] = script
                    self._changed.notify()

        if self.works_ahead:
            table.watchers.add(follow)
            if table.record.moves and table.in_play:
                follow(Moved())

    def _work(self) -> None:
        while script := self._next_game():
            kept = self.kept(script)
            with suppress(RuntimeError, OSError):  # `review` will do whatever is left undone
                while self.works_ahead and (missing := _missing(script, kept)):
                    kept.add_grades(script, self._graders.grade(script, missing[:1]))
            with self._changed:
                self._in_hand.remove(deal_key(script))

    def _next_game(self) -> Script | None:
        """Wait for a game that has moved on and that no other thread is grading. Returns None once closed."""
        with self._changed:
            while self.works_ahead:
                if deal := next((deal for deal in self._waiting if deal not in self._in_hand), None):
                    self._in_hand.add(deal)
                    return self._waiting.pop(deal)
                self._changed.wait()
        return None

    def close(self) -> None:
        """Stop working ahead, and end the worker processes."""
        with self._changed:
            self.works_ahead = False
            self._changed.notify_all()
        self._graders.close()


def _missing(script: Script, kept: CachedDeal) -> list[int]:
    """Return the numbers of a game's moves that have no grade yet, with 0 for the opening."""
    grades = kept.grades(script)
    return [number for number in range(len(script.moves) + 1) if number not in grades]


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
