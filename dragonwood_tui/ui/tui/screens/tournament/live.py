"""The screen of a run, whose standings update as its games are played."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from dragonwood_tui.lab.changes import describe_changes, trial_bots
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.shell import shell_words
from dragonwood_tui.support.text import plural, printable
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.dialogs import Act, choose, confirm
from dragonwood_tui.ui.tui.screens.pages import Pages, ScrollingScreen
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen
from dragonwood_tui.ui.tui.screens.tournament.chart import MUTED, chart, progress_bar
from dragonwood_tui.ui.tui.screens.tournament.games import GamesScreen
from dragonwood_tui.ui.tui.screens.tournament.keeping import ask_to_keep
from dragonwood_tui.ui.tui.widgets import FRAME_TRIM, ActionButton, TitledBox
from dragonwood_tui.words import prompts
from tournaments.reports.model import Report
from tournaments.reports.terminal import for_terminal
from tournaments.reports.text import detail_lines

_WIDEST = 110
_TABLES_NEED = 80  # on a narrower screen, the details are sentences
_TO_SHARE = "To print this, or to make a web page with --format html:"


class RunScreen(LabScreen, ScrollingScreen):
    """Shows a run, with buttons to play, keep, watch and delete it.

    The games go on while another screen covers this one, and stop when it closes.
    """

    DEFAULT_CSS = """
    RunScreen #actions { height: 1; align-horizontal: center; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("left", "app.focus_previous"),
        bound("right", "app.focus_next"),
    ]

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
        "A trial plays your bot against the original until it is clear which is better.",
        "Going back stops the games and keeps them, so that you can go on later.",
    )

    def __init__(self, run: LabRun, *, start: bool = False, when_kept: Act = lambda: None) -> None:
        super().__init__(run.account)
        self.run = run
        self.start = start
        self.when_kept = when_kept
        self.problem = ""
        self.leaving = False
        self.play_button = ActionButton("Stop", self.stop_or_play)
        self.keep_button = ActionButton("Keep", self.keep)
        self.delete_button = ActionButton("Delete", self.ask_to_delete)
        self.watch_button = ActionButton("Watch", lambda: self.app.push_screen(GamesScreen(run)))
        self.trial_bots = trial_bots(run.standings)
        self.changes = describe_changes(run.standings)

    def body(self) -> Iterable[Widget]:
        yield self.page
        details = ActionButton("Details", self.show_details)
        yield Horizontal(
            self.play_button,
            self.keep_button,
            self.watch_button,
            details,
            self.delete_button,
            id="actions",
            classes="squeezes",
        )

    def controls(self) -> list[Control]:
        return [
            ("scroll", "up", "down"),
            ("move", "left", "right"),
            ("choose", "confirm"),
            ("back", "back"),
            ("help", "help"),
        ]

    def on_mount(self) -> None:
        # A fixed height keeps the buttons still while the page changes.
        self.query_one(TitledBox).styles.height = max(20, self.spaced_height())
        self.keep_button.display = self.trial_bots is not None
        if self.start:
            self.play()
        else:
            self.show()

    def on_resize(self, event: events.Resize) -> None:
        self.show()

    def on_screen_resume(self) -> None:
        self.show()

    def show(self) -> None:
        """Redraw the page and the buttons from the run's current state."""
        if not self.is_active:  # covered, or closing
            return
        run, report = self.run, self.run.report()
        title = f"{'Trial' if run.is_trial else 'Tournament'} {run.name}".strip()
        conditions = printable(", ".join(report.conditions))
        self.show_heading(f"{title}: {conditions}")
        self.text.update(Content("\n").join(self.lines(report)))
        if run.playing:
            self.play_button.words = "Stop"
        elif not run.finished:
            self.play_button.words = "Go on"
        else:
            self.play_button.words = "More" if self.narrow else "More games"
        self.play_button.display = run.playing or not (run.finished and run.is_trial)
        self.delete_button.display = run.in_store and not run.playing
        self.squeeze_buttons()
        if self.focused is None or not self.focused.display:
            self.set_focus(
                next(each for each in (self.play_button, self.keep_button, self.watch_button) if each.display)
            )

    def spaced_height(self) -> int:
        """Return the rows that the screen needs to leave a gap between the bots of its chart."""
        return 2 * len(self.run.standings.standings) + 14

    def lines(self, report: Report) -> list[Content]:
        """Lay out the page: the progress or the verdict, the chart, and any faults."""
        run, standings = self.run, self.run.standings
        width, height = min(self.app.size.width, _WIDEST) - 3, self.app.size.height
        if not self.narrow:
            width -= FRAME_TRIM.width
        lines = [Content.styled(self.problem, "bold $error")] if self.problem else []
        lines.append(Content(run.progress()))
        if not run.playing:
            lines.append(Content.styled(printable(report.verdict), "bold $primary"))
        elif standings.comparison:
            more = standings.comparison.more_games
            lines.append(Content.styled(f"It may take {more:,} more." if more else "", MUTED))
        elif run.total:
            lines.append(progress_bar(standings.tournament.games, run.total, width))
        if self.changes:
            lines.append(Content(f"The change: {printable(self.changes)}."))
        if height >= 20:
            lines.append(Content())
        lines += chart(report.main, width, spaced=not self.narrow and height >= self.spaced_height())
        warnings = [*(fault.sentence for fault in report.problems), *run.notes]
        return lines + [Content.styled(printable(line), "$warning") for line in warnings]

    # Stopping and going on

    def play(self, games: int = 0) -> None:
        """Start playing in the background, up to `games` in each line-up if that is given."""
        if not self.run.playing:
            self.run.playing, self.problem = True, ""
            self.run_worker(self._play(games))

    async def _play(self, games: int) -> None:
        try:
            await self.run.play(self.show, games)
        except Problem as problem:
            self.problem = self.account.explain(problem)
        self.hold_buttons()  # a press that was meant for Stop must not go on
        if self.leaving and self.is_active and not self.problem:
            self.dismiss(None)
        else:
            self.leaving = False
            self.show()

    def stop_or_play(self) -> None:
        """Stop the run if it is playing, and otherwise go on. If it is finished, ask how many more games."""
        run = self.run
        if run.playing:
            run.stop()
            self.show()
        elif not run.finished:
            self.play()
        else:
            each = run.standings.tournament.games_per_lineup
            sizes: dict[Act, str] = {
                partial(self.play, times * each): f"Up to {plural(times * run.total, 'game')}"
                for times in (2, 4, 10, 100)
            }
            choose(
                self.app, self.account, "How many in all? Four times the games leave half the doubt.", sizes
            )

    def action_back(self) -> None:
        """Leave, once the run has stopped and saved its games. A second press leaves at once."""
        if self.run.playing and not self.leaving:
            self.leaving = True
            self.stop_or_play()
        else:
            self.dismiss(None)

    # The other buttons

    def keep(self) -> None:
        """Ask for a name under which to keep a trial's new bot."""
        if self.trial_bots:
            ask_to_keep(self, *self.trial_bots, self.when_kept)

    def ask_to_delete(self) -> None:
        """Delete the run and leave, if the player confirms."""

        def delete() -> None:
            assert self.run.path
            self.run.store.delete(self.run.path)
            self.call_later(self.action_back)

        confirm(self.app, self.account, prompts.delete_run(self.run.name), "Delete it", delete)

    def show_details(self) -> None:
        """Open the whole report."""
        self.app.push_screen(Pages(self.account, {f"Details of {self.run.name or 'the run'}": self.details}))

    def details(self) -> RenderableType:
        """Lay out the whole report, and the command that prints it."""
        run, report = self.run, self.run.report()
        parts: list[RenderableType] = [Text(run.progress()), ""]
        if self.app.size.width < _TABLES_NEED:
            parts.append(Text("\n\n".join(detail_lines(report))))
        else:
            parts.append(for_terminal(report, everything=True))
        if run.path and not run.playing:
            file = printable(shell_words(str(run.path)))
            parts += ["", Text(f"{_TO_SHARE}\ndragonwood tournament show {file}")]
        return Group(*parts)
