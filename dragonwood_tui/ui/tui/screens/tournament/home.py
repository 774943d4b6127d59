"""The first screen of Tournament: what there is to do, and the earlier results."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from textual import events
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.lab.store import RunStore, RunSummary
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.paint.grid import fit, fit_exactly
from dragonwood_tui.ui.tui.screens.dialogs import Act, ask_for_text, reporting
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen
from dragonwood_tui.ui.tui.screens.tournament.editor import BotsScreen
from dragonwood_tui.ui.tui.screens.tournament.live import RunScreen
from dragonwood_tui.ui.tui.screens.tournament.setup import SetupScreen
from dragonwood_tui.ui.tui.screens.tournament.waiting import wait_for
from dragonwood_tui.ui.tui.widgets import Picker, PickerItem

_WELCOME = "Which bot plays best? Let them play a few thousand games and see. Then make one of your own."
_NONE_YET = "Your results will be kept here."


class HomeScreen(LabScreen):
    """The lab's menu, followed by the earlier results."""

    DEFAULT_CSS = """
    HomeScreen #welcome { padding: 0 1; }
    HomeScreen #list > .option-list--option-disabled { color: $text-muted; }
    HomeScreen #none-yet { padding: 0 1 1 1; color: $text-muted; }
    """

    heading = "Tournament"
    guide = (
        "A tournament plays bots against each other, with every deal played once from each seat.",
        "The bot editor makes a bot of your own, from rules such as never attacking below 75%.",
    )

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.store = RunStore(account)
        self.results: list[RunSummary] = []
        self.list = Picker(id="list")

    def body(self) -> Iterable[Widget]:
        yield from (Static(_WELCOME, id="welcome"), self.list, Static(_NONE_YET, id="none-yet"))

    def on_screen_resume(self) -> None:
        self.run_worker(self.load_results, exclusive=True)  # type: ignore[arg-type]

    async def load_results(self) -> None:
        """Read the list of earlier results in a thread, and show it."""
        with reporting(self.app, self.account):
            self.results = await in_thread(self.store.results)
        self.on_resize()

    def on_resize(self, event: events.Resize | None = None) -> None:
        """Rebuild the list, whose lines depend on the width and on the earlier results."""
        account, push = self.account, self.app.push_screen
        actions: dict[str, tuple[str, Act]] = {
            "New tournament": (
                "pick the bots, and watch the standings settle",
                lambda: push(SetupScreen(account)),
            ),
            "Bot editor": (
                "give a bot rules, try it, and play against it",
                lambda: push(BotsScreen(account)),
            ),
            "Open a file": ("standings from anywhere on this computer", self.ask_for_file),
        }
        items = [
            PickerItem(f" {name:16}{'' if self.narrow else about}", act, name)
            for name, (about, act) in actions.items()
        ]
        labels = ["", " Earlier results"] if self.results else []
        items += [PickerItem(label, self.action_back) for label in labels]
        items += [
            PickerItem(self._line(each), partial(self.open, each.path), str(each.path))
            for each in self.results
        ]
        self.list.show(items)
        for index in range(len(actions), len(actions) + len(labels)):
            self.list.disable_option_at_index(index)
        self.query("#welcome, #none-yet").set(display=not self.results)

    def _line(self, result: RunSummary) -> str:
        if self.narrow:
            return f" {fit(result.name, 15)}  {result.about}"
        return f" {fit_exactly(result.name, 15)} {result.when}  {result.about}"

    def ask_for_file(self, typed: str = "", problem: str = "") -> None:
        """Ask for a standings file, and open it."""

        def answered(text: str) -> None:
            if text.strip():
                self.open(self.store.find(text.strip()), text)

        question = "Which standings file? 'dragonwood tournament run' writes them."
        ask_for_text(self, question, printable(typed), 1000, answered, problem)

    def open(self, path: Path, typed: str = "") -> None:
        """Open a run. If its name was `typed` and it cannot be read, ask again."""
        wait_for(
            self,
            "Reading",
            partial(in_thread, LabRun.open, self.account, path),
            lambda run: self.app.push_screen(RunScreen(run)),
            partial(self.ask_for_file, typed) if typed else None,
        )
