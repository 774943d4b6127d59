"""A tournament or a trial in the game, new or from a file, which the player starts, stops and looks into."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ai.specs import BotSpec
from dragonwood_tui.lab import schedules
from dragonwood_tui.lab.games import GameRange, games_played, play_again
from dragonwood_tui.lab.store import RunStore
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.background import Job, in_thread
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.files.locks import Lock
from dragonwood_tui.support.text import plural, quoted
from saves.record import Record
from tournaments.reports.building import report_of
from tournaments.reports.model import Report
from tournaments.results.resuming import new_journal
from tournaments.results.standings import Standings
from tournaments.results.summary import summarise
from tournaments.scheduling.schedule import Schedule
from tournaments.tournament import Tournament, save_standings


class LabRun:
    """A run as the player sees it. A `Tournament` plays its games and writes its file.

    It writes only in the `RunStore`. To go on with a file from anywhere else, it makes a copy there.
    """

    def __init__(self, account: Account, standings: Standings, path: Path | None) -> None:
        self.account = account
        self.store = RunStore(account)
        self.standings = standings
        self.path = path  # None until there are games to keep
        self.notes: list[str] = []
        self.playing = False
        self._schedule: Schedule | None = None  # None until its bots are loaded
        self._job = Job()

    @classmethod
    def new(cls, account: Account, schedule: Schedule) -> "LabRun":
        """Make a run that has no games and no file yet."""
        run = cls(account, summarise(schedule, new_journal(schedule)), None)
        run._schedule = schedule
        return run

    @classmethod
    def open(cls, account: Account, path: Path) -> "LabRun":
        """Read an earlier run from its standings file."""
        return cls(account, RunStore(account).read(path), path)

    @property
    def name(self) -> str:
        """What the player calls it, or "" while it has no file."""
        return self.store.name_of(self.path) if self.path else ""

    @property
    def in_store(self) -> bool:
        """Whether its file is the game's own, to extend or delete."""
        return self.path is not None and self.store.owns(self.path)

    @property
    def is_trial(self) -> bool:
        """Whether it is a comparison, which the game calls a trial."""
        return self.standings.tournament.is_comparison

    @property
    def finished(self) -> bool:
        """Whether all its games are played. A trial is finished only once it is decided."""
        result = self.standings.comparison
        return result.verdict != "undecided" if result else self.standings.tournament.complete

    @property
    def total(self) -> int:
        """How many games are scheduled, or 0 in a trial, which plays until it is decided."""
        about = self.standings.tournament
        return 0 if self.is_trial else about.games_per_lineup * len(self.standings.matches)

    @property
    def _loaded_bots(self) -> Sequence[BotSpec]:
        """The bots that the player chose for this run, whose code may therefore be run."""
        return self._schedule.entrants if self._schedule else ()

    def report(self) -> Report:
        """Build the report of the games so far."""
        return report_of(self.standings)

    def progress(self) -> str:
        """Say how far it has come."""
        played, seconds = self.standings.tournament.games, self.standings.run.seconds
        games = f"{played:,} of {plural(self.total, 'game')}" if self.total else plural(played, "game")
        if not self.playing:
            return f"Finished: {plural(played, 'game')}." if self.finished else f"Stopped after {games}."
        if self._job.stopping.is_set():
            return f"Stopping after {games}."
        if self._job.status or not played:
            return self._job.status or "Seating the bots."
        if self.is_trial:
            return f"Playing until it is clear: {games}."
        left = f", {_time_left(seconds * (self.total - played) / played)}" if seconds >= 1 else ""
        return f"Playing: {games}{left}."

    # Playing

    def stop(self) -> None:
        """Ask `play` to save the games so far and return."""
        self._job.stop()

    async def play(self, changed: Callable[[], object], games: int = 0) -> None:
        """Play the missing games, calling `changed` at each update. `games` lengthens each line-up to that.

        However this ends, even if it is cancelled, the games are saved and the workers are gone.
        """
        config, recorded = self.account.config, self.standings.tournament
        self.playing, self.notes, self._job = True, [], Job()
        try:
            changed()
            if self.path or games or not self._schedule:
                self._schedule = await in_thread(
                    schedules.continued, config, recorded, self._loaded_bots, games
                )
            await self._extend(self._schedule, changed)
        except OSError as error:
            raise Problem(f"Cannot keep results in {self.store.folder}: {cause(error)}.") from error
        finally:
            self.playing = False

    async def _extend(self, schedule: Schedule, changed: Callable[[], object]) -> None:
        """Play the schedule into this run's file, as `tournament run --extend` does."""
        path, lock = self._lock_file()
        try:
            tournament = Tournament(schedule, path, extend=True)
            self._job.on_stop = tournament.stop
            self.notes += tournament.notes
            try:
                await self._play_in_thread(tournament, changed)
            finally:
                self.standings = tournament.standings or tournament.so_far()
                self.path = path if tournament.played or path.exists() else None
        finally:
            lock.release()

    def _lock_file(self) -> tuple[Path, Lock]:
        """Lock this run's file in the store. If it has none there, make one."""
        if self.path and self.in_store:
            return self.path, self.store.lock(self.path)
        path, lock = self.store.reserve()
        if self.path:
            save_standings(path, self.standings)
            self.notes.append(f"This is a copy, {path.stem}. Your {self.name} stays as it was.")
        self.path = path
        return path, lock

    async def _play_in_thread(self, tournament: Tournament, changed: Callable[[], object]) -> None:
        """Play in another thread, and keep `standings` up to date meanwhile."""
        jobs = self.account.config.tournament.jobs
        play = partial(tournament.play, jobs, say=self.notes.append, background=True)

        async def update() -> None:
            self.standings = await in_thread(tournament.so_far)
            changed()

        try:
            await self._job.run(play, update)
        except Problem as problem:
            if isinstance(problem.__cause__, Problem):  # it is wrapped in advice about --resume
                raise problem.__cause__ from None
            raise

    # Its games

    def games(self) -> list[GameRange]:
        """List the games that can be watched."""
        return games_played(self.standings, self.account.config)

    async def game(self, typed: str) -> tuple[Record, list[str]]:
        """Play again the game whose number was typed. Return its record, unsaved, and any remarks on it."""
        digits = typed.strip().replace(",", "")
        number = int(digits) if digits.isdecimal() and len(digits) < 12 else 0
        played = self.games()
        if not any(each.first <= number <= each.last for each in played):
            if not played:
                raise BadInput("No game has been played yet.")
            if not self.is_trial and 0 < number <= (schedule := self.standings.schedule()).last_number:
                schedule.locate(number)  # which refuses a game that no longer counts
                raise BadInput(f"Game {number} has not been played yet.")
            last = max(each.last for each in played)
            raise BadInput(f"There is no game {quoted(typed)}. Give a number from 1 to {last}.")
        return await in_thread(
            play_again, self.standings, number, self.account.config, self._loaded_bots, self.name
        )


def _time_left(seconds: float) -> str:
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return f"about {plural(round(seconds / length), unit)} left"
    return f"about {plural(max(1, round(seconds)), 'second')} left"
