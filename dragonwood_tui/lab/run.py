"""A tournament or a trial in the game, new or from a file, which the player starts, stops and looks into."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ai.specs import BotSpec
from dragonwood_tui.lab.bot_text import is_editable
from dragonwood_tui.lab.games import GameRange, games_played, record_of
from dragonwood_tui.lab.store import RunStore
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.background import Job, in_thread
from dragonwood_tui.support.errors import BadInput, trying_to
from dragonwood_tui.support.text import plural, printable, quoted
from saves.record import Record
from tournaments import planning
from tournaments.experiments.replay import replay_of_run
from tournaments.results.standings import Standings
from tournaments.results.summary import Run, summarise
from tournaments.resuming import go_on
from tournaments.scheduling.schedule import Schedule
from tournaments.store import has_run, read_run, read_standings
from tournaments.tournament import Tournament

SEATING = "Seating the bots."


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
        self._unplayed: Run | None = None  # of a new run, until it is played
        self._given: list[BotSpec] = []  # the users' bots that the player chose, whose code may therefore run
        self._job = Job()

    @classmethod
    def new(cls, account: Account, schedule: Schedule) -> "LabRun":
        """Make a run that has no games and no file yet."""
        unplayed = Run.new(schedule)
        run = cls(account, summarise(unplayed), None)
        run._unplayed, run._given = unplayed, [bot for bot in schedule.entrants if bot.code]
        return run

    @classmethod
    def round_robin(
        cls, account: Account, names: Sequence[str], seats: int, games: int, seed: int
    ) -> "LabRun":
        """Make a run of every line-up of the named bots. Loading a user's bot can take seconds."""
        config = planning.with_options(account.config, players=seats, games=games, seed=seed)
        return cls.new(account, planning.round_robin(config, planning.entrants(config, names).bots))

    @classmethod
    def trial(cls, account: Account, new: BotSpec, old: BotSpec, seats: int) -> "LabRun":
        """Make a run that plays two bots until it is clear which is better."""
        config = planning.with_options(account.config, players=seats)
        return cls.new(account, planning.comparison(config, new, old))

    @classmethod
    def open(cls, account: Account, path: Path) -> "LabRun":
        """Read an earlier run from its standings file."""
        return cls(account, read_standings(path), path)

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
    def takes_entrants(self) -> bool:
        """Whether bots can be added and dropped, which they cannot in a trial or where one plays itself."""
        entrants = self.standings.tournament.entrants
        return not self.is_trial and len(set(entrants)) == len(entrants)

    def bot_on_trial(self) -> BotSpec | None:
        """Return a trial's new bot, if it is one of weights and rules, which can be kept."""
        about = self.standings.tournament
        bot = self.standings.schedule().entrants[0] if about.is_comparison else None
        return bot if bot and is_editable(bot) else None

    def progress(self) -> str:
        """Say how far it has come."""
        played, seconds = self.standings.tournament.games, self.standings.run.seconds
        games = f"{played:,} of {plural(self.total, 'game')}" if self.total else plural(played, "game")
        if not self.playing:
            return f"Finished: {plural(played, 'game')}." if self.finished else f"Stopped after {games}."
        if self._job.stopping.is_set():
            return f"Stopping after {games}."
        if self._job.status or not played:
            return self._job.status or SEATING
        if self.is_trial:
            return f"Playing until it is clear: {games}."
        left = f", {_time_left(seconds * (self.total - played) / played)}" if seconds >= 1 else ""
        return f"Playing: {games}{left}."

    # Playing

    def stop(self) -> None:
        """Ask `play` to save the games so far and return."""
        self._job.stop()

    async def play(
        self, changed: Callable[[], object], games: int = 0, add: Sequence[str] = (), drop: Sequence[str] = ()
    ) -> None:
        """Play the missing games, calling `changed` at each update.

        `games` lengthens each line-up to that, and `add` and `drop` change the entrants. However this ends,
        even if it is cancelled, the games are saved and the workers are gone.
        """
        job = self._job = Job()
        self.playing, self.notes = True, []
        tournament: Tournament | None = None

        def work() -> None:
            nonlocal tournament
            run = self._next_run(games, add, drop)
            path = self.path if self.path and self.in_store else self.store.reserve()
            try:
                tournament = Tournament(run, path)
                job.on_stop, self.notes = tournament.stop, tournament.notes
                if job.stopping.is_set():
                    tournament.stop()
                tournament.play(self.account.config.tournament.jobs, say=self.notes.append, background=True)
            finally:
                self._move_to(path)

        async def update() -> None:
            if tournament:
                self.standings = await in_thread(tournament.so_far)
            changed()

        try:
            with trying_to(f"keep results in {self.store.folder}"):
                await job.run(work, update)
        finally:
            self.playing = False
            if tournament:
                self.standings = tournament.so_far()

    def _next_run(self, games: int, add: Sequence[str], drop: Sequence[str]) -> Run:
        """Return what to play now. Another copy of the game may have played on, so the file is read again."""
        unplayed, self._unplayed = self._unplayed, None
        if unplayed and not (games or add or drop):
            return unplayed
        config = self.account.config
        added = [config.bot(name) for name in add]
        earlier = read_run(self.path) if self.path else self.standings
        run = go_on(earlier, config, self._given, games=games, add=added, drop=drop)
        self._given = [bot for bot in run.schedule.entrants if bot.code and bot.code.folder]
        return run

    def _move_to(self, path: Path) -> None:
        """Take the file that was just played into as this run's own, or give it up if it is still empty."""
        if not has_run(path):
            path.unlink(missing_ok=True)
        elif path != self.path:
            if self.path:
                self.notes.append(f"This is a copy, {path.stem}. Your {self.name} stays as it was.")
            self.path = path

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
        replay = await in_thread(replay_of_run, self.standings, number, self.account.config, self._given)
        return record_of(replay, number, self.name), list(map(printable, replay.remarks))


def _time_left(seconds: float) -> str:
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return f"about {plural(round(seconds / length), unit)} left"
    return f"about {plural(max(1, round(seconds)), 'second')} left"
