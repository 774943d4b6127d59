"""The forms that say who plays: in a new tournament, and in one that has been played."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from math import comb

from rich.cells import cell_len, set_cell_size
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from ai.specs import SEATS
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.text import fold, listed, plural, printable
from dragonwood_tui.ui.tui.paint.grid import fit
from dragonwood_tui.ui.tui.screens.forms import Form
from dragonwood_tui.ui.tui.screens.tournament.base import MUTED, LabScreen, describe
from dragonwood_tui.ui.tui.widgets import NARROW, ActionButton, Choice, bound

_GAMES = (12, 60, 200, 600, 2_000, 6_000, 20_000, 60_000, 200_000)


class BotCheckbox(Choice):
    """A bot's name and description, with a box to tick if it should play."""

    def __init__(self, bot: str, about: str, id: str, *, ticked: bool) -> None:
        super().__init__("", dict.fromkeys((False, True), (printable(bot), about)), ticked, id)
        self.bot = bot

    def render(self) -> Content:
        (name, about), width = self.options[self.value], self.size.width
        room = width if self.app.size.width < NARROW else max(18, min(31, cell_len(name) + 4))
        box = fit(f"[{'x' if self.value else ' '}] {name}", room)
        gap, rest = set_cell_size(box, room + 2)[len(box) :], width - room - 2
        style = "bold reverse $primary" if self.has_focus else "bold" if self.value else ""
        return Content.assemble((box, style), (gap + fit(about, rest) if rest > 0 else "", MUTED))


