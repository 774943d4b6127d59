"""One tournament from start to standings file, surviving interrupts and crashes."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.files.locks import sole_writer
from dragonwood_tui.support.files.schema import pick
from dragonwood_tui.support.files.writing import is_stream
from dragonwood_tui.support.processes.machine import interrupts_held
from dragonwood_tui.support.text import fold, plural
from tournaments.playing.cluster import Say, workers_at
from tournaments.playing.runner import Runner, Stopped
from tournaments.playing.study import Scores, Scoring
from tournaments.playing.tally import Tally
from tournaments.playing.workers import Workers
from tournaments.reports.building import report_of
from tournaments.reports.text import summary_lines
from tournaments.results import resuming
from tournaments.results.backup import Backup, backup_for, standings_in
from tournaments.results.games_file import GamesFile, check_games_path
from tournaments.results.journal import journal_path, read_journal, write_journal
from tournaments.results.standings import (
    LeftOut,
    Standings,
    Thinking,
    read_standings,
    write_standings,
)
from tournaments.results.summary import summarise
from tournaments.scheduling.schedule import Schedule

JOURNAL_SECONDS = 1.0
_JOURNAL_SHARE = 0.05  # the most of a run's time that goes on writing its journal


def save_standings(path: Path, standings: Standings) -> None:
    """Write a standings file that opens with the ranking, as a comment."""
    write_standings(path, standings, summary_lines(report_of(standings, public=True)))


class Tournament:
    """Plays a schedule and writes its standings to `out`, with a journal beside it until the run is complete.

    With `resume`, it goes on from the run at `out`, and with `extend` the schedule may also be larger than
    that run's, and the games of the bots that it is `replacing` are played again. `left_out` lists the
    entries that did not load; by default, those of the run that it resumes.

    No other run may write its files, from when it is made until `play` ends.

    After `play`, however it ended, `standings` holds whatever was written. One thread plays. Any other may
    call `so_far` and `stop`, and read `played`.
    """

    def __init__(
        self,
        schedule: Schedule,
        out: Path,
        *,
        resume: bool = False,
        extend: bool = False,
        replacing: Sequence[str] = (),
        games_out: Path | None = None,
        left_out: Sequence[LeftOut] | None = None,
    ) -> None:
        self.schedule = schedule
        self.out = out
        self.left_out = list(left_out or [])
        self.standings: Standings | None = None
        self.backup: Backup | None = None  # of the file that the standings replaced
        self.notes: list[str] = []  # for the user, about an earlier run
        self.journal = resuming.new_journal(schedule)
        self.games_file: GamesFile | None = None
        names = dict.fromkeys(bot.name for bot in schedule.entrants)
        self._replacing = [pick(name, names, "entrant") for name in replacing]
        self._resumed = resume or extend
        self._jobs, self._compiled = 0, COMPILED
        self._counted_until = self._journal_due = 0.0  # times on `time.perf_counter`
        self._stop, self._lock = threading.Event(), threading.Lock()
        if games_out:
            check_games_path(games_out)
        with ExitStack() as claims:
            self._open(claims, games_out, extend=extend, keep_left_out=left_out is None)
            self._claims = claims.pop_all()

    def _open(self, claims: ExitStack, games_out: Path | None, *, extend: bool, keep_left_out: bool) -> None:
        """Lock the run's files, and take over from the earlier run at `out` or set its journal aside."""
        out, schedule = self.out, self.schedule
        try:
            if out.is_dir():
                raise BadInput(f"--out {out} is a folder. Name a file, like {out / 'standings.toml'}.")
            if out.exists() and not os.access(out, os.W_OK):
                raise PermissionError(0, "It is read-only")
            self._journal_path = None if is_stream(out) else journal_path(out.resolve())
            if self._journal_path:
                claims.enter_context(sole_writer(out, "choose another --out"))
                claims.enter_context(sole_writer(self._journal_path, "choose another --out"))
            if games_out:
                claims.enter_context(sole_writer(games_out, "choose another --games-out"))
            if self._resumed:
                earlier = self._pick_up(extend=extend and not schedule.open_ended)
                if earlier and keep_left_out:
                    entered = {fold(bot.name) for bot in schedule.entrants}
                    self.left_out = [entry for entry in earlier.left_out if fold(entry.bot) not in entered]
            else:
                self._set_journal_aside()
            if games_out:
                self.games_file = GamesFile(games_out, self.schedule)
                if self.played:
                    self.games_file.keep(self.journal.tallies)
            if self._journal_path and self.standings is None:
                write_journal(self._journal_path, self.journal)
        except OSError as error:
            raise BadInput(f"Cannot write {out}: {cause(error)}. Choose another --out.") from error

    def _set_journal_aside(self) -> None:
        path = self._journal_path
        if path and path.exists():
            aside = path.replace(path.with_name(path.name + ".bak"))
            self.notes.append(f"Starting afresh. The journal of an unfinished run is now {aside}.")

    def _pick_up(self, *, extend: bool) -> Standings | None:
        """Take over the games of the run at `out`, and return that run's last standings if it wrote any."""
        path = self._journal_path
        if path and path.exists():
            journal = read_journal(path)
            self._take_over(
                resuming.resume(journal, self.schedule, path, extend=extend, replacing=self._replacing)
            )
            standings = standings_in(self.out)
            return standings if standings and resuming.continues(self.schedule, standings) else None
        if not self.out.is_file():
            return None
        standings = read_standings(self.out)
        earlier = resuming.journal_of(standings, self.out)
        resumed = resuming.resume(earlier, self.schedule, self.out, extend=extend, replacing=self._replacing)
        self._jobs = standings.run.jobs
        if earlier.tallies:
            self._take_over(resumed)
        elif standings.tournament.complete and not extend:
            self.standings = standings
        else:
            self.schedule = replace(self.schedule, earlier=resumed.schedule.earlier)
            self.journal = resuming.new_journal(self.schedule)
            self.notes.append(f"{self.out} is too old to hold its totals, so its games are played again.")
        return standings

    def _take_over(self, resumed: resuming.Resumed) -> None:
        self.schedule, self.journal = resumed.schedule, resumed.journal
        self.notes += resumed.notes

    @property
    def played(self) -> int:
        """The games so far, with those of a run that this one resumes."""
        return sum(tally.games for tally in self.journal.tallies)

    @property
    def complete(self) -> bool:
        """Whether there is nothing left to play."""
        return self.schedule.decided(self.journal.leads) or self.played == self.schedule.total

    def so_far(self) -> Standings:
        """The standings after the games that have been played."""
        with self._lock:
            journal = copy(self.journal)
            journal.tallies, journal.thinking = journal.tallies.copy(), journal.thinking.copy()
        standings = summarise(self.schedule, journal)
        standings.run.compiled, standings.run.jobs = self._compiled, self._jobs
        standings.left_out = self.left_out
        standings.tournament.differences = journal.settings.differences
        return standings

    def stop(self) -> None:
        """Make `play` save the games so far and return, within a moment."""
        self._stop.set()

    def play(
        self,
        jobs: int = 0,
        cluster: str | None = None,
        progress: Callable[[int], None] = lambda games: None,
        say: Say = lambda news: None,
        *,
        background: bool = False,
    ) -> None:
        """Play the games that are missing, and write the standings, even after Ctrl-C or a failure.

        `progress` is called with the number of games in each batch, and `say` with news of the workers. In
        the `background`, no bot runs in this process and none may print.
        """
        with self._claims:
            if self.standings is None:
                self._play_and_finish(jobs, cluster, progress, say, background=background)

    def _play_and_finish(
        self, jobs: int, cluster: str | None, progress: Callable[[int], None], say: Say, *, background: bool
    ) -> None:
        jobs = min(jobs, self.schedule.total // self.schedule.players)
        try:
            if not self.complete:
                with workers_at(cluster, jobs, say, background=background) as workers:
                    self._play(workers, progress)
        except Stopped:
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

    def _play(self, workers: Workers, progress: Callable[[int], None]) -> None:
        schedule, journal, runner = self.schedule, self.journal, Runner(workers, stop=self._stop)
        formats = self.games_file.row_formats if self.games_file else [None] * len(schedule.lineups)
        studies = [Scoring(*pair) for pair in zip(schedule.lineups, formats, strict=True)]
        self._counted_until = time.perf_counter()
        self._journal_due = self._counted_until + JOURNAL_SECONDS / 4

        def play_up_to(deals: int, tallies: list[Tally]) -> list[list[int]]:
            """Add to the tallies, and return the leads of the new deals, by line-up."""
            leads: list[list[int]] = [[] for _ in studies]
            parts = [(index, range(tally.deals, deals)) for index, tally in enumerate(tallies)]
            for batch in runner.play(studies, parts):
                with interrupts_held():
                    if self.games_file:
                        self.games_file.add(batch.index, batch.totals.rows)
                    leads[batch.index] += batch.totals.leads
                    tallies[batch.index] += batch.totals.tally
                    self._jobs, self._compiled = workers.size, not workers.why_interpreted
                    self._add_thinking(schedule.lineups[batch.index].names, batch.totals)
                    self._keep_journal_current()
                    progress(batch.totals.tally.games)
            return leads

        if not schedule.open_ended:
            play_up_to(schedule.deals, journal.tallies)
        while not self.complete:  # these games count only once every line-up has reached the next look
            tallies = journal.tallies.copy()
            leads = play_up_to(schedule.next_look(tallies[0].deals), tallies)
            self._count_look(tallies, [sum(deal) for deal in zip(*leads, strict=True)])

    def _count_look(self, tallies: list[Tally], new_leads: list[int]) -> None:
        """Put a look's tallies into the journal, together with the lead in each of its deals."""
        deals_by_lead = Counter(new_leads)
        for lead, deals in self.journal.leads:
            deals_by_lead[lead] += deals
        with interrupts_held(), self._lock:
            self.journal.tallies = tallies
            self.journal.leads = sorted([lead, deals] for lead, deals in deals_by_lead.items())

    def _add_thinking(self, names: tuple[str, ...], batch: Scores) -> None:
        with self._lock:
            for name, (moves, seconds, longest) in zip(names, batch.clocks, strict=True):
                old = self.journal.thinking.get(name, Thinking())
                total, most = round(old.seconds + seconds, 6), round(max(old.longest, longest), 6)
                self.journal.thinking[name] = Thinking(old.moves + moves, total, most)

    def _keep_journal_current(self) -> None:
        """Add the time since the last batch to the journal, and write it if that is due."""
        now = time.perf_counter()
        self.journal.seconds += now - self._counted_until
        self._counted_until = now
        if now >= self._journal_due:
            self._write_journal()
            self._journal_due = now + max(JOURNAL_SECONDS, (time.perf_counter() - now) / _JOURNAL_SHARE)

    def _write_journal(self) -> None:
        with suppress(OSError):  # play on: if the disk stays full, writing the standings will say so
            if self.games_file:
                self.games_file.sync()
            if self._journal_path:
                write_journal(self._journal_path, self.journal)

    def _delete_journal(self) -> None:
        if self._journal_path:
            self._journal_path.unlink(missing_ok=True)

    def _finish(self) -> bool:
        """Write the standings and return True, or with no game played, leave `out` alone and return False."""
        with interrupts_held():
            if not self.played:
                self._delete_journal()
                return False
            standings = self.so_far()
            try:
                if self.games_file or not standings.tournament.complete:
                    self._write_journal()
                if self.games_file:
                    self.games_file.close()
                self._replace_out(standings)
                if standings.tournament.complete:
                    self._delete_journal()
            except OSError as error:
                self._write_journal()
                raise Problem(
                    f"Cannot write {self.out}: {cause(error)}. Fix that, and add --resume."
                ) from error
            return True

    def _replace_out(self, standings: Standings) -> None:
        """Write the standings, keeping what they replace if it is worth it. A failure puts that back."""
        backup = backup_for(self.out, standings, self.schedule, resumed=self._resumed)
        if backup:
            backup.file.replace(backup.kept_as)
        try:
            save_standings(self.out, standings)
        except OSError:
            if backup:
                backup.kept_as.replace(backup.file)
            raise
        self.standings, self.backup = standings, backup
