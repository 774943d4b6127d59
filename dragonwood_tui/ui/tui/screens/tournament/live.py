"""A run's standings, which settle as its games are played."""

import shlex
from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.lab import wording
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play import typeahead
from dragonwood_tui.play.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import plural, printable
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.base import now
from dragonwood_tui.ui.tui.screens.dialogs import Act, choose, confirm
from dragonwood_tui.ui.tui.screens.pages import Pages, ScrollingScreen
from dragonwood_tui.ui.tui.screens.tournament.chart import MUTED, chart, progress_bar
from dragonwood_tui.ui.tui.screens.tournament.games import GamesScreen
from dragonwood_tui.ui.tui.screens.tournament.keeping import ask_to_keep
from dragonwood_tui.ui.tui.widgets.button import ActionButton
from tournaments.reports.terminal import report

_WIDEST = 110  # as the stylesheet has it for a page
_REPORT_NEEDS = 80
_TO_SHARE = "To print this, or to make a web page with --format html:"


class RunScreen(ScrollingScreen):
    """The games go on while another screen covers this one, and stop when it closes."""

    DEFAULT_CSS = """
    RunScreen { align-horizontal: center; }
    RunScreen #actions { width: 100%; max-width: 110; height: 1; align-horizontal: center; }
    RunScreen.-tall #actions { margin-bottom: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("left", "app.focus_previous"),
        bound("right", "app.focus_next"),
    ]

    heading = "Tournament"

    def __init__(self, run: LabRun, start: bool = False, when_kept: Act = lambda: None) -> None:
        super().__init__(run.account)
        self.run = run
        self.start = start
        self.when_kept = when_kept
        self.problem = ""
        self.leaving = False
        self.main = ActionButton("Stop", self.stop_or_go)
        self.keeper = ActionButton("Keep", self.keep)
        self.deleter = ActionButton("Delete", self.ask_to_delete)
        self.watcher = ActionButton("Watch", lambda: self.app.push_screen(GamesScreen(run)))
        self.compared = wording.compared(run.standings)
        self.changes = wording.changes(run.standings)

    def body(self) -> Iterable[Widget]:
        yield self.page
        details = ActionButton("Details", self.show_details)
        yield Horizontal(
            self.main, self.keeper, self.watcher, details, self.deleter, id="actions", classes="squeezes"
        )

    def controls(self) -> list[Control]:
        return [
            ("scroll", "up", "down"),
            ("move", "left", "right"),
            ("choose", "confirm"),
            ("back", "back"),
            ("quit", "quit"),
        ]

    def on_mount(self) -> None:
        self.keeper.display = self.compared is not None
        if self.start:
            self.play()
        else:
            self.show()

    def on_resize(self, event: events.Resize) -> None:
        self.show()

    def on_screen_resume(self) -> None:
        self.show()

    def show(self) -> None:
        if not self.is_active:  # covered, or closing
            return
        run, standings = self.run, self.run.standings
        kind = "Trial" if standings.comparison else "Tournament"
        title = f"{kind} {run.name}".strip()
        self.query_one("#heading", Static).update(Content(f"{title}: {wording.terms(standings)}"))
        self.text.update(Content("\n").join(self.lines()))
        self.main.words = (
            "Stop"
            if run.playing
            else "Go on"
            if not run.finished
            else "More"
            if self.narrow
            else "More games"
        )
        self.main.display = run.playing or not (run.finished and standings.comparison)
        self.deleter.display = run.on_shelf and not run.playing
        self.squeeze_buttons()
        if self.focused is None or not self.focused.display:
            self.set_focus(next(each for each in (self.main, self.keeper, self.watcher) if each.display))

    def squeeze_buttons(self) -> None:
        for button in self.query(ActionButton):
            before = button.label
            button.squeeze(self.narrow)
            if button.label != before:
                button.refresh(layout=True)
            button.styles.margin = (0, int(not self.narrow), 0, 0)

    def lines(self) -> list[Content]:
        run, standings = self.run, self.run.standings
        width, height = min(self.app.size.width, _WIDEST) - 3, self.app.size.height
        lines = [Content.styled(self.problem, "bold $error")] * bool(self.problem)
        lines.append(Content(run.progress()))
        if run.total and run.playing:
            lines.append(progress_bar(standings.tournament.games, run.total, width))
        if run.playing and standings.comparison:
            more = standings.comparison.more_games
            lines.append(Content.styled(f"It may take {more:,} more." * bool(more), MUTED))
        elif not run.playing:
            lines.append(Content.styled(printable(wording.finding(standings)), "bold $primary"))
        if self.changes:
            lines.append(Content(f"The change: {self.changes}."))
        lines += [Content()] * (height >= 20)
        lines += chart(standings, width, not self.narrow and height >= 2 * len(standings.standings) + 12)
        return lines + [
            Content.styled(printable(line), "$warning") for line in (*wording.troubles(standings), *run.notes)
        ]

    # Stopping and going on

    def play(self, games: int = 0) -> None:
        if not self.run.playing:
            self.run.playing, self.problem = True, ""
            self.run_worker(self._play(games))

    async def _play(self, games: int) -> None:
        try:
            await self.run.play(self.show, games)
        except Problem as problem:
            self.problem = self.account.explain(problem)
        self.safe_at = now() + typeahead.GUARD_SECONDS  # a press that was meant for Stop must not go on
        if self.leaving and self.is_active and not self.problem:
            self.dismiss(None)
        else:
            self.leaving = False
            self.show()

    def stop_or_go(self) -> None:
        run = self.run
        if run.playing:
            run.stop()
            self.show()
        elif not run.finished:
            self.play()
        else:
            each = run.standings.tournament.games_per_lineup
            ways: dict[Act, str] = {
                partial(self.play, times * each): f"Up to {plural(times * run.total, 'game')}"
                for times in (2, 4, 10, 100)
            }
            choose(
                self.app, self.account, "How many in all? Four times the games leave half the doubt.", ways
            )

    def action_back(self) -> None:
        if self.run.playing and not self.leaving:
            self.leaving = True
            self.stop_or_go()
        else:
            self.dismiss(None)

    # The other buttons

    def keep(self) -> None:
        if self.compared:
            ask_to_keep(self, *self.compared, self.when_kept)

    def ask_to_delete(self) -> None:
        def delete() -> None:
            assert self.run.path
            self.run.shelf.delete(self.run.path)
            self.call_later(self.action_back)

        confirm(self.app, self.account, f"Delete {self.run.name} for good?", "Delete it", delete)

    def show_details(self) -> None:
        self.app.push_screen(Pages(self.account, {f"Details of {self.run.name or 'the run'}": self.details}))

    def details(self) -> RenderableType:
        run, standings = self.run, self.run.standings
        file = shlex.quote(str(run.path))
        if self.app.size.width < _REPORT_NEEDS or standings.comparison:
            figures: RenderableType = Text("\n\n".join(wording.details(standings)))
        else:  # as if complete, since the report would advise a flag where there is a button
            figures = report(
                replace(standings, tournament=replace(standings.tournament, complete=True)), file
            )
        command = f"{_TO_SHARE}\ndragonwood tournament show {printable(file)}"
        return Group(
            Text(run.progress()), "", figures, "", Text(command * bool(run.path and not run.playing))
        )
