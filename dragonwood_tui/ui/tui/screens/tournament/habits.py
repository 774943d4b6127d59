"""The screen that tells which habits cost a bot most, and offers to cure them."""

from collections.abc import Iterable
from functools import partial

from textual import events
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList, Static

from dragonwood_tui.lab.habits import HabitStudy
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.dialogs import Act, choose
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen
from dragonwood_tui.ui.tui.screens.tournament.chart import MUTED
from dragonwood_tui.ui.tui.screens.tournament.waiting import wait_for
from dragonwood_tui.ui.tui.widgets import Picker, PickerItem
from saves.record import Record
from tournaments.experiments.explain import LISTED, Finding, describe_cost, details


class HabitsScreen(LabScreen):
    """Plays a `HabitStudy`, and then lists the habits. `when_changed` is called if a remedy is taken."""

    DEFAULT_CSS = """
    HabitsScreen #more { height: 1fr; margin-top: 1; }
    """

    heading = "Why it loses"
    frame_height = 20
    guide = (
        "The network judges each decision that the bot makes in some hundreds of games against tuned. The "
        "habits that cost it clearly more than they cost tuned come first, since those are why it loses.",
        "Each suggested change was tried alone, against the bot as it is. Choose a habit to make the change, "
        "or to watch the move that cost most.",
    )

    def __init__(self, account: Account, study: HabitStudy, when_changed: Act) -> None:
        super().__init__(account)
        self.study = study
        self.when_changed = when_changed
        self.status = Static(markup=False)
        self.list = Picker(id="list")
        self.more = Static(markup=False)

    def body(self) -> Iterable[Widget]:
        yield self.status
        yield self.list
        yield VerticalScroll(self.more, id="more", can_focus=False)

    def on_mount(self) -> None:
        self.show_heading(f"Why {printable(self.study.plan.bot.name)} loses")
        self.list.styles.height = LISTED
        self.run_worker(self._play())

    def on_resize(self, event: events.Resize) -> None:
        self.status.styles.margin = (0, 0, 1 if event.size.height >= 20 else 0, 0)

    async def _play(self) -> None:
        study = self.study
        try:
            await study.play(lambda: self.status.update(study.progress))
        except Problem as problem:
            self.status.update(Content.styled(self.account.explain(problem), "bold $error"))
            return
        if study.result:
            self.status.update(Content.styled(study.report().verdict, "bold $primary"))
            items = [PickerItem(f" {each.habit.value}", partial(self.offer, each)) for each in study.findings]
            self.list.show(items)

    def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        """Tell of the highlighted habit, under the list."""
        assert self.study.result
        finding = self.study.findings[message.option_index]
        lines = [Content(describe_cost(finding))]
        for name, summary, more in reversed(details(self.study.result, finding)):
            lines.append(Content.assemble((f"{name}: ", "bold"), printable(summary)))
            lines += [Content.styled(printable(line), MUTED) for line in more]
        self.more.update(Content("\n").join(lines))

    def offer(self, finding: Finding) -> None:
        """Ask whether to take a habit's remedy, or to watch its example."""
        acts: dict[Act, str] = {partial(self.apply, finding): "Make the change"} if finding.trial else {}
        game = partial(self.study.game, finding)
        acts[partial(wait_for, self, "Playing it again", game, self.open_game)] = "Watch the move"
        choose(self.app, self.account, f"{finding.habit.value}.", acts)

    def apply(self, finding: Finding) -> None:
        """Change the bot as suggested, and go back to the editor."""
        self.study.apply(finding)
        self.when_changed()
        self.call_later(self.action_back)

    def open_game(self, game: tuple[Record, int]) -> None:
        """Open a game on the analysis board, before the move at an index."""
        record, move = game
        self.app.push_screen(AnalysisScreen(self.account, record, at=move))
