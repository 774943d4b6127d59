"""Plays a run, and keeps its standings file up to date, so that it survives interrupts and crashes."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from ai.external.code import files_of
from dragonwood_tui.support.errors import Problem, trying_to
from dragonwood_tui.support.files.replacing import CannotWrite, OutputFile, set_aside
from dragonwood_tui.support.files.writing import is_stream, relative_path
from dragonwood_tui.support.processes.machine import interrupts_held
from tournaments import store, upgrade
from tournaments.playing.cluster import Say, workers_at
from tournaments.playing.runner import Runner, Stopped
from tournaments.playing.study import Scoring
from tournaments.playing.tally import Tally, Thinking
from tournaments.results.games_file import GamesFile
from tournaments.results.standings import Standings
from tournaments.results.summary import Run, summarise
from tournaments.scheduling.comparison import Comparison
from tournaments.scheduling.schedule import Schedule
from tournaments.scheduling.sequential import next_look

CHECKPOINT_SECONDS = 1.0
_CHECKPOINT_SHARE = 0.05  # the most of a run's time that goes on its checkpoints
_FORECAST_AFTER = 1.0  # seconds of a comparison, before which its games say too little of its length


class Tournament:
    """Plays a new schedule, or a run that `resuming.go_on` has made, and writes its standings to any `out`.

    That file is written as play begins and then about once a second, with `complete = false` until the end.
    A run that ends with no games puts back what was there.
    No other run may write it or `games_out`, from when this is made until `play` ends. Neither may be one
    of the bots' files, or of the other `inputs`. A run that goes on finds its own `games_file` again.

    After `play`, however it ended, `standings` holds whatever was last written, and `notes` has sentences
    for the user. One thread plays. Any other may call `so_far` and `stop`.
    """

    def __init__(
        self,
        plan: Schedule | Run,
        out: Path | None,
        *,
        games_out: Path | None = None,
        inputs: Iterable[Path | None] = (),
    ) -> None:
        self.run = plan if isinstance(plan, Run) else Run.new(plan)
        self.notes: list[str] = []
        self.standings: Standings | None = None
        self._stop = threading.Event()
        self._checkpoint_due = 0.0  # on `time.perf_counter`
        self._rows_asked_for = games_out is not None
        if out and not games_out and self.run.info.games_out:
            games_out = out.parent / self.run.info.games_out
            games_out = games_out if os.path.isfile(games_out) else None  # noqa: PTH113
        self.run.info.games_out = relative_path(games_out, out.parent) if out and games_out else ""
        if out and games_out and os.path.realpath(games_out) == os.path.realpath(out):
            raise CannotWrite(games_out, "the standings go there")
        loaded = [bot.code for bot in self.run.schedule.entrants if bot.code and bot.code.folder]
        inputs = [*inputs, *(file for code in loaded for file in files_of(code))]
        self._out = OutputFile(out, inputs, self._is_same_result) if out else None
        self.games_file = GamesFile(games_out, inputs, self.run.schedule) if games_out else None
        self._files = [file for file in (self._out, self.games_file) if file]
        with ExitStack() as claims:
            claims.callback(lambda: self.notes.extend(file.note for file in self._files if file.note))
            for file in self._files:
                claims.enter_context(file)
            self._claims = claims.pop_all()

    def so_far(self) -> Standings:
        """The standings after the games that have been played."""
        run = self.run  # read once, since a comparison replaces it at each look
        return summarise(replace(run, tallies=run.tallies.copy()))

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

        `progress` is called with the number of games in each batch, and `say` with the run's notes and with
        news of the workers. In the `background`, no bot runs in this process and none may print.
        """
        with self._claims, ExitStack() as finishing, suppress(Stopped):
            for note in self.run.notes:
                say(note)
            if self.run.complete:
                self._begin(finishing)
                return
            jobs = min(jobs, self.run.schedule.total // self.run.schedule.players)
            with workers_at(cluster, jobs, say, background=background) as workers:
                self._begin(finishing)
                self._checkpoint()
                self._play(Runner(workers, stop=self._stop), progress)

    def _begin(self, finishing: ExitStack) -> None:
        """Take over the files. Until now, a run that cannot start has left them alone."""
        with interrupts_held():
            if self.games_file:
                self._open(self.games_file)
            if self._out and self.run.continues and store.standings_in(self._out.path) == self.run.continues:
                self._out.take_over()
            finishing.callback(self._finish)

    def _open(self, games: GamesFile) -> None:
        if self._rows_asked_for and not self.run.played:
            games.start()
            return
        try:
            games.cut_back_to(self.run.tallies, losing=not self.run.continues)
        except CannotWrite:
            if self._rows_asked_for:
                raise
            self.games_file, self.run.info.games_out = None, ""
            self.notes.append(f"{games.path} no longer holds this run's games, so it is left alone.")

    def _play(self, runner: Runner, progress: Callable[[int], None]) -> None:
        schedule, info = self.run.schedule, self.run.info
        formats = self.games_file.row_formats if self.games_file else [None] * len(schedule.lineups)
        studies = [Scoring(*pair) for pair in zip(schedule.lineups, formats, strict=True)]
        began = time.perf_counter() - info.seconds

        def play_parts(parts: Sequence[tuple[int, range]], tallies: list[Tally]) -> Counter[int]:
            """Add to the tallies. In a comparison, return each deal's lead over all the line-ups."""
            leads: Counter[int] = Counter()
            for batch in runner.play(studies, parts):
                scores, thinking = batch.totals, info.thinking.copy()  # which `so_far` may be reading
                for name, clock in zip(schedule.lineups[batch.index].names, scores.clocks, strict=True):
                    thinking[name] = thinking.get(name, Thinking()) + clock
                leads.update(dict(zip(batch.deals, scores.leads, strict=False)))
                with interrupts_held():
                    if self.games_file:
                        self.games_file.add(scores.rows)
                    tallies[batch.index] += scores.tally
                    info.thinking, info.seconds = thinking, time.perf_counter() - began
                    info.jobs, info.compiled = runner.workers.size, not runner.workers.why_interpreted
                    progress(scores.tally.games)
                if time.perf_counter() >= self._checkpoint_due:
                    with suppress(Problem):  # play on: if the disk stays full, the last write will say so
                        self._checkpoint()
            return leads

        if not isinstance(schedule, Comparison):
            done = [tally.deals for tally in self.run.tallies]
            whole = [(0, range(done[0], schedule.deals))]  # a lone line-up has no other to keep level with
            play_parts(schedule.rounds(done) if done[1:] else whole, self.run.tallies)
            return
        while not (run := self.run).complete:  # games count only once every line-up has reached the next look
            tallies = run.tallies.copy()
            deals = range(tallies[0].deals, min(schedule.deals, next_look(tallies[0].deals)))
            # Expect only half the forecast, so that no pool is started too late to make up for its cost.
            ahead = schedule.more_games(run.leads) // 2 if info.seconds > _FORECAST_AFTER else 0
            with runner.counting("Games", min(ahead, schedule.total - run.played)):
                leads = play_parts([(index, deals) for index in range(len(studies))], tallies)
            self.run = replace(run, tallies=tallies, leads=run.leads + Counter(leads.values()))

    def _checkpoint(self) -> None:
        """Write the standings so far, and put the next checkpoint off, for longer if this one was slow."""
        began = time.perf_counter()
        try:
            if self._out and not is_stream(self._out.path):
                if self.games_file:
                    self.games_file.sync()
                self._save()
        finally:
            now = time.perf_counter()
            self._checkpoint_due = now + max(CHECKPOINT_SECONDS, (now - began) / _CHECKPOINT_SHARE)

    def _finish(self) -> None:
        """Write the standings for the last time, or with no games, leave the files as they were."""
        with interrupts_held():
            if self.games_file:
                self.games_file.close()
            if self.run.played:
                self._save()
                return
            self.standings = None
            for file in self._files:
                file.undo()

    def _save(self) -> None:
        standings = self.so_far()
        text = store.standings_text(standings) if self._out else ""
        with interrupts_held():
            if self._out:
                self._out.write(text)
                self._clear_leftovers(self._out.path)
            self.standings = standings

    def _clear_leftovers(self, out: Path) -> None:
        """Remove what would be taken for this run's latest games, now that `out` has them."""
        for file in upgrade.leftovers(out):
            with trying_to(f"move {file}"):
                if not self.run.continues:
                    self.notes.append(f"{file} is kept as {set_aside(file)}.")
                file.unlink()

    def _is_same_result(self, kept: Path) -> bool:
        """Whether a file that was set aside holds no games, or just those of this run's standings."""
        old, new = store.standings_in(kept), self.standings
        return bool(old and new and (not old.tournament.games or structs.replace(old, run=new.run) == new))
