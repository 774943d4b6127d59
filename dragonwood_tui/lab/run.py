"""One run of games, new or from a file, which the player starts, stops and looks into."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ai.specs import BotSpec
from dragonwood_tui.lab import plans, wording
from dragonwood_tui.lab.store import RunStore
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.bots import in_thread
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.locks import Lock
from dragonwood_tui.support.text import listed, plural, printable, quoted
from dragonwood_tui.words.cast import character_of
from saves.record import Record
from tournaments.experiments.rerun import rerun
from tournaments.results import standings as files
from tournaments.results.resuming import new_journal
from tournaments.results.standings import Standings
from tournaments.results.summary import summarise
from tournaments.scheduling.schedule import Schedule
from tournaments.tournament import Tournament

TICK = 0.2  # seconds between looks at a run that is playing


class Games(NamedTuple):
    """Some of a run's games, by number."""

    first: int
    last: int
    about: str

    @property
    def numbers(self) -> str:
        return f"Game {self.first}" if self.first == self.last else f"Games {self.first}-{self.last}"


class LabRun:
    """It writes only on the shelf: to go on with any other file, it makes a copy there."""

    def __init__(self, account: Account, standings: Standings, path: Path | None) -> None:
        self.account = account
        self.shelf = RunStore(account)
        self.standings = standings
        self.path = path  # None until there are games to keep
        self.notes: list[str] = []
        self.playing = False
        self._schedule: Schedule | None = None  # once the player has seated its bots
        self._contest: Tournament | None = None
        self._stopping = False

    @classmethod
    def planned(cls, account: Account, schedule: Schedule) -> "LabRun":
        run = cls(account, summarise(schedule, new_journal(schedule).tallies, files.RunInfo(), []), None)
        run._schedule = schedule
        return run

    @classmethod
    def opened(cls, account: Account, path: Path) -> "LabRun":
        return cls(account, RunStore(account).read(path), path)

    @property
    def name(self) -> str:
        return self.shelf.name_of(self.path) if self.path else ""

    @property
    def on_shelf(self) -> bool:
        return self.path is not None and self.shelf.owns(self.path)

    @property
    def finished(self) -> bool:
        """A comparison is not, while more games could decide it."""
        result = self.standings.comparison
        return result.verdict != "undecided" if result else self.standings.tournament.complete

    @property
    def total(self) -> int:
        """The games that are planned, or 0 in a comparison, which plays until it can tell."""
        about = self.standings.tournament
        return 0 if self.standings.comparison else about.games_per_lineup * len(self.standings.matches)

    @property
    def _given(self) -> Sequence[BotSpec]:
        return self._schedule.entrants if self._schedule else ()

    def progress(self) -> str:
        played, seconds = self.standings.tournament.games, self.standings.run.seconds
        games = f"{played:,} of {plural(self.total, 'game')}" if self.total else plural(played, "game")
        if not self.playing:
            return f"Finished: {plural(played, 'game')}." if self.finished else f"Stopped after {games}."
        if self._stopping:
            return f"Stopping after {games}."
        if not played:
            return "Seating the bots."
        if not self.total:
            return f"Playing until it is clear: {games}."
        left = f", {wording.time_left(seconds * (self.total - played) / played)}" if seconds >= 1 else ""
        return f"Playing: {games}{left}."

    # Playing

    def stop(self) -> None:
        self._stopping = self.playing
        if self._contest:
            self._contest.stop()

    async def play(self, changed: Callable[[], object], games: int = 0) -> None:
        """Play what is missing, or up to more `games` in each line-up, calling `changed` as it goes.

        However this ends, cancelled included, the games are saved and the workers are gone.
        """
        about = self.standings.tournament
        self.playing, self.notes = True, []
        try:
            changed()
            if self.path or games or not self._schedule:
                self._schedule = await in_thread(plans.sequel, self.account.config, about, self._given, games)
            if not self._stopping:
                await self._play(self._schedule, changed)
        except OSError as error:
            raise Problem(f"Cannot keep results in {self.shelf.folder}: {cause(error)}.") from error
        finally:
            self.playing, self._stopping, self._contest = False, False, None

    async def _play(self, schedule: Schedule, changed: Callable[[], object]) -> None:
        path, lock = self._take_file()
        try:
            contest = self._contest = Tournament(schedule, path, extend=True)
            self.notes += contest.notes
            try:
                await self._follow(contest, changed)
            finally:
                self.standings = contest.standings or contest.so_far()
                self.path = path if contest.played or path.exists() else None
        finally:
            lock.release()

    def _take_file(self) -> tuple[Path, Lock]:
        if self.path and self.on_shelf:
            return self.path, self.shelf.hold(self.path)
        path, lock = self.shelf.claim()
        if self.path:
            files.write_standings(path, self.standings)
            self.notes.append(f"This is a copy, {path.stem}. Your {self.name} stays as it was.")
        self.path = path
        return path, lock

    async def _follow(self, contest: Tournament, changed: Callable[[], object]) -> None:
        failures: list[Exception] = []

        def work() -> None:
            try:
                contest.play(self.account.config.tournament.jobs, background=True)
            except Exception as error:
                failures.append(error)

        thread = threading.Thread(target=work)
        thread.start()
        try:
            while thread.is_alive():
                began = time.monotonic()
                self.standings = await in_thread(contest.so_far)
                changed()
                await in_thread(thread.join, max(TICK, 4 * (time.monotonic() - began)))
        finally:
            contest.stop()
            thread.join()
        for failure in failures:  # the runner adds advice about its flags to the cause
            raise failure.__cause__ if isinstance(failure.__cause__, Problem) else failure

    # Its games

    def games(self) -> list[Games]:
        """Each bot's first forfeit, and then the games that each line-up has played."""
        standings, about = self.standings, self.standings.tournament
        found = [Games(fault.game, fault.game, f"{fault.bot} forfeits") for fault in standings.faults]
        if standings.comparison:
            return found + [Games(1, about.games, self._cast(about.entrants))] * bool(about.games)
        for index, match in enumerate(standings.matches):
            before = index * about.games_per_lineup
            found += [Games(before + 1, before + match.games, self._cast(match.bots))] * bool(match.games)
        return found

    def _cast(self, names: list[str]) -> str:
        """At a table, a level goes by its character's name."""
        characters = [character_of(self.account.config.bots.get(name)) for name in names]
        return listed(
            f"{name} ({own.name})" if own else name for name, own in zip(names, characters, strict=True)
        )

    async def game(self, typed: str) -> tuple[Record, list[str]]:
        """The game of this number, played again and saved nowhere, and any remarks on it."""
        digits = typed.strip().replace(",", "")
        number = int(digits) if digits.isdecimal() and len(digits) < 12 else 0
        played = self.games()
        if not any(each.first <= number <= each.last for each in played):
            if not played:
                raise BadInput("No game has been played yet.")
            if 0 < number <= self.total:
                raise BadInput(f"Game {number} has not been played yet.")
            last = max(each.last for each in played)
            raise BadInput(f"There is no game {quoted(typed)}. Give a number from 1 to {last}.")
        return await in_thread(self._rerun, self.standings, number)

    def _rerun(self, standings: Standings, number: int) -> tuple[Record, list[str]]:
        config, schedule = self.account.config, standings.tournament.schedule()
        groups, index = schedule.groups, schedule.locate(number).lineup
        if index < len(groups) and all(fault.game != number for fault in standings.faults):
            plans.check_runnable(config, groups[index], self._given)
        played = rerun(standings, number, config, self._given)
        return plans.record_of(played, number, self.name), list(map(printable, played.remarks))