class _EntrantsForm(LabScreen, Form):
    """A form with a box to tick for each bot. The `ticked` ones come first."""

    DEFAULT_CSS = """
    _EntrantsForm #entrants { color: $primary; text-style: bold; }
    _EntrantsForm.-tall #fresh { margin-bottom: 1; }
    """
    BINDINGS = bound(confirm="start")

    AUTO_FOCUS = ""
    key_help = (
        ("move between the rows", "up", "down"),
        ("change a setting", "left", "right"),
        ("tick a bot, or untick it", "toggle"),
        ("start", "confirm"),
    )

    def __init__(self, account: Account, ticked: Sequence[str]) -> None:
        super().__init__(account)
        self.ticked = ticked

    def settings(self) -> list[Widget]:
        """Return the rows that go above the bots."""
        return []

    def size_of_lineup(self) -> tuple[int, int]:
        """Return the seats and the games of each line-up."""
        raise NotImplementedError

    async def start(self, names: list[str]) -> None:
        """Play with these bots."""
        raise NotImplementedError

    def body(self) -> Iterable[Widget]:
        bots = {bot.name: describe(bot) for bot in self.account.opponents()}
        names = dict.fromkeys([*self.ticked, *sorted(self.account.config.kept), *bots])
        boxes = [
            BotCheckbox(name, bots.get(name, ""), f"bot-{number}", ticked=name in self.ticked)
            for number, name in enumerate(names)
        ]
        buttons = {"Start": self.action_start, "Add a bot": self.add_bot, "Back": self.action_back}
        rows = [*self.settings(), Static("Who plays?", id="entrants"), *boxes]
        yield from self.form(rows, *(ActionButton(*each) for each in buttons.items()))

    def controls(self) -> list[Control]:
        moves: list[Control] = [("move", "up", "down"), ("change", "left", "right")]
        return [*moves, ("tick", "toggle"), ("start", "confirm"), ("back", "back"), ("help", "help")]

    def entrants(self) -> list[str]:
        """Return the names of the ticked bots."""
        return [box.bot for box in self.query(BotCheckbox) if box.value]

    def on_mount(self) -> None:
        # Textual's own way would scroll before the rows are laid out, and so hide the first.
        self.set_focus(self.query(Choice).first(), scroll_visible=False)

    def show(self) -> None:
        """Show in the heading how many bots and games the tournament would have."""
        bots, (seats, games) = len(self.entrants()), self.size_of_lineup()
        in_whole_deals = -(-games // seats) * seats
        size = f"{plural(bots, 'bot')}, {plural(comb(bots, seats) * in_whole_deals, 'game')}"
        heading = f"{self.heading}: {size}"
        self.show_heading(heading if len(heading) < self.app.size.width - 4 else size)
        self.complain("")

    async def add_bot(self) -> None:
        """Ask for a bot that is not in the list, check that it loads, and tick it."""
        question = "Which bot? Give a file, like my_bot.py, or a change to a bot, like tuned:risk=0.5"
        if not (text := printable(await self.ask.text(question, limit=1000) or "").strip()):
            return
        bot = await self.saying("Trying the bot", in_thread(self.account.config.bot, text))
        boxes = list(self.query(BotCheckbox))
        box = next((each for each in boxes if fold(each.bot) == fold(text)), None)
        if box is None:
            box = BotCheckbox(
                text, bot.about or "Added for this tournament.", f"bot-{len(boxes)}", ticked=True
            )
            await self.query_one("#rows").mount(box, before=boxes[0])
        box.value = True
        box.focus().refresh()
        self.show()

    def action_start(self) -> None:
        names, (seats, _) = self.entrants(), self.size_of_lineup()
        if len(names) < seats:
            self.complain(f"Tick at least {seats} bots for {seats} seats.")
        else:
            self.perform(self.start, names)


class SetupScreen(_EntrantsForm):
    """Chooses a new tournament's seats, games, deals and bots, and hands it to `then`."""

    heading = "New tournament"
    guide = ("Every line-up of different ticked bots plays that many games.",)

    def __init__(self, account: Account, then: Callable[[LabRun], object]) -> None:
        # Ticking a bot is what asks for its code to run, if the config was only found in this folder.
        super().__init__(
            account, [name for name in account.config.tournament.bots if not account.config.is_unasked(name)]
        )
        self.then = then

    def settings(self) -> list[Widget]:
        usual = self.account.config.tournament
        games = {n: (f"{n:,}", "for each table of different bots") for n in sorted({*_GAMES, usual.games})}
        deals = {
            False: (f"seed {usual.seed}", "the same cards and dice at every run"),
            True: ("new", "other cards and dice, from a random seed"),
        }
        return [
            Choice("Seats", {n: (str(n), "bots at each table") for n in SEATS}, usual.players, "players"),
            Choice("Games", games, usual.games, "games"),
            Choice("Deals", deals, value=False, id="fresh"),
        ]

    def size_of_lineup(self) -> tuple[int, int]:
        return self.value("players"), self.value("games")

    async def start(self, names: list[str]) -> None:
        seed = secrets.randbelow(1_000_000) if self.value("fresh") else self.account.config.tournament.seed
        seating = in_thread(LabRun.round_robin, self.account, names, *self.size_of_lineup(), seed)
        self.then(await self.saying("Seating the bots", seating))


class EntrantsScreen(_EntrantsForm):
    """Changes who plays in a run. `then` is given the bots to add, and those to drop."""

    heading = "Entrants"
    guide = (
        "A bot that you tick plays only the games that are missing. One that you untick loses its games.",
    )

    def __init__(self, run: LabRun, then: Callable[[list[str], list[str]], object]) -> None:
        super().__init__(run.account, run.standings.tournament.entrants)
        self.run = run
        self.then = then

    def size_of_lineup(self) -> tuple[int, int]:
        return self.run.standings.tournament.players, self.run.standings.tournament.games_per_lineup

    async def start(self, names: list[str]) -> None:
        added = [name for name in names if name not in self.ticked]
        dropped = [name for name in self.ticked if name not in names]
        question = f"Take out {printable(listed(dropped))}? The standings then leave out those games."
        if not dropped or await self.ask.confirm(question, "Take out"):
            if added or dropped:
                self.then(added, dropped)
            self.dismiss(None)
