"""One tournament from start to standings file, surviving interrupts and crashes."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.processes import cores, interrupts_held
from tournaments import journal, runner
from tournaments.journal import Journal
from tournaments.schedule import Schedule
from tournaments.standings import Run, Settings, Standings, read_standings, write_standings
from tournaments.summary import summarise
from tournaments.tally import Tally
from tournaments.workers import hire

JOURNAL_SECONDS = 1.0


class Contest:
    """After `play`, however it ended, `standings` holds whatever was written to `out`."""

    def __init__(self, schedule: Schedule, out: Path, resume: bool) -> None:
        self.schedule = schedule
        self.out = out
        self.standings: Standings | None = None
        self.set_aside: Path | None = None  # an earlier run's journal, which this run would have replaced
        tallies = [Tally.empty(schedule.players)] * len(schedule.lineups)
        self.journal = Journal(journal.FORMAT, 0.0, Settings.of(schedule), tallies)
        try:
            if out.is_dir():
                raise BadInput(f"--out {out} is a folder. Name a file, like {out / 'standings.toml'}.")
            if out.exists() and not os.access(out, os.W_OK):
                raise PermissionError(0, "It is read-only")
            self.path = None if out.is_char_device() or out.is_fifo() else journal.journal_path(out.resolve())
            if resume:
                self._pick_up()
            elif self.path and self.path.exists():
                self.set_aside = self.path.replace(self.path.with_name(self.path.name + ".bak"))
            if self.path and self.standings is None:
                journal.write_journal(self.path, self.journal)
        except OSError as error:
            raise BadInput(f"Cannot write {out}: {cause(error)}. Choose another --out.") from error

    def _pick_up(self) -> None:
        if self.path and self.path.exists():
            self.journal = journal.read_journal(self.path)
            journal.check_same(self.journal.settings, self.schedule)
            journal.check_sound(self.journal, self.schedule, self.path)
        elif self.out.is_file():
            earlier = read_standings(self.out)
            journal.check_same(earlier.tournament, self.schedule)
            self.standings = earlier if earlier.tournament.complete else None

    @property
    def played(self) -> int:
        return sum(tally.games for tally in self.journal.tallies)

    def play(self, jobs: int, cluster: str | None, report: Callable[[int], None]) -> None:
        if self.standings is not None:
            return
        schedule, count = self.schedule, 0
        jobs = min(jobs or cores(), schedule.deals * len(schedule.lineups))
        try:
            with hire(jobs, cluster) as workers:
                count = workers.count
                last = time.perf_counter()
                due = last + JOURNAL_SECONDS / 4

                def note(games: int) -> None:
                    nonlocal last, due
                    now = time.perf_counter()
                    self.journal.seconds, last = self.journal.seconds + now - last, now
                    if now >= due:
                        self._write_journal()
                        due = now + max(JOURNAL_SECONDS, 20 * (time.perf_counter() - now))
                    report(games)

                runner.play(schedule.lineups, schedule.deals, self.journal.tallies, workers, note)
        except Problem as problem:
            if self.played:
                self._finish(count)
                raise Problem(
                    f"{problem} {self.out} has the games so far; add --resume to go on."
                ) from problem
            if self.path:
                self.path.unlink(missing_ok=True)
            raise
        except KeyboardInterrupt:
            self._finish(count)
            raise
        self._finish(count)

    def _write_journal(self) -> None:
        with suppress(OSError):  # the games are still worth playing, and the last write will tell
            if self.path:
                journal.write_journal(self.path, self.journal)

    def _finish(self, jobs: int) -> None:
        with interrupts_held():
            run = Run(round(self.journal.seconds, 4), COMPILED, jobs)
            self.standings = summarise(self.schedule, self.journal.tallies, run)
            try:
                if not self.standings.tournament.complete:
                    self._write_journal()
                write_standings(self.out, self.standings)
                if self.path and self.standings.tournament.complete:
                    self.path.unlink(missing_ok=True)
            except OSError as error:
                self._write_journal()
                raise Problem(
                    f"Cannot write {self.out}: {cause(error)}. Fix that, and add --resume."
                ) from error
