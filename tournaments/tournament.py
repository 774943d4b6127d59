"""One tournament from start to standings file, surviving interrupts and crashes."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.processes import cores, interrupts_held
from dragonwood_tui.support.text import plural
from tournaments.playing import runner
from tournaments.playing.batch import BatchResult
from tournaments.playing.cluster import Say, workers_at
from tournaments.playing.workers import Workers
from tournaments.results import resuming
from tournaments.results.games_file import GamesFile
from tournaments.results.journal import journal_path, read_journal, write_journal
from tournaments.results.standings import (
    LeftOut,
    RunInfo,
    Standings,
    Thinking,
    read_standings,
    write_standings,
)
from tournaments.results.summary import summarise
from tournaments.scheduling.schedule import Schedule

JOURNAL_SECONDS = 1.0


class Tournament:
    """After `play`, however it ended, `standings` holds whatever was written to `out`.

    One thread plays. Any other may call `so_far` and `stop`, and read `played`.
    """

    def __init__(
        self,
        schedule: Schedule,
        out: Path,
        *,
        resume: bool = False,
        extend: bool = False,
        games_out: Path | None = None,
        left_out: Sequence[LeftOut] = (),
    ) -> None:
        self.schedule = schedule
        self.out = out
        self.left_out = list(left_out)
        self.standings: Standings | None = None
        self.notes: list[str] = []  # for the user, about an earlier run
        self.journal = resuming.new_journal(schedule)
        self.games_file = GamesFile(games_out, schedule) if games_out else None
        self._jobs = 0
        self._stop, self._lock = threading.Event(), threading.Lock()
        try:
            if out.is_dir():
                raise BadInput(f"--out {out} is a folder. Name a file, like {out / 'standings.toml'}.")
            if out.exists() and not os.access(out, os.W_OK):
                raise PermissionError(0, "It is read-only")
            self.path = None if out.is_char_device() or out.is_fifo() else journal_path(out.resolve())
            if resume or extend:
                self._pick_up(extend or schedule.open_ended)
            elif self.path and self.path.exists():
                aside = self.path.replace(self.path.with_name(self.path.name + ".bak"))
                self.notes.append(f"Starting afresh. The journal of an unfinished run is now {aside}.")
            if self.games_file and self.played:
                self.games_file.keep(self.journal.tallies)
            if self.path and self.standings is None:
                write_journal(self.path, self.journal)
        except OSError as error:
            raise BadInput(f"Cannot write {out}: {cause(error)}. Choose another --out.") from error

    def _pick_up(self, extend: bool) -> None:
        standings = None
        if self.path and self.path.exists():
            source, earlier = self.path, read_journal(self.path)
        elif self.out.is_file():
            standings = read_standings(self.out)
            source, earlier = self.out, resuming.journal_of(standings, self.out)
            self._jobs = standings.run.jobs
        else:
            return
        resumed = resuming.resume(earlier, self.schedule, extend, source)
        if standings and not earlier.tallies:
            if standings.tournament.complete and not extend:
                self.standings = standings
            else:
                self.notes.append(f"{self.out} is too old to hold its totals, so its games are played again.")
            return
        self.schedule, self.journal = resumed.schedule, resumed.journal
        self.notes += resumed.notes

    @property
    def played(self) -> int:
        return sum(tally.games for tally in self.journal.tallies)

    @property
    def complete(self) -> bool:
        return self.schedule.decided(self.journal.leads) or self.played == self.schedule.total

    def so_far(self) -> Standings:
        journal = self.journal
        with self._lock:
            tallies, leads, thinking = journal.tallies.copy(), journal.leads, journal.thinking.copy()
        run = RunInfo(
            round(journal.seconds, 4), COMPILED, self._jobs, journal.begun_by, dict(sorted(thinking.items()))
        )
        standings = summarise(self.schedule, tallies, run, leads)
        standings.left_out = self.left_out
        return standings

    def stop(self) -> None:
        """Make `play` save the games so far and return, within a moment."""
        self._stop.set()

    def play(
        self,
        jobs: int = 0,
        cluster: str | None = None,
        report: Callable[[int], None] = lambda games: None,
        say: Say = lambda news: None,
        background: bool = False,
    ) -> None:
        """`report` hears of each lot of games. In the `background`, no bot runs here and none may print."""
        if self.standings is not None:
            return
        jobs = min(jobs or cores(), self.schedule.total // self.schedule.players)
        try:
            if not self.complete:
                with workers_at(cluster, jobs, say, apart=background) as workers:
                    self._play(workers, report, background)
        except runner.Stopped:
            pass
        except Problem as problem:
            if self._finish():
                games = plural(self.played, "game")
                raise Problem(
                    f"{problem} {self.out} has the {games} so far; add --resume to go on."
                ) from problem
            raise
        except KeyboardInterrupt:
            self._finish()
            raise
        self._finish()

    def _play(self, workers: Workers, report: Callable[[int], None], quiet: bool) -> None:
        schedule, journal = self.schedule, self.journal
        lineups = [replace(lineup, quiet=quiet) for lineup in schedule.lineups]
        leads: list[list[int]] = [[] for _ in lineups]
        last = time.perf_counter()
        due = last + JOURNAL_SECONDS / 4

        def note(index: int, batch: BatchResult) -> None:
            nonlocal last, due
            if self.games_file:
                self.games_file.add(index, batch.rows)
            leads[index] += batch.leads
            self._add_thinking(lineups[index].names, batch)
            now = time.perf_counter()
            journal.seconds, last, self._jobs = journal.seconds + now - last, now, workers.size
            if now >= due:
                self._write_journal()
                due = now + max(JOURNAL_SECONDS, 20 * (time.perf_counter() - now))
            report(batch.totals["deals"] * schedule.players)

        if not schedule.open_ended:
            sheets = self.games_file.sheets if self.games_file else []
            runner.play(lineups, schedule.deals, journal.tallies, workers, note, sheets, self._stop)
        while not self.complete:  # a comparison counts its games only once every line-up has reached a look
            tallies = journal.tallies.copy()
            look = schedule.next_look(tallies[0].deals)
            runner.play(lineups, look, tallies, workers, note, stop=self._stop)
            counts = Counter({lead: deals for lead, deals in journal.leads})  # noqa: C416
            counts.update(map(sum, zip(*leads, strict=True)))
            leads[:] = [[] for _ in lineups]
            with interrupts_held(), self._lock:
                journal.tallies, journal.leads = tallies, sorted(map(list, counts.items()))

    def _add_thinking(self, names: tuple[str, ...], batch: BatchResult) -> None:
        with self._lock:
            for name, (moves, seconds, longest) in zip(names, batch.clocks, strict=True):
                old = self.journal.thinking.get(name, Thinking())
                total, most = round(old.seconds + seconds, 6), round(max(old.longest, longest), 6)
                self.journal.thinking[name] = Thinking(old.moves + moves, total, most)

    def _write_journal(self) -> None:
        with suppress(OSError):  # the games are still worth playing, and the last write will tell
            if self.games_file:
                self.games_file.sync()
            if self.path:
                write_journal(self.path, self.journal)

    def _finish(self) -> bool:
        """Write what there is. With no game played, any earlier standings are left alone."""
        with interrupts_held():
            if not self.played:
                if self.path:
                    self.path.unlink(missing_ok=True)
                return False
            standings = self.so_far()
            try:
                if self.games_file or not standings.tournament.complete:
                    self._write_journal()
                if self.games_file:
                    self.games_file.close()
                write_standings(self.out, standings)
                self.standings = standings
                if self.path and standings.tournament.complete:
                    self.path.unlink(missing_ok=True)
            except OSError as error:
                self._write_journal()
                raise Problem(
                    f"Cannot write {self.out}: {cause(error)}. Fix that, and add --resume."
                ) from error
            return True
