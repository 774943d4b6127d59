"""The screen of a run, whose standings update as its games are played, and the list of those games."""

import os
from collections.abc import Iterable, Sequence
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.containers import Horizontal
from textual.widget import Widget

from dragonwood_tui.lab import drafts
from dragonwood_tui.lab.games import GameRange
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import plural, printable, shell_words
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.pages import Pages, ScrollingScreen
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen
from dragonwood_tui.ui.tui.screens.tournament.setup import EntrantsScreen
from dragonwood_tui.ui.tui.themes import PALETTES
from dragonwood_tui.ui.tui.widgets import FRAME_TRIM, Act, ActionButton, Picker, PickerItem, TitledBox, bound
from dragonwood_tui.words import prompts
from tournaments.reports.building import report_of
from tournaments.reports.model import Report
from tournaments.reports.terminal import Chart, Colours, for_terminal

_WIDEST = 110


class RunScreen(LabScreen, ScrollingScreen):
    """Shows a run, with buttons to play, change, watch and delete it. The editor gives its own way to `keep`.

    The games go on while another screen covers this one, and stop when it closes.
    """

    DEFAULT_CSS = """
    RunScreen #actions { height: 1; align-horizontal: center; }
    """
    BINDINGS = bound(left="app.focus_previous", right="app.focus_next")

    heading = "Tournament"
    frame_width = _WIDEST
    key_help = (
        ("scroll", "up", "down"),
        ("move between the buttons", "left", "right"),
        ("press one", "confirm"),
    )
    guide = (
        "Each dot is a win rate so far. The line through it is where the true rate very likely lies, and it "
        "shortens as more games are played.",
        "A trial plays your bot against another until it is clear which is better.",
        "Going back stops the games and keeps them, so that you can go on later.",
    )

    def __init__(self, run: LabRun, *, start: bool = False, keep: Act | None = None) -> None:
        super().__init__(run.account)
        self.run = run
        self.start = start
        self.problem = ""
        self.leaving = False
        self.palette = PALETTES[run.account.ui.theme]
        self.chart_colours = Colours(
            *(self.palette[name] for name in ("gold", "creature", "muted", "good", "bad"))
        )
        self.play_button = ActionButton("Stop", self.stop_or_play)
        self.keep_button = ActionButton("Keep", keep or self.keep)
        self.entrants_button = ActionButton("Entrants", partial(EntrantsScreen, run, self.play))
        self.delete_button = ActionButton("Delete", self.delete)

    def body(self) -> Iterable[Widget]:
        yield self.page
        yield Horizontal(
            self.play_button,
            self.keep_button,
            self.entrants_button,
            ActionButton("Watch", partial(GamesScreen, self.run)),
            ActionButton("Details", self.details_screen),
            self.delete_button,
            id="actions",
            classes="squeezes",
        )

    def controls(self) -> list[Control]:
        moves: list[Control] = [("scroll", "up", "down"), ("move", "left", "right")]
        return [*moves, ("choose", "confirm"), ("back", "back"), ("help", "help")]

    def on_mount(self) -> None:
        self.keep_button.display = self.run.bot_on_trial() is not None
        if self.start:
            self.play()

    def show(self) -> None:
        """Redraw the page and the buttons from the run's current state."""
        if not self.is_active:  # covered, or closing
            return
        run, report = self.run, report_of(self.run.standings, brief=True)
        title = f"{'Trial' if run.is_trial else 'Tournament'} {run.name}".strip()
        self.show_heading(f"{title}: {printable(', '.join(report.conditions))}")
        # A fixed height keeps the buttons still while the page changes.
        spaced_height = 2 * len(run.standings.standings) + 14
        self.query_one(TitledBox).styles.height = max(20, spaced_height)
        self.text.update(
            self.laid_out(report, spaced=not self.narrow and self.app.size.height >= spaced_height)
        )
        more = "More" if self.narrow else "More games"
        self.play_button.label = "Stop" if run.playing else more if run.finished else "Go on"
        self.play_button.display = run.playing or not (run.finished and run.is_trial)
        self.entrants_button.label = "Bots" if self.narrow else "Entrants"
        self.entrants_button.display = run.takes_entrants and not run.playing
        self.delete_button.display = run.in_store and not run.playing
        if self.focused is None or not self.focused.display:
            self.set_focus(next(each for each in self.query(ActionButton) if each.display))

    def laid_out(self, report: Report, *, spaced: bool) -> RenderableType:
        """Lay out the page: the progress or the verdict, the chart, and any faults."""
        run, standings = self.run, self.run.standings
        gold, green, muted, _, bad = self.chart_colours
        parts: list[RenderableType] = [Text(self.problem, f"bold {bad}")] if self.problem else []
        parts.append(Text(run.progress()))
        if not run.playing:
            parts.append(Text(printable(report.verdict), f"bold {gold}"))
        elif standings.comparison:
            more = standings.comparison.more_games
            parts.append(Text(f"It may take {more:,} more." if more else "", muted))
        elif run.total:
            width = min(self.app.size.width, _WIDEST) - 3 - (0 if self.narrow else FRAME_TRIM.width)
            filled = min(width, width * standings.tournament.games // run.total)
            parts.append(Text.assemble(("█" * filled, green), ("░" * (width - filled), muted)))
        if self.app.size.height >= 20:
            parts.append("")
        parts.append(Chart(report.main, brief=True, spaced=spaced, colours=self.chart_colours))
        parts += [Text(printable(note), muted) for note in report.main.notes]
        notes = [note.replace(f"{run.store.folder}{os.sep}", "") for note in run.notes]
        warnings = [*(fault.sentence for fault in report.faults), *notes]
        return Group(*parts, *(Text(printable(line), self.palette["talk"]) for line in warnings))

    # Stopping and going on

    def play(self, add: Sequence[str] = (), drop: Sequence[str] = (), games: int = 0) -> None:
        """Start playing in the background. The arguments are those of `LabRun.play`."""
        if not self.run.playing:
            self.run.playing, self.problem = True, ""
            self.run_worker(self._play(add, drop, games))

    async def _play(self, add: Sequence[str], drop: Sequence[str], games: int) -> None:
        try:
            await self.run.play(self.show, games, add, drop)
        except Problem as problem:
            self.problem = self.account.explain(problem)
        self.hold_buttons()  # a press that was meant for Stop must not go on
        if self.leaving and self.is_active and not self.problem:
            self.dismiss(None)
        else:
            self.leaving = False
            self.show()

    async def stop_or_play(self) -> None:
        """Stop the run if it is playing, and otherwise go on. If it is finished, ask how many more games."""
        run = self.run
        if run.playing:
            run.stop()
            self.show()
        elif not run.finished:
            self.play()
        else:
            sizes = {times: f"Up to {plural(times * run.total, 'game')}" for times in (2, 4, 10, 100)}
            if times := await self.ask.choose(
                "How many in all? Four times the games leave half the doubt.", sizes
            ):
                self.play(games=times * run.standings.tournament.games_per_lineup)

    def action_back(self) -> None:
        """Leave, once the run has stopped and saved its games. A second press leaves at once."""
        if self.run.playing and not self.leaving:
            self.leaving = True
            self.run.stop()
            self.show()
        else:
            self.dismiss(None)

    # The other buttons

    async def keep(self) -> Table | None:
        """Keep the new bot of an earlier trial."""
        if (bot := self.run.bot_on_trial()) and (name := await drafts.keep_bot(self.account, self.ask, bot)):
            return await drafts.offer_a_game(self.account, self.ask, name)
        return None

    async def delete(self) -> None:
        """Delete the run and leave, if the player confirms."""
        if self.run.path and await self.ask.confirm(prompts.delete(self.run.name), "Delete it"):
            self.run.store.delete(self.run.path)
            self.dismiss(None)

    def details_screen(self) -> Pages:
        """Make a page of the whole report, and the command that prints it."""
        run, report = self.run, report_of(self.run.standings)
        parts: list[RenderableType] = [Text(run.progress()), ""]
        parts.append(for_terminal(report, everything=True, colours=self.chart_colours))
        if run.path:
            command = printable(shell_words("dragonwood", "tournament", "show", str(run.path)))
            parts += ["", Text(f"To print this outside the game:\n{command}")]
        return Pages(self.account, {f"Details of {run.name or 'the run'}": lambda: Group(*parts)})


class GamesScreen(LabScreen):
    """Lists a run's games by line-up, to choose one to watch."""

    heading = "Watch a game"
    guide = (
        "Choose a line-up, and then a game's number. It is played again exactly, for you to step through.",
    )

    def __init__(self, run: LabRun) -> None:
        super().__init__(run.account)
        self.run = run
        self.list = Picker(id="list")
        self.offers: dict[int, int] = {}  # for each range, by its first game, the number to suggest

    def body(self) -> Iterable[Widget]:
        yield self.list

    def catch_up(self) -> None:
        """Rebuild the list, since more games may have been played meanwhile."""
        games = self.run.games()
        room = max((len(each.numbers) for each in games), default=0)
        items = [
            PickerItem(
                f" {each.numbers:{room}}  {printable(each.about)}",
                partial(self.watch_one, each),
                f"{each.first} {each.about}",
            )
            for each in games
        ]
        self.list.show(items or [PickerItem(" No game has been played yet.", self.action_back)])

    async def watch_one(self, games: GameRange) -> None:
        """Ask which game of a range to watch, unless it has only one, and open its replay."""
        offer, problem = self.offers.get(games.first, games.first), ""
        question, only = f"Which game? {games.numbers}: {printable(games.about)}.", games.first == games.last
        while typed := str(offer) if only else await self.ask.text(problem + question, str(offer), 12):
            try:
                record, remarks = await self.saying("Playing it again", self.run.game(typed))
            except Problem as error:
                problem, only = f"{error}\n\n", False
                continue
            if typed == str(offer):  # next time, suggest the game after it
                self.offers[games.first] = min(games.last, offer + 1)
            if not remarks or await self.ask.choose("\n".join(remarks[:4]), {True: "Watch it"}):
                self.app.push_screen(AnalysisScreen(self.account, record))
            return
