"""The lists that Tournament starts from: its menu with the earlier results, and the bots to edit."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual.widget import Widget
from textual.widgets import Static

from ai.specs import BotSpec
from dragonwood_tui.config.settings import expand
from dragonwood_tui.lab import drafts
from dragonwood_tui.lab.bot_text import is_editable
from dragonwood_tui.lab.drafts import Draft
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.lab.store import RunStore, RunSummary
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import capitalised, printable
from dragonwood_tui.ui.tui.paint.grid import fit_exactly
from dragonwood_tui.ui.tui.screens.base import reporting
from dragonwood_tui.ui.tui.screens.tournament.base import LabScreen, describe, in_sections
from dragonwood_tui.ui.tui.screens.tournament.editor import EditorScreen
from dragonwood_tui.ui.tui.screens.tournament.run import RunScreen
from dragonwood_tui.ui.tui.screens.tournament.setup import SetupScreen
from dragonwood_tui.ui.tui.widgets import Act, Picker, PickerItem

_WELCOME = "Which bot plays best? Let them play a few thousand games and see. Then make one of your own."
_NONE_YET = "Your results will be kept here."


class HomeScreen(LabScreen):
    """The Tournament menu, followed by the earlier results."""

    DEFAULT_CSS = """
    HomeScreen #welcome { display: none; padding: 0 1; }
    HomeScreen #none-yet { display: none; padding: 0 1 1 1; color: $text-muted; }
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

    def catch_up(self) -> None:
        self.run_worker(self.load_results())

    async def load_results(self) -> None:
        """List the earlier results, in a thread, since the oldest kind of file must be read whole."""
        with reporting(self.app, self.account):
            self.results = await in_thread(self.store.results)
        self.query("#welcome, #none-yet").set(display=not self.results)
        self.show()

    def show(self) -> None:
        """Rebuild the list, whose lines depend on the width and on the earlier results."""
        account = self.account
        actions: dict[str, tuple[str, Act]] = {
            "New tournament": (
                "pick the bots, and watch the standings settle",
                partial(SetupScreen, account, self.play),
            ),
            "Bot editor": ("give a bot rules, try it, and play against it", partial(BotsScreen, account)),
            "Open a file": ("standings from anywhere on this computer", self.ask_for_file),
        }
        menu = [
            PickerItem(f" {name:16}{'' if self.narrow else about}", act, name)
            for name, (about, act) in actions.items()
        ]
        room = min(15, max((cell_len(each.name) for each in self.results), default=0))
        results = [
            PickerItem(
                f" {fit_exactly(each.name, room)}  {'' if self.narrow else f'{each.when}  '}{each.about}",
                partial(self.open, each.path),
                str(each.path),
            )
            for each in self.results
        ]
        self.list.show(in_sections({"": menu, "Earlier results": results}))

    def play(self, run: LabRun) -> None:
        """Play a new run, whose screen takes the place of its form."""
        self.app.switch_screen(RunScreen(run, start=True))

    async def ask_for_file(self) -> None:
        """Ask for a standings file, until one opens."""
        typed: str | None = ""
        problem, question = "", "Which standings file? 'dragonwood tournament run' writes them."
        while typed := await self.ask.text(problem + question, printable(typed or ""), 1000):
            try:
                await self.open(expand(typed.strip()))
                return
            except Problem as error:
                problem = f"{error}\n\n"

    async def open(self, path: Path) -> None:
        """Open a run."""
        run = await self.saying("Reading", in_thread(LabRun.open, self.account, path))
        self.app.push_screen(RunScreen(run))


class BotsScreen(LabScreen):
    """Lists the player's own bots, the examples and every other bot without code, to choose one to edit."""

    heading = "Bot editor: start from which bot?"
    guide = ("The editor works on a copy, so the bot that you start from stays as it is.",)

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.list = Picker(id="list")
        self.own: list[Draft] = []

    def body(self) -> Iterable[Widget]:
        yield self.list

    def catch_up(self) -> None:
        """Read the player's own bots, and go to the latest if there is a new one."""
        known, self.own = len(self.own), drafts.own_drafts(self.account)
        if len(self.own) > known:
            self.list.show([])
            self.list.scroll_home(animate=False)

    def show(self) -> None:
        """Rebuild the list, whose lines depend on the width."""
        config = self.account.config
        others = [bot for bot in self.account.opponents() if is_editable(bot) and bot.name not in config.kept]
        others.sort(key=lambda bot: (bot.name not in ("blank", "tuned"), not bot.rules))
        examples = [bot for bot in drafts.examples() if bot.name not in config.bots]
        own = [
            self._item(
                each.reading.name or "(no name)", f"{capitalised(each.state)}.", partial(EditorScreen, each)
            )
            for each in self.own
        ]
        starts = {
            heading: [self._item(bot.name, describe(bot), partial(self.copy, bot)) for bot in bots]
            for heading, bots in {"Examples": examples, "Other bots": others}.items()
        }
        self.list.show(in_sections({"Yours": own, **starts}))

    def _item(self, name: str, about: str, act: Act) -> PickerItem:
        return PickerItem(f" {fit_exactly(printable(name), 14 if self.narrow else 16)} {about}", act, name)

    def copy(self, bot: BotSpec) -> EditorScreen:
        """Make the editor for a copy of a bot."""
        return EditorScreen(Draft.of(self.account, bot, [each.reading.name for each in self.own]))
