"""A game's analysis: graded move by move while the game is played, kept, and handed to whatever shows it."""

import asyncio
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from weakref import WeakValueDictionary

from ai.coach.grading import assemble, coach_id, grade_moves
from ai.coach.review import Review, Script
from dragonwood_tui.play.live_game import Moved, Notice, Table
from dragonwood_tui.support.background import Background, in_thread
from saves.analysis_cache import CachedDeal, deal_key
from saves.record import Record

SWITCH = "DRAGONWOOD_BACKGROUND_ANALYSIS"  # in the environment; "0" turns it off
_DEALS_IN_MEMORY = 32
_MOVES_AT_ONCE = 4  # for someone who is waiting: few enough that their progress shows

Progress = Callable[[int], object]  # is told how many more of a game's moves are graded


class Analyst:
    """The one source of games' analyses, for a player or for a whole server.

    After `work_ahead`, it grades the games that it watches as they are played.
    """

    def __init__(self, folder: Path, background: Background | None = None) -> None:
        """Given a `background`, all the work goes there. Otherwise a thread does what someone waits for."""
        self._open = lru_cache(_DEALS_IN_MEMORY)(partial(CachedDeal, folder))
        self.works_ahead = False
        self._background = background or Background()
        self._offload_now = background.run if background else in_thread
        self._latest: dict[str, Script] = {}  # the games that are being graded ahead, by deal
        self._tasks: set[asyncio.Task[None]] = set()  # that grade them
        self._ahead = asyncio.Semaphore(self._background.workers)  # so that little queues before a review
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()  # by deal

    def kept(self, script: Script) -> CachedDeal:
        """Return what is kept about a game's deal."""
        return self._open(deal_key(script), coach_id())

    def is_ready(self, record: Record) -> bool:
        """Whether every move of a game is graded, so that `review` will not have to wait."""
        script = record.script()
        return not _missing(script, self.kept(script))

    async def review(
        self, record: Record, seats: Collection[int], report: Progress = lambda more: None
    ) -> Review:
        """Return a game's analysis, first grading any moves that are not yet. Only `seats` get grades."""
        script, ungraded = record.script(), set(record.stand_in_moves)
        winners = record.outcome().winners if record.over else []
        kept, done = self.kept(script), 0
        async with self._turns.setdefault(deal_key(script), asyncio.Lock()):
            while missing := _missing(script, kept):
                before, done = done, max(0, len(script.moves) - len(missing))
                report(done - before)
                latest = missing[-_MOVES_AT_ONCE:]  # since any work in the background goes from the start
                kept.add_grades(script, await self._offload_now(grade_moves, script, latest))
        report(len(script.moves) - done)
        return assemble(script, kept.grades(script), seats, ungraded=ungraded, winners=winners)

    # In the background

    def work_ahead(self) -> None:
        """From now on, grade watched games as they are played, unless the user turned that off."""
        self.works_ahead = os.environ.get(SWITCH) != "0"

    def watch(self, table: Table) -> None:
        """Grade a table's moves as they are made, if this works ahead."""

        def follow(notice: Notice) -> None:
            if isinstance(notice, Moved):
                self._grade_soon(table.record.script())

        if self.works_ahead:
            table.watchers.add(follow)
            if table.record.moves and table.in_play:
                follow(Moved())

    def _grade_soon(self, script: Script) -> None:
        if (deal := deal_key(script)) not in self._latest:
            task = asyncio.get_running_loop().create_task(self._grade_ahead(deal))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._latest[deal] = script

    async def _grade_ahead(self, deal: str) -> None:
        """Grade the latest game of a deal from its start, taking turns with other games move by move."""
        try:
            with suppress(RuntimeError, OSError):  # `review` will do whatever is left undone
                while missing := _missing(script := self._latest[deal], self.kept(script)):
                    async with self._ahead:
                        grades = await self._background.run(grade_moves, script, missing[:1])
                    self.kept(script).add_grades(script, grades)
        finally:
            del self._latest[deal]

    def close(self) -> None:
        """Stop working ahead, and end the worker processes."""
        self.works_ahead = False
        for task in self._tasks:
            task.cancel()
        self._background.close()


def _missing(script: Script, kept: CachedDeal) -> list[int]:
    """Return the numbers of a game's moves that have no grade yet, with 0 for the opening."""
    grades = kept.grades(script)
    return [number for number in range(len(script.moves) + 1) if number not in grades]


class Reviewer:
    """Reviews one game for one terminal, and keeps secret what that terminal may not see."""

    def __init__(self, record: Record, private: list[int] | None = None, *, seat: int | None = None) -> None:
        """It lists the mistakes of `seat`, or else the people's, or everyone's in a game of bots.

        Give `private` for a game among strangers: only those seats are graded, and nobody plays on.
        """
        self.record, everyone = record, list(range(len(record.seats)))
        if private is None:
            self.listed = (record.people or everyone) if seat is None else [seat]
            # A grade hints at the hand behind it, so bots' wait until the game ends.
            self.graded = everyone if record.over else [each for each in self.listed if each in record.people]
        else:
            self.listed = self.graded = private
        self.charted = min(self.listed, default=0)  # whose winning chance is shown
        self.may_play_on = private is None
        self.reveals = record.over and private is None  # whether a replay may show the hands

    async def review(self, analyst: Analyst, report: Progress = lambda more: None) -> Review:
        """Review the game, and `report` the moves as they are graded."""
        return await analyst.review(self.record, self.graded, report)
