"""The screen that tells which habits cost a bot most, and offers to cure them."""

from collections.abc import Callable, Iterable
from functools import partial

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList, Static

from dragonwood_tui.lab.bot_text import Edited
from dragonwood_tui.lab.habits import HabitStudy
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.tournament.base import MUTED, LabScreen
from dragonwood_tui.ui.tui.widgets import Picker, PickerItem
from tournaments.experiments.explain import LISTED, Finding, describe_cost, details, report_of


class HabitsScreen(LabScreen):
    """Plays a `HabitStudy`, and then lists the habits. If a remedy is taken, `edit` is given the new text."""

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

    def __init__(self, study: HabitStudy, edit: Callable[[Edited], object]) -> None:
        super().__init__(study.draft.account)
        self.study = study
        self.edit = edit
        self.status = Static(markup=False)
        self.list = Picker(id="list")
        self.more = Static(Content.styled(self.guide[0], MUTED))  # something to read while it plays

    def body(self) -> Iterable[Widget]:
        yield self.status
        yield self.list
        yield VerticalScroll(self.more, id="more", can_focus=False)

    def on_mount(self) -> None:
        self.show_heading(f"Why {printable(self.study.plan.bot.name)} loses")
        self.list.styles.height = LISTED
        self.run_worker(self._play())

    def show(self) -> None:
        self.status.styles.margin = (0, 0, 1 if self.app.size.height >= 20 else 0, 0)

    async def _play(self) -> None:
        study = self.study
        try:
            await study.play(self.status.update)
        except Problem as problem:
            self.status.update(Content.styled(self.account.explain(problem), "bold $error"))
        self.more.update("")
        if study.result:
            self.status.update(Content.styled(report_of(study.result).verdict, "bold $primary"))
            findings = study.result.findings[:LISTED]
            self.list.show(
                [PickerItem(f" {each.habit.value}", partial(self.offer, each)) for each in findings]
            )

    def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        """Tell of the highlighted habit, under the list."""
        assert self.study.result
        finding = self.study.result.findings[message.option_index]
        lines = [Content(describe_cost(finding))]
        for name, summary, more in reversed(details(self.study.result, finding)):
            lines.append(Content.assemble((f"{name}: ", "bold"), printable(summary)))
            lines += [Content.styled(printable(line), MUTED) for line in more]
        self.more.update(Content("\n").join(lines))

    async def offer(self, finding: Finding) -> None:
        """Ask whether to take a habit's remedy and go back to the editor, or to watch its example."""
        answers = ({"change": "Make the change"} if finding.trial else {}) | {"watch": "Watch the move"}
        answer = await self.ask.choose(f"{finding.habit.value}.", answers)
        if answer == "watch":
            record, move = await self.saying("Playing it again", self.study.game(finding))
            self.app.push_screen(AnalysisScreen(self.account, record, at=move))
        elif answer and finding.trial:
            self.edit(self.study.cured(finding.trial.remedy))
            self.dismiss(None)
