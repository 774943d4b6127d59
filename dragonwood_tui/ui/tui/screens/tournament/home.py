"""The first screen of Tournament: what there is to do, and the earlier results."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from rich.cells import set_cell_size
from textual import events
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.lab.store import Result, RunStore
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.bots import in_thread
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Act, AskText, reporting
from dragonwood_tui.ui.tui.screens.tournament.editor import BotsScreen
from dragonwood_tui.ui.tui.screens.tournament.live import RunScreen
from dragonwood_tui.ui.tui.screens.tournament.setup import SetupScreen
from dragonwood_tui.ui.tui.screens.tournament.waiting import wait_for
from dragonwood_tui.ui.tui.widgets.grid import fit
from dragonwood_tui.ui.tui.widgets.picker import Picker, PickerItem

_WELCOME = "Which bot plays best? Let them play a few thousand games and see. Then make one of your own."
_NONE_YET = "Your results will be kept here."


class HomeScreen(BaseScreen[None]):
    DEFAULT_CSS = """
    HomeScreen { align-horizontal: center; }
    HomeScreen #home { width: 100%; max-width: 110; padding: 1 0 0 0; }
    HomeScreen #invitation { padding: 0 1; margin-bottom: 1; text-style: bold; }
    HomeScreen #ways { height: auto; max-height: 100%; }
    HomeScreen #ways > .option-list--option-disabled { color: $text-muted; }
    HomeScreen #none-yet { padding: 1; color: $text-muted; }
    """

    heading = "Tournament"

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.shelf = RunStore(account)
        self.results: list[Result] = []
        self.list = Picker(id="ways")

    def body(self) -> Iterable[Widget]:
        yield Vertical(
            Static(_WELCOME, id="invitation"), self.list, Static(_NONE_YET, id="none-yet"), id="home"
        )

    def on_screen_resume(self) -> None:
        self.run_worker(self.look, exclusive=True)  # type: ignore[arg-type]

    async def look(self) -> None:
        with reporting(self.app, self.account):
            self.results = await in_thread(self.shelf.results)
        self.on_resize()

    def on_resize(self, event: events.Resize | None = None) -> None:
        account, push = self.account, self.app.push_screen
        ways: dict[str, tuple[str, Act]] = {
            "New tournament": (
                "pick the bots, and watch the standings settle",
                lambda: push(SetupScreen(account)),
            ),
            "Bot editor": ("change a bot, try it, and play against it", lambda: push(BotsScreen(account))),
            "Open a file": ("standings from anywhere on this computer", self.ask_for_file),
        }
        entries = [
            PickerItem(f" {name:16}{about * (not self.narrow)}", act, name)
            for name, (about, act) in ways.items()
        ]
        gap = [PickerItem("", self.action_back), PickerItem(" Earlier results", self.action_back)] * bool(
            self.results
        )
        entries += gap + [
            PickerItem(self._line(each), partial(self.open, each.path), str(each.path))
            for each in self.results
        ]
        self.list.show(entries)
        for index in range(len(ways), len(ways) + len(gap)):
            self.list.disable_option_at_index(index)
        self.query("#invitation, #none-yet").set(display=not self.results)

    def _line(self, result: Result) -> str:
        if self.narrow:
            return f" {fit(result.name, 15)}  {result.about}"
        return f" {set_cell_size(fit(result.name, 15), 15)} {result.when}  {result.about}"

    def ask_for_file(self, typed: str = "", problem: str = "") -> None:
        def answered(text: str | None) -> None:
            if text and text.strip():
                self.open(self.shelf.find(text.strip()), text)

        question = f"{problem}\n\nWhich standings file? 'dragonwood tournament run' writes them.".lstrip()
        self.app.push_screen(AskText(self.account, question, printable(typed), 1000), answered)

    def open(self, path: Path, typed: str = "") -> None:
        wait_for(
            self,
            "Reading",
            partial(in_thread, LabRun.opened, self.account, path),
            lambda run: self.app.push_screen(RunScreen(run)),
            partial(self.ask_for_file, typed) if typed else None,
        )
